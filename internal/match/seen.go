package match

import (
	"slices"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/ui"
)

// see judges `see`, on the nodes that pixels gave. As with `text`, what a field holds does not count.
func (j judge) see(c contract.Condition) (string, bool) {
	if c.See == nil {
		return "", true
	}
	texts := map[*ui.Node]string{}
	for _, n := range j.snap.Nodes {
		if !n.Seen || n.Typed || n.Passage == "" {
			continue
		}
		// A sentence with wide spaces is read as several pieces of one row.
		if n.Parent.Role == "row" {
			texts[n.Parent] += " " + n.Passage
		} else {
			texts[n] = n.Passage
		}
	}
	count := 0
	for _, text := range texts {
		if Affirms(text, *c.See) {
			// Pixels have no identity, so only one more of them is new evidence.
			count++
			j.cite("see", *c.See, count)
		}
	}
	return "", count > 0
}

// onAnotherLine reports whether a seen node belongs to the words beside it, and not to the anchor.
// In pixels, a row that lacks its button looks like the title of the box around it.
func (s Spec) onAnotherLine(n, anchor *ui.Node) bool {
	if !n.Seen || n.Context == "" || (anchor != nil && anchor.Parent == n.Parent) {
		return false
	}
	return !slices.ContainsFunc(n.Captions, func(caption string) bool { return Same(caption, wordsIn(s.Target)) })
}

// WholeText reports whether a text is all that an anchor of `within` says.
func WholeText(anchor *ui.Node, text string) bool {
	return anchor != nil && slices.ContainsFunc([]string{anchor.Passage, anchor.Name, anchor.Value}, func(own string) bool { return Same(own, text) })
}

// At returns the control, able to be put to the use, that a person would meet at a point of the window, or nil.
func At(snap *ui.Snapshot, point [2]float64, use Use) (top *ui.Node) {
	for _, n := range snap.Nodes {
		if n.Seen || !n.Visible() || n.Behind || !n.Box.Holds(point) {
			continue
		}
		control := n
		if labelled := snap.Node(n.LabelFor); labelled != nil && labelled.Visible() {
			control = labelled
		}
		if (control.Control || control.Field != "") && Able(control, use) && (top == nil || control.Layer >= top.Layer) {
			top = control
		}
	}
	return top
}
