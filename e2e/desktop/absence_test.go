package desktop_test

import (
	"testing"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/testkit"
)

// cannotKnow wants a condition to be neither true nor false. As an `if`, it is judged once and not waited for.
func (b bench) cannotKnow(t *testing.T, window, condition string) {
	t.Helper()
	o := b.Run(t, `{goal: Look, start: {window: `+window+`}, timeout: 1m, steps: [{press: Escape, if: `+condition+`}], success: {title: `+window+`}}`)
	wantIn(t, o.Want(t, api.ExpectationFailed).Message, "cannot be known")
}

func TestAbsenceBesideWhatIsNotRead(t *testing.T) {
	b := newBench(t)
	b.open(t, "Panes", "testdata/panes.py")
	do := func(steps string) testkit.Outcome {
		t.Helper()
		return b.Run(t, `{goal: Look, start: {window: Panes}, timeout: 1m, steps: [`+steps+`], success: {title: Panes}}`).Want(t, "")
	}
	do(`wait: {absent: Error}, click: Canvas, {click: Ask, expect: {exists: Done}}, {click: Done, expect: [{absent: Settings}, {absent: {role: button, name: Done}}]}`)
	b.cannotKnow(t, "Panes", `{absent: Error}`)
	do(`click: Calendar`)
	b.cannotKnow(t, "Panes", `{not: {text: "28"}}`)
	do(`click: List, wait: {absent: {role: button, name: Retry}}`)
	b.cannotKnow(t, "Panes", `{absent: Row 250}`)
	if rows, _ := do(`click: Wide, {read: {role: table}, as: rows}`).Outputs["rows"].([]any); len(rows) != 1 || rows[0].(map[string]any)["c69"] != "x" {
		t.Errorf("the wide table was read as %v", rows)
	}

	// The same process then shows another program's window, which is not an empty screen.
	o := b.Run(t, `{goal: Look, start: {window: Panes}, timeout: 1m, steps: [click: Turn, wait: {exists: Never}], success: {title: Panes}}`)
	wantIn(t, o.Message, "has turned into another program")
}
