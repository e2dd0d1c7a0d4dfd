package engine

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/ui"
)

const (
	longestSettle = 3 * time.Second
	// answerGrace is how long a page has to answer a call made just before a deadline.
	answerGrace = 1500 * time.Millisecond
	mostAsides  = 3
)

// pageMemory is what a task knows of the page that it is on. It is lost with the page.
type pageMemory struct {
	url, title string
	document   int64
	// activeAt is when the last action ended, or a load was last seen under way.
	activeAt time.Time
	form     form
	pixels   Pixels
	ahead    forelook
	// secretFields are those that a secret was entered in, whatever they made of it.
	secretFields []ui.ID
	// toast is the passing message that showed the success conditions in toastTexts.
	toast      []ui.ID
	toastTexts []string
}

// A view is one look at the page.
type view struct {
	*ui.Snapshot
	// quiet: what the last action set going has ended. settled: everything has.
	// Both also come true once they have been waited for long enough.
	quiet, settled bool
}

// errTimeout ends a wait; whoever was waiting says what for.
var errTimeout = errors.New("timeout")

// bounded gives a call to the surface until the step's deadline, after which the page counts as hung.
func (r *run) bounded(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(ctx, max(time.Until(r.deadline), answerGrace))
}

// restart gives the step its time afresh, for its next phase.
func (r *run) restart() {
	r.phase, r.deadline, r.waits = time.Now(), time.Now().Add(r.step.Limit()), 0
}

// observe looks once, and keeps the task's memory of the page up to date.
func (r *run) observe(ctx context.Context, q ui.Query) (view, error) {
	ctx, cancel := r.bounded(ctx)
	defer cancel()
	page := &r.page
	q.Values = page.form.ids()
	began := time.Now()
	snap, err := r.snapshot(ctx, q)
	if err != nil {
		return view{}, err
	}
	r.lookTime = time.Since(began)
	if q.Tabs {
		if snap.Tabs, err = r.countTabs(ctx); err != nil {
			return view{}, err
		}
	}
	if snap.Busy.Loading {
		page.activeAt = time.Now()
		return view{Snapshot: snap}, nil
	}
	if snap.Document != page.document {
		page.document, page.form, page.secretFields, page.toast = snap.Document, form{}, nil, nil
	}
	page.url, page.title = snap.URL, snap.Title
	limit := min(longestSettle, r.step.Limit()/2)
	overdue := time.Since(page.activeAt) >= limit
	v := view{Snapshot: snap, quiet: !snap.Busy.Own() || overdue, settled: !snap.Busy.Any() || (overdue && time.Since(r.phase) >= limit)}
	page.form.compare(v)
	return v, nil
}

// look observes, and first deals with the stop conditions and the `whenever` steps.
func (r *run) look(ctx context.Context, q ui.Query) (view, error) {
	for {
		stops, asides := r.watched()
		asked := q
		asked.Names, asked.Texts = slices.Clip(q.Names), slices.Clip(q.Texts)
		for _, stop := range stops {
			match.AskAll(&asked, stop.when)
		}
		for _, aside := range asides {
			if match.AskAll(&asked, aside.step.If); aside.step.Target != nil {
				match.Ask(&asked, *aside.step.Target)
			}
		}
		v, err := r.observe(ctx, asked)
		if err != nil || v.Busy.Loading {
			return v, err
		}
		for _, stop := range stops {
			if verdict := r.check(v, stop.when); verdict.Holds && (v.settled || !verdict.Negative) {
				return v, &halt{reason: stop.reason, message: fmt.Sprintf(stop.format, stop.when[0])}
			} else if verdict.Holds {
				v.quiet = false // nothing is done until it is known whether the absence lasts
			}
		}
		at := slices.IndexFunc(asides, func(a aside) bool { return v.quiet && r.due(v, a) })
		if at < 0 {
			return v, nil
		}
		began := time.Now()
		if err := r.doAside(ctx, asides[at]); err != nil {
			return v, err
		}
		r.deadline = r.deadline.Add(time.Since(began))
	}
}

// An aside is a `whenever` step, with its inputs substituted.
type aside struct {
	index int
	step  contract.Step
}

// A brake is a `stop` or `pause` condition, with its inputs substituted.
type brake struct {
	when   []contract.Condition
	reason api.Reason
	format string
}

// watched returns what is checked at every look, as far as its inputs are known.
func (r *run) watched() (stops []brake, asides []aside) {
	for _, kind := range []brake{
		{r.plan.Contract.Stop, api.StopCondition, "the stop condition %s holds; cancel the task, or resume with --steps"},
		{r.plan.Contract.Pause, api.PauseCondition, "the pause condition %s holds; resume once it no longer does"},
	} {
		for _, each := range kind.when {
			if expanded, err := contract.ExpandAll([]contract.Condition{each}, r.lookup); err == nil {
				stops = append(stops, brake{expanded, kind.reason, kind.format})
			}
		}
	}
	for i, step := range r.plan.Contract.Whenever {
		if expanded, err := step.Expand(r.lookup); err == nil && r.aside == nil && r.progress.Asides[i] < mostAsides {
			asides = append(asides, aside{i, expanded})
		}
	}
	return stops, asides
}

// due reports whether a `whenever` step's condition holds, and its control is there to be used.
func (r *run) due(v view, a aside) bool {
	// One that answers a dialog begins a step of its own, which would lose sight of this one's writes.
	unsettled := func(w ui.Write) bool { return w.Pending || failureOf(w) != "" }
	if !r.holds(v, a.step.If) || (a.step.Dialog != nil && r.sent && r.effect.BeyondLocal() && slices.ContainsFunc(r.writes(), unsettled)) {
		return false
	}
	return a.step.Target == nil || slices.ContainsFunc(match.Find(v.Snapshot, match.Spec{Target: *a.step.Target, Use: useOf(a.step.Op)}).Nodes,
		func(n *ui.Node) bool { return !n.Behind })
}

func (r *run) doAside(ctx context.Context, a aside) error {
	count := r.progress.Asides[a.index]
	side := r.newRun(Move{Step: r.plan.Contract.Whenever[a.index], Label: fmt.Sprintf("whenever %d", a.index+1)})
	side.aside, side.step = &a, a.step
	if err := side.perform(ctx); err != nil {
		return side.blame(err)
	}
	// A banner that is fading out must not be clicked a second time.
	side.restart()
	var q ui.Query
	match.AskAll(&q, a.step.If)
	if _, err := side.await(ctx, q, func(v view) bool { return v.settled || (v.quiet && !side.check(v, a.step.If).Holds) }); err != nil && !errors.Is(err, errTimeout) {
		return err
	}
	r.update(func(p *Progress) { p.setAsides(a.index, count+1) })
	return side.report(api.EventDone)
}

func (p *Progress) setAsides(index, count int) {
	if p.Asides == nil {
		p.Asides = map[int]int{}
	}
	p.Asides[index] = count
}

// wait returns when the page may have changed, or errTimeout if the step's time is up.
func (r *run) wait(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if !r.sent {
		if err := r.mayGoOn(ctx); err != nil {
			return err
		}
	}
	if !time.Now().Before(r.deadline) {
		return errTimeout
	}
	waiting, cancel := context.WithDeadline(ctx, r.deadline)
	defer cancel()
	// A page that never stops changing is left most of its time.
	if r.waits++; r.waits > 8 {
		pace := time.NewTimer(min(5*time.Millisecond+2*r.lookTime, 300*time.Millisecond))
		defer pace.Stop()
		select {
		case <-pace.C:
		case <-waiting.Done():
		}
	}
	r.surface.Wait(waiting)
	return ctx.Err()
}

// await looks until the test passes. With errTimeout it returns the last view.
func (r *run) await(ctx context.Context, q ui.Query, test func(view) bool) (view, error) {
	for {
		v, err := r.look(ctx, q)
		if err != nil || (!v.Busy.Loading && test(v)) {
			return v, err
		}
		if err := r.wait(ctx); err != nil {
			if v.Busy.Loading && errors.Is(err, errTimeout) {
				err = r.stillLoading(ctx)
			}
			return v, err
		}
	}
}

// rest waits until what the last action set going has ended.
func (r *run) rest(ctx context.Context, q ui.Query) (view, error) {
	v, err := r.await(ctx, q, func(v view) bool { return v.quiet })
	if errors.Is(err, errTimeout) {
		err = nil
	}
	return v, err
}

// stillLoading gives up on a page that has not arrived in time.
func (r *run) stillLoading(ctx context.Context) error {
	// The answer to something that must not be repeated is worth waiting for, should the task be resumed.
	if nav, ok := r.surface.(ui.Navigator); ok && !r.Unresolved() {
		ctx, cancel := context.WithTimeout(ctx, answerGrace)
		defer cancel()
		nav.StopLoading(ctx)
	}
	return &halt{reason: api.NavigationFailed, message: fmt.Sprintf("the page did not load within %s, as the server gave no answer; resume to look again", r.step.Limit())}
}

func (r *run) check(v view, conditions []contract.Condition) match.Verdict {
	return match.Check(v.Snapshot, conditions, func(path string) bool {
		resolved, err := r.scope.StatPath(path)
		if err != nil {
			return false
		}
		info, err := os.Stat(resolved)
		return err == nil && info.Mode().IsRegular() && info.Size() > 0
	})
}

// holds reports whether the conditions hold, and the page is settled if that matters.
func (r *run) holds(v view, conditions []contract.Condition) bool {
	verdict := r.check(v, conditions)
	return verdict.Holds && (v.settled || !verdict.Negative)
}
