package errand

import (
	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
)

// The parts of a contract. Their fields are the keys in docs/contract.md.
type (
	// A Contract is one task: Goal, Start, Inputs, Steps and Success, and perhaps Scope, Session, Browser and Budget.
	Contract = contract.Contract
	// A Step is an Op with its Target or its Arg, and perhaps Values, As, Expect, Effect, If and Timeout.
	Step = contract.Step
	// A Target says which control is meant: Text alone, or any of Role, Name, ID, CSS, Nth and Within.
	Target = contract.Target
	// A Condition holds when all of its set fields do: Text, URL, Title, Exists, Absent, Value with In, Errors, Not, Any and more.
	Condition = contract.Condition
	// An Input is a Value, or a secret from the variable Env, or is Pending until a step needs it.
	Input = contract.Input
	// A Scope bounds a task's Origins, Effects, and the folders that it may Read and Write.
	Scope = contract.Scope
	// A Browser has the Viewport, Locale, Timezone, ColorScheme, Device, Headers and Trust of a task's pages.
	Browser = contract.Browser
	// A Budget limits a task's Seconds, Steps and ModelCalls.
	Budget = contract.Budget
	// A Dialog is the answer to a JavaScript dialog.
	Dialog = contract.Dialog
	// A Place is a URL, a program to Launch, or a Window.
	Place = contract.Place
	// An Op is a step's operation.
	Op = contract.Op
	// An Effect is what a step does to the world.
	Effect = contract.Effect
)

// What a call gives and takes. Their fields are those in docs/results.md.
type (
	// A Result has a task's Status, TaskID and Outputs; if it stopped, also its Reason, Message, Step, Candidates and Page.
	Result = api.Result
	// A State is the Status of a Result.
	State = api.Status
	// A Reason is why a task stopped.
	Reason = api.Reason
	// A Candidate is a control that may have been meant. Its Ref is for Repair.Pick.
	Candidate = api.Candidate
	// A Page is where a task is: its URL and Title, and in a stop its Alerts, Errors and Controls.
	Page = api.Page
	// A Repair is what a stopped task is given: a Pick, Steps in place of the one that stopped, steps to do Before it,
	// other Success conditions, Confirm, Accept, an Outcome, a Dialog's answer, AllowOrigins or a Budget.
	Repair = api.Repair
	// An Event is one line of a task's timeline: its Kind, Step and Text.
	Event = api.Event
	// Problems is the error that lists a contract's mistakes.
	Problems = contract.Problems
	// A Problem is one of them, with its Key and Message.
	Problem = contract.Problem
	// A Refusal is the error of a call that the service did not carry out.
	Refusal = api.Refusal
)

// The answers to [OutcomeUnknown], for Repair.Outcome.
const (
	OutcomeDone    = api.OutcomeDone
	OutcomeNotDone = api.OutcomeNotDone
)

// The operations.
const (
	Goto        = contract.Goto
	NewTab      = contract.NewTab
	Back        = contract.Back
	Forward     = contract.Forward
	Reload      = contract.Reload
	CloseTab    = contract.CloseTab
	SwitchTab   = contract.SwitchTab
	Click       = contract.Click
	DoubleClick = contract.DoubleClick
	RightClick  = contract.RightClick
	Hover       = contract.Hover
	Fill        = contract.Fill
	Type        = contract.Type
	Select      = contract.Select
	Check       = contract.Check
	Uncheck     = contract.Uncheck
	Press       = contract.Press
	Scroll      = contract.Scroll
	Drag        = contract.Drag
	Upload      = contract.Upload
	Download    = contract.Download
	Read        = contract.Read
	Wait        = contract.Wait
	Screenshot  = contract.Screenshot
	Export      = contract.Export
	Logs        = contract.Logs
	Viewport    = contract.Viewport
	Achieve     = contract.Achieve
	SwitchTo    = contract.SwitchTo
	CloseWindow = contract.CloseWindow
)

// The operations that hold other steps; see [Block].
const (
	ForEach = contract.ForEach
	Repeat  = contract.Repeat
)

// Block returns a [ForEach] or a [Repeat] with the steps that it holds, to be added to a contract's.
func Block(head Step, body ...Step) []Step { return contract.Block(head, body...) }

// The effects.
const (
	None      = contract.None
	Local     = contract.Local
	Submit    = contract.Submit
	Send      = contract.Send
	Publish   = contract.Publish
	Pay       = contract.Pay
	Delete    = contract.Delete
	Overwrite = contract.Overwrite
	Account   = contract.Account
)

// The states.
const (
	Completed         = api.Completed
	Failed            = api.Failed
	Escalated         = api.Escalated
	NeedsConfirmation = api.NeedsConfirmation
	Paused            = api.Paused
	Blocked           = api.Blocked
	Cancelled         = api.Cancelled
	Running           = api.Running
)

// The reasons.
const (
	SuccessNotMet     = api.SuccessNotMet
	DriverLost        = api.DriverLost
	JournalFailed     = api.JournalFailed
	InternalError     = api.InternalError
	InputNeeded       = api.InputNeeded
	AmbiguousTarget   = api.AmbiguousTarget
	TargetNotFound    = api.TargetNotFound
	NotActionable     = api.NotActionable
	ValueRejected     = api.ValueRejected
	NavigationFailed  = api.NavigationFailed
	ExpectationFailed = api.ExpectationFailed
	OutcomeUnknown    = api.OutcomeUnknown
	DialogOpen        = api.DialogOpen
	ModelUnavailable  = api.ModelUnavailable
	EffectNotAllowed  = api.EffectNotAllowed
	Requested         = api.Requested
	CallerGone        = api.CallerGone
	UserTakeover      = api.UserTakeover
	OutOfScope        = api.OutOfScope
	StopCondition     = api.StopCondition
	PauseCondition    = api.PauseCondition
	NoProgress        = api.NoProgress
	BudgetSpent       = api.BudgetSpent
	CancelRequested   = api.CancelRequested
)
