package value

import (
	"math/big"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/currency"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/errand-gui/errand/internal/lexicon"
)

// Plain is the language of numbers as programs write them.
const Plain = "en"

// An amount is one number, with the sign or the word that says what it counts.
type amount struct {
	// readings has two entries when its one separator may part thousands or decimals.
	readings []*big.Rat
	digits   string // as written, with separators
	unit     string
}

var (
	written = regexp.MustCompile(`^([^\d]*?)((?:\d[\d,.' ]*)?\d|[.,]\d+)([^\d]*)$`)
	// Thousands go in threes, and in India in twos before the last three.
	thousands = regexp.MustCompile(`^[1-9]\d{0,2}(?:(?:_\d{3})+|(?:_\d\d)+_\d{3})$`)
	exponent  = regexp.MustCompile(`^-?\d+(\.\d+)?e[-+]?\d{1,2}$`)
)

func readAmount(text, lang string) (a amount, ok bool) {
	text = lexicon.Fold(text)
	if exponent.MatchString(text) {
		number, _ := new(big.Rat).SetString(text)
		return amount{readings: []*big.Rat{number}, digits: text}, true
	}
	parts := written.FindStringSubmatch(text)
	if parts == nil {
		return a, false
	}
	before, after := strings.TrimSpace(parts[1]), strings.TrimSpace(parts[3])
	// Accounts write a loss in brackets, or with its sign last.
	negative := strings.Contains(before, "-") || after == "-" || (strings.Contains(before, "(") && strings.HasSuffix(after, ")"))
	a.digits, a.unit = parts[2], strings.Trim(before, " +-(")+strings.Trim(after, " -).,")
	if strings.HasSuffix(before, "-") && strings.ContainsFunc(before, unicode.IsLetter) && !strings.Contains(before, " ") {
		return a, false // INV-12
	}
	for _, point := range decimalPoints(a.digits, a.unit, lang) {
		if number, ok := parseDigits(a.digits, point); ok {
			if negative {
				number.Neg(number)
			}
			a.readings = append(a.readings, number)
		}
	}
	return a, len(a.readings) > 0
}

// decimalPoints lists the signs that may part the decimals. Only 1,250 and 1.250 leave a doubt, which the language settles.
func decimalPoints(digits, unit, lang string) []string {
	_, byPoint := parseDigits(digits, ".")
	_, byComma := parseDigits(digits, ",")
	tag, err := language.Parse(lang)
	switch {
	case !byPoint:
		return []string{","}
	case !byComma || !strings.ContainsAny(digits, ".,"):
		return []string{"."}
	case err == nil && strings.Contains(message.NewPrinter(tag).Sprintf("%.1f", 0.5), ","):
		return []string{","}
	case err == nil, strings.Contains(digits, ","), strings.ContainsAny(unit, "$£"):
		return []string{"."}
	}
	return []string{".", ","}
}

func parseDigits(digits, point string) (*big.Rat, bool) {
	whole, fraction, _ := strings.Cut(digits, point)
	if at := strings.IndexAny(whole, ",.' "); at >= 0 {
		if whole = strings.ReplaceAll(whole, whole[at:at+1], "_"); !thousands.MatchString(whole) {
			return nil, false
		}
	}
	if strings.ContainsAny(fraction, ",.' ") {
		return nil, false
	}
	return new(big.Rat).SetString("0" + strings.ReplaceAll(whole, "_", "") + "." + fraction + "0")
}

// mayBeCode reports whether the text could as well be a phone number or a reference.
func (a amount) mayBeCode() bool { return !strings.ContainsAny(a.digits, ".,") || !isUnit(a.unit) }

// isUnit reports whether a sign or a word leaves a number as large as it is, as k and M do not.
func isUnit(unit string) bool {
	letters := strings.TrimFunc(unit, func(r rune) bool { return unicode.Is(unicode.Sc, r) || strings.ContainsRune("%° ", r) })
	_, err := currency.ParseISO(letters)
	return letters == "" || err == nil || lexicon.Unit.Is(letters) || (len(letters) <= 2 && strings.HasSuffix(unit, "$")) || strings.HasPrefix(unit, "°")
}

// SameNumber reports whether two texts are one amount. The held one may add a currency or a unit.
func SameNumber(held, wanted, lang string) bool {
	h, okHeld := readAmount(held, lang)
	w, okWanted := readWanted(wanted, lang)
	// The zeros of a code are part of it; those of 09 minutes are not.
	padded := len(w.digits) > 2 && w.digits[0] == '0' && !strings.ContainsAny(w.digits, ".,") && h.digits != w.digits
	signOnly := !strings.ContainsFunc(w.unit, unicode.IsLetter)
	if !okHeld || !okWanted || padded || !isUnit(h.unit) || !isUnit(w.unit) || (w.unit != "" && h.unit != w.unit && (h.unit != "" || !signOnly)) {
		return false
	}
	// A phone number that has lost or gained its plus is another.
	if strings.HasPrefix(held, "+") != strings.HasPrefix(wanted, "+") && len(w.digits) >= shortestCode {
		return false
	}
	// 1.250 may be 1250 or 1.25, but it is what a caller who wrote 1.25 means.
	settled := len(h.readings) == 1 || strings.Contains(w.digits, ".")
	return settled && h.readings[0].Cmp(w.readings[0]) == 0
}

// readWanted reads what a caller wrote, for whom 1.250 is a decimal unless the page's language says otherwise.
func readWanted(text, lang string) (amount, bool) {
	a, ok := readAmount(text, lang)
	if ok {
		a.readings = a.readings[:1]
	}
	return a, ok
}

// multiplied is a number with a letter or a word that makes it larger.
var multiplied = regexp.MustCompile(`(?i)\d ?(k|m|b|mn|bn|mio|mrd|tsd|thousand|million|billion|lakh|crore|万|千|億|亿)($|[^\pL])`)

// Stands reports whether the order of two numbers passes a test, and whether that could be decided.
// The held text may have words around its one number.
func Stands(held, wanted, lang string, test func(order int) bool) (holds, decided bool) {
	h, okHeld := readAmount(held, lang)
	w, okWanted := readWanted(wanted, lang)
	if plain, ok := new(big.Rat).SetString(strings.TrimSpace(wanted)); ok && okWanted && !strings.HasPrefix(wanted, "0") {
		w.readings[0] = plain
	}
	if !okHeld || !okWanted || multiplied.MatchString(held) || multiplied.MatchString(wanted) || strings.ContainsAny(h.unit, "<>≤≥+~") {
		return false, false
	}
	holds = test(h.readings[0].Cmp(w.readings[0]))
	return holds, holds == test(h.readings[len(h.readings)-1].Cmp(w.readings[0]))
}
