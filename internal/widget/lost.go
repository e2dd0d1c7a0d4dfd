package widget

import (
	"context"

	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/ui"
)

// Lost finds a field that was set again, and returns it if it is there without its value.
func Lost(ctx context.Context, screen Screen, f *drive.Field) (*ui.Node, error) {
	q := ui.Query{IDs: []ui.ID{f.ID}}
	match.Ask(&q, f.Spec.Target)
	v, err := screen.Glance(ctx, q)
	if err != nil {
		return nil, err
	}
	n := v.Again(f.ID, f.Spec)
	if n == nil || !n.Visible() || n.Behind {
		f.Changed = true
		return nil, nil
	}
	held := n.State()
	if n.Field == ui.EditorField && len(f.Step.Values) == 1 && !f.Step.Append {
		// It draws only what is in view, which changes as it scrolls.
		if text, err := Content(ctx, screen, n); err == nil && match.Holds(n.Field, text, f.Step.Values[0]) {
			f.Held = held
		}
	}
	// Many a field tidies its text when it loses the focus.
	if held == f.Held || (n.Editable() && held != "" && (match.Holds(n.Field, held, f.Held) || match.Fold(held) == match.Fold(f.Held))) {
		f.ID, f.Held, f.Now, f.Replaced = n.ID, held, held, false
		return nil, nil
	}
	return n, nil
}
