package engine

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/progress"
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
	s := r.look()
	s.SeeThrough()
	if err := s.awaitSuccess(ctx, conditions); err != nil {
		return err
	}
	if r.plan.Contract.ProvedByWrites() && !r.vouched() {
		if err := r.driver.Page.Deeds.Prove(); err != nil {
			return err
		}
	}
	r.meaning.Keep()
	event := api.Event{Kind: api.EventSuccess, MS: time.Since(s.began).Milliseconds()}
	for _, condition := range conditions {
		event.Checks = append(event.Checks, condition.String())
	}
	return r.log.Write(event)
}

// awaitSuccess looks until the conditions hold, or have held by a toast, and no write is outstanding or has failed.
func (s *step) awaitSuccess(ctx context.Context, conditions []contract.Condition) error {
	q, review := drive.QueryFor(conditions), s.Review(drive.Ending)
	var v drive.View
	var met bool
	limit := cmp.Or(s.Plan.Contract.Timeout, successTime)
	s.EndIn(limit)
	err := s.Poll(ctx, "the success conditions", func() (next drive.Next, err error) {
		met = false
		if v, err = s.Look(ctx, q); err != nil || v.Busy.Loading {
			return drive.Wait, err
		}
		s.watchToast(v, conditions)
		if waiting, err := review.At(v); err != nil || waiting {
			s.EndIn(limit)
			return drive.Wait, err
		}
		met = v.Quiet && s.Holds(v, conditions)
		if v.Quiet && !met && s.Driver.Page.Toast != nil {
			met, err = s.faded(ctx, conditions)
		}
		if met && !s.MayYetFail(v, conditions) {
			return drive.End, nil
		}
		return drive.Wait, err
	})
	switch {
	case !drive.TimedOut(err):
		return err
	case v.Busy.Loading:
		return s.StillLoading(ctx)
	case met || s.Holds(v, conditions):
		return nil
	}
	why := cmp.Or(s.Check(v, conditions).Why, "the page did not settle")
	return stop.New(api.SuccessNotMet, "every step was done, but %s%s", why, truth.AndFailure(s.Driver.Page.Deeds.LatestWrites())).Resume(stop.Steps.For("to do more"))
}

// watchedSuccess returns the success conditions during the last step that acts, as a toast may not outlast it.
func (s *step) watchedSuccess() []contract.Condition {
	acts := func(later contract.Step) bool {
		return later.Op != contract.Wait && !later.Op.Steers() && (!later.Op.Yields() || later.Op == contract.Download)
	}
	if s.For != progress.Course || s.Move.IsStart() || (s.Move.Listed && slices.ContainsFunc(s.Plan.Contract.Steps[s.Move.Cursor.Index()+1:], acts)) {
		return nil
	}
	conditions, _ := s.Plan.Conditions(s.Plan.Contract.Success) // a missing input is asked for at the end
	return conditions
}

// watchToast remembers the passing messages that show success conditions.
func (s *step) watchToast(v drive.View, conditions []contract.Condition) {
	page := &s.Driver.Page
	for _, c := range conditions {
		shown := s.Check(v, []contract.Condition{c})
		passing := len(shown.Witnesses) > 0 && !slices.ContainsFunc(shown.Witnesses, func(id ui.ID) bool { return !v.Node(id).Toast })
		if !shown.Holds || shown.Negative || !passing {
			continue
		}
		if page.Toast == nil {
			page.ToastShowed = nil
		}
		if !slices.Contains(page.ToastShowed, c.String()) {
			page.Toast, page.ToastShowed = append(page.Toast, shown.Witnesses...), append(page.ToastShowed, c.String())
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
	return !v.Busy.Loading && s.Holds(v, others) && !slices.ContainsFunc(witnesses, func(id ui.ID) bool {
		n := v.Node(id)
		return n != nil && n.Visible() && n.Size > 0
	}), nil
}
