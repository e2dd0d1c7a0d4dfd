package match

import (
	"cmp"
	"slices"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/ui"
)

// Alias returns a target's words, and what a condition needs in their place to find the node that they
// were taken for. That is nothing if the words are its name.
func Alias(written contract.Target, n *ui.Node) (words string, alias contract.Target) {
	if fit, _ := (Spec{Target: written, Strict: true}).fit(n); fit != 0 {
		return wordsIn(written), alias
	}
	if alias.Name = n.Title(); alias.Name == "" && len(n.Keys) > 0 {
		alias.ID = n.Keys[0]
	}
	return wordsIn(written), alias
}

// WithAliases returns conditions in which words that find nothing stand for the control that a step took them for.
func WithAliases(snap *ui.Snapshot, conditions []contract.Condition, aliases map[string]contract.Target) []contract.Condition {
	if len(aliases) == 0 {
		return conditions
	}
	conditions = slices.Clone(conditions)
	for i := range conditions {
		c := &conditions[i]
		use := map[bool]Use{true: Checking, false: Anything}[c.Checked != nil]
		for _, t := range []**contract.Target{&c.Exists, &c.Absent, &c.In} {
			if *t == nil {
				continue
			}
			// A label or a heading with those words is not the field that has the value.
			only := func(n *ui.Node) bool { return c.Value == nil || n.Field != "" }
			if alias, ok := aliases[wordsIn(**t)]; ok && len(Find(snap, Spec{Target: **t, Use: use, Strict: true, Only: only}).Nodes) == 0 {
				*t = &contract.Target{Name: alias.Name, ID: cmp.Or(alias.ID, (*t).ID), Within: (*t).Within, Nth: (*t).Nth}
			}
		}
		if c.Not != nil {
			c.Not = &WithAliases(snap, []contract.Condition{*c.Not}, aliases)[0]
		}
		c.Any = WithAliases(snap, c.Any, aliases)
	}
	return conditions
}
