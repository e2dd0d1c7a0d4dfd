package goal_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/testkit"
)

func TestWhatAModelIsShown(t *testing.T) {
	story := stories(t)
	story("the row that the goal names, on a long table", func(t *testing.T, home *testkit.Home) {
		var rows strings.Builder
		for i := range 450 {
			fmt.Fprintf(&rows, `<tr><td><a href="#c%d">Copy</a> <a href="#e%[1]d" onclick="post(%[1]d).then(() => show('Received'))">Edit</a><td>Crate %[1]d<td>%s`, i, map[bool]string{true: "Quince", false: "Fig"}[i == 440])
		}
		w := newWorld(t, home, "<table>"+rows.String()+"</table>", func(a ask) answers { return first(a.do("click", "'Edit' in 'Crate 440, Quince'")) })
		w.run("goal: Edit the crate of quince").Want(t, "")
		equal(t, "requests", len(w.asked()), 1)
		w.Want(t, "post 440")
	})
	story("the open dialog, with its links in their sentences", func(t *testing.T, home *testkit.Home) {
		w := newWorld(t, home, `<p>Background</p><dialog id=d><p>Read <a href=/rules>the rules</a> first.</p><button>Fine</button></dialog><script>d.showModal()</script>`, func(ask) answers { return say("blocked") })
		w.run("").Want(t, api.NoProgress)
		equal(t, "the page's text", w.asked()[0].State.Page.Text, "Read the rules first.")
	})
	story("the fields that it is not offered", func(t *testing.T, home *testkit.Home) {
		var fields strings.Builder
		for i := range 90 {
			fmt.Fprintf(&fields, `<p><label>Question number %d <input></label>`, i)
		}
		w := newWorld(t, home, fields.String(), func(ask) answers { return say("blocked") })
		w.run("").Want(t, api.NoProgress)
		contains(t, w.asked()[0].Raw, "fields_not_listed", "(more)")
	})
	const code = `<label>Code <input name=a maxlength=2></label><label>Long code <input name=b></label><button>Go</button>`
	story("a value that a field did not take", func(t *testing.T, home *testkit.Home) {
		w := newWorld(t, home, form(code), func(a ask) answers {
			if len(a.State.Recent) == 0 {
				return a.do("type", "'Code'")
			}
			return a.do("click", "'Go'")
		})
		w.run("inputs: {code: ABCDE}").Want(t, api.ValueRejected)
		contains(t, strings.Join(w.asked()[1].State.Recent, "\n"), "which failed")
		w.Want(t)
	})
	story("a click that led to an error page", func(t *testing.T, home *testkit.Home) {
		w := newWorld(t, home, `<a href=/broken>Report</a> <a href=/sound>Summary</a>`, func(a ask) answers { return first(a.do("click", "'Report'"), a.do("click", "'Summary'")) }, "/sound", "<p>Received")
		w.Handle("/broken", func(out http.ResponseWriter, _ *http.Request) {
			w.Record("broken")
			http.Error(out, "Received, but no report", http.StatusInternalServerError)
		})
		o := w.run("").Want(t, "")
		contains(t, o.Page.URL, "/sound")
		contains(t, strings.Join(w.asked()[1].State.Recent, "\n"), "HTTP 500")
		w.repeat(o)
		w.Want(t, "broken")
	})
	story("but not one that wrote", func(t *testing.T, home *testkit.Home) {
		w := newWorld(t, home, `<a href=/broken onclick="post('x').then(() => location = href); return false">Report</a>`, func(a ask) answers { return first(a.do("click", "'Report'")) })
		w.Handle("/broken", func(out http.ResponseWriter, _ *http.Request) { http.Error(out, "No", http.StatusInternalServerError) })
		if o := w.run(""); o.Status == api.Completed || !strings.Contains(o.Page.URL, "/broken") {
			t.Errorf("the goal went on: %s", o.Stdout)
		}
		w.Want(t, "post x")
	})
	story("a repair does not drop the goal", func(t *testing.T, home *testkit.Home) {
		w := newWorld(t, home, `<p onclick="b.hidden = false">Knock</p><button id=b hidden onclick="post('in').then(() => show('Received'))">Enter</button>`, func(a ask) answers { return first(a.do("click", "'Enter'")) })
		o := w.run("").Want(t, api.NoProgress)
		w.home.Resume(t, o, "--steps", w.home.Write(t, "knock.yaml", "click: Knock")).Want(t, "")
		w.Want(t, "post in")
	})
}

func TestAStuckStep(t *testing.T) {
	story := stories(t)
	const page = `<button onclick="post('wiped')">Delete all</button><a href=/away>Elsewhere</a>
		<button onclick="$OPEN; box.innerHTML = '<label>Shelf <input oninput=&quot;show(this.value)&quot;></label>'">Annex</button><div id=box></div>`
	const task = `steps: [{fill: Shelf, value: Received, timeout: 1500ms}]`
	annex := func(a ask) answers { return answers{"reveal": a.option("reveal", "Annex")} }
	story("is pursued with moves that only reveal", func(t *testing.T, home *testkit.Home) {
		w := newWorld(t, home, strings.Replace(page, "$OPEN", "", 1), annex)
		o := w.run(task).Want(t, "")
		contains(t, strings.Join(o.Notes, "\n"), "Annex")
		for _, a := range w.asked() {
			equal(t, "an offer with an effect", a.option("reveal", "Delete")+a.option("reveal", "Elsewhere"), "")
		}
		w.repeat(o)
		w.Want(t)
	})
	story("whose writes are held back", func(t *testing.T, home *testkit.Home) {
		w := newWorld(t, home, strings.Replace(page, "$OPEN", "post('opened')", 1), annex)
		w.run(task)
		w.Want(t)
	})
	story("and stops as it would have if nothing helps", func(t *testing.T, home *testkit.Home) {
		w := newWorld(t, home, strings.Replace(page, "$OPEN", "", 1), func(ask) answers { return answers{"reveal": "none"} })
		contains(t, w.run(task).Want(t, api.TargetNotFound).Message, "Shelf")
	})
}

func TestGoalsWithoutAKey(t *testing.T) {
	story := stories(t)
	const people = `<table><tr><td>Ada<td><button onclick="post('ada')">Open</button><tr><td>Bo<td><button onclick="d.show()">Open</button></table>
		<dialog id=d><button onclick="post('bo').then(() => show('Received'))">Greet</button></dialog>`
	const lone = `<input aria-label="What needs doing?" onkeydown="if (event.key == 'Enter') post(this.value).then(() => show('Received'))">`
	for _, tt := range []struct {
		name, page, task string
		reason           api.Reason
		sent             []string
	}{
		{"one value and one empty field", lone, "inputs: {todo: Milk}", "", []string{"post Milk"}},
		{"but not the site's search box", form(`<input type=search name=q aria-label=Search><button>Go</button>`), "inputs: {todo: Milk}", api.ModelUnavailable, nil},
		{"nor a secret in a plain field", lone, "inputs: {todo: {env: TEST_PASSWORD}}", api.ModelUnavailable, nil},
		{"quoted words name controls, and their rows", people, `goal: In Bo's row, "Bo", press "Open" and then 'Greet'`, "", []string{"post bo"}},
		{"a tie is not guessed at", people, `goal: Press "Open"`, api.ModelUnavailable, nil},
		{"nor is what the goal forbids", `<button onclick="post('rang')">Ring</button>`, `goal: Do not press "Ring"`, api.ModelUnavailable, nil},
	} {
		story(tt.name, func(t *testing.T, home *testkit.Home) {
			w := newWorld(t, home, tt.page, nil)
			w.run(tt.task).Want(t, tt.reason)
			w.Want(t, tt.sent...)
		})
	}
}
