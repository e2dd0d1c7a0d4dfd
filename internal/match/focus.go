package match

import (
	"strings"

	"github.com/errand-gui/errand/internal/ui"
)

// Focus returns the node that has the keyboard, or nil. Each frame remembers one of its own, which counts only while the frame has it.
func Focus(snap *ui.Snapshot) (focus *ui.Node) {
	for _, n := range snap.Nodes {
		if n.Focused && !n.Behind && n.Parent.Closest(func(up *ui.Node) bool { return up.Frame != "" && !up.Focused }) == nil {
			focus = n
		}
	}
	if focus != nil && focus.Frame != "" {
		return nil // it is on the frame's body
	}
	return focus
}

// typeset undoes what a word processor does to quotes and dashes as they are typed.
var typeset = strings.NewReplacer("‘", "'", "’", "'", "“", `"`, "”", `"`, "–", "-", "—", "-", "--", "-", "…", "...")

// Gained reports whether a field that held something else before now holds a text that was typed at its caret, or over its selection.
func Gained(field *ui.Node, before, text string) bool {
	plain := func(text string) string { return strings.ToLower(squeezed(typeset.Replace(text))) }
	if Keeps(field, field.Value, before+text) || Keeps(field, field.Value, text) {
		return true
	}
	return (field.Value != before || plain(text) == "") && strings.Contains(plain(field.Value), plain(text))
}
