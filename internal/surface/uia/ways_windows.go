package uia

import (
	"context"
	"errors"
	"math"
	"runtime"
	"slices"
	"strings"
	"time"
	"unsafe"

	"github.com/errand-gui/errand/internal/surface/desktop"
	"github.com/errand-gui/errand/internal/surface/win32"
	w "github.com/errand-gui/errand/internal/surface/winapi"
	"github.com/errand-gui/errand/internal/ui"
)

// passesFractions is set where Go also puts a call's first arguments in the registers for floating point.
const passesFractions = runtime.GOARCH == "amd64"

// Way implements desktop.App.
func (a *app) Way(_ context.Context, e *desktop.Element, d desktop.Deed) desktop.Way {
	n, ok := e.Ref.(*node)
	if !ok {
		return e.Ref.(win32.Control).Way(e.Role, d)
	}
	do := n.deed(e, d)
	// Windows Forms answers Invoke, and everything after it, only when the dialog that it opens is closed.
	blocks := d.Verb == desktop.Press && (n.text(w.UIA_FrameworkIdPropertyId) == "WinForm" || strings.HasPrefix(n.text(w.UIA_ClassNamePropertyId), "WindowsForms"))
	// Setting a value outright tells a classic edit's owner nothing: Save As then shows the new name, and uses the old.
	if do == nil || blocks || d.Verb == desktop.SetNumber || d.Verb == desktop.AddText || d.Verb == desktop.SetText {
		if classic := n.classic(); classic != nil {
			if way := classic.Ref.(win32.Control).Way(classic.Role, d); way != nil {
				return way
			}
		}
	}
	// Its menus' entries and tool buttons are no windows, and so are left to the pointer.
	if do == nil || (blocks && !n.expands() && (strings.HasPrefix(e.Role, "menuitem") || e.Role == "button" || e.Role == "link")) {
		return nil
	}
	return func(ctx context.Context) error { return a.await(ctx, do) }
}

// deed returns the call that does a deed, or nil.
func (n *node) deed(e *desktop.Element, d desktop.Deed) func() error {
	writable := n.is(w.UIA_IsValuePatternAvailablePropertyId) && !strings.ContainsRune(d.Text, 0)
	switch verb := d.Verb; {
	case verb == desktop.Focus, verb == desktop.Press && (e.Field == ui.TextField || e.Field == ui.SetField):
		return func() error {
			defer runtime.KeepAlive(n)
			if n.com.call(w.IUIAutomationElement_SetFocus) != nil {
				return desktop.ErrRefused
			}
			return nil
		}
	case verb == desktop.Press:
		return n.press(e)
	case verb == desktop.Activate && e.Role == "treeitem" && n.expands():
		return n.fold(e.Expanded)
	case verb == desktop.SetText && writable:
		return n.setValue(d.Text)
	case verb == desktop.AddText && writable && !e.Unreadable:
		return n.setValue(e.Value + d.Text)
	case verb == desktop.SetNumber && n.is(w.UIA_IsRangeValuePatternAvailablePropertyId) && passesFractions:
		return n.through(w.UIA_RangeValuePatternId, w.IID_IUIAutomationRangeValuePattern, func(p *object) error {
			return p.call(w.IUIAutomationRangeValuePattern_SetValue, fraction(d.Number))
		})
	case verb == desktop.Reveal && n.is(w.UIA_IsScrollItemPatternAvailablePropertyId):
		return n.through(w.UIA_ScrollItemPatternId, w.IID_IUIAutomationScrollItemPattern, func(p *object) error { return p.call(w.IUIAutomationScrollItemPattern_ScrollIntoView) })
	case verb == desktop.ScrollTo && e.Scroll != nil && passesFractions:
		const leaveAsItIs = -1
		return n.through(w.UIA_ScrollPatternId, w.IID_IUIAutomationScrollPattern, func(p *object) error {
			return p.call(w.IUIAutomationScrollPattern_SetScrollPercent, fraction(leaveAsItIs), fraction(d.Number))
		})
	}
	return nil
}

func fraction(number float64) uintptr { return uintptr(math.Float64bits(number)) }

// press picks the pattern that does what one click would. On a list's entry, Invoke is a double click.
func (n *node) press(e *desktop.Element) func() error {
	switch entry := slices.Contains([]string{"option", "treeitem", "cell", "row", "tab", "radio"}, e.Role); {
	case e.Field == ui.ToggleField && e.Role != "radio" && e.Role != "menuitemcheckbox":
		return n.through(w.UIA_TogglePatternId, w.IID_IUIAutomationTogglePattern, func(p *object) error { return p.call(w.IUIAutomationTogglePattern_Toggle) })
	case entry && n.is(w.UIA_IsSelectionItemPatternAvailablePropertyId):
		return n.through(w.UIA_SelectionItemPatternId, w.IID_IUIAutomationSelectionItemPattern, func(p *object) error { return p.call(w.IUIAutomationSelectionItemPattern_Select) })
	case entry:
	case n.expands() && (e.Role != "button" || !n.is(w.UIA_IsInvokePatternAvailablePropertyId)):
		return n.fold(e.Expanded)
	case n.is(w.UIA_IsInvokePatternAvailablePropertyId):
		return n.through(w.UIA_InvokePatternId, w.IID_IUIAutomationInvokePattern, func(p *object) error { return p.call(w.IUIAutomationInvokePattern_Invoke) })
	}
	return nil
}

func (n *node) fold(expanded bool) func() error {
	return n.through(w.UIA_ExpandCollapsePatternId, w.IID_IUIAutomationExpandCollapsePattern, func(p *object) error {
		if expanded {
			return p.call(w.IUIAutomationExpandCollapsePattern_Collapse)
		}
		return p.call(w.IUIAutomationExpandCollapsePattern_Expand)
	})
}

func (n *node) setValue(text string) func() error {
	return n.through(w.UIA_ValuePatternId, w.IID_IUIAutomationValuePattern, func(p *object) error {
		value := w.OleAut32.Call("SysAllocString", uintptr(unsafe.Pointer(w.Text(win32.WindowsLines(text)))))
		defer w.OleAut32.Call("SysFreeString", value)
		return p.call(w.IUIAutomationValuePattern_SetValue, value)
	})
}

// through returns a call on a pattern. Only a failure before it, or a plain refusal, says that nothing
// was done: a button that closes its own window may well answer that it is not available.
func (n *node) through(id uintptr, iid string, call func(pattern *object) error) func() error {
	return func() error {
		pattern := n.pattern(id, iid)
		if pattern == nil {
			return desktop.ErrGone
		}
		defer pattern.release()
		err := call(pattern)
		if errors.Is(err, hresult(w.UIA_E_ELEMENTNOTENABLED)) {
			return desktop.ErrRefused
		}
		return err
	}
}

// await makes a call, which some programs answer only when the dialog that it opened is closed. That dialog is answer enough.
func (a *app) await(ctx context.Context, do func() error) error {
	before, _ := a.Windows() // it never fails
	done := make(chan error, 1)
	go func() { done <- do() }()
	tick := time.NewTicker(100 * time.Millisecond)
	defer tick.Stop()
	for {
		select {
		case err := <-done:
			return err
		case <-ctx.Done():
			return ctx.Err()
		case <-tick.C:
			now, _ := a.Windows()
			if slices.ContainsFunc(now, func(window desktop.Window) bool {
				return window.PID == a.pid && !slices.ContainsFunc(before, func(old desktop.Window) bool { return old.Handle == window.Handle })
			}) {
				return nil
			}
		}
	}
}
