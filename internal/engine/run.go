package engine

import (
	"context"
	"fmt"
	"runtime/debug"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/choice"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/progress"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/strategy"
	"github.com/errand-gui/errand/internal/ui"
)

// A Setup is what one run of a task works with.
type Setup struct {
	// Open, Desk, Pixels and Clear are as in [drive.Means].
	Open   func(ctx context.Context) (ui.Surface, drive.Continuity, error)
	Desk   drive.OpenDesk
	Pixels func(ui.Surface) (drive.Pixels, error)
	Clear  func() error

	Strategy strategy.Strategy
	// Picker is nil when there is no rung 4. Models is set when it may call a model.
	Picker choice.Picker
	Models bool
	// Show gets every event, without secrets. Milestone is called after each step with an effect.
	Show      func(api.Event)
	Milestone func(ctx context.Context)
}

// A run takes a task from one call to the next stop.
type run struct {
	parts
	setup  Setup
	goal   string
	repair api.Repair
	// task is what the strategy is shown.
	task *strategy.Task
}

func (t *Task) newRun(setup Setup) *run {
	r := &run{parts: t.parts, setup: setup, goal: t.goal, repair: t.repair}
	r.task, t.repair = strategy.NewTask(r, t.plan, t.log, t.driver, t.meaning), api.Repair{}
	t.loops.Host = r
	t.meaning.Picker, t.meaning.Models = setup.Picker, setup.Models
	t.driver.Means = drive.Means{
		Open: setup.Open, Desk: setup.Desk, Clear: setup.Clear, MayGoOn: t.mayGoOn,
		Pixels: setup.Pixels, Crops: t.plan.Options.Replay.Strategy != "",
	}
	return r
}

// guarded keeps a fault in one task from taking the others down.
func (r *run) guarded(ctx context.Context) (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("a fault in errand itself: %v", fault)
			r.log.Annotate(api.Event{Kind: api.EventNote, Text: err.Error(), Detail: string(debug.Stack())}, nil)
		}
	}()
	return r.loop(ctx)
}

func (r *run) loop(ctx context.Context) error {
	r.log.Update(func(p *progress.Progress) { p.Offers, p.Asked, p.Origin = nil, "", "" })
	if err := r.log.Begin(api.Event{Kind: api.EventStart, Text: r.goal}); err != nil {
		return err
	}
	r.loops.Focus()
	if err := r.enter(ctx); err != nil {
		return err
	}
	for {
		if err := r.driver.Means.MayGoOn(ctx); err != nil && r.log.Progress().Done() < len(r.plan.Contract.Steps) {
			return err
		}
		if r.loops.Due() {
			if err := r.steer(ctx); err != nil {
				return err
			}
			continue
		}
		move, err := r.setup.Strategy.Next(ctx, r.task)
		if err != nil {
			return err
		}
		if move == nil {
			return r.succeed(ctx)
		}
		if limit := r.log.Limits().Steps; r.log.Progress().Taken >= limit {
			return stop.Blame(stop.Spent("steps", limit, "steps"), move.Label)
		}
		if err = r.do(ctx, *move); err != nil && (!r.log.Open().Unresolved() || r.ledNowhere(err)) {
			if err = r.setup.Strategy.Failed(r.task, *move, err); err == nil {
				r.log.CloseOpen(progress.Withdrawn)
			}
		}
		if err != nil {
			return err
		}
	}
}

// ledNowhere reports whether a step has only led to an error page, and was seen to write nothing.
func (r *run) ledNowhere(err error) bool {
	open, stopped := r.log.Open(), stop.In(err)
	return stopped != nil && stopped.Kind == stop.ErrorPage && !open.Move.Listed && !open.Effect.BeyondLocal() && !open.Blind && r.driver.Page.Deeds.Silent(open)
}

// Screen implements strategy.Host.
func (r *run) Screen() *drive.Screen { return &r.look().Screen }

// AllowEffect implements strategy.Host.
func (r *run) AllowEffect(step contract.Step) error {
	return r.look().AllowEffect(step.Effect, step.String())
}

// Skip implements strategy.Host.
func (r *run) Skip(ctx context.Context, why string) error {
	s, _ := r.begin(progress.ListedMove(r.plan.Contract.Steps, r.log.Progress().Done()), progress.Course) // it needs no input
	s.Passed("%s", why)
	return s.complete(ctx, false)
}
