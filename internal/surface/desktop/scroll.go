package desktop

import (
	"context"
	"errors"
	"slices"

	"github.com/errand-gui/errand/internal/ui"
)

// mostPages bounds a search through something that may grow as it is scrolled.
const mostPages = 200

func scrolls(it *item) bool { return it.Scroll != nil && it.Scroll.Max > it.Scroll.Min && !it.hidden }

func (s *reader) scrollTo(ctx context.Context, e *Element, position float64) error {
	s.view = nil
	if do := s.app.Way(ctx, e, Deed{Verb: ScrollTo, Number: min(max(position, e.Scroll.Min), e.Scroll.Max)}); do != nil {
		return do(ctx)
	}
	return ErrRefused
}

func (p *prepared) planScroll(ctx context.Context) error {
	within := p.item
	if within == nil {
		within = p.view.front
	}
	// What holds it, or else the largest thing in it that scrolls.
	pane := within.closest(scrolls)
	if pane == nil {
		for _, it := range p.view.items {
			if scrolls(it) && within.holds(it) && (pane == nil || it.Box.Dx()*it.Box.Dy() > pane.Box.Dx()*pane.Box.Dy()) {
				pane = it
			}
		}
	}
	if pane == nil {
		at := centre(within.onScreen())
		if within.Ref != nil {
			// Over a slider or a list, the wheel would change a value.
			p.do = func(context.Context) error { return nil }
			return nil
		}
		return p.planPoints(ctx, within.window.Handle, at, at)
	}
	now := pane.Scroll
	position := map[string]float64{"up": now.Now - now.Page, "down": now.Now + now.Page, "top": now.Min, "bottom": now.Max}[p.action.Text]
	p.do = func(ctx context.Context) error { return p.s.scrollTo(ctx, pane.Element, position) }
	return nil
}

// reveal scrolls until the item shows. Not every toolkit says where it is before then.
func (s *reader) reveal(ctx context.Context, it *item) error {
	if !it.onScreen().Empty() {
		return nil
	}
	probe := it
	for probe.Ref == nil && len(probe.kids) > 0 {
		probe = probe.kids[0]
	}
	if probe.Ref == nil {
		return ErrRefused
	}
	shows := func() bool {
		now, err := s.app.Refresh(ctx, probe.Element)
		return err == nil && !now.Box.Empty() && (centre(now.Box).In(it.clip) || it.clip.Intersect(now.Box).Dy() > it.clip.Dy()/2)
	}
	s.view = nil
	if do := s.app.Way(ctx, probe.Element, Deed{Verb: Reveal}); do != nil && do(ctx) == nil && shows() {
		return nil
	}
	for pane := it.parent.closest(scrolls); pane != nil; pane = pane.parent.closest(scrolls) {
		scroll := pane.Scroll
		for page := 0; page < mostPages && scroll.Min+float64(page-1)*scroll.Page < scroll.Max; page++ {
			if err := s.scrollTo(ctx, pane.Element, scroll.Min+float64(page)*scroll.Page); err != nil || shows() {
				return err
			}
		}
		if err := s.scrollTo(ctx, pane.Element, scroll.Now); err != nil {
			return err
		}
	}
	return ErrRefused
}

// A sweep is a search through the panes that hold more than was read.
type sweep struct {
	panes []*Element
	page  int
}

// hidesMore reports whether scrolling it may bring up rows, or the captions of fields.
func hidesMore(it *item) (more bool) {
	if !scrolls(it) || it.behind {
		return false
	}
	it.Walk(func(e *Element) bool {
		more = more || (!e.Hidden && (e.Partial || (e.Field != "" && e.Name == "" && e.Box.Empty())))
		return !e.Hidden
	})
	return more
}

// Sweep implements ui.Sweeper.
func (s *Session) Sweep(ctx context.Context, restart bool) (bool, error) {
	if restart || s.sweep == nil {
		v, err := s.look(ctx, false)
		if err != nil {
			return false, err
		}
		s.sweep = &sweep{}
		for _, it := range v.items {
			if hidesMore(it) {
				s.sweep.panes = append(s.sweep.panes, it.Element)
			}
		}
	}
	for w := s.sweep; len(w.panes) > 0; w.panes, w.page = slices.Delete(w.panes, 0, 1), 0 {
		pane := w.panes[0]
		scroll := pane.Scroll
		more := w.page < mostPages && scroll.Min+float64(w.page-1)*scroll.Page < scroll.Max
		position := scroll.Now
		if more {
			position = scroll.Min + float64(w.page)*scroll.Page
		}
		w.page++
		if err := s.scrollTo(ctx, pane, position); err == nil && more {
			return true, nil
		} else if err != nil && !errors.Is(err, ErrGone) && !errors.Is(err, ErrRefused) {
			return false, &ui.NotReady{Why: "in a list that cannot be scrolled"}
		}
	}
	return false, nil
}
