package policy

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestAllowKeepsTheRestOfTheFile(t *testing.T) {
	session := Grant{Key: "sessions", Value: "b"}
	for _, tt := range []struct {
		name, before string
		grant        Grant
		after        string
	}{
		{"no file", "", session, "sessions: [\"b\"]\n"},
		{"only a comment", "# mine", session, "# mine\nsessions: [\"b\"]\n"},
		{"a list in brackets", "# top\n\nsessions: [a] # why\n\n# next\nkeep_days:   7\n", session, "# top\n\nsessions: [a, \"b\"] # why\n\n# next\nkeep_days:   7\n"},
		{"a list of lines", "sessions:\r\n  # first\r\n  - a # why\r\n", session, "sessions:\r\n  # first\r\n  - a # why\r\n  - \"b\"\r\n"},
		{"one text", "sessions: a # why\n", session, "sessions: [a, \"b\"] # why\n"},
		{"JSON", `{"keep_days": 7}`, session, "{\"keep_days\": 7, sessions: [\"b\"]}\n"},
		{"there already", "sessions: [b]", session, "sessions: [b]"},
		{"an origin, where all are allowed", "# none\n", Grant{Key: "origins", Value: "https://a.test"}, "# none\n"},
		{"a program, which leaves a shell all", "", Grant{Key: "programs", Value: "zenity"}, "agent_programs: [\"zenity\"]\n"},
		{"a program, under a cap", "programs: []\n", Grant{Key: "programs", Value: "zenity"}, "programs: [\"zenity\"]\n"},
		{"a secret", "", Grant{"secrets", "PW", "https://a.test"}, "agent_secrets: {PW: [\"https://a.test\"]}\n"},
		{"a secret, under a cap", "secrets:\n  P*: [] # none\n", Grant{"secrets", "PW", "app://a"}, "secrets:\n  P*: [] # none\n  PW: [\"app://a\"]\n"},
		{"a browser", "# mine\n", Grant{Key: "cdp", Value: "http://127.0.0.1:1"}, "# mine\ncdp: \"http://127.0.0.1:1\"\n"},
	} {
		file := filepath.Join(t.TempDir(), ConfigName)
		if err := os.WriteFile(file, []byte(tt.before), 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := Allow(filepath.Dir(file), tt.grant)
		if after, _ := os.ReadFile(file); err != nil || string(after) != tt.after {
			t.Errorf("%s: got %q, %v; want %q", tt.name, after, err, tt.after)
		}
	}
}

func TestAllowReplacesNoBrowser(t *testing.T) {
	home := t.TempDir()
	if _, err := Allow(home, Grant{Key: "cdp", Value: "auto"}); err != nil {
		t.Fatal(err)
	}
	_, err := Allow(home, Grant{Key: "cdp", Value: "http://127.0.0.1:1"})
	if config, _ := LoadConfig(home); err == nil || !strings.Contains(err.Error(), "`cdp: auto`") || config.CDP != "auto" {
		t.Errorf("got %q, %v", config.CDP, err)
	}
}

func TestAllowTakesAnyTextAsText(t *testing.T) {
	home := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		_ = os.Remove(filepath.Join(home, ConfigName))
		program := "p" + rapid.StringOfN(rapid.RuneFrom([]rune("a '\"#:,[]{}*&!\\\n\té$`")), 0, 8, -1).Draw(t, "name")
		_, err := Allow(home, Grant{Key: "programs", Value: "first"}, Grant{Key: "programs", Value: program})
		config, _ := LoadConfig(home)
		if err != nil || !slices.Equal(config.ForAgents.Programs, []string{"first", program}) {
			t.Fatalf("got %q, %v", config.ForAgents.Programs, err)
		}
	})
}

func TestTheQuotedCommandSurvivesAShell(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it has no sh")
	}
	const folder = "/a b/it's $(echo x) `echo y` *"
	said, err := exec.Command("sh", "-c", `errand() { printf '%s|' "$@"; }; `+AllowCommand("folder", folder)).Output()
	if err != nil || string(said) != "allow|folder|"+folder+"|" {
		t.Errorf("got %s, %v", said, err)
	}
}

func TestAnAgentAttachesOnlyToWhatTheConfigNames(t *testing.T) {
	const address = "http://127.0.0.1:1"
	for _, tt := range []struct {
		agent         bool
		config, asked string
		allowed       bool
	}{{false, "", "auto", true}, {true, "", "auto", false}, {true, "auto", "auto", true}, {true, "auto", address, false}, {true, address, address, true}} {
		if err := (Cap{Agent: tt.agent, Config: Config{CDP: tt.config}}).CheckBrowser(tt.asked); (err == nil) != tt.allowed {
			t.Errorf("%+v: got %v", tt, err)
		}
	}
}
