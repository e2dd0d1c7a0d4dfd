package replay

import (
	"fmt"
	"slices"

	"github.com/errand-gui/errand/internal/evidence"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/outline"
	"github.com/errand-gui/errand/internal/resolve"
	"github.com/errand-gui/errand/internal/ui"
)

// byCoordinates takes what is at the recorded point, if that is what the step names.
func (w *wanted) byCoordinates() *resolve.Guide {
	return &resolve.Guide{Alone: true, Query: w.query, Find: w.atPoint}
}

func (w *wanted) atPoint(snap *ui.Snapshot) resolve.Finding {
	point, spec := w.control.Point, w.spec
	if corner := evidence.Corner(snap); spec.Target.See == "" { // pixels are measured in the window
		point = [2]float64{point[0] + corner[0], point[1] + corner[1]}
	}
	spec.Only = w.admits
	found := match.Find(snap, spec)
	there := func(n *ui.Node) bool {
		owner := n.Closest(func(up *ui.Node) bool { return up.Control })
		return !n.Behind && (n.Box.Holds(point) || (owner != nil && owner.Box.Holds(point)))
	}
	if at := slices.IndexFunc(found.Nodes, there); at >= 0 && (found.Rung <= 2 || w.data) {
		return resolve.Finding{Nodes: found.Nodes[at : at+1], Anchors: found.Anchors, How: "its recorded coordinates", Named: w.vouched()}
	}
	what := "no control"
	other := match.At(snap, point, match.Anything)
	if other != nil {
		what = outline.Writer{Mask: w.task.Mask}.Name(other)
		if other.Context != "" {
			what += fmt.Sprintf(" in %q", outline.Clip(w.task.Mask(other.Context), 40))
		}
	}
	why := fmt.Sprintf("at its recorded place, %.0f,%.0f, there is %s", w.control.Point[0], w.control.Point[1], what)
	return resolve.Finding{Why: why, Final: other != nil || len(found.Nodes) > 0}
}
