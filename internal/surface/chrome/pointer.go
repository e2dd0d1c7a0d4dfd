package chrome

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"

	"github.com/errand-gui/errand/internal/cdp"
	"github.com/errand-gui/errand/internal/ui"
)

func (p *prepared) mouse(event string, at spot, button string, count int) command {
	params := cdp.Params{"type": event, "x": at.X, "y": at.Y, "button": button, "clickCount": count, "modifiers": p.manner.modifiers()}
	if event != "mouseReleased" && button != "none" {
		params["buttons"], params["force"] = map[string]int{"left": 1, "right": 2, "middle": 4, "back": 8, "forward": 16}[button], 0.5
	}
	return command{"Input.dispatchMouseEvent", params}
}

func (p *prepared) click(ctx context.Context) error {
	button := cmp.Or(p.manner.Button, "left")
	if p.action.Kind == ui.RightClick {
		button = "right"
	}
	at := p.at
	events := []command{p.mouse("mouseMoved", at, "none", 0), p.mouse("mousePressed", at, button, 1)}
	if p.inner.Blurs {
		// The press may shift the layout; a release where the control used to be would be no click.
		err := p.dispatch(ctx, events...)
		if err == nil {
			at, err = p.follow(ctx)
		}
		if ignoreMove(err) != nil {
			p.s.conn.Send(p.doc.tab.wire, "Input.dispatchMouseEvent", p.mouse("mouseReleased", p.at, button, 1).params)
			return err
		}
		if events = nil; err != nil {
			at = p.at
		}
	}
	events = append(events, p.mouse("mouseReleased", at, button, 1))
	if p.action.Kind == ui.DoubleClick {
		events = append(events, p.mouse("mousePressed", at, button, 2), p.mouse("mouseReleased", at, button, 2))
	}
	return p.dispatch(ctx, events...)
}

// follow returns where the control is now, in the window.
func (p *prepared) follow(ctx context.Context) (spot, error) {
	var now spot
	var err error
	if told := p.awaitEarly(ctx, func(e early) bool { return e.Followed != nil }).Followed; told != nil {
		now = *told
	} else {
		err = p.doc.call(ctx, "follow", cdp.Params{"id": p.action.Node.ID, "x": p.inner.X, "y": p.inner.Y}, &now)
	}
	if err != nil || now.Why != "" {
		return p.at, err
	}
	return spot{X: p.at.X + now.X - p.inner.X, Y: p.at.Y + now.Y - p.inner.Y}, nil
}

// destination scrolls to where a drag ends, and returns that spot in the window.
func (p *prepared) destination(ctx context.Context) (spot, error) {
	if to := p.action.To; to.Seen {
		_, at, err := p.s.documentAt(ctx, to.Box, nil)
		return at, err
	}
	var at spot
	doc, err := p.s.documentOf(p.action.To)
	if err == nil {
		err = doc.call(ctx, "aim", cdp.Params{"id": p.action.To.ID, "centred": true, "exact": false}, &at)
	}
	if err != nil {
		return at, err
	}
	if at.Why != "" {
		return at, &ui.NotReady{Why: "to be dropped on something that is " + at.Why, Stale: at.Stale}
	}
	return p.carryOut(ctx, doc, at, nil)
}

// dragSteps is how many moves a drag takes: libraries start one only after some movement.
const dragSteps = 6

// drag serves both pages that follow the pointer and those that use the browser's drag and drop.
func (p *prepared) drag(ctx context.Context) error {
	s := p.s
	intercept := func(on bool) command { return command{"Input.setInterceptDrags", cdp.Params{"enabled": on}} }
	defer s.conn.Send(p.doc.tab.wire, "Input.setInterceptDrags", intercept(false).params)
	err := p.dispatch(ctx, intercept(true), p.mouse("mouseMoved", p.at, "none", 0), p.mouse("mousePressed", p.at, "left", 1))
	if err == nil {
		err = p.doc.call(ctx, "comeToRest", nil, nil)
	}
	missed := false
	s.locked(func() { missed = s.input.reached != nil && !*s.input.reached })
	if err != nil || missed {
		return errors.Join(err, p.dispatch(ctx, p.mouse("mouseReleased", p.at, "left", 1)))
	}

	var data json.RawMessage
	move := func(to spot) error {
		if data != nil {
			return p.dispatch(ctx, dragEvent("dragOver", to, data))
		}
		if err := p.dispatch(ctx, p.mouse("mouseMoved", to, "left", 0)); err != nil {
			return err
		}
		if err := p.doc.call(ctx, "nextFrame", nil, nil); err != nil {
			return err
		}
		if s.locked(func() { data = s.input.drag }); data != nil {
			return p.dispatch(ctx, dragEvent("dragEnter", to, data))
		}
		return nil
	}
	from := spot{X: p.at.X + 6, Y: p.at.Y + 6}
	var to spot
	if path := p.manner.Path; path != nil {
		// A script's own points are followed as they are, and the last stretch like any other.
		from, to = p.at, spot{X: path[len(path)-1].X, Y: path[len(path)-1].Y}
		for _, at := range path[1 : len(path)-1] {
			if from = (spot{X: at.X, Y: at.Y}); err == nil {
				err = move(from)
			}
		}
	} else if err = move(from); err != nil {
		return err
	} else {
		to, err = p.destination(ctx)
	}
	if err != nil {
		cancel := p.mouse("mouseReleased", p.at, "left", 1)
		if data != nil {
			cancel = dragEvent("dragCancel", p.at, data)
		}
		return errors.Join(err, p.dispatch(ctx, p.mouse("mouseMoved", p.at, "left", 0), cancel))
	}
	for i := 1; i <= dragSteps && err == nil; i++ {
		share := float64(i) / dragSteps
		err = move(spot{X: from.X + (to.X-from.X)*share, Y: from.Y + (to.Y-from.Y)*share})
	}
	// A list ignores the pointer while its rows make room, so the last move is made again once they stand still.
	for _, nudge := range []float64{1, 0} {
		if err == nil {
			err = p.doc.call(ctx, "comeToRest", nil, nil)
		}
		if err == nil {
			err = move(spot{X: to.X + nudge, Y: to.Y})
		}
	}
	switch {
	case err != nil:
		return err
	case data != nil:
		return p.dispatch(ctx, dragEvent("drop", to, data))
	}
	return p.dispatch(ctx, p.mouse("mouseReleased", to, "left", 1))
}

func dragEvent(event string, at spot, data json.RawMessage) command {
	return command{"Input.dispatchDragEvent", cdp.Params{"type": event, "x": at.X, "y": at.Y, "data": data}}
}
