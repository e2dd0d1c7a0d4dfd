package install

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

const (
	tomlServers = "mcp_servers"
	tomlComment = "# Managed by `errand install codex` and `errand uninstall codex`."
)

// tomlFormat edits Codex's config.toml. The entry is found by its keys and not
// by markers, because Codex inserts tables between a table and the comment after it.
type tomlFormat struct{ repl bool }

func (f tomlFormat) server() string {
	if f.repl {
		return replServer
	}
	return serverName
}

func (tomlFormat) decode(text string) (map[string]any, string, error) {
	settings := map[string]any{}
	err := toml.Unmarshal([]byte(text), &settings)
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := bad.Position()
		err = fmt.Errorf("line %d: %w", line, err)
	}
	return settings, tomlServers, err
}

// A statement is the whole lines of a table header, a key and its value, or a comment.
type statement struct {
	start, end int
	path       []string // from the root; nil for a comment
	header     bool
	remark     string // the comment that ends its last line
}

func (s statement) inEntry(f format) bool {
	return len(s.path) >= 2 && s.path[0] == tomlServers && s.path[1] == f.server()
}

func statements(text string) ([]statement, error) {
	parser := unstable.Parser{KeepComments: true}
	parser.Reset([]byte(text))
	var list []statement
	var table []string
	for parser.NextExpression() {
		node := parser.Expression()
		s := statement{start: int(node.Raw.Offset), header: node.Kind == unstable.Table || node.Kind == unstable.ArrayTable}
		if node.Kind != unstable.Comment {
			if !s.header {
				s.path = slices.Clone(table)
			}
			for keys := node.Key(); keys.Next(); {
				s.start = int(keys.Node().Raw.Offset) // all on one line
				s.path = append(s.path, string(keys.Node().Data))
			}
			if s.header {
				table = s.path
			}
			if next := node.Next(); next != nil && next.Kind == unstable.Comment {
				s.remark = " " + strings.TrimRight(string(next.Data), "\r")
			}
		}
		s.start = strings.LastIndexByte(text[:s.start], '\n') + 1
		list = append(list, s)
	}
	// A statement runs to the next, less the blank lines between them.
	limit := len(text)
	for i := range slices.Backward(list) {
		list[i].end = limit
		last := len(strings.TrimRight(text[:limit], " \t\r\n"))
		if n := strings.IndexByte(text[last:limit], '\n'); n >= 0 {
			list[i].end = last + n + 1
		}
		limit = list[i].start
	}
	return list, parser.Error()
}

func (f tomlFormat) put(text string, e entry, at *placement) (string, error) {
	list, err := statements(text)
	if err != nil {
		return "", err
	}
	for i, s := range list {
		switch {
		case !s.header && slices.Equal(s.path, []string{tomlServers}):
			return "", errors.New("mcp_servers is an inline table, and needs to be written as [mcp_servers.NAME] sections")
		case s.header && s.inEntry(f) && len(s.path) == 2:
			return f.update(text, list[i:], e)
		}
	}
	block := tomlComment + "\n[" + tomlServers + "." + f.server() + "]\n"
	for _, f := range e {
		block += tomlPair(f) + "\n"
	}
	return appendBlock(text, block, at), nil
}

// update rewrites only the lines that differ, in the table that list starts with.
func (f tomlFormat) update(text string, list []statement, e entry) (string, error) {
	old, err := parseConfig(f, text)
	if err != nil {
		return "", err
	}
	want := e.table()
	stale := differences(old.entry, want)
	out, done := text[:list[0].end], list[0].end
	for _, s := range list[1:] {
		if s.header {
			break
		}
		if s.path == nil {
			continue
		}
		line, key := text[s.start:s.end], s.path[2]
		if slices.Contains(stale, key) {
			line = ""
			if value, ok := want[key]; ok {
				line = styled(tomlPair(field{key, value})+s.remark+"\n", text)
			}
		}
		out, done = out+text[done:s.start]+line, s.end
	}
	for _, f := range e {
		if _, ok := old.entry[f.key]; !ok {
			if !strings.HasSuffix(out, "\n") {
				out += lineEnding(text)
			}
			out += styled(tomlPair(f)+"\n", text)
		}
	}
	return out + text[done:], nil
}

func (f tomlFormat) cut(text string, at placement) (string, error) {
	list, err := statements(text)
	if err != nil {
		return "", err
	}
	var kept []string // what lies before, between and after errand's statements
	done := 0
	for i, s := range list {
		comment := strings.TrimSpace(text[s.start:s.end]) == tomlComment && i+1 < len(list) && list[i+1].inEntry(f)
		if !comment && !s.inEntry(f) {
			continue
		}
		if gap := text[done:s.start]; kept == nil || strings.TrimSpace(gap) != "" {
			kept = append(kept, gap)
		}
		done = s.end
	}
	if kept == nil {
		return "", errors.New("errand's entry is inside an inline table")
	}
	return closeGap(kept[0], strings.Join(kept[1:], "")+text[done:], lineEnding(text), at), nil
}

// tomlPair writes a key and its value, wrapping a long list.
func tomlPair(f field) string {
	const width = 100
	line := f.key + " = " + literal(f.value)
	list, ok := f.value.([]string)
	if !ok || len(line) <= width {
		return line
	}
	out, line := f.key+" = [\n", " "
	for _, item := range list {
		item = " " + literal(item) + ","
		if len(line)+len(item) > width && line != " " {
			out, line = out+line+"\n", " "
		}
		line += item
	}
	return out + line + "\n]"
}
