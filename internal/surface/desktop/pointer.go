package desktop

import (
	"context"
	"errors"
	"image"
	"slices"

	"github.com/errand-gui/errand/internal/ui"
)

// dragSteps is how many moves a drag takes, as programs begin one only after several.
const dragSteps = 8

func (p *prepared) planPointer(ctx context.Context) error {
	from, err := p.aim(ctx, p.item)
	if err != nil {
		return err
	}
	to := from
	if a := p.action; a.Kind == ui.Drag {
		target := p.view.byID[a.To.ID]
		if target == nil || target.node.Print != a.To.Print {
			return errChanged
		}
		if target.onScreen().Empty() {
			return &ui.NotReady{Why: "not in view together with where it is to go"}
		}
		to = centre(target.onScreen())
	}
	return p.planPoints(ctx, p.item.window.Handle, from, to)
}

// aim returns a point at which the pointer meets the item, after scrolling to it.
func (p *prepared) aim(ctx context.Context, it *item) (image.Point, error) {
	box := it.Box
	if it.Ref != nil {
		now, err := p.s.app.Refresh(ctx, it.Element)
		if err != nil {
			return image.Point{}, errChanged
		}
		box = now.Box
	}
	if box != it.Box {
		p.s.view = nil
		return image.Point{}, &ui.NotReady{Why: "moving", Stale: true}
	}
	if it.onScreen().Empty() {
		if p.s.reveal(ctx, it) != nil {
			return image.Point{}, &ui.NotReady{Why: "out of view, and cannot be scrolled to"}
		}
		return image.Point{}, &ui.NotReady{Why: "being scrolled to", Stale: true}
	}
	at := centre(it.onScreen())
	if slices.ContainsFunc(p.view.items, func(other *item) bool {
		return other.Floats && !other.hidden && at.In(other.Box) && it.layer < 2
	}) {
		return at, &ui.NotReady{Why: "covered by a popup"}
	}
	return at, nil
}

// PrepareAt implements ui.RawInput.
func (s *Session) PrepareAt(ctx context.Context, a ui.Action) (ui.Prepared, error) {
	if s.takenOver() {
		return nil, ui.ErrTakeover
	}
	v, err := s.look(ctx, false)
	if err != nil {
		return nil, err
	}
	point := func(n *ui.Node) image.Point {
		return v.frame.Min.Add(image.Pt(int(n.Box[0]+n.Box[2]/2), int(n.Box[1]+n.Box[3]/2)))
	}
	from, to := point(a.Node), point(a.Node)
	if a.Kind == ui.Drag {
		to = point(a.To)
	}
	for _, w := range slices.Backward(v.windows) {
		if !from.In(w.Box) || w.Minimised {
			continue
		}
		if slices.ContainsFunc(v.items, func(it *item) bool { return it.parent == nil && it.window.Handle == w.Handle && it.behind }) {
			return nil, &ui.NotReady{Why: "covered by a modal dialog"}
		}
		p := &prepared{s: s, action: a, view: v}
		return p, p.planPoints(ctx, w.Handle, from, to)
	}
	return nil, &ui.NotReady{Why: "outside the program's windows"}
}

// planPoints readies the pointer's action, which must begin in that window and end in one of the task's.
func (p *prepared) planPoints(ctx context.Context, window uint64, from, to image.Point) error {
	screen := p.s.desk
	clear := func() bool {
		end := screen.WindowAt(to)
		return screen.WindowAt(from) == window && slices.ContainsFunc(p.view.windows, func(w Window) bool { return w.Handle == end })
	}
	p.ready = func(context.Context) error {
		if !clear() {
			return &ui.NotReady{Why: "covered by another window, or off the screen"}
		}
		return nil
	}
	if !clear() && screen.Raise(window) == nil {
		await(ctx, clear)
	}
	click := func(b Button) error { return errors.Join(screen.Button(b, true), screen.Button(b, false)) }
	p.do = p.flushed(window, func(ctx context.Context) error {
		if err := screen.Move(from); err != nil {
			return err
		}
		screen.Flush(ctx, window)
		switch p.action.Kind {
		case ui.Click:
			return click(Left)
		case ui.DoubleClick:
			return errors.Join(click(Left), click(Left))
		case ui.RightClick:
			return click(Right)
		case ui.Scroll:
			return screen.Wheel(map[string]int{"up": -5, "down": 5, "top": -200, "bottom": 200}[p.action.Text])
		case ui.Drag:
			err := screen.Button(Left, true)
			for i := 1; i <= dragSteps && err == nil; i++ {
				err = screen.Move(from.Add(to.Sub(from).Mul(i).Div(dragSteps)))
				sleep(ctx, searchTick)
			}
			return errors.Join(err, screen.Button(Left, false))
		}
		return nil
	})
	return p.ready(ctx)
}
