// Package turns is the memory of a strategy that decides one action at a time.
//
// It keeps the decisions so far, ties each to the control that it was about
// ([Task.Propose]), and knows from the task's records what may not be sent again ([Task.Spent]).
package turns

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/plan"
	"github.com/errand-gui/errand/internal/progress"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/strategy"
	"github.com/errand-gui/errand/internal/ui"
)

// An End is what came of a decision.
type End string

// The ends of a turn.
const (
	Acted    End = "acted"
	Stale    End = "stale"    // its control changed or went before it was used
	Refused  End = "refused"  // its control could not be reached
	Rejected End = "rejected" // its field did not take the value
	Misled   End = "misled"   // its click led to an error page
	Returned End = "returned" // from there
	Waited   End = "waited"
	Idled    End = "idled"   // the answer named no action
	Claimed  End = "claimed" // the answer was "done"
	Halted   End = "halted"  // the task stopped here, and starts afresh if resumed
)

// A Turn is one decision. It holds no secret.
type Turn struct {
	End  End    `json:"end"`
	What string `json:"what,omitempty"`
	// Control is the Identity of what it was about, and Input the input that it entered.
	Control string `json:"control,omitempty"`
	Input   string `json:"input,omitempty"`
	// Page is the strategy's prints of the page before it, and Controls how many that had.
	Page     [2]string `json:"page"`
	Controls int       `json:"controls,omitempty"`
	// Restless is set if the page's text changed by itself meanwhile.
	Restless bool `json:"restless,omitempty"`
	// Onward is set for a click that leads to a form, or to its next page.
	Onward bool `json:"onward,omitempty"`
	// Quoted counts the goal's quoted phrases that are used up with it.
	Quoted int `json:"quoted,omitempty"`

	Surface  string `json:"surface,omitempty"`
	Document int64  `json:"document,omitempty"`
	Node     ui.ID  `json:"node,omitempty"`
}

// memory is kept as Progress.Memory, so it outlasts the service.
type memory struct {
	// Goal tells which goal Turns and Count are about, in which Revision of the steps.
	Goal     string `json:"goal,omitempty"`
	Revision int    `json:"revision,omitempty"`
	Turns    []Turn `json:"turns,omitempty"`
	Count    int    `json:"count,omitempty"` // of actions
	// Held is a move that waits for the caller's confirmation or input.
	Held *progress.Move `json:"held,omitempty"`
	// Used names the inputs that earlier goals entered.
	Used []string `json:"used,omitempty"`
}

// mostTurns is enough for the longest form, whose turns tell which inputs are in.
const mostTurns = 200

// A Task is a task with its turns. It is good until the task next acts.
type Task struct {
	*strategy.Task
	memory memory
	sent   *sent
}

// Of recalls a task's turns.
func Of(task *strategy.Task) *Task {
	t, now := &Task{Task: task}, task.Progress()
	_ = json.Unmarshal(now.Memory, &t.memory) // there is none before the first turn
	if t.memory.Revision != now.Revision {    // the caller has abandoned that goal
		t.memory.Goal, t.memory.Held, t.memory.Revision = "", nil, now.Revision
	}
	return t
}

func hash(parts ...any) string { return fmt.Sprintf("%.6x", sha256.Sum256(plan.Encode(parts))) }

func (t *Task) goal() string {
	if steps, done := t.Steps(); done < len(steps) {
		return hash(done, t.Mask(steps[done].Arg))
	}
	return "goal"
}

// label names the next action: 3.2 is the second of step 3.
func (t *Task) label() string {
	var goal any = "goal"
	if steps, done := t.Steps(); done < len(steps) {
		goal = contract.LabelOf(steps, done)
	}
	return fmt.Sprintf("%v.%d", goal, t.memory.Count+1)
}

// Pursuing reports whether work on the present goal has begun.
func (t *Task) Pursuing() bool { return t.memory.Goal == t.goal() }

// Pursue begins work on the present goal, if the effect that it declares is allowed.
func (t *Task) Pursue(step contract.Step) error {
	if step.Effect.BeyondLocal() {
		if err := t.AllowEffect(step); err != nil {
			return err
		}
	}
	old := t.memory
	t.memory = memory{Goal: t.goal(), Revision: old.Revision, Used: old.Used}
	for _, turn := range old.Turns {
		if old.Goal != "" && turn.End == Acted && turn.Input != "" { // an abandoned goal has used up nothing
			t.memory.Used = append(t.memory.Used, turn.Input)
		}
	}
	t.Memorize(t.memory)
	return nil
}

// Used reports whether an earlier goal entered an input.
func (t *Task) Used(input string) bool { return slices.Contains(t.memory.Used, input) }

// Turns lists the latest decisions for the present goal, oldest first.
func (t *Task) Turns() []Turn { return t.memory.Turns }

// Pass notes a decision.
func (t *Task) Pass(turn Turn) {
	t.memory.Turns = append(slices.Clip(t.memory.Turns[max(0, len(t.memory.Turns)+1-mostTurns):]), turn)
	t.Memorize(t.memory)
}

// Entered reports whether an input was put into this very document, and returns its control if that is still there.
func (t *Task) Entered(input string, page *strategy.Page) (n *ui.Node, entered bool) {
	for _, turn := range t.Turns() {
		if turn.End == Acted && turn.Input == input && turn.Surface == page.Surface && turn.Document == page.Document {
			if at := slices.IndexFunc(page.Controls, func(n *ui.Node) bool { return n.ID == turn.Node || t.Identity(n) == turn.Control }); at >= 0 {
				n = cmp.Or(page.Node(turn.Node), page.Controls[at])
			}
			return n, true
		}
	}
	return nil, false
}

// Held returns, once, the move that the task stopped at to ask its caller.
// What the caller allowed is that move, and not whatever a model would say now.
func (t *Task) Held() (move *progress.Move) {
	if move, t.memory.Held = t.memory.Held, nil; move != nil {
		t.Memorize(t.memory)
	}
	return move
}

// WayBack returns the move that leaves the error page to which the last turn has led, or nil. No condition is judged on such a page.
func (t *Task) WayBack() *progress.Move {
	if past := t.Turns(); len(past) == 0 || past[len(past)-1].End != Misled {
		return nil
	}
	return &progress.Move{
		Step: contract.Step{Op: contract.Back}, Cursor: t.Progress().Cursor.Into("goal", t.memory.Count), Label: t.label(),
		Decision: plan.Encode(decision{Turn: Turn{End: Returned, What: "go back"}}),
	}
}

// Record journals a decision or a text call under the next action's label.
func (t *Task) Record(event api.Event) error {
	event.Step = t.label()
	return t.Charge(event)
}

// Pick asks rung 4 which node the words mean. It returns nil if none is sure enough.
func (t *Task) Pick(ctx context.Context, c strategy.Choice) (*ui.Node, error) {
	return t.Choose(ctx, t.label(), c)
}

// Done notes a finished move, if it was decided on.
func Done(task *strategy.Task, move progress.Move) {
	if d := decisionOf(move); d != nil {
		t := Of(task)
		if d.Turn.End != Returned {
			d.Turn.End, d.Turn.Document, d.Turn.Node = Acted, d.Document, d.Node
		}
		t.memory.Count++
		t.Pass(d.Turn)
	}
}

// Failed takes a move that was decided on, and that came to nothing before anything was sent, for no reason to stop.
// With told, the decider hears of it, so a value that was not taken is none either.
func Failed(task *strategy.Task, move progress.Move, err error, told bool) error {
	d, stopped := decisionOf(move), stop.In(err)
	if d == nil || stopped == nil || stop.StepOf(err) != move.Label { // a `whenever` step has a label of its own
		return err
	}
	t, turn := Of(task), d.Turn
	switch {
	case errors.Is(err, errStale):
		turn.End = Stale
	case stopped.Reason == api.NotActionable:
		turn.End, turn.What = Refused, turn.What+", which failed: "+t.Mask(stopped.Cause)
	case told && move.Step.Op.SetsField() && slices.Contains([]api.Reason{api.ValueRejected, api.TargetNotFound, api.AmbiguousTarget}, stopped.Reason):
		turn.End, turn.What = Rejected, turn.What+", which failed: "+t.Mask(stopped.Cause)
	case told && stopped.Kind == stop.ErrorPage && move.Step.Op == contract.Click && t.Permits(contract.Back):
		turn.End, turn.What = Misled, turn.What+", which failed: "+t.Mask(stopped.Cause)
		t.memory.Count++
		t.Pass(turn)
		t.Note(fmt.Sprintf("step %v: %s; went back", move.Label, turn.What))
		return nil
	case stopped.Reason == api.EffectNotAllowed, stopped.Reason == api.InputNeeded:
		t.memory.Held = new(t.Storable(move))
		t.Memorize(t.memory)
		return err
	default:
		return err
	}
	return t.drop(turn)
}

// drop spends a decision without acting on it.
func (t *Task) drop(turn Turn) error {
	t.Pass(turn)
	return t.Drop(t.label(), fmt.Sprintf("%s: %s", turn.End, turn.What))
}
