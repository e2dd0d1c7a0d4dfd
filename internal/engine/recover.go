package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/ui"
)

// A Way is how to get back to where the task is, should its page be lost,
// without repeating anything: open URL, and do the Redo steps again.
type Way struct {
	// URL is empty for the contract's start. At is where it then led.
	URL string `json:"url,omitempty"`
	At  string `json:"at,omitempty"`
	// Redo lists steps that only set a state, and Spent those with an effect, by index.
	Redo  []int `json:"redo,omitempty"`
	Spent []int `json:"spent,omitempty"`
	// Stuck means that the page has a state that only a repeat could bring back.
	Stuck bool `json:"stuck,omitempty"`
	// Wrote means that a step in Redo caused a writing request.
	Wrote bool `json:"wrote,omitempty"`
}

// wayFrom starts a way at a page that was just loaded.
func (t *Task) wayFrom(load ui.Load, safe bool) Way {
	if !safe || t.secrets.In(load.URL) {
		return Way{URL: t.progress.Way.URL, At: t.progress.Way.At, Stuck: true}
	}
	return Way{URL: load.URL, At: load.URL}
}

// extend adds a finished step to the way.
func (r *run) extend(way Way) Way {
	r.mu.Lock()
	once := r.pending != nil && r.pending.Once
	way.Wrote = r.progress.Way.Wrote
	r.mu.Unlock()
	load, index := r.load(), r.progress.Done
	moved := r.pending != nil && !r.blind && load.Serial > r.pending.Load && load.Status != 0
	switch op := r.step.Op; {
	case r.move.isStart():
		return Way{At: r.secrets.Mask(load.URL)}
	case op == contract.Read, op == contract.Screenshot, op == contract.Export, op == contract.Logs, op == contract.Achieve:
	case op == contract.Goto && !once && (way.Stuck || way.Wrote || len(way.Spent) > 0):
		return r.wayFrom(load, true)
	case !once && r.move.Listed:
		way.Redo = append(slices.Clip(way.Redo), index)
	case !once:
		// A strategy that chose this step can see for itself that it needs doing again.
	case moved:
		// Asking again for where a redirect led repeats nothing; asking for a link's own address may.
		return r.wayFrom(load, load.Redirected && !load.Posted)
	case r.effect.BeyondLocal() && r.move.Listed && !way.Stuck && !way.Wrote && !operationOf(op).again:
		return r.afterEffect(way, load)
	default:
		way.Stuck = true
	}
	return way
}

// afterEffect is the way once an effect has been done in the page: the server has that, and only the fields that kept their values are still to be set.
func (r *run) afterEffect(way Way, load ui.Load) Way {
	steps := r.plan.Contract.Steps
	way.Redo = slices.DeleteFunc(slices.Clone(way.Redo), func(index int) bool {
		return slices.ContainsFunc(r.page.form.fields, func(f *field) bool { return f.index == index && (f.replaced || f.now != f.held) }) ||
			steps[index].Op == contract.Wait
	})
	way.Spent = append(slices.Clip(way.Spent), r.progress.Done)
	// A second write may be that of a field, sent as the action took the focus from it.
	way.Wrote = len(way.Redo) > 0 && len(r.writes()) > 1
	if !r.blind && load.Serial > r.pending.Load { // the page changed its own address
		spent := way.Spent
		way = r.wayFrom(load, !load.Posted)
		way.Spent = spent
	}
	return way
}

// recover takes a task whose page is gone as far back to its place as is safe.
func (t *Task) recover(ctx context.Context, repair api.Repair) error {
	way := t.progress.Way
	if p := t.progress.Pending; p != nil && !p.Once {
		t.update(func(p *Progress) { p.Pending = nil })
	}
	// Until the page is back in its place, a later resume must not take it for the old one.
	t.update(func(p *Progress) { p.Astray = true })
	if t.onlySuccessLeft(repair) && t.progress.Reason == api.SuccessNotMet {
		return &halt{reason: api.SuccessNotMet, mute: true, message: "the success conditions did not hold, and that page has since been lost; " +
			"a new one may only look right, so resume with --steps that lead to where the outcome shows"}
	}
	intact := !way.Stuck && !way.Wrote
	arrived, err := t.reopen(ctx, way)
	if err != nil && !t.Unresolved() {
		return err
	}
	if t.progress.Pending != nil {
		if repair.Outcome != api.OutcomeDone {
			if err := t.lookForOutcome(ctx, way, err == nil && arrived && intact); err != nil {
				return err
			}
		}
		r, err := t.resumed(true)
		if err != nil {
			return r.blame(err)
		}
		r.passed("settled after its page was lost")
		if err := r.complete(ctx, true); err != nil {
			return err
		}
		way = t.progress.Way
		intact = !way.Stuck && !way.Wrote
	}

	rest := t.plan.Contract.Steps[t.progress.Done:]
	switch {
	case repair.Steps != nil && (!intact || !arrived):
	case len(rest) > 0 && rest[0].Op == contract.Goto && len(rest[0].If) == 0 && arrived:
	case len(rest) == 0 && len(t.plan.Contract.Steps) > 0 && arrived && !intact:
	case !arrived:
		return t.cannotRecover(fmt.Sprintf("its address now leads to %s, so a sign-in may have gone with it", t.page.url))
	case !intact:
		return t.cannotRecover("getting back to it would repeat a step that may not be repeated")
	case repair.Steps == nil && t.mightRepeat(ctx, way, rest):
		return t.cannotRecover("the new one does not show what was done, so the next steps might do it again")
	default:
		if err := t.redo(ctx, way.Redo, 0); err != nil {
			return err
		}
	}
	if t.onlySuccessLeft(repair) && repair.Outcome != api.OutcomeDone && !t.endIsProved(ctx) {
		return t.cannotRecover("the new one does not show whether the last step succeeded")
	}
	t.update(func(p *Progress) { p.Astray = false })
	t.note("the page was lost, and the task went on in a new one")
	return nil
}

func (t *Task) onlySuccessLeft(repair api.Repair) bool {
	return repair.Steps == nil && t.progress.Done > 0 && t.progress.Done == len(t.plan.Contract.Steps)
}

// endIsProved reports whether more speaks for the task than what a new page lacks, such as an error message.
func (t *Task) endIsProved(ctx context.Context) bool {
	way, steps := t.progress.Way, t.plan.Contract.Steps
	if len(steps[len(steps)-1].Expect) > 0 || (way.URL == "" && !way.Stuck && !way.Wrote && len(way.Spent) == 0) {
		return true
	}
	success, err := contract.ExpandAll(t.plan.Contract.Success, t.lookup)
	return err != nil || t.shows(ctx, success) // a missing input is asked for next
}

func (t *Task) cannotRecover(why string) error {
	return &halt{reason: api.DriverLost, message: fmt.Sprintf(
		"the page was lost, and %s; the first %d steps are done, and nothing else was sent; resume with --steps and --rest to go on from the page as it is now", why, t.progress.Done)}
}

// aloneRun is a run outside the order of steps, which leaves no pending step behind.
func (t *Task) aloneRun(move Move) *run {
	r := t.newRun(move)
	r.nested = true
	return r
}

// reopen goes to the way's address, and reports whether that led where it did before.
func (t *Task) reopen(ctx context.Context, way Way) (arrived bool, err error) {
	r := t.aloneRun(Move{Step: contract.Step{Op: contract.Goto, Arg: t.plan.Contract.Start}, Label: startLabel})
	if way.URL != "" {
		r.step.Arg = way.URL
	} else if err = r.expand(); err != nil || r.step.Arg == "" {
		return false, err
	}
	if err = r.perform(ctx); err == nil {
		_, err = r.await(ctx, ui.Query{}, func(v view) bool { return v.settled })
	}
	if errors.Is(err, errTimeout) {
		err = nil
	}
	// A start that is done over may well lead to a new address, with a new token in it.
	fromScratch := way.URL == "" && len(way.Spent) == 0 && !way.Stuck && !t.Unresolved()
	return fromScratch || t.secrets.Mask(t.page.url) == way.At, err
}

// redo sets again the states that the lost page had.
func (t *Task) redo(ctx context.Context, indexes []int, limit time.Duration) error {
	steps := t.plan.Contract.Steps
	for _, index := range indexes {
		r := t.aloneRun(Move{Step: steps[index], Label: LabelOf(steps, index)})
		r.index = index
		err := r.expand()
		if r.step.Expect = nil; limit > 0 {
			r.step.Timeout = limit
			r.restart()
		}
		if err == nil {
			if _, err = r.ready(ctx); err == nil {
				err = r.perform(ctx)
			}
		}
		if err != nil {
			return r.blame(err)
		}
	}
	return nil
}

// lookForOutcome asks the application itself, through a new page, whether the pending action took effect.
func (t *Task) lookForOutcome(ctx context.Context, way Way, comparable bool) error {
	r, err := t.resumed(true)
	if err != nil {
		return r.blame(err)
	}
	unknown := r.blame(&halt{reason: api.OutcomeUnknown, message: fmt.Sprintf(
		"%s was sent as the page was lost, and a new page does not show its outcome; the %d steps before it are done; %s", r.step, t.progress.Done, wayOnUnknown)})
	moves := slices.ContainsFunc(way.Redo, func(index int) bool { return useOf(t.plan.Contract.Steps[index].Op) == match.Anything })
	if !comparable || r.pending.Failure != "" || len(r.pending.Before) > 0 {
		return unknown
	}
	if moves { // the action was on a later page than the one now open
		if t.redo(ctx, way.Redo, 0) != nil {
			return unknown
		}
	}
	if !t.showsSpent(ctx, way) || !t.shows(ctx, r.step.Expect) {
		return unknown
	}
	// It did not hold with the fields filled in, so it must hold with them filled in now.
	if len(way.Redo) > 0 && !moves {
		filled := t.redo(ctx, way.Redo, 2*time.Second) == nil
		if filled && !t.shows(ctx, r.step.Expect) {
			return unknown
		}
		if _, err := t.reopen(ctx, way); err != nil {
			return unknown
		}
		if !filled {
			t.update(func(p *Progress) { p.Way.Redo = nil })
		}
	}
	return nil
}

// shows reports whether the settled page gives positive evidence of the conditions; a new page lacks many things.
func (t *Task) shows(ctx context.Context, conditions []contract.Condition) bool {
	var q ui.Query
	match.AskAll(&q, conditions)
	r := t.aloneRun(Move{})
	v, err := r.await(ctx, q, func(v view) bool { return v.settled })
	return err == nil && r.check(v, conditions).Holds && slices.ContainsFunc(conditions, func(c contract.Condition) bool {
		verdict := r.check(v, []contract.Condition{c})
		return !verdict.Negative || (c.Count != nil && *c.Count > 0)
	})
}

// mightRepeat reports whether a step still to come names a control that was
// used for an effect, on a page that may have gone back to before it: a wizard's Next.
func (t *Task) mightRepeat(ctx context.Context, way Way, rest []contract.Step) bool {
	steps := t.plan.Contract.Steps
	if end := slices.IndexFunc(rest, func(s contract.Step) bool { return s.Op == contract.Goto }); end >= 0 {
		rest = rest[:end]
	}
	again := slices.ContainsFunc(way.Spent, func(index int) bool {
		return slices.ContainsFunc(rest, func(s contract.Step) bool {
			return s.Op == contract.Achieve || (operationOf(s.Op).once && mayBeSame(s, steps[index]))
		})
	})
	return again && !t.showsSpent(ctx, way)
}

// mayBeSame reports whether two steps could set off one control: by like words, or by a key, which names none.
func mayBeSame(a, b contract.Step) bool {
	if a.Target == nil || b.Target == nil {
		return true
	}
	first, second := cmp.Or(a.Target.Text, a.Target.Name), cmp.Or(b.Target.Text, b.Target.Name)
	return first == "" || second == "" || match.Same(first, second) || match.HasWords(first, second) || match.HasWords(second, first)
}

// showsSpent reports whether the new page is where the lost one was after its last effect, if it had one.
func (t *Task) showsSpent(ctx context.Context, way Way) bool {
	if len(way.Spent) == 0 {
		return true
	}
	proof, err := contract.ExpandAll(t.plan.Contract.Steps[way.Spent[len(way.Spent)-1]].Expect, t.lookup)
	return err == nil && t.shows(ctx, proof)
}
