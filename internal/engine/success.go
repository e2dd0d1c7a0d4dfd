package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/ui"
)

const successTime = 5 * time.Second

// succeed awaits the success conditions.
func (t *Task) succeed(ctx context.Context) error {
	conditions, err := contract.ExpandAll(t.plan.Contract.Success, t.lookup)
	if err != nil {
		return t.needed(err)
	}
	r := t.newRun(Move{})
	r.sent, r.deadline = true, time.Now().Add(successTime)
	var q ui.Query
	match.AskAll(&q, conditions)
	v, err := r.await(ctx, q, func(v view) bool {
		r.watchToast(v, conditions)
		return v.quiet && (r.holds(v, conditions) || t.page.toast != nil)
	})
	if err == nil && !r.holds(v, conditions) {
		if gone, lookErr := r.faded(ctx, conditions); lookErr != nil || !gone {
			v, err = r.await(ctx, q, func(v view) bool { return r.holds(v, conditions) })
		}
	}
	if errors.Is(err, errTimeout) && !r.holds(v, conditions) {
		why := r.check(v, conditions).Why
		if why == "" {
			why = "the page did not settle"
		}
		return &halt{reason: api.SuccessNotMet, message: fmt.Sprintf("every step was done, but %s%s; resume with --steps to do more", why, t.failedWrite())}
	} else if err != nil && !errors.Is(err, errTimeout) {
		return err
	}
	if failure := t.failedWrite(); failure != "" {
		t.note("the success conditions hold, though in the last step " + strings.TrimPrefix(failure, ", and "))
	}
	t.keepChoices()
	event := api.Event{Kind: api.EventSuccess, MS: time.Since(r.began).Milliseconds()}
	for _, condition := range conditions {
		event.Checks = append(event.Checks, condition.String())
	}
	return t.record(event, false)
}

// watchedSuccess returns the success conditions during the last step, whose own timers may outlast a toast.
func (r *run) watchedSuccess() []contract.Condition {
	if !r.move.Listed || r.progress.Done != len(r.plan.Contract.Steps)-1 {
		return nil
	}
	conditions, _ := contract.ExpandAll(r.plan.Contract.Success, r.lookup) // a missing input is asked for at the end
	return conditions
}

// watchToast remembers a passing message by which the success conditions held while no request was out.
func (r *run) watchToast(v view, conditions []contract.Condition) {
	if v.Busy.Loading || (v.Busy.Requests && !v.quiet) {
		r.page.toast = nil
	} else if verdict := r.check(v, conditions); verdict.Holds && len(verdict.Witnesses) > 0 {
		r.page.toast, r.page.toastTexts = nil, nil
		for _, c := range conditions {
			shown := r.check(v, []contract.Condition{c})
			if !shown.Negative && len(shown.Witnesses) > 0 && !slices.ContainsFunc(shown.Witnesses, func(id ui.ID) bool { return !v.Node(id).Toast }) {
				r.page.toast, r.page.toastTexts = append(r.page.toast, shown.Witnesses...), append(r.page.toastTexts, c.String())
			}
		}
	}
}

// faded reports whether a toast has gone, and all else that was asked for is still so. One that was replaced has been taken back.
func (r *run) faded(ctx context.Context, conditions []contract.Condition) (bool, error) {
	witnesses := r.page.toast
	others := slices.DeleteFunc(slices.Clone(conditions), func(c contract.Condition) bool { return slices.Contains(r.page.toastTexts, c.String()) })
	q := ui.Query{IDs: witnesses}
	match.AskAll(&q, others)
	v, err := r.observe(ctx, q)
	if err != nil {
		return false, err
	}
	return len(witnesses) > 0 && r.holds(v, others) && r.failedWrite() == "" && !slices.ContainsFunc(witnesses, func(id ui.ID) bool {
		n := v.Node(id)
		return n != nil && n.Visible() && n.Size > 0
	}), nil
}
