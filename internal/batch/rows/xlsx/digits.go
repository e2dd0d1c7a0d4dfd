package xlsx

import (
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
)

// keptDigits is all that a spreadsheet shows of a number; the rest is the noise of binary fractions.
const keptDigits = 15

func kept(value float64) *big.Rat { return rounded(value, keptDigits-1) }

func rounded(value float64, precision int) *big.Rat {
	exact, _ := new(big.Rat).SetString(strconv.FormatFloat(value, 'e', precision, 64)) // it is finite
	return exact
}

func decimal(exact *big.Rat) string {
	decimals, _ := exact.FloatPrec()
	return exact.FloatString(decimals)
}

// digits shows a number that is not negative, and reports whether it could.
func (s section) digits(value float64, excel bool) (string, bool) {
	value = value * math.Pow(100, float64(s.percents)) / math.Pow(1000, float64(s.thousands))
	exact := kept(value)
	switch {
	case s.unknown:
		return "", false
	case s.general:
		return decimal(exact), true
	case s.fraction:
		return s.asFraction(value, excel), value <= math.MaxUint32 // LibreOffice has only #FMT for more
	case s.whole == nil && !s.point:
		return "", true
	case s.e != "":
		return s.scientific(exact), true
	case !excel && value < math.Pow10(keptDigits-1-len(s.decimals)):
		exact = rounded(value, -1) // LibreOffice rounds the noise too, so that 0.285 is 28%
	}
	return s.fixed(exact), true
}

func (s section) fixed(exact *big.Rat) string {
	whole, decimals, _ := strings.Cut(exact.FloatString(len(s.decimals)), ".")
	decimals = strings.TrimRight(decimals, "0")
	if decimals += padding(s.decimals[len(decimals):]); decimals != "" {
		decimals = "." + decimals
	}
	return s.layOut(whole) + decimals
}

// padding is what placeholders show where they have no digit.
var padding = strings.NewReplacer("#", "", "?", " ").Replace

// layOut fills the placeholders of the whole digits from the right. The first takes all that are left over.
func (s section) layOut(digits string) string {
	var shown []string
	left, placed := strings.TrimLeft(digits, "0"), 0
	put := func(text string) {
		if s.grouped && placed > 0 && placed%3 == 0 && text == " " {
			text += " "
		} else if s.grouped && placed > 0 && placed%3 == 0 && text != "" {
			text += ","
		}
		shown, placed = append(shown, text), placed+1
	}
	for _, token := range slices.Backward(s.whole) {
		switch {
		case !isPlaceholder(token):
			shown = append(shown, words(token))
		case left == "":
			put(padding(token))
		default:
			put(left[len(left)-1:])
			left = left[:len(left)-1]
		}
	}
	for ; left != ""; left = left[:len(left)-1] {
		put(left[len(left)-1:])
	}
	slices.Reverse(shown)
	return strings.Join(shown, "")
}

// scientific also writes the engineering form, ##0.0E+0.
func (s section) scientific(exact *big.Rat) string {
	value, _ := exact.Float64()
	step, power := max(1, len(s.whole)), 0
	if value != 0 {
		_, after, _ := strings.Cut(strconv.FormatFloat(value, 'e', keptDigits-1, 64), "e")
		power, _ = strconv.Atoi(after)
		power -= (power%step + step) % step
	}
	for ; ; power += step {
		mantissa, _ := new(big.Rat).SetString("1e" + strconv.Itoa(-power))
		if whole, _, _ := strings.Cut(mantissa.Mul(mantissa, exact).FloatString(len(s.decimals)), "."); len(whole) <= step {
			digits, sign := strconv.Itoa(max(power, -power)), strings.TrimSuffix(s.e, "-")
			if power < 0 {
				sign = s.e[:1] + "-"
			}
			return s.fixed(mantissa) + sign + strings.Repeat("0", max(0, len(s.exponent)-len(digits))) + digits
		}
	}
}

// asFraction takes the nearest one that the format has room for.
func (s section) asFraction(value float64, excel bool) string {
	mixed := len(s.whole) > 0
	whole, rest := math.Modf(value)
	if !mixed {
		whole, rest = 0, value
	}
	least, _ := strconv.ParseFloat(s.under, 64) // placeholders leave it open
	most := least
	if least == 0 {
		least, most = 1, math.Pow10(min(len(s.under), 4))-1
	}
	over, under := math.Round(rest*least), least
	if !excel && least == most {
		over = math.Ceil(rest*least - 0.5) // LibreOffice takes a half down
	}
	for each := least + 1; each <= min(most, 9999); each++ {
		if top := math.Round(rest * each); math.Abs(top/each-rest) < math.Abs(over/under-rest) {
			over, under = top, each
		}
	}
	plain := func(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }
	top, bottom := plain(over), plain(under)
	part := padding(s.over[:max(0, len(s.over)-len(top))]) + top + "/" + bottom + padding(strings.ReplaceAll(s.under[min(len(s.under), len(bottom)):], "0", "?"))
	if mixed && (over == 0 || over == under) {
		return plain(whole+over/under) + strings.Repeat(" ", len(s.gap+part))
	} else if whole == 0 && !strings.Contains(s.over, "?") && !slices.Contains(s.whole, "0") {
		return part
	}
	return s.layOut(plain(whole)) + s.gap + part
}
