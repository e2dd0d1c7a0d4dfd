package contract

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

const maxProblems = 100

// A reader turns a tree into a contract, and goes on after a mistake.
type reader struct {
	file     string
	problems Problems
	// names is what {{name}} may stand for at this point; nil allows any.
	names map[string]bool
	// reads holds the name of every read, to explain one that is used too early.
	reads    map[string]bool
	inputs   map[string]bool
	ids      map[string]int
	secrets  []string
	literals []literal
}

// A value is a node with the place where it was found.
type value struct {
	*node
	path string
	key  string
	line int
}

func (v value) child(e entry) value {
	path := e.key
	if v.path != "" {
		path = v.path + "." + e.key
	}
	return value{e.value, path, e.key, e.line}
}

// list returns a list's items, or else the value as the only item.
func (v value) list() []value {
	if v.kind != listNode {
		return []value{v}
	}
	items := make([]value, len(v.items))
	for i, n := range v.items {
		items[i] = value{n, v.path + "[" + strconv.Itoa(i+1) + "]", v.key, n.line}
	}
	return items
}

func (v value) has(key string) bool {
	return slices.ContainsFunc(v.entries, func(e entry) bool { return e.key == key })
}

func (r *reader) fail(v value, format string, args ...any) {
	if !r.full() {
		r.problems = append(r.problems, Problem{r.file, v.line, v.path, fmt.Sprintf(format, args...)})
	}
}

func (r *reader) full() bool { return len(r.problems) > maxProblems }

// refuse reports an error that ends the reading.
func refuse(file string, err error) error {
	p := Problem{Message: err.Error()}
	errors.As(err, &p)
	p.File = file
	return Problems{p}
}

func (r *reader) err() error {
	if len(r.problems) == 0 {
		return nil
	}
	slices.SortStableFunc(r.problems, func(a, b Problem) int { return cmp.Compare(a.Line, b.Line) })
	if r.full() {
		r.problems[maxProblems] = Problem{File: r.file, Message: "there are more mistakes; mend these first"}
	}
	return r.problems
}

// redact hides secret inputs that the contract repeats elsewhere.
func (r *reader) redact(text string) string {
	for _, secret := range r.secrets {
		text = strings.ReplaceAll(text, secret, "[secret]")
	}
	return text
}

// clip makes text from the file fit in a message of one line.
func (r *reader) clip(text string) string {
	if r.full() {
		return ""
	}
	const most = 60
	runes := []rune(r.redact(text))
	if len(runes) > most {
		runes = append(runes[:most], '…')
	}
	for i, c := range runes {
		if !unicode.IsGraphic(c) {
			runes[i] = unicode.ReplacementChar
		}
	}
	return string(runes)
}

func (r *reader) show(text string) string { return "`" + r.clip(text) + "`" }

// wrongType never quotes the value, which may be a secret.
func (r *reader) wrongType(v value, want string) {
	switch v.kind {
	case emptyNode:
		r.fail(v, "no value; write %s (in quotes if it starts with # or &)", want)
	case nullNode:
		r.fail(v, "expected %s, not null", want)
	case listNode:
		r.fail(v, "expected %s, not a list (put text that starts with [ in quotes)", want)
	case mapNode:
		r.fail(v, "expected %s, not a map (put text that holds a colon or starts with { in quotes)", want)
	default:
		r.fail(v, "expected %s", want)
	}
}

// A shape is a kind of map.
type shape struct {
	what  string // for messages: "expected …"
	keys  []string
	hints map[string]string // for keys that other tools have: a key of ours, or advice
	// private keeps unknown keys out of messages: in {value: a,b} the end of
	// a secret reads as a key.
	private bool
}

// fields returns a map's known keys in order. It is not clean if the value is
// no map or has an unknown key, which may well be the one that seems missing.
func (r *reader) fields(v value, s shape) (fields []value, clean bool) {
	if v.kind != mapNode {
		r.wrongType(v, s.what)
		return nil, false
	}
	clean = true
	first := map[string]int{}
	fields = make([]value, 0, min(len(v.entries), len(s.keys)))
	for _, e := range v.entries {
		if !slices.Contains(s.keys, e.key) {
			r.unknownKey(v, e, s)
			clean = false
			continue
		}
		f := v.child(e)
		if line, twice := first[e.key]; twice {
			r.fail(f, "`%s` is given twice, first on line %d; remove one%s", e.key, line, dashHint(e.key))
			continue
		}
		first[e.key] = e.line
		if f.kind != nullNode && (!f.isNull() || spellsNull(e.key)) {
			fields = append(fields, f)
		}
	}
	return fields, clean
}

func dashHint(key string) string {
	if isOp(key) || key == "text" {
		return ", or start a new list item with `- `"
	}
	return ""
}

// spellsNull reports whether YAML's null is a word for this key, as it is
// wherever a page's text is meant. Elsewhere it leaves the key out.
func spellsNull(key string) bool {
	switch key {
	case "value", "text", "title", "url", "name", "accept", "within", "exists", "absent":
		return true
	}
	return isOp(key)
}

func (r *reader) unknownKey(v value, e entry, s shape) {
	if r.full() {
		return
	}
	advice := s.hints[strings.ToLower(e.key)]
	if advice == "" {
		advice = nearest(e.key, s.keys)
	}
	if s.private && (advice == "" || strings.Contains(e.key, ":")) {
		v.line = e.line
		r.fail(v, "unknown key; use %s, with a space after the colon, and put a value that holds a comma in quotes", choices(s.keys))
		return
	}
	switch {
	case slices.Contains(s.keys, advice):
		advice = "did you mean `" + advice + "`?"
	case advice != "":
	case e.value.kind == emptyNode && strings.Contains(e.key, ":"):
		advice = "put a space after the colon"
	case e.value.kind == emptyNode && len(v.entries) > 1 && e.line == v.entries[0].line:
		advice = "within { }, put text that holds a comma in quotes"
	default:
		advice = "use " + choices(s.keys)
	}
	e.key = r.clip(e.key)
	r.fail(v.child(e), "unknown key `%s`; %s", e.key, advice)
}

func (r *reader) text(v value) (string, bool) {
	if v.kind != scalarNode {
		r.wrongType(v, "text")
		return "", false
	}
	return v.text, true
}

// words reads text that must say something.
func (r *reader) words(v value, want string) (string, bool) {
	if v.kind != scalarNode {
		r.wrongType(v, want)
		return "", false
	}
	if blank(v.text) {
		r.fail(v, "the text is empty; write %s", want)
		return "", false
	}
	return v.text, true
}

func blank(text string) bool {
	return !strings.ContainsFunc(text, func(c rune) bool { return !unicode.IsSpace(c) && !unicode.Is(unicode.Cf, c) })
}

// template reads words in which {{name}} is substituted.
func (r *reader) template(v value, want string) (string, bool) {
	text, ok := r.words(v, want)
	r.checkNames(v, text)
	return text, ok
}

// fixed reads words in which it is not.
func (r *reader) fixed(v value, want string) (string, bool) {
	text, ok := r.words(v, want)
	if hasPlaceholder(text) {
		r.fail(v, "{{name}} is not substituted here; write %s out", want)
		return "", false
	}
	return text, ok
}

func (r *reader) checkNames(v value, text string) {
	if r.names == nil || !strings.Contains(text, "{{") {
		return
	}
	reported := map[string]bool{}
	for _, m := range placeholder.FindAllStringSubmatch(text, -1) {
		name := m[1]
		if r.names[name] || reported[name] || r.full() {
			continue
		}
		reported[name] = true
		advice := "declare it under `inputs` (to enter the braces themselves, make the whole text an input)"
		if r.reads[name] {
			advice = "it is read too late: only later steps and `success` can use it"
		} else if near := nearest(name, sortedKeys(r.names)); near != "" {
			advice = "did you mean `{{" + near + "}}`?"
		}
		r.fail(v, "`{{%s}}` is neither an input nor an earlier read; %s", r.clip(name), advice)
	}
}

func (r *reader) boolean(v value) bool {
	if v.kind == scalarNode {
		switch strings.ToLower(v.text) {
		case "true", "yes", "on":
			return true
		case "false", "no", "off":
			return false
		}
	}
	r.wrongType(v, "true or false")
	return false
}

// isBool reports whether v is true or false without quotes.
func (v value) isBool() bool {
	return v.bare && (strings.EqualFold(v.text, "true") || strings.EqualFold(v.text, "false"))
}

func (r *reader) number(v value, least int) int {
	n, err := strconv.ParseInt(strings.TrimSuffix(v.text, ".0"), 10, 32)
	if err != nil || int(n) < least {
		r.wrongType(v, fmt.Sprintf("a whole number from %d", least))
		return least
	}
	return int(n)
}

// oneOf reads one of a few words, whatever its case.
func oneOf[T ~string](r *reader, v value, what string, among []T, hints map[string]string) T {
	text, ok := r.words(v, "an "+what)
	word := T(strings.ToLower(text))
	if !ok || slices.Contains(among, word) {
		return word
	}
	near := T(hints[string(word)])
	if !slices.Contains(among, near) {
		near = nearest(text, among)
	}
	if near != "" {
		r.fail(v, "unknown %s %s; did you mean `%s`?", what, r.show(text), near)
	} else {
		r.fail(v, "unknown %s %s; use %s", what, r.show(text), choices(among))
	}
	return ""
}
