package pixels

import (
	"image"
	"slices"
)

// A kind is what a segment's shape says that it is.
type kind int

const (
	ink    kind = iota // a run of text, or an icon
	frame              // a drawn rectangle: a button, a field or a card
	toggle             // a small square
)

// A segment is one thing that stands out from its background.
type segment struct {
	kind kind
	box  image.Rectangle
	// text is what OCR read in it, and marks how many separate shapes it has.
	text   string
	marks  int
	parent *segment
	inside []*segment
}

// edgeStep is the least difference in brightness that makes an edge. Its sign does not matter, nor therefore the theme.
const edgeStep = 18

// An edgeMap marks the pixels that differ from the one to their right or below.
type edgeMap struct {
	width, height int
	on            []bool
}

func edgesOf(picture *image.Gray) edgeMap {
	width, height := picture.Rect.Dx(), picture.Rect.Dy()
	edges := edgeMap{width, height, make([]bool, width*height)}
	for y := range height - 1 {
		row, below := picture.Pix[y*picture.Stride:], picture.Pix[(y+1)*picture.Stride:]
		for x := range width - 1 {
			edges.on[y*width+x] = distance(row[x], row[x+1]) >= edgeStep || distance(row[x], below[x]) >= edgeStep
		}
	}
	return edges
}

func distance(a, b uint8) int { return int(max(a, b) - min(a, b)) }

// share is how much of an area is edge.
func (e edgeMap) share(area image.Rectangle) float64 {
	count := 0
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for _, on := range e.on[y*e.width+area.Min.X : y*e.width+area.Max.X] {
			if on {
				count++
			}
		}
	}
	return float64(count) / float64(max(1, area.Dx()*area.Dy()))
}

// shapes returns the box around each connected stretch of edge.
func (e edgeMap) shapes() (boxes []image.Rectangle) {
	left := slices.Clone(e.on)
	var stack []int
	for start, on := range left {
		if !on {
			continue
		}
		box := image.Rectangle{}
		left[start] = false
		for stack = append(stack, start); len(stack) > 0; {
			at := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			x, y := at%e.width, at/e.width
			box = box.Union(image.Rect(x, y, x+1, y+1))
			// The last row and column hold no edge, so no neighbour wraps around.
			for _, step := range [...]int{-e.width - 1, -e.width, -e.width + 1, -1, 1, e.width - 1, e.width, e.width + 1} {
				if next := at + step; next >= 0 && next < len(left) && left[next] {
					left[next], stack = false, append(stack, next)
				}
			}
		}
		boxes = append(boxes, box)
	}
	return boxes
}

// outlines reports whether all four sides of a box are straight edges. Its corners may be round.
func (e edgeMap) outlines(box image.Rectangle) bool {
	corner := min(box.Dx(), box.Dy()) / 4
	across := corner
	if box.Dx() > 2*box.Dy() {
		across = box.Dy() / 2
	}
	straight := func(side image.Rectangle, inwards image.Point) bool {
		return max(e.share(side), e.share(side.Add(inwards))) >= 0.93
	}
	x0, y0, x1, y1 := box.Min.X, box.Min.Y, box.Max.X, box.Max.Y
	return straight(image.Rect(x0+across, y0, x1-across, y0+1), image.Pt(0, 1)) && straight(image.Rect(x0+across, y1-1, x1-across, y1), image.Pt(0, -1)) &&
		straight(image.Rect(x0, y0+corner, x0+1, y1-corner), image.Pt(1, 0)) && straight(image.Rect(x1-1, y0+corner, x1, y1-corner), image.Pt(-1, 0))
}

// mostShapes keeps a photograph or a map from taking all the time.
const mostShapes = 20000

// segmentsOf cuts a picture into frames and runs of ink, and returns the outermost. Scale is its pixels to a CSS pixel.
func segmentsOf(picture *image.Gray, scale float64) []*segment {
	edges := edgesOf(picture)
	px := func(n float64) int { return int(n * scale) }
	var frames []*segment
	var marks []image.Rectangle
	for _, box := range edges.shapes() {
		width, height := box.Dx(), box.Dy()
		square := width >= px(12) && width <= px(26) && 8*max(width-height, height-width) <= width
		switch {
		case square && edges.outlines(box):
			frames = append(frames, &segment{kind: toggle, box: box})
		case width >= px(24) && height >= px(18) && edges.outlines(box) && edges.share(box) < 0.55:
			frames = append(frames, &segment{kind: frame, box: box})
		case height > px(72), height <= px(3) && width > px(24): // a picture, or a rule
		case width <= px(3) && height >= px(12) && edges.share(box) > 0.9 && isCaret(box, frames, px(6)):
		case len(marks) < mostShapes:
			marks = append(marks, box)
		}
	}
	return nest(frames, marks, px(5))
}

// isCaret tells a text cursor from an l by its height: it nearly fills a field.
func isCaret(box image.Rectangle, frames []*segment, margin int) bool {
	return slices.ContainsFunc(frames, func(f *segment) bool { return box.In(f.box) && f.box.Dy()-box.Dy() <= margin })
}

// nest puts each frame and mark in the smallest frame around it, and joins the marks into runs.
func nest(frames []*segment, marks []image.Rectangle, least int) []*segment {
	slices.SortStableFunc(frames, func(a, b *segment) int { return a.box.Dx()*a.box.Dy() - b.box.Dx()*b.box.Dy() })
	top := &segment{}
	around := func(box image.Rectangle, among []*segment) *segment {
		if at := slices.IndexFunc(among, func(f *segment) bool { return box.In(f.box) }); at >= 0 {
			return among[at]
		}
		return top
	}
	loose := map[*segment][]image.Rectangle{}
	for _, box := range marks {
		holder := around(box, frames)
		loose[holder] = append(loose[holder], box)
	}
	for i, f := range append(frames, top) {
		if f.kind != toggle {
			for _, run := range runsOf(loose[f]) {
				if run.box.Dy() >= least {
					run.parent, f.inside = f, append(f.inside, run)
				}
			}
		}
		if f == top {
			break
		}
		// A focus ring, or a border's inner side, is not a frame of its own.
		if len(f.inside) == 1 && f.inside[0].kind != ink && f.box.Dx()-f.inside[0].box.Dx() <= 3*least && f.box.Dy()-f.inside[0].box.Dy() <= 3*least {
			f.kind, f.box, f.inside = f.inside[0].kind, f.inside[0].box, f.inside[0].inside
		}
		f.parent = around(f.box, frames[i+1:])
		f.parent.inside = append(f.parent.inside, f)
	}
	return top.inside
}

// runsOf joins marks that stand on one line, no further apart than words do.
func runsOf(marks []image.Rectangle) (runs []*segment) {
	slices.SortFunc(marks, func(a, b image.Rectangle) int { return a.Min.X - b.Min.X })
	// Dots and accents join once the letters under them have.
	var small []image.Rectangle
	for _, box := range marks {
		at := slices.IndexFunc(runs, func(run *segment) bool {
			tallest := max(run.box.Dy(), box.Dy())
			return sharedHeight(run.box, box)*2 >= min(run.box.Dy(), box.Dy()) && box.Min.X-run.box.Max.X <= tallest*3/4
		})
		switch {
		case at >= 0:
			runs[at].box = runs[at].box.Union(box)
			runs[at].marks++
		case box.Dy() <= 4:
			small = append(small, box)
		default:
			runs = append(runs, &segment{box: box, marks: 1})
		}
	}
	for _, box := range small {
		if at := slices.IndexFunc(runs, func(run *segment) bool { return box.Overlaps(run.box.Inset(-3)) }); at >= 0 {
			runs[at].box = runs[at].box.Union(box)
		}
	}
	return runs
}

func sharedHeight(a, b image.Rectangle) int { return min(a.Max.Y, b.Max.Y) - max(a.Min.Y, b.Min.Y) }

// inkIn lists the runs of ink among and inside some segments.
func inkIn(segments []*segment) (runs []*segment) {
	for _, s := range segments {
		if s.kind == ink {
			runs = append(runs, s)
		}
		runs = append(runs, inkIn(s.inside)...)
	}
	return runs
}
