package desktop

import (
	"cmp"
	"image"
	"slices"
	"strings"
	"time"

	"github.com/errand-gui/errand/internal/lexicon"
	"github.com/errand-gui/errand/internal/ui"
)

// A view is one read of the task's windows.
type view struct {
	// readAt is when the read began, and expires when it is no longer trusted.
	readAt, expires time.Time
	windows         []Window
	// frame is the part of the screen that they take; nodes and pictures start at its corner.
	frame image.Rectangle
	// front is the window that a person would be using, or nil.
	front *item
	items []*item // in reading order
	byID  map[ui.ID]*item
	// undescribed is set while a new window has no tree yet.
	undescribed bool
	blanks      []*Element
	// incomplete is set if some window could be read only in part.
	incomplete bool
	// unfolded is set if it has what closed menus and other tabs hold.
	unfolded bool
}

// An item is an element in its place.
type item struct {
	*Element
	id     ui.ID
	parent *item
	kids   []*item
	window *Window
	// clip is the part of the screen in which it can show.
	clip           image.Rectangle
	hidden, behind bool
	layer          int
	// text is all that it shows, apart from what was typed.
	text string
	node ui.Node
}

// known is what is remembered of an element from one read to the next.
type known struct {
	id ui.ID
	// stamp grows whenever its text changes, or shows again.
	stamp int
	text  string
	// shownAt is when a look first found that text.
	shownAt time.Time
	// secret is what was entered in a password field, which never shows it.
	secret *string
}

func (s *reader) remember(key string) *known {
	k := s.known[key]
	if k == nil {
		k = &known{id: ui.ID(len(s.known) + 2)} // 1 is the root
		s.known[key] = k
	}
	return k
}

func (it *item) closest(test func(*item) bool) *item {
	for ; it != nil; it = it.parent {
		if test(it) {
			return it
		}
	}
	return nil
}

func (it *item) holds(other *item) bool {
	return other.closest(func(up *item) bool { return up == it }) != nil
}

// onScreen is the part of it that shows without scrolling.
func (it *item) onScreen() image.Rectangle { return it.Box.Intersect(it.clip) }

// arrange puts the windows' trees together.
func (s *reader) arrange(windows []Window, trees []*Element, readAt time.Time) *view {
	v := &view{readAt: readAt, expires: time.Now().Add(shelfLife), windows: windows, byID: map[ui.ID]*item{}}
	now := time.Now()
	for i, w := range windows {
		if _, seen := s.seen[w.Handle]; !seen {
			// Of windows that are first seen together, a dialog is the later.
			if s.seen[w.Handle] = now.Add(time.Duration(i)); w.Dialog {
				s.seen[w.Handle] = now.Add(time.Duration(len(windows) + i))
			}
		}
		if !w.Minimised {
			v.frame = v.frame.Union(w.Box)
		}
		switch at := slices.IndexFunc(trees, func(e *Element) bool { return e.Window == w.Handle }); {
		case w.Popup:
		case at < 0:
			trees = append(trees, s.blank(v, w))
		case !tells(trees[at]):
			blank := s.blank(v, w)
			blank.Disabled, trees[at] = trees[at].Disabled, blank
		default:
			s.described[w.Handle] = true
			v.incomplete = v.incomplete || trees[at].Incomplete
		}
	}
	for handle := range s.seen {
		if !slices.ContainsFunc(windows, func(w Window) bool { return w.Handle == handle }) {
			delete(s.seen, handle) // it is new if it shows again
		}
	}
	slices.SortStableFunc(trees, func(a, b *Element) int { return s.seen[a.Window].Compare(s.seen[b.Window]) })
	var roots []*item
	for _, tree := range trees {
		if at := slices.IndexFunc(windows, func(w Window) bool { return w.Handle == tree.Window }); at >= 0 {
			layOut(tree)
			w := &windows[at]
			if s.actedAt.IsZero() && s.place.Bare && !w.Dialog && (lexicon.Announcing.In(w.Title) || lexicon.Has(w.Title, "help")) {
				s.greeting = w.Handle
			}
			roots = append(roots, s.add(v, tree, nil, w))
		}
	}
	v.stack(roots, s.greeting)
	s.describe(v)
	if s.place.Bare && s.actedAt.IsZero() {
		for _, it := range v.items {
			if it.isDocument() && strings.TrimSpace(it.Value) != "" {
				s.restored[it.Value] = true
			}
		}
	}
	return v
}

// tells reports whether a window's tree has more in it than boxes.
func tells(tree *Element) (more bool) {
	tree.Walk(func(e *Element) bool {
		more = more || (e != tree && e.Role != "" && e.Role != "group")
		return !more
	})
	return more
}

// isDocument reports whether it is the text that its window is for, and not a field among others.
func (it *item) isDocument() bool {
	area := func(r image.Rectangle) int { return r.Dx() * r.Dy() }
	return it.Multiline && !it.ReadOnly && 3*area(it.onScreen()) > area(it.window.Box)
}

// blank stands for a window that shows nothing to accessibility.
func (s *reader) blank(v *view, w Window) *Element {
	tree := &Element{Key: "blank " + w.Title, Role: "application", Name: w.Title, Box: w.Box, Window: w.Handle, Modal: w.Dialog}
	v.blanks = append(v.blanks, tree)
	if k := s.remember("undescribed"); time.Since(s.seen[w.Handle]) < describeTime {
		v.undescribed = true
	} else if !s.described[w.Handle] && k.stamp == 0 { // one that is closing loses its tree first
		k.stamp++
		s.note("the window %q shows nothing to accessibility; if errand did not launch it, try `launch`, and give an Electron program --force-renderer-accessibility", w.Title)
	}
	return tree
}

func (s *reader) add(v *view, e *Element, parent *item, w *Window) *item {
	it := &item{Element: e, id: s.remember(e.Key).id, parent: parent, window: w, clip: w.Box, hidden: e.Hidden}
	if parent != nil {
		it.window, it.clip, it.hidden, it.layer = parent.window, parent.clip, e.Hidden || parent.hidden, parent.layer
		if parent.Scroll != nil {
			it.clip = it.clip.Intersect(parent.Box)
		}
	}
	if !it.hidden && (e.Floats || (parent == nil && w.Popup)) {
		it.layer, it.clip = 2, v.frame
		// A menu is a window of its own, though its tree hangs in another's.
		middle := centre(e.Box)
		for i, popup := range v.windows {
			if popup.Popup && middle.In(popup.Box) {
				it.window = &v.windows[i]
			}
		}
	}
	if v.byID[it.id] != nil {
		return nil // some toolkits show an open menu in two places
	}
	v.items, v.byID[it.id] = append(v.items, it), it
	for _, child := range e.Children {
		if kid := s.add(v, child, it, w); kid != nil {
			it.kids = append(it.kids, kid)
		}
	}
	return it
}

// stack works out which windows can take input, and which is in front. The roots are oldest first.
func (v *view) stack(roots []*item, greeting uint64) {
	roots = slices.DeleteFunc(roots, func(root *item) bool { return root == nil || root.window.Popup })
	// Windows that were first seen together have no order but that on the screen.
	modal := -1
	for i, root := range roots {
		if root.Modal = root.Modal || root.window.Modal || root.announces(); root.Modal {
			modal = i
		}
	}
	for i, root := range roots {
		root.behind = i < modal || root.Disabled
		if (i > 0 && root.window.Handle != greeting) || strings.HasSuffix(root.Role, "dialog") {
			root.layer = 1
		}
	}
	for _, w := range v.windows {
		if at := slices.IndexFunc(roots, func(root *item) bool { return root.window.Handle == w.Handle }); at >= 0 && !roots[at].behind && (w.Handle != greeting || v.front == nil) {
			v.front = roots[at]
		}
	}
	menuOpen := v.menuOpen()
	for _, it := range v.items {
		if it.parent != nil {
			it.behind, it.layer = it.parent.behind, max(it.layer, it.parent.layer)
		}
	}
	for _, it := range v.items {
		// An open menu takes the next click, wherever it falls.
		it.behind = it.behind || (menuOpen && it.layer < 2 && !strings.HasPrefix(it.Role, "menu") && it.Role != "combobox")
	}
}

func (v *view) menuOpen() bool {
	return slices.ContainsFunc(v.items, isOpenMenu)
}

func isOpenMenu(it *item) bool { return it.Role == "menu" && !it.hidden && it.window.Popup }

func (v *view) hasSheet() bool {
	return slices.ContainsFunc(v.items, func(it *item) bool { return it.Sheet && !it.hidden })
}

// title is the front window's, unless that is a tip of the day.
func (v *view) title() string {
	front := v.front
	for _, it := range v.items {
		if it.parent == nil && !it.window.Popup && v.front.isTip() && !it.isTip() {
			front = it
		}
	}
	return cmp.Or(front.window.Title, front.Name)
}

func centre(box image.Rectangle) image.Point { return box.Min.Add(box.Size().Div(2)) }

// layOut puts each box's children in the order in which a person reads them,
// and gives the lines of a grid a box each, so that `within` finds a row.
func layOut(e *Element) {
	for _, child := range e.Children {
		layOut(child)
	}
	placed := slices.DeleteFunc(slices.Clone(e.Children), func(child *Element) bool { return child.Hidden || child.Floats || child.Box.Empty() })
	if e.Box.Empty() && e.Role == "" {
		for _, child := range placed {
			e.Box = e.Box.Union(child.Box)
		}
	}
	if len(placed) < 2 || !slices.Contains([]string{"", "group", "application", "dialog", "alertdialog", "tabpanel"}, e.Role) {
		return
	}
	rest := slices.DeleteFunc(slices.Clone(e.Children), func(child *Element) bool { return slices.Contains(placed, child) })
	slices.SortStableFunc(placed, func(a, b *Element) int { return cmp.Compare(a.Box.Min.Y, b.Box.Min.Y) })
	var lines [][]*Element
	for _, child := range placed {
		if last := len(lines) - 1; last >= 0 && (level(lines[last][0].Box, child.Box) || level(child.Box, lines[last][0].Box)) {
			lines[last] = append(lines[last], child)
		} else {
			lines = append(lines, []*Element{child})
		}
	}
	e.Children = nil
	for _, line := range lines {
		slices.SortStableFunc(line, func(a, b *Element) int { return cmp.Compare(a.Box.Min.X, b.Box.Min.X) })
		if len(line) == 1 || len(lines) == 1 {
			e.Children = append(e.Children, line...)
			continue
		}
		row := &Element{Key: "line " + line[0].Key, Children: line}
		for _, child := range line {
			row.Box = row.Box.Union(child.Box)
		}
		e.Children = append(e.Children, row)
	}
	e.Children = append(e.Children, rest...)
}

// level reports whether the middle of a box lies between the top and the bottom of a line.
func level(line, box image.Rectangle) bool {
	middle := centre(box).Y
	return line.Min.Y <= middle && middle < line.Max.Y
}
