package strategy

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/choice"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/plan"
	"github.com/errand-gui/errand/internal/progress"
	"github.com/errand-gui/errand/internal/resolve"
	"github.com/errand-gui/errand/internal/ui"
)

// A Host is the engine, as far as a strategy may use it.
type Host interface {
	// Screen returns one for a look outside any step. The stop conditions and the `whenever` steps apply.
	Screen() *drive.Screen
	// AllowEffect stops the task unless the step's effect is allowed.
	AllowEffect(step contract.Step) error
	// Skip passes over the next listed step, and says why in the timeline.
	Skip(ctx context.Context, why string) error
}

// A Task is what a strategy may know of one. Nothing in it acts, though a look may set off a `whenever` step.
type Task struct {
	Host
	plan    *plan.Plan
	log     *progress.Log
	driver  *drive.Driver
	meaning *resolve.Meaning
}

// NewTask is for the engine.
func NewTask(host Host, p *plan.Plan, log *progress.Log, driver *drive.Driver, meaning *resolve.Meaning) *Task {
	return &Task{host, p, log, driver, meaning}
}

// Steps returns the contract's steps, and how many of them are done.
func (t *Task) Steps() (steps []contract.Step, done int) {
	return t.plan.Contract.Steps, t.log.Progress().Done()
}

// Progress is how far the task has come.
func (t *Task) Progress() progress.Progress { return t.log.Progress() }

// Attempts is all that the task has tried.
func (t *Task) Attempts() (all []progress.Attempt) {
	t.log.Ask(func(records progress.Records) { all = records.Attempts() })
	return all
}

// Acting reports whether the step under way has sent anything.
func (t *Task) Acting() bool { return t.log.Open() != nil }

// Filled reports whether the task has set a field, and not yet sent it.
func (t *Task) Filled(id ui.ID) bool {
	return slices.ContainsFunc(t.driver.Page.Form.Fields, func(f *drive.Field) bool { return f.ID == id })
}

// Note tells the caller of something that is no reason to stop.
func (t *Task) Note(text string) { t.log.Note(text) }

// Contract returns the contract, without its inputs.
func (t *Task) Contract() contract.Contract {
	c := t.plan.Contract
	c.Inputs = nil
	return c
}

// Permits reports whether scope.actions allows an operation.
func (t *Task) Permits(op contract.Op) bool { return t.plan.Scope.CheckAction(op) == nil }

// MayCause reports whether an effect needs no confirmation.
func (t *Task) MayCause(effect contract.Effect) bool {
	return t.plan.Scope.AllowsEffect(effect) && t.plan.Scope.Cap.CheckEffect(effect) == nil
}

// Mask takes the secrets out of a text.
func (t *Task) Mask(text string) string { return t.plan.Secrets.Mask(text) }

// Secret reports whether a text holds a secret.
func (t *Task) Secret(text string) bool { return t.plan.Secrets.In(text) }

// An Input is an input or an earlier read. Value is empty if it is secret or not yet given.
type Input struct {
	Name, Purpose, Value string
	Secret, Pending      bool
}

// Inputs lists what {{name}} can stand for, by name.
func (t *Task) Inputs() (inputs []Input) {
	declared := t.plan.Contract.Inputs
	names := slices.AppendSeq(slices.Collect(maps.Keys(declared)), maps.Keys(t.plan.Outputs))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		value, known := t.plan.Lookup(name)
		input := Input{Name: name, Purpose: t.Mask(declared[name].Purpose), Secret: declared[name].Secret || t.Secret(value), Pending: !known}
		if !input.Secret {
			input.Value = value
		}
		inputs = append(inputs, input)
	}
	return inputs
}

// Expand fills a step's inputs in, or asks the caller for one.
func (t *Task) Expand(step contract.Step) (contract.Step, error) { return t.plan.Step(step) }

// Storable returns a move in which no secret is spelt out.
func (t *Task) Storable(move progress.Move) progress.Move { return plan.WithReferences(t.plan, move) }

// Memorize keeps the strategy's memory, which holds no secret, as Progress.Memory.
func (t *Task) Memorize(memory any) {
	t.log.Update(func(p *progress.Progress) { p.Memory = json.RawMessage(plan.Encode(memory)) })
}

// Mend notes a better target for a listed step, for the result.
func (t *Task) Mend(repair api.Mend) {
	t.log.Update(func(p *progress.Progress) {
		p.Repairs = append(slices.DeleteFunc(slices.Clone(p.Repairs), func(old api.Mend) bool { return old.Step == repair.Step && old.Key == repair.Key }), repair)
	})
}

// Drop journals a decision that was spent without an action. A confirmation goes with it.
func (t *Task) Drop(label, why string) error {
	t.log.Update(func(p *progress.Progress) { p.Confirmed = nil })
	return t.log.Write(api.Event{Kind: api.EventUnsent, Step: label, Text: why})
}

// MayAsk stops the task if its budget of model calls is spent.
func (t *Task) MayAsk() error { return t.meaning.MayAsk() }

// Charge journals a decision or a text call, without secrets, and charges its model calls.
func (t *Task) Charge(event api.Event) error { return t.log.Charge(event) }

// A Choice asks which of some nodes the words mean. Spec says what for, and Backed is as in [choice.Want].
type Choice struct {
	Op     contract.Op
	Words  string
	Among  []*ui.Node
	Spec   match.Spec
	Backed []int
}

// Choose asks rung 4. It returns nil if no node is sure enough, or may be taken.
func (t *Task) Choose(ctx context.Context, label string, c Choice) (*ui.Node, error) {
	if !t.meaning.Available() || len(c.Among) == 0 {
		return nil, nil
	}
	answer, err := t.meaning.Choose(ctx, label, choice.Want{Op: string(c.Op), Words: c.Words, Among: t.meaning.Describe(c.Among), Backed: c.Backed})
	if err != nil || answer.Index < 0 || !c.Spec.Admits(c.Among[answer.Index], c.Words) {
		t.meaning.Reject(answer)
		return nil, cmp.Or(err, answer.Failure)
	}
	return c.Among[answer.Index], nil
}

// Pixels returns those of the task's surface.
func (t *Task) Pixels() (drive.Pixels, error) { return t.driver.Pixels() }
