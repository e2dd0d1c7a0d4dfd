// Package choice is what errand may ask a model: closed questions, answered
// with probabilities. An answer is only ever an index among the options given,
// or "none"; it never becomes a selector, a URL or code.
package choice

import (
	"context"
	"time"
)

// A Control is one candidate, as a model sees it. It never holds a field's value.
type Control struct {
	Role    string `json:"role"`
	Name    string `json:"name"`
	Context string `json:"context,omitempty"`
}

// A Want asks which control a caller meant, on the ladder's last rung.
type Want struct {
	// Op is the operation as a step spells it: click, fill, select, check, uncheck…
	Op string
	// Words is what the caller wrote, such as "log out".
	Words string
	Among []Control
	// Backed lists, by index, the controls for which a sign other than meaning speaks, such as a field's type.
	// The local model picks no other.
	Backed []int
}

// A Pick is the answer to a Want.
type Pick struct {
	// Index is the chosen control in Want.Among, or -1 when none is sure enough.
	Index int
	// Probabilities has one entry per control, then one for "none".
	Probabilities []float64
	// Unmeasured is set when the model gave no probabilities, so that nobody knows how sure it is.
	Unmeasured bool
	// By names the chooser that decided: vocabulary, local, jev or openai.
	By string
	// Calls lists the model calls made, failed ones too. The vocabulary makes none.
	Calls []Call
}

// A Call is the record of one request to a model.
type Call struct {
	Model        string        `json:"model"`
	InputTokens  int           `json:"input_tokens"`
	OutputTokens int           `json:"output_tokens"`
	CostUSD      float64       `json:"cost_usd"`
	Latency      time.Duration `json:"latency"`
	// Warning is for the user, such as another version answering than the pinned one.
	Warning string `json:"warning,omitempty"`
	Error   string `json:"error,omitempty"`
}

// A Picker chooses a control by meaning, and applies its own threshold.
type Picker interface {
	// Pick never acts. With an error, the Pick still lists the calls made.
	Pick(ctx context.Context, want Want) (Pick, error)
}
