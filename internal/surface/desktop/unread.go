package desktop

import (
	"image"
	"slices"
	"strings"
	"sync"

	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/ui"
)

// wordRoom is the least that a pane needs to show a word.
var wordRoom = image.Pt(40, 12)

// markDrawn finds the panes whose content is only pixels. Few say so: the rest look like empty boxes, until the screen is asked.
func (s *reader) markDrawn(v *view) {
	stacked := sync.OnceValues(s.desk.Windows)
	for _, it := range v.items {
		if size := it.onScreen().Size(); !it.hidden && it.Ref != nil && it.parent != nil && size.X >= wordRoom.X && size.Y >= wordRoom.Y {
			it.node.Drawn = it.Canvas || (it.seemsEmpty() && s.showsMarks(v, it, stacked))
		}
	}
}

func (it *item) seemsEmpty() bool {
	box := slices.Contains([]string{"", "table", "tree", "listbox"}, it.Role) || (it.Role == "group" && it.Name == "")
	return box && !slices.ContainsFunc(it.kids, func(kid *item) bool { return !kid.hidden }) &&
		it.parent.closest(func(up *item) bool { return up.node.Control || up.node.Reacts }) == nil &&
		!slices.ContainsFunc(it.parent.kids, (*item).holdsSheet) // the letters and numbers along its edges
}

func (it *item) holdsSheet() bool {
	return slices.ContainsFunc(it.kids, func(kid *item) bool { return kid.Sheet })
}

// showsMarks reports whether there may be words in a box, apart from those of the controls and the task's windows that lie over it.
func (s *reader) showsMarks(v *view, it *item, stacked func() ([]Window, error)) bool {
	area := it.onScreen()
	windows, err := stacked()
	at := slices.IndexFunc(windows, func(w Window) bool { return w.Handle == it.window.Handle })
	if err != nil || at < 0 || it.window.Minimised {
		return true
	}
	var covers []image.Rectangle
	for _, w := range windows[at+1:] {
		if !w.Minimised && w.Box.Overlaps(area) {
			if !s.owns(w) && !w.Shell {
				return true
			}
			covers = append(covers, w.Box)
		}
	}
	for _, other := range v.items {
		if other.Role != "" && !other.hidden && other.window == it.window && other.Box.Overlaps(area) && !other.holds(it) && (len(other.kids) == 0 || !area.In(other.Box)) {
			covers = append(covers, other.Box)
		}
	}
	picture, err := s.desk.Capture(area)
	pixels, readable := picture.(*image.RGBA)
	return err != nil || !readable || hasStrokes(pixels, covers)
}

// hasStrokes reports whether some line of pixels crosses more sharp edges than borders and shading make.
func hasStrokes(picture *image.RGBA, covers []image.Rectangle) bool {
	const sharp, edgesOfAWord, linesApart = 40, 6, 3
	area := picture.Bounds()
	for y := area.Min.Y; y < area.Max.Y; y += linesApart {
		edges, last, slope := 0, -1, 0
		for x := area.Min.X; x < area.Max.X; x++ {
			if slices.ContainsFunc(covers, image.Pt(x, y).In) {
				last = -1
				continue
			}
			pixel := picture.RGBAAt(x, y)
			shade := (3*int(pixel.R) + 6*int(pixel.G) + int(pixel.B)) / 10
			if step := shade - last; last >= 0 && max(step, -step) >= sharp && step*slope <= 0 {
				edges, slope = edges+1, step
			}
			last = shade
		}
		if edges >= edgesOfAWord {
			return true
		}
	}
	return false
}

// meet remembers a dialog, a control or a cell, so that its going can be told beside what cannot be read.
func (m *memory) meet(it *item) {
	switch {
	case it.hidden:
	case it.parent == nil && (it.window.Dialog || strings.HasSuffix(it.Role, "dialog")):
		m.met[[2]string{"dialog", it.window.Title}] = false
	case it.node.Control || it.node.Reacts:
		key := [2]string{it.Role, it.node.Title()}
		m.met[key] = m.met[key] || it.closest(func(up *item) bool { return isRow(up) || up.Role == "treeitem" || up.Sheet }) != nil
	}
}

func (m *memory) metOf(q ui.Query) (met []ui.Node) {
	for key, inRow := range m.met {
		if slices.ContainsFunc(q.Names, func(words string) bool { return match.Same(key[1], words) }) {
			met = append(met, ui.Node{Role: key[0], Name: key[1], Repeats: inRow})
		}
	}
	return met
}
