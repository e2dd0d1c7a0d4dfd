package api

import "github.com/errand-gui/errand/internal/contract"

// The calls about recordings.
var (
	// CallRecord's progress gives an id, by which CallRecordEnd ends it.
	CallRecord    = Call[Recording, Recorded]{"record", "recorded", upToDate}
	CallRecordEnd = Call[Task, None]{"record_end", "value", onlyRunning}
	// CallInstruct has the text model rewrite a contract, and runs nothing.
	CallInstruct = Call[Instruction, contract.Contract]{"instruct", "rewritten", upToDate}
)

// A Recording asks for a person's work to be written down.
type Recording struct {
	Caller Caller `json:"caller"`
	// Contract says where it starts.
	Contract contract.Contract `json:"contract"`
	// Path is the contract's file. The service writes it, so that a caller that dies loses nothing.
	Path string `json:"path"`
}

// An Instruction says how a run's contract is to be different.
type Instruction struct {
	Run
	Text string `json:"instruction"`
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
	// HadEvidence is set by the service. A task that began with its evidence does not go on without.
	HadEvidence bool `json:"had_evidence,omitempty"`
}

// A Mend is a better target for a step of a recording.
type Mend struct {
	// Step counts from 1, and Key is target, in or to.
	Step int             `json:"step"`
	Key  string          `json:"key"`
	From contract.Target `json:"from"`
	To   contract.Target `json:"to"`
}
