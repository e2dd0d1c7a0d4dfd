package delegate

import (
	"cmp"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/contract/source"
)

const targetKeys = `driver! connection tab_id url hwnd process_id executable window_title headless viewport_width viewport_height device_scale_factor`

// readSurfaces reads the named targets. Only windows can be told apart for sure once a task has changed them.
func (m *importer) readSurfaces(top record) {
	main, targets := m.c.Desktop, top.place("targets")
	m.surfaces, m.here = map[string]*contract.Place{"main": main}, "main"
	if top.has("targets") && (targets.Kind != source.MapNode || len(targets.Entries) > 7) {
		top.fail("targets", "expected an object of up to 7 targets")
	}
	for _, e := range targets.Entries {
		at := targets.Child(source.Entry{Key: m.r.Clip(e.Key), Line: e.Line, Value: e.Value})
		if _, taken := m.surfaces[e.Key]; taken {
			m.r.Fail(at, "another surface has this name; choose another")
		} else if main == nil || at.At("driver").Text != "windows" {
			top.lacks("targets", "a named surface that is no window, or goes with a browser,", "write one contract for each, or use `new_tab` and `switch_tab`")
		} else {
			m.readTarget(readRecord(m.r, at, targetKeys))
		}
		m.surfaces[e.Key], m.c.Desktop = m.c.Desktop, main
	}
	if len(targets.Entries) > 0 && len(top.list("stop_conditions", 0, 12)) > 0 {
		top.lacks("stop_conditions", "a stop condition beside named surfaces", "errand watches only the window that it is in, so remove it")
	}
}

// surfaceOf is the name of a step's or a predicate's surface.
func (m *importer) surfaceOf(o record) string {
	name := cmp.Or(o.text("surface", 1, 40), "main")
	if _, known := m.surfaces[name]; !known {
		o.fail("surface", "there is no surface %s; name it under `targets`", m.r.Show(name))
		return m.here
	}
	return name
}

// switchTo adds a step that goes to a surface, unless the task is there.
func (m *importer) switchTo(surface, before string) {
	if surface != m.here {
		m.here = surface
		m.allowAction(contract.SwitchTo)
		m.c.Steps = append(m.c.Steps, contract.Step{Op: contract.SwitchTo, ID: before + ".switch" + contract.AddedSuffix, Place: m.surfaces[surface]})
	}
}

// predicateHere reads a predicate of a step, which is about the step's own surface.
func (m *importer) predicateHere(v source.Value) contract.Condition {
	c, surface := m.predicate(v)
	if surface != m.here {
		m.r.Fail(v, "a step's predicates are about its own surface; add `\"surface\": %q`", m.r.Clip(m.here))
	}
	return c
}

// readSuccess checks each surface's predicates in its window. Those of the last stay the contract's success.
func (m *importer) readSuccess(top record) {
	var order []string
	on := map[string][]contract.Condition{}
	for _, item := range top.list("success", 1, 12) {
		c, surface := m.predicate(item)
		if on[surface] == nil {
			order = append(order, surface)
		}
		on[surface] = append(on[surface], c)
	}
	for i, surface := range order {
		m.switchTo(surface, "success."+surface)
		if m.c.Success = on[surface]; i < len(order)-1 {
			m.allowAction(contract.Wait)
			m.c.Steps = append(m.c.Steps, contract.Step{Op: contract.Wait, ID: "success." + surface + contract.AddedSuffix, Until: on[surface]})
		}
	}
}
