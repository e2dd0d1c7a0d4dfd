//go:build linux

package promises_test

import (
	"flag"
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/testkit"
)

// prompt fails the test if a task whose steps have 2 s took far longer, by its own clock.
func prompt(t *testing.T, o testkit.Outcome) testkit.Outcome {
	t.Helper()
	if took := time.Duration(o.Usage.MS) * time.Millisecond; took > 20*time.Second {
		t.Errorf("it took %s to stop", took)
	}
	return o
}

// healthy shows that a fault has not spread.
func healthy(w *world) { w.run("", "start: $URL/fine\nsteps: [{click: B, expect: {text: Did b}}]") }

// TestPagesThatHang waits out the time after which a page counts as lost, for all its pages at once.
func TestPagesThatHang(t *testing.T) {
	t.Parallel()
	// A request that blocks the page costs no processor time, as a loop would.
	const block = `<script>function block() { const r = new XMLHttpRequest(); r.open("GET", "/do/c?hold", false); r.send(); }</script>`
	const hang = block + `<button onclick="block(); show('Back')">Hang</button>`
	home := testkit.NewHome(t)
	hung, submitted, busy := newWorld(t, home, hang, "/fine", buttons), newWorld(t, home, hang), newWorld(t, home, hang)
	loading := newWorld(t, home, block+`<script>block()</script>`)
	callers := []*testkit.Process{
		hung.start(`steps: [{click: Hang, timeout: 5s}]`), submitted.start(`steps: [{click: Hang, effect: submit, timeout: 5s}]`),
		loading.start("steps: [{click: A, timeout: 40s}]"), busy.start(`steps: [{click: Hang, expect: {text: Back}, timeout: 4s}]`),
	}
	busy.await("GET c")
	time.Sleep(9 * time.Second) // beyond the step's time
	busy.gate <- struct{}{}
	callers[3].Outcome().Want(t, "")

	says(t, callers[0].Outcome().Want(t, api.DriverLost).Message, "stopped answering")
	submitted.resume(api.OutcomeUnknown, callers[1].Outcome().Want(t, api.OutcomeUnknown))
	submitted.saw("GET c")
	if o := callers[2].Outcome(); o.Reason != api.DriverLost && o.Reason != api.NavigationFailed {
		t.Errorf("a page that hangs as it loads gave %s", o.Stdout)
	}
	healthy(hung)
	hung.saw("GET c", "POST b")
}

func TestPagesThatFail(t *testing.T) {
	story := stories(t)
	story("a crashed renderer", buttons, func(t *testing.T, w *world) {
		caller := w.start(heldThenB)
		w.await("POST c")
		for _, pid := range family(w.home.Service(t).PID) {
			if line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid)); strings.Contains(string(line), "--type=renderer") {
				_ = syscall.Kill(pid, syscall.SIGKILL)
			}
		}
		o := prompt(t, caller.Outcome().Want(t, api.OutcomeUnknown))
		says(t, o.Message, "crashed")
		w.resume("", o, "--outcome", "done")
		w.saw("POST c", "POST b")
	})
	story("a server that never answers", `<a href="/do/a?hold">Go</a>`, func(t *testing.T, w *world) {
		for _, step := range []string{`{goto: "/do/a?hold", timeout: 2s}`, `{click: Go, expect: {text: Did a}, timeout: 2s}`} {
			says(t, prompt(t, w.run(api.NavigationFailed, "steps: ["+step+"]")).Message, "no answer")
		}
		w.saw("GET a", "GET a")
	})
	story("an endless redirect", "", func(t *testing.T, w *world) {
		w.Handle("/loop", func(out http.ResponseWriter, r *http.Request) { http.Redirect(out, r, "/loop", http.StatusFound) })
		says(t, prompt(t, w.run(api.NavigationFailed, `steps: [{goto: /loop, timeout: 5s}]`)).Message, "REDIRECTS")
	})
	story("an endless redirect by script", "", func(t *testing.T, w *world) {
		prompt(t, w.run(api.NavigationFailed, `steps: [{goto: /loop, timeout: 2s}, {click: A, timeout: 2s}]`))
	}, "/loop", `<script>location.replace("/loop?" + Math.random())</script>`)
}

// marker leaves a name in every kind of storage, and reports what it found there first.
const marker = `<label>Name <input id=who></label><button onclick="mark()">Mark</button><script>
async function mark() {
	const found = document.cookie + (localStorage.who ?? "") + (sessionStorage.who ?? "") + (await indexedDB.databases()).map((db) => db.name);
	document.cookie = "who=" + (localStorage.who = sessionStorage.who = who.value);
	indexedDB.open(who.value);
	await post("a?hold", who.value + found);
	show("Marked " + localStorage.who + " " + document.cookie);
}</script>`

const markSteps = "inputs: {who: x}\nbudget: {seconds: 900}\nsteps: [{fill: Name, value: '{{who}}', timeout: 200s}, " +
	"{click: Mark, effect: submit, expect: {text: Marked}, timeout: 200s}, {read: {role: status}, as: said, timeout: 200s}]"

func TestTwentyAtOnce(t *testing.T) {
	w := newWorld(t, testkit.NewHome(t), marker)
	file := w.home.Write(t, "task.yaml", w.contract(markSteps))
	var all sync.WaitGroup
	outcomes := make([]testkit.Outcome, 20)
	for n := range outcomes {
		caller := w.home.Start(t, "run", file, "--json", "--input", fmt.Sprint("who=n", n))
		all.Go(func() { outcomes[n] = caller.Outcome() })
	}
	eventually(t, "all are under way together", func() bool { return len(w.Saw()) == len(outcomes) })
	close(w.gate)
	all.Wait()
	for n, o := range outcomes {
		if want := fmt.Sprintf("Marked n%d who=n%d", n, n); o.Want(t, "").Outputs["said"] != want {
			t.Errorf("a task read %q, want %q", o.Outputs["said"], want)
		}
		w.await(fmt.Sprint("POST a n", n))
	}
}

var taskCount = flag.Int("tasks", 30, "how many tasks the endurance test runs in a row")

type footprint struct{ heapKB, residentKB, goroutines, files, processes int }

func footprintOf(t *testing.T, h *testkit.Home) footprint {
	// The last task's page is closed, and the next one's made, after its caller has left.
	var now, before footprint
	eventually(t, "the service is at rest", func() bool {
		time.Sleep(300 * time.Millisecond)
		service := h.Service(t)
		files, _ := os.ReadDir(fmt.Sprintf("/proc/%d/fd", service.PID))
		memory, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", service.PID))
		var size, resident int
		_, _ = fmt.Sscan(string(memory), &size, &resident)
		before, now = now, footprint{int(service.HeapBytes >> 10), resident * os.Getpagesize() >> 10, service.Goroutines, len(files), len(family(service.PID))}
		return now.goroutines == before.goroutines && now.files == before.files && now.processes == before.processes
	})
	return now
}

func TestEndurance(t *testing.T) {
	t.Parallel()
	w := newWorld(t, testkit.NewHome(t), marker)
	close(w.gate)
	var first footprint
	for n := 1; n <= *taskCount; n++ {
		w.run("", markSteps)
		if n != 10 && n%100 != 0 && n != *taskCount {
			continue
		}
		now := footprintOf(t, w.home)
		if t.Logf("after %d tasks: %+v", n, now); n == 10 {
			first = now
		}
		if now.heapKB > first.heapKB+1024 || now.residentKB > 2*first.residentKB || now.goroutines > first.goroutines+3 || now.files > first.files+3 || now.processes > first.processes+3 {
			t.Errorf("the service has grown from %+v", first)
		}
	}
}
