package api

import "encoding/json"

// The calls that work on a task in a browser that the caller lends, for one stretch of work.
// Their progress has questions for that browser, each of which CallHostAnswer answers.
var (
	CallHostRun    = Call[Run, Stretch]{"host_run", "stretch", upToDate}
	CallHostResume = Call[Resume, Stretch]{"host_resume", "stretch", upToDate}
	CallHostCancel = Call[Resume, Stretch]{"host_cancel", "stretch", upToDate}
	CallHostAnswer = Call[HostAnswer, None]{"host_answer", "value", onlyRunning}
)

// HostBrowser stands in Options.CDP for the browser that a caller lends.
const HostBrowser = "host"

// A Stretch is how one ended.
type Stretch struct {
	Result
	// More means that only the stretch is over, and not the task.
	More bool `json:"more,omitempty"`
}

// A HostQuestion is a request to the lent browser.
type HostQuestion struct {
	Ticket  string          `json:"ticket"`
	Request json.RawMessage `json:"request"`
}

// A HostAnswer is what the lent browser returned, or threw.
type HostAnswer struct {
	Ticket string          `json:"ticket"`
	Value  json.RawMessage `json:"value,omitempty"`
	Error  string          `json:"error,omitempty"`
}
