package chrome

import (
	"bytes"
	"context"
	"image/png"

	"github.com/errand-gui/errand/internal/cdp"
	"github.com/errand-gui/errand/internal/ui"
)

// A picture of a whole page has at most so many pixels, and so many of the page's across.
const mostPixels, widestPage = 40e6, 8000

type layoutMetrics struct {
	CSSContentSize    struct{ Width, Height float64 }
	CSSLayoutViewport struct{ PageX, PageY, ClientWidth, ClientHeight float64 }
}

// Capture implements ui.Camera.
func (rd *reader) Capture(ctx context.Context) ([]byte, float64, error) {
	s, params := rd.session, cdp.Params{}
	var size struct{ Width float64 }
	if err := s.callTop(ctx, "size", nil, &size); err != nil {
		return nil, 0, notSent(err)
	}
	var mobile bool
	if s.locked(func() { mobile = s.mobile() }); mobile {
		// A phone may be zoomed in on a part of the area that boxes are measured from.
		var layout layoutMetrics
		if err := s.do(ctx, "Page.getLayoutMetrics", nil, &layout); err != nil {
			return nil, 0, err
		}
		view := layout.CSSLayoutViewport
		size.Width, params = view.ClientWidth, clip(view.PageX, view.PageY, view.ClientWidth, view.ClientHeight)
	}
	return rd.shoot(ctx, params, size.Width)
}

// CapturePage implements ui.PageCamera.
func (rd *reader) CapturePage(ctx context.Context) (picture ui.PagePicture, err error) {
	s := rd.session
	var layout layoutMetrics
	if err := s.do(ctx, "Page.getLayoutMetrics", nil, &layout); err != nil {
		return picture, err
	}
	var density float64
	s.locked(func() { density = max(1, s.settings.Device.Scale) })
	width, height := min(max(1, layout.CSSContentSize.Width), widestPage), max(1, layout.CSSContentSize.Height)
	if most := float64(int(mostPixels / (width * density * density))); height > most {
		height, picture.CutAt = most, int(most)
	}
	picture.X, picture.Y = layout.CSSLayoutViewport.PageX, layout.CSSLayoutViewport.PageY
	picture.PNG, picture.Scale, err = rd.shoot(ctx, clip(0, 0, width, height), width)
	return picture, err
}

func clip(x, y, width, height float64) cdp.Params {
	return cdp.Params{"captureBeyondViewport": true, "clip": cdp.Params{"x": x, "y": y, "width": width, "height": height, "scale": 1}}
}

// shoot pictures an area that is so wide, and says how many pixels make one of the page's.
func (rd *reader) shoot(ctx context.Context, params cdp.Params, width float64) ([]byte, float64, error) {
	var shot struct{ Data []byte }
	params["optimizeForSpeed"] = true
	if err := rd.session.do(ctx, "Page.captureScreenshot", params, &shot); err != nil {
		return nil, 0, err
	}
	config, err := png.DecodeConfig(bytes.NewReader(shot.Data))
	return shot.Data, float64(config.Width) / width, err
}
