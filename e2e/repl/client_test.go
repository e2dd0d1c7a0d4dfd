// Package repl tests `errand repl` through the official MCP client, on real Chromium.
package repl

import (
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/errand-gui/errand/internal/testkit"
)

type args = map[string]any

const startUp = `if (globalThis.agent?.browsers == null) {
  const { setupBrowserRuntime } = await import("errand/browser-client");
  await setupBrowserRuntime({ globals: globalThis });
}
globalThis.browser = await agent.browsers.get("iab");
`

const takeTab = startUp + "var tab = (await browser.tabs.selected()) ?? (await browser.tabs.new());\n"

type client struct {
	*testing.T
	site    *testkit.Site
	orders  io.WriteCloser
	answers *json.Decoder
	close   func()
	offer   struct {
		Name, Instructions string
		Tools              []struct{ Name string }
	}
}

func connect(t *testing.T, home *testkit.Home, site *testkit.Site, flags ...string) *client {
	node := testkit.Program(t, "node")
	if _, err := os.Stat(filepath.Join(testkit.Root(), "node_modules", "@modelcontextprotocol")); err != nil {
		testkit.Lacks(t, err)
	}
	cmd := exec.Command(node, append([]string{filepath.Join(testkit.Root(), "e2e", "repl", "testdata", "host.mjs"), testkit.Binary(t), "repl"}, flags...)...)
	cmd.Dir, cmd.Env, cmd.Stderr = home.Work, home.Env, os.Stderr
	c := &client{T: t, site: site}
	var err error
	c.orders, err = cmd.StdinPipe()
	c.must(err)
	answers, err := cmd.StdoutPipe()
	c.must(err)
	c.must(cmd.Start())
	c.close = func() {
		c.orders.Close()
		_ = cmd.Wait()
	}
	t.Cleanup(c.close)
	c.answers = json.NewDecoder(answers)
	c.must(c.answers.Decode(&c.offer))
	return c
}

// in is the same client, for a subtest.
func (c *client) in(t *testing.T) *client {
	other := *c
	other.T = t
	return &other
}

func (c *client) must(err error) {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
}

type answer struct {
	Content []struct{ Type, Text, Data, MimeType string }
	IsError bool
	Meta    args `json:"_meta"`
	Failure string
}

func (a answer) text() string {
	if len(a.Content) == 0 {
		return a.Failure
	}
	return a.Content[len(a.Content)-1].Text
}

func (c *client) send(order args) { c.must(json.NewEncoder(c.orders).Encode(order)) }

func (c *client) receive() (a answer) {
	c.Helper()
	c.must(c.answers.Decode(&a))
	return a
}

func (c *client) call(tool string, arguments args) answer {
	c.Helper()
	c.send(args{"name": tool, "arguments": arguments})
	return c.receive()
}

func (c *client) expand(text string) string {
	if c.site == nil {
		return text
	}
	return c.site.Expand(text)
}

// js runs code that must succeed, and returns its text.
func (c *client) js(code string) string {
	c.Helper()
	a := c.call("js", args{"code": c.expand(code), "timeout_ms": 90_000})
	if a.IsError || a.Failure != "" {
		c.Fatalf("%s\nfailed: %s", code[max(0, len(code)-100):], a.text())
	}
	return a.text()
}

func (c *client) want(code, want string) {
	c.Helper()
	if got := c.js(code); got != c.expand(want) {
		c.Errorf("%s\ngave %s\nwant %s", code[max(0, len(code)-100):], got, c.expand(want))
	}
}

func (c *client) fails(code string, want ...string) {
	c.Helper()
	c.wantError(c.call("js", args{"code": c.expand(code)}), want...)
}

func (c *client) wantError(a answer, want ...string) {
	c.Helper()
	if !a.IsError {
		c.Errorf("got %q, want an error with %q", a.text(), want)
		return
	}
	c.wantIn(a.text(), want...)
}

func (c *client) wantIn(text string, want ...string) {
	c.Helper()
	for _, part := range want {
		if !strings.Contains(text, c.expand(part)) {
			c.Errorf("%q is missing from %.2000s", part, text)
		}
	}
}
