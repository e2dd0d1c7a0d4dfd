package chrome

import (
	"context"
	"errors"
	"time"

	"github.com/errand-gui/errand/internal/cdp"
	"github.com/errand-gui/errand/internal/pagescript"
	"github.com/errand-gui/errand/internal/ui"
)

// verdictGrace is how long a guard's report may lag behind a navigation that the same input began.
const verdictGrace = time.Second

func sameDocument(a, b *ui.Node) bool { return a.ID/pagescript.IDSpan == b.ID/pagescript.IDSpan }

// Send implements ui.Prepared.
func (p *prepared) Send(ctx context.Context) (ui.Receipt, error) {
	s, a := p.s, p.action
	var err error
	s.locked(func() {
		if err = s.mayWork(); err == nil && (p.doc.interrupted() != nil || s.loading()) {
			err = notSent(errMoved)
		}
		s.input.acting, s.input.reached, s.input.held, s.input.fields, s.input.drag = err == nil, nil, nil, nil, nil
		s.input.early = early{}
	})
	if err != nil {
		p.Drop(ctx)
		// The next look meets the same trouble, and reports it; here it matters only that nothing was sent.
		return ui.Receipt{}, &ui.NotReady{Why: "in a page that is busy", Stale: true}
	}
	defer s.locked(func() { s.input.acting = false })

	guarded := true
	switch a.Kind {
	case ui.Click, ui.DoubleClick, ui.RightClick:
		err = p.click(ctx)
	case ui.Hover:
		err = p.dispatch(ctx, p.mouse("mouseMoved", p.at, "none", 0))
	case ui.Drag:
		err = p.drag(ctx)
	case ui.Press:
		err = p.press(ctx)
	case ui.Attach:
		guarded = a.Node.Field != ui.FileField
		err = p.attach(ctx)
	case ui.Insert, ui.Keys, ui.Paste:
		guarded = false
		err = p.write(ctx)
	case freehand:
		guarded = false
		err = p.sendFreehand(ctx)
	default:
		guarded = false
		err = p.script(ctx)
	}
	return p.conclude(ctx, guarded, err)
}

// script carries out the actions that need no input device.
func (p *prepared) script(ctx context.Context) error {
	a := p.action
	args := cdp.Params{"text": a.Text, "options": a.Options, "by": a.By}
	if a.Node != nil {
		args["id"] = a.Node.ID
	}
	if a.To != nil {
		args["to"] = a.To.ID
	}
	var outcome spot
	if err := p.doc.call(ctx, string(a.Kind), args, &outcome); err != nil {
		return err
	}
	return outcome.err()
}

// conclude takes the guards down, and works out whether the input reached its control.
func (p *prepared) conclude(ctx context.Context, guarded bool, err error) (ui.Receipt, error) {
	s := p.s
	last, lowerErr := p.lowerGuards(ctx, err == nil)
	if err == nil {
		err = lowerErr
	}
	if guarded && err != nil {
		s.settleFor(ctx, verdictGrace, func() bool {
			// A tab that closes takes its report with it; but input that missed would have been swallowed.
			if closed := s.browser.Alive() && s.tabByID(p.doc.tab.id) == nil; closed && s.input.reached == nil {
				s.input.reached = &closed
			}
			return s.input.reached != nil
		})
	}
	err = ignoreMove(err)

	var receipt ui.Receipt
	var missed bool
	s.locked(func() {
		receipt.Held, receipt.Fields = s.input.held, s.input.fields
		receipt.Reached = s.input.reached != nil && *s.input.reached
		missed = s.input.reached != nil && !receipt.Reached
		switch p.action.Kind {
		case ui.Insert, ui.Keys, ui.Paste, ui.Assign, ui.Choose, ui.Attach:
			p.doc.tab.edited = true
		case ui.Click:
			p.doc.tab.edited = p.doc.tab.edited || p.action.Node.Field != ""
		}
	})
	if len(last.Held) > 0 && len(last.Held) == len(receipt.Held) {
		receipt.Held = last.Held
	}
	var notReady *ui.NotReady
	switch {
	case missed || (p.action.Kind == ui.Hover && !receipt.Reached && err == nil):
		return receipt, &ui.NotReady{Why: "moving or changing", Stale: true}
	case receipt.Reached && errors.As(err, &notReady):
		return receipt, errors.New(notReady.Error())
	case guarded && !receipt.Reached && err == nil:
		return receipt, ui.ErrUnseen
	}
	receipt.Reached = receipt.Reached || (!guarded && err == nil)
	return receipt, err
}

// A command is one input event, ready to send.
type command struct {
	method string
	params cdp.Params
}

// dispatch sends input events back to back, and waits until the page has dealt with the last.
func (p *prepared) dispatch(ctx context.Context, commands ...command) error {
	var last *cdp.Call
	for _, c := range commands {
		last = p.s.conn.Send(p.doc.tab.wire, c.method, c.params)
	}
	err := p.s.await(ctx, last, nil, p.s.trouble)
	if refused(err) {
		return errMoved // the input closed the tab
	}
	return err
}
