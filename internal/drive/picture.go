package drive

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"slices"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/ui"
)

// A Photographer takes pictures with every secret painted over.
type Photographer struct {
	Surface ui.Surface
	Secrets *policy.Secrets
	// Fields are those that a secret was entered in.
	Fields []ui.ID
}

// Photographer is that of the task's surface.
func (d *Driver) Photographer() Photographer {
	return Photographer{d.surface, &d.plan.Secrets, d.Page.SecretFields}
}

// Window pictures what the window shows, as png or jpg.
func (p Photographer) Window(ctx context.Context, format string) ([]byte, error) {
	camera, ok := p.Surface.(ui.Camera)
	if !ok {
		return nil, stop.New(api.NotActionable, "no picture can be taken of this kind of window").Resume(stop.Steps)
	}
	return p.take(ctx, format, func() (picture ui.PagePicture, err error) {
		picture.PNG, picture.Scale, err = camera.Capture(ctx)
		return picture, err
	})
}

// WholePage pictures all of the page. CutAt is as in [ui.PagePicture].
func (p Photographer) WholePage(ctx context.Context, format string) (data []byte, cutAt int, err error) {
	camera, ok := p.Surface.(ui.PageCamera)
	if !ok {
		return nil, 0, stop.New(api.NotActionable, "only what this kind of window shows can be pictured").Resume(stop.Steps.For("without full_page"))
	}
	data, err = p.take(ctx, format, func() (ui.PagePicture, error) {
		picture, err := camera.CapturePage(ctx)
		cutAt = picture.CutAt
		return picture, err
	})
	return data, cutAt, err
}

func (p Photographer) take(ctx context.Context, format string, shoot func() (ui.PagePicture, error)) ([]byte, error) {
	// Measured before and after, in case something moves meanwhile.
	before, err := p.SecretsOnShow(ctx)
	if err != nil {
		return nil, err
	}
	picture, err := shoot()
	if err != nil {
		return nil, err
	}
	after, err := p.SecretsOnShow(ctx)
	data, scale, asJPEG := picture.PNG, picture.Scale, format == "jpg" || format == "jpeg"
	if err != nil {
		return nil, err
	} else if len(before)+len(after) == 0 && !asJPEG {
		return data, nil
	}

	taken, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	canvas := image.NewRGBA(taken.Bounds())
	draw.Draw(canvas, canvas.Rect, taken, image.Point{}, draw.Src)
	for _, box := range append(before, after...) {
		x, y := box[0]+picture.X, box[1]+picture.Y
		area := image.Rect(int(x*scale), int(y*scale), int((x+box[2])*scale), int((y+box[3])*scale))
		draw.Draw(canvas, area.Inset(-2), image.NewUniform(color.Gray{0x30}), image.Point{}, draw.Src)
	}
	var out bytes.Buffer
	if asJPEG {
		err = jpeg.Encode(&out, canvas, &jpeg.Options{Quality: 90})
	} else {
		err = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, canvas)
	}
	return out.Bytes(), err
}

// SecretsOnShow finds where a secret may be on show, frames that cannot be read included.
func (p Photographer) SecretsOnShow(ctx context.Context) (boxes []ui.Box, err error) {
	forms := p.Secrets.Forms()
	if len(forms) == 0 {
		return nil, nil
	}
	snap, err := p.Surface.Observe(ctx, ui.Query{Texts: forms, Names: forms, IDs: p.Fields})
	if err != nil {
		return nil, err
	}
	if snap.Busy.Loading {
		return nil, stop.New(api.NavigationFailed, "the page is still loading").Resume(stop.LookAgain)
	}
	return SecretBoxes(snap, p.Secrets, p.Fields), nil
}

// SecretBoxes is what to paint over, given a look for the secrets' forms and the fields that they were entered in.
func SecretBoxes(snap *ui.Snapshot, secrets *policy.Secrets, fields []ui.ID) (boxes []ui.Box) {
	for _, n := range snap.Nodes {
		typed := n.Field != "" && !n.Password && n.Value != "" && (secrets.In(n.Value) || slices.Contains(fields, n.ID))
		hinted := n.Field != "" && n.Value == "" && slices.ContainsFunc(append(n.Labels, n.Name), secrets.In)
		if n.Visible() && (n.Passage != "" || n.Foreign || typed || hinted) {
			boxes = append(boxes, n.Box)
		}
	}
	return boxes
}
