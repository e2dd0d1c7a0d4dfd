package progress

import (
	"encoding/json"
	"slices"
	"sync"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/journal"
	"github.com/errand-gui/errand/internal/plan"
)

// A Journal is the part of the journal that a log writes to.
type Journal interface {
	Begin(id string, plan []byte, e journal.Entry) error
	Record(id string, e journal.Entry) error
	Update(id string, plan, result []byte) error
	Redact(id string, plan []byte) error
}

// A Log keeps a task's progress and records, and writes them with each event.
// A surface may report a write at any time, so it is safe for concurrent use.
type Log struct {
	id      string
	journal Journal
	plan    *plan.Plan

	mu       sync.Mutex
	progress Progress
	records  Records
	// unwritten lists the records that have changed since the last entry.
	unwritten []int
	show      func(api.Event)
	// began is when this run began, and is zero between runs. spentMS is the time before it.
	began   time.Time
	spentMS int64
}

// NewLog returns the log of a task that has done nothing.
func NewLog(id string, j Journal, p *plan.Plan) *Log { return &Log{id: id, journal: j, plan: p} }

// Restore reads the last progress, and the records of each entry in order.
func (l *Log) Restore(progress []byte, entries [][]byte) error {
	for _, entry := range entries {
		var changed Records
		if err := json.Unmarshal(entry, &changed); err != nil {
			return err
		}
		for _, r := range changed {
			if r.N < 1 || r.N > len(l.records)+1 || r.Attempt < 0 || r.Attempt > r.N {
				return errGap
			}
			l.records = slices.Replace(l.records, r.N-1, min(r.N, len(l.records)), r)
		}
	}
	for i, r := range l.records {
		if r.Output != nil {
			l.plan.Apply(*r.Output, false)
			l.records[i].Output = nil
		}
	}
	if progress == nil {
		return nil
	}
	return json.Unmarshal(progress, &l.progress)
}

// Redact stores the plan anew, after something in it has turned out to be a secret.
func (l *Log) Redact() error { return l.journal.Redact(l.id, l.plan.Stored()) }

// Start starts the clock for a run, whose events go to show.
func (l *Log) Start(show func(api.Event)) {
	l.Update(func(p *Progress) { l.began, l.spentMS, l.show = time.Now(), p.Usage.MS, show })
}

// Unwatch ends the showing of events.
func (l *Log) Unwatch() { l.show = nil }

// Stop stops the clock: the time that a task waits for its caller is not its own.
func (l *Log) Stop() {
	l.Update(func(*Progress) {
		l.tick()
		l.began = time.Time{}
	})
}

func (l *Log) tick() {
	if !l.began.IsZero() {
		l.progress.Usage.MS = l.spentMS + time.Since(l.began).Milliseconds()
	}
}

// Progress returns it as it stands.
func (l *Log) Progress() Progress {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.progress
}

// Update changes the progress. The next event has it in the journal.
func (l *Log) Update(change func(p *Progress)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	change(&l.progress)
}

// Ask puts a question to the records.
func (l *Log) Ask(question func(Records)) { l.Update(func(*Progress) { question(l.records) }) }

// Open returns the step whose outcome has not been seen, or nil.
func (l *Log) Open() (open *Attempt) {
	l.Ask(func(rs Records) { open = rs.Open() })
	return open
}

// Attempt returns the one with that id, or nil.
func (l *Log) Attempt(id int) (a *Attempt) {
	l.Ask(func(rs Records) { a = rs.Attempt(id) })
	return a
}

// Add appends a record, and returns its N. One with a move begins an attempt.
func (l *Log) Add(r Record) int {
	if r.Move != nil {
		r.Move = new(plan.WithReferences(l.plan, *r.Move))
	}
	l.Update(func(*Progress) {
		if r.N = len(l.records) + 1; r.Move != nil {
			r.Attempt = r.N
		}
		l.records, l.unwritten = append(l.records, r), append(l.unwritten, r.N)
	})
	return r.N
}

// Change changes the record with that N.
func (l *Log) Change(n int, change func(r *Record)) {
	l.Update(func(*Progress) { change(l.touch(n)) })
}

func (l *Log) touch(n int) *Record {
	if !slices.Contains(l.unwritten, n) {
		l.unwritten = append(l.unwritten, n)
	}
	return &l.records[n-1]
}

// Close gives an attempt, if there is one, its outcome. No write can come between that and the change, which may be nil.
func (l *Log) Close(id int, outcome Outcome, change func(p *Progress, a *Attempt)) {
	l.Update(func(p *Progress) {
		a := l.records.Attempt(id)
		for n := id; a != nil && n <= a.Last; n++ {
			if r := l.records[n-1]; r.Attempt == id && r.counts() {
				l.touch(n).Outcome = outcome
			}
		}
		if change != nil {
			change(p, a)
		}
	})
}

// CloseOpen is Close for the open attempt.
func (l *Log) CloseOpen(outcome Outcome) {
	if open := l.Open(); open != nil {
		l.Close(open.ID, outcome, nil)
	}
}

// Wrote raises an attempt to a commit, as it is about to cause a writing request. That is on disk when it returns.
func (l *Log) Wrote(id int, label string) (err error) {
	l.Update(func(p *Progress) {
		// It is raised in its first record, as its last may yet be held back.
		if l.records.Attempt(id) != nil {
			l.touch(id).Class = Commit
		}
		if open := l.records.Open(); open == nil || open.ID != id {
			p.Route.Wrote = true
		}
		err = l.enter(api.Event{Kind: api.EventWrite, Step: label, Text: "it caused a writing request, so it will not be repeated"}, true, l.journal.Record)
	})
	return err
}

// enter writes one entry. The lock must be held.
func (l *Log) enter(event api.Event, sync bool, write func(id string, e journal.Entry) error) error {
	l.tick()
	entry := journal.Entry{Event: plan.Encode(event), Progress: plan.Encode(l.progress), Sync: sync}
	if len(l.unwritten) > 0 {
		changed := make(Records, len(l.unwritten))
		for i, n := range l.unwritten {
			changed[i] = l.records[n-1]
		}
		entry.Records = plan.Encode(changed)
	}
	err := write(l.id, entry)
	if err == nil {
		for _, n := range l.unwritten {
			l.records[n-1].Output = nil // the plan has it
		}
		l.unwritten = nil
	}
	return err
}
