package checking_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tiktoken-go/tokenizer/codec"

	"github.com/errand-gui/errand/internal/api"
)

func TestPageErrors(t *testing.T) {
	story := stories(t)
	// Each page says when it has done its worst, so that no step has to wait for a guessed time.
	story("a stop has those of its step", pages{
		"/": `<script>console.error("at the start")</script><script src=/app.js></script>
			<label>Key <input id=key></label><button onclick="total()">Total</button>`,
		"/app.js": `async function total() {
			for (let i = 0; i < 3; i++) console.error("%cbad %s " + key.value, "color: red", "key", {code: 7});
			console.warn("only a warning");
			await fetch("/api/rates?token=abc");
			setTimeout(() => show("Tried"));
			basket.sum();
		}`,
	}, func(t *testing.T, w world) {
		o := w.run(api.TargetNotFound, `inputs: {pass: {env: PASS}}
scope: {write: [.]}
steps: [{fill: Key, value: "{{pass}}"}, {click: Total, expect: {text: Tried}}, {logs: page.log}, {click: Zebra, timeout: 200ms}]
success: [{text: Never}]`)
		want := []string{
			"Uncaught (in promise) ReferenceError: basket is not defined at /app.js:6",
			"GET /api/rates: HTTP 404",
			"console: bad key [secret] {code: 7} at /app.js:2 (3 times)",
		}
		if !slices.Equal(o.Page.Errors, want) {
			t.Errorf("got %q, want %q", o.Page.Errors, want)
		}
		has(t, o.Notes, "1 earlier page error: console: at the start")
		for _, all := range []string{string(w.read("page.log")), w.home.Errand(t, "report", o.TaskID, "-o", "-").Stdout} {
			has(t, all, "at the start", "basket is not defined", "/api/rates: HTTP 404", "[secret]")
			lacks(t, all, secret)
		}
		w.storesNo(secret)
	})

	story("a page that breaks as it loads", pages{
		"/":        `<h1>Totals</h1><script>let = = 1</script><script>new Worker("/sums.js").onerror = () => setTimeout(() => show("Tried"))</script><img src=/logo.png>`,
		"/sums.js": `columns.add()`,
	}, func(t *testing.T, w world) {
		o := w.run(api.SuccessNotMet, "timeout: 1s\nsteps: [{wait: {text: Tried}, timeout: 20s}]\nsuccess: [{text: Totals}, {errors: 0}]")
		has(t, o.Message, "errors 0 does not hold")
		has(t, o.Page.Errors, "SyntaxError", "columns is not defined", "GET /logo.png: HTTP 404")
	})

	story("what the browser refuses to run", pages{
		"/": `<meta http-equiv=Content-Security-Policy content="script-src 'self'"><h1>Totals</h1><script>total()</script><script type=module src=/></script>`,
	}, func(t *testing.T, w world) {
		o := w.run(api.SuccessNotMet, "timeout: 1s\nsteps: [{wait: {text: Totals}, timeout: 20s}]\nsuccess: [{errors: 0}]")
		has(t, o.Page.Errors, "Content Security Policy", "module script")
	})

	story("a completed task counts them, and a session's next task begins at none", pages{
		"/": `<script>console.error("one"); console.error("two")</script><p>Ready`,
	}, func(t *testing.T, w world) {
		o := w.run("", "steps: [{wait: {text: Ready}}]\nsuccess: [{errors: 2}]", "--session", "counted")
		if has(t, o.Notes, "2 page errors"); len(o.Notes) != 1 || o.Page.Errors != nil {
			t.Errorf("want one note and no list: %s", o.Stdout)
		}
		w.home.Run(t, "{goal: Look again, session: counted, steps: [{wait: {text: Ready}}], success: [{errors: 0}]}").Want(t, "")
	})

	story("what is not the page's fault is no error", pages{
		"/": `<link rel=icon href=/none.ico><iframe src="$OTHER/advert" onload="show('Ready')"></iframe><script>
			const leave = new AbortController(); fetch("/_ok?ms=5000", {signal: leave.signal}).catch(() => {}); setTimeout(() => leave.abort(), 20);
			try { missing() } catch {} console.warn("old"); </script>`,
		"/advert": `<img src=/gone.png><script>console.error("theirs"); missing()</script>`,
	}, func(t *testing.T, w world) {
		if o := w.run("", "steps: [{wait: {text: Ready}}]\nsuccess: [{errors: 0}]"); len(o.Notes) > 0 {
			t.Errorf("notes: %q", o.Notes)
		}
	})

	story("having no errors does not show that a step did anything", pages{"/": `<button>Save</button>`}, func(t *testing.T, w world) {
		o := w.run(api.OutcomeUnknown, "steps: [{click: Save, effect: submit, expect: {errors: 0}, timeout: 1s}]\nsuccess: [{errors: 0}]")
		has(t, o.Message, "nothing shows that it did anything")
	})

	slow := pages{"/": `<button onclick="show('Added'); fetch('/_ok?status=504&ms=' + location.hash.slice(1))">Add</button>`}
	const add = "steps: [{click: Add, timeout: 1s}]\nsuccess: [{text: Added}, {errors: 0}]\n"
	story("a request that fails after the page counts as settled", slow, func(t *testing.T, w world) {
		has(t, w.run(api.SuccessNotMet, add+"timeout: 8s\nstart: $URL/#4000").Page.Errors, "HTTP 504")
	})
	story("a long poll is no error", slow, func(_ *testing.T, w world) {
		w.run("", add+"timeout: 1s\nstart: $URL/#600000")
	})

	story("an address that is a secret keeps its path to itself", pages{
		"/": `<label>Hook <input id=hook></label><button onclick="fetch(hook.value).then(() => show('Tried'))">Try</button>`,
	}, func(t *testing.T, w world) {
		o := w.run("", `inputs: {hook: {value: "$URL/in/zq81xk3?v=2", secret: true}}
scope: {write: [.]}
steps: [{fill: Hook, value: "{{hook}}"}, {click: Try, expect: {text: Tried}}, {logs: hook.log}]
success: [{errors: 1}]`)
		for _, all := range []string{o.Stdout, string(w.read("hook.log"))} {
			has(t, all, "GET [secret]: HTTP 404")
			lacks(t, all, "zq81xk3")
		}
		w.storesNo("zq81xk3")
	})

	story("a flood stays within the stop's budget", pages{
		"/": `<body><script>for (let i = 0; i < 2500; i++) console.error(i, "qz7 ".repeat(60)); setTimeout(() => show("Tried")); cause.is.here()</script>`,
	}, func(t *testing.T, w world) {
		o := w.run(api.TargetNotFound, "steps: [{wait: {text: Tried}}, {click: Zebra, timeout: 200ms}]\nsuccess: [{text: Never}]")
		if n, _ := codec.NewO200kBase().Count(o.Stdout); n > 700 || !strings.HasSuffix(o.Page.Errors[len(o.Page.Errors)-1], "more are in the report") {
			t.Errorf("%d tokens: %s", n, o.Stdout)
		}
		has(t, o.Page.Errors[0], "cause is not defined")
	})
}
