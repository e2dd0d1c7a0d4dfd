package progress

import (
	"encoding/json"
	"errors"
	"slices"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/journal"
	"github.com/errand-gui/errand/internal/outline"
	"github.com/errand-gui/errand/internal/plan"
)

var errGap = errors.New("a record of an action is missing")

// Begin marks the task as running, under its plan as that now is.
func (l *Log) Begin(event api.Event) error {
	stored := l.plan.Stored()
	return l.write(event, false, func(id string, e journal.Entry) error { return l.journal.Begin(id, stored, e) })
}

// Write journals an event, with the progress so far, and shows it.
func (l *Log) Write(event api.Event) error { return l.write(event, false, l.journal.Record) }

// Sync is Write, and has it on disk when it returns.
func (l *Log) Sync(event api.Event) error { return l.write(event, true, l.journal.Record) }

func (l *Log) write(event api.Event, sync bool, write func(string, journal.Entry) error) (err error) {
	event = masked(l.plan, event)
	l.Update(func(*Progress) { err = l.enter(event, sync, write) })
	if l.show != nil && event.Kind != api.EventIntent && event.Kind != api.EventUnsent {
		l.show(event)
	}
	return err
}

// Show passes an event to the caller, and does not keep it.
func (l *Log) Show(event api.Event) {
	if l.show != nil {
		l.show(masked(l.plan, event))
	}
}

// Every entry of the journal repeats the notes, so they are bounded. The timeline has each in full.
const mostNotes, longestNote = 40, 240

// Note tells the caller of something that is no reason to stop.
func (l *Log) Note(text string) {
	kept := l.kept(text)
	l.Update(func(p *Progress) {
		p.Notes = slices.Clone(p.Notes)
		if at := indexOfNote(p.Notes, kept); at >= 0 {
			p.Notes[at].Again++
		} else if p.Notes = append(p.Notes, Note{Text: kept}); len(p.Notes) > mostNotes {
			p.Notes, p.Unlisted = p.Notes[1:], p.Unlisted+1
		}
	})
	_ = l.Write(api.Event{Kind: api.EventNote, Text: text}) // the next intent finds a failing journal
}

// NoteOnce is Note, for something that is true once and for all.
func (l *Log) NoteOnce(text string) {
	if indexOfNote(l.Progress().Notes, l.kept(text)) < 0 {
		l.Note(text)
	}
}

func (l *Log) kept(note string) string { return outline.Clip(l.plan.Secrets.Mask(note), longestNote) }

func indexOfNote(notes []Note, text string) int {
	return slices.IndexFunc(notes, func(n Note) bool { return n.Text == text })
}

// Charge writes an event, and adds the model calls that it took to the usage.
func (l *Log) Charge(event api.Event) error {
	for _, call := range event.Calls {
		l.Update(func(p *Progress) {
			p.Usage.ModelCalls++
			p.Usage.InputTokens += call.InputTokens
			p.Usage.OutputTokens += call.OutputTokens
			p.Usage.CostUSD += call.CostUSD
		})
		if call.Warning != "" {
			l.NoteOnce(call.Warning)
		}
	}
	return l.Write(event)
}

// Annotate adds to the timeline alone, with a picture if there is one. A report without it is no reason to stop.
func (l *Log) Annotate(event api.Event, picture []byte) {
	_ = l.journal.Record(l.id, journal.Entry{Event: plan.Encode(masked(l.plan, event)), Picture: picture})
}

// SavePlan stores the plan of a running task anew.
func (l *Log) SavePlan() error { return l.journal.Update(l.id, l.plan.Stored(), nil) }

func masked(p *plan.Plan, event api.Event) api.Event {
	mask := p.Secrets.Mask
	event.Text, event.Found, event.Checks = mask(event.Text), mask(event.Found), slices.Clone(event.Checks)
	for i, check := range event.Checks {
		event.Checks[i] = mask(check)
	}
	if event.Detail != nil {
		var tree any
		_ = json.Unmarshal(plan.Encode(event.Detail), &tree) // it was just encoded
		event.Detail = p.Secrets.MaskValue(tree)
	}
	for i, call := range event.Calls {
		event.Calls[i].Error = mask(call.Error)
	}
	event.Did = plan.WithReferences(p, event.Did)
	return event
}
