package match

import (
	"cmp"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/ui"
)

// A place is a container, the text that picked it out, and the matches in it.
type place struct {
	box, anchor *ui.Node
	found       []candidate
}

// placed keeps the candidates that lie within the target.
func placed(snap *ui.Snapshot, found []candidate, within contract.Target) ([]candidate, map[*ui.Node]*ui.Node) {
	controls := slices.DeleteFunc(slices.Clone(found), func(c candidate) bool { return c.standing > inner })
	for _, anchors := range anchorTiers(snap, within) {
		if len(anchors) == 0 {
			continue
		}
		// Text that merely repeats a control's name must not make a smaller place than the control's.
		tiers := [][]candidate{controls, found}
		// Nor must a piece of another's name, unless the anchor is one record of many.
		whole := slices.DeleteFunc(slices.Clone(controls), func(c candidate) bool { return c.piece || c.fit > Caption })
		if len(whole) == 1 && !slices.ContainsFunc(anchors, inRecord) && !slices.ContainsFunc(controls, whole[0].hasCountedTwin) {
			tiers = slices.Insert(tiers, 0, whole)
		}
		for _, among := range tiers {
			var places []place
			for _, anchor := range anchors {
				if p, ok := placeOf(snap, anchor, among, within.Text == ""); ok {
					places = append(places, p)
				}
			}
			if len(places) > 0 {
				return smallest(places)
			}
		}
		// The named row is there and has no match; a row that merely shares a word is not it.
		if slices.ContainsFunc(anchors, func(n *ui.Node) bool { return n.Closest(isItem) != nil && n.Closest(isColumnHeader) == nil }) {
			break
		}
	}
	return nil, nil
}

// hasCountedTwin reports whether the other has the same name but for a count, as a tab may.
func (c candidate) hasCountedTwin(other candidate) bool {
	name := NameOf(cmp.Or(other.node.Closest(func(up *ui.Node) bool { return up.Control }), other.node))
	bare := strings.TrimRight(name, "0123456789() ")
	return other.node != c.node && bare != name && Same(bare, NameOf(c.node))
}

// anchorTiers lists what the target picks out: by its whole text, then by whole words.
func anchorTiers(snap *ui.Snapshot, within contract.Target) [][]*ui.Node {
	if within.Text == "" {
		anchors := Find(snap, Spec{Target: within}).Nodes
		if len(anchors) == 0 && within.Name != "" && within.Role != "" && !within.Exact {
			// A row, card or dialog is called by any of its words.
			loose := contract.Target{Text: within.Name}
			for _, tier := range anchorTiers(snap, loose) {
				for _, n := range tier {
					if box := n.Closest(func(up *ui.Node) bool { return up.Role == within.Role }); box != nil && !slices.Contains(anchors, box) {
						anchors = append(anchors, box)
					}
				}
				if len(anchors) > 0 {
					break
				}
			}
		}
		return [][]*ui.Node{anchors}
	}
	tiers := make([][]*ui.Node, 2)
	for _, n := range snap.Nodes {
		if !n.Visible() {
			continue
		}
		texts := []string{n.Passage}
		if !slices.Contains(namedByContent, n.Role) {
			texts = append(texts, n.Name)
		}
		if n.Field == ui.TextField && !n.Focused && n.Closest(isItem) != nil {
			texts = append(texts, n.Value)
		}
		if slices.ContainsFunc(texts, func(text string) bool { return Same(text, within.Text) }) && !n.Fragment {
			tiers[0] = append(tiers[0], n)
		} else if line := n.Closest(func(up *ui.Node) bool { return !up.Fragment }); n.Fragment && line != nil && len(line.Labels)+len(line.Name) > 0 {
			// A piece in bold may be part of a longer word.
			if n.Passage != "" && (HasWords(line.Name, within.Text) || slices.ContainsFunc(line.Labels, func(text string) bool { return HasWords(text, within.Text) })) {
				tiers[1] = append(tiers[1], n)
			}
		} else if slices.ContainsFunc(texts, func(text string) bool { return HasWords(text, within.Text) }) {
			tiers[1] = append(tiers[1], n)
		}
	}
	return tiers
}

func isItem(n *ui.Node) bool {
	return slices.Contains([]string{"row", "listitem", "article", "treeitem", "option"}, n.Role)
}

func isColumnHeader(n *ui.Node) bool { return n.Role == "columnheader" }

func inRecord(n *ui.Node) bool {
	return n.Closest(func(up *ui.Node) bool { return isItem(up) || up.Repeats }) != nil
}

func isSection(n *ui.Node) bool {
	return slices.Contains([]string{"region", "group", "form", "dialog", "alertdialog", "table", "iframe", "tabpanel"}, n.Role)
}

// placeOf climbs from the anchor to the smallest box that holds a match.
func placeOf(snap *ui.Snapshot, anchor *ui.Node, among []candidate, isBox bool) (place, bool) {
	heading := anchor.Closest(isHeading)
	for from, box := anchor, anchor; box != nil; from, box = box, box.Parent {
		var inside []candidate
		for _, c := range among {
			if (box.Contains(c.node) && (c.node != anchor || c.node.Control)) || inRestOfRow(box, c.node) {
				inside = append(inside, c)
			}
		}
		if len(inside) == 0 {
			if isBox && heading == nil && !anchor.Control {
				break
			}
			continue
		}
		if heading != nil && box != anchor && !heading.Contains(box) {
			inside = owned(snap, heading, box, inside)
		} else if box.Parent == nil || (box.Role == "document" && box.Parent.Parent == nil) {
			break // the page as a whole is no row
		}
		inside = slices.DeleteFunc(inside, func(c candidate) bool { return box != anchor && elsewhere(box, from, c.node, heading != nil) })
		return place{box, anchor, inside}, len(inside) > 0
	}
	return place{}, false
}

// inRestOfRow reports whether a node is in another piece of a row that pinned columns have split.
func inRestOfRow(row, n *ui.Node) bool {
	isGrid := func(up *ui.Node) bool { return up.Role == "grid" || up.Role == "treegrid" || up.Role == "table" }
	piece := n.Closest(func(up *ui.Node) bool { return up.Role == "row" })
	return row.Role == "row" && row.Row != 0 && piece != nil && piece.Row == row.Row && piece.Parent != row.Parent && piece.Closest(isGrid) == row.Closest(isGrid)
}

// section returns the part of the document that a heading owns, as a range of Order.
func section(snap *ui.Snapshot, heading *ui.Node) (start, end int) {
	for _, n := range snap.Nodes[heading.End:] {
		if isHeading(n) && n.Visible() && n.Level <= heading.Level {
			return heading.Order, n.Order
		}
	}
	return heading.Order, len(snap.Nodes)
}

// owned keeps what follows the heading, or anything in a card that has no other heading.
func owned(snap *ui.Snapshot, heading, box *ui.Node, inside []candidate) []candidate {
	start, end := section(snap, heading)
	following := slices.DeleteFunc(slices.Clone(inside), func(c candidate) bool { return c.node.Order < start || c.node.Order >= end })
	rival := slices.ContainsFunc(snap.Nodes[box.Order:box.End], func(n *ui.Node) bool {
		return n != heading && isHeading(n) && n.Visible() && n.Level <= heading.Level
	})
	if len(following) > 0 || rival || box.Role == "document" {
		return following
	}
	return inside
}

// elsewhere reports whether a node belongs to another row or card of the box than the anchor, which came up through from.
func elsewhere(box, from, n *ui.Node, headed bool) bool {
	branch := n.Closest(func(up *ui.Node) bool { return up.Parent == box })
	if branch == nil || branch == from {
		return false
	}
	passes := func(start *ui.Node, test func(*ui.Node) bool) bool {
		found := start.Closest(func(up *ui.Node) bool { return up == box || test(up) })
		return found != nil && found != box
	}
	switch {
	case isItem(from) && passes(n, isItem), from.Role == "rowgroup" && branch.Role == "rowgroup":
		return true
	case isSection(from) && from.Role == branch.Role, from.Role == "dialog", from.Role == "iframe":
		return true
	case !headed && passes(n, func(up *ui.Node) bool { return up.Role == "main" }), from.Role == "navigation" && !headed:
		return true
	case from.Role == "list" && !headed && passes(n, isItem), from.Role == "table" && !headed && passes(n, isItem):
		return true
	}
	// Cards have no role, but are built alike; so are the columns of a row, which is then itself repeated.
	cell := slices.Contains(namedByContent, branch.Role)
	return !cell && from.Shape != "" && from.Shape == branch.Shape && branch.Size > n.Size+1 && !box.Repeats && !isItem(box)
}

// smallest drops each place that holds another, and joins the rest.
func smallest(places []place) (found []candidate, anchors map[*ui.Node]*ui.Node) {
	anchors = map[*ui.Node]*ui.Node{}
	for _, p := range places {
		if slices.ContainsFunc(places, func(other place) bool { return other.box != p.box && p.box.Contains(other.box) }) {
			continue
		}
		for _, c := range p.found {
			if anchors[c.node] == nil && p.anchor.Described {
				anchors[c.node] = p.anchor
			}
			found = append(found, c)
		}
	}
	return found, anchors
}
