// Package ledger remembers which rows may have been sent, and knows them again.
//
// The journal forgets a task after a while; the ledger forgets nothing. An
// entry is one piece of work, with its outcome. A source is a table in one
// [Setting], and a sighting says that a source had an entry's row, with a hash
// of each cell. So a row is known whatever its file, columns and batch are called.
//
// [Open] the ledger, [Ledger.Add] a file's rows, [Ledger.Match] them with what is
// remembered, [Ledger.Begin], and [Ledger.Record] each before it sends and when it ends.
package ledger

import (
	"cmp"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/gofrs/flock"
)

// migrations[i] takes the schema from version i to i+1. A released one never changes. $key stands for the hasher's.
var migrations = []string{`
CREATE TABLE IF NOT EXISTS batches (
	id      INTEGER PRIMARY KEY,
	name    TEXT NOT NULL UNIQUE,
	purpose TEXT NOT NULL
);
CREATE TABLE IF NOT EXISTS shapes (
	id    INTEGER PRIMARY KEY,
	batch INTEGER NOT NULL REFERENCES batches,
	shape TEXT NOT NULL,
	UNIQUE (batch, shape)
);
CREATE TABLE IF NOT EXISTS entries (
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
CREATE TABLE IF NOT EXISTS verdicts (
	batch INTEGER NOT NULL REFERENCES batches,
	task  TEXT NOT NULL,
	PRIMARY KEY (batch, task)
) WITHOUT ROWID;`, `
CREATE TABLE sources (
	id       INTEGER PRIMARY KEY,
	batch    INTEGER NOT NULL REFERENCES batches,
	shape    TEXT NOT NULL,
	identity TEXT NOT NULL, -- a digest of what matters in the setting
	setting  TEXT NOT NULL,
	began    INTEGER NOT NULL,
	cleared  INTEGER NOT NULL, -- when the user last said that its new rows were further ones
	UNIQUE (batch, shape, identity)
);
CREATE TABLE sightings (
	source INTEGER NOT NULL REFERENCES sources,
	entry  INTEGER NOT NULL REFERENCES entries,
	line   INTEGER NOT NULL,
	hashes BLOB NOT NULL, -- none if the row is another batch's, and was gone
	at     INTEGER NOT NULL, -- when the last run that had it began
	PRIMARY KEY (source, entry)
) WITHOUT ROWID;
CREATE INDEX sightings_by_entry ON sightings (entry);
CREATE TABLE questions (
	about TEXT PRIMARY KEY,
	name  TEXT NOT NULL
) WITHOUT ROWID;
CREATE TABLE results (
	path   TEXT PRIMARY KEY,
	batch  TEXT NOT NULL,
	digest TEXT NOT NULL
) WITHOUT ROWID;
INSERT INTO sources SELECT shapes.id, batch, shape, '', json_set(purpose, '$.partial', json('true'),
		'$.inputs', lower(hex(keyed($key, unhex(purpose ->> 'inputs'), 8))), '$.steps', lower(hex(keyed($key, unhex(purpose ->> 'steps'), 8)))),
	coalesce((SELECT max(updated) FROM entries WHERE entries.batch = shapes.batch), 0) * 1000000, 0 FROM shapes JOIN batches ON batches.id = batch;
INSERT INTO sightings SELECT source.id, e.id, line, keyed($key, hashes, 8), iif(retired, -1, began) FROM entries e JOIN sources source ON source.id = e.shape;
UPDATE entries SET outcome = json_set(outcome, '$.sent_at', strftime('%Y-%m-%dT%H:%M:%SZ', updated / 1000, 'unixepoch')) WHERE status != 'failed';
UPDATE entries SET updated = updated * 1000000, whole = keyed($key, whole, 16);
ALTER TABLE entries DROP COLUMN shape;
ALTER TABLE entries DROP COLUMN hashes;
ALTER TABLE entries DROP COLUMN line;
ALTER TABLE entries DROP COLUMN retired;
ALTER TABLE batches DROP COLUMN purpose;
DROP TABLE shapes;`,
}

// A Ledger is the ledger, with the rows of one run. After Begin, it is safe for concurrent use.
type Ledger struct {
	// Name is the batch's. Match settles it.
	Name string

	path string
	db   *sql.DB
	// turn is held from Match to Begin, so that two runs cannot both take a row for new.
	turn *flock.Flock
	// locks has one for each batch whose rows this run may send or judge, by name.
	locks map[string]*flock.Flock

	hasher hasher
	sealer sealer
	count  int
	match  *matcher
	// inputs is the setting's digest without the key.
	inputs string

	mu sync.Mutex // the sync setting belongs to the one connection
	// sent says of each row whether this run has let it send.
	sent []bool
}

// Folder is where a home keeps what it knows of batches.
func Folder(home string) string { return filepath.Join(home, "batches") }

// FileStem is a name for the files of a batch.
func FileStem(name string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(name))) }

// Open opens a home's ledger.
func Open(home string) (*Ledger, error) {
	l := &Ledger{path: filepath.Join(Folder(home), "ledger.db"), locks: map[string]*flock.Flock{}}
	l.turn = flock.New(l.path + ".lock")
	if err := os.MkdirAll(Folder(home), 0o700); err != nil {
		return nil, l.fault(err)
	}
	if err := l.open(); err != nil {
		return nil, errors.Join(l.fault(err), l.Close())
	}
	return l, nil
}

// lock keeps other processes from a batch, until the ledger is closed.
func (l *Ledger) lock(name string) error {
	if l.locks[name] != nil {
		return nil
	}
	lock := flock.New(filepath.Join(filepath.Dir(l.path), FileStem(name)+".lock"))
	if ours, err := lock.TryLock(); err != nil {
		return l.fault(err)
	} else if !ours {
		return fmt.Errorf("nothing was sent: the batch %q, which may have the same rows, is already running in another process; wait for that one, or stop it", name)
	}
	l.locks[name] = lock
	return nil
}

func (l *Ledger) open() (err error) {
	// Two processes that both switch a new file to WAL do not wait for each other.
	if err := l.turn.Lock(); err != nil {
		return err
	}
	defer l.turn.Close()
	keyFile := filepath.Join(filepath.Dir(l.path), "ledger.key")
	if l.hasher, err = loadHasher(keyFile); err != nil {
		return err
	}
	name := url.URL{Scheme: "file", Opaque: (&url.URL{Path: filepath.ToSlash(l.path)}).EscapedPath(),
		RawQuery: "_pragma=busy_timeout(30000)&_pragma=synchronous(NORMAL)&_pragma=fullfsync(1)&_pragma=temp_store(FILE)&_pragma=cache_size(-512)&_pragma=secure_delete(1)"}
	if l.db, err = sql.Open("sqlite", name.String()); err != nil {
		return err
	}
	l.db.SetMaxOpenConns(1) // the run's rows are in a temporary table
	var version int
	var mark int32
	if err := l.db.QueryRow(`SELECT * FROM pragma_user_version, pragma_application_id`).Scan(&version, &mark); err != nil {
		return err
	}
	if version > len(migrations) {
		return fmt.Errorf("it has format %d, and this errand knows up to %d; install a newer one", version, len(migrations))
	}
	if version > 1 && mark != l.hasher.mark() {
		return fmt.Errorf("%s is not the key that it was written with; the two files belong together", keyFile)
	}
	for ; version < len(migrations); version++ {
		migration := strings.ReplaceAll(migrations[version], "$key", fmt.Sprintf("x'%x'", l.hasher.key))
		if _, err := l.db.Exec(fmt.Sprintf("PRAGMA journal_mode = WAL; BEGIN; %s; PRAGMA user_version = %d; PRAGMA application_id = %d; COMMIT", migration, version+1, l.hasher.mark())); err != nil {
			return err
		}
	}
	_, err = l.db.Exec(workTable)
	return err
}

// Close lets other processes have the batches.
func (l *Ledger) Close() (err error) {
	if l.match != nil {
		l.match.close()
	}
	if l.db != nil {
		err = l.db.Close()
	}
	for _, lock := range l.locks {
		err = errors.Join(err, lock.Close())
	}
	return l.fault(errors.Join(err, l.turn.Close()))
}

func (l *Ledger) fault(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the ledger of batches, %s, cannot be used (%w), and no row is sent without it; free some space if the disk is full, or restore the file if it is damaged", l.path, err)
}

func (l *Ledger) exec(query string, args ...any) error {
	_, err := l.db.Exec(query, args...)
	return l.fault(err)
}

// each visits the answers to a query. The visitor must not use the ledger.
func each[T any](l *Ledger, fields func(*T) []any, visit func(T), query string, args ...any) error {
	found, err := l.db.Query(query, args...)
	if err != nil {
		return l.fault(err)
	}
	defer found.Close()
	for found.Next() {
		var one T
		if err := found.Scan(fields(&one)...); err != nil {
			return l.fault(err)
		}
		visit(one)
	}
	return l.fault(found.Err())
}

// collect runs a query whose answer is small.
func collect[T any](l *Ledger, fields func(*T) []any, query string, args ...any) (all []T, err error) {
	err = each(l, fields, func(one T) { all = append(all, one) }, query, args...)
	return all, err
}

func only[T any](value *T) []any { return []any{value} }

// A change is a transaction, which keeps its first error.
type change struct {
	tx         *sql.Tx
	statements map[string]*sql.Stmt
	err        error
}

// change does all that apply does, or nothing. Apply's own error comes back as it is.
func (l *Ledger) change(apply func(*change) error) error {
	tx, err := l.db.Begin()
	if err != nil {
		return l.fault(err)
	}
	defer func() { _ = tx.Rollback() }() // nothing is left to undo after a commit
	c := &change{tx: tx, statements: map[string]*sql.Stmt{}}
	if err := apply(c); err != nil || c.err != nil {
		return cmp.Or(err, l.fault(c.err))
	}
	return l.fault(tx.Commit())
}

// do returns what the statement does, if it has a RETURNING clause.
func (c *change) do(query string, args ...any) (returned int64) {
	if c.err == nil && c.statements[query] == nil {
		c.statements[query], c.err = c.tx.Prepare(query)
	}
	if c.err == nil {
		if err := c.statements[query].QueryRow(args...).Scan(&returned); !errors.Is(err, sql.ErrNoRows) {
			c.err = err
		}
	}
	return returned
}

// A Written is what the ledger knows of a file of results.
type Written struct {
	// Batch is empty if it knows nothing, and Ours is set if this run has that batch's rows.
	Batch, Digest string
	Ours          bool
}

// Results says which batch last wrote a file.
func (l *Ledger) Results(path string) (w Written, err error) {
	err = each(l, func(w *Written) []any { return []any{&w.Batch, &w.Digest} }, func(found Written) { w = found }, `SELECT batch, digest FROM results WHERE path = ?`, path)
	w.Ours = l.locks[w.Batch] != nil
	return w, err
}

// Wrote remembers that this batch has written a file.
func (l *Ledger) Wrote(path, digest string) error {
	return l.exec(`REPLACE INTO results VALUES (?, ?, ?)`, path, l.Name, digest)
}
