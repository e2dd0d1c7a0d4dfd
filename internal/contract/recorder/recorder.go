// Package recorder imports the JSON that Chrome's DevTools Recorder exports.
package recorder

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/contract/source"
)

// Fits knows the JSON that Chrome's DevTools Recorder exports.
func Fits(top source.Value) bool {
	steps := top.At("steps")
	return top.Has("title") && !top.Has("goal") && !top.Has("success") && steps.Kind == source.ListNode &&
		!slices.ContainsFunc(steps.List(), func(step source.Value) bool { return !step.Has("type") })
}

// A conversion turns a Recorder's events into steps.
type conversion struct {
	r *source.Reader
	c *contract.Contract
	// control is the selectors of the last step, and held the modifier keys that are down.
	control string
	held    []string
	// ahead is the events after this one.
	ahead []source.Value
	// entered is set if a value has been entered since the last submit.
	entered bool
	// tab is the `target` of the last event, and home where the main tab was last seen.
	tab, home string
	timeout   time.Duration
}

// Import converts a recording. Its mistakes go to the reader.
func Import(r *source.Reader, top source.Value) *contract.Contract {
	m := &conversion{r: r, c: &contract.Contract{Version: contract.Version, Inputs: map[string]contract.Input{}}, tab: "main"}
	m.c.Goal = cmp.Or(strings.TrimSpace(top.At("title").Text), "Repeat the recorded task")
	m.timeout = m.limit(top)
	events := top.At("steps").List()
	for i, event := range events {
		m.ahead = events[i+1:]
		m.convert(event)
	}
	switch steps := top.At("steps"); {
	case len(r.Problems) > 0:
	case m.c.Start == "":
		r.Fail(steps, "the recording has no `navigate` step to begin with; add one, with the page's url")
	case len(m.c.Steps) > contract.MaxSteps:
		r.Fail(steps, "more than %d steps; split the recording", contract.MaxSteps)
	default:
		m.conclude()
	}
	return m.c
}

func (m *conversion) limit(v source.Value) time.Duration {
	if ms, _ := strconv.Atoi(v.At("timeout").Text); ms > int(contract.DefaultTimeout.Milliseconds()) {
		return time.Duration(min(ms, 30000)) * time.Millisecond
	}
	return m.timeout
}

// verbatim keeps a text's own braces from being read as an input.
func (m *conversion) verbatim(text string) string {
	if strings.Contains(text, "{{") {
		m.c.Inputs["errand.braces"] = contract.Input{Value: "{{"}
	}
	return strings.ReplaceAll(text, "{{", "{{errand.braces}}")
}

func (m *conversion) last() *contract.Step {
	if len(m.c.Steps) == 0 {
		return &contract.Step{}
	}
	return &m.c.Steps[len(m.c.Steps)-1]
}

func (m *conversion) add(event source.Value, step contract.Step) {
	tab := cmp.Or(event.At("target").Text, "main")
	// The loop follows a tab that opens or closes, so only a return to the first needs a step.
	if tab == "main" && m.tab != "main" && m.last().Op != contract.CloseTab {
		m.c.Steps = append(m.c.Steps, contract.Step{Op: contract.SwitchTab, Arg: m.verbatim(m.home)})
	}
	if !event.Has("frame") {
		m.tab = tab
	}
	step.Timeout = m.limit(event)
	m.c.Steps, m.control = append(m.c.Steps, step), selectorsOf(event)
}

func (m *conversion) convert(event source.Value) {
	// A page that loses the focus never hears that a modifier was let go. Such a one counts for the very next key alone.
	if modifierOf(event) == "" {
		defer func() { m.held = slices.DeleteFunc(m.held, func(key string) bool { return !m.released(key) }) }()
	}
	switch kind := event.At("type"); kind.Text {
	case "navigate":
		m.navigate(event)
		return
	case "setViewport":
		size := event.At("width").Text + "x" + event.At("height").Text
		if _, _, err := contract.ParseViewport(size); err != nil {
			m.r.Fail(event, "%v", err)
		}
		m.add(event, contract.Step{Op: contract.Viewport, Arg: size})
	case "click", "doubleClick", "hover":
		m.point(event)
	case "change":
		m.change(event)
	case "keyDown":
		m.keyDown(event)
	case "keyUp":
		m.held = slices.DeleteFunc(m.held, func(key string) bool { return strings.HasPrefix(event.At("key").Text, key) })
	case "waitForElement":
		m.waitFor(event)
	case "close":
		m.add(event, contract.Step{Op: contract.CloseTab})
	case "scroll": // a step scrolls to its own control
	case "waitForExpression", "customStep":
		m.r.Fail(kind, "a `%s` step runs a script, which errand never does; remove it, or use waitForElement", kind.Text)
	case "emulateNetworkConditions":
		m.r.Fail(kind, "`emulateNetworkConditions` has no counterpart in errand; remove that step")
	default:
		m.r.Fail(kind, "unknown step type %s; export the recording from Chrome again, as JSON", m.r.Show(kind.Text))
	}
	for _, asserted := range event.At("assertedEvents").Items {
		m.arrive(source.Value{Node: asserted}.At("url").Text)
	}
}

// newTab is the page that a browser shows before the person goes anywhere.
var newTab = regexp.MustCompile(`^(about:(blank|newtab)|(chrome|edge|brave)://(newtab|new-tab-page(-third-party)?)|chrome-search://local-ntp|https://ntp\.msn\.(com|cn)/edge/ntp)([/?#]|$)`)

func (m *conversion) navigate(event source.Value) {
	address := event.At("url")
	if !strings.HasPrefix(address.Text, "http://") && !strings.HasPrefix(address.Text, "https://") && !strings.HasPrefix(address.Text, "file:") {
		if !newTab.MatchString(address.Text) {
			m.r.Fail(address, "expected an address that begins with http:// or https://")
		}
		return
	} else if newTab.MatchString(address.Text) {
		return
	}
	m.visit(address.Text)
	use := contract.UseURL
	if m.c.Start == "" {
		m.c.Start, use = m.verbatim(address.Text), contract.UseStart
	} else {
		m.add(event, contract.Step{Op: contract.Goto, Arg: m.verbatim(address.Text)})
	}
	m.r.Literals = append(m.r.Literals, source.Literal{At: address, Use: use})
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
	from := m.home
	u, step := m.visit(address), m.last()
	if step.Op == contract.Click && m.entered {
		step.Effect, m.entered = contract.Submit, false
	}
	if u == nil || (step.Op != contract.Click && step.Op != contract.Press && step.Op != contract.Fill) {
		return
	}
	path := u.EscapedPath()
	if at := strings.IndexAny(path, "0123456789"); at >= 0 {
		path = path[:strings.LastIndex(path[:at], "/")+1]
	}
	// An address that the page had already shows nothing.
	if len(path) > 1 && !strings.Contains(from, path) {
		step.Expect = []contract.Condition{{URL: &path}}
	}
}

func (m *conversion) point(event source.Value) {
	op := map[string]contract.Op{"click": contract.Click, "doubleClick": contract.DoubleClick, "hover": contract.Hover}[event.At("type").Text]
	switch button := event.At("button"); {
	case button.Text == "secondary" && op == contract.Click:
		op = contract.RightClick
	case button.Text != "" && button.Text != "primary":
		m.r.Fail(button, "the %s button has no counterpart in errand; remove that step", m.r.Show(button.Text))
	}
	// Chrome records the two clicks of a double click as well.
	for i := 0; i < 2 && op == contract.DoubleClick && m.last().Op == contract.Click && m.control == selectorsOf(event) && (i == 0 || m.last().Target.String() == m.targetOf(event).String()); i++ {
		m.c.Steps = m.c.Steps[:len(m.c.Steps)-1]
	}
	m.add(event, contract.Step{Op: op, Target: m.targetOf(event)})
}

var privateField = regexp.MustCompile(`(?i)pass(word|wd|wort|code|phrase)|\bpass\b|\bpwd\b|contraseña|mot de passe|mật khẩu|密码|パスワード|\bpin\b|\botp\b|\bcv[vc]\b|secret|token`)

func (m *conversion) change(event source.Value) {
	text := event.At("value")
	if text.Kind != source.ScalarNode {
		m.r.Fail(text, "`value` is missing; give what the field is to hold")
	}
	if file, ok := strings.CutPrefix(text.Text, `C:\fakepath\`); ok {
		m.upload(event, file)
		return
	}
	target, same := m.targetOf(event), m.control == selectorsOf(event)
	name := contract.InputName(cmp.Or(target.Text, target.Name, target.ID), func(name string) bool { _, taken := m.c.Inputs[name]; return taken })
	// The click that gave the field the focus is needless, as is what the field held on the way.
	if last := m.last(); same && last.Expect == nil && (last.Op == contract.Click || last.Op == contract.DoubleClick || last.Op == contract.Fill) {
		if last.Op == contract.Fill {
			name = strings.Trim(last.Values[0], "{}")
		}
		m.c.Steps = m.c.Steps[:len(m.c.Steps)-1]
	}
	input := contract.Input{Value: text.Text}
	if privateField.MatchString(selectorsOf(event)) && text.Text != "" {
		input.Secret, input.Purpose, m.r.Secrets = true, contract.FromRecorder, append(m.r.Secrets, text.Text)
	}
	m.c.Inputs[name], m.entered = input, true
	m.add(event, contract.Step{Op: contract.Fill, Target: target, Values: []string{"{{" + name + "}}"}})
}

// upload is for the change of a file input, of whose file a page learns only the name.
func (m *conversion) upload(event source.Value, file string) {
	target := m.targetOf(event)
	// Only a click opens the chooser, and the input itself may be out of sight.
	if last := m.last(); last.Op == contract.Click && last.Expect == nil {
		if m.control != selectorsOf(event) {
			target = last.Target
		}
		m.c.Steps = m.c.Steps[:len(m.c.Steps)-1]
	}
	name := contract.InputName("file", func(name string) bool { _, taken := m.c.Inputs[name]; return taken })
	m.c.Inputs[name], m.c.Scope.Read, m.entered = contract.Input{Value: file}, []string{"."}, true
	m.add(event, contract.Step{Op: contract.Upload, Target: target, Values: []string{"{{" + name + "}}"}})
}

var modifiers = []string{"Control", "Alt", "Shift", "Meta"}

// modifierOf returns the modifier that an event presses or lets go, or "".
func modifierOf(event source.Value) string {
	if at := slices.IndexFunc(modifiers, func(key string) bool { return strings.HasPrefix(event.At("key").Text, key) }); at >= 0 {
		return modifiers[at]
	}
	return ""
}

// released reports whether the recording has the keyUp of a modifier that is down, before it is pressed anew.
func (m *conversion) released(modifier string) bool {
	repeating := true
	for _, event := range m.ahead {
		if same := modifierOf(event) == modifier; same && event.At("type").Text == "keyUp" {
			return true
		} else if repeating = repeating && same; same && !repeating {
			break
		}
	}
	return false
}

func (m *conversion) keyDown(event source.Value) {
	name := event.At("key")
	if modifier := modifierOf(event); modifier != "" {
		if !slices.Contains(m.held, modifier) {
			m.held = append(m.held, modifier)
		}
		return
	}
	// Alt and Meta switch windows, and the key may be the first after coming back.
	if len(name.Text) > 1 {
		m.held = slices.DeleteFunc(m.held, func(key string) bool {
			return (key == "Alt" || key == "Meta") && !m.released(key) && len(m.ahead) > 0 && m.ahead[0].At("type").Text == "keyUp"
		})
	}
	if slices.Contains([]string{"CapsLock", "NumLock", "Dead", "Process", "Unidentified"}, name.Text) {
		return
	}
	spelt := strings.Join(append(slices.Clip(m.held), strings.Replace(name.Text, " ", "Space", 1)), "+")
	key, err := contract.ParseKey(spelt)
	if err != nil {
		m.r.Fail(name, "%v", err)
	}
	// What edits a field is in its `change`, and would be a piece of a password.
	edits := key.Name != "Enter" && key.Name != "Escape" && key.Name != "Tab" && key.Name != "ArrowDown" && key.Name != "ArrowUp"
	if command := key.Control || key.Meta || key.Alt; m.last().Op == contract.Fill && edits && (!command || strings.Contains("acvxz", key.Name)) {
		return
	}
	step := contract.Step{Op: contract.Press, Arg: spelt}
	if key.Name == "Enter" && m.entered {
		step.Effect, m.entered = contract.Submit, false
	}
	m.add(event, step)
}

func (m *conversion) waitFor(event source.Value) {
	for _, key := range []string{"attributes", "properties"} {
		if len(event.At(key).Entries) > 0 {
			m.r.Fail(event.At(key), "waiting for `%s` has no counterpart in errand; remove them, or wait for a text", key)
		}
	}
	target, operator := m.targetOf(event), cmp.Or(event.At("operator").Text, ">=")
	count, err := strconv.Atoi(cmp.Or(event.At("count").Text, "1"))
	var c contract.Condition
	switch {
	case err != nil || count < 0 || count > contract.MaxSteps:
		m.r.Fail(event.At("count"), "expected a whole number from 0 to %d", contract.MaxSteps)
	case operator == ">=" && count == 0:
		return
	case operator == ">=" && count == 1 && strings.Contains(selectorsOf(event), "text/"+target.Text) && target.Text != "":
		c.Text = &target.Text
	case operator == ">=" && count == 1:
		c.Exists = target
	case count == 0 && (operator == "==" || operator == "<="):
		c.Absent = target
	case operator == "==":
		c.Count, c.In = &count, target
	case operator == ">=" || operator == "<=":
		if c.Exists = new(target.AsMap()); operator == "<=" {
			c.Absent, c.Exists, count = c.Exists, nil, count+1
		}
		cmp.Or(c.Exists, c.Absent).Nth = count
	default:
		m.r.Fail(event.At("operator"), "expected >=, == or <=")
	}
	if event.At("visible").Text == "false" {
		c = contract.Condition{Not: new(c)}
	}
	m.add(event, contract.Step{Op: contract.Wait, Until: []contract.Condition{c}})
}

// conclude takes for success what the recording last asserts, and else its writes.
func (m *conversion) conclude() {
	c := m.c
	for i := len(c.Steps) - 1; i >= 0 && m.entered; i-- {
		if c.Steps[i].Op == contract.Click {
			c.Steps[i].Effect = contract.Submit // so that its requests are awaited
		}
		m.entered = c.Steps[i].Op == contract.Wait
	}
	for i := len(c.Steps) - 1; i >= 0; i-- {
		if c.Success = slices.Concat(c.Steps[i].Until, c.Steps[i].Expect, c.Success); c.Steps[i].Op != contract.Wait || c.Success != nil {
			break
		}
	}
	if len(c.Steps) == 0 { // all that it does is open a page
		c.Success = []contract.Condition{{URL: new(cmp.Or(strings.Split(m.home, "/")[0], "file:"))}}
		c.Steps = []contract.Step{{Op: contract.Wait, Until: c.Success}}
	} else if c.Success == nil {
		c.Success = contract.ByWrites()
	}
	if len(c.Scope.Origins) < 2 {
		c.Scope.Origins = nil
	}
}

// selectorsOf stands for an event's control.
func selectorsOf(event source.Value) string {
	var parts []string
	for _, path := range event.At("selectors").Items {
		for _, part := range (source.Value{Node: path}).List() {
			parts = append(parts, part.Text)
		}
	}
	return fmt.Sprint(parts)
}
