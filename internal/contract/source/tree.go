// Package source is what the readers of contracts share: YAML or JSON as a tree that keeps
// spelling and lines, and a [Reader], which collects mistakes without showing a secret.
package source

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/errand-gui/errand/internal/contract"
)

const maxNodes = 100 * contract.MaxSteps // also once aliases are counted in full

type kind int

const (
	ScalarNode kind = iota
	ListNode
	MapNode
	EmptyNode // YAML's `key:` with nothing after it
	nullNode  // JSON's null
)

// A Node is YAML or JSON with what the format needs: spelling and lines.
type Node struct {
	Kind    kind
	Line    int
	Text    string
	Bare    bool // not quoted, so `true` and `null` may be more than text
	Items   []*Node
	Entries []Entry

	// What lies below, with every alias counted in full.
	nodes, bytes, depth int
}

type Entry struct {
	Key   string
	Line  int
	Value *Node
}

// IsNull reports whether n says that there is no value.
func (n *Node) IsNull() bool {
	return n.Kind == nullNode || n.Bare && (n.Text == "~" || n.Text == "null" || n.Text == "Null" || n.Text == "NULL")
}

// count adds a child to n's totals.
func (n *Node) count(key string, child *Node) error {
	n.nodes += 1 + child.nodes
	n.bytes += len(key) + len(child.Text) + child.bytes
	if child.Kind == ListNode || child.Kind == MapNode {
		n.depth = max(n.depth, 1+child.depth)
	}
	switch {
	case n.depth >= contract.MaxDepth:
		return tooDeep(n.Line)
	case n.nodes > maxNodes || n.bytes > 4*contract.MaxBytes:
		return tooLarge(n.Line)
	}
	return nil
}

func tooDeep(line int) error {
	return ProblemAt(line, "nested more than %d levels deep; flatten it", contract.MaxDepth)
}

func tooLarge(line int) error {
	return ProblemAt(line, "too many values, counting what aliases repeat; a contract has at most %d steps, so split the task", contract.MaxSteps)
}

var jsonStart = regexp.MustCompile(`^(?:[\s\[]|//.*\n)*\{(?:\s|//.*\n)*"`)

// ReadTree reads a file as JSON if it is JSON, since YAML differs in corners.
func ReadTree(data []byte) (*Node, error) {
	if len(data) > contract.MaxBytes {
		return nil, ProblemAt(0, "the file is over 1 MiB; split the task, or pass long texts as inputs")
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
		return nil, ProblemAt(lineOf(text, offset), "not valid JSON: JSON has no comments; remove it, or write YAML")
	}
	root, err := readYAML(string(text))
	var notYAML syntaxError
	switch {
	case !errors.As(err, &notYAML):
		return root, err
	case meantJSON:
		return nil, ProblemAt(lineOf(text, offset), "not valid JSON: %s", jsonHint(notJSON))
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

func (r *jsonReader) value(depth int) (*Node, error) {
	tok, err := r.token()
	if err != nil {
		return nil, err
	}
	n := &Node{Line: r.line}
	switch tok := tok.(type) {
	case nil:
		n.Kind = nullNode
	case string:
		n.Text = tok
	case json.Delim:
		if depth == contract.MaxDepth {
			return nil, tooDeep(n.Line)
		}
		n.Kind = ListNode
		if tok == '{' {
			n.Kind = MapNode
		}
		return n, r.children(n, depth+1)
	default:
		n.Text, n.Bare = fmt.Sprint(tok), true
	}
	return n, nil
}

func (r *jsonReader) children(n *Node, depth int) error {
	for r.dec.More() {
		var e Entry
		if n.Kind == MapNode {
			key, err := r.token()
			if err != nil {
				return err
			}
			e.Key, e.Line = fmt.Sprint(key), r.line
		}
		var err error
		if e.Value, err = r.value(depth); err != nil {
			return err
		}
		if err := n.count(e.Key, e.Value); err != nil {
			return err
		}
		if n.Kind == MapNode {
			n.Entries = append(n.Entries, e)
		} else {
			n.Items = append(n.Items, e.Value)
		}
	}
	_, err := r.token()
	return err
}
