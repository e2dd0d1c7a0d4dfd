package atspi

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/errand-gui/errand/internal/surface/desktop"
	"github.com/errand-gui/errand/internal/ui"
)

// element puts an object, and all in it, in the words of package desktop.
func (o *object) element() *desktop.Element {
	e := &desktop.Element{
		Key: string(o.path), Ref: o, Role: o.aria(), Name: o.name, Hints: []string{o.description, o.placeholder}, ID: o.id,
		LabelledBy: string(o.labelledBy), Box: o.box, Hidden: o.hidden(), Disabled: o.disabled(), Focused: o.is(stateFocused),
		Selected: o.is(stateSelected), Expanded: o.is(stateExpanded), Multiple: o.is(stateMultiselectable), Invalid: o.is(stateInvalid),
		Modal: o.is(stateModal) && o.parent == nil, Floats: o.parent != nil && (o.is(stateModal) || o.aria() == "menu" || o.floats),
		HasMenu: o.aria() == "button" && o.is(stateHasPopup), Folds: o.role == roleToggleButton && o.is(stateExpandable),
		Partial: o.partial, Canvas: o.draws || ((o.role == roleCanvas || o.role == roleDrawingArea) && len(o.children) == 0),
	}
	for _, child := range o.children {
		if child.role != roleScrollBar && child.role != roleSeparator && child.role != roleRuler && child.role != 0 && (child.role != roleMenuBar || len(child.children) > 0) {
			e.Children = append(e.Children, child.element())
		}
	}
	if bar := o.scrollBar(); bar != nil {
		const pageShare = 0.85 // so that no row falls between two pages
		e.Scroll = &desktop.Scroll{Range: desktop.Range{Min: bar.least, Max: bar.most}, Now: bar.number, Page: max(1, pageShare*float64(o.size.Y))}
	}
	switch role := e.Role; {
	case o.isDocument():
		o.asDocument(e)
	case o.isTable() && isSheet(o.rowCount, o.columnCount):
		e.Role, e.Sheet = "grid", true
	case role == desktop.RoleText:
		e.Name = cmp.Or(o.name, o.text)
	case role == "" && len(e.Children) == 2 && e.Children[0].Field == ui.TextField && e.Children[1].Field == ui.ToggleField && e.Children[1].Name == "" && o.inToolBar():
		// LibreOffice makes its combo boxes of a text box and an arrow.
		e.Children[0].Role, e.Children = "combobox", e.Children[:1]
	case o.parent == nil && o.role == roleAlert:
		e.Role = "alertdialog"
	case role == "dialog" && o.parent != nil, role == "" && o.name != "" && o.parent != nil && len(e.Children) > 0:
		e.Role = "group"
	case role == "textbox":
		o.asText(e)
	case role == "slider" || role == "spinbutton" || role == "progressbar":
		o.asNumber(e)
	case role == "combobox":
		o.asComboBox(e)
	case role == "menu" || role == "menuitem" && !o.is(stateCheckable) && !o.is(stateChecked):
		o.asMenu(e)
	case role == "tablist":
		return o.asTabs(e)
	case o.isTable() && o.rows != nil:
		o.asTable(e)
	case role == "listbox":
		e.Field = ui.GroupField
	case role == "img" && o.is(stateSelectable): // of an icon view
		e.Role = "option"
	case role == "cell" && o.action == "toggle", role == "checkbox", role == "switch", strings.HasPrefix(role, "menuitem"), role == "radio", o.role == roleToggleButton:
		o.asToggle(e)
	case role == "cell" && o.parent.role == roleCell: // one of several things that are drawn in a cell
		e.Role, e.Ref, e.Focused = desktop.RoleText, nil, false
	}
	return e
}

func (o *object) asText(e *desktop.Element) {
	e.Field, e.Value, e.Multiline, e.Password = ui.TextField, o.text, o.is(stateMultiLine), o.role == rolePassword
	e.ReadOnly = o.role != roleTerminal && (!o.is(stateEditable) || o.is(stateReadOnly))
}

func (o *object) asNumber(e *desktop.Element) {
	if !o.hasNumber {
		return
	}
	// Ten digits leave out what binary fractions add to 0.1.
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(o.number, 'g', 10, 64), 64)
	e.Value, e.Range = strconv.FormatFloat(rounded, 'f', -1, 64), &desktop.Range{Min: o.least, Max: o.most}
	if e.Role != "progressbar" {
		e.Field, e.Children = ui.SetField, nil
		e.Hints = slices.DeleteFunc(e.Hints, func(hint string) bool { return strings.Trim(hint, "0123456789.,-−%\u200e") == "" })
	}
}

func (o *object) asToggle(e *desktop.Element) {
	e.Field, e.Checked = ui.ToggleField, strconv.FormatBool(o.is(stateChecked) || o.is(statePressed) && e.Role == "button")
	if o.is(stateIndeterminate) {
		e.Checked = "mixed"
	}
	switch {
	case e.Role == "cell":
		e.Role = "checkbox"
	case e.Role == "menuitem":
		e.Role = "menuitemcheckbox"
	case o.action == "toggle":
		// GTK calls a switch that has no name "Switch".
		if e.Role = "switch"; e.Name == "Switch" {
			e.Name, e.Hints = "", nil
		}
	}
}

// entries returns the choices of a combo box, whose places among their siblings are their numbers.
func (o *object) entries() (entries []*object) {
	o.walk(func(in *object) {
		if role := in.aria(); in.parent != o && (role == "menuitem" || role == "option") {
			entries = append(entries, in)
		}
	})
	return entries
}

func (o *object) asComboBox(e *desktop.Element) {
	e.Field = ui.SelectField
	for _, entry := range o.entries() {
		// Without a selection to ask, the box's name is all that says what it shows.
		selected := e.Value == "" && (entry.path == o.chosen || (o.chosen == "" && entry.name == o.name && o.name != ""))
		e.Options = append(e.Options, ui.Option{Label: entry.name, Value: entry.name, Selected: selected, Disabled: entry.disabled()})
		if selected {
			e.Value = entry.name
		}
	}
	for _, child := range e.Children {
		if child.Field == ui.TextField {
			e.Value = child.Value
		} else if child.Role == "menu" || child.Role == "listbox" {
			// Qt says that a closed list shows.
			child.Hidden = child.Hidden || (child.Role == "listbox" && !o.is(stateExpanded))
			child.Floats, child.Field, e.Expanded = true, "", !child.Hidden
		}
	}
	if e.Name == e.Value || slices.ContainsFunc(e.Options, func(option ui.Option) bool { return option.Selected && option.Label == e.Name }) {
		e.Name = ""
	}
	if e.Options == nil {
		e.Field, e.Children = ui.PickerField, slices.DeleteFunc(e.Children, func(child *desktop.Element) bool { return child.Role == "button" })
	}
}

// asMenu gives an entry that opens a menu that menu as its child; GTK makes one object of the two.
func (o *object) asMenu(e *desktop.Element) {
	if o.role == roleMenu && o.parent != nil && (o.parent.role == roleMenuBar || o.parent.role == roleMenu) {
		menu := &desktop.Element{Key: "menu " + e.Key, Role: "menu", Hidden: true, Floats: true, Children: e.Children}
		for _, entry := range menu.Children {
			if !entry.Hidden {
				menu.Hidden, menu.Box = false, menu.Box.Union(entry.Box)
			}
		}
		e.Role, e.Floats, e.Children = "menuitem", false, []*desktop.Element{menu}
	}
	e.HasMenu = e.Role == "menuitem" && (o.is(stateHasPopup) || slices.ContainsFunc(e.Children, func(child *desktop.Element) bool { return child.Role == "menu" }))
	e.Expanded = slices.ContainsFunc(e.Children, func(child *desktop.Element) bool { return child.Role == "menu" && !child.Hidden })
}

// asTabs takes each page out of its tab, where GTK has it.
func (o *object) asTabs(list *desktop.Element) *desktop.Element {
	book := &desktop.Element{Key: "book " + list.Key, Box: list.Box, Hidden: list.Hidden, Children: []*desktop.Element{list}}
	for _, tab := range list.Children {
		if tab.Role == "tab" && len(tab.Children) > 0 {
			page := &desktop.Element{Key: "page " + tab.Key, Role: "tabpanel", LabelledBy: tab.Key, Hidden: !tab.Selected, Box: tab.Children[0].Box, Children: tab.Children}
			book.Children, tab.Children = append(book.Children, page), nil
		}
	}
	if len(book.Children) == 1 {
		return list
	}
	list.Box = list.Box.Intersect(list.Children[0].Box)
	for _, tab := range list.Children {
		list.Box = list.Box.Union(tab.Box)
	}
	return book
}

// asTable makes rows of the cells. With one column it is a tree, or a list if it has no header.
func (o *object) asTable(e *desktop.Element) {
	e.Role, e.Partial = "table", len(o.rows) < o.rowCount || len(o.headers) < o.columnCount
	head := rowOf("head "+e.Key, o.headers)
	headed := slices.ContainsFunc(o.headers, func(header *object) bool { return header.is(stateShowing) })
	if headed {
		e.Children = append(e.Children, head)
	}
	entry := ""
	if len(o.headers) == 1 && o.role != roleTable {
		e.Role, entry = "tree", "treeitem"
	} else if len(o.headers) == 1 && !headed {
		e.Role, e.Field, entry = "listbox", ui.GroupField, "option"
	}
	for _, cells := range o.rows {
		if len(cells) == 0 || cells[0].path == "" {
			continue
		}
		row := rowOf("row "+string(cells[0].path), cells)
		if entry != "" && row.Children[0].Role == "cell" {
			row = row.Children[0]
			row.Role = entry
		}
		e.Children = append(e.Children, row)
	}
}

func rowOf(key string, cells []*object) *desktop.Element {
	row := &desktop.Element{Key: key, Role: "row"}
	for i, o := range cells {
		cell := o.element()
		// A cell that is scrolled away still has its column.
		cell.Key, cell.Hidden = cmp.Or(cell.Key, key+" "+strconv.Itoa(i)), false
		row.Children, row.Box, row.Selected = append(row.Children, cell), row.Box.Union(cell.Box), row.Selected || cell.Selected
	}
	return row
}
