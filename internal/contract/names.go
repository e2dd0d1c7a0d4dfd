package contract

import (
	"encoding/json"
	"slices"
)

// Outputs lists the names that the steps read into, in order.
func (c *Contract) Outputs() (names []string) {
	for _, step := range slices.Concat(c.Steps, c.Whenever) {
		if step.As != "" && !slices.Contains(names, step.As) {
			names = append(names, step.As)
		}
	}
	return names
}

// Undeclared lists each {{name}} that is neither a declared input nor read by a step.
func (c *Contract) Undeclared() (names []string) {
	rest := *c
	rest.Inputs = nil
	text, _ := json.Marshal(rest) // a contract always has a JSON form
	outputs := c.Outputs()
	for _, found := range Placeholder.FindAllSubmatch(text, -1) {
		name := string(found[1])
		if _, declared := c.Inputs[name]; !declared && !slices.Contains(outputs, name) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
