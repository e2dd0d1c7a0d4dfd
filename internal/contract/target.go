package contract

import (
	"encoding/json"
	"slices"
	"strings"
)

// targetMap is a Target without its methods.
type targetMap Target

// MarshalJSON writes a string when only Text is set, else a map.
func (t Target) MarshalJSON() ([]byte, error) {
	if t.isText() {
		return json.Marshal(t.Text)
	}
	return json.Marshal(targetMap(t.asMap()))
}

// UnmarshalJSON reads a string or a map.
func (t *Target) UnmarshalJSON(data []byte) error {
	if string(data) == "null" {
		return nil
	}
	*t = Target{}
	if len(data) > 0 && data[0] == '"' {
		return json.Unmarshal(data, &t.Text)
	}
	return json.Unmarshal(data, (*targetMap)(t))
}

func (t Target) isText() bool { return t.Text != "" && t == Target{Text: t.Text} }

// asMap keeps the Text of a target that was narrowed in code, as its name.
func (t Target) asMap() Target {
	if t.Name == "" {
		t.Name = t.Text
	}
	t.Text = ""
	return t
}

var targetShape = shape{
	what: "a target: the control's name, or a map such as {role: button, name: Save}",
	keys: []string{"role", "name", "describe", "id", "css", "ref", "see", "nth", "within", "exact", "frame", "otherwise"},
	hints: synonyms(map[string]string{
		"name": "text label placeholder title alt aria-label", "css": "selector class", "role": "type tag",
		"id": "testid test_id data-testid", "nth": "index position", "within": "in inside near row parent",
		"describe": "description", "XPath is not supported; use `css`": "xpath",
		"it goes beside the operation, not inside its target": "value append to as all expect effect if dialog timeout",
	}),
}

func (r *reader) target(v value) *Target {
	t := &Target{}
	if v.kind == scalarNode {
		t.Text, _ = r.template(v, "the control's name")
		return t
	}
	fields, clean := r.fields(v, targetShape)
	for _, f := range fields {
		switch f.key {
		case "role":
			t.Role = r.role(f)
		case "name":
			t.Name, _ = r.template(f, "the control's name")
		case "describe":
			t.Describe, _ = r.template(f, "a description")
		case "id":
			t.ID, _ = r.template(f, "an id")
		case "css":
			t.CSS, _ = r.template(f, "a CSS selector")
		case "ref":
			t.Ref, _ = r.template(f, "a ref from an observation")
		case "see":
			t.See, _ = r.template(f, "the text that is to be seen")
		case "nth":
			t.Nth = r.number(f, 1)
		case "within":
			t.Within = r.target(f)
		case "exact":
			t.Exact = r.boolean(f)
		case "frame":
			t.Frame, _ = r.template(f, "the frame's whole URL")
		case "otherwise":
			t.Otherwise, _ = r.template(f, "a description")
		}
	}
	for _, f := range fields {
		switch {
		case t.See != "" && f.key != "see" && f.key != "nth" && f.key != "within":
			r.fail(f, "pixels have no `%s`; `see` goes only with `within` and `nth`", f.key)
		case f.key == "within" && t.See != "" && t.Within.Text == "":
			r.fail(f, "beside `see`, `within` is plain text: words that stand in the same row or box")
		case f.key == "frame" && !t.Exact:
			r.fail(f, "`frame` is a whole URL, and needs `exact: true`; frames are searched without it, and `within` takes a frame's title")
		case f.key == "otherwise" && !t.Exact:
			r.fail(f, "`otherwise` needs `exact: true`; a plain name is tried by meaning anyway")
		case f.key == "describe" && t.Exact:
			r.fail(f, "an exact target has no `describe`; use `otherwise`")
		}
	}
	if clean && !slices.ContainsFunc(fields, func(f value) bool { return slices.Contains(targetShape.keys[:7], f.key) }) {
		r.fail(v, "the target would match anything; add role, name, describe, id, css or ref")
	}
	return t
}

// roles are WAI-ARIA's, without the abstract ones.
var roles = strings.Fields(`alert alertdialog application article banner blockquote button caption cell
	checkbox code columnheader combobox comment complementary contentinfo definition deletion dialog directory
	document emphasis feed figure form generic grid gridcell group heading img insertion link list listbox
	listitem log main mark marquee math menu menubar menuitem menuitemcheckbox menuitemradio meter navigation
	none note option paragraph presentation progressbar radio radiogroup region row rowgroup rowheader
	scrollbar search searchbox separator slider spinbutton status strong subscript suggestion superscript
	switch tab table tablist tabpanel term textbox time timer toolbar tooltip tree treegrid treeitem`)

var roleAliases = synonyms(map[string]string{
	"textbox": "input textarea field textfield textinput", "combobox": "select dropdown",
	"link": "a anchor hyperlink", "img": "image picture", "heading": "h1 h2 h3 h4 h5 h6",
	"button": "btn", "radio": "radiobutton", "dialog": "modal", "navigation": "nav", "list": "ul ol",
	"listitem": "li", "row": "tr", "cell": "td", "columnheader": "th", "paragraph": "p",
	"switch": "toggle", "group": "fieldset", "progressbar": "progress",
})

// canonicalRole returns the ARIA role that a word stands for.
func canonicalRole(word string) (string, bool) {
	role := squash(word)
	if alias, ok := roleAliases[role]; ok {
		return alias, true
	}
	if slices.Contains(roles, role) {
		return role, true
	}
	if lower := strings.ToLower(word); strings.HasPrefix(lower, "doc-") || strings.HasPrefix(lower, "graphics-") {
		return lower, true
	}
	return word, false
}

func (r *reader) role(v value) string {
	word, ok := r.template(v, "an ARIA role, such as button")
	if !ok || hasPlaceholder(word) {
		return word
	}
	role, ok := canonicalRole(word)
	if ok {
		return role
	}
	if near := nearest(word, roles); near != "" {
		r.fail(v, "unknown role %s; did you mean `%s`?", r.show(word), near)
	} else {
		r.fail(v, "unknown role %s; use an ARIA role such as button, link, textbox, combobox, checkbox, heading, row or table, or use `css`", r.show(word))
	}
	return ""
}
