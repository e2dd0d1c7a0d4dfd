package desktop_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/errand-gui/errand/internal/testkit"
)

func TestEditors(t *testing.T) {
	for _, editor := range []struct{ toolkit, program, text, name, manager string }{
		{"GTK", "mousepad", "{role: textbox}", "Name", ""},
		{"Qt under a window manager", "featherpad", "{role: textbox, nth: 1}", "File name", "openbox"},
	} {
		t.Run(editor.toolkit, func(t *testing.T) {
			b := newBench(t)
			testkit.Program(t, editor.program)
			if editor.manager != "" {
				ready := filepath.Join(b.Work, "ready")
				b.desktop.Start(t, editor.manager, "--startup", b.script(t, "started", "echo yes > "+ready))
				wantFile(t, ready, "yes\n")
			}
			note := filepath.Join(b.Work, "a note.txt")
			b.Run(t, strings.NewReplacer("PROGRAM", editor.program, "TEXT", editor.text, "NAME", editor.name).Replace(`
goal: Write a note and save it
start: {launch: [PROGRAM]}
scope: {read: [.]}
steps:
  - {type: TEXT, value: "Dear Zoë,\nthe bolts came."}
  - {fill: TEXT, value: " All 12 ✓\n", append: true}
  - click: File
  - click: Save As
  - {fill: NAME, value: "{{path}}"}
  - {click: Save, effect: submit, expect: {title: a note.txt}}
  - close_window: true
success: [{file: a note.txt}, {absent: File}]
inputs: {path: {pending: true}}
`), "--input", "path="+note).Want(t, "")
			wantFile(t, note, "Dear Zoë,\nthe bolts came. All 12 ✓\n")
		})
	}
}
