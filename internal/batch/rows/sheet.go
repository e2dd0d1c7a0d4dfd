package rows

import (
	"encoding/xml"
	"errors"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
)

type sheetRow struct {
	Number int         `xml:"r,attr"`
	Hidden string      `xml:"hidden,attr"`
	Cells  []sheetCell `xml:"c"`
}

type sheetCell struct {
	Place   string   `xml:"r,attr"`
	Type    string   `xml:"t,attr"`
	Style   int      `xml:"s,attr"`
	Value   *string  `xml:"v"`
	Formula *string  `xml:"f"`
	Inline  richText `xml:"is"`
}

// sheet streams a sheet's rows. Once the header is known, it refuses rows that are not what a person sees.
func (w *workbook) sheet(entry sheetEntry, h header) records {
	decoder, err := w.open(entry.part, math.MaxInt64)
	line := 0
	return func() (record, error) {
		for err == nil {
			var start xml.StartElement
			if start, err = nextElement(decoder, "row", "mergeCell"); err != nil {
				break
			} else if start.Name.Local == "mergeCell" {
				err = h.checkMerge(start, line)
				continue
			}
			row := sheetRow{Number: line + 1}
			if err = decoder.DecodeElement(&row, &start); err != nil {
				break
			}
			var r record
			line = row.Number
			switch r, err = w.record(row); {
			case err != nil, r.filled()+len(r.faults) == 0:
			case isTrue(row.Hidden) && h.fits() && line > h.line:
				err = faultAt(line, "this row is hidden or filtered out, so it is not clear whether it should run; show it, or copy the wanted rows to another sheet")
			default:
				return r, nil
			}
		}
		if errors.Is(err, io.EOF) {
			return record{}, io.EOF
		}
		return record{}, damaged(err)
	}
}

// checkMerge refuses a merged cell among the values: all but its first cell would be read as empty.
func (h header) checkMerge(merge xml.StartElement, lastLine int) error {
	for _, attribute := range merge.Attr {
		from, to, _ := strings.Cut(attribute.Value, ":")
		left, top := placeOf(from)
		right, _ := placeOf(to)
		if attribute.Name.Local == "ref" && top > h.line && top <= lastLine && slices.ContainsFunc(h.wanted, func(at int) bool { return left <= at && at <= right }) {
			return faultAt(top, "the cells %s are merged; unmerge them and fill in each, or remove the line if it is not a row", attribute.Value)
		}
	}
	return nil
}

// placeOf reads a place such as B7. The column counts from 0.
func placeOf(place string) (column, line int) {
	digits := strings.TrimLeft(place, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
	for _, letter := range place[:len(place)-len(digits)] {
		column = min(column*26+int(letter-'A')+1, mostColumns+1)
	}
	line, _ = strconv.Atoi(digits) // a place without one is on no line
	return column - 1, line
}

func (w *workbook) record(row sheetRow) (record, error) {
	r := record{line: row.Number}
	for _, cell := range row.Cells {
		at := len(r.cells)
		if cell.Place != "" {
			at, _ = placeOf(cell.Place)
		}
		if at < len(r.cells) || at >= mostColumns {
			return r, errors.New("a row's cells are out of order")
		}
		text, fault := w.value(cell)
		r.cells = append(append(r.cells, make([]string, at-len(r.cells))...), trim(text))
		if fault != "" {
			if r.faults == nil {
				r.faults = map[int]string{}
			}
			r.faults[at] = fault
		}
	}
	return r, nil
}

// value is a cell's text, or why it has none.
func (w *workbook) value(cell sheetCell) (text, fault string) {
	if cell.Value != nil {
		text = *cell.Value
	}
	switch {
	case cell.Type == "inlineStr":
		return cell.Inline.String(), ""
	case cell.Formula != nil && text == "" && (cell.Type != "str" || cell.Value == nil):
		return "", "is a formula that was never worked out; open the workbook in a spreadsheet, and save it"
	case text == "":
		return "", ""
	}
	switch cell.Type {
	case "s":
		if shared, ok := w.text(text); ok {
			return shared, ""
		}
		return "", "refers to a text that the workbook lacks; save it again"
	case "str":
		return richText{Text: text}.String(), ""
	case "e":
		return text, "holds the error " + strconv.Quote(text) + "; mend its formula"
	case "b":
		return strings.ToUpper(strconv.FormatBool(isTrue(text))), ""
	case "d":
		return strings.TrimSuffix(strings.TrimSuffix(text, "Z"), "T00:00:00"), ""
	}
	var format numberFormat
	if cell.Style >= 0 && cell.Style < len(w.formats) {
		format = w.formats[cell.Style]
	}
	return format.apply(text, w.from1904)
}
