package win32

import (
	"context"
	"errors"
	"image"
	"runtime"
	"slices"
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/errand-gui/errand/internal/surface/desktop"
	w "github.com/errand-gui/errand/internal/surface/winapi"
)

// A Screen is the desktop that this process runs on.
type Screen struct {
	unhook func()
	// framed holds the process that was last seen in each Store app's frame.
	framed sync.Map
	// typedAt is when the last character was sent.
	typedAt time.Time
}

// Connect begins to watch the desktop. The watcher may be empty.
func Connect(watcher desktop.Watcher) (*Screen, error) {
	const perMonitorAware = -4 // so that every box is in real pixels
	w.User32.Call("SetProcessDpiAwarenessContext", w.Signed(perMonitorAware))
	input := w.User32.Call("OpenInputDesktop", 0, 0, w.DESKTOP_READOBJECTS)
	if input == 0 {
		return nil, errors.New("there is no display: the screen is locked, or this is a service's or an SSH session; run errand in a desktop session that is signed in")
	}
	w.User32.Call("CloseDesktop", input)
	unhook, ok := watch(watcher)
	if !ok {
		return nil, errors.New("the keyboard and the mouse cannot be watched, so a person could not stop a task; allow errand in your security software")
	}
	return &Screen{unhook: unhook}, nil
}

// Close implements desktop.Screen.
func (s *Screen) Close() { s.unhook() }

var (
	listing sync.Mutex
	listed  []uintptr
	// A callback is never freed, so there is only this one.
	collect = windows.NewCallback(func(window, _ uintptr) uintptr {
		listed = append(listed, window)
		return 1
	})
)

// Windows implements desktop.Screen.
func (s *Screen) Windows() (all []desktop.Window, err error) {
	listing.Lock()
	listed = nil
	w.User32.Call("EnumWindows", collect, 0)
	handles := listed
	listing.Unlock()
	for _, handle := range slices.Backward(handles) {
		h := hwnd(handle)
		var cloaked uint32 // on another virtual desktop, or a Store app at rest
		if !h.visible() || (windows.DwmGetWindowAttribute(windows.HWND(h), windows.DWMWA_CLOAKED, unsafe.Pointer(&cloaked), 4) == nil && cloaked != 0) {
			continue
		}
		class, captioned := h.class(), h.style()&w.WS_CAPTION == w.WS_CAPTION
		window := desktop.Window{
			Handle: uint64(h), Title: h.title(), PID: h.process(), Box: h.box(), Dialog: h.related(w.GW_OWNER) != 0,
			Minimised: h.style()&w.WS_MINIMIZE != 0,
			Popup:     class == "#32768" || class == "combolbox" || (!captioned && h.long(w.GWL_EXSTYLE)&(w.WS_EX_TOOLWINDOW|w.WS_EX_NOACTIVATE) != 0),
		}
		if window.Shell = slices.Contains(shellClasses, class); window.Shell {
			window.Popup = true
		}
		if window.Framed = class == "applicationframewindow"; window.Framed {
			window.PID = s.storeApp(h)
		}
		if window.Box.Dx() > 1 && window.Box.Dy() > 1 && class != "sysshadow" {
			all = append(all, window)
		}
	}
	return all, nil
}

// shellClasses are the windows of the taskbar and the desktop, which have the process of Explorer's folders.
var shellClasses = []string{
	"shell_traywnd", "shell_secondarytraywnd", "progman", "workerw", "notifyiconoverflowwindow", "toplevelwindowforoverflowxamlisland",
	"tasklistthumbnailwnd", "multitaskingviewframe", "xamlexplorerhostislandwindow",
}

// storeApp returns the process of the app in a frame, or zero. One process draws the frames of
// all Store apps, and an app's own window leaves its frame while that is minimised.
func (s *Screen) storeApp(frame hwnd) int {
	core := func(parent hwnd, title *uint16) hwnd {
		return hwnd(w.User32.Call("FindWindowExW", uintptr(parent), 0, uintptr(unsafe.Pointer(w.Text("Windows.UI.Core.CoreWindow"))), uintptr(unsafe.Pointer(title))))
	}
	if inside := core(frame, nil); inside != 0 {
		s.framed.Store(frame, inside.process())
	}
	if pid, known := s.framed.Load(frame); known {
		return pid.(int)
	}
	if title := frame.title(); title != "" {
		return core(0, w.Text(title)).process()
	}
	return 0
}

// WindowAt implements desktop.Screen.
func (s *Screen) WindowAt(p image.Point) uint64 {
	point := uint64(uint32(p.X)) | uint64(uint32(p.Y))<<32
	return uint64(w.User32.Call("GetAncestor", w.User32.Call("WindowFromPoint", uintptr(point)), w.GA_ROOT))
}

// Focused implements desktop.Screen.
func (s *Screen) Focused() uint64 { return uint64(w.User32.Call("GetForegroundWindow")) }

// Raise implements desktop.Screen.
func (s *Screen) Raise(window uint64) error {
	if hwnd(window).style()&w.WS_MINIMIZE != 0 {
		w.User32.Call("ShowWindowAsync", uintptr(window), w.SW_RESTORE)
	}
	// Only whoever has the keyboard may give it away.
	hwnd(s.Focused()).asItsThread(func() { w.User32.Call("SetForegroundWindow", uintptr(window)) })
	return nil
}

// asItsThread does something with the rights that the window's own thread has over input.
func (h hwnd) asItsThread(do func()) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	own, other := uintptr(windows.GetCurrentThreadId()), h.thread()
	// A program that hangs would take this thread with it.
	if _, answers := h.ask(w.WM_NULL, 0, 0); answers && w.User32.Call("AttachThreadInput", own, other, 1) != 0 {
		defer w.User32.Call("AttachThreadInput", own, other, 0)
	}
	do()
}

// AskToClose implements desktop.Screen.
func (s *Screen) AskToClose(window uint64) error {
	if w.User32.Call("PostMessageW", uintptr(window), w.WM_SYSCOMMAND, w.SC_CLOSE, 0) == 0 {
		return desktop.ErrRefused
	}
	return nil
}

// Flush implements desktop.Screen. Windows cannot tell when input has been taken in, but
// between two answers a program has been back at its queue, and a key is only a few messages.
func (s *Screen) Flush(ctx context.Context, window uint64) {
	const rounds = 8
	for range rounds {
		time.Sleep(time.Millisecond)
		if _, answers := hwnd(window).ask(w.WM_NULL, 0, 0); !answers || ctx.Err() != nil {
			return
		}
	}
}

// Capture implements desktop.Screen.
func (s *Screen) Capture(area image.Rectangle) (image.Image, error) {
	runtime.LockOSThread() // a device context is given back by the thread that took it
	defer runtime.UnlockOSThread()
	screen := w.User32.Call("GetDC", 0)
	defer w.User32.Call("ReleaseDC", 0, screen)
	canvas := w.Gdi32.Call("CreateCompatibleDC", screen)
	defer w.Gdi32.Call("DeleteDC", canvas)
	width, height := uintptr(area.Dx()), uintptr(area.Dy())
	bitmap := w.Gdi32.Call("CreateCompatibleBitmap", screen, width, height)
	defer w.Gdi32.Call("DeleteObject", bitmap)
	old := w.Gdi32.Call("SelectObject", canvas, bitmap)
	copied := w.Gdi32.Call("BitBlt", canvas, 0, 0, width, height, screen, w.Signed(area.Min.X), w.Signed(area.Min.Y), w.SRCCOPY|w.CAPTUREBLT)
	w.Gdi32.Call("SelectObject", canvas, old)
	header := struct {
		size, width, height int32
		planes, bits        uint16
		_                   [9]uint32
	}{size: 40, width: int32(width), height: -int32(height), planes: 1, bits: 32}
	picture := image.NewRGBA(area)
	if copied == 0 || w.Gdi32.Call("GetDIBits", canvas, bitmap, 0, height, uintptr(unsafe.Pointer(&picture.Pix[0])), uintptr(unsafe.Pointer(&header)), 0) == 0 {
		return nil, errors.New("the screen may be locked")
	}
	for i := 0; i < len(picture.Pix); i += 4 {
		picture.Pix[i], picture.Pix[i+2], picture.Pix[i+3] = picture.Pix[i+2], picture.Pix[i], 0xff
	}
	return picture, nil
}

// CheckRights says why input and messages would not reach a process.
func CheckRights(pid int) error {
	if windows.GetCurrentProcessToken().IsElevated() {
		return nil
	}
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(pid))
	var token windows.Token
	if err == nil {
		defer windows.Close(process)
		if err = windows.OpenProcessToken(process, windows.TOKEN_QUERY, &token); err == nil {
			defer token.Close()
		}
	}
	if errors.Is(err, windows.ERROR_ACCESS_DENIED) || (err == nil && token.IsElevated()) {
		return errors.New("that window's program runs as an administrator, and Windows keeps others out of it; start it as yourself, or run `errand stop` and call errand from an administrator's terminal")
	}
	return nil
}
