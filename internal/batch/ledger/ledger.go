// Package ledger remembers which rows of which batch may have been sent.
//
// The journal forgets a task after a while, and knows a row only by its key;
// the ledger forgets nothing, and knows a row by a hash of each cell, so that
// it is found again in a file that was sorted, extended or saved anew.
//
// [Open] a batch, [Ledger.Add] its file's rows, [Ledger.Match] them with what
// is remembered, and [Ledger.Record] each before it sends and when it ends.
package ledger

import (
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"
	_ "modernc.org/sqlite" // the driver
)

// migrations[i] takes the schema from version i to i+1. A released one never changes.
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
) WITHOUT ROWID;`,
}

// A Ledger is one batch's part of the ledger, with the rows of one run. It is safe for concurrent use.
type Ledger struct {
	// Name is the batch's, and Before its purpose when it last ran, or nil.
	Name   string
	Before *Purpose

	path           string
	db             *sql.DB
	lock           *flock.Flock
	batch, shapeID int64
	purpose        Purpose
	shape          Shape
	sealer         sealer

	mu sync.Mutex // the sync setting belongs to the one connection
}

// Folder is where a home keeps what it knows of batches.
func Folder(home string) string { return filepath.Join(home, "batches") }

// FileStem is a name for the files of a batch.
func FileStem(name string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(name))) }

// Open opens the named batch, which only one process may have open.
func Open(home, name string) (*Ledger, error) {
	folder := Folder(home)
	l := &Ledger{Name: name, path: filepath.Join(folder, "ledger.db"), lock: flock.New(filepath.Join(folder, FileStem(name)+".lock"))}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, l.fault(err)
	}
	if ours, err := l.lock.TryLock(); err != nil {
		return nil, l.fault(err)
	} else if !ours {
		return nil, fmt.Errorf("the batch %q is already running in another process; wait for that one, or stop it", name)
	}
	if err := l.open(); err != nil {
		return nil, errors.Join(l.fault(err), l.Close())
	}
	return l, nil
}

func (l *Ledger) open() (err error) {
	// Two processes that both switch a new file to WAL do not wait for each other.
	setUp := flock.New(l.path + ".lock")
	if err := setUp.Lock(); err != nil {
		return err
	}
	defer setUp.Close()
	name := url.URL{Scheme: "file", Opaque: (&url.URL{Path: filepath.ToSlash(l.path)}).EscapedPath(),
		RawQuery: "_pragma=busy_timeout(30000)&_pragma=synchronous(NORMAL)&_pragma=fullfsync(1)&_pragma=temp_store(FILE)&_pragma=cache_size(-512)"}
	if l.db, err = sql.Open("sqlite", name.String()); err != nil {
		return err
	}
	l.db.SetMaxOpenConns(1) // the run's rows are in a temporary table
	var version int
	if err := l.db.QueryRow(`PRAGMA user_version`).Scan(&version); err != nil {
		return err
	}
	if version > len(migrations) {
		return fmt.Errorf("it has format %d, and this errand knows up to %d; install a newer one", version, len(migrations))
	}
	for ; version < len(migrations); version++ {
		if _, err := l.db.Exec(fmt.Sprintf("PRAGMA journal_mode = WAL; BEGIN; %s; PRAGMA user_version = %d; COMMIT", migrations[version], version+1)); err != nil {
			return err
		}
	}
	if _, err := l.db.Exec(workTable); err != nil {
		return err
	}
	err = l.db.QueryRow(`SELECT id, purpose FROM batches WHERE name = ?`, l.Name).Scan(&l.batch, asJSON{&l.Before})
	if errors.Is(err, sql.ErrNoRows) {
		return nil
	}
	return err
}

// Close lets another process open the batch.
func (l *Ledger) Close() (err error) {
	if l.db != nil {
		err = l.db.Close()
	}
	return l.fault(errors.Join(err, l.lock.Close()))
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

// collect runs a query whose answer is small.
func collect[T any](l *Ledger, fields func(*T) []any, query string, args ...any) (all []T, err error) {
	found, err := l.db.Query(query, args...)
	if err != nil {
		return nil, l.fault(err)
	}
	defer found.Close()
	for found.Next() {
		var each T
		if err := found.Scan(fields(&each)...); err != nil {
			return nil, l.fault(err)
		}
		all = append(all, each)
	}
	return all, l.fault(found.Err())
}
