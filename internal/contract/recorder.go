package contract

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// FromRecorder is the purpose of a secret input whose value a Recorder's file has in clear.
const FromRecorder = "a password in the Recorder's file"

// isRecorder knows the JSON that Chrome's DevTools Recorder exports.
func isRecorder(top value) bool {
	steps := top.at("steps")
	return top.has("title") && !top.has("goal") && !top.has("success") && steps.kind == listNode &&
		!slices.ContainsFunc(steps.list(), func(step value) bool { return !step.has("type") })
}

// at is the value of a key, or an empty one in its place. That format's own reader ignores unknown keys.
func (v value) at(key string) value {
	for _, e := range v.entries {
		if e.key == key {
			return v.child(e)
		}
	}
	return v.child(entry{key, v.line, &node{kind: emptyNode}})
}

// A conversion turns a Recorder's events into steps.
type conversion struct {
	*reader
	c *Contract
	// control is the selectors of the last step, and held the modifier keys that are down.
	control string
	held    []string
	// entered is set if a value has been entered since the last submit.
	entered bool
	// tab is the `target` of the last event, and home where the main tab was last seen.
	tab, home string
	timeout   time.Duration
}

func (r *reader) recorder(top value) *Contract {
	m := &conversion{reader: r, c: &Contract{Version: Version, Inputs: map[string]Input{}}, tab: "main"}
	m.c.Goal = cmp.Or(strings.TrimSpace(top.at("title").text), "Repeat the recorded task")
	m.timeout = m.limit(top)
	for _, event := range top.at("steps").list() {
		m.convert(event)
	}
	switch steps := top.at("steps"); {
	case len(r.problems) > 0:
	case m.c.Start == "":
		r.fail(steps, "the recording has no `navigate` step to begin with; add one, with the page's url")
	case len(m.c.Steps) > MaxSteps:
		r.fail(steps, "more than %d steps; split the recording", MaxSteps)
	default:
		m.conclude()
	}
	return m.c
}

func (m *conversion) limit(v value) time.Duration {
	if ms, _ := strconv.Atoi(v.at("timeout").text); ms > int(DefaultTimeout.Milliseconds()) {
		return time.Duration(min(ms, 30000)) * time.Millisecond
	}
	return m.timeout
}

// verbatim keeps a text's own braces from being read as an input.
func (m *conversion) verbatim(text string) string {
	if strings.Contains(text, "{{") {
		m.c.Inputs["errand.braces"] = Input{Value: "{{"}
	}
	return strings.ReplaceAll(text, "{{", "{{errand.braces}}")
}

func (m *conversion) last() *Step {
	if len(m.c.Steps) == 0 {
		return &Step{}
	}
	return &m.c.Steps[len(m.c.Steps)-1]
}

func (m *conversion) add(event value, step Step) {
	tab := cmp.Or(event.at("target").text, "main")
	// The loop follows a tab that opens or closes, so only a return to the first needs a step.
	if tab == "main" && m.tab != "main" && m.last().Op != CloseTab {
		m.c.Steps = append(m.c.Steps, Step{Op: SwitchTab, Arg: m.verbatim(m.home)})
	}
	if !event.has("frame") {
		m.tab = tab
	}
	step.Timeout = m.limit(event)
	m.c.Steps, m.control = append(m.c.Steps, step), selectorsOf(event)
}

func (m *conversion) convert(event value) {
	switch kind := event.at("type"); kind.text {
	case "navigate":
		m.navigate(event)
		return
	case "setViewport":
		size := event.at("width").text + "x" + event.at("height").text
		if _, _, err := ParseViewport(size); err != nil {
			m.fail(event, "%v", err)
		}
		m.add(event, Step{Op: Viewport, Arg: size})
	case "click", "doubleClick", "hover":
		m.point(event)
	case "change":
		m.change(event)
	case "keyDown":
		m.keyDown(event)
	case "keyUp":
		m.held = slices.DeleteFunc(m.held, func(key string) bool { return strings.HasPrefix(event.at("key").text, key) })
	case "waitForElement":
		m.waitFor(event)
	case "close":
		m.add(event, Step{Op: CloseTab})
	case "scroll": // a step scrolls to its own control
	case "waitForExpression", "customStep":
		m.fail(kind, "a `%s` step runs a script, which errand never does; remove it, or use waitForElement", kind.text)
	case "emulateNetworkConditions":
		m.fail(kind, "`emulateNetworkConditions` has no counterpart in errand; remove that step")
	default:
		m.fail(kind, "unknown step type %s; export the recording from Chrome again, as JSON", m.show(kind.text))
	}
	for _, asserted := range event.at("assertedEvents").items {
		m.arrive(value{node: asserted}.at("url").text)
	}
}

func (m *conversion) navigate(event value) {
	address := event.at("url")
	if !strings.HasPrefix(address.text, "http://") && !strings.HasPrefix(address.text, "https://") && !strings.HasPrefix(address.text, "file:") {
		if address.text != "chrome://new-tab-page/" && address.text != "about:blank" {
			m.fail(address, "expected an address that begins with http:// or https://")
		}
		return
	}
	m.visit(address.text)
	use := UseURL
	if m.c.Start == "" {
		m.c.Start, use = m.verbatim(address.text), UseStart
	} else {
		m.add(event, Step{Op: Goto, Arg: m.verbatim(address.text)})
	}
	m.literals = append(m.literals, literal{address, use})
}

// visit puts an address of the recording in scope, and returns it parsed.
func (m *conversion) visit(address string) *url.URL {
	u, err := url.Parse(address)
	if err != nil || !strings.HasPrefix(u.Scheme, "http") || u.Host == "" || strings.ContainsAny(u.Host, "*{") {
		return nil
	}
	if origin := u.Scheme + "://" + u.Host; !slices.Contains(m.c.Scope.Origins, origin) {
		m.c.Scope.Origins = append(m.c.Scope.Origins, origin)
	}
	if m.tab == "main" {
		m.home = u.Host + u.EscapedPath()
	}
	return u
}

// arrive expects of the last step the part of an address that holds no record's number.
func (m *conversion) arrive(address string) {
	u, step := m.visit(address), m.last()
	if step.Op == Click && m.entered {
		step.Effect, m.entered = Submit, false
	}
	if u == nil || (step.Op != Click && step.Op != Press && step.Op != Fill) {
		return
	}
	path := u.EscapedPath()
	if at := strings.IndexAny(path, "0123456789"); at >= 0 {
		path = path[:strings.LastIndex(path[:at], "/")+1]
	}
	if len(path) > 1 {
		step.Expect = []Condition{{URL: &path}}
	}
}

func (m *conversion) point(event value) {
	op := map[string]Op{"click": Click, "doubleClick": DoubleClick, "hover": Hover}[event.at("type").text]
	switch button := event.at("button"); {
	case button.text == "secondary" && op == Click:
		op = RightClick
	case button.text != "" && button.text != "primary":
		m.fail(button, "the %s button has no counterpart in errand; remove that step", m.show(button.text))
	}
	// Chrome records the two clicks of a double click as well.
	for i := 0; i < 2 && op == DoubleClick && m.last().Op == Click && m.control == selectorsOf(event) && (i == 0 || m.last().Target.String() == m.targetOf(event).String()); i++ {
		m.c.Steps = m.c.Steps[:len(m.c.Steps)-1]
	}
	m.add(event, Step{Op: op, Target: m.targetOf(event)})
}

var privateField = regexp.MustCompile(`(?i)pass(word|wd|wort|code|phrase)|\bpass\b|\bpwd\b|contraseña|mot de passe|mật khẩu|密码|パスワード|\bpin\b|\botp\b|\bcv[vc]\b|secret|token`)

func (m *conversion) change(event value) {
	text := event.at("value")
	if text.kind != scalarNode {
		m.fail(text, "`value` is missing; give what the field is to hold")
	}
	target, same := m.targetOf(event), m.control == selectorsOf(event)
	name := InputName(cmp.Or(target.Text, target.Name, target.ID), func(name string) bool { _, taken := m.c.Inputs[name]; return taken })
	// The click that gave the field the focus is needless, as is what the field held on the way.
	if last := m.last(); same && last.Expect == nil && (last.Op == Click || last.Op == DoubleClick || last.Op == Fill) {
		if last.Op == Fill {
			name = strings.Trim(last.Values[0], "{}")
		}
		m.c.Steps = m.c.Steps[:len(m.c.Steps)-1]
	}
	input := Input{Value: text.text}
	if privateField.MatchString(selectorsOf(event)) && text.text != "" {
		input.Secret, input.Purpose, m.secrets = true, FromRecorder, append(m.secrets, text.text)
	}
	m.c.Inputs[name], m.entered = input, true
	m.add(event, Step{Op: Fill, Target: target, Values: []string{"{{" + name + "}}"}})
}

func (m *conversion) keyDown(event value) {
	name := event.at("key")
	for _, modifier := range []string{"Control", "Alt", "Shift", "Meta"} {
		if strings.HasPrefix(name.text, modifier) {
			if !slices.Contains(m.held, modifier) {
				m.held = append(m.held, modifier)
			}
			return
		}
	}
	if slices.Contains([]string{"CapsLock", "NumLock", "Dead", "Process", "Unidentified"}, name.text) {
		return
	}
	spelt := strings.Join(append(slices.Clip(m.held), strings.Replace(name.text, " ", "Space", 1)), "+")
	key, err := ParseKey(spelt)
	if err != nil {
		m.fail(name, "%v", err)
	}
	// What edits a field is in its `change`, and would be a piece of a password.
	edits := key.Name != "Enter" && key.Name != "Escape" && key.Name != "Tab" && key.Name != "ArrowDown" && key.Name != "ArrowUp"
	if command := key.Control || key.Meta || key.Alt; m.last().Op == Fill && edits && (!command || strings.Contains("acvxz", key.Name)) {
		return
	}
	step := Step{Op: Press, Arg: spelt}
	if key.Name == "Enter" && m.entered {
		step.Effect, m.entered = Submit, false
	}
	m.add(event, step)
}

func (m *conversion) waitFor(event value) {
	for _, key := range []string{"attributes", "properties"} {
		if len(event.at(key).entries) > 0 {
			m.fail(event.at(key), "waiting for `%s` has no counterpart in errand; remove them, or wait for a text", key)
		}
	}
	target, operator := m.targetOf(event), cmp.Or(event.at("operator").text, ">=")
	count, err := strconv.Atoi(cmp.Or(event.at("count").text, "1"))
	var c Condition
	switch {
	case err != nil || count < 0 || count > MaxSteps:
		m.fail(event.at("count"), "expected a whole number from 0 to %d", MaxSteps)
	case operator == ">=" && count == 0:
		return
	case operator == ">=" && count == 1 && strings.Contains(selectorsOf(event), "text/"+target.Text) && target.Text != "":
		c.Text = &target.Text // that selector takes a part of a text
	case operator == ">=" && count == 1:
		c.Exists = target
	case count == 0 && (operator == "==" || operator == "<="):
		c.Absent = target
	case operator == "==":
		c.Count, c.In = &count, target
	case operator == ">=" || operator == "<=":
		if c.Exists = new(target.asMap()); operator == "<=" {
			c.Absent, c.Exists, count = c.Exists, nil, count+1
		}
		cmp.Or(c.Exists, c.Absent).Nth = count
	default:
		m.fail(event.at("operator"), "expected >=, == or <=")
	}
	if event.at("visible").text == "false" {
		c = Condition{Not: new(c)}
	}
	m.add(event, Step{Op: Wait, Until: []Condition{c}})
}

// conclude takes for success what the recording last asserts, and else that it ends in scope.
func (m *conversion) conclude() {
	c := m.c
	for i := len(c.Steps) - 1; i >= 0 && m.entered; i-- {
		if c.Steps[i].Op == Click {
			c.Steps[i].Effect = Submit // so that its requests are awaited
		}
		m.entered = c.Steps[i].Op == Wait
	}
	for i := len(c.Steps) - 1; i >= 0; i-- {
		if c.Success = slices.Concat(c.Steps[i].Until, c.Steps[i].Expect, c.Success); c.Steps[i].Op != Wait || c.Success != nil {
			break
		}
	}
	if c.Success == nil {
		c.Success = []Condition{{URL: new(cmp.Or(strings.Split(m.home, "/")[0], "file:"))}}
	}
	if len(c.Steps) == 0 {
		c.Steps = []Step{{Op: Wait, Until: c.Success}}
	}
	if len(c.Scope.Origins) < 2 {
		c.Scope.Origins = nil
	}
}

// selectorsOf stands for an event's control.
func selectorsOf(event value) string {
	var parts []string
	for _, path := range event.at("selectors").items {
		for _, part := range (value{node: path}).list() {
			parts = append(parts, part.text)
		}
	}
	return fmt.Sprint(parts)
}
