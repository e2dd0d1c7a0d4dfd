// Package engine is the one loop, in which every promise is kept:
//
//	observe → strategy proposes → resolve → policy → guard → journal intent → act → verify → journal outcome
//
// [New] or [Load] gives a [Task], [Task.Run] takes it to its next stop, and
// [Task.Amend] applies a caller's repair in between. Nothing in a task acts
// except through (*run).commit, in act.go.
package engine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/choice"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/journal"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/ui"
)

// A Strategy answers "what next?". It never acts.
type Strategy interface {
	// Next returns nil when it is time to look for the success conditions.
	Next(ctx context.Context, scene *Scene) (*Move, error)
}

// A Journal is the part of the journal that a task writes to.
type Journal interface {
	Begin(id string, plan []byte, e journal.Entry) error
	Record(id string, e journal.Entry) error
	Update(id string, plan, result []byte) error
	Remember(question string, answer []byte) error
	Recall(question string) []byte
}

// A Page says how the surface of a run relates to that of the last.
type Page int

// The kinds of page.
const (
	Kept    Page = iota // the same, or the task has not begun
	Revived             // the same tab, but what it requested meanwhile was not seen
	Lost                // a new one
)

// A Stage is what one run of a task works with.
type Stage struct {
	// Open returns the surface. Its failure stops the task as driver_lost.
	Open func(ctx context.Context) (ui.Surface, Page, error)
	// Desk is nil where there is no desktop to be had.
	Desk     OpenDesk
	Strategy Strategy
	// Pixels makes a second surface of the first one's picture.
	Pixels func(ui.Surface) (Pixels, error)
	// Picker is nil when there is no rung 4.
	Picker choice.Picker
	// Models is set when the Picker may call a model.
	Models bool
	// Clear, if set, is asked before the task's first irreversible action, which its error prevents.
	Clear func() error
	// Show gets every event, without secrets. Milestone is called after each step with an effect.
	Show      func(api.Event)
	Milestone func(ctx context.Context)
}

// A Task is one contract on its way. Only Pause and Snapshot may be called while it runs.
type Task struct {
	ID      string
	journal Journal
	plan    Plan
	scope   policy.Scope
	secrets policy.Secrets
	hidden  map[string]string // the secret inputs
	read    map[string]bool   // the outputs that were read by this process

	// mu guards progress against Snapshot, and against the surface recording a write.
	mu       sync.Mutex
	progress Progress
	latest   api.Result

	stage   Stage
	surface ui.Surface
	pause   atomic.Pointer[api.Reason]
	repair  api.Repair
	notes   []string
	began   time.Time // of this run
	spentMS int64     // before it
	page    pageMemory
	goal    string
	broken  bool
	choices map[string]choice.Control // made by meaning, and not yet proved
}

// New makes a task from a caller's request, or says why it is refused.
func New(id string, request api.Run, limits policy.Cap, j Journal) (*Task, error) {
	t := newTask(id, Plan{
		Contract: *request.Contract, Dir: request.Dir, Options: request.Options,
		Folder: request.Caller.Folder, Agent: request.Caller.Agent, Places: namedPlaces(request.Contract),
	}, limits, j)
	if err := t.takeInputs(request.Inputs, request.Caller, true); err != nil {
		return nil, err
	}
	t.goal = t.secrets.Mask(t.goal)
	for _, origin := range t.scope.Origins {
		if err := policy.CheckOrigin(origin); err != nil {
			return nil, fmt.Errorf("scope.origins: %w", err)
		}
	}
	return t, nil
}

// Load makes a task from what the journal has of it.
func Load(row journal.Task, j Journal) (*Task, error) {
	var plan Plan
	err := json.Unmarshal(row.Plan, &plan)
	t := newTask(row.ID, plan, policy.Cap{}, j)
	if err == nil && row.Progress != nil {
		err = json.Unmarshal(row.Progress, &t.progress)
	}
	if err == nil && row.Result != nil {
		err = json.Unmarshal(row.Result, &t.latest)
	}
	if err != nil {
		return nil, fmt.Errorf("the journal's record of task %s is damaged: %w", row.ID, err)
	}
	if row.Result == nil {
		t.latest = t.result(t.interrupted())
		t.progress.Reason = t.latest.Reason
	}
	return t, nil
}

func newTask(id string, plan Plan, limits policy.Cap, j Journal) *Task {
	if plan.Outputs == nil {
		plan.Outputs = map[string]any{}
	}
	t := &Task{ID: id, goal: plan.Contract.Goal, journal: j, plan: plan, hidden: map[string]string{}, read: map[string]bool{}, choices: map[string]choice.Control{}}
	t.scope = policy.Scope{Scope: plan.Contract.Scope, Dir: plan.Dir, Cap: limits}
	t.latest = t.result(&halt{running: true})
	return t
}

// Plan returns what the task was asked to do.
func (t *Task) Plan() Plan { return t.plan }

// Stored returns the plan as the journal may hold it, without secrets.
func (t *Task) Stored() []byte { return t.stored() }

// Tab names the tab that the task was last in.
func (t *Task) Tab() string { return t.progress.Tab }

// Started reports whether the task has been on a page.
func (t *Task) Started() bool { return t.progress.Started }

// Unresolved reports whether an action was sent whose outcome is not known.
func (t *Task) Unresolved() bool { return t.progress.Pending != nil && t.progress.Pending.Once }

// Goal is the contract's goal, without secrets.
func (t *Task) Goal() string { return t.goal }

// PageBroken reports whether the task stopped because its page crashed, hung or closed.
func (t *Task) PageBroken() bool { return t.broken }

// Note adds a line to the timeline of a task that is not running.
func (t *Task) Note(text string) {
	_ = t.journal.Record(t.ID, journal.Entry{Event: encode(api.Event{Kind: api.EventNote, Text: t.secrets.Mask(text)})}) // there is nobody left to tell
}

// Secrets returns the task's secrets, by which to mask or filter.
func (t *Task) Secrets() *policy.Secrets { return &t.secrets }

// Snapshot returns the task's result as it stands.
func (t *Task) Snapshot() api.Result {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.latest
}

// Pause asks the task to stop after the step under way. An empty reason takes that back.
func (t *Task) Pause(reason api.Reason) {
	if reason == "" {
		t.pause.Store(nil)
	} else {
		t.pause.Store(&reason)
	}
}

// Begin marks the task as running, before Run is called on another goroutine.
func (t *Task) Begin() {
	t.Pause("")
	t.publish(t.result(&halt{running: true}))
}

func (t *Task) publish(result api.Result) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.latest = result
}

// ErrCancelled is the cause with which to cancel the context of a run.
var ErrCancelled = errors.New("cancelled")

var errOutOfTime = errors.New("out of time")

const defaultSeconds, defaultSpareSteps, defaultModelCalls = 180, 60, 60

func orDefault(limit *int, fallback int) int {
	if limit == nil {
		return fallback
	}
	return *limit
}

// Run takes the task to its next stop.
func (t *Task) Run(ctx context.Context, stage Stage) api.Result {
	t.stage, t.began, t.spentMS, t.notes = stage, time.Now(), t.progress.Usage.MS, nil
	working, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	seconds := time.Duration(orDefault(t.plan.Contract.Budget.Seconds, defaultSeconds)) * time.Second
	timer := time.AfterFunc(seconds-time.Duration(t.spentMS)*time.Millisecond, func() { stop(errOutOfTime) })
	defer timer.Stop()

	h := t.explain(working, t.guarded(working))
	return t.finish(context.WithoutCancel(ctx), h)
}

// guarded keeps a fault in one task from taking the others down.
func (t *Task) guarded(ctx context.Context) (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("a fault in errand itself: %v", fault)
		}
	}()
	return t.loop(ctx)
}

func (t *Task) loop(ctx context.Context) error {
	start, plan := api.Event{Kind: api.EventStart, Text: t.goal}, t.stored()
	var err error
	t.update(func(p *Progress) {
		p.Offers, p.Asked, p.Origin = nil, "", ""
		err = t.journal.Begin(t.ID, plan, journal.Entry{Event: encode(start), Progress: encode(p)})
	})
	if err != nil {
		return err
	}
	t.show(start)
	if err := t.enter(ctx); err != nil {
		return err
	}
	for {
		if err := t.mayGoOn(ctx); err != nil && t.progress.Done < len(t.plan.Contract.Steps) {
			return err
		}
		move, err := t.stage.Strategy.Next(ctx, &Scene{task: t})
		if err != nil {
			return err
		}
		if move == nil {
			return t.succeed(ctx)
		}
		limit := orDefault(t.plan.Contract.Budget.Steps, len(t.plan.Contract.Steps)+defaultSpareSteps)
		if t.progress.Taken >= limit {
			return &halt{reason: api.BudgetSpent, move: move, message: fmt.Sprintf("the budget of %d steps is spent; resume with --budget steps=N", limit)}
		}
		if err := t.try(ctx, *move); err != nil {
			return err
		}
	}
}

// mayGoOn is checked between steps, and while one waits with nothing sent.
func (t *Task) mayGoOn(ctx context.Context) error {
	if reason := t.pause.Load(); reason != nil {
		return &halt{reason: *reason, message: map[api.Reason]string{
			api.Requested: "the task was paused; resume to go on", api.CallerGone: "the caller went away; resume to go on",
		}[*reason]}
	}
	return ctx.Err()
}

// Cancel ends a task that is not running.
func (t *Task) Cancel() api.Result {
	t.stage, t.began, t.spentMS = Stage{}, time.Now(), t.progress.Usage.MS
	return t.finish(context.Background(), t.cancelled())
}

// record writes an event, with the progress so far, and shows it.
func (t *Task) record(event api.Event, sync bool) error {
	t.mu.Lock()
	t.progress.Usage.MS = t.elapsed()
	t.latest.StepsDone, t.latest.Usage.MS, t.latest.Usage.Actions = t.progress.Done, t.progress.Usage.MS, t.progress.Usage.Actions
	event = t.masked(event)
	err := t.journal.Record(t.ID, journal.Entry{Event: encode(event), Progress: encode(t.progress), Sync: sync})
	t.mu.Unlock()
	t.show(event)
	return err
}

func (t *Task) elapsed() int64 { return t.spentMS + time.Since(t.began).Milliseconds() }

func (t *Task) show(event api.Event) {
	if t.stage.Show != nil && event.Kind != api.EventIntent && event.Kind != api.EventUnsent {
		t.stage.Show(event)
	}
}

func (t *Task) masked(event api.Event) api.Event {
	event.Text, event.Found = t.secrets.Mask(event.Text), t.secrets.Mask(event.Found)
	event.Checks = t.maskAll(event.Checks)
	if event.Detail != nil {
		var tree any
		_ = json.Unmarshal(encode(event.Detail), &tree) // it was just encoded
		event.Detail = t.secrets.MaskValue(tree)
	}
	for i, call := range event.Calls {
		event.Calls[i].Error = t.secrets.Mask(call.Error)
	}
	if event.Did != nil {
		event.Did = withReferences(event.Did, t.hidden)
	}
	return event
}

func (t *Task) maskAll(texts []string) (masked []string) {
	for _, text := range texts {
		masked = append(masked, t.secrets.Mask(text))
	}
	return masked
}

// update changes the progress under the lock, as the surface may record a write at any time.
func (t *Task) update(change func(p *Progress)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change(&t.progress)
}

// needed turns a failed substitution into a request for the input.
func (t *Task) needed(err error) error {
	var missing *contract.MissingInput
	if !errors.As(err, &missing) {
		return err
	}
	what := missing.Name
	if purpose := t.plan.Contract.Inputs[missing.Name].Purpose; purpose != "" {
		what += " (" + purpose + ")"
	}
	if missing.Empty {
		return &halt{reason: api.InputNeeded, message: fmt.Sprintf("%s is empty, where some text is needed; resume with --input %s=…, or with --steps", what, missing.Name)}
	}
	return &halt{reason: api.InputNeeded, message: fmt.Sprintf("the input %s is needed; resume with --input %s=…", what, missing.Name)}
}
