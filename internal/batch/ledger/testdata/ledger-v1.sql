BEGIN TRANSACTION;
CREATE TABLE batches (
	id      INTEGER PRIMARY KEY,
	name    TEXT NOT NULL UNIQUE,
	purpose TEXT NOT NULL
);
INSERT INTO "batches" VALUES(1,'people','{"goal":"Add","site":"","inputs":"","steps":""}');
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
INSERT INTO "entries" VALUES(1,1,X'7EC2E1E9444A876C61C4135EDF71FCF8',1,1,X'F3B8315096BF746B',1,0,0,1798212755409,'completed','{"status":"completed","task_id":"t0000000000"}');
INSERT INTO "entries" VALUES(2,1,X'837CA0A32F9B177C70D1A8B9F52A80B1',1,1,X'DCB3C12F62932213',2,0,0,1798212755409,'sending','{"status":"sending","task_id":"t0000000001"}');
INSERT INTO "entries" VALUES(3,1,X'25F357D97707B6A6903C9A38C84259C4',1,1,X'E2BDDC2CAAE85682',3,0,0,1798212755420,'failed','{"status":"failed","task_id":"t0000000002"}');
CREATE TABLE shapes (
	id    INTEGER PRIMARY KEY,
	batch INTEGER NOT NULL REFERENCES batches,
	shape TEXT NOT NULL,
	UNIQUE (batch, shape)
);
INSERT INTO "shapes" VALUES(1,1,'{"columns":["name"],"used":["name"]}');
CREATE TABLE verdicts (
	batch INTEGER NOT NULL REFERENCES batches,
	task  TEXT NOT NULL,
	PRIMARY KEY (batch, task)
) WITHOUT ROWID;
COMMIT;
PRAGMA user_version = 1;
