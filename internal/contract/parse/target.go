package parse

import (
	"slices"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/contract/source"
	"github.com/errand-gui/errand/internal/suggest"
)

var targetShape = source.Shape{
	What: "a target: the control's name, or a map such as {role: button, name: Save}",
	Keys: []string{"role", "name", "describe", "id", "css", "ref", "see", "nth", "within", "exact", "frame", "otherwise", "focused"},
	Hints: suggest.Synonyms(map[string]string{
		"name": "text label placeholder title alt aria-label", "css": "selector class", "role": "type tag",
		"id": "testid test_id data-testid", "nth": "index position", "within": "in inside near row parent",
		"describe": "description", "XPath is not supported; use `css`": "xpath",
		"it goes beside the operation, not inside its target": "value append to as all expect effect if dialog timeout",
	}),
}

func readTarget(r *source.Reader, v source.Value) *contract.Target { return readTargetOf(r, "", v) }

// readTargetOf reads the target that an operation acts on.
func readTargetOf(r *source.Reader, op contract.Op, v source.Value) *contract.Target {
	t := &contract.Target{}
	if v.Kind == source.ScalarNode {
		t.Text, _ = r.Template(v, "the control's name")
		return t
	}
	fields, clean := r.Fields(v, targetShape)
	for _, f := range fields {
		switch f.Key {
		case "role":
			t.Role = readRole(r, f)
		case "name":
			t.Name, _ = r.Template(f, "the control's name")
		case "describe":
			t.Describe, _ = r.Template(f, "a description")
		case "id":
			t.ID, _ = r.Template(f, "an id")
		case "css":
			t.CSS, _ = r.Template(f, "a CSS selector")
		case "ref":
			t.Ref, _ = r.Template(f, "a ref from an observation")
		case "see":
			t.See, _ = r.Template(f, "the text that is to be seen")
		case "nth":
			t.Nth = r.Number(f, 1)
		case "within":
			t.Within = readTarget(r, f)
		case "exact":
			t.Exact = r.Boolean(f)
		case "focused":
			t.Focused = r.Boolean(f)
		case "frame":
			t.Frame, _ = r.Template(f, "the frame's whole URL")
		case "otherwise":
			t.Otherwise, _ = r.Template(f, "a description")
		}
	}
	for _, f := range fields {
		switch {
		case f.Key == "focused" && (op != contract.Type || len(fields) > 1):
			r.Fail(f, "`focused` stands alone, as in `{type: {focused: true}, value: …}`; elsewhere, name the control")
			return t
		case t.See != "" && f.Key != "see" && f.Key != "nth" && f.Key != "within":
			r.Fail(f, "pixels have no `%s`; `see` goes only with `within` and `nth`", f.Key)
		case f.Key == "within" && t.See != "" && t.Within.Text == "":
			r.Fail(f, "beside `see`, `within` is plain text: words that stand in the same row or box")
		case f.Key == "frame" && !t.Exact:
			r.Fail(f, "`frame` is a whole URL, and needs `exact: true`; frames are searched without it, and `within` takes a frame's title")
		case f.Key == "otherwise" && !t.Exact:
			r.Fail(f, "`otherwise` needs `exact: true`; a plain name is tried by meaning anyway")
		case f.Key == "describe" && t.Exact:
			r.Fail(f, "an exact target has no `describe`; use `otherwise`")
		}
	}
	if clean && !t.Focused && !slices.ContainsFunc(fields, func(f source.Value) bool { return slices.Contains(targetShape.Keys[:7], f.Key) }) {
		r.Fail(v, "the target would match anything; add role, name, describe, id, css or ref")
	}
	return t
}

func readRole(r *source.Reader, v source.Value) string {
	word, ok := r.Template(v, "an ARIA role, such as button")
	if !ok || contract.HasPlaceholder(word) {
		return word
	}
	role, ok := contract.CanonicalRole(word)
	if ok {
		return role
	}
	if near := suggest.Nearest(word, contract.Roles); near != "" {
		r.Fail(v, "unknown role %s; did you mean `%s`?", r.Show(word), near)
	} else {
		r.Fail(v, "unknown role %s; use an ARIA role such as button, link, textbox, combobox, checkbox, heading, row or table, or use `css`", r.Show(word))
	}
	return ""
}
