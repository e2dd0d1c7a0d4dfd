package delegate

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/contract/source"
)

// delegateRoles are that project's roles that ARIA lacks, as selectors.
var delegateRoles = map[string]string{
	"file": "input[type=file]", "iframe": "iframe", "canvas": "canvas", "video": "video",
	"generic": ":is([aria-label], [tabindex]):not([role], a, button, input, select, textarea)",
}

// query reads a control's description, and whether it may be chosen by meaning.
func (m *importer) query(v source.Value) (t *contract.Target, semantic bool) {
	o := readRecord(m.r, v, "role! name automation_id group frame_url semantic control_id")
	words := func(key string, most int) string {
		text := o.text(key, 0, most)
		if o.has(key) && o.fields[key].Kind == source.ScalarNode && contract.Blank(o.fields[key].Text) {
			o.lacks(key, "an empty `"+key+"`", "remove it, and name the control in another way")
		}
		return m.literal(text)
	}
	t = &contract.Target{Exact: true, Name: words("name", 160), Frame: words("frame_url", 2048)}
	role := strings.ToLower(o.text("role", 1, 40))
	if id := words("automation_id", 160); m.c.Desktop != nil {
		m.desktopQuery(t, o, role, id)
	} else {
		m.webQuery(t, o, role, id)
	}
	if group := words("group", 160); group != "" {
		t.Within = &contract.Target{Role: "group", Name: group, Exact: true}
	}
	if o.has("control_id") {
		o.lacks("control_id", "`control_id`", "name the control by `name` or `automation_id`")
	}
	return t, o.flag("semantic")
}

// webQuery fills in a target's role and DOM id.
func (m *importer) webQuery(t *contract.Target, o record, role, id string) {
	switch t.CSS = delegateRoles[role]; {
	case t.CSS != "" || role == "":
	case role == "image":
		t.Role = "img"
	case slices.Contains(contract.Roles, role):
		t.Role = role
	case m.c.Start != "": // else the target is at fault, and it may be a window
		o.fail("role", "unknown role %s; use an ARIA role such as button, link, textbox or heading", m.r.Show(role))
	}
	// Unlike errand's `id`, this is the DOM id alone.
	if contract.HasPlaceholder(id) {
		t.CSS += "#" + id
	} else if id != "" {
		t.CSS += "#" + contract.EscapeCSS("", id, "")
	}
}

var delegateAttributes = map[string]string{"scrollTop": "scroll_top", "scrollLeft": "scroll_left", "files": "files"}

func (m *importer) predicate(v source.Value) (c contract.Condition, surface string) {
	o := readRecord(m.r, v, "kind! surface target equals input_ref comparison attribute parameter")
	surface = m.surfaceOf(o)
	kind := o.word("kind", "", contract.DelegateKinds...)
	attribute, parameter := o.word("attribute", "", slices.Sorted(maps.Keys(delegateAttributes))...), o.text("parameter", 1, 100)
	if compare := o.word("comparison", "eq", append([]string{"eq"}, contract.Comparisons...)...); compare != "eq" && compare != "" {
		if c.Compare = compare; kind != "value" && kind != "attribute" && kind != "" {
			o.fail("comparison", "only `value` and `attribute` take a comparison other than eq")
		}
	}
	if m.c.Desktop != nil && (strings.HasPrefix(kind, "url") || kind == "tab_count" || kind == "attribute") {
		o.lacks("kind", "`"+kind+"` in a window", "say what it shows, with `exists`, `text` or `value`")
	}
	if ref := o.place("input_ref").Text; m.withheld(ref) && m.declared[ref].known() && kind != "file" {
		o.fields["equals"] = m.declared[ref].at
		delete(o.fields, "input_ref")
	}
	var target *contract.Target
	if o.has("target") || slices.Contains(contract.DelegateKinds[:6], kind) && o.need("target", "`"+kind+"` is about a control") {
		target, _ = m.query(o.fields["target"])
	}
	switch kind {
	case "exists":
		c.Exists = target
	case "absent":
		c.Absent = target
	case "text":
		c.Text, c.In, c.Exact = m.operand(o, 0), target, true
	case "attribute":
		o.need("attribute", "say which: scrollTop, scrollLeft or files")
		c.Attribute = delegateAttributes[attribute]
		fallthrough
	case "value":
		c.Value, c.In = m.operand(o, 0), target
	case "checked":
		o.need("equals", "write true or false")
		c.Checked, c.In = new(o.flag("equals")), target
	case "tab_count":
		o.need("equals", "write the number of tabs")
		c.Tabs = new(o.integer("equals", 0, 0, 1000))
	case "url":
		c.URL, c.Exact = m.operand(o, 1), true
	case "url_path":
		if c.URLPath = m.operand(o, 1); *c.URLPath != "" && !o.has("input_ref") && !strings.HasPrefix(o.place("equals").Text, "/") {
			o.fail("equals", "a URL's path starts with /, as in /orders")
		}
	case "url_path_prefix":
		c.URLUnder = new(m.literal(pathPrefix(o)))
	case "url_query":
		o.need("parameter", "name the query's parameter")
		c.URLQuery = map[string]string{parameter: *m.operand(o, 0)}
	case "file":
		o.need("input_ref", "name the input that holds the path")
		ref, _ := m.pathInput(o.fields["input_ref"], contract.UseFile)
		c.File = &ref
	case "changed":
		o.lacks("kind", "the predicate `changed`", "say what appears or goes, with `exists`, `absent` or `text`")
	}
	if o.has("input_ref") && (kind == "checked" || kind == "tab_count" || kind == "url_path_prefix") {
		o.fail("input_ref", "`%s` takes only `equals`; remove it", kind)
	}
	return c, surface
}

// operand is what a predicate compares with, as a template of at least so many characters.
func (m *importer) operand(o record, least int) *string {
	if o.has("input_ref") {
		ref, _ := m.input(o.fields["input_ref"])
		return &ref
	}
	if !o.need("equals", "give it, or an `input_ref`") {
		return new("")
	}
	f := o.fields["equals"]
	if n, err := strconv.Atoi(f.Text); err == nil && f.Bare {
		return new(strconv.Itoa(n))
	}
	return new(m.literal(strictText(m.r, f, least, 32000)))
}

func pathPrefix(o record) string {
	o.need("equals", "write the prefix, such as /orders")
	prefix := o.text("equals", 1, 2048)
	segments := strings.Split(prefix, "/")
	if prefix != "" && (segments[0] != "" || segments[1] == "" || strings.ContainsAny(prefix, `?#\`) || slices.Contains(segments, ".") || slices.Contains(segments, "..")) {
		o.fail("equals", `expected a path below the root, such as /orders, without ?, #, \ or dot segments`)
	}
	return prefix
}
