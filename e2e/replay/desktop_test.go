//go:build linux

package replay_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/errand-gui/errand/internal/testkit"
)

// clickIn clicks a program's control where accessibility says that it is.
func (p *person) clickIn(desktop *testkit.Desktop, control ...string) {
	p.t.Helper()
	var at []byte
	eventually(p.t, strings.Join(control, " ")+" shows", func() bool {
		at, _ = desktop.Command(p.t, must(filepath.Abs("testdata/where.py")), control...).Output()
		return len(at) > 0
	})
	p.do(append([]string{"mousemove"}, strings.Fields(string(at))...)...)
	time.Sleep(2 * moment)
	p.do("click", "1")
}

func TestRecordingAProgram(t *testing.T) {
	desktop := testkit.NewDesktop(t)
	d := &desk{Home: testkit.NewHome(t).With(t, desktop.Env...)}
	printed := filepath.Join(t.TempDir(), "printed")
	order := d.Write(t, "order", "#!/bin/sh\n"+testkit.Program(t, "zenity")+` --forms --title "New order" --add-entry "First name" --add-entry City \
		--add-password PIN --add-combo Size --combo-values 'Small|Medium|Large' >> `+printed+"\n")
	if err := os.Chmod(order, 0o755); err != nil {
		t.Fatal(err)
	}
	orders := func(want ...string) {
		t.Helper()
		eventually(t, "zenity prints", func() bool { return strings.Count(read(printed), "\n") >= len(want) })
		if got := read(printed); got != strings.Join(want, "\n")+"\n" {
			t.Fatalf("zenity printed %q, want %q", got, want)
		}
	}

	p := d.record(t, "--launch", order)
	p.clickIn(desktop, "combo box", "")
	p.clickIn(desktop, "menu item", "Large")
	p.clickIn(desktop, "text", "", "0")
	p.types("Ada")
	p.do("key", "Tab")
	p.types("Parix\bs")
	p.clickIn(desktop, "password text", "")
	p.types("Sesame-77")
	p.clickIn(desktop, "button", "OK")
	made := p.written() // it ends with its program
	orders("Ada|Paris|Sesame-77|Large")
	noSecret(t, p.Work, made, "Sesame")
	says(t, made.contract, "first_name: Ada", "city: Paris", "size: Large", "effect: submit")

	home := d.With(t, "ERRAND_INPUT_PIN=other pin")
	inputs := []string{"--input", "first_name=Grace", "--input", "city=Zürich", "--input", "size=Medium"}
	made.replay(t, home, inputs...).Want(t, "")
	made.replay(t, home, append(inputs, "--strategy", "naive")...).Want(t, "")
	orders("Ada|Paris|Sesame-77|Large", "Grace|Zürich|other pin|Medium", "Grace|Zürich|other pin|Medium")
	refused(t, d.Errand(t, "record", "--window", "No such", "-o", "x.yaml"), `no window has "No such"`)
}
