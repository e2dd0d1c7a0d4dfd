package plan

import (
	"maps"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/lexicon"
)

// HidePasswords makes a secret of what the contract's own words show to be a password.
func (p *Plan) HidePasswords() {
	for _, step := range slices.Concat(p.Contract.Steps, p.Contract.Whenever) {
		if t := step.Target; t != nil && types(step) && slices.ContainsFunc([]string{t.Text, t.Name, t.Describe, t.See, t.ID, t.CSS}, lexicon.NamesPassword) {
			p.HideValue(step.Values[0])
		}
	}
	for name := range p.Contract.Inputs {
		if lexicon.NamesPassword(name) {
			p.hideInput(name)
		}
	}
}

func types(step contract.Step) bool {
	return (step.Op == contract.Fill || step.Op == contract.Type) && len(step.Values) == 1 && strings.TrimSpace(step.Values[0]) != ""
}

// HideValue makes a secret of a step's value, as it is written, and returns how that is written from now on.
// One that is spelt out becomes an input, which is asked for if the task outlives its service.
func (p *Plan) HideValue(written string) string {
	if contract.HasPlaceholder(written) {
		for _, found := range contract.Placeholder.FindAllStringSubmatch(written, -1) {
			p.hideInput(found[1])
		}
		if text, err := p.Text(written); err == nil {
			p.Secrets.Add(text)
		}
		return written
	}
	name := contract.InputName("password", func(name string) bool {
		_, input := p.Contract.Inputs[name]
		return (input && p.hidden[name] != written) || slices.Contains(p.Contract.Outputs(), name)
	})
	if _, known := p.hidden[name]; !known {
		p.setInput(name, contract.Input{Value: written})
		p.hideInput(name)
	}
	reference := "{{" + name + "}}"
	for _, steps := range []*[]contract.Step{&p.Contract.Steps, &p.Contract.Whenever} {
		replaced := slices.Clone(*steps)
		for i, step := range replaced {
			if types(step) && step.Values[0] == written {
				replaced[i].Values = []string{reference}
			}
		}
		*steps = replaced
	}
	return reference
}

func (p *Plan) hideInput(name string) {
	input, declared := p.Contract.Inputs[name]
	if !declared || input.Secret || name == Braces || len(input.Value) > contract.MaxSecretBytes {
		return
	}
	if input.Secret = true; !input.Pending {
		p.hidden[name] = input.Value
		p.Secrets.Add(input.Value)
	}
	p.setInput(name, input)
}

func (p *Plan) setInput(name string, input contract.Input) {
	inputs := map[string]contract.Input{}
	maps.Copy(inputs, p.Contract.Inputs)
	inputs[name], p.Contract.Inputs = input, inputs
}
