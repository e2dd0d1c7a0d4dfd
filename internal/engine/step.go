package engine

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/outline"
	"github.com/errand-gui/errand/internal/ui"
)

// A run is one step under way.
type run struct {
	*Task
	move  Move
	index int           // among the listed steps
	step  contract.Step // with its inputs substituted
	// aside is set for a `whenever` step, and nested for a step done on another's behalf.
	aside  *aside
	nested bool

	began, phase, deadline time.Time
	waits                  int
	lookTime               time.Duration

	// pending is this step's record, once it has an action on its way.
	pending *Pending
	sent    bool
	// lookOnly is set when the step was sent before, and may not be again.
	lookOnly bool
	// blind is set when what the page requested after the action was not seen.
	blind  bool
	effect contract.Effect
	// permitted is set when the step's `allow` covers its control.
	permitted bool
	// restored is set once the form's fields have been set again.
	restored bool
	clicks   int // on a checkbox

	found  string
	rung   int
	checks []string
}

// An operation is how one kind of step is done.
type operation struct {
	// do acts. If again is set, it may be called for a step that was sent before: it looks first.
	do func(*run, context.Context) error
	// after, if set, is the operation's own check, which never acts.
	after func(*run, context.Context) error
	again bool
	// once means that its action is never repeated.
	once bool
	use  match.Use
}

func operationOf(op contract.Op) operation {
	switch op {
	case contract.Goto, contract.NewTab, contract.Back, contract.Forward, contract.Reload, contract.CloseTab:
		return operation{do: (*run).navigate}
	case contract.SwitchTab:
		return operation{do: (*run).switchTab, again: true}
	case contract.SwitchTo:
		return operation{do: (*run).switchTo, after: (*run).enterLaunched, once: true}
	case contract.CloseWindow:
		return operation{do: (*run).closeWindow, once: true}
	case contract.Viewport:
		return operation{do: (*run).resize, again: true}
	case contract.Click, contract.DoubleClick, contract.RightClick:
		return operation{do: (*run).point, once: true, use: match.Clicking}
	case contract.Hover:
		return operation{do: (*run).point, again: true}
	case contract.Drag:
		return operation{do: (*run).drag, once: true}
	case contract.Press:
		return operation{do: (*run).press, once: true}
	case contract.Scroll:
		return operation{do: (*run).scroll, again: true}
	case contract.Fill:
		return operation{do: (*run).fill, again: true, use: match.Filling}
	case contract.Type:
		return operation{do: (*run).fill, again: true, once: true, use: match.Filling}
	case contract.Select:
		return operation{do: (*run).choose, again: true, use: match.Selecting}
	case contract.Check, contract.Uncheck:
		return operation{do: (*run).toggle, again: true, use: match.Checking}
	case contract.Upload:
		return operation{do: (*run).upload, once: true, use: match.Uploading}
	case contract.Download:
		return operation{do: (*run).download, after: (*run).keepDownload, once: true, use: match.Clicking}
	case contract.Read:
		return operation{do: (*run).readOut}
	case contract.Wait:
		return operation{do: (*run).waitUntil}
	case contract.Screenshot, contract.Export, contract.Logs:
		return operation{do: (*run).export}
	}
	// achieve is the strategy's work; what is left for the loop is its expect.
	return operation{do: func(*run, context.Context) error { return nil }}
}

func useOf(op contract.Op) match.Use { return operationOf(op).use }

func (t *Task) newRun(move Move) *run {
	r := &run{Task: t, move: move, index: t.progress.Done, step: move.Step, effect: move.Step.Effect, began: time.Now()}
	r.restart()
	return r
}

func (r *run) expand() (err error) {
	r.step, err = r.move.Step.Expand(r.lookup)
	if err != nil {
		r.step = r.move.Step
	}
	return r.needed(err)
}

// step does one move from beginning to end.
func (t *Task) step(ctx context.Context, move Move) error {
	r := t.newRun(move)
	t.show(t.masked(api.Event{Kind: api.EventStep, Step: r.label(), Text: move.Step.String()}))
	applies, err := r.applies(ctx)
	if err == nil && applies {
		if err = r.expand(); err == nil {
			err = r.perform(ctx)
		}
	}
	if err != nil {
		return r.blame(err)
	}
	return r.complete(ctx, applies)
}

// applies judges the step's `if` on the settled page.
func (r *run) applies(ctx context.Context) (bool, error) {
	if len(r.step.If) == 0 {
		return true, nil
	}
	conditions, err := contract.ExpandAll(r.step.If, r.lookup)
	if err != nil {
		return false, r.needed(err)
	}
	var q ui.Query
	match.AskAll(&q, conditions)
	v, err := r.await(ctx, q, func(v view) bool { return v.settled })
	if err != nil && !errors.Is(err, errTimeout) {
		return false, err
	}
	r.restart()
	return r.check(v, conditions).Holds, nil
}

// perform acts, and verifies.
func (r *run) perform(ctx context.Context) error {
	if err := r.scope.CheckAction(r.step.Op); err != nil && !r.move.isStart() {
		return err
	}
	if err := operationOf(r.step.Op).do(r, ctx); err != nil {
		return err
	}
	return r.verify(ctx)
}

// complete records a step as done, or as skipped.
func (r *run) complete(ctx context.Context, done bool) error {
	way := r.progress.Way
	if done {
		way = r.extend(way)
		r.leaveTrail()
	}
	r.update(func(p *Progress) {
		// A write may have been recorded since the way was worked out.
		if len(way.Redo) > len(p.Way.Redo) {
			way.Wrote = p.Way.Wrote || (p.Pending != nil && p.Pending.Once)
		}
		p.Way, p.Pending, p.Confirmed, p.Picked = way, nil, nil, nil
		if r.move.Listed {
			p.Done++
		}
		if r.move.isStart() {
			p.Started = true
		} else if done {
			p.Taken++
		}
		if tabs, ok := r.surface.(interface{ Place() string }); ok && r.plan.Options.CDP != "" && !p.Desk.On {
			p.Tab = tabs.Place()
		}
	})
	if !done {
		return r.report(api.EventSkipped)
	}
	if len(r.step.Expect) > 0 {
		r.keepChoices()
	}
	if r.effect.BeyondLocal() {
		r.page.form.fields = nil
		if r.stage.Milestone != nil {
			r.stage.Milestone(ctx)
		}
	}
	if err := r.report(api.EventDone); err != nil || !r.plan.Options.Screenshots {
		return err
	}
	r.Photograph(ctx, r.label())
	return nil
}

func (r *run) label() string { return fmt.Sprint(r.move.Label) }

func (r *run) report(kind api.EventKind) error {
	if r.rung > 0 {
		r.update(func(p *Progress) {
			if p.Usage.Rungs == nil {
				p.Usage.Rungs = map[string]int{}
			}
			p.Usage.Rungs[fmt.Sprint(r.rung)]++
		})
	}
	r.gatherNotes()
	event := api.Event{Kind: kind, Step: r.label(), Text: r.step.String(), Found: r.found, Rung: r.rung, Checks: r.checks, MS: time.Since(r.began).Milliseconds()}
	if kind == api.EventDone && r.move.Loose {
		event.Did = r.did()
	}
	return r.record(event, false)
}

func (r *run) passed(format string, args ...any) {
	r.checks = append(r.checks, fmt.Sprintf(format, args...))
}

func (t *Task) writer() outline.Writer { return outline.Writer{Mask: t.secrets.Mask} }

// note tells the caller of something that is no reason to stop.
func (t *Task) note(text string) {
	t.notes = append(t.notes, text)
	_ = t.record(api.Event{Kind: api.EventNote, Text: text}, false) // the next intent finds a failing journal
}

func (t *Task) gatherNotes() {
	if surface, ok := t.surface.(interface{ Notes() []string }); ok {
		for _, text := range surface.Notes() {
			t.note(text)
		}
	}
}

// lacks stops a step that needs something that the surface cannot do.
func (r *run) lacks() error {
	return &halt{reason: api.NotActionable, message: fmt.Sprintf("%s cannot be done on this kind of window; resume with --steps", r.step.Op)}
}
