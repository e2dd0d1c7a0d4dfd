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
}

// Deny refuses something, and names the line of the config that would allow it.
func (c Cap) Deny(what, line string) error {
	return &Denial{Capped: true, Message: fmt.Sprintf("the user's config does not allow %s; only the user can, by adding `%s` to %s",
		what, line, filepath.Join(c.Home, ConfigName))}
}

func (c Cap) deny(what, key, entry string) error {
	denial := c.Deny(what, fmt.Sprintf("%s: [%q]", key, entry)).(*Denial)
	denial.Key = key
	return denial
}

// CheckOrigin says why no task may go to an origin.
func (c Cap) CheckOrigin(origin string) error {
	if c.Origins == nil || Covered(c.Origins, origin) {
		return nil
	}
	return c.deny(origin, "origins", origin)
}

// CheckEffect says why no task may cause an effect, even when it is confirmed.
func (c Cap) CheckEffect(effect contract.Effect) error {
	if c.Effects == nil || !effect.BeyondLocal() || slices.Contains(c.Effects, effect) {
		return nil
	}
	return c.deny("the effect "+string(effect), "effects", string(effect))
}

// CheckEnv says why an input may not come from a variable.
func (c Cap) CheckEnv(name string) error {
	if slices.ContainsFunc(c.Keys, func(key string) bool { return strings.EqualFold(key, name) }) {
		return &Denial{Capped: true, Message: name + " is one of errand's model keys, which no task may read"}
	}
	if (c.Env == nil && !c.Agent) || strings.HasPrefix(name, "ERRAND_INPUT_") || slices.ContainsFunc(c.Env, func(pattern string) bool { return globs(pattern, name) }) {
		return nil
	}
	return c.deny("reading the variable "+name+" (only ERRAND_INPUT_*)", "env", name)
}

func globs(pattern, name string) bool {
	ok, _ := path.Match(pattern, name) // the config has no malformed pattern
	return ok
}

// CheckSecret says why the secret of that name may not go to an origin.
func (c Cap) CheckSecret(name, origin string) error {
	bound := false
	for pattern, origins := range c.Secrets {
		if globs(pattern, name) {
			if bound = true; Covered(origins, origin) {
				return nil
			}
		}
	}
	if !bound {
		return nil
	}
	return c.Deny(fmt.Sprintf("the secret %s to go to %s", name, origin), fmt.Sprintf("secrets: {%s: [%q]}", name, origin))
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
	return c.deny(resolved+" (it is a dot-file, or outside the allowed folders)", key, filepath.ToSlash(entry))
}
