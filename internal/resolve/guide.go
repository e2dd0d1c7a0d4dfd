package resolve

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/ui"
)

// A Guide is a strategy's own way to a control. It only finds; drive permits, guards and acts as ever.
type Guide struct {
	// Query is what Find needs to see, besides the target and every control.
	Query ui.Query
	Find  func(*ui.Snapshot) Finding
	// Alone puts Find in the ladder's place; with UntilSent, only until the step has acted. Otherwise it comes between rungs 3 and 4.
	Alone, UntilSent bool
	// Only and Whole narrow the ladder, as in match.Spec.
	Only  func(*ui.Node) bool
	Whole bool
	// Found, if set, is told of the control, whoever found it. The rung is 0 for the guide's own.
	Found func(snap *ui.Snapshot, n *ui.Node, rung int)
}

// A Finding is what a guide makes of one look.
type Finding struct {
	// Nodes is empty, or one sure match, or rivals. Anchors is as in match.Match.
	Nodes   []*ui.Node
	Anchors map[*ui.Node]*ui.Node
	// How completes "found by…", for a control that the step's target does not name. Why says what is missing.
	How, Why string
	// Named is the part of the control's words that the guide vouches for.
	Named string
	// Final means that waiting will not bring what is missing. Err ends the search at once.
	Final bool
	Err   error
	// Patience, if set, takes the place of the step's time for reaching the control.
	Patience time.Duration
}

// guided finds by a guide.
type guided struct {
	*Resolver
	search  *Search
	view    drive.View
	finding Finding
}

func (g *guided) look(ctx context.Context) (err error) {
	query, more := g.queryFor(g.search), g.search.guide.Query
	query.Near, query.Controls, query.Pixels = "", true, query.Pixels || more.Pixels
	query.Names, query.CSS, query.IDs = append(query.Names, more.Names...), append(query.CSS, more.CSS...), append(query.IDs, more.IDs...)
	g.view, err = g.Screen.Look(ctx, query)
	if g.finding = (Finding{}); err == nil && g.view.Quiet {
		g.finding = g.search.guide.Find(g.view.Snapshot)
	}
	return cmp.Or(err, g.finding.Err)
}

func (g *guided) result() drive.Found {
	f := g.found(g.search, g.view, match.Match{Nodes: g.finding.Nodes, Anchors: g.finding.Anchors})
	if g.finding.Patience > 0 {
		g.Screen.Allot(g.finding.Patience)
	}
	if g.finding.How != "" {
		f.Loose, f.Named, f.ByPlace = true, g.finding.Named, true
		if check := "found by " + g.finding.How; !slices.Contains(g.Report.Checks, check) {
			g.Report.Passed("%s", check)
		}
	}
	return f
}

func (g *guided) try(ctx context.Context) (none drive.Found, next drive.Next, err error) {
	switch err := g.look(ctx); {
	case err != nil:
		return none, drive.End, err
	case len(g.finding.Nodes) == 1:
		return g.result(), drive.End, nil
	case !g.view.Settled:
	case len(g.finding.Nodes) > 1:
		return none, drive.End, tied(g.search, g.view, g.finding.Nodes)
	case g.finding.Final:
		_, err := g.giveUp(ctx)
		return none, drive.End, err
	case g.search.guide.Query.Pixels: // they show only what is in view
		if swept, err := g.sweep(ctx, g.search); swept {
			return none, drive.Again, err
		}
	}
	return none, drive.Wait, nil
}

func (g *guided) giveUp(ctx context.Context) (drive.Found, error) {
	if g.view.Busy.Loading {
		return drive.Found{}, g.Screen.StillLoading(ctx)
	}
	if g.search.guide.UntilSent && !g.view.Quiet { // its patience is shorter than the wait for rest
		if g.finding = g.search.guide.Find(g.view.Snapshot); g.finding.Err != nil {
			return drive.Found{}, g.finding.Err
		} else if len(g.finding.Nodes) == 1 {
			return g.result(), nil
		}
	}
	why := cmp.Or(g.finding.Why, "the page did not come to rest")
	return drive.Found{}, stop.New(api.TargetNotFound, "%s was not found: %s", g.search.Target, why).Seeking(&g.search.Sought).Resume(stop.Pick, stop.Steps)
}
