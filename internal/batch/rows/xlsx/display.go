package xlsx

import (
	"math"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// A display shows stored values in their cells' formats.
//
// excelize would do so, but it rounds in binary (1.005 to 1.00), and ignores a format's conditions and its case for zero.
type display struct {
	source   *excelize.File
	from1904 bool
	// excel is set if Excel saved the workbook. In the few cases where the two differ, any other is shown as LibreOffice would.
	excel   bool
	formats map[int]format // by style
}

func newDisplay(source *excelize.File, stale bool) *display {
	properties, version := source.WorkBook.WorkbookPr, source.WorkBook.FileVersion
	return &display{
		source: source, from1904: properties != nil && properties.Date1904, formats: map[int]format{},
		excel: version != nil && version.AppName == "xl" && !stale, // libraries give Excel's name too
	}
}

func (d *display) format(style int) format {
	styles, id := d.source.Styles, 0
	if styles.CellXfs == nil || style < 0 || style >= len(styles.CellXfs.Xf) {
		style = -1
	} else if given := styles.CellXfs.Xf[style].NumFmtID; given != nil {
		id = *given
	}
	f, known := d.formats[style]
	if known {
		return f
	}
	code := builtIn(id)
	if styles.NumFmts != nil {
		for _, own := range styles.NumFmts.NumFmt {
			if own.NumFmtID == id {
				code = own.FormatCode
			}
		}
	}
	f = parseFormat(code)
	f.dateOrTime = code == builtIn(id) && dateOrTime(id)
	d.formats[style] = f
	return f
}

func (d *display) text(style int, stored string) Cell {
	around := d.format(style).text
	if len(around) == 1 && strings.TrimSpace(around[0]) == "" {
		return Cell{Fault: "holds a text that its format hides; give it another format, or empty it"}
	} else if around != nil {
		stored = strings.Join(around, stored)
	}
	return Cell{Text: stored}
}

func (d *display) number(style int, stored string) Cell {
	value, err := strconv.ParseFloat(strings.TrimSpace(stored), 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
		return Cell{Text: stored, Fault: "should hold a number, and does not; enter it again"}
	}
	f := d.format(style)
	if f.dateOrTime && value < 1 {
		f = parseFormat("h:mm")
	} else if f.dateOrTime && value == math.Trunc(value) {
		f = parseFormat("yyyy-mm-dd")
	}
	if f.sections[0].moment.any() {
		return f.sections[0].moment.show(value, d.from1904)
	} else if math.Abs(value) >= 1e15 {
		return Cell{Text: stored, Fault: "is a number of more than 15 digits, of which a spreadsheet keeps only 15; format the column as text, and enter it again"}
	}
	cell := Cell{Number: decimal(kept(value))}
	s, signed := f.sectionFor(value, d.excel)
	digits, ok := s.digits(math.Abs(value), d.excel)
	numerator, _, _ := strings.Cut(digits, "/")
	nonzero := strings.ContainsAny(numerator, "123456789")
	if cell.Text = s.before + digits + s.after; signed && nonzero {
		cell.Text = "-" + cell.Text
	}
	if positive, _ := f.sectionFor(-value, d.excel); value < 0 && !signed && nonzero && !s.addsWordsTo(positive) {
		cell.Fault = "is negative, and its format shows that by colour alone, or not at all; give it a format with a minus sign"
	}
	if strings.TrimSpace(cell.Text) == "" && value != 0 {
		cell.Fault = "holds a number that its format hides; give it another format, or empty it"
	}
	if !ok {
		cell.Fault = "has the format " + strconv.Quote(f.code) + ", in which errand cannot show it as a spreadsheet does; give it another format, or save the sheet as CSV"
	}
	return cell
}
