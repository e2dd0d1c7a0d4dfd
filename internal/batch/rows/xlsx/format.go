package xlsx

import (
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/nfp"
)

// builtIn is the code that a format's number stands for. Only the kind of a date or time matters.
func builtIn(id int) string {
	const date, minutes, seconds = "yyyy-mm-dd", "h:mm", "h:mm:ss"
	switch {
	case id >= 14 && id <= 17, id >= 27 && id <= 31, id == 36, id >= 50 && id <= 58, id >= 71 && id <= 75:
		return date
	case id >= 59 && id <= 66: // the Thai ones repeat the first
		id -= 58
	case id >= 67 && id <= 70:
		id = []int{9, 10, 12, 13}[id-67]
	}
	return map[int]string{
		1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 9: "0%", 10: "0.00%", 11: "0.00E+00", 12: "# ?/?", 13: "# ??/??", 48: "##0.0E+0",
		5: `"$"#,##0;("$"#,##0)`, 6: `"$"#,##0;("$"#,##0)`, 7: `"$"#,##0.00;("$"#,##0.00)`, 8: `"$"#,##0.00;("$"#,##0.00)`,
		37: "#,##0;(#,##0)", 38: "#,##0;(#,##0)", 39: "#,##0.00;(#,##0.00)", 40: "#,##0.00;(#,##0.00)",
		41: `#,##0;(#,##0);"-"`, 42: `"$"#,##0;"$"(#,##0);"$-"`, 43: `#,##0.00;(#,##0.00);"-"`, 44: `"$"#,##0.00;"$"(#,##0.00);"$-"`,
		18: minutes, 20: minutes, 32: minutes, 34: minutes, 76: minutes, 19: seconds, 21: seconds, 33: seconds, 35: seconds, 45: seconds, 77: seconds, 79: seconds,
		22: date + " " + minutes, 78: date + " " + minutes, 46: "[h]:mm:ss", 80: "[h]:mm:ss", 47: "mm:ss.0", 81: "mm:ss.0",
	}[id]
}

// dateOrTime reports whether a built-in format is a time in China, and a date in Japan and Korea. A workbook does not say which.
func dateOrTime(id int) bool { return slices.Contains([]int{34, 35, 52, 53, 55, 56}, id) }

// A format has a section for each case of number.
type format struct {
	code     string
	sections []section
	// text is what stands round each copy of a text, or nil.
	text       []string
	dateOrTime bool
}

// A section is the picture of a number, and the words round it.
type section struct {
	holds         func(float64) bool
	before, after string
	// whole is a format code for the whole digits; decimals and exponent are placeholders.
	whole, decimals, exponent string
	scale                     *big.Rat
	// A fraction's denominator is from least to most. A mixed one has its whole part in front.
	fraction, mixed bool
	least, most     int
	moment          moment

	general, unknown bool
}

func parseFormat(code string) format {
	f, parser := format{code: code}, nfp.NumberFormatParser()
	for i, each := range parser.Parse(code) {
		if !slices.ContainsFunc(each.Items, func(t nfp.Token) bool { return t.TType == nfp.TokenTypeTextPlaceHolder }) {
			if i < 3 {
				f.sections = append(f.sections, parseSection(each.Items))
			}
			continue
		}
		f.text = []string{""}
		for _, token := range each.Items {
			if f.text[len(f.text)-1] += words(token); token.TType == nfp.TokenTypeTextPlaceHolder {
				f.text = append(f.text, "")
			}
		}
	}
	if len(f.sections) == 0 {
		f.sections = []section{{general: true, scale: big.NewRat(1, 1)}}
	}
	return f
}

// sectionFor also says whether the number needs a minus sign in front.
func (f format) sectionFor(value float64) (_ section, signed bool) {
	for i, s := range f.sections {
		switch last := i == len(f.sections)-1; {
		case s.holds != nil && !s.holds(value):
		case s.holds != nil:
			return s, value < 0 && s.holds(math.SmallestNonzeroFloat64)
		case i == 0 && (last || value > 0 || (value == 0 && len(f.sections) == 2)):
			return s, value < 0
		case i == 1 && (last || value < 0), i == 2:
			first := f.sections[0].holds
			return s, value < 0 && (i == 2 || (last && first != nil))
		}
	}
	return section{unknown: true}, false
}

// addsWordsTo reports whether the section puts something round a number, such as a sign or brackets, that the other does not.
func (s section) addsWordsTo(other section) bool {
	return strings.Trim(s.before+s.after, other.before+other.after+" ") != ""
}

// words is the text that a token stands for, whatever the number.
func words(token nfp.Token) string {
	switch token.TType {
	case nfp.TokenTypeLiteral, nfp.TokenTypePercent:
		return token.TValue
	case nfp.TokenTypeCurrencyLanguage:
		for _, part := range token.Parts {
			if part.Token.TType == nfp.TokenSubTypeCurrencyString {
				return part.Token.TValue
			}
		}
	}
	return ""
}

func parseSection(tokens []nfp.Token) section {
	s := section{scale: big.NewRat(1, 1), moment: momentOf(tokens)}
	// Placeholders go to one part after another, and s.after holds the words since the last.
	part, begun, commas := &s.whole, false, 0
	var denominator string
	for _, token := range tokens {
		switch kind := token.TType; {
		case kind == nfp.TokenTypeThousandsSeparator, commas > 0 && token.TValue == ",":
			commas++
		case kind == nfp.TokenTypeZeroPlaceHolder, kind == nfp.TokenTypeHashPlaceHolder, kind == nfp.TokenTypeDigitalPlaceHolder, kind == nfp.TokenTypeGeneral:
			switch {
			case !begun:
				s.before = s.after
			case s.after != "" && part == &s.whole:
				s.whole += `"` + s.after + `"`
			case s.after != "":
				s.unknown = true
			case commas > 0 && part == &s.whole:
				s.whole += ","
			}
			*part += token.TValue
			s.after, s.general, begun, commas = "", kind == nfp.TokenTypeGeneral, true, 0
		case kind == nfp.TokenTypeDecimalPoint:
			if s.unknown = s.unknown || (begun && s.after != ""); !begun {
				s.before = s.after
			}
			s.after, part, begun = "", &s.decimals, true
		case kind == nfp.TokenTypeExponential:
			part = &s.exponent
		case kind == nfp.TokenTypeFraction:
			s.fraction, s.mixed, part = true, strings.Contains(s.whole, `"`), &denominator
		case kind == nfp.TokenTypeDenominator:
			denominator += token.TValue
		case kind == nfp.TokenTypeCondition:
			s.holds = conditionOf(token)
		case kind == nfp.TokenTypeSwitchArgument, kind == nfp.TokenTypeUnknown:
			s.unknown = true
		default:
			if s.after += words(token); kind == nfp.TokenTypePercent {
				s.scale.Mul(s.scale, big.NewRat(100, 1))
			}
		}
	}
	for range commas {
		s.scale.Quo(s.scale, big.NewRat(1000, 1))
	}
	if s.least, _ = strconv.Atoi(denominator); s.least > 0 {
		s.most = s.least
	} else {
		s.least, s.most = 1, int(math.Pow10(min(len(denominator), 4)))-1
	}
	if s.whole = strings.ReplaceAll(s.whole, "?", "#"); strings.Trim(s.whole, "#") == "" && s.exponent == "" && !s.fraction && s.whole != "" {
		s.whole = "#"
	}
	return s
}

func conditionOf(token nfp.Token) func(float64) bool {
	var operator string
	var bound float64
	for _, part := range token.Parts {
		if part.Token.TType == nfp.TokenTypeOperator {
			operator = part.Token.TValue
		} else {
			bound, _ = strconv.ParseFloat(part.Token.TValue, 64)
		}
	}
	return func(value float64) bool {
		return (value < bound && strings.Contains(operator, "<")) || (value == bound && strings.Contains(operator, "=")) || (value > bound && strings.Contains(operator, ">"))
	}
}
