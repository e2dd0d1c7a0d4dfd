package install

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
)

func TestREPLIsInstalledApart(t *testing.T) {
	h := newHome(t, files{codexConfig: "model = \"x\"\n"})
	empty := h.tree()
	h.install(codex)
	tools := h.tree()

	h.REPL = true
	h.install(codex)
	h.wantIn(h.read(codexConfig), "[mcp_servers.errand]", `args = ["mcp"]`, "[mcp_servers.node_repl]", `args = ["repl"]`)
	h.wantIn(h.read(".agents/skills/errand-repl/SKILL.md"), "errand/browser-client")
	if again := h.install(codex); len(again.Changes) > 0 {
		t.Errorf("a second install made %v", again.Changes)
	}
	h.uninstall(codex)
	h.wantTree(tools)
	h.REPL = false
	h.uninstall(codex)
	h.wantTree(empty)
}

func TestREPLRefusals(t *testing.T) {
	h := newHome(t, files{codexConfig: "[mcp_servers.node_repl]\ncommand = \"the app's\"\n"})
	before := h.tree()
	for _, tt := range []struct {
		host         string
		repl         bool
		folder, want string
	}{
		{codex, true, "", "already has a server named node_repl"},
		{claude, true, "", "Codex only"},
		{codex, false, h.dir, "goes with --repl"},
		{codex, true, h.path("missing"), "is not a folder"},
	} {
		h.REPL, h.Folder = tt.repl, tt.folder
		_, err := Install(tt.host, h.Options)
		h.wantIn(fmt.Sprint(err), tt.want)
	}
	h.wantTree(before)
}

func TestRealCodexFindsTheREPLInAFolder(t *testing.T) {
	provider := httptest.NewServer(http.NotFoundHandler())
	defer provider.Close()
	user, sandbox := newHome(t, nil), newHome(t, files{codexConfig: fmt.Sprintf(quietCodex, provider.URL)})
	before := user.tree()
	user.REPL, user.Folder = true, sandbox.dir
	user.install(codex)
	user.wantTree(before)

	// First the folder is Codex's home, and then a project that it trusts.
	user.write(codexConfig, fmt.Sprintf(quietCodex+"\n[projects.%s]\ntrust_level = \"trusted\"\n", provider.URL, literal(resolve(sandbox.dir))))
	for _, h := range []*home{sandbox, user} {
		out, err := h.codex("-C", sandbox.dir, "debug", "prompt-input")
		h.must(err)
		h.wantIn(out, "errand-repl/SKILL.md")
	}
	out, err := sandbox.codex("mcp", "get", "node_repl", "--json")
	sandbox.must(err)
	sandbox.wantIn(out, `"repl"`)
}
