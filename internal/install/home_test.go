package install

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

const (
	codexConfig  = ".codex/config.toml"
	codexAgents  = ".codex/AGENTS.md"
	codexSkill   = ".agents/skills/errand/SKILL.md"
	claudeConfig = ".claude.json"
	claudeSkill  = ".claude/skills/errand/SKILL.md"
)

type files = map[string]string

// A home is a temporary home folder, and the options that install into it.
type home struct {
	*testing.T
	Options
	dir string
}

func newHome(t *testing.T, content files) *home {
	dir := t.TempDir()
	h := &home{t, Options{
		Executable: program("errand"),
		Environ:    []string{"HOME=" + dir, "USERPROFILE=" + dir},
		BackupDir:  t.TempDir(),
	}, dir}
	for name, text := range content {
		h.write(name, text)
	}
	return h
}

func program(name string) string {
	if runtime.GOOS == "windows" {
		return `C:\bin\` + name
	}
	return "/opt/bin/" + name
}

func (h *home) path(name string) string { return filepath.Join(h.dir, name) }

func (h *home) must(err error) {
	h.Helper()
	if err != nil {
		h.Fatal(err)
	}
}

func (h *home) write(name, text string) {
	h.Helper()
	h.must(os.MkdirAll(filepath.Dir(h.path(name)), 0o755))
	h.must(os.WriteFile(h.path(name), []byte(text), 0o644))
}

func (h *home) read(name string) string {
	h.Helper()
	data, err := os.ReadFile(h.path(name))
	h.must(err)
	return string(data)
}

func (h *home) edit(name, old, new string) {
	h.Helper()
	h.wantIn(h.read(name), old)
	h.write(name, strings.Replace(h.read(name), old, new, 1))
}

func (h *home) link(name, target string) {
	h.Helper()
	if runtime.GOOS == "windows" {
		h.Skip("links need a privilege on Windows")
	}
	h.must(os.MkdirAll(filepath.Dir(h.path(name)), 0o755))
	h.must(os.Symlink(target, h.path(name)))
}

func (h *home) install(host string) Report {
	h.Helper()
	report, err := Install(host, h.Options)
	h.must(err)
	return report
}

func (h *home) uninstall(host string) Report {
	h.Helper()
	report, err := Uninstall(host, h.Options)
	h.must(err)
	return report
}

// tree describes every file, folder and link, with its mode and content.
func (h *home) tree() files {
	tree := files{}
	h.must(filepath.Walk(h.dir, func(path string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		text, _ := os.Readlink(path)
		if info.Mode().IsRegular() {
			text = h.read(path[len(h.dir):])
		}
		tree[path[len(h.dir):]] = fmt.Sprintf("%v %q", info.Mode(), text)
		return nil
	}))
	return tree
}

func (h *home) wantTree(want files) {
	h.Helper()
	got := h.tree()
	both := maps.Clone(got)
	maps.Copy(both, want)
	for _, name := range slices.Sorted(maps.Keys(both)) {
		if got[name] != want[name] {
			h.Errorf("%s\n got: %s\nwant: %s", name, got[name], want[name])
		}
	}
}

func (h *home) wantIn(text string, parts ...string) {
	h.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			h.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func (h *home) wantNotIn(text, part string) {
	h.Helper()
	if strings.Contains(text, part) {
		h.Errorf("%q is in:\n%s", part, text)
	}
}

// wantRefusal checks that the call fails as described, and changes nothing.
func (h *home) wantRefusal(call func(string, Options) (Report, error), host string, parts ...string) {
	h.Helper()
	before := h.tree()
	_, err := call(host, h.Options)
	if err == nil {
		h.Fatalf("no refusal; want one that says %q", parts)
	}
	h.wantIn(err.Error(), parts...)
	h.wantTree(before)
}

func (h *home) wantState(host, state string, parts ...string) {
	h.Helper()
	got := Status(host, h.Options)
	if got.State != state {
		h.Errorf("the state is %s (%s), want %s", got.State, got.Message, state)
	}
	h.wantIn(got.Message, parts...)
}
