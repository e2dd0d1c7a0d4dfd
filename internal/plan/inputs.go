package plan

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/stop"
)

// Braces is the input that stands for "{{", since a contract has no other escape.
const Braces = "errand.braces"

// Literal returns the form of a text that expands to just that text.
func Literal(text string) string { return strings.ReplaceAll(text, "{{", "{{"+Braces+"}}") }

// Lookup gives the text of {{name}}: an earlier read, or an input.
func (p *Plan) Lookup(name string) (string, bool) {
	if name == Braces {
		return "{{", true
	}
	if column, ok := contract.OfItem(name); p.Item != nil && (ok || name == contract.InLoop) {
		text, known := p.ofItem(column)
		return text, known || !ok
	}
	if value, ok := p.Outputs[name]; ok {
		text := outputText(value)
		// What came back from the journal masked is not what was read.
		if p.read[name] || !strings.Contains(text, policy.Masked) {
			return text, true
		}
	}
	if value, ok := p.hidden[name]; ok {
		return value, true
	}
	input, ok := p.Contract.Inputs[name]
	return input.Value, ok && !input.Pending && !input.Secret
}

// input is Lookup, without what was read: nothing on a screen may widen the scope.
func (p *Plan) input(name string) (string, bool) {
	_, ofItem := contract.OfItem(name)
	if _, read := p.Outputs[name]; read || (ofItem && p.Item != nil) {
		return "", false
	}
	return p.Lookup(name)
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
	return string(Encode(value))
}

// Step fills a step's inputs in. If one is missing, it returns the step as it was, and the stop that asks for it.
func (p *Plan) Step(step contract.Step) (contract.Step, error) {
	expanded, err := step.Expand(p.Lookup)
	if err != nil {
		return step, p.needed(err)
	}
	if slices.ContainsFunc(expanded.Values, func(value string) bool { return len(value) > contract.MaxValueBytes }) {
		return step, stop.New(api.ValueRejected, "the value is over %d MiB, the most that errand enters", contract.MaxValueBytes>>20).Resume(stop.Steps.For("that upload it as a file"))
	}
	return expanded, nil
}

// Conditions fills their inputs in.
func (p *Plan) Conditions(conditions []contract.Condition) ([]contract.Condition, error) {
	expanded, err := contract.ExpandAll(conditions, p.Lookup)
	return expanded, p.needed(err)
}

// Text fills its inputs in.
func (p *Plan) Text(text string) (string, error) {
	expanded, err := contract.Expand(text, p.Lookup)
	return expanded, p.needed(err)
}

// Start is the address of the contract's start.
func (p *Plan) Start() (string, error) {
	address, err := contract.ExpandAddress(p.Contract.Start, p.Lookup)
	return address, p.needed(err)
}

// needed turns a failed substitution into a request for the input.
func (p *Plan) needed(err error) error {
	missing, ok := errors.AsType[*contract.MissingInput](err)
	if !ok {
		return err
	}
	if _, ofItem := contract.OfItem(missing.Name); ofItem && p.Item != nil {
		return p.noCell(missing)
	}
	what, input := missing.Name, p.Contract.Inputs[missing.Name]
	if input.Purpose != "" {
		what += " (" + input.Purpose + ")"
	}
	s := stop.New(api.InputNeeded, "the input %s is needed", what).Resume(stop.Input(missing.Name))
	if missing.Empty {
		s = stop.New(api.InputNeeded, "%s is empty, where some text is needed", what).Resume(stop.Input(missing.Name), stop.Steps)
	}
	if input.Secret {
		s.Kind = stop.SecretNeeded
	}
	return s
}

// TakeInputs applies a caller's inputs and variables. With strict, a missing variable is refused.
func (p *Plan) TakeInputs(given map[string]string, caller api.Caller, strict bool) error {
	inputs := maps.Clone(p.Contract.Inputs)
	if inputs == nil {
		inputs = map[string]contract.Input{}
	}
	hidden, fromVariable := maps.Clone(p.hidden), maps.Clone(p.fromVariable)
	for _, name := range slices.Sorted(maps.Keys(inputs)) {
		input := inputs[name]
		_, overridden := given[name]
		_, known := hidden[name]
		switch {
		case overridden || known || !input.Secret:
		case input.Env != "":
			if err := p.Scope.Cap.CheckEnv(input.Env); err != nil {
				return fmt.Errorf("input %s: %w", name, err)
			}
			if value := caller.Getenv(input.Env); value != "" {
				hidden[name], fromVariable[name] = value, true
			} else if strict && !input.Pending {
				return fmt.Errorf("input %s comes from the variable %s, which is not set; set it, or give the input with %s", name, input.Env, caller.Wording()(api.ArgInput, name, "…"))
			}
		case !input.Pending:
			hidden[name] = input.Value
		}
	}
	for name, value := range given {
		input := inputs[name]
		if input.Secret {
			hidden[name], fromVariable[name] = value, false
		} else {
			input.Value, input.Pending = value, false
		}
		inputs[name] = input
	}
	if err := checkSizes(given, hidden); err != nil {
		return err
	}
	seeds, secrets := maps.Clone(p.seeds), slices.Collect(maps.Values(hidden))
	for name := range given {
		delete(seeds, name)
	}
	if err := takeSeeds(inputs, hidden, seeds); err != nil {
		return err
	}
	p.Contract.Inputs, p.hidden, p.fromVariable, p.seeds = inputs, hidden, fromVariable, seeds
	for _, value := range slices.AppendSeq(secrets, maps.Values(hidden)) {
		p.Secrets.Add(value)
	}
	return nil
}

// percentEscape is how an input stands in an address.
var percentEscape = regexp.MustCompile(`%[0-9A-F]{2}`)

func unescaped(escape string) string {
	char, _ := url.PathUnescape(escape) // it is one
	return char
}

func checkSizes(given, hidden map[string]string) error {
	for name, value := range hidden {
		if len(value) > contract.MaxSecretBytes {
			return fmt.Errorf("input %s is a secret of over %d KiB; put it in a file, and upload that", name, contract.MaxSecretBytes>>10)
		}
	}
	return contract.CheckSizes(given)
}

// AllowSecrets applies the user's cap to each secret in a text that is about to go to an address.
func (p *Plan) AllowSecrets(text, address string) error {
	for name, value := range p.hidden {
		if value == "" || !strings.Contains(text+" "+percentEscape.ReplaceAllStringFunc(text, unescaped), value) {
			continue
		}
		// A contract chooses its inputs' names, so a variable is bound by its own.
		if err := p.Scope.Cap.CheckSecret(cmp.Or(p.Contract.Inputs[name].Env, name), policy.Origin(address), p.fromVariable[name]); err != nil {
			return err
		}
	}
	return nil
}
