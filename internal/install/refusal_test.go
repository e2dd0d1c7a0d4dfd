package install

import (
	"os"
	"strings"
	"testing"
)

func TestInstallRefusesWhatItFinds(t *testing.T) {
	for _, tt := range []struct {
		name, host string
		content    files
		want       []string
	}{
		{"unknown host", "cursor", nil, []string{"codex or claude", "--print"}},
		{"another errand", codex, files{codexConfig: "[mcp_servers.\"errand\"]\ncommand = 'mine'\n"}, []string{"did not write", "codex mcp remove errand"}},
		{"another errand in JSON", claude, files{claudeConfig: `{"mcpServers":{"errand":{}}}`}, []string{"did not write", "claude mcp remove errand"}},
		{"broken TOML", codex, files{codexConfig: "a = 1\nb = \n"}, []string{"config.toml", "line 2"}},
		{"broken JSON", claude, files{claudeConfig: "{\n\"a\": 1,\n}"}, []string{".claude.json", "line 3"}},
		{"JSON list", claude, files{claudeConfig: "[]"}, []string{"JSON object"}},
		{"null servers", claude, files{claudeConfig: `{"mcpServers":null}`}, []string{"not a table of servers"}},
		{"key twice", claude, files{claudeConfig: `{"mcpServers":{},"mcpServers":{}}`}, []string{"appears twice"}},
		{"inline servers", codex, files{codexConfig: "mcp_servers = { a = { command = 'a' } }\n"}, []string{"inline table", "--print"}},
		{"UTF-16", codex, files{codexAgents: "\xff\xfea\x00"}, []string{"save it as UTF-8"}},
		{"half a note", codex, files{codexAgents: noteBegin + "\nmine\n"}, []string{"one pair"}},
		{"folder for a file", codex, files{codexConfig + "/x": ""}, []string{"not a regular file"}},
		{"newer manifest", codex, files{".codex/" + manifestName: `{"version":2,"server":[]}`}, []string{"newer errand"}},
		{"damaged manifest", codex, files{".codex/" + manifestName: `{"vers`}, []string{"damaged", "delete it"}},
		{"all faults at once", codex, files{codexConfig: "=", codexSkill: "mine"}, []string{"line 1", "a skill that errand did not write"}},
	} {
		t.Run(tt.name, func(t *testing.T) {
			newHome(t, tt.content).wantRefusal(Install, tt.host, tt.want...)
		})
	}
}

func TestInstallRefusesBadOptions(t *testing.T) {
	for _, tt := range []struct {
		name, host string
		set        func(*Options)
		want       string
	}{
		{"value with a name", codex, func(o *Options) { o.Env = []string{"PIN=1234"} }, "only the name PIN, without"},
		{"not a name", codex, func(o *Options) { o.Env = []string{"a b"} }, "letters, digits"},
		{"relative program", codex, func(o *Options) { o.Executable = "errand" }, "absolute path"},
		{"no home", codex, func(o *Options) { o.Environ = []string{} }, "home folder"},
		{"tilde", codex, func(o *Options) { o.Environ = append(o.Environ, "CODEX_HOME=~/c") }, "only a shell"},
		{"approve in Claude Code", claude, func(o *Options) { o.Approve = new(true) }, "/permissions"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			h := newHome(t, nil)
			tt.set(&h.Options)
			h.wantRefusal(Install, tt.host, tt.want)
		})
	}
}

func TestEditsAreNeverOverwritten(t *testing.T) {
	for _, tt := range []struct{ name, host, file, old, new, want string }{
		{"changed value", codex, codexConfig, "= 300", "= 900", "edited (tool_timeout_sec)"},
		{"added table", codex, codexConfig, "= 300\n", "= 300\n[mcp_servers.errand.env]\nA = 'b'\n", "edited (env)"},
		{"JSON entry", claude, claudeConfig, `"env": {}`, `"env": {"A": "b"}`, "edited (env)"},
		{"note", codex, codexAgents, "## Browser", "## My browser", "AGENTS.md was edited"},
		{"skill", claude, claudeSkill, "# errand", "# mine", "SKILL.md was edited"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			h := newHome(t, nil)
			h.install(tt.host)
			h.edit(tt.file, tt.old, tt.new)
			h.wantRefusal(Install, tt.host, tt.want, "Nothing was changed")
			h.wantRefusal(Uninstall, tt.host, tt.want)

			// Deleting the edited part is the way on that the message gives.
			h.must(os.Remove(h.path(tt.file)))
			h.uninstall(tt.host)
			h.wantTree(newHome(t, nil).tree())
		})
	}
}

func TestReadOnlyFileIsRefused(t *testing.T) {
	h := newHome(t, files{codexConfig: userTOML})
	h.must(os.Chmod(h.path(codexConfig), 0o444))
	h.wantRefusal(Install, codex, "read-only", "--print")
}

func TestLoopOfLinksIsRefused(t *testing.T) {
	h := newHome(t, nil)
	h.link(".codex", ".codex")
	h.wantRefusal(Install, codex, "cannot read")
}

func TestUninstallLeavesAnEntryMadeByHand(t *testing.T) {
	h := newHome(t, files{codexConfig: "[mcp_servers.errand]\ncommand = 'mine'\n"})
	before := h.tree()
	h.wantIn(strings.Join(h.uninstall(codex).Notes, " "), "no record", "codex mcp remove errand")
	h.wantTree(before)
}

func TestChangeMeanwhileUndoesTheRest(t *testing.T) {
	h := newHome(t, files{codexConfig: userTOML})
	host, err := findHost(codex, h.Environ)
	h.must(err)
	p, _, err := planInstall(host, h.Options)
	h.must(err)
	h.write(".codex/"+manifestName, "from another install") // the last file to be written
	before := h.tree()
	if err = p.apply(h.BackupDir, codex); err == nil {
		t.Fatal("the other change was overwritten")
	}
	h.wantIn(err.Error(), "changed it meanwhile", "Nothing was changed")
	h.wantTree(before)
}
