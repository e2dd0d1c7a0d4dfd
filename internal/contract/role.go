package contract

import (
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/suggest"
)

// Roles are WAI-ARIA's, without the abstract ones, and then those that errand prints where ARIA has none.
var Roles = strings.Fields(`alert alertdialog application article banner blockquote button caption cell
	checkbox code columnheader combobox comment complementary contentinfo definition deletion dialog directory
	document emphasis feed figure form generic grid gridcell group heading img insertion link list listbox
	listitem log main mark marquee math menu menubar menuitem menuitemcheckbox menuitemradio meter navigation
	none note option paragraph presentation progressbar radio radiogroup region row rowgroup rowheader
	scrollbar search searchbox separator slider spinbutton status strong subscript suggestion superscript
	switch tab table tablist tabpanel term textbox time timer toolbar tooltip tree treegrid treeitem
	clickable file iframe label legend text`)

var RoleAliases = suggest.Synonyms(map[string]string{
	"textbox": "input textarea field textfield textinput", "combobox": "select dropdown",
	"link": "a anchor hyperlink", "img": "image picture", "heading": "h1 h2 h3 h4 h5 h6",
	"button": "btn", "radio": "radiobutton", "dialog": "modal", "navigation": "nav", "list": "ul ol",
	"listitem": "li", "row": "tr", "cell": "td", "columnheader": "th", "paragraph": "p",
	"switch": "toggle", "group": "fieldset", "progressbar": "progress",
})

// CanonicalRole returns the ARIA role that a word stands for.
func CanonicalRole(word string) (string, bool) {
	role := suggest.Squash(word)
	if alias, ok := RoleAliases[role]; ok {
		return alias, true
	}
	if slices.Contains(Roles, role) {
		return role, true
	}
	if lower := strings.ToLower(word); strings.HasPrefix(lower, "doc-") || strings.HasPrefix(lower, "graphics-") {
		return lower, true
	}
	return word, false
}
