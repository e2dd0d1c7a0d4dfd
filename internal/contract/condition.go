package contract

var conditionShape = shape{
	what: "a condition, such as {text: Saved} or {url: /done}",
	keys: []string{"text", "url", "title", "exists", "absent", "value", "checked", "count", "in", "file", "not", "any", "see",
		"exact", "compare", "attribute", "url_path", "url_under", "url_query", "tabs"},
	hints: synonyms(map[string]string{
		"text": "contains text_contains", "url": "url_contains path", "title": "title_contains",
		"exists": "visible present element", "absent": "hidden gone missing not_exists", "in": "within target",
		"any": "or any_of", "file": "file_exists", "checked": "selected",
		"list the conditions, and all must hold":                              "all and",
		"it goes inside a target, as in `exists: {role: button, name: Save}`": "role name css nth",
		"it goes beside the operation, not inside its condition":              "timeout effect",
	}),
}

// conditions reads a list of conditions, or one.
func (r *reader) conditions(v value, mayBeEmpty bool) (cs []Condition) {
	for _, item := range v.list() {
		cs = append(cs, r.condition(item))
	}
	if cs == nil && !mayBeEmpty {
		r.fail(v, "the list is empty, which proves nothing; add %s", conditionShape.what)
	}
	return cs
}

func (r *reader) condition(v value) (c Condition) {
	fields, clean := r.fields(v, conditionShape)
	for _, f := range fields {
		if f.key == "exact" {
			c.Exact = r.boolean(f)
		}
	}
	for _, f := range fields {
		switch f.key {
		case "text":
			if c.Exact {
				c.Text = r.whole(f)
			} else {
				c.Text = r.contained(f)
			}
		case "see":
			c.See = r.contained(f)
		case "url":
			c.URL = r.contained(f)
		case "title":
			c.Title = r.contained(f)
		case "exists":
			c.Exists = r.subject(f)
		case "absent":
			c.Absent = r.subject(f)
		case "value":
			c.Value = r.whole(f)
		case "checked":
			c.Checked = new(r.boolean(f))
		case "count":
			c.Count = new(r.number(f, 0))
		case "in":
			c.In = r.target(f)
		case "file":
			c.File = new(r.path(f, UseFile))
		case "not":
			c.Not = r.negated(f)
		case "any":
			c.Any = r.conditions(f, false)
		default:
			r.exactKey(&c, f)
		}
	}
	if !clean {
		return c
	}
	if len(fields) == 0 {
		r.fail(v, "the condition is empty, which proves nothing; write one such as {text: Saved}")
	}
	for _, f := range fields {
		switch {
		case c.In == nil && (f.key == "value" || f.key == "checked" || f.key == "count"):
			r.fail(f, "`%s` needs `in` beside it, to say which control is meant", f.key)
		case f.key == "in" && c.Text == nil && c.Value == nil && c.Checked == nil && c.Count == nil:
			r.fail(f, "`in` goes with text, value, checked or count; add one, or narrow the target of `exists` or `absent` with `within`")
		case f.key == "exact" && c.Text == nil && c.URL == nil && c.Title == nil:
			r.fail(f, "`exact` goes with text, url or title; for `exists`, `absent` or `in`, put it inside the target")
		case f.key == "text" && c.Exact && c.In == nil:
			r.fail(f, "an exact `text` needs `in` beside it, to say whose whole text it is")
		case (f.key == "compare" || f.key == "attribute") && c.Value == nil:
			r.fail(f, "`%s` needs `value` and `in` beside it", f.key)
		}
	}
	return c
}

func (r *reader) contained(v value) *string {
	if v.kind == scalarNode && blank(v.text) {
		r.fail(v, "every page contains the empty text, so this proves nothing; write what to look for")
		return new("")
	}
	text, _ := r.template(v, "text")
	return &text
}

func (r *reader) subject(v value) *Target {
	if v.isBool() {
		r.fail(v, "`%s` takes the target itself, as in `%[1]s: Save`; put the word in quotes if it is the name", v.key)
	}
	return r.target(v)
}

func (r *reader) negated(v value) *Condition {
	items := v.list()
	if len(items) != 1 {
		r.fail(v, "`not` takes one condition; for none of several, write `not: {any: [...]}`")
		return nil
	}
	return new(r.condition(items[0]))
}
