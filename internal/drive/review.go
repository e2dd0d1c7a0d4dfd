package drive

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/machine"
	"github.com/errand-gui/errand/internal/progress"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/truth"
	"github.com/errand-gui/errand/internal/ui"
)

// Facts returns what package truth is to judge the step by, with nothing seen yet.
func (s *Step) Facts() *truth.Step {
	facts := &truth.Step{}
	if s.deed != nil {
		facts = &s.deed.facts
	}
	*facts = truth.Step{Spec: s.Spec, Effect: s.Effect, SeesWrites: s.driver.traffic != nil, Before: facts.Before, Success: s.driver.success()}
	if steps, next := s.driver.plan.Contract.Steps, s.Move.Cursor.Next().Index(); s.Move.Listed && next < len(steps) {
		facts.NextFills = steps[next].Op == contract.Fill || steps[next].Op == contract.Type
	}
	return facts
}

// Gather brings the step's facts up to date, with a look if there is one.
func (s *Step) Gather(facts *truth.Step, v View) {
	deeds := &s.driver.Page.Deeds
	facts.Attempt, facts.Load = s.Attempt(), s.driver.Load()
	if s.deed != nil {
		wire := deeds.wire(v)
		deeds.account(s.deed, wire)
		facts.Deferred = s.Effect.BeyondLocal() && wire.Deferred(s.deed.Deed, true)
	}
	if v.Snapshot == nil {
		return
	}
	if facts.Loading, facts.Quiet, facts.Settled = v.Busy.Loading, v.Quiet, v.Settled; !v.Busy.Loading {
		facts.SeeSigns(v.Snapshot, s.successHeld(v))
	}
}

// successHeld says of each success condition whether it holds, if the look was asked for them.
func (s *Step) successHeld(v View) (held []bool) {
	if v.Signs.Gist == (ui.Gist{}) || !truth.NeedsChange(s.Spec, s.Spec.Effect) {
		return nil
	}
	for _, condition := range s.driver.success() {
		held = append(held, s.Check(v, []contract.Condition{condition}).Holds)
	}
	return held
}

// An Occasion is why the finished steps are reviewed.
type Occasion int

// The occasions.
const (
	Acting   Occasion = iota // another action is to be sent
	Clicking                 // it is a click whose script may leave the page, and that is not meant to save
	Leaving                  // it may leave the page
	Ending                   // the task is to end
)

func (s *Step) occasionOf(action ui.Action) Occasion {
	switch n := action.Node; {
	case n == nil || action.Kind != ui.Click:
	case n.Closest(func(up *ui.Node) bool { return up.Href != "" }) != nil:
		return Leaving
	case s.Spec.Op == contract.Click && n.Field == "" && n.Role != "option" && !s.Effect.BeyondLocal() && !truth.Means(action, n):
		return Clicking
	}
	return Acting
}

// A Review judges the steps that were taken as done by what has come of them since.
type Review struct {
	deeds    *Deeds
	occasion Occasion
	began    time.Time
}

// Review begins one.
func (s *Screen) Review(occasion Occasion) Review {
	return Review{&s.driver.Page.Deeds, occasion, time.Now()}
}

// At reports whether a write, or the debounce before one, is outstanding at a look. If a step is refuted, it is open again, and that is the error.
func (r Review) At(v View) (waiting bool, err error) {
	wire, latest := r.deeds.wire(v), r.deeds.latest()
	for i, d := range r.deeds.list {
		if !d.done || d.vouched || (d.Aside && r.occasion < Leaving) {
			continue
		}
		d.Opened = d.Opened || (r.occasion >= Leaving && d.opened(r.deeds.list[i+1:]))
		concerned := slices.ContainsFunc(wire.Writes, d.Concerns)
		d.facts.Deferred = (r.occasion == Ending || (r.occasion == Leaving && (d.Meant || d.Edit))) && !d.Aside && wire.Deferred(d.Deed, d == latest)
		if r.occasion == Clicking {
			d.facts.Deferred = wire.Autosaving(d.Deed)
		}
		if !concerned && !d.facts.Deferred && d != latest {
			continue
		}
		if concerned {
			r.deeds.account(d, wire)
		}
		if d == latest && v.Snapshot != nil && !v.Busy.Loading {
			d.facts.SeeSigns(v.Snapshot, nil)
		}
		// An answer gets the step's time, after the time that a debounce may take.
		patience := cmp.Or(d.move.Step.Timeout, r.deeds.driver.plan.Contract.Timeout, d.move.Step.Limit())
		if time.Since(r.began) > patience {
			patience = min(machine.Stretch(patience), patience+mostStretch)
		}
		d.facts.TimeUp = time.Since(r.began) > patience && (d.facts.Account.Waiting == "" || time.Since(d.facts.Account.Since) > patience)
		switch verdict := d.facts.Review(d == latest, r.occasion >= Leaving || d.facts.Deferred); verdict.Finding {
		case truth.Wait:
			waiting = true
		case truth.Proved:
			d.Accept()
		default:
			return false, r.deeds.reopen(d, verdict)
		}
	}
	return waiting, nil
}

func (d *Deed) label() string { return fmt.Sprint(d.move.Label) }

// reopen makes a finished step the open one again, so that the caller can answer for it.
func (ds *Deeds) reopen(d *Deed, verdict truth.Verdict) error {
	log, move := ds.driver.log, d.move
	actedSince := slices.ContainsFunc(ds.list[slices.Index(ds.list, d)+1:], func(later *Deed) bool { return later.purpose == progress.Course && !later.Aside })
	if move.Listed && !actedSince && !d.Aside {
		log.Update(func(p *progress.Progress) { p.Cursor, p.Route.Stuck = move.Cursor, true })
	} else {
		move.Listed, move.Late = false, true
	}
	d.done = false
	d.attempt = log.Add(progress.Record{
		Cursor: move.Cursor, Class: progress.Commit, What: "a late outcome", Move: &move, Effect: d.facts.Effect, Reached: true,
		Load: ds.driver.Load().Serial, Failure: ds.driver.plan.Secrets.Mask(verdict.Failure),
	})
	return stop.Blame(verdict.Stop, move.Label)
}

// reviewFirst holds a step's first action back until the earlier steps stand. It reports whether that took another look.
func (s *Step) reviewFirst(ctx context.Context, v View, occasion Occasion) (waited bool, err error) {
	if s.sent || s.For != progress.Course || s.attempt.Load() != 0 {
		return false, nil
	}
	review := s.Review(occasion)
	if waited, err = review.At(v); err != nil || !waited {
		return false, err
	}
	err = s.Poll(ctx, "the earlier steps' writes", func() (Next, error) {
		s.EndIn(s.limit + time.Second) // the review has its own time
		v, err := s.Glance(ctx, ui.Query{})
		if err != nil {
			return End, err
		}
		if waiting, err := review.At(v); err != nil || !waiting {
			return End, err
		}
		return Wait, nil
	})
	s.Restart()
	return true, err
}

// Prove stops a task that only its writes can prove, unless they do.
func (ds *Deeds) Prove() error {
	const cause = "the task is unproved: its contract has no success condition, and "
	for _, d := range slices.Backward(ds.list) {
		switch {
		case d.vouched || (d.done && d.facts.Proves()):
			return nil
		case d.Aside || d.purpose != progress.Course || (!d.Meant && d.movesOn):
		default:
			failure := cause + "no write of " + d.move.Step.String() + " was seen to succeed"
			return ds.reopen(d, truth.Verdict{Stop: stop.Unknown("%s", failure), Failure: failure})
		}
	}
	return stop.New(api.SuccessNotMet, "%sit was not seen to write anything", cause).Resume(stop.Steps.For("to do more"))
}
