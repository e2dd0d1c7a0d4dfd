package xlsx

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"
)

// A Cell is what a person sees at one place.
type Cell struct {
	Text string
	// Fault says why it has no usable text, as the end of a sentence.
	Fault string
	// Number is the number behind the text, to the 15 digits that a spreadsheet keeps, if there is one.
	Number string
}

// A Row has the cells from the first column to the last that is filled.
type Row struct {
	Line   int
	Hidden bool
	Cells  []Cell
}

// A Merge is a block of cells that is shown as one. Its columns count from 0.
type Merge struct {
	Name             string
	Top, Left, Right int
}

// A Sheet streams rows.
type Sheet struct {
	// Merged is told of each merged block, after the last row. Its error ends the reading.
	Merged func(Merge) error

	book  *Book
	ahead *scanner
	rows  *excelize.Rows
	// line is the row that ahead has passed, and read the one that rows has.
	line, read int
}

// Sheet begins to read one of [Book.Sheets].
func (b *Book) Sheet(name string) (s *Sheet, err error) {
	s = &Sheet{book: b, Merged: func(Merge) error { return nil }}
	if s.ahead, err = scan(b.parts[name]); err == nil {
		s.rows, err = b.file.Rows(name)
	}
	return s, err
}

// Close must be called before the book's.
func (s *Sheet) Close() { s.rows.Close() }

// CellName is the name of a place, such as B7. The column counts from 0.
func CellName(column, line int) string {
	name, _ := excelize.CoordinatesToCellName(column+1, line) // a place outside the sheet has none
	return name
}

// A mark is what the stream of rows leaves out about a cell that has content.
type mark struct {
	column, style  int
	kind           string
	formula, value bool
	// shared is the number of its text, if its kind is "s".
	shared int
}

// Next returns the next row that has content, or io.EOF.
func (s *Sheet) Next() (Row, error) {
	for {
		s.ahead.renew()
		token, err := s.ahead.Token()
		if err != nil {
			return Row{}, err
		}
		switch start, _ := token.(xml.StartElement); start.Name.Local {
		case "mergeCell":
			if err := s.Merged(mergeOf(attribute(start, "ref"))); err != nil {
				return Row{}, err
			}
		case "row":
			if row, err := s.row(start); err != nil || len(row.Cells) > 0 {
				return row, err
			}
		}
	}
}

func (s *Sheet) row(start xml.StartElement) (Row, error) {
	line, err := strconv.Atoi(attribute(start, "r"))
	if err != nil {
		line = s.line + 1
	}
	if line > excelize.TotalRows {
		return Row{}, LimitError(fmt.Sprintf("a sheet has more than %d rows", excelize.TotalRows))
	} else if line <= s.line {
		return Row{}, fmt.Errorf("row %d is out of order", line)
	}
	s.line = line
	marks, err := s.marks()
	if err != nil {
		return Row{}, err
	}
	var stored []string
	for ; s.read < line && err == nil; s.read++ {
		s.rows.Next()
		stored, err = s.rows.Columns(excelize.Options{RawCellValue: true})
	}
	hidden, _ := strconv.ParseBool(attribute(start, "hidden"))
	row := Row{Line: line, Hidden: hidden}
	for _, m := range marks {
		value := ""
		if m.kind == "s" && s.book.texts.has(m.shared) {
			if value, err = s.book.texts.at(m.shared); err != nil {
				return Row{}, err
			}
		} else if m.column < len(stored) {
			value = stored[m.column]
		}
		if utf8.RuneCountInString(value) > excelize.TotalCellChars {
			return Row{}, LimitError(fmt.Sprintf("the cell %s has more than %d characters", CellName(m.column, line), excelize.TotalCellChars))
		}
		if cell := s.book.cell(m, value); cell != (Cell{}) {
			row.Cells = append(append(row.Cells, make([]Cell, m.column-len(row.Cells))...), cell)
		}
	}
	return row, err
}

// marks reads to the end of a row.
func (s *Sheet) marks() (marks []mark, err error) {
	m := mark{column: -1}
	for {
		token, err := s.ahead.Token()
		if errors.Is(err, io.EOF) {
			return nil, io.ErrUnexpectedEOF
		} else if err != nil {
			return nil, err
		}
		if end, ok := token.(xml.EndElement); ok && end.Name.Local == "row" {
			return marks, nil
		} else if ok && end.Name.Local == "c" && (m.value || m.formula) {
			marks = append(marks, m)
		}
		switch start, _ := token.(xml.StartElement); start.Name.Local {
		case "f":
			m.formula = true
		case "v", "is":
			if m.value = true; m.kind == "s" {
				if err := s.ahead.DecodeElement(&m.shared, &start); err != nil {
					return nil, err
				}
			}
		case "c":
			if m, err = s.markOf(start, m.column); err != nil {
				return nil, err
			}
		}
	}
}

func (s *Sheet) markOf(start xml.StartElement, previous int) (m mark, err error) {
	m = mark{column: previous + 1, kind: attribute(start, "t")}
	m.style, _ = strconv.Atoi(attribute(start, "s")) // a cell without one has the first
	if place := attribute(start, "r"); place != "" {
		m.column, _, err = excelize.CellNameToCoordinates(place)
		m.column--
	}
	switch {
	case m.column >= excelize.MaxColumns:
		return m, LimitError(fmt.Sprintf("row %d has more than %d cells", s.line, excelize.MaxColumns))
	case err == nil && m.column <= previous:
		return m, fmt.Errorf("the cells of row %d are out of order", s.line)
	}
	return m, err
}

func (b *Book) cell(m mark, stored string) Cell {
	switch {
	case m.formula && (!m.value || (b.stale && (stored == "0" || stored == "")) || (stored == "" && m.kind != "str")):
		return Cell{Fault: "is a formula that was never worked out; open the workbook in a spreadsheet, recalculate it, and save it"}
	case m.kind == "s" && !b.texts.has(m.shared):
		return Cell{Fault: "refers to a text that the workbook lacks; save it again"}
	case stored == "":
		return Cell{}
	}
	switch m.kind {
	case "s", "str", "inlineStr":
		return b.display.text(m.style, strings.ReplaceAll(stored, "\r\n", "\n"))
	case "e":
		return Cell{Text: stored, Fault: "holds the error " + strconv.Quote(stored) + "; mend its formula"}
	case "b":
		return Cell{Text: strings.ToUpper(strconv.FormatBool(stored == "1" || stored == "true"))}
	case "d":
		return Cell{Text: strings.TrimSuffix(strings.TrimSuffix(stored, "Z"), "T00:00:00")}
	}
	return b.display.number(m.style, stored)
}

func mergeOf(name string) Merge {
	from, to, _ := strings.Cut(name, ":")
	left, top, _ := excelize.CellNameToCoordinates(from) // a block without a place covers nothing
	right, _, _ := excelize.CellNameToCoordinates(to)
	return Merge{Name: name, Top: top, Left: left - 1, Right: right - 1}
}

func attribute(start xml.StartElement, name string) string {
	for _, each := range start.Attr {
		if each.Name.Local == name {
			return each.Value
		}
	}
	return ""
}
