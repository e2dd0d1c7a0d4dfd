package api

import (
	"encoding/json"
	"runtime"
	"strings"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/ui"
)

// A Call is what a request asks for.
type Call string

// The calls.
const (
	CallRun      Call = "run"
	CallResume   Call = "resume"
	CallStatus   Call = "status" // of TaskID, or of the latest tasks
	CallPause    Call = "pause"
	CallCancel   Call = "cancel"
	CallTimeline Call = "timeline"
	CallObserve  Call = "observe"
	CallWindows  Call = "windows"
	CallLogin    Call = "login"
	CallRecord   Call = "record" // with TaskID, it ends that recording
	CallHealth   Call = "health"
	CallStop     Call = "stop"
	// CallRetire ends the service only if that loses nothing.
	CallRetire Call = "retire"
)

// A Request is the one message that a client sends on a connection. Closing
// the connection before the last reply means that the caller is gone.
type Request struct {
	Call   Call   `json:"call"`
	Caller Caller `json:"caller"`
	TaskID string `json:"task_id,omitempty"`

	Contract *contract.Contract `json:"contract,omitempty"`
	// Dir is where the contract's relative paths start.
	Dir     string            `json:"dir,omitempty"`
	Inputs  map[string]string `json:"inputs,omitempty"`
	Options Options           `json:"options,omitzero"`
	Repair  Repair            `json:"repair,omitzero"`

	Record *Recording `json:"record,omitempty"`
	// Instruction is for CallInstruct.
	Instruction string `json:"instruction,omitempty"`

	// URL and Session are for observe and login; Tokens is observe's budget.
	URL     string `json:"url,omitempty"`
	Session string `json:"session,omitempty"`
	Tokens  int    `json:"tokens,omitempty"`
	// Window is text in the title of a desktop window to observe.
	Window string `json:"window,omitempty"`
	// Find keeps an observation to the controls with these words.
	Find string `json:"find,omitempty"`

	Script *Script `json:"script,omitempty"`
	Host   *Host   `json:"host,omitempty"`
}

// A Caller is what a call brings of its own surroundings. It is never stored.
type Caller struct {
	Folder string   `json:"folder"`
	Env    []string `json:"env"`
	// Agent is set over MCP, where the user's cap has its safe defaults.
	Agent bool `json:"agent,omitempty"`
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
	Outcome string           `json:"outcome,omitempty"`
	Dialog  *contract.Dialog `json:"dialog,omitempty"`
	// Steps, if not nil, replace the one that stopped; with Rest, all that remain.
	Steps        []contract.Step `json:"steps,omitzero"`
	Rest         bool            `json:"rest,omitempty"`
	AllowOrigins []string        `json:"allow_origins,omitempty"`
	Budget       contract.Budget `json:"budget,omitzero"`
}

// Plain reports whether the caller asks only for another look.
func (r Repair) Plain() bool {
	return r.Pick == "" && !r.Confirm && r.Outcome == "" && r.Dialog == nil && r.Steps == nil && !r.Rest &&
		len(r.AllowOrigins) == 0 && r.Budget == contract.Budget{}
}

// A Reply is one message from the service. All but the last have only TaskID or Event.
type Reply struct {
	Last bool `json:"last,omitempty"`
	// TaskID comes as soon as a task exists, before it acts.
	TaskID string `json:"task_id,omitempty"`
	Event  *Event `json:"event,omitempty"`

	// Lane names a lane that has opened. NoLane means that the request's is gone, and nothing was done.
	Lane   string `json:"lane,omitempty"`
	NoLane bool   `json:"no_lane,omitempty"`
	// Sent means that the task was cleared, and so may have done something irreversible.
	Sent bool `json:"sent,omitempty"`

	// Refusal is why the call was not carried out.
	Refusal string   `json:"refusal,omitempty"`
	Result  *Result  `json:"result,omitempty"`
	Results []Result `json:"results,omitempty"`
	// Goals has the goal of each of Results.
	Goals     []string           `json:"goals,omitempty"`
	Timeline  *Timeline          `json:"timeline,omitempty"`
	Recorded  *Recorded          `json:"recorded,omitempty"`
	Rewritten *contract.Contract `json:"rewritten,omitempty"`
	Outline   *Outline           `json:"outline,omitempty"`
	Windows   []ui.Window        `json:"windows,omitempty"`
	Service   *Service           `json:"service,omitempty"`
	Host      *Host              `json:"host,omitempty"`
	// Value answers a script's call.
	Value json.RawMessage `json:"value,omitempty"`
}

// An Outline is a page's controls, one a line.
type Outline struct {
	URL   string   `json:"url"`
	Title string   `json:"title"`
	Lines []string `json:"lines"`
	// LeftOut says what did not fit, or could not be read.
	LeftOut string `json:"left_out,omitempty"`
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

// A Refusal is a call that was not carried out: nothing ran.
type Refusal struct{ Message string }

func (r *Refusal) Error() string { return r.Message }
