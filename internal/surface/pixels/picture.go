package pixels

import (
	"bytes"
	"image"
	"image/draw"
	"image/png"
	"math"

	"github.com/errand-gui/errand/internal/ui"
)

// A Picture is a window in shades of grey.
type Picture struct {
	grey *image.Gray
	// scale is how many of its pixels make one unit of a box.
	scale float64
}

// Decode reads what a ui.Camera took.
func Decode(data []byte, scale float64) (*Picture, error) {
	taken, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	grey := image.NewGray(taken.Bounds())
	var colour []byte
	switch coloured := taken.(type) {
	case *image.RGBA:
		colour = coloured.Pix
	case *image.NRGBA:
		colour = coloured.Pix
	default:
		draw.Draw(grey, grey.Rect, taken, image.Point{}, draw.Src)
	}
	for i := range len(colour) / 4 {
		grey.Pix[i] = uint8((77*int(colour[4*i]) + 150*int(colour[4*i+1]) + 29*int(colour[4*i+2])) >> 8)
	}
	return &Picture{grey, scale}, nil
}

func (p *Picture) area(box ui.Box) image.Rectangle {
	at := func(n float64) int { return int(math.Round(n * p.scale)) }
	return image.Rect(at(box[0]), at(box[1]), at(box[0]+box[2]), at(box[1]+box[3]))
}

func (p *Picture) box(area image.Rectangle) ui.Box {
	return ui.Box{float64(area.Min.X) / p.scale, float64(area.Min.Y) / p.scale, float64(area.Dx()) / p.scale, float64(area.Dy()) / p.scale}
}

// blank wipes a box, so that nothing in it is read.
func (p *Picture) blank(box ui.Box) {
	draw.Draw(p.grey, p.area(box), image.Black, image.Point{}, draw.Src)
}

// largestCrop is the area of the largest box that is worth a crop.
const largestCrop = 400 * 100

// Crop returns a box as a PNG, or nil if it is large or not wholly in the picture.
func (p *Picture) Crop(box ui.Box) []byte {
	area := p.area(box)
	if area.Empty() || !area.In(p.grey.Rect) || box[2]*box[3] > largestCrop {
		return nil
	}
	var out bytes.Buffer
	if png.Encode(&out, resized(p.grey.SubImage(area).(*image.Gray), 1/p.scale)) != nil {
		return nil
	}
	return out.Bytes()
}

// A Crop is how a control looked, ready to be compared.
type Crop struct {
	// mark is its ink without its frame and padding, as black on white.
	mark *image.Gray
}

// ReadCrop returns nil for a crop that is damaged or shows nothing to know it by.
func ReadCrop(data []byte) *Crop {
	if config, err := png.DecodeConfig(bytes.NewReader(data)); err != nil || config.Width*config.Height > 2*largestCrop {
		return nil
	}
	picture, err := Decode(data, 1)
	if err != nil {
		return nil
	}
	inner := picture.grey.Rect
	var area image.Rectangle
	for _, shape := range edgesOf(picture.grey).shapes() {
		// What runs along a side is the control's border, and what sits in a corner is its rounding.
		rim := !shape.In(inner.Inset(1))
		border := shape.Dx() > inner.Dx()*9/10 || shape.Dy() > inner.Dy()*9/10 || (shape.Dx() <= 6 && shape.Dy() <= 6)
		if !rim || !border {
			area = area.Union(shape)
		}
	}
	if area.Empty() { // an icon that fills its box
		area = inner
	}
	if area.Dx() < 5 || area.Dy() < 5 || edgesOf(picture.grey).share(area) < 0.1 {
		return nil
	}
	return &Crop{inked(picture.grey, area)}
}

const (
	// cropSlack is how far a segment's size and place may be from a crop's, in pixels.
	cropSlack = 2
	// patch is the side of the squares that are compared, so that one changed letter is not lost in a long word.
	patch = 5
	// mostUnlike is the mean difference, of 255, that no patch may exceed.
	mostUnlike = 56
)

// Shows reports whether the ink in a box looks like the crop, in any colours.
func (p *Picture) Shows(box ui.Box, crop *Crop) bool {
	size := crop.mark.Rect.Size()
	if math.Abs(box[2]-float64(size.X)) > cropSlack+1 || math.Abs(box[3]-float64(size.Y)) > cropSlack+1 {
		return false
	}
	for dy := -cropSlack; dy <= cropSlack; dy++ {
		for dx := -cropSlack; dx <= cropSlack; dx++ {
			area := p.area(ui.Box{box[0] + float64(dx), box[1] + float64(dy), float64(size.X), float64(size.Y)})
			if area.In(p.grey.Rect) && alike(resized(inked(p.grey, area), 1/p.scale), crop.mark) {
				return true
			}
		}
	}
	return false
}

func alike(a, b *image.Gray) bool {
	both := a.Rect.Intersect(b.Rect)
	for top := 0; top < both.Dy(); top += patch / 2 {
		for left := 0; left < both.Dx(); left += patch / 2 {
			area, sum := image.Rect(left, top, left+patch, top+patch).Intersect(both), 0
			for y := area.Min.Y; y < area.Max.Y; y++ {
				for x := area.Min.X; x < area.Max.X; x++ {
					sum += distance(a.Pix[y*a.Stride+x], b.Pix[y*b.Stride+x])
				}
			}
			if sum > mostUnlike*patch*patch {
				return false
			}
		}
	}
	return true
}
