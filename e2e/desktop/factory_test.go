package desktop_test

import (
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/errand-gui/errand/internal/api"
)

// witness asks the programs what they hold, through another client of AT-SPI than errand's.
func (b bench) witness(t testing.TB) string {
	t.Helper()
	said, err := b.desktop.Command(t, "testdata/witness.py").Output()
	must(t, err)
	return string(said)
}

func TestWidgetFactory(t *testing.T) {
	b := newBench(t)
	b.open(t, "widget-factory", "gtk3-widget-factory")
	before := b.witness(t)
	o := b.Run(t, `
goal: Work the controls
start: {window: widget-factory}
scope: {write: [.]}
steps:
  - {fill: Click icon to change mode, value: to be deleted}
  - right_click: Click icon to change mode
  - click: Select All
  - {press: Backspace, expect: {value: "", in: Click icon to change mode}}
  - {type: Click icon to change mode, value: Grüße}
  - {select: {role: combobox, nth: 1}, value: Mickey Mouse}
  - {fill: {role: spinbutton, nth: 1}, value: 42}
  - {fill: {role: slider, nth: 1}, value: 75}
  - check: {role: checkbox, name: checkbutton, nth: 2}
  - check: {role: switch, nth: 1}
  - click: {role: tab, name: page 3, nth: 1}
  - click: Redenbacher
  - {read: {role: table}, as: people}
  - {scroll: bottom, in: {role: textbox, nth: 6}}
  - screenshot: window.png
success: {value: 42, in: {role: spinbutton, nth: 1}}
`).Want(t, "")
	after := b.witness(t)
	for _, line := range []string{
		"text: Grüße", "text: Mickey Mouse", "spin button: 42", "slider: 75", "toggle button: checked",
		"page tab: page 3 selected", "table cell: Redenbacher selected", "scroll bar: moved",
	} {
		if line += "\n"; strings.Count(after, line) <= strings.Count(before, line) {
			t.Errorf("the program does not newly show %q:\n%s", line, after)
		}
	}
	if ticked := "check box: checkbutton checked\n"; strings.Count(after, ticked) != strings.Count(before, ticked)+1 {
		t.Errorf("one more box was to be ticked:\n%s", after)
	}
	if people, _ := o.Outputs["people"].([]any); len(people) != 4 || people[1].(map[string]any)["Nick"] != "chaotic" || people[1].(map[string]any)["Cool"] != "false" {
		t.Errorf("read %v", o.Outputs["people"])
	}
	file, err := os.Open(filepath.Join(b.Work, "window.png"))
	must(t, err)
	defer file.Close()
	if size, err := png.DecodeConfig(file); err != nil || size.Width < 1000 || size.Width >= 1600 {
		t.Errorf("the picture is %+v, %v", size, err)
	}

	// The program ignores these boxes, and errand must not say otherwise.
	b.Run(t, `{goal: Clear a box, start: {window: widget-factory}, steps: [uncheck: {role: checkbox, within: Andrea}], success: {exists: Andrea}}`).Want(t, api.ValueRejected)

	b.Run(t, `
goal: Use a dialog and a tree
start: {window: widget-factory}
steps:
  - click: Page 2
  - {click: Inform, expect: {text: Do something}}
  - click: Cancel
  - click: Page 3
  - {double_click: Charlemagne, expect: {absent: Pepin the Short}}
  - {double_click: Charlemagne, expect: {exists: Pepin the Short}}
  - click: Bertrada of Laon
success: {absent: Inform}
`).Want(t, "")
	if after = b.witness(t); !strings.Contains(after, "cell: Bertrada of Laon selected\n") || strings.Contains(after, "Charles Martel") {
		t.Errorf("the tree was to be folded, opened by one level, and a row chosen:\n%s", after)
	}
}
