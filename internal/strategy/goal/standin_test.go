package goal_test

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tiktoken-go/tokenizer/codec"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/testkit"
)

var o200k = sync.OnceValue(codec.NewO200kBase)

// An ask is one System One request.
type ask struct {
	Raw    string
	Tokens int
	State  struct {
		Goal, Rules, Request string
		Inputs, Controls     map[string]string
		Page                 struct{ Text string }
		Recent               []string `json:"recent_actions"`
		Unlisted             int      `json:"controls_not_listed"`
	}
	Questions map[string]struct{ Criteria map[string]any }
}

// answers holds, by question, an option's id or a whole answer. Other questions get rubbish.
type answers map[string]any

// option returns the first option of a question whose control, or description, has all the texts.
func (a ask) option(question string, texts ...string) string {
	criteria := a.Questions[question].Criteria
	for _, id := range slices.Sorted(maps.Keys(criteria)) {
		line := a.State.Controls[id] + " " + fmt.Sprint(criteria[id])
		if id != "none" && !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(line, text) }) {
			return id
		}
	}
	return ""
}

// do answers with an operation on the control that has the texts. It is nil if that is not offered.
func (a ask) do(operation string, texts ...string) answers {
	if id := a.option(operation+"_target", texts...); id != "" {
		return answers{"operation": operation, operation + "_target": id}
	}
	return nil
}

// shows reports whether a control's line has the text.
func (a ask) shows(text string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(a.State.Controls)), func(line string) bool { return strings.Contains(line, text) })
}

// fill types into a field unless it holds something.
func (a ask) fill(name string) answers {
	if a.shows("'"+name+"' =") || a.shows("'"+name+"' filled") {
		return nil
	}
	return a.do("type", "'"+name+"'")
}

func say(operation string) answers { return answers{"operation": operation} }

// first is the first of the answers that is possible, or else "blocked".
func first(each ...answers) answers {
	for _, a := range each {
		if a != nil {
			return a
		}
	}
	return say("blocked")
}

// spread is an answer that gives p to one option, and shares the rest among the others.
func (a ask) spread(question, id string, p float64) map[string]any {
	probabilities := map[string]any{}
	for other := range a.Questions[question].Criteria {
		probabilities[other] = (1 - p) / float64(len(a.Questions[question].Criteria)-1)
	}
	probabilities[id] = p
	return map[string]any{"type": "choice", "choice": id, "confidence": p, "probabilities": probabilities}
}

// A world is a site, a stand-in for the chooser and the text helper, and a home that uses them.
type world struct {
	*testkit.Site
	t    *testing.T
	home *testkit.Home
	url  string

	mu          sync.Mutex
	asks        []ask
	writes      []string
	connections int
	decide      func(ask) answers
	write       func(request string) string
	// change has the page change, the first time, and returns when it has.
	change func()
}

const password = "hunter2-Zq9"

// newWorld serves a page at /, and more by path. The page can post(text), which the site records.
func newWorld(t *testing.T, home *testkit.Home, page string, decide func(ask) answers, more ...string) *world {
	pages := map[string]string{"/": page + `<script>const post = (body) => fetch("/post", {method: "POST", body});</script>`}
	for pair := range slices.Chunk(more, 2) {
		pages[pair[0]] = pair[1]
	}
	w := &world{t: t, Site: testkit.NewSite(t, pages), decide: decide}
	w.Handle("/post", func(out http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		w.Record(strings.TrimSpace("post " + string(body)))
		w.Page(out, "<p>Received</p>")
	})
	server := httptest.NewUnstartedServer(http.HandlerFunc(w.serve))
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		w.mu.Lock()
		defer w.mu.Unlock()
		if state == http.StateNew {
			w.connections++
		}
	}
	server.Start()
	t.Cleanup(server.Close)
	w.url, w.home = server.URL, home.With(t, "TEST_PASSWORD="+password)
	if decide != nil {
		w.home = w.home.With(t, "TYPESAFE_BASE_URL="+w.url, "TYPESAFE_API_KEY=stand-in")
	}
	return w
}

// helper sets up the text helper, which replies with what write returns.
func (w *world) helper(write func(request string) string) *world {
	w.write, w.home = write, w.home.With(w.t, "TEXT_MODEL_BASE_URL="+w.url+"/v1", "TEXT_MODEL=stand-in")
	return w
}

func (w *world) serve(out http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	if strings.HasSuffix(r.URL.Path, "/chat/completions") {
		w.mu.Lock()
		w.writes = append(w.writes, string(body))
		w.mu.Unlock()
		_ = json.NewEncoder(out).Encode(map[string]any{"choices": []any{map[string]any{"finish_reason": "stop", "message": map[string]any{"content": w.write(string(body))}}}})
		return
	}
	a := ask{Raw: string(body)}
	a.Tokens, _ = o200k().Count(a.Raw)
	if err := json.Unmarshal(body, &a); err != nil {
		w.t.Errorf("the request %s: %v", body, err)
	}
	w.mu.Lock()
	w.asks = append(w.asks, a)
	w.mu.Unlock()
	given, all := w.decide(a), map[string]any{}
	for question := range a.Questions {
		switch answer := given[question].(type) {
		case string:
			all[question] = a.spread(question, answer, 0.97)
		case nil:
			all[question] = map[string]any{"choice": "rubbish", "probabilities": map[string]any{"x": 7}}
		default:
			all[question] = answer
		}
	}
	_ = json.NewEncoder(out).Encode(map[string]any{"model": "jev-1.14.0", "answers": all, "usage": map[string]int{"input_tokens": a.Tokens, "output_tokens": 7}})
}

func (w *world) asked() []ask {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.asks)
}

func (w *world) written() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.writes)
}

// run runs a contract that starts at the page. By default its goal is reached when the page says "Received".
func (w *world) run(contract string, args ...string) testkit.Outcome {
	w.t.Helper()
	if !strings.Contains(contract, "goal:") {
		contract += "\ngoal: Get it done"
	}
	if !strings.Contains(contract, "success:") {
		contract += "\nsuccess: [{text: Received}]"
	}
	return w.home.Run(w.t, w.Expand("start: $URL/\n"+contract), args...)
}

// events returns a task's journalled events of one kind.
func (w *world) events(o testkit.Outcome, kind api.EventKind) []api.Event {
	w.t.Helper()
	client := api.Client{Home: w.home.Dir, Executable: testkit.Binary(w.t), Caller: api.Caller{Folder: w.home.Work, Env: w.home.Env}}
	timeline, err := api.CallTimeline.Do(w.t.Context(), &client, api.Task{ID: o.TaskID})
	if err != nil {
		w.t.Fatal(err)
	}
	return slices.DeleteFunc(timeline.Events, func(e api.Event) bool { return e.Kind != kind })
}

// stale counts the decisions that were dropped because their control had changed.
func (w *world) stale(o testkit.Outcome) int {
	w.t.Helper()
	return len(slices.DeleteFunc(w.events(o, api.EventUnsent), func(e api.Event) bool { return !strings.HasPrefix(e.Text, "stale") }))
}

// repeat runs the steps that a task found, with no model, and returns them.
func (w *world) repeat(o testkit.Outcome) string {
	w.t.Helper()
	report := w.home.Errand(w.t, "report", o.TaskID, "--contract")
	if report.Exit != 0 {
		w.t.Fatalf("report --contract: %s", report.Stderr)
	}
	if again := w.home.Run(w.t, report.Stdout, "--chooser", "none").Want(w.t, ""); again.Usage.ModelCalls != 0 {
		w.t.Errorf("the repeat made %d model calls", again.Usage.ModelCalls)
	}
	return report.Stdout
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

// stories runs subtests that share one service and browser.
func stories(t *testing.T) func(name string, story func(*testing.T, *testkit.Home)) {
	home := testkit.NewHome(t)
	return func(name string, story func(*testing.T, *testkit.Home)) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			story(t, home)
		})
	}
}
