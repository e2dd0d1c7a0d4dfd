package mcp

import (
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/testkit"
)

type args = map[string]any

// A user has errand's home, a project folder, and a password in the environment.
type user struct {
	*testing.T
	home, folder string
	env          []string
}

func newUser(t *testing.T) *user {
	home := testkit.NewHome(t)
	return &user{T: t, home: home.Dir, folder: home.Work, env: append(home.Env,
		"ERRAND_INPUT_PASSWORD="+password, "ERRAND_INPUT_PW="+password, "SHOP_PASSWORD="+password)}
}

func (u *user) must(err error) {
	u.Helper()
	if err != nil {
		u.Fatal(err)
	}
}

func (u *user) write(path, text string) {
	u.Helper()
	u.must(os.MkdirAll(filepath.Dir(path), 0o700))
	u.must(os.WriteFile(path, []byte(text), 0o600))
}

// nodeModule is the path of a development tool.
func (u *user) nodeModule(name string) string {
	testkit.Program(u.T, "node")
	path := filepath.Join(testkit.Root(), "node_modules", name)
	if _, err := os.Stat(path); err != nil {
		testkit.Lacks(u.T, err)
	}
	return path
}

// A host is the official TypeScript client, connected to `errand mcp`.
type host struct {
	*user
	orders  io.WriteCloser
	answers *json.Decoder
	offer   struct {
		PID          int
		Instructions string
		List         json.RawMessage
	}
}

func (u *user) connect() *host {
	u.nodeModule("@modelcontextprotocol/sdk")
	script, err := filepath.Abs("testdata/host.mjs")
	u.must(err)
	cmd := exec.Command("node", script, testkit.Binary(u.T))
	cmd.Dir, cmd.Env, cmd.Stderr = u.folder, u.env, os.Stderr
	h := &host{user: u}
	h.orders, err = cmd.StdinPipe()
	u.must(err)
	answers, err := cmd.StdoutPipe()
	u.must(err)
	u.must(cmd.Start())
	u.Cleanup(func() {
		h.orders.Close()
		u.must(cmd.Wait())
	})
	h.answers = json.NewDecoder(answers)
	u.must(h.answers.Decode(&h.offer))
	return h
}

type toolAnswer struct {
	Content []struct {
		Text string
		Data []byte
	}
	StructuredContent any
	IsError           bool
	Progress          []string
	// Failure is the client's own: the call was aborted, or the server died.
	Failure string
}

func (h *host) send(tool string, arguments args) {
	h.must(json.NewEncoder(h.orders).Encode(args{"name": tool, "arguments": arguments}))
}

func (h *host) abort() { h.must(json.NewEncoder(h.orders).Encode(args{"abort": true})) }

func (h *host) receive() (a toolAnswer) {
	h.must(h.answers.Decode(&a))
	return a
}

func (h *host) textOf(a toolAnswer, isError bool) string {
	h.Helper()
	if len(a.Content) != 1 || a.StructuredContent != nil || a.IsError != isError {
		h.Fatalf("got %+v, want one text with isError %t", a, isError)
	}
	if strings.Contains(a.Content[0].Text, password) {
		h.Errorf("the password is in %s", a.Content[0].Text)
	}
	return a.Content[0].Text
}

func (h *host) text(tool string, arguments args) string {
	h.Helper()
	h.send(tool, arguments)
	return h.textOf(h.receive(), false)
}

func (h *host) refusal(tool string, arguments args, want ...string) {
	h.Helper()
	h.send(tool, arguments)
	h.wantIn(h.textOf(h.receive(), true), want...)
}

// result makes a call that must end with a reason, or if that is empty complete.
func (h *host) result(tool string, arguments args, want api.Reason) api.Result {
	h.Helper()
	return h.parse(h.text(tool, arguments), want.Status(), want)
}

// parse reads a result, and holds it to its budget.
func (u *user) parse(text string, status api.Status, reason api.Reason) (result api.Result) {
	u.Helper()
	u.must(json.Unmarshal([]byte(text), &result))
	if result.Status != status || result.Reason != reason {
		u.Fatalf("got %s, want %s %s", text, status, reason)
	}
	budget := 700
	if status == api.Completed {
		budget = 120 + tokens(u.T, encode(result.Notes))
	}
	if n := tokens(u.T, text) - tokens(u.T, encode(result.Outputs)); n > budget {
		u.Errorf("%d tokens besides the outputs, want at most %d: %s", n, budget, text)
	}
	if strings.Contains(result.Message, "--") {
		u.Errorf("the message names a flag: %s", result.Message)
	}
	return result
}

func (u *user) wantIn(text string, want ...string) {
	u.Helper()
	for _, part := range want {
		if !strings.Contains(text, part) {
			u.Errorf("%q is missing from %s", part, text)
		}
	}
}
