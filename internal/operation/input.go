package operation

import (
	"context"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/resolve"
	"github.com/errand-gui/errand/internal/ui"
)

// point is click, double_click, right_click and hover.
func point(ctx context.Context, s Step) error {
	search := s.target()
	if s.Spec.Op == contract.Hover {
		search.Use = match.Clicking
		search.Instead = func(v drive.View) *ui.Node { return v.Again(0, match.Spec{Target: search.Target, Strict: true}) }
	}
	if s.Move.Reveal {
		f, err := s.Resolver.Find(ctx, search)
		if err == nil {
			_, err = s.Reveal(ctx, f, ui.Action{Kind: ui.Kind(s.Spec.Op)}, drive.HoldWrites)
		}
		return err
	}
	if s.mayConfirm() {
		return clickAndConfirm(ctx, s, search)
	}
	return s.actOn(ctx, search, ui.Action{Kind: ui.Kind(s.Spec.Op)})
}

func press(ctx context.Context, s Step) error {
	key, err := contract.ParseKey(s.Spec.Arg)
	if err != nil {
		return badArgument(err)
	}
	// A shortcut has no control to wait for, and a page that is still starting would let it drop.
	if s.Spec.In == nil && s.Form().Last == 0 {
		if _, err := s.Settle(ctx, ui.Query{}); err != nil {
			return err
		}
	}
	// A plain key may be meant for the tip itself.
	if s.Spec.In == nil && (key.Control || key.Alt) && s.Log.Progress().Desk.On {
		if _, err := s.Resolver.ClearFront(ctx); err != nil {
			return err
		}
	}
	return s.actOn(ctx, s.in(), ui.Action{Kind: ui.Press, Key: key})
}

func scroll(ctx context.Context, s Step) error {
	if s.Spec.Target == nil {
		return s.actOn(ctx, s.in(), ui.Action{Kind: ui.Scroll, Text: s.Spec.Arg, By: s.Spec.By})
	}
	search := s.target()
	if s.Spec.In != nil && search.Target.Within == nil {
		search.Target.Within = s.Spec.In
	}
	return s.actOn(ctx, search, ui.Action{Kind: ui.Reveal})
}

func drag(ctx context.Context, s Step) error {
	from, to := s.target(), s.Resolver.Search(resolve.SlotTo, *s.Spec.To, match.Anything)
	_, _, err := s.Act(ctx, func() (drive.Found, ui.Action, error) {
		destination, err := s.Resolver.Find(ctx, to)
		if err != nil {
			return drive.Found{}, ui.Action{}, err
		}
		f, err := s.Resolver.Find(ctx, from)
		return f, ui.Action{Kind: ui.Drag, To: destination.Node}, err
	})
	return err
}
