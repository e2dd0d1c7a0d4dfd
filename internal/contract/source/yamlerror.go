package source

import (
	"cmp"
	"errors"
	"regexp"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v4"

	"github.com/errand-gui/errand/internal/contract"
)

// A syntaxError is text that is not YAML, as opposed to YAML that is refused.
type syntaxError struct{ contract.Problem }

var (
	tightColon = regexp.MustCompile(`[{,]\s*\w+:[{\[]`)
	oddIndent  = regexp.MustCompile(`^ *[\t\x{a0}\x{3000}]`)
	colonValue = regexp.MustCompile(`^[\s-]*\w+:\s+[^\s"'{\[].*:(\s|$)`)
	oddValue   = regexp.MustCompile("^[\\s-]*\\w+:\\s+[@`%*&!|>,?-]|: -[,}]")
	quotedPart = regexp.MustCompile(`^[\s-]*\w+:\s+("[^"]*"|'[^']*')\s*[^\s#]`)
)

// explain words a syntax error for the author. The library's message is only
// a clue, since it can quote the file, and so a secret.
func explain(text string, err error) error {
	failure, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		failure = &yaml.LoadError{Message: err.Error()}
	}
	has := func(s string) bool { return strings.Contains(failure.ContextMsg+" "+failure.Message, s) }
	line, lines, source := failure.Mark.Line, strings.Split(text, "\n"), ""
	if has("flow") || has("quoted scalar") || has("simple key") {
		line = cmp.Or(failure.ContextMark.Line, line) // it was noticed only later
	} else if has("control characters") {
		line = lineOf([]byte(text), strings.IndexFunc(text, func(c rune) bool { return unicode.IsControl(c) && c != '\n' && c != '\t' || c == 0xfffe || c == 0xffff })+1)
	}
	// A key without its space reads as text, which only the next line shows to be wrong.
	if line >= 2 && line <= len(lines) && strings.Contains(lines[line-2], ":\u00a0") {
		line--
	}
	if line >= 1 && line <= len(lines) {
		source = unmask.Replace(lines[line-1])
	}
	hint := "check the indentation, since the keys of one map line up, and put text that holds punctuation in quotes"
	switch {
	case has("depth"):
		return tooDeep(line)
	case has("alias"), has("unknown anchor"):
		return strayAlias(line)
	case has("control characters"):
		hint = `the text holds a control character; remove it, or write it in double quotes as an escape, such as "\x1b"`
	case has("Unicode character escape"):
		hint = `YAML has no escapes in pairs; write the character itself, or one escape such as \U0001F600`
	case has("comment without"):
		hint = "a comment needs a space before its #"
	case has("escape"), has("hexadecimal"):
		hint = `in double quotes a backslash starts an escape; double it, or use single quotes, as in 'C:\files'`
	case has("quoted scalar"):
		hint = "a quote is never closed; close it"
	case has("tab character"), oddIndent.MatchString(source):
		hint = "the line is indented with a tab or a special space; use ordinary spaces"
	case strings.Contains(source, ":\u00a0"), strings.Contains(source, "-\u00a0"):
		hint = "a no-break space follows the colon or dash, as in text copied from a web page; use an ordinary space"
	case strings.HasPrefix(source, "```"):
		hint = "there is text around the Markdown fence; keep only the contract"
	case tightColon.MatchString(source):
		hint = "put a space after the colon"
	case has("'}'"), has("']'"), has("flow"):
		hint = "a bracket is not closed or a comma is missing; within { } and [ ], put text that holds punctuation or spans lines in quotes"
	case colonValue.MatchString(source):
		hint = `a value holds a colon; put it in quotes, as in "Note: done", or start the second key on its own line`
	case oddValue.MatchString(source):
		hint = "a value starts with a sign that YAML reserves; put it in quotes"
	case quotedPart.MatchString(source):
		hint = "text goes on after its closing quote; put the whole value in the other kind of quotes"
	}
	return syntaxError{contract.Problem{Line: line, Message: "not valid YAML: " + hint}}
}
