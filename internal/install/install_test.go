package install

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"go.yaml.in/yaml/v4"
)

const (
	userTOML = "# mine\nmodel = \"x\" # why\n\n[mcp_servers.other]\ncommand = \"other\"\n"
	userJSON = "{\n  \"big\": 12345678901234567890,\n  \"mcpServers\": {\n    \"other\": {\"command\": \"o\"}\n  },\n  \"projects\": {\"/p\": {\"mcpServers\": {\"errand\": {}}}}\n}\n"
)

func crlf(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }

func TestInstallThenUninstall(t *testing.T) {
	for _, tt := range []struct {
		name, host string
		content    files
	}{
		{"new Codex", codex, nil},
		{"empty files", codex, files{codexConfig: "", codexAgents: ""}},
		{"comments and other servers", codex, files{codexConfig: userTOML, codexAgents: "Be brief.\n", ".agents/skills/a/SKILL.md": "a"}},
		{"no final line break", codex, files{codexConfig: "a = 1 # end", codexAgents: "Be brief."}},
		{"saved on Windows", codex, files{codexConfig: byteOrderMark + crlf(userTOML), codexAgents: byteOrderMark + crlf("a\nb\n")}},
		{"entry quoted in a string", codex, files{codexConfig: "n = nan\ns = '''\n[mcp_servers.errand]\ncommand = 1\n'''\n"}},
		{"dotted keys", codex, files{codexConfig: "mcp_servers.other.command = 'o'\n"}},
		{"markers named in prose", codex, files{codexAgents: "Leave `<!-- errand:end -->` alone.\n"}},
		{"override", codex, files{codexAgents: "a\n", ".codex/AGENTS.override.md": "b\n"}},
		{"new Claude Code", claude, nil},
		{"empty JSON file", claude, files{claudeConfig: ""}},
		{"other JSON servers", claude, files{claudeConfig: userJSON}},
		{"no servers yet", claude, files{claudeConfig: "{\n\t\"a\": 1\n}"}},
		{"empty servers", claude, files{claudeConfig: "{\n  \"mcpServers\": {}\n}"}},
		{"JSON saved on Windows", claude, files{claudeConfig: byteOrderMark + crlf(userJSON)}},
	} {
		t.Run(tt.name, func(t *testing.T) {
			h := newHome(t, tt.content)
			before := h.tree()
			h.wantState(tt.host, Absent, "errand install "+tt.host)

			h.DryRun = true
			planned := h.install(tt.host)
			h.wantTree(before)
			h.DryRun = false
			done := h.install(tt.host)
			if len(done.Changes) < 4 || len(done.Changes) != len(planned.Changes) {
				t.Errorf("planned %v, did %v", planned.Changes, done.Changes)
			}
			h.wantState(tt.host, Current)
			for name, text := range tt.content {
				if now := h.read(name); strings.Contains(text, "\r\n") && strings.Count(now, "\n") != strings.Count(now, "\r\n") {
					t.Errorf("%s now has mixed line endings: %q", name, now)
				}
			}

			installed := h.tree()
			if again := h.install(tt.host); len(again.Changes) > 0 {
				t.Errorf("the second install changed %v", again.Changes)
			}
			h.DryRun = true
			h.uninstall(tt.host)
			h.wantTree(installed)

			h.DryRun = false
			h.uninstall(tt.host)
			h.wantTree(before)
			if again := h.uninstall(tt.host); len(again.Changes) > 0 {
				t.Errorf("the second uninstall changed %v", again.Changes)
			}
		})
	}
}

func TestClaudeEntry(t *testing.T) {
	h := newHome(t, files{claudeConfig: "{\n  \"a\": 1\n}\n"})
	h.install(claude)
	want := `{
  "a": 1,
  "mcpServers": {
    "errand": {
      "type": "stdio",
      "command": ` + literal(h.Executable) + `,
      "args": ["mcp"],
      "env": {}
    }
  }
}
`
	if got := h.read(claudeConfig); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
	if h.read(claudeSkill) != Skill {
		t.Error("the skill differs")
	}
}

func TestBackups(t *testing.T) {
	h := newHome(t, files{codexConfig: userTOML, codexAgents: "Be brief.\n"})
	got := files{}
	for _, c := range h.install(codex).Changes {
		if c.Backup != "" {
			data, err := os.ReadFile(c.Backup)
			h.must(err)
			got[c.Part] = string(data)
		}
	}
	if len(got) != 2 || got[partServer] != userTOML || got[partNote] != "Be brief.\n" {
		t.Errorf("backed up %q", got)
	}

	h.BackupDir = h.path(codexConfig + "/below-a-file")
	h.wantRefusal(Uninstall, codex, "cannot write a backup")
}

func TestLinksAndModesSurvive(t *testing.T) {
	h := newHome(t, files{"dotfiles/codex.toml": userTOML})
	h.link(codexConfig, "../dotfiles/codex.toml")
	h.link(codexAgents, "../dotfiles/not-yet.md")
	h.must(os.Chmod(h.path("dotfiles/codex.toml"), 0o640))
	before := h.tree()
	h.install(codex)
	h.wantIn(h.tree()["/dotfiles/codex.toml"], "-rw-r-----", "[mcp_servers.errand]")
	h.wantIn(h.read("dotfiles/not-yet.md"), noteBegin)
	h.uninstall(codex)
	h.wantTree(before)
}

func TestMovedFolders(t *testing.T) {
	h := newHome(t, nil)
	h.Environ = append(h.Environ, "CODEX_HOME="+h.path("x/codex"), "CLAUDE_CONFIG_DIR="+h.path("claude"))
	before := h.tree()
	h.install(codex)
	h.install(claude)
	for _, name := range []string{"x/codex/config.toml", "x/codex/AGENTS.md", codexSkill, "claude/.claude.json", "claude/skills/errand/SKILL.md"} {
		h.wantIn(h.read(name), "errand")
	}
	h.uninstall(codex)
	h.uninstall(claude)
	h.wantTree(before)
}

func TestSharedSkillStaysForTheLastHost(t *testing.T) {
	h := newHome(t, files{".agents/skills/a/SKILL.md": "a"})
	h.link(".claude/skills", "../.agents/skills")
	before := h.tree()
	h.install(codex)
	h.install(claude)
	h.wantIn(strings.Join(h.uninstall(codex).Notes, " "), "stays")
	h.wantState(claude, Current)
	h.uninstall(claude)
	h.wantTree(before)
}

func TestLaterAdditionsSurvive(t *testing.T) {
	h := newHome(t, files{codexConfig: "a = 1", claudeConfig: "{}"})
	h.install(codex)
	h.install(claude)
	h.write(codexConfig, h.read(codexConfig)+"\n# about b\n[b]\nc = 2\n")
	h.edit(codexConfig, "args =", "# my remark\nargs =")
	h.edit(codexConfig, "= 300", "= 300 # long")
	h.write(codexAgents, h.read(codexAgents)+"Mine.\n")
	h.write(".agents/skills/errand/mine.md", "mine")
	h.edit(claudeConfig, "    }\n", "    },\n    \"b\": {}\n")

	h.Executable = program("moved")
	h.install(codex)
	h.wantIn(h.read(codexConfig), "moved", "# my remark\nargs =", "= 300 # long")
	h.uninstall(codex)
	h.uninstall(claude)
	for name, want := range (files{
		codexConfig:                     "a = 1\n# my remark\n\n# about b\n[b]\nc = 2\n",
		codexAgents:                     "Mine.\n",
		".agents/skills/errand/mine.md": "mine",
		claudeConfig:                    "{\n  \"mcpServers\": {\n    \"b\": {}\n  }\n}",
	}) {
		if got := h.read(name); got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
}

func TestCodexOwnKeysAreNotEdits(t *testing.T) {
	h := newHome(t, files{codexConfig: userTOML})
	h.install(codex)
	h.write(codexConfig, h.read(codexConfig)+"enabled = false\n\n[mcp_servers.errand.tools.observe]\napproval_mode = \"approve\"\n")
	h.Approve = new(true)
	h.install(codex)
	h.wantIn(h.read(codexConfig), "enabled = false\ndefault_tools_approval_mode = \"approve\"\n\n[mcp_servers.errand.tools.observe]")
	h.uninstall(codex)
	if got := h.read(codexConfig); got != userTOML {
		t.Errorf("left %q", got)
	}
}

func TestChoicesAreRemembered(t *testing.T) {
	h := newHome(t, nil)
	plain := h.Options
	h.Env, h.Environ = []string{"SHOP_TOKEN", "DISPLAY"}, append(h.Environ, "ERRAND_INPUT_PIN=hunter2", "UNRELATED=1")
	h.wantIn(strings.Join(h.install(codex).Notes, " "), "codex exec", "--approve", "ERRAND_INPUT_PIN, SHOP_TOKEN")
	h.wantNotIn(h.read(codexConfig), "approval")
	h.wantNotIn(h.read(codexConfig), "UNRELATED")
	for _, text := range h.tree() {
		h.wantNotIn(text, "hunter2")
	}

	h.Options = plain
	h.Approve = new(true)
	h.install(codex)
	h.Options = plain
	h.wantIn(strings.Join(h.install(codex).Notes, " "), "without asking")
	h.wantIn(h.read(codexConfig), `"ERRAND_INPUT_PIN"`, `"SHOP_TOKEN"`, `default_tools_approval_mode = "approve"`)

	h.Approve, h.ForgetEnv = new(false), []string{"SHOP_TOKEN"}
	h.install(codex)
	h.wantNotIn(h.read(codexConfig), "approval")
	h.wantNotIn(h.read(codexConfig), "SHOP_TOKEN")
}

func TestNoteFollowsTheFileThatCodexReads(t *testing.T) {
	const override = ".codex/AGENTS.override.md"
	h := newHome(t, files{codexAgents: "a\n", override: "\n"})
	h.install(codex)
	h.wantIn(h.read(codexAgents), noteBegin)
	h.wantNotIn(h.read(override), "errand")

	h.write(override, "b\n")
	h.wantState(codex, Outdated, "missing from "+h.path(override))
	h.install(codex)
	h.wantIn(h.read(override), "b\n\n"+noteBegin)
	h.wantNotIn(h.read(codexAgents), "errand")
}

func TestStatusNamesWhatIsWrong(t *testing.T) {
	h := newHome(t, nil)
	h.install(claude)
	h.must(os.Remove(h.path(claudeSkill)))
	h.Executable = program("moved")
	h.wantState(claude, Outdated, "not "+h.Executable, "skill is missing", "errand install claude")
	h.install(claude)
	h.wantState(claude, Current)
	h.write(claudeSkill, "mine")
	h.wantState(claude, Blocked, "was edited")
}

func TestVersion1(t *testing.T) {
	sample, err := txtar.ParseFile("testdata/v1.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, upgrade := range []bool{false, true} {
		h := newHome(t, nil)
		for _, f := range sample.Files {
			h.write(f.Name, strings.ReplaceAll(string(f.Data), "\r\n", "\n"))
		}
		for _, host := range Hosts {
			h.wantState(host, Outdated, "/old/errand", "skill is out of date")
			if upgrade {
				h.install(host)
				h.wantState(host, Current)
			}
		}
		if upgrade {
			h.wantIn(h.read(codexConfig), `"SHOP_TOKEN"`, `"approve"`, "tool_timeout_sec = 300")
			h.wantIn(h.read(codexAgents), routingNote)
			h.wantIn(h.read(codexSkill), Skill)
		}
		h.uninstall(codex)
		h.uninstall(claude)
		h.wantTree(newHome(t, files{codexConfig: "model = \"x\"\n", claudeConfig: "{\n  \"a\": 1\n}\n"}).tree())
	}
}

func TestPrintedEntryIsAdopted(t *testing.T) {
	for host, name := range (files{codex: codexConfig, claude: claudeConfig}) {
		h := newHome(t, nil)
		text, err := Print(host, h.Options)
		h.must(err)
		h.write(name, text)
		h.install(host)
		if h.read(name) != text {
			t.Errorf("%s was rewritten", name)
		}
	}
}

func TestPrintForAnotherHost(t *testing.T) {
	path := program(`it's "odd" \ é`)
	text, err := Print("cursor", Options{Executable: path})
	var got struct {
		MCPServers map[string]struct{ Command string }
	}
	if err == nil {
		err = json.Unmarshal([]byte(text), &got)
	}
	if err != nil || got.MCPServers["errand"].Command != path {
		t.Errorf("printed %s (%v)", text, err)
	}
}

func TestSkillIsWellFormed(t *testing.T) {
	text := strings.ReplaceAll(Skill, "\r\n", "\n")
	var head struct{ Name, Description string }
	if err := yaml.Unmarshal([]byte(strings.Split(text, "---\n")[1]), &head); err != nil {
		t.Fatal(err)
	}
	if head.Name != filepath.Base(filepath.Dir(codexSkill)) || head.Description == "" || len(head.Description) > 1024 {
		t.Errorf("hosts would not load %+v", head)
	}
	examples := strings.Split(text, "```yaml\n")[1:]
	if len(examples) < 2 {
		t.Errorf("%d examples", len(examples))
	}
	for _, example := range examples {
		example, _, _ = strings.Cut(example, "```")
		var c struct {
			Goal           string
			Steps, Success []map[string]any
		}
		if err := yaml.Unmarshal([]byte(example), &c); err != nil || c.Goal == "" || c.Steps == nil || c.Success == nil {
			t.Errorf("not a whole contract (%v):\n%s", err, example)
		}
	}
}
