package desktop

import (
	"context"
	"fmt"
	"image"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/errand-gui/errand/internal/ui"
)

// Sheets is an App that can be asked for a spreadsheet's cells, which are too many to be in any tree.
type Sheets interface {
	// Cells returns the Ref, Box, Value and Formula of each, by its column and row from zero. One that does not exist is nil.
	Cells(ctx context.Context, sheet *Element, places []image.Point) ([]*Element, error)
}

const (
	// cellsKept is how many addresses of earlier queries a look still asks for.
	cellsKept = 4
	// mostCellsRead bounds a range.
	mostCellsRead = 5000
)

var cellAddress = regexp.MustCompile(`^\$?([A-Z]{1,3})\$?([1-9][0-9]{0,6})$`)

// areaOf reads A1 or A1:C9 as columns and rows from zero.
func areaOf(address string) (area image.Rectangle, ok bool) {
	for _, corner := range strings.SplitN(address, ":", 2) {
		parts := cellAddress.FindStringSubmatch(corner)
		if parts == nil {
			return area, false
		}
		column := 0
		for _, letter := range parts[1] {
			column = 26*column + int(letter-'A') + 1
		}
		row, _ := strconv.Atoi(parts[2])
		area = area.Union(image.Rect(column-1, row-1, column, row))
	}
	return area, true
}

func columnName(column int) string {
	if column < 0 {
		return ""
	}
	return columnName(column/26-1) + string(rune('A'+column%26))
}

// wantCells has the cells that a query names read with the tree from now on. It reports whether there is a new one.
func (m *memory) wantCells(names []string) (more bool) {
	named := 0
	for _, name := range names {
		name = strings.ToUpper(strings.TrimSpace(name))
		if _, ok := areaOf(name); ok {
			more, named = more || !slices.Contains(m.addresses, name), named+1
			m.addresses = append(slices.DeleteFunc(m.addresses, func(old string) bool { return old == name }), name)
		}
	}
	if more {
		m.addresses = m.addresses[max(0, len(m.addresses)-named-cellsKept):]
	}
	return more
}

// addCells gives each sheet the cells that are wanted. A range is read only when it is the target of a read.
func (s *reader) addCells(ctx context.Context, trees []*Element) (err error) {
	for _, tree := range trees {
		tree.Walk(func(sheet *Element) bool {
			if sheet.Sheet && !sheet.Hidden && err == nil {
				err = s.addCellsTo(ctx, sheet)
			}
			return !sheet.Sheet
		})
	}
	return err
}

func (s *reader) addCellsTo(ctx context.Context, sheet *Element) error {
	var names []string
	var places []image.Point
	for _, address := range s.addresses {
		if area, _ := areaOf(address); strings.Contains(address, ":") {
			sheet.Children = append(sheet.Children, &Element{Key: sheet.Key + " " + address, Role: "table", Name: address, Partial: true})
		} else {
			names, places = append(names, address), append(places, area.Min)
		}
	}
	cells, err := s.app.(Sheets).Cells(ctx, sheet, places)
	for i, cell := range cells {
		if cell != nil {
			cell.Key, cell.Role, cell.Name, cell.Field = sheet.Key+" "+names[i], "gridcell", names[i], ui.TextField
			sheet.Children = append(sheet.Children, cell)
		}
	}
	return err
}

func (it *item) inSheet() bool { return it.parent != nil && it.parent.Sheet }

// returnToCell takes the cursor back once Enter has moved it on, as Calc tells a formula with a range or a list only there.
func (p *prepared) returnToCell(ctx context.Context) {
	back := p.way(ctx, p.item, Deed{Verb: Focus})
	// While the cell is being edited, a move would go into its formula.
	if back != nil && awaitFor(ctx, 3*patience, func() bool { return !p.hasKeyboard() || !p.focused(ctx) }) && p.hasKeyboard() {
		_ = back(ctx) // the reading back tells
	}
}

// readRange gives a range as a table whose headers are the columns' letters.
func (s *reader) readRange(ctx context.Context, it *item) (table ui.Table, err error) {
	area, _ := areaOf(it.Name)
	if area.Dx()*area.Dy() > mostCellsRead {
		return table, &ui.BadQuery{Why: fmt.Sprintf("%s has %d cells, and at most %d are read in one step", it.Name, area.Dx()*area.Dy(), mostCellsRead)}
	}
	var places []image.Point
	for i := range area.Dx() * area.Dy() {
		places = append(places, area.Min.Add(image.Pt(i%area.Dx(), i/area.Dx())))
	}
	cells, err := s.app.(Sheets).Cells(ctx, it.parent.Element, places)
	if err != nil || slices.Contains(cells, nil) {
		return table, &ui.NotReady{Why: "a range that does not lie in the sheet"}
	}
	if at := slices.IndexFunc(cells, func(cell *Element) bool { return cell.Formula != "" && cell.Value == "" }); at >= 0 {
		return table, errNoResult(fmt.Sprint(columnName(places[at].X), places[at].Y+1))
	}
	for column := area.Min.X; column < area.Max.X; column++ {
		table.Head = append(table.Head, columnName(column))
	}
	for row := range slices.Chunk(cells, area.Dx()) {
		var texts []string
		for _, cell := range row {
			texts = append(texts, cell.Value)
		}
		table.Rows = append(table.Rows, texts)
	}
	return table, nil
}

// errNoResult is for a formula without text, as Calc does not pass on the errors that it shows.
func errNoResult(cell string) error {
	return &ui.BadQuery{Why: "the formula in " + cell + " gives no text, and may show an error such as #DIV/0!; take a screenshot of it, or read the cells without it"}
}
