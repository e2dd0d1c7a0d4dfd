package install

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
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

// An object locates a JSON object's braces and members in a file.
type object struct {
	open, close int
	members     []member
	index       int // of the member that was asked for, or -1
}

type member struct{ key, value, end int }

// scanObject reads the first object at or after offset, and looks for name in it.
func scanObject(text string, offset int, name string) (object, error) {
	dec := json.NewDecoder(strings.NewReader(text[offset:]))
	here := func() int { return offset + int(dec.InputOffset()) }
	if token, err := dec.Token(); err != nil || token != json.Delim('{') {
		return object{}, fmt.Errorf("%s is not in an object", name)
	}
	o := object{open: here() - 1, index: -1}
	for dec.More() {
		start := here() + strings.IndexByte(text[here():], '"')
		key, err := dec.Token()
		var raw json.RawMessage
		if err == nil {
			err = dec.Decode(&raw)
		}
		if err != nil {
			return o, err
		}
		if key == name {
			if o.index >= 0 {
				return o, fmt.Errorf("the key %s appears twice", name)
			}
			o.index = len(o.members)
		}
		o.members = append(o.members, member{start, here() - len(raw), here()})
	}
	_, err := dec.Token()
	o.close = here() - 1
	return o, err
}

// scanServers returns the outer object and, if it has one, the object of servers.
func scanServers(text string) (root, servers object, err error) {
	root, err = scanObject(text, 0, jsonServers)
	if err != nil || root.index < 0 {
		return root, object{index: -1}, err
	}
	servers, err = scanObject(text, root.members[root.index].value, serverName)
	return root, servers, err
}

func (jsonFormat) put(text string, e entry, at *placement) (string, error) {
	if strings.Trim(text, jsonSpace) == "" {
		text, at.Root = "{}"+lineEnding(text)+text, true
	}
	root, servers, err := scanServers(text)
	if err != nil {
		return "", err
	}
	// line starts a line at a depth, in the file's own style.
	line := func(depth int) string { return lineEnding(text) + strings.Repeat("  ", depth) }
	if len(root.members) > 0 {
		space := text[root.open+1 : root.members[0].key]
		line = func(depth int) string {
			if i := strings.LastIndexByte(space, '\n'); i >= 0 {
				return lineEnding(space) + strings.Repeat(space[i+1:], depth)
			}
			return ""
		}
	}
	pairs := make([]string, len(e))
	for i, f := range e {
		pairs[i] = line(3) + literal(f.key) + ": " + literal(f.value)
	}
	value := "{" + strings.Join(pairs, ",") + line(2) + "}"
	if servers.index >= 0 {
		m := servers.members[servers.index]
		return text[:m.value] + value + text[m.end:], nil
	}

	into, depth, added := servers, 2, literal(serverName)+": "+value
	if root.index < 0 {
		into, depth, added = root, 1, literal(jsonServers)+": {"+line(2)+added+line(1)+"}"
		at.Servers = true
	}
	added, where := line(depth)+added, into.open+1
	if n := len(into.members); n > 0 {
		added, where = ","+added, into.members[n-1].end
	} else if where == into.close {
		added, at.Padded = added+line(depth-1), true
	}
	return text[:where] + added + text[where:], nil
}

func (jsonFormat) cut(text string, at placement) (string, error) {
	root, from, err := scanServers(text)
	if err != nil {
		return "", err
	}
	if from.index < 0 {
		return text, nil
	}
	if at.Servers && len(from.members) == 1 {
		from = root
	}
	start, end := from.open+1, from.members[from.index].end
	switch {
	case from.index > 0:
		start = from.members[from.index-1].end
	case len(from.members) > 1:
		start, end = from.members[0].key, from.members[1].key
	case at.Padded:
		end = from.close
	}
	text = text[:start] + text[end:]
	if rest, ok := strings.CutPrefix(text, "{}"+lineEnding(text)); ok && at.Root {
		return rest, nil
	}
	return text, nil
}
