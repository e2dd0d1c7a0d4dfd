// Package promises_test holds errand to its promises: the real binary drives
// real Chromium, and a site of the test's own says what happened.
package promises_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/testkit"
)

// eventually waits for something that another process brings about.
func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(40 * time.Second); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// A world is a home and a site, for one story.
type world struct {
	t    *testing.T
	home *testkit.Home
	*testkit.Site
	// gate lets one held request go for each value sent.
	gate chan struct{}
}

// newWorld serves a page at /, and more by path. Any request to /do/NAME is recorded as
// "METHOD NAME BODY", and answered with "Did NAME". Its query can change that: hold waits
// for the gate, drop breaks the answer, to redirects, and status sets the status.
func newWorld(t *testing.T, home *testkit.Home, page string, more ...string) *world {
	pages := map[string]string{"/": page}
	for pair := range slices.Chunk(more, 2) {
		pages[pair[0]] = pair[1]
	}
	for path, text := range pages {
		pages[path] = text + `<script>const post = (to, body) => fetch("/do/" + to, {method: "POST", body});</script>`
	}
	w := &world{t: t, home: home.With(t), Site: testkit.NewSite(t, pages), gate: make(chan struct{}, 16)}
	for _, name := range []string{"a", "b", "c"} {
		w.Handle("/do/"+name, func(out http.ResponseWriter, r *http.Request) { w.do(out, r, name) })
	}
	return w
}

func (w *world) do(out http.ResponseWriter, r *http.Request, name string) {
	body, _ := io.ReadAll(r.Body)
	w.Record(strings.TrimSpace(fmt.Sprintf("%s %s %s", r.Method, name, body)))
	query := r.URL.Query()
	if query.Has("hold") {
		select {
		case <-w.gate:
		case <-r.Context().Done():
			return
		}
	}
	status, _ := strconv.Atoi(query.Get("status"))
	switch {
	case query.Has("drop"):
		// Half a header, as a browser itself sends a request again on a reused connection that says nothing.
		if conn, _, err := http.NewResponseController(out).Hijack(); err == nil {
			_, _ = io.WriteString(conn, "HTTP/1.1 200 OK\r\nContent-Length: 1\r\nContent-Length: 2\r\n\r\n")
			conn.Close()
		}
	case query.Has("to"):
		http.Redirect(out, r, query.Get("to"), cmp.Or(status, http.StatusSeeOther))
	default:
		out.Header().Set("Content-Type", "text/html")
		out.Header().Set("Cache-Control", "no-store")
		out.WriteHeader(cmp.Or(status, http.StatusOK))
		fmt.Fprintf(out, "<title>%[1]s</title>Did %[1]s", html.EscapeString(name))
	}
}

// contract completes a contract's text with a goal, and by default with the site's first page and a success that always holds.
func (w *world) contract(text string) string {
	text = "goal: Test\n" + text
	if !strings.Contains(text, "\nstart:") && !strings.Contains(text, "#nostart") {
		text += "\nstart: $URL/"
	}
	if !strings.Contains(text, "\nsuccess:") {
		text += "\nsuccess: [{url: /}]"
	}
	return w.Expand(text)
}

func (w *world) start(text string, args ...string) *testkit.Process {
	return w.home.Start(w.t, append([]string{"run", w.home.Write(w.t, "task.yaml", w.contract(text)), "--json"}, args...)...)
}

func (w *world) run(reason api.Reason, text string, args ...string) testkit.Outcome {
	w.t.Helper()
	return w.start(text, args...).Outcome().Want(w.t, reason)
}

func (w *world) resume(reason api.Reason, earlier testkit.Outcome, args ...string) testkit.Outcome {
	w.t.Helper()
	return w.home.Resume(w.t, earlier, args...).Want(w.t, reason)
}

// steps is the flag that gives these steps to resume.
func (w *world) steps(text string) string {
	return "--steps=" + w.home.Write(w.t, "steps.yaml", w.Expand(text))
}

func (w *world) saw(want ...string) {
	w.t.Helper()
	w.Want(w.t, want...)
}

func (w *world) await(record string) {
	w.t.Helper()
	eventually(w.t, "the site sees "+record, func() bool { return slices.Contains(w.Saw(), record) })
}

// latest is the home's newest task.
func (w *world) latest() testkit.Outcome {
	w.t.Helper()
	var results []api.Result
	if o := w.home.Errand(w.t, "status", "--json"); json.Unmarshal([]byte(o.Stdout), &results) != nil || len(results) == 0 {
		w.t.Fatalf("status printed %s%s", o.Stdout, o.Stderr)
	}
	return testkit.Outcome{Result: results[0]}
}

// refused fails the test unless the call was refused with those words.
func refused(t *testing.T, o testkit.Outcome, words string) {
	t.Helper()
	if o.Exit != 2 || !strings.Contains(o.Stderr, words) {
		t.Fatalf("want a refusal with %q, got exit %d\n%s%s", words, o.Exit, o.Stdout, o.Stderr)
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

// stories gives a test a home, and a way to tell one story after another in it.
func stories(t *testing.T, env ...string) func(name, page string, tell func(*testing.T, *world), more ...string) {
	t.Parallel()
	home := testkit.NewHome(t)
	home.Env = append(home.Env, env...)
	return func(name, page string, tell func(*testing.T, *world), more ...string) {
		t.Run(name, func(t *testing.T) { tell(t, newWorld(t, home, page, more...)) })
	}
}

// buttons has three buttons, each of which posts its letter and shows the answer. Hold's answer waits for the gate.
const buttons = `<title>Buttons</title><script>const go = async (to) => show(await (await post(to)).text());</script>
<button onclick="go('a')">A</button> <button onclick="go('b')">B</button> <button onclick="go('c?hold')">Hold</button>`

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
