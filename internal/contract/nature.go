package contract

import "slices"

// Once reports whether the operation's action is never sent a second time.
func (op Op) Once() bool {
	return slices.Contains([]Op{Click, DoubleClick, RightClick, Drag, Press, Type, Upload, Download, SwitchTo, CloseWindow}, op)
}

// SetsState reports whether the operation aims at a state, and so looks whether that holds before it acts.
func (op Op) SetsState() bool {
	return op.SetsField() || slices.Contains([]Op{SwitchTab, Viewport, Hover, Scroll}, op)
}

// SetsField reports whether that state is a field's value.
func (op Op) SetsField() bool { return slices.Contains([]Op{Fill, Type, Select, Check, Uncheck}, op) }

// Navigates reports whether the operation asks for a page.
func (op Op) Navigates() bool { return slices.Contains([]Op{Goto, NewTab, Back, Forward, Reload}, op) }

// Yields reports whether the operation's purpose is an output or a file.
func (op Op) Yields() bool {
	return slices.Contains([]Op{Read, Download, Screenshot, Export, Logs}, op)
}

// Gathers reports whether the step is a loop that keeps what its steps read, item by item.
func (s Step) Gathers() bool { return s.Op == ForEach && s.As+s.Path != "" }
