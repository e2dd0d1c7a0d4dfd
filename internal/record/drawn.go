package record

import (
	"context"
	"regexp"
	"slices"
	"unicode/utf8"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/surface/pixels"
	"github.com/errand-gui/errand/internal/ui"
)

// crop is how a control looked when it was last pictured. What a field holds is never kept.
func (r *Recorder) crop(n *ui.Node) []byte {
	if r.pictured == nil || match.Able(n, match.Filling) {
		return nil
	}
	if !n.Seen {
		n = r.pictured.Node(n.ID)
	}
	picture, err := pixels.Decode(r.pictured.png, r.pictured.scale)
	if err != nil || n == nil || !n.Visible() || n.Behind {
		return nil
	}
	return picture.Crop(n.Box)
}

// read returns what a pictured look shows, or nil.
func (r *Recorder) read(ctx context.Context, seen *look) *ui.Snapshot {
	if seen == nil {
		return nil
	}
	picture, err := pixels.Decode(seen.png, seen.scale)
	var nodes []*ui.Node
	if err == nil {
		nodes, err = picture.Nodes(ctx, r.OCR)
	}
	if err == nil && r.OCR.Program == "" {
		err = pixels.ErrNoOCR
	}
	if err != nil {
		r.note("what was done on a canvas was left out: " + err.Error())
		return nil
	}
	snap := &ui.Snapshot{URL: seen.URL, Title: seen.Title, Document: seen.Document, Nodes: append(nodes[:0:0], nodes...)}
	snap.Link()
	return snap
}

// drawn is for a gesture on something that only pixels show.
func (r *Recorder) drawn(ctx context.Context, d *draft, g ui.Gesture) {
	if g.Kind == ui.Keyed {
		r.drawnKey(d, g)
		return
	}
	snap := r.read(ctx, r.pictured)
	if snap == nil {
		return
	}
	at := slices.IndexFunc(snap.Nodes, func(n *ui.Node) bool {
		return n.Described && ui.Box{n.Box[0] - 4, n.Box[1] - 4, n.Box[2] + 8, n.Box[3] + 8}.Holds(g.Point)
	})
	if at < 0 {
		r.note("a click on an empty part of a canvas was left out")
		return
	}
	d.node, d.shownBefore, d.revealed = snap.Nodes[at], r.pictured, false
	d.before = &look{Snapshot: snap, lines: d.before.lines, at: g.At}
	// Each reading numbers its nodes afresh, so a control is known by its place.
	d.node.ID = -ui.ID(1e6 + int(d.node.Box[1]/8)*1e3 + int(d.node.Box[0]/8))
	g.Row, g.Leads, g.Hovered = nil, false, nil
	if d.node.Context != "" && d.node.Field != ui.TextField && d.node.Control {
		g.Row = []string{d.node.Context}
	}
	if r.resting = nil; g.Kind == ui.Dropped {
		r.drop(d, g)
	} else {
		r.click(d, g)
	}
}

var privateCaption = regexp.MustCompile(`(?i)pass(word|wort|code|phrase)|contraseña|mot de passe|mật khẩu|密码|パスワード|\bpin\b|secret|token`)

// drawnKey makes the keys that follow a click in a drawn field into its value.
func (r *Recorder) drawnKey(d *draft, g ui.Gesture) {
	last, key := r.last(), g.Key
	command := key.Control || key.Alt || key.Meta
	printed := utf8.RuneCountInString(key.Name) == 1 && !command
	inField := r.drawing() && last.node.Editable() && (last.step.Op == contract.Click || last.step.Op == contract.Fill)
	switch {
	case inField && (printed || key.Name == "Backspace" || (command && key.Name == "a")):
		var value []rune
		if last.input != nil {
			value = []rune(last.input.value)
		}
		if printed {
			value = append(value, []rune(key.Name)...)
		} else if value = value[:max(0, len(value)-1)]; command {
			value = nil
		}
		if last.step.Op != contract.Fill && r.Show != nil {
			r.Show("fill " + last.step.Target.String())
		}
		last.step.Op = contract.Fill
		r.set(last, ui.Gesture{At: g.At, Values: []string{string(value)}, Secret: privateCaption.MatchString(last.node.Title())})
	case printed && key.Name != " ":
		// With no field to tell by, it may be a password.
		r.note("letters typed on a canvas, but not after a click in one of its fields, were left out")
	case keyName(key) != "" && !browsers(key):
		d.step, d.shownBefore, d.revealed = contract.Step{Op: contract.Press, Arg: keyName(key)}, r.pictured, true
		d.node = &ui.Node{Seen: true}
		r.add(d)
	}
}

// drawnLines is the text that a pictured look shows outside fields.
func (r *Recorder) drawnLines(ctx context.Context, seen *look) (lines []string) {
	if snap := r.read(ctx, seen); snap != nil {
		for _, n := range snap.Nodes {
			if n.Passage != "" && !n.Control && pixels.Legible(n.Passage) {
				lines = append(lines, n.Passage)
			}
		}
	}
	return lines
}
