package install

import (
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// replServer is the name that models know the desktop app's REPL by.
const replServer = "node_repl"

//go:embed replskill/SKILL.md
var replSkill string

var errREPLHost = errors.New("--repl is for Codex only; in another host, register the command `errand repl` yourself")

// host is the named host, as the options have it.
func (o Options) host(name string) (host, error) {
	environ := o.environ()
	switch {
	case o.REPL && name == claude:
		return host{}, errREPLHost
	case o.Folder != "" && !o.REPL:
		return host{}, errors.New("--folder goes with --repl")
	case o.Folder != "":
		folder, _ := filepath.Abs(o.Folder) // a failure shows below
		if info, err := os.Stat(folder); err != nil || !info.IsDir() {
			return host{}, fmt.Errorf("%s is not a folder; make it first", o.Folder)
		}
		environ = []string{"HOME=" + folder, "USERPROFILE=" + folder}
	}
	h, err := findHost(name, environ)
	if o.REPL {
		h.repl, h.format, h.skillDir = true, tomlFormat{repl: true}, h.skillDir+"-repl"
	}
	return h, err
}

func (h host) command() string {
	if h.repl {
		return "repl"
	}
	return "mcp"
}

func (h host) manifestName() string {
	if h.repl {
		return "errand-repl-install.json"
	}
	return manifestName
}

func (h host) skill() string {
	if h.repl {
		return replSkill
	}
	return Skill
}

// replAdvice rewords advice, so that its commands name this installation.
func replAdvice(o Options, notes ...string) []string {
	command := "errand install codex --repl"
	if o.Folder != "" {
		command += " --folder " + o.Folder
		notes = append(notes, "Codex reads that folder's settings when it is its HOME, or a project that it trusts.")
	}
	for i, note := range notes {
		notes[i] = strings.NewReplacer("errand install codex", command, "runs a task", "runs a script").Replace(note)
	}
	return notes
}
