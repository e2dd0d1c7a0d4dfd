package atspi

import (
	"image"
	"regexp"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/surface/desktop"
)

// askShown works out whether a widget of GTK 4's is on show, which 4.8 does not say: it is if it
// has a size and holds its own middle, as one that is not mapped holds no point.
func (r *reading) askShown(o *object) {
	decide := func(shown bool) {
		if o.states &^= 1 << stateShowing; shown {
			o.states |= 1 << stateShowing
			r.askContent(o)
		}
	}
	if !o.is(stateVisible) {
		decide(false)
		return
	}
	r.askOr(o.path, "Component.GetExtents", func(answer any) {
		switch o.place(answer); {
		case answer == nil, o.parent.path == rootPath, o.role == roleScrollBar, o.parent.role == roleScrollBar: // a stack's page has no place of its own
			decide(true)
		case o.box.Empty():
			decide(false)
		default:
			middle := o.box.Min.Add(o.size.Div(2)).Sub(o.offset)
			r.askOr(o.path, "Component.Contains", func(holds any) { decide(holds != false) }, int32(middle.X), int32(middle.Y), inWindow)
		}
	}, inWindow)
}

// className is what GTK 4.8 calls a widget that has no name.
var (
	className    = regexp.MustCompile(`^([A-Z][a-z]+){2,}$`)
	ownClassName = regexp.MustCompile(`^(Gtk|Adw)[A-Z]\w+$`)
)

// mendGTK4 makes a window's tree like that of GTK 3.
func mendGTK4(top *object, w desktop.Window, windows []desktop.Window) {
	if top.role = roleFrame; w.Dialog {
		top.role = roleDialog
	}
	// It knows places only within the window, whose shadow it does not count.
	top.shift(w.Box.Min.Add(w.Box.Size().Sub(top.box.Size()).Div(2)).Sub(top.box.Min))
	for _, child := range top.children {
		child.walk(func(o *object) {
			at := slices.IndexFunc(windows, func(w desktop.Window) bool { return w.Popup && w.Box.Size() == o.box.Size() })
			if at >= 0 && !o.within(func(up *object) bool { return up.floats && up.size == o.size }) {
				o.floats = true
				o.shift(windows[at].Box.Min.Sub(o.box.Min))
			}
			o.mendName()
			o.mendParts()
		})
	}
}

func (o *object) mendName() {
	o.draws = o.draws || o.name == "GtkTreeView" || o.name == "GtkIconView"
	if ownClassName.MatchString(o.name) || (className.MatchString(o.name) && slices.Contains([]string{"", "textbox", "listbox", "img"}, o.aria())) {
		o.name = ""
	}
	// A button's label is given twice: with its mnemonic, and without.
	if plain := strings.ReplaceAll(o.name, "_", ""); o.aria() != "text" && len(plain)%2 == 1 && len(plain) > 2 && plain == plain[:len(plain)/2]+" "+plain[:len(plain)/2] {
		o.name = plain[:len(plain)/2]
	}
}

func (o *object) mendParts() {
	if len(o.children) == 0 {
		return
	}
	switch first := o.children[0]; {
	case o.role == roleScrollBar:
		o.path, o.number, o.least, o.most, o.children = first.path, first.number, first.least, first.most, nil
	case o.aria() == "button" && first.aria() == "button": // a menu button holds the one that is pressed, and its menu
		if first.mendName(); first.name == "" {
			first.name = o.name
		}
		first.states |= 1<<stateHasPopup | o.states&(1<<stateExpanded)
		o.role, o.name = rolePanel, ""
	case strings.HasPrefix(o.aria(), "menuitem") && o.name != "":
		// Only the arrow at its end tells of a submenu; a tick is in a box at its start.
		if o.parent.role == roleMenuBar || slices.ContainsFunc(o.children, func(part *object) bool { return part.name == "GtkBuiltinIcon" }) {
			o.states |= 1 << stateHasPopup
		}
		o.children = slices.DeleteFunc(o.children, func(part *object) bool { return part.aria() == "text" }) // its name again, and its shortcut
	}
}

// shift moves an object, and all in it.
func (o *object) shift(by image.Point) { o.walk(func(in *object) { in.move(by) }) }

func (o *object) move(by image.Point) {
	if o.offset = o.offset.Add(by); !o.box.Empty() {
		o.box = o.box.Add(by)
	}
}
