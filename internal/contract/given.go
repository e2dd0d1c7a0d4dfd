package contract

import (
	"fmt"
	"slices"
)

// CheckGiven refuses an input that looks like a slip for a declared one, which would then run with its old value.
func (c *Contract) CheckGiven(given map[string]string) error {
	// Goal mode may use any input.
	if len(c.Steps) == 0 || slices.ContainsFunc(c.Steps, func(s Step) bool { return s.Op == Achieve }) {
		return nil
	}
	left := slices.DeleteFunc(sortedKeys(c.Inputs), func(name string) bool { _, ok := given[name]; return ok })
	for _, name := range sortedKeys(given) {
		_, declared := c.Inputs[name]
		if near := nearest(name, left); near != "" && !declared && !c.mentions(name) {
			return fmt.Errorf("the contract does not use the input `%s`; did you mean `%s`?", name, near)
		}
	}
	return nil
}

func (c *Contract) mentions(name string) bool {
	return slices.ContainsFunc(placeholder.FindAllSubmatch(Format(c), -1), func(found [][]byte) bool { return string(found[1]) == name })
}
