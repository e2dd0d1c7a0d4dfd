package api

import "encoding/json"

const (
	// CallHost runs, resumes or cancels a task in a browser that the caller lends, for one stretch of work.
	// An earlier reply with Host set asks that browser for Value. The last has Host set if only the stretch ended.
	CallHost Call = "host"
	// CallHostAnswer answers such a reply.
	CallHostAnswer Call = "host_answer"
)

// HostBrowser stands in Options.CDP for the browser that a caller lends.
const HostBrowser = "host"

// A Host is one message about a lent browser.
type Host struct {
	// Call and StretchMS are for CallHost.
	Call      Call `json:"call,omitempty"`
	StretchMS int  `json:"stretch_ms,omitempty"`

	// Ticket names a request to the browser.
	Ticket string     `json:"ticket,omitempty"`
	Answer HostAnswer `json:"answer,omitzero"`
}

// A HostAnswer is what the lent browser returned, or threw.
type HostAnswer struct {
	Value json.RawMessage `json:"value,omitempty"`
	Error string          `json:"error,omitempty"`
}
