// Package install registers errand with a coding agent: its MCP server, its
// skill and, for Codex, a routing note.
//
// [Install] and [Uninstall] work out every change before they make one, so a
// refusal leaves all files as they were. They touch only what a manifest says
// errand wrote, and only while it is still as errand wrote it.
package install

import (
	"errors"
	"fmt"
	"strings"
)

// Hosts are the names that [Install], [Uninstall] and [Status] take.
var Hosts = []string{codex, claude}

// Options describe one call. The zero value installs the running program for
// the current user.
type Options struct {
	// Executable is the absolute path that the host starts; by default, this program.
	Executable string
	// Environ locates the host's files and names the ERRAND_INPUT_* variables
	// to pass on; by default, os.Environ().
	Environ []string
	// BackupDir receives copies of the files about to change; by default,
	// errand-backups in the host's folder.
	BackupDir string
	// DryRun reports the changes without making them.
	DryRun bool

	// REPL chooses `errand repl`, which is installed and removed apart from errand's own tools.
	REPL bool
	// Folder, with REPL, takes the place of the home folder: a sandbox's, or a project's.
	Folder string

	// Env names more variables for Codex to pass on. They are remembered until
	// they are named in ForgetEnv.
	Env, ForgetEnv []string
	// Approve says whether Codex may call errand's tools without asking. Nil
	// keeps the last choice, which at first is to leave Codex's approvals alone.
	Approve *bool
}

// A Report says what a call did, or with DryRun would do.
type Report struct {
	// Changes is empty when everything was already as wanted.
	Changes []Change `json:"changes"`
	// Notes are sentences for the user.
	Notes []string `json:"notes,omitempty"`
}

// A Change is one part added to, updated in or removed from a file.
type Change struct {
	Action string `json:"action"` // add, update or remove
	Part   string `json:"part"`   // MCP server, skill, routing note or manifest
	Path   string `json:"path"`
	Backup string `json:"backup,omitempty"`
}

func (c Change) String() string {
	s := fmt.Sprintf("%s %s: %s", c.Action, c.Part, c.Path)
	if c.Backup != "" {
		s += " (backup: " + c.Backup + ")"
	}
	return s
}

// Install registers errand with the named host, or brings an earlier
// registration up to date.
func Install(name string, o Options) (Report, error) {
	h, err := o.host(name)
	if err != nil {
		return Report{}, err
	}
	p, m, err := planInstall(h, o)
	if err != nil {
		return Report{}, refusal(err)
	}
	notes := h.advice(m, o)
	if len(p.changes) > 0 && !o.DryRun {
		notes = append(notes, "Start a new "+h.title+" session to load errand.")
	}
	return finish(p, h, o, notes)
}

func planInstall(h host, o Options) (*plan, manifest, error) {
	p := newPlan()
	var m manifest
	found, err := p.load(h.manifestPath(), &m)
	if err != nil {
		return nil, m, err
	}
	if !found {
		m.Folders = missingFolders(h.dir)
	}
	want, err := h.entry(&m, o)
	if err != nil {
		return nil, m, err
	}
	if err := errors.Join(addServer(p, h, &m, want), addNote(p, h, &m), addSkill(p, h)); err != nil {
		return nil, m, err
	}
	m.Version = manifestVersion
	return p, m, p.save(h.manifestPath(), m)
}

// Uninstall removes what [Install] wrote for the named host.
func Uninstall(name string, o Options) (Report, error) {
	h, err := o.host(name)
	if err != nil {
		return Report{}, err
	}
	p := newPlan()
	var m manifest
	found, err := p.load(h.manifestPath(), &m)
	if err != nil {
		return Report{}, refusal(err)
	}
	if !found {
		return Report{Notes: []string{fmt.Sprintf(
			"errand has no record of an installation in %s. If you added it by hand, run `%s mcp remove %s`.", h.dir, h.name, h.format.server())}}, nil
	}
	err = errors.Join(removeServer(p, h, m), removeNote(p, h, m.Note), removeSkill(p, h), p.forget(h.manifestPath(), m.Folders))
	if err != nil {
		return Report{}, refusal(err)
	}
	return finish(p, h, o, nil)
}

func finish(p *plan, h host, o Options, notes []string) (Report, error) {
	if !o.DryRun {
		if err := p.apply(h.backupDir(o), h.name); err != nil {
			return Report{}, err
		}
	}
	return Report{Changes: p.report(), Notes: append(p.notes, notes...)}, nil
}

func refusal(err error) error {
	return fmt.Errorf("%w\nNothing was changed", err)
}

// Print returns the entry to paste into a host's settings: TOML for "codex",
// and for any other name the JSON that most hosts read. It reads no host's files.
func Print(name string, o Options) (string, error) {
	h := host{name: claude}
	var format format = jsonFormat{}
	if name == codex {
		h.name, format = codex, tomlFormat{repl: o.REPL}
	}
	if h.repl = o.REPL; h.repl && name != codex {
		return "", errREPLHost
	}
	want, err := h.entry(&manifest{}, o)
	if err != nil {
		return "", err
	}
	text, err := format.put("", want, &placement{})
	return strings.TrimPrefix(text, tomlComment+"\n"), err
}

// States of an installation.
const (
	Absent   = "absent"   // errand is not installed in this host
	Current  = "current"  // installing again would change nothing
	Outdated = "outdated" // installing again would mend it
	Blocked  = "blocked"  // installing again would be refused
)

// Health is the state of errand's installation in one host.
type Health struct {
	Host  string `json:"host"`
	State string `json:"state"`
	// Message gives the cause and the fix, unless the state is [Current].
	Message string `json:"message,omitempty"`
}

// Status inspects the installation in the named host, and writes nothing.
func Status(name string, o Options) Health {
	h, err := findHost(name, o.environ())
	if err != nil {
		return Health{name, Blocked, err.Error()}
	}
	fix := "run `errand install " + name + "`"
	var old manifest
	switch found, err := newPlan().load(h.manifestPath(), &old); {
	case err != nil:
		return Health{name, Blocked, err.Error()}
	case !found:
		return Health{name, Absent, "not installed in " + h.title + "; " + fix}
	}
	p, m, err := planInstall(h, o)
	if err != nil {
		return Health{name, Blocked, err.Error()}
	}
	var causes []string
	if was, now := old.Server.Entry["command"], m.Server.Entry["command"]; was != now {
		causes = append(causes, fmt.Sprintf("%s starts %v, not %v", h.title, was, now))
	}
	for _, c := range p.report() {
		if c.Part == partManifest {
			continue
		}
		verb := map[string]string{"add": "is missing from", "update": "is out of date in", "remove": "is no longer read from"}[c.Action]
		causes = append(causes, fmt.Sprintf("the %s %s %s", c.Part, verb, c.Path))
	}
	if len(causes) == 0 {
		return Health{Host: name, State: Current}
	}
	return Health{name, Outdated, strings.Join(append(causes, fix), "; ")}
}
