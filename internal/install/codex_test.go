package install

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// quietCodex keeps Codex off the network; its model provider is on loopback.
const quietCodex = `check_for_update_on_startup = false
model = "none"
model_provider = "loop"

[analytics]
enabled = false

[features]
apps = false
plugins = false
remote_plugin = false
daemon_auto_start = false

[model_providers.loop]
name = "loop"
base_url = %q
`

// codex runs the real Codex CLI in the temporary home.
func (h *home) codex(args ...string) (string, error) {
	script, err := filepath.Abs("../../node_modules/@openai/codex/bin/codex.js")
	h.must(err)
	if _, err := os.Stat(script); err != nil && os.Getenv("CI") == "" {
		h.Skip("the Codex CLI is missing; scripts/test installs it")
	}
	cmd := exec.CommandContext(h.Context(), "node", append([]string{script}, args...)...)
	cmd.Dir = h.dir
	cmd.Env = append([]string{"PATH=" + os.Getenv("PATH"), "CODEX_HOME=" + h.path(".codex")}, h.Environ...)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		h.Logf("codex %v: %s", args, &stderr)
	}
	return string(out), err
}

func TestRealCodex(t *testing.T) {
	provider := httptest.NewServer(http.NotFoundHandler())
	defer provider.Close()
	h := newHome(t, files{codexConfig: fmt.Sprintf(quietCodex, provider.URL)})
	h.Executable, h.Env, h.Approve = program(`it's "my" errand`), []string{"SHOP_TOKEN"}, new(true)
	h.install(codex)

	out, err := h.codex("mcp", "get", "errand", "--json")
	h.must(err)
	var got struct {
		Enabled   bool
		Timeout   float64 `json:"tool_timeout_sec"`
		Transport struct {
			Command string
			Args    []string
			EnvVars []string `json:"env_vars"`
		}
	}
	h.must(json.Unmarshal([]byte(out), &got))
	if !got.Enabled || got.Timeout != 300 || got.Transport.Command != h.Executable || !slices.Equal(got.Transport.Args, []string{"mcp"}) ||
		!slices.Equal(got.Transport.EnvVars, slices.Concat(passedOn, h.Env)) {
		t.Errorf("Codex read %s", out)
	}

	out, err = h.codex("debug", "prompt-input")
	h.must(err)
	h.wantIn(out, "errand/SKILL.md", "## Browser tasks")

	// Adding a server makes Codex rewrite every entry in its own style.
	_, err = h.codex("mcp", "add", "other", "--", "other")
	h.must(err)
	h.wantState(codex, Current)
	h.Env = []string{"MORE"}
	h.install(codex)
	out, err = h.codex("mcp", "get", "errand", "--json")
	h.must(err)
	h.wantIn(out, `"MORE"`, `"SHOP_TOKEN"`)

	h.uninstall(codex)
	h.wantNotIn(h.read(codexConfig), "errand")
	out, err = h.codex("mcp", "list", "--json")
	h.must(err)
	h.wantIn(out, `"other"`)
}
