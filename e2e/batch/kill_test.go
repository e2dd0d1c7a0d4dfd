package batch_test

import (
	"os"
	"runtime"
	"testing"
	"time"

	"github.com/errand-gui/errand/internal/testkit"
)

func TestKilledThreeTimes(t *testing.T) {
	t.Parallel()
	const parallel = 3
	o, rows := newOffice(t, testkit.NewHome(t)), manyRows()
	o.people(numbered(rows)...)
	args := []string{"--parallel", "3", "--out", "results.jsonl", "--stop-after", "0"}
	// Each kill comes while one row's answer is held, and the others are wherever they have got to.
	for round, victims := range []func(command, service, browser int) []int{
		func(command, _, _ int) []int { return []int{command} },
		func(command, service, _ int) []int { return []int{command, service} },
		func(command, service, browser int) []int { return []int{browser, service, command} },
	} {
		first, release := o.holdAt(&o.onLoad, 1)
		reached, answer := o.holdAt(&o.onWrite, (round+1)*rows/4)
		p := o.start(args...)
		first()
		service := o.home.Service(t)
		release()
		reached()
		kill(t, victims(p.Process.Pid, service.PID, service.Browsers[0])...)
		p.Outcome()
		answer()
	}
	s := o.run(3, args...)
	o.audit(rows, 2*parallel)
	if len(s.Attention) != s.Unknown || s.Unknown < 2 {
		t.Errorf("want each held row listed as unknown, got %+v", s)
	}
	o.run(3, args...)
	o.audit(rows, s.Unknown)
}

func TestCutShort(t *testing.T) {
	story := stories(t)

	story("a row that is sending outlives its command", func(t *testing.T, o *office) {
		o.people("ann", "bob")
		reached, release := o.holdAt(&o.onWrite, 1)
		p := o.start()
		reached()
		o.refused("already running")
		kill(t, p.Process.Pid)
		p.Outcome()
		release()
		o.run(0)
		o.has("ann", "bob")
	})

	story("a row that is not yet sending does not", func(t *testing.T, o *office) {
		o.people("ann")
		reached, release := o.holdAt(&o.onLoad, 1)
		p := o.start()
		reached()
		kill(t, p.Process.Pid)
		p.Outcome()
		release()
		o.run(0)
		o.has("ann")
	})

	story("a row that had to wait for its batch looks at the page again", func(t *testing.T, o *office) {
		o.serve("/app", `<input placeholder=Name oninput="setTimeout(() => { show('Closed'); saw('closed') }, 3000)"><button onclick="saw('sent')">Add</button>`)
		o.write("task.yaml", `{goal: Add, start: $URL/form, success: [{url: /}], stop: [{text: Closed}], steps: [{goto: /app}, {fill: Name, value: "{{name}}"}, {click: Add}]}`)
		o.people("ann")
		reached, release := o.holdAt(&o.onLoad, 1)
		p := o.start()
		reached()
		signal(t, "STOP", p)
		release()
		eventually(t, "the form closes", func() bool { return len(o.Saw()) > 0 })
		time.Sleep(time.Second) // so that the wait is a long one, however late it began
		signal(t, "CONT", p)
		o.ended(p, 1, 3)
		o.Want(t, "closed")
	})

	story("the batch outlives its service, and signs in again", func(t *testing.T, o *office) {
		o.private, o.home.Env = true, append(o.home.Env, "ERRAND_INPUT_PASSWORD="+password)
		o.people("ann", "bob", "cy")
		reached, release := o.holdAt(&o.onLoad, 2)
		p := o.start("--setup", "login.yaml")
		reached()
		kill(t, o.home.Service(t).PID)
		release()
		o.ended(p, 0)
		o.has("ann", "bob", "cy")
	})

	story("Ctrl-C lets the row end, and starts no more", func(t *testing.T, o *office) {
		if runtime.GOOS == "windows" {
			t.Skip("one process cannot be sent Ctrl-C")
		}
		o.people("ann", "bob")
		reached, release := o.holdAt(&o.onWrite, 1)
		p := o.start("--rate", "1/h")
		reached()
		if err := p.Process.Signal(os.Interrupt); err != nil {
			t.Fatal(err)
		}
		release()
		if s := o.ended(p, 130); s.Completed != 1 || s.Pending != 1 {
			t.Fatalf("%+v", s)
		}
		o.has("ann")
	})

	story("errand stop ends the batch", func(t *testing.T, o *office) {
		o.people("ann", "bob", "cy")
		reached, _ := o.holdAt(&o.onLoad, 2)
		p := o.start()
		reached()
		o.home.Errand(t, "stop")
		o.ended(p, 130)
		o.has("ann")
		o.run(0)
		o.has("ann", "bob", "cy")
	})
}
