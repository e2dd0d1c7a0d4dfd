package sample

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"unsafe"

	"golang.org/x/sys/windows"

	w "github.com/errand-gui/errand/internal/surface/winapi"
)

const class = "ErrandSample"

type desk struct {
	told                                              io.Writer
	window, question                                  uintptr
	name, city, secret, size, volume, gift, tile, far uintptr
	rang, arrived                                     uintptr
	// clicked holds what each button does.
	clicked map[uintptr]func()
	lastID  uintptr
}

// Show shows the window until it is closed. A process may do so once.
func Show(told io.Writer) error {
	runtime.LockOSThread()
	d := &desk{told: told, clicked: map[uintptr]func(){}}
	kinds := [2]uint32{8, w.ICC_LISTVIEW_CLASSES | w.ICC_BAR_CLASSES}
	w.Comctl32.Call("InitCommonControlsEx", uintptr(unsafe.Pointer(&kinds)))
	description := struct {
		style                               uint32
		procedure                           uintptr
		_                                   [2]int32
		instance, icon, cursor, brush, menu uintptr
		name                                *uint16
	}{procedure: windows.NewCallback(d.handle), instance: w.Kernel32.Call("GetModuleHandleW", 0), brush: w.COLOR_BTNFACE + 1, name: w.Text(class)}
	w.User32.Call("RegisterClassW", uintptr(unsafe.Pointer(&description)))
	if d.window = create(class, "Desk", w.WS_CAPTION|w.WS_SYSMENU, [4]uintptr{40, 40, 700, 420}, 0, 0); d.window == 0 {
		return errors.New("no window can be opened in this session")
	}
	d.addFields()
	d.addButtons()
	d.addLists()
	// The first call may be overruled by how the process was started.
	w.User32.Call("ShowWindow", d.window, w.SW_SHOW)
	w.User32.Call("ShowWindow", d.window, w.SW_SHOW)
	var m w.Message
	for int32(w.User32.Call("GetMessageW", uintptr(unsafe.Pointer(&m)), 0, 0, 0)) > 0 {
		if m.Window == d.name && m.Kind == w.WM_KEYDOWN && m.WParam == w.VK_RETURN {
			d.tell("enter")
			continue
		}
		w.User32.Call("TranslateMessage", uintptr(unsafe.Pointer(&m)))
		w.User32.Call("DispatchMessageW", uintptr(unsafe.Pointer(&m)))
	}
	return nil
}

func create(class, text string, style uintptr, box [4]uintptr, parent, id uintptr) uintptr {
	return w.User32.Call("CreateWindowExW", 0, uintptr(unsafe.Pointer(w.Text(class))), uintptr(unsafe.Pointer(w.Text(text))), style,
		box[0], box[1], box[2], box[3], parent, id, w.Kernel32.Call("GetModuleHandleW", 0), 0)
}

func (d *desk) add(class, text string, style uintptr, box ...uintptr) uintptr {
	d.lastID++
	return create(class, text, style|w.WS_CHILD|w.WS_VISIBLE, [4]uintptr(box), d.window, 1000+d.lastID)
}

//go:uintptrescapes
func send(window, message, wParam, lParam uintptr) uintptr {
	return w.User32.Call("SendMessageW", window, message, wParam, lParam)
}

func sendText(window, message uintptr, text string) {
	send(window, message, 0, uintptr(unsafe.Pointer(w.Text(text))))
}

func textOf(window uintptr) string {
	var text [256]uint16
	send(window, w.WM_GETTEXT, uintptr(len(text)), uintptr(unsafe.Pointer(&text)))
	return windows.UTF16ToString(text[:])
}

func (d *desk) tell(text string) { fmt.Fprintln(d.told, text) }

func (d *desk) addFields() {
	top := uintptr(10)
	field := func(label, class string, style, height uintptr) uintptr {
		defer func() { top += 32 }()
		d.add("Static", label, 0, 10, top+3, 70, 20)
		return d.add(class, "", style|w.WS_TABSTOP, 90, top, 220, height)
	}
	const line = w.WS_BORDER | w.ES_AUTOHSCROLL
	d.name, d.city, d.secret = field("Name", "Edit", line, 24), field("City", "Edit", line, 24), field("Secret", "Edit", line|w.ES_PASSWORD, 24)
	d.size, d.volume = field("Size", "ComboBox", w.CBS_DROPDOWNLIST, 120), field("Volume", "msctls_trackbar32", 0, 26)
	d.gift = d.add("Button", "Gift wrap", w.BS_AUTOCHECKBOX, 90, top, 220, 24)
	for _, option := range []string{"Small", "Medium", "Large"} {
		sendText(d.size, w.CB_ADDSTRING, option)
	}
	send(d.size, w.CB_SETCURSEL, 0, 0)
	send(d.volume, w.TBM_SETRANGEMAX, 1, 10)
	send(d.volume, w.TBM_SETPOS, 1, 2)
	d.rang, d.arrived = d.add("Static", "", 0, 10, 300, 200, 20), d.add("Static", "", 0, 10, 330, 200, 20)
}

func (d *desk) addButtons() {
	button := func(label string, style uintptr, clicked func()) uintptr {
		made := d.add("Button", label, style, 10+84*uintptr(len(d.clicked)), 250, 80, 28)
		d.clicked[made] = clicked
		return made
	}
	rings := 0
	button("Ring", 0, func() {
		rings++
		d.tell("ring")
		sendText(d.rang, w.WM_SETTEXT, fmt.Sprint("Rang ", rings))
	})
	button("Report", 0, func() {
		d.tell(fmt.Sprintf("%s|%s|%s|%t|%s|%d", textOf(d.name), textOf(d.city), textOf(d.secret),
			send(d.gift, w.BM_GETCHECK, 0, 0) == w.BST_CHECKED, textOf(d.size), send(d.volume, w.TBM_GETPOS, 0, 0)))
	})
	var rename uintptr
	rename = button("Rename", 0, func() {
		d.tell("rename")
		sendText(rename, w.WM_SETTEXT, "Renamed")
	})
	button("Locked", w.WS_DISABLED, func() { d.tell("locked") })
	button("Later", 0, func() { w.User32.Call("SetTimer", d.window, 1, 300, 0) })
	button("Ask", 0, d.ask)
	d.tile = button("Tile", w.BS_NOTIFY, func() {})
	w.User32.Call("ShowWindow", button("Unseen", 0, func() { d.tell("unseen") }), w.SW_HIDE)
}

func (d *desk) ask() {
	d.question = create(class, "Question", w.WS_POPUP|w.WS_CAPTION, [4]uintptr{200, 160, 240, 120}, d.window, 0)
	d.clicked[create("Button", "Dismiss", w.WS_CHILD|w.WS_VISIBLE, [4]uintptr{70, 30, 90, 28}, d.question, 1)] = func() {
		d.tell("dismiss")
		w.User32.Call("EnableWindow", d.window, 1)
		w.User32.Call("DestroyWindow", d.question)
	}
	w.User32.Call("EnableWindow", d.window, 0)
	w.User32.Call("ShowWindow", d.question, w.SW_SHOW)
}

const farIndex = 30

func (d *desk) addLists() {
	// UI Automation names a table by the label before it, even a hidden one.
	w.User32.Call("ShowWindow", d.add("Static", "Stock", 0, 0, 0, 1, 1), w.SW_HIDE)
	table := d.add("SysListView32", "Stock", w.WS_BORDER|w.LVS_REPORT, 340, 10, 320, 110)
	for i, title := range []string{"Item", "Count"} {
		column := struct {
			mask, format, width uint32
			text                *uint16
			_                   [64]byte
		}{mask: w.LVCF_TEXT | w.LVCF_WIDTH, width: 120, text: w.Text(title)}
		send(table, w.LVM_INSERTCOLUMNW, uintptr(i), uintptr(unsafe.Pointer(&column)))
	}
	for row, cells := range [][]string{{"Bolts", "12"}, {"Nuts", "7"}} {
		for column, text := range cells {
			item := struct {
				mask, row, column, state, stateMask uint32
				text                                *uint16
				_                                   [64]byte
			}{mask: w.LVIF_TEXT, row: uint32(row), column: uint32(column), text: w.Text(text)}
			send(table, []uintptr{w.LVM_INSERTITEMW, w.LVM_SETITEMW}[column], 0, uintptr(unsafe.Pointer(&item)))
		}
	}
	d.far = d.add("ListBox", "", w.WS_BORDER|w.WS_VSCROLL|w.LBS_NOTIFY, 340, 130, 320, 100)
	for i := range farIndex {
		sendText(d.far, w.LB_ADDSTRING, fmt.Sprint("Shelf ", i+1))
	}
	sendText(d.far, w.LB_ADDSTRING, "Far")
}

func (d *desk) handle(window, message, wParam, lParam uintptr) uintptr {
	code := wParam >> 16 & 0xffff
	switch message = uintptr(uint32(message)); {
	case message == w.WM_COMMAND && code == w.BN_CLICKED && d.clicked[lParam] != nil:
		d.clicked[lParam]()
	case message == w.WM_COMMAND && lParam == d.tile && code == w.BN_DOUBLECLICKED:
		d.tell("double")
	case message == w.WM_COMMAND && lParam == d.far && code == w.LBN_SELCHANGE && send(d.far, w.LB_GETCURSEL, 0, 0) == farIndex:
		d.tell("far")
	case message == w.WM_CONTEXTMENU && wParam == d.tile:
		d.tell("right")
		return 0
	case message == w.WM_SETCURSOR && wParam == d.tile:
		d.tell("hover")
	case message == w.WM_TIMER:
		w.User32.Call("KillTimer", window, wParam)
		sendText(d.arrived, w.WM_SETTEXT, "Arrived")
	case message == w.WM_DESTROY && window == d.window:
		w.User32.Call("PostQuitMessage", 0)
	}
	return w.User32.Call("DefWindowProcW", window, message, wParam, lParam)
}
