package resolve

import (
	"context"

	"github.com/errand-gui/errand/internal/ui"
)

// ClearFront closes a tour or a tip that would get the keys of a step which names no control. It reports whether it did.
func (r *Resolver) ClearFront(ctx context.Context) (bool, error) {
	if r.Coping == nil || !r.Coping.MayMove || r.Screen.Sent() {
		return false, nil
	}
	v, err := r.Screen.Glance(ctx, ui.Query{Controls: true, Hints: true})
	if err != nil || v.Busy.Loading {
		return false, err
	}
	return r.dismiss(ctx, v)
}
