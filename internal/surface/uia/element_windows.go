package uia

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/errand-gui/errand/internal/surface/desktop"
	"github.com/errand-gui/errand/internal/surface/win32"
	w "github.com/errand-gui/errand/internal/surface/winapi"
	"github.com/errand-gui/errand/internal/ui"
)

// ariaRoles leaves out the control types that only lay out.
var ariaRoles = map[int]string{
	w.UIA_ButtonControlTypeId: "button", w.UIA_SplitButtonControlTypeId: "button", w.UIA_CheckBoxControlTypeId: "checkbox", w.UIA_RadioButtonControlTypeId: "radio",
	w.UIA_ComboBoxControlTypeId: "combobox", w.UIA_EditControlTypeId: "textbox", w.UIA_DocumentControlTypeId: "textbox", w.UIA_HyperlinkControlTypeId: "link",
	w.UIA_ImageControlTypeId: "img", w.UIA_ListControlTypeId: "listbox", w.UIA_ListItemControlTypeId: "option", w.UIA_SliderControlTypeId: "slider",
	w.UIA_SpinnerControlTypeId: "spinbutton", w.UIA_MenuControlTypeId: "menu", w.UIA_MenuBarControlTypeId: "menubar", w.UIA_MenuItemControlTypeId: "menuitem",
	w.UIA_TabControlTypeId: "tablist", w.UIA_TabItemControlTypeId: "tab", w.UIA_TreeControlTypeId: "tree", w.UIA_TreeItemControlTypeId: "treeitem",
	w.UIA_TableControlTypeId: "table", w.UIA_DataGridControlTypeId: "table", w.UIA_DataItemControlTypeId: "cell", w.UIA_HeaderControlTypeId: "row",
	w.UIA_HeaderItemControlTypeId: "columnheader", w.UIA_GroupControlTypeId: "group", w.UIA_ProgressBarControlTypeId: "progressbar",
	w.UIA_StatusBarControlTypeId: "status", w.UIA_ToolBarControlTypeId: "toolbar", w.UIA_ToolTipControlTypeId: "tooltip",
	w.UIA_TextControlTypeId: desktop.RoleText, w.UIA_WindowControlTypeId: "dialog",
}

// trimmings are left out: a title bar's Close would tie with the program's own.
var trimmings = []int{w.UIA_TitleBarControlTypeId, w.UIA_ScrollBarControlTypeId, w.UIA_ThumbControlTypeId, w.UIA_SeparatorControlTypeId}

// surroundings is what an element's description depends on.
type surroundings struct {
	// elsewhere reports whether a handle is that of another top-level window.
	elsewhere  func(handle uint64) bool
	inScroller bool
}

// element puts a node, and all in it, in the words of package desktop.
func (n *node) element(around surroundings) *desktop.Element {
	n.inScroller = around.inScroller
	e := &desktop.Element{
		Key: fmt.Sprint(n.values[w.UIA_RuntimeIdPropertyId]), Ref: n, Role: ariaRoles[n.count(w.UIA_ControlTypePropertyId)],
		Name: n.text(w.UIA_NamePropertyId), Hints: []string{n.text(w.UIA_HelpTextPropertyId)}, ID: n.text(w.UIA_AutomationIdPropertyId), Box: n.box(),
		Hidden: n.is(w.UIA_IsOffscreenPropertyId) && !n.inScroller, Disabled: !n.is(w.UIA_IsEnabledPropertyId), Focused: n.is(w.UIA_HasKeyboardFocusPropertyId),
		Selected: n.is(w.UIA_SelectionItemIsSelectedPropertyId), Multiple: n.is(w.UIA_SelectionCanSelectMultiplePropertyId),
		Expanded: n.expands() && n.count(w.UIA_ExpandCollapseExpandCollapseStatePropertyId) != w.ExpandCollapseState_Collapsed, Modal: n.is(w.UIA_WindowIsModalPropertyId),
	}
	if e.Floats = e.Role == "menu"; n.is(w.UIA_IsScrollPatternAvailablePropertyId) && n.is(w.UIA_ScrollVerticallyScrollablePropertyId) {
		// Both are percentages: the place of what can be scrolled, and the size of the whole.
		shown := min(n.number(w.UIA_ScrollVerticalViewSizePropertyId), 50)
		e.Scroll = &desktop.Scroll{Range: desktop.Range{Max: 100}, Now: n.number(w.UIA_ScrollVerticalScrollPercentPropertyId), Page: max(0.1, 85*shown/(100-shown))}
		around.inScroller = !e.Hidden
	}
	if e.HasMenu = e.Role == "menuitem" && n.expands(); n.expands() && !e.Expanded {
		around.inScroller = false // what it holds is folded away
	}
	for i, child := range n.children() {
		if !slices.Contains(trimmings, child.count(w.UIA_ControlTypePropertyId)) && !around.elsewhere(child.window()) {
			inner := child.element(around)
			if len(valueOf[[]int32](child, w.UIA_RuntimeIdPropertyId)) == 0 {
				inner.Key = fmt.Sprint(e.Key, " ", i, " ", inner.Box)
			}
			e.Children = append(e.Children, inner)
		}
	}
	n.describeState(e)
	return e
}

func (n *node) expands() bool {
	return n.is(w.UIA_IsExpandCollapsePatternAvailablePropertyId) && n.count(w.UIA_ExpandCollapseExpandCollapseStatePropertyId) != w.ExpandCollapseState_LeafNode
}

func (n *node) describeState(e *desktop.Element) {
	switch role := e.Role; {
	case role == "textbox":
		n.asText(e)
	case role == "combobox":
		n.asComboBox(e)
	case role == "table" || (n.is(w.UIA_IsGridPatternAvailablePropertyId) && slices.ContainsFunc(e.Children, func(child *desktop.Element) bool { return child.Role == "row" })):
		n.asTable(e)
	case role == "listbox":
		e.Field = ui.GroupField
	case role == "radio":
		e.Field, e.Checked = ui.ToggleField, strconv.FormatBool(e.Selected)
	case n.is(w.UIA_IsTogglePatternAvailablePropertyId):
		e.Field, e.Checked = ui.ToggleField, map[int]string{w.ToggleState_Off: "false", w.ToggleState_On: "true", w.ToggleState_Indeterminate: "mixed"}[n.count(w.UIA_ToggleToggleStatePropertyId)]
		if role == "menuitem" {
			e.Role = "menuitemcheckbox"
		}
	case role == "slider" && n.classic() != nil: // UI Automation gives a trackbar's place as a percentage
		classic := n.classic()
		e.Field, e.Value, e.Range, e.Children = ui.SetField, classic.Value, classic.Range, nil
	case n.is(w.UIA_IsRangeValuePatternAvailablePropertyId):
		e.Value = strconv.FormatFloat(n.number(w.UIA_RangeValueValuePropertyId), 'f', -1, 32)
		if role != "progressbar" {
			e.Field, e.Children = ui.SetField, nil
			e.Range = &desktop.Range{Min: n.number(w.UIA_RangeValueMinimumPropertyId), Max: n.number(w.UIA_RangeValueMaximumPropertyId)}
		}
	case role == "" && n.is(w.UIA_IsInvokePatternAvailablePropertyId):
		e.Role = "button"
	case role == "" && e.Name != "" && len(e.Children) > 0:
		e.Role = "group"
	}
}

// classic returns the element as messages show it, if it is a classic control, or nil.
func (n *node) classic() *desktop.Element {
	if n.window() != 0 {
		if e := win32.Describe(n.window()); e.Role == ariaRoles[n.count(w.UIA_ControlTypePropertyId)] {
			return e
		}
	}
	return nil
}

func (n *node) asText(e *desktop.Element) {
	document, valued := n.count(w.UIA_ControlTypePropertyId) == w.UIA_DocumentControlTypeId, n.is(w.UIA_IsValuePatternAvailablePropertyId)
	e.ReadOnly = valued && n.is(w.UIA_ValueIsReadOnlyPropertyId)
	if document && len(e.Children) > 0 && (e.ReadOnly || !valued) {
		e.Role, e.ReadOnly = "group", false // a web page
		return
	}
	e.Field, e.Password, e.Children = ui.TextField, n.is(w.UIA_IsPasswordPropertyId), nil
	switch {
	case e.Password:
		e.Unreadable = true
	case valued:
		e.Value = win32.PlainLines(n.text(w.UIA_ValueValuePropertyId))
	default:
		text, ok := n.document()
		e.Value, e.Unreadable = win32.PlainLines(text), !ok
	}
	// No property says so, and taking a line break for Enter would submit a form.
	const tallest = 56
	e.Multiline = document || strings.Contains(e.Value, "\n") || e.Box.Dy() > tallest
	if classic := n.classic(); classic != nil {
		e.Multiline = classic.Multiline
	}
}

func (n *node) asComboBox(e *desktop.Element) {
	e.Field, e.Value = ui.PickerField, n.text(w.UIA_ValueValuePropertyId)
	e.Children = slices.DeleteFunc(e.Children, func(child *desktop.Element) bool { return child.Role == "button" })
	// A closed list shows UI Automation no entries.
	if classic := n.classic(); classic != nil && classic.Field == ui.SelectField {
		e.Field, e.Value, e.Options = ui.SelectField, classic.Value, classic.Options
	}
	for _, child := range e.Children {
		if child.Role == "listbox" || child.Role == "option" {
			child.Floats, child.Hidden = true, !e.Expanded
		}
		child.Walk(func(in *desktop.Element) bool {
			if in.Selected && e.Value == "" {
				e.Value = in.Name
			}
			return true
		})
	}
}

// asTable makes rows of a grid's items, and cells of what they hold.
func (n *node) asTable(e *desktop.Element) {
	e.Role = "table"
	rows := 0
	for _, row := range e.Children {
		if row.Role == "row" || len(row.Children) == 0 {
			continue
		}
		rows++
		row.Role, row.Name = "row", ""
		row.Children = slices.DeleteFunc(row.Children, func(cell *desktop.Element) bool { return cell.Role == "columnheader" }) // the row's own handle
		for _, cell := range row.Children {
			asCell(cell)
		}
	}
	e.Partial = n.is(w.UIA_IsGridPatternAvailablePropertyId) && n.count(w.UIA_GridRowCountPropertyId) > rows
}

// asCell gives a cell its content as its name; many grids name it after its column.
func asCell(cell *desktop.Element) {
	if cell.Field == ui.ToggleField || cell.Role == "button" || cell.Role == "link" || cell.Password {
		return
	}
	if n := cell.Ref.(*node); n.is(w.UIA_IsValuePatternAvailablePropertyId) {
		cell.Name = n.text(w.UIA_ValueValuePropertyId)
	}
	cell.Role, cell.Field, cell.Value = "cell", "", ""
}

// wholeGrid asks for each cell, which also makes those that a long list has not yet drawn.
func (n *node) wholeGrid(ctx context.Context, shown *desktop.Element, request *object) (*desktop.Element, error) {
	rows := n.count(w.UIA_GridRowCountPropertyId)
	if rows > win32.MostRowsRead {
		return nil, fmt.Errorf("it has %d rows, and at most %d are read", rows, win32.MostRowsRead)
	}
	grid := n.pattern(w.UIA_GridPatternId, w.IID_IUIAutomationGridPattern)
	defer grid.release()
	table := &desktop.Element{Role: "table"}
	for _, row := range shown.Children {
		if len(row.Children) > 0 && row.Children[0].Role == "columnheader" {
			table.Children = append(table.Children, row)
		}
	}
	for i := range rows {
		row := &desktop.Element{Role: "row"}
		for column := range n.count(w.UIA_GridColumnCountPropertyId) {
			item, _ := grid.get(w.IUIAutomationGridPattern_GetItem, uintptr(i), uintptr(column)) // the next call fails too
			filled, err := item.get(w.IUIAutomationElement_BuildUpdatedCache, request.address())
			if item.release(); err != nil || filled == nil || ctx.Err() != nil {
				return nil, fmt.Errorf("row %d has no cell %d", i+1, column+1)
			}
			cell := adopt(filled).element(surroundings{elsewhere: func(uint64) bool { return false }, inScroller: true})
			asCell(cell)
			row.Children = append(row.Children, cell)
		}
		table.Children = append(table.Children, row)
	}
	return table, nil
}
