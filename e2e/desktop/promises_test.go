package desktop_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/testkit"
)

func (b bench) latest(t testing.TB) (o testkit.Outcome) {
	t.Helper()
	status := b.Errand(t, "status", "--json").Stdout
	_, rest, _ := strings.Cut(status, `"task_id"`)
	if parts := strings.Split(rest, `"`); len(parts) > 1 {
		return b.Errand(t, "status", parts[1], "--json")
	}
	t.Fatalf("there is no task: %s", status)
	return o
}

const ringOnce = `
goal: Ring once
start: {window: Desk}
steps:
  - {fill: Name, value: Ada}
  - {click: Ring, effect: submit, expect: {text: Arrived}, timeout: 60s}
  - click: Report
success: {text: Rang 1}
`

// The submit's expect is withheld until the killing is done.
func TestKilledAfterSubmit(t *testing.T) {
	for _, victim := range []string{"caller", "service"} {
		t.Run(victim, func(t *testing.T) {
			b := newBench(t)
			pid, told := b.desk(t)
			caller := b.Start(t, "run", b.Write(t, "task.yaml", ringOnce), "--json")
			wantFile(t, told, "ring\n")
			if victim == "service" {
				process, err := os.FindProcess(b.Service(t).PID)
				must(t, err)
				must(t, process.Kill())
			}
			must(t, caller.Process.Kill())
			caller.Outcome()
			arrive(t, pid)
			b.Resume(t, b.latest(t)).Want(t, "")
			wantFile(t, told, "ring\nAda|||false|Small|2\n")
		})
	}
}

// arrive makes the desk show "Arrived", with no input that could pass for a person's.
func arrive(t testing.TB, pid int) {
	t.Helper()
	process, err := os.FindProcess(pid)
	must(t, err)
	must(t, process.Signal(syscall.SIGHUP))
}

func TestProgramThatEndedIsNotLaunchedAgain(t *testing.T) {
	b := newBench(t)
	b.script(t, "ask", `echo launched >> printed; zenity --entry --title Ask --text Name >> printed`)
	printed := filepath.Join(b.Work, "printed")
	caller := b.Start(t, "run", b.Write(t, "task.yaml", `
goal: Answer
start: {launch: [./ask]}
steps:
  - {fill: Name, value: Ada}
  - {click: OK, effect: submit, expect: {text: Thank you}, timeout: 60s}
success: {absent: OK}
`))
	wantFile(t, printed, "launched\nAda\n")
	process, err := os.FindProcess(b.Service(t).PID)
	must(t, err)
	must(t, process.Kill())
	caller.Outcome()
	o := b.Resume(t, b.latest(t)).Want(t, api.OutcomeUnknown)
	b.Resume(t, o).Want(t, api.OutcomeUnknown)
	b.Resume(t, o, "--outcome", "done").Want(t, "")
	wantFile(t, printed, "launched\nAda\n")
}

func TestClosedWindowIsNoSuccess(t *testing.T) {
	b := newBench(t)
	pid, _ := b.desk(t)
	o := b.Run(t, `{goal: Leave, start: {window: Desk}, steps: [{click: Missing, timeout: 1s}], success: {absent: Ring}}`).Want(t, api.TargetNotFound)
	process, err := os.FindProcess(pid)
	must(t, err)
	must(t, process.Kill())
	eventually(t, "the window to go", func() bool { return !strings.Contains(b.Errand(t, "windows").Stdout, "Desk") })
	wantIn(t, b.Resume(t, o).Want(t, api.DriverLost).Message, "has ended", "switch_to")
	b.Resume(t, o).Want(t, api.DriverLost)
}

const ringAndWait = `
goal: Ring twice
start: {window: Desk}
steps:
  - click: Ring
  - {wait: {text: Arrived}, timeout: 60s}
  - click: Report
success: {text: Rang}
`

func TestPersonPausesTheTask(t *testing.T) {
	b := newBench(t)
	pid, told := b.desk(t)
	caller := b.Start(t, "run", b.Write(t, "task.yaml", ringAndWait), "--json")
	wantFile(t, told, "ring\n")
	b.xdotool(t, "mousemove", "1500", "900")
	o := caller.Outcome().Want(t, api.UserTakeover)
	arrive(t, pid)
	wantFile(t, told, "ring\n")
	b.Resume(t, o).Want(t, "")
	wantFile(t, told, "ring\n|||false|Small|2\n")
}

func TestHotkeyStopsEverything(t *testing.T) {
	b := newBench(t)
	_, told := b.desk(t)
	caller := b.Start(t, "run", b.Write(t, "task.yaml", ringAndWait), "--json")
	wantFile(t, told, "ring\n")
	// By their codes, as xdotool adds a modifier of its own to F12's name.
	b.xdotool(t, "keydown", "37", "keydown", "64", "key", "96", "keyup", "64", "keyup", "37")
	o := caller.Outcome()
	eventually(t, "the service to end", func() bool { return b.Service(t) == nil })
	b.Resume(t, o).Want(t, api.CancelRequested)
	wantFile(t, told, "ring\n")
}

func TestOneTaskAtATime(t *testing.T) {
	b := newBench(t)
	pid, told := b.desk(t)
	first := b.Start(t, "run", b.Write(t, "first.yaml", ringAndWait), "--json")
	wantFile(t, told, "ring\n")
	rename := `{goal: Rename, start: {window: Desk}, steps: [click: Rename], success: {exists: Renamed}, budget: {seconds: 1}}`
	second := b.Run(t, rename).Want(t, api.BudgetSpent)
	arrive(t, pid)
	first.Outcome().Want(t, "")
	b.Resume(t, second, "--budget", "seconds=60").Want(t, "")
	wantFile(t, told, "ring\n|||false|Small|2\nrename\n")
}
