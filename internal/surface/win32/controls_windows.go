package win32

import (
	"fmt"
	"strconv"
	"strings"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/errand-gui/errand/internal/surface/desktop"
	w "github.com/errand-gui/errand/internal/surface/winapi"
	"github.com/errand-gui/errand/internal/ui"
)

// mostEntries bounds what is read of a list, and mostChildren of a window whose children change meanwhile.
const mostEntries, mostChildren = 2000, 2000

// A Control is the Ref of an element that is worked by messages.
type Control struct {
	window hwnd
	// entry is its place in a list, from 1, or zero for the control itself.
	entry int
}

// Tree reads a top-level window and its classic controls, or returns an error if its program does not answer.
func Tree(window uint64) (*desktop.Element, error) {
	h := hwnd(window)
	if _, answers := h.ask(w.WM_NULL, 0, 0); !answers && h.exists() {
		return nil, fmt.Errorf("the window %q does not answer", h.title())
	}
	root := Describe(window)
	if root.Window = window; root.Role == "" {
		root.Role, root.Name = "application", h.title()
		if h.related(w.GW_OWNER) != 0 || h.class() == "#32770" {
			root.Role = "dialog"
		}
	}
	// A control that is no classic one may draw anything.
	root.Walk(func(e *desktop.Element) bool {
		root.Incomplete = root.Incomplete || (e.Role == "" && len(e.Children) == 0 && !e.Box.Empty())
		return e == root || e.Role == ""
	})
	return root, nil
}

// Describe reads one control, and those in it. Its Role is empty if it is no classic one.
func Describe(window uint64) *desktop.Element {
	h := hwnd(window)
	style := h.style()
	e := &desktop.Element{
		Key: fmt.Sprint("window ", window), Ref: Control{window: h}, Box: h.box(), Hidden: !h.visible(), Disabled: style&w.WS_DISABLED != 0, Focused: h.focused(),
	}
	if id := int16(h.long(w.GWL_ID)); style&w.WS_CHILD != 0 && id > 0 {
		e.ID = strconv.Itoa(int(id))
	}
	switch class := h.class(); {
	case class == "button":
		h.asButton(e, style&w.BS_TYPEMASK)
	case class == "edit" || strings.HasPrefix(class, "richedit"):
		e.Role, e.Field, e.Multiline, e.ReadOnly = "textbox", ui.TextField, style&w.ES_MULTILINE != 0, style&w.ES_READONLY != 0
		if e.Password = style&w.ES_PASSWORD != 0; e.Password {
			e.Unreadable = true
		} else {
			e.Value = PlainLines(h.text())
		}
	case class == "static" && (style&w.SS_TYPEMASK == w.SS_ICON || style&w.SS_TYPEMASK == w.SS_BITMAP):
		e.Role = "img"
	case class == "static":
		if e.Role, e.Name = desktop.RoleText, h.text(); style&w.SS_NOPREFIX == 0 {
			e.Name = withoutMnemonic(e.Name)
		}
	case class == "msctls_statusbar32":
		e.Role, e.Name = "status", h.text()
	case class == "msctls_trackbar32":
		e.Role, e.Field, e.Value = "slider", ui.SetField, strconv.Itoa(h.number(w.TBM_GETPOS, 0, 0))
		e.Range = &desktop.Range{Min: float64(h.number(w.TBM_GETRANGEMIN, 0, 0)), Max: float64(h.number(w.TBM_GETRANGEMAX, 0, 0))}
	case class == "listbox" || class == "combolbox":
		h.asListBox(e, style)
	case class == "syslistview32":
		h.asListView(e, rowsInTree)
		return e
	case class == "combobox":
		h.asComboBox(e, style)
	}
	for child, count := h.related(w.GW_CHILD), 0; child != 0 && count < mostChildren; child, count = child.related(w.GW_HWNDNEXT), count+1 {
		if child.visible() {
			e.Children = append(e.Children, Describe(uint64(child)))
		}
	}
	return e
}

// PlainLines gives a text the line ends that a contract has.
func PlainLines(text string) string {
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
}

// WindowsLines is the opposite of PlainLines.
func WindowsLines(text string) string { return strings.ReplaceAll(PlainLines(text), "\n", "\r\n") }

func withoutMnemonic(text string) string {
	return strings.NewReplacer("&&", "&", "&", "").Replace(text)
}

func (h hwnd) asButton(e *desktop.Element, kind uintptr) {
	e.Role, e.Name = "button", withoutMnemonic(h.text())
	switch kind {
	case w.BS_GROUPBOX:
		e.Role = "group"
		return
	case w.BS_CHECKBOX, w.BS_AUTOCHECKBOX, w.BS_3STATE, w.BS_AUTO3STATE:
		e.Role = "checkbox"
	case w.BS_RADIOBUTTON, w.BS_AUTORADIOBUTTON:
		e.Role = "radio"
	default:
		return
	}
	e.Field, e.Checked = ui.ToggleField, map[int]string{w.BST_UNCHECKED: "false", w.BST_CHECKED: "true", w.BST_INDETERMINATE: "mixed"}[h.number(w.BM_GETCHECK, 0, 0)]
}

func (h hwnd) asComboBox(e *desktop.Element, style uintptr) {
	e.Role, e.Field, e.Value, e.Expanded = "combobox", ui.PickerField, h.text(), h.number(w.CB_GETDROPPEDSTATE, 0, 0) != 0
	if style&(w.CBS_OWNERDRAWFIXED|w.CBS_OWNERDRAWVARIABLE) != 0 && style&w.CBS_HASSTRINGS == 0 {
		return // its entries are pictures
	}
	e.Field = ui.SelectField
	chosen := h.number(w.CB_GETCURSEL, 0, 0)
	for i := range min(h.number(w.CB_GETCOUNT, 0, 0), mostEntries) {
		label := h.entry(w.CB_GETLBTEXTLEN, w.CB_GETLBTEXT, i)
		e.Options = append(e.Options, ui.Option{Label: label, Value: label, Selected: i == chosen})
	}
}

func (h hwnd) asListBox(e *desktop.Element, style uintptr) {
	e.Role, e.Field, e.Multiple = "listbox", ui.GroupField, style&(w.LBS_MULTIPLESEL|w.LBS_EXTENDEDSEL) != 0
	if style&(w.LBS_OWNERDRAWFIXED|w.LBS_OWNERDRAWVARIABLE) != 0 && style&w.LBS_HASSTRINGS == 0 {
		return
	}
	count, page := min(h.number(w.LB_GETCOUNT, 0, 0), mostEntries), max(1, e.Box.Dy()/max(1, h.number(w.LB_GETITEMHEIGHT, 0, 0)))
	e.Scroll = &desktop.Scroll{Range: desktop.Range{Max: float64(max(0, count-page+1))}, Now: float64(h.number(w.LB_GETTOPINDEX, 0, 0)), Page: float64(page)}
	e.Partial = h.number(w.LB_GETCOUNT, 0, 0) > count
	for i := range count {
		e.Children = append(e.Children, h.listEntry(i))
	}
}

func (h hwnd) listEntry(index int) *desktop.Element {
	var box windows.Rect
	h.number(w.LB_GETITEMRECT, uintptr(index), uintptr(unsafe.Pointer(&box)))
	return &desktop.Element{
		Key: fmt.Sprint("entry ", h, " ", index), Ref: Control{h, index + 1}, Role: "option", Name: h.entry(w.LB_GETTEXTLEN, w.LB_GETTEXT, index),
		Box: h.onScreen(box), Selected: h.number(w.LB_GETSEL, uintptr(index), 0) > 0, Disabled: h.style()&w.WS_DISABLED != 0,
	}
}

// Refresh is desktop.App's, for an element of Tree's.
func (c Control) Refresh(e *desktop.Element) (*desktop.Element, error) {
	h := c.window
	switch {
	case !h.exists():
		return nil, desktop.ErrGone
	case c.entry > 0:
		return h.listEntry(c.entry - 1), nil
	case len(e.Children) > 0 || e.Window != 0: // reading all that it holds would tell no more
		now := *e
		now.Box, now.Hidden, now.Disabled, now.Focused = h.box(), !h.visible(), h.style()&w.WS_DISABLED != 0, h.focused()
		return &now, nil
	}
	return Describe(uint64(h)), nil
}
