package mcp

import (
	"bytes"
	"context"
	"image"
	"image/jpeg"
	"image/png"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/image/draw"

	"github.com/errand-gui/errand/internal/api"
)

// longestSide keeps an image near 500 tokens, at which a page's text can still be read.
const longestSide = 800

// attach adds a picture, which the service has masked, to the call's answer.
func (c call) attach(picture []byte) {
	taken, err := png.Decode(bytes.NewReader(picture))
	if err != nil {
		*c.attached = append(*c.attached, &sdk.TextContent{Text: "no screenshot: the task is still running, or its window could not be pictured"})
		return
	}
	size := taken.Bounds().Size()
	if side := max(size.X, size.Y); side > longestSide {
		size = image.Pt(max(1, size.X*longestSide/side), max(1, size.Y*longestSide/side))
	}
	small := image.NewRGBA(image.Rectangle{Max: size})
	draw.CatmullRom.Scale(small, small.Rect, taken, taken.Bounds(), draw.Src, nil)
	var data bytes.Buffer
	_ = jpeg.Encode(&data, small, &jpeg.Options{Quality: 80}) // into memory
	*c.attached = append(*c.attached, &sdk.ImageContent{MIMEType: "image/jpeg", Data: data.Bytes()})
}

// followed runs or resumes a task. With pictured, the answer has its window as it was left.
func (s *server) followed(ctx context.Context, c call, work api.Work, wait time.Duration, pictured bool) (string, error) {
	result, err := s.flights.follow(ctx, work, wait, c.tell)
	if err == nil && pictured {
		timeline, _ := api.CallTimeline.Do(ctx, s.client, api.Task{ID: result.TaskID}) // the result must be given all the same
		c.attach(timeline.LastPicture())
	}
	return s.answer(result, err)
}
