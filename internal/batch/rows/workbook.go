package rows

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/batch/rows/xlsx"
)

// openWorkbook takes the one sheet that has the wanted columns.
func (t *Table) openWorkbook(content *io.SectionReader, opt Options) error {
	book, err := xlsx.Open(content)
	if err != nil {
		return unreadable(err)
	}
	t.closers = append(t.closers, book.Close)
	var fitting []string
	for _, name := range book.Sheets() {
		named := opt.Sheet != "" && strings.EqualFold(trim(name), trim(opt.Sheet))
		if !named && !book.Visible(name) {
			continue
		}
		sheet, err := book.Sheet(name)
		if err != nil {
			return unreadable(err)
		}
		h, err := findHeader(header{}.recordsOf(sheet), opt)
		if sheet.Close(); h.fits() {
			fitting = append(fitting, name)
		}
		switch {
		case opt.Sheet != "" && !named:
		case err != nil && !h.fits():
			return err
		case t.Sheet == "" || (!t.header.fits() && (h.fits() || h.beats(t.header))):
			t.header, t.Sheet = h, name
		}
	}
	switch t.OneOfMany = len(fitting) > 1; {
	case t.Sheet == "":
		return faultAt(0, "there is no such sheet; the sheets are %s; name one with --sheet", quoted(book.Sheets()))
	case t.OneOfMany && opt.Sheet == "":
		return faultAt(0, "the sheets %s all have the contract's columns; name one with --sheet", quoted(fitting))
	}
	sheet, err := book.Sheet(t.Sheet)
	if err != nil {
		return unreadable(err)
	}
	t.closers, t.header.inSheet = slices.Insert(t.closers, 0, sheet.Close), true
	t.records = t.header.recordsOf(sheet)
	return t.header.accept(t.records, opt)
}

func unreadable(err error) error {
	var limit xlsx.LimitError
	switch {
	case errors.Is(err, io.EOF), errors.As(err, new(*Fault)):
		return err
	case errors.As(err, &limit):
		return faultAt(0, "this workbook is too large to read: %s; copy the rows to a new one, or save them as CSV", limit)
	}
	return faultAt(0, "this is not an xlsx workbook, or it is damaged (%v); save it again as .xlsx or CSV", err)
}

// recordsOf streams a sheet. Under a header that fits, it refuses rows that are not what a person sees.
func (h header) recordsOf(sheet *xlsx.Sheet) records {
	last := 0
	// All but the first cell of a merged block would be read as empty.
	sheet.Merged = func(m xlsx.Merge) error {
		if m.Top > h.line && m.Top <= last && slices.ContainsFunc(h.wanted, func(at int) bool { return m.Left <= at && at <= m.Right }) {
			return faultAt(m.Top, "the cells %s are merged; unmerge them and fill in each, or remove the line if it is not a row", m.Name)
		}
		return nil
	}
	return func() (record, error) {
		for {
			row, err := sheet.Next()
			if err != nil {
				return record{}, unreadable(err)
			}
			switch r := recordOf(row); {
			case r.filled()+len(r.faults) == 0:
			case row.Hidden && h.fits() && row.Line > h.line:
				return r, faultAt(row.Line, "this row is hidden or filtered out, so it is not clear whether it should run; show it, or copy the wanted rows to another sheet")
			default:
				last = row.Line
				return r, nil
			}
		}
	}
}

func recordOf(row xlsx.Row) record {
	r := record{line: row.Line, cells: make([]string, len(row.Cells))}
	for at, cell := range row.Cells {
		if r.cells[at] = trim(cell.Text); cell.Fault != "" {
			put(&r.faults, at, cell.Fault)
		}
		if cell.Number != "" && cell.Number != r.cells[at] {
			put(&r.numbers, at, cell.Number)
		}
	}
	return r
}
