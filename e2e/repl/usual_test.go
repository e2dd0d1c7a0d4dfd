package repl

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/errand-gui/errand/internal/testkit"
)

// TestUsualSession has what agent evaluations expect of a stand-in for the app's REPL, in one server.
func TestUsualSession(t *testing.T) {
	home := testkit.NewHome(t)
	c := connect(t, home, testkit.NewSite(t, map[string]string{"/": `<title>Fixture App</title><h1>Fixture App</h1>
		<button id=counter onclick="this.textContent = 'clicked'; saw('click')">click me</button>
		<label for=name>Name</label><input id=name><script>console.log("fixture loaded")</script>`}))
	for _, step := range []struct {
		name string
		do   func(c *client)
	}{
		{"the offer", func(c *client) {
			c.wantIn(c.offer.Instructions, "nodeRepl.cwd")
			if got := fmt.Sprint(c.offer.Name, c.offer.Tools); got != "node_repl[{js} {js_add_node_module_dir} {js_reset}]" {
				c.Error(got)
			}
		}},
		{"bindings last", func(c *client) {
			c.js(`var n = await Promise.resolve(41)`)
			c.want(`nodeRepl.write(n + 1)`, "42")
		}},
		{"cwd", func(c *client) { c.wantIn(c.js(`nodeRepl.write(nodeRepl.cwd)`), filepath.Base(home.Work)) }},
		{"a throw", func(c *client) { c.fails(`throw new Error("boom")`, "boom") }},
		{"a reset", func(c *client) {
			c.js(`var doomed = 1`)
			c.call("js_reset", args{})
			c.want(`nodeRepl.write(typeof doomed)`, "undefined")
		}},
		{"documentation", func(c *client) {
			c.wantIn(c.js(startUp+`nodeRepl.write(await browser.documentation())`), "interface Tabs", "PlaywrightAPI", "domSnapshot")
		}},
		{"the list", func(c *client) {
			c.want(`var [first] = await agent.browsers.list(); nodeRepl.write([first.id, first.type, first.capabilities.browser.map(each => each.id)].join())`, "iab,iab,visibility,viewport")
		}},
		{"a page", func(c *client) {
			c.want(`[await browser.tabs.selected(), await browser.tabs.list()]`, "[ undefined, [] ]")
			c.want(takeTab+`await tab.goto("$URL/"); nodeRepl.write(await tab.title() + " " + await tab.url())`, "Fixture App $URL/")
			c.wantIn(c.js(`nodeRepl.write(await tab.playwright.domSnapshot())`), `heading "Fixture App"`, `button "click me"`)
		}},
		{"a click and the logs", func(c *client) {
			c.want(`await tab.playwright.getByRole("button", {name: "click me"}).click({}); nodeRepl.write(await tab.playwright.locator("#counter").innerText({}))`, "clicked")
			c.wantIn(c.js(`JSON.stringify(await tab.dev.logs({}))`), `"level":"log","message":"fixture loaded"`)
			c.site.Want(c, "click")
		}},
		{"fill and evaluate", func(c *client) {
			c.want(`await tab.playwright.getByLabel("Name", {}).fill("Zoë <b>", {}); nodeRepl.write(await tab.playwright.evaluate(() => document.querySelector("#name").value))`, "Zoë <b>")
		}},
		{"a screenshot", func(c *client) {
			if a := c.call("js", args{"code": `await nodeRepl.emitImage(await tab.screenshot({}))`}); a.Content[0].Type != "image" || a.Content[0].MimeType != "image/jpeg" || len(a.Content[0].Data) <= 1000 {
				c.Errorf("%.300v", a)
			}
		}},
		{"the viewport", func(c *client) {
			c.want(`await (await browser.capabilities.get("viewport")).set({width: 375, height: 812}); nodeRepl.write(await tab.playwright.evaluate("innerWidth"))`, "375")
		}},
		{"a node", func(c *client) {
			c.want(`await tab.reload(); var node = (await tab.dom_cua.get_visible_dom()).nodes.find(each => each.id === "counter");
				await tab.dom_cua.click({node_id: node.node_id}); nodeRepl.write(await tab.playwright.locator("#counter").innerText({}))`, "clicked")
			c.site.Want(c, "click", "click")
		}},
		{"the deadline", func(c *client) {
			c.want(`await tab.playwright.getByRole("button", {name: "missing"}).click({timeoutMs: 500}).catch(error => nodeRepl.write(error.message))`,
				"Playwright selector deadline exceeded\nwaiting on click for selector getByRole('button', { name: 'missing' })\nafter 500ms: no element matches")
		}},
		{"tabs outlast a reset", func(c *client) {
			c.call("js_reset", args{})
			c.want(startUp+`nodeRepl.write(await browser.tabs.list().then(JSON.stringify))`, `[{"id":"1","title":"Fixture App","url":"$URL/"}]`)
		}},
	} {
		t.Run(step.name, func(t *testing.T) { step.do(c.in(t)) })
	}
}
