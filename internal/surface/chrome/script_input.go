package chrome

import (
	"context"
	"errors"

	"github.com/errand-gui/errand/internal/cdp"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/ui"
)

// A Manner is what a script may add to an action.
type Manner struct {
	// Button is left, middle, right, back or forward; empty means the action's own.
	Button string
	// Held has the modifiers that are down meanwhile.
	Held contract.Key
	// Path has the points, in the window, of an action that aims at no control: one, or a drag's.
	Path []Point
	// Wheel is how far a Scroll goes.
	Wheel Point
}

// A Point is a place in the window, or a distance.
type Point struct{ X, Y float64 }

func (m Manner) modifiers() (bits int) {
	for bit, held := range []bool{m.Held.Alt, m.Held.Control, m.Held.Meta, m.Held.Shift} {
		if held {
			bits |= 1 << bit
		}
	}
	return bits
}

// freehand is the kind of an action whose input no guard checks, as it is meant for no particular control.
const freehand ui.Kind = "freehand"

// Prepare is the session's Prepare, in a manner. With a Path the action goes to those
// points, whatever is there; Keys without a Node go wherever the caret is.
func (l *Loan) Prepare(ctx context.Context, a ui.Action, manner Manner) (ui.Prepared, error) {
	aimed := a
	switch {
	case manner.Path != nil:
		aimed = ui.Action{Kind: freehand}
	case a.Kind == ui.Keys && (a.Node == nil || !a.Node.Editable()):
		aimed = ui.Action{Kind: ui.Press, Node: a.Node}
	}
	ready, err := l.Session.Prepare(ctx, aimed)
	if err != nil {
		return nil, err
	}
	p := ready.(*prepared)
	if p.manner = manner; aimed.Kind != a.Kind {
		p.action.Kind, p.gesture = freehand, a
	}
	if manner.Path != nil {
		p.at = spot{X: manner.Path[0].X, Y: manner.Path[0].Y}
	}
	return p, nil
}

// sendFreehand sends the gesture by the same means as an aimed action.
func (p *prepared) sendFreehand(ctx context.Context) error {
	free := *p
	free.action = p.gesture
	switch p.gesture.Kind {
	case ui.Hover:
		return p.dispatch(ctx, p.mouse("mouseMoved", p.at, "none", 0))
	case ui.Drag:
		return free.drag(ctx)
	case ui.Scroll:
		wheel := p.mouse("mouseWheel", p.at, "none", 0)
		wheel.params["deltaX"], wheel.params["deltaY"] = p.manner.Wheel.X, p.manner.Wheel.Y
		err := p.dispatch(ctx, p.mouse("mouseMoved", p.at, "none", 0), wheel)
		for frames := 0; frames < 3 && err == nil; frames++ { // the page learns of a scroll only as it draws
			err = p.doc.call(ctx, "nextFrame", nil, nil)
		}
		return err
	case ui.Keys:
		for _, r := range p.gesture.Text {
			if err := p.dispatch(ctx, typed(r)...); err != nil {
				return err
			}
		}
		return nil
	}
	return free.click(ctx)
}

// Middle scrolls a node into view, and returns its middle in the window, and what covers it there if anything does.
func (l *Loan) Middle(ctx context.Context, n *ui.Node) (middle Point, cover string, err error) {
	var at struct {
		spot
		Cover string
	}
	doc, err := l.documentOf(n)
	if err == nil {
		err = doc.ask(ctx, "middleOf", cdp.Params{"id": n.ID}, &at)
	}
	if err == nil {
		err = at.err()
	}
	if err == nil {
		at.spot, err = (&prepared{s: l.Session}).carryOut(ctx, doc, at.spot, nil)
	}
	return Point{at.X, at.Y}, at.Cover, notSent(err)
}

// AwaitChooser keeps the next file chooser for GiveFiles, or with false stops waiting for one.
func (l *Loan) AwaitChooser(on bool) {
	l.locked(func() {
		if l.input.wantChooser = on; on {
			l.input.chooser = nil
		}
		if l.browser.visible { // at other times the chooser is the person's
			for _, f := range l.tab.frames {
				l.conn.Send(f.wire, "Page.setInterceptFileChooserDialog", cdp.Params{"enabled": on})
			}
		}
	})
}

// Chooser reports whether the awaited file chooser has opened, and whether it takes several files.
func (l *Loan) Chooser() (open, multiple bool) {
	l.locked(func() {
		open = l.input.chooser != nil
		multiple = open && l.input.chooser.Mode != "selectSingle"
	})
	return open, multiple
}

// GiveFiles answers the file chooser that opened last.
func (l *Loan) GiveFiles(ctx context.Context, files []string) error {
	var c *chooser
	l.locked(func() { c, l.tab.edited = l.input.chooser, true })
	switch {
	case c == nil:
		return errors.New("no file chooser is open")
	case c.Mode == "selectSingle" && len(files) > 1:
		return errors.New("this file chooser takes only one file")
	}
	files, err := l.browser.handOver(l.folder, files)
	if err != nil {
		return err
	}
	return l.await(ctx, l.conn.Send(c.wire, "DOM.setFileInputFiles", cdp.Params{"files": files, "backendNodeId": c.BackendNodeID}), nil, l.trouble)
}
