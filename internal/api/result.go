// Package api is how every front door reaches the service: its messages, and a [Client].
//
// The JSON of [Result] is the public result, and that of [Event] is kept in the
// journal, so their tags never change.
package api

import (
	"slices"
	"time"

	"github.com/errand-gui/errand/internal/choice"
	"github.com/errand-gui/errand/internal/contract"
)

// Version is set when a release is built.
var Version = "0.1.0-dev"

// A Status is where a task stands.
type Status string

// The statuses.
const (
	Completed         Status = "completed"
	Failed            Status = "failed"
	Escalated         Status = "escalated"
	NeedsConfirmation Status = "needs_confirmation"
	Paused            Status = "paused"
	Blocked           Status = "blocked"
	Cancelled         Status = "cancelled"
	Running           Status = "running"
)

// ExitCode is the command's exit code for the status.
func (s Status) ExitCode() int {
	return map[Status]int{Failed: 1, Escalated: 3, NeedsConfirmation: 3, Paused: 3, Blocked: 4, Cancelled: 130}[s]
}

// Final reports whether a task with the status can never go on.
func (s Status) Final() bool { return s == Completed || s == Cancelled }

// A Reason is why a task stopped.
type Reason string

// The reasons.
const (
	SuccessNotMet     Reason = "success_not_met"
	DriverLost        Reason = "driver_lost"
	JournalFailed     Reason = "journal_failed"
	InternalError     Reason = "internal_error"
	InputNeeded       Reason = "input_needed"
	AmbiguousTarget   Reason = "ambiguous_target"
	TargetNotFound    Reason = "target_not_found"
	NotActionable     Reason = "not_actionable"
	ValueRejected     Reason = "value_rejected"
	NavigationFailed  Reason = "navigation_failed"
	ExpectationFailed Reason = "expectation_failed"
	OutcomeUnknown    Reason = "outcome_unknown"
	DialogOpen        Reason = "dialog_open"
	ModelUnavailable  Reason = "model_unavailable"
	EffectNotAllowed  Reason = "effect_not_allowed"
	Requested         Reason = "requested"
	CallerGone        Reason = "caller_gone"
	UserTakeover      Reason = "user_takeover"
	OutOfScope        Reason = "out_of_scope"
	StopCondition     Reason = "stop_condition"
	PauseCondition    Reason = "pause_condition"
	NoProgress        Reason = "no_progress"
	BudgetSpent       Reason = "budget_spent"
	CancelRequested   Reason = "cancelled"
)

// Status is the status that goes with the reason.
func (r Reason) Status() Status {
	switch r {
	case "":
		return Completed
	case SuccessNotMet, DriverLost, JournalFailed, InternalError:
		return Failed
	case EffectNotAllowed:
		return NeedsConfirmation
	case Requested, CallerGone, UserTakeover, PauseCondition:
		return Paused
	case OutOfScope, StopCondition, NoProgress, BudgetSpent:
		return Blocked
	case CancelRequested:
		return Cancelled
	}
	return Escalated
}

// A Result is all that a caller is told of a task.
type Result struct {
	Status  Status `json:"status"`
	TaskID  string `json:"task_id"`
	Reason  Reason `json:"reason,omitempty"`
	Message string `json:"message,omitempty"`
	// Advice is what the service gives. A client words it as Message, and keeps it as Why, which is not printed.
	Advice *Advice `json:"advice,omitempty"`
	Why    Advice  `json:"-"`
	// Step is the step's id, or its number.
	Step    any            `json:"step,omitempty"`
	Outputs map[string]any `json:"outputs"`
	// OutputsCut is set when a model is given only the first part of them.
	OutputsCut *Overflow `json:"outputs_cut,omitempty"`
	StepsDone  int       `json:"steps_done"`
	StepsTotal int       `json:"steps_total"`
	// Items is about the task's loops.
	Items      *Items      `json:"items,omitempty"`
	Candidates []Candidate `json:"candidates,omitempty"`
	// Ahead lists the later steps that would not find their control on this page either.
	Ahead []Miss `json:"ahead,omitempty"`
	// Writes tells of each write since the last action, and of its answer.
	Writes []string `json:"writes,omitempty"`
	Page   *Page    `json:"page,omitempty"`
	// Repairs are what a replay found under other names.
	Repairs []Mend `json:"repairs,omitempty"`
	// Notes tell of what happened on the way, in any run: a guess, a move of errand's own, a saved file.
	Notes []string `json:"notes,omitempty"`
	Usage Usage    `json:"usage"`
	*Delegated
}

// Items says how far a task's loops have come.
type Items struct {
	Done int `json:"done"`
	// Left counts those that are known to be still to do, and At names the one under way.
	Left int    `json:"left,omitempty"`
	At   string `json:"at,omitempty"`
	// Skipped names those that were left out, each with why.
	Skipped []string `json:"skipped,omitempty"`
}

// A Candidate is a control or an option that may have been meant.
type Candidate struct {
	Ref     string `json:"ref"`
	Role    string `json:"role"`
	Name    string `json:"name"`
	Context string `json:"context"`
	// Target would find it alone next time.
	Target contract.Target `json:"target"`
}

// A Miss is a step whose target matches no control, or several, or a list that Lacks its value.
type Miss struct {
	Step    any             `json:"step"`
	Target  contract.Target `json:"target"`
	Matches int             `json:"matches"`
	Lacks   string          `json:"lacks,omitempty"`
}

// A Page is where a task is. Unless it completed, there is a digest too.
type Page struct {
	URL   string `json:"url"`
	Title string `json:"title"`
	// Front is the text of the dialog or the menu that is in front.
	Front string `json:"front,omitempty"`
	// Alerts are messages, and what the page says of the fields that it calls invalid.
	Alerts []string `json:"alerts,omitempty"`
	// Errors are its exceptions, failed requests and console errors since the last step began.
	Errors []string `json:"errors,omitempty"`
	// Changed is the text that has come since the last action, and Nearest that which is most like a condition's words.
	Changed  []string `json:"changed,omitempty"`
	Nearest  []string `json:"nearest,omitempty"`
	Controls []string `json:"controls,omitempty"`
	// Options are the labels of a list that lacks a step's value, if they are more than the candidates.
	Options []string `json:"options,omitempty"`
	// Unread lists the origins of frames that are out of scope.
	Unread []string `json:"unread_frames,omitempty"`
}

// Usage is what a task has cost.
type Usage struct {
	MS           int64   `json:"ms"`
	Actions      int     `json:"actions"`
	ModelCalls   int     `json:"model_calls"`
	InputTokens  int     `json:"input_tokens"`
	OutputTokens int     `json:"output_tokens"`
	CostUSD      float64 `json:"cost_usd"`
	// Rungs counts the targets that each rung resolved.
	Rungs map[string]int `json:"rungs,omitempty"`
	*DelegatedUsage
}

// An EventKind says what an Event is.
type EventKind string

// The kinds of event.
const (
	EventStart    EventKind = "start"    // the task began, or was resumed
	EventStep     EventKind = "step"     // a step began; it is shown, not kept
	EventIntent   EventKind = "intent"   // an action is about to be sent
	EventUnsent   EventKind = "unsent"   // it was held back after all
	EventWrite    EventKind = "write"    // a step that sets a state caused a writing request
	EventDone     EventKind = "done"     // a step was verified
	EventSkipped  EventKind = "skipped"  // its `if` did not hold
	EventItem     EventKind = "item"     // a loop has finished an item, or left it out
	EventSuccess  EventKind = "success"  // the success conditions were observed
	EventModel    EventKind = "model"    // a model, or the vocabulary, was asked for a choice
	EventDecision EventKind = "decision" // goal mode decided on an action
	EventText     EventKind = "text"     // the text helper was asked
	EventNote     EventKind = "note"
	EventErrors   EventKind = "errors" // the page had some
	EventStop     EventKind = "stop"
	EventPicture  EventKind = "picture"
)

// An Event is one line of a task's timeline. It holds no secret.
type Event struct {
	Kind EventKind `json:"kind"`
	// Step is the step's id or number, and Text what it does, or what happened.
	Step string `json:"step,omitempty"`
	Text string `json:"text,omitempty"`
	// Found is the control that the target resolved to, and Rung how.
	Found  string   `json:"found,omitempty"`
	Rung   int      `json:"rung,omitempty"`
	Checks []string `json:"checks,omitempty"`
	Errors []string `json:"errors,omitempty"`
	MS     int64    `json:"ms,omitempty"`
	Reason Reason   `json:"reason,omitempty"`

	Calls []choice.Call `json:"calls,omitempty"`
	// Detail is a model's request and answer.
	Detail any `json:"detail,omitempty"`
	// Did is a step that goal mode carried out, in a form that needs no model.
	Did *contract.Step `json:"did,omitempty"`

	// At and Picture, a PNG, are set in a Timeline.
	At      time.Time `json:"at,omitzero"`
	Picture []byte    `json:"picture,omitempty"`
}

// A Timeline is everything that the journal has of a task.
type Timeline struct {
	// Contract has no secret's value.
	Contract contract.Contract `json:"contract"`
	Created  time.Time         `json:"created"`
	Result   Result            `json:"result"`
	Events   []Event           `json:"events"`
}

// LastPicture is the window as the task last left it, or nil. One from before its latest run would mislead.
func (t Timeline) LastPicture() []byte {
	stopped := t.Result.Status != Running
	var picture []byte
	for _, event := range slices.Backward(t.Events) {
		switch {
		case event.Kind == EventPicture && picture == nil:
			picture = event.Picture
		case event.Kind == EventStop && picture != nil && stopped:
			return picture
		case event.Kind == EventStart || event.Kind == EventDone || event.Kind == EventIntent:
			return nil
		}
	}
	return nil
}
