// Package repair applies what a caller gives on resuming to a task that has stopped.
package repair

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/lesson"
	"github.com/errand-gui/errand/internal/plan"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/progress"
)

// stopped is a task as its stop left it, and the repair for it.
type stopped struct {
	api.Repair
	plan     *plan.Plan
	progress progress.Progress
	open     *progress.Attempt
	words    api.Wording
	silent   bool
}

// Apply reports whether the task should then run. With an error, the call is refused and the task is as it was.
// Silent says that the open step has been seen to write nothing, to this moment.
func Apply(p *plan.Plan, log *progress.Log, request api.Resume, limits policy.Cap, silent bool) (run bool, err error) {
	s := stopped{request.Repair, p, log.Progress(), log.Open(), request.Caller.Wording(), silent}
	// Whichever caller is the more bound, the first or this one, binds the task.
	if p.Agent {
		limits.Agent, limits.Folder = true, p.Folder
	}
	if err := s.check(limits); err != nil {
		return false, err
	}
	p.Scope.Cap = limits
	if err := p.TakeInputs(request.Inputs, request.Caller, false); err != nil {
		return false, err
	}
	if blocked, err := s.stillBlocked(); blocked {
		return false, err
	}
	if len(s.AllowOrigins) > 0 {
		p.Scope.Origins = append(slices.Clone(p.Scope.Origins), s.AllowOrigins...)
		p.Contract.Scope.Origins = p.Scope.Origins
	}
	p.Options.Screenshots = p.Options.Screenshots || request.Options.Screenshots
	if request.Options.Chooser != "" {
		p.Options.Chooser = request.Options.Chooser
	}
	s.raiseBudget()
	log.Update(func(now *progress.Progress) { lesson.Teach(p, now, s.Repair) })
	log.Update(s.pickAndConfirm)
	// Another value is another action.
	if s.Outcome == api.OutcomeNotDone || (s.valueRejected() && len(request.Inputs) > 0) {
		log.CloseOpen(progress.Withdrawn)
	}
	if s.Budget.Max != nil {
		s.raiseMax()
	}
	if s.Skip {
		s.skip(log)
	}
	if f := s.cleared(); f != nil {
		log.Update(func(p *progress.Progress) { p.Looping.Put(*f) })
	}
	if s.HasSteps() {
		s.spliceSteps(log)
	}
	if len(s.Success) > 0 {
		s.replaceSuccess(log)
	}
	p.HidePasswords()
	return true, nil
}

// stillBlocked reports whether the repair leaves a blocked task as it is.
func (s stopped) stillBlocked() (bool, error) {
	p := s.progress
	// An origin that is itself a secret was not kept; the fence judges it again.
	opened := p.Reason == api.OutOfScope && (policy.Covered(s.AllowOrigins, p.Origin) || (len(s.AllowOrigins) > 0 && strings.Contains(p.Origin, policy.Masked)))
	// A step that the config refused is judged again, as the user may have allowed it since.
	opened = opened || (p.Reason == api.OutOfScope && p.Origin == "")
	if p.Reason.Status() != api.Blocked || opened || s.HasSteps() || s.Skip || (len(s.Success) > 0 && p.Reason == api.NoProgress) ||
		(s.Budget != contract.Budget{} && p.Reason != api.OutOfScope) {
		return false, nil
	}
	if len(s.AllowOrigins) > 0 && p.Origin != "" {
		return true, fmt.Errorf("the task is blocked on %s, which %s does not name", p.Origin, s.words.Of(api.ArgOrigin))
	}
	return true, nil
}

// valueRejected reports whether the open step stopped over a value that it was to enter, and not, say, a download that could not be saved.
func (s stopped) valueRejected() bool {
	return s.progress.Reason == api.ValueRejected && s.open != nil && len(s.open.Move.Step.Values) > 0
}

func (s stopped) pickAndConfirm(p *progress.Progress) {
	if offer, ok := p.Offers[s.Pick]; ok {
		picked := map[string]contract.Target{}
		maps.Copy(picked, p.Picked)
		// A place in a list may since have gone to another; a ref cannot.
		target := offer.Target
		if target.Nth > 0 && p.Looping.Current() == nil {
			target.Nth, target.Ref = 0, s.Pick
		}
		picked[offer.Slot] = target
		p.Picked = picked
	}
	if s.Confirm {
		p.Confirmed = append(slices.Clip(p.Confirmed), p.Asked)
	}
}

func (s stopped) check(limits policy.Cap) error {
	p := s.progress
	_, offered := p.Offers[s.Pick]
	switch {
	case s.Pick != "" && len(p.Offers) == 0:
		return fmt.Errorf("the task stopped with %s, and offers nothing to pick", p.Reason)
	case s.Pick != "" && !offered:
		return fmt.Errorf("%q is not one of the candidates; pick one of %s", s.Pick, strings.Join(slices.Sorted(maps.Keys(p.Offers)), ", "))
	case s.Confirm && p.Reason != api.EffectNotAllowed:
		return fmt.Errorf("the task stopped with %s, and asks for no confirmation", p.Reason)
	case s.Accept && (p.Reason != api.ValueRejected || (s.open != nil && !s.open.Move.Step.Op.SetsField()) || s.Outcome != ""):
		return fmt.Errorf("the task stopped with %s, and not over a value that %s could take", p.Reason, s.words.Of(api.ArgAccept))
	case s.Outcome != "" && s.Outcome != api.OutcomeDone && s.Outcome != api.OutcomeNotDone:
		return fmt.Errorf("the outcome is done or not-done, not %q", s.Outcome)
	case s.cleared() != nil:
	case s.Outcome != "" && s.open == nil:
		return fmt.Errorf("the task stopped with %s, and has sent nothing whose outcome is open", p.Reason)
	case s.Outcome == api.OutcomeNotDone && s.open.Move.Late && s.Steps == nil:
		return fmt.Errorf("other steps were done after %s, so errand does not go back to it; add %s that do it again, with %s", s.open.Move.Step, s.words.Of(api.ArgSteps), s.words.Of(api.ArgRest))
	case s.Dialog != nil && p.Reason != api.DialogOpen:
		return fmt.Errorf("the task stopped with %s, and has no dialog to answer", p.Reason)
	}
	for _, origin := range s.AllowOrigins {
		if err := policy.CheckOrigin(origin); err != nil {
			return err
		}
		if err := limits.CheckOrigin(policy.Origin(origin)); err != nil && strings.Contains(origin, "://") && !strings.Contains(origin, "*") {
			return err
		}
	}
	return cmp.Or(s.checkLoops(), s.checkSteps())
}

// raiseBudget sets new limits. One that is spent already is taken as that much more.
func (s stopped) raiseBudget() {
	budget, spent := &s.plan.Contract.Budget, s.progress
	for _, each := range []struct {
		limit **int
		given *int
		spent int
	}{
		{&budget.Seconds, s.Budget.Seconds, int(spent.Usage.MS / 1000)},
		{&budget.Steps, s.Budget.Steps, spent.Taken},
		{&budget.ModelCalls, s.Budget.ModelCalls, spent.Usage.ModelCalls},
	} {
		if each.given == nil {
			continue
		}
		limit := *each.given
		if limit <= each.spent {
			limit += each.spent
		}
		*each.limit = &limit
	}
}
