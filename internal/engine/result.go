package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/journal"
	"github.com/errand-gui/errand/internal/outline"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/ui"
)

// A halt is a stop: a reason, and a message for a model that cannot see the page.
type halt struct {
	reason  api.Reason
	message string
	move    *Move
	running bool

	// quest is the target that was missing or tied, and candidates its rival matches.
	quest      *quest
	candidates []*ui.Node
	options    *optionOffer
	// near is the control that the digest should be about.
	near *ui.Node
	// mute is set when the page cannot be asked for a digest.
	mute bool
}

func (h *halt) Error() string { return h.message }

// Stop is how a strategy stops the task.
func Stop(reason api.Reason, message string) error { return &halt{reason: reason, message: message} }

// A blamed error is one that a step ran into.
type blamed struct {
	error
	move Move
}

func (b *blamed) Unwrap() error { return b.error }

func (r *run) blame(err error) error {
	if errors.As(err, new(*blamed)) {
		return err
	}
	return &blamed{err, r.move}
}

// explain turns whatever ended the loop into a stop.
func (t *Task) explain(ctx context.Context, err error) *halt {
	if err == nil {
		return &halt{}
	}
	h := *t.classify(ctx, err)
	t.broken = t.broken || (errors.As(err, new(*ui.Lost)) && h.reason == api.DriverLost)
	if by := (*blamed)(nil); errors.As(err, &by) {
		h.move = &by.move
	}
	pending := t.progress.Pending
	switch {
	case pending == nil:
	case h.reason == api.NavigationFailed && !pending.Once && (pending.Move.Step.Op == contract.Goto || pending.Move.Step.Op == contract.Reload):
		t.update(func(p *Progress) { p.Pending = nil }) // asking for a page again repeats nothing
	case h.reason == api.DriverLost && pending.Once && (pending.Effect.BeyondLocal() || !pending.Reached):
		fallthrough
	case (h.reason == api.DriverLost || h.reason == api.NavigationFailed) && pending.Effect.BeyondLocal():
		h.reason, h.message = api.OutcomeUnknown, fmt.Sprintf("it was sent, and then %s; resume to look for the outcome, or say it with --outcome done or not-done", cause(h.message))
	}
	return &h
}

// cause is the first half of a message, before its way on.
func cause(message string) string {
	for i := len(message) - 1; i > 0; i-- {
		if message[i-1:i+1] == "; " {
			return message[:i-1]
		}
	}
	return message
}

func (t *Task) classify(ctx context.Context, err error) *halt {
	var (
		h       *halt
		denial  *policy.Denial
		outside *ui.OutOfScope
		dialog  *ui.DialogOpen
		lost    *ui.Lost
		query   *ui.BadQuery
		fault   *journal.Fault
		busy    *ui.NotReady
	)
	switch {
	case errors.As(err, &fault):
		return &halt{reason: api.JournalFailed, message: fault.Error() + "; nothing more was sent", mute: true}
	case errors.Is(context.Cause(ctx), errOutOfTime):
		return &halt{reason: api.BudgetSpent, message: fmt.Sprintf("the budget of %d seconds is spent; resume with --budget seconds=N", orDefault(t.plan.Contract.Budget.Seconds, defaultSeconds))}
	case ctx.Err() != nil:
		return t.cancelled()
	case errors.As(err, &h):
		return h
	case errors.As(err, &denial):
		return &halt{reason: api.OutOfScope, message: denial.Message}
	case errors.As(err, &outside) && outside.Reached:
		h = t.outOfScope(outside.URL)
		h.message = strings.NewReplacer("tried to go", "went", "and was stopped", "and was not read", "was stopped on its way to", "went to").Replace(h.message)
		return h
	case errors.As(err, &outside):
		return t.outOfScope(outside.URL)
	case errors.As(err, &dialog):
		return &halt{reason: api.DialogOpen, mute: true, message: fmt.Sprintf("the page asks (%s) %q; resume with --dialog accept or --dialog dismiss", dialog.Kind, outline.Clip(t.secrets.Mask(dialog.Text), 300))}
	case errors.Is(err, ui.ErrAway):
		return &halt{reason: api.Requested, mute: true, message: err.Error() + "; resume to go on"}
	case errors.Is(err, ui.ErrTakeover):
		return &halt{reason: api.UserTakeover, mute: true, message: "a person is using the window; resume when they have finished"}
	case errors.Is(err, ui.ErrUnseen):
		return &halt{reason: api.OutcomeUnknown, message: err.Error() + "; " + wayOnUnknown}
	case errors.As(err, &query):
		return &halt{reason: api.TargetNotFound, message: query.Why + "; resume with --steps"}
	case errors.As(err, &busy):
		return &halt{reason: api.NotActionable, message: busy.Error() + "; resume to try again"}
	case errors.As(err, &lost):
		return &halt{reason: api.DriverLost, mute: true, message: lost.Why + "; resume to go on in a new page, if that repeats nothing"}
	}
	return &halt{reason: api.DriverLost, mute: true, message: err.Error()}
}

func (t *Task) outOfScope(address string) *halt {
	origin := policy.Origin(address)
	t.update(func(p *Progress) { p.Origin = t.secrets.Mask(origin) })
	message := fmt.Sprintf("the page tried to go to %s, which is out of scope, and was stopped; if that is wanted, resume with --allow-origin %s", origin, origin)
	if denial := (*policy.Denial)(nil); errors.As(t.scope.CheckURL(address), &denial) && (denial.Capped || origin == "file://") {
		message = "it was stopped on its way to " + origin + ": " + denial.Message
	}
	return &halt{reason: api.OutOfScope, message: message}
}

func (t *Task) cancelled() *halt {
	h := &halt{reason: api.CancelRequested, message: "the task was cancelled", mute: true}
	if t.Unresolved() {
		h.message += fmt.Sprintf("; step %v had been sent, and its outcome is not known", t.progress.Pending.Move.Label)
	}
	return h
}

// interrupted is the stop of a task whose service died under it.
func (t *Task) interrupted() *halt {
	if t.Unresolved() {
		return &halt{reason: api.OutcomeUnknown, move: &t.progress.Pending.Move, message: fmt.Sprintf(
			"errand's service ended just as %s was sent; resume to look for the outcome, or say it with --outcome done or not-done", t.progress.Pending.Move.Step)}
	}
	return &halt{reason: api.DriverLost, message: "errand's service ended while the task ran; resume to go on in a new page, if that repeats nothing"}
}

// LabelOf is a listed step's id, or its number.
func LabelOf(steps []contract.Step, index int) any {
	if steps[index].ID != "" {
		return steps[index].ID
	}
	return index + 1
}

// result is the caller's result, without what takes a look at the page.
func (t *Task) result(h *halt) api.Result {
	steps := t.plan.Contract.Steps
	result := api.Result{
		Status: h.reason.Status(), TaskID: t.ID, Reason: h.reason, Message: outline.Clip(t.secrets.Mask(h.message), 700),
		StepsDone: t.progress.Done, StepsTotal: len(steps), Usage: t.progress.Usage, Repairs: t.progress.Repairs,
	}
	result.Usage.Rungs = maps.Clone(result.Usage.Rungs)
	result.Outputs, _ = t.secrets.MaskValue(t.plan.Outputs).(map[string]any)
	switch {
	case h.running:
		result.Status = api.Running
	case h.reason == "":
	case h.move != nil:
		result.Step = h.move.Label
	case t.progress.Pending != nil:
		result.Step = t.progress.Pending.Move.Label
	case t.progress.Done < len(steps):
		result.Step = LabelOf(steps, t.progress.Done)
	}
	if t.page.url != "" {
		result.Page = &api.Page{URL: outline.Clip(t.secrets.Mask(t.page.url), 300), Title: outline.Clip(t.secrets.Mask(t.page.title), 100)}
	}
	for _, note := range t.notes[max(0, len(t.notes)-3):] {
		result.Notes = append(result.Notes, outline.Clip(t.secrets.Mask(note), 200))
	}
	t.addDelegated(&result)
	return result
}

// finish records a stop, and returns its result.
func (t *Task) finish(ctx context.Context, h *halt) api.Result {
	t.gatherNotes()
	var digest digest
	if h.reason != "" && !h.mute && t.surface != nil && t.stage.Open != nil {
		looking, cancel := context.WithTimeout(ctx, 4*time.Second)
		digest = t.digest(looking, h)
		cancel()
	}
	t.update(func(p *Progress) { p.Reason, p.Usage.MS = h.reason, t.elapsed() })
	result := t.result(h)
	t.addDigest(&result, digest)
	t.addDelegated(&result)

	step := ""
	if result.Step != nil {
		step = fmt.Sprint(result.Step)
	}
	// A journal that fails here leaves the task looking interrupted, which is safe.
	err := t.record(api.Event{Kind: api.EventStop, Step: step, Reason: h.reason, Text: cmp.Or(result.Message, "completed")}, false)
	if err = cmpErr(err, t.journal.Update(t.ID, nil, encode(result))); err != nil && h.reason != api.JournalFailed {
		result.Notes = append(result.Notes, err.Error())
	}
	t.publish(result)
	return result
}
