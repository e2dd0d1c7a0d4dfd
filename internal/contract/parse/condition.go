package parse

import (
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/contract/source"
	"github.com/errand-gui/errand/internal/suggest"
)

var conditionShape = source.Shape{
	What: "a condition, such as {text: Saved} or {url: /done}",
	Keys: []string{"text", "url", "title", "exists", "absent", "value", "checked", "count", "in", "file", "not", "any", "see",
		"exact", "compare", "attribute", "url_path", "url_under", "url_query", "tabs", "errors"},
	Hints: suggest.Synonyms(map[string]string{
		"text": "contains text_contains", "url": "url_contains path", "title": "title_contains",
		"exists": "visible present element", "absent": "hidden gone missing not_exists", "in": "within target",
		"any": "or any_of", "file": "file_exists", "checked": "selected", "errors": "console_errors page_errors",
		"list the conditions, and all must hold":                              "all and",
		"it goes inside a target, as in `exists: {role: button, name: Save}`": "role name css nth",
		"it goes beside the operation, not inside its condition":              "timeout effect",
	}),
}

// readConditions reads a list of conditions, or one.
func readConditions(r *source.Reader, v source.Value, mayBeEmpty bool) (cs []contract.Condition) {
	for _, item := range v.List() {
		cs = append(cs, readCondition(r, item))
	}
	if cs == nil && !mayBeEmpty {
		r.Fail(v, "the list is empty, which proves nothing; add %s", conditionShape.What)
	}
	return cs
}

func readCondition(r *source.Reader, v source.Value) (c contract.Condition) {
	fields, clean := r.Fields(v, conditionShape)
	for _, f := range fields {
		if f.Key == "exact" {
			c.Exact = r.Boolean(f)
		}
	}
	for _, f := range fields {
		switch f.Key {
		case "text":
			if c.Exact {
				c.Text = readWhole(r, f)
			} else {
				c.Text = readContained(r, f)
			}
		case "see":
			c.See = readContained(r, f)
		case "url":
			c.URL = readContained(r, f)
		case "title":
			c.Title = readContained(r, f)
		case "exists":
			c.Exists = readSubject(r, f)
		case "absent":
			c.Absent = readSubject(r, f)
		case "value":
			c.Value = readWhole(r, f)
		case "checked":
			c.Checked = new(r.Boolean(f))
		case "count":
			c.Count = new(r.Number(f, 0))
		case "errors":
			c.Errors = new(r.Number(f, 0))
		case "in":
			c.In = readTarget(r, f)
		case "file":
			c.File = new(r.Path(f, contract.UseFile))
		case "not":
			c.Not = readNegated(r, f)
		case "any":
			c.Any = readConditions(r, f, false)
		default:
			readExactKey(r, &c, f)
		}
	}
	if !clean {
		return c
	}
	if len(fields) == 0 {
		r.Fail(v, "the condition is empty, which proves nothing; write one such as {text: Saved}")
	}
	for _, f := range fields {
		switch {
		case c.In == nil && (f.Key == "value" || f.Key == "checked" || f.Key == "count"):
			r.Fail(f, "`%s` needs `in` beside it, to say which control is meant", f.Key)
		case f.Key == "in" && c.Text == nil && c.Value == nil && c.Checked == nil && c.Count == nil:
			r.Fail(f, "`in` goes with text, value, checked or count; add one, or narrow the target of `exists` or `absent` with `within`")
		case f.Key == "exact" && c.Text == nil && c.URL == nil && c.Title == nil:
			r.Fail(f, "`exact` goes with text, url or title; for `exists`, `absent` or `in`, put it inside the target")
		case f.Key == "text" && c.Exact && c.In == nil:
			r.Fail(f, "an exact `text` needs `in` beside it, to say whose whole text it is")
		case (f.Key == "compare" || f.Key == "attribute") && c.Value == nil:
			r.Fail(f, "`%s` needs `value` and `in` beside it", f.Key)
		}
	}
	return c
}

func readContained(r *source.Reader, v source.Value) *string {
	if v.Kind == source.ScalarNode && contract.Blank(v.Text) {
		r.Fail(v, "every page contains the empty text, so this proves nothing; write what to look for")
		return new("")
	}
	text, _ := r.Template(v, "text")
	return &text
}

func readSubject(r *source.Reader, v source.Value) *contract.Target {
	if v.IsBool() {
		r.Fail(v, "`%s` takes the target itself, as in `%[1]s: Save`; put the word in quotes if it is the name", v.Key)
	}
	return readTarget(r, v)
}

func readNegated(r *source.Reader, v source.Value) *contract.Condition {
	items := v.List()
	if len(items) != 1 {
		r.Fail(v, "`not` takes one condition; for none of several, write `not: {any: [...]}`")
		return nil
	}
	return new(readCondition(r, items[0]))
}
