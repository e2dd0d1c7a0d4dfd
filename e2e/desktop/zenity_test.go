package desktop_test

import (
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/errand-gui/errand/internal/testkit"
)

func TestZenityForm(t *testing.T) {
	b := newBench(t)
	testkit.Program(t, "zenity")
	b.script(t, "order", `zenity --forms --title "New order" --add-entry "First name" --add-entry City --add-password PIN \
		--add-combo Size --combo-values 'Small|Medium|Large' > printed`)
	b.Env = append(b.Env, "PIN=open sesame")
	pointer := b.xdotool(t, "getmouselocation")
	o := b.Run(t, `
goal: Place an order
start: {launch: [./order]}
inputs: {pin: {env: PIN}}
steps:
  - {fill: City, value: Zürich <東京>}
  - {type: first name, value: Ada Ł}
  - {fill: First name, value: ovelace, append: true}
  - {fill: PIN, value: "{{pin}}"}
  - {select: Size, value: Large}
  - {click: OK, effect: submit, expect: {absent: City}}
success: {absent: OK}
`).Want(t, "")
	wantFile(t, filepath.Join(b.Work, "printed"), "Ada Łovelace|Zürich <東京>|open sesame|Large\n")
	if strings.Contains(o.Stdout+o.Stderr, "sesame") {
		t.Error("the secret was printed")
	}
	if now := b.xdotool(t, "getmouselocation"); strings.Fields(now)[0] != strings.Fields(pointer)[0] {
		t.Errorf("the pointer went from %s to %s", pointer, now)
	}
}

func TestZenityList(t *testing.T) {
	b := newBench(t)
	args := []string{"--list", "--checklist", "--title=Parts", "--height=400", "--column=Take", "--column=Part", "--column=Count"}
	var rows []any
	for _, first := range "ABCDEFGHIJKL" {
		for _, second := range "abcdefghij" {
			name := string(first) + string(second) + " bolt"
			args, rows = append(args, "FALSE", name, "7"), append(rows, map[string]any{"Take": "false", "Part": name, "Count": "7"})
		}
	}
	_, output := b.open(t, "Parts", "zenity", args...)
	o := b.Run(t, `
goal: Take two parts, one of them far down
start: {window: Parts}
steps:
  - {read: {role: table}, as: parts}
  - check: {role: checkbox, within: Ab bolt}
  - check: {role: checkbox, within: Lh bolt}
  - {click: OK, effect: submit}
success: {absent: OK}
`).Want(t, "")
	wantFile(t, output, "Ab bolt|Lh bolt\n")
	if !reflect.DeepEqual(o.Outputs["parts"], rows) {
		t.Errorf("read %v", o.Outputs["parts"])
	}
}

func TestVerifyDesktop(t *testing.T) {
	testkit.Program(t, "zenity")
	o := newBench(t).Errand(t, "verify", "--desktop")
	wantIn(t, o.Stdout, "✓ desktop", "through AT-SPI")
}

func TestKeysAndPixelsInAWindowThatShowsNothing(t *testing.T) {
	b := newBench(t)
	_, told := b.open(t, "Mute", "env", "NO_AT_BRIDGE=1", "zenity", "--entry", "--title=Mute", "--text=Name", "--ok-label=Continue")
	b.Run(t, `{goal: Answer, start: {window: Mute}, timeout: 1m, steps: [{type: {focused: true}, value: Ada}, click: {see: Continue}], success: {not: {title: Mute}}}`).Want(t, "")
	wantFile(t, told, "Ada\n")
}
