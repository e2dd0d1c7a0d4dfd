// Package delegate imports the version-1 contracts of jev-gui-delegate.
package delegate

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/contract/source"
	"github.com/errand-gui/errand/internal/suggest"
)

// Fits leaves `target: URL` in a contract of errand's own to be reported as a wrong key.
func Fits(top source.Value) bool {
	return slices.ContainsFunc(top.Entries, func(e source.Entry) bool { return e.Key == "target" && e.Value.Kind == source.MapNode })
}

// InItsWords turns the keys that a refusal names into that project's.
var InItsWords = strings.NewReplacer("`read: ", "`read_roots: ", "`write: ", "`write_roots: ")

// An importer turns one of that project's contracts into errand's form.
type importer struct {
	r *source.Reader
	c *contract.Contract
	// declared are its inputs, and copied the captured ones that a step has filled so far.
	declared map[string]declared
	copied   map[string]bool
	actions  []string
	grants   []grant
	stepIDs  []string
	// offered are the inputs that goal mode may enter; it is nil with steps.
	offered     []string
	viewport    string
	executables []string
	// surfaces are its windows, by name, and here the one that the steps have come to.
	surfaces map[string]*contract.Place
	here     string
}

type declared struct {
	at                     source.Value // of its text
	text                   string
	path, captured, secret bool
	pending                bool
}

// known reports whether the input's text is in the contract.
func (d declared) known() bool { return d.at.Node != nil && !d.pending && !d.captured && !d.secret }

// A grant is one of its authorizations.
type grant struct {
	at           source.Value
	step, effect string
	contract.Permit
}

// lacks refuses, by name, what errand has no counterpart for.
func (o record) lacks(key, what, way string) {
	o.fail(key, "%s has no counterpart in errand yet; %s", what, way)
}

// Import converts one of that project's contracts. Its mistakes go to the reader.
func Import(r *source.Reader, v source.Value) *contract.Contract {
	m := &importer{r: r, declared: map[string]declared{}, copied: map[string]bool{}, c: &contract.Contract{Version: contract.Version, ResultFields: contract.Delegate}}
	o := readRecord(r, v, `version goal! mode observation_policy goal_options language target! targets scope! inputs steps success!
		stop_conditions authorizations jev_label_allowlist budget`)
	m.readInputs(o)
	o.integer("version", 1, 1, 1)
	o.word("language", "en", "zh", "ja", "en", "mixed")
	m.c.Goal = o.text("goal", 1, 600)
	m.readTarget(o.child("target", targetKeys))
	m.readSurfaces(o)
	m.readScope(o)
	if o.word("observation_policy", "allowlist", "allowlist", "public_ui") == "public_ui" {
		if m.c.Scope.Labels = nil; m.c.Desktop != nil {
			o.fail("observation_policy", "`public_ui` is for browsers; use allowlist")
		}
	}
	m.readGrants(o)
	options := o.child("goal_options", "input_refs search_submit_ref batch_size")
	options.list("input_refs", 0, 12)
	options.text("search_submit_ref", 0, 200)
	options.integer("batch_size", 16, 2, 24)

	goal := o.word("mode", "steps", "steps", "goal") == "goal"
	if goal {
		m.readGoal(o, options)
	}
	for _, item := range o.list("stop_conditions", 0, 12) {
		m.c.Pause = append(m.c.Pause, m.predicateHere(item))
	}
	if !goal && o.need("steps", "list what to do") {
		for _, item := range o.list("steps", 1, 120) {
			m.step(item)
		}
	}
	for _, g := range m.grants {
		if goal {
			r.Fail(g.at, "goal mode has no steps to authorize; remove it")
		} else if g.step != "" && m.stepIDs != nil && !slices.Contains(m.stepIDs, g.step) {
			r.Fail(g.at, "no step has the id %s; use %s", r.Show(g.step), r.Clip(suggest.Choices(m.stepIDs)))
		}
	}
	m.readSuccess(o)

	budget := o.child("budget", "steps jev_calls seconds reobservations no_progress")
	budget.integer("reobservations", 3, 0, 10)
	budget.integer("no_progress", 3, 1, 8)
	added := max(0, len(m.c.Steps)-len(m.stepIDs))
	m.c.Budget = contract.Budget{
		Seconds: new(budget.integer("seconds", 180, 5, 900)), Steps: new(budget.integer("steps", 40, 1, 200) + added),
		ModelCalls: new(budget.integer("jev_calls", 8, 0, 30)),
	}
	return m.c
}

func (m *importer) readInputs(top record) {
	v := top.place("inputs")
	if top.has("inputs") && (v.Kind != source.MapNode || len(v.Entries) > 40) {
		top.fail("inputs", `expected an object of up to 40 inputs, such as {"title": {"value": "Hello"}}`)
		return
	}
	for _, e := range v.Entries {
		if !contract.ValidName.MatchString(e.Key) {
			m.r.Fail(source.Value{Path: v.Path, Line: e.Line}, "errand cannot name an input so; %s", contract.NameRule)
			continue
		}
		if _, twice := m.declared[e.Key]; twice {
			m.r.Fail(v.Child(e), "the input is given twice; remove one")
		}
		o := readRecord(m.r, v.Child(e), "value! kind sensitive pending captured purpose")
		d := declared{
			at: o.fields["value"], text: o.text("value", 0, 32000), path: o.word("kind", "text", "text", "path") == "path",
			captured: o.flag("captured"), secret: o.flag("sensitive"), pending: o.flag("pending"),
		}
		m.declared[e.Key] = d
		in := contract.Input{Purpose: o.text("purpose", 0, 160), Secret: d.secret, Pending: d.pending || d.secret}
		if secret := strings.TrimSpace(d.text); d.secret && secret != "" {
			m.r.Secrets = append(m.r.Secrets, secret)
		}
		switch {
		case d.captured && (d.text != "" || in.Pending):
			o.fail("captured", "a captured input starts empty, and is neither pending nor sensitive")
		case d.captured:
			continue // it becomes the output of a read
		case d.known() && d.path:
			m.absolute(d.at, d.text)
			fallthrough
		case d.known():
			in.Value = d.text
		}
		m.define(e.Key, in)
	}
}

func (m *importer) define(name string, in contract.Input) {
	if m.c.Inputs == nil {
		m.c.Inputs = map[string]contract.Input{}
	}
	m.c.Inputs[name] = in
}

// literal keeps a text from being read as a template, by making it an input if it looks like one.
func (m *importer) literal(text string) string {
	if !contract.HasPlaceholder(text) {
		return text
	}
	for n := 1; ; n++ {
		name := "literal." + strconv.Itoa(n)
		_, theirs := m.declared[name]
		if in, taken := m.c.Inputs[name]; !theirs && (!taken || in.Value == text) {
			m.define(name, contract.Input{Value: text})
			return "{{" + name + "}}"
		}
	}
}

// input resolves a reference to {{name}}.
func (m *importer) input(v source.Value) (string, declared) {
	if v.Node == nil {
		return "", declared{}
	}
	name := strictText(m.r, v, 1, 200)
	d, ok := m.declared[name]
	switch near := suggest.Nearest(name, slices.Sorted(maps.Keys(m.declared))); {
	case name == "":
	case !ok && near != "":
		m.r.Fail(v, "there is no input %s; did you mean `%s`?", m.r.Show(name), near)
	case !ok:
		m.r.Fail(v, "there is no input %s; declare it under `inputs`", m.r.Show(name))
	case d.captured && !m.copied[name]:
		m.r.Fail(v, "%s is captured, and has no text before its `copy`; use it in later steps or in `success`", m.r.Show(name))
	}
	if d.known() && m.withheld(name) {
		return m.literal(d.text), d
	}
	return "{{" + name + "}}", d
}

// pathInput is input for a file's path, which is checked against the roots.
func (m *importer) pathInput(v source.Value, use contract.Use) (string, declared) {
	ref, d := m.input(v)
	if d.at.Node != nil && !d.path {
		m.r.Fail(v, "this needs a path; give the input `\"kind\": \"path\"`")
	} else if d.known() {
		m.r.Note(d.at, use, d.text)
	}
	return ref, d
}
