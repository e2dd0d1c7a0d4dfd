package pixels

import (
	"context"
	"image"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/errand-gui/errand/internal/ui"
)

// Nodes describes a picture as a tree in document order: rows and cards, and in
// them texts, icons, buttons, fields and checkboxes. Their ids are below zero.
func (p *Picture) Nodes(ctx context.Context, ocr *OCR) ([]*ui.Node, error) {
	nodes, _, err := p.describe(ctx, ocr)
	for i, n := range nodes {
		n.ID = ui.ID(-i - 1)
	}
	adopt(nodes)
	return nodes, err
}

// adopt gives each node its parent's id.
func adopt(nodes []*ui.Node) {
	for _, n := range nodes {
		if n.Parent != nil {
			n.ParentID = n.Parent.ID
		}
	}
}

// A tree is nodes in the making, and the ink that each has.
type tree struct {
	*Picture
	nodes []*ui.Node
	ink   map[*ui.Node]*segment
}

func (p *Picture) describe(ctx context.Context, ocr *OCR) ([]*ui.Node, map[*ui.Node]*segment, error) {
	segments := segmentsOf(p.grey, p.scale)
	if err := ocr.read(ctx, p.grey, inkIn(segments)); err != nil {
		return nil, nil, err
	}
	t := &tree{Picture: p, ink: map[*ui.Node]*segment{}}
	t.addAll(segments, t.add(&ui.Node{Role: "document"}, nil))
	for _, n := range t.nodes {
		if n.Role == "textbox" || n.Role == "checkbox" {
			t.caption(n)
		}
	}
	return t.nodes, t.ink, nil
}

func (t *tree) add(n, parent *ui.Node) *ui.Node {
	n.Seen, n.Parent = true, parent
	t.nodes = append(t.nodes, n)
	return n
}

// linesOf groups segments that stand side by side.
func linesOf(segments []*segment) (lines [][]*segment) {
	segments = slices.SortedStableFunc(slices.Values(segments), func(a, b *segment) int { return a.box.Min.Y + a.box.Max.Y - b.box.Min.Y - b.box.Max.Y })
	for _, s := range segments {
		// Each must be level with every other, or a tall one would join two rows.
		if last := len(lines) - 1; last >= 0 && !slices.ContainsFunc(lines[last], func(other *segment) bool { return !level(s.box, other.box) }) {
			lines[last] = append(lines[last], s)
		} else {
			lines = append(lines, []*segment{s})
		}
	}
	for _, line := range lines {
		slices.SortFunc(line, func(a, b *segment) int { return a.box.Min.X - b.box.Min.X })
	}
	return lines
}

func level(a, b image.Rectangle) bool {
	shorter := min(a.Dy(), b.Dy())
	return sharedHeight(a, b)*2 >= shorter && max(a.Dy(), b.Dy()) <= 6*shorter
}

func (t *tree) addAll(segments []*segment, parent *ui.Node) {
	for _, line := range linesOf(segments) {
		holder := parent
		if len(line) > 1 {
			holder = t.add(&ui.Node{Role: "row"}, parent)
		}
		first := len(t.nodes)
		for _, s := range line {
			t.addOne(s, holder)
		}
		cells := slices.DeleteFunc(slices.Clone(t.nodes[first:]), func(n *ui.Node) bool { return n.Parent != holder })
		for _, n := range cells {
			if at := slices.IndexFunc(cells, func(other *ui.Node) bool { return other != n && !other.Control && other.Passage != "" }); at >= 0 {
				n.Context = cells[at].Passage
			}
		}
	}
}

func wordsIn(runs []*segment) string {
	var words []string
	for _, line := range linesOf(runs) {
		for _, run := range line {
			// An icon beside a name is read as noise, if at all.
			if strings.ContainsFunc(strings.ReplaceAll(run.text, unreadable, ""), func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
				words = append(words, run.text)
			}
		}
	}
	return strings.Join(words, " ")
}

func (t *tree) addOne(s *segment, parent *ui.Node) {
	n := t.add(&ui.Node{Box: t.box(s.box), Described: true, InView: true, Print: int64(printOf(t.grey, s.box))}, parent)
	runs := inkIn([]*segment{s})
	card := slices.ContainsFunc(s.inside, func(in *segment) bool { return in.kind != ink }) || len(linesOf(runs)) > 1 || len(runs) > 3
	switch {
	case s.kind == toggle:
		n.Role, n.Control, n.Field, n.Checked = "checkbox", true, ui.ToggleField, strconv.FormatBool(t.ticked(s.box))
		return
	case s.kind == ink:
		n.Reacts = wordsIn(runs) == "" // an icon
	case card:
		n.Role, n.Described = "group", false
		t.addAll(s.inside, n)
		return
	case len(runs) == 0 || leansLeft(runs, s.box):
		n.Role, n.Control, n.Field, n.Value = "textbox", true, ui.TextField, wordsIn(runs)
	default:
		n.Role, n.Control, n.Name = "button", true, wordsIn(runs)
	}
	if n.Passage = wordsIn(runs); n.Passage != "" {
		n.Labels, n.Size = []string{n.Passage}, len(n.Passage)
	}
	whole := &segment{}
	for _, run := range runs {
		whole.box, whole.marks = whole.box.Union(run.box), whole.marks+run.marks
	}
	t.ink[n] = whole
}

// leansLeft tells a field's text from a button's, which is centred.
func leansLeft(runs []*segment, box image.Rectangle) bool {
	widest := slices.MaxFunc(runs, func(a, b *segment) int { return a.box.Dx() - b.box.Dx() })
	first := slices.MinFunc(runs, func(a, b *segment) int { return a.box.Min.X - b.box.Min.X })
	return box.Max.X-widest.box.Max.X > first.box.Min.X-box.Min.X+box.Dy()/3
}

// ticked reports whether a square has something in it.
func (t *tree) ticked(box image.Rectangle) bool {
	inner := box.Inset(box.Dx()/4 + 1)
	darkest, lightest := uint8(255), uint8(0)
	for y := inner.Min.Y; y < inner.Max.Y; y++ {
		row := t.grey.Pix[t.grey.PixOffset(inner.Min.X, y):][:inner.Dx()]
		darkest, lightest = min(darkest, slices.Min(row)), max(lightest, slices.Max(row))
	}
	paper := t.grey.GrayAt(max(0, box.Min.X-2), max(0, box.Min.Y-2)).Y
	return distance(darkest, lightest) > 3*edgeStep || distance(darkest, paper) > 5*edgeStep
}

// caption gives a field the words before or above it, and a checkbox those after it.
func (t *tree) caption(field *ui.Node) {
	isText := func(n *ui.Node) bool { return n.Described && !n.Control && n.Passage != "" }
	var beside, above *ui.Node
	var after *ui.Node
	for _, n := range t.nodes {
		box, own := n.Box, field.Box
		switch sameLine := n.Parent == field.Parent && n.Parent.Role == "row"; {
		case !n.Described || n == field:
		case sameLine && box[0] < own[0]:
			beside = n
		case sameLine && after == nil:
			after = n
		case !sameLine && box[1]+box[3] <= own[1]+2 && own[1]-box[1]-box[3] < 30 && box[0] < own[0]+own[2] && box[0]+box[2] > own[0]:
			above = n
		}
	}
	order := []*ui.Node{beside, above}
	if field.Field == ui.ToggleField {
		if order = order[:1]; after != nil && after.Box[0]-field.Box[0] < 60 {
			order = []*ui.Node{after, beside}
		}
	}
	if at := slices.IndexFunc(order, func(n *ui.Node) bool { return n != nil && isText(n) }); at >= 0 {
		field.Captions = []string{order[at].Passage}
	}
}
