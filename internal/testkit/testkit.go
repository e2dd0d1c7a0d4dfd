// Package testkit runs the real errand binary against real Chromium, and gives
// tests a site that records what really happened. Only tests import it.
package testkit

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"testing"

	"github.com/gofrs/flock"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/surface/chrome"
)

// Root is the project's folder.
func Root() string { return root }

// root is found from the package's folder, before a test can leave that.
var root = func() string {
	folder, _ := os.Getwd()
	for folder != filepath.Dir(folder) {
		if _, err := os.Stat(filepath.Join(folder, "go.mod")); err == nil {
			break
		}
		folder = filepath.Dir(folder)
	}
	return folder
}()

var build = sync.OnceValues(func() (string, error) {
	if given := os.Getenv("ERRAND_TEST_BINARY"); given != "" {
		return given, nil
	}
	path := filepath.Join(Root(), ".tools", "test", "errand")
	if runtime.GOOS == "windows" {
		path += ".exe"
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return "", err
	}
	lock := flock.New(path + ".lock") // other packages' tests build it too
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()
	cmd := exec.Command("go", "build", "-o", path, "./cmd/errand")
	cmd.Dir = Root()
	if said, err := cmd.CombinedOutput(); err != nil {
		return "", errors.Join(err, errors.New(string(said)))
	}
	return path, nil
})

// Build is Binary, for where there is no test to fail.
func Build() (string, error) { return build() }

// Binary builds errand once, and returns its path.
func Binary(t testing.TB) string {
	t.Helper()
	path, err := build()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// Lacks ends a test for which something is not installed: in CI it fails, elsewhere it is skipped.
func Lacks(t testing.TB, what any) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf("%v; scripts/test installs what the tests need", what)
	}
	t.Skipf("%v; scripts/test installs what the tests need", what)
}

// Program returns the path of a program that a test needs.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Lacks(t, err)
	}
	return path
}

// Browser returns the one to test with. Unless ERRAND_BROWSER chooses, that is a headless shell where it will do, as it starts faster.
func Browser(t testing.TB, headed bool) string {
	t.Helper()
	if shell, err := exec.LookPath("chromium-headless-shell"); err == nil && !headed && os.Getenv("ERRAND_BROWSER") == "" {
		return shell
	}
	path, err := chrome.Find(os.Getenv, headed)
	if err != nil {
		Lacks(t, err)
	}
	return path
}

// A Home is an empty ERRAND_HOME and a working folder. Its service ends with the test.
type Home struct {
	// Dir is ERRAND_HOME, and Work the folder that commands run in.
	Dir, Work string
	// Env is the commands' whole environment. It has no model and no key.
	Env []string

	binary string
}

// NewHome makes a Home.
func NewHome(t testing.TB) *Home {
	t.Helper()
	base := t.TempDir()
	h := &Home{Dir: filepath.Join(base, "home"), Work: filepath.Join(base, "work"), binary: Binary(t)}
	h.Env = append(api.Ambient(os.Environ()), "ERRAND_HOME="+h.Dir, "XDG_CACHE_HOME="+filepath.Join(base, "cache"), "ERRAND_BROWSER="+Browser(t, false))
	if err := os.Mkdir(h.Work, 0o755); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = h.Command("stop").Run() })
	return h
}

// With returns the same home, for commands with more variables and a working folder of their own.
func (h *Home) With(t testing.TB, env ...string) *Home {
	return &Home{Dir: h.Dir, Work: t.TempDir(), Env: append(append([]string{}, h.Env...), env...), binary: h.binary}
}

// Using returns the same home, for commands of another errand.
func (h *Home) Using(binary string) *Home {
	other := *h
	other.binary = binary
	return &other
}

// Command is errand with these arguments, not yet started.
func (h *Home) Command(args ...string) *exec.Cmd {
	cmd := exec.Command(h.binary, args...)
	cmd.Dir, cmd.Env = h.Work, h.Env
	return cmd
}

// Write puts a file in the working folder, and returns its path.
func (h *Home) Write(t testing.TB, name, text string) string {
	t.Helper()
	path := name
	if !filepath.IsAbs(path) {
		path = filepath.Join(h.Work, name)
	}
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
		t.Fatal(err)
	}
	return path
}

// An Outcome is how a command ended. Result is set if it printed one.
type Outcome struct {
	api.Result
	Stdout, Stderr string
	Exit           int
}

// A Process is a command under way.
type Process struct {
	*exec.Cmd
	stdout, stderr bytes.Buffer
}

// Start starts errand.
func (h *Home) Start(t testing.TB, args ...string) *Process {
	t.Helper()
	p := &Process{Cmd: h.Command(args...)}
	p.Stdout, p.Stderr = &p.stdout, &p.stderr
	if err := p.Start(); err != nil {
		t.Fatal(err)
	}
	return p
}

// Outcome waits for the command to end.
func (p *Process) Outcome() Outcome {
	_ = p.Wait() // the exit code tells
	o := Outcome{Stdout: p.stdout.String(), Stderr: p.stderr.String(), Exit: p.ProcessState.ExitCode()}
	_ = json.Unmarshal(p.stdout.Bytes(), &o.Result) // not every command prints one
	return o
}

// Errand runs a command to its end.
func (h *Home) Errand(t testing.TB, args ...string) Outcome {
	t.Helper()
	return h.Start(t, args...).Outcome()
}

// Run runs a contract, given as text.
func (h *Home) Run(t testing.TB, contract string, args ...string) Outcome {
	t.Helper()
	return h.Errand(t, append([]string{"run", h.Write(t, "task.yaml", contract), "--json"}, args...)...)
}

// Resume resumes the task of an earlier outcome.
func (h *Home) Resume(t testing.TB, earlier Outcome, args ...string) Outcome {
	t.Helper()
	return h.Errand(t, append([]string{"resume", earlier.TaskID, "--json"}, args...)...)
}

// Service describes the running service, or returns nil.
func (h *Home) Service(t testing.TB) *api.Service {
	t.Helper()
	var health struct{ Service *api.Service }
	if o := h.Errand(t, "health", "--json"); json.Unmarshal([]byte(o.Stdout), &health) != nil {
		t.Fatalf("health printed %s%s", o.Stdout, o.Stderr)
	}
	return health.Service
}

// Want fails the test unless the task stopped for that reason; the empty one means completed.
func (o Outcome) Want(t testing.TB, reason api.Reason) Outcome {
	t.Helper()
	if o.Status != reason.Status() || o.Reason != reason || o.Exit != o.Status.ExitCode() {
		t.Fatalf("want %s %s, got exit %d\n%s%s", reason.Status(), reason, o.Exit, o.Stdout, o.Stderr)
	}
	return o
}
