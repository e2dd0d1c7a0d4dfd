package api

import (
	"crypto/rand"
	"encoding/json"
	"regexp"
	"strings"
)

// CallScript is one call of a script's browser API.
var CallScript = Call[ScriptCall, json.RawMessage]{"script", "value", upToDate}

// A ScriptCall is made in a session, unless its Script names a task.
type ScriptCall struct {
	Caller  Caller `json:"caller"`
	Session string `json:"session,omitempty"`
	Script  Script `json:"script"`
}

// A Script says what a script wants done, and where.
type Script struct {
	// Task names a stopped task, whose page is meant; otherwise it is the session's.
	Task string `json:"task,omitempty"`
	// Tab is a tab's id, for an operation on one.
	Tab  string          `json:"tab,omitempty"`
	Op   string          `json:"op"`
	Args json.RawMessage `json:"args,omitempty"`
	// TimeoutMS is how long the page has to become ready for it.
	TimeoutMS int `json:"timeout_ms,omitempty"`
}

// The operations that the service does itself.
const (
	// ScriptHold keeps a session open until the caller hangs up.
	ScriptHold = "hold"
	// ScriptMask takes the session's secrets out of the text in Args.
	ScriptMask = "mask"
	// ScriptSave writes a named session's sign-ins to disk.
	ScriptSave = "save"
	// ScriptPlaces lists the open sessions, and the stopped tasks that have a page.
	ScriptPlaces = "places"
	// ScriptVisibility reads, and with Args sets, whether the session has a window.
	ScriptVisibility = "visibility"
)

// ScriptTimeout begins the refusal of a call whose time ran out. What it was waiting for follows.
const ScriptTimeout = "timeout: "

var privateSession = regexp.MustCompile(`^repl-[a-z2-7]{26}$`)

// NewPrivateSession names a session that is never saved, and ends with its REPL.
func NewPrivateSession() string { return "repl-" + strings.ToLower(rand.Text()[:26]) }

// IsPrivateSession reports whether the name came from NewPrivateSession.
func IsPrivateSession(name string) bool { return privateSession.MatchString(name) }
