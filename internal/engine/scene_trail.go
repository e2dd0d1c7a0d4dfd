package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/ui"
)

// A Trail is what goal mode remembers. As part of Progress it outlasts the service.
type Trail struct {
	// Goal tells which goal Turns and Count are about.
	Goal  string `json:"goal,omitempty"`
	Turns []Turn `json:"turns,omitempty"`
	Count int    `json:"count,omitempty"` // of actions
	// Held is a move that waits for the caller's confirmation or input.
	Held *Move `json:"held,omitempty"`
	// Sent is what may not be sent again, under any goal.
	Sent []Sending `json:"sent,omitempty"`
	// Edits counts the actions that sent nothing.
	Edits int `json:"edits,omitempty"`
	// Used names the inputs that earlier goals entered.
	Used []string `json:"used,omitempty"`
}

// A TurnEnd is what came of a decision.
type TurnEnd string

// The ends of a turn.
const (
	Acted   TurnEnd = "acted"
	Stale   TurnEnd = "stale"   // its control changed or went before it was used
	Refused TurnEnd = "refused" // its control could not be reached
	Waited  TurnEnd = "waited"
	Idled   TurnEnd = "idled"   // the answer named no action
	Claimed TurnEnd = "claimed" // the answer was "done"
	Halted  TurnEnd = "halted"  // the task stopped here, and starts afresh if resumed
)

// A Turn is one decision. It holds no secret.
type Turn struct {
	End  TurnEnd `json:"end"`
	What string  `json:"what,omitempty"`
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

	surface  ui.Surface
	document int64
	node     ui.ID
}

// mostTurns is enough for the longest form, whose turns tell which inputs are in.
const mostTurns = 200

func (tr *Trail) add(turn Turn) {
	tr.Turns = append(slices.Clip(tr.Turns[max(0, len(tr.Turns)+1-mostTurns):]), turn)
}

func (s *Scene) goal() string {
	if steps, done := s.Steps(); done < len(steps) {
		return hash(done, s.Mask(steps[done].Arg))
	}
	return "goal"
}

// label names the next action: 3.2 is the second of step 3.
func (s *Scene) label() string {
	var goal any = "goal"
	if steps, done := s.Steps(); done < len(steps) {
		goal = LabelOf(steps, done)
	}
	return fmt.Sprintf("%v.%d", goal, s.task.progress.Trail.Count+1)
}

// Pursuing reports whether work on the present goal has begun.
func (s *Scene) Pursuing() bool { return s.task.progress.Trail.Goal == s.goal() }

// Pursue begins work on the present goal, if the effect that it declares is allowed.
func (s *Scene) Pursue(step contract.Step) error {
	if step.Effect.BeyondLocal() {
		if err := s.task.newRun(Move{}).allowEffect(step.Effect, step.String()); err != nil {
			return err
		}
	}
	goal, trail := s.goal(), s.task.progress.Trail
	used := slices.Clone(trail.Used)
	for _, turn := range trail.Turns {
		if trail.Goal != "" && turn.End == Acted && turn.Input != "" { // an abandoned goal has used up nothing
			used = append(used, turn.Input)
		}
	}
	s.task.update(func(p *Progress) { p.Trail = Trail{Goal: goal, Sent: trail.Sent, Edits: trail.Edits, Used: used} })
	return nil
}

// Used reports whether an earlier goal entered an input.
func (s *Scene) Used(input string) bool { return slices.Contains(s.task.progress.Trail.Used, input) }

// Turns lists the latest decisions for the present goal, oldest first.
func (s *Scene) Turns() []Turn { return s.task.progress.Trail.Turns }

// Pass notes a decision that led to no action.
func (s *Scene) Pass(turn Turn) { s.task.update(func(p *Progress) { p.Trail.add(turn) }) }

// Entered reports whether an input was put into this very document, and returns its control if that is still there.
func (s *Scene) Entered(input string, sight *Sight) (n *ui.Node, entered bool) {
	for _, turn := range s.Turns() {
		if turn.End == Acted && turn.Input == input && turn.surface == s.task.surface && turn.document == sight.Document {
			if at := slices.IndexFunc(sight.Controls, func(n *ui.Node) bool { return n.ID == turn.node || s.Identity(n) == turn.Control }); at >= 0 {
				n = cmp.Or(sight.Node(turn.node), sight.Controls[at])
			}
			return n, true
		}
	}
	return nil, false
}

// Held returns, once, the move that the task stopped at to ask its caller.
// What the caller allowed is that move, and not whatever a model would say now.
func (s *Scene) Held() (move *Move) {
	s.task.update(func(p *Progress) { move, p.Trail.Held = p.Trail.Held, nil })
	return move
}

// try does a move. One that a model chose, and that came to nothing before
// anything was sent, is no reason to stop.
func (t *Task) try(ctx context.Context, move Move) error {
	err := t.step(ctx, move)
	var h *halt
	if move.Chosen == nil || t.progress.Pending != nil || !errors.As(err, &h) {
		return err
	}
	turn := move.Chosen.Turn
	by := (*blamed)(nil)
	switch {
	case errors.As(err, &by) && by.move.Chosen == nil: // a `whenever` step
		return err
	case h == errStale:
		turn.End = Stale
	case h.reason == api.NotActionable:
		turn.End, turn.What = Refused, turn.What+", which failed: "+t.secrets.Mask(cause(h.message))
	case h.reason == api.EffectNotAllowed, h.reason == api.InputNeeded:
		held := withReferences(move, t.hidden)
		t.update(func(p *Progress) { p.Trail.Held = &held })
		return err
	default:
		return err
	}
	return t.drop(turn, move.Label)
}

// drop spends a decision without acting on it. A confirmation goes with it.
func (t *Task) drop(turn Turn, label any) error {
	t.update(func(p *Progress) { p.Trail.add(turn); p.Confirmed = nil })
	return t.record(api.Event{Kind: api.EventUnsent, Step: fmt.Sprint(label), Text: fmt.Sprintf("%s: %s", turn.End, turn.What)}, false)
}

// leaveTrail notes a finished step.
func (r *run) leaveTrail() {
	op := operationOf(r.step.Op)
	sent := r.effect.BeyondLocal() || (op.once && !op.again && (r.blind || len(r.writes()) > 0))
	r.update(func(p *Progress) {
		chosen := r.move.Chosen
		switch {
		case !sent:
			p.Trail.Edits++
		case chosen != nil:
			p.Trail.spend(chosen.Sending)
		case r.found != "" && slices.ContainsFunc(r.plan.Contract.Steps, func(s contract.Step) bool { return s.Op == contract.Achieve }):
			p.Trail.spend(Sending{Control: namePrint(r.found)})
		}
		if chosen != nil {
			turn := chosen.Turn
			turn.End, turn.surface, turn.document, turn.node = Acted, r.surface, chosen.Document, chosen.Node
			p.Trail.add(turn)
			p.Trail.Count++
		}
	})
}

func (tr *Trail) spend(sending Sending) {
	sending.Edits = tr.Edits
	tr.Sent = append(slices.Clip(tr.Sent), sending)
}

// abandon is for a pending move that the caller replaces without saying that it was not done.
func (tr *Trail) abandon(p *Pending) {
	if tr.Goal, tr.Held = "", nil; p != nil && p.Once && p.Move.Chosen != nil {
		tr.spend(p.Move.Chosen.Sending)
	}
}

// did is a chosen step as a contract would list it, with the effect that its control signalled.
func (r *run) did() *contract.Step {
	step := r.move.Step
	if r.move.Chosen != nil && r.move.Chosen.Sending.Effect != "" {
		step.Effect = r.move.Chosen.Sending.Effect
	}
	return &step
}
