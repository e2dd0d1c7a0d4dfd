package win32

import (
	"fmt"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/errand-gui/errand/internal/surface/desktop"
	w "github.com/errand-gui/errand/internal/surface/winapi"
)

// rowsInTree is how many rows of a list view a look reads, and MostRowsRead how many `read` does.
const rowsInTree, MostRowsRead = 50, 5000

// A parcel is the argument of a list view's message, and room for its answer. Windows
// does not carry those between processes, so it is put in the list view's own.
type parcel struct {
	// item is the start of an LVITEMW, and column of an LVCOLUMNW.
	item struct {
		mask, row, column, state, stateMask uint32
		text                                uintptr
		room                                int32
		_                                   [64]byte
	}
	column struct {
		mask, format, width uint32
		text                uintptr
		room                int32
		_                   [64]byte
	}
	box  windows.Rect
	text [520]uint16
}

type listView struct {
	hwnd
	process windows.Handle
	remote  uintptr
}

// exchange sends a message whose argument is the part of the parcel at that offset.
func (l listView) exchange(p *parcel, message uintptr, index int, offset uintptr) bool {
	text := l.remote + unsafe.Offsetof(p.text)
	p.item.text, p.column.text, p.item.room, p.column.room = text, text, int32(len(p.text)), int32(len(p.text))
	data := (*byte)(unsafe.Pointer(p))
	return windows.WriteProcessMemory(l.process, l.remote, data, unsafe.Sizeof(*p), nil) == nil &&
		l.number(message, uintptr(index), l.remote+offset) != 0 &&
		windows.ReadProcessMemory(l.process, l.remote, data, unsafe.Sizeof(*p), nil) == nil
}

func (h hwnd) asListView(e *desktop.Element, mostRows int) {
	process, err := windows.OpenProcess(windows.PROCESS_VM_OPERATION|windows.PROCESS_VM_READ|windows.PROCESS_VM_WRITE|windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(h.process()))
	if err != nil {
		return
	}
	defer windows.Close(process)
	// A 32-bit program lays the parcel out otherwise.
	var narrow bool
	if windows.IsWow64Process(process, &narrow) != nil || narrow {
		return
	}
	l := listView{h, process, w.Kernel32.Call("VirtualAllocEx", uintptr(process), 0, unsafe.Sizeof(parcel{}), windows.MEM_COMMIT|windows.MEM_RESERVE, windows.PAGE_READWRITE)}
	if l.remote == 0 {
		return
	}
	defer w.Kernel32.Call("VirtualFreeEx", uintptr(process), l.remote, 0, windows.MEM_RELEASE)

	head := &desktop.Element{Key: "head " + e.Key, Role: "row"}
	for column := 0; h.style()&w.LVS_TYPEMASK == w.LVS_REPORT && column < 64; column++ {
		var p parcel
		if p.column.mask = w.LVCF_TEXT; !l.exchange(&p, w.LVM_GETCOLUMNW, column, unsafe.Offsetof(p.column)) {
			break
		}
		head.Children = append(head.Children, &desktop.Element{Key: fmt.Sprint(head.Key, " ", column), Role: "columnheader", Name: windows.UTF16ToString(p.text[:])})
	}
	count := h.number(w.LVM_GETITEMCOUNT, 0, 0)
	first := max(0, min(h.number(w.LVM_GETTOPINDEX, 0, 0), count-mostRows))
	e.Role, e.Name, e.Partial, e.Children = "table", h.text(), count > mostRows, []*desktop.Element{head}
	for row := first; row < min(count, first+mostRows); row++ {
		e.Children = append(e.Children, l.row(row, max(1, len(head.Children))))
	}
}

func (l listView) row(index, columns int) *desktop.Element {
	row := &desktop.Element{Key: fmt.Sprint("row ", l.hwnd, " ", index), Role: "row", Selected: l.number(w.LVM_GETITEMSTATE, uintptr(index), w.LVIS_SELECTED) != 0}
	for column := range columns {
		cell := &desktop.Element{Key: fmt.Sprint(row.Key, " ", column), Role: "cell", Selected: row.Selected}
		var p parcel
		if p.item.column = uint32(column); l.exchange(&p, w.LVM_GETITEMTEXTW, index, unsafe.Offsetof(p.item)) {
			cell.Name = windows.UTF16ToString(p.text[:])
		}
		if p.box = (windows.Rect{Left: w.LVIR_LABEL, Top: int32(column)}); l.exchange(&p, w.LVM_GETSUBITEMRECT, index, unsafe.Offsetof(p.box)) {
			cell.Box = l.onScreen(p.box).Intersect(l.box())
		}
		row.Children, row.Box = append(row.Children, cell), row.Box.Union(cell.Box)
	}
	return row
}

// Whole is desktop.App's, for an element of Tree's.
func (c Control) Whole() (*desktop.Element, error) {
	if c.window.class() != "syslistview32" {
		return nil, fmt.Errorf("it has more than %d entries", mostEntries)
	}
	e := &desktop.Element{}
	if c.window.asListView(e, MostRowsRead); e.Partial || e.Role == "" {
		return nil, fmt.Errorf("it has gone, or has more than %d rows", MostRowsRead)
	}
	return e, nil
}
