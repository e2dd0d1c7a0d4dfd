package recorder

import (
	"cmp"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/contract/source"
)

var (
	ariaSelector = regexp.MustCompile(`(?s)^aria/(.*?)(?:\[role=["']([\w-]+)["']\])?$`)
	// fileButton is what the browser calls a file input that the page has not named.
	fileButton = regexp.MustCompile(`(?i)^(choose files?|no file chosen)\b`)
	idSelector = regexp.MustCompile(`^(?:(?:pierce/)?#([\w-]+)|xpath///\*\[@id="([^"]+)"\])$`)
)

// targetOf takes, of a Recorder's alternatives for one element, the one that a person would use.
func (m *conversion) targetOf(event source.Value) *contract.Target {
	var best *contract.Target
	least := 0
	for _, path := range event.At("selectors").Items {
		// A field's text is what it held.
		t, rank := m.follow(source.Value{Node: path}.List(), event.At("type").Text != "change", len(event.At("selectors").Items) > 1)
		if t != nil && fileButton.MatchString(cmp.Or(t.Text, t.Name)) && event.At("type").Text == "change" {
			rank = 5
		}
		if t != nil && (best == nil || rank < least) {
			best, least = t, rank
		}
	}
	if best == nil {
		m.r.Fail(event.At("selectors"), "no selector that errand can use; give an aria/, text/ or CSS selector, as XPath is not supported")
		return &contract.Target{}
	}
	return best
}

// longestWhole is the length up to which Chrome writes all of an element's text.
const longestWhole = 12

// byText is the target for a `text/` selector, which may be any piece of a text, even of a word.
// It is known to be all of it only if it is short, and Chrome has written it beside other selectors.
func (m *conversion) byText(text string, among bool) (*contract.Target, int) {
	if among && utf8.RuneCountInString(text) < longestWhole {
		return &contract.Target{Text: m.verbatim(text)}, 2
	}
	return &contract.Target{CSS: "::-p-text(" + m.verbatim(strings.ReplaceAll(text, `\`, `\\`)) + ")"}, 3
}

// follow reads a path of selectors. A lower rank is likelier to outlast a change.
func (m *conversion) follow(path []source.Value, byText, among bool) (t *contract.Target, rank int) {
	for _, part := range path {
		text := strings.TrimSpace(part.Text)
		aria, id := ariaSelector.FindStringSubmatch(text), idSelector.FindStringSubmatch(text)
		switch {
		case aria != nil && contract.Blank(aria[1]):
			// An icon or a wrapper stands for the named control around it.
			if role, _ := contract.CanonicalRole(aria[2]); role != "img" && role != "generic" {
				return nil, 0
			}
		case aria != nil:
			inner := &contract.Target{Text: m.verbatim(strings.TrimSpace(aria[1]))}
			if role, ok := contract.CanonicalRole(aria[2]); ok || t != nil {
				inner = &contract.Target{Name: inner.Text, Within: t}
				if ok {
					inner.Role = role
				}
			}
			t, rank = inner, 1
		case id != nil:
			t, rank = &contract.Target{ID: m.verbatim(id[1] + id[2])}, 3
		case strings.HasPrefix(text, "text/") && byText && !contract.Blank(text[len("text/"):]):
			t, rank = m.byText(strings.TrimSpace(text[len("text/"):]), among)
		case strings.HasPrefix(text, "text/"), strings.HasPrefix(text, "xpath/"), contract.Blank(strings.TrimPrefix(text, "pierce/")):
			return nil, 0
		default: // shadow roots are searched without being named
			t, rank = &contract.Target{CSS: m.verbatim(strings.TrimPrefix(text, "pierce/"))}, 4
		}
	}
	return t, rank
}
