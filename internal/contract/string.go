package contract

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// quote does not shorten: a secret that was cut could no longer be redacted.
func quote(text string) string { return strconv.QuoteToGraphic(text) }

// String returns the target as a caller could write it: "Save", or
// {name: Edit, within: dave}.
func (t Target) String() string {
	if t.isText() {
		return quote(t.Text)
	}
	return targetYAML(&t)
}

// String describes the condition in one line, such as: text "Saved".
func (c Condition) String() string {
	if c.Writes {
		return "the last change was written"
	}
	var parts []string
	add := func(format string, args ...any) { parts = append(parts, fmt.Sprintf(format, args...)) }
	text := func(key string, text *string) {
		if text != nil {
			add("%s %s", key, quote(*text))
		}
	}
	exactly := ""
	if c.Exact {
		exactly = " exactly"
	}
	text("text"+exactly, c.Text)
	text(strings.TrimSpace(cmp.Or(c.Attribute, "value")+" "+c.Compare), c.Value)
	if c.Checked != nil {
		add("checked %t", *c.Checked)
	}
	if c.Count != nil {
		add("count %d", *c.Count)
	}
	if c.In != nil {
		parts = []string{strings.Join(parts, " and ") + " in " + c.In.String()}
	}
	text("see", c.See)
	text("url"+exactly, c.URL)
	text("title"+exactly, c.Title)
	text("url_path", c.URLPath)
	text("url_under", c.URLUnder)
	for _, name := range slices.Sorted(maps.Keys(c.URLQuery)) {
		text("url_query", new(name+"="+c.URLQuery[name]))
	}
	if c.Tabs != nil {
		add("tabs %d", *c.Tabs)
	}
	if c.Errors != nil {
		add("errors %d", *c.Errors)
	}
	if c.Exists != nil {
		add("exists %s", c.Exists)
	}
	if c.Absent != nil {
		add("absent %s", c.Absent)
	}
	text("file", c.File)
	if c.Not != nil {
		if inner := c.Not.String(); strings.Contains(inner, " and ") {
			add("not (%s)", inner)
		} else {
			add("not %s", inner)
		}
	}
	if len(c.Any) > 0 {
		add("(%s)", strings.Join(mapped(c.Any, Condition.String), " or "))
	}
	return strings.Join(parts, " and ")
}

// String describes the step in one line, such as: click "Sign In". It leaves
// out the step's values, which may be secret.
func (s Step) String() string {
	parts := []string{string(s.Op)}
	switch {
	case s.Target != nil:
		parts = append(parts, s.Target.String())
	case s.Place != nil:
		parts = append(parts, s.Place.String())
	case s.Op == Repeat:
		parts = append(parts, "until", strings.Join(mapped(s.Until, Condition.String), " and "))
	case s.Until != nil:
		parts = append(parts, strings.Join(mapped(s.Until, Condition.String), " and "))
	case s.Arg == "":
	case s.Op == SwitchTab || s.Op == Achieve || strings.Contains(s.Arg, " ") || quote(s.Arg) != `"`+s.Arg+`"`:
		parts = append(parts, quote(s.Arg))
	default:
		parts = append(parts, s.Arg)
	}
	if s.In != nil {
		parts = append(parts, "in", s.In.String())
	}
	if s.To != nil {
		parts = append(parts, "to", s.To.String())
	}
	if s.Path != "" {
		parts = append(parts, "to", quote(s.Path))
	}
	if s.As != "" {
		parts = append(parts, "as", s.As)
	}
	return strings.Join(parts, " ")
}
