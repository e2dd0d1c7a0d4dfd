package engine

import (
	"context"
	"slices"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/progress"
	"github.com/errand-gui/errand/internal/resume"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/ui"
)

// A recovery takes a task whose page or program is gone as far back to its place as is safe.
type recovery struct{ *run }

func (r recovery) loss() resume.Loss {
	return resume.Loss{Progress: r.log.Progress(), Steps: r.plan.Contract.Steps, NewSteps: r.repair.Steps != nil, Vouched: r.vouched()}
}

// stray notes that until the task is back in its place, a later resume must not take the new page for the old one.
func (r recovery) stray() {
	if !r.log.Open().Unresolved() {
		r.log.CloseOpen(progress.Withdrawn)
	}
	r.log.Update(func(p *progress.Progress) { p.Astray = true })
}

func (r recovery) ofPage(ctx context.Context) error {
	r.stray()
	if stopped := r.loss().Hopeless(); stopped != nil {
		return stopped
	}
	if r.log.Open() == nil {
		if regained, err := r.regain(ctx); regained || err != nil {
			return err
		}
	}
	arrived, err := r.reopen(ctx)
	if r.log.Open() != nil {
		err = r.settleBlind(ctx, "settled after its page was lost", func(s *step) error {
			if err == nil && arrived && r.outcomeShows(ctx, s) {
				return nil
			}
			return stop.Unknown("%s was sent as the page was lost, and a new page does not show its outcome; the %d steps before it are done", s.Spec, r.log.Progress().Done())
		})
		if err == nil {
			if regained, err := r.regain(ctx); regained || err != nil {
				return err
			}
		}
	}
	// New steps are the way on from an address that no longer opens.
	if stopped := stop.In(err); r.repair.Steps != nil && stopped != nil && stopped.Reason == api.NavigationFailed {
		arrived, err = false, nil
	}
	if err != nil {
		return err
	}
	way, stopped := r.loss().WayBack(arrived, r.driver.Page.URL)
	switch {
	case stopped != nil:
		return stopped
	case way == resume.RedoIfShown && !r.showsLastEffect(ctx):
		return r.loss().Cannot("the new one does not show what was done, so the next steps might do it again")
	case way != resume.AsItIs:
		if err := r.redo(ctx, 0); err != nil {
			return err
		}
	}
	// A missing input is asked for next.
	if success, missing := r.plan.Conditions(r.plan.Contract.Success); r.loss().EndNeedsProof() && missing == nil && !r.shows(ctx, success) {
		return r.loss().Cannot("the new one does not show whether the last step succeeded")
	}
	r.arrive()
	return nil
}

func (r recovery) arrive() {
	r.log.Update(func(p *progress.Progress) { p.Astray = false })
	r.log.Note("the page was lost, and the task went on in a new one")
}

// regain has a loop go on by itself, if it can.
func (r recovery) regain(ctx context.Context) (regained bool, err error) {
	if regained, err = r.loops.Regain(ctx); regained && err == nil {
		r.arrive()
	}
	return regained, err
}

func (r recovery) ofProgram(ctx context.Context) error {
	if r.stray(); r.log.Open() != nil {
		err := r.settleBlind(ctx, "settled after its program had ended", func(s *step) error {
			if len(s.Attempt().Before) == 0 && r.shows(ctx, s.Spec.Expect) {
				return nil
			}
			return stop.Unknown("%s was sent, and its program has since ended", s.Spec).WithoutDigest()
		})
		if err != nil {
			return err
		}
	}
	success, _ := r.plan.Conditions(r.plan.Contract.Success) // a missing input shows nothing
	if stopped := r.loss().WithoutProgram(func() bool { return r.shows(ctx, success) }); stopped != nil {
		return stopped
	}
	r.log.Update(func(p *progress.Progress) { p.Astray = false })
	return nil
}

// settleBlind completes the open step, if the caller vouches for it or prove finds nothing wrong.
func (r recovery) settleBlind(ctx context.Context, check string, prove func(*step) error) error {
	s, err := r.resumed(true)
	if err == nil && !r.vouched() {
		err = prove(s)
	}
	if err != nil {
		return s.blame(err)
	}
	s.Passed("%s", check)
	return s.complete(ctx, true)
}

// reopen goes to the route's address, and reports whether that led where it did before.
func (r recovery) reopen(ctx context.Context) (arrived bool, err error) {
	route := r.log.Progress().Route
	if route.URL == "" {
		if looping, arrived, err := r.loops.Reopen(ctx); looping {
			return arrived, err
		}
	}
	move := progress.Move{Step: contract.Step{Op: contract.Goto, Arg: r.plan.Contract.Start}, Label: progress.StartLabel}
	s, err := r.begin(move, progress.Restoring)
	if route.URL != "" {
		s.Spec.Arg = route.URL
	} else if err != nil || s.Spec.Arg == "" {
		return false, err
	}
	if err = s.perform(ctx); err == nil {
		s.close(nil)
		_, err = s.Settle(ctx, ui.Query{})
	}
	// A start that is done over may well lead to a new address, with a new token in it.
	fromScratch := route.URL == "" && len(route.Spent) == 0 && !route.Stuck && r.log.Open() == nil
	return fromScratch || r.plan.Secrets.Mask(r.driver.Page.URL) == route.At, err
}

// redo sets again the states that the lost page had. A limit takes the place of each step's own time.
func (r recovery) redo(ctx context.Context, limit time.Duration) error {
	for _, index := range r.log.Progress().Route.Redo {
		move := progress.ListedMove(r.plan.Contract.Steps, index)
		if move.Listed, move.Step.Expect = false, nil; limit > 0 {
			move.Step.Timeout = limit
		}
		s, err := r.begin(move, progress.Restoring)
		if err == nil {
			_, err = s.Ready(ctx)
		}
		if err == nil {
			err = s.perform(ctx)
		}
		if err != nil {
			return s.blame(err)
		}
		s.close(nil)
	}
	return nil
}

// outcomeShows asks the application itself, through the new page, whether the open step took effect.
func (r recovery) outcomeShows(ctx context.Context, s *step) bool {
	loss, a := r.loss(), s.Attempt()
	if !loss.Progress.Route.Safe() || a.Failure != "" || len(a.Before) > 0 {
		return false
	}
	if (loss.Moves() && r.redo(ctx, 0) != nil) || !r.showsLastEffect(ctx) || !r.shows(ctx, s.Spec.Expect) {
		return false
	}
	if len(loss.Progress.Route.Redo) == 0 || loss.Moves() {
		return true
	}
	// It did not hold with the fields filled in, so it must hold with them filled in now.
	filled := r.redo(ctx, 2*time.Second) == nil
	if filled && !r.shows(ctx, s.Spec.Expect) {
		return false
	}
	if _, err := r.reopen(ctx); err != nil {
		return false
	}
	if !filled {
		r.log.Update(func(p *progress.Progress) { p.Route.Redo = nil })
	}
	return true
}

// shows reports whether the settled page gives positive evidence of the conditions; a new page lacks many things.
func (r recovery) shows(ctx context.Context, conditions []contract.Condition) bool {
	s := r.look()
	v, err := s.Settle(ctx, drive.QueryFor(conditions))
	return err == nil && v.Settled && s.Check(v, conditions).Holds && slices.ContainsFunc(conditions, func(c contract.Condition) bool {
		return !s.Check(v, []contract.Condition{c}).Negative || (c.Count != nil && *c.Count > 0)
	})
}

// showsLastEffect reports whether the new page is where the lost one was after its last effect, if it had one.
func (r recovery) showsLastEffect(ctx context.Context) bool {
	spent := r.log.Progress().Route.Spent
	if len(spent) == 0 {
		return true
	}
	proof, err := r.plan.Conditions(r.plan.Contract.Steps[spent[len(spent)-1]].Expect)
	return err == nil && r.shows(ctx, proof)
}
