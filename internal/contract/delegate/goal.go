package delegate

import (
	"maps"
	"slices"

	"github.com/errand-gui/errand/internal/contract"
)

// readGoal checks the rules of `mode: goal`, which becomes errand's own goal mode.
func (m *importer) readGoal(o, options record) {
	o.list("steps", 0, 0)
	if !m.c.Browser.Attach || m.c.Scope.Labels != nil {
		o.fail("mode", "goal mode needs `connection: official_chrome` and `observation_policy: public_ui`")
	}
	m.offered = []string{}
	for _, item := range options.list("input_refs", 0, 12) {
		m.offered = append(m.offered, item.Text)
		if _, d := m.input(item); d.path || d.secret {
			m.r.Fail(item, "goal mode enters only text that is not sensitive; remove this input from the list")
		}
	}
	if !options.has("search_submit_ref") {
		// Without it no key is pressed, and so no search is sent.
		m.c.Scope.Actions = slices.DeleteFunc(m.c.Scope.Actions, func(op contract.Op) bool { return op == contract.Press })
	} else if _, d := m.input(options.fields["search_submit_ref"]); d.at.Node != nil && (d.text != "Enter" || !d.known() || !slices.Contains(m.actions, "key")) {
		options.fail("search_submit_ref", "it must name an input whose value is Enter, and needs `key` in scope.actions")
	}
	// Goal mode may enter any input that it is given.
	for _, name := range slices.Sorted(maps.Keys(m.declared)) {
		if d := m.declared[name]; d.known() && m.withheld(name) {
			delete(m.c.Inputs, name)
		} else if m.withheld(name) && !d.captured {
			m.r.Fail(d.at, "in goal mode a pending or sensitive input must be one of `input_refs`; give it a value, or remove it")
		}
	}
}

// withheld reports whether goal mode is to be kept from an input, whose text then stands in the conditions.
func (m *importer) withheld(name string) bool {
	return m.offered != nil && !slices.Contains(m.offered, name)
}
