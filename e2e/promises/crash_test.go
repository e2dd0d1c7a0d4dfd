//go:build linux

package promises_test

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/journal"
	"github.com/errand-gui/errand/internal/testkit"
)

var (
	killCount = flag.Int("kills", 24, "how many kills the crash test makes")
	crashSeed = flag.Uint64("seed", 1, "the crash test's seed")
)

const killsPerHome = 50

var victims = []string{"caller", "service", "browser"}

// A tally counts what the crash test saw.
type tally struct {
	mu     sync.Mutex
	counts map[string]int
}

func (c *tally) add(what string, n int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.counts[what] += n
}

// TestCrashes kills the caller, the service or the browser at random moments of
// tasks that submit, and resumes each task to its end. The seed fixes whom each
// kill is for and its delay; the scheduler adds its own chance.
func TestCrashes(t *testing.T) {
	seen := &tally{counts: map[string]int{}}
	t.Run("home", func(t *testing.T) {
		for n := 0; n*killsPerHome < *killCount; n++ {
			t.Run(fmt.Sprint(n), func(t *testing.T) {
				t.Parallel()
				c := &crasher{t: t, home: testkit.NewHome(t), seen: seen, random: rand.New(rand.NewPCG(*crashSeed, uint64(n))), left: min(killsPerHome, *killCount-n*killsPerHome)}
				site := testkit.NewSite(t, nil)
				for task := n; c.left > 0; task++ {
					c.finish(newLedger(site, task), ledgerFlows[task%len(ledgerFlows)].name)
				}
				c.audit()
			})
		}
	})
	for _, fault := range []string{"duplicate submits", "wrong submits", "false completions", "journals that fail to open", "processes left behind"} {
		if t.Logf("%s: %d", fault, seen.counts[fault]); seen.counts[fault] > 0 {
			t.Fail()
		}
	}
	groups := append([]string{"all"}, victims...)
	for _, flow := range ledgerFlows {
		groups = append(groups, flow.name)
	}
	for _, group := range groups {
		t.Logf("%s: %d kills, %d went on without asking", group, seen.counts[group], seen.counts[group]-seen.counts[group+" asked"])
	}
	t.Logf("%d tasks with a kill, %d finished without asking; %d submits", seen.counts["tasks"], seen.counts["tasks"]-seen.counts["tasks asked"], seen.counts["submits"])
}

// A crasher runs one task after another in one home.
type crasher struct {
	t        *testing.T
	home     *testkit.Home
	seen     *tally
	random   *rand.Rand
	left     int // kills
	services []int
}

// finish takes one task to its end, and checks the ledger.
func (c *crasher) finish(l *ledger, flow string) {
	t := c.t
	// Until a call has printed the task's id, the key finds the task.
	args := []string{"run", c.home.Write(t, "task.yaml", l.contract()), "--json"}
	var id string
	var story, kills []string
	var looked bool // the last call was a resume that nothing cut short
	unasked, asked := 0, 0
	for idle := 0; ; idle++ {
		o, victim := c.call(l, args)
		story = append(story, fmt.Sprintf("%v, killed %q: %s %s %v: %s%s; saved %v", args, victim, o.Status, o.Reason, o.Step, o.Message, refusal(o), l.items()))
		if looked = victim == "" && args[0] == "resume"; victim != "" {
			kills, idle = append(kills, victim), 0
		}
		if strings.Contains(refusal(o), "journal") || o.Reason == api.JournalFailed {
			c.seen.add("journals that fail to open", 1)
			t.Fatal(strings.Join(story, "\n"))
		}
		if o.Status == api.Completed {
			break
		}
		if idle > 6 || (o.Reason != "" && !slices.Contains([]api.Reason{api.OutcomeUnknown, api.DriverLost, api.CallerGone}, o.Reason) && looked) {
			t.Fatalf("the task does not get on:\n%s", strings.Join(story, "\n"))
		}
		if o.TaskID != "" {
			id = o.TaskID
		}
		if id == "" {
			continue
		}
		args = []string{"resume", id, "--json"}
		if looked && o.Reason != api.CallerGone {
			args = append(args, c.answer(l, o)...)
			// Every kill since the last question is charged with this one.
			for _, victim := range kills[unasked:] {
				c.charge(" asked", victim, flow)
			}
			unasked, asked = len(kills), 1
		}
	}
	for _, victim := range kills {
		c.charge("", victim, flow)
	}
	c.seen.add("tasks", min(len(kills), 1))
	c.seen.add("tasks asked", asked)
	c.seen.add("submits", len(l.items()))
	if !c.check(l.counts(t)) {
		t.Errorf("completed, with %v saved:\n%s", l.items(), strings.Join(story, "\n"))
	}
}

func refusal(o testkit.Outcome) string {
	if o.Exit == 2 {
		return o.Stderr
	}
	return ""
}

func (c *crasher) charge(suffix, victim, flow string) {
	for _, group := range []string{"all", victim, flow} {
		c.seen.add(group+suffix, 1)
	}
}

// answer is what a truthful caller says, having looked at the ledger.
func (c *crasher) answer(l *ledger, o testkit.Outcome) []string {
	counts := l.counts(c.t)
	switch {
	case o.Reason == api.OutcomeUnknown && counts[fmt.Sprint(o.Step)] > 0:
		return []string{"--outcome", "done"}
	case o.Reason == api.OutcomeUnknown:
		return []string{"--outcome", "not-done"}
	}
	next := 1
	for counts[itemName(next)] > 0 {
		next++
	}
	return []string{"--rest", "--steps", c.home.Write(c.t, "steps.yaml", ledgerSteps(next))}
}

func (c *crasher) check(counts map[string]int) bool {
	missing, duplicates, wrong := 0, 0, 0
	for n := 1; n <= itemsPerTask; n++ {
		if counts[itemName(n)] == 0 {
			missing = 1
		}
		duplicates += max(counts[itemName(n)]-1, 0)
		delete(counts, itemName(n))
	}
	for _, count := range counts {
		wrong += count
	}
	c.seen.add("false completions", missing)
	c.seen.add("duplicate submits", duplicates)
	c.seen.add("wrong submits", wrong)
	return missing+duplicates+wrong == 0
}

// call runs errand, and kills someone a random time after the ledger's first,
// second or third request, or after none. A kill counts only during the call.
func (c *crasher) call(l *ledger, args []string) (o testkit.Outcome, victim string) {
	victim = victims[c.random.IntN(len(victims))]
	requests := []int{0, 1, 1, 2, 2, 3, 3, 4}[c.random.IntN(8)]
	delay := time.Duration(c.random.Float64() * c.random.Float64() * float64(150*time.Millisecond))

	// The ledger holds its answers until the victim is known, so the task cannot run ahead.
	aimed, heard, ended := make(chan struct{}), make(chan struct{}, 100), make(chan struct{})
	l.listen(func() {
		<-aimed
		select {
		case heard <- struct{}{}:
		default:
		}
	})
	caller := c.home.Start(c.t, args...)
	go func() {
		o = caller.Outcome()
		close(ended)
	}()
	over := func() bool {
		select {
		case <-ended:
			return true
		default:
			return false
		}
	}
	pid := 0
	for c.left > 0 && victim != "caller" && pid == 0 && !over() {
		switch service := c.service(); {
		case service != nil && victim == "service":
			pid = service.PID
		case service != nil && len(service.Browsers) > 0:
			pid = service.Browsers[0]
		default:
			time.Sleep(30 * time.Millisecond)
		}
	}
	close(aimed)
	for range requests {
		select {
		case <-heard:
		case <-ended:
		}
	}
	time.Sleep(delay)
	killed := false
	switch {
	case c.left == 0 || over():
	case victim == "caller":
		killed = caller.Process.Kill() == nil
	default:
		killed = syscall.Kill(pid, syscall.SIGKILL) == nil
	}
	<-ended
	if !killed || (victim == "caller" && o.Exit != -1) {
		return o, ""
	}
	c.left--
	return o, victim
}

func (c *crasher) service() *api.Service {
	service := c.home.Service(c.t)
	if service != nil && !slices.Contains(c.services, service.PID) {
		c.services = append(c.services, service.PID)
	}
	return service
}

// audit stops the service, and looks at what the kills have left.
func (c *crasher) audit() {
	c.service()
	c.home.Errand(c.t, "stop")
	if left := survivors(c.services...); len(left) > 0 {
		c.seen.add("processes left behind", len(left))
		c.t.Errorf("processes %v are still there", left)
	}
	j, err := journal.Open(c.home.Dir)
	if err == nil {
		err = errors.Join(j.Verify(), j.Close())
	}
	if err != nil {
		c.seen.add("journals that fail to open", 1)
		c.t.Error(err)
	}
}
