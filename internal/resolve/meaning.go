package resolve

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/choice"
	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/outline"
	"github.com/errand-gui/errand/internal/plan"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/progress"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/ui"
)

// A Memory keeps answers from one task to the next.
type Memory interface {
	Remember(question string, answer []byte) error
	Recall(question string) []byte
}

// Meaning is a task's way to its chooser: what that may be shown, what it costs, and what is remembered.
type Meaning struct {
	// Picker is nil when there is no rung 4. Models is set when it may call a model.
	Picker choice.Picker
	Models bool

	plan   *plan.Plan
	log    *progress.Log
	page   *drive.Page
	memory Memory
	// unproved are the choices that nothing has shown right yet.
	unproved map[string]choice.Control
}

// NewMeaning returns one that has no picker yet.
func NewMeaning(p *plan.Plan, log *progress.Log, page *drive.Page, memory Memory) *Meaning {
	return &Meaning{plan: p, log: log, page: page, memory: memory, unproved: map[string]choice.Control{}}
}

// Available reports whether there is a rung 4.
func (m *Meaning) Available() bool { return m.Picker != nil }

// Describe gives what a model may see of some nodes: no value, and no secret.
func (m *Meaning) Describe(nodes []*ui.Node) []choice.Control {
	mask, controls := m.plan.Secrets.Mask, make([]choice.Control, len(nodes))
	for i, n := range nodes {
		context := n.Context
		if slices.ContainsFunc(m.page.Form.Fields, func(f *drive.Field) bool { return f.Held != "" && strings.Contains(context, f.Held) }) || n.Typed {
			context = ""
		}
		controls[i] = choice.Control{Role: outline.Role(n), Name: outline.Clip(mask(n.Title()), 120), Context: outline.Clip(mask(context), 80)}
	}
	return controls
}

// An Answer is the index of the control that was meant, or -1. A picker's own failure picks nothing, and need not stop the task.
type Answer struct {
	choice.Pick
	Remembered bool
	Failure    error

	question string
}

var noPick = choice.Pick{Index: -1}

var errUnlisted = stop.New(api.ModelUnavailable, "a candidate's label is not on the list of those that a model may be sent").Of(stop.LabelUnlisted).Resume(stop.Pick)

// Choose answers from memory, or asks the picker, for the step with that label.
func (m *Meaning) Choose(ctx context.Context, label string, want choice.Want) (Answer, error) {
	among, ok := m.listed(want.Among)
	if !ok {
		return Answer{Pick: noPick, Failure: errUnlisted}, nil
	}
	want.Words, want.Among = m.plan.Secrets.Mask(want.Words), among
	question := fmt.Sprintf("%s %s %s", policy.Origin(m.page.URL), want.Op, match.Fold(want.Words))
	var known choice.Control
	if json.Unmarshal(m.memory.Recall(question), &known) == nil {
		if at := slices.Index(among, known); at >= 0 && !slices.Contains(among[at+1:], known) {
			m.unproved[question] = known
			return Answer{Pick: choice.Pick{Index: at}, Remembered: true, question: question}, nil
		}
	}
	if err := m.MayAsk(); err != nil {
		return Answer{Pick: noPick}, err
	}
	picked, err := m.Picker.Pick(ctx, want)
	if err != nil || picked.Index >= len(among) {
		picked.Index = -1
	}
	outcome := "none"
	if picked.Index >= 0 {
		chosen := among[picked.Index]
		m.unproved[question] = chosen
		outcome = fmt.Sprintf("%s chose %s %q", picked.By, chosen.Role, chosen.Name)
		if picked.Index < len(picked.Probabilities) {
			outcome += fmt.Sprintf(" (%.2f)", picked.Probabilities[picked.Index])
		}
	}
	event := api.Event{Kind: api.EventModel, Step: label, Calls: picked.Calls, Text: fmt.Sprintf("%q among %d controls: %s", want.Words, len(among), outcome)}
	return Answer{Pick: picked, Failure: err, question: question}, cmp.Or(m.log.Charge(event), ctx.Err())
}

// Reject keeps an answer that was not used from being remembered.
func (m *Meaning) Reject(a Answer) { delete(m.unproved, a.question) }

// listed applies scope.labels to what a chooser is about to be shown.
func (m *Meaning) listed(among []choice.Control) ([]choice.Control, bool) {
	labels := m.plan.Scope.Labels
	if labels == nil {
		return among, true
	}
	bare := make([]choice.Control, len(among))
	for i, control := range among {
		if !slices.Contains(labels, control.Name) {
			return nil, false
		}
		bare[i] = choice.Control{Role: control.Role, Name: control.Name}
	}
	return bare, true
}

// MayAsk stops the task if its budget of model calls is spent.
func (m *Meaning) MayAsk() error {
	if limit := m.plan.Limits().ModelCalls; m.log.Progress().Usage.ModelCalls >= limit && (limit > 0 || m.Models) {
		return stop.Spent("model_calls", limit, "model calls")
	}
	return nil
}

// Keep remembers the choices made so far, now that something has shown them right.
func (m *Meaning) Keep() {
	for question, control := range m.unproved {
		_ = m.memory.Remember(question, plan.Encode(control)) // forgetting costs only a model call
	}
	clear(m.unproved)
}
