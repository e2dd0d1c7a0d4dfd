package match

import (
	"slices"

	"github.com/errand-gui/errand/internal/ui"
)

// InItem reports whether a node is part of a loop's item, which may be nil.
func InItem(item, n *ui.Node) bool { return item != nil && (item.Contains(n) || inRestOfRow(item, n)) }

// preferItem keeps the candidates that are in a loop's item, unless something outside it is more surely meant.
func (s Spec) preferItem(snap *ui.Snapshot, found []candidate) []candidate {
	if snap.Item == nil {
		return found
	}
	var inside, outside, front []candidate
	for _, c := range found {
		if InItem(snap.Item, c.node) {
			inside = append(inside, c)
		} else if outside = append(outside, c); c.node.Layer > snap.Item.Layer && !c.node.Behind {
			front = append(front, c)
		}
	}
	sure := func(c candidate) bool {
		return c.fit <= Caption && (c.standing != plain || s.Use == Anything)
	}
	switch {
	case slices.ContainsFunc(front, sure) && (s.Use != Anything || snap.Item.Behind), len(front) > 0 && snap.Item.Behind:
		return front // the item's own dialog or menu
	case slices.ContainsFunc(inside, sure):
		return inside
	case s.Use == Clicking && !s.Hidden && len(front) == 0 && s.foldedIn(snap):
		return nil // a toolbar's Delete is not the one in the item's closed menu
	case slices.ContainsFunc(outside, sure) && !slices.ContainsFunc(inside, func(c candidate) bool { return c.standing == control }):
		return outside
	case len(inside) > 0:
		return inside
	}
	return outside
}

// foldedIn reports whether the item has a control of that name which does not show.
func (s Spec) foldedIn(snap *ui.Snapshot) bool {
	return slices.ContainsFunc(snap.Nodes[snap.Item.Order:snap.Item.End], func(n *ui.Node) bool {
		return n.Hidden && n.Control && Same(n.Name, wordsIn(s.Target))
	})
}
