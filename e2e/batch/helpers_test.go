// Package batch_test runs the real binaries on tables of rows, against a site that counts what arrives.
package batch_test

import (
	"encoding/json"
	"fmt"
	"html"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/errand-gui/errand/internal/batch"
	"github.com/errand-gui/errand/internal/batch/ledger"
	"github.com/errand-gui/errand/internal/testkit"
)

const password = "hunter-2-of-the-office"

const form = `<title>New person</title><form method=post>
<label>Name <input name=name></label>
<label>Team <select name=team><option>Red<option>Blue</select></label>
<button>Add</button></form>`

const task = `goal: Add a person to $URL
start: $URL/form
steps:
  - {fill: Name, value: "{{name}}"}
  - {select: Team, value: "{{team}}", timeout: $PATIENCE}
  - {click: Add, effect: submit, expect: {text: Added}, timeout: 30s}
  - {read: {id: receipt}, as: receipt}
success: [{text: Added}]
`

const login = `goal: Sign in
start: $URL/login
inputs: {password: {env: ERRAND_INPUT_PASSWORD}}
steps:
  - {fill: Password, value: "{{password}}"}
  - {click: Sign in, effect: submit}
success: [{text: Welcome}]
stop: [{text: Wrong password}]
`

// An office is a home, and a site that counts the people who are added to it.
type office struct {
	t    *testing.T
	home *testkit.Home
	*testkit.Site

	mu              sync.Mutex
	arrived         map[string]int
	loads, signIns  int
	private         bool
	sessions        map[string]bool
	onLoad, onWrite func(count int)
	// hookedSignIns, unless zero, keeps the hooks to the contexts of that many first sign-ins.
	hookedSignIns int
}

// newOffice answers a name that begins with "crash" with an error, after counting it.
func newOffice(t *testing.T, home *testkit.Home) *office {
	o := &office{t: t, home: home.With(t), Site: testkit.NewSite(t, nil), arrived: map[string]int{}, sessions: map[string]bool{}}
	o.Handle("/form", o.serveForm)
	o.Handle("/login", o.serveLogin)
	o.write("task.yaml", task)
	o.write("login.yaml", login)
	return o
}

func (o *office) locked(change func()) {
	o.mu.Lock()
	defer o.mu.Unlock()
	change()
}

func (o *office) serveForm(w http.ResponseWriter, r *http.Request) {
	name, posted := r.FormValue("name"), r.Method == http.MethodPost
	var hook func(int)
	var count int
	var denied bool
	o.locked(func() {
		cookie, err := r.Cookie("session")
		switch denied = o.private && err != nil; {
		case denied:
		case posted:
			if o.arrived[name]++; err == nil {
				o.sessions[cookie.Value] = true
			}
			hook, count = o.onWrite, len(o.arrived)
		default:
			o.loads++
			hook, count = o.onLoad, o.loads
		}
		if o.hookedSignIns > 0 && !denied && cookie.Value > strconv.Itoa(o.hookedSignIns) {
			hook = nil
		}
	})
	if hook != nil {
		hook(count)
	}
	switch {
	case denied:
		http.Error(w, "Sign in first", http.StatusForbidden)
	case !posted:
		o.Page(w, form)
	case strings.HasPrefix(name, "crash"):
		http.Error(w, "Oops", http.StatusInternalServerError)
	default:
		o.Page(w, "<title>Added</title>Added <p id=receipt>"+html.EscapeString(name))
	}
}

func (o *office) serveLogin(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodPost {
		o.Page(w, `<form method=post><label>Password <input type=password name=password></label><button>Sign in</button></form>`)
		return
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.signIns++; r.FormValue("password") != password {
		o.Page(w, "Wrong password")
		return
	}
	http.SetCookie(w, &http.Cookie{Name: "session", Value: strconv.Itoa(o.signIns)})
	o.Page(w, "Welcome")
}

func (o *office) serve(path, page string) {
	o.Handle(path, func(w http.ResponseWriter, _ *http.Request) { o.Page(w, page) })
}

func (o *office) write(name, text string) {
	o.home.Write(o.t, name, strings.ReplaceAll(o.Expand(text), "$PATIENCE", "30s"))
}

// impatient shortens the wait for a team that is not there.
func (o *office) impatient() { o.write("task.yaml", strings.ReplaceAll(task, "$PATIENCE", "1500ms")) }

// people writes rows.csv. A row without a team is in Blue.
func (o *office) people(rows ...string) {
	text := "Name,Team\n"
	for _, row := range rows {
		if text += row; !strings.Contains(row, ",") {
			text += ",Blue"
		}
		text += "\n"
	}
	o.write("rows.csv", text)
}

func numbered(count int) (names []string) {
	for i := range count {
		names = append(names, fmt.Sprintf("%05d", i))
	}
	return names
}

func (o *office) start(args ...string) *testkit.Process {
	return o.home.Start(o.t, append([]string{"batch", "task.yaml", "--rows", "rows.csv", "--json"}, args...)...)
}

// ended waits for a batch, which must exit with one of the codes.
func (o *office) ended(p *testkit.Process, exits ...int) (s batch.Summary) {
	o.t.Helper()
	out := p.Outcome()
	if err := json.Unmarshal([]byte(out.Stdout), &s); err != nil || !slices.Contains(exits, out.Exit) {
		o.t.Fatalf("want exit %v, got %d\n%s%s", exits, out.Exit, out.Stdout, out.Stderr)
	}
	return s
}

func (o *office) run(exit int, args ...string) batch.Summary {
	o.t.Helper()
	return o.ended(o.start(args...), exit)
}

func (o *office) refused(words string, args ...string) {
	o.t.Helper()
	if out := o.start(args...).Outcome(); out.Exit != 2 || !strings.Contains(out.Stderr, words) {
		o.t.Fatalf("want a refusal with %q, got exit %d\n%s%s", words, out.Exit, out.Stdout, out.Stderr)
	}
}

// has fails the test unless exactly these names have arrived, as often as they are listed.
func (o *office) has(names ...string) {
	o.t.Helper()
	want := map[string]int{}
	for _, name := range names {
		want[name]++
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if !maps.Equal(o.arrived, want) {
		o.t.Fatalf("the site has %v, want %v", o.arrived, want)
	}
}

func (o *office) read(name string) string {
	o.t.Helper()
	if !filepath.IsAbs(name) {
		name = filepath.Join(o.home.Work, name)
	}
	data, err := os.ReadFile(name)
	if err != nil {
		o.t.Fatal(err)
	}
	return string(data)
}

// audit holds results.jsonl against the site: a completed row arrived once, an unknown one at most once, and there is no other kind.
func (o *office) audit(rows, mostUnknown int) {
	o.t.Helper()
	o.mu.Lock()
	defer o.mu.Unlock()
	var completed, unknown, unknownArrived int
	for line := range strings.Lines(o.read("results.jsonl")) {
		var result struct {
			Row map[string]string
			ledger.Outcome
		}
		if err := json.Unmarshal([]byte(line), &result); err != nil {
			o.t.Fatal(err)
		}
		switch times := o.arrived[result.Row["Name"]]; {
		case result.Status == ledger.Completed && times == 1 && result.Outputs["receipt"] == result.Row["Name"]:
			completed++
		case result.Status == ledger.Unknown && times <= 1:
			unknown, unknownArrived = unknown+1, unknownArrived+times
		default:
			o.t.Errorf("this row arrived %d times: %s", times, line)
		}
	}
	o.t.Logf("%d rows: %d completed and arrived once; %d unknown, of which %d arrived once", rows, completed, unknown, unknownArrived)
	if completed+unknown != rows || unknown > mostUnknown || len(o.arrived) != completed+unknownArrived {
		o.t.Errorf("want %d rows, at most %d of them unknown; the site has %d", rows, mostUnknown, len(o.arrived))
	}
}

// holdAt makes the site hold its answer to the nth request of a hook. Reached waits for that request, and release lets it go.
func (o *office) holdAt(hook *func(int), nth int) (reached, release func()) {
	arrived, gate := make(chan struct{}), make(chan struct{})
	var once sync.Once
	o.locked(func() {
		*hook = func(count int) {
			held := false
			if count >= nth {
				once.Do(func() { held = true })
			}
			if held {
				close(arrived)
				<-gate
			}
		}
	})
	release = sync.OnceFunc(func() { close(gate) })
	o.t.Cleanup(release)
	return func() {
		o.t.Helper()
		select {
		case <-arrived:
		case <-time.After(5 * time.Minute):
			o.t.Fatalf("request %d never came", nth)
		}
	}, release
}

// manyRows is the size of the tests that kill: ERRAND_TEST_ROWS, or enough for a quick run.
func manyRows() int {
	rows, _ := strconv.Atoi(os.Getenv("ERRAND_TEST_ROWS"))
	return max(rows, 60)
}

func kill(t *testing.T, pids ...int) {
	t.Helper()
	for _, pid := range pids {
		process, err := os.FindProcess(pid)
		if err == nil {
			err = process.Kill()
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

// signal freezes a process with STOP, or lets it go on with CONT.
func signal(t *testing.T, name string, p *testkit.Process) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("a process cannot be frozen")
	}
	if err := exec.Command("sh", "-c", fmt.Sprint("kill -", name, " ", p.Process.Pid)).Run(); err != nil {
		t.Fatal(err)
	}
}

// eventually waits for something that another process brings about.
func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func says(t *testing.T, text string, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(text, word) {
			t.Fatalf("%q is not in %q", word, text)
		}
	}
}

// lacks fails the test if any file under the folders holds the secret.
func lacks(t *testing.T, secret string, folders ...string) {
	t.Helper()
	for _, folder := range folders {
		err := filepath.WalkDir(folder, func(path string, entry os.DirEntry, err error) error {
			if data, _ := os.ReadFile(path); strings.Contains(string(data), secret) {
				t.Errorf("%s holds the secret", path)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}
