package win32

import (
	"context"
	"errors"
	"math"
	"strings"
	"unsafe"

	"github.com/errand-gui/errand/internal/surface/desktop"
	w "github.com/errand-gui/errand/internal/surface/winapi"
)

// Way is desktop.App's, for an element of Tree's or Describe's.
func (c Control) Way(role string, d desktop.Deed) desktop.Way {
	h := c.window
	do := c.deed(role, d)
	if do == nil {
		return nil
	}
	return func(context.Context) error {
		if !h.exists() {
			return desktop.ErrGone
		}
		top := hwnd(w.User32.Call("GetAncestor", uintptr(h), w.GA_ROOT))
		if !do() {
			return desktop.ErrRefused
		}
		// Once this is answered, so much has been taken in. A window that has closed took it too.
		if _, answers := top.ask(w.WM_NULL, 0, 0); !answers && top.exists() {
			return errors.New("the program does not answer")
		}
		return nil
	}
}

// deed returns what does a deed, and is false only if nothing was sent.
func (c Control) deed(role string, d desktop.Deed) func() bool {
	h, index := c.window, uintptr(c.entry-1)
	switch verb := d.Verb; {
	case c.entry > 0 && verb == desktop.Reveal:
		return func() bool { return h.tell(w.LB_SETTOPINDEX, index, 0) }
	case c.entry > 0 && verb == desktop.Press && h.class() == "listbox":
		return func() bool { return h.chooseEntry(index) }
	case c.entry > 0:
	case verb == desktop.Focus, verb == desktop.Press && role == "textbox":
		return func() bool {
			h.asItsThread(func() { w.User32.Call("SetFocus", uintptr(h)) })
			return h.focused()
		}
	case verb == desktop.Press && (role == "button" || role == "checkbox" || role == "radio"):
		return func() bool { return h.tell(w.BM_CLICK, 0, 0) }
	case verb == desktop.Press && role == "combobox":
		return func() bool { return h.tell(w.CB_SHOWDROPDOWN, 1, 0) }
	case (verb == desktop.SetText || verb == desktop.AddText) && role == "textbox" && !strings.ContainsRune(d.Text, 0):
		return func() bool { return h.write(d.Text, verb == desktop.AddText) }
	case verb == desktop.SetNumber && role == "slider":
		return func() bool { return h.slide(int(math.Round(d.Number))) }
	case verb == desktop.Choose && role == "combobox":
		return func() bool {
			sent := h.tell(w.CB_SETCURSEL, uintptr(d.Option), 0)
			if sent {
				h.notifyParent(w.CBN_SELENDOK)
				h.notifyParent(w.CBN_SELCHANGE)
			}
			return sent
		}
	case verb == desktop.ScrollTo && role == "listbox":
		return func() bool { return h.tell(w.LB_SETTOPINDEX, uintptr(d.Number), 0) }
	}
	return nil
}

func (h hwnd) chooseEntry(index uintptr) (sent bool) {
	if h.style()&(w.LBS_MULTIPLESEL|w.LBS_EXTENDEDSEL) == 0 {
		sent = h.tell(w.LB_SETCURSEL, index, 0)
	} else {
		sent = h.tell(w.LB_SETSEL, uintptr(1-min(1, h.number(w.LB_GETSEL, index, 0))), index)
	}
	if sent {
		h.notifyParent(w.LBN_SELCHANGE)
	}
	return sent
}

// write replaces a selection, as setting the text outright would not tell the program that it has changed.
func (h hwnd) write(text string, atEnd bool) bool {
	from := 0
	if atEnd {
		from = math.MaxInt32
	}
	if _, answers := h.ask(w.EM_SETSEL, uintptr(from), math.MaxInt32); !answers {
		return false
	}
	h.number(w.EM_REPLACESEL, 1, uintptr(unsafe.Pointer(w.Text(WindowsLines(text)))))
	return true
}

func (h hwnd) slide(to int) bool {
	if !h.tell(w.TBM_SETPOS, 1, w.Signed(to)) {
		return false
	}
	message := uintptr(w.WM_HSCROLL)
	if h.style()&w.TBS_VERT != 0 {
		message = w.WM_VSCROLL
	}
	h.parent().tell(message, uintptr(uint16(to))<<16|w.TB_THUMBPOSITION, uintptr(h))
	h.parent().tell(message, w.TB_ENDTRACK, uintptr(h))
	return true
}
