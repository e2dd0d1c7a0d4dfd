BEGIN TRANSACTION;
CREATE TABLE batches (
	id      INTEGER PRIMARY KEY,
	name    TEXT NOT NULL UNIQUE,
	purpose TEXT NOT NULL
);
INSERT INTO "batches" VALUES(1,'rent','{"goal":"Enter a payment","site":"http://127.0.0.1:8431","inputs":"44136fa355b3678a","steps":"c87158a97da8f6ca"}');
CREATE TABLE entries (
	id      INTEGER PRIMARY KEY,
	batch   INTEGER NOT NULL REFERENCES batches,
	whole   BLOB NOT NULL,
	copy    INTEGER NOT NULL,
	shape   INTEGER NOT NULL REFERENCES shapes,
	hashes  BLOB NOT NULL,
	line    INTEGER NOT NULL,
	round   INTEGER NOT NULL DEFAULT 0,
	retired INTEGER NOT NULL DEFAULT 0,
	updated INTEGER NOT NULL,
	status  TEXT NOT NULL,
	outcome TEXT NOT NULL,
	UNIQUE (batch, whole, copy)
);
INSERT INTO "entries" VALUES(1,1,X'6865424C6C7A03980D5535B76D74F785',1,1,X'5E5C92EA1BD7A375F3B8315096BF746B',2,0,0,1798588459806,'completed','{"status":"completed","task_id":"t4cc4ad97bc","ms":586}');
INSERT INTO "entries" VALUES(2,1,X'5EBBC2E11B0C011D13D53A16EE9A2AE9',1,1,X'2401FD84EDC26F98C07609CEECA588DA',3,0,0,1798588459935,'completed','{"status":"completed","task_id":"tca0e8b8399","ms":126}');
INSERT INTO "entries" VALUES(3,1,X'074E2FFEB9D3BDBD665EFF883FC98A40',1,1,X'96E11C425E7549F33164F8D0005566B6',4,0,0,1798588460054,'completed','{"status":"completed","task_id":"tbbc821f910","ms":114}');
INSERT INTO "entries" VALUES(4,1,X'8C75363BDF4D165CADF8305550B608DD',1,1,X'BBF1B23742E85DD6057EA6589D26CF61',5,0,0,1798588460145,'unknown','{"status":"unknown","reason":"outcome_unknown","message":"step 3: it was sent, and its request POST /pay was answered with HTTP 500, whatever the page says","task_id":"t2f97be694d","ms":84}');
INSERT INTO "entries" VALUES(5,1,X'A5A548EA84B28E5B4224186A1E9C368D',1,1,X'49C87BCEF117DAE57E270958393521AD',6,0,0,1798588462711,'failed','{"status":"failed","reason":"value_rejected","message":"step 2: textbox ''Amount'' does not take the value: it holds \"xxxxxxxxxxxxxxxxxxxx\"","task_id":"t8f902a9cae","ms":2494}');
CREATE TABLE shapes (
	id    INTEGER PRIMARY KEY,
	batch INTEGER NOT NULL REFERENCES batches,
	shape TEXT NOT NULL,
	UNIQUE (batch, shape)
);
INSERT INTO "shapes" VALUES(1,1,'{"columns":["amount","name"],"used":["amount","name"]}');
CREATE TABLE verdicts (
	batch INTEGER NOT NULL REFERENCES batches,
	task  TEXT NOT NULL,
	PRIMARY KEY (batch, task)
) WITHOUT ROWID;
COMMIT;
PRAGMA user_version = 1;
