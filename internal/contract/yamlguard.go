package contract

import (
	"regexp"
	"strings"

	"github.com/goccy/go-yaml/token"
)

// The YAML library takes time and memory that grow with the square of a map's
// keys, of a path's length and of the tabs in a line, so these are bounded
// before it runs.
const (
	maxKeys    = 2000
	maxPath    = 1000
	maxTabWork = 50_000_000
)

// A syntaxError is text that is not YAML, as opposed to YAML that is refused.
type syntaxError struct{ Problem }

func checkLines(lines []string) error {
	work := 0
	for i, line := range lines {
		if work += strings.Count(line, "\t") * len(line); work > maxTabWork {
			return problemAt(i+1, `too many tabs in a long line; write them as \t inside double quotes`)
		}
	}
	return nil
}

// A level is an open list or map.
type level struct {
	column int // 0 within brackets
	list   bool
	keys   int
	path   int // the length of the keys above it and its current one
}

// checkTokens refuses what would cost the parser too much, and what it would
// read as something that the author did not mean.
func checkTokens(tokens token.Tokens, lines []string) error {
	if len(tokens) > 2*maxNodes {
		return tooLarge(0)
	}
	var (
		open           = []level{{column: -1}}
		brackets       int
		content, ended bool
		escapesChecked int
	)
	enter := func(column int, list bool) {
		for brackets == 0 && open[len(open)-1].column >= column {
			top := open[len(open)-1]
			// A list may stand in the column of its key.
			if top.column == column && (top.list == list || list) {
				break
			}
			open = open[:len(open)-1]
		}
		if top := open[len(open)-1]; top.column != column || top.list != list {
			open = append(open, level{column: column, list: list, path: top.path})
		}
	}
	for _, tok := range tokens {
		line := tok.Position.Line
		switch tok.Type {
		case token.CommentType:
			if cutsText(tok) {
				return problemAt(line, "YAML reads from # on as a comment; put the whole text in quotes, or a space after the # if it is a comment")
			}
			continue
		case token.DocumentHeaderType, token.DocumentEndType:
			ended = content
			continue
		case token.DoubleQuoteType:
			if line > escapesChecked && line <= len(lines) && strings.Contains(tok.Origin, `\`) {
				escapesChecked = line
				if badEscape.MatchString(lines[line-1]) {
					return explain(lines, line, "escape")
				}
			}
		case token.MappingStartType, token.SequenceStartType:
			brackets++
			open = append(open, level{path: open[len(open)-1].path})
		case token.MappingEndType, token.SequenceEndType:
			for brackets > 0 {
				top := open[len(open)-1]
				if open = open[:len(open)-1]; top.column == 0 {
					brackets--
					break
				}
			}
		case token.SequenceEntryType, token.MappingKeyType:
			enter(max(1, tok.Position.Column), true)
		case token.MappingValueType:
			if tok.Prev == nil {
				break
			}
			if brackets == 0 {
				enter(max(1, tok.Prev.Position.Column), false)
			}
			top := &open[len(open)-1]
			top.keys++
			top.path = len(tok.Prev.Value)
			if len(open) > 1 {
				top.path += open[len(open)-2].path
			}
			if top.keys > maxKeys {
				return problemAt(line, "a map has more than %d keys; split the task", maxKeys)
			}
			if top.path > maxPath {
				return problemAt(line, "a key is too long; if this is text, put it in quotes")
			}
		}
		if ended {
			return secondDocument(line)
		}
		content = content || len(open) > 1
		if len(open)-1 > MaxDepth {
			return tooDeep(line)
		}
	}
	return nil
}

// cutsText reports whether a comment is more likely the end of an unquoted
// text, as in `value: Fixes #12`.
func cutsText(comment *token.Token) bool {
	prev := comment.Prev
	return prev != nil && prev.Type == token.StringType && prev.Position.Line == comment.Position.Line &&
		strings.TrimLeft(comment.Value, "#") != "" && !strings.ContainsAny(strings.TrimLeft(comment.Value, "#")[:1], " \t")
}

// badEscape finds \x, \u or \U without its digits in double quotes, as in a
// Windows path. The library would turn the next letters into one character.
var badEscape = regexp.MustCompile(`^(?:[^"'#]|'[^']*'|"(?:[^"\\]|\\.)*")*"(?:[^"\\]|\\.)*\\` +
	`(?:x[[:xdigit:]]?|u[[:xdigit:]]{0,3}|U[[:xdigit:]]{0,7})[^[:xdigit:]]`)

var (
	oddIndent  = regexp.MustCompile(`^ *[\t\x{a0}\x{3000}]`)
	colonValue = regexp.MustCompile(`^[\s-]*\w+:\s+[^\s"'{\[].*:(\s|$)`)
	oddValue   = regexp.MustCompile("^[\\s-]*\\w+:\\s+[@`%*&!|>,?-]")
	quotedPart = regexp.MustCompile(`^[\s-]*\w+:\s+("[^"]*"|'[^']*')\s*[^\s#]`)
)

// explain words a syntax error for the author. The library's message is only
// a clue, since it can quote the file, and so a secret.
func explain(lines []string, line int, clue string) error {
	var source string
	if line >= 1 && line <= len(lines) {
		source = lines[line-1]
	}
	has := func(s string) bool { return strings.Contains(clue, s) }
	hint := "check the indentation, since the keys of one map line up, and put text that holds punctuation in quotes"
	switch {
	case has("escape"), has("surrogate"):
		hint = `in double quotes a backslash starts an escape; double it, or use single quotes, as in 'C:\files'`
	case has("end character of"):
		hint = "a quote is never closed; close it"
	case has("tab character"), oddIndent.MatchString(source):
		hint = "the line is indented with a tab or a special space; use ordinary spaces"
	case strings.HasPrefix(source, "```"):
		hint = "there is text around the Markdown fence; keep only the contract"
	case has("'}'"), has("']'"), has("flow map"):
		hint = "a bracket is not closed or a comma is missing; within { } and [ ], put text that holds punctuation in quotes"
	case colonValue.MatchString(source):
		hint = `a value holds a colon; put it in quotes, as in "Note: done", or start the second key on its own line`
	case oddValue.MatchString(source):
		hint = "a value starts with a sign that YAML reserves; put it in quotes"
	case quotedPart.MatchString(source):
		hint = "text goes on after its closing quote; put the whole value in the other kind of quotes"
	}
	return syntaxError{Problem{Line: line, Message: "not valid YAML: " + hint}}
}
