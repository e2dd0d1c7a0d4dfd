package match

import (
	"slices"

	"github.com/errand-gui/errand/internal/ui"
)

// BreakTies applies the tie rules in order. Filled is the field that was last
// filled, in the same snapshot, or nil. What it returns is still tied if there are several.
func BreakTies(nodes []*ui.Node, use Use, filled *ui.Node) []*ui.Node {
	if len(nodes) < 2 {
		return nodes
	}
	nodes = prefer(nodes, func(n *ui.Node) bool { return !n.Behind })
	layer := slices.MaxFunc(nodes, func(a, b *ui.Node) int { return a.Layer - b.Layer }).Layer
	nodes = prefer(nodes, func(n *ui.Node) bool { return n.Layer == layer })
	nodes = prefer(nodes, func(n *ui.Node) bool { return !n.Fragment })
	switch use {
	case Selecting:
		nodes = prefer(nodes, isList)
		// A drawn list and the native one that it hides are one field.
		if len(nodes) == 2 && nodes[0].Field != nodes[1].Field {
			nodes = prefer(nodes, func(n *ui.Node) bool { return !n.Proxied })
		}
	case Clicking:
		// A field is often named like the button that sends it, and a click on it does nothing.
		nodes = slices.DeleteFunc(slices.Clone(nodes), func(n *ui.Node) bool {
			return n.Editable() && !n.ReadOnly && slices.ContainsFunc(nodes, func(rival *ui.Node) bool { return rival.Role == "button" && rival.Form == n.Form })
		})
	case Filling:
		nodes = prefer(nodes, func(n *ui.Node) bool { return !n.ReadOnly || !n.Editable() || n.OneLine })
	case Uploading:
		nodes = prefer(nodes, func(n *ui.Node) bool { return n.Field == ui.FileField })
	case Anything:
		nodes = prefer(nodes, func(n *ui.Node) bool { return n.Role != "link" && n.Role != "button" })
	}
	if filled != nil {
		nodes = prefer(nodes, inFormOf(filled, nodes))
	}
	return mergeTwins(nodes)
}

// NthInFront returns the control that a target's `nth` gives if those behind a modal are not counted, unless that is the one that it gives anyway.
func NthInFront(snap *ui.Snapshot, s Spec) *ui.Node {
	if s.Target.Nth == 0 || s.Use == Anything || s.Target.Exact {
		return nil
	}
	front := s
	front.Only = func(n *ui.Node) bool { return !n.Behind && (s.Only == nil || s.Only(n)) }
	all, seen := Find(snap, s), Find(snap, front)
	if len(all.Nodes) == 0 || len(seen.Nodes) == 0 || seen.Nodes[0] == all.Nodes[0] || seen.Rung > max(2, all.Rung) || seen.Plain {
		return nil
	}
	return seen.Nodes[0]
}

// outermost keeps the wholes among nested matches of a role or a selector, but not a table that only lays another out.
func outermost(nodes []*ui.Node) (wholes []*ui.Node) {
	nodes = prefer(nodes, func(n *ui.Node) bool { return !n.Behind })
	nodes = slices.DeleteFunc(slices.Clone(nodes), func(n *ui.Node) bool {
		return slices.ContainsFunc(nodes, func(in *ui.Node) bool { return n.Contains(in) && (in.Layer > n.Layer || (n.Layout && in != n)) })
	})
	for _, n := range nodes {
		if len(wholes) == 0 || !wholes[len(wholes)-1].Contains(n) {
			wholes = append(wholes, n)
		}
	}
	return wholes
}

// prefer keeps the nodes that pass, unless none does.
func prefer(nodes []*ui.Node, test func(*ui.Node) bool) []*ui.Node {
	if !slices.ContainsFunc(nodes, test) {
		return nodes
	}
	return slices.DeleteFunc(slices.Clone(nodes), func(n *ui.Node) bool { return !test(n) })
}

func inFormOf(filled *ui.Node, nodes []*ui.Node) func(*ui.Node) bool {
	if filled.Form != 0 {
		return func(n *ui.Node) bool { return n.Form == filled.Form }
	}
	// Without a form element, the form is the smallest box around the field and a button after it.
	box := filled.Closest(func(up *ui.Node) bool { return slices.ContainsFunc(nodes, up.Contains) })
	return func(n *ui.Node) bool {
		return box != nil && box.Role != "document" && box.Contains(n) && n.Order > filled.Order &&
			!slices.ContainsFunc(nodes, func(other *ui.Node) bool { return box.Contains(other) && other.Role != "button" }) &&
			!slices.ContainsFunc(nodes, func(other *ui.Node) bool { return other != n && box.Contains(other) })
	}
}

// mergeTwins makes one of nested nodes, of the texts in one control, and of links to one address.
func mergeTwins(nodes []*ui.Node) (merged []*ui.Node) {
	type identity struct {
		href  string
		owner *ui.Node
	}
	seen := map[identity]int{}
	for i, n := range nodes {
		if i+1 < len(nodes) && n.Contains(nodes[i+1]) {
			continue
		}
		key := identity{owner: n}
		if owner := n.Closest(func(up *ui.Node) bool { return up.Control }); owner != nil && owner.Href != "" {
			key = identity{href: owner.Href}
		} else if owner != nil {
			key.owner = owner
		}
		if at, twin := seen[key]; !twin {
			seen[key] = len(merged)
			merged = append(merged, n)
		} else if n.InView && !merged[at].InView {
			merged[at] = n
		}
	}
	return merged
}
