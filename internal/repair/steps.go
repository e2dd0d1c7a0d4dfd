package repair

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/plan"
	"github.com/errand-gui/errand/internal/progress"
)

func (s stopped) given() []contract.Step { return slices.Concat(s.Before, s.Steps) }

func (s stopped) checkSteps() error {
	given := s.given()
	switch {
	case s.Rest && s.Steps == nil:
		return fmt.Errorf("%s says what %s replaces, so it needs %[2]s", s.words.Of(api.ArgRest), s.words.Of(api.ArgSteps))
	case s.Steps != nil && s.Pick != "":
		return fmt.Errorf("%s replaces the step that %s is for; put the candidate's target in it instead", s.words.Of(api.ArgSteps), s.words.Of(api.ArgPick))
	case len(s.Before) > 0 && s.Pick != "" && s.picked() == nil:
		return fmt.Errorf("this candidate may be another control after %s; give that alone, and pick at the next stop", s.words.Of(api.ArgBefore))
	case len(s.Before) > 0 && s.Steps == nil && !s.progress.Started():
		return fmt.Errorf("the task has not reached its start, so nothing can come before; give %s that go there", s.words.Of(api.ArgSteps))
	case len(s.Before) > 0 && s.Steps == nil && len(s.plan.Contract.Steps) == 0 && s.goal() == nil:
		return fmt.Errorf("after %s the goal goes on as an `achieve` step, which scope.actions does not list; give %s", s.words.Of(api.ArgBefore), s.words.Of(api.ArgSteps))
	case s.plan.Scope.Labels != nil && len(given) > 0 && contract.NeedsGoalMode(given):
		return errors.New("goal mode shows a model the whole page, which scope.labels forbids; list the steps, without `achieve`")
	case len(s.plan.Contract.Steps)+len(given) > 2*contract.MaxSteps:
		return errors.New("the task would have too many steps; start a new one")
	case s.open.Unresolved() && s.Outcome == "" && (!s.valueRejected() || s.Steps == nil) && !s.harmless() && s.sendsAgain():
		return fmt.Errorf("%s was already sent, and the new steps would send it again; add %s if that is wanted", s.open.Move.Step, s.words(api.ArgOutcome, "", api.OutcomeNotDone))
	}
	return nil
}

// repeats reports whether a step is the open one's action over again.
func (s stopped) repeats(step contract.Step) bool {
	sent := s.open.Move.Step
	return step.String() == sent.String() && slices.Equal(step.Values, sent.Values)
}

func (s stopped) sendsAgain() bool {
	if s.rewords() {
		return slices.ContainsFunc(s.Steps[1:], s.repeats)
	}
	retried := len(s.Before) > 0 && s.Steps == nil && s.open.Move.Listed
	return retried || slices.ContainsFunc(s.given(), s.repeats)
}

// harmless reports whether the open step was watched from its action until now, and neither has an effect nor wrote anything.
func (s stopped) harmless() bool {
	a := s.open
	return s.progress.Reason == api.ExpectationFailed && s.silent && s.progress.Silent && !a.Wrote && !a.Blind && a.Script == nil && !a.Effect.BeyondLocal()
}

// rewords reports whether the first of the new steps is the open one with another expect. That is looked for, and nothing is sent.
func (s stopped) rewords() bool {
	if s.open == nil || !s.open.Move.Listed || s.Outcome != "" || len(s.Before) > 0 || len(s.Steps) == 0 || !s.repeats(s.Steps[0]) {
		return false
	}
	old, step, reason := s.open.Move.Step, plan.WithReferences(s.plan, s.Steps[0]), s.progress.Reason
	return reflect.DeepEqual(step.Dialog, old.Dialog) && string(plan.Encode(step.Expect)) != string(plan.Encode(old.Expect)) &&
		(reason == api.ExpectationFailed || (reason == api.OutcomeUnknown && len(step.Expect) > 0))
}

// goal returns the goal that the task stopped in, as a step, or nil.
func (s stopped) goal() []contract.Step {
	c, done := s.plan.Contract, s.progress.Done()
	switch {
	case len(c.Steps) == 0 && s.plan.Scope.CheckAction(contract.Achieve) == nil:
		return []contract.Step{{Op: contract.Achieve, Arg: c.Goal, Expect: c.Success}}
	case done < len(c.Steps) && c.Steps[done].Op == contract.Achieve:
		return c.Steps[done : done+1]
	}
	return nil
}

// goalGoesOn reports whether the new steps stand for one of a goal's actions. They take the place of all of it if it cannot be pursued, or its end was not seen.
func (s stopped) goalGoesOn() bool {
	reason := s.progress.Reason
	return len(s.Steps) > 0 && !s.Rest && !contract.NeedsGoalMode(s.Steps) && s.progress.Started() && (s.open == nil || !s.open.Move.Listed) &&
		reason != api.ModelUnavailable && reason != api.SuccessNotMet && reason != api.ExpectationFailed
}

// spliceSteps puts the caller's steps before the one that stopped, or in its place.
func (s stopped) spliceSteps(log *progress.Log) {
	steps, vouched, reworded := s.plan.Contract.Steps, s.Outcome == api.OutcomeDone || (s.Accept && s.open != nil), s.rewords()
	given, from := s.given(), s.progress.Done()
	if picked := s.picked(); picked != nil { // a pick lasts only until the next step is done
		steps = slices.Concat(steps[:from], []contract.Step{*picked}, steps[from+1:])
		log.Update(s.aliasPick)
	}
	to := replaced(steps, from, false)
	switch {
	case !s.progress.Started():
		to = from // it was the start that failed; the listed steps are still to come
	case vouched && s.open.Move.Listed:
		from = to // the step that stopped stands, and the new ones follow it
	case s.Steps == nil && len(steps) > 0:
		to = from
	case s.Steps == nil || s.goalGoesOn():
		given = slices.Concat(given, s.goal())
	}
	if s.Rest {
		to = max(to, replaced(steps, s.progress.Done(), true))
	}
	s.plan.Contract.Steps = slices.Concat(steps[:from], given, steps[to:])
	if reworded {
		move := plan.WithReferences(s.plan, progress.ListedMove(s.plan.Contract.Steps, from))
		log.Change(s.open.ID, func(r *progress.Record) { r.Move = &move })
		log.Note(fmt.Sprintf("step %v was not sent again; only its expect was replaced", move.Label))
		return
	}
	stuck, count := !vouched && log.Open().Unresolved(), log.Count()
	if stuck && s.open.Move.Loose && !s.open.Move.Listed {
		log.Annotate(api.Event{Kind: api.EventNote, Text: s.open.Move.Step.String() + " was sent, and its outcome left open", Did: s.open.Move.AsListed()}, nil)
	}
	if !vouched {
		log.CloseOpen(progress.Abandoned)
	}
	log.Update(func(p *progress.Progress) {
		if !p.Started() {
			p.Cursor = p.Cursor.Next()
		}
		if !vouched {
			p.Revision++
		}
		// An earlier round may have put steps in the route that have now moved.
		moved := slices.ContainsFunc(slices.Concat(p.Route.Redo, p.Route.Spent), func(index int) bool { return index >= from && len(p.Looping.Frames) > 0 })
		if moved {
			p.Route.Redo, p.Route.Spent = nil, nil
		}
		if p.Route.Stuck = p.Route.Stuck || stuck || moved; len(p.Looping.Frames) == 0 {
			p.Picked, p.Confirmed = nil, nil
		} else if s.Steps != nil {
			p.Picked = nil
		}
		moveFrame(&p.Looping, steps, from, to, given, count)
	})
}

func (s stopped) replaceSuccess(log *progress.Log) {
	c := &s.plan.Contract
	// A goal that a repair has made the last step ends when the task does.
	if last := len(c.Steps) - 1; last >= 0 && c.Steps[last].Op == contract.Achieve && c.Steps[last].Arg == c.Goal && reflect.DeepEqual(c.Steps[last].Expect, c.Success) {
		c.Steps = slices.Clone(c.Steps)
		c.Steps[last].Expect = s.Success
	}
	c.Success = s.Success
	log.NoteOnce("the success conditions were replaced on resuming")
}
