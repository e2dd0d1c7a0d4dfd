package script

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"

	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/surface/chrome"
	"github.com/errand-gui/errand/internal/ui"
)

type shotWish struct {
	FullPage bool
	Clip     *rectangle
	// Mark asks for a point, and the elements under it, to be drawn in.
	Mark *hitWish
}

// A patch is a box of one colour, in the window.
type patch struct {
	box    ui.Box
	colour color.Color
}

func (c readings) screenshot(ctx context.Context, wish shotWish) (any, error) {
	shot := chrome.Shot{FullPage: wish.FullPage, Format: "jpeg"}
	if r := wish.Clip; r != nil {
		shot.Clip = &ui.Box{r.X, r.Y, r.Width, r.Height}
	}
	if wish.Mark == nil && len(c.Secrets.Forms()) == 0 && c.tab.Foreign() == "" {
		data, _, err := c.tab.Screenshot(ctx, shot)
		return picture(data), err
	}

	// Measured before and after, in case something moves meanwhile.
	patches, err := c.covers(ctx)
	if err != nil {
		return nil, err
	}
	shot.Format = "png"
	data, area, err := c.tab.Screenshot(ctx, shot)
	if err != nil {
		return nil, err
	}
	after, err := c.covers(ctx)
	if patches = append(patches, after...); err == nil && wish.Mark != nil {
		after, err = c.marks(ctx, *wish.Mark)
		patches = append(patches, after...)
	}
	if err != nil {
		return nil, err
	}
	return paint(data, area, patches)
}

// covers hide secrets, and the frames that the cap rules out.
func (c readings) covers(ctx context.Context) (patches []patch, err error) {
	forms := c.Secrets.Forms()
	snap, err := c.tab.Observe(ctx, ui.Query{Texts: forms, Names: forms})
	if err != nil {
		return nil, err
	}
	if snap.Busy.Loading {
		return nil, notYet("the page is still loading")
	}
	for _, box := range drive.SecretBoxes(snap, c.Secrets, nil) {
		patches = append(patches, patch{ui.Box{box[0] - 2, box[1] - 2, box[2] + 4, box[3] + 4}, color.Gray{0x30}})
	}
	return patches, nil
}

// marks are a cross at the point, and a frame around each element under it.
func (c readings) marks(ctx context.Context, wish hitWish) ([]patch, error) {
	wish.details = true
	h, err := c.under(ctx, wish.Point, wish)
	red := color.RGBA{0xff, 0, 0, 0xff}
	patches := []patch{{ui.Box{wish.X - 10, wish.Y - 2, 20, 4}, red}, {ui.Box{wish.X - 2, wish.Y - 10, 4, 20}, red}}
	for _, e := range h.Elements {
		x, y, width, height := e.Box.X+h.origin.X, e.Box.Y+h.origin.Y, e.Box.Width, e.Box.Height
		for _, side := range []ui.Box{{x, y, width, 2}, {x, y + height - 2, width, 2}, {x, y, 2, height}, {x + width - 2, y, 2, height}} {
			patches = append(patches, patch{side, red})
		}
	}
	return patches, err
}

// paint draws patches on a PNG of that area of the window, and returns a JPEG.
func paint(data []byte, area ui.Box, patches []patch) (picture, error) {
	taken, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	canvas := image.NewRGBA(taken.Bounds())
	draw.Draw(canvas, canvas.Rect, taken, image.Point{}, draw.Src)
	scale := float64(canvas.Rect.Dx()) / area[2]
	for _, p := range patches {
		x, y := p.box[0]-area[0], p.box[1]-area[1]
		draw.Draw(canvas, image.Rect(int(x*scale), int(y*scale), int((x+p.box[2])*scale), int((y+p.box[3])*scale)), image.NewUniform(p.colour), image.Point{}, draw.Src)
	}
	var out bytes.Buffer
	err = jpeg.Encode(&out, canvas, &jpeg.Options{Quality: chrome.JPEGQuality})
	return out.Bytes(), err
}
