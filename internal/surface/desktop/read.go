package desktop

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"strings"

	"github.com/errand-gui/errand/internal/ui"
)

// Read implements ui.Surface.
func (s *Session) Read(ctx context.Context, n *ui.Node) (any, error) {
	_, it, err := s.find(ctx, n, false)
	if err != nil {
		return nil, err
	}
	e := it.Element
	switch {
	case e.Sheet:
		return nil, &ui.BadQuery{Why: "a sheet is not read whole; name a cell or a range, such as A1:C20"}
	case e.Partial && it.inSheet():
		return s.readRange(ctx, it)
	case e.Partial:
		if e, err = s.app.Whole(ctx, e); err != nil {
			return nil, &ui.NotReady{Why: "longer than can be read whole (" + err.Error() + ")"}
		}
	}
	switch {
	case e.Role == "table":
		return tableOf(e), nil
	case strings.Contains(" list listbox menu menubar tree tablist ", " "+e.Role+" ") && e.Role != "":
		return entriesOf(e), nil
	case e.Field == ui.ToggleField:
		return e.Checked, nil
	case e.Formula != "" && e.Value == "":
		return nil, errNoResult(e.Name)
	case e.Field == ui.RichField:
		return e.Value, nil
	case e.Field != "", e.Value != "":
		return it.node.Value, nil
	}
	return cmp.Or(it.text, it.node.Title()), nil
}

// find returns a node's item as it now is, unless it has changed.
func (s *Session) find(ctx context.Context, n *ui.Node, afresh bool) (*view, *item, error) {
	v, err := s.look(ctx, afresh)
	if err != nil || n == nil {
		return v, nil, err
	}
	it := v.byID[n.ID]
	if it == nil || it.hidden || it.node.Print != n.Print {
		return v, nil, errChanged
	}
	return v, it, nil
}

var errChanged = &ui.NotReady{Why: "changing", Stale: true}

// words is the text of a cell or an entry. One that has none gives its state, or its picture's name.
func words(e *Element) string {
	if e.Name != "" {
		return squeeze(e.Name)
	}
	var texts []string
	fallback := ""
	e.Walk(func(in *Element) bool {
		if in.Role == "img" {
			fallback = cmp.Or(fallback, in.Name)
		} else if !in.Hidden && !in.Password {
			texts, fallback = append(texts, cmp.Or(in.Value, in.Name)), cmp.Or(in.Checked, fallback)
		}
		return !in.Hidden && in.Name == ""
	})
	return cmp.Or(squeeze(strings.Join(texts, " ")), fallback)
}

func tableOf(e *Element) (table ui.Table) {
	e.Walk(func(in *Element) bool {
		if in.Role == "columnheader" && !in.Hidden {
			table.Head = append(table.Head, words(in))
		}
		if in.Role != "row" || in.Hidden || (len(in.Children) > 0 && in.Children[0].Role == "columnheader") {
			return !in.Hidden
		}
		var cells []string
		for _, cell := range in.Children {
			if !cell.Hidden {
				cells = append(cells, words(cell))
			}
		}
		table.Rows = append(table.Rows, cells)
		return false
	})
	for _, row := range table.Rows {
		table.Head = append(table.Head, make([]string, max(0, len(row)-len(table.Head)))...)
	}
	return table
}

func entriesOf(e *Element) []string {
	entries := []string{}
	e.Walk(func(in *Element) bool {
		entry := strings.HasPrefix(in.Role, "menuitem") || strings.Contains(" option listitem treeitem tab ", " "+in.Role+" ") && in.Role != ""
		if entry && !in.Hidden {
			entries = append(entries, words(in))
		}
		return !in.Hidden && in.Role != "tabpanel" && (!entry || in.Role == "treeitem")
	})
	return entries
}

// Capture implements ui.Camera. What is not the task's own window is left black.
func (s *Session) Capture(context.Context) ([]byte, float64, error) {
	windows, err := s.screenWindows()
	if err != nil {
		return nil, 0, err
	}
	var frame image.Rectangle
	for _, w := range windows {
		if s.owns(w) && !w.Minimised {
			frame = frame.Union(w.Box)
		}
	}
	if frame.Empty() || !s.place.Process.running() {
		return nil, 0, &ui.NotReady{Why: "in no window that shows"}
	}
	screen, err := s.desk.Capture(frame)
	if err != nil {
		return nil, 0, &ui.NotReady{Why: fmt.Sprintf("on a screen that gives no picture (%v)", err)}
	}
	picture := image.NewRGBA(frame)
	draw.Draw(picture, frame, image.Black, image.Point{}, draw.Src)
	for _, w := range windows {
		if source := image.Image(image.Black); !w.Minimised {
			if s.owns(w) {
				source = screen
			}
			draw.Draw(picture, w.Box, source, w.Box.Min, draw.Src)
		}
	}
	var out bytes.Buffer
	err = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, picture)
	return out.Bytes(), 1, err
}
