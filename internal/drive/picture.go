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

// Capture takes a picture with every secret painted over.
func (d *Driver) Capture(ctx context.Context, format string) ([]byte, error) {
	camera := d.Can.Camera
	if camera == nil {
		return nil, stop.New(api.NotActionable, "no picture can be taken of this kind of window").Resume(stop.Steps)
	}
	// Measured before and after, in case something moves meanwhile.
	before, err := d.SecretsOnShow(ctx)
	if err != nil {
		return nil, err
	}
	data, scale, err := camera.Capture(ctx)
	if err != nil {
		return nil, err
	}
	after, err := d.SecretsOnShow(ctx)
	asJPEG := format == "jpg" || format == "jpeg"
	if err != nil || (len(before)+len(after) == 0 && !asJPEG) {
		return data, err
	}

	taken, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	canvas := image.NewRGBA(taken.Bounds())
	draw.Draw(canvas, canvas.Rect, taken, image.Point{}, draw.Src)
	for _, box := range append(before, after...) {
		area := image.Rect(int(box[0]*scale), int(box[1]*scale), int((box[0]+box[2])*scale), int((box[1]+box[3])*scale))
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
func (d *Driver) SecretsOnShow(ctx context.Context) (boxes []ui.Box, err error) {
	forms := d.plan.Secrets.Forms()
	if len(forms) == 0 {
		return nil, nil
	}
	snap, err := d.Observe(ctx, ui.Query{Texts: forms, Names: forms, IDs: d.Page.SecretFields})
	if err != nil {
		return nil, err
	}
	if snap.Busy.Loading {
		return nil, stop.New(api.NavigationFailed, "the page is still loading").Resume(stop.LookAgain)
	}
	return SecretBoxes(snap, &d.plan.Secrets, d.Page.SecretFields), nil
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
