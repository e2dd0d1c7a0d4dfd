package desktop

import (
	"cmp"
	"image"
	"slices"
	"strings"
	"unicode"

	"github.com/errand-gui/errand/internal/ui"
)

// A side is where a caption stands; the likelier come first.
type side int

const (
	before side = iota
	after
	above
)

const (
	// slack allows for boxes that overlap by their borders.
	slack = 4
	// farthestAbove and farthestAfter are the widest gaps, in heights of the caption.
	farthestAbove, farthestAfter = 2, 1
	longestCaption               = 120
)

type claim struct {
	field, label *item
	side         side
	gap          int
}

// caption gives each field that has no name the words that stand beside or above it.
func caption(v *view) {
	var labels, controls []*item
	for _, it := range v.items {
		switch {
		case it.hidden || it.Box.Empty():
		case it.node.Control || it.Role == "table" || it.Role == "listbox":
			controls = append(controls, it)
		case it.Role == RoleText && it.node.LabelFor == 0 && len(it.text) <= longestCaption && strings.ContainsFunc(it.text, unicode.IsLetter) &&
			it.closest(func(up *item) bool { return up.node.Control && up.Role != "option" || up.Role == "cell" }) == nil:
			labels = append(labels, it)
		}
	}
	var claims []claim
	for _, field := range controls {
		// A button that shows a chosen file, font or colour is called by its caption too, and so is a field that has a longer name.
		if field.node.Name == "" || (field.Role == "button" && field.Field == "") || (field.Field == ui.TextField && !field.inSheet()) {
			claims = append(claims, claimsOf(field, labels, controls)...)
		}
	}
	// A label serves the field that has the best claim on it, and a field takes one label.
	slices.SortStableFunc(claims, func(a, b claim) int { return cmp.Or(cmp.Compare(a.side, b.side), cmp.Compare(a.gap, b.gap)) })
	taken := map[*item]*item{}
	for _, c := range claims {
		if other := taken[c.label]; c.field.node.Captions == nil && (other == nil || other.holds(c.field) || c.field.holds(other)) {
			taken[c.label], c.field.node.Captions = c.field, []string{c.label.text}
		}
	}
	// The text box of a combobox goes by the combobox's name.
	for _, it := range controls {
		if up := it.parent; it.Field == ui.TextField && it.node.Name == "" && up != nil && up.Role == "combobox" && up.node.Title() != "" {
			it.node.Captions = []string{up.node.Title()}
		}
	}
}

// claimsOf looks for labels in ever larger boxes around the field, and stops at the first that has any.
func claimsOf(field *item, labels, controls []*item) (claims []claim) {
	for box := field.parent; box != nil && claims == nil; box = box.parent {
		for _, label := range labels {
			c, ok := relate(field, label)
			// A frame's title says nothing of what stands outside it.
			title := label.parent.Role == "group" && label.parent.Name == label.Name && !label.parent.holds(field)
			if ok && !title && box.holds(label) && !slices.ContainsFunc(controls, c.parted) && !slices.ContainsFunc(labels, c.parted) {
				claims = append(claims, c)
			}
		}
		if isRow(box) || box.Floats || box.Role == "tabpanel" || box.Role == "toolbar" {
			break
		}
	}
	return claims
}

func relate(field, label *item) (claim, bool) {
	f, l := field.Box, label.Box
	beside := level(f, l) || level(l, f)
	switch {
	case beside && l.Max.X <= f.Min.X+slack:
		named := field.node.Name != ""
		return claim{field, label, before, f.Min.X - l.Max.X}, !named || strings.HasSuffix(label.text, ":")
	case field.node.Name != "":
		return claim{}, false
	case beside && field.Field == ui.ToggleField && l.Min.X >= f.Max.X-slack:
		return claim{field, label, after, l.Min.X - f.Max.X}, l.Min.X-f.Max.X <= farthestAfter*l.Dy()
	case l.Max.Y <= f.Min.Y+slack && l.Min.X < f.Max.X && f.Min.X < l.Max.X:
		return claim{field, label, above, f.Min.Y - l.Max.Y}, f.Min.Y-l.Max.Y <= farthestAbove*min(l.Dy(), 24)
	}
	return claim{}, false
}

// parted reports whether something else stands between the label and the field.
func (c claim) parted(other *item) bool {
	if other == c.label || other.window != c.field.window || other.layer != c.field.layer || other.holds(c.field) || c.field.holds(other) || other.holds(c.label) {
		return false
	}
	f, l := c.field.Box, c.label.Box
	between := map[side]image.Rectangle{
		before: {Min: image.Pt(l.Max.X, l.Min.Y), Max: image.Pt(f.Min.X, l.Max.Y)},
		after:  {Min: image.Pt(f.Max.X, l.Min.Y), Max: image.Pt(l.Min.X, l.Max.Y)},
		above:  {Min: image.Pt(f.Min.X, l.Max.Y), Max: image.Pt(f.Max.X, f.Min.Y)},
	}[c.side]
	return !between.Empty() && other.Box.Inset(slack).Overlaps(between)
}
