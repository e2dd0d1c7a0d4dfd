package repl

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/errand-gui/errand/internal/testkit"
)

func TestOutput(t *testing.T) {
	c := connect(t, testkit.NewHome(t), nil)
	for code, want := range map[string]string{
		`var quiet = 1`: "undefined",
		`console.log("a %s", "b", {c: 1}); nodeRepl.write("x"); nodeRepl.write("y"); 7`:                                                                                          "xy\na b { c: 1 }\n7",
		`var o = {s: "it's", list: [1n, null], m: new Map([["k", new Set([1])]])}; o.o = o; o`:                                                                                   "{\n  s: \"it's\",\n  list: [ 1n, null ],\n  m: Map(1) { 'k' => Set(1) { 1 } },\n  o: [Circular]\n}",
		`(async () => { await new Promise(r => setTimeout(r, 5)); return "late" })()`:                                                                                            "late",
		`var ran = []; setTimeout(() => ran.push(1)); clearTimeout(setTimeout(() => ran.push(2))); setTimeout(() => ran.push(3)); await new Promise(r => setTimeout(r, 5)); ran`: "[ 1, 3 ]",
		`await new Promise(r => { let n = 0, id = setInterval(() => ++n == 3 && r(n, clearInterval(id)), 1) })`:                                                                  "3",
		`setTimeout(() => { throw new Error("stray") }); await new Promise(r => setTimeout(r, 5))`:                                                                               "Uncaught Error: stray",
		`[Buffer.from("hé").toString("base64"), Buffer.from("aMOp", "base64").toString(), atob(btoa("é")), new TextDecoder().decode(new TextEncoder().encode("😀"))].join()`:      "aMOp,hé,é,😀",
		`var u = new URL("../c?q=a+b#top", "HTTP://Host.test:80/a/b/"); u.searchParams.set("r", "&"); [u, u.origin, u.searchParams.get("q")].join(" ")`:                          "http://host.test/a/c?q=a+b&r=%26#top http://host.test a b",
		`(1234.5).toLocaleString() + [nodeRepl.homeDir, nodeRepl.tmpDir].map(dir => typeof dir)`:                                                                                 "1,234.5string,string",
		`const kept = 1; function twice(n) { return 2 * n }; twice(kept)`:                                                                                                        "2",
	} {
		c.want(code, want)
	}
	c.want(`twice(kept + 1)`, "4")
	c.fails(`const kept = 2`, "redeclaration", "use var")
	c.fails(`nodeRepl.write("before"); null.x`, "before\nTypeError")
	c.fails("1;\n(", "SyntaxError", "line 2")
	c.fails(` `, "code is empty")
	c.fails(`await nodeRepl.emitImage("words")`, "an image's bytes")
	c.wantError(c.call("js", args{"code": "1", "timeout": 5}), `unknown argument "timeout"`)
	c.wantError(c.call("js", args{"code": "1", "timeout_ms": 0}), "1 or more")
	c.wantIn(c.call("other", args{}).Failure, "-32601")

	c.send(args{"name": "js", "_meta": args{"turn": "7"}, "arguments": args{"code": `nodeRepl.setResponseMeta({echo: nodeRepl.requestMeta.turn}); nodeRepl.emitImage([1, 2]); "after"`}})
	if a := c.receive(); a.Meta["echo"] != "7" || a.Content[0].MimeType != "image/png" || a.Content[0].Data != "AQI=" || a.text() != "after" {
		t.Errorf("%+v", a)
	}
	text := c.js(`for (let i = 0; i < 3000; i++) nodeRepl.write("x".repeat(1000))`)
	_, file, _ := strings.Cut(text, " bytes are in ")
	if kept, _ := os.ReadFile(strings.TrimSuffix(file, "]")); len(text) > 20_000 || len(kept) > 1<<20+50 || !strings.HasSuffix(string(kept), "[cut at 1 MB]") {
		t.Errorf("got %d bytes, and %d in a file", len(text), len(kept))
	}
}

func TestCallsRunInTheirOrder(t *testing.T) {
	c := connect(t, testkit.NewHome(t), nil)
	c.js(`var order = ""`)
	for _, letter := range "abcdefghij" {
		c.send(args{"name": "js", "arguments": args{"code": `await new Promise(r => setTimeout(r, 2)); order += "` + string(letter) + `"`}})
	}
	for range 10 {
		c.receive()
	}
	c.want(`order`, "abcdefghij")
}

func TestModules(t *testing.T) {
	home := testkit.NewHome(t)
	elsewhere := t.TempDir()
	folder := filepath.Join(elsewhere, "node_modules")
	home.Write(t, filepath.Join(folder, "@a/greet/package.json"), `{"exports": {".": {"require": "./no.cjs", "import": "./lib/main.js"}}}`)
	home.Write(t, filepath.Join(folder, "@a/greet/lib/main.js"), `export { word } from "./word.js"`)
	home.Write(t, filepath.Join(folder, "@a/greet/lib/word.js"), `export const word = await "hello"`)
	home.Write(t, "mine.mjs", `export default 5`)
	outside := home.Write(t, filepath.Join(elsewhere, "private.js"), `export default 6`)
	c := connect(t, home, nil)

	c.fails(`await import("@a/greet")`, "js_add_node_module_dir")
	c.wantError(c.call("js_add_node_module_dir", args{"path": "node_modules"}), "not absolute")
	for _, want := range []string{"true", "false"} {
		if got := c.call("js_add_node_module_dir", args{"path": folder}).text(); got != want {
			t.Errorf("adding gave %s, want %s", got, want)
		}
		c.call("js_reset", args{})
	}
	c.want(`(await import("@a/greet")).word + (await import("./mine.mjs")).default`, "hello5")
	c.want(`typeof (await import("/plugin/scripts/browser-client.mjs")).setupBrowserRuntime`, "function")
	c.want(`typeof (await import("/eval/codex-browser-client-mock.mjs")).setupBrowserRuntime`, "function")
	c.call("js_add_node_module_dir", args{"path": elsewhere})
	c.fails(`await import("`+filepath.ToSlash(outside)+`")`, "config does not allow")
	c.fails(`await import("node:fs")`, "node:fs is one of Node's own modules")
	c.fails(`await import("child_process")`, "child_process is one of Node's own modules")
	c.fails(`require("fs")`, "not Node.js")
	c.fails(`import fs from "fs"`, "await import")
}

func TestRunawaysAreStopped(t *testing.T) {
	home := testkit.NewHome(t)
	site := testkit.NewSite(t, map[string]string{"/": `<button onclick="saw('go')">Go</button><button id=late hidden onclick="saw('late')">Late</button>`})
	c := connect(t, home, site)
	c.js(takeTab + `await tab.goto("$URL/"); var kept = "kept"`)
	service := home.Service(t).PID
	briefly := func(code string) answer { return c.call("js", args{"code": code, "timeout_ms": 200}) }

	for _, code := range []string{
		`while (true) {}`, `await 0; for (;;) try { while (true) {} } catch {}`, `await new Promise(() => {})`, `/(a+)+$/.test("a".repeat(60) + "!")`,
		`await tab.playwright.locator("#late").click({timeoutMs: 60000}).catch(() => {}); await tab.playwright.getByText("Go").click()`,
	} {
		c.wantError(briefly(`nodeRepl.write("so far");`+code), "so far\nExecution timed out after 200 ms", "Bindings are kept")
		c.want(`kept`, "kept")
	}
	c.js(`await tab.playwright.evaluate(() => { late.hidden = false }); await tab.playwright.waitForTimeout(400)`)
	site.Want(t) // the stopped script clicked nothing

	c.send(args{"name": "js", "abortAfter": 200, "arguments": args{"code": `while (true) {}`, "timeout_ms": 600_000}})
	c.wantIn(c.receive().Failure, "abort")
	c.want(`kept`, "kept")
	c.fails(`(function down() { down() })()`, "stack overflow")
	c.fails(`await tab.playwright.evaluate("for (;;) {}", undefined, {timeoutMs: 100})`, "Timeout")
	c.wantError(briefly(`for (;;) await 0`), "timed out", "All bindings are gone")
	c.fails(`var hoard = []; for (;;) hoard.push(new Uint8Array(1 << 20))`, "out of memory")
	c.fails(`var hoard = []; for (;;) hoard.push("x".repeat(20000) + hoard.length, new Uint8Array(20000))`, "out of memory", "All bindings are gone")
	c.js(takeTab + `await tab.playwright.getByText("Go").click()`)
	site.Want(t, "go")
	if home.Service(t).PID != service {
		t.Error("the service did not live on")
	}
}
