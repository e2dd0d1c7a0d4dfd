package repairs_test

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/errand-gui/errand/internal/api"
)

// changing serves a page at /now, and returns what replaces it.
func (w world) changing(page string) func(string) {
	var now atomic.Value
	now.Store(page)
	w.Handle("/now", func(out http.ResponseWriter, _ *http.Request) { w.Page(out, now.Load().(string)) })
	return func(page string) { now.Store(page) }
}

func TestLearning(t *testing.T) {
	story := stories(t)
	const accession, finish = `<button onclick="saw('done'); show('Stored')">Accession</button><button>Print</button>`, `steps: [{click: Finish}]`
	story("a pick is remembered for its page, until it is forgotten", accession, func(t *testing.T, w world) {
		w.pick(w.run(api.TargetNotFound, finish), "", "Accession")
		has(t, w.run("", finish).Notes, "Accession", "earlier repair")
		w.run(api.TargetNotFound, "start: $URL/other\n"+finish)
		w.run(api.TargetNotFound, "start: $OTHER/\n"+finish)
		has(t, w.home.Errand(t, "forget", w.Other).Stdout, "Nothing")
		has(t, w.home.Errand(t, "forget", w.URL+"/any/page").Stdout, "Forgot 1")
		w.run(api.TargetNotFound, finish)
		w.Want(t, "done", "done")
	})
	story("one that fails is dropped", "", func(t *testing.T, w world) {
		change := w.changing(accession)
		const task = "start: $URL/now\n" + finish
		w.pick(w.run(api.TargetNotFound, task), "", "Accession")
		change(`<button onclick="saw('in vain')">Accession</button>`)
		w.run(api.SuccessNotMet, task)
		w.run(api.TargetNotFound, task)
		w.Want(t, "done", "in vain")
	})
	const shelf = `<button onclick="$OPEN; box.innerHTML = '<button onclick=&quot;saw(1); show(this.textContent + this.id)&quot; id=d>Store</button>'">Annex</button><div id=box></div>`
	const store = `steps: [{click: Store}]`
	story("steps that reveal are remembered", strings.Replace(shelf, "$OPEN", "", 1), func(t *testing.T, w world) {
		w.repair(w.run(api.TargetNotFound, store), "", "--before", `click: Annex`)
		o := w.run("", store)
		if has(t, o.Notes, "Annex"); o.Usage.Actions != 2 { // the start, and Store
			t.Errorf("errand's own move counted as an action: %s", o.Stdout)
		}
		w.Want(t, "1", "1")
	})
	story("so are they in place of the step", strings.Replace(shelf, "$OPEN", "", 1), func(t *testing.T, w world) {
		w.repair(w.run(api.TargetNotFound, store), "", "--steps", `[{click: Annex}, {click: Store}]`)
		w.run("", store)
		w.Want(t, "1", "1")
	})
	story("two steps for one are not", `<button onclick="saw('kept')">Keep</button><button onclick="show('Stored')">Leave</button>`, func(t *testing.T, w world) {
		w.repair(w.run(api.TargetNotFound, finish), "", "--steps", `[{click: Keep}, {click: Leave}]`)
		w.run(api.TargetNotFound, finish)
		w.Want(t, "kept")
	})
	const card = `<label>Custodian <input id=a></label><label>Shelf <input id=b></label><button onclick="saw(a.value + b.value); show('Stored')">Accession</button>`
	const guessed = `steps: [{fill: Zebra, value: Bo}, {fill: Yak, value: 7}, {click: Finish}]`
	story("other names for the steps ahead are remembered", card, func(t *testing.T, w world) {
		w.repair(w.run(api.TargetNotFound, guessed), "", "--steps", `[{fill: Custodian, value: Bo}, {fill: Shelf, value: 7}, {click: Accession}]`, "--rest")
		w.run("", guessed)
		w.Want(t, "Bo7", "Bo7")
	})
	story("but not those of steps that do something else", card, func(t *testing.T, w world) {
		w.repair(w.run(api.TargetNotFound, guessed), "", "--steps", `[{fill: Shelf, value: 7}, {fill: Custodian, value: Bo}, {click: Accession}]`, "--rest")
		if o := w.run(api.TargetNotFound, guessed); o.StepsDone != 0 {
			t.Errorf("a step was done: %s", o.Stdout)
		}
	})
	story("steps that write are not", strings.Replace(shelf, "$OPEN", "fetch('/_ok', {method: 'POST'})", 1), func(t *testing.T, w world) {
		w.repair(w.run(api.TargetNotFound, store), "", "--before", `click: Annex`)
		w.run(api.TargetNotFound, store)
	})
	const covered = `<button onclick="show('Stored')">Store</button><dialog id=d><p>$TEXT</p><button onclick="d.close(); saw('closed')">Onward ho</button></dialog><script>d.showModal()</script>`
	story("the way past a splash is remembered", strings.Replace(covered, "$TEXT", "Ahoy", 1), func(t *testing.T, w world) {
		w.repair(w.run(api.NotActionable, store), "", "--before", `click: Onward ho`)
		w.run("", store)
	})
	story("the answer to terms is not given unasked", strings.Replace(covered, "$TEXT", "By going on you accept our terms of service", 1), func(t *testing.T, w world) {
		w.repair(w.run(api.NotActionable, store), "", "--before", `click: Onward ho`)
		w.run(api.NotActionable, store)
		w.Want(t, "closed")
	})
	for _, tt := range []struct {
		name, page, task, pick string
		reason                 api.Reason
	}{
		{"a pick among ties", `<ul><li>Oak <button>Plant</button><li>Elm <button onclick="show('Stored')">Plant</button></ul>`, `steps: [{click: Plant}]`, "Elm", api.AmbiguousTarget},
		{"one of two with another name", `<ul><li>Oak <button>Plant</button><li>Elm <button onclick="show('Stored')">Plant</button></ul>`, `steps: [{click: Zebra}]`, "Elm", api.TargetNotFound},
		{"an option", `<label>Wing <select onchange="show('Stored')"><option>East<option>West</select></label>`, `steps: [{select: Wing, value: Zebra}]`, "West", api.TargetNotFound},
		{"an input's value", `<button onclick="show('Stored')">oak</button>`, "inputs: {tree: zebra}\nsteps: [{click: '{{tree}}'}]", "oak", api.TargetNotFound},
		{"another record", `<table><tr><td><a href=#a>oak</a><tr><td><a href=#b onclick="show('Stored')">elm</a></table>`, `steps: [{click: zebra}]`, "elm", api.TargetNotFound},
	} {
		story("never "+tt.name, tt.page, func(_ *testing.T, w world) {
			w.pick(w.run(tt.reason, tt.task), "", tt.pick)
			w.run(tt.reason, tt.task)
		})
	}
	story("nor a pick that the task completed in spite of", `<button>Print</button>`+accession[:strings.Index(accession, "<button>")], func(_ *testing.T, w world) {
		const task = `steps: [{click: Finish, expect: {text: Stored}}]`
		w.repair(w.pick(w.run(api.TargetNotFound, task), api.ExpectationFailed, "Print"), "", "--steps", `click: Accession`)
		w.run(api.TargetNotFound, task)
	})
}
