package contract

import (
	"encoding/json"
	"slices"
)

// Outputs lists the names that the steps read into, in order.
func (c *Contract) Outputs() (names []string) {
	steps := slices.Concat(c.Steps, c.Whenever)
	for i := 0; i < len(steps); i++ {
		if name := steps[i].As; name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
		if steps[i].Gathers() {
			i = Past(steps, i) - 1
		}
	}
	return names
}

// Undeclared lists each {{name}} that is neither a declared input nor read by a step.
func (c *Contract) Undeclared() (names []string) {
	rest := *c
	rest.Inputs = nil
	text, _ := json.Marshal(rest) // a contract always has a JSON form
	steps := slices.Concat(c.Steps, c.Whenever)
	for _, found := range Placeholder.FindAllSubmatch(text, -1) {
		name := string(found[1])
		_, ofItem := OfItem(name)
		read := slices.ContainsFunc(steps, func(s Step) bool { return s.As == name || (ofItem && s.Op == ForEach) })
		if _, declared := c.Inputs[name]; !declared && !read && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
