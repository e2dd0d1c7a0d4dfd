package contract

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// Limits on a contract.
const (
	MaxBytes = 1 << 20
	MaxSteps = 1000
	MaxDepth = 32

	maxNodes = 100 * MaxSteps // also once aliases are counted in full
)

type kind int

const (
	scalarNode kind = iota
	listNode
	mapNode
	emptyNode // YAML's `key:` with nothing after it
	nullNode  // JSON's null
)

// A node is YAML or JSON with what the format needs: spelling and lines.
type node struct {
	kind    kind
	line    int
	text    string
	bare    bool // not quoted, so `true` and `null` may be more than text
	items   []*node
	entries []entry

	// What lies below, with every alias counted in full.
	nodes, bytes, depth int
}

type entry struct {
	key   string
	line  int
	value *node
}

// isNull reports whether n says that there is no value.
func (n *node) isNull() bool {
	return n.kind == nullNode || n.bare && (n.text == "~" || n.text == "null" || n.text == "Null" || n.text == "NULL")
}

// count adds a child to n's totals.
func (n *node) count(key string, child *node) error {
	n.nodes += 1 + child.nodes
	n.bytes += len(key) + len(child.text) + child.bytes
	if child.kind == listNode || child.kind == mapNode {
		n.depth = max(n.depth, 1+child.depth)
	}
	switch {
	case n.depth >= MaxDepth:
		return tooDeep(n.line)
	case n.nodes > maxNodes || n.bytes > 4*MaxBytes:
		return tooLarge(n.line)
	}
	return nil
}

func tooDeep(line int) error {
	return problemAt(line, "nested more than %d levels deep; flatten it", MaxDepth)
}

func tooLarge(line int) error {
	return problemAt(line, "too many values, counting what aliases repeat; a contract has at most %d steps, so split the task", MaxSteps)
}

var jsonStart = regexp.MustCompile(`^(?:[\s\[]|//.*\n)*\{(?:\s|//.*\n)*"`)

// readTree reads a file as JSON if it is JSON, since YAML differs in corners.
func readTree(data []byte) (*node, error) {
	if len(data) > MaxBytes {
		return nil, problemAt(0, "the file is over 1 MiB; split the task, or pass long texts as inputs")
	}
	text, err := Decode(data)
	if err != nil {
		return nil, err
	}
	var notJSON *json.SyntaxError
	if err := json.Unmarshal(text, new(json.RawMessage)); !errors.As(err, &notJSON) {
		r := jsonReader{dec: json.NewDecoder(bytes.NewReader(text)), text: text, line: 1}
		r.dec.UseNumber()
		return r.value(0)
	}
	meantJSON, offset := jsonStart.Match(text), max(0, int(notJSON.Offset)-1)
	// YAML would read the comment as part of the next key.
	if meantJSON && (bytes.HasPrefix(text[offset:], []byte("//")) || bytes.HasPrefix(text[offset:], []byte("/*"))) {
		return nil, problemAt(lineOf(text, offset), "not valid JSON: JSON has no comments; remove it, or write YAML")
	}
	root, err := readYAML(string(text))
	var notYAML syntaxError
	switch {
	case !errors.As(err, &notYAML):
		return root, err
	case meantJSON:
		return nil, problemAt(lineOf(text, offset), "not valid JSON: %s", jsonHint(notJSON))
	}
	return nil, notYAML.Problem
}

// jsonHint does not pass on the library's message, which quotes the file.
func jsonHint(syntax *json.SyntaxError) string {
	for _, h := range [][2]string{
		{"unexpected end", "the file ends too early; close every quote and bracket"},
		{"in string escape", `a backslash must be doubled, as in "C:\\files"`},
		{"in string literal", `a text is not closed on its line; write a line break as \n and a tab as \t`},
		{"after top-level", "there is more after the closing bracket; a file holds one contract"},
	} {
		if strings.Contains(syntax.Error(), h[0]) {
			return h[1]
		}
	}
	return "look for a missing comma, colon, quote or bracket here or on the line before"
}

type jsonReader struct {
	dec          *json.Decoder
	text         []byte
	offset, line int
}

func (r *jsonReader) token() (json.Token, error) {
	tok, err := r.dec.Token()
	end := int(r.dec.InputOffset())
	r.line += bytes.Count(r.text[r.offset:end], []byte("\n"))
	r.offset = end
	return tok, err
}

func (r *jsonReader) value(depth int) (*node, error) {
	tok, err := r.token()
	if err != nil {
		return nil, err
	}
	n := &node{line: r.line}
	switch tok := tok.(type) {
	case nil:
		n.kind = nullNode
	case string:
		n.text = tok
	case json.Delim:
		if depth == MaxDepth {
			return nil, tooDeep(n.line)
		}
		n.kind = listNode
		if tok == '{' {
			n.kind = mapNode
		}
		return n, r.children(n, depth+1)
	default:
		n.text, n.bare = fmt.Sprint(tok), true
	}
	return n, nil
}

func (r *jsonReader) children(n *node, depth int) error {
	for r.dec.More() {
		var e entry
		if n.kind == mapNode {
			key, err := r.token()
			if err != nil {
				return err
			}
			e.key, e.line = fmt.Sprint(key), r.line
		}
		var err error
		if e.value, err = r.value(depth); err != nil {
			return err
		}
		if err := n.count(e.key, e.value); err != nil {
			return err
		}
		if n.kind == mapNode {
			n.entries = append(n.entries, e)
		} else {
			n.items = append(n.items, e.value)
		}
	}
	_, err := r.token()
	return err
}
