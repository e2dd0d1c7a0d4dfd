// Package plan holds what a task was asked to do: its contract, scope, inputs and secrets.
//
// [Plan.Stored] is the form that the journal may keep, which has no secret.
package plan

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/ui"
)

// Given is what the caller gave. It changes only when the task is resumed or reads something.
type Given struct {
	Contract contract.Contract `json:"contract"`
	// Dir is where relative paths start. Folder and Agent are those of the first caller.
	Dir     string         `json:"dir"`
	Folder  string         `json:"folder"`
	Agent   bool           `json:"agent,omitempty"`
	Options api.Options    `json:"options,omitzero"`
	Outputs map[string]any `json:"outputs,omitempty"`
	// Columns has the order of the keys of each output that is a table.
	Columns map[string][]string `json:"columns,omitempty"`
	// Places are the programs and windows that the contract named when it was first given. Later steps cannot add to them.
	Places []contract.Place `json:"places,omitempty"`
}

// A Plan is what was given, with what is never stored.
type Plan struct {
	Given
	Scope        policy.Scope
	Secrets      policy.Secrets
	hidden       map[string]string // the secret inputs
	fromVariable map[string]bool   // those of them that a variable gave
	read         map[string]bool   // the outputs that were read by this process
	journalled   map[string]bool   // those that the journal has apart from the plan
	seeds        map[string]seed   // of the inputs that are one-time codes
	// Item is that of the innermost loop, or nil. CodesTaken counts the one-time codes that steps have been given.
	Item       *ui.Item
	CodesTaken int
}

// New makes a plan from a caller's request, or says why it is refused.
func New(request api.Run, limits policy.Cap) (*Plan, error) {
	given := Given{Contract: *request.Contract, Dir: request.Dir, Options: request.Options, Folder: request.Caller.Folder, Agent: request.Caller.Agent}
	for _, place := range given.Contract.Places() {
		if place.OnDesktop() {
			given.Places = append(given.Places, withoutArguments(place))
		}
	}
	p := Of(given)
	p.Scope.Cap = limits
	if err := p.TakeInputs(request.Inputs, request.Caller, true); err != nil {
		return nil, err
	}
	p.HidePasswords()
	if file, err := p.Text(p.Contract.Browser.Trust); err == nil && file != "" {
		if _, err := readCertificates(p.Dir, file, limits); err != nil {
			return nil, err
		}
	}
	for _, origin := range p.Scope.Origins {
		if err := policy.CheckOrigin(origin); err != nil {
			return nil, fmt.Errorf("scope.origins: %w", err)
		}
	}
	return p, nil
}

// Of makes a plan from a stored one. Its secrets and its cap come with the next call.
func Of(given Given) *Plan {
	if given.Outputs == nil {
		given.Outputs = map[string]any{}
	}
	if given.Columns == nil {
		given.Columns = map[string][]string{}
	}
	return &Plan{journalled: map[string]bool{}, seeds: map[string]seed{}, Given: given, Scope: policy.Scope{Scope: given.Contract.Scope, Dir: given.Dir}, hidden: map[string]string{}, fromVariable: map[string]bool{}, read: map[string]bool{}}
}

// Stored is the plan as the journal may hold it.
func (p *Plan) Stored() []byte {
	given := p.Given
	given.Outputs, given.Columns = p.storedOutputs()
	inputs, scope := maps.Clone(given.Contract.Inputs), given.Contract.Scope
	for name, input := range inputs {
		if input.Secret || p.Secrets.In(input.Value) {
			input.Value, input.Pending = "", input.Env == "" || input.Pending
			inputs[name] = input
		}
	}
	given.Contract = WithReferences(p, given.Contract)
	scope.Origins = given.Contract.Scope.Origins
	given.Contract.Inputs, given.Contract.Scope = inputs, scope
	return Encode(given)
}

// Digest stands for the contract and its inputs, for an idempotency key. It has nothing of the
// secrets: any part of a hash would let a short one be found by trying.
func (p *Plan) Digest() string {
	var given Given
	_ = json.Unmarshal(p.Stored(), &given) // it was just encoded
	return fmt.Sprintf("%x", sha256.Sum256(Encode(given.Contract)))
}

// SecretsDigest stands for the secret inputs. It must never be stored.
func (p *Plan) SecretsDigest() [sha256.Size]byte {
	secrets := maps.Clone(p.hidden)
	for name, s := range p.seeds {
		secrets[name] = s.secret
	}
	return sha256.Sum256(Encode(secrets))
}

// Encode is for errand's own plain types, which always have a JSON form.
func Encode(value any) []byte {
	data, err := json.Marshal(value)
	if err != nil {
		panic(fmt.Sprintf("encoding %T: %v", value, err))
	}
	return data
}

// Limits is a budget with its defaults filled in.
type Limits struct{ Seconds, Steps, ModelCalls int }

const defaultSeconds, defaultSpareSteps, defaultModelCalls = 180, 60, 60

// Limits returns the task's budget.
func (p *Plan) Limits() Limits {
	or := func(limit *int, fallback int) int {
		if limit == nil {
			return fallback
		}
		return *limit
	}
	b := p.Contract.Budget
	return Limits{or(b.Seconds, defaultSeconds), or(b.Steps, len(p.Contract.Steps)+defaultSpareSteps), or(b.ModelCalls, defaultModelCalls)}
}

// StartTime is the time for the first load, which has no step of its own to set it.
func (p *Plan) StartTime() time.Duration {
	const wakingServer = 30 * time.Second
	if steps := p.Contract.Steps; len(steps) > 0 {
		return max(steps[0].Timeout, p.Contract.Timeout, wakingServer)
	}
	return max(p.Contract.Timeout, wakingServer)
}

// DefaultOrigins gives a contract that lists no origins those of its start, or of the page here. It reports whether it did.
func (p *Plan) DefaultOrigins(start, here string) bool {
	if p.Contract.Scope.Origins != nil {
		return false
	}
	if start != "" && start[0] != '/' {
		here, _ = policy.Resolve("", start) // a bad one is reported when it is used
	}
	p.Contract.Scope.Origins = append(policy.DefaultOrigins(here), policy.SwitchOrigins(&p.Contract, p.input)...)
	return true
}

// ExpandOrigins brings the scope up to date. The journal keeps a secret origin
// as a reference, which only an input may fill, never what a page showed.
func (p *Plan) ExpandOrigins() error {
	origins := make([]string, len(p.Contract.Scope.Origins))
	for i, origin := range p.Contract.Scope.Origins {
		var err error
		origins[i], err = contract.Expand(origin, func(name string) (string, bool) {
			value, ok := p.hidden[name]
			return value, ok
		})
		if err != nil {
			return p.needed(err)
		}
	}
	p.Scope.Origins = origins
	return nil
}

// Names reports whether the contract, as first given, names a place.
func (p *Plan) Names(place contract.Place) bool {
	place = withoutArguments(place)
	_, err := place.Expand(p.input)
	return err == nil && slices.ContainsFunc(p.Places, func(named contract.Place) bool { return named.String() == place.String() })
}

func withoutArguments(p contract.Place) contract.Place {
	p.Launch = p.Launch[:min(1, len(p.Launch))]
	return p
}
