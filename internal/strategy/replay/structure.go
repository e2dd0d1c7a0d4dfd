package replay

import (
	"slices"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/evidence"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/outline"
	"github.com/errand-gui/errand/internal/plan"
	"github.com/errand-gui/errand/internal/resolve"
	"github.com/errand-gui/errand/internal/ui"
)

// What a control must score to be taken for the recorded one, and by how much it must lead.
const (
	sure      = 3
	sureGrave = 4
	margin    = 2
)

// byStructure is the ladder, and then the evidence.
func (w *wanted) byStructure() *resolve.Guide {
	guide := &resolve.Guide{Only: w.admits, Whole: w.spec.Whole}
	if !w.data && w.spec.Target.See == "" {
		guide.Query, guide.Find, guide.Found = w.query, w.likest, w.noteRepair
	}
	return guide
}

// noteRepair remembers a better target for a control that goes by another name now.
func (w *wanted) noteRepair(snap *ui.Snapshot, n *ui.Node, rung int) {
	if rung == 1 || rung == 2 || w.data || w.named(n) {
		return
	}
	written, use := **evidence.Targets(&w.sought.Move.Step)[w.sought.Slot], w.spec.Use
	for _, t := range match.Proposals(n) {
		if t.Within != nil {
			continue
		}
		if within := w.spec.Target.Within; within != nil {
			t.Name, t.Text, t.Within = t.Name+t.Text, "", within
		}
		nodes := match.BreakTies(match.Find(snap, match.Spec{Target: t, Use: use}).Nodes, use, nil)
		if words := t.Text + t.Name + t.ID; len(nodes) == 1 && nodes[0] == n && !w.task.Secret(t.String()) && plan.Literal(words) == words {
			t.Within = written.Within
			w.task.Mend(api.Mend{Step: w.sought.Move.Cursor.Index() + 1, Key: w.sought.Slot, From: written, To: t})
			return
		}
	}
}

// likest returns the one control that the evidence leaves no doubt about.
func (w *wanted) likest(snap *ui.Snapshot) resolve.Finding {
	found := w.candidates(snap)
	var best *ui.Node
	var most, next int
	for _, n := range found.Nodes {
		if score := w.score(snap, n); score > most {
			best, most, next = n, score, most
		} else {
			next = max(next, score)
		}
	}
	if most < sure || (w.grave && most < sureGrave) || most-next < margin {
		return resolve.Finding{}
	}
	return resolve.Finding{Nodes: []*ui.Node{best}, Anchors: found.Anchors, How: "the recorded evidence", Named: w.vouched()}
}

// score adds up what a control shares with the recorded one. Its place alone is never enough.
func (w *wanted) score(snap *ui.Snapshot, n *ui.Node) (score int) {
	then := w.control
	if n.Field != then.Field || (outline.Role(n) != then.Role && !w.sameKey(n)) {
		return 0
	}
	now := evidence.Describe(snap, n, w.task.Mask)
	same := func(a, b string) bool { return a != "" && match.Same(a, b) }
	for _, sign := range []struct {
		holds  bool
		points int
	}{
		{w.sameKey(n) || w.sameAddress(n), sureGrave},
		{slices.ContainsFunc(append(now.Labels, now.Name), func(label string) bool {
			return slices.ContainsFunc(append(slices.Clip(then.Labels), then.Name), func(old string) bool { return same(label, old) })
		}), 2},
		{(now.Order == then.Order && now.Of == then.Of) || now.Box.Overlap(then.Box) > 0.5, 1},
		{same(now.Before, then.Before), 1},
		{same(now.After, then.After), 1},
		{now.Submits && then.Submits, 1},
		{then.Name != "" && match.Likeness(now.Name, then.Name) >= 0.5, 1},
	} {
		if sign.holds {
			score += sign.points
		}
	}
	return score
}
