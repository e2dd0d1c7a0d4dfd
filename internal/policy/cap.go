package policy

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"

	"github.com/errand-gui/errand/internal/contract"
)

// ConfigName is the user's config file, in errand's home.
const ConfigName = "config.yaml"

// A Config is the user's config file. A nil list sets no bound.
type Config struct {
	Version int `yaml:"version"`
	// KeepDays is how long the journal keeps a task.
	KeepDays *int              `yaml:"keep_days"`
	Origins  []string          `yaml:"origins"`
	Effects  []contract.Effect `yaml:"effects"`
	Read     []string          `yaml:"read"`
	Write    []string          `yaml:"write"`
	Programs []string          `yaml:"programs"`
	Env      []string          `yaml:"env"`
	// Secrets maps a variable's or an input's name, or a pattern of them, to the origins that it may go to.
	Secrets map[string][]string `yaml:"secrets"`
	// CDP is the browser that tasks from an agent attach to, as for --cdp.
	CDP string `yaml:"cdp"`
}

// LoadConfig reads the config file in home, which need not exist.
func LoadConfig(home string) (Config, error) {
	var c Config
	file := filepath.Join(home, ConfigName)
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return c, nil
	}
	if err == nil {
		data, err = contract.Decode(data)
	}
	if err == nil {
		if err = yaml.UnmarshalWithOptions(data, &c, yaml.Strict()); err != nil {
			err = errors.New(yaml.FormatError(err, false, false) + "; the keys are origins, effects, read, write, programs, env, secrets, cdp and keep_days, and a pattern with * needs quotes")
		}
	}
	if err == nil {
		err = c.check()
	}
	if err != nil {
		return c, fmt.Errorf("%s: %w", file, err)
	}
	return c, nil
}

func (c *Config) check() error {
	if c.Version > 1 {
		return fmt.Errorf("version %d needs a newer errand", c.Version)
	}
	if c.KeepDays != nil && *c.KeepDays < 1 {
		return errors.New("keep_days must be 1 or more")
	}
	for _, effect := range c.Effects {
		if !slices.Contains(contract.Effects, effect) {
			return fmt.Errorf("effects: %q is not one of %v", effect, contract.Effects)
		}
	}
	origins := slices.Clone(c.Origins)
	for _, list := range c.Secrets {
		origins = append(origins, list...)
	}
	for _, origin := range origins {
		if err := CheckOrigin(origin); err != nil {
			return err
		}
	}
	for _, folders := range [][]string{c.Read, c.Write} {
		for i, folder := range folders {
			if rest, ok := strings.CutPrefix(folder, "~"); ok {
				home, _ := os.UserHomeDir()
				folders[i] = home + rest
			}
			if !filepath.IsAbs(folders[i]) {
				return fmt.Errorf("the folder %q must be absolute, or start with ~", folder)
			}
		}
	}
	return nil
}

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
	return c.Deny(what, fmt.Sprintf("%s: [%q]", key, entry))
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
	ok, _ := path.Match(pattern, name) // a malformed pattern matches nothing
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
		if rel, inside := under(realPath("", folder), resolved); inside && !(c.Agent && isDotted(rel)) {
			return nil
		}
	}
	entry := filepath.Dir(resolved)
	if strings.HasPrefix(filepath.Base(resolved), ".") {
		entry = resolved
	}
	return c.deny(resolved+" (it is a dot-file, or outside the allowed folders)", key, filepath.ToSlash(entry))
}
