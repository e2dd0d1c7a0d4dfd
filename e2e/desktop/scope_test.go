package desktop_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/testkit"
)

func TestScope(t *testing.T) {
	b := newBench(t)
	pid, told := b.desk(t)
	_, answered := b.open(t, "Other", "zenity", "--entry", "--title=Other", "--entry-text=no")
	stops := func(contract string, reason api.Reason, words ...string) testkit.Outcome {
		t.Helper()
		o := b.Run(t, "goal: Try\nsuccess: {text: Rang}\n"+contract).Want(t, reason)
		wantIn(t, o.Message, words...)
		return o
	}
	stops("start: {window: Desk}\nscope: {programs: [zenity]}\nsteps: [click: Ring]", api.OutOfScope, "desk.py", "scope.programs")
	stops(fmt.Sprintf("start: {window: Desk, process: %d}\nsteps: [click: Ring]", pid+1)+"\nbudget: {seconds: 1}", api.BudgetSpent)
	stops("start: {window: e}\nsteps: [click: Ring]", api.AmbiguousTarget, `"Desk"`, `"Other"`)
	stops("start: {window: Desk}\nsteps: [press: Control+Alt+t]", api.TargetNotFound, "goes to the desktop")

	// Neither what a window shows nor a later repair adds a program.
	stops("start: {window: Desk}\nsteps: [{fill: Name, value: Other}, {read: Name, as: title}, {switch_to: {window: '{{title}}'}}, click: OK]", api.OutOfScope, "zenity")
	o := stops("start: {window: Desk}\nsteps: [{click: OK, timeout: 1s}]", api.TargetNotFound)
	b.Resume(t, o, "--steps", b.Write(t, "more.yaml", "[{switch_to: {window: Other}}, click: OK]")).Want(t, api.OutOfScope)

	b.Write(t, filepath.Join(b.Dir, "config.yaml"), "programs: [zenity]")
	stops("start: {window: Desk}\nsteps: [click: Ring]", api.OutOfScope, "config")
	if listed := b.Errand(t, "windows").Stdout; strings.Contains(listed, "Desk") || !strings.Contains(listed, "Other") {
		t.Errorf("under the cap, the windows are\n%s", listed)
	}
	if said := content(told) + content(answered); said != "" {
		t.Errorf("the programs were touched: %q", said)
	}
}

func TestLaunch(t *testing.T) {
	b := newBench(t)
	b.Env = append(b.Env, "PIN=open sesame", "ERRAND_INPUT_OTHER=hidden", "PLAIN=kept")
	b.script(t, "show", `printf '%s|' "$@" "$PIN" "$ERRAND_INPUT_OTHER" "$PLAIN" > given; exec zenity --info --title Shown --text Hello`)
	b.Run(t, `
goal: Show
start: {launch: [./show, "a b; touch x", $HOME, "{{word}}"]}
inputs: {word: "*", pin: {env: PIN}}
steps: [wait: {text: Hello}]
success: {title: Shown}
`).Want(t, "")
	wantFile(t, filepath.Join(b.Work, "given"), "a b; touch x|$HOME|*|||kept|")
	b.Errand(t, "stop")
	wantIn(t, b.Errand(t, "observe", "--window", "Shown").Stdout, "app://zenity", "button 'OK'") // it outlives errand

	b.script(t, "fail", "echo once >> runs; echo no such theme >&2; exit 3")
	o := b.Run(t, `{goal: Fail, start: {launch: [./fail]}, steps: [click: OK], success: {text: x}}`).Want(t, api.NavigationFailed)
	wantIn(t, o.Message, "exit status 3", "no such theme")
	b.Resume(t, o).Want(t, api.NavigationFailed)
	wantFile(t, filepath.Join(b.Work, "runs"), "once\n")
	b.Resume(t, o, "--outcome", "not-done").Want(t, api.NavigationFailed)
	wantFile(t, filepath.Join(b.Work, "runs"), "once\nonce\n")
}

func TestNoDesktop(t *testing.T) {
	b := newBench(t)
	whole := b.Env
	for _, lack := range []struct {
		variables []string
		words     string
	}{
		{[]string{"DISPLAY="}, "there is no display"},
		{[]string{"DBUS_SESSION_BUS_ADDRESS=", "XDG_RUNTIME_DIR="}, "dbus-run-session"},
	} {
		b.Env = slices.Concat(whole, lack.variables)
		o := b.Run(t, `{goal: Look, start: {window: Desk}, steps: [click: Ring], success: {text: Rang}}`)
		if o.Exit != 2 {
			t.Errorf("exit %d", o.Exit)
		}
		wantIn(t, o.Stderr, lack.words)
		wantIn(t, b.Errand(t, "health").Stdout, lack.words)
	}
	b.Env = whole
	wantIn(t, b.Errand(t, "health").Stdout, "✓ desktop")
}

func TestSwitchTo(t *testing.T) {
	b := newBench(t)
	_, told := b.desk(t)
	site := testkit.NewSite(t, map[string]string{"/": `<title>Orders</title><h1>Order 7731</h1><label>Note <input id=note></label>
		<label>Parts <input id=parts></label><button onclick="saw(note.value, parts.value); show('Filed')">File</button>`})
	b.Run(t, `
goal: Carry an order to the desk, and its stock back
start: `+site.URL+`/
steps:
  - {read: {role: heading}, as: order}
  - {fill: Note, value: kept meanwhile}
  - switch_to: {window: Desk}
  - {fill: Name, value: "{{order}}"}
  - click: Report
  - {read: {role: cell, nth: 4}, as: count}
  - switch_to: {url: `+site.URL+`/}
  - {fill: Parts, value: "{{count}}"}
  - {click: File, effect: submit, expect: {text: Filed}}
success: {text: Filed}
`).Want(t, "")
	wantFile(t, told, "Order 7731|||false|Small|2\n")

	b.Run(t, `
goal: Begin on the desk
start: {window: Desk}
steps:
  - {read: Name, as: order}
  - switch_to: {url: `+site.URL+`/}
  - {fill: Note, value: "{{order}}"}
  - {fill: Parts, value: 1}
  - {click: File, effect: submit, expect: {text: Filed}}
success: {text: Filed}
`).Want(t, "")
	eventually(t, "both orders", func() bool { return len(site.Saw()) >= 2 })
	if saw := site.Saw(); !slices.Equal(saw, []string{"kept meanwhile 7", "Order 7731 1"}) {
		t.Errorf("the site saw %q", saw)
	}
}

func TestDelegateContract(t *testing.T) {
	b := newBench(t)
	pid, told := b.desk(t)
	program := filepath.Join(testkit.Root(), "internal/surface/atspi/testdata/desk.py")
	o := b.Errand(t, "run", "--json", b.Write(t, "task.json", fmt.Sprintf(`{
  "goal": "Report a name",
  "target": {"driver": "windows", "hwnd": 1, "process_id": %d, "executable": %[2]q, "window_title": "Desk"},
  "scope": {"programs": [%[2]q], "actions": ["fill", "check", "select", "range", "click"]},
  "inputs": {"name": {"value": "Leeks"}, "size": {"value": "Medium"}, "volume": {"value": "9"}},
  "steps": [
    {"id": "name", "intent": "Enter the name", "op": "fill", "input_ref": "name", "target": {"role": "Edit", "name": "Name"},
     "after": [{"kind": "value", "target": {"role": "Edit", "name": "Name"}, "input_ref": "name"}]},
    {"id": "gift", "intent": "Wrap it", "op": "check", "target": {"role": "CheckBox", "name": "Gift wrap"},
     "after": [{"kind": "checked", "target": {"role": "CheckBox", "name": "Gift wrap"}, "equals": true}]},
    {"id": "size", "intent": "Choose the size", "op": "select", "input_ref": "size", "target": {"role": "ComboBox", "name": "Size"},
     "after": [{"kind": "value", "target": {"role": "ComboBox", "name": "Size"}, "input_ref": "size"}]},
    {"id": "volume", "intent": "Turn it up", "op": "range", "input_ref": "volume", "target": {"role": "Slider", "name": "Volume"},
     "after": [{"kind": "value", "target": {"role": "Slider", "name": "Volume"}, "input_ref": "volume"}]},
    {"id": "report", "intent": "Report", "op": "click", "target": {"role": "Button", "name": "Report"},
     "after": [{"kind": "exists", "target": {"role": "Button", "name": "Ring"}}]},
    {"id": "ring", "intent": "Ring", "op": "click", "target": {"role": "Button", "name": "Ring"},
     "after": [{"kind": "exists", "target": {"role": "Text", "name": "Rang 1"}}]}
  ],
  "success": [{"kind": "exists", "target": {"role": "Text", "name": "Rang 1"}}]
}`, pid, program))).Want(t, "")
	wantFile(t, told, "Leeks|||true|Medium|9\nring\n")
	wantIn(t, o.Stdout, "resume_token")
}
