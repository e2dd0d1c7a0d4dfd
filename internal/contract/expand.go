package contract

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// NameRule says what validName accepts.
const NameRule = "use letters, digits, _, - and ., without spaces or braces"

const namePattern = `[\pL\pN_][\pL\pM\pN_.-]*`

// cellPattern is a loop's item and a column, whose header may have spaces and signs in it.
const cellPattern = Item + `\.[^{}"\\\n]*[^{}"\\\s]`

var (
	ValidName   = regexp.MustCompile(`^` + namePattern + `$`)
	Placeholder = regexp.MustCompile(`\{\{ *(` + namePattern + `|` + cellPattern + `) *\}\}`)
)

func HasPlaceholder(text string) bool { return Placeholder.MatchString(text) }

// A Lookup returns the text of an input or of an earlier read.
type Lookup func(name string) (string, bool)

// MissingInput is the error for a {{name}} that has no usable text.
type MissingInput struct {
	Name string
	// Empty means that the name has a text, but a blank one, which would leave
	// a target that matches anything or a condition that always holds.
	Empty bool
}

func (e *MissingInput) Error() string {
	if e.Empty {
		return fmt.Sprintf("{{%s}} is empty, and is used where some text is needed", e.Name)
	}
	return fmt.Sprintf("{{%s}} has no value", e.Name)
}

// Expand replaces each {{name}} with its text, which is not expanded again.
// The error is a [*MissingInput].
func Expand(text string, lookup Lookup) (string, error) {
	x := expander{lookup: lookup}
	if text = x.text(text); x.err != nil {
		return "", x.err
	}
	return text, nil
}

// Expand returns a deep copy of the step with every {{name}} replaced.
// The error is a [*MissingInput].
func (s Step) Expand(lookup Lookup) (Step, error) {
	x := expander{lookup: lookup}
	s.If = x.conditions(s.If)
	s.Target, s.In, s.To = x.target(s.Target), x.target(s.In), x.target(s.To)
	s.Next, s.Where, s.Path = x.target(s.Next), x.conditions(s.Where), x.path(s.Path)
	switch s.Op {
	case Goto, NewTab:
		s.Arg = x.address(s.Arg)
	case Screenshot, Export, Logs:
		s.Arg = x.path(s.Arg)
	default:
		s.Arg = x.words(s.Arg)
	}
	s.Place = through(s.Place, x.place)
	if s.Op == Upload {
		s.Values = mapped(s.Values, x.path)
	} else {
		s.Values = mapped(s.Values, x.text)
	}
	s.Allow = mapped(s.Allow, func(p Permit) Permit { return Permit{x.text(p.Name), x.text(p.URL)} })
	s.Until, s.Expect = x.conditions(s.Until), x.conditions(s.Expect)
	s.Dialog = through(s.Dialog, func(d Dialog) Dialog {
		return Dialog{Accept: d.Accept, Text: through(d.Text, x.text)}
	})
	if x.err != nil {
		return Step{}, x.err
	}
	return s, nil
}

// ExpandAll returns a deep copy of the conditions with every {{name}} replaced.
// The error is a [*MissingInput].
func ExpandAll(cs []Condition, lookup Lookup) ([]Condition, error) {
	x := expander{lookup: lookup}
	if cs = x.conditions(cs); x.err != nil {
		return nil, x.err
	}
	return cs, nil
}

// An expander keeps its first error.
type expander struct {
	lookup Lookup
	err    error
}

// replace passes each substituted text through escape, with what precedes and follows it.
func (x *expander) replace(text string, escape func(before, value, after string) string) string {
	if x.err != nil || !strings.Contains(text, "{{") {
		return text
	}
	var b strings.Builder
	done := 0
	for _, m := range Placeholder.FindAllStringSubmatchIndex(text, -1) {
		name := text[m[2]:m[3]]
		value, ok := "", false
		if x.lookup != nil {
			value, ok = x.lookup(name)
		}
		if !ok {
			x.err = &MissingInput{Name: name}
			return text
		}
		b.WriteString(text[done:m[0]])
		b.WriteString(escape(b.String(), value, text[m[1]:]))
		done = m[1]
	}
	return b.String() + text[done:]
}

func (x *expander) text(text string) string {
	return x.replace(text, func(_, value, _ string) string { return value })
}

// words expands text that must not come out blank.
func (x *expander) words(text string) string { return x.nonBlank(text, x.text(text)) }

func (x *expander) nonBlank(text, expanded string) string {
	if x.err == nil && expanded != text && Blank(expanded) {
		x.err = &MissingInput{Name: Placeholder.FindStringSubmatch(text)[1], Empty: true}
	}
	return expanded
}

func (x *expander) target(t *Target) *Target {
	return through(t, func(t Target) Target {
		t.Text, t.Name, t.Describe = x.words(t.Text), x.words(t.Name), x.words(t.Describe)
		t.ID, t.Ref, t.See = x.words(t.ID), x.words(t.Ref), x.words(t.See)
		t.Frame, t.Otherwise = x.words(t.Frame), x.words(t.Otherwise)
		if HasPlaceholder(t.Role) {
			t.Role, _ = CanonicalRole(x.words(t.Role))
		}
		t.CSS = x.nonBlank(t.CSS, x.replace(t.CSS, EscapeCSS))
		t.Within = x.target(t.Within)
		return t
	})
}

func (x *expander) conditions(cs []Condition) []Condition { return mapped(cs, x.condition) }

func (x *expander) condition(c Condition) Condition {
	text := x.words
	if c.Exact {
		text = x.text // to be empty proves something
	}
	c.Text, c.URL, c.Title = through(c.Text, text), through(c.URL, x.words), through(c.Title, x.words)
	c.URLPath, c.URLUnder, c.Tabs = through(c.URLPath, x.words), through(c.URLUnder, x.words), through(c.Tabs, same)
	c.URLQuery = maps.Clone(c.URLQuery)
	for _, name := range slices.Sorted(maps.Keys(c.URLQuery)) {
		c.URLQuery[name] = x.text(c.URLQuery[name])
	}
	c.File, c.Value, c.See = through(c.File, x.path), through(c.Value, x.text), through(c.See, x.words)
	c.Exists, c.Absent, c.In = x.target(c.Exists), x.target(c.Absent), x.target(c.In)
	c.Checked, c.Count, c.Errors = through(c.Checked, same), through(c.Count, same), through(c.Errors, same)
	c.Not, c.Any = through(c.Not, x.condition), x.conditions(c.Any)
	return c
}

// EscapeCSS escapes value so that it is text both in a name and between quotes.
func EscapeCSS(before, value, _ string) string {
	// The number of :nth-child({{n}}) must not be escaped.
	if strings.HasSuffix(before, "(") && strings.Trim(value, "0123456789") == "" {
		return value
	}
	var b strings.Builder
	for i, c := range value {
		digit := c >= '0' && c <= '9'
		switch {
		case c < ' ', c == 0x7f, digit && i == 0:
			fmt.Fprintf(&b, `\%x `, c)
		case digit, c >= 0x80, c == '_', c == '-' && i > 0, c >= 'a' && c <= 'z', c >= 'A' && c <= 'Z':
			b.WriteRune(c)
		default:
			b.WriteByte('\\')
			b.WriteRune(c)
		}
	}
	return b.String()
}

func same[T any](v T) T { return v }

// through returns a new pointer to f of what p points to, or nil.
func through[T any](p *T, f func(T) T) *T {
	if p == nil {
		return nil
	}
	return new(f(*p))
}

func mapped[T, U any](list []T, f func(T) U) []U {
	if list == nil {
		return nil
	}
	out := make([]U, len(list))
	for i, v := range list {
		out[i] = f(v)
	}
	return out
}

// Blank reports whether the text shows nothing.
func Blank(text string) bool {
	return !strings.ContainsFunc(text, func(c rune) bool { return !unicode.IsSpace(c) && !unicode.Is(unicode.Cf, c) })
}
