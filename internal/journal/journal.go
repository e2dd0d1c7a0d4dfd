// Package journal remembers what a task has sent.
//
// Call [Journal.Record] with Sync before an action that must not be repeated.
// After a crash, an intent with no outcome may have reached the application,
// so only the caller can allow sending it again. The journal holds no secret:
// whoever writes to it masks them first.
package journal

import (
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	_ "modernc.org/sqlite" // the driver
)

// FileName is the journal's file in errand's home.
const FileName = "journal.db"

// migrations[i] takes the schema from version i to i+1. A released one never changes.
var migrations = []func(*sql.Tx) error{statements(`
CREATE TABLE tasks (
	seq     INTEGER PRIMARY KEY,
	id      TEXT NOT NULL UNIQUE,
	key     TEXT UNIQUE,
	digest  TEXT NOT NULL,
	created INTEGER NOT NULL,
	updated INTEGER NOT NULL,
	plan    TEXT NOT NULL,
	result  TEXT
);
CREATE TABLE events (
	seq      INTEGER PRIMARY KEY,
	task     TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
	at       INTEGER NOT NULL,
	event    TEXT NOT NULL,
	progress TEXT,
	picture  BLOB
);
CREATE INDEX events_by_task ON events (task, seq);
CREATE TABLE choices (
	question TEXT PRIMARY KEY,
	answer   TEXT NOT NULL,
	updated  INTEGER NOT NULL
) WITHOUT ROWID;`),
	toRecords,
}

func statements(text string) func(*sql.Tx) error {
	return func(tx *sql.Tx) error {
		_, err := tx.Exec(text)
		return err
	}
}

// A Journal is safe for concurrent use.
type Journal struct {
	path   string
	db     *sql.DB
	insert *sql.Stmt

	mu      sync.Mutex
	syncing bool
}

// A Fault is a journal that cannot be read or written. Nothing is done without it.
type Fault struct {
	Path string
	Err  error
}

func (f *Fault) Error() string {
	text := f.Err.Error()
	switch {
	case strings.Contains(text, "disk is full"), strings.Contains(text, "no space"), strings.Contains(text, "disk I/O"):
		return fmt.Sprintf("the journal %s cannot be written (%s); the disk may be full: free some space, then go on", f.Path, text)
	case strings.Contains(text, "malformed"), strings.Contains(text, "not a database"):
		return fmt.Sprintf("the journal %s is damaged (%s), and was left as it is; restore it from a backup, or move it away to start an empty one", f.Path, text)
	}
	return fmt.Sprintf("the journal %s cannot be used: %s", f.Path, text)
}

func (f *Fault) Unwrap() error { return f.Err }

func (j *Journal) fault(err error) error {
	if err == nil {
		return nil
	}
	return &Fault{j.path, err}
}

// Open opens the journal in a folder, making or migrating it if need be.
func Open(folder string) (*Journal, error) {
	j := &Journal{path: filepath.Join(folder, FileName)}
	// SQLite gives its other files the permissions of this one.
	file, err := os.OpenFile(j.path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, j.fault(err)
	}
	file.Close()
	name := url.URL{Scheme: "file", Opaque: (&url.URL{Path: filepath.ToSlash(j.path)}).EscapedPath(), RawQuery: "_pragma=busy_timeout(5000)" +
		"&_pragma=synchronous(NORMAL)&_pragma=fullfsync(1)&_pragma=foreign_keys(1)&_pragma=secure_delete(1)&_pragma=cache_size(-512)"}
	if j.db, err = sql.Open("sqlite", name.String()); err != nil {
		return nil, j.fault(err)
	}
	j.db.SetMaxOpenConns(1) // the sync setting belongs to the connection
	if err = j.migrate(); err == nil {
		j.insert, err = j.db.Prepare(`INSERT INTO events (task, at, event, progress, records, picture) VALUES (?, ?, ?, ?, ?, ?)`)
	}
	if err != nil {
		j.db.Close()
		return nil, j.fault(err)
	}
	return j, nil
}

func (j *Journal) migrate() error {
	var version int
	if err := j.db.QueryRow(`PRAGMA user_version`).Scan(&version); err != nil {
		return err
	}
	if version > len(migrations) {
		return fmt.Errorf("it has format %d, and this errand knows up to %d; install a newer one", version, len(migrations))
	}
	if _, err := j.db.Exec(`PRAGMA journal_mode = WAL`); err != nil {
		return err
	}
	for ; version < len(migrations); version++ {
		if err := j.transact(migrations[version], statements(fmt.Sprint("PRAGMA user_version = ", version+1))); err != nil {
			return err
		}
	}
	return nil
}

// transact makes all of the changes, or none.
func (j *Journal) transact(changes ...func(*sql.Tx) error) error {
	tx, err := j.db.Begin()
	if err != nil {
		return err
	}
	for _, change := range changes {
		if err := change(tx); err != nil {
			_ = tx.Rollback() // a full disk has rolled it back already
			return err
		}
	}
	return tx.Commit()
}

// Close closes the journal.
func (j *Journal) Close() error { return j.fault(errors.Join(j.insert.Close(), j.db.Close())) }

// write runs a change. Without sync it survives the death of this process, and with it a loss of power too.
func (j *Journal) write(sync bool, change func() error) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	if sync || j.syncing {
		level := "NORMAL"
		if sync {
			level = "FULL"
		}
		if _, err := j.db.Exec("PRAGMA synchronous = " + level); err != nil {
			return j.fault(err)
		}
		j.syncing = sync
	}
	return j.fault(change())
}

// Prune forgets the tasks, with their keys, and the choices that have not changed since the cutoff.
func (j *Journal) Prune(cutoff time.Time) error {
	return j.write(false, func() error {
		_, err := j.db.Exec(`DELETE FROM tasks WHERE updated < ?1 AND NOT EXISTS (SELECT 1 FROM events WHERE task = tasks.id AND at >= ?1);
			DELETE FROM choices WHERE updated < ?1`, cutoff.UnixMilli())
		return err
	})
}

// Verify reads the whole file, to find damage.
func (j *Journal) Verify() error {
	var verdict string
	err := j.db.QueryRow(`PRAGMA quick_check(1)`).Scan(&verdict)
	if err == nil && verdict != "ok" {
		err = errors.New("malformed: " + verdict)
	}
	return j.fault(err)
}
