package choice

import "context"

// A Rewriter changes a recording's steps as an instruction says. Its answer is only a proposal.
type Rewriter interface {
	// Rewrite has the errors of [Chooser.Ask].
	Rewrite(ctx context.Context, request RewriteRequest) (Rewrite, error)
}

// A RewriteRequest is sent as it is: the caller keeps secrets out of it.
type RewriteRequest struct {
	Instruction string       `json:"instruction"`
	Goal        string       `json:"goal"`
	Inputs      []NamedValue `json:"inputs"`
	Steps       []StepLine   `json:"steps"`
}

// A StepLine is a step in plain words, with no place for a selector or a condition.
type StepLine struct {
	// From is the number of the recorded step that it is, or 0 for a new one.
	From    int    `json:"from"`
	Op      string `json:"op"`
	Control string `json:"control"`
	Row     string `json:"row"`
	Value   string `json:"value"`
}

// A NamedValue is an input.
type NamedValue struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// A Rewrite is all the steps, and the inputs that change.
type Rewrite struct {
	Inputs []NamedValue `json:"inputs"`
	Steps  []StepLine   `json:"steps"`
	// Refusal says why the instruction cannot be followed, if it cannot.
	Refusal string `json:"refusal"`
}
