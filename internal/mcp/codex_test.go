package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/testkit"
)

// codexConfig keeps Codex on loopback.
const codexConfig = `model = "scripted"
model_provider = "loop"
check_for_update_on_startup = false

[analytics]
enabled = false

[features]
apps = false
plugins = false
remote_plugin = false
daemon_auto_start = false
enable_request_compression = false

[model_providers.loop]
name = "loop"
base_url = "%s/v1"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
`

// A scriptedModel calls run_task once, if Codex offers it, and keeps what comes back.
type scriptedModel struct {
	arguments string

	mu              sync.Mutex
	offered, output string
}

func (m *scriptedModel) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Tools json.RawMessage
		Input []struct {
			Type   string
			Output json.RawMessage
		}
	}
	if r.URL.Path != "/v1/responses" || json.NewDecoder(r.Body).Decode(&request) != nil {
		http.NotFound(w, r)
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.offered = string(request.Tools)
	item := args{"type": "function_call", "call_id": "c1", "namespace": "mcp__errand", "name": "run_task", "arguments": m.arguments}
	for _, input := range request.Input {
		if input.Type != "function_call_output" {
			continue
		}
		var parts []struct{ Text string }
		if json.Unmarshal(input.Output, &m.output) != nil && json.Unmarshal(input.Output, &parts) == nil {
			for _, part := range parts {
				m.output += part.Text
			}
		}
		item = args{"type": "message", "role": "assistant", "id": "m1", "content": []args{{"type": "output_text", "text": "Done."}}}
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range []args{
		{"type": "response.created", "response": args{"id": "r1"}},
		{"type": "response.output_item.done", "item": item},
		{"type": "response.completed", "response": args{"id": "r1", "usage": args{"input_tokens": 0, "output_tokens": 0, "total_tokens": 0}}},
	} {
		fmt.Fprintf(w, "event: %s\ndata: %s\n\n", event["type"], encode(event))
	}
}

func TestCodexCompletesATask(t *testing.T) {
	u, s := newUser(t), newSite(t)
	codex := u.nodeModule("@openai/codex/bin/codex.js")
	task := s.signIn("ERRAND_INPUT_PASSWORD")
	task["session"] = "shop"
	model := &scriptedModel{arguments: encode(args{"contract": task})}
	provider := httptest.NewServer(model)
	defer provider.Close()
	home := t.TempDir()
	u.write(filepath.Join(home, ".codex", "config.toml"), fmt.Sprintf(codexConfig, provider.URL))

	run := func(program string, arguments ...string) string {
		ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
		defer cancel()
		cmd := exec.CommandContext(ctx, program, arguments...)
		cmd.Dir, cmd.Env = u.folder, append(api.Ambient(u.env), "HOME="+home, "USERPROFILE="+home, "CODEX_HOME="+filepath.Join(home, ".codex"))
		for _, entry := range u.env {
			if strings.HasPrefix(entry, "ERRAND_") {
				cmd.Env = append(cmd.Env, entry)
			}
		}
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %v\n%s", arguments, err, out)
		}
		return string(out)
	}
	// The session is the user's, so it takes the one command that install offers.
	u.runs("{goal: Look, session: shop, start: '" + s.url + "/login', steps: [wait: {text: Password}], success: {url: /login}}")
	u.allows("`" + regexp.MustCompile(`errand allow session \w+`).FindString(run(testkit.Binary(t), "install", "codex", "--approve")) + "`")
	run("node", codex, "exec", "--json", "--skip-git-repo-check", "--ephemeral", "Sign in to the shop.")

	s.wantPosts(signedIn)
	model.mu.Lock()
	defer model.mu.Unlock()
	u.wantIn(model.offered, "mcp__errand", "run_task", "resume_task", "ERRAND_INPUT_PW")
	_, result, _ := strings.Cut(model.output, "{") // after Codex's line with the wall time
	u.parse("{"+result, api.Completed, "")
}
