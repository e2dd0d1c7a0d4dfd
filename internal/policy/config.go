package policy

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/contract/source"
)

// ConfigName is the user's config file, in errand's home.
const ConfigName = "config.yaml"

const configVersion, mostKeepDays = 1, 100_000

// A Config is the user's config file. A nil list sets no bound, and an empty one allows nothing.
type Config struct {
	// KeepDays is how long the journal keeps a task.
	KeepDays *int
	Origins  []string
	Effects  []contract.Effect
	Read     []string
	Write    []string
	Programs []string
	Env      []string
	// Secrets maps a variable's or an input's name, or a pattern of them, to the origins that it may go to.
	Secrets map[string][]string
	// CDP is the browser that `--cdp auto` stands for. Without it, an agent attaches to none.
	CDP string
	// Sessions are the user's own that an agent may use.
	Sessions []string
	// ForAgents adds to an agent's defaults, and binds no other caller.
	ForAgents struct {
		Read, Write, Programs, Env []string
		Secrets                    map[string][]string
	}
}

// LoadConfig reads the config file in home, which need not exist.
func LoadConfig(home string) (Config, error) {
	file := filepath.Join(home, ConfigName)
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return Config{}, nil
	}
	var c Config
	if err == nil {
		c, err = parseConfig(data)
	}
	if err != nil {
		return Config{}, fmt.Errorf("%s: %w", file, err)
	}
	return c, nil
}

// parseConfig refuses whatever is in doubt, as a bound that is misread would silently be none.
func parseConfig(data []byte) (c Config, err error) {
	root, err := source.ReadPlain(data)
	if err != nil || root.Null {
		return c, err
	}
	// A newer version's keys are not mistakes.
	for _, entry := range root.Map {
		if version, _ := strconv.Atoi(entry.Text); entry.Key == "version" && version > configVersion {
			return c, fmt.Errorf("version %d needs a newer errand", version)
		}
	}
	return c, eachEntry(root, "write one setting a line, such as `origins: [https://example.com]`", c.set)
}

func eachEntry(p source.Plain, ifNoMap string, use func(source.Plain) error) error {
	if p.Map == nil {
		return errors.New(ifNoMap)
	}
	seen := map[string]bool{}
	for _, entry := range p.Map {
		var err error
		switch {
		case seen[entry.Key]:
			err = errors.New("it is set twice; join the two")
		case entry.Null:
			err = errors.New("it has no value; give it one ([] allows nothing), or remove the line")
		default:
			err = use(entry)
		}
		if seen[entry.Key] = true; err != nil && !errors.As(err, new(contract.Problem)) {
			err = contract.Problem{Line: entry.Line, Key: entry.Key, Message: err.Error()}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *Config) set(p source.Plain) (err error) {
	switch p.Key {
	case "version":
		_, err = wholeNumber(p, configVersion)
	case "keep_days":
		var days int
		days, err = wholeNumber(p, mostKeepDays)
		c.KeepDays = &days
	case "origins":
		c.Origins, err = listOf(p, asOrigin)
	case "effects":
		c.Effects, err = listOf(p, asEffect)
	case "read":
		c.Read, err = listOf(p, asFolder)
	case "write":
		c.Write, err = listOf(p, asFolder)
	case "programs":
		c.Programs, err = listOf(p, asText)
	case "env":
		c.Env, err = listOf(p, asPattern)
	case "secrets":
		c.Secrets, err = secretMap(p)
	case "sessions":
		c.Sessions, err = listOf(p, asPattern)
	case "agent_read":
		c.ForAgents.Read, err = listOf(p, asFolder)
	case "agent_write":
		c.ForAgents.Write, err = listOf(p, asFolder)
	case "agent_programs":
		c.ForAgents.Programs, err = listOf(p, asText)
	case "agent_env":
		c.ForAgents.Env, err = listOf(p, asPattern)
	case "agent_secrets":
		c.ForAgents.Secrets, err = secretMap(p)
	case "cdp":
		if c.CDP = p.Text; !slices.Contains([]string{"auto", "http", "https", "ws", "wss"}, strings.Split(p.Text, "://")[0]) {
			err = errors.New("write a debugging address, such as http://127.0.0.1:9222")
		}
	default:
		err = errors.New("no such setting; there are origins, effects, read, write, programs, env, secrets, sessions, cdp, keep_days and version, " +
			"and agent_read, agent_write, agent_programs, agent_env and agent_secrets")
	}
	return err
}

func wholeNumber(p source.Plain, most int) (int, error) {
	n, err := strconv.Atoi(p.Text)
	if err != nil || n < 1 || n > most {
		return 0, fmt.Errorf("write a whole number from 1 to %d", most)
	}
	return n, nil
}

// listOf reads a list of texts; one text alone is a list of one.
func listOf[T any](p source.Plain, read func(string) (T, error)) ([]T, error) {
	items := p.List
	if items == nil {
		items = []source.Plain{p}
	}
	list := []T{}
	for _, item := range items {
		if item.Null || item.Text == "" {
			return nil, errors.New(`write a list of texts, such as ["a", "b"]`)
		}
		value, err := read(item.Text)
		if err != nil {
			return nil, err
		}
		list = append(list, value)
	}
	return list, nil
}

func secretMap(p source.Plain) (map[string][]string, error) {
	secrets := map[string][]string{}
	return secrets, eachEntry(p, "write a map, such as {PASSWORD: [https://example.com]}", func(entry source.Plain) (err error) {
		if _, err = asPattern(entry.Key); err == nil {
			secrets[entry.Key], err = listOf(entry, asDestination)
		}
		return err
	})
}

func asText(text string) (string, error) { return text, nil }

// asDestination is an origin, a desktop program as app://name, or file:// for local pages.
func asDestination(text string) (string, error) {
	if strings.HasPrefix(text, "app://") || text == "file://" {
		return text, nil
	}
	return asOrigin(text)
}

func asOrigin(text string) (string, error) { return text, CheckOrigin(text) }

func asEffect(text string) (contract.Effect, error) {
	if effect := contract.Effect(text); slices.Contains(contract.Effects, effect) {
		return effect, nil
	}
	return "", fmt.Errorf("%q is not one of %v", text, contract.Effects)
}

func asPattern(text string) (string, error) {
	if _, err := path.Match(text, ""); err != nil {
		return "", fmt.Errorf("%q is not a name, nor a pattern such as SHOP_*", text)
	}
	return text, nil
}

func asFolder(text string) (string, error) {
	folder := text
	if rest, ok := strings.CutPrefix(text, "~"); ok && (rest == "" || os.IsPathSeparator(rest[0])) {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", err
		}
		folder = home + rest
	}
	if !filepath.IsAbs(folder) {
		return "", fmt.Errorf("the folder %q must be absolute, or start with ~/", text)
	}
	return folder, nil
}
