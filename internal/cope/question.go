package cope

import (
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/lexicon"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/outline"
	"github.com/errand-gui/errand/internal/ui"
)

// Assent returns the button that says yes to a modal which a click has raised, and which offers only that and ways out.
// Clicked is from the look before the click, and the snapshot must have asked for it.
func Assent(snap *ui.Snapshot, clicked *ui.Node) *ui.Node {
	// A control that has gone may have done its work, and the question is then another. A menu's entry goes in any case.
	now := snap.Node(clicked.ID)
	covered := now != nil && now.Visible() && now.Behind
	if under(clicked, "dialog", "alertdialog") != nil || (!covered && clicked.Layer != 2) {
		return nil
	}
	controls := outline.Controls(snap)
	front := only(controls, func(n *ui.Node) bool { return !n.Behind })
	if len(front) == len(controls) || !all(front, func(n *ui.Node) bool { return n.Field == "" }) {
		return nil
	}
	answers := only(front, func(n *ui.Node) bool {
		return !slices.Contains([]string{"×", "✕", "x", "X"}, name(n)) && !lexicon.Only(name(n), lexicon.WayOut, lexicon.ScreenPart)
	})
	// A message has an OK and a cross too, but no Cancel.
	asks := slices.ContainsFunc(front, func(n *ui.Node) bool { return lexicon.WayOut.Is(name(n)) && !lexicon.Closing.Is(name(n)) })
	if n := sole(answers); n != nil && asks && usable(n) && agrees(n.Title(), clicked.Title()) {
		return n
	}
	return nil
}

// agrees reports whether an answer says no more than yes to a deed: OK, Delete, "Yes, delete".
func agrees(answer, deed string) bool {
	if first, rest, ok := strings.Cut(answer, ","); ok && lexicon.Assenting.Is(first) {
		answer = rest
	}
	words := lexicon.Split(deed)
	return lexicon.Assenting.Is(answer) || (len(words) > 0 && (match.Same(answer, deed) || match.Same(answer, words[0].Text)))
}
