package ledger

import (
	"cmp"
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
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
	// Changed rows are taken for corrections of rows that were sent, and are not sent.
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
	// SentAt and SentFrom say when a row was sent, and from which file. A runner gives them only for a row that it has not sent.
	SentAt   time.Time `json:"sent_at,omitzero"`
	SentFrom string    `json:"sent_from,omitempty"`
	// Passwords names the inputs that turned out to go into a password field.
	Passwords []string `json:"passwords,omitempty"`
	// Workflow and Worker say where a row ran on Temporal.
	Workflow string `json:"workflow_id,omitempty"`
	Worker   string `json:"worker,omitempty"`
}

// SentBefore is the reason of a completed row that the run did not send.
const SentBefore = "sent_before"

func (o Outcome) held() bool {
	return o.Status == Completed || o.Status == Unknown || o.Status == Sending
}

// Origin says when a row was sent, and from where.
func (o Outcome) Origin() string {
	origin := "by an earlier run"
	if !o.SentAt.IsZero() {
		origin = "on " + o.SentAt.Local().Format("2006-01-02 at 15:04")
	}
	if o.SentFrom != "" {
		origin += " from " + o.SentFrom
	}
	return origin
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
	now, sent := time.Now(), &l.sent[row.n]
	switch *sent = o.held() && o.SentFrom == "" && o.SentAt.IsZero() && (*sent || o.Status == Sending || !row.Outcome.held()); {
	case *sent:
		o.SentAt, o.SentFrom = now.Truncate(time.Second), l.match.Setting.Table()
	case o.held() && o.SentFrom == "" && o.SentAt.IsZero():
		o.SentAt, o.SentFrom = row.Outcome.SentAt, row.Outcome.SentFrom
	}
	return l.exec(`UPDATE entries SET updated = ?, status = ?, outcome = ? WHERE id = ?`, now.UnixNano(), o.Status, asJSON{o}, row.entry)
}

// Unlink forgets the workflow of a row whose history was deleted.
func (l *Ledger) Unlink(row Row) error {
	return l.exec(`UPDATE entries SET outcome = json_remove(outcome, '$.workflow_id') WHERE id = ? AND (status = 'failed' OR outcome ->> 'task_id' IS NOT NULL)`, row.entry)
}

// Passwords lists the inputs that went into a password field, in any batch whose rows this run has.
func (l *Ledger) Passwords() ([]string, error) {
	return collect(l, only[string], `SELECT DISTINCT value FROM entries, json_each(outcome, '$.passwords')
		WHERE batch IN (SELECT id FROM batches WHERE name IN (SELECT value FROM json_each(?))) AND instr(outcome, '"passwords"')`, asJSON{slices.Collect(maps.Keys(l.locks))})
}

// rule takes a person's word on whether the row of a task arrived, and returns its entry. If it did
// not, it may be sent again. The same word a second time changes nothing, so that a command can be repeated.
func (l *Ledger) rule(task string, done bool) (int64, error) {
	type entry struct {
		id      int64
		batch   string
		outcome Outcome
	}
	found, err := collect(l, func(e *entry) []any { return []any{&e.id, &e.batch, asJSON{&e.outcome}} },
		`SELECT e.id, name, outcome FROM entries e JOIN batches b ON b.id = batch WHERE ? IN (outcome ->> 'task_id', outcome ->> 'workflow_id')`, task)
	if err != nil {
		return 0, err
	}
	if len(found) == 0 {
		ruled, err := collect(l, only[string], `SELECT task FROM verdicts WHERE task = ?`, task)
		if err == nil && len(ruled) == 0 {
			err = fmt.Errorf("no row of the batch has the task %q; a run with --dry-run lists the rows whose outcome is unknown", task)
		}
		return 0, err
	}
	id, o, rounds := found[0].id, found[0].outcome, 0
	switch {
	case done && o.Status == Completed, !done && o.Status == Failed:
		return id, nil
	case done:
		o.Status, o.Reason, o.Message = Completed, "", "a person said that it arrived"
	default:
		o.Status, o.Reason, o.Message, rounds = Failed, "not_done", "a person said that it did not arrive", 1
		o.SentAt, o.SentFrom = time.Time{}, ""
	}
	if err := l.lock(found[0].batch); err != nil {
		return 0, err
	}
	return id, l.change(func(c *change) error {
		c.do(`INSERT OR IGNORE INTO verdicts SELECT batch, ? FROM entries WHERE id = ?`, task, id)
		c.do(`UPDATE entries SET updated = ?, status = ?, outcome = ?, round = round + ? WHERE id = ?`, time.Now().UnixNano(), o.Status, asJSON{o}, rounds, id)
		return nil
	})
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
