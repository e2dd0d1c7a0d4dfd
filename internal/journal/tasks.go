package journal

import (
	"database/sql"
	"errors"
	"time"
)

// ErrNoTask means that the journal has no such task.
var ErrNoTask = errors.New("no such task")

// A Task is one row. Plan, Progress and Result are JSON, which the journal does not read.
type Task struct {
	ID string
	// Key is the idempotency key, if there is one, and Digest the content that it stands for.
	Key, Digest      string
	Created, Updated time.Time
	Plan             []byte
	// Progress is that of the latest entry which had any.
	Progress []byte
	// Result is nil while the task runs, and so after a crash.
	Result []byte
}

// An Entry is one moment of a task.
type Entry struct {
	Seq   int64
	At    time.Time
	Event []byte
	// Progress, if set, is all that is needed to go on from this moment.
	Progress []byte
	// Records, if set, are those of the actions that have changed since the last entry.
	Records []byte
	Picture []byte
	// Sync has the entry on disk before Record returns.
	Sync bool
}

// Create adds a task. It is on disk by the time of its first synced entry.
func (j *Journal) Create(t Task) error {
	return j.write(false, func() error {
		now := time.Now().UnixMilli()
		_, err := j.db.Exec(`INSERT INTO tasks (id, key, digest, created, updated, plan) VALUES (?, ?, ?, ?, ?, ?)`,
			t.ID, orNull([]byte(t.Key)), t.Digest, now, now, string(t.Plan))
		return err
	})
}

func orNull(text []byte) any {
	if len(text) == 0 {
		return nil
	}
	return string(text)
}

// Update sets a task's plan, unless that is nil, and its result, which is nil while it runs.
func (j *Journal) Update(id string, plan, result []byte) error {
	return j.write(false, func() error {
		_, err := j.db.Exec(`UPDATE tasks SET plan = coalesce(?, plan), result = ?, updated = ? WHERE id = ?`,
			orNull(plan), orNull(result), time.Now().UnixMilli(), id)
		return err
	})
}

// Redact replaces a running task's plan, and leaves nothing of the old one in the files.
func (j *Journal) Redact(id string, plan []byte) error {
	return j.write(true, func() error {
		_, err := j.db.Exec(`UPDATE tasks SET plan = ? WHERE id = ?`, string(plan), id)
		if err == nil {
			_, err = j.db.Exec(`PRAGMA wal_checkpoint(TRUNCATE)`)
		}
		return err
	})
}

// Begin marks a task as running, under a plan and with an entry. Either both are
// written or neither, as an old progress would be misread under a new plan.
func (j *Journal) Begin(id string, plan []byte, e Entry) error {
	return j.write(e.Sync, func() error {
		return j.transact(func(tx *sql.Tx) error {
			now := time.Now().UnixMilli()
			_, err := tx.Exec(`UPDATE tasks SET plan = ?, result = NULL, updated = ? WHERE id = ?`, string(plan), now, id)
			if err == nil {
				_, err = tx.Stmt(j.insert).Exec(id, now, string(e.Event), orNull(e.Progress), orNull(e.Records), e.Picture)
			}
			return err
		})
	})
}

// Record adds an entry to a task.
func (j *Journal) Record(id string, e Entry) error {
	return j.write(e.Sync, func() error {
		_, err := j.insert.Exec(id, time.Now().UnixMilli(), string(e.Event), orNull(e.Progress), orNull(e.Records), e.Picture)
		return err
	})
}

// Task returns the task with that id.
func (j *Journal) Task(id string) (Task, error) { return j.one(`WHERE id = ?`, id) }

// TaskByKey returns the task that was run with that key.
func (j *Journal) TaskByKey(key string) (Task, error) { return j.one(`WHERE key = ?`, key) }

// Latest returns up to that many tasks, the newest first.
func (j *Journal) Latest(most int) ([]Task, error) {
	return j.tasks(`ORDER BY seq DESC LIMIT ?`, most)
}

func (j *Journal) one(where, value string) (Task, error) {
	tasks, err := j.tasks(where, value)
	if err == nil && len(tasks) == 0 {
		err = ErrNoTask
	}
	if err != nil {
		return Task{}, err
	}
	return tasks[0], nil
}

func (j *Journal) tasks(clause string, arg any) ([]Task, error) {
	return collect(j, `SELECT id, coalesce(key, ''), digest, created, updated, plan, result,
		(SELECT progress FROM events WHERE task = tasks.id AND progress IS NOT NULL ORDER BY seq DESC LIMIT 1)
		FROM tasks `+clause, arg, func(rows *sql.Rows) (t Task, err error) {
		var created, updated int64
		err = rows.Scan(&t.ID, &t.Key, &t.Digest, &created, &updated, &t.Plan, &t.Result, &t.Progress)
		t.Created, t.Updated = time.UnixMilli(created), time.UnixMilli(updated)
		return t, err
	})
}

// Entries returns a task's entries in order, without their progress.
func (j *Journal) Entries(id string) ([]Entry, error) {
	return collect(j, `SELECT seq, at, event, picture FROM events WHERE task = ? ORDER BY seq`, id, func(rows *sql.Rows) (e Entry, err error) {
		var at int64
		err = rows.Scan(&e.Seq, &at, &e.Event, &e.Picture)
		e.At = time.UnixMilli(at)
		return e, err
	})
}

// Records returns the records of each of a task's entries that has any, in order.
func (j *Journal) Records(id string) ([][]byte, error) {
	return collect(j, `SELECT records FROM events WHERE task = ? AND records IS NOT NULL ORDER BY seq`, id, func(rows *sql.Rows) (records []byte, err error) {
		err = rows.Scan(&records)
		return records, err
	})
}

func collect[T any](j *Journal, query string, arg any, scan func(*sql.Rows) (T, error)) (all []T, err error) {
	rows, err := j.db.Query(query, arg)
	if err != nil {
		return nil, j.fault(err)
	}
	defer rows.Close()
	for rows.Next() {
		each, err := scan(rows)
		if err != nil {
			return nil, j.fault(err)
		}
		all = append(all, each)
	}
	return all, j.fault(rows.Err())
}
