package winapi

import (
	"image"
	"runtime"
	"sync"
	"unsafe"

	"golang.org/x/sys/windows"
)

// A DLL is one of the system's.
type DLL struct {
	dll   *windows.LazyDLL
	procs sync.Map
}

// The libraries.
var (
	User32   = &DLL{dll: windows.NewLazySystemDLL("user32.dll")}
	Gdi32    = &DLL{dll: windows.NewLazySystemDLL("gdi32.dll")}
	Kernel32 = &DLL{dll: windows.NewLazySystemDLL("kernel32.dll")}
	Comctl32 = &DLL{dll: windows.NewLazySystemDLL("comctl32.dll")}
	Ole32    = &DLL{dll: windows.NewLazySystemDLL("ole32.dll")}
	OleAut32 = &DLL{dll: windows.NewLazySystemDLL("oleaut32.dll")}
)

// Call calls a function. One that this version of Windows lacks returns zero.
//
//go:uintptrescapes
func (d *DLL) Call(name string, args ...uintptr) uintptr {
	proc, ok := d.procs.Load(name)
	if !ok {
		proc, _ = d.procs.LoadOrStore(name, d.dll.NewProc(name))
	}
	if proc.(*windows.LazyProc).Find() != nil {
		return 0
	}
	result, _, _ := proc.(*windows.LazyProc).Call(args...)
	return result
}

// Signed passes a number that may be below zero.
func Signed(n int) uintptr { return uintptr(n) }

// Text is a text as Windows takes it, up to its first NUL.
func Text(text string) *uint16 {
	units, _ := windows.UTF16FromString(text) // with a NUL it is empty
	return &append(units, 0)[0]
}

// Rectangle converts a RECT.
func Rectangle(r windows.Rect) image.Rectangle {
	return image.Rect(int(r.Left), int(r.Top), int(r.Right), int(r.Bottom))
}

// A Message is a MSG.
type Message struct {
	Window         uintptr
	Kind           uint32
	WParam, LParam uintptr
	Time           uint32
	X, Y           int32
	_              uint32
}

// Pump runs begin on a thread of its own, and then serves that thread's messages, as hooks
// need, until stop is called. Begin returns what undoes it, or nil if it failed.
func Pump(begin func(thread uint32) (end func())) (stop func(), ok bool) {
	threads := make(chan uint32)
	go func() {
		runtime.LockOSThread() // and ends with the goroutine
		var m Message
		User32.Call("PeekMessageW", uintptr(unsafe.Pointer(&m)), 0, 0, 0, 0) // which gives the thread its queue
		thread := windows.GetCurrentThreadId()
		end := begin(thread)
		if end == nil {
			close(threads)
			return
		}
		defer end()
		threads <- thread
		for int32(User32.Call("GetMessageW", uintptr(unsafe.Pointer(&m)), 0, 0, 0)) > 0 {
			User32.Call("DispatchMessageW", uintptr(unsafe.Pointer(&m)))
		}
	}()
	thread, ok := <-threads
	return func() {
		if ok {
			User32.Call("PostThreadMessageW", uintptr(thread), WM_QUIT, 0, 0)
		}
	}, ok
}
