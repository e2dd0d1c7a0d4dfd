package engine

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/truth"
	"github.com/errand-gui/errand/internal/ui"
)

const successTime = 5 * time.Second

// succeed awaits the success conditions.
func (r *run) succeed(ctx context.Context) error {
	conditions, err := r.plan.Conditions(r.plan.Contract.Success)
	if err != nil {
		return err
	}
	s, q := r.look(), drive.QueryFor(conditions)
	s.SeeThrough()
	s.EndIn(successTime)
	holds := func(v drive.View) bool { return s.Holds(v, conditions) }
	v, err := s.Await(ctx, q, "the success conditions", func(v drive.View) bool {
		s.watchToast(v, conditions)
		return v.Quiet && (holds(v) || r.driver.Page.Toast != nil)
	})
	if err == nil && !holds(v) {
		if gone, lookErr := s.faded(ctx, conditions); lookErr != nil || !gone {
			v, err = s.Await(ctx, q, "the success conditions", holds)
		}
	}
	if drive.TimedOut(err) && !holds(v) {
		why := cmp.Or(s.Check(v, conditions).Why, "the page did not settle")
		return stop.New(api.SuccessNotMet, "every step was done, but %s%s", why, truth.AndFailure(s.Writes())).Resume(stop.Steps.For("to do more"))
	} else if err = drive.InTime(err); err != nil {
		return err
	}
	if failure := truth.FirstFailure(s.Writes()); failure != "" {
		r.log.Note("the success conditions hold, though in the last step " + failure)
	}
	r.meaning.Keep()
	event := api.Event{Kind: api.EventSuccess, MS: time.Since(s.began).Milliseconds()}
	for _, condition := range conditions {
		event.Checks = append(event.Checks, condition.String())
	}
	return r.log.Write(event)
}

// watchedSuccess returns the success conditions during the last step, whose own timers may outlast a toast.
func (s *step) watchedSuccess() []contract.Condition {
	if !s.Move.Listed || s.Log.Progress().Done() != len(s.Plan.Contract.Steps)-1 {
		return nil
	}
	conditions, _ := s.Plan.Conditions(s.Plan.Contract.Success) // a missing input is asked for at the end
	return conditions
}

// watchToast remembers a passing message by which the success conditions held while no request was out.
func (s *step) watchToast(v drive.View, conditions []contract.Condition) {
	page := &s.Driver.Page
	if v.Busy.Loading || (v.Busy.Requests && !v.Quiet) {
		page.Toast = nil
	} else if verdict := s.Check(v, conditions); verdict.Holds && len(verdict.Witnesses) > 0 {
		page.Toast, page.ToastShowed = nil, nil
		for _, c := range conditions {
			shown := s.Check(v, []contract.Condition{c})
			if !shown.Negative && len(shown.Witnesses) > 0 && !slices.ContainsFunc(shown.Witnesses, func(id ui.ID) bool { return !v.Node(id).Toast }) {
				page.Toast, page.ToastShowed = append(page.Toast, shown.Witnesses...), append(page.ToastShowed, c.String())
			}
		}
	}
}

// faded reports whether a toast has gone, and all else that was asked for is still so. One that was replaced has been taken back.
func (s *step) faded(ctx context.Context, conditions []contract.Condition) (bool, error) {
	witnesses := s.Driver.Page.Toast
	others := slices.DeleteFunc(slices.Clone(conditions), func(c contract.Condition) bool { return slices.Contains(s.Driver.Page.ToastShowed, c.String()) })
	q := drive.QueryFor(others)
	q.IDs = witnesses
	v, err := s.Glance(ctx, q)
	if err != nil {
		return false, err
	}
	return len(witnesses) > 0 && s.Holds(v, others) && truth.FirstFailure(s.Writes()) == "" && !slices.ContainsFunc(witnesses, func(id ui.ID) bool {
		n := v.Node(id)
		return n != nil && n.Visible() && n.Size > 0
	}), nil
}
