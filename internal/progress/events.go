package progress

import (
	"encoding/json"
	"errors"
	"slices"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/journal"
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

// Note tells the caller of something that is no reason to stop.
func (l *Log) Note(text string) {
	l.notes = append(l.notes, text)
	_ = l.Write(api.Event{Kind: api.EventNote, Text: text}) // the next intent finds a failing journal
}

// Notes returns those of this run.
func (l *Log) Notes() []string { return l.notes }

// Charge writes an event, and adds the model calls that it took to the usage.
func (l *Log) Charge(event api.Event) error {
	for _, call := range event.Calls {
		l.Update(func(p *Progress) {
			p.Usage.ModelCalls++
			p.Usage.InputTokens += call.InputTokens
			p.Usage.OutputTokens += call.OutputTokens
			p.Usage.CostUSD += call.CostUSD
		})
		if call.Warning != "" && !slices.Contains(l.notes, call.Warning) {
			l.Note(call.Warning)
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
