package match

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/ui"
)

// buttons draws a page of buttons whose names overlap, some of them hidden.
func buttons(t *rapid.T) *ui.Snapshot {
	snap := &ui.Snapshot{Nodes: []*ui.Node{{ID: 1, Role: "document"}}}
	names := rapid.SampledFrom([]string{"Save", "save", "Save…", "Save draft", "Don't save", "Cancel"})
	for i, name := range rapid.SliceOfN(names, 1, 8).Draw(t, "names") {
		snap.Nodes = append(snap.Nodes, &ui.Node{ID: ui.ID(i + 2), ParentID: 1, Role: "button", Control: true, Described: true, Name: name, Hidden: rapid.Bool().Draw(t, "hidden")})
	}
	snap.Link()
	return snap
}

func TestTheLadderReturnsAllOfTheFirstRung(t *testing.T) {
	rungs := map[string]int{"Save": 1, "save": 2, "Save…": 2, "Save draft": 3}
	rapid.Check(t, func(t *rapid.T) {
		snap := buttons(t)
		counts, first := map[int]int{}, 0
		for _, n := range snap.Nodes {
			if rung := rungs[n.Name]; rung > 0 && n.Visible() {
				if counts[rung]++; first == 0 || rung < first {
					first = rung
				}
			}
		}
		found := Find(snap, Spec{Target: contract.Target{Text: "Save"}, Use: Clicking})
		if tied := BreakTies(found.Nodes, Clicking, nil); found.Rung != first || len(tied) != counts[first] {
			t.Fatalf("found %d on rung %d, want %d on rung %d", len(tied), found.Rung, counts[first], first)
		}
	})
}

func TestASuggestedTargetFindsItsControlAlone(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		snap := buttons(t)
		for n, ref := range Refs(snap) {
			for _, target := range []contract.Target{Unique(snap, n, Clicking, ref), {Ref: ref}} {
				if found := Find(snap, Spec{Target: target, Use: Clicking}).Nodes; len(found) != 1 || found[0] != n {
					t.Fatalf("%s finds %d controls, and should find only number %d", target, len(found), n.ID)
				}
			}
		}
	})
}
