package win32

import (
	"image"
	"sync"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/errand-gui/errand/internal/surface/desktop"
	w "github.com/errand-gui/errand/internal/surface/winapi"
)

// listeners holds what each hook's thread is to call, as a callback takes no context and is never freed.
var listeners sync.Map

func listener[T any]() (T, bool) {
	stored, _ := listeners.Load(windows.GetCurrentThreadId())
	found, ok := stored.(T)
	return found, ok
}

type (
	keyEvent struct {
		key, scan, flags, millisecond uint32
		mark                          uintptr
	}
	mouseEvent struct {
		x, y                     int32
		data, flags, millisecond uint32
		mark                     uintptr
	}
)

// A vigil tells a person's input from errand's own.
type vigil struct {
	desktop.Watcher
	resting image.Point
	down    map[uint32]bool
}

// jolt is how many pixels a knock on the table may move the pointer.
const jolt = 6

var (
	onKey = windows.NewCallback(func(code, message uintptr, event *keyEvent) uintptr {
		if v, ok := listener[*vigil](); ok && int32(code) == w.HC_ACTION && event.mark != ownMark {
			v.key(event.key, message == w.WM_KEYDOWN || message == w.WM_SYSKEYDOWN)
		}
		return w.User32.Call("CallNextHookEx", 0, code, message, uintptr(unsafe.Pointer(event)))
	})
	onMouse = windows.NewCallback(func(code, message uintptr, event *mouseEvent) uintptr {
		if v, ok := listener[*vigil](); ok && int32(code) == w.HC_ACTION {
			at := image.Pt(int(event.x), int(event.y))
			still := message == w.WM_MOUSEMOVE && at.In(image.Rectangle{Min: v.resting, Max: v.resting}.Inset(-jolt))
			// Programs make up moves of their own, as Wine does after each click.
			if event.mark == ownMark || (message == w.WM_MOUSEMOVE && event.flags&w.LLMHF_INJECTED != 0) {
				v.resting = at
			} else if !still && message != w.WM_LBUTTONUP && message != w.WM_RBUTTONUP {
				v.resting = at
				v.Person()
			}
		}
		return w.User32.Call("CallNextHookEx", 0, code, message, uintptr(unsafe.Pointer(event)))
	})
	onChange = windows.NewCallback(func(_, event, _, object, _, _, _ uintptr) uintptr {
		if changed, ok := listener[func()](); ok && uint32(event) != w.EVENT_OBJECT_LOCATIONCHANGE && int32(object) != w.OBJID_CARET && int32(object) != w.OBJID_CURSOR {
			changed()
		}
		return 0
	})
)

func (v *vigil) key(key uint32, down bool) {
	if v.down[key] = down; !down {
		return
	}
	v.Person()
	if key == w.VK_F12 && (v.down[w.VK_LCONTROL] || v.down[w.VK_RCONTROL]) && (v.down[w.VK_LMENU] || v.down[w.VK_RMENU]) {
		v.Stop()
	}
}

func watch(watcher desktop.Watcher) (stop func(), ok bool) {
	if watcher.Person == nil {
		return func() {}, true
	}
	return w.Pump(func(thread uint32) func() {
		var at [2]int32
		w.User32.Call("GetCursorPos", uintptr(unsafe.Pointer(&at)))
		listeners.Store(thread, &vigil{watcher, image.Pt(int(at[0]), int(at[1])), map[uint32]bool{}})
		module := w.Kernel32.Call("GetModuleHandleW", 0)
		keys := w.User32.Call("SetWindowsHookExW", w.WH_KEYBOARD_LL, onKey, module, 0)
		mouse := w.User32.Call("SetWindowsHookExW", w.WH_MOUSE_LL, onMouse, module, 0)
		end := func() {
			w.User32.Call("UnhookWindowsHookEx", keys)
			w.User32.Call("UnhookWindowsHookEx", mouse)
			listeners.Delete(thread)
		}
		if keys == 0 || mouse == 0 {
			end()
			return nil
		}
		return end
	})
}

// Listen calls changed when a process tells of a change in its windows, until it is stopped.
func Listen(pid int, changed func()) (stop func()) {
	// Without the hook, a change is still seen when the tree's time is up.
	stop, _ = w.Pump(func(thread uint32) func() {
		listeners.Store(thread, changed)
		hook := w.User32.Call("SetWinEventHook", w.EVENT_MIN, w.EVENT_OBJECT_END, 0, onChange, uintptr(pid), 0, w.WINEVENT_OUTOFCONTEXT)
		return func() {
			w.User32.Call("UnhookWinEvent", hook)
			listeners.Delete(thread)
		}
	})
	return stop
}
