package uia

import (
	"errors"
	"image"
	"runtime"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/errand-gui/errand/internal/surface/desktop"
	w "github.com/errand-gui/errand/internal/surface/winapi"
)

// properties are fetched with each element.
var properties = []uintptr{
	w.UIA_RuntimeIdPropertyId, w.UIA_BoundingRectanglePropertyId, w.UIA_ControlTypePropertyId, w.UIA_NamePropertyId, w.UIA_HelpTextPropertyId,
	w.UIA_AutomationIdPropertyId, w.UIA_ClassNamePropertyId, w.UIA_FrameworkIdPropertyId, w.UIA_NativeWindowHandlePropertyId,
	w.UIA_IsEnabledPropertyId, w.UIA_IsOffscreenPropertyId, w.UIA_HasKeyboardFocusPropertyId, w.UIA_IsPasswordPropertyId, w.UIA_WindowIsModalPropertyId,
	w.UIA_IsInvokePatternAvailablePropertyId, w.UIA_IsScrollItemPatternAvailablePropertyId, w.UIA_IsTextPatternAvailablePropertyId,
	w.UIA_IsValuePatternAvailablePropertyId, w.UIA_ValueValuePropertyId, w.UIA_ValueIsReadOnlyPropertyId,
	w.UIA_IsTogglePatternAvailablePropertyId, w.UIA_ToggleToggleStatePropertyId,
	w.UIA_IsSelectionItemPatternAvailablePropertyId, w.UIA_SelectionItemIsSelectedPropertyId, w.UIA_SelectionCanSelectMultiplePropertyId,
	w.UIA_IsExpandCollapsePatternAvailablePropertyId, w.UIA_ExpandCollapseExpandCollapseStatePropertyId,
	w.UIA_IsRangeValuePatternAvailablePropertyId, w.UIA_RangeValueValuePropertyId, w.UIA_RangeValueMinimumPropertyId, w.UIA_RangeValueMaximumPropertyId,
	w.UIA_IsScrollPatternAvailablePropertyId, w.UIA_ScrollVerticallyScrollablePropertyId, w.UIA_ScrollVerticalScrollPercentPropertyId, w.UIA_ScrollVerticalViewSizePropertyId,
	w.UIA_IsGridPatternAvailablePropertyId, w.UIA_GridRowCountPropertyId, w.UIA_GridColumnCountPropertyId,
}

// A node is an IUIAutomationElement, with its properties as they were when it was fetched.
type node struct {
	com    *object
	values map[uintptr]any
	// inScroller means that being off the screen does not make it hidden.
	inScroller bool
}

func (o *object) address() uintptr { return uintptr(unsafe.Pointer(o)) }

// adopt takes over a reference, which is given back when the node is no longer used.
func adopt(element *object) *node {
	n := &node{com: element, values: make(map[uintptr]any, len(properties))}
	runtime.AddCleanup(n, func(release func()) { release() }, element.release)
	for _, property := range properties {
		value, _ := receive[variant](func(out uintptr) error {
			return element.call(w.IUIAutomationElement_GetCachedPropertyValue, property, out)
		})
		n.values[property] = value.take() // after a failure it is empty
	}
	return n
}

func valueOf[T any](n *node, property uintptr) T {
	value, _ := n.values[property].(T)
	return value
}

func (n *node) is(property uintptr) bool        { return valueOf[bool](n, property) }
func (n *node) text(property uintptr) string    { return valueOf[string](n, property) }
func (n *node) count(property uintptr) int      { return valueOf[int](n, property) }
func (n *node) number(property uintptr) float64 { return valueOf[float64](n, property) }

// window is its handle, if it is a window or a classic control. Handles have 32 bits that count.
func (n *node) window() uint64 { return uint64(uint32(n.count(w.UIA_NativeWindowHandlePropertyId))) }

func (n *node) box() image.Rectangle {
	box := valueOf[[]float64](n, w.UIA_BoundingRectanglePropertyId)
	if len(box) != 4 || box[2] <= 0 || box[3] <= 0 {
		return image.Rectangle{}
	}
	return image.Rect(int(box[0]), int(box[1]), int(box[0]+box[2]), int(box[1]+box[3]))
}

func (n *node) children() (children []*node) {
	defer runtime.KeepAlive(n)
	array, _ := n.com.get(w.IUIAutomationElement_GetCachedChildren) // nil if it has none
	defer array.release()
	length, _ := receive[int32](func(out uintptr) error { return array.call(w.IUIAutomationElementArray_get_Length, out) })
	for i := range uintptr(max(0, length)) {
		if child, err := array.get(w.IUIAutomationElementArray_GetElement, i); err == nil && child != nil {
			children = append(children, adopt(child))
		}
	}
	return children
}

// update fetches the element anew.
func (n *node) update(request *object) (*node, error) {
	defer runtime.KeepAlive(n)
	now, err := n.com.get(w.IUIAutomationElement_BuildUpdatedCache, request.address())
	if err != nil || now == nil {
		return nil, errors.Join(desktop.ErrGone, err)
	}
	return adopt(now), nil
}

// pattern returns one of the element's, to be released, or nil.
func (n *node) pattern(id uintptr, iid string) *object {
	defer runtime.KeepAlive(n)
	pattern, _ := n.com.get(w.IUIAutomationElement_GetCurrentPatternAs, id, uintptr(unsafe.Pointer(guid(iid))))
	return pattern
}

// document is the text of a control that has no Value.
func (n *node) document() (text string, ok bool) {
	pattern := n.pattern(w.UIA_TextPatternId, w.IID_IUIAutomationTextPattern)
	defer pattern.release()
	whole, _ := pattern.get(w.IUIAutomationTextPattern_get_DocumentRange) // the next call fails too
	defer whole.release()
	units, err := receive[*uint16](func(out uintptr) error { return whole.call(w.IUIAutomationTextRange_GetText, w.Signed(-1), out) })
	text = windows.UTF16PtrToString(units)
	w.OleAut32.Call("SysFreeString", uintptr(unsafe.Pointer(units)))
	return text, err == nil
}
