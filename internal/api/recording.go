package api

import "github.com/errand-gui/errand/internal/contract"

// A Recording asks for a person's work to be written down. Where it starts is in the request's Contract.
type Recording struct {
	// Path is the contract's file. The service writes it, so that a caller that dies loses nothing.
	Path string `json:"path"`
}

// Recorded says what a recording wrote.
type Recorded struct {
	Contract string   `json:"contract"`
	Evidence string   `json:"evidence"`
	Steps    int      `json:"steps"`
	Inputs   []string `json:"inputs"`
	Notes    []string `json:"notes,omitempty"`
}

// Replay says how a recording is replayed. It is empty for any other task.
type Replay struct {
	Strategy string `json:"strategy,omitempty"`
	// Evidence is the path of the recording's evidence, which need not exist.
	Evidence string `json:"evidence,omitempty"`
}

// A Mend is a better target for a step of a recording.
type Mend struct {
	// Step counts from 1, and Key is target, in or to.
	Step int             `json:"step"`
	Key  string          `json:"key"`
	From contract.Target `json:"from"`
	To   contract.Target `json:"to"`
}

// CallInstruct has the text model rewrite the request's contract, and runs nothing.
const CallInstruct Call = "instruct"
