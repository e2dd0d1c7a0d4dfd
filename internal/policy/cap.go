package policy

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/contract"
)

// A Cap is the user's config, as it binds one caller.
type Cap struct {
	Config
	// Home is errand's own folder, which no task touches.
	Home string
	// Agent is set for a caller over MCP, which gets the safe defaults.
	Agent bool
	// Folder is the caller's own.
	Folder string
	// Path is the caller's PATH, in which programs are found.
	Path string
	// Keys are the variables that hold model keys.
	Keys []string
	// FirstUse returns the origin at which a variable's secret was first used, which is this one if it never was.
	// With no origin, it only looks.
	FirstUse func(variable, origin string) (string, error)
}

// deny refuses something for want of a key of the config, and quotes the command that would allow it.
func (c Cap) deny(what, key string, arguments ...string) error {
	return &Denial{Capped: true, Key: key, Message: fmt.Sprintf("the user's config does not allow %s; only the user can, with `%s`", what, AllowCommand(arguments...))}
}

// orForAgents is a list of the config, or if it has none, what it adds for agents.
func orForAgents(list, forAgents []string) []string {
	if list == nil {
		return forAgents
	}
	return list
}

// CheckOrigin says why no task may go to an origin.
func (c Cap) CheckOrigin(origin string) error {
	if c.Origins == nil || Covered(c.Origins, origin) {
		return nil
	}
	return c.deny(origin, "origins", "origin", origin)
}

// CheckEffect says why no task may cause an effect, even when it is confirmed.
func (c Cap) CheckEffect(effect contract.Effect) error {
	if c.Effects == nil || !effect.BeyondLocal() || slices.Contains(c.Effects, effect) {
		return nil
	}
	return c.deny("the effect "+string(effect), "effects", "effect", string(effect))
}

// CheckEnv says why an input may not come from a variable.
func (c Cap) CheckEnv(name string) error {
	if slices.ContainsFunc(c.Keys, func(key string) bool { return strings.EqualFold(key, name) }) {
		return &Denial{Capped: true, Message: name + " is one of errand's model keys, which no task may read"}
	}
	if (c.Env == nil && !c.Agent) || strings.HasPrefix(name, "ERRAND_INPUT_") || anyGlobs(orForAgents(c.Env, c.ForAgents.Env), name) {
		return nil
	}
	return c.deny("reading the variable "+name+" (only ERRAND_INPUT_*)", "env", "secret", name)
}

func globs(pattern, name string) bool {
	ok, _ := path.Match(pattern, name) // the config has no malformed pattern
	return ok
}

func anyGlobs(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return globs(pattern, name) })
}

// destinations returns where a map of secrets lets one go, and whether it speaks of it at all.
func destinations(secrets map[string][]string, name string) (origins []string, bound bool) {
	for pattern, listed := range secrets {
		if globs(pattern, name) {
			origins, bound = append(origins, listed...), true
		}
	}
	return origins, bound
}

func among(origins []string, origin string) bool {
	return slices.Contains(origins, origin) || Covered(origins, origin)
}

// CheckSecret says why the secret of that name may not go to an origin. One
// that came from a variable of that name is from then on bound to it, for agents.
func (c Cap) CheckSecret(name, origin string, fromVariable bool) error {
	what := fmt.Sprintf("the secret %s to go to %s", name, origin)
	listed, bound := destinations(c.Secrets, name)
	use, named := origin, bound
	if !bound && c.Agent {
		listed, named = destinations(c.ForAgents.Secrets, name)
	}
	if named && !among(listed, origin) {
		use = "" // the user has said where it belongs, so this cannot be its first use
	}
	remembered, first := fromVariable && c.FirstUse != nil, ""
	if remembered && (!bound || len(listed) > 0) { // an empty list allows nothing
		var err error
		if first, err = c.FirstUse(name, use); err != nil {
			return err
		}
	}
	switch {
	case among(listed, origin), !bound && (!c.Agent || !remembered):
		return nil
	case first == "":
		return c.deny(what, "secrets", "secret", name, origin)
	case among(append(DefaultOrigins(first), first), origin):
		return nil
	}
	return c.deny(what+" (it was first used at "+first+")", "secrets", "secret", name, origin)
}

// CheckSession says why the caller may not use a session that the user made.
func (c Cap) CheckSession(name string) error {
	if !c.Agent || anyGlobs(c.Sessions, name) {
		return nil
	}
	return c.deny("an agent to use the session "+name, "sessions", "session", name)
}

// CheckBrowser says why the caller may not attach to the browser at a debugging address, or at "auto".
func (c Cap) CheckBrowser(address string) error {
	switch {
	case !c.Agent || address == c.CDP:
		return nil
	case address == "auto":
		return c.deny("an agent to work in the user's own Chrome", "cdp", "chrome")
	}
	return c.deny("an agent to attach to "+address, "cdp", "chrome", address)
}

// CheckContractFile says why a contract may not be read from a file, and returns its real path.
func (c Cap) CheckContractFile(file string) (string, error) {
	resolved := realPath(c.Folder, file)
	return resolved, c.checkPath(resolved, "read", c.Read)
}

func (c Cap) checkPath(resolved, key string, folders []string) error {
	if _, inside := under(realPath("", c.Home), resolved); inside && c.Home != "" {
		return &Denial{Capped: true, Message: resolved + " is in errand's own folder, which no task may touch"}
	}
	if strings.HasPrefix(resolved, "/proc/") {
		return &Denial{Capped: true, Message: resolved + " can show errand's keys, so no task may touch it"}
	}
	if folders == nil && !c.Agent {
		return nil
	}
	folders = orForAgents(folders, map[string][]string{"read": c.ForAgents.Read, "write": c.ForAgents.Write}[key])
	if c.Agent && c.Folder != "" {
		folders = append(slices.Clone(folders), c.Folder)
	}
	for _, folder := range folders {
		// A dot-file is reached only by naming it, or its dot-folder, in the config.
		if rel, inside := under(realPath("", folder), resolved); inside && (!c.Agent || !isDotted(rel)) {
			return nil
		}
	}
	entry := filepath.Dir(resolved)
	if strings.HasPrefix(filepath.Base(resolved), ".") {
		entry = resolved
	}
	return c.deny(resolved+" (it is a dot-file, or outside the allowed folders)", key, "folder", filepath.ToSlash(entry), "--"+key)
}
