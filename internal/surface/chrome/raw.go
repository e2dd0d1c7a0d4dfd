package chrome

import (
	"context"

	"github.com/errand-gui/errand/internal/cdp"
	"github.com/errand-gui/errand/internal/ui"
)

// PrepareAt implements ui.RawInput.
func (h *hands) PrepareAt(ctx context.Context, a ui.Action) (ui.Prepared, error) {
	p := &prepared{s: h.session, action: a}
	var err error
	if a.Kind == ui.Drag {
		_, err = p.destination(ctx)
	}
	if err == nil {
		p.doc, p.at, err = h.documentAt(ctx, a.Node.Box, wish(a)["device"])
	}
	if err != nil {
		return nil, notSent(err)
	}
	p.guarded = []*document{p.doc}
	return p, nil
}

// documentAt finds the document at a box's centre. With a device, it raises its guard there.
func (h *hands) documentAt(ctx context.Context, box ui.Box, device any) (*document, spot, error) {
	centre := box.Centre()
	at := spot{X: centre[0], Y: centre[1]}
	doc, err := h.session.top()
	for inner := at; err == nil; {
		var hit struct {
			spot
			Frame string
		}
		if err = doc.call(ctx, "prepareAt", cdp.Params{"x": inner.X, "y": inner.Y, "device": device}, &hit); err != nil {
			break
		}
		if inner = hit.spot; hit.Frame == "" {
			return doc, at, hit.err()
		}
		h.session.locked(func() {
			if f := doc.tab.frames[hit.Frame]; f != nil && f.doc != nil && doc.tab.inScope(f) {
				doc = f.doc
			} else {
				err = &ui.NotReady{Why: "in a frame that is out of scope"}
			}
		})
	}
	return nil, at, err
}
