package xlsx

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// A display shows stored values in their cells' formats.
//
// excelize lays the whole digits out, in a workbook of one cell. It rounds in binary
// (1.005 to 1.00) and ignores a format's conditions and its case for zero, so the case
// is chosen and the number rounded here, and the digits that come back are checked.
type display struct {
	source   *excelize.File
	from1904 bool
	formats  map[int]format // by style

	slate  *excelize.File
	styles map[string]int // the slate's, by format code
}

func newDisplay(source *excelize.File) *display {
	properties := source.WorkBook.WorkbookPr
	return &display{
		source: source, from1904: properties != nil && properties.Date1904, formats: map[int]format{},
		slate: excelize.NewFile(), styles: map[string]int{},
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

func (d *display) text(style int, stored string) string {
	if around := d.format(style).text; around != nil {
		return strings.Join(around, stored)
	}
	return stored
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
	// Fifteen digits are all that a spreadsheet shows; the rest is the noise of binary fractions.
	exact, _ := new(big.Rat).SetString(strconv.FormatFloat(value, 'e', 14, 64))
	cell := Cell{Number: decimal(exact)}
	s, signed := f.sectionFor(value)
	digits, ok := d.digits(s, exact.Abs(exact))
	if cell.Text = s.before + digits + s.after; signed && significant(strings.Split(digits, "/")[0]) != "" {
		cell.Text = "-" + cell.Text
	}
	if positive, _ := f.sectionFor(-value); value < 0 && !signed && significant(digits) != "" && !s.addsWordsTo(positive) {
		cell.Fault = "is negative, and its format shows that by colour alone, or not at all; give it a format with a minus sign"
	}
	if strings.TrimSpace(cell.Text) == "" && value != 0 {
		cell.Fault = "holds a number that its format hides; give it another format, or empty it"
	}
	if !ok {
		cell.Fault = "has the format " + strconv.Quote(f.code) + ", which errand cannot show as a spreadsheet does; give it another format, or save the sheet as CSV"
	}
	return cell
}

func decimal(exact *big.Rat) string {
	decimals, _ := exact.FloatPrec()
	return exact.FloatString(decimals)
}

// digits shows a number that is not negative, and reports whether it could.
func (d *display) digits(s section, exact *big.Rat) (string, bool) {
	if s.unknown {
		return "", false
	}
	exact.Mul(exact, s.scale)
	value, _ := exact.Float64()
	switch {
	case s.general:
		return decimal(exact), true
	case s.whole+s.decimals == "":
		return "", true
	case s.exponent != "":
		return scientific(s, exact), true
	case s.fraction:
		return fraction(s, value), true
	}
	// The decimals are padded and trimmed as text, which is exact.
	whole, decimals, _ := strings.Cut(exact.FloatString(len(s.decimals)), ".")
	least := strings.LastIndex(s.decimals, "0") + 1
	decimals = decimals[:max(least, len(strings.TrimRight(decimals, "0")))]
	if decimals != "" {
		decimals = "." + decimals
	}
	if whole == "0" && !strings.Contains(s.whole, "0") {
		return decimals, true
	} else if s.whole == "" {
		return whole + decimals, true
	}
	value, _ = strconv.ParseFloat(whole, 64)
	shown, err := d.layOut(s.whole, value)
	return shown + decimals, err == nil && significant(shown) == significant(whole)
}

func significant(text string) string {
	return strings.TrimLeft(strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, text), "0")
}

// scientific also writes the engineering form, ##0.0E+0, which excelize lacks.
func scientific(s section, exact *big.Rat) string {
	value, _ := exact.Float64()
	step, power := max(1, len(s.whole)), 0
	if value != 0 {
		_, after, _ := strings.Cut(strconv.FormatFloat(value, 'e', 14, 64), "e")
		power, _ = strconv.Atoi(after)
		power -= (power%step + step) % step
	}
	for ; ; power += step {
		shift, _ := new(big.Rat).SetString("1e" + strconv.Itoa(-power))
		mantissa := shift.Mul(shift, exact).FloatString(len(s.decimals))
		if whole, _, _ := strings.Cut(mantissa, "."); len(whole) <= step {
			digits, sign := strconv.Itoa(max(power, -power)), "E+"
			if power < 0 {
				sign = "E-"
			}
			return mantissa + sign + strings.Repeat("0", max(0, len(s.exponent)-len(digits))) + digits
		}
	}
}

// fraction takes the nearest one that the format has room for.
func fraction(s section, value float64) string {
	whole, rest := math.Modf(value)
	if !s.mixed {
		whole, rest = 0, value
	}
	over, under := math.Round(rest*float64(s.least)), float64(s.least)
	for each := under; each <= float64(s.most); each++ {
		if top := math.Round(rest * each); math.Abs(top/each-rest) < math.Abs(over/under-rest) {
			over, under = top, each
		}
	}
	plain := func(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }
	switch part := plain(over) + "/" + plain(under); {
	case s.mixed && (over == 0 || over == under):
		return plain(whole + over/under)
	case whole == 0:
		return part
	default:
		return plain(whole) + " " + part
	}
}

func (d *display) layOut(code string, value float64) (_ string, err error) {
	const sheet, cell = "Sheet1", "A1"
	style, known := d.styles[code]
	if !known {
		if style, err = d.slate.NewStyle(&excelize.Style{CustomNumFmt: &code}); err != nil {
			return "", err
		}
		d.styles[code] = style
	}
	if err = d.slate.SetCellFloat(sheet, cell, value, -1, 64); err == nil {
		err = d.slate.SetCellStyle(sheet, cell, cell, style)
	}
	if err != nil {
		return "", err
	}
	return d.slate.GetCellValue(sheet, cell)
}
