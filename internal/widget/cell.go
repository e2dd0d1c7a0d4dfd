package widget

import (
	"cmp"
	"context"
	"slices"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/ui"
)

func isCell(n *ui.Node) bool { return n.Role == "gridcell" || n.Role == "cell" }

// cell finds the one under the header that the target names, in the row that it is within.
func (f *field) cell(ctx context.Context) *ui.Node {
	t := f.search.Target
	if t.Within == nil || t.Name == "" {
		return nil
	}
	column, row := contract.Target{Role: "columnheader", Name: t.Name}, contract.Target{Role: "cell", Within: t.Within}
	var q ui.Query
	match.Ask(&q, column)
	match.Ask(&q, row)
	v, err := f.Glance(ctx, q)
	if err != nil {
		return nil // the next look meets it too
	}
	headers := match.Find(v.Snapshot, match.Spec{Target: column}).Nodes
	return v.Again(0, match.Spec{Target: row, Only: func(n *ui.Node) bool {
		return slices.ContainsFunc(headers, func(header *ui.Node) bool {
			x, grid := n.Box.Centre()[0], header.Closest(func(up *ui.Node) bool { return up.Role == "grid" || up.Role == "treegrid" || up.Role == "table" })
			return header.Box[0] <= x && x < header.Box[0]+header.Box[2] && (grid == nil || grid.Contains(n))
		})
	}})
}

// setCell is for a cell of a grid, which may have no field until it is double-clicked.
func setCell(ctx context.Context, f *field) error {
	cell := f.first.Node
	v, editor, err := f.editorOf(ctx, cell, false)
	opened := err == nil && editor == nil
	if opened {
		if err = f.use(ctx, f.first.View, cell, ui.Action{Kind: ui.DoubleClick}); err == nil {
			v, editor, err = f.editorOf(ctx, cell, true)
		}
	}
	if err != nil || editor == nil {
		return cmp.Or(err, error(f.refuse(cell, "%s has no field, and a double click opens none")))
	}
	inner := f.on(v, editor)
	if inner.passing = opened; !opened {
		return inner.set(ctx)
	}
	if err := inner.set(ctx); err != nil {
		return err
	}
	if v, err = f.Rest(ctx, ui.Query{IDs: []ui.ID{editor.ID}}); err == nil && v.Node(editor.ID) != nil && v.Node(editor.ID).Visible() {
		err = f.use(ctx, v, v.Node(editor.ID), enterOnly)
	}
	if err != nil {
		return err
	}
	return f.cellShows(ctx, cell)
}

// editorOf returns the field in a cell. One that was just opened may be drawn elsewhere, and has the focus.
func (f *field) editorOf(ctx context.Context, cell *ui.Node, opened bool) (drive.View, *ui.Node, error) {
	f.Restart()
	v, err := f.Rest(ctx, ui.Query{Inside: []ui.ID{cell.ID}, Focus: true})
	if err != nil {
		return v, nil, err
	}
	at := slices.IndexFunc(v.Nodes, func(n *ui.Node) bool {
		return n.Visible() && n.Field != "" && (inside(cell.ID)(n) || (opened && n.Focused && n.Box.Overlap(cell.Box) > 0))
	})
	if at < 0 {
		return v, nil, nil
	}
	return v, v.Nodes[at], nil
}

// cellShows sees that the grid has taken the value over. The cell itself may have been drawn anew.
func (f *field) cellShows(ctx context.Context, cell *ui.Node) error {
	f.Restart()
	v, err := f.Rest(ctx, ui.Query{IDs: []ui.ID{cell.ID}})
	if err != nil {
		return err
	}
	now := v.Node(cell.ID)
	if now == nil {
		now = cmp.Or(f.cell(ctx), &ui.Node{})
	}
	if len(f.step.Values) == 1 && !slices.ContainsFunc(namesOf(now), func(text string) bool { return match.Keeps(now, text, f.step.Values[0]) }) {
		return f.rejected(cell, now.Title())
	}
	f.Passed("the cell shows the value")
	return nil
}
