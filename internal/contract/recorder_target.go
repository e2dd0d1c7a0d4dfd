package contract

import (
	"regexp"
	"strings"
)

var (
	ariaSelector = regexp.MustCompile(`(?s)^aria/(.*?)(?:\[role=["']([\w-]+)["']\])?$`)
	idSelector   = regexp.MustCompile(`^(?:(?:pierce/)?#([\w-]+)|xpath///\*\[@id="([^"]+)"\])$`)
)

// targetOf takes, of a Recorder's alternatives for one element, the one that a person would use.
func (m *conversion) targetOf(event value) *Target {
	var best *Target
	least := 0
	for _, path := range event.at("selectors").items {
		// A field's text is what it held.
		if t, rank := m.follow(value{node: path}.list(), event.at("type").text != "change"); t != nil && (best == nil || rank < least) {
			best, least = t, rank
		}
	}
	if best == nil {
		m.fail(event.at("selectors"), "no selector that errand can use; give an aria/, text/ or CSS selector, as XPath is not supported")
		return &Target{}
	}
	return best
}

// follow reads a path of selectors. A lower rank is likelier to outlast a change.
func (m *conversion) follow(path []value, byText bool) (t *Target, rank int) {
	for _, part := range path {
		text := strings.TrimSpace(part.text)
		aria, id := ariaSelector.FindStringSubmatch(text), idSelector.FindStringSubmatch(text)
		switch {
		case aria != nil && blank(aria[1]):
			// An icon or a wrapper stands for the named control around it.
			if role, _ := canonicalRole(aria[2]); role != "img" && role != "generic" {
				return nil, 0
			}
		case aria != nil:
			inner := &Target{Text: m.verbatim(strings.TrimSpace(aria[1]))}
			if role, ok := canonicalRole(aria[2]); ok || t != nil {
				inner = &Target{Name: inner.Text, Within: t}
				if ok {
					inner.Role = role
				}
			}
			t, rank = inner, 1
		case id != nil:
			t, rank = &Target{ID: m.verbatim(id[1] + id[2])}, 3
		case strings.HasPrefix(text, "text/") && byText && !blank(text[len("text/"):]):
			t, rank = &Target{Text: m.verbatim(strings.TrimSpace(text[len("text/"):]))}, 2
		case strings.HasPrefix(text, "text/"), strings.HasPrefix(text, "xpath/"), blank(strings.TrimPrefix(text, "pierce/")):
			return nil, 0
		default: // shadow roots are searched without being named
			t, rank = &Target{CSS: m.verbatim(strings.TrimPrefix(text, "pierce/"))}, 4
		}
	}
	return t, rank
}
