package contract

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Delegate names jev-gui-delegate, whose version-1 contracts [Parse] converts.
const Delegate = "jev-gui-delegate"

// isDelegate leaves `target: URL` in a contract of errand's own to be reported as a wrong key.
func isDelegate(top value) bool {
	return slices.ContainsFunc(top.entries, func(e entry) bool { return e.key == "target" && e.value.kind == mapNode })
}

var inDelegateWords = strings.NewReplacer("`read: ", "`read_roots: ", "`write: ", "`write_roots: ")

// An importer turns one of that project's contracts into errand's form.
type importer struct {
	*reader
	c *Contract
	// declared are its inputs, and copied the captured ones that a step has filled so far.
	declared map[string]declared
	copied   map[string]bool
	actions  []string
	grants   []grant
	stepIDs  []string
	viewport string
}

type declared struct {
	at                     value // of its text
	text                   string
	path, captured, secret bool
	pending                bool
}

// known reports whether the input's text is in the contract.
func (d declared) known() bool { return d.at.node != nil && !d.pending && !d.captured && !d.secret }

// A grant is one of its authorizations.
type grant struct {
	at           value
	step, effect string
	Permit
}

// lacks refuses, by name, what errand has no counterpart for.
func (o record) lacks(key, what, way string) {
	o.fail(key, "%s has no counterpart in errand yet; %s", what, way)
}

func (r *reader) delegate(v value) *Contract {
	m := &importer{reader: r, declared: map[string]declared{}, copied: map[string]bool{}, c: &Contract{Version: Version, ResultFields: Delegate}}
	o := r.record(v, `version goal! mode observation_policy goal_options language target! targets scope! inputs steps success!
		stop_conditions authorizations jev_label_allowlist budget`)
	m.readInputs(o)
	o.integer("version", 1, 1, 1)
	o.word("language", "en", "zh", "ja", "en", "mixed")
	o.word("observation_policy", "allowlist", "allowlist", "public_ui")
	m.c.Goal = o.text("goal", 1, 600)
	m.readTarget(o.child("target", `driver! connection tab_id url hwnd process_id executable window_title headless
		viewport_width viewport_height device_scale_factor`))
	if f := o.place("targets"); o.has("targets") && (f.kind != mapNode || len(f.entries) > 0) {
		o.lacks("targets", "`targets`", "write one contract for each surface")
	}
	m.readScope(o)
	m.readGrants(o)
	options := o.child("goal_options", "input_refs search_submit_ref batch_size")
	options.list("input_refs", 0, 12)
	options.text("search_submit_ref", 0, 200)
	options.integer("batch_size", 16, 2, 24)

	for _, item := range o.list("stop_conditions", 0, 12) {
		m.c.Pause = append(m.c.Pause, m.predicate(item))
	}
	if o.word("mode", "steps", "steps", "goal") == "goal" {
		o.lacks("mode", "`mode: goal`", "list the steps, or write a contract of errand's own that has none")
	} else if o.need("steps", "list what to do") {
		for _, item := range o.list("steps", 1, 120) {
			m.step(item)
		}
	}
	for _, g := range m.grants {
		if g.step != "" && m.stepIDs != nil && !slices.Contains(m.stepIDs, g.step) {
			r.fail(g.at, "no step has the id %s; use %s", r.show(g.step), r.clip(choices(m.stepIDs)))
		}
	}
	for _, item := range o.list("success", 1, 12) {
		m.c.Success = append(m.c.Success, m.predicate(item))
	}

	budget := o.child("budget", "steps jev_calls seconds reobservations no_progress")
	budget.integer("reobservations", 3, 0, 10)
	budget.integer("no_progress", 3, 1, 8)
	added := max(0, len(m.c.Steps)-len(m.stepIDs))
	m.c.Budget = Budget{
		Seconds: new(budget.integer("seconds", 180, 5, 900)), Steps: new(budget.integer("steps", 40, 1, 200) + added),
		ModelCalls: new(budget.integer("jev_calls", 8, 0, 30)),
	}
	return m.c
}

func (m *importer) readInputs(top record) {
	v := top.place("inputs")
	if top.has("inputs") && (v.kind != mapNode || len(v.entries) > 40) {
		top.fail("inputs", `expected an object of up to 40 inputs, such as {"title": {"value": "Hello"}}`)
		return
	}
	for _, e := range v.entries {
		if !validName.MatchString(e.key) {
			m.fail(value{path: v.path, line: e.line}, "errand cannot name an input so; %s", nameRule)
			continue
		}
		if _, twice := m.declared[e.key]; twice {
			m.fail(v.child(e), "the input is given twice; remove one")
		}
		o := m.record(v.child(e), "value! kind sensitive pending captured purpose")
		d := declared{
			at: o.fields["value"], text: o.text("value", 0, 32000), path: o.word("kind", "text", "text", "path") == "path",
			captured: o.flag("captured"), secret: o.flag("sensitive"), pending: o.flag("pending"),
		}
		m.declared[e.key] = d
		in := Input{Purpose: o.text("purpose", 0, 160), Secret: d.secret, Pending: d.pending || d.secret}
		if secret := strings.TrimSpace(d.text); d.secret && secret != "" {
			m.secrets = append(m.secrets, secret)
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
		m.define(e.key, in)
	}
}

func (m *importer) define(name string, in Input) {
	if m.c.Inputs == nil {
		m.c.Inputs = map[string]Input{}
	}
	m.c.Inputs[name] = in
}

// literal keeps a text from being read as a template, by making it an input if it looks like one.
func (m *importer) literal(text string) string {
	if !hasPlaceholder(text) {
		return text
	}
	for n := 1; ; n++ {
		name := "literal." + strconv.Itoa(n)
		_, theirs := m.declared[name]
		if in, taken := m.c.Inputs[name]; !theirs && (!taken || in.Value == text) {
			m.define(name, Input{Value: text})
			return "{{" + name + "}}"
		}
	}
}

// input resolves a reference to {{name}}.
func (m *importer) input(v value) (string, declared) {
	if v.node == nil {
		return "", declared{}
	}
	name := m.strictText(v, 1, 200)
	d, ok := m.declared[name]
	switch near := nearest(name, sortedKeys(m.declared)); {
	case name == "":
	case !ok && near != "":
		m.fail(v, "there is no input %s; did you mean `%s`?", m.show(name), near)
	case !ok:
		m.fail(v, "there is no input %s; declare it under `inputs`", m.show(name))
	case d.captured && !m.copied[name]:
		m.fail(v, "%s is captured, and has no text before its `copy`; use it in later steps or in `success`", m.show(name))
	}
	return "{{" + name + "}}", d
}

// pathInput is input for a file's path, which is checked against the roots.
func (m *importer) pathInput(v value, use Use) (string, declared) {
	ref, d := m.input(v)
	if d.at.node != nil && !d.path {
		m.fail(v, "this needs a path; give the input `\"kind\": \"path\"`")
	} else if d.known() {
		m.note(d.at, use, d.text)
	}
	return ref, d
}

func (m *importer) absolute(v value, path string) {
	if !filepath.IsAbs(path) && !strings.HasPrefix(path, "/") || hasPlaceholder(path) {
		m.fail(v, "expected an absolute path on this machine, without {{ }}")
	}
}

// address checks a URL that is to be opened.
func (m *importer) address(v value, text string, use Use) string {
	if scheme, _, _ := strings.Cut(text, "://"); scheme != "http" && scheme != "https" && scheme != "file" {
		m.fail(v, "expected a whole URL; start it with https://, http:// or file://")
		return ""
	}
	if parts := strings.SplitN(text, "/", 4); len(parts) > 2 && strings.Contains(parts[2], "@") {
		m.fail(v, "the URL holds credentials; remove them")
		return ""
	}
	if hasPlaceholder(text) {
		return m.literal(text)
	}
	return m.url(v, use, false)
}

func (m *importer) readTarget(o record) {
	o.flag("headless")
	o.integer("hwnd", 0, 1, math.MaxInt)
	o.integer("process_id", 0, 1, math.MaxInt)
	o.text("executable", 0, 32000)
	o.text("window_title", 0, 200)
	if driver := o.word("driver", "", "browser", "windows", "unsupported"); driver != "browser" {
		if driver != "" {
			o.lacks("driver", "`driver: "+driver+"`", "only `browser` contracts run")
		}
		return
	}
	if url := o.text("url", 1, 2048); o.need("url", "a browser target needs one") && url != "" {
		m.c.Start = m.address(o.fields["url"], url, UseStart)
	}
	size := fmt.Sprintf("%dx%d", o.integer("viewport_width", 1280, 400, 3840), o.integer("viewport_height", 720, 300, 2160))
	attach := o.word("connection", "isolated", "isolated", "official_chrome") == "official_chrome"
	if f := o.fields["device_scale_factor"]; f.node != nil {
		if scale, _ := strconv.ParseFloat(f.text, 64); !f.isNumber() || scale < 0.5 || scale > 4 {
			m.fail(f, "expected a number from 0.5 to 4")
		} else if scale != 1 && !attach {
			o.lacks("device_scale_factor", "a `device_scale_factor` other than 1", "remove it")
		}
	}
	switch tab := o.text("tab_id", 1, 200); {
	case hasPlaceholder(tab):
		o.fail("tab_id", "not a tab's id; remove the {{ }}")
	case attach:
		m.c.Browser = Browser{Attach: true, Tab: tab}
	case tab != "":
		o.fail("tab_id", "an isolated browser has no `tab_id`; remove it, or set `connection` to official_chrome")
	default:
		if m.viewport = size; size != "1280x720" {
			m.c.Browser.Viewport = size
		}
	}
}

func (m *importer) readScope(top record) {
	o := top.child("scope", "actions! origins programs read_roots write_roots")
	s := Scope{Origins: []string{}, Actions: []Op{}, Effects: []Effect{None, Local}, Labels: []string{}, ConfirmRisky: true}
	for _, item := range o.list("origins", 0, 20) {
		text := m.strictText(item, 1, 2048)
		if !strings.HasPrefix(text, "http://") && !strings.HasPrefix(text, "https://") || strings.Contains(text, "*") {
			m.fail(item, "expected one exact origin, such as https://example.com")
			continue
		}
		s.Origins = append(s.Origins, m.origin(item))
	}
	for _, item := range o.list("programs", 0, 8) {
		m.strictText(item, 0, 32000)
	}
	roots := func(key string) (folders []string) {
		for _, item := range o.list(key, 0, 12) {
			folders = append(folders, m.strictText(item, 0, 32000))
			m.absolute(item, item.text)
		}
		return folders
	}
	s.Read, s.Write = roots("read_roots"), roots("write_roots")
	for _, item := range top.list("jev_label_allowlist", 0, 120) {
		s.Labels = append(s.Labels, m.strictText(item, 0, 320))
	}
	m.c.Scope = s
	for _, item := range o.list("actions", 1, 50) {
		name := m.strictWord(item, sortedKeys(delegateOps))
		m.actions = append(m.actions, name)
		m.allowAction(delegateOps[name].op)
	}
}

func (m *importer) allowAction(op Op) {
	if op != "" && !slices.Contains(m.c.Scope.Actions, op) {
		m.c.Scope.Actions = append(m.c.Scope.Actions, op)
	}
}

func effectWords() []string { return mapped(Effects, func(e Effect) string { return string(e) }) }

func (m *importer) readGrants(top record) {
	for _, item := range top.list("authorizations", 0, 20) {
		o := m.record(item, "step_id! effect! target_name! destination! user_instruction!")
		o.text("user_instruction", 8, 500)
		m.grants = append(m.grants, grant{
			at: o.place("step_id"), step: o.text("step_id", 1, 48), effect: o.word("effect", "", effectWords()...),
			Permit: Permit{Name: strings.TrimSpace(o.text("target_name", 0, 32000)), URL: o.text("destination", 1, 32000)},
		})
	}
}

// permits are a step's authorizations. A step needs exactly one to match, so twins void each other.
func (m *importer) permits(step string, effect Effect) (permits []Permit) {
	for _, g := range m.grants {
		twins := 0
		for _, other := range m.grants {
			if other.step == g.step && other.effect == g.effect && other.Permit == g.Permit {
				twins++
			}
		}
		if g.step == step && g.effect == string(effect) && twins == 1 && (g.Name == "" || !blank(g.Name)) {
			permits = append(permits, Permit{m.literal(g.Name), m.literal(g.URL)})
		}
	}
	return permits
}
