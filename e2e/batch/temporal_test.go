package batch_test

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"

	"github.com/errand-gui/errand/internal/testkit"
)

// A server is a real Temporal server, on the loopback interface.
type server struct {
	client.Client
	address, program string
}

func newServer(t *testing.T) *server {
	s := &server{program: filepath.Join(filepath.Dir(testkit.Binary(t)), "errand-temporal"+filepath.Ext(testkit.Binary(t)))}
	temporal := testkit.Program(t, "temporal")
	build := exec.Command("go", "build", "-o", s.program, "./cmd/errand-temporal")
	build.Dir = testkit.Root()
	if said, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, said)
	}
	s.address = freeAddress(t)
	_, port, _ := net.SplitHostPort(s.address)
	cmd := exec.Command(temporal, "server", "start-dev", "--headless", "--ip", "127.0.0.1", "--port", port, "--log-level", "never",
		// A deletion waits for these, which are 30 seconds otherwise.
		"--dynamic-config-value", `history.transferProcessorUpdateAckInterval="1s"`, "--dynamic-config-value", `history.visibilityProcessorUpdateAckInterval="1s"`)
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	var err error
	if s.Client, err = client.NewLazyClient(client.Options{HostPort: s.address}); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	eventually(t, "the server answers", func() bool {
		_, err := s.DescribeTaskQueue(t.Context(), "none", enums.TASK_QUEUE_TYPE_ACTIVITY)
		return err == nil
	})
	return s
}

func freeAddress(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().String()
}

// on is the flags for the test's own queue, and more.
func (s *server) on(t *testing.T, more ...string) []string {
	return append([]string{"--temporal", s.address, "--queue", t.Name()}, more...)
}

// worker starts one, in a home that stands for its machine.
func (s *server) worker(t *testing.T, home *testkit.Home, args ...string) *testkit.Process {
	p := home.Using(s.program).Start(t, append([]string{"worker"}, s.on(t, args...)...)...)
	t.Cleanup(func() {
		_ = p.Process.Kill() // a test may have done so
		if said := p.Outcome().Stderr; t.Failed() {
			t.Log(said[max(0, len(said)-3000):])
		}
	})
	eventually(t, "the worker polls", func() bool {
		about, _ := s.DescribeTaskQueue(t.Context(), t.Name(), enums.TASK_QUEUE_TYPE_ACTIVITY)
		return len(about.GetPollers()) > 0
	})
	return p
}

// histories returns the events of the test's workflows as text, and the most that one has.
func (s *server) histories(t *testing.T) (text string, longest int) {
	var all strings.Builder
	request := &workflowservice.ListWorkflowExecutionsRequest{Query: fmt.Sprintf("TaskQueue = %q", t.Name())}
	for more := true; more; more = len(request.NextPageToken) > 0 {
		page, err := s.ListWorkflow(t.Context(), request)
		if err != nil {
			t.Fatal(err)
		}
		for _, each := range page.Executions {
			events := s.GetWorkflowHistory(t.Context(), each.Execution.WorkflowId, each.Execution.RunId, false, enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT)
			for count := 1; events.HasNext(); count++ {
				event, err := events.Next()
				if err != nil {
					t.Fatal(err)
				}
				all.WriteString(event.String())
				longest = max(longest, count)
			}
		}
		request.NextPageToken = page.NextPageToken
	}
	return all.String(), longest
}

func TestTemporal(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	story := func(name string, tell func(*testing.T, *office)) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tell(t, newOffice(t, testkit.NewHome(t)))
		})
	}

	story("one of two workers is killed", func(t *testing.T, o *office) {
		rows, doomed, secret := manyRows(), testkit.NewHome(t), "ERRAND_INPUT_PASSWORD="+password
		o.private = true
		o.people(numbered(rows)...)
		args := s.on(t, "--setup", "login.yaml", "--parallel", "6", "--out", "results.jsonl")
		// The first worker's contexts are the first two to sign in. One is caught sending, and the other before it does.
		sending, _ := o.holdAt(&o.onWrite, rows/3)
		loading, _ := o.holdAt(&o.onLoad, rows/3+10)
		o.hookedSignIns = 2
		first := s.worker(t, doomed.With(t, secret))
		p := o.start(args...)
		eventually(t, "two contexts have signed in", func() (two bool) {
			o.locked(func() { two = o.signIns == 2 })
			return two
		})
		s.worker(t, testkit.NewHome(t).With(t, secret))
		service := doomed.Service(t)
		sending()
		loading()
		kill(t, first.Process.Pid, service.PID)
		summary := o.ended(p, 3)
		o.audit(rows, 1)
		says(t, summary.Attention[0].Message, "was lost")
		o.run(3, args...)
		o.audit(rows, 1)

		text, longest := s.histories(t)
		t.Logf("the longest history has %d events", longest)
		says(t, text, "ERRAND_INPUT_PASSWORD", "Heartbeat timeout")
		if strings.Contains(text, password) || longest > 60 {
			t.Errorf("the history has the secret, or one is too long")
		}
	})

	story("a killed command and a killed worker come back", func(t *testing.T, o *office) {
		machine := testkit.NewHome(t)
		o.people("ann", "bob")
		reached, release := o.holdAt(&o.onWrite, 1)
		first, p := s.worker(t, machine), o.start(s.on(t, "--parallel", "1")...)
		reached()
		kill(t, first.Process.Pid, p.Process.Pid)
		p.Outcome()
		release()
		// On one machine, the row is not taken for unsent.
		if summary := o.run(3); summary.Unknown != 1 {
			t.Fatalf("%+v", summary)
		}
		s.worker(t, machine)
		o.run(3, s.on(t)...)
		o.run(0, s.on(t)...)
		o.has("ann", "bob")
	})

	story("a worker that was given up on may not send", func(t *testing.T, o *office) {
		o.people("ann")
		reached, release := o.holdAt(&o.onLoad, 1)
		frozen, p := s.worker(t, o.home, "--parallel", "1"), o.start(s.on(t)...)
		reached()
		signal(t, "STOP", frozen)
		release()
		// The row is still open when the first worker wakes, as its answer is held.
		sent, answer := o.holdAt(&o.onWrite, 1)
		s.worker(t, testkit.NewHome(t))
		sent()
		signal(t, "CONT", frozen)
		eventually(t, "the first worker's task has stopped", func() bool { return o.home.Service(t).Running == 0 })
		answer()
		o.ended(p, 0)
		o.has("ann")
	})

	story("another ledger does not send a row whose workflow was terminated", func(t *testing.T, o *office) {
		o.people("ann", "bob")
		reached, release := o.holdAt(&o.onWrite, 2)
		args := s.on(t, "--name", "people", "--parallel", "1")
		s.worker(t, testkit.NewHome(t))
		p := o.start(args...)
		reached()
		eventually(t, "the second row's workflow is terminated", func() (done bool) {
			running, _ := s.ListWorkflow(t.Context(), &workflowservice.ListWorkflowExecutionsRequest{Query: fmt.Sprintf("TaskQueue = %q AND ExecutionStatus = 'Running'", t.Name())})
			for _, each := range running.GetExecutions() {
				done = s.TerminateWorkflow(t.Context(), each.Execution.WorkflowId, "", "a test") == nil || done
			}
			return done
		})
		o.ended(p, 3)
		release()
		o.home = testkit.NewHome(t).With(t)
		o.write("task.yaml", task)
		o.people("ann", "bob")
		if summary := o.run(3, args...); summary.SentBefore != 1 || summary.Unknown != 1 || summary.Sent != 0 {
			t.Fatalf("%+v", summary)
		}
		o.has("ann", "bob")
	})

	story("a batch does not wait for ever for a dead worker", func(t *testing.T, o *office) {
		o.people("ann")
		dead := s.worker(t, o.home)
		kill(t, dead.Process.Pid)
		if summary := o.run(1, s.on(t)...); summary.Failed != 1 || !strings.Contains(summary.Stopped, "no worker") {
			t.Fatalf("%+v", summary)
		}
		s.worker(t, o.home)
		o.run(0, s.on(t)...)
		o.has("ann")
	})

	story("a password that only the page shows to be one is taken out of the history", func(t *testing.T, o *office) {
		o.serve("/app", `<form method=post action=/form><label>Name <input name=name></label><label>Team <input type=password name=team></label><button>Add</button></form>`)
		o.write("task.yaml", strings.NewReplacer("/form", "/app", "select:", "fill:").Replace(task))
		o.people("ann,"+password, "bob,"+password+"2")
		s.worker(t, o.home)
		for range 2 {
			says(t, o.run(1, s.on(t, "--parallel", "1")...).Stopped, "team goes into a password field")
		}
		eventually(t, "the server has no workflow", func() bool {
			left, err := s.ListWorkflow(t.Context(), &workflowservice.ListWorkflowExecutionsRequest{Query: fmt.Sprintf("TaskQueue = %q", t.Name())})
			return err == nil && len(left.Executions) == 0
		})
		o.has("ann")
		o.run(0)
		o.has("ann", "bob")
	})

	story("mistakes are named, and mended rows run", func(t *testing.T, o *office) {
		o.people("ann")
		o.refused("Temporal's history", s.on(t, "--setup", "login.yaml", "--input", "password="+password)...)
		o.refused("--temporal", "--queue", "q")
		o.refused("--namespace", s.on(t, "--namespace", "absent")...)
		worker := s.worker(t, o.home.With(t, "PRIVATE="+password))
		says(t, o.run(1, s.on(t, "--setup", "login.yaml")...).Stopped, "on the worker", "ERRAND_INPUT_PASSWORD")
		o.write("login.yaml", strings.Replace(login, "ERRAND_INPUT_PASSWORD", "PRIVATE", 1))
		says(t, o.run(1, s.on(t, "--setup", "login.yaml")...).Stopped, "PRIVATE")
		if o.signIns != 0 {
			t.Fatal("the worker gave out a variable that its config does not allow")
		}
		o.run(0, s.on(t)...)
		o.has("ann")
		if runtime.GOOS != "windows" {
			if err := worker.Process.Signal(os.Interrupt); err != nil || worker.Outcome().Exit != 0 {
				t.Fatalf("the worker did not stop well: %v", err)
			}
		}
	})
}
