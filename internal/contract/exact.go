package contract

import (
	"slices"
	"strings"
)

var (
	comparisons = []string{"ne", "gt", "ge", "lt", "le"}
	attributes  = []string{"scroll_top", "scroll_left", "files"}
)

// whole reads a text that is compared whole, and so may be empty.
func (r *reader) whole(v value) *string {
	text, _ := r.text(v)
	r.checkNames(v, text)
	return &text
}

// exactKey reads a condition's keys that compare to the letter.
func (r *reader) exactKey(c *Condition, f value) {
	switch f.key {
	case "compare":
		c.Compare = oneOf(r, f, "order", comparisons, nil)
	case "attribute":
		c.Attribute = oneOf(r, f, "attribute", attributes, nil)
	case "url_path":
		c.URLPath = r.urlPath(f)
	case "url_under":
		c.URLUnder = r.urlPath(f)
	case "tabs":
		c.Tabs = new(r.number(f, 0))
	case "url_query":
		if f.kind != mapNode || len(f.entries) == 0 {
			r.fail(f, "expected parameters and their values, as in `url_query: {q: lamps}`")
		}
		c.URLQuery = map[string]string{}
		for _, e := range f.entries {
			at := f.child(entry{r.clip(e.key), e.line, e.value})
			if _, twice := c.URLQuery[e.key]; twice {
				r.fail(at, "the parameter is given twice; remove one")
			}
			c.URLQuery[e.key] = *r.whole(at)
		}
	}
}

func (r *reader) urlPath(v value) *string {
	text, ok := r.template(v, "a path such as /orders")
	if ok && !strings.HasPrefix(text, "/") && !strings.HasPrefix(text, "{{") {
		r.fail(v, "a URL's path starts with /, as in /orders")
	}
	return &text
}

var permitShape = shape{what: "a map such as {name: Pay now, url: https://shop.example/cart}", keys: []string{"name", "url"}}

func (r *reader) permits(v value) (permits []Permit) {
	for _, item := range v.list() {
		var p Permit
		fields, clean := r.fields(item, permitShape)
		for _, f := range fields {
			if f.key == "name" {
				p.Name, _ = r.template(f, "the control's exact name")
			} else {
				p.URL, _ = r.template(f, "the page's whole URL")
			}
		}
		if clean && !slices.ContainsFunc(fields, func(f value) bool { return f.key == "url" }) {
			r.fail(item, "`url` is missing; give the whole URL of the page on which the step may act")
		}
		permits = append(permits, p)
	}
	if permits == nil {
		r.fail(v, "the list is empty; remove it, or add %s", permitShape.what)
	}
	return permits
}

var browserShape = shape{what: "a map such as {attach: true} or {viewport: 390x844}", keys: []string{"attach", "tab", "viewport"}}

func (r *reader) browser(v value) (b Browser) {
	fields, _ := r.fields(v, browserShape)
	for _, f := range fields {
		switch f.key {
		case "attach":
			b.Attach = r.boolean(f)
		case "tab":
			b.Tab, _ = r.fixed(f, "a tab's id")
		case "viewport":
			var ok bool
			if b.Viewport, ok = r.fixed(f, "a size such as 1280x720"); ok {
				if _, _, err := ParseViewport(b.Viewport); err != nil {
					r.fail(f, "%v", err)
				}
			}
		}
	}
	switch {
	case b.Tab != "" && !b.Attach:
		r.fail(v, "`tab` names one of the user's own; add `attach: true`")
	case b.Viewport != "" && b.Attach:
		r.fail(v, "the user's own window keeps its size; remove `viewport`, or use a `viewport` step")
	}
	return b
}

// NeedsGoalMode reports whether a model would have to decide what these steps do.
func NeedsGoalMode(steps []Step) bool {
	return len(steps) == 0 || slices.ContainsFunc(steps, func(s Step) bool { return s.Op == Achieve })
}
