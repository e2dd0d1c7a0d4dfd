package ledger

import (
	"cmp"
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"time"
)

// A Status is where a row stands.
type Status string

// The statuses.
const (
	Completed Status = "completed"
	// Failed rows sent nothing, and so are tried again by the next run.
	Failed Status = "failed"
	// Unknown rows may have been sent, and wait for a person's verdict.
	Unknown Status = "unknown"
	// Sending is the status from just before a row sends until it ends. Users see it as Unknown.
	Sending Status = "sending"
	// Changed rows were sent with other values under the same key.
	Changed   Status = "changed"
	Duplicate Status = "duplicate"
	// Skipped rows are duplicates that the user has said to leave out.
	Skipped Status = "skipped"
	Pending Status = "pending"
)

// held is the SQL condition for an entry that keeps its row from being started again.
const held = `status IN ('completed', 'unknown', 'sending')`

// An Outcome is what became of a row. Its JSON is kept in the ledger and in Temporal's history, so a tag never changes.
type Outcome struct {
	Status  Status         `json:"status"`
	Reason  string         `json:"reason,omitempty"`
	Message string         `json:"message,omitempty"`
	TaskID  string         `json:"task_id,omitempty"`
	Outputs map[string]any `json:"outputs,omitempty"`
	MS      int64          `json:"ms,omitempty"`
	// Workflow and Worker say where a row ran on Temporal.
	Workflow string `json:"workflow_id,omitempty"`
	Worker   string `json:"worker,omitempty"`
}

// ID is what a person names the row by in a verdict.
func (o Outcome) ID() string { return cmp.Or(o.TaskID, o.Workflow) }

// Interrupted is the outcome of a row that was sending when its run was cut short.
func (o Outcome) Interrupted(why string) Outcome {
	o.Status, o.Reason, o.Message = Unknown, "outcome_unknown", why
	return o
}

// Unresolved leaves a row unknown, with its own reason if it has one.
func (o Outcome) Unresolved(why string) Outcome {
	if o.Status == Unknown {
		return o
	}
	return o.Interrupted(why)
}

// Record keeps a row's outcome. Sending is on disk when it returns; whatever follows may be lost, which leaves the row unknown.
func (l *Ledger) Record(row Row, o Outcome) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if o.Status == Sending {
		if err := l.exec(`PRAGMA synchronous = FULL`); err != nil {
			return err
		}
		defer func() { _ = l.exec(`PRAGMA synchronous = NORMAL`) }() // FULL is only slower
	}
	now := time.Now().UnixMilli()
	if row.entry != 0 {
		return l.exec(`UPDATE entries SET line = ?, updated = ?, status = ?, outcome = ? WHERE id = ?`, row.Line, now, o.Status, asJSON{o}, row.entry)
	}
	return l.exec(`INSERT INTO entries (batch, whole, copy, shape, hashes, line, updated, status, outcome) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
		ON CONFLICT DO UPDATE SET shape = excluded.shape, line = excluded.line, updated = excluded.updated, status = excluded.status, outcome = excluded.outcome`,
		l.batch, row.whole, row.copy, l.shapeID, row.hashes, row.Line, now, o.Status, asJSON{o})
}

// Rule takes a person's word on whether the row of a task arrived. If it did not,
// it may be sent again. The same word a second time changes nothing, so that a command can be repeated.
func (l *Ledger) Rule(id string, done bool) error {
	type entry struct {
		id      int64
		outcome Outcome
	}
	found, err := collect(l, func(e *entry) []any { return []any{&e.id, asJSON{&e.outcome}} },
		`SELECT id, outcome FROM entries WHERE batch = ? AND ? IN (outcome ->> 'task_id', outcome ->> 'workflow_id')`, l.batch, id)
	if err != nil {
		return err
	}
	if len(found) == 0 {
		ruled, err := collect(l, func(task *string) []any { return []any{task} }, `SELECT task FROM verdicts WHERE batch = ? AND task = ?`, l.batch, id)
		if err == nil && len(ruled) == 0 {
			err = fmt.Errorf("no row of the batch %q has the task %q; a run with --dry-run lists the rows whose outcome is unknown", l.Name, id)
		}
		return err
	}
	o, rounds := found[0].outcome, 0
	switch {
	case done && o.Status == Completed, !done && o.Status == Failed:
		return nil
	case done:
		o.Status, o.Reason, o.Message = Completed, "", "a person said that it arrived"
	default:
		o.Status, o.Reason, o.Message, rounds = Failed, "not_done", "a person said that it did not arrive", 1
	}
	if err := l.exec(`INSERT OR IGNORE INTO verdicts VALUES (?, ?)`, l.batch, id); err != nil {
		return err
	}
	return l.exec(`UPDATE entries SET status = ?, outcome = ?, round = round + ? WHERE id = ?`, o.Status, asJSON{o}, rounds, found[0].id)
}

// asJSON stores a value as JSON, or scans it into a pointer, which NULL leaves as it is.
type asJSON struct{ value any }

func (a asJSON) Value() (driver.Value, error) {
	data, err := json.Marshal(a.value)
	return string(data), err
}

func (a asJSON) Scan(stored any) error {
	if text, ok := stored.(string); ok {
		return json.Unmarshal([]byte(text), a.value)
	}
	return nil
}
