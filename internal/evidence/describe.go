package evidence

import (
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/outline"
	"github.com/errand-gui/errand/internal/ui"
)

// pageSelector finds the box that scrolls with a web page.
const pageSelector = "html"

// Query asks for all that this package describes.
func Query() ui.Query { return ui.Query{Controls: true, CSS: []string{pageSelector}} }

// Corner is where the corner of the page is in the window.
func Corner(snap *ui.Snapshot) (corner [2]float64) {
	if len(snap.Nodes) > 0 && slices.Contains(snap.Nodes[0].Selectors, pageSelector) {
		return [2]float64(snap.Nodes[0].Box[:2])
	}
	return corner
}

const longestText = 120

// Describe says of a node what a recording keeps, but for its target and crop.
func Describe(snap *ui.Snapshot, n *ui.Node, mask func(string) string) *Control {
	keep := func(text string) string { return outline.Clip(mask(text), longestText) }
	c := &Control{Role: outline.Role(n), Field: n.Field, Name: keep(n.Title()), Submits: n.Submits, Context: keep(n.Context), Box: n.Box}
	c.Href, _, _ = strings.Cut(mask(n.Href), "?")
	for _, label := range slices.Concat(n.Labels, n.Captions) {
		c.Labels = append(c.Labels, keep(label))
	}
	for _, key := range n.Keys {
		c.Keys = append(c.Keys, keep(key))
	}
	corner := Corner(snap)
	c.Box[0], c.Box[1] = c.Box[0]-corner[0], c.Box[1]-corner[1]
	c.Point = c.Box.Centre()
	passed := false
	for _, other := range outline.Controls(snap) {
		if outline.Role(other) == c.Role && other.Context == n.Context && other.Form == n.Form {
			c.Of++
		}
		switch {
		case other == n:
			c.Order, passed = c.Of, true
		case other.Order < n.Order:
			c.Before = keep(other.Title())
		case passed:
			c.After, passed = keep(other.Title()), false
		}
	}
	return c
}

const mostBriefs = 400

// ScreenOf sums a snapshot up. A query string is left out, as it may hold a token.
func ScreenOf(snap *ui.Snapshot, mask func(string) string) Screen {
	screen := Screen{Title: outline.Clip(mask(snap.Title), longestText)}
	screen.URL = mask(snap.URL[:strings.IndexAny(snap.URL+"?", "?#")])
	known := map[Brief]bool{}
	for _, n := range outline.Controls(snap) {
		brief := Brief{Role: outline.Role(n), Name: outline.Clip(mask(n.Title()), longestText)}
		if brief.Name == "" || known[brief] || len(screen.Controls) == mostBriefs {
			continue
		}
		known[brief] = true
		switch {
		case n.Behind:
			brief.State = "behind a dialog"
		case n.Disabled:
			brief.State = "disabled"
		case n.Checked == "true":
			brief.State = "checked"
		case n.Expanded:
			brief.State = "open"
		case n.Editable() && n.Value != "":
			brief.State = "filled"
		}
		screen.Controls = append(screen.Controls, brief)
	}
	return screen
}
