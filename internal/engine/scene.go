package engine

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/choice"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/outline"
	"github.com/errand-gui/errand/internal/ui"
)

// A Scene is what a strategy may know of a task. Nothing in it acts, though a
// look may set off a `whenever` step.
type Scene struct{ task *Task }

// Steps returns the contract's steps, and how many of them are done.
func (s *Scene) Steps() (steps []contract.Step, done int) {
	return s.task.plan.Contract.Steps, s.task.progress.Done
}

// Contract returns the contract, without its inputs.
func (s *Scene) Contract() contract.Contract {
	c := s.task.plan.Contract
	c.Inputs = nil
	return c
}

// Permits reports whether scope.actions allows an operation.
func (s *Scene) Permits(op contract.Op) bool { return s.task.scope.CheckAction(op) == nil }

// Mask takes the secrets out of a text.
func (s *Scene) Mask(text string) string { return s.task.secrets.Mask(text) }

// An Input is an input or an earlier read. Value is empty if it is secret or not yet given.
type Input struct {
	Name, Purpose, Value string
	Secret, Pending      bool
}

// Inputs lists what {{name}} can stand for, by name.
func (s *Scene) Inputs() (inputs []Input) {
	t := s.task
	names := slices.AppendSeq(slices.Collect(maps.Keys(t.plan.Contract.Inputs)), maps.Keys(t.plan.Outputs))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		declared := t.plan.Contract.Inputs[name]
		value, known := t.lookup(name)
		input := Input{Name: name, Purpose: s.Mask(declared.Purpose), Secret: declared.Secret || t.secrets.In(value), Pending: !known}
		if !input.Secret {
			input.Value = value
		}
		inputs = append(inputs, input)
	}
	return inputs
}

// Braces is the input that stands for "{{", since a contract has no other escape.
const Braces = "errand.braces"

// Literal returns the form of a text that expands to just that text.
func Literal(text string) string { return strings.ReplaceAll(text, "{{", "{{"+Braces+"}}") }

// A Sight is one look at the whole page. Only Text and Why are free of secrets.
type Sight struct {
	*ui.Snapshot
	// Controls are those that no modal is in front of.
	Controls []*ui.Node
	// Text is the top document as Markdown, if the surface can give that.
	Text string
	// Met is set if the conditions hold, and Why says what is missing if not.
	Met bool
	Why string
}

const hinted = "input[list]"

// Hinted reports whether a field's list only offers hints, which the browser draws and nobody need pick from.
func Hinted(n *ui.Node) bool { return slices.Contains(n.Selectors, hinted) }

// A Wish is something more to wait for on the settled page, for a time.
type Wish struct {
	Granted  func(*Sight) bool
	Patience time.Duration
}

// Look observes the settled page, and judges conditions on it. The stop
// conditions and the `whenever` steps apply.
func (s *Scene) Look(ctx context.Context, conditions []contract.Condition, wish Wish) (*Sight, error) {
	t := s.task
	conditions, err := contract.ExpandAll(conditions, t.lookup)
	if err = cmpErr(t.needed(err), t.mayGoOn(ctx)); err != nil {
		return nil, err
	}
	r, q := t.newRun(Move{}), ui.Query{Controls: true}
	match.AskAll(&q, conditions)
	if _, web := t.surface.(ui.Exporter); web {
		q.CSS = append(q.CSS, hinted)
	}
	met := func(v view) bool { return r.holds(v, conditions) && (v.quiet || !v.Busy.Requests) }
	v, err := r.await(ctx, q, func(v view) bool { return v.settled || met(v) })
	if err == nil && wish.Granted != nil && !met(v) && !wish.Granted(t.sight(v)) {
		// A page that begins to load meanwhile has the usual time.
		waiting := time.Now().Add(wish.Patience)
		for r.deadline = waiting; err == nil && !met(v) && !wish.Granted(t.sight(v)) && r.wait(ctx) == nil; r.deadline = waiting {
			r.restart()
			v, err = r.await(ctx, q, func(v view) bool { return v.settled || met(v) })
		}
	}
	if err != nil && !errors.Is(err, errTimeout) {
		return nil, err
	}
	sight := t.sight(v)
	if sight.Met, sight.Why = met(v), s.Mask(r.check(v, conditions).Why); !sight.Met {
		sight.Text = r.pageText(ctx)
	}
	return sight, t.mayGoOn(ctx)
}

func (t *Task) sight(v view) *Sight {
	sight, controls := &Sight{Snapshot: v.Snapshot}, outline.Controls(v.Snapshot)
	for _, n := range v.Nodes {
		// A field may have reshaped its secret beyond what masking finds.
		n.Password = n.Password || slices.Contains(t.page.secretFields, n.ID)
		if !n.Behind && (slices.Contains(controls, n) || (n.Field == ui.GroupField && n.Visible())) {
			sight.Controls = append(sight.Controls, n)
		}
	}
	return sight
}

// pageText is empty when it cannot be had; the next look meets whatever kept it back.
func (r *run) pageText(ctx context.Context) string {
	exporter, ok := r.surface.(ui.Exporter)
	if !ok {
		return ""
	}
	ctx, cancel := r.bounded(ctx)
	defer cancel()
	text, _ := exporter.Export(ctx, "md")
	return r.secrets.Mask(string(text))
}

// MayAsk stops the task if its budget of model calls is spent.
func (s *Scene) MayAsk() error { return s.task.mayAskModel() }

// Record journals a decision or a text call, without secrets, and charges its model calls.
func (s *Scene) Record(event api.Event) error {
	event.Step = s.label()
	return s.task.charge(event)
}

// Pick asks rung 4 which node the words mean. It returns nil if none is sure enough.
func (s *Scene) Pick(ctx context.Context, op contract.Op, words string, nodes []*ui.Node) (*ui.Node, error) {
	if s.task.stage.Picker == nil || len(nodes) == 0 {
		return nil, nil
	}
	among := make([]choice.Control, len(nodes))
	for i, n := range nodes {
		among[i] = s.task.asControl(n)
	}
	var failure error
	index, err := s.task.newRun(Move{Step: contract.Step{Op: op}, Label: s.label()}).pick(ctx, words, among, &failure)
	if err != nil || index < 0 {
		return nil, cmpErr(err, failure)
	}
	return nodes[index], nil
}
