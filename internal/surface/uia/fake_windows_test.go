package uia

import (
	"context"
	"fmt"
	"math"
	"sync"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/errand-gui/errand/internal/surface/desktop"
	w "github.com/errand-gui/errand/internal/surface/winapi"
)

// The fake is UI Automation in this process: real tables of methods, called as the real ones are, over a tree of Go values.
// Its interfaces are made for each request, so that one which is not released, or is used afterwards, shows.

type method func(arguments) uintptr

type fakeObject struct {
	object
	handlers map[int]method
	released bool
}

// A Fake is one element.
type Fake struct {
	Values   map[uintptr]any
	Children []*Fake
	// Do gets each call on a pattern, such as "Invoke" or "SetValue Ada", and returns its HRESULT.
	Do       func(call string) uintptr
	Document string
	Cell     func(row, column int) *Fake
	// Live gives the values that are a real control's. Fails is the HRESULT of reading the tree that begins here.
	Live  func(property uintptr) any
	Fails uintptr
}

var fake struct {
	sync.Mutex
	objects []*fakeObject
	audited int
	faults  []string
}

var fakeTable = sync.OnceValue(func() (table *[128]uintptr) {
	table = new([128]uintptr)
	for slot := range 32 {
		table[slot] = windows.NewCallback(func(o *fakeObject, a, b, c uintptr) uintptr {
			fake.Lock()
			handler := o.handlers[slot]
			if o.released || (handler == nil && slot != w.IUnknown_Release) {
				fake.faults = append(fake.faults, fmt.Sprintf("slot %d was called, and released is %t", slot, o.released))
			}
			o.released = o.released || slot == w.IUnknown_Release
			fake.Unlock()
			if handler == nil {
				return 0
			}
			args := [3]uintptr{a, b, c}
			return handler(args)
		})
	}
	return table
})

type arguments = [3]uintptr

// at reads an argument as the pointer that it is.
func at[T any](args arguments, index int) *T { return *(**T)(unsafe.Pointer(&args[index])) }

func newFake(handlers map[int]method) *object {
	o := &fakeObject{object: object{fakeTable()}, handlers: handlers}
	fake.Lock()
	defer fake.Unlock()
	fake.objects = append(fake.objects, o)
	return &o.object
}

// gives is a method that puts a new interface in its argument at that index.
func gives(index int, produce func(arguments) *object) method {
	return func(args arguments) uintptr {
		*at[*object](args, index) = produce(args)
		return 0
	}
}

// A fakeRequest lets only what was asked for be read from the cache.
type fakeRequest struct {
	properties map[uintptr]bool
	subtree    bool
}

func fakeAutomation(root *Fake) *object {
	requests := map[uintptr]*fakeRequest{}
	return newFake(map[int]method{
		w.IUIAutomation_CreateCacheRequest: gives(0, func(arguments) *object {
			r := &fakeRequest{properties: map[uintptr]bool{}}
			made := newFake(map[int]method{
				w.IUIAutomationCacheRequest_AddProperty:   func(args arguments) uintptr { r.properties[args[0]] = true; return 0 },
				w.IUIAutomationCacheRequest_put_TreeScope: func(args arguments) uintptr { r.subtree = args[0] == w.TreeScope_Subtree; return 0 },
			})
			requests[made.address()] = r
			return made
		}),
		w.IUIAutomation_ElementFromHandleBuildCache: func(args arguments) uintptr {
			if root.Fails == 0 {
				*at[*object](args, 2) = root.element(requests, requests[args[1]])
			}
			return root.Fails
		},
	})
}

const invalidArgument = 0x80070057

func (f *Fake) element(requests map[uintptr]*fakeRequest, cache *fakeRequest) *object {
	return newFake(map[int]method{
		w.IUIAutomationElement_SetFocus:          func(arguments) uintptr { return 0 },
		w.IUIAutomationElement_BuildUpdatedCache: gives(1, func(args arguments) *object { return f.element(requests, requests[args[0]]) }),
		w.IUIAutomationElement_GetCachedPropertyValue: func(args arguments) uintptr {
			if cache == nil || !cache.properties[args[0]] {
				return invalidArgument
			}
			value := f.Values[args[0]]
			if value == nil && f.Live != nil {
				value = f.Live(args[0])
			}
			if args[0] == w.UIA_RuntimeIdPropertyId {
				value = []int32{42, int32(uintptr(unsafe.Pointer(f)))}
			}
			*at[variant](args, 1) = variantOf(value)
			return 0
		},
		w.IUIAutomationElement_GetCachedChildren: gives(0, func(arguments) *object {
			if len(f.Children) == 0 || !cache.subtree {
				return nil
			}
			return newFake(map[int]method{
				w.IUIAutomationElementArray_get_Length: func(args arguments) uintptr { *at[int32](args, 0) = int32(len(f.Children)); return 0 },
				w.IUIAutomationElementArray_GetElement: gives(1, func(args arguments) *object { return f.Children[args[0]].element(requests, cache) }),
			})
		}),
		w.IUIAutomationElement_GetCurrentPatternAs: gives(2, func(args arguments) *object {
			if iid, handlers := f.pattern(args[0], requests); at[windows.GUID](args, 1).String() == iid {
				return newFake(handlers)
			}
			return nil
		}),
	})
}

func (f *Fake) pattern(id uintptr, requests map[uintptr]*fakeRequest) (iid string, handlers map[int]method) {
	does := func(call string) method { return func(arguments) uintptr { return f.Do(call) } }
	number := func(bits uintptr) float64 { return math.Float64frombits(uint64(bits)) }
	switch id {
	case w.UIA_InvokePatternId:
		return w.IID_IUIAutomationInvokePattern, map[int]method{w.IUIAutomationInvokePattern_Invoke: does("Invoke")}
	case w.UIA_TogglePatternId:
		return w.IID_IUIAutomationTogglePattern, map[int]method{w.IUIAutomationTogglePattern_Toggle: does("Toggle")}
	case w.UIA_SelectionItemPatternId:
		return w.IID_IUIAutomationSelectionItemPattern, map[int]method{w.IUIAutomationSelectionItemPattern_Select: does("Select")}
	case w.UIA_ScrollItemPatternId:
		return w.IID_IUIAutomationScrollItemPattern, map[int]method{w.IUIAutomationScrollItemPattern_ScrollIntoView: does("ScrollIntoView")}
	case w.UIA_ExpandCollapsePatternId:
		return w.IID_IUIAutomationExpandCollapsePattern, map[int]method{
			w.IUIAutomationExpandCollapsePattern_Expand: does("Expand"), w.IUIAutomationExpandCollapsePattern_Collapse: does("Collapse"),
		}
	case w.UIA_ValuePatternId:
		return w.IID_IUIAutomationValuePattern, map[int]method{w.IUIAutomationValuePattern_SetValue: func(args arguments) uintptr {
			return f.Do("SetValue " + windows.UTF16PtrToString(at[uint16](args, 0)))
		}}
	case w.UIA_RangeValuePatternId:
		return w.IID_IUIAutomationRangeValuePattern, map[int]method{w.IUIAutomationRangeValuePattern_SetValue: func(args arguments) uintptr {
			return f.Do(fmt.Sprint("SetRange ", number(args[0])))
		}}
	case w.UIA_ScrollPatternId:
		return w.IID_IUIAutomationScrollPattern, map[int]method{w.IUIAutomationScrollPattern_SetScrollPercent: func(args arguments) uintptr {
			return f.Do(fmt.Sprint("SetScrollPercent ", number(args[0]), number(args[1])))
		}}
	case w.UIA_GridPatternId:
		return w.IID_IUIAutomationGridPattern, map[int]method{w.IUIAutomationGridPattern_GetItem: gives(2, func(args arguments) *object {
			return f.Cell(int(args[0]), int(args[1])).element(requests, nil)
		})}
	case w.UIA_TextPatternId:
		return w.IID_IUIAutomationTextPattern, map[int]method{w.IUIAutomationTextPattern_get_DocumentRange: gives(0, func(arguments) *object {
			return newFake(map[int]method{w.IUIAutomationTextRange_GetText: func(args arguments) uintptr {
				*at[uint64](args, 1) = variantOf(f.Document).value
				return 0
			}})
		})}
	}
	return "", nil
}

// variantOf uses the system's own strings and arrays.
func variantOf(value any) variant {
	array := func(kind uint16, count int, item func(int) unsafe.Pointer) variant {
		made := w.OleAut32.Call("SafeArrayCreateVector", uintptr(kind), 0, uintptr(count))
		for i := range int32(count) {
			w.OleAut32.Call("SafeArrayPutElement", made, uintptr(unsafe.Pointer(&i)), uintptr(item(int(i))))
		}
		return variant{kind: w.VT_ARRAY | kind, value: uint64(made)}
	}
	switch v := value.(type) {
	case bool:
		return variant{kind: w.VT_BOOL, value: map[bool]uint64{true: 0xffff}[v]}
	case int:
		return variant{kind: w.VT_I4, value: uint64(v)}
	case float64:
		return variant{kind: w.VT_R8, value: math.Float64bits(v)}
	case string:
		return variant{kind: w.VT_BSTR, value: uint64(w.OleAut32.Call("SysAllocString", uintptr(unsafe.Pointer(w.Text(v)))))}
	case []int32:
		return array(w.VT_I4, len(v), func(i int) unsafe.Pointer { return unsafe.Pointer(&v[i]) })
	case []float64:
		return array(w.VT_R8, len(v), func(i int) unsafe.Pointer { return unsafe.Pointer(&v[i]) })
	}
	return variant{}
}

// ForgetInterfaces leaves those of earlier tests out of Audit.
func ForgetInterfaces() {
	fake.Lock()
	defer fake.Unlock()
	fake.audited = len(fake.objects)
}

// Audit returns how many interfaces are held, and what was done wrong.
func Audit() (held int, faults []string) {
	fake.Lock()
	defer fake.Unlock()
	for _, o := range fake.objects[fake.audited:] {
		if !o.released {
			held++
		}
	}
	return held, fake.faults
}

// ConnectTo is Connect, with a UI Automation that shows this tree for every window, or with none.
func ConnectTo(root *Fake) func(context.Context, func(string) string, desktop.Watcher) (desktop.Platform, error) {
	return func(_ context.Context, _ func(string) string, watcher desktop.Watcher) (desktop.Platform, error) {
		if root == nil {
			return connect(watcher, nil)
		}
		return connect(watcher, fakeAutomation(root))
	}
}
