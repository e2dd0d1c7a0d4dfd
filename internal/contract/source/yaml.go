package source

import (
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/errand-gui/errand/internal/contract"
)

// MaxKeys bounds one map.
const MaxKeys = 2000

// While YAML is read, Unicode noncharacters stand in for the braces of {{name}}, so that it
// needs no quotes, and for three characters that the library would take for a line's end.
var (
	maskBreaks = strings.NewReplacer("\u0085", "\ufdd2", "\u2028", "\ufdd3", "\u2029", "\ufdd4")
	unmask     = strings.NewReplacer("\ufdd0", "{{", "\ufdd1", "}}", "\ufdd2", "\u0085", "\ufdd3", "\u2028", "\ufdd4", "\u2029")
	ownMasks   = regexp.MustCompile(`(?i)[\x{fdd0}-\x{fdd4}]|\\u(0000)?fdd`)
)

var versionLine = regexp.MustCompile(`\A((?:\s*#.*\n)*\s*%YAML +)1\.2`)

func readYAML(text string) (*Node, error) {
	r := yamlReader{masked: !ownMasks.MatchString(text), read: map[*yaml.Node]*Node{}}
	if r.masked {
		text = contract.Placeholder.ReplaceAllStringFunc(maskBreaks.Replace(text), func(s string) string { return "\ufdd0" + s[2:len(s)-2] + "\ufdd1" })
	}
	text = versionLine.ReplaceAllString(text, "${1}1.1") // the library takes no other, and reads both alike
	for line := range strings.Lines(text) {
		r.lines = append(r.lines, []rune(line))
	}
	root := &Node{Kind: EmptyNode}
	for documents := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document yaml.Node
		if err := documents.Decode(&document); errors.Is(err, io.EOF) {
			return root, nil
		} else if err != nil {
			return nil, explain(text, err)
		}
		for _, body := range document.Content {
			switch n, err := r.node(body); {
			case err != nil:
				return nil, err
			case n.Kind == EmptyNode:
			case root.Kind != EmptyNode:
				return nil, ProblemAt(n.Line, "a second YAML document starts here; a file holds one contract, so remove the `---` or split the file")
			default:
				root = n
			}
		}
	}
}

type yamlReader struct {
	masked bool
	lines  [][]rune
	// read has what each anchor stands for, once it has been read to its end.
	read map[*yaml.Node]*Node
}

// No message here quotes the file: an unquoted password can read as an alias or a tag.
func (r *yamlReader) node(from *yaml.Node) (n *Node, err error) {
	tagged := from.Style&yaml.TaggedStyle != 0 || from.Kind == yaml.ScalarNode && r.holds(from, 0, '!')
	if tagged && (from.Style&yaml.TaggedStyle == 0 || from.Tag != "!!str") {
		return nil, ProblemAt(from.Line, "YAML reads a leading ! as a tag, and contracts have none; put the text in quotes")
	}
	switch from.Kind {
	case yaml.AliasNode:
		if n = r.read[from.Alias]; n == nil {
			err = strayAlias(from.Line)
		}
	case yaml.MappingNode:
		n, err = r.mapping(from)
	case yaml.SequenceNode:
		n, err = r.list(from)
	default:
		n, err = r.scalar(from)
	}
	if from.Anchor != "" {
		r.read[from] = n
	}
	return n, err
}

// holds reports whether the file has that character so far after a node's start.
func (r *yamlReader) holds(n *yaml.Node, after int, c rune) bool {
	line, column := n.Line-1, n.Column-1+after
	return line >= 0 && line < len(r.lines) && column >= 0 && column < len(r.lines[line]) && r.lines[line][column] == c
}

func strayAlias(line int) error {
	return ProblemAt(line, "YAML reads a leading * as an alias, and no anchor has that name; put the text in quotes")
}

// cutText is a comment that is more likely the end of an unquoted text, as in `value: Fixes #12`.
var cutText = regexp.MustCompile(`^#+[^#\s]`)

func (r *yamlReader) scalar(from *yaml.Node) (*Node, error) {
	n := &Node{Line: from.Line, Text: from.Value, Bare: from.Style == 0}
	switch {
	case !n.Bare:
	case n.Text == "":
		return &Node{Kind: EmptyNode, Line: from.Line}, nil
	case from.Tag == "!!str" && cutText.MatchString(from.LineComment) && !r.holds(from, len([]rune(n.Text)), ':'):
		return nil, ProblemAt(n.Line, "YAML reads from # on as a comment; put the whole text in quotes, or a space after the # if it is a comment")
	case strings.Contains(n.Text, "\t"):
		return nil, ProblemAt(n.Line, "there is a tab inside unquoted text; put the text in quotes, or use a space")
	}
	if r.masked {
		n.Text = unmask.Replace(n.Text)
	}
	return n, nil
}

func (r *yamlReader) list(from *yaml.Node) (*Node, error) {
	n := &Node{Kind: ListNode, Line: from.Line}
	for _, child := range from.Content {
		item, err := r.node(child)
		if err != nil {
			return nil, err
		}
		if err := n.count("", item); err != nil {
			return nil, err
		}
		n.Items = append(n.Items, item)
	}
	return n, nil
}

func (r *yamlReader) mapping(from *yaml.Node) (*Node, error) {
	if len(from.Content) > 2*MaxKeys {
		return nil, ProblemAt(from.Content[2*MaxKeys].Line, "a map has more than %d keys; split the task", MaxKeys)
	}
	n := &Node{Kind: MapNode, Line: from.Line}
	var merged []*Node
	for pair := range slices.Chunk(from.Content, 2) {
		key, err := r.node(pair[0])
		if err != nil {
			return nil, err
		}
		if key.Kind != ScalarNode {
			return nil, ProblemAt(key.Line, "a key must be a word; put the text in quotes")
		}
		value, err := r.node(pair[1])
		if err != nil {
			return nil, err
		}
		if err := n.count(key.Text, value); err != nil {
			return nil, err
		}
		switch {
		case !key.Bare || key.Text != "<<":
			n.Entries = append(n.Entries, Entry{key.Text, key.Line, value})
		case value.Kind == ListNode:
			merged = append(merged, value.Items...)
		default:
			merged = append(merged, value)
		}
	}
	return n, merge(n, merged)
}

// merge gives n the keys of the maps after `<<` that it lacks.
func merge(n *Node, from []*Node) error {
	if len(from) == 0 {
		return nil
	}
	has := map[string]bool{}
	for _, e := range n.Entries {
		has[e.Key] = true
	}
	for _, m := range from {
		if m.Kind != MapNode {
			return ProblemAt(m.Line, "`<<` merges maps, and this is not one; write the keys out")
		}
		for _, e := range m.Entries {
			if !has[e.Key] {
				has[e.Key] = true
				n.Entries = append(n.Entries, e)
			}
		}
	}
	return nil
}
