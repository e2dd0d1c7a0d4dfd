package engine

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/policy"
)

// A Plan is what a task was asked to do. It changes only when the task is
// resumed or reads something. Its JSON is kept in the journal, as is that of Progress.
type Plan struct {
	Contract contract.Contract `json:"contract"`
	// Dir is where relative paths start. Folder and Agent are those of the first caller.
	Dir     string         `json:"dir"`
	Folder  string         `json:"folder"`
	Agent   bool           `json:"agent,omitempty"`
	Options api.Options    `json:"options,omitzero"`
	Outputs map[string]any `json:"outputs,omitempty"`
	// Places are the programs and windows that the contract named when it was first given.
	Places []contract.Place `json:"places,omitempty"`
}

// Progress is how far a task has come. It is written with every intent and
// outcome, and is all that is known of the task after a crash.
type Progress struct {
	Started bool `json:"started,omitempty"`
	// Done counts the listed steps that are finished, and Taken all steps, listed or not.
	Done    int       `json:"done"`
	Taken   int       `json:"taken"`
	Pending *Pending  `json:"pending,omitempty"`
	Way     Way       `json:"way,omitzero"`
	Usage   api.Usage `json:"usage"`
	// Asides counts how often each `whenever` step has been done.
	Asides map[int]int `json:"asides,omitempty"`
	// Tab is the current tab, in a browser that outlives the service.
	Tab  string       `json:"tab,omitempty"`
	Desk DeskProgress `json:"desk,omitzero"`
	// Astray means that the page is a new one, not yet brought to the task's place.
	Astray bool `json:"astray,omitempty"`
	// Cleared means that Stage.Clear has been asked, and agreed.
	Cleared bool `json:"cleared,omitempty"`
	// Trail is goal mode's memory.
	Trail Trail `json:"trail,omitzero"`
	// Repairs is what a replay has found under other names.
	Repairs []api.Mend `json:"repairs,omitempty"`

	// The rest is about the step under way, or the stop that it came to.
	Reason    api.Reason                 `json:"reason,omitempty"`
	Asked     string                     `json:"asked,omitempty"` // the effect that needs confirming
	Confirmed []string                   `json:"confirmed,omitempty"`
	Offers    map[string]Offer           `json:"offers,omitempty"` // by ref
	Picked    map[string]contract.Target `json:"picked,omitempty"` // by slot
	Origin    string                     `json:"origin,omitempty"` // that was out of scope
}

// Pending is a step whose action may have been sent, and whose outcome has not been seen.
type Pending struct {
	Move Move `json:"move"`
	// Once means that it may not be sent again.
	Once bool `json:"once,omitempty"`
	// Reached means that the input was seen to arrive.
	Reached bool `json:"reached,omitempty"`
	// Effect is the declared one, or the one that a loosely named control signalled.
	Effect contract.Effect `json:"effect,omitempty"`
	// Before is hashes of the evidence by which its expect held before the action.
	Before []string `json:"before,omitempty"`
	// Load is the navigation that was the latest before the action.
	Load int64 `json:"load,omitempty"`
	// Blind means that the page went on for a time with nobody watching its requests.
	Blind bool `json:"blind,omitempty"`
	// Failure is a writing request that failed. No later look can make up for it.
	Failure string `json:"failure,omitempty"`
	// Script is set once a script has acted on the page since the task stopped.
	Script *Scripted `json:"script,omitempty"`
}

// An Offer is a candidate that the caller may pick.
type Offer struct {
	// Slot is the part of the step that it would fill: target, in, to, or an option.
	Slot   string          `json:"slot"`
	Name   string          `json:"name,omitempty"`
	Target contract.Target `json:"target"`
}

// A Move is one step that a strategy proposes, before inputs are substituted.
type Move struct {
	Step contract.Step `json:"step"`
	// Label names it in results: an id, or a number.
	Label any `json:"label"`
	// Listed means that it is the contract's next step.
	Listed bool `json:"listed,omitempty"`
	// Loose means that the caller did not name its control.
	Loose bool `json:"loose,omitempty"`
	// Chosen is set by [Scene.Propose].
	Chosen *Chosen `json:"chosen,omitempty"`
}

// stored is the plan as the journal may hold it.
func (t *Task) stored() []byte {
	plan := t.plan
	plan.Outputs, _ = t.secrets.MaskValue(plan.Outputs).(map[string]any)
	plan.Contract.Inputs = maps.Clone(plan.Contract.Inputs)
	for name, input := range plan.Contract.Inputs {
		if input.Secret || t.secrets.In(input.Value) {
			input.Value, input.Pending = "", input.Env == "" || input.Pending
			plan.Contract.Inputs[name] = input
		}
	}
	// A secret that the contract also spells out is kept as a reference to its input.
	inputs, scope := plan.Contract.Inputs, plan.Contract.Scope
	plan.Contract = withReferences(plan.Contract, t.hidden)
	scope.Origins = plan.Contract.Scope.Origins
	plan.Contract.Inputs, plan.Contract.Scope = inputs, scope
	return encode(plan)
}

// Digest stands for the contract and its inputs, for an idempotency key. Of the
// secrets it keeps two bytes: enough to notice a change, too few to find them by.
func (t *Task) Digest() string {
	var plan Plan
	_ = json.Unmarshal(t.stored(), &plan) // it was just encoded
	return fmt.Sprintf("%x-%.2x", sha256.Sum256(encode(plan.Contract)), sha256.Sum256(encode([]any{plan.Contract.Key, t.hidden})))
}

// shortestSpelt keeps a very short secret from being found in every word.
const shortestSpelt = 6

func withReferences[T any](value T, secrets map[string]string) T {
	var pairs []string
	for name, secret := range secrets {
		if len(secret) >= shortestSpelt {
			pairs = append(pairs, secret, "{{"+name+"}}")
		}
	}
	if pairs == nil {
		return value
	}
	replacer := strings.NewReplacer(pairs...)
	var walk func(any) any
	walk = func(node any) any {
		switch v := node.(type) {
		case string:
			return replacer.Replace(v)
		case []any:
			for i := range v {
				v[i] = walk(v[i])
			}
		case map[string]any:
			for key := range v {
				if !slices.Contains([]string{"op", "effect", "role", "as", "session"}, key) {
					v[key] = walk(v[key])
				}
			}
		}
		return node
	}
	var tree any
	var replaced T
	if json.Unmarshal(encode(value), &tree) != nil || json.Unmarshal(encode(walk(tree)), &replaced) != nil {
		return value
	}
	return replaced
}

// encode is for the package's own plain types, which always have a JSON form.
func encode(value any) []byte {
	data, err := json.Marshal(value)
	if err != nil {
		panic(fmt.Sprintf("encoding %T: %v", value, err))
	}
	return data
}

// lookup gives the text of {{name}}: an earlier read, or an input.
func (t *Task) lookup(name string) (string, bool) {
	if name == Braces {
		return "{{", true
	}
	if value, ok := t.plan.Outputs[name]; ok {
		text := outputText(value)
		// What came back from the journal masked is not what was read.
		if t.read[name] || !strings.Contains(text, policy.Masked) {
			return text, true
		}
	}
	if value, ok := t.hidden[name]; ok {
		return value, true
	}
	input, ok := t.plan.Contract.Inputs[name]
	return input.Value, ok && !input.Pending && !input.Secret
}

func outputText(value any) string {
	switch v := value.(type) {
	case string:
		return v
	case []any:
		texts := make([]string, len(v))
		for i, each := range v {
			texts[i] = outputText(each)
		}
		return strings.Join(texts, ", ")
	}
	return string(encode(value))
}

// takeInputs applies a caller's inputs and variables. With strict, a missing variable is refused.
func (t *Task) takeInputs(given map[string]string, caller api.Caller, strict bool) error {
	inputs := maps.Clone(t.plan.Contract.Inputs)
	if inputs == nil {
		inputs = map[string]contract.Input{}
	}
	hidden := maps.Clone(t.hidden)
	for _, name := range slices.Sorted(maps.Keys(inputs)) {
		input := inputs[name]
		_, overridden := given[name]
		_, known := hidden[name]
		switch {
		case overridden || known || !input.Secret:
		case input.Env != "":
			if err := t.scope.Cap.CheckEnv(input.Env); err != nil {
				return fmt.Errorf("input %s: %w", name, err)
			}
			if value := caller.Getenv(input.Env); value != "" {
				hidden[name] = value
			} else if strict && !input.Pending {
				return fmt.Errorf("input %s comes from the variable %s, which is not set; set it, or give the input with --input %s=…", name, input.Env, name)
			}
		case !input.Pending:
			hidden[name] = input.Value
		}
	}
	for name, value := range given {
		input := inputs[name]
		if input.Secret {
			hidden[name] = value
		} else {
			input.Value, input.Pending = value, false
		}
		inputs[name] = input
	}
	t.plan.Contract.Inputs, t.hidden = inputs, hidden
	for _, value := range hidden {
		t.secrets.Add(value)
	}
	return nil
}
