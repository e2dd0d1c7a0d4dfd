// Package goal is the strategy that works towards a goal given in words: a
// contract without steps, or an `achieve` step.
//
// Each turn it looks, checks whether the goal's conditions hold, and only then
// decides: by one request to a chooser (ask.go), or by rules if there is none
// (form.go, place.go, buttons.go). It only proposes; the engine resolves, permits, guards and acts.
// [Contract] turns a finished run into steps.
package goal

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/choice"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/engine"
	"github.com/errand-gui/errand/internal/outline"
	"github.com/errand-gui/errand/internal/ui"
)

// A Strategy pursues goals. It serves one run of one task.
type Strategy struct {
	// Listed proposes the steps that are not goals.
	Listed engine.Strategy
	// Chooser decides, as surely as Rule demands. Without one, FillsForms allows deciding by rules.
	Chooser    choice.Chooser
	Rule       choice.Rule
	FillsForms bool
	// Text and Similarity may be nil.
	Text       choice.TextHelper
	Similarity func(ctx context.Context, queries, texts []string) ([][]float64, []choice.Call, error)

	// written is the helper's last text, which a stale decision need not pay for again.
	written struct{ request, text string }
	// compared holds the pairs that meaning has failed to join, so that they are not paid for on every turn.
	compared map[pair]bool
}

// A pursuit is the work on one goal, up to its next move.
type pursuit struct {
	*Strategy
	scene *engine.Scene
	// step is the achieve step, or one that stands for the whole contract.
	step   contract.Step
	inputs []engine.Input
	sight  *engine.Sight
}

// A decision is an action on a control, or an end of the turn without one.
type decision struct {
	end   engine.TurnEnd
	step  contract.Step
	node  *ui.Node
	input string
	// onward is set for a click that leads to more of a form.
	onward bool
	// what describes it, without secrets.
	what string
}

// Next implements engine.Strategy.
func (s *Strategy) Next(ctx context.Context, scene *engine.Scene) (*engine.Move, error) {
	p := &pursuit{Strategy: s, scene: scene, inputs: scene.Inputs()}
	switch steps, done := scene.Steps(); {
	case len(steps) == 0:
		p.step = contract.Step{Arg: scene.Contract().Goal, Expect: scene.Contract().Success}
	case done < len(steps) && steps[done].Op == contract.Achieve && scene.Permits(contract.Achieve):
		p.step = steps[done]
	default:
		return s.Listed.Next(ctx, scene)
	}
	if !scene.Pursuing() {
		if len(p.step.If) > 0 {
			sight, err := scene.Look(ctx, p.step.If, engine.Wish{})
			if err != nil {
				return nil, err
			}
			if !sight.Met {
				return s.Listed.Next(ctx, scene) // which the engine skips
			}
		}
		if err := scene.Pursue(p.step); err != nil {
			return nil, err
		}
	}
	move, err := p.next(ctx)
	if move != nil || err != nil {
		return move, explain(err)
	}
	// The engine has the last word on whether the goal is reached.
	if move, err = s.Listed.Next(ctx, scene); move != nil {
		move.Step.If, move.Step.Effect = nil, ""
	}
	return move, err
}

// next returns nil when the conditions hold, or are all that is left to wait for.
func (p *pursuit) next(ctx context.Context) (*engine.Move, error) {
	for held := p.scene.Held(); ; {
		var err error
		if p.sight, err = p.scene.Look(ctx, p.step.Expect, p.wish()); err != nil || p.sight.Met {
			return nil, err
		}
		if held != nil {
			return held, nil
		}
		turn := engine.Turn{Page: p.prints(), Controls: len(p.sight.Controls)}
		if why := stalled(p.turns(), turn); why != "" {
			return nil, p.block(why)
		}
		d, err := p.decide(ctx)
		if err != nil {
			return nil, err
		}
		turn.End, turn.What, turn.Input, turn.Onward = d.end, d.what, d.input, d.onward
		switch {
		case d.end == engine.Claimed && (p.Chooser == nil || p.last().End == engine.Claimed):
			p.scene.Pass(engine.Turn{End: engine.Halted})
			return nil, nil
		case d.end != engine.Acted:
			p.scene.Pass(turn)
			continue
		case circles(p.turns(), turn):
			return nil, p.block(fmt.Sprintf("it is going in circles, and would %s for the third time on the same page", d.what))
		case d.step.Op == contract.Click || d.step.Op == contract.Press:
			d.step.Dialog = p.step.Dialog
		}
		d.step.Timeout = p.step.Timeout
		if move, err := p.scene.Propose(ctx, p.sight, d.step, d.node, turn); move != nil || err != nil {
			return move, err
		}
	}
}

func (p *pursuit) decide(ctx context.Context) (decision, error) {
	switch {
	case p.Chooser != nil:
		return p.ask(ctx)
	case p.FillsForms:
		return p.byRules(ctx)
	}
	return decision{}, engine.Stop(api.ModelUnavailable, "a goal without steps needs a chooser, and this task has none; resume with --chooser auto, or with --steps")
}

const (
	// latePage is how long a page may stay empty, or an opened menu without entries.
	latePage = 3 * time.Second
	oneWait  = time.Second
)

// wish is what is worth waiting for before a model is shown the page.
func (p *pursuit) wish() engine.Wish {
	last := p.last()
	if last.End == engine.Waited || last.End == engine.Claimed {
		return engine.Wish{Patience: oneWait, Granted: func(s *engine.Sight) bool { return len(s.Controls) != last.Controls }}
	}
	return engine.Wish{Patience: latePage, Granted: func(s *engine.Sight) bool {
		opening := last.End == engine.Acted && len(s.Controls) == last.Controls && slices.ContainsFunc(s.Controls, func(n *ui.Node) bool {
			return n.Expanded && !n.Editable() && p.scene.Identity(n) == last.Control
		})
		return len(s.Controls) > 0 && !opening
	}}
}

// turns lists those since the task last stopped for getting nowhere.
func (p *pursuit) turns() []engine.Turn {
	turns := p.scene.Turns()
	for i, turn := range slices.Backward(turns) {
		if turn.End == engine.Halted {
			return turns[i+1:]
		}
	}
	return turns
}

func (p *pursuit) last() engine.Turn {
	if turns := p.turns(); len(turns) > 0 {
		return turns[len(turns)-1]
	}
	return engine.Turn{}
}

func (p *pursuit) block(why string) error {
	p.scene.Pass(engine.Turn{End: engine.Halted})
	return engine.Stop(api.NoProgress, fmt.Sprintf("the goal is not reached, as %s: %s; resume with --steps", outline.Clip(p.sight.Why, 200), why))
}

// explain gives a model's failure its reason.
func explain(err error) error {
	switch {
	case errors.As(err, new(*choice.Unavailable)):
		return engine.Stop(api.ModelUnavailable, err.Error())
	case errors.Is(err, choice.ErrInvalidAnswer), errors.Is(err, choice.ErrTooLarge):
		return engine.Stop(api.ModelUnavailable, err.Error()+", so nothing was done; resume to ask again, with another --chooser, or with --steps")
	}
	return err
}

func (p *pursuit) writer() outline.Writer { return outline.Writer{Mask: p.scene.Mask} }

// words is a text of the contract as a model may see it: with the inputs that are not secret filled in.
func (p *pursuit) words(text string) string {
	expanded, _ := contract.Expand(text, func(name string) (string, bool) { // every name has a text
		if at := slices.IndexFunc(p.inputs, func(in engine.Input) bool { return in.Name == name && in.Value != "" }); at >= 0 {
			return p.inputs[at].Value, true
		}
		return "(input " + name + ")", true
	})
	return p.scene.Mask(expanded)
}

// act is the decision to do a step to a control.
func (p *pursuit) act(step contract.Step, n *ui.Node, detail string) decision {
	what := string(step.Op)
	if step.Op == contract.Press {
		what = "press Enter in"
	}
	if n != nil {
		what += " " + p.writer().Name(n) + p.row(n)
	}
	if detail != "" {
		what += " " + detail
	}
	return decision{end: engine.Acted, step: step, node: n, what: what}
}
