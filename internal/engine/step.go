package engine

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/operation"
	"github.com/errand-gui/errand/internal/progress"
	"github.com/errand-gui/errand/internal/resolve"
	"github.com/errand-gui/errand/internal/resume"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/strategy"
	"github.com/errand-gui/errand/internal/truth"
	"github.com/errand-gui/errand/internal/ui"
)

// A step is one move under way.
type step struct {
	operation.Step
	run   *run
	began time.Time
	// restored is set once the form's fields have been set again.
	restored bool
}

// do does one move from beginning to end: if → act → verify → record.
func (r *run) do(ctx context.Context, move progress.Move) error {
	s, missing := r.begin(move, progress.Course)
	r.log.Show(api.Event{Kind: api.EventStep, Step: s.Label(), Text: move.Step.String()})
	applies, err := s.applies(ctx)
	if err == nil && applies {
		if err = missing; err == nil {
			err = r.loops.Approach(ctx, s.Step)
		}
		if err == nil {
			err = s.perform(ctx)
		}
	}
	if errors.Is(err, resolve.ErrNeedless) {
		applies = false
	} else if err != nil {
		return s.blame(err)
	}
	return s.complete(ctx, applies)
}

// begin starts a move. If an input is missing, it also returns the stop that asks for it.
func (r *run) begin(move progress.Move, purpose progress.Purpose) (*step, error) {
	spec, missing := r.plan.Step(move.Step)
	return r.beginAs(move, spec, purpose), missing
}

// beginAs starts a move whose inputs are substituted in spec.
func (r *run) beginAs(move progress.Move, spec contract.Step, purpose progress.Purpose) *step {
	if spec.Timeout == 0 && !move.IsStart() {
		spec.Timeout = r.plan.Contract.Timeout
	}
	driven := r.driver.Begin(move, spec, purpose)
	resolver := &resolve.Resolver{Screen: driven, Report: &driven.Report, Op: spec.Op, Picked: r.log.Progress().Picked, Meaning: r.meaning}
	s := &step{Step: operation.Step{Step: driven, Resolver: resolver, Driver: r.driver, Plan: r.plan, Log: r.log}, run: r, began: time.Now()}
	if c := r.plan.Contract; len(c.Stop)+len(c.Pause)+len(c.Whenever) > 0 {
		s.Watch = &watch{step: s}
	}
	if purpose != progress.Reacting && r.setup.Strategy != nil {
		resolver.Guide = func(slot string, spec match.Spec) *resolve.Guide {
			return r.setup.Strategy.Guide(r.task, strategy.Sought{Move: move, Slot: slot, Spec: spec, Fresh: purpose == progress.Course && s.Attempt() == nil})
		}
	}
	resolver.Learned = resolve.Learned{Book: r.lessons, Page: &r.driver.Page}
	resolver.Coping, s.Obstructed = s.coping(), resolver.Clear
	if purpose == progress.Course {
		s.Before, s.Next = s.readyForm, s.askNext
	}
	return s
}

// look is a step that only looks.
func (r *run) look() *step { return r.beginAs(progress.Move{}, contract.Step{}, progress.Restoring) }

func (s *step) blame(err error) error { return stop.Blame(err, s.Move.Label) }

// askNext adds the next listed step's words to a look that is likely to be this step's last.
func (s *step) askNext(q *ui.Query) bool {
	steps, next := s.Plan.Contract.Steps, s.Move.Cursor.Next().Index()
	if s.Spec.Op == contract.Select || next >= len(steps) || steps[next].Op.Steers() || (!s.Move.Listed && !s.Move.IsStart()) {
		return false
	}
	step, err := s.Plan.Step(steps[next])
	if err != nil || (step.Target != nil && step.Target.Within != nil) {
		return false
	}
	more := drive.QueryFor(step.Expect)
	if s.Driver.AskChange(&more, step, step.Effect); step.Target != nil {
		match.Ask(&more, *step.Target)
	}
	q.Names, q.Texts = slices.Concat(q.Names, more.Names), slices.Concat(q.Texts, more.Texts)
	q.Gist = q.Gist || more.Gist
	return true
}

// applies judges the step's `if` on the settled page.
func (s *step) applies(ctx context.Context) (bool, error) {
	conditions, err := s.Plan.Conditions(s.Move.Step.If)
	if err != nil || len(conditions) == 0 {
		return true, err
	}
	v, err := s.Settle(ctx, drive.QueryFor(conditions))
	if err != nil {
		return false, err
	}
	s.Restart()
	verdict := s.Check(v, conditions)
	if verdict.Undecided {
		return false, stop.New(api.ExpectationFailed, "its `if` is neither true nor false: %s", verdict.Why).Resume(stop.LookAgain, stop.Steps)
	}
	return verdict.Holds, nil
}

// perform acts, and verifies.
func (s *step) perform(ctx context.Context) error {
	if err := s.Plan.Scope.CheckAction(s.Spec.Op); err != nil && !s.Move.IsStart() {
		return err
	}
	do := operation.Do
	if s.Spec.Next != nil {
		do = s.run.loops.ReadPages
	}
	if err := s.renewCodes(ctx); err != nil {
		return err
	}
	if err := do(ctx, s.Step); err != nil {
		return err
	}
	return s.verify(ctx)
}

// complete records a step of the task's course as done, or as skipped, and moves the cursor on.
func (s *step) complete(ctx context.Context, done bool) error {
	if done {
		s.run.setup.Strategy.Done(s.run.task, s.Move)
	}
	finished := s.finished()
	tab, hasTab := "", false
	if s.Plan.Options.CDP != "" {
		tab, hasTab = s.Driver.Place()
	}
	s.close(func(p *progress.Progress, a *progress.Attempt) {
		if finished.Attempt = a; done {
			p.Route = finished.Extend(p.Route)
		}
		if s.Move.Listed || (s.Move.IsStart() && !p.Started()) {
			p.Cursor = p.Cursor.Next()
		}
		if done && !s.Move.IsStart() {
			p.Taken++
		}
		if len(p.Looping.Frames) == 0 { // in a loop they hold for the later items too
			p.Confirmed, p.Picked = nil, nil
		}
		if hasTab && !p.Desk.On {
			p.Tab = tab
		}
	})
	if !done {
		return s.report(api.EventSkipped)
	}
	if !contract.OnlyErrors(s.Spec.Expect) {
		s.run.meaning.Keep()
	}
	if s.Effect.BeyondLocal() {
		if s.Form().Fields = nil; s.run.setup.Milestone != nil {
			s.run.setup.Milestone(ctx)
		}
	}
	if err := s.report(api.EventDone); err != nil || !s.Plan.Options.Screenshots {
		return err
	}
	s.run.Photograph(ctx, s.Label())
	return nil
}

// finished describes the step for its task's route.
func (s *step) finished() resume.Finished {
	load, fields := s.Driver.Load(), s.Form().Fields
	return resume.Finished{
		Move: s.Move, Op: s.Spec.Op, Effect: s.Effect, Load: load, MaskedURL: s.Plan.Secrets.Mask(load.URL), Writes: len(s.Writes()),
		Needless: func(index int) bool {
			return s.Plan.Contract.Steps[index].Op == contract.Wait ||
				slices.ContainsFunc(fields, func(f *drive.Field) bool { return f.Move.Cursor.Index() == index && f.Differs() })
		},
	}
}

// mostWritesKept is enough to tell what a step did.
const mostWritesKept = 8

// close gives the step's records their outcome and their writes.
func (s *step) close(change func(*progress.Progress, *progress.Attempt)) {
	id := 0
	if a := s.Attempt(); a != nil {
		var described []string
		writes := s.Writes()
		for _, w := range writes[:min(len(writes), mostWritesKept)] {
			described = append(described, s.Plan.Secrets.Mask(fmt.Sprint(truth.Request(w), " ", w.Status)))
		}
		id = a.ID
		s.Log.Change(a.Last, func(r *progress.Record) { r.Writes = described })
	}
	if s.For == progress.Restoring {
		s.Deed().SetAside()
	}
	s.Log.Close(id, progress.Done, change)
}

func (s *step) report(kind api.EventKind) error {
	if s.Rung > 0 {
		s.Log.Update(func(p *progress.Progress) {
			rungs := map[string]int{}
			maps.Copy(rungs, p.Usage.Rungs)
			rungs[fmt.Sprint(s.Rung)]++
			p.Usage.Rungs = rungs
		})
	}
	s.Driver.GatherNotes()
	event := api.Event{Kind: kind, Step: s.Label(), Text: s.Spec.String(), Found: s.Found, Rung: s.Rung, Checks: s.Checks, MS: time.Since(s.began).Milliseconds()}
	if kind == api.EventDone && s.Move.Loose && !s.Move.Listed {
		event.Did = s.Move.AsListed()
	}
	defer s.Driver.Errors.EndStep(s.Label())
	return s.Log.Write(event)
}
