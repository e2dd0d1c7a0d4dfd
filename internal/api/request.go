package api

import (
	"context"
	"runtime"
	"strings"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/ui"
)

// The calls about tasks and pages. Arguments that have a Caller get it from the client.
var (
	// CallRun and CallResume answer when the task stops; [Client.Follow] makes them.
	CallRun      = Call[Run, Result]{"run", "result", upToDate}
	CallResume   = Call[Resume, Result]{"resume", "result", anyAge}
	CallStatus   = Call[Task, Result]{"status", "result", anyAge}
	CallPause    = Call[Task, Result]{"pause", "result", anyAge}
	CallCancel   = Call[Task, Result]{"cancel", "result", anyAge}
	CallTimeline = Call[Task, Timeline]{"timeline", "timeline", anyAge}
	CallLatest   = Call[Listing, []Listed]{"latest", "tasks", anyAge}
	CallObserve  = Call[Look, Outline]{"observe", "outline", upToDate}
	CallWindows  = Call[Look, []ui.Window]{"windows", "windows", upToDate}
	// CallForget answers with how many things it has forgotten.
	CallForget = Call[Forget, int64]{"forget", "value", upToDate}
	// CallLogin shows a session's window until it is closed or the caller hangs up. CallLoginSaved then waits for the session's file.
	CallLogin      = Call[Look, None]{"login", "value", upToDate}
	CallLoginSaved = Call[Look, None]{"login_saved", "value", upToDate}
)

// The calls about the service itself. CallRetire ends it only if no task is running.
var (
	CallHealth = Call[None, Service]{"health", "service", onlyRunning}
	CallStop   = Call[None, Service]{"stop", "service", onlyRunning}
	CallRetire = Call[None, Service]{"retire", "service", onlyRunning}
)

// A Task names one.
type Task struct {
	ID     string `json:"task_id"`
	Caller Caller `json:"caller,omitzero"`
}

// A Listing asks for the latest tasks that its caller may know of.
type Listing struct {
	Caller Caller `json:"caller,omitzero"`
}

// A Forget drops what has been learned of an origin, or without one, of all.
type Forget struct {
	Origin string `json:"origin,omitempty"`
}

// A Listed task is one of the latest.
type Listed struct {
	Result Result `json:"result"`
	Goal   string `json:"goal"`
}

// A Run asks for a new task.
type Run struct {
	Caller   Caller             `json:"caller"`
	Contract *contract.Contract `json:"contract"`
	// Dir is where the contract's relative paths start.
	Dir     string            `json:"dir,omitempty"`
	Inputs  map[string]string `json:"inputs,omitempty"`
	Options Options           `json:"options,omitzero"`
}

// A Resume asks a task that has stopped to go on.
type Resume struct {
	Caller  Caller            `json:"caller"`
	TaskID  string            `json:"task_id"`
	Inputs  map[string]string `json:"inputs,omitempty"`
	Options Options           `json:"options,omitzero"`
	Repair  Repair            `json:"repair,omitzero"`
}

// Work is a [Run] or a [Resume].
type Work interface {
	// Task is the id of the task, if it exists already.
	Task() string
	send(ctx context.Context, c *Client, lane string, watch func(Progress)) (Result, error)
}

// Task is empty, as the service gives the id.
func (Run) Task() string { return "" }

// Task is TaskID.
func (r Resume) Task() string { return r.TaskID }

func (r Run) send(ctx context.Context, c *Client, lane string, watch func(Progress)) (Result, error) {
	r.Options.Lane = lane
	return CallRun.Watch(ctx, c, r, watch)
}

func (r Resume) send(ctx context.Context, c *Client, lane string, watch func(Progress)) (Result, error) {
	r.Options.Lane = lane
	return CallResume.Watch(ctx, c, r, watch)
}

// A Look is at a page or a window, outside any task.
type Look struct {
	Caller  Caller  `json:"caller"`
	URL     string  `json:"url,omitempty"`
	Session string  `json:"session,omitempty"`
	Options Options `json:"options,omitzero"`
	// Task is a stopped task, whose page to look at.
	Task string `json:"task_id,omitempty"`
	// Window is text in the title of a desktop window.
	Window string `json:"window,omitempty"`
	// Find keeps the outline to the controls with these words, and Tokens is its budget.
	Find   string `json:"find,omitempty"`
	Tokens int    `json:"tokens,omitempty"`
	// Picture asks for Outline.Picture.
	Picture bool `json:"picture,omitempty"`
}

// A Caller is what a call brings of its own surroundings. It is never stored.
type Caller struct {
	Folder string   `json:"folder"`
	Env    []string `json:"env"`
	// Agent is set over MCP, where the user's cap has its safe defaults.
	Agent bool `json:"agent,omitempty"`
	// StretchMS is how long a caller that lends its browser can do so.
	StretchMS int `json:"stretch_ms,omitempty"`
}

// Lookup reads one of the caller's variables.
func (c Caller) Lookup(name string) (string, bool) {
	for _, entry := range c.Env {
		if key, value, _ := strings.Cut(entry, "="); key == name || (runtime.GOOS == "windows" && strings.EqualFold(key, name)) {
			return value, true
		}
	}
	return "", false
}

// Getenv is Lookup, for code that wants the shape of os.Getenv.
func (c Caller) Getenv(name string) string {
	value, _ := c.Lookup(name)
	return value
}

// Options say where and how a task runs.
type Options struct {
	Headed bool   `json:"headed,omitempty"`
	CDP    string `json:"cdp,omitempty"`
	// Tab gives the task one of the user's own tabs, by text in its title or address.
	Tab     string `json:"tab,omitempty"`
	Chooser string `json:"chooser,omitempty"`
	// Link is set by the service, for a call that lends its browser.
	Link string `json:"-"`
	// Lane is the [Lane] to run in.
	Lane   string `json:"lane,omitempty"`
	Replay Replay `json:"replay,omitzero"`
	// Screenshots asks for a picture after every step.
	Screenshots bool `json:"screenshots,omitempty"`
}

// The answers to an unknown outcome.
const (
	OutcomeDone    = "done"
	OutcomeNotDone = "not-done"
)

// A Repair is what a caller gives when it resumes a task.
type Repair struct {
	Pick    string           `json:"pick,omitempty"`
	Confirm bool             `json:"confirm,omitempty"`
	Accept  bool             `json:"accept,omitempty"`
	Skip    bool             `json:"skip,omitempty"` // leaves out the item of a loop
	Outcome string           `json:"outcome,omitempty"`
	Dialog  *contract.Dialog `json:"dialog,omitempty"`
	// Before is done first, and then the step that stopped is tried again.
	Before []contract.Step `json:"before,omitempty"`
	// Success takes the place of the contract's.
	Success []contract.Condition `json:"success,omitempty"`
	// Steps, if not nil, replace the one that stopped; with Rest, all that remain.
	Steps        []contract.Step `json:"steps,omitzero"`
	Rest         bool            `json:"rest,omitempty"`
	AllowOrigins []string        `json:"allow_origins,omitempty"`
	Budget       contract.Budget `json:"budget,omitzero"`
}

// HasSteps reports whether the repair changes the steps that are to come.
func (r Repair) HasSteps() bool { return r.Steps != nil || len(r.Before) > 0 }

// Plain reports whether the caller asks only for another look.
func (r Repair) Plain() bool {
	return r.Pick == "" && !r.Confirm && !r.Accept && !r.Skip && r.Outcome == "" && r.Dialog == nil && !r.HasSteps() && !r.Rest && len(r.Success) == 0 &&
		len(r.AllowOrigins) == 0 && r.Budget == contract.Budget{}
}

// An Outline is a page's controls, one a line.
type Outline struct {
	URL   string   `json:"url"`
	Title string   `json:"title"`
	Lines []string `json:"lines"`
	// LeftOut says what did not fit, or could not be read.
	LeftOut string `json:"left_out,omitempty"`
	// Picture is a PNG without secrets, if one was asked for and could be had.
	Picture []byte `json:"picture,omitempty"`
}

// String is the outline as a model or a person reads it.
func (o Outline) String() string {
	text := o.Title + "\n" + o.URL + "\n" + strings.Join(o.Lines, "\n")
	if o.LeftOut != "" {
		text += "\nleft out: " + o.LeftOut
	}
	return text
}

// Service describes a running service.
type Service struct {
	PID        int    `json:"pid"`
	Version    string `json:"version"`
	Running    int    `json:"running"`
	Kept       int    `json:"kept"`
	Browsers   []int  `json:"browser_pids"`
	Goroutines int    `json:"goroutines"`
	HeapBytes  uint64 `json:"heap_bytes"`
}
