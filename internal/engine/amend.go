package engine

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/policy"
)

// Amend applies a caller's repair to a task that has stopped, and reports whether
// it should then run. With an error, the call is refused and the task is as it was.
func (t *Task) Amend(request api.Resume, limits policy.Cap) (run bool, err error) {
	repair, status := request.Repair, t.Snapshot().Status
	if status.Final() {
		return false, nil
	}
	// Whichever caller is the more bound, the first or this one, binds the task.
	if t.plan.Agent {
		limits.Agent, limits.Folder = true, t.plan.Folder
	}
	if err := t.checkRepair(repair, limits); err != nil {
		return false, err
	}
	t.scope.Cap = limits
	if err := t.takeInputs(request.Inputs, request.Caller, false); err != nil {
		return false, err
	}
	origins := append(slices.Clone(t.scope.Origins), repair.AllowOrigins...)
	// An origin that is itself a secret was not kept; the fence judges it again.
	opened := t.progress.Reason == api.OutOfScope && (policy.Covered(repair.AllowOrigins, t.progress.Origin) ||
		(len(repair.AllowOrigins) > 0 && strings.Contains(t.progress.Origin, policy.Masked)))
	if status == api.Blocked && !opened && repair.Steps == nil && (repair.Budget == contract.Budget{} || t.progress.Reason == api.OutOfScope) {
		if len(repair.AllowOrigins) > 0 && t.progress.Origin != "" {
			return false, fmt.Errorf("the task is blocked on %s, which --allow-origin does not name", t.progress.Origin)
		}
		return false, nil
	}
	if len(repair.AllowOrigins) > 0 {
		t.scope.Origins, t.plan.Contract.Scope.Origins = origins, origins
	}
	t.repair = repair
	t.plan.Options.Screenshots = t.plan.Options.Screenshots || request.Options.Screenshots
	if request.Options.Chooser != "" {
		t.plan.Options.Chooser = request.Options.Chooser
	}
	t.raiseBudget(repair.Budget)
	t.update(func(p *Progress) {
		if offer, ok := p.Offers[repair.Pick]; ok {
			p.Picked = maps.Clone(p.Picked)
			if p.Picked == nil {
				p.Picked = map[string]contract.Target{}
			}
			p.Picked[offer.Slot] = offer.choice(repair.Pick)
		}
		if repair.Confirm {
			p.Confirmed = append(p.Confirmed, p.Asked)
		}
		// Another value is another action.
		if repair.Outcome == api.OutcomeNotDone || (p.valueRejected() && len(request.Inputs) > 0) {
			p.Pending = nil
		}
		if repair.Steps != nil {
			t.replaceSteps(repair, p)
		}
	})
	return true, nil
}

// valueRejected reports whether the pending step stopped over a value that it was to enter, and not, say, a download that could not be saved.
func (p *Progress) valueRejected() bool {
	return p.Reason == api.ValueRejected && p.Pending != nil && len(p.Pending.Move.Step.Values) > 0
}

// choice is the target for a picked candidate. A place in a list may since have gone to another; a ref cannot.
func (o Offer) choice(ref string) contract.Target {
	if o.Target.Nth > 0 {
		return contract.Target{Ref: ref, Name: o.Name}
	}
	return o.Target
}

func (t *Task) checkRepair(repair api.Repair, limits policy.Cap) error {
	p := t.progress
	_, offered := p.Offers[repair.Pick]
	switch {
	case repair.Pick != "" && len(p.Offers) == 0:
		return fmt.Errorf("the task stopped with %s, and offers nothing to pick", p.Reason)
	case repair.Pick != "" && !offered:
		return fmt.Errorf("%q is not one of the candidates; pick one of %s", repair.Pick, strings.Join(slices.Sorted(maps.Keys(p.Offers)), ", "))
	case repair.Confirm && p.Reason != api.EffectNotAllowed:
		return fmt.Errorf("the task stopped with %s, and asks for no confirmation", p.Reason)
	case repair.Outcome != "" && repair.Outcome != api.OutcomeDone && repair.Outcome != api.OutcomeNotDone:
		return fmt.Errorf("the outcome is done or not-done, not %q", repair.Outcome)
	case repair.Outcome != "" && p.Pending == nil:
		return fmt.Errorf("the task stopped with %s, and has sent nothing whose outcome is open", p.Reason)
	case repair.Dialog != nil && p.Reason != api.DialogOpen:
		return fmt.Errorf("the task stopped with %s, and has no dialog to answer", p.Reason)
	case repair.Rest && repair.Steps == nil:
		return errors.New("--rest says what --steps replaces, so it needs --steps")
	case t.scope.Labels != nil && len(repair.Steps) > 0 && contract.NeedsGoalMode(repair.Steps):
		return errors.New("goal mode shows a model the whole page, which scope.labels forbids; list the steps, without `achieve`")
	case len(t.plan.Contract.Steps)+len(repair.Steps) > 2*contract.MaxSteps:
		return errors.New("the task would have too many steps; start a new one")
	}
	if t.Unresolved() && repair.Outcome == "" && slices.ContainsFunc(repair.Steps, func(s contract.Step) bool { return sameAction(s, p.Pending.Move.Step) }) &&
		!p.valueRejected() {
		return fmt.Errorf("%s was already sent, and the new steps would send it again; add --outcome not-done if that is wanted", p.Pending.Move.Step)
	}
	for _, origin := range repair.AllowOrigins {
		if err := policy.CheckOrigin(origin); err != nil {
			return err
		}
		if err := limits.CheckOrigin(policy.Origin(origin)); err != nil && strings.Contains(origin, "://") && !strings.Contains(origin, "*") {
			return err
		}
	}
	return nil
}

func sameAction(a, b contract.Step) bool {
	return a.String() == b.String() && slices.Equal(a.Values, b.Values)
}

func (t *Task) replaceSteps(repair api.Repair, p *Progress) {
	steps := t.plan.Contract.Steps
	from, to := p.Done, min(p.Done+1, len(steps))
	switch {
	case !p.Started:
		// It was the start that failed; the listed steps are still to come.
		p.Started, to = true, from
	case repair.Outcome == api.OutcomeDone && p.Pending.Move.Listed:
		from = to // the step that stopped stands, and the new ones follow it
	}
	if repair.Rest {
		to = len(steps)
	}
	t.plan.Contract.Steps = slices.Concat(steps[:from], repair.Steps, steps[to:])
	if repair.Outcome != api.OutcomeDone {
		p.Way.Stuck = p.Way.Stuck || (p.Pending != nil && p.Pending.Once)
		p.Trail.abandon(p.Pending)
		p.Pending = nil
	}
	p.Picked, p.Confirmed = nil, nil
}

// raiseBudget sets new limits. One that is spent already is taken as that much more.
func (t *Task) raiseBudget(given contract.Budget) {
	budget := &t.plan.Contract.Budget
	for _, each := range []struct {
		limit **int
		given *int
		spent int
	}{
		{&budget.Seconds, given.Seconds, int(t.progress.Usage.MS / 1000)},
		{&budget.Steps, given.Steps, t.progress.Taken},
		{&budget.ModelCalls, given.ModelCalls, t.progress.Usage.ModelCalls},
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
