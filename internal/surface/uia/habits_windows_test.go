package uia_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/surface/desktop"
	"github.com/errand-gui/errand/internal/surface/uia"
	w "github.com/errand-gui/errand/internal/surface/winapi"
	"github.com/errand-gui/errand/internal/ui"
)

// These tests stage, with plain windows, what others have reported of Windows' own programs.

// asProgram is the first argument when the tests' binary stands for one of those.
const asProgram = "stand-in"

func standIn(kind string) {
	switch kind {
	case "explorer":
		os.Exit(1)
	case "store":
		stage(func() { create("Windows.UI.Core.CoreWindow", "Sums", w.WS_POPUP, 0) })
	case "notepad":
		stage(func() {
			top := create("Editor", "Untitled", w.WS_CAPTION, 0)
			create("Edit", "my unsaved novel", w.WS_CHILD|w.WS_VISIBLE|w.ES_MULTILINE, top)
			reveal(top)
		})
	}
	time.Sleep(time.Hour)
}

// commands counts the notifications that staged windows get from their controls.
var commands sync.Map

// escapes counts the presses of that key in staged windows.
var escapes atomic.Int32

var procedure = windows.NewCallback(func(window, message, wParam, lParam uintptr) uintptr {
	if uint32(message) == w.WM_COMMAND {
		commands.Store([2]uintptr{lParam, wParam >> 16 & 0xffff}, true)
	}
	const keyDown, escape = 0x100, 0x1B
	if uint32(message) == keyDown && wParam == escape {
		escapes.Add(1)
	}
	return w.User32.Call("DefWindowProcW", window, message, wParam, lParam)
})

func pointer(text string) uintptr {
	units := w.Text(text)
	texts.Store(units, true)
	return uintptr(unsafe.Pointer(units))
}

// texts keeps what pointer has pointed to.
var texts sync.Map

func create(class, text string, style, parent uintptr) uintptr {
	module := w.Kernel32.Call("GetModuleHandleW", 0)
	description := struct {
		style                                     uint32
		procedure                                 uintptr
		_                                         [2]int32
		instance, icon, cursor, brush, menu, name uintptr
	}{procedure: procedure, instance: module, name: pointer(class)}
	if class != "Edit" && class != "Button" && class != "Static" {
		w.User32.Call("RegisterClassW", uintptr(unsafe.Pointer(&description)))
	}
	box := []uintptr{40, 40, 400, 300}
	if parent != 0 {
		box = []uintptr{0, 0, 380, 250}
	}
	return w.User32.Call("CreateWindowExW", 0, pointer(class), pointer(text), style, box[0], box[1], box[2], box[3], parent, 0, module, 0)
}

// reveal shows a window. The first call may be overruled by how the process was started.
func reveal(window uintptr) {
	w.User32.Call("ShowWindow", window, w.SW_SHOW)
	w.User32.Call("ShowWindow", window, w.SW_SHOW)
}

// stage runs build on a thread that then serves the windows which it made.
func stage(build func()) (stop func()) {
	stop, _ = w.Pump(func(uint32) func() { build(); return func() {} })
	return stop
}

// show stages a window, with a control of that class in it if there is one.
func show(t *testing.T, class, title, controlClass string) (top, control uintptr) {
	stop := stage(func() {
		if top = create(class, title, w.WS_CAPTION, 0); controlClass != "" {
			control = create(controlClass, "", w.WS_CHILD|w.WS_VISIBLE, top)
		}
		reveal(top)
	})
	t.Cleanup(func() {
		w.User32.Call("SendMessageW", top, w.WM_SYSCOMMAND, w.SC_CLOSE, 0)
		stop()
	})
	return top, control
}

func begin(t *testing.T, root *uia.Fake) *desktop.Session {
	session := open(t, uia.ConnectTo(root))
	must(t, session.Begin(t.Context()))
	return session
}

func self(t *testing.T) string {
	path, err := os.Executable()
	must(t, err)
	return path
}

// launchAndEnd launches a program, and waits until it has ended.
func launchAndEnd(t *testing.T, session *desktop.Session, path string, args ...string) {
	must(t, session.Launch(t.Context(), ui.Command{Path: path, Args: append([]string{path}, args...)}))
	var at struct{ Launch struct{ PID uint32 } }
	must(t, json.Unmarshal([]byte(session.Place()), &at))
	if process, err := windows.OpenProcess(windows.SYNCHRONIZE, false, at.Launch.PID); err == nil {
		_, _ = windows.WaitForSingleObject(process, windows.INFINITE)
		_ = windows.Close(process)
	}
}

func launched(t *testing.T, session *desktop.Session) (window *ui.Window) {
	eventually(t, "the launched window", func() bool {
		var err error
		window, err = session.Launched(t.Context())
		must(t, err)
		return window != nil
	})
	return window
}

func TestNothingIsAbsentFromAnUnreadableWindow(t *testing.T) {
	const timeOut = 0x80131505
	for name, c := range map[string]struct {
		root    *uia.Fake
		control string
	}{
		"no classic control": {nil, ""}, "a control that draws itself": {nil, "Canvas"}, "a time-out": {&uia.Fake{Fails: timeOut}, "Button"},
	} {
		t.Run(name, func(t *testing.T) {
			show(t, "Plain", "Report", c.control)
			session := begin(t, c.root)
			for _, condition := range []string{"{absent: Error}", "{not: {text: Error}}"} {
				result := run(t, session, tempDir(t), `{goal: Look, start: {window: Report}, steps: [{wait: `+condition+`, timeout: 500ms}], success: {title: Report}}`, api.ExpectationFailed)
				if !strings.Contains(result.Message, "cannot be known") {
					t.Error(result.Message)
				}
			}
		})
	}
	show(t, "Plain", "Report", "Button")
	run(t, begin(t, nil), tempDir(t), `{goal: Look, start: {window: Report}, steps: [wait: {absent: Error}], success: {title: Report}}`, "")
}

func TestAPaneThatDrawsBesideReadableControls(t *testing.T) {
	for words, want := range map[string]api.Reason{"": "", "Error: the disk is full": api.ExpectationFailed} {
		t.Run(words, func(t *testing.T) {
			// The label paints the words, and the fake tells only of a pane in its place.
			_, label := show(t, "Plain", "Report", "Static")
			w.User32.Call("SetWindowTextW", label, pointer(words))
			w.User32.Call("UpdateWindow", label)
			var at windows.Rect
			w.User32.Call("GetWindowRect", label, uintptr(unsafe.Pointer(&at)))
			const paneType = 50033
			m := &form{}
			pane := m.add(paneType, "", values{w.UIA_BoundingRectanglePropertyId: []float64{float64(at.Left), float64(at.Top), 300, 200}})
			root := m.add(w.UIA_WindowControlTypeId, "Report", nil, pane, m.add(w.UIA_ButtonControlTypeId, "Retry", values{w.UIA_BoundingRectanglePropertyId: []float64{60, 280, 80, 20}}))
			result := run(t, begin(t, root), tempDir(t), `{goal: Look, start: {window: Report}, success: {title: Report},
				steps: [wait: {absent: {role: dialog}}, {click: Retry, if: {absent: Error, exists: Retry}}]}`, want)
			if want != "" && !strings.Contains(result.Message, "draws its own content") {
				t.Error(result.Message)
			}
		})
	}
}

func TestAnEntryOfASubmenu(t *testing.T) {
	show(t, "Plain", "Menus", "")
	m := &form{}
	// As in a classic menu, the entries exist only while it is open, and Escape closes one level.
	var opened []*uia.Fake
	menu := func(name string, entries ...*uia.Fake) *uia.Fake {
		f := m.add(w.UIA_MenuItemControlTypeId, name, values{w.UIA_IsExpandCollapsePatternAvailablePropertyId: true})
		do, list := f.Do, m.add(w.UIA_MenuControlTypeId, "", nil, entries...)
		f.Do = func(call string) uintptr {
			f.Children, opened = []*uia.Fake{list}, append(opened, f)
			return do(call)
		}
		return f
	}
	entry := func(name string) *uia.Fake {
		return m.add(w.UIA_MenuItemControlTypeId, name, values{w.UIA_IsInvokePatternAvailablePropertyId: true})
	}
	view := menu("View", entry("Status bar"), menu("Panes", entry("Left")), menu("Zoom", entry("Larger")))
	root := m.add(w.UIA_WindowControlTypeId, "Menus", nil, m.add(w.UIA_MenuBarControlTypeId, "", nil, view))
	escapes.Store(0)
	root.Live = func(uintptr) any {
		for range escapes.Swap(0) {
			if m.calls = append(m.calls, "Escape"); len(opened) > 0 {
				last := opened[len(opened)-1]
				last.Children, last.Values[w.UIA_ExpandCollapseExpandCollapseStatePropertyId], opened = nil, w.ExpandCollapseState_Collapsed, opened[:len(opened)-1]
			}
		}
		return nil
	}
	run(t, begin(t, root), tempDir(t), `{goal: Zoom, start: {window: Menus}, timeout: 60s, steps: [click: Larger], success: {title: Menus}}`, "")
	if want := []string{"View: Expand", "Panes: Expand", "Escape", "Escape", "View: Expand", "Zoom: Expand", "Larger: Invoke"}; !slices.Equal(m.calls, want) {
		t.Errorf("UI Automation got %q", m.calls)
	}
}

func TestExplorerEndsWithOneAndKeepsItsTaskbar(t *testing.T) {
	_, clock := show(t, "Shell_TrayWnd", "", "Button")
	w.User32.Call("SetWindowTextW", clock, pointer("Clock"))
	session := begin(t, nil)
	launchAndEnd(t, session, self(t), asProgram, "explorer")
	for range 10 {
		time.Sleep(10 * time.Millisecond)
		if window, err := session.Launched(t.Context()); window != nil || err != nil {
			t.Fatalf("before the folder was shown: %v, %v", window, err)
		}
	}
	show(t, "CabinetWClass", "Downloads", "Edit")
	must(t, session.Enter(t.Context(), *launched(t, session)))
	snap, err := session.Observe(t.Context(), ui.Query{Controls: true})
	must(t, err)
	if snap.Title != "Downloads" || slices.ContainsFunc(snap.Nodes, func(n *ui.Node) bool { return n.Name == "Clock" }) {
		t.Errorf("the task is in %q, with %d nodes", snap.Title, len(snap.Nodes))
	}
}

func TestAStoreAppIsAnotherProcessInAFrame(t *testing.T) {
	app := exec.Command(self(t), asProgram, "store")
	must(t, app.Start())
	t.Cleanup(func() { _, _ = app.Process.Kill(), app.Wait() })
	var core uintptr
	eventually(t, "the app", func() bool {
		core = w.User32.Call("FindWindowW", pointer("Windows.UI.Core.CoreWindow"), pointer("Sums"))
		return core != 0
	})
	launcher, err := exec.LookPath("cmd")
	must(t, err)
	session := begin(t, nil)
	launchAndEnd(t, session, launcher, "/c", "exit", "0")
	show(t, "Plain", "Somebody's mail", "")
	frame, _ := show(t, "ApplicationFrameWindow", "Starting", "")
	if window, err := session.Launched(t.Context()); window != nil || err != nil {
		t.Fatalf("before the app was in its frame: %v, %v", window, err)
	}
	w.User32.Call("SetWindowLongW", core, w.Signed(w.GWL_STYLE), w.WS_CHILD)
	w.User32.Call("SetParent", core, frame)
	if window := launched(t, session); window.PID != app.Process.Pid || !window.Adopted {
		t.Errorf("launched %+v, want process %d", window, app.Process.Pid)
	}

	// This is what minimising does.
	w.User32.Call("SetParent", core, 0)
	processOf := func(session *desktop.Session) int {
		listed, _ := session.Windows(t.Context())
		if at := slices.IndexFunc(listed, func(w ui.Window) bool { return w.Handle == uint64(frame) }); at >= 0 {
			return listed[at].PID
		}
		return 0
	}
	known := processOf(session)
	w.User32.Call("SetWindowTextW", frame, pointer("Sums"))
	if fresh := processOf(open(t, uia.ConnectTo(nil))); known != app.Process.Pid || fresh != known {
		t.Errorf("minimised, it is of process %d, and %d for a new task; want %d", known, fresh, app.Process.Pid)
	}
}

func TestAClassicEditTellsItsOwner(t *testing.T) {
	_, edit := show(t, "Plain", "Save As", "Edit")
	m := &form{}
	name := m.add(w.UIA_EditControlTypeId, "File name", values{w.UIA_IsValuePatternAvailablePropertyId: true, w.UIA_NativeWindowHandlePropertyId: int(edit)})
	name.Live = func(property uintptr) any {
		if property != w.UIA_ValueValuePropertyId {
			return nil
		}
		return textOf(edit)
	}
	run(t, begin(t, m.add(w.UIA_WindowControlTypeId, "Save As", nil, name)), tempDir(t),
		`{goal: Name it, start: {window: Save As}, steps: [{fill: File name, value: new.txt}], success: {value: new.txt, in: File name}}`, "")
	const changed, isModified = 0x300, 0xB8 // EN_CHANGE, EM_GETMODIFY
	if _, told := commands.Load([2]uintptr{edit, changed}); !told || m.calls != nil || w.User32.Call("SendMessageW", edit, isModified, 0, 0) == 0 {
		t.Errorf("told %t, and UI Automation got %q", told, m.calls)
	}
}

func textOf(window uintptr) string {
	var text [256]uint16
	w.User32.Call("SendMessageW", window, w.WM_GETTEXT, uintptr(len(text)), uintptr(unsafe.Pointer(&text)))
	return windows.UTF16ToString(text[:])
}

func TestRestoredTextIsNotReplaced(t *testing.T) {
	session := begin(t, nil)
	result := run(t, session, tempDir(t), fmt.Sprintf(`{goal: Write, start: {launch: [%q, %s, notepad]}, steps: [{fill: {role: textbox}, value: Hello}], success: {title: Untitled}}`,
		self(t), asProgram), api.ValueRejected)
	top := w.User32.Call("FindWindowW", pointer("Editor"), 0)
	var pid uint32
	w.User32.Call("GetWindowThreadProcessId", top, uintptr(unsafe.Pointer(&pid)))
	if process, err := os.FindProcess(int(pid)); err == nil {
		defer process.Kill() //nolint:errcheck // it ends with Wine otherwise
	}
	if held := textOf(w.User32.Call("GetWindow", top, w.GW_CHILD)); held != "my unsaved novel" || !strings.Contains(result.Message, "unsaved work") {
		t.Errorf("it holds %q: %s", held, result.Message)
	}
}

func TestCharactersArePaced(t *testing.T) {
	session := open(t, uia.ConnectTo(nil))
	showSample(t, session)
	var times []uint32
	var count atomic.Int32
	hook := windows.NewCallback(func(code, kind uintptr, event *[4]uint32) uintptr {
		const packet, keyDown = 0xE7, 0x100
		if event[0] == packet && kind == keyDown {
			times = append(times, event[3])
			count.Add(1)
		}
		return w.User32.Call("CallNextHookEx", 0, code, kind, uintptr(unsafe.Pointer(event)))
	})
	defer stage(func() {
		w.User32.Call("SetWindowsHookExW", w.WH_KEYBOARD_LL, hook, w.Kernel32.Call("GetModuleHandleW", 0), 0)
	})()
	const text = "Zoë and Ada"
	run(t, session, tempDir(t), `{goal: Type, start: {window: Desk}, steps: [click: Name, {type: {focused: true}, value: `+text+`}], success: {value: `+text+`, in: Name}}`, "")
	// The system's clock ticks every 16 ms.
	if n := int(count.Load()); n != len([]rune(text)) || int(times[n-1]-times[0]) < 25*(n-1)-16 {
		t.Errorf("the characters came at %v", times)
	}
}

func TestAWindowsFormsMenuIsClickedAndNotInvoked(t *testing.T) {
	_, button := show(t, "Plain", "Forms", "Button")
	m := &form{}
	entry := m.add(w.UIA_MenuItemControlTypeId, "Options", values{
		w.UIA_IsInvokePatternAvailablePropertyId: true, w.UIA_FrameworkIdPropertyId: "WinForm", w.UIA_BoundingRectanglePropertyId: []float64{150, 150, 80, 20},
	})
	run(t, begin(t, m.add(w.UIA_WindowControlTypeId, "Forms", nil, entry)), tempDir(t), `{goal: Open, start: {window: Forms}, steps: [click: Options], success: {title: Forms}}`, "")
	eventually(t, "the click", func() bool { _, clicked := commands.Load([2]uintptr{button, w.BN_CLICKED}); return clicked })
	if m.calls != nil {
		t.Errorf("UI Automation got %q", m.calls)
	}
}
