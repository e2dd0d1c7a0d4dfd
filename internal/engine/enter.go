package engine

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/ui"
)

// enter gets the task onto its page, and settles the step that was under way when it last stopped.
func (t *Task) enter(ctx context.Context) error {
	repair := t.repair
	t.repair = api.Repair{}
	if t.OnDesktop() {
		return t.enterDesktop(ctx, repair)
	}
	start, err := contract.Expand(t.plan.Contract.Start, t.lookup)
	if err != nil && !t.progress.Started {
		return t.needed(err)
	}
	surface, page, err := t.stage.Open(ctx)
	if err != nil {
		return err
	}
	if surface != t.surface {
		t.page = pageMemory{url: t.page.url}
	}
	t.surface, t.broken = surface, false
	if err := t.fence(ctx, start, repair); err != nil {
		return err
	}
	if err := t.size(ctx, page); err != nil {
		return err
	}
	if (page == Lost || t.progress.Astray) && t.progress.Started {
		return t.recover(ctx, repair)
	}
	if repair.Dialog != nil {
		if err := t.answer(ctx, *repair.Dialog); err != nil {
			return err
		}
	}
	if t.progress.Pending != nil && page != Lost {
		if err := t.settle(ctx, repair.Outcome == api.OutcomeDone, page == Revived); err != nil {
			return err
		}
	}
	if t.progress.Started {
		return nil
	}
	t.update(func(p *Progress) { p.Pending = nil })
	if start == "" || t.inPlace(start) {
		load := t.load()
		t.update(func(p *Progress) { p.Started, p.Way = true, t.wayFrom(load, !load.Posted) })
		return nil
	}
	return t.step(ctx, Move{Step: contract.Step{Op: contract.Goto, Arg: t.plan.Contract.Start, Timeout: t.startTime()}, Label: startLabel})
}

// startTime is the time for the first load, which has no step of its own to set it.
func (t *Task) startTime() time.Duration {
	if steps := t.plan.Contract.Steps; len(steps) > 0 {
		return max(steps[0].Limit(), contract.DefaultTimeout)
	}
	return contract.DefaultTimeout
}

// fence works out the default scope, the first time, and hands the scope to the surface.
func (t *Task) fence(ctx context.Context, start string, repair api.Repair) error {
	here := t.load().URL
	if !t.progress.Started {
		t.page.url = here
	}
	if t.plan.Contract.Scope.Origins == nil {
		from := here
		if start != "" && start[0] != '/' {
			from, _ = policy.Resolve("", start) // a bad one is reported when it is used
		}
		t.plan.Contract.Scope.Origins = append(policy.DefaultOrigins(from), policy.SwitchOrigins(&t.plan.Contract, t.input)...)
		if err := t.journal.Update(t.ID, t.stored(), nil); err != nil {
			return err
		}
	}
	// The journal keeps a secret origin as a reference. Only an input may fill it, never what a page showed.
	origins := make([]string, len(t.plan.Contract.Scope.Origins))
	for i, origin := range t.plan.Contract.Scope.Origins {
		var err error
		origins[i], err = contract.Expand(origin, func(name string) (string, bool) {
			value, ok := t.hidden[name]
			return value, ok
		})
		if err != nil {
			return t.needed(err)
		}
	}
	t.scope.Origins = origins
	if fence, ok := t.surface.(ui.Fence); ok {
		return fence.Guard(ctx, t.scope.Allows, len(repair.AllowOrigins) > 0 && repair.Steps == nil)
	}
	return nil
}

// answer gives the caller's answer to the open dialog, once.
func (t *Task) answer(ctx context.Context, answer contract.Dialog) error {
	dialogs, ok := t.surface.(ui.Dialogs)
	if !ok {
		return nil
	}
	if answer.Text != nil {
		text, err := contract.Expand(*answer.Text, t.lookup)
		if err = cmpErr(t.needed(err), t.allowSecrets(text, t.page.url)); err != nil {
			return err
		}
		answer.Text = &text
	}
	if err := t.clear(t.stage.Clear); err != nil {
		return err
	}
	t.update(func(p *Progress) {
		if p.Usage.Actions++; p.Pending != nil && p.Started {
			p.Pending.Once = true
		} else {
			p.Way.Stuck = true
		}
	})
	if err := t.record(api.Event{Kind: api.EventIntent, Text: fmt.Sprintf("answer the dialog: accept=%t", answer.Accept)}, true); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, contract.DefaultTimeout)
	defer cancel()
	err := dialogs.Answer(ctx, answer)
	t.page.activeAt = time.Now()
	return err
}

// resumed is the run of the step that is pending.
func (t *Task) resumed(blind bool) (*run, error) {
	p := t.progress.Pending
	t.update(func(*Progress) { p.Blind = p.Blind || blind })
	r := t.newRun(p.Move)
	r.pending, r.effect, r.sent, r.blind, r.lookOnly = p, p.Effect, true, p.Blind, p.Once
	return r, r.expand()
}

// leftPage reports whether what held the step up has, once allowed, led to another page.
func (r *run) leftPage(ctx context.Context) (bool, error) {
	before := r.page.document
	v, err := r.rest(ctx, ui.Query{})
	return err == nil && v.Document != before, err
}

// settle finishes the pending step. It looks first, and acts only if the step may be repeated.
func (t *Task) settle(ctx context.Context, vouched, blind bool) error {
	if t.progress.Pending.Script != nil && !vouched {
		if settled, err := t.afterScript(ctx, blind); settled {
			return err
		}
		blind = blind || t.progress.Pending.Script != nil // what the page shows may be the script's doing
	}
	was := t.progress.Reason
	op := operationOf(t.progress.Pending.Move.Step.Op)
	if blind && op.use != 0 {
		t.update(func(p *Progress) { p.Pending.Once = true }) // it may have written while nobody watched
	}
	r, err := t.resumed(blind)
	left := false
	if err == nil && !vouched && !blind && op.again && (was == api.OutOfScope || was == api.DialogOpen) {
		left, err = r.leftPage(ctx)
	}
	switch {
	case err != nil:
	case vouched:
		r.passed("the caller says that it was done")
	case left: // its control went with the page
		err = r.verify(ctx)
	case r.unmoved():
		// Only an address can be asked for again without knowing where the tab has got to.
		r.sent, r.lookOnly = false, r.lookOnly || (r.blind && r.step.Op != contract.Goto)
		err = r.perform(ctx)
	case op.again && (!r.lookOnly || op.use != 0):
		r.sent = r.lookOnly
		if err = r.perform(ctx); errors.Is(err, errNotAgain) && was == api.ValueRejected {
			err = &halt{reason: was, message: "the control still does not hold the value, and the step may not be repeated; resume with --outcome not-done, --input or --steps"}
		}
	case was == api.ValueRejected && r.step.Op == contract.Upload:
		err = &halt{reason: was, message: "the page was not given the files; resume with --outcome not-done or --steps"}
	default:
		err = r.verify(ctx)
	}
	if err != nil {
		return r.blame(err)
	}
	return r.complete(ctx, true)
}
