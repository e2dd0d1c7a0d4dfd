// Package repairs_test checks that one stop is enough for one repair, and that a repair is learned.
package repairs_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/tiktoken-go/tokenizer/codec"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/testkit"
)

// A world is one site, and a home that it shares with others.
type world struct {
	*testkit.Site
	t    *testing.T
	home *testkit.Home
}

func stories(t *testing.T) func(name, page string, story func(*testing.T, world)) {
	home := testkit.NewHome(t)
	return func(name, page string, story func(*testing.T, world)) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			story(t, world{testkit.NewSite(t, map[string]string{"/": page, "/other": page}), t, home.With(t)})
		})
	}
}

// run runs a contract on the page. By default it is done when that says "Stored".
func (w world) run(reason api.Reason, contract string, args ...string) testkit.Outcome {
	w.t.Helper()
	for key, usual := range map[string]string{"success:": "[{text: Stored}]", "start:": "$URL/", "timeout:": "1500ms"} {
		if !strings.Contains(contract, key) {
			contract += "\n" + key + " " + usual
		}
	}
	return w.small(w.home.Run(w.t, w.Expand("goal: Get it done\n"+contract), append(args, "--chooser", "none")...).Want(w.t, reason))
}

// repair resumes with a flag that takes a file, which is given the text.
func (w world) repair(o testkit.Outcome, reason api.Reason, flag, text string, more ...string) testkit.Outcome {
	w.t.Helper()
	return w.small(w.home.Resume(w.t, o, append(more, flag, w.home.Write(w.t, o.TaskID+".yaml", text))...).Want(w.t, reason))
}

func (w world) refuses(o testkit.Outcome, flag, text, why string, more ...string) {
	w.t.Helper()
	if refusal := w.home.Resume(w.t, o, append(more, flag, w.home.Write(w.t, o.TaskID+".yaml", text))...); refusal.Exit != 2 || !strings.Contains(refusal.Stderr, why) {
		w.t.Errorf("%s %s gave exit %d: %s%s", flag, text, refusal.Exit, refusal.Stdout, refusal.Stderr)
	}
}

// pick resumes with the candidate that has the text.
func (w world) pick(o testkit.Outcome, reason api.Reason, text string) testkit.Outcome {
	w.t.Helper()
	at := slices.IndexFunc(o.Candidates, func(c api.Candidate) bool { return strings.Contains(c.Name+" "+c.Context, text) })
	if at < 0 {
		w.t.Fatalf("no candidate has %q: %s", text, o.Stdout)
	}
	return w.home.Resume(w.t, o, "--pick", o.Candidates[at].Ref).Want(w.t, reason)
}

var o200k = codec.NewO200kBase()

func (w world) small(o testkit.Outcome) testkit.Outcome {
	w.t.Helper()
	if n, _ := o200k.Count(o.Stdout); n > 700 {
		w.t.Errorf("the result has %d tokens: %s", n, o.Stdout)
	}
	return o
}

func has(t *testing.T, value any, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if text := fmt.Sprintf("%+v", value); !strings.Contains(text, part) {
			t.Errorf("%q is not in %s", part, text)
		}
	}
}

func lacks(t *testing.T, value any, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if text := fmt.Sprintf("%+v", value); strings.Contains(text, part) {
			t.Errorf("%q is in %s", part, text)
		}
	}
}

// frame is a page's navigation and footer.
var frame = func() string {
	links := ""
	for i := range 40 {
		links += fmt.Sprintf(`<a href="/other?%d">Section %[1]d</a> `, i)
	}
	return `<nav>` + links + `</nav><footer><a href=/legal>Imprint</a></footer>`
}()

func TestWhatAStopTells(t *testing.T) {
	story := stories(t)
	story("the dialog in front, and nothing that it covers", frame+`<p>Quarterly figures</p><button onclick="saw('stored'); show('Stored')">Store</button>
		<dialog id=d><h2>Unsaved work</h2><p>Two <a href=/other>drafts</a> will be lost.</p><button onclick="d.close()">Lose them</button><button>Store drafts</button></dialog>
		<script>d.showModal()</script>`, func(t *testing.T, w world) {
		o := w.run(api.NotActionable, `steps: [{click: {name: Store}}]`)
		has(t, o.Page.Front, "Unsaved work", "Two drafts will be lost.")
		has(t, o.Page.Controls, "Lose them")
		lacks(t, o.Page, "Section", "Imprint", "Quarterly")
		has(t, o.Candidates, "Name:Store drafts", "Name:Store Context:covered")
		has(t, o.Message, "--before")
		w.repair(o, "", "--before", `click: Lose them`)
		w.Want(t, "stored")
	})
	story("the form before the navigation, and the steps ahead", frame+`<form><label>Title <input></label><label>Custodian <input></label>
		<label>Wing <select><option>East<option>West</select></label><label>Acquired <input></label><label>Origin <input></label><label>Mark <input></label>
		<button>Accession</button><button>Print</button></form>`, func(t *testing.T, w world) {
		o := w.run(api.TargetNotFound, `steps: [{fill: Zebra, value: a}, {fill: Title, value: b}, {select: Yak, value: c}, {click: Finish}, {click: On the next page}]`)
		if ahead, _ := json.Marshal(o.Ahead); string(ahead) != `[{"step":3,"target":"Yak","matches":0},{"step":4,"target":"Finish","matches":0}]` {
			t.Errorf("ahead is %s", ahead)
		}
		has(t, o.Stdout, "Custodian", "Accession", "'East' 'West'", "--rest")
		lacks(t, o.Page, "Section 9")
	})
	story("what the action brought, and what the server answered", frame+`<p>Old news</p><label>Code <input id=c aria-describedby=why></label><span id=why></span><p id=more hidden>Ask your clerk</p>
		<button onclick="fetch('/save', {method: 'POST'}).then((r) => r.json()).then(() => { c.ariaInvalid = true; why.textContent = 'Too short'; more.hidden = false })">Store</button>`, func(t *testing.T, w world) {
		w.Handle("/save", func(out http.ResponseWriter, _ *http.Request) {
			out.Header().Set("Content-Type", "application/json")
			out.WriteHeader(http.StatusUnprocessableEntity)
			fmt.Fprint(out, `{"code": "taken", "given": "s3cr3t-value"}`)
		})
		w.home = w.home.With(t, "ERRAND_INPUT_CODE=s3cr3t-value")
		o := w.home.Run(t, w.Expand(`{goal: Store, start: $URL/, timeout: 2s, inputs: {code: {env: ERRAND_INPUT_CODE}}, success: {text: Stored},
			steps: [{fill: Code, value: "{{code}}"}, {click: Store, effect: submit, expect: {text: Stored}}]}`))
		has(t, o.Writes, "POST /save: HTTP 422", "taken")
		has(t, o.Page.Alerts, "Code: Too short")
		has(t, o.Page.Changed, "Ask your clerk")
		lacks(t, o.Stdout, "Old news", "s3cr3t")
		lacks(t, w.home.Errand(t, "observe", "--task", o.TaskID).Stdout, "s3cr3t")
	})
	formats := `<option>Archive<option>Cover sheet<option>Curves<option>Canvas<option>Slides<option>Vectors<option>Scans<option>Delimited text<option>Web page`
	story("every option of a list that lacks the value", `<label>Format <select onchange="saw(value); show('Stored')">`+formats+`</select></label>`, func(t *testing.T, w world) {
		o := w.run(api.TargetNotFound, `steps: [{select: Format, value: CSV}]`)
		has(t, o.Page.Options, "Delimited text", "Web page", "Archive")
		w.repair(o, "", "--steps", `{select: Format, value: Delimited text}`)
		w.Want(t, "Delimited text")
	})
	story("and of one that is drawn", `<button role=combobox aria-label=Format aria-controls=l onclick="l.hidden = false">None</button><div id=l role=listbox hidden style="position: absolute">`+
		strings.ReplaceAll(formats, "<option>", "<p role=option>")+`</div>`, func(t *testing.T, w world) {
		has(t, w.run(api.TargetNotFound, `steps: [{select: Format, value: CSV}]`).Page.Options, "Delimited text", "Web page", "Archive")
	})
	story("a later step whose option is missing", `<label>Title <input></label><label>Format <select>`+formats+`</select></label>`, func(t *testing.T, w world) {
		has(t, w.run(api.TargetNotFound, `steps: [{fill: Zebra, value: a}, {select: Format, value: CSV}]`).Ahead, "Lacks:CSV")
	})
	story("a nameless icon", frame+`<button><i class=icon-bars>&nbsp;</i></button><button><i class=icon-bars>&nbsp;</i></button>`, func(t *testing.T, w world) {
		has(t, w.run(api.TargetNotFound, `steps: [{click: Menu, expect: {text: Stored}}]`).Candidates[0], "menu icon")
	})
	story("the links that are like an address which is not there", "", func(t *testing.T, w world) {
		w.Handle("/staff/list", func(out http.ResponseWriter, _ *http.Request) {
			out.Header().Set("Content-Type", "text/html")
			out.WriteHeader(http.StatusNotFound)
			fmt.Fprint(out, frame+`<div hidden><a href=/office/staff>People</a></div>`)
		})
		has(t, w.run(api.NavigationFailed, `steps: [{goto: /staff/list}]`).Page.Nearest, "link 'People' to /office/staff")
	})
	story("two tables without names", `<table><tr><th>Fruit<th>Price<tr><td>Fig<td>2</table><table><tr><th>Tool<th>Price<tr><td>Saw<td>9</table>`, func(t *testing.T, w world) {
		o := w.run(api.AmbiguousTarget, "steps: [{read: {role: table}, as: rows}]\nsuccess: {text: Fig}")
		has(t, o.Candidates[1].Target, "table", "2")
		has(t, w.pick(o, "", "Tool").Outputs, "Saw")
	})
	story("twins in two parts of the page", `<aside><div><button onclick="saw('side')">Go</button></div></aside><main><div><button onclick="saw('main'); show('Stored')">Go</button></div></main>`, func(t *testing.T, w world) {
		w.pick(w.run(api.AmbiguousTarget, `steps: [{click: {name: Go, exact: true}}]`), "", "in the main")
		w.Want(t, "main")
	})
	story("rows that begin with a link that each has", `<table><tr><td><a href=#1>Copy</a> <a href=#2>Edit</a><td>Ada<tr><td><a href=#3>Copy</a> <a href=#4>Edit</a><td>Bo</table>`, func(t *testing.T, w world) {
		has(t, w.run(api.AmbiguousTarget, `steps: [{click: Edit}]`).Candidates, "Context:Ada", "Context:Bo")
	})
	story("a printed role is accepted", `<div style="cursor: pointer" onclick="saw('tile')">Tile</div><label>Scan <input type=file></label><iframe title=Inner srcdoc="<p>Hi"></iframe>`, func(t *testing.T, w world) {
		o := w.run(api.TargetNotFound, `steps: [{click: Zebra}]`)
		has(t, o.Stdout, "clickable", "file")
		w.repair(o, "", "--steps", `[{click: {role: clickable, name: Tile}}, {click: {role: clickable}}]`,
			"--success", w.home.Write(t, "roles.yaml", `[{exists: {role: file}}, {exists: {role: iframe}}]`))
		w.Want(t, "tile", "tile")
	})
	story("the notes of an earlier run, folded", `<button onclick="alert('Mind the gap')">Ring</button><button onclick="show('Stored')">Store</button>`, func(t *testing.T, w world) {
		o := w.pick(w.run(api.TargetNotFound, `steps: [{click: Ring}, {click: Ring}, {click: Zebra}]`), "", "Store")
		has(t, o.Notes, "Mind the gap", "(2 times)")
	})
}

func TestRepairs(t *testing.T) {
	story := stories(t)
	const form = `<p>Welcome</p><button onclick="fetch('/_ok', {method: 'POST'}).then(() => { saw('sent'); show('Thanks. Your changes were stored on Monday.') })">Send off</button>`
	story("success that is worded otherwise", form, func(t *testing.T, w world) {
		o := w.run(api.SuccessNotMet, "steps: [{click: Send off, effect: submit}]\nsuccess: {text: Changes stored}")
		has(t, o.Page.Nearest, "Your changes were stored")
		has(t, o.Message, "--success")
		has(t, w.home.Errand(t, "observe", "--task", o.TaskID).Stdout, "button 'Send off'", "Welcome")
		w.refuses(o, "--success", `txet: were stored`, "did you mean")
		w.repair(o, api.SuccessNotMet, "--success", `success: {text: Still wrong}`)
		has(t, w.repair(o, "", "--success", `text: were stored`).Notes, "success conditions were replaced")
		w.Want(t, "sent")
		has(t, w.home.Errand(t, "observe", "--task", o.TaskID).Stderr, "no page any more")
	})
	story("an expect that is worded otherwise", form, func(t *testing.T, w world) {
		o := w.run(api.OutcomeUnknown, `steps: [{click: Send off, effect: submit, expect: {text: Changes stored}}]`)
		has(t, o.Page.Nearest, "Your changes were stored")
		w.refuses(o, "--before", `hover: Welcome`, "already sent")
		w.refuses(o, "--steps", `{click: Send off, effect: submit}`, "already sent")
		w.repair(o, api.OutcomeUnknown, "--steps", `{click: Send off, effect: submit, expect: {text: Still wrong}}`)
		w.repair(o, "", "--steps", `{click: Send off, effect: submit, expect: {text: were stored}}`)
		w.Want(t, "sent")
	})
	story("steps to do first, with a pick", `<label><input type=checkbox id=c> Ready</label><label>Custodian <input oninput="saw(c.checked + value)"></label>`, func(t *testing.T, w world) {
		o := w.run(api.TargetNotFound, "steps: [{fill: Zebra, value: Bo}]\nsuccess: {value: Bo, in: Zebra}")
		w.repair(o, "", "--before", `check: Ready`, "--pick", o.Candidates[0].Ref)
		w.Want(t, "trueBo")
	})
	story("but not with a pick by place, nor a pick with steps in its place", `<button>Go</button><button>Go</button>`, func(t *testing.T, w world) {
		o := w.run(api.AmbiguousTarget, `steps: [{click: Go}]`)
		w.refuses(o, "--before", `press: Tab`, "may be another control", "--pick", o.Candidates[1].Ref)
		w.refuses(o, "--steps", `press: Tab`, "replaces the step", "--pick", o.Candidates[1].Ref)
	})
	const gated = `<label><input type=checkbox id=c> Ready</label><button onclick="saw('click'); $WRITE; if (c.checked) show('Stored')">Go</button>`
	story("a click that wrote nothing may go again", strings.Replace(gated, "$WRITE", "", 1), func(t *testing.T, w world) {
		o := w.run(api.ExpectationFailed, `steps: [{click: Go, expect: {text: Stored}}]`)
		w.repair(o, "", "--steps", `[{check: Ready}, {click: Go, expect: {text: Stored}}]`)
		w.Want(t, "click", "click")
	})
	story("one that wrote may not", strings.Replace(gated, "$WRITE", "fetch('/_ok', {method: 'POST'})", 1), func(t *testing.T, w world) {
		o := w.home.Run(t, w.Expand(`{goal: Go, start: $URL/, timeout: 1s, steps: [{click: Go, expect: {text: Stored}}], success: {text: Stored}}`))
		w.refuses(o, "--steps", `[{check: Ready}, {click: Go, expect: {text: Stored}}]`, "already sent")
		w.refuses(o, "--before", `check: Ready`, "already sent")
		w.Want(t, "click")
	})
}
