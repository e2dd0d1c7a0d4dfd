package parse

import (
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/contract/source"
)

// readWhole reads a text that is compared whole, and so may be empty.
func readWhole(r *source.Reader, v source.Value) *string {
	text, _ := r.Text(v)
	r.CheckNames(v, text)
	return &text
}

// readExactKey reads a condition's keys that compare to the letter.
func readExactKey(r *source.Reader, c *contract.Condition, f source.Value) {
	switch f.Key {
	case "compare":
		c.Compare = source.OneOf(r, f, "order", contract.Comparisons, nil)
	case "attribute":
		c.Attribute = source.OneOf(r, f, "attribute", contract.Attributes, nil)
	case "url_path":
		c.URLPath = readUrlPath(r, f)
	case "url_under":
		c.URLUnder = readUrlPath(r, f)
	case "tabs":
		c.Tabs = new(r.Number(f, 0))
	case "url_query":
		if f.Kind != source.MapNode || len(f.Entries) == 0 {
			r.Fail(f, "expected parameters and their values, as in `url_query: {q: lamps}`")
		}
		c.URLQuery = map[string]string{}
		for _, e := range f.Entries {
			at := f.Child(source.Entry{Key: r.Clip(e.Key), Line: e.Line, Value: e.Value})
			if _, twice := c.URLQuery[e.Key]; twice {
				r.Fail(at, "the parameter is given twice; remove one")
			}
			c.URLQuery[e.Key] = *readWhole(r, at)
		}
	}
}

func readUrlPath(r *source.Reader, v source.Value) *string {
	text, ok := r.Template(v, "a path such as /orders")
	if ok && !strings.HasPrefix(text, "/") && !strings.HasPrefix(text, "{{") {
		r.Fail(v, "a URL's path starts with /, as in /orders")
	}
	return &text
}

var permitShape = source.Shape{What: "a map such as {name: Pay now, url: https://shop.example/cart}", Keys: []string{"name", "url"}}

func readPermits(r *source.Reader, v source.Value) (permits []contract.Permit) {
	for _, item := range v.List() {
		var p contract.Permit
		fields, clean := r.Fields(item, permitShape)
		for _, f := range fields {
			if f.Key == "name" {
				p.Name, _ = r.Template(f, "the control's exact name")
			} else {
				p.URL, _ = r.Template(f, "the page's whole URL")
			}
		}
		if clean && !slices.ContainsFunc(fields, func(f source.Value) bool { return f.Key == "url" }) {
			r.Fail(item, "`url` is missing; give the whole URL of the page on which the step may act")
		}
		permits = append(permits, p)
	}
	if permits == nil {
		r.Fail(v, "the list is empty; remove it, or add %s", permitShape.What)
	}
	return permits
}
