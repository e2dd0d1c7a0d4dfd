package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/ui"
)

const wayOnUnknown = "check what happened, then resume with --outcome done or --outcome not-done"

// errNotAgain is what a step that may only look gets when it tries to act.
var errNotAgain = &halt{reason: api.OutcomeUnknown, message: "the step was sent before and may not be repeated, and its result is not to be seen; " + wayOnUnknown}

// verify looks, without acting, for the outcome of the step's action.
func (r *run) verify(ctx context.Context) error {
	r.restart()
	if after := operationOf(r.step.Op).after; after != nil {
		if err := after(r, ctx); err != nil {
			return err
		}
		r.restart()
	}
	// Writes matter for an effect, and for the transfers of an upload.
	strict := r.pending != nil && (r.effect.BeyondLocal() || r.step.Op == contract.Upload)
	if load := r.load(); len(r.step.Expect) == 0 && !strict && !load.Pending && r.loadFailure(load) == "" {
		return r.arrived()
	}

	var q ui.Query
	match.AskAll(&q, r.step.Expect)
	success := r.watchedSuccess()
	match.AskAll(&q, success)
	seen, why, loading := len(r.step.Expect) == 0, "", false
	for {
		v, err := r.look(ctx, q)
		if err != nil {
			return err
		}
		if loading && !v.Busy.Loading && len(r.step.Expect) > 0 && operationOf(r.step.Op).use == match.Anything {
			r.restart() // the load had its own time
		}
		loading = v.Busy.Loading
		r.watchToast(v, success)
		if !seen && !loading {
			seen, why = r.expected(v)
		}
		waiting, err := r.judgeWrites(strict)
		if err != nil {
			return err
		}
		failure := r.loadFailure(r.load())
		switch {
		case loading:
		case failure != "" && (len(r.step.Expect) == 0 || r.load().Failure != "" || (!seen && v.settled)):
			return r.failedLoad(failure)
		case seen && (!strict || (v.quiet && waiting == "")):
			return r.arrived()
		}
		if err := r.wait(ctx); errors.Is(err, errTimeout) {
			return r.unverified(ctx, loading, waiting, why, seen)
		} else if err != nil {
			return err
		}
	}
}

// expected judges the step's expect. For an effect, old evidence proves nothing.
func (r *run) expected(v view) (seen bool, why string) {
	verdict := r.check(v, r.step.Expect)
	if !verdict.Holds {
		if r.pending != nil && len(r.pending.Before) > 0 && !r.blind {
			// Whatever shows it next on this page is new; on another page it may be the old state.
			r.update(func(*Progress) { r.pending.Before = []string{"gone"} })
		}
		return false, verdict.Why
	}
	if verdict.Negative && !v.settled {
		return false, "the page did not settle"
	}
	if p := r.pending; p != nil && len(p.Before) > 0 && (r.effect.BeyondLocal() || !p.Reached || r.blind) {
		if r.blind || !slices.ContainsFunc(r.evidence(v), func(hash string) bool { return !slices.Contains(p.Before, hash) }) {
			return false, "its expect already held before, and nothing new shows it"
		}
	}
	for _, condition := range r.step.Expect {
		r.passed("%s", condition)
	}
	return true, ""
}

// arrived ends a step against which nothing speaks, if something also speaks for it.
func (r *run) arrived() error {
	p := r.pending
	if p == nil {
		return nil
	}
	if len(r.step.Expect) == 0 && p.Once && !operationOf(r.step.Op).again && (!p.Reached || (r.blind && r.effect.BeyondLocal())) {
		return &halt{reason: api.OutcomeUnknown, message: "the input was sent but not seen to arrive, and the step has no expect to tell by; " + wayOnUnknown}
	}
	if _, watched := r.surface.(ui.Traffic); watched && r.blind && r.effect.BeyondLocal() {
		return &halt{reason: api.OutcomeUnknown, message: "nothing on the page speaks against it, but errand was not there to see its requests answered; " + wayOnUnknown}
	}
	if p.Reached && operationOf(r.step.Op).once && r.found != "" {
		r.checks = slices.Insert(r.checks, 0, "the input reached the control")
	}
	if writes := r.writes(); len(writes) > 0 && r.effect.BeyondLocal() {
		r.passed("the server answered %s with HTTP %d", requestText(writes[len(writes)-1]), writes[len(writes)-1].Status)
	}
	return nil
}

func (t *Task) writes() []ui.Write {
	if traffic, ok := t.surface.(ui.Traffic); ok {
		return traffic.Writes()
	}
	return nil
}

func requestText(w ui.Write) string {
	address, _, _ := strings.Cut(w.URL, "?")
	if _, rest, ok := strings.Cut(address, "://"); ok && strings.Contains(rest, "/") {
		address = rest[strings.Index(rest, "/"):]
	}
	return w.Method + " " + address
}

// failureOf describes a write that went wrong, or is empty.
func failureOf(w ui.Write) string {
	switch {
	case w.Status >= 400:
		return fmt.Sprintf("%s was answered with HTTP %d", requestText(w), w.Status)
	case !w.Pending && w.Status == 0:
		return fmt.Sprintf("%s got no answer (%s)", requestText(w), w.Failure)
	}
	return ""
}

// judgeWrites returns a write that is still unanswered, or the stop for one that failed.
func (r *run) judgeWrites(strict bool) (waiting string, err error) {
	if !strict {
		return "", nil
	}
	for _, w := range r.writes() {
		if failure := failureOf(w); failure != "" && r.pending.Failure == "" {
			r.update(func(*Progress) { r.pending.Failure = r.secrets.Mask(failure) })
		} else if w.Pending {
			waiting = requestText(w)
		}
	}
	if r.pending.Failure != "" {
		return "", &halt{reason: api.OutcomeUnknown, message: fmt.Sprintf("it was sent, and its request %s, whatever the page says; %s", r.pending.Failure, wayOnUnknown)}
	}
	return waiting, nil
}

func (t *Task) load() ui.Load {
	if nav, ok := t.surface.(ui.Navigator); ok {
		return nav.Load()
	}
	return ui.Load{}
}

// loadFailure describes a navigation since the action that went wrong, or is empty.
func (r *run) loadFailure(load ui.Load) string {
	switch {
	case r.pending == nil || r.blind || load.Pending || load.Serial <= r.pending.Load || r.step.Op == contract.Download:
	case load.Failure == "net::ERR_ABORTED":
		return "the address gave no page to show (a download, an empty answer, or a refusal to leave)"
	case load.Failure != "":
		return fmt.Sprintf("%s did not load: %s", load.URL, load.Failure)
	case load.Status >= 400:
		return fmt.Sprintf("%s answered with HTTP %d", load.URL, load.Status)
	}
	return ""
}

func (r *run) failedLoad(failure string) error {
	if r.effect.BeyondLocal() {
		return &halt{reason: api.OutcomeUnknown, message: fmt.Sprintf("it was sent, and then %s; %s", failure, wayOnUnknown)}
	}
	return &halt{reason: api.NavigationFailed, message: failure + "; resume with --steps that go another way"}
}

// unverified is for a step whose time for its expect is up.
func (r *run) unverified(ctx context.Context, loading bool, waiting, why string, seen bool) error {
	switch {
	case waiting != "":
		why = fmt.Sprintf("its request %s has no answer after %s", waiting, r.step.Limit())
	case loading && !r.effect.BeyondLocal():
		return r.stillLoading(ctx)
	case loading:
		why = fmt.Sprintf("the next page has not loaded after %s", r.step.Limit())
	case seen:
		return r.arrived()
	case !r.effect.BeyondLocal() && (r.pending == nil || !r.pending.Once || (r.pending.Reached && !r.blind)):
		return &halt{reason: api.ExpectationFailed, message: fmt.Sprintf("the step was done, but %s%s; resume to look again, with --outcome done to go on, or with --steps", why, r.failedWrite())}
	}
	return &halt{reason: api.OutcomeUnknown, message: fmt.Sprintf("it was sent, but %s; %s", why, wayOnUnknown)}
}

// failedWrite mentions the last step's failed request, if it has one.
func (t *Task) failedWrite() string {
	for _, w := range t.writes() {
		if failure := failureOf(w); failure != "" {
			return ", and " + failure
		}
	}
	return ""
}
