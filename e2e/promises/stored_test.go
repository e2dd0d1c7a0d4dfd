//go:build linux

package promises_test

import (
	"encoding/json"
	"flag"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/testkit"
)

var writeSamples = flag.String("write-samples", "", "write what this errand stores to that folder, for a new version's test")

const sampleSite = "http://127.0.0.1:1"

// relocate moves what a home has stored from one site to another.
func relocate(t *testing.T, h *testkit.Home, from, to string) {
	from, to = strings.TrimPrefix(from, "http://"), strings.TrimPrefix(to, "http://")
	alter(t, h, `UPDATE tasks SET plan = replace(plan, ?1, ?2), result = replace(result, ?1, ?2);
		UPDATE events SET progress = replace(progress, ?1, ?2), event = replace(event, ?1, ?2)`, from, to)
	if session := filepath.Join(h.Dir, "sessions", "work.json"); fileExists(session) {
		h.Write(t, session, strings.ReplaceAll(string(must(os.ReadFile(session))), from, to))
	}
}

func fileExists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// keepSamples copies a home's files, by their names as samples, and without what ties them to this machine.
func (w *world) keepSamples(files map[string]string) {
	w.home.Errand(w.t, "stop")
	relocate(w.t, w.home, w.URL, sampleSite)
	alter(w.t, w.home, `UPDATE tasks SET plan = json_set(plan, '$.dir', '/', '$.folder', '/'); DELETE FROM events WHERE picture IS NOT NULL; VACUUM`)
	for sample, name := range files {
		w.home.Write(w.t, must(filepath.Abs(filepath.Join(*writeSamples, sample))), string(must(os.ReadFile(filepath.Join(w.home.Dir, name)))))
	}
}

func (w *world) useSamples(version string, files map[string]string) {
	for sample, name := range files {
		w.home.Write(w.t, filepath.Join(w.home.Dir, name), string(must(os.ReadFile(filepath.Join("testdata", version, sample)))))
	}
	w.home.Write(w.t, filepath.Join(w.home.Dir, "config.yaml"), "version: 1\nkeep_days: 36500")
	relocate(w.t, w.home, sampleSite, w.URL)
}

// TestAStoredSession resumes a task that was left with an unknown outcome, in a session.
func TestAStoredSession(t *testing.T) {
	t.Parallel()
	w := newWorld(t, testkit.NewHome(t), "")
	w.Handle("/", func(out http.ResponseWriter, _ *http.Request) {
		w.Page(out, `<label>Name <input id=who></label><button onclick="document.cookie = localStorage.token = 'user=ann'; saw('order')">Order</button>
			<button onclick="saw(who.value, document.cookie, localStorage.token)">Finish</button>`)
	})
	files := map[string]string{"journal.db": "journal.db", "session.json": "sessions/work.json"}
	if *writeSamples != "" {
		w.run(api.OutcomeUnknown, "session: work\nkey: order-1\nsteps: [{fill: Name, value: Ann}, {click: Order, effect: submit, expect: {text: Thanks}, timeout: 2s}, {click: Finish}]")
		w.keepSamples(files)
		return
	}
	w.useSamples("v1", files)
	o := w.resume(api.OutcomeUnknown, w.latest())
	w.resume("", o, "--outcome", "done")
	w.saw("Ann user=ann user=ann")
	says(t, w.home.Errand(t, "report", o.TaskID, "-o", "-").Stdout, "Order")
}

const storedPage = `<title>Desk</title><form onsubmit="event.preventDefault(); post('a', who.value).then(() => show('Sent'))"><label>Name <input id=who></label><button>Submit</button></form>
<p>Ann <button onclick="post('b', 'Ann')">Edit</button><p>Bo <button onclick="post('b', 'Bo')">Edit</button></p>
<button onclick="post('c?hold')">Hold</button><button onclick="saw('offer')">Offer</button>`

// TestStoredTasks takes up tasks that each version of the journal holds at each kind of stop.
func TestStoredTasks(t *testing.T) {
	t.Parallel()
	const name = "{fill: Name, value: Ann}"
	tasks := []struct {
		contract string
		reason   api.Reason
		// goOn resumes it, and the site must then have seen just that much more.
		goOn func(*world, testkit.Outcome)
		saw  []string
	}{
		{"key: once\nsteps: [{click: Submit, effect: submit, expect: {text: Sent}}, {read: Name, as: name}]", "", func(w *world, o testkit.Outcome) {
			if _, read := w.resume("", o).Outputs["name"]; !read {
				w.t.Error("its output is lost")
			}
		}, nil},
		{"steps: [" + name + ", {click: Edit, effect: submit}, {click: Submit, expect: {text: Sent}}]", api.AmbiguousTarget, func(w *world, o testkit.Outcome) {
			w.resume("", o, "--pick", o.Candidates[1].Ref)
		}, []string{"POST b Bo", "POST a Ann"}},
		{"steps: [" + name + ", {click: Submit, effect: pay, expect: {text: Sent}}]", api.EffectNotAllowed, func(w *world, o testkit.Outcome) {
			w.resume("", w.resume(api.EffectNotAllowed, o), "--confirm")
		}, []string{"POST a Ann"}},
		{"steps: [" + name + ", {click: Submit, effect: submit, expect: {text: Never}, timeout: 1s}]", api.OutcomeUnknown, func(w *world, o testkit.Outcome) {
			w.resume("", w.resume(api.OutcomeUnknown, o), "--outcome", "done")
		}, nil},
		{"whenever: [{if: {exists: Offer}, click: Offer}]\ninputs: {who: {pending: true}}\nsteps: [{wait: {title: Desk}}, {fill: Name, value: '{{who}}'}, {click: Submit, expect: {text: Sent}}]", api.InputNeeded,
			func(w *world, o testkit.Outcome) { w.resume("", o, "--input", "who=Cy") }, []string{"POST a Cy"}},
		{"inputs: {name: Di}\nsteps: [{achieve: Submit the name, expect: {text: Sent}}, {click: Nothing, timeout: 1s}]", api.TargetNotFound, func(w *world, o testkit.Outcome) {
			// Goal mode must still know that it has sent this form.
			if o = w.home.Resume(w.t, o, w.steps("[{goto: /}, {achieve: Submit the name, expect: {text: Sent}}]")); o.Status == api.Completed {
				w.t.Error("the form was sent again")
			}
		}, nil},
		// The service is killed under the last.
		{"steps: [" + name + ", {click: Hold, effect: submit}]", api.OutcomeUnknown, func(w *world, o testkit.Outcome) {
			w.resume("", w.resume(api.OutcomeUnknown, o), "--outcome", "done")
		}, nil},
	}
	files := map[string]string{"tasks.db": "journal.db"}
	if *writeSamples != "" {
		w := newWorld(t, testkit.NewHome(t), storedPage)
		for _, task := range tasks[:len(tasks)-1] {
			w.run(task.reason, task.contract)
		}
		caller := w.start(tasks[len(tasks)-1].contract)
		w.await("POST c")
		_ = syscall.Kill(w.home.Service(t).PID, syscall.SIGKILL)
		caller.Outcome()
		w.keepSamples(files)
		return
	}
	for _, version := range []string{"v1", "v2"} {
		t.Run(version, func(t *testing.T) {
			w := newWorld(t, testkit.NewHome(t), storedPage)
			w.useSamples(version, files)
			var results []api.Result
			if o := w.home.Errand(t, "status", "--json"); json.Unmarshal([]byte(o.Stdout), &results) != nil || len(results) != len(tasks) {
				t.Fatalf("status printed %s%s", o.Stdout, o.Stderr)
			}
			slices.Reverse(results)
			var saw []string
			for i, task := range tasks {
				if results[i].Reason != task.reason {
					t.Fatalf("task %d stands at %q, want %q", i+1, results[i].Reason, task.reason)
				}
				task.goOn(w, testkit.Outcome{Result: results[i]})
				saw = append(saw, task.saw...)
				w.saw(saw...)
				says(t, w.home.Errand(t, "report", results[i].TaskID, "-o", "-").Stdout, "Test")
			}
		})
	}
}
