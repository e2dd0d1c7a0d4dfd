package install

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

const (
	jsonServers = "mcpServers"
	jsonSpace   = " \t\r\n"
)

// jsonFormat edits Claude Code's .claude.json, which holds much other state.
type jsonFormat struct{}

func (jsonFormat) server() string { return serverName }

func (jsonFormat) decode(text string) (map[string]any, string, error) {
	settings := map[string]any{}
	if strings.Trim(text, jsonSpace) == "" {
		return settings, jsonServers, nil
	}
	if bad, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), new(json.RawMessage))); ok {
		return nil, "", fmt.Errorf("line %d: %w", 1+strings.Count(text[:max(bad.Offset-1, 0)], "\n"), bad)
	}
	dec := json.NewDecoder(strings.NewReader(text))
	dec.UseNumber()
	if err := dec.Decode(&settings); err != nil || settings == nil {
		return nil, "", errors.New("it does not hold a JSON object")
	}
	return settings, jsonServers, nil
}

// A settingsTree is the file with its layout, and in it the outer object and, if there is one, that of the servers.
type settingsTree struct {
	hujson.Value
	root, servers *hujson.Object
	// serversAt and entryAt are places among their object's members, or -1.
	serversAt, entryAt int
}

func parseTree(text string) (t settingsTree, err error) {
	if t.Value, err = hujson.Parse([]byte(text)); err != nil {
		return t, err
	}
	if t.root, t.serversAt, err = memberOf(t.Value, jsonServers); err != nil || t.serversAt < 0 {
		t.entryAt = -1
		return t, err
	}
	t.servers, t.entryAt, err = memberOf(t.root.Members[t.serversAt].Value, serverName)
	return t, err
}

func memberOf(v hujson.Value, name string) (*hujson.Object, int, error) {
	o, ok := v.Value.(*hujson.Object)
	if !ok {
		return nil, -1, fmt.Errorf("%s is not in an object", name)
	}
	named := func(m hujson.ObjectMember) bool { return m.Name.Value.(hujson.Literal).String() == name }
	at := slices.IndexFunc(o.Members, named)
	if slices.ContainsFunc(o.Members[at+1:], named) {
		return nil, -1, fmt.Errorf("the key %s appears twice", name)
	}
	return o, at, nil
}

func (jsonFormat) put(text string, e entry, at *placement) (string, error) {
	if strings.Trim(text, jsonSpace) == "" {
		text, at.Root = "{}"+lineEnding(text)+text, true
	}
	t, err := parseTree(text)
	if err != nil {
		return "", err
	}
	// line starts a line at a depth, in the file's own style.
	space := lineEnding(text) + "  "
	if len(t.root.Members) > 0 {
		space = string(t.root.Members[0].Name.BeforeExtra)
	}
	line := func(depth int) string {
		if i := strings.LastIndexByte(space, '\n'); i >= 0 {
			return lineEnding(space) + strings.Repeat(space[i+1:], depth)
		}
		return ""
	}
	pairs := make([]string, len(e))
	for i, f := range e {
		pairs[i] = line(3) + literal(f.key) + ": " + literal(f.value)
	}
	value := "{" + strings.Join(pairs, ",") + line(2) + "}"
	if t.entryAt >= 0 {
		t.servers.Members[t.entryAt].Value.Value = hujson.Literal(value)
		return t.String(), nil
	}
	into, depth, name := t.servers, 2, serverName
	if into == nil {
		into, depth, name, value, at.Servers = t.root, 1, jsonServers, "{"+line(2)+literal(serverName)+": "+value+line(1)+"}", true
	}
	if len(into.Members) == 0 && len(into.AfterExtra) == 0 {
		into.AfterExtra, at.Padded = hujson.Extra(line(depth-1)), true
	}
	into.Members = append(into.Members, hujson.ObjectMember{
		Name:  hujson.Value{BeforeExtra: hujson.Extra(line(depth)), Value: hujson.String(name)},
		Value: hujson.Value{BeforeExtra: hujson.Extra(" "), Value: hujson.Literal(value)},
	})
	return t.String(), nil
}

func (jsonFormat) cut(text string, at placement) (string, error) {
	t, err := parseTree(text)
	if err != nil || t.entryAt < 0 {
		return text, err
	}
	from, index := t.servers, t.entryAt
	if at.Servers && len(from.Members) == 1 {
		from, index = t.root, t.serversAt
	}
	space := from.Members[0].Name.BeforeExtra
	if from.Members = slices.Delete(from.Members, index, index+1); len(from.Members) > 0 {
		from.Members[0].Name.BeforeExtra = space
		from.Members[len(from.Members)-1].Value.AfterExtra = nil // or a comma would follow it
	} else if at.Padded {
		from.AfterExtra = nil
	}
	text = t.String()
	if rest, ok := strings.CutPrefix(text, "{}"+lineEnding(text)); ok && at.Root {
		return rest, nil
	}
	return text, nil
}
