package delegate

import (
	"math"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/contract"
)

// controlTypes are UI Automation's as ARIA roles. Those with an empty one have none.
var controlTypes = map[string]string{
	"button": "button", "splitbutton": "button", "checkbox": "checkbox", "radiobutton": "radio", "combobox": "combobox",
	"edit": "textbox", "hyperlink": "link", "image": "img", "list": "listbox", "listitem": "option", "slider": "slider",
	"spinner": "spinbutton", "menu": "menu", "menubar": "menubar", "menuitem": "menuitem", "tab": "tablist", "tabitem": "tab",
	"tree": "tree", "treeitem": "treeitem", "table": "table", "datagrid": "grid", "headeritem": "columnheader", "group": "group",
	"progressbar": "progressbar", "scrollbar": "scrollbar", "statusbar": "status", "toolbar": "toolbar", "tooltip": "tooltip",
	"text": "", "document": "", "dataitem": "", "pane": "", "window": "", "custom": "",
}

// desktopOps are all that the project can do in a window.
var desktopOps = strings.Fields("click fill paste check uncheck select scroll range read wait copy")

// readWindow reads a `windows` target. errand finds the window by its title and process, not its handle.
func (m *importer) readWindow(o record) {
	for _, key := range []string{"hwnd", "process_id", "executable", "window_title"} {
		o.need(key, "a `windows` target needs it")
	}
	if o.word("connection", "isolated", "isolated", "official_chrome") == "official_chrome" || o.has("tab_id") {
		o.fail("driver", "`official_chrome` and `tab_id` are for `driver: browser`; remove them")
	}
	m.c.Desktop = &contract.Place{Window: m.literal(o.text("window_title", 1, 200)), Process: o.integer("process_id", 0, 1, math.MaxInt32)}
	if executable := o.text("executable", 1, 32000); executable != "" && !slices.Contains(m.executables, executable) {
		m.executables = append(m.executables, executable)
	}
}

// readPrograms narrows the scope to the targets' own programs, which are the only ones that the project acts in.
func (m *importer) readPrograms(scope record) []string {
	var listed []string
	for _, item := range scope.list("programs", 0, 8) {
		listed = append(listed, strictText(m.r, item, 0, 32000))
	}
	for _, executable := range m.executables {
		same := func(program string) bool {
			return strings.EqualFold(strings.ReplaceAll(program, `\`, "/"), strings.ReplaceAll(executable, `\`, "/"))
		}
		if !slices.ContainsFunc(listed, same) || contract.HasPlaceholder(executable) {
			scope.fail("programs", "the target's `executable` is out of scope; add its path here, without {{ }}")
		}
	}
	return m.executables
}

// desktopQuery fills in a target's role and id from a control type and an automation id.
func (m *importer) desktopQuery(t *contract.Target, o record, controlType, id string) {
	var known bool
	t.ID = id
	switch t.Role, known = controlTypes[controlType]; {
	case controlType == "":
	case !known:
		o.fail("role", "unknown control type %s; use one such as Button, Edit, CheckBox or Text", m.r.Show(controlType))
	case t.Role == "" && t.Name == "" && id == "":
		o.lacks("role", "this control type alone", "add a `name` or an `automation_id`")
	}
	if t.Frame != "" {
		o.fail("frame_url", "a window has no frames; remove it")
	}
}
