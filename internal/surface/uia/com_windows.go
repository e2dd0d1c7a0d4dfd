package uia

import (
	"fmt"
	"math"
	"runtime"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"

	w "github.com/errand-gui/errand/internal/surface/winapi"
)

// An object is a COM interface. It is in the process's multi-threaded apartment, so any goroutine may call it.
type object struct{ methods *[128]uintptr }

// An hresult is a failure of COM's.
type hresult uint32

func (h hresult) Error() string { return fmt.Sprintf("UI Automation failed with 0x%08X", uint32(h)) }

//go:uintptrescapes
func (o *object) call(slot int, args ...uintptr) error {
	if o == nil {
		return hresult(w.E_POINTER)
	}
	result, _, _ := syscall.SyscallN(o.methods[slot], append([]uintptr{uintptr(unsafe.Pointer(o))}, args...)...)
	if int32(result) < 0 {
		return hresult(result)
	}
	return nil
}

// get calls a method whose last argument receives an interface, which may be nil.
//
//go:uintptrescapes
func (o *object) get(slot int, args ...uintptr) (*object, error) {
	return receive[*object](func(out uintptr) error { return o.call(slot, append(args, out)...) })
}

// receive lends the address of a value for the length of a call.
func receive[T any](call func(out uintptr) error) (T, error) {
	var pin runtime.Pinner
	defer pin.Unpin()
	out := new(T)
	pin.Pin(out)
	err := call(uintptr(unsafe.Pointer(out)))
	return *out, err
}

func (o *object) release() {
	if o != nil {
		syscall.SyscallN(o.methods[w.IUnknown_Release], uintptr(unsafe.Pointer(o))) //nolint:errcheck // it returns a count
	}
}

func guid(text string) *windows.GUID {
	id, _ := windows.GUIDFromString(text) // a test reads each one
	return &id
}

// apartment keeps one thread in the multi-threaded apartment for good, which puts all others in it too.
var apartment = sync.OnceFunc(func() {
	joined := make(chan struct{})
	go func() {
		runtime.LockOSThread()
		_ = windows.CoInitializeEx(0, windows.COINIT_MULTITHREADED) // creating an object then tells
		close(joined)
		select {}
	}()
	<-joined
})

// newAutomation returns an IUIAutomation, or nil where there is none.
func newAutomation() *object {
	apartment()
	// The newer class gives up on a program that hangs.
	for _, class := range []string{w.CLSID_CUIAutomation8, w.CLSID_CUIAutomation} {
		var automation *object
		if w.Ole32.Call("CoCreateInstance", uintptr(unsafe.Pointer(guid(class))), 0, windows.CLSCTX_INPROC_SERVER,
			uintptr(unsafe.Pointer(guid(w.IID_IUIAutomation))), uintptr(unsafe.Pointer(&automation))); automation != nil {
			return automation
		}
	}
	return nil
}

// A variant is a VARIANT.
type variant struct {
	kind  uint16
	_     [3]uint16
	value uint64
	_     uintptr
}

// A safeArray is a SAFEARRAY of one dimension.
type safeArray struct {
	dimensions, features uint16
	itemSize, locks      uint32
	data                 unsafe.Pointer
	count                uint32
}

// take converts a variant, and frees it. What UI Automation does not know is nil.
func (v *variant) take() any {
	defer func() { w.OleAut32.Call("VariantClear", uintptr(unsafe.Pointer(v))) }()
	var pointer unsafe.Pointer
	if v.kind == w.VT_BSTR || v.kind&w.VT_ARRAY != 0 {
		pointer = *(*unsafe.Pointer)(unsafe.Pointer(&v.value))
	}
	switch array := (*safeArray)(pointer); v.kind {
	case w.VT_BOOL:
		return int16(v.value) != 0
	case w.VT_I4:
		return int(int32(v.value))
	case w.VT_R8:
		return math.Float64frombits(v.value)
	case w.VT_BSTR:
		return windows.UTF16PtrToString((*uint16)(pointer))
	case w.VT_ARRAY | w.VT_I4:
		return items[int32](array)
	case w.VT_ARRAY | w.VT_R8:
		return items[float64](array)
	}
	return nil
}

func items[T any](array *safeArray) []T {
	if array == nil || array.dimensions != 1 || array.data == nil {
		return nil
	}
	return append([]T(nil), unsafe.Slice((*T)(array.data), array.count)...)
}
