package policy

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/gofrs/flock"
	"go.yaml.in/yaml/v4"

	"github.com/errand-gui/errand/internal/atomicfile"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/contract/source"
)

var plainArgument = regexp.MustCompile(`^[\w./:@%+=-]+$`)

// AllowCommand spells `errand allow` for a shell. An argument may be a page's text.
func AllowCommand(arguments ...string) string {
	command := "errand allow"
	for _, argument := range arguments {
		switch {
		case plainArgument.MatchString(argument):
			command += " " + argument
		case runtime.GOOS != "windows":
			command += " '" + strings.ReplaceAll(argument, "'", `'\''`) + "'"
		default: // no quotes are safe in both of its shells
			command += ` "` + strings.NewReplacer(`"`, "?", "`", "?", "$", "?", "%", "?", "“", "?", "”", "?", "„", "?").Replace(argument) + `"`
		}
	}
	return command
}

// A Grant is one thing to add to the config.
type Grant struct {
	// Key is the config's, and Name the secret's if that is "secrets".
	Key, Name, Value string
}

// placed says under which key the grant goes, or "" if nothing forbids it. A new
// list would forbid a shell all that is not on it, so one for agents alone is begun instead.
func (g Grant) placed(c Config) string {
	if g.Key == "cdp" && (c.CDP == g.Value || (c.CDP != "" && g.Value == "auto")) {
		return ""
	}
	effects := []string(nil)
	if c.Effects != nil {
		effects = []string{}
		for _, effect := range c.Effects {
			effects = append(effects, string(effect))
		}
	}
	secrets, bound := destinations(c.Secrets, g.Name)
	if bound && secrets == nil {
		secrets = []string{}
	}
	agentSecrets, _ := destinations(c.ForAgents.Secrets, g.Name)
	lists := map[string][2][]string{
		"origins": {c.Origins}, "effects": {effects}, "sessions": {c.Sessions}, "secrets": {secrets, agentSecrets}, "env": {c.Env, c.ForAgents.Env},
		"read": {c.Read, c.ForAgents.Read}, "write": {c.Write, c.ForAgents.Write}, "programs": {c.Programs, c.ForAgents.Programs},
	}[g.Key]
	switch {
	case slices.Contains(orForAgents(lists[0], lists[1]), g.Value):
		return ""
	case lists[0] != nil || g.Key == "sessions" || g.Key == "cdp":
		return g.Key
	case g.Key == "origins" || g.Key == "effects":
		return ""
	}
	return "agent_" + g.Key
}

// Allow adds grants to the config in home, all or none, and returns the keys that it changed. It
// rewrites only the lines of those keys, and never forbids what was allowed.
func Allow(home string, grants ...Grant) (changed []string, _ error) {
	file := filepath.Join(home, ConfigName)
	lock := flock.New(filepath.Join(home, ".config.lock"))
	if err := cmp.Or(os.MkdirAll(home, 0o700), lock.Lock()); err != nil {
		return nil, err
	}
	defer lock.Close()
	config, err := LoadConfig(home)
	if err != nil {
		return nil, err
	}
	data, _ := os.ReadFile(file) // it was just read, or is not there
	text, _ := source.Decode(data)
	for _, g := range grants {
		// The value is checked alone first, so that its mistake is not told as the file's.
		alone, _ := withEntry(nil, g.Key, g)
		if _, err := parseConfig(alone); err != nil {
			problem, _ := errors.AsType[contract.Problem](err)
			return nil, errors.New(cmp.Or(problem.Message, err.Error()))
		}
		key := g.placed(config)
		if key == "" {
			continue
		}
		if key == "cdp" && config.CDP != "" {
			return nil, fmt.Errorf("%s has the line `cdp: %s`, and can name only one browser; change or remove that line to allow %s", file, config.CDP, g.Value)
		}
		if text, err = withEntry(text, key, g); err == nil {
			config, err = parseConfig(text)
		}
		if err != nil || g.placed(config) != "" {
			return nil, fmt.Errorf("%s is laid out in a way that errand cannot change; add %q to its `%s` by hand", file, g.Value, key)
		}
		changed = append(changed, key)
	}
	if changed == nil {
		return nil, nil
	}
	if bytes.Contains(data, []byte("\r\n")) {
		text = bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
	}
	return changed, atomicfile.Write(file, text, 0o600)
}

// withEntry returns a config's text with the grant under a key.
func withEntry(text []byte, key string, g Grant) ([]byte, error) {
	lines := slices.Collect(bytes.Lines(text))
	if len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) {
		lines[len(lines)-1] = append(slices.Clip(lines[len(lines)-1]), '\n')
	}
	from, to, err := linesOf(text, lines, key)
	var document yaml.Node
	if err == nil && from < to {
		err = yaml.Unmarshal(bytes.Join(lines[from:to], nil), &document)
	}
	if err != nil {
		return nil, err
	}
	entry := &yaml.Node{Kind: yaml.MappingNode}
	if from < to {
		entry = document.Content[0]
	} else {
		document = yaml.Node{Kind: yaml.DocumentNode, Content: []*yaml.Node{entry}}
	}
	list, item := valueIn(entry, key), yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: g.Value}
	if g.Name != "" {
		list.Kind, list.Tag = yaml.MappingNode, ""
		list = valueIn(list, g.Name)
	}
	switch {
	case key == "cdp":
		item.LineComment = list.LineComment
		*list = item
	case list.Kind == yaml.ScalarNode:
		only := *list
		*list, only.LineComment = yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle, LineComment: only.LineComment, Content: []*yaml.Node{&only, &item}}, ""
	default:
		list.Content = append(list.Content, &item)
	}
	edited, err := yaml.Dump(&document, yaml.WithIndent(2), yaml.WithLineWidth(-1), yaml.WithCompactSeqIndent(false))
	return bytes.Join(slices.Replace(lines, from, to, edited), nil), err
}

// linesOf returns the lines that hold a key and its value: none, at the end, if it is not there, and all if the file is JSON.
func linesOf(text []byte, lines [][]byte, key string) (from, to int, _ error) {
	root, err := source.ReadPlain(text)
	at, to := slices.IndexFunc(root.Map, func(entry source.Plain) bool { return entry.Key == key }), len(lines)
	switch {
	case root.Map != nil && bytes.HasPrefix(bytes.TrimSpace(lines[root.Line-1]), []byte("{")):
		return 0, to, err
	case at < 0:
		return to, to, err
	case at+1 < len(root.Map):
		to = root.Map[at+1].Line - 1
	}
	for from = root.Map[at].Line - 1; to > from+1 && noValue.Match(lines[to-1]); {
		to--
	}
	return from, to, err
}

var noValue = regexp.MustCompile(`^\s*(#|$)`)

// valueIn returns the value of a map's key, which is added, with an empty list, if it is missing.
func valueIn(m *yaml.Node, key string) *yaml.Node {
	for pair := range slices.Chunk(m.Content, 2) {
		if pair[0].Value == key {
			return pair[1]
		}
	}
	list := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
	m.Content = append(m.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: key}, list)
	return list
}
