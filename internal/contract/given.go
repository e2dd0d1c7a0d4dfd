package contract

import (
	"fmt"
	"maps"
	"slices"

	"github.com/errand-gui/errand/internal/suggest"
)

// CheckGiven refuses an input that would change nothing, though it seems to: a declared one that nothing uses, or a slip for one.
func (c *Contract) CheckGiven(given map[string]string) error {
	if err := CheckSizes(given); err != nil {
		return err
	}
	// Goal mode may use any input.
	if len(c.Steps) == 0 || slices.ContainsFunc(c.Steps, func(s Step) bool { return s.Op == Achieve }) {
		return nil
	}
	left := slices.DeleteFunc(slices.Sorted(maps.Keys(c.Inputs)), func(name string) bool { _, ok := given[name]; return ok })
	for _, name := range slices.Sorted(maps.Keys(given)) {
		_, declared := c.Inputs[name]
		if declared && !c.mentions(name) {
			return fmt.Errorf("the input `%s` is declared, but nothing uses it, so giving it would change nothing; write {{%s}} where its text belongs", name, name)
		}
		if near := suggest.Nearest(name, left); near != "" && !declared && !c.mentions(name) {
			return fmt.Errorf("the contract does not use the input `%s`; did you mean `%s`?", name, near)
		}
	}
	return nil
}

func (c *Contract) mentions(name string) bool {
	rest := *c
	rest.Goal, rest.Inputs = "", nil // neither is ever entered
	return slices.ContainsFunc(Placeholder.FindAllSubmatch(Format(&rest), -1), func(found [][]byte) bool { return string(found[1]) == name })
}

// CheckSizes refuses an input that is too large to be entered.
func CheckSizes(given map[string]string) error {
	for name, value := range given {
		if len(value) > MaxValueBytes {
			return fmt.Errorf("input %s is over %d MiB; put it in a file, and upload that", name, MaxValueBytes>>20)
		}
	}
	return nil
}
