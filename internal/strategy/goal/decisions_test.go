package goal_test

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/testkit"
)

const noteForm = `<form method=post action=/post><label>Note <input name=note></label><button>Save</button></form>`

func fillAndSave(a ask) answers { return first(a.fill("Note"), a.do("click", "'Save'")) }

func clicks(texts ...string) func(ask) answers {
	return func(a ask) answers { return first(a.do("click", texts...)) }
}

func TestAnswers(t *testing.T) {
	story := stories(t)
	for name, spoil := range map[string]func(a ask, answer, probabilities map[string]any){
		"an option that was not offered":   func(_ ask, answer, _ map[string]any) { answer["choice"] = "e99" },
		"not a number":                     func(_ ask, _, p map[string]any) { p["none"] = "NaN" },
		"a missing probability":            func(_ ask, _, p map[string]any) { delete(p, "none") },
		"a negative probability":           func(_ ask, _, p map[string]any) { p["none"] = -0.01 },
		"a choice that is not the maximum": func(_ ask, answer, _ map[string]any) { answer["choice"] = "none" },
		"confidence above one":             func(_ ask, answer, _ map[string]any) { answer["confidence"] = 1.2 },
	} {
		story("no action on "+name, func(t *testing.T, home *testkit.Home) {
			w := newWorld(t, home, noteForm, func(a ask) answers {
				answer := a.spread("click_target", a.option("click_target", "Save"), 1)
				spoil(a, answer, answer["probabilities"].(map[string]any))
				return answers{"operation": "click", "click_target": answer}
			})
			o := w.run("").Want(t, api.ModelUnavailable)
			contains(t, o.Message, "invalid answer")
			w.Want(t)
		})
	}
	story("a click cannot use the typing target", func(t *testing.T, home *testkit.Home) {
		w := newWorld(t, home, `<input aria-label=Note onclick="saw('click')">`, func(a ask) answers {
			return answers{"operation": "click", "type_target": a.option("type_target", "Note")}
		})
		w.run("").Want(t, api.ModelUnavailable)
		w.Want(t)
	})
	story("one request a turn, with one index and the state of each control", func(t *testing.T, home *testkit.Home) {
		w := newWorld(t, home, noteForm+`<label><input type=checkbox checked> Notify</label><button disabled>Later</button>`, fillAndSave)
		o := w.run("inputs: {note: Hello}").Want(t, "")
		w.Want(t, "post note=Hello")
		asks := w.asked()
		equal(t, "requests, none of them after the goal was reached", len(asks), 2)
		a := asks[1]
		equal(t, "the field's index", a.option("type_target", "Note"), a.option("click_target", "Note"))
		equal(t, "a disabled control's index", a.option("click_target", "Later"), "")
		equal(t, "the index for checking what is checked", a.option("check_target", "Notify"), "")
		contains(t, a.Raw, "'Note' ='Hello'", "'Notify' checked", "untrusted", "with input note")

		decisions := w.events(o, api.EventDecision)
		contains(t, fmt.Sprint(decisions[1].Detail), "probabilities", "click_target", "requests", "Get it done")
		done := w.events(o, api.EventDone)
		equal(t, "the last action", done[len(done)-1].Did.String(), `click "Save"`)
		contains(t, w.home.Errand(t, "report", o.TaskID, "-o", "-").Stdout, "click_target")
	})
	story("an unsure answer may open a menu but not submit", func(t *testing.T, home *testkit.Home) {
		w := newWorld(t, home, noteForm+`<button onclick="saw('menu'); this.remove()">Menu</button>`, func(a ask) answers {
			id := first(a.do("click", "Menu"), a.do("click", "Save"))["click_target"].(string)
			return answers{"operation": "click", "click_target": a.spread("click_target", id, 0.6)}
		})
		contains(t, w.run("").Want(t, api.NoProgress).Message, "not sure enough")
		w.Want(t, "menu")
	})
	story("done is no proof", func(t *testing.T, home *testkit.Home) {
		w := newWorld(t, home, noteForm, func(ask) answers { return say("done") })
		o := w.run("").Want(t, api.SuccessNotMet)
		contains(t, w.asked()[1].Raw, "answered done")
		contains(t, w.home.Errand(t, "report", o.TaskID, "--contract").Stderr, "only a completed task")
	})
	story("a wrong outcome is seen, and mended", func(t *testing.T, home *testkit.Home) {
		page := `<label>Day <select onchange="saw(this.value); show('Leaving ' + this.value)"><option>-<option>3 May 2031<option>3 May 2030</select></label>`
		w := newWorld(t, home, page, func(a ask) answers {
			switch len(a.State.Recent) {
			case 0:
				return a.do("select", "2031")
			case 1:
				return say("done")
			}
			return a.do("select", "2030")
		})
		w.run("success: [{text: Leaving 3 May 2030}]").Want(t, "")
		w.Want(t, "3 May 2031", "3 May 2030")
	})
	story("the budget of model calls", func(t *testing.T, home *testkit.Home) {
		w := newWorld(t, home, noteForm, fillAndSave)
		o := w.run("inputs: {note: Hello}\nbudget: {model_calls: 1}").Want(t, api.BudgetSpent)
		equal(t, "requests", len(w.asked()), 1)
		w.home.Resume(t, o, "--budget", "model_calls=5").Want(t, "")
		contains(t, w.asked()[1].Raw, "with input note")
		w.Want(t, "post note=Hello")
	})
	story("no model", func(t *testing.T, home *testkit.Home) {
		w := newWorld(t, home, noteForm, nil)
		contains(t, w.run("inputs: {note: Hello}", "--chooser", "none").Want(t, api.ModelUnavailable).Message, "--chooser auto")
		w.home = w.home.With(t, "TYPESAFE_BASE_URL="+w.url)
		contains(t, w.run("inputs: {note: Hello}", "--chooser", "jev").Want(t, api.ModelUnavailable).Message, "TYPESAFE_API_KEY")
		w.Want(t)
	})
}

// changing is a script that changes the page when the stand-in calls change.
func changing(change string) string {
	return `<script>new EventSource("/change").onmessage = (e) => { e.target.close(); ` + change + `; saw("changed") }</script>`
}

// changeable serves the stream that changing listens to.
func (w *world) changeable() *world {
	now, changed := make(chan struct{}), make(chan struct{})
	w.OnSaw(func(text string) {
		if text == "changed" {
			close(changed)
		}
	})
	w.Handle("/change", func(out http.ResponseWriter, r *http.Request) {
		out.Header().Set("Content-Type", "text/event-stream")
		_ = http.NewResponseController(out).Flush()
		select {
		case <-now:
			fmt.Fprint(out, "data: now\n\n")
		case <-r.Context().Done():
		}
	})
	w.change = sync.OnceFunc(func() {
		close(now)
		select {
		case <-changed:
		case <-w.t.Context().Done():
		}
	})
	return w
}

func TestFreshness(t *testing.T) {
	story := stories(t)
	const rows = `<table id=rows><tr><td id=one>Invoice 1<td><button id=open onclick="saw('opened', one.innerText); show('Received')">Open</button>
		<tr><td>Invoice 2<td><button onclick="saw('opened the second')">Open</button></table>`
	for _, tt := range []struct {
		name, change string
		stale        int
		reason       api.Reason
		saw          []string
	}{
		{"a control that is gone", `one.parentNode.remove()`, 1, api.NoProgress, nil},
		{"a row that stands for something else", `one.innerText = "Invoice 7"`, 1, api.NoProgress, nil},
		{"a navigation", `location.href = "/other"`, 1, api.NoProgress, nil},
		{"a redraw", `rows.innerHTML += ""`, 0, "", []string{"opened Invoice 1"}},
		{"a change elsewhere", `document.body.prepend("News")`, 0, "", []string{"opened Invoice 1"}},
	} {
		story(tt.name, func(t *testing.T, home *testkit.Home) {
			var w *world
			w = newWorld(t, home, rows+changing(tt.change), func(a ask) answers {
				w.change()
				return first(a.do("click", "Invoice 1"))
			}, "/other", `<button onclick="saw('wrong page')">Open</button>`)
			o := w.changeable().run("").Want(t, tt.reason)
			w.Want(t, append([]string{"changed"}, tt.saw...)...)
			equal(t, "stale decisions", w.stale(o), tt.stale)
			equal(t, "actions in the history", len(w.asked()[len(w.asked())-1].State.Recent), 0)
		})
	}
	story("a price on a button that pays", func(t *testing.T, home *testkit.Home) {
		var w *world
		w = newWorld(t, home, `<button id=b onclick="saw('paid')">Pay $10</button>`+changing(`b.innerText = "Pay $90"`), func(a ask) answers {
			w.change()
			return first(a.do("click", "$10"))
		})
		w.changeable().run("scope: {effects: [pay]}").Want(t, api.NoProgress)
		w.Want(t, "changed")
	})
	for _, tt := range []struct {
		name, change string
		writes       int
	}{
		{"text is reused for the same context", `location.href = "/same"`, 1},
		{"text is not reused for another", `location.href = "/other"`, 2},
	} {
		story(tt.name, func(t *testing.T, home *testkit.Home) {
			w := newWorld(t, home, noteForm+changing(tt.change), fillAndSave, "/same", noteForm, "/other", noteForm+"<p>Other news")
			o := w.changeable().helper(func(string) string { w.change(); return `{"text": "Hi"}` }).run("").Want(t, "")
			w.Want(t, "changed", "post note=Hi")
			equal(t, "stale decisions", w.stale(o), 1)
			equal(t, "text calls", len(w.written()), tt.writes)
		})
	}
}

func TestProgress(t *testing.T) {
	story := stories(t)
	story("three actions that change nothing, while a counter runs", func(t *testing.T, home *testkit.Home) {
		page := `<p id=n></p><script>setInterval(() => n.innerText = performance.now() + " views", 5)</script>`
		for _, name := range []string{"A", "B", "C", "D"} {
			page += `<button onclick="saw(this.innerText)">` + name + `</button>`
		}
		w := newWorld(t, home, page, func(a ask) answers {
			time.Sleep(100 * time.Millisecond)
			return a.do("click", fmt.Sprintf("'%c'", 'A'+len(a.State.Recent)))
		})
		o := w.run("").Want(t, api.NoProgress)
		w.home.Resume(t, o).Want(t, api.NoProgress)
		w.Want(t, "A", "B", "C")
	})
	story("a number that the action raises is progress", func(t *testing.T, home *testkit.Home) {
		w := newWorld(t, home, `<p>Adults: <span id=n>0</span></p><button onclick="n.innerText++">Add one</button>`, clicks("Add one"))
		equal(t, "model calls", w.run("success: [{text: 'Adults: 5'}]").Want(t, "").Usage.ModelCalls, 5)
	})
	story("a cycle", func(t *testing.T, home *testkit.Home) {
		w := newWorld(t, home, `<button onclick="saw('toggle'); p.hidden = !p.hidden">Details</button><p id=p hidden>More</p>`, clicks("Details"))
		contains(t, w.run("").Want(t, api.NoProgress).Message, "circles")
		equal(t, "clicks", len(w.Saw()), 4)
	})
	story("the same text is not typed for ever", func(t *testing.T, home *testkit.Home) {
		w := newWorld(t, home, noteForm, func(a ask) answers { return a.do("type", "Note") })
		equal(t, "model calls", w.run("inputs: {note: Hello}").Want(t, api.NoProgress).Usage.ModelCalls, 4)
	})
	story("five waits do not trip the breaker", func(t *testing.T, home *testkit.Home) {
		w := newWorld(t, home, noteForm, func(a ask) answers {
			if len(a.State.Recent) < 5 {
				return say("wait")
			}
			return a.do("click", "Save")
		})
		w.run("").Want(t, "")
		w.Want(t, "post note=")
	})
}

func TestWhatIsSeen(t *testing.T) {
	story := stories(t)
	const finish = `onclick="saw('clicked'); top.show('Received')"`
	for name, page := range map[string]string{
		"a page that starts empty": `<body><script>setTimeout(() => document.body.innerHTML = "<button id=b>Finish</button>", 1800);
			addEventListener("click", () => { saw('clicked'); show('Received') })</script>`,
		"a plain div":          `<div style="cursor: pointer" ` + finish + `>Finish</div>`,
		"a frame":              `<iframe src=/frame></iframe>`,
		"a closed shadow root": `<div id=h></div><template id=t><button ` + finish + `>Finish</button></template><script>h.attachShadow({mode: "closed"}).append(t.content)</script>`,
		"a link on two lines":  `<p style="width: 22ch; font: 16px/3 monospace">Some long words <a href=# ` + finish + `>Finish here</a> and more words</p>`,
		"far below the fold":   `<div style="height: 5000px"></div><button ` + finish + `>Finish</button>`,
	} {
		story(name, func(t *testing.T, home *testkit.Home) {
			w := newWorld(t, home, page, clicks("Finish"), "/frame", `<button `+finish+`>Finish</button>`)
			equal(t, "model calls", w.run("").Want(t, "").Usage.ModelCalls, 1)
			w.Want(t, "clicked")
		})
	}
	story("a menu whose entries come late", func(t *testing.T, home *testkit.Home) {
		w := newWorld(t, home, `<button aria-expanded=false onclick="saw('menu'); this.ariaExpanded = true; setTimeout(() => m.hidden = false, 2400)">Menu</button>
			<div id=m role=menu hidden><div role=menuitem `+finish+`>Finish</div></div>`, func(a ask) answers { return first(a.do("click", "Finish"), a.do("click", "Menu")) })
		w.run("").Want(t, "")
		w.Want(t, "menu", "clicked")
	})
	story("a covered control is not offered again", func(t *testing.T, home *testkit.Home) {
		w := newWorld(t, home, `<button `+finish+`>Finish</button><div style="position: absolute; inset: 0 auto auto 0; width: 200px; height: 60px; background: white"></div>
			<p style="margin-top: 90px"><button onclick="saw('moved'); document.querySelector('div').remove(); this.remove()">Move it</button>`,
			func(a ask) answers { return first(a.do("click", "Finish"), a.do("click", "Move it")) })
		w.run("").Want(t, "")
		w.Want(t, "moved", "clicked")
		contains(t, w.asked()[1].Raw, "(covered)")
	})
	story("blocked is believed only once every control was shown", func(t *testing.T, home *testkit.Home) {
		var page strings.Builder
		for i := range 200 {
			fmt.Fprintf(&page, `<p><a href="/%d">Chapter number %d</a>`, i, i)
		}
		w := newWorld(t, home, page.String()+`<footer><a href=# `+finish+`>Finish</a></footer>`, clicks("Finish"))
		w.run("").Want(t, "")
		asks := w.asked()
		if len(asks) < 2 || asks[0].State.Unlisted == 0 || slices.ContainsFunc(asks, func(a ask) bool { return a.Tokens > 2500 }) {
			t.Errorf("%d requests, the first with %d tokens and %d controls not listed", len(asks), asks[0].Tokens, asks[0].State.Unlisted)
		}
		w = newWorld(t, home, page.String(), clicks("Finish"))
		contains(t, w.run("").Want(t, api.NoProgress).Message, "shown 200 controls")
	})
	story("a list that loads on scrolling", func(t *testing.T, home *testkit.Home) {
		w := newWorld(t, home, `<a href=/top>Top</a><div style="height: 1500px"></div><button id=b hidden `+finish+`>Finish</button><script>onscroll = () => b.hidden = scrollY < 700</script>`,
			func(a ask) answers { return first(a.do("click", "Finish"), say("scroll_down")) })
		w.run("").Want(t, "")
		w.Want(t, "clicked")
	})
	story("a date field, a long list, a checkbox and Enter", func(t *testing.T, home *testkit.Home) {
		var options strings.Builder
		for i := range 300 {
			fmt.Fprintf(&options, "<option>Gate %d", i)
		}
		w := newWorld(t, home, `<form method=post action=/post><label>Day <input type=date name=day></label><label>Gate <select name=gate>`+options.String()+`</select></label>
			<label><input type=checkbox name=mail checked> Mail me</label><label>Note <input name=note value=x></label><button>Go</button></form>`, func(a ask) answers {
			if _, ok := a.Questions["option"]; ok {
				return answers{"option": cmp.Or(a.option("option", "Gate 277"), "none")}
			}
			if !a.shows("Gate 277") {
				return a.do("select", "another option")
			}
			return first(a.fill("Day"), a.do("uncheck", "Mail"), a.do("enter", "Note"))
		})
		w.repeat(w.run("inputs: {day: 2031-05-03}").Want(t, ""))
		w.Want(t, "post day=2031-05-03&gate=Gate+277&note=x", "post day=2031-05-03&gate=Gate+277&note=x")
	})
}
