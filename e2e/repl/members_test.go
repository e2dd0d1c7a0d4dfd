package repl

import (
	"bytes"
	"encoding/base64"
	"image/jpeg"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/errand-gui/errand/internal/testkit"
)

var pages = map[string]string{
	"/one": `<title>One</title><a href="/two?ms=100">Next</a><button onclick="setTimeout(() => history.pushState(0, '', '/pushed/7'), 50)">Push</button>`,
	"/two": `<title>Two</title><h1>Second</h1><img src="/_ok?ms=200"><script>onload = () => fetch("/_ok?ms=200").then(() => show("fetched"))</script>`,
	"/find": `<ul><li class=a data-testid=first>Apple <button>Buy</button><li class="a b">Pear <button disabled>Buy</button><li class=b hidden>Plum</ul>
		<label>Town <input id=town placeholder="Your town"></label><p id=p title=tip> Hello <span hidden>secret</span></p>
		<button id=later onclick="setTimeout(() => { p.hidden = true; show('Shown'); this.remove() }, 50)">Later</button>
		<div id=shadow></div><script>shadow.attachShadow({mode: "open"}).innerHTML = "<b>Inside</b>"</script>`,
	"/form": `<input aria-label=Name value=Old onchange="saw('name', value)" onkeydown="event.ctrlKey && event.key == 'k' && saw('ctrl-k')">
		<label><input type=checkbox onchange="saw('box', checked)">Box</label><input type=date aria-label=Day onchange="saw('day', value)">
		<select aria-label=Size multiple onchange="saw('size', [...selectedOptions].map(o => o.value))"><option value=s>Small<option value=m>Medium<option value=l>Large</select>
		<button onmouseup="saw('up', event.button, event.shiftKey, event.detail)" oncontextmenu="return false">Press</button>
		<p style="position: relative"><button>Under</button><i onclick="saw('cover')" style="position: absolute; inset: 0"></i></p>`,
	"/frames": `<h1>Top</h1><iframe id=outer src="$OTHER/outer"></iframe>`,
	"/outer":  `<iframe src="$URL/inner"></iframe>`,
	"/inner":  `<button onclick="saw('deep')">Deep</button>`,
	"/canvas": `<body style="margin: 0; height: 3000px"><div id=pad data-testid=pad style="height: 200px; background: blue; user-select: none" oncontextmenu="return false"
		onmousedown="saw('down', event.clientX, event.clientY, event.button, event.altKey)" onmouseup="event.clientX > 100 && saw('up', event.clientX)" ondblclick="saw('double')"></div>
		<input id=field style="display: block; height: 50px" onkeydown="event.key == 'Enter' && saw('entered', value)">
		<button id=b style="display: block; height: 50px" onmouseenter="window.over = true" onclick="saw('b')" ondblclick="saw('bb')">B</button>
		<textarea id=box rows=2>1&#10;2&#10;3&#10;4&#10;5&#10;6&#10;7&#10;8</textarea>`,
	"/files": `<a href="/note.txt" download>Get</a><img id=dot src="/dot.svg" onclick="0" style="position: fixed; left: 300px; top: 300px">
		<input type=file multiple onchange="Promise.all([...files].map(file => file.text())).then(texts => show(texts.join()))">`,
	"/note.txt": "a note",
	"/dot.svg":  `<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40"/>`,
	"/dialogs": `<button onclick="show('confirm ' + confirm('Sure?'))">Confirm</button><button onclick="show('prompt ' + prompt('Name?'))">Prompt</button>
		<button onclick="alert('Hi'); show('alerted')">Alert</button>`,
	"/unsaved": `<input><script>onbeforeunload = (event) => event.preventDefault()</script>`,
	"/logs":    `<script>console.log("a one"); console.warn("b one"); console.error("c two"); throw new Error("d")</script>`,
	"/paste":   `<input onpaste="saw('pasted', event.clipboardData.getData('text'))">`,
}

// A use shows that some members of the API do their job.
type use struct {
	// members are those of the documentation, after their interface's name and a colon.
	members, page string
	// code is the body of a function, with the tab as tab and its playwright as p. Its result is compared as JSON.
	code, want string
	saw        []string
	// file, in place of want, is what the file at the returned path holds.
	file string
}

var uses = []use{
	{members: "Agent: browsers documentation; Browsers: list get getDefault getForUrl; Browser: browserId nameSession documentation", code: `
		await browser.nameSession("Checkout");
		return [(await agent.browsers.list())[0].name, (await agent.browsers.getDefault()).browserId, (await agent.browsers.getForUrl("$URL")).browserId,
			/cannot use/.test(await agent.documentation.get("bootstrap-troubleshooting")), /strict/.test(await agent.documentation.get("browser-troubleshooting")),
			/interface Tab /.test(await browser.documentation()), await failure(agent.browsers.get("extension"), /no browser 'extension'/)]`,
		want: `["Checkout","iab","iab",true,true,true,true]`},
	{members: "Browser: tabs; Tabs: new get selected list; Tab: id close", page: "/one", code: `
		const other = await browser.tabs.new(), seen = [(await browser.tabs.selected()).id === other.id, await other.url(), (await browser.tabs.list()).length];
		await tab.goto("$URL/two");
		seen.push((await browser.tabs.selected()).id === tab.id, await (await browser.tabs.get(tab.id)).title());
		await other.close();
		return [...seen, (await browser.tabs.list()).length, await failure(other.title(), /no tab/), await failure(browser.tabs.get("99"), /no tab/)]`,
		want: `[true,"about:blank",2,true,"Two",1,true,true]`},
	{members: "Tabs: finalize; Tab: markDeliverable markHandoff", code: `
		const [a, b] = [await browser.tabs.new(), await browser.tabs.new(), await browser.tabs.new()];
		await a.markDeliverable(); await b.markHandoff();
		await browser.tabs.finalize({keep: [{tab, status: "handoff"}]});
		const left = (await browser.tabs.list()).map(each => each.id);
		await a.close(); await b.close();
		return left.join() === [tab.id, a.id, b.id].join()`, want: `true`},
	{members: "Tabs: content", code: `
		const read = async (contentType, ...urls) => (await browser.tabs.content({urls, contentType})).map(each => each.content);
		return [await read("text", "$URL/inner", "ftp://nowhere"), await read("domSnapshot", "$URL/inner"), /<button/.test(await read("html", "$URL/inner")), (await browser.tabs.list()).length]`,
		want: `[["Deep",null],["- button \"Deep\""],true,1]`},
	{members: "Tab: goto back forward reload title url; Browser: user; BrowserUser: history", page: "/one", code: `
		await tab.goto("$URL/two?visit"); await tab.back();
		const seen = [await tab.title()];
		await tab.forward(); await tab.playwright.evaluate("window.old = 1"); await tab.reload(); await tab.goto("$URL/two?visit#end");
		return [...seen, await tab.url(), await p.evaluate("typeof old"), (await browser.user.history({queries: ["VISIT"], limit: 1})).map(each => each.url),
			await browser.user.history({to: "2001-01-01"}), await failure(tab.goto("javascript:1"), /javascript/)]`,
		want: `["One","$URL/two?visit#end","undefined",["$URL/two?visit#end"],[],true]`},
	{members: "Tab: playwright; PlaywrightAPI: expectNavigation waitForLoadState waitForURL waitForTimeout", page: "/one", code: `
		await p.getByText("Push").click(); await p.waitForURL("**/pushed/*", {});
		const seen = [await tab.url(), await tab.playwright.expectNavigation(() => p.getByRole("link").click().then(() => 7), {url: /two/}), await p.evaluate("document.readyState")];
		await p.waitForLoadState({state: "networkidle"});
		const began = Date.now(); await p.waitForTimeout(30);
		return [...seen, await p.getByText("fetched").count(), Date.now() - began >= 29, await failure(p.waitForURL("**/never", {timeoutMs: 50}), /^Timeout 50ms exceeded/)]`,
		want: `["$URL/pushed/7",7,"complete",1,true,true]`},
	{members: "PlaywrightAPI: evaluate", page: "/one", code: `
		return [await p.evaluate(async ({n}) => [n + 1, document.title], {n: 1}), await p.evaluate("1 + 1"), await p.evaluate("function () { return null }"), typeof await p.evaluate(() => {}),
			Number.isNaN(await p.evaluate("NaN")), await failure(p.evaluate(() => { throw new Error("inside") }), /inside/)]`,
		want: `[[2,"One"],2,null,"undefined",true,true]`},
	{members: "PlaywrightFrameLocator: locator getByRole getByText getByLabel getByPlaceholder getByTestId; PlaywrightLocator: count", page: "/find", code: `
		return Promise.all([p.locator("li"), p.locator("li", {hasText: "pear"}), p.locator("li:has-text('Apple') >> button"), p.locator("//li"), p.getByRole("listitem"), p.getByRole("button", {name: "buy"}),
			p.getByRole("button", {name: "buy", exact: true}), p.getByText(/^Ins/), p.getByLabel("Town"), p.getByPlaceholder("your"), p.getByTestId("first").getByRole("button")].map(each => each.count()))`,
		want: `[3,1,1,3,2,2,0,1,1,1,1]`},
	{members: "PlaywrightLocator: filter and or first last nth all allTextContents", page: "/find", code: `
		const li = p.locator("li"), off = p.locator("[disabled]");
		const found = [li.filter({has: off}), li.filter({hasNot: off, visible: true}), li.filter({hasNotText: /Buy/}), p.locator(".a").and(p.locator(".b")), p.locator(".b").or(p.locator(".a")),
			li.first(), li.last(), li.nth(1), (await li.all())[2], p.locator("nav")];
		return Promise.all(found.map(async each => (await each.allTextContents({})).map(text => text.slice(0, 4)).join()))`,
		want: `["Pear","Appl","Plum","Pear","Appl,Pear,Plum","Appl","Plum","Pear","Plum",""]`},
	{members: "PlaywrightLocator: isVisible isEnabled innerText textContent getAttribute waitFor", page: "/find", code: `
		const text = p.locator("#p"), seen = [await text.isVisible(), await p.locator("nav").isVisible(), await p.getByText("Buy").last().isEnabled(), await text.innerText({}), await text.textContent({}),
			await text.getAttribute("title", {}), await text.getAttribute("none", {}), await failure(p.getByText("Buy").click(), /strict mode violation.*2 elements/), await failure(p.locator("a[[").count(), /selector/)];
		await p.locator("#later").click();
		await p.getByText("Shown").waitFor({state: "visible"}); await text.waitFor({state: "hidden"}); await text.waitFor({state: "attached"}); await p.locator("#later").waitFor({state: "detached"});
		return [...seen, await failure(text.waitFor({state: "visible", timeoutMs: 50}), /^Playwright selector deadline exceeded\n.*waitFor.*#p/)]`,
		want: `[true,false,false,"Hello"," Hello secret","tip",null,true,true,true]`},
	{members: "PlaywrightLocator: fill type press check uncheck setChecked selectOption", page: "/form", code: `
		const name = p.getByLabel("Name"), box = p.getByLabel("Box"), size = p.getByLabel("Size");
		await name.fill("Ann"); await name.type(" Lee"); await name.press("Control+k"); await name.press("Tab");
		await box.check(); await box.check(); await box.uncheck(); await box.setChecked(true); await p.getByLabel("Day").fill("2027-01-05");
		await size.selectOption("Medium"); await size.selectOption([{value: "s"}, {index: 2}]);
		return failure(size.selectOption({label: "Huge"}, {timeoutMs: 50}), /no such option/)`,
		want: `true`, saw: []string{"ctrl-k", "name Ann Lee", "box true", "box false", "box true", "day 2027-01-05", "size m", "size s,l"}},
	{members: "PlaywrightLocator: click dblclick", page: "/form", code: `
		const button = p.getByText("Press");
		await button.click({modifiers: ["Shift"]}); await button.click({button: "right"}); await button.dblclick({});
		const held = await failure(p.getByText("Under").click({timeoutMs: 200}), /covered/);
		await p.getByText("Under").click({force: true});
		return held`, want: `true`, saw: []string{"up 0 true 1", "up 2 false 1", "up 0 false 1", "up 0 false 2", "cover"}},
	{members: "PlaywrightFrameLocator: frameLocator; PlaywrightAPI: domSnapshot", page: "/frames", code: `
		await p.frameLocator("#outer").frameLocator("iframe").getByRole("button").click();
		return p.domSnapshot()`,
		want: `"- heading \"Top\" [level=1]\n- iframe\n- iframe ($OTHER/outer):\n  - iframe\n  - iframe ($URL/inner):\n    - button \"Deep\""`, saw: []string{"deep"}},
	{members: "Tab: cua; CUAAPI: click double_click drag move type keypress scroll", page: "/canvas", code: `
		await tab.cua.click({x: 10, y: 20, button: 3, keypress: ["ALT"]}); await tab.cua.double_click({x: 5, y: 6}); await tab.cua.drag({path: [{x: 1, y: 2}, {x: 90, y: 9}, {x: 150, y: 9}]});
		await tab.cua.click({x: 9, y: 220}); await tab.cua.type({text: "old"}); await tab.cua.keypress({keys: ["ControlOrMeta", "A"]}); await tab.cua.type({text: "new"}); await tab.cua.keypress({keys: ["RETURN"]});
		await tab.cua.move({x: 9, y: 280}); await tab.cua.scroll({x: 600, y: 500, scrollX: 0, scrollY: 300});
		return [await p.evaluate("over"), await until("scrollY == 300")]`,
		want: `[true,true]`, saw: []string{"down 10 20 2 true", "down 5 6 0 false", "down 5 6 0 false", "double", "down 1 2 0 false", "up 150", "entered new"}},
	{members: "Tab: dom_cua; DomCUAAPI: get_visible_dom click double_click type keypress scroll", page: "/canvas", code: `
		const {nodes} = await tab.dom_cua.get_visible_dom(), node = (id) => ({node_id: nodes.find(each => each.id === id).node_id});
		await tab.dom_cua.double_click(node("b")); await tab.dom_cua.click(node("field")); await tab.dom_cua.type({text: "hi"}); await tab.dom_cua.keypress({keys: ["enter"]});
		await tab.dom_cua.scroll({...node("box"), x: 0, y: 40}); await tab.dom_cua.scroll({x: 0, y: 100});
		return [nodes[0].node_id, await until("box.scrollTop == 40 && scrollY == 100"), await failure(tab.dom_cua.click({node_id: "99"}), /no node_id/)]`,
		want: `["1",true,true]`, saw: []string{"b", "b", "bb", "entered hi"}},
	{members: "PlaywrightAPI: elementInfo", page: "/canvas", code: `
		const [button] = await p.elementInfo({x: 9, y: 280}), all = await p.elementInfo({x: 600, y: 900 - 400, includeNonInteractable: true});
		await tab.dom_cua.click({node_id: button.nodeId});
		return [button.tagName, button.role, button.ariaName, button.selector.primary, button.boundingBox.height, all[0].tagName]`,
		want: `["button","button","B","#b",50,"body"]`, saw: []string{"b"}},
	{members: "PlaywrightAPI: waitForEvent; PlaywrightDownload: path suggestedFilename", page: "/files", code: `
		const [download] = await Promise.all([p.waitForEvent("download"), p.getByText("Get").click()]);
		return download.suggestedFilename() === "note.txt" && download.path({})`, file: "a note"},
	{members: "PlaywrightFileChooser: isMultiple setFiles", page: "/files", code: `
		const coming = p.waitForEvent("filechooser", {}); await p.locator("input").click();
		const chooser = await coming, refused = await failure(chooser.setFiles(".env"), /config does not allow/);
		await chooser.setFiles(["a.txt", nodeRepl.cwd + "/b.txt"]);
		return [chooser.isMultiple(), refused, await p.getByRole("status").innerText()]`, want: `[true,true,"A,B"]`},
	{members: "PlaywrightLocator: downloadMedia", page: "/files", code: `return p.locator("img").downloadMedia({})`, file: "<svg"},
	{members: "CUAAPI: downloadMedia", page: "/files", code: `return tab.cua.downloadMedia({x: 310, y: 310})`, file: "<svg"},
	{members: "DomCUAAPI: downloadMedia", page: "/files", code: `return tab.dom_cua.downloadMedia((await tab.dom_cua.get_visible_dom()).nodes[0])`, file: "a note"},
	{members: "Tab: content; ContentAPI: export exportGsuite", page: "/two", code: `return await failure(tab.content.exportGsuite("pdf"), /exportGsuite is not offered/) && tab.content.export()`, file: "# Second"},
	{members: "Tab: getJsDialog; Dialog: type message accept dismiss", page: "/dialogs", code: `
		const seen = [typeof await tab.getJsDialog()];
		for (const [name, answer] of [["Confirm", d => d.accept()], ["Confirm", d => d.dismiss()], ["Prompt", d => d.accept("Ann")], ["Alert", d => d.dismiss()]]) {
			await p.getByRole("button", {name}).click();
			const dialog = await tab.getJsDialog();
			if (!await failure(p.domSnapshot(), /getJsDialog/) || await tab.url() !== "$URL/dialogs") return "not held";
			await answer(dialog);
			seen.push([dialog.type, dialog.message, await p.getByRole("status").innerText()].join());
		}
		await tab.goto("$URL/unsaved"); await p.locator("input").click();
		seen.push(await failure(tab.goto("$URL/one"), /waits for a dialog/), (await tab.getJsDialog()).type);
		await (await tab.getJsDialog()).accept(); await p.waitForURL("**/one");
		return seen`, want: `["undefined","confirm,Sure?,confirm true","confirm,Sure?,confirm false","prompt,Name?,prompt Ann","alert,Hi,alerted",true,"beforeunload"]`},
	{members: "Tab: dev; TabDevAPI: logs", code: `
		const fresh = await browser.tabs.new(); await fresh.goto("$URL/logs");
		const logs = async (wish) => (await fresh.dev.logs(wish)).map(line => line.level + " " + line.message.split("\n")[0]);
		const seen = [await logs({levels: ["warning"]}), await logs({filter: "one"}), await logs({limit: 2})];
		await fresh.close();
		return seen`, want: `[["warn b one"],["log a one","warn b one"],["error c two","error Uncaught Error: d"]]`},
	{members: "Tab: clipboard; TabClipboardAPI: readText writeText read write", page: "/paste", code: `
		await tab.clipboard.writeText("héllo"); await p.locator("input").press("ControlOrMeta+V");
		const text = await tab.clipboard.readText();
		await tab.clipboard.write([{entries: [{mimeType: "text/plain", text: "b"}, {mimeType: "text/html", text: "<b>b</b>"}]}]);
		return [text, (await tab.clipboard.read())[0].entries.map(entry => entry.mimeType).sort(), (await browser.tabs.list()).length]`,
		want: `["héllo",["text/html","text/plain"],1]`, saw: []string{"pasted héllo"}},
	{members: "Browser: capabilities; Capabilities: list get", page: "/one", code: `
		const [viewport, visibility] = [await browser.capabilities.get("viewport"), await browser.capabilities.get("visibility")], size = "[innerWidth, innerHeight]";
		await viewport.set({width: 400, height: 300});
		const other = await browser.tabs.new(); await other.goto("$URL/one");
		const seen = [await p.evaluate(size), await other.playwright.evaluate(size)];
		await other.close(); await viewport.reset(); await visibility.set(false);
		return [...seen, await p.evaluate(size), await visibility.get(), (await browser.capabilities.list()).map(each => each.id), /reset/.test(await viewport.documentation())]`,
		want: `[[400,300],[400,300],[1280,720],false,["visibility","viewport"],true]`},
	{members: "Tab: capabilities", page: "/canvas", code: `
		const cdp = await tab.capabilities.get("cdp");
		for (const type of ["mousePressed", "mouseReleased"]) await cdp.send("Input.dispatchMouseEvent", {type, x: 7, y: 8, button: "left", clickCount: 1});
		await cdp.send("Network.enable");
		await p.evaluate(async () => { document.cookie = "sid=crumb"; for (const path of ["/note.txt", "/dot.svg"]) await (await fetch(path)).text() });
		const methods = ["Network.responseReceived"], first = await cdp.readEvents({methods, limit: 1}), rest = await cdp.readEvents({methods, afterSequence: first.cursor}), [event] = first.events;
		return [event.params.response.url, event.source.tabId === tab.id, first.hasMore, rest.events.length, rest.hasMore, (await cdp.send("Network.getResponseBody", event.params)).body,
			JSON.stringify(await cdp.readEvents()).includes("crumb"), /Network.enable, /.test(await cdp.documentation())]`,
		want: `["$URL/note.txt",true,true,1,false,"a note",false,true]`, saw: []string{"down 7 8 0 false"}},
}

// testedElsewhere are the members that need more than a result to be judged.
const testedElsewhere = "Tab: screenshot; PlaywrightAPI: elementScreenshot; BrowserUser: openTabs claimTab; Errand: run resume tab status cancel"

const helpers = `var p = tab.playwright;
var failure = (promise, words) => promise.then(() => "no error", error => words.test(error.message) || error.message);
var until = (test) => p.evaluate("new Promise(done => setInterval(() => " + test + " && done(true), 10))", undefined, {timeoutMs: 5000});
`

func membersIn(list string) (members []string) {
	for group := range strings.SplitSeq(list, "; ") {
		owner, names, _ := strings.Cut(group, ": ")
		for name := range strings.FieldsSeq(names) {
			members = append(members, owner+"."+name)
		}
	}
	return members
}

func documented(manual string) (members []string) {
	for _, block := range regexp.MustCompile(`(?ms)^interface (\w+).*?^}`).FindAllStringSubmatch(manual, -1) {
		for _, member := range regexp.MustCompile(`(?m)^  "?(\w+)`).FindAllStringSubmatch(block[0], -1) {
			members = append(members, block[1]+"."+member[1])
		}
	}
	slices.Sort(members)
	return slices.Compact(members)
}

func TestEachMemberDoesItsJob(t *testing.T) {
	home, site := testkit.NewHome(t), testkit.NewSite(t, pages)
	for name, text := range map[string]string{"a.txt": "A", "b.txt": "B", ".env": "KEY=1"} {
		home.Write(t, name, text)
	}
	c := connect(t, home, site)
	manual := c.js(takeTab + helpers + `await browser.documentation()`)
	tested := membersIn(testedElsewhere)
	for _, u := range uses {
		tested = append(tested, membersIn(u.members)...)
		t.Run(u.members, func(t *testing.T) {
			c, before := c.in(t), len(site.Saw())
			for _, member := range membersIn(u.members) {
				if !strings.Contains(u.code, member[strings.Index(member, "."):]) {
					t.Errorf("the code does not use %s", member)
				}
			}
			if u.page != "" {
				c.js(`await tab.goto("$URL` + u.page + `")`)
			}
			if code := "await (async () => {" + u.code + "})()"; u.file == "" {
				c.want("JSON.stringify("+code+")", u.want)
			} else {
				content, err := os.ReadFile(c.js(code))
				c.must(err)
				c.wantIn(string(content), u.file)
			}
			if saw := site.Saw()[before:]; !slices.Equal(saw, u.saw) {
				t.Errorf("the page saw %q, want %q", saw, u.saw)
			}
		})
	}
	slices.Sort(tested)
	if want := documented(manual); !slices.Equal(tested, want) {
		t.Errorf("tested %q\ndocumented %q", tested, want)
	}
	t.Logf("%d members", len(tested))

	t.Run("pictures", func(t *testing.T) {
		c := c.in(t)
		c.js(`await tab.goto("$URL/canvas")`)
		for _, shot := range []struct {
			code          string
			width, height int
			red           bool // at 20, 20, where the page is blue
		}{
			{`tab.screenshot()`, 1280, 720, false},
			{`tab.screenshot({fullPage: true})`, 1280, 3000, false},
			{`tab.screenshot({clip: {x: 5, y: 5, width: 60, height: 40}})`, 60, 40, false},
			{`p.elementScreenshot({x: 20, y: 20})`, 1280, 720, true},
		} {
			data, err := base64.StdEncoding.DecodeString(c.call("js", args{"code": `await nodeRepl.emitImage(await ` + shot.code + `)`}).Content[0].Data)
			c.must(err)
			picture, err := jpeg.Decode(bytes.NewReader(data))
			c.must(err)
			red, _, blue, _ := picture.At(20, 20).RGBA()
			if size := picture.Bounds().Size(); size.X != shot.width || size.Y != shot.height || (red > blue) != shot.red {
				t.Errorf("%s is %v, with red %d and blue %d", shot.code, size, red, blue)
			}
		}
	})
}
