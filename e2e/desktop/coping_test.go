package desktop_test

import (
	"strings"
	"testing"

	"github.com/errand-gui/errand/internal/api"
)

func TestCoping(t *testing.T) {
	b := newBench(t)
	_, told := b.open(t, "Tip of the Day", "testdata/folds.py")
	o := b.Run(t, `
goal: Reach what is folded away
start: {window: Folds}
steps:
  - {type: {focused: true}, value: Ada}
  - {fill: Postcode, value: "0150"}
  - check: Verbose
  - click: As CSV
  - {click: Check, expect: {text: All is well}, timeout: 2s}
success: {title: Folds}`+patient).Want(t, api.ExpectationFailed)
	wantFile(t, told, "tip closed\nAda|0150|True\n")
	wantIn(t, strings.Join(o.Notes, "\n"), `closed "Tip of the Day"`, "opened tab 'Address'", "'Advanced'", "opened menuitem 'Export'")
	wantEqual(t, "what changed", o.Page.Changed, []string{"The postcode is unknown"})

	o = b.Run(t, `{goal: Go on, start: {window: Folds}, steps: [click: Leave, {click: Check, timeout: 3s}], success: {title: Folds}}`).Want(t, api.NotActionable)
	wantIn(t, o.Page.Front, "unsaved")
	wantFile(t, told, "tip closed\nAda|0150|True\n")
}

func TestSubmenusOfGTK4(t *testing.T) {
	b := newBench(t)
	_, told := b.open(t, "Menus", "env", "-u", "AT_SPI_BUS_ADDRESS", "testdata/menus4.py") // GTK 4 takes an empty one for an address
	o := b.Run(t, `{goal: Choose, start: {window: Menus}, timeout: 40s, steps: [click: As CSV, click: Oldest first], success: {title: Menus}}`).Want(t, "")
	wantFile(t, told, "As CSV\nOldest first\n")
	wantIn(t, strings.Join(o.Notes, "\n"), "opened File > Export", "opened Tools > Sort > By date")
}
