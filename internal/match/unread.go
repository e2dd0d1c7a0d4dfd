package match

import (
	"slices"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/ui"
)

// doubt says why a condition that holds of what was read may not hold of the window, or is empty.
func (j judge) doubt(c contract.Condition) string {
	if j.snap.Opaque && restsOnAbsence(c) {
		return "the window does not show all its content to accessibility, so that cannot be known; `see` looks at its pixels"
	}
	for _, n := range j.snap.Nodes {
		if why := whyUnread(n); why != "" && !n.Hidden &&
			(j.mayHold(n, c.Absent) || (c.Count != nil && j.mayHold(n, c.In)) || (c.Not != nil && j.mayMeet(n, *c.Not))) {
			return why
		}
	}
	return ""
}

// restsOnAbsence reports whether a condition would hold just because no element can be read.
func restsOnAbsence(c contract.Condition) bool {
	return (c.Absent != nil && c.Absent.See == "") || (c.Count != nil && c.In.See == "") || (c.Not != nil && readsElements(*c.Not))
}

func readsElements(c contract.Condition) bool {
	named := slices.ContainsFunc([]*contract.Target{c.Exists, c.Absent, c.In}, func(t *contract.Target) bool { return t != nil && t.See == "" })
	return named || (c.Text != nil && c.In == nil) || (c.Not != nil && readsElements(*c.Not)) || slices.ContainsFunc(c.Any, readsElements)
}

// whyUnread is empty for a node of which a look has all.
func whyUnread(n *ui.Node) string {
	switch {
	case n.Unwalked:
		return "a sheet or a long document is not searched, so that cannot be known; give the target's `role`, or name one cell or another place with `in`"
	case n.Unlisted:
		return "only a part of a long list is searched, so that cannot be known; give the target's `role` if it is no row, or `read` the list"
	case n.Drawn:
		return "a pane draws its own content, so that cannot be known; give the `role` of a dialog or a control that has gone, or use `see`"
	case n.Formula != "" && n.Value == "":
		return "a formula that gives no text may show an error such as #DIV/0!, so that cannot be known"
	}
	return ""
}

var (
	// windowRoles are never part of a pane, and contentRoles may be part of a sheet, a document or a list.
	windowRoles  = []string{"dialog", "alertdialog", "menu", "menuitem"}
	contentRoles = []string{"", "cell", "gridcell", "row", "rowheader", "option", "listitem", "treeitem", "checkbox", "link", "heading", "img"}
)

// mayHold reports whether a target could be in the part of a node that was not read.
func (j judge) mayHold(unread *ui.Node, t *contract.Target) bool {
	switch {
	case t == nil, t.See != "", t.Focused, slices.Contains(windowRoles, t.Role), j.wasMet(*t, unread):
		return false
	case t.ID != "" && !unread.Unlisted, !unread.Drawn && !slices.Contains(contentRoles, t.Role):
		return false
	case t.Within == nil:
		return true
	}
	// Words in `within` stand for whatever box is round them.
	boxes := j.find(*t.Within, Anything)
	return slices.ContainsFunc(boxes, func(box *ui.Node) bool { return box.Contains(unread) }) || j.mayHold(unread, t.Within) && (t.Within.Role == "" || len(boxes) == 0)
}

// wasMet reports whether a target means something that was read earlier. Beside a sheet or a list, words alone
// mean only a dialog, as a cell may well say "OK", and a row may only have been scrolled away.
func (j judge) wasMet(t contract.Target, unread *ui.Node) bool {
	return slices.ContainsFunc(j.snap.Met, func(met ui.Node) bool {
		byWords := t.Role == "" && (unread.Drawn || met.Role == "dialog")
		return Same(met.Name, wordsIn(t)) && (byWords || t.Role == met.Role) && (unread.Drawn || !met.Repeats)
	})
}

// mayMeet reports whether a condition that does not hold could do so in the part of a node that was not read.
func (j judge) mayMeet(unread *ui.Node, c contract.Condition) bool {
	switch {
	case j.mayHold(unread, c.Exists), slices.ContainsFunc(c.Any, func(each contract.Condition) bool { return j.mayMeet(unread, each) }):
		return true
	case c.In == nil:
		return c.Text != nil
	}
	boxes := j.find(*c.In, Anything)
	if len(boxes) == 0 || c.Count != nil {
		return j.mayHold(unread, c.In)
	}
	return (c.Text != nil || c.Value != nil) && slices.ContainsFunc(boxes, func(box *ui.Node) bool { return box.Contains(unread) })
}
