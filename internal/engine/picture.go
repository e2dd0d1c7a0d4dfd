package engine

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"slices"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/journal"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/ui"
)

// Photograph adds a picture of the window to the journal, if one can be had.
func (t *Task) Photograph(ctx context.Context, step string) {
	if t.surface == nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	if picture, err := t.capture(ctx, "png"); err == nil {
		// A report without its picture is no reason to stop.
		_ = t.journal.Record(t.ID, journal.Entry{Event: encode(api.Event{Kind: api.EventPicture, Step: step}), Picture: picture})
	}
}

// capture takes a picture with every secret painted over.
func (t *Task) capture(ctx context.Context, format string) ([]byte, error) {
	camera, ok := t.surface.(ui.Camera)
	if !ok {
		return nil, &halt{reason: api.NotActionable, message: "no picture can be taken of this kind of window; resume with --steps"}
	}
	// Measured before and after, in case something moves meanwhile.
	before, err := t.secretBoxes(ctx)
	if err != nil {
		return nil, err
	}
	data, scale, err := camera.Capture(ctx)
	if err != nil {
		return nil, err
	}
	after, err := t.secretBoxes(ctx)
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

// secretBoxes finds where a secret may be on show, frames that cannot be read included.
func (t *Task) secretBoxes(ctx context.Context) (boxes []ui.Box, err error) {
	forms := t.secrets.Forms()
	if len(forms) == 0 {
		return nil, nil
	}
	snap, err := t.surface.Observe(ctx, ui.Query{Texts: forms, Names: forms, IDs: t.page.secretFields})
	if err != nil {
		return nil, err
	}
	if snap.Busy.Loading {
		return nil, &halt{reason: api.NavigationFailed, message: "the page is still loading; resume to look again"}
	}
	return SecretBoxes(snap, &t.secrets, t.page.secretFields), nil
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
