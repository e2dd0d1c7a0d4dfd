// Package cope holds the rules by which errand gets through what a temp, handed the same steps, would get through.
//
// They are pure: given a look with [ui.Query.Hints], they say what to open ([Opener], [Probes]), what
// to close ([WayOut]), which of some rivals is meant ([Untie]), and which field a step's words leave ([BySign]).
// Where they would have to guess between two, they say nothing.
package cope

import (
	"cmp"
	"slices"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/ui"
)

// Words are those by which a target names its control, if it has any.
func Words(t contract.Target) string { return cmp.Or(t.Text, t.Name) }

func only(nodes []*ui.Node, test func(*ui.Node) bool) []*ui.Node {
	return slices.DeleteFunc(slices.Clone(nodes), func(n *ui.Node) bool { return !test(n) })
}

func all(nodes []*ui.Node, test func(*ui.Node) bool) bool {
	return len(only(nodes, test)) == len(nodes)
}

// sole returns the node if there is just one.
func sole(nodes []*ui.Node) *ui.Node {
	if len(nodes) != 1 {
		return nil
	}
	return nodes[0]
}

func under(n *ui.Node, roles ...string) *ui.Node {
	return n.Closest(func(up *ui.Node) bool { return slices.Contains(roles, up.Role) })
}

// inRow reports whether a node belongs to one record of several.
func inRow(n *ui.Node) bool { return under(n, "row", "article", "treeitem") != nil }

// inItem is inRow, and also takes in the entries of a list and the cards that are built alike.
func inItem(n *ui.Node) bool {
	return inRow(n) || n.Parent.Closest(func(up *ui.Node) bool {
		return up.Size > n.Size && (up.Role == "listitem" || (up.Repeats && up.Size <= longestCard))
	}) != nil
}

// longestCard is how many characters a box may hold and yet be one record, and not a part of the page.
const longestCard = 400

func usable(n *ui.Node) bool { return n.Visible() && !n.Behind && !n.Disabled }

// name is what a control is called, or depicts.
func name(n *ui.Node) string { return cmp.Or(n.Title(), n.Icon) }
