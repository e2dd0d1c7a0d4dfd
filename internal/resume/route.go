package resume

import (
	"slices"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/progress"
	"github.com/errand-gui/errand/internal/ui"
)

// A Finished is a step that has just been done, and where it has left the page.
type Finished struct {
	Move   progress.Move
	Op     contract.Op
	Effect contract.Effect
	// Attempt is nil if it sent nothing.
	Attempt *progress.Attempt
	Load    ui.Load
	// MaskedURL is Load.URL without its secrets.
	MaskedURL string
	Writes    int
	// Needless reports whether an earlier step need not be done again after an effect: its field has lost its value.
	Needless func(index int) bool
}

// From starts a route at the page that was just loaded, if asking for that again is safe.
func (f Finished) From(old progress.Route, safe bool) progress.Route {
	if !safe || f.MaskedURL != f.Load.URL {
		return progress.Route{URL: old.URL, At: old.At, Stuck: true}
	}
	return progress.Route{URL: f.Load.URL, At: f.Load.URL}
}

// Extend adds the step to the route.
func (f Finished) Extend(route progress.Route) progress.Route {
	once, index := f.Attempt.Unresolved(), f.Move.Cursor.Index()
	navigated := f.Attempt != nil && !f.Attempt.Blind && f.Load.Serial > f.Attempt.Load
	switch op := f.Op; {
	case f.Move.IsStart():
		return progress.Route{At: f.MaskedURL}
	case (op.Yields() && op != contract.Download), op == contract.Achieve:
	case op == contract.Goto && !once && (!route.Safe() || len(route.Spent) > 0):
		return f.From(route, true)
	case !once && f.Move.Listed:
		route.Redo = append(slices.Clip(route.Redo), index)
	case !once:
		// A strategy that chose this step can see for itself that it needs doing again.
	case navigated && f.Load.Status != 0:
		// Asking again for where a redirect led repeats nothing; asking for a link's own address may.
		return f.From(route, f.Load.Redirected && !f.Load.Posted)
	case f.Effect.BeyondLocal() && f.Move.Listed && route.Safe() && !op.SetsState():
		// The server has the effect, and only the fields that kept their values are still to be set.
		spent := append(slices.Clip(route.Spent), index)
		route.Redo = slices.DeleteFunc(slices.Clone(route.Redo), f.Needless)
		// A second write may be that of a field, sent as the action took the focus from it.
		if route.Wrote = len(route.Redo) > 0 && f.Writes > 1; navigated { // the page changed its own address
			route = f.From(route, !f.Load.Posted)
		}
		route.Spent = spent
	default:
		route.Stuck = true
	}
	return route
}
