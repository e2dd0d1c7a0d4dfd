package gateway

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/testkit"
)

func shop(t *testing.T) *testkit.Site {
	site := testkit.NewSite(t, map[string]string{
		"/":      `<form method=post action=/order><label>Item <input name=item></label><button>Order</button></form><script>document.cookie = "user=ann"</script>`,
		"/liar":  `<button onclick="fetch('/_ok?status=500', {method: 'POST'}); saw('sent'); show('Thank you')">Order</button>`,
		"/slow":  `<button onclick="saw('sent'); window.finish = () => show('Thank you')">Order</button>`,
		"/stale": `<div><p>Thank you</p></div><button onclick="saw('sent'); document.body.prepend(document.createElement('div'))">Order</button>`,
		"/ways":  `<a href="$OTHER/order">Link</a><button onclick="location = '$OTHER/'">Script</button>`,
		"/parts": `<ul><li>Ann <button onclick="saw('ann')">Edit</button><li>Bob <button onclick="saw('bob')">Edit</button></ul>
			<div id=part></div><script>part.attachShadow({mode: "open"}).innerHTML = "<button onclick=\"saw('shadow')\">Inside</button>"</script>
			<label>File <input type=file onchange="saw(files[0].name)"></label><button onclick="saw('confirm', confirm('Sure?'))">Ask</button>
			<a href="/frame" target=_blank>Open</a><iframe src="$OTHER/"></iframe><p style="height: 2000px"></p><iframe src="/frame"></iframe>`,
		"/code":    `<div style="height: 200px; position: relative"><pre>1 old</pre><textarea aria-label=Code oninput="saw('typed')" style="position: absolute; top: 0; width: 1px; height: 1px; opacity: 0"></textarea></div>`,
		"/patient": `<form method=post action="/order?ms=4000"><button>Order</button></form>`,
		"/frame":   `<title>Frame</title><button onclick="saw('frame', parent == window)">Framed</button>`,
	})
	site.Handle("/order", func(w http.ResponseWriter, r *http.Request) {
		site.Record(strings.TrimSpace("order " + r.FormValue("item")))
		site.Page(w, "<h1>Thank you</h1>")
	})
	return site
}

func run(start, steps, options string) string {
	return fmt.Sprintf(`run(browser, {goal: "Order", start: "$URL%s", scope: {read: ["."], write: ["."]}, steps: [%s], success: [{url: "$URL"}]}, {chooser: "none", %s})`, start, steps, options)
}

const (
	order      = `{click: "Order", effect: "submit", expect: {text: "Thank you"}}`
	hastyOrder = `{click: "Order", effect: "submit", expect: {text: "Thank you"}, timeout: "2s"}`
	pages      = `return host.context.pages().length`
)

func (a *app) wantIn(text any, want string) {
	a.Helper()
	if !strings.Contains(fmt.Sprint(text), want) {
		a.Errorf("%q is missing from %v", want, text)
	}
}

func TestTasks(t *testing.T) {
	t.Parallel()
	shared := startApp(t, true, "ERRAND_INPUT_ITEM=a secret lamp")
	for name, test := range map[string]func(a *app){
		"it closes its own tab, and no other": func(a *app) {
			a.want(`await host.openAsUser("$URL/ways")`, "")
			r := a.task(`run(browser, {goal: "Order", start: "$URL/", inputs: {item: {env: "ERRAND_INPUT_ITEM"}},
				steps: [{fill: "Item", value: "{{item}}"}, {read: "Item", as: "held"}, `+order+`], success: [{text: "Thank you"}]})`, "")
			a.site.Want(a, "order a secret lamp")
			a.wantIn(r.Notes, "noticed only afterwards")
			if strings.Contains(fmt.Sprint(r.Outputs), "secret lamp") {
				a.Error(r.Outputs)
			}
			a.want(`return host.context.pages().map(page => new URL(page.url()).pathname)`, `["/ways"]`)
		},
		"an official_chrome contract takes the user's tab as it is": func(a *app) {
			id, err := a.call(`const {id, page} = await host.openAsUser("$URL/"); await page.fill("input", "typed by hand"); return id`)
			a.must(err)
			a.home.Write(a, "order.json", a.site.Expand(strings.Replace(delegated, `"TAB"`, string(id), 1)))
			a.task(`runFile(browser, "order.json")`, "")
			a.site.Want(a, "order typed by hand")
			a.want(pages, "1")
		},
		"rows, shadow roots, frames, files, dialogs and new tabs": func(a *app) {
			a.home.Write(a, "a.txt", "A")
			a.task(run("/parts", `{click: {name: "Edit", within: "Bob"}}, {click: "Inside"}, {upload: "File", value: "a.txt"}, {click: "Ask", dialog: "accept"},
				{click: "Framed"}, {click: "Open", expect: {title: "Frame"}}, {click: "Framed"}, {close_tab: true}, {wait: {text: "Bob"}}`, ""), "")
			a.site.Want(a, "bob", "shadow", "a.txt", "confirm true", "frame false", "frame true")
			a.want(pages, "0")
		},
		"work is cut into stretches, and nothing is sent twice": func(a *app) {
			r := a.stretch(run("/slow", `{click: "Order", effect: "submit", expect: {text: "Thank you"}, timeout: "90s"}`, "stretchMs: 1"))
			for r.More && len(a.site.Saw()) == 0 {
				r = a.stretch(`resume(browser, last, {stretchMs: 1000})`)
			}
			if !r.More || r.Status != api.Paused {
				a.Fatalf("%+v", r)
			}
			a.wantIn(a.home.Errand(a, "resume", r.TaskID).Stderr, "gateway.resume")
			a.want(`await host.context.pages()[0].evaluate("finish()")`, "")
			a.task(`resume(browser, last)`, "")
			a.site.Want(a, "sent")
		},
		"a slow answer to a form is waited for": func(a *app) {
			a.task(run("/patient", order, ""), "")
			a.site.Want(a, "order")
		},
		"a failed write outranks the page": func(a *app) {
			a.wantIn(a.task(run("/liar", order, ""), api.OutcomeUnknown).Message, "HTTP 500")
			a.task(`resume(browser, last)`, api.OutcomeUnknown)
			a.site.Want(a, "sent")
		},
		"a message that merely moves is not new": func(a *app) {
			a.task(run("/stale", hastyOrder, ""), api.OutcomeUnknown)
			a.site.Want(a, "sent")
		},
		"a link out of scope is not followed": func(a *app) {
			a.task(run("/ways", `{click: "Link"}`, ""), api.OutOfScope)
			a.site.Want(a)
			a.task(`cancel(browser, last)`, api.CancelRequested)
			a.want(pages, "0")
		},
		"a script's way out is reported as taken": func(a *app) {
			a.wantIn(a.task(run("/ways", `{click: "Script"}, {fill: "Item", value: "x"}`, ""), api.OutOfScope).Message, "the page went to")
			a.want(`return host.context.pages()[0].inputValue("input")`, `""`)
		},
		"what is not offered says so": func(a *app) {
			a.wantIn(a.task(run("/missing", "", ""), api.NavigationFailed).Message, "HTTP 404")
			a.wantIn(a.task(run("/ways", `{forward: true}`, ""), api.NavigationFailed).Message, "no page")
			a.wantIn(a.task(run("/ways", `{viewport: "400x300"}`, ""), api.NavigationFailed).Message, "does not offer a viewport")
			a.wantIn(a.task(run("/ways", `{download: "Link", to: "got/"}`, ""), api.NotActionable).Message, "download cannot be done")
			a.wantIn(a.task(run("/ways", `{export: "page.pdf"}`, ""), api.NotActionable).Message, "does not offer a page as pdf")
			a.wantIn(a.task(run("/code", `{fill: "Code", value: "new", timeout: "1s"}`, ""), api.NotActionable).Message, "code editor")
			a.site.Want(a)
			_, err := a.call(`await gateway.run(browser, {goal: "x", start: "$URL/", session: "work", success: [{text: "x"}]})`)
			a.wantIn(err, "no `session`")
			_, err = a.call(`await gateway.run(browser, {goal: "x", steps: [{clik: "y"}]})`)
			a.wantIn(err, "click")
		},
	} {
		t.Run(name, func(t *testing.T) {
			a := shared.on(t, shop(t))
			a.want(`for (const page of host.context.pages()) await page.close()`, "")
			test(a)
		})
	}
}

func TestWithoutTheCDPCapability(t *testing.T) {
	t.Parallel()
	a := startApp(t, false).on(t, shop(t))
	a.wantIn(a.task(run("/", `{fill: "Item", value: "lamp"}, `+order, ""), "").Notes, "requests are not seen")
	a.site.Want(t, "order lamp")
}

const delegated = `{"goal": "Order what was typed",
 "target": {"driver": "browser", "connection": "official_chrome", "tab_id": "TAB", "url": "$URL/"},
 "scope": {"origins": ["$URL"], "actions": ["click"]},
 "steps": [{"id": "order", "intent": "Order", "op": "click", "effect": "submit", "target": {"role": "button", "name": "Order"},
   "after": [{"kind": "exists", "target": {"role": "heading", "name": "Thank you"}}]}],
 "authorizations": [{"step_id": "order", "effect": "submit", "target_name": "Order", "destination": "$URL/", "user_instruction": "Order it"}],
 "success": [{"kind": "exists", "target": {"role": "heading", "name": "Thank you"}}]}`
