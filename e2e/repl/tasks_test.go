package repl

import (
	"bytes"
	"encoding/base64"
	"image/jpeg"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/testkit"
)

func shop(t *testing.T) *testkit.Site {
	site := testkit.NewSite(t, map[string]string{
		"/": `<title>Shop</title><form method=post action=/order><label>Item <input name=item></label>
			<button type=button id=odd onclick="saw('unlocked'); show('Unlocked')">◆</button><button id=go>➤</button></form>`,
		"/quiet":  `<button id=go onclick="fetch('/order', {method: 'POST'})">➤</button>`,
		"/secret": `<body style="margin: 0"><input aria-label=Code style="width: 300px; height: 60px" oninput="show(value); console.log(value); document.title = value">`,
		"/links": `<a href="$OTHER/order">Away</a><button onclick="saw('deleted')">Delete all</button><button onclick="saw('more')">More</button><iframe src="$OTHER/"></iframe>
			<form onsubmit="saw('removed'); return false"><label>Member <input></label><button>Remove</button></form>`,
		"/who": `<p id=who></p><script>who.textContent = "Cookie: " + document.cookie</script>`,
	})
	site.Handle("/order", func(w http.ResponseWriter, r *http.Request) {
		site.Record(strings.TrimSpace("order " + r.FormValue("item")))
		site.Page(w, "Thank you")
	})
	return site
}

const order = `var order = (...steps) => errand.run({goal: "Order", start: "$URL/", steps: [{fill: "Item", value: "lamp"}, ...steps], success: [{text: "Thank you"}]}, {chooser: "none"});
var place = {click: "Place order", effect: "submit", expect: {text: "Thank you"}, timeout: "300ms"};
`

func TestScriptFinishesPartOfATask(t *testing.T) {
	home := testkit.NewHome(t)
	c := connect(t, home, nil)
	for _, tt := range []struct {
		name, code, want string
		saw              []string
	}{
		{"a submit is not sent again", `var r = await order(place), tab = await errand.tab(r);
			await tab.playwright.locator("#go").click(); [r.reason, (await errand.resume(r)).status]`,
			"target_not_found,completed", []string{"order lamp"}},
		{"nor one by code", `var r = await order(place); await (await errand.tab(r)).playwright.evaluate(() => go.click()); [(await errand.resume(r)).status]`,
			"completed", []string{"order lamp"}},
		{"the task goes on after it", `var r = await order({click: "Unlock", expect: {text: "Unlocked"}, timeout: "300ms"}, {...place, click: {id: "go"}, timeout: "10s"});
			var [open] = await browser.user.openTabs(), tab = await browser.user.claimTab(open);
			await tab.playwright.locator("#odd").click(); [open.id == r.task_id, open.title, (await errand.resume(r.task_id)).status]`,
			"true,Shop,completed", []string{"unlocked", "order lamp"}},
		{"looking changes nothing", `var r = await order(place), tab = await errand.tab(r);
			await tab.playwright.domSnapshot(); await tab.playwright.evaluate(() => document.title);
			[(await errand.resume(r)).reason, (await errand.resume(r, {steps: [{...place, click: {id: "go"}, timeout: "10s"}]})).status]`,
			"target_not_found,completed", []string{"order lamp"}},
		{"an outcome that does not show is unknown", `var r = await errand.run({goal: "Order", start: "$URL/quiet", steps: [place], success: [{text: "Thank you"}]}, {chooser: "none"});
			await (await errand.tab(r)).playwright.locator("#go").click();
			[(await errand.resume(r)).reason, (await errand.status(r)).status, (await errand.cancel(r)).status, await errand.tab(r).catch(error => /no page/.test(error))]`,
			"outcome_unknown,escalated,cancelled,true", []string{"order"}},
		{"a task starts on the script's tab", `var tab = await browser.tabs.new(); await tab.goto("$URL/");
			var r = await errand.run("{goal: Order, inputs: {n: '1'}, steps: [{fill: Item, value: '{{n}}'}, {click: {id: go}}], success: [{text: Thank you}]}", {inputs: {n: 2}});
			[r.status, await tab.url()]`, "completed,$URL/order", []string{"order 2"}},
	} {
		t.Run(tt.name, func(t *testing.T) {
			c := c.in(t)
			c.site = shop(t)
			c.want(startUp+order+tt.code+".join()", tt.want)
			c.site.Want(t, tt.saw...)
		})
	}

	t.Run("a task from the command line", func(t *testing.T) {
		c, site := c.in(t), shop(t)
		stopped := home.Run(t, site.Expand(`{goal: Order, session: work, start: "$URL/", success: [{text: Thank you}],
			steps: [{click: Place order, effect: submit, timeout: 300ms}]}`), "--chooser", "none").Want(t, api.TargetNotFound)
		c.want(`(await agent.browsers.list()).map(each => each.id).join()`, "iab")
		c.fails(`await (await agent.browsers.get("session:work")).tabs.list()`, "errand allow session work")
		home.Errand(t, "allow", "session", "work")
		c.want(`var work = await agent.browsers.get("session:work"); await (await work.tabs.selected()).playwright.locator("#go").click();
			(await agent.browsers.list()).map(each => each.id).join()`, "iab,session:work")
		home.Resume(t, stopped).Want(t, "")
		site.Want(t, "order")
	})
	t.Run("a timeout pauses a task", func(t *testing.T) {
		c := c.in(t)
		c.site = shop(t)
		c.js(order + `var running = order({wait: {text: "Never"}, timeout: "1s"}, {wait: {text: "Never"}, timeout: "60s"});
			while (!(await browser.user.openTabs()).length) await new Promise(r => setTimeout(r, 50)); var r = await running`)
		c.wantError(c.call("js", args{"code": `await errand.resume(r, {steps: []})`, "timeout_ms": 1500}), "timed out", c.js(`r.task_id`)+" was paused")
	})
	c.fails(`await errand.run({goal: "x", steps: [{clik: "y"}]})`, "click")
	c.fails(`await errand.resume("t1", {pik: "a"})`, `unknown argument "pik"`)
}

func TestSessions(t *testing.T) {
	home, site := testkit.NewHome(t), shop(t)
	const who = takeTab + `await tab.goto("$URL/who"); await tab.playwright.locator("#who").innerText()`
	named, private := connect(t, home, site, "--session", "work"), connect(t, home, site)
	named.js(who + `; await tab.playwright.evaluate("document.cookie = 'user=ann'")`)
	private.want(who, "Cookie:")
	home.Errand(t, "stop")
	named.fails(`await tab.title()`, "no tab")
	named.want(who, "Cookie: user=ann")
	if saved, _ := filepath.Glob(filepath.Join(home.Dir, "sessions", "*")); len(saved) != 1 {
		t.Errorf("saved %q, want the named session alone", saved)
	}
}

func TestSecretsAreMasked(t *testing.T) {
	const secret = "s3cret pa&ss"
	home := testkit.NewHome(t).With(t, "ERRAND_INPUT_CODE="+secret, "OTHER_CODE=x")
	c := connect(t, home, shop(t))
	c.want(takeTab+`await tab.goto("$URL/secret");
		var enter = (env) => errand.run({goal: "Enter", inputs: {code: {env}}, steps: [{fill: "Code", value: "{{code}}"}], success: [{exists: {role: "status"}}]});
		(await enter("ERRAND_INPUT_CODE")).status`, "completed")
	c.fails(`await enter("OTHER_CODE")`, "config does not allow")
	for _, code := range []string{
		`tab.playwright.domSnapshot()`, `tab.title()`, `browser.tabs.list()`, `tab.dev.logs()`, `tab.playwright.getByRole("status").innerText()`,
		`tab.playwright.evaluate(() => encodeURIComponent(document.title))`, `tab.playwright.evaluate(() => { throw document.title }).catch(String)`,
		`tab.playwright.evaluate(() => [...document.title]).then(letters => letters.join(""))`,
	} {
		if text := c.js("await " + code); strings.Contains(text, "s3cret") {
			t.Errorf("%s gave %s", code, text)
		}
	}
	data, err := base64.StdEncoding.DecodeString(c.call("js", args{"code": `await nodeRepl.emitImage(await tab.screenshot())`}).Content[0].Data)
	c.must(err)
	picture, err := jpeg.Decode(bytes.NewReader(data))
	c.must(err)
	if red, _, _, _ := picture.At(200, 30).RGBA(); red > 0x5000 {
		t.Error("the field is not painted over")
	}
	c.fails(`await (await tab.capabilities.get("cdp")).send("Page.captureScreenshot")`, "could show a secret")
}

func TestTheCapBindsScripts(t *testing.T) {
	home, site := testkit.NewHome(t), shop(t)
	c := connect(t, home, site)
	c.js(takeTab + `await tab.goto("$URL/links"); var cdp = await tab.capabilities.get("cdp"), p = tab.playwright`)
	for _, method := range []string{"Network.getCookies", "Storage.getCookies", "Fetch.disable", "DOM.setFileInputFiles", "Browser.setDownloadBehavior", "Page.navigate", "Target.createTarget"} {
		c.fails(`await cdp.send("`+method+`")`, method+" is not allowed")
	}
	outside := home.Write(t, filepath.Join(t.TempDir(), "page.html"), "private")
	c.fails(`await tab.goto("file://`+filepath.ToSlash(outside)+`")`, "config does not allow")

	home.Write(t, filepath.Join(home.Dir, "config.yaml"), site.Expand("origins: [$URL]\neffects: [submit]\n"))
	c.fails(`await tab.goto("$OTHER/order")`, "config does not allow")
	c.fails(`await p.getByText("Delete all").click()`, "the effect delete")
	c.fails(`await tab.cua.click((await tab.dom_cua.get_visible_dom()).nodes.map(({rect}) => ({x: rect.x + 3, y: rect.y + 3}))[1])`, "the effect delete")
	c.fails(`await p.getByLabel("Member").press("Enter")`, "the effect delete")
	c.fails(`await p.getByLabel("Member").type("Ann\n")`, "the effect delete")
	c.fails(`await p.evaluate(() => document.querySelector("button").click())`, "read-only")
	c.fails(`await cdp.send("Input.insertText", {text: "x"})`, "not allowed")
	c.fails(`await p.frameLocator("iframe").locator("#odd").click()`, "config does not allow")
	c.wantIn(c.js(`await p.domSnapshot()`), "not read")
	c.want(`await p.getByText("More").click(); await p.evaluate(() => document.querySelector("a").textContent)`, "Away")
	c.fails(`await cdp.send("Network.disable"); await p.expectNavigation(() => p.getByText("Away").click())`, "config does not allow")
	site.Want(t, "more")
}

func TestVisibility(t *testing.T) {
	home, site := testkit.NewHome(t), shop(t)
	const show = takeTab + `await tab.goto("$URL/who"); await tab.playwright.evaluate("document.cookie = 'user=ann'");
		var visibility = await browser.capabilities.get("visibility"); await visibility.set(true); await visibility.get()`
	t.Run("without a display", func(t *testing.T) {
		needX(t)
		c := connect(t, home.With(t, "DISPLAY=", "WAYLAND_DISPLAY="), site)
		c.wantIn(c.js(show), "The browser stays hidden", "\nfalse")
	})
	t.Run("with one", func(t *testing.T) {
		c := connect(t, home.With(t, "DISPLAY="+startDisplay(t), "ERRAND_BROWSER="+testkit.Browser(t, true)), site)
		c.want(show, "true")
		c.want(`await tab.playwright.locator("#who").innerText()`, "Cookie: user=ann")
		c.want(`await visibility.set(false); await visibility.get()`, "false")
	})
}
