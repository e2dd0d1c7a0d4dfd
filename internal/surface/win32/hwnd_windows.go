package win32

import (
	"image"
	"strings"
	"unsafe"

	"golang.org/x/sys/windows"

	w "github.com/errand-gui/errand/internal/surface/winapi"
)

// An hwnd is a window, or a control in one.
type hwnd uintptr

// answerMillis is how long a program has to answer a message.
const answerMillis = 5000

// ask sends a message, and reports whether it was answered.
//
//go:uintptrescapes
func (h hwnd) ask(message, wParam, lParam uintptr) (answer int, ok bool) {
	var result uintptr
	sent := w.User32.Call("SendMessageTimeoutW", uintptr(h), message, wParam, lParam, w.SMTO_ABORTIFHUNG, answerMillis, uintptr(unsafe.Pointer(&result)))
	return int(int32(result)), sent != 0
}

// number is ask, for where no answer may count as zero.
//
//go:uintptrescapes
func (h hwnd) number(message, wParam, lParam uintptr) int {
	answer, _ := h.ask(message, wParam, lParam)
	return answer
}

// tell sends a message without waiting for what it sets off, which may be a dialog. It is taken before any later one.
func (h hwnd) tell(message, wParam, lParam uintptr) bool {
	return w.User32.Call("SendNotifyMessageW", uintptr(h), message, wParam, lParam) != 0
}

// notifyParent says what the control itself would have, had a person changed it.
func (h hwnd) notifyParent(code uintptr) {
	h.parent().tell(w.WM_COMMAND, code<<16|h.long(w.GWL_ID)&0xffff, uintptr(h))
}

func (h hwnd) long(index int) uintptr {
	return uintptr(uint32(w.User32.Call("GetWindowLongW", uintptr(h), w.Signed(index))))
}

func (h hwnd) style() uintptr           { return h.long(w.GWL_STYLE) }
func (h hwnd) exists() bool             { return int32(w.User32.Call("IsWindow", uintptr(h))) != 0 }
func (h hwnd) visible() bool            { return int32(w.User32.Call("IsWindowVisible", uintptr(h))) != 0 }
func (h hwnd) parent() hwnd             { return hwnd(w.User32.Call("GetParent", uintptr(h))) }
func (h hwnd) related(how uintptr) hwnd { return hwnd(w.User32.Call("GetWindow", uintptr(h), how)) }
func (h hwnd) thread() uintptr          { return w.User32.Call("GetWindowThreadProcessId", uintptr(h), 0) }

func (h hwnd) process() int {
	var pid uint32
	w.User32.Call("GetWindowThreadProcessId", uintptr(h), uintptr(unsafe.Pointer(&pid)))
	return int(pid)
}

func (h hwnd) box() image.Rectangle {
	var r windows.Rect
	w.User32.Call("GetWindowRect", uintptr(h), uintptr(unsafe.Pointer(&r)))
	return w.Rectangle(r)
}

// onScreen moves a box from the window's own coordinates to the screen's.
func (h hwnd) onScreen(r windows.Rect) image.Rectangle {
	var corner [2]int32
	w.User32.Call("ClientToScreen", uintptr(h), uintptr(unsafe.Pointer(&corner)))
	return w.Rectangle(r).Add(image.Pt(int(corner[0]), int(corner[1])))
}

func (h hwnd) named(function string) string {
	var name [512]uint16
	w.User32.Call(function, uintptr(h), uintptr(unsafe.Pointer(&name)), uintptr(len(name)))
	return windows.UTF16ToString(name[:])
}

// title never waits for the window's program.
func (h hwnd) title() string { return h.named("GetWindowTextW") }

// class is in lower case, and for a control of Windows Forms that of the classic one that it wraps.
func (h hwnd) class() string {
	class := strings.ToLower(h.named("GetClassNameW"))
	if parts := strings.Split(class, "."); len(parts) > 2 && strings.HasPrefix(class, "windowsforms") {
		return parts[1]
	}
	return class
}

// text is a control's content.
func (h hwnd) text() string {
	units := make([]uint16, max(0, h.number(w.WM_GETTEXTLENGTH, 0, 0))+1)
	h.number(w.WM_GETTEXT, uintptr(len(units)), uintptr(unsafe.Pointer(&units[0])))
	return windows.UTF16ToString(units)
}

// entry is a text in a list, by the messages for its length and for itself.
func (h hwnd) entry(length, content uintptr, index int) string {
	const spare = 1024 // it may grow between the two, and the second takes no size
	units := make([]uint16, max(0, h.number(length, uintptr(index), 0))+spare)
	h.number(content, uintptr(index), uintptr(unsafe.Pointer(&units[0])))
	return windows.UTF16ToString(units)
}

func (h hwnd) focused() bool {
	info := windows.GUIThreadInfo{Size: uint32(unsafe.Sizeof(windows.GUIThreadInfo{}))}
	return windows.GetGUIThreadInfo(uint32(h.thread()), &info) == nil && hwnd(info.Focus) == h
}
