package chrome

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/errand-gui/errand/internal/cdp"
	"github.com/errand-gui/errand/internal/ui"
)

// hands make actions ready, and hear how they arrive.
type hands struct {
	session *Session
	input   inputState
}

// inputState is what the pages have reported of the action under way.
type inputState struct {
	acting  bool
	reached *bool
	held    []string
	fields  []ui.ID
	drag    json.RawMessage
	chooser *chooser
	early
	// wantChooser is set while an upload waits for its file chooser.
	wantChooser bool

	unswept  []*document
	sweeping *document
}

// A report is a message from the page script.
type report struct {
	Changed, Person bool
	// Withheld means that the key changed its field, and the form that it would have sent was held back.
	Withheld bool
	Reached  *bool
	Held     []string
	Fields   []ui.ID
	Socket   *socketMessage
	// Handed is the step whose action has sent a worker a message.
	Handed int
	early
}

func (h *hands) reported(wire string, r report) {
	s := h.session
	switch {
	case r.Person && s.browser.visible && !h.input.acting:
		s.person = true
	case r.Reached != nil && h.input.reached == nil:
		h.input.reached = r.Reached
	case r.Socket != nil:
		s.announce(wire, *r.Socket)
	case r.Handed > 0:
		s.handed = s.stepOf(r.Handed)
	case r.Withheld:
		h.input.reached = new(false)
	case r.Lowered != nil:
		h.input.Lowered = r.Lowered
	case r.Followed != nil:
		h.input.Followed = r.Followed
	case r.Held != nil:
		h.input.held, h.input.fields = r.Held, r.Fields
	}
	s.wake()
}

// A spot is where the pointer reaches a control, or why it does not.
type spot struct {
	X, Y  float64
	Why   string
	Stale bool
	// Blurs is set when pressing there takes the focus from a field.
	Blurs bool
}

func (p spot) err() error {
	if p.Why == "" {
		return nil
	}
	return &ui.NotReady{Why: p.Why, Stale: p.Stale}
}

// A prepared action has its guard up in its document, and in those around it.
type prepared struct {
	s       *Session
	action  ui.Action
	doc     *document
	guarded []*document
	inner   spot // in its own document
	at      spot // in the window
	// A script may add a manner, and make the action a freehand gesture.
	manner  Manner
	gesture ui.Action
}

// wish is what the page script must check and set up for an action.
func wish(a ui.Action) cdp.Params {
	w := cdp.Params{"device": "none"}
	selection := "all"
	if a.Append {
		selection = "end"
	} else if a.AtCaret {
		selection = "keep"
	}
	switch a.Kind {
	case ui.Click, ui.DoubleClick, ui.RightClick, ui.Drag:
		w["device"] = "pointer"
	case ui.Attach:
		if a.Node.Field != ui.FileField {
			w["device"] = "pointer"
		} else {
			w["uncovered"] = a.Node.Visible()
		}
	case ui.Hover:
		w["device"] = "hover"
	case ui.Insert, ui.Keys, ui.Paste:
		w["device"], w["focus"], w["uncovered"] = "keys", selection, !a.AtCaret
	case ui.Assign, ui.Choose:
		w["focus"], w["uncovered"] = "keep", true
	case ui.Press:
		w["device"], w["focus"], w["noSubmit"] = "keys", "keep", a.NoSubmit
	}
	if n := a.Node; n != nil {
		w["id"], w["print"], w["last"] = n.ID, n.Print, lastEvent(a)
		if a.ByPlace {
			w["rowPrint"] = n.RowPrint
		}
		if a.Anchor != nil && sameDocument(a.Anchor, n) {
			w["anchor"], w["anchorPrint"] = a.Anchor.ID, a.Anchor.Print
		}
	}
	return w
}

// Prepare implements ui.Surface.
func (h *hands) Prepare(ctx context.Context, a ui.Action) (ui.Prepared, error) {
	p := &prepared{s: h.session, action: a}
	var err error
	if a.Node != nil {
		p.doc, err = h.session.documentOf(a.Node)
	} else {
		p.doc, err = h.keyboardDocument(ctx, a.Kind == ui.Press)
	}
	if err == nil && a.Kind == ui.Drag {
		_, err = p.destination(ctx)
	}
	if err == nil {
		err = p.aim(ctx)
	}
	if err != nil {
		p.Drop(ctx)
		return nil, notSent(err)
	}
	return p, nil
}

// alignments is how many ways the page script has of scrolling a control into view.
const alignments = 3

func (p *prepared) aim(ctx context.Context) error {
	w := wish(p.action)
	placed := w["device"] == "pointer" || w["device"] == "hover" || w["uncovered"] == true
	var err error
	for align := range alignments + 1 {
		// A frame cannot tell that the page around it hides the spot, so it is told to scroll.
		w["align"] = align
		p.inner = spot{}
		if err = p.doc.call(ctx, "prepare", w, &p.inner); err != nil {
			return err
		}
		if err = p.inner.err(); err != nil {
			return err
		}
		p.guarded = []*document{p.doc}
		if !placed {
			return nil
		}
		var unreachable *ui.NotReady
		if p.at, err = p.carryOut(ctx, p.doc, p.inner, w["device"]); !errors.As(err, &unreachable) {
			break
		}
	}
	if err == nil && p.doc.wire != p.doc.tab.wire && w["device"] == "pointer" {
		err = p.feelForFrame(ctx, w)
	}
	return err
}

// carryOut turns a spot in a frame into one in the window. With a device, each
// document on the way swallows that device's input, should it land there.
func (p *prepared) carryOut(ctx context.Context, doc *document, at spot, device any) (spot, error) {
	for doc.frame.id != doc.tab.id {
		var outer *document
		p.s.locked(func() {
			if parent := doc.tab.frames[doc.frame.parent]; parent != nil {
				outer = parent.doc
			}
		})
		if outer == nil {
			return at, errMoved
		}
		if err := outer.call(ctx, "carryOut", cdp.Params{"frame": doc.frame.id, "x": at.X, "y": at.Y, "device": device}, &at); err != nil {
			return at, err
		}
		if err := at.err(); err != nil {
			return at, err
		}
		if doc = outer; device != nil {
			p.guarded = append(p.guarded, outer)
		}
	}
	return at, nil
}

// feelForFrame moves the pointer until a frame in another process feels it.
// The browser routes input by what was last drawn, which may be out of date.
func (p *prepared) feelForFrame(ctx context.Context, w cdp.Params) error {
	if err := p.doc.call(ctx, "prepare", cdp.Params{"id": w["id"], "device": "hover"}, nil); err != nil {
		return err
	}
	p.s.locked(func() { p.s.input.reached = nil })
	if err := p.dispatch(ctx, p.mouse("mouseMoved", p.at, "none", 0)); err != nil {
		return err
	}
	if !p.s.settleFor(ctx, 100*time.Millisecond, func() bool { return p.s.input.reached != nil }) {
		return &ui.NotReady{Why: "in a frame that is not drawn yet", Stale: true}
	}
	w["align"] = 0
	var again spot
	if err := p.doc.call(ctx, "prepare", w, &again); err != nil {
		return err
	}
	return again.err()
}

// keyboardDocument returns the document that has the keyboard, or the top one.
func (h *hands) keyboardDocument(ctx context.Context, follow bool) (*document, error) {
	doc, err := h.session.top()
	for err == nil && follow {
		var name string
		if err = doc.call(ctx, "focusedFrame", nil, &name); err != nil || name == "" {
			break
		}
		h.session.locked(func() {
			if f := doc.tab.frames[name]; f != nil && f.doc != nil && doc.tab.inScope(f) {
				doc = f.doc
			} else {
				err = &ui.NotReady{Why: "in a frame that is out of scope"}
			}
		})
	}
	return doc, err
}

// Drop implements ui.Prepared.
func (p *prepared) Drop(context.Context) {
	for _, doc := range p.guarded {
		doc.send("lowerGuard", nil)
	}
}
