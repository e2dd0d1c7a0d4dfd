//go:build linux

package loops_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/testkit"
)

var (
	killCount = flag.Int("kills", 6, "how many kills the crash test makes")
	crashSeed = flag.Uint64("seed", 1, "the crash test's seed")
)

// Nothing on these lists says that an item was done, but for the first, from which it goes.
var flows = []struct {
	name, path, steps string
	after             func([]invoice, int) []invoice
}{
	{"shrinking", "/list", remindAll, removed},
	{"own pages", "/list", `- {for_each: {role: row}, where: {text: Overdue}, next: Next, as: all, steps: [{read: Number, as: n}, {click: {role: link}}, {click: Remind, effect: submit}]}`, movedLast},
	{"scripted", "/", remindAll, movedLast},
	{"read first", "/list", "- {read: {role: table}, next: Next, as: rows}\n" + remindAll, kept},
}

// TestCrashes kills the caller, the service or the browser at random moments of loops, and resumes each to its
// end as a truthful caller would. The seed fixes whom each kill is for and its delay; the scheduler adds its own chance.
func TestCrashes(t *testing.T) {
	c := &crasher{t: t, home: testkit.NewHome(t), random: rand.New(rand.NewPCG(*crashSeed, 0)), left: *killCount}
	tasks := 0
	for ; c.left > 0; tasks++ {
		flow := flows[(tasks+int(*crashSeed))%len(flows)]
		o := newOffice(t, 8, map[string]string{"/": scripted + `<script>const after = load</script>`})
		o.after, o.asked = flow.after, c.heard
		result, story := c.finish(o, o.contract(flow.path, flow.steps, fmt.Sprint("key: task-", tasks)))
		rows, read := result.Outputs["rows"].([]any)
		all, gathered := result.Outputs["all"].([]any)
		if done := slices.Sorted(slices.Values(o.Saw())); strings.Join(done, " ") != overdue || result.Items.Done != 5 || len(result.Items.Skipped) > 0 || (read && len(rows) != 8) || (gathered && len(all) != 5) {
			t.Fatalf("%s: the office did %q, and the result is %s\n%s", flow.name, o.Saw(), result.Stdout, story)
		}
	}
	t.Logf("%d kills in %d loops of 5 items: each item was done once; the caller was asked %d times", *killCount, tasks, c.asked)
}

// A crasher runs one task after another in one home.
type crasher struct {
	t           *testing.T
	home        *testkit.Home
	random      *rand.Rand
	left, asked int
	// onRequest is called at each of the office's.
	onRequest atomic.Pointer[func()]
}

func (c *crasher) heard() {
	if f := c.onRequest.Load(); f != nil {
		(*f)()
	}
}

// finish takes one task to its end. Until a call has printed the task's id, the key finds the task.
func (c *crasher) finish(o *office, contract string) (result testkit.Outcome, story string) {
	args, id := []string{"run", c.home.Write(c.t, "task.yaml", contract), "--json"}, ""
	for idle := 0; ; idle++ {
		result, victim := c.call(args)
		story += fmt.Sprintf("%v, killed %q: %s %v: %s%s; did %v\n", args, victim, result.Reason, result.Step, result.Message, result.Stderr[:min(len(result.Stderr), 200)], o.Saw())
		if result.Status == api.Completed {
			return result, story
		}
		looked := victim == "" && args[0] == "resume"
		if victim != "" {
			idle = 0
		} else if idle > 4 {
			c.t.Fatalf("the task does not get on:\n%s", story)
		}
		if result.TaskID != "" {
			id = result.TaskID
		}
		if id != "" {
			args = []string{"resume", id, "--json"}
		}
		if looked && result.Reason == api.OutcomeUnknown {
			item, _, _ := strings.Cut(strings.TrimPrefix(result.Items.At, "A-"), " ")
			args = append(args, "--outcome", map[bool]string{true: "done", false: "not-done"}[slices.Contains(o.Saw(), item)])
			c.asked++
		}
	}
}

// call runs errand, and kills someone a random time after one of the office's next requests. A kill counts only during the call.
func (c *crasher) call(args []string) (o testkit.Outcome, victim string) {
	victim = []string{"caller", "service", "browser"}[c.random.IntN(3)]
	requests, delay := 1+c.random.Int32N(9), time.Duration(c.random.Float64()*c.random.Float64()*float64(150*time.Millisecond))
	// The office holds its answer until the victim is known, so the task cannot run ahead.
	var count atomic.Int32
	due, aimed, ended := make(chan struct{}), make(chan struct{}), make(chan struct{})
	c.onRequest.Store(new(func() {
		if count.Add(1) == requests {
			close(due)
			select {
			case <-aimed:
			case <-ended:
			}
		}
	}))
	caller := c.home.Start(c.t, args...)
	go func() {
		o = caller.Outcome()
		close(ended)
	}()
	select {
	case <-due:
	case <-ended:
		return o, ""
	}
	pid := caller.Process.Pid
	if service := c.home.Service(c.t); service != nil && victim == "service" {
		pid = service.PID
	} else if service != nil && victim == "browser" && len(service.Browsers) > 0 {
		pid = service.Browsers[0]
	}
	close(aimed)
	select {
	case <-time.After(delay):
	case <-ended:
		return o, ""
	}
	killed := c.left > 0 && syscall.Kill(pid, syscall.SIGKILL) == nil
	if <-ended; !killed || (victim == "caller" && o.Exit != -1) {
		return o, ""
	}
	c.left--
	return o, victim
}
