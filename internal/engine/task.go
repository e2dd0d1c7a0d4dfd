// Package engine takes a task from one stop to the next.
//
// [New] or [Load] gives a [Task], [Task.Run] takes it to its next stop, and
// [Task.Amend] applies a caller's repair in between. Read run.go for the loop
// and step.go for one step's life. The engine itself sends nothing: that is package drive.
package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/journal"
	"github.com/errand-gui/errand/internal/lesson"
	"github.com/errand-gui/errand/internal/loop"
	"github.com/errand-gui/errand/internal/machine"
	"github.com/errand-gui/errand/internal/plan"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/progress"
	"github.com/errand-gui/errand/internal/repair"
	"github.com/errand-gui/errand/internal/resolve"
	"github.com/errand-gui/errand/internal/result"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/truth"
	"github.com/errand-gui/errand/internal/ui"
)

// A Journal is the part of the journal that a task uses.
type Journal interface {
	progress.Journal
	lesson.Memory
	Records(id string) ([][]byte, error)
}

// parts is what a task's runs share.
type parts struct {
	plan    *plan.Plan
	log     *progress.Log
	driver  *drive.Driver
	meaning *resolve.Meaning
	lessons lesson.Book
	loops   *loop.Loops
}

// A Task is one contract on its way. Only Pause, Snapshot and Cleared may be called while it runs.
type Task struct {
	ID string
	parts
	journal Journal
	goal    string

	latest atomic.Pointer[api.Result]
	// listed is the steps as they were when the run began, for a snapshot.
	listed atomic.Pointer[[]contract.Step]
	pause  atomic.Pointer[api.Reason]
	// repair is for the next run.
	repair api.Repair
	broken bool
}

// New makes a task from a caller's request, or says why it is refused.
func New(id string, request api.Run, limits policy.Cap, j Journal) (*Task, error) {
	p, err := plan.New(request, limits)
	if err != nil {
		return nil, err
	}
	return newTask(id, p, j), nil
}

// Load makes a task from what the journal has of it.
func Load(row journal.Task, j Journal) (*Task, error) {
	var given plan.Given
	var latest api.Result
	var records [][]byte
	err := json.Unmarshal(row.Plan, &given)
	t := newTask(row.ID, plan.Of(given), j)
	if err == nil && row.Result != nil {
		err = json.Unmarshal(row.Result, &latest)
	}
	if err == nil && !latest.Status.Final() {
		records, err = j.Records(row.ID)
	}
	if err = cmp.Or(err, t.log.Restore(row.Progress, records)); err != nil {
		return nil, fmt.Errorf("the journal's record of task %s is damaged: %w", row.ID, err)
	}
	if row.Result == nil {
		latest = t.results().Of(t.interrupted(), result.Digest{})
		t.log.Update(func(p *progress.Progress) { p.Reason = latest.Reason })
	}
	t.latest.Store(&latest)
	return t, nil
}

func newTask(id string, p *plan.Plan, j Journal) *Task {
	log := progress.NewLog(id, j, p)
	driver := drive.New(p, log)
	t := &Task{ID: id, journal: j, goal: p.Secrets.Mask(p.Contract.Goal), parts: parts{p, log, driver, resolve.NewMeaning(p, log, &driver.Page, j), lesson.Book{Plan: p, Log: log, Memory: j}, loop.New(p, log, driver)}}
	t.Begin()
	return t
}

// interrupted is the stop of a task whose service died under it.
func (t *Task) interrupted() *stop.Stop {
	if open := t.log.Open(); open.Unresolved() {
		return stop.New(api.OutcomeUnknown, "errand's service ended just as %s was sent", open.Move.Step).Resume(truth.LookOrSay...)
	}
	return stop.New(api.DriverLost, "errand's service ended while the task ran").Resume(stop.Afresh)
}

func (t *Task) results() result.Task {
	return result.Task{ID: t.ID, Plan: t.plan, Log: t.log, Driver: t.driver}
}

// Plan returns what the task was asked to do.
func (t *Task) Plan() plan.Given { return t.plan.Given }

// Row is the task as the journal first has it, without secrets.
func (t *Task) Row() journal.Task {
	row := journal.Task{ID: t.ID, Key: t.plan.Contract.Key, Plan: t.plan.Stored()}
	if row.Key != "" {
		row.Digest = t.plan.Digest()
	}
	return row
}

// SecretsDigest stands for the secret inputs, in memory alone.
func (t *Task) SecretsDigest() [32]byte { return t.plan.SecretsDigest() }

// Goal is the contract's goal, without secrets.
func (t *Task) Goal() string { return t.goal }

// Secrets returns the task's secrets, by which to mask or filter.
func (t *Task) Secrets() *policy.Secrets { return &t.plan.Secrets }

// StartAddress is the contract's start with its inputs filled in, or empty if one is missing.
func (t *Task) StartAddress() string {
	start, _ := t.plan.Start() // the run reports what is missing
	return start
}

// Tab names the tab that the task was last in.
func (t *Task) Tab() string { return t.log.Progress().Tab }

// Started reports whether the task has been on a page.
func (t *Task) Started() bool { return t.log.Progress().Started() }

// Cleared reports whether the task has been given leave to do something irreversible.
func (t *Task) Cleared() bool { return t.log.Progress().Cleared }

// Unresolved reports whether an action was sent whose outcome is not known.
func (t *Task) Unresolved() bool { return t.log.Open().Unresolved() }

// OnDesktop reports whether the task's next step begins in a program's window.
func (p parts) OnDesktop() bool {
	now := p.log.Progress()
	return now.Desk.On || (!now.Started() && p.plan.Contract.Desktop != nil)
}

// PageBroken reports whether the task stopped because its page crashed, hung or closed.
func (t *Task) PageBroken() bool { return t.broken }

// Note adds a line to the timeline of a task that is not running.
func (t *Task) Note(text string) { t.log.Annotate(api.Event{Kind: api.EventNote, Text: text}, nil) }

// Photograph adds a picture of the window to the journal, if one can be had.
func (p parts) Photograph(ctx context.Context, step string) {
	ctx, cancel := context.WithTimeout(ctx, machine.Stretch(4*time.Second))
	defer cancel()
	if picture, err := p.Photographer().Window(ctx, "png"); err == nil {
		p.log.Annotate(api.Event{Kind: api.EventPicture, Step: step}, picture)
	}
}

// Photographer pictures the page of a task that has stopped. Whoever uses it must hold that page.
func (p parts) Photographer() drive.Photographer { return p.driver.Photographer() }

// Outline describes the page of a task that has stopped. Whoever calls it must hold that page.
func (t *Task) Outline(ctx context.Context, limits policy.Cap, tokens int, find string) (api.Outline, error) {
	return t.results().Outline(ctx, limits, tokens, find)
}

// Snapshot returns the task's result as it stands.
func (t *Task) Snapshot() api.Result {
	latest := *t.latest.Load()
	if now := t.log.Progress(); latest.Status == api.Running {
		latest.StepsDone, latest.Usage.MS, latest.Usage.Actions = contract.Outermost(*t.listed.Load(), now.Done()), now.Usage.MS, now.Usage.Actions
		if looping := now.Looping; looping.Done > 0 {
			latest.Items = &api.Items{Done: looping.Done}
		}
	}
	return latest
}

// Pause asks the task to stop after the step under way.
func (t *Task) Pause(reason api.Reason) { t.pause.Store(&reason) }

// mayGoOn is checked between steps, and while one waits with nothing sent.
func (t *Task) mayGoOn(ctx context.Context) error {
	if reason := t.pause.Load(); reason != nil {
		cause := map[api.Reason]string{api.Requested: "the task was paused", api.CallerGone: "the caller went away"}[*reason]
		return stop.New(*reason, "%s", cause).Resume(stop.Again.For("to go on"))
	}
	return ctx.Err()
}

// Begin marks the task as running, before Run is called on another goroutine.
func (t *Task) Begin() {
	t.pause.Store(nil)
	t.listed.Store(new(t.plan.Contract.Steps))
	t.latest.Store(new(t.results().Running()))
}

// Amend applies a caller's repair to a task that has stopped, and reports whether
// it should then run. With an error, the call is refused and the task is as it was.
func (t *Task) Amend(request api.Resume, limits policy.Cap) (run bool, err error) {
	if t.Snapshot().Status.Final() {
		return false, nil
	}
	if run, err = repair.Apply(t.plan, t.log, request, limits, t.driver.Page.Deeds.Silent(t.log.Open())); run {
		// The dialog of an item that is left out would keep the page from going on.
		if t.repair = request.Repair; t.repair.Skip && t.repair.Dialog == nil && t.log.Progress().Reason == api.DialogOpen {
			t.repair.Dialog = &contract.Dialog{}
		}
	}
	return run, err
}

// ErrCancelled is the cause with which to cancel the context of a run.
var ErrCancelled = errors.New("cancelled")

var errOutOfTime = errors.New("out of time")

// Run takes the task to its next stop.
func (t *Task) Run(ctx context.Context, setup Setup) api.Result {
	r := t.newRun(setup)
	t.log.Start(setup.Show)
	// It is cancelled and has no deadline, so that no surface takes the end of the budget for a page that hangs.
	working, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go t.keepTime(working, cancel, t.plan.Limits(), t.plan.Contract.Budget.Seconds == nil)
	return t.finish(context.WithoutCancel(ctx), t.explain(working, r.guarded(working)))
}

// keepTime ends a run whose time is spent. With grows, a loop's rounds give theirs back.
func (t *Task) keepTime(ctx context.Context, cancel context.CancelCauseFunc, limits plan.Limits, grows bool) {
	end := time.Now().Add(time.Duration(limits.Seconds)*time.Second - time.Duration(t.log.Progress().Usage.MS)*time.Millisecond)
	for {
		left := time.Until(end)
		if grows {
			left += time.Duration(t.log.Progress().Looping.EarnedMS) * time.Millisecond
		}
		if left <= 0 {
			cancel(errOutOfTime)
		}
		select {
		case <-time.After(left):
		case <-ctx.Done():
			return
		}
	}
}

// Cancel ends a task that is not running.
func (t *Task) Cancel() api.Result { return t.finish(context.Background(), t.cancelled()) }

func (t *Task) cancelled() *stop.Stop {
	s := stop.New(api.CancelRequested, "the task was cancelled").WithoutDigest()
	if open := t.log.Open(); open.Unresolved() {
		s.Cause += fmt.Sprintf("; step %v had been sent, and its outcome is not known", open.Move.Label)
	}
	return s
}

// explain turns whatever ended a run into a stop. That of a completed task has no reason.
func (t *Task) explain(ctx context.Context, err error) *stop.Stop {
	if t.broken = false; err == nil {
		return &stop.Stop{}
	}
	s := stop.Explain(err, t.plan.Scope, t.plan.Secrets.Mask)
	switch {
	case s.Reason == api.JournalFailed:
	case errors.Is(context.Cause(ctx), errOutOfTime):
		s = stop.Spent("seconds", t.log.Limits().Seconds, "seconds")
	case ctx.Err() != nil:
		s = t.cancelled()
	}
	s.Step, t.broken = stop.StepOf(err), s.Reason == api.DriverLost && errors.As(err, new(*ui.Lost))
	if truth.Interrupted(s, t.log.Open()) {
		t.log.CloseOpen(progress.Withdrawn)
	}
	return s
}

// finish records a stop, and returns its result.
func (t *Task) finish(ctx context.Context, s *stop.Stop) api.Result {
	t.driver.GatherNotes()
	var digest result.Digest
	if s.Reason != "" && !s.Unreadable && t.driver.HasSurface() {
		looking, cancel := context.WithTimeout(ctx, machine.Stretch(4*time.Second))
		digest = t.results().Digest(looking, s)
		cancel()
	}
	t.driver.Errors.Flush("")
	t.log.Stop()
	final, silent := t.results().Of(s, digest), t.driver.Page.Deeds.Silent(t.log.Open())
	t.log.Update(func(p *progress.Progress) {
		p.Reason, p.Asked, p.Origin, p.Offers = s.Reason, s.Asked, t.plan.Secrets.Mask(s.Origin), digest.Offers(final)
		p.Silent, p.Question, p.Missing = silent, digest.Question, digest.Missing
		p.PagerIdle = s.Kind == stop.PagerIdle
	})
	t.lessons.Close(s.Reason, digest.Question)
	event := api.Event{Kind: api.EventStop, Reason: s.Reason, Text: cmp.Or(final.Message, "completed")}
	if final.Step != nil {
		event.Step = fmt.Sprint(final.Step)
	}
	// A journal that fails here leaves the task looking interrupted, which is safe.
	if err := cmp.Or(t.log.Write(event), t.journal.Update(t.ID, nil, plan.Encode(final))); err != nil && s.Reason != api.JournalFailed {
		final.Notes = append(final.Notes, err.Error())
	}
	t.log.Unwatch()
	t.latest.Store(&final)
	return final
}
