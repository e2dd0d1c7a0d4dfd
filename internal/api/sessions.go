package api

import "time"

// The calls about named sessions. Only the command line makes them.
var (
	CallSessions      = Call[None, []Session]{"sessions", "value", upToDate}
	CallDeleteSession = Call[Session, None]{"delete_session", "value", upToDate}
)

// A Session is a saved one, without its sign-ins.
type Session struct {
	Name  string    `json:"name"`
	Saved time.Time `json:"saved"`
	// Agents is set for one that an agent made, and that the user has not worked in.
	Agents bool     `json:"agents"`
	Sites  []string `json:"sites"`
}
