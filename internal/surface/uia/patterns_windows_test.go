package uia_test

import (
	"fmt"
	"maps"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/surface/uia"
	w "github.com/errand-gui/errand/internal/surface/winapi"
)

type values = map[uintptr]any

// A form is a fake tree that behaves as the patterns' documentation says, and lists the calls that it gets.
type form struct {
	calls []string
	count float64
}

func (m *form) add(kind int, name string, more values, children ...*uia.Fake) *uia.Fake {
	m.count++
	f := &uia.Fake{Children: children, Values: values{
		w.UIA_ControlTypePropertyId: kind, w.UIA_NamePropertyId: name, w.UIA_IsEnabledPropertyId: true,
		w.UIA_BoundingRectanglePropertyId: []float64{60, 60 + 10*m.count, 200, 9},
	}}
	maps.Copy(f.Values, more)
	f.Do = func(call string) uintptr {
		m.calls = append(m.calls, name+": "+call)
		switch verb, argument, _ := strings.Cut(call, " "); verb {
		case "SetValue":
			f.Values[w.UIA_ValueValuePropertyId] = argument
		case "SetRange":
			f.Values[w.UIA_RangeValueValuePropertyId] = map[string]float64{"7.5": 7.5}[argument]
		case "Toggle":
			f.Values[w.UIA_ToggleToggleStatePropertyId] = w.ToggleState_On
		case "Select":
			f.Values[w.UIA_SelectionItemIsSelectedPropertyId] = true
		case "Expand":
			f.Values[w.UIA_ExpandCollapseExpandCollapseStatePropertyId] = 1
			for _, child := range children {
				child.Values[w.UIA_IsOffscreenPropertyId] = false
			}
		case "Collapse":
			f.Values[w.UIA_ExpandCollapseExpandCollapseStatePropertyId] = w.ExpandCollapseState_Collapsed
		}
		return 0
	}
	return f
}

func TestPatterns(t *testing.T) {
	uia.ForgetInterfaces()
	m := &form{}
	folded := values{w.UIA_IsExpandCollapsePatternAvailablePropertyId: true, w.UIA_ExpandCollapseExpandCollapseStatePropertyId: w.ExpandCollapseState_Collapsed}
	entry := values{w.UIA_IsSelectionItemPatternAvailablePropertyId: true, w.UIA_IsOffscreenPropertyId: true}
	button := values{w.UIA_IsInvokePatternAvailablePropertyId: true}
	cell := func(row, column int) *uia.Fake {
		return m.add(w.UIA_TextControlTypeId, fmt.Sprintf("%d-%d", row, column), nil)
	}
	grid := m.add(w.UIA_DataGridControlTypeId, "Stock", values{w.UIA_IsGridPatternAvailablePropertyId: true, w.UIA_GridRowCountPropertyId: 3, w.UIA_GridColumnCountPropertyId: 2},
		m.add(w.UIA_HeaderControlTypeId, "", nil, m.add(w.UIA_HeaderItemControlTypeId, "Item", nil), m.add(w.UIA_HeaderItemControlTypeId, "Count", nil)),
		m.add(w.UIA_DataItemControlTypeId, "first", nil, cell(0, 0), cell(0, 1)))
	grid.Cell = cell
	letter := m.add(w.UIA_DocumentControlTypeId, "Letter", values{w.UIA_IsTextPatternAvailablePropertyId: true})
	letter.Document = "Dear Zoë,\r\n東京"
	refusing, vanishing := m.add(w.UIA_ButtonControlTypeId, "Refuse", button), m.add(w.UIA_ButtonControlTypeId, "Vanish", button)
	root := m.add(w.UIA_WindowControlTypeId, "Desk", nil, grid, letter, refusing, vanishing,
		m.add(w.UIA_TitleBarControlTypeId, "", nil, m.add(w.UIA_ButtonControlTypeId, "Close", button)),
		m.add(w.UIA_ButtonControlTypeId, "Close", button),
		m.add(w.UIA_EditControlTypeId, "Name", values{w.UIA_IsValuePatternAvailablePropertyId: true, w.UIA_AutomationIdPropertyId: "who"}),
		m.add(w.UIA_CheckBoxControlTypeId, "Gift wrap", values{w.UIA_IsTogglePatternAvailablePropertyId: true}),
		m.add(w.UIA_RadioButtonControlTypeId, "Express", values{w.UIA_IsSelectionItemPatternAvailablePropertyId: true}),
		m.add(w.UIA_SliderControlTypeId, "Volume", values{w.UIA_IsRangeValuePatternAvailablePropertyId: true, w.UIA_RangeValueMaximumPropertyId: 10.0}),
		m.add(w.UIA_ComboBoxControlTypeId, "Size", folded, m.add(w.UIA_ListItemControlTypeId, "Small", entry), m.add(w.UIA_ListItemControlTypeId, "Large", entry)),
		m.add(w.UIA_TreeControlTypeId, "Places", nil, m.add(w.UIA_TreeItemControlTypeId, "Europe", folded, m.add(w.UIA_TreeItemControlTypeId, "Oslo", entry))),
		m.add(w.UIA_ListControlTypeId, "Shelves", values{w.UIA_IsScrollPatternAvailablePropertyId: true, w.UIA_ScrollVerticallyScrollablePropertyId: true, w.UIA_ScrollVerticalViewSizePropertyId: 20.0},
			m.add(w.UIA_ListItemControlTypeId, "Far", values{w.UIA_IsOffscreenPropertyId: true, w.UIA_IsScrollItemPatternAvailablePropertyId: true, w.UIA_BoundingRectanglePropertyId: []float64{0, 0, 0, 0}})))
	far := root.Children[len(root.Children)-1].Children[0]
	far.Do = func(call string) uintptr {
		m.calls, far.Values[w.UIA_BoundingRectanglePropertyId] = append(m.calls, "Far: "+call), root.Children[len(root.Children)-1].Values[w.UIA_BoundingRectanglePropertyId]
		return 0
	}

	session := open(t, uia.ConnectTo(root))
	showSample(t, session)
	result := run(t, session, tempDir(t), `
goal: Use every pattern
start: {window: Desk}
steps:
  - {fill: Name, value: Zoë 東}
  - {fill: {id: who}, value: 京, append: true}
  - check: Gift wrap
  - check: Express
  - {fill: Volume, value: 7.5}
  - {select: Size, value: Large}
  - double_click: Europe
  - click: Oslo
  - scroll: Far
  - {scroll: bottom, in: Shelves}
  - {read: Stock, as: stock}
  - {read: Letter, as: letter}
  - click: Close
success: {value: Zoë 東京, in: Name}`, "")
	if want := []string{
		"Name: SetValue Zoë 東", "Name: SetValue Zoë 東京", "Gift wrap: Toggle", "Express: Select", "Volume: SetRange 7.5", "Size: Expand", "Large: Select", "Size: Collapse",
		"Europe: Expand", "Oslo: Select", "Far: ScrollIntoView", "Shelves: SetScrollPercent -1 100", "Close: Invoke",
	}; !slices.Equal(m.calls, want) || session.Means() != "UI Automation" {
		t.Errorf("%s got\n%q, want\n%q", session.Means(), m.calls, want)
	}
	row := func(n string) any { return map[string]any{"Item": n + "-0", "Count": n + "-1"} }
	if want := (map[string]any{"stock": []any{row("0"), row("1"), row("2")}, "letter": "Dear Zoë,\n東京"}); !reflect.DeepEqual(result.Outputs, want) {
		t.Errorf("read %v", result.Outputs)
	}

	const notAvailable = 0x80040201
	invoked := 0
	refusing.Do = func(string) uintptr { return w.UIA_E_ELEMENTNOTENABLED }
	vanishing.Do = func(string) uintptr { invoked++; return notAvailable }
	run(t, session, tempDir(t), `{goal: Press, start: {window: Desk}, steps: [{click: Refuse, timeout: 1s}], success: {title: Desk}}`, api.NotActionable)
	run(t, session, tempDir(t), `{goal: Press, start: {window: Desk}, steps: [click: Vanish], success: {title: Desk}}`, api.OutcomeUnknown)
	if invoked != 1 {
		t.Errorf("a press that may have worked was sent %d times", invoked)
	}

	session.Close()
	const kept = 3 // the automation and its two requests
	eventually(t, "every interface to be released", func() bool {
		runtime.GC()
		held, _ := uia.Audit()
		return held == kept
	})
	if _, faults := uia.Audit(); faults != nil {
		t.Error(faults)
	}
}
