package contract

import (
	"errors"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/scanner"
	"github.com/goccy/go-yaml/token"
)

// While YAML is read, Unicode noncharacters stand in for the braces of {{name}},
// so that it needs no quotes, and for a colon inside a word, which the library
// would take for the end of a key in {origins: [localhost:3000]}.
const openMask, closeMask, colonMask = "\ufdd0", "\ufdd1", "\ufdd2"

var unmask = strings.NewReplacer(openMask, "{{", closeMask, "}}", colonMask, ":")

// mask leaves a text alone if it has such characters of its own.
func mask(text string) (masked string, ok bool) {
	lower := strings.ToLower(text)
	for _, own := range []string{openMask, closeMask, colonMask, `\ufdd`, `\u0000fdd`} {
		if strings.Contains(lower, own) {
			return text, false
		}
	}
	text = placeholder.ReplaceAllStringFunc(text, func(s string) string {
		return openMask + s[2:len(s)-2] + closeMask
	})
	var b strings.Builder
	for i := range len(text) {
		if text[i] == ':' && i > 0 && i+1 < len(text) &&
			strings.IndexByte(" \t\n\"'", text[i-1]) < 0 && strings.IndexByte(" \t\n\"',[]{}", text[i+1]) < 0 {
			b.WriteString(colonMask)
		} else {
			b.WriteByte(text[i])
		}
	}
	return b.String(), true
}

func readYAML(text string) (root *node, err error) {
	// The library indexes past the end of some malformed input.
	defer func() {
		if recover() != nil {
			root, err = nil, explain(nil, 0, "")
		}
	}()
	text, masked := mask(text)
	lines := strings.Split(text, "\n")
	if err := checkLines(lines, len(text)); err != nil {
		return nil, err
	}
	var s scanner.Scanner
	s.Init(text)
	scanned, _ := s.Scan() // an error leaves an invalid token, which the parser reports
	var tokens token.Tokens
	tokens.Add(scanned...)
	if err := checkTokens(tokens, lines); err != nil {
		return nil, err
	}
	file, err := parser.Parse(tokens, 0, parser.AllowDuplicateMapKey())
	if err != nil {
		var located yaml.Error
		if errors.As(err, &located) && located.GetToken() != nil {
			return nil, explain(lines, located.GetToken().Position.Line, located.GetMessage())
		}
		return nil, explain(nil, 0, "")
	}
	r := yamlReader{masked: masked, anchors: map[string]*node{}}
	for _, doc := range file.Docs {
		if doc.Body == nil || doc.Body.Type() == ast.DirectiveType {
			continue
		}
		if root != nil {
			return nil, secondDocument(doc.Body.GetToken().Position.Line)
		}
		if root, err = r.node(doc.Body); err != nil {
			return nil, err
		}
	}
	if root == nil {
		root = &node{kind: emptyNode}
	}
	return root, nil
}

func secondDocument(line int) error {
	return problemAt(line, "a second YAML document starts here; a file holds one contract, so remove the `---` or split the file")
}

type yamlReader struct {
	masked  bool
	anchors map[string]*node
}

func (r *yamlReader) scalar(line int, text string, bare bool) *node {
	if r.masked && (strings.Contains(text, openMask) || strings.Contains(text, colonMask)) {
		text = unmask.Replace(text)
	}
	return &node{line: line, text: text, bare: bare}
}

// No message here quotes the file: an unquoted password can read as an alias or a tag.
func (r *yamlReader) node(from ast.Node) (*node, error) {
	tok := from.GetToken()
	line := tok.Position.Line
	switch from := from.(type) {
	case *ast.MappingNode:
		return r.mapping(line, from.Values)
	case *ast.MappingValueNode:
		return r.mapping(line, []*ast.MappingValueNode{from})
	case *ast.MappingKeyNode:
		return r.node(from.Value)
	case *ast.SequenceNode:
		return r.list(line, from.Values)
	case *ast.LiteralNode:
		return r.scalar(line, from.Value.Value, false), nil
	case *ast.AnchorNode:
		n, err := r.node(from.Value)
		r.anchors[from.Name.GetToken().Value] = n
		return n, err
	case *ast.AliasNode:
		if n := r.anchors[from.Value.GetToken().Value]; n != nil {
			return n, nil
		}
		return nil, problemAt(line, "YAML reads a leading * as an alias, and no anchor has that name; put the text in quotes")
	case *ast.TagNode:
		if tok.Value != "!!str" {
			return nil, problemAt(line, "YAML reads a leading ! as a tag, and contracts have none; put the text in quotes")
		}
		n, err := r.node(from.Value)
		if err != nil || n.kind != scalarNode {
			return n, err
		}
		return &node{line: line, text: n.text}, nil
	}
	if tok.Type == token.ImplicitNullType {
		return &node{kind: emptyNode, line: line}, nil
	}
	return r.scalar(line, tok.Value, tok.Type != token.SingleQuoteType && tok.Type != token.DoubleQuoteType), nil
}

func (r *yamlReader) list(line int, items []ast.Node) (*node, error) {
	n := &node{kind: listNode, line: line}
	for _, from := range items {
		item, err := r.node(from)
		if err != nil {
			return nil, err
		}
		if err := n.count("", item); err != nil {
			return nil, err
		}
		n.items = append(n.items, item)
	}
	return n, nil
}

func (r *yamlReader) mapping(line int, pairs []*ast.MappingValueNode) (*node, error) {
	n := &node{kind: mapNode, line: line}
	var merged []*node
	for _, pair := range pairs {
		key, err := r.node(pair.Key)
		if err != nil {
			return nil, err
		}
		if key.kind != scalarNode {
			return nil, problemAt(key.line, "a key must be a word; put the text in quotes")
		}
		value, err := r.node(pair.Value)
		if err != nil {
			return nil, err
		}
		if err := n.count(key.text, value); err != nil {
			return nil, err
		}
		switch {
		case !key.bare || key.text != "<<":
			n.entries = append(n.entries, entry{key.text, key.line, value})
		case value.kind == listNode:
			merged = append(merged, value.items...)
		default:
			merged = append(merged, value)
		}
	}
	return n, merge(n, merged)
}

// merge gives n the keys of the maps after `<<` that it lacks.
func merge(n *node, from []*node) error {
	if len(from) == 0 {
		return nil
	}
	has := map[string]bool{}
	for _, e := range n.entries {
		has[e.key] = true
	}
	for _, m := range from {
		if m.kind != mapNode {
			return problemAt(m.line, "`<<` merges maps, and this is not one; write the keys out")
		}
		for _, e := range m.entries {
			if !has[e.key] {
				has[e.key] = true
				n.entries = append(n.entries, e)
			}
		}
	}
	return nil
}
