package replay

import (
	"slices"

	"github.com/errand-gui/errand/internal/engine"
	"github.com/errand-gui/errand/internal/evidence"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/outline"
	"github.com/errand-gui/errand/internal/ui"
)

// What a control must score to be taken for the recorded one, and by how much it must lead.
const (
	sure      = 3
	sureGrave = 4
	margin    = 2
)

// byStructure is the ladder, and then the evidence.
func (w *wanted) byStructure() *engine.Lead {
	lead := &engine.Lead{Only: w.admits, Whole: w.spec.Whole}
	if !w.data && w.spec.Target.See == "" {
		lead.Query, lead.Find, lead.Renamed = w.query, w.likest, w.renamed
	}
	return lead
}

func (w *wanted) renamed(n *ui.Node) bool { return !w.data && !w.named(n) }

// likest returns the one control that the evidence leaves no doubt about.
func (w *wanted) likest(snap *ui.Snapshot) engine.Finding {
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
		return engine.Finding{}
	}
	return engine.Finding{Nodes: []*ui.Node{best}, Anchors: found.Anchors, How: "the recorded evidence", Named: w.vouched()}
}

// score adds up what a control shares with the recorded one. Its place alone is never enough.
func (w *wanted) score(snap *ui.Snapshot, n *ui.Node) (score int) {
	then := w.control
	if n.Field != then.Field || (outline.Role(n) != then.Role && !w.sameKey(n)) {
		return 0
	}
	now := evidence.Describe(snap, n, w.scene.Mask)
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
