package host

import (
	"context"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/ui"
)

type point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// A hop is one link of a locator.
type hop struct {
	CSS  string `json:"css"`
	Text string `json:"text,omitempty"`
}

// A reach is how the host can get at a control; see the page script's type of that name.
type reach struct {
	Why            string
	Stale, Central bool
	Frames         []string
	Control, Face  []hop
	Point          *point
	Wheel          args
	Leads, Submits string
}

func (r reach) err() error {
	if r.Why == "" {
		return nil
	}
	return &ui.NotReady{Why: r.Why, Stale: r.Stale}
}

// choice is the facts by which a control was chosen.
func (s *Surface) choice(a ui.Action) args {
	n := a.Node
	if n == nil {
		return args{}
	}
	pressing := slices.Contains([]ui.Kind{ui.Click, ui.DoubleClick, ui.RightClick, ui.Drag, ui.Attach}, a.Kind)
	c := args{"id": n.ID, "print": n.Print, "exact": pressing}
	// An id here may pass to a twin in another row, so the row is checked for any press.
	if (pressing || a.ByPlace) && n.Visible() {
		c["rowPrint"] = n.RowPrint
	}
	if a.Anchor != nil && slices.Equal(s.framesOf[a.Anchor.ID], s.framesOf[n.ID]) {
		c["anchor"], c["anchorPrint"] = a.Anchor.ID, a.Anchor.Print
	}
	return c
}

// mostTurns bounds the turns of the wheel that bring one control into view.
const mostTurns = 4

// approach finds how to reach a control, and scrolls until the pointer does.
func (s *Surface) approach(ctx context.Context, a ui.Action, scroll bool) (r reach, err error) {
	for turn := 0; ; turn++ {
		r = reach{}
		if err = s.call(ctx, "reach", a.Node, s.choice(a), &r); err != nil || !scroll || r.Point != nil || r.Wheel == nil || turn == mostTurns {
			return r, err
		}
		if err = s.ask(ctx, "wheel", args{"wheel": r.Wheel}, nil); err != nil {
			return r, err
		}
	}
}

// Prepare implements ui.Surface.
func (s *Surface) Prepare(ctx context.Context, a ui.Action) (_ ui.Prepared, err error) {
	p := &prepared{s: s, action: a}
	if a.Kind == ui.Scroll {
		wish := args{"text": a.Text, "by": a.By}
		if a.Node != nil {
			wish["id"] = a.Node.ID
		}
		if err := s.call(ctx, "scroll", a.Node, wish, &p.reach); err != nil {
			return nil, err
		}
		return p, p.err()
	}
	if slices.Contains([]ui.Kind{ui.Insert, ui.Keys, ui.Paste}, a.Kind) && a.Node.Field == ui.EditorField {
		return nil, errEditor
	}
	if a.NoSubmit {
		return nil, &ui.NotReady{Why: "in a browser in which Enter cannot be kept from sending its form"}
	}
	keyboard := a.Kind == ui.Press || a.Kind == ui.Blur
	if p.reach, err = s.approach(ctx, a, !keyboard); err != nil {
		return nil, err
	}
	if p.Stale || (!keyboard && a.Kind != ui.Reveal && p.Why != "") {
		return nil, p.err()
	}
	if err := s.checkLead(a, p.reach); err != nil {
		return nil, err
	}
	if a.Kind == ui.Drag {
		if p.to, err = s.approach(ctx, ui.Action{Node: a.To}, false); err != nil {
			return nil, err
		}
	}
	if (p.Point == nil && (a.Kind == ui.Hover || a.Kind == ui.Drag)) || (a.Kind == ui.Drag && p.to.Point == nil) {
		return nil, &ui.NotReady{Why: "out of the pointer's reach, or so is where it is to go"}
	}
	return p, nil
}

// checkLead refuses to use a link or a form that leads out of scope, as its request could not be stopped.
func (s *Surface) checkLead(a ui.Action, r reach) error {
	address := r.Leads
	if enter := a.Kind == ui.Press && a.Key.Name == "Enter"; enter && address == "" {
		address = r.Submits
	} else if !enter && a.Kind != ui.Click && a.Kind != ui.DoubleClick && (a.Kind != ui.Press || a.Key.Name != " ") {
		return nil
	}
	if address == "" || strings.HasPrefix(address, "javascript:") || s.allows(address) {
		return nil
	}
	s.stopped = &ui.OutOfScope{URL: address}
	return s.stopped
}
