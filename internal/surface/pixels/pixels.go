// Package pixels is the surface for what has no accessibility tree: a canvas, or
// a program that only draws.
//
// It is handed another surface's camera and pointer. [Surface.See] cuts the
// picture into segments by their edges, reads them by OCR, and adds them to a
// snapshot as nodes, so that the ladder judges them like any other.
// [Surface.Prepare] acts at a segment's centre, if its pixels are unchanged.
package pixels

import (
	"context"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/errand-gui/errand/internal/ui"
)

// A Window is the surface that is looked at and acted through.
type Window interface {
	ui.Surface
	ui.Camera
	ui.RawInput
}

// A Surface is the pixels of one window. It serves one goroutine.
type Surface struct {
	window Window
	ocr    *OCR

	// The latest look.
	picture  *Picture
	nodes    []*ui.Node
	ink      map[*ui.Node]*segment
	document int64
	lastID   ui.ID
	// typed is what was typed into each field of this document.
	typed map[ui.ID]string
}

// ErrNoWindow is for a surface that has no camera, or no pointer that goes by place.
var ErrNoWindow = errors.New("this kind of window cannot be used by its pixels")

// New returns the pixels of a surface.
func New(surface ui.Surface, ocr *OCR) (*Surface, error) {
	window, ok := surface.(Window)
	if !ok {
		return nil, ErrNoWindow
	}
	return &Surface{window: window, ocr: ocr, typed: map[ui.ID]string{}}, nil
}

func (s *Surface) capture(ctx context.Context) (*Picture, error) {
	data, scale, err := s.window.Capture(ctx)
	if err != nil {
		return nil, err
	}
	return Decode(data, scale)
}

// See adds the window's segments to a snapshot that answers the query and lists the controls.
func (s *Surface) See(ctx context.Context, q ui.Query, snap *ui.Snapshot) error {
	picture, err := s.capture(ctx)
	if err != nil {
		return err
	}
	for _, n := range snap.Nodes {
		if n.Foreign {
			picture.blank(n.Box)
		}
	}
	nodes, ink, err := picture.describe(ctx, s.ocr)
	if err != nil {
		return err
	}
	if snap.Document != s.document {
		s.nodes, s.typed = nil, map[ui.ID]string{}
	}
	s.identify(nodes)
	s.picture, s.nodes, s.ink, s.document = picture, nodes, ink, snap.Document
	for _, n := range nodes {
		s.interpret(n, slices.Concat(q.Names, q.Texts), snap)
	}
	snap.Nodes = append(snap.Nodes, nodes...)
	snap.Link()
	return nil
}

// identify gives each node the id that the one in its place had.
func (s *Surface) identify(nodes []*ui.Node) {
	earlier := slices.Clone(s.nodes)
	for _, n := range nodes {
		at := slices.IndexFunc(earlier, func(old *ui.Node) bool {
			return n.Described && old.Control == n.Control && old.Box.Overlap(n.Box) > 0.6 && (n.Control || old.Print == n.Print)
		})
		if at >= 0 {
			n.ID = earlier[at].ID
			earlier = slices.Delete(earlier, at, at+1)
		} else {
			s.lastID--
			n.ID = s.lastID
		}
	}
	adopt(nodes)
}

// interpret reads a node in the light of what is looked for, and of what was typed.
func (s *Surface) interpret(n *ui.Node, wanted []string, snap *ui.Snapshot) {
	for _, text := range wanted {
		n.Name, n.Passage = spelt(n.Name, text), spelt(n.Passage, text)
		for _, texts := range [][]string{n.Labels, n.Captions} {
			for i := range texts {
				texts[i] = spelt(texts[i], text)
			}
		}
	}
	if typed, ok := s.typed[n.ID]; ok {
		n.Role, n.Field, n.Name, n.Labels, n.Value = "textbox", ui.TextField, "", nil, n.Passage
		if n.Typed = n.Passage != ""; s.holds(n, typed) {
			n.Value = typed
		}
	}
	n.Typed = n.Typed || slices.ContainsFunc(snap.Nodes, func(field *ui.Node) bool {
		return n.Described && field.Visible() && !field.Behind && field.Field != "" && field.Field != ui.ToggleField && field.Field != ui.GroupField &&
			field.Value != "" && field.Box.Holds(n.Box.Centre())
	})
	if n.Field != "" && snap.Values != nil {
		snap.Values[n.ID] = n.State()
	}
}

// holds reports whether a field shows a text: with a cursor after it, perhaps, or as a dot for each character.
func (s *Surface) holds(n *ui.Node, text string) bool {
	squeezed := func(text string) string { return strings.Map(lookAlike, strings.Join(strings.Fields(text), "")) }
	shown, wanted := squeezed(n.Passage), squeezed(text)
	if shown == wanted || shown == wanted+"l" {
		return true
	}
	dots, count := s.ink[n], utf8.RuneCountInString(text)
	return dots != nil && dots.marks == count && s.picture.box(dots.box)[3] <= 8
}

// lookAlike gives one letter for all those that many fonts draw alike.
func lookAlike(r rune) rune {
	switch r {
	case 'I', '|', '1':
		return 'l'
	case '0':
		return 'O'
	}
	return r
}

// spelt returns a text with the wanted one in place of a stretch that looks just like it.
func spelt(text, wanted string) string {
	// Each look-alike is one byte, so places are the same in both spellings.
	if at := strings.Index(strings.Map(lookAlike, text), strings.Map(lookAlike, wanted)); at >= 0 && utf8.ValidString(text) && utf8.ValidString(wanted) {
		return text[:at] + wanted + text[at+len(wanted):]
	}
	return text
}

// LooksLike returns a test of whether a node of the latest look shows a crop, or nil if the crop is of no use.
func (s *Surface) LooksLike(data []byte) func(*ui.Node) bool {
	crop := ReadCrop(data)
	if crop == nil {
		return nil
	}
	return func(n *ui.Node) bool {
		ink := s.ink[n]
		return ink != nil && s.picture.Shows(s.picture.box(ink.box), crop)
	}
}

// Crop returns a node of the latest look as a PNG.
func (s *Surface) Crop(n *ui.Node) []byte { return s.picture.Crop(n.Box) }

// Reads reports whether text can be read.
func (s *Surface) Reads() error {
	if s.ocr.Program == "" {
		return ErrNoOCR
	}
	return nil
}
