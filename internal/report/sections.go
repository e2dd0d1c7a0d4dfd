package report

import (
	"maps"
	"slices"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/choice"
)

// A row is an event, with the time since the task was created.
type row struct {
	api.Event
	After time.Duration
	Label string
	// Sent lists the actions of a step that was then verified.
	Sent []string
}

var labels = map[api.EventKind]string{
	api.EventStart: "started", api.EventIntent: "sending", api.EventUnsent: "not sent", api.EventWrite: "wrote",
	api.EventDone: "step", api.EventStop: "stopped", api.EventModel: "choice",
}

func newRow(t api.Timeline, e api.Event) row {
	r := row{Event: e, After: max(0, e.At.Sub(t.Created)), Label: labels[e.Kind]}
	if r.Label == "" {
		r.Label = string(e.Kind)
	}
	return r
}

func ofModel(e api.Event) bool {
	return e.Kind == api.EventModel || e.Kind == api.EventDecision || e.Kind == api.EventText
}

// rows is the timeline without model use. An intent has a row of its own
// only if its step was not verified straight after.
func rows(t api.Timeline) (list []row) {
	for _, e := range t.Events {
		r := newRow(t, e)
		switch {
		case ofModel(e), e.Kind == api.EventPicture && len(e.Picture) == 0:
			continue
		case e.Kind == api.EventStart:
			if r.Text = ""; len(list) > 0 {
				r.Label = "resumed"
			}
		case e.Kind == api.EventStop && e.Reason == "":
			r.Label, r.Text = "completed", ""
		case e.Kind == api.EventDone:
			for len(list) > 0 && list[len(list)-1].Kind == api.EventIntent && list[len(list)-1].Step == e.Step {
				r.Sent = slices.Insert(r.Sent, 0, list[len(list)-1].Text)
				list = list[:len(list)-1]
			}
		}
		list = append(list, r)
	}
	return list
}

// An output is a table if it was read from one.
type output struct {
	Name    string
	Value   any
	Columns []string
	Records []map[string]any
}

func outputs(values map[string]any) (list []output) {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		o := output{Name: name, Value: values[name]}
		items, _ := o.Value.([]any)
		for _, item := range items {
			if record, ok := item.(map[string]any); ok {
				o.Records = append(o.Records, record)
				o.Columns = slices.AppendSeq(o.Columns, maps.Keys(record))
			}
		}
		slices.Sort(o.Columns)
		if o.Columns = slices.Compact(o.Columns); len(o.Records) < len(items) {
			o.Columns = nil
		}
		list = append(list, o)
	}
	return list
}

// models is what was asked of models, and of the vocabulary, which is none.
type models struct {
	Rows []row
	// Totals has one entry for each model and purpose.
	Totals []total
}

type total struct {
	choice.Call
	Purpose       string
	Calls, Failed int
}

func modelUse(t api.Timeline) (m models) {
	for _, e := range t.Events {
		if !ofModel(e) {
			continue
		}
		r := newRow(t, e)
		m.Rows = append(m.Rows, r)
		for _, call := range e.Calls {
			at := slices.IndexFunc(m.Totals, func(sum total) bool { return sum.Model == call.Model && sum.Purpose == r.Label })
			if at < 0 {
				at, m.Totals = len(m.Totals), append(m.Totals, total{Call: choice.Call{Model: call.Model}, Purpose: r.Label})
			}
			sum := &m.Totals[at]
			sum.Calls++
			sum.InputTokens += call.InputTokens
			sum.OutputTokens += call.OutputTokens
			sum.Latency += call.Latency
			sum.CostUSD += call.CostUSD
			if call.Error != "" {
				sum.Failed++
			}
		}
	}
	return m
}
