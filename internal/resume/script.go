package resume

import (
	"slices"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/plan"
	"github.com/errand-gui/errand/internal/progress"
	"github.com/errand-gui/errand/internal/ui"
)

// A StepAhead is one that a script may do in the task's place, and what would prove it done.
type StepAhead struct {
	Move  progress.Move
	Step  contract.Step
	Proof []contract.Condition
}

func (s StepAhead) commits() bool {
	return s.Step.Op.Once() || s.Step.Effect.BeyondLocal() || s.Step.Op == contract.Achieve
}

// Ahead is the steps up to the next with an effect, short of any whose product a script cannot supply.
type Ahead []StepAhead

// StepsAhead lists them, from a cursor.
func StepsAhead(p *plan.Plan, from progress.Cursor) (ahead Ahead) {
	steps := p.Contract.Steps
	success, _ := p.Conditions(p.Contract.Success) // without its inputs it proves nothing
	if len(steps) == 0 {
		goal := contract.Step{Op: contract.Achieve, Arg: p.Secrets.Mask(p.Contract.Goal)}
		return Ahead{{progress.Move{Step: goal, Cursor: from, Label: "script"}, goal, success}}
	}
	for i := from.Index(); i < len(steps) && !steps[i].Op.Yields(); i++ {
		s := StepAhead{Move: progress.ListedMove(steps, i)}
		s.Step, _ = p.Step(steps[i]) // a step that lacks an input is taken as it is
		last := !slices.ContainsFunc(steps[i+1:], func(s contract.Step) bool { return !s.Op.Yields() && s.Op != contract.Wait })
		if s.Proof = s.Step.Expect; len(s.Proof) == 0 && last {
			s.Proof = success
		}
		if ahead = append(ahead, s); s.Step.Effect.BeyondLocal() || s.Step.Op == contract.Achieve || last {
			break
		}
	}
	return ahead
}

// Query asks for their controls and proofs.
func (ahead Ahead) Query() (q ui.Query) {
	for _, s := range ahead {
		if match.AskAll(&q, s.Proof); s.Step.Target != nil {
			match.Ask(&q, *s.Step.Target)
		}
	}
	return q
}

// WithAction adds a script's action to what it has done, and reports whether that uses a control. An empty action is one of unknown reach.
func WithAction(did progress.Scripted, a ui.Action) (_ progress.Scripted, activates bool) {
	pressed := a.Kind == ui.Press && (a.Key.Name == "Enter" || a.Key.Name == " " || a.Key.Control || a.Key.Meta || a.Key.Alt)
	activates = pressed || slices.Contains([]ui.Kind{ui.Click, ui.DoubleClick, ui.Drag}, a.Kind)
	did.Untold = did.Untold || a.Kind == "" || a.Kind == ui.Attach || pressed
	did.Clicked = did.Clicked || activates
	return did, activates
}

// Uses reports whether the node is, or may be, the control of a step that is never repeated.
func (s StepAhead) Uses(snap *ui.Snapshot, node *ui.Node) bool {
	op := s.Step.Op
	if node == nil || s.Step.Target == nil || !op.Once() || op.SetsState() || op == contract.Upload || op == contract.Press {
		return false
	}
	used := snap.Node(node.ID)
	return used != nil && slices.ContainsFunc(match.Find(snap, match.Spec{Target: *s.Step.Target, Use: match.UseOf(op)}).Nodes, func(n *ui.Node) bool {
		return n.Contains(used) || (used.Control && used.Contains(n))
	})
}

// Scripts is what is known of the page after scripts have acted on it.
type Scripts struct {
	Attempt *progress.Attempt
	Ahead   Ahead
	// Holds reports whether a proof holds now.
	Holds func([]contract.Condition) bool
	// Wrote is set if they wrote, or may have; Answered, if every write was answered well.
	Wrote, Answered bool
}

// A Credit is how many of the steps ahead scripts have done.
type Credit struct {
	Steps int
	// Shown is set if the last of them has shown its proof.
	Shown bool
	// Own means that the task's own action is still the one in question, and Doubt that going on might repeat something.
	Own, Doubt bool
}

// Credit decides what the scripts have done.
func (s Scripts) Credit() Credit {
	did, shown := s.Attempt.Script, 0
	for i, step := range s.Ahead {
		// A later step's proof may also show because the script merely went somewhere.
		if len(step.Proof) > 0 && !slices.Contains(did.Held, i) && s.Holds(step.Proof) && s.Answered && (i == 0 || s.Wrote || did.Untold || did.Clicked) {
			shown = i + 1
		}
	}
	switch reached := max(shown, min(did.Used, len(s.Ahead))); {
	case !did.Alone && s.Attempt.Committed && reached <= 1:
		return Credit{Own: true}
	case reached > 0:
		return Credit{Steps: reached, Shown: shown == reached}
	}
	return Credit{Doubt: len(s.Ahead) > 0 && s.mayHaveDone()}
}

func (s Scripts) mayHaveDone() bool {
	did, next := s.Attempt.Script, s.Ahead[0]
	switch {
	case s.Wrote && (next.Step.Effect.BeyondLocal() || next.Step.Op == contract.Achieve):
		return true
	case s.Wrote:
		return did.Untold && slices.ContainsFunc(s.Ahead, StepAhead.commits)
	}
	return did.Untold && next.Step.Op.Once() && (len(next.Proof) == 0 || slices.Contains(did.Held, 0))
}
