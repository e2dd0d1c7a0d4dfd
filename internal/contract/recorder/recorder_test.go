package recorder_test

import (
	"strings"
	"testing"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/contract/parse"
)

func flow(events string) []byte {
	return []byte(`{"title": "A flow", "steps": [{"type": "navigate", "url": "http://a.test/"}, ` + events + `]}`)
}

func TestRecorderSteps(t *testing.T) {
	for _, tt := range []struct{ name, events, want string }{
		{"a name outranks an id", `{"type": "click", "selectors": [["#go"], ["aria/Go[role=\"link\"]"]]}`, "- click: {role: link, name: Go}\nsuccess: writes"},
		{"a form that leads to its own page", `{"type": "navigate", "url": "http://a.test/edit"},
			{"type": "click", "selectors": ["#go"], "assertedEvents": [{"type": "navigation", "url": "http://a.test/edit"}]}`, "- click: {id: go}\nsuccess: writes"},
		{"a path of names", `{"type": "click", "selectors": [["aria/Bob", "aria/Edit", "aria/[role=\"image\"]"]]}`, "click: {name: Edit, within: Bob}"},
		{"an id in XPath", `{"type": "hover", "selectors": ["xpath///*[@id=\"menu\"]"]}`, "hover: {id: menu}"},
		{"the other button", `{"type": "click", "button": "secondary", "selectors": ["pierce/.row"]}`, `right_click: {css: ".row"}`},
		{"a double click's own clicks", `{"type": "click", "selectors": ["#a"]}, {"type": "click", "selectors": ["#a"]}, {"type": "doubleClick", "selectors": ["#a"]}`, "steps:\n  - double_click: {id: a}\n"},
		{"Enter after a change", `{"type": "change", "value": "7", "selectors": ["aria/Order"]}, {"type": "keyDown", "key": "Backspace"},
			{"type": "keyDown", "key": "Enter", "assertedEvents": [{"type": "navigation", "url": "http://b.test/orders/7/view"}]}`,
			"value: \"{{order}}\"\n  - press: Enter\n    effect: submit\n    expect: {url: /orders/}"},
		{"another origin", `{"type": "navigate", "url": "https://b.test/x"}`, "origins: [http://a.test, https://b.test]"},
		{"a shortcut", `{"type": "keyDown", "key": "Control"}, {"type": "keyDown", "key": "s"}, {"type": "keyUp", "key": "Control"}, {"type": "keyDown", "key": "Escape"}`, "- press: Control+s\n  - press: Escape"},
		{"braces stay text", `{"type": "click", "selectors": ["text/{{x}}", "p"]}`, `click: "{{errand.braces}}x}}"`},
		{"back to the first tab", `{"type": "click", "target": "http://a.test/b", "selectors": ["#a"]}, {"type": "click", "selectors": ["#b"]}`, "- switch_tab: a.test/\n  - click: {id: b}"},
		{"at least three", `{"type": "waitForElement", "count": 3, "selectors": ["li"]}`, "success:\n  - {exists: {css: li, nth: 3}}"},
		{"a file input", `{"type": "click", "selectors": ["aria/Choose File", "#f"]}, {"type": "change", "value": "C:\\fakepath\\a b.pdf", "selectors": ["aria/Choose File", "#f"]}`,
			"read: [\".\"]\ninputs:\n  file: a b.pdf\nsteps:\n  - upload: {id: f}\n    value: \"{{file}}\"\nsuccess"},
		{"a file input behind a button", `{"type": "click", "selectors": ["aria/Attach"]}, {"type": "change", "value": "C:\\fakepath\\a.pdf", "selectors": ["#f"]}`, "steps:\n  - upload: Attach\n"},
		{"a modifier that is never let go", `{"type": "keyDown", "key": "Control"}, {"type": "keyDown", "key": "k"}, {"type": "keyDown", "key": "Escape"},
			{"type": "keyDown", "key": "Shift"}, {"type": "click", "selectors": ["#a"]}, {"type": "keyDown", "key": "Tab"},
			{"type": "keyDown", "key": "Alt"}, {"type": "keyDown", "key": "Enter"}, {"type": "keyUp", "key": "Enter"}`,
			"- press: Control+k\n  - press: Escape\n  - click: {id: a}\n  - press: Tab\n  - press: Enter"},
		{"a modifier that is held for two keys", `{"type": "keyDown", "key": "Shift"}, {"type": "keyDown", "key": "Tab"}, {"type": "keyDown", "key": "Tab"}, {"type": "keyUp", "key": "Shift"}`,
			"- press: Shift+Tab\n  - press: Shift+Tab"},
		{"a piece of a text", `{"type": "click", "selectors": ["text/Subscr"]}`, `click: {css: "::-p-text(Subscr)"}`},
		{"new tabs", `{"type": "navigate", "url": "edge://newtab/"}, {"type": "navigate", "url": "https://ntp.msn.com/edge/ntp?locale=en"}, {"type": "click", "selectors": ["#a"]}`, "steps:\n  - click: {id: a}"},
		{"not visible", `{"type": "waitForElement", "visible": false, "selectors": ["#a"]}`, "wait: {not: {exists: {id: a}}}"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			c, err := parse.Contract("flow.json", flow(tt.events))
			if err != nil {
				t.Fatal(err)
			}
			text := contract.Format(c)
			if _, err := parse.Contract("task.yaml", text); err != nil || !strings.Contains(string(text), tt.want) {
				t.Errorf("want %q in\n%s%v", tt.want, text, err)
			}
		})
	}
}

func TestRecorderRefusals(t *testing.T) {
	for events, want := range map[string]string{
		`{"type": "waitForExpression", "expression": "1"}`:                          "`waitForExpression` step runs a script",
		`{"type": "customStep", "name": "x"}`:                                       "`customStep` step runs a script",
		`{"type": "emulateNetworkConditions"}`:                                      "`emulateNetworkConditions` has no counterpart",
		`{"type": "fly"}`:                                                           "unknown step type `fly`",
		`{"type": "click", "selectors": ["xpath//html/body"]}`:                      "XPath is not supported",
		`{"type": "navigate", "url": "javascript:alert(1)"}`:                        "http://",
		`{"type": "waitForElement", "selectors": ["a"], "properties": {"x": true}}`: "`properties`",
	} {
		if _, err := parse.Contract("flow.json", flow(events)); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "steps[2]") {
			t.Errorf("%s: want %q at its step, got %v", events, want, err)
		}
	}
}

// Whatever converts is a contract that can be read back.
func FuzzRecorder(f *testing.F) {
	f.Add(`{"type": "change", "value": "{{", "selectors": [["aria/Name[role=\"textbox\"]", "#a"]]}, {"type": "keyDown", "key": " "}`)
	f.Add(`{"type": "waitForElement", "operator": "<=", "count": 2, "selectors": ["text/a"], "timeout": 20000}, {"type": "close"}`)
	f.Add(`{"type": "doubleClick", "target": "x", "selectors": ["pierce/b"], "assertedEvents": [{"url": "http://b.test/c/1"}]}, {"type": "setViewport", "width": 5, "height": 5}`)
	f.Fuzz(func(t *testing.T, events string) {
		if c, err := parse.Contract("flow.json", flow(events)); err == nil {
			if _, err := parse.Contract("task.yaml", contract.Format(c)); err != nil {
				t.Errorf("%v in\n%s", err, contract.Format(c))
			}
		}
	})
}
