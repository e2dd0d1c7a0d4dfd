package atspi

import (
	"image"

	"github.com/godbus/dbus/v5"
)

// The states, by their numbers in AT-SPI.
const (
	stateChecked         = 4
	stateDefunct         = 6
	stateEditable        = 7
	stateEnabled         = 8
	stateExpandable      = 9
	stateExpanded        = 10
	stateFocused         = 12
	stateModal           = 16
	stateMultiLine       = 17
	stateMultiselectable = 18
	statePressed         = 20
	stateSelectable      = 22
	stateSelected        = 23
	stateSensitive       = 24
	stateShowing         = 25
	stateVertical        = 29
	stateVisible         = 30
	stateIndeterminate   = 32
	stateInvalid         = 36
	stateCheckable       = 41
	stateHasPopup        = 42
	stateReadOnly        = 43
)

// The roles that need more than a name in ARIA, by their numbers in AT-SPI.
const (
	roleAlert        = 2
	roleCanvas       = 6
	roleComboBox     = 11
	roleDrawingArea  = 18
	roleRuler        = 74
	roleDialog       = 16
	roleFrame        = 23
	roleLabel        = 29
	rolePanel        = 39
	roleRootPane     = 46
	roleParagraph    = 73
	roleTextDocument = 94
	roleMenu         = 33
	roleMenuBar      = 34
	roleMenuItem     = 35
	roleTab          = 37
	roleTabList      = 38
	rolePassword     = 40
	rolePopupMenu    = 41
	roleScrollBar    = 48
	roleScrollPane   = 49
	roleSeparator    = 50
	roleTable        = 55
	roleCell         = 56
	roleTerminal     = 60
	roleToggleButton = 62
	roleTree         = 65
	roleTreeTable    = 66
)

// ariaRoles leaves out the roles that only lay out.
var ariaRoles = map[uint32]string{
	1: "text", roleAlert: "alert", 7: "checkbox", 8: "menuitemcheckbox", 10: "columnheader", roleComboBox: "combobox", 15: "slider", 16: "dialog",
	19: "dialog", 23: "application", 26: "img", 27: "img", 29: "text", 31: "listbox", 32: "option", roleMenu: "menu", roleMenuBar: "menubar",
	roleMenuItem: "menuitem", roleTab: "tab", roleTabList: "tablist", rolePassword: "textbox", rolePopupMenu: "menu", 42: "progressbar", 43: "button",
	44: "radio", 45: "menuitemradio", 47: "rowheader", 51: "slider", 52: "spinbutton", 54: "status", roleTable: "table", roleCell: "cell",
	57: "columnheader", 58: "rowheader", roleTerminal: "textbox", 61: "textbox", roleToggleButton: "button", 63: "toolbar", 64: "tooltip",
	roleTree: "tree", roleTreeTable: "table", 73: "text", 79: "textbox", 81: "text", 83: "heading", 88: "link", 90: "row", 91: "treeitem",
	98: "listbox", 99: "group", 101: "status", 102: "alert", 103: "progressbar", 116: "text", 129: "button", 130: "switch",
}

// An object is what AT-SPI says of one accessible.
type object struct {
	path     dbus.ObjectPath
	parent   *object
	children []*object
	index    int
	role     uint32
	states   uint64

	name, description, placeholder, id, text string
	// said is the name as the program gave it.
	said string
	// action is the name of its first action, where that tells what it is.
	action     string
	labelledBy dbus.ObjectPath
	// chosen is the entry that a combo box shows.
	chosen dbus.ObjectPath
	// box is empty if it is not on the screen; size may be known even then.
	box                 image.Rectangle
	size, offset        image.Point
	number, least, most float64
	hasNumber           bool

	// headers and rows are a table's, from the row firstRow on.
	headers                         []*object
	rows                            [][]*object
	rowCount, columnCount, firstRow int
	// cell is the place of one in a sheet.
	cell    *image.Point
	formula string
	// shown are a document's paragraphs. With partial, it has more of those, or more children, than were read.
	shown           []*paragraph
	partial, floats bool
	// draws is set for a widget of GTK 4's that tells nothing of what it shows.
	draws bool
}

func (o *object) is(state int) bool { return o.states&(1<<state) != 0 }

func (o *object) aria() string { return ariaRoles[o.role] }

// GTK calls a box with a mixed state sensitive, and not enabled.
func (o *object) disabled() bool { return !o.is(stateSensitive) && !o.is(stateEnabled) }

func (o *object) isTable() bool {
	return o.role == roleTable || o.role == roleTreeTable || o.role == roleTree
}

// scrollBar returns the upright one of a pane that has more than it shows, or nil.
func (o *object) scrollBar() *object {
	for _, child := range o.children {
		// Qt puts it in a box of its own.
		if child.aria() == "" && len(child.children) == 1 {
			child = child.children[0]
		}
		if child.role == roleScrollBar && child.most > child.least && (child.is(stateVertical) || child.size.Y > child.size.X) {
			return child
		}
	}
	return nil
}

// mayBeScrolledAway is for what is visible and not showing, as is also a closed menu or a folded pane.
func (o *object) mayBeScrolledAway() bool {
	for up := o; up.parent != nil; up = up.parent {
		parent := up.parent
		switch {
		case up.role == roleCell && parent.isTable():
			return true
		case up.role == roleCell:
		case up.size.X <= 1 || up.size.Y <= 1, parent.aria() == "menu", parent.role == roleComboBox:
			return false
		case parent.role == roleTab && !parent.is(stateSelected), parent.is(stateExpandable) && !parent.is(stateExpanded):
			return false
		case parent.scrollBar() != nil:
			return true
		}
	}
	return false
}

func (o *object) hidden() bool {
	return !o.is(stateShowing) && (!o.is(stateVisible) || !o.mayBeScrolledAway())
}

func (o *object) walk(visit func(*object)) {
	visit(o)
	for _, list := range append([][]*object{o.children, o.headers}, o.rows...) {
		for _, child := range list {
			child.walk(visit)
		}
	}
}

func (o *object) inToolBar() bool {
	return o.within(func(up *object) bool { return up.aria() == "toolbar" })
}

// menuBar returns that of the object's window, if the object is in a menu.
func (o *object) menuBar() (bar *object) {
	if !o.within(func(up *object) bool { return up.aria() == "menu" }) {
		return nil
	}
	for o.parent != nil {
		o = o.parent
	}
	o.walk(func(in *object) {
		if in.role == roleMenuBar {
			bar = in
		}
	})
	return bar
}
