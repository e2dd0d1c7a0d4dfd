package rows

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

var totalWords = strings.Fields(`total totals grandtotal subtotal sum summe gesamt gesamtsumme gesamtbetrag zwischensumme insgesamt totaal subtotaal
	totale totali totalt totales totalgénéral soustotal somme suma soma summa razem celkem összesen toplam yhteensä ialt
	итого всего разом σύνολο 合计 合計 总计 總計 総計 小计 小計 합계 총계`)

// totals watches for a line that adds the others up, by its label and by its sums.
type totals struct {
	kept bool
	// columns adds up the numbers so far.
	columns map[int]sum
	// unlabelled is the latest line, if its numbers are all long sums of those above. That is telling only of the last.
	unlabelled int
}

type sum struct {
	value float64
	terms int
}

func (t *totals) check(r record, h header) error {
	if t.kept {
		return nil
	} else if t.columns == nil {
		t.columns = map[int]sum{}
	}
	var labels []string
	numbers, sums, longSums, terms := 0, 0, 0, 0
	for at, cell := range r.cells {
		value, ok := amountOf(cell)
		if stored, has := r.numbers[at]; has {
			value, _ = strconv.ParseFloat(stored, 64)
		} else if !ok {
			if cell != "" {
				labels = append(labels, cell)
			}
			continue
		}
		above := t.columns[at]
		// Each term may have been rounded to its cent.
		if numbers++; value != 0 && math.Abs(above.value-value) <= min(0.005*float64(above.terms+1), math.Abs(value)/1000) {
			if sums, terms = sums+1, max(terms, above.terms); above.terms >= 3 && math.Abs(value) >= 10 {
				longSums++
			}
		}
		if value != 0 {
			t.columns[at] = sum{above.value + value, above.terms + 1}
		}
	}
	if t.unlabelled = 0; longSums == numbers && numbers > 0 && len(labels) <= 1 {
		t.unlabelled = r.line
	}
	gaps := r.filled() < len(h.named)
	switch {
	case len(labels) == 0:
		if sums == numbers && terms >= 2 && gaps {
			return looksLikeTotals(r.line)
		}
	case isTotalWord(labels[0]) && (gaps || (len(labels) == 1 && numbers > 0)),
		sums > 0 && slices.ContainsFunc(labels, hasTotalWord):
		return looksLikeTotals(r.line)
	}
	return nil
}

func (t *totals) checkLast() error {
	if t.unlabelled == 0 {
		return nil
	}
	return looksLikeTotals(t.unlabelled)
}

func looksLikeTotals(line int) error {
	return faultAt(line, "this looks like a line of totals, not a row; remove it, or add --accept totals if it is to be sent")
}

// aside is a remark in brackets, such as a currency.
var aside = regexp.MustCompile(`\(.*\)`)

func isTotalWord(label string) bool {
	return slices.Contains(totalWords, Fold(aside.ReplaceAllString(label, "")))
}

func hasTotalWord(label string) bool {
	return isTotalWord(label) || slices.ContainsFunc(strings.FieldsFunc(label, func(r rune) bool { return !unicode.IsLetter(r) }), isTotalWord)
}

var amount = regexp.MustCompile(`^(?:[A-Z]{3} )?[\p{Sc} ]*([-−(]?)[\p{Sc} ]*(\d+(?:[.,'’ \x{a0}\x{202f}]\d{3})*)(?:[.,](\d+))?\)?[ \x{a0}]*(?:\p{Sc}|[A-Z]{3})?$`)

// amountOf reads a number in any country's spelling. It only serves to notice sums, and is never sent.
func amountOf(cell string) (float64, bool) {
	if !strings.ContainsAny(cell, "0123456789") {
		return 0, false
	}
	parts := amount.FindStringSubmatch(cell)
	if parts == nil {
		return 0, false
	}
	whole := strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return r
		}
		return -1
	}, parts[2])
	value, err := strconv.ParseFloat(whole+"."+parts[3]+"0", 64)
	if parts[1] != "" {
		value = -value
	}
	return value, err == nil
}
