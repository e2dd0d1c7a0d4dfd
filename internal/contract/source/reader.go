package source

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/suggest"
)

type Literal struct {
	At  Value
	Use contract.Use
}

// ProblemAt is a mistake that ends the reading of a file.
func ProblemAt(line int, format string, args ...any) error {
	return contract.Problem{Line: line, Message: fmt.Sprintf(format, args...)}
}

const MaxProblems = 100

// A Reader turns a tree into a contract, and goes on after a mistake.
type Reader struct {
	File     string
	Problems contract.Problems
	// names is what {{name}} may stand for at this point; nil allows any.
	Names map[string]bool
	// reads holds the name of every read, to explain one that is used too early.
	Reads    map[string]bool
	Inputs   map[string]bool
	ids      map[string]int
	Secrets  []string
	Literals []Literal
	// InLoop is set among the steps of a for_each, and Including is the parser's way to other files.
	InLoop    bool
	Including any
}

// A Value is a node with the place where it was found.
type Value struct {
	*Node
	Path string
	Key  string
	Line int
}

func (v Value) Child(e Entry) Value {
	path := e.Key
	if v.Path != "" {
		path = v.Path + "." + e.Key
	}
	return Value{Node: e.Value, Path: path, Key: e.Key, Line: e.Line}
}

// List returns a list's items, or else the value as the only item.
func (v Value) List() []Value {
	if v.Kind != ListNode {
		return []Value{v}
	}
	items := make([]Value, len(v.Items))
	for i, n := range v.Items {
		items[i] = Value{n, v.Path + "[" + strconv.Itoa(i+1) + "]", v.Key, n.Line}
	}
	return items
}

func (v Value) Has(key string) bool {
	return slices.ContainsFunc(v.Entries, func(e Entry) bool { return e.Key == key })
}

func (r *Reader) Fail(v Value, format string, args ...any) {
	if !r.full() {
		r.Problems = append(r.Problems, contract.Problem{File: r.File, Line: v.Line, Key: v.Path, Message: fmt.Sprintf(format, args...)})
	}
}

func (r *Reader) full() bool { return len(r.Problems) > MaxProblems }

// Refuse reports an error that ends the reading.
func Refuse(file string, err error) error {
	p := contract.Problem{Message: err.Error()}
	errors.As(err, &p)
	p.File = file
	return contract.Problems{p}
}

func (r *Reader) Err() error {
	if len(r.Problems) == 0 {
		return nil
	}
	slices.SortStableFunc(r.Problems, func(a, b contract.Problem) int { return cmp.Compare(a.Line, b.Line) })
	if r.full() {
		r.Problems[MaxProblems] = contract.Problem{File: r.File, Message: "there are more mistakes; mend these first"}
	}
	return r.Problems
}

// Redact hides secret inputs that the contract repeats elsewhere.
func (r *Reader) Redact(text string) string {
	for _, secret := range r.Secrets {
		text = strings.ReplaceAll(text, secret, "[secret]")
	}
	return text
}

// Clip makes text from the file fit in a message of one line.
func (r *Reader) Clip(text string) string {
	if r.full() {
		return ""
	}
	const most = 60
	runes := []rune(r.Redact(text))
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

func (r *Reader) Show(text string) string { return "`" + r.Clip(text) + "`" }

// WrongType never quotes the value, which may be a secret.
func (r *Reader) WrongType(v Value, want string) {
	switch v.Kind {
	case EmptyNode:
		r.Fail(v, "no value; write %s (in quotes if it starts with # or &)", want)
	case nullNode:
		r.Fail(v, "expected %s, not null", want)
	case ListNode:
		r.Fail(v, "expected %s, not a list (put text that starts with [ in quotes)", want)
	case MapNode:
		r.Fail(v, "expected %s, not a map (put text that holds a colon or starts with { in quotes)", want)
	default:
		r.Fail(v, "expected %s", want)
	}
}

// A Shape is a kind of map.
type Shape struct {
	What  string // for messages: "expected …"
	Keys  []string
	Hints map[string]string // for keys that other tools have: a key of ours, or advice
	// private keeps unknown keys out of messages: in {value: a,b} the end of
	// a secret reads as a key.
	Private bool
}

// Fields returns a map's known keys in order. It is not clean if the value is
// no map or has an unknown key, which may well be the one that seems missing.
func (r *Reader) Fields(v Value, s Shape) (fields []Value, clean bool) {
	if v.Kind != MapNode {
		r.WrongType(v, s.What)
		return nil, false
	}
	clean = true
	first := map[string]int{}
	fields = make([]Value, 0, min(len(v.Entries), len(s.Keys)))
	for _, e := range v.Entries {
		if !slices.Contains(s.Keys, e.Key) {
			r.unknownKey(v, e, s)
			clean = false
			continue
		}
		f := v.Child(e)
		if line, twice := first[e.Key]; twice {
			r.Fail(f, "`%s` is given twice, first on line %d; remove one%s", e.Key, line, dashHint(e.Key))
			continue
		}
		first[e.Key] = e.Line
		if f.Kind != nullNode && (!f.IsNull() || spellsNull(e.Key)) {
			fields = append(fields, f)
		}
	}
	return fields, clean
}

func dashHint(key string) string {
	if contract.IsOp(key) || key == "text" {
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
	return contract.IsOp(key)
}

// mostKeysListed is how many keys a message may offer.
const mostKeysListed = 8

func (r *Reader) unknownKey(v Value, e Entry, s Shape) {
	if r.full() {
		return
	}
	advice := s.Hints[strings.ToLower(e.Key)]
	if advice == "" {
		advice = suggest.Nearest(e.Key, s.Keys)
	}
	if s.Private && (advice == "" || strings.Contains(e.Key, ":")) {
		v.Line = e.Line
		r.Fail(v, "unknown key; use %s, with a space after the colon, and put a value that holds a comma in quotes", suggest.Choices(s.Keys))
		return
	}
	switch {
	case slices.Contains(s.Keys, advice):
		advice = "did you mean `" + advice + "`?"
	case advice != "":
	case e.Value.Kind == EmptyNode && strings.Contains(e.Key, ":"):
		advice = "put a space after the colon"
	case e.Value.Kind == EmptyNode && len(v.Entries) > 1 && e.Line == v.Entries[0].Line:
		advice = "within { }, put text that holds a comma in quotes"
	case len(s.Keys) > mostKeysListed:
		advice = "the nearest are " + suggest.Choices(suggest.Few(e.Key, s.Keys)) + "; `errand schema` has them all"
	default:
		advice = "use " + suggest.Choices(s.Keys)
	}
	e.Key = r.Clip(e.Key)
	r.Fail(v.Child(e), "unknown key `%s`; %s", e.Key, advice)
}

func (r *Reader) Text(v Value) (string, bool) {
	if v.Kind != ScalarNode {
		r.WrongType(v, "text")
		return "", false
	}
	return v.Text, true
}

// Words reads text that must say something.
func (r *Reader) Words(v Value, want string) (string, bool) {
	if v.Kind != ScalarNode {
		r.WrongType(v, want)
		return "", false
	}
	if contract.Blank(v.Text) {
		r.Fail(v, "the text is empty; write %s", want)
		return "", false
	}
	return v.Text, true
}

// Template reads words in which {{name}} is substituted.
func (r *Reader) Template(v Value, want string) (string, bool) {
	text, ok := r.Words(v, want)
	r.CheckNames(v, text)
	return text, ok
}

// Fixed reads words in which it is not.
func (r *Reader) Fixed(v Value, want string) (string, bool) {
	text, ok := r.Words(v, want)
	if contract.HasPlaceholder(text) {
		r.Fail(v, "{{name}} is not substituted here; write %s out", want)
		return "", false
	}
	return text, ok
}

func (r *Reader) CheckNames(v Value, text string) {
	if r.Names == nil || !strings.Contains(text, "{{") {
		return
	}
	reported := map[string]bool{}
	for _, m := range contract.Placeholder.FindAllStringSubmatch(text, -1) {
		name := m[1]
		_, ofItem := contract.OfItem(name)
		if r.Names[name] || (ofItem && r.InLoop) || reported[name] || r.full() {
			continue
		}
		reported[name] = true
		advice := "declare it under `inputs` (to enter the braces themselves, make the whole text an input)"
		if r.Reads[name] {
			advice = "it is read too late: only later steps and `success` can use it"
		} else if ofItem {
			advice = "only the `steps` of a `for_each` have an item; or " + advice
		} else if near := suggest.Nearest(name, slices.Sorted(maps.Keys(r.Names))); near != "" {
			advice = "did you mean `{{" + near + "}}`?"
		}
		r.Fail(v, "`{{%s}}` is neither an input nor an earlier read; %s", r.Clip(name), advice)
	}
}

func (r *Reader) Boolean(v Value) bool {
	if v.Kind == ScalarNode {
		switch strings.ToLower(v.Text) {
		case "true", "yes", "on":
			return true
		case "false", "no", "off":
			return false
		}
	}
	r.WrongType(v, "true or false")
	return false
}

// IsBool reports whether v is true or false without quotes.
func (v Value) IsBool() bool {
	return v.Bare && (strings.EqualFold(v.Text, "true") || strings.EqualFold(v.Text, "false"))
}

func (r *Reader) Number(v Value, least int) int {
	n, err := strconv.ParseInt(strings.TrimSuffix(v.Text, ".0"), 10, 32)
	if err != nil || int(n) < least {
		r.WrongType(v, fmt.Sprintf("a whole number from %d", least))
		return least
	}
	return int(n)
}

// OneOf reads one of a few words, whatever its case.
func OneOf[T ~string](r *Reader, v Value, what string, among []T, hints map[string]string) T {
	text, ok := r.Words(v, "an "+what)
	word := T(strings.ToLower(text))
	if !ok || slices.Contains(among, word) {
		return word
	}
	near := T(hints[string(word)])
	if !slices.Contains(among, near) {
		near = suggest.Nearest(text, among)
	}
	if near != "" {
		r.Fail(v, "unknown %s %s; did you mean `%s`?", what, r.Show(text), near)
	} else {
		r.Fail(v, "unknown %s %s; use %s", what, r.Show(text), suggest.Choices(among))
	}
	return ""
}

func (v Value) IsNumber() bool {
	_, err := strconv.ParseFloat(v.Text, 64)
	return v.Bare && err == nil && strings.ContainsAny(v.Text, "0123456789")
}

// At is the value of a key, or an empty one in its place. That format's own reader ignores unknown keys.
func (v Value) At(key string) Value {
	for _, e := range v.Entries {
		if e.Key == key {
			return v.Child(e)
		}
	}
	return v.Child(Entry{key, v.Line, &Node{Kind: EmptyNode}})
}

// Note keeps a URL or a path for Options.Literal.
func (r *Reader) Note(v Value, use contract.Use, text string) {
	if !contract.HasPlaceholder(text) {
		v.Node = &Node{Text: text}
		r.Literals = append(r.Literals, Literal{v, use})
	}
}

func (r *Reader) StepID(v Value) string {
	id, ok := r.Words(v, "a name for the step")
	if !ok {
		return ""
	}
	if line, twice := r.ids[id]; twice {
		r.Fail(v, "the step on line %d has the id %s too; change one", line, r.Show(id))
		return id
	}
	if r.ids == nil {
		r.ids = map[string]int{}
	}
	r.ids[id] = v.Line
	return id
}
