// Package goal is the strategy that works towards a goal given in words: a
// contract without steps, or an `achieve` step.
//
// Each turn it looks, checks whether the goal's conditions hold, and only then
// decides: by one request to a chooser (ask.go), or by rules if there is none
// (form.go, place.go, buttons.go, quoted.go). A listed step that is stuck is a goal too (stuck.go). It only proposes; the engine resolves, permits, guards and acts.
// [Contract] turns a finished run into steps.
package goal

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/choice"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/outline"
	"github.com/errand-gui/errand/internal/progress"
	"github.com/errand-gui/errand/internal/resolve"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/strategy"
	"github.com/errand-gui/errand/internal/strategy/goal/turns"
	"github.com/errand-gui/errand/internal/ui"
)

// A Strategy pursues goals. It serves one run of one task.
type Strategy struct {
	// Listed proposes the steps that are not goals.
	Listed strategy.Strategy
	// Chooser decides, as surely as Rule demands. Without one, FillsForms allows deciding by rules.
	Chooser    choice.Chooser
	Rule       choice.Rule
	FillsForms bool
	// Rescues lets the chooser look for the control of a listed step that is stuck.
	Rescues bool
	// Text may be nil.
	Text choice.TextHelper

	// written is the helper's last text, which a stale decision need not pay for again.
	written struct{ request, text string }
	// compared holds the pairs that meaning has failed to join, so that they are not paid for on every turn.
	compared map[pair]bool
	// rescue is the latest, under way or over.
	rescue *rescue
}

// A pursuit is the work on one goal, up to its next move.
type pursuit struct {
	*Strategy
	situation
}

// A situation is the task and its page, and what can be told from them without a model.
type situation struct {
	task *turns.Task
	// step is the achieve step, or one that stands for the whole contract.
	step   contract.Step
	inputs []strategy.Input
	page   *strategy.Page
	// printed is the page's prints, and focus the closer look that a model gets.
	printed [2]string
	focus   focus
}

// A decision is an action on a control, or an end of the turn without one.
type decision struct {
	end   turns.End
	step  contract.Step
	node  *ui.Node
	input string
	// onward is set for a click that leads to more of a form.
	onward bool
	// unsure is set when the model gave no probabilities, and the goal does not name the control.
	unsure bool
	// quoted counts the goal's quoted phrases that it uses up, with those before them.
	quoted int
	// what describes it, without secrets.
	what string
}

// Guide implements strategy.Strategy.
func (s *Strategy) Guide(task *strategy.Task, sought strategy.Sought) *resolve.Guide {
	return turns.Guide(task, sought)
}

// Done implements strategy.Strategy.
func (s *Strategy) Done(task *strategy.Task, move progress.Move) { turns.Done(task, move) }

// Failed implements strategy.Strategy.
func (s *Strategy) Failed(task *strategy.Task, move progress.Move, err error) error {
	if r := s.rescueOf(task, move, err); r != nil {
		s.rescue = r
		return nil
	}
	// Rules would only make the same choice again.
	if s.Chooser == nil && task.Acting() {
		return err
	}
	return turns.Failed(task, move, err, s.Chooser != nil)
}

// Next implements strategy.Strategy.
func (s *Strategy) Next(ctx context.Context, plain *strategy.Task) (*progress.Move, error) {
	if r := s.rescue; r != nil && r.cause != nil {
		p := &pursuit{Strategy: s, situation: situation{task: turns.Of(plain)}}
		if move, err := p.reveal(ctx, r); move != nil || err != nil {
			return move, err
		}
		r.cause = nil
	}
	steps, done := plain.Steps()
	if len(steps) > 0 && (done == len(steps) || steps[done].Op != contract.Achieve || !plain.Permits(contract.Achieve)) {
		return s.Listed.Next(ctx, plain)
	}
	task := turns.Of(plain)
	p := &pursuit{Strategy: s, situation: situation{task: task, inputs: task.Inputs()}}
	if p.step = (contract.Step{Arg: task.Contract().Goal, Expect: task.Contract().Success}); len(steps) > 0 {
		p.step = steps[done]
	}
	if !task.Pursuing() {
		if len(p.step.If) > 0 {
			page, err := task.Look(ctx, p.step.If, strategy.Patience{})
			if err != nil {
				return nil, err
			}
			if !page.Met {
				return s.Listed.Next(ctx, plain) // which the engine skips
			}
		}
		if err := task.Pursue(p.step); err != nil {
			return nil, err
		}
	}
	move, err := p.next(ctx)
	if move != nil || err != nil {
		return move, stop.OfModel(err)
	}
	// The engine has the last word on whether the goal is reached.
	if move, err = s.Listed.Next(ctx, plain); move != nil {
		move.Step.If, move.Step.Effect = nil, ""
	}
	return move, err
}

// next returns nil when the conditions hold, or are all that is left to wait for.
func (p *pursuit) next(ctx context.Context) (*progress.Move, error) {
	if back := p.task.WayBack(); back != nil {
		return back, nil
	}
	for held := p.task.Held(); ; {
		var err error
		if p.page, err = p.task.Look(ctx, p.step.Expect, p.patience()); err != nil || p.page.Met {
			return nil, err
		}
		if held != nil {
			return held, nil
		}
		p.printed = p.prints()
		turn := turns.Turn{Page: p.printed, Controls: len(p.page.Controls)}
		if why := stalled(p.turns(), turn); why != "" {
			return nil, p.block(why)
		}
		d, err := p.decide(ctx)
		if err != nil {
			return nil, err
		}
		turn.End, turn.What, turn.Input, turn.Onward, turn.Quoted = d.end, d.what, d.input, d.onward, d.quoted
		switch {
		case d.end == turns.Claimed && (p.Chooser == nil || p.last().End == turns.Claimed):
			p.task.Pass(turns.Turn{End: turns.Halted})
			return nil, nil
		case d.end != turns.Acted:
			p.task.Pass(turn)
			continue
		case d.node != nil && turns.Effect(p.page, d.step.Op, d.node) != "" && p.unmended() != nil:
			return nil, stop.New(api.ValueRejected, "nothing was sent after %s", p.unmended().What).Resume(stop.Steps, stop.AnyInput)
		case circles(p.turns(), turn):
			return nil, p.block(fmt.Sprintf("it is going in circles, and would %s for the third time on the same page", d.what))
		case d.step.Op == contract.Click || d.step.Op == contract.Press:
			d.step.Dialog = p.step.Dialog
		}
		d.step.Timeout = p.step.Timeout
		if move, err := p.task.Propose(ctx, p.page, d.step, d.node, turn); err != nil {
			return nil, err
		} else if move != nil {
			move.Unsure = d.unsure
			return move, nil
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
	return decision{}, stop.New(api.ModelUnavailable, "a goal without steps needs a chooser, and this task has none").Resume(api.Remedy{With: api.ArgChooser, Value: "auto"}, stop.Steps)
}

const (
	// latePage is how long a page may stay empty, or an opened menu without entries.
	latePage = 3 * time.Second
	oneWait  = time.Second
)

// patience is what is worth waiting for before a model is shown the page.
func (p *situation) patience() strategy.Patience {
	last := p.last()
	if last.End == turns.Waited || last.End == turns.Claimed {
		return strategy.Patience{For: oneWait, Until: func(s *strategy.Page) bool { return len(s.Controls) != last.Controls }}
	}
	return strategy.Patience{For: latePage, Until: func(s *strategy.Page) bool {
		opening := last.End == turns.Acted && len(s.Controls) == last.Controls && slices.ContainsFunc(s.Controls, func(n *ui.Node) bool {
			return n.Expanded && !n.Editable() && p.task.Identity(n) == last.Control
		})
		return len(s.Controls) > 0 && !opening
	}}
}

// turns lists those since the task last stopped for getting nowhere.
func (p *situation) turns() []turns.Turn {
	past := p.task.Turns()
	for i, turn := range slices.Backward(past) {
		if turn.End == turns.Halted {
			return past[i+1:]
		}
	}
	return past
}

func (p *situation) last() turns.Turn {
	if past := p.turns(); len(past) > 0 {
		return past[len(past)-1]
	}
	return turns.Turn{}
}

func (p *situation) block(why string) error {
	p.task.Pass(turns.Turn{End: turns.Halted})
	return stop.New(api.NoProgress, "the goal is not reached, as %s: %s", outline.Clip(p.page.Why, 200), why).Resume(stop.Steps)
}

func (p *situation) writer() outline.Writer { return outline.Writer{Mask: p.task.Mask} }

// words is a text of the contract as a model may see it: with the inputs that are not secret filled in.
func (p *situation) words(text string) string {
	expanded, _ := contract.Expand(text, func(name string) (string, bool) { // every name has a text
		if at := slices.IndexFunc(p.inputs, func(in strategy.Input) bool { return in.Name == name && in.Value != "" }); at >= 0 {
			return p.inputs[at].Value, true
		}
		return "(input " + name + ")", true
	})
	return p.task.Mask(expanded)
}

// act is the decision to do a step to a control.
func (p *situation) act(step contract.Step, n *ui.Node, detail string) decision {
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
	return decision{end: turns.Acted, step: step, node: n, what: what}
}
