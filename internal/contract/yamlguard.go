package contract

import (
	"regexp"
	"strings"

	"github.com/goccy/go-yaml/token"
)

// The YAML library's time or memory grows with the square of each of these,
// so they are bounded before it runs.
const (
	maxKeys    = 2000 // in one map
	maxEmpty   = 2000 // keys and items without a value
	maxPath    = 1000 // bytes in the keys that lead to a value
	maxRescans = 50_000_000
)

// A syntaxError is text that is not YAML, as opposed to YAML that is refused.
type syntaxError struct{ Problem }

var longAngles = strings.Repeat("<", 500)

// checkLines bounds what the scanner reads again: the line for each tab, a
// block of text for each blank line that ends it, and a run of < for each <.
func checkLines(lines []string, size int) error {
	tabWork, blanks := 0, 0
	for i, line := range lines {
		if tabWork += strings.Count(line, "\t") * len(line); tabWork > maxRescans {
			return problemAt(i+1, `too many tabs in a long line; write them as \t inside double quotes`)
		}
		if blanks++; strings.Trim(line, " \t") != "" {
			blanks = 0
		}
		if blanks*size > maxRescans {
			return problemAt(i+1, "too many blank lines in a row; remove some")
		}
		if strings.Contains(line, longAngles) {
			return problemAt(i+1, "too many < in a row for YAML; write the contract as JSON")
		}
	}
	return nil
}

// checkTokens refuses what would cost the parser too much, and what it would
// read as something that the author did not mean.
func checkTokens(tokens token.Tokens, lines []string) error {
	if len(tokens) > 2*maxNodes {
		return tooLarge(0)
	}
	var (
		o              = outline{open: []level{{column: -1}}}
		content, ended bool
		escapesChecked int
	)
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
		case token.SingleQuoteType, token.InvalidType:
		default:
			if losesTab(tok) {
				return problemAt(line, `there is a tab inside unquoted text; put the text in quotes, or use a space`)
			}
		}
		if ended {
			return secondDocument(line)
		}
		o.follow(tok)
		content = content || len(o.open) > 1
		switch {
		case len(o.open)-1 > MaxDepth:
			return tooDeep(line)
		case o.top().keys > maxKeys:
			return problemAt(line, "a map has more than %d keys; split the task", maxKeys)
		case o.top().path > maxPath:
			return problemAt(line, "a key is too long; if this is text, put it in quotes")
		case o.empty > maxEmpty:
			return problemAt(line, "more than %d keys or items have no value; is this file a contract?", maxEmpty)
		}
	}
	return nil
}

// An outline follows the nesting of tokens without building anything.
type outline struct {
	open     []level
	brackets int
	empty    int
}

// A level is an open list or map.
type level struct {
	column int // 0 for one in brackets
	list   bool
	keys   int
	path   int // the length of the keys above it and of its current one
}

func (o *outline) top() *level { return &o.open[len(o.open)-1] }

func (o *outline) pop() { o.open = o.open[:len(o.open)-1] }

func (o *outline) follow(tok *token.Token) {
	next := tok.Next
	for next != nil && next.Type == token.CommentType {
		next = next.Next
	}
	switch tok.Type {
	case token.MappingStartType, token.SequenceStartType:
		o.brackets++
		o.open = append(o.open, level{list: tok.Type == token.SequenceStartType, path: o.top().path})
	case token.MappingEndType, token.SequenceEndType:
		if o.brackets > 0 {
			for o.top().column != 0 {
				o.pop()
			}
			o.pop()
			o.brackets--
		}
		return
	case token.SequenceEntryType, token.MappingKeyType:
		o.enter(tok.Position.Column, true)
	case token.MappingValueType:
		if tok.Prev == nil {
			return
		}
		if o.brackets == 0 {
			o.enter(tok.Prev.Position.Column, false)
		}
		o.top().keys++
		o.top().path = o.open[len(o.open)-2].path + len(tok.Prev.Value)
	default:
		// A key without even a colon, as in {a, b}.
		if o.brackets > 0 && !o.top().list && endsEntry(next) &&
			(tok.Prev.Type == token.MappingStartType || tok.Prev.Type == token.CollectEntryType) {
			o.empty++
		}
		return
	}
	if tok.Type == token.MappingStartType || tok.Type == token.SequenceStartType || next == nil {
		return
	}
	if endsEntry(next) || next.Position.Line > tok.Position.Line && next.Position.Column <= o.top().column {
		o.empty++
	}
}

func endsEntry(tok *token.Token) bool {
	return tok != nil && (tok.Type == token.CollectEntryType || tok.Type == token.MappingEndType)
}

// enter moves to the list or map whose entries start in a column.
func (o *outline) enter(column int, list bool) {
	column = max(column, 1)
	// A list may stand in the column of its key.
	for o.brackets == 0 && (o.top().column > column || o.top().column == column && o.top().list && !list) {
		o.pop()
	}
	if top := o.top(); top.column != column || top.list != list {
		o.open = append(o.open, level{column: column, list: list, path: top.path})
	}
}

var innerTab = regexp.MustCompile(`\S *\t[ \t]*\S`)

// losesTab reports whether the library dropped a tab between two words.
func losesTab(tok *token.Token) bool {
	return strings.Contains(tok.Origin, "\t") && !strings.Contains(tok.Value, "\t") && innerTab.MatchString(tok.Origin)
}

// cutsText reports whether a comment is more likely the end of an unquoted
// text, as in `value: Fixes #12`.
func cutsText(comment *token.Token) bool {
	prev := comment.Prev
	text := strings.TrimLeft(comment.Value, "#")
	return prev != nil && prev.Type == token.StringType && prev.Position.Line == comment.Position.Line &&
		text != "" && text[0] != ' ' && text[0] != '\t'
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
		source = unmask.Replace(lines[line-1])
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
	case strings.Contains(source, ":\u00a0"), strings.Contains(source, "-\u00a0"):
		hint = "a no-break space follows the colon or dash, as in text copied from a web page; use an ordinary space"
	case strings.HasPrefix(source, "```"):
		hint = "there is text around the Markdown fence; keep only the contract"
	case has("'}'"), has("']'"), has("flow map"):
		hint = "a bracket is not closed or a comma is missing; within { } and [ ], put text that holds punctuation or spans lines in quotes"
	case colonValue.MatchString(source):
		hint = `a value holds a colon; put it in quotes, as in "Note: done", or start the second key on its own line`
	case oddValue.MatchString(source):
		hint = "a value starts with a sign that YAML reserves; put it in quotes"
	case quotedPart.MatchString(source):
		hint = "text goes on after its closing quote; put the whole value in the other kind of quotes"
	}
	return syntaxError{Problem{Line: line, Message: "not valid YAML: " + hint}}
}
