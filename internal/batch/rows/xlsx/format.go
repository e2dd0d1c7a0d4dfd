package xlsx

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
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
	// whole has the tokens from the first placeholder of the whole digits to their last. The other parts have only placeholders.
	whole                      []string
	decimals, e, exponent      string
	gap, over, under           string // of a fraction
	point, grouped             bool
	percents, thousands        int
	moment                     moment
	general, unknown, fraction bool
}

// formatToken is the grammar of a format's code. excelize's tokenizer takes the digits and signs within quotes for placeholders.
var formatToken = regexp.MustCompile(`(?is)"[^"]*"?|[\\_*].|\[[^\]]*\]|general|e[+-]|am/pm|a/p|.`)

func parseFormat(code string) format {
	f, each := format{code: code}, [][]string{nil}
	for _, token := range formatToken.FindAllString(code, -1) {
		if token == ";" {
			each = append(each, nil)
		} else {
			each[len(each)-1] = append(each[len(each)-1], token)
		}
	}
	for i, tokens := range each {
		if i < 3 && !slices.Contains(tokens, "@") {
			f.sections = append(f.sections, parseSection(tokens))
			continue
		}
		f.text = []string{""}
		for _, token := range tokens {
			if token == "@" || strings.EqualFold(token, "general") {
				f.text = append(f.text, "")
			} else {
				f.text[len(f.text)-1] += words(token)
			}
		}
	}
	if len(f.sections) == 0 || code == "" {
		f.sections = []section{{general: true}}
	}
	return f
}

// sectionFor also says whether the number needs a minus sign in front. Only Excel puts one before a later section.
func (f format) sectionFor(value float64, excel bool) (_ section, signed bool) {
	for i, s := range f.sections {
		negative := value < 0 && (i == 0 || excel)
		switch last := i == len(f.sections)-1; {
		case s.holds != nil && !s.holds(value):
		case s.holds != nil:
			return s, negative && s.holds(math.SmallestNonzeroFloat64)
		case i == 0 && (last || value > 0 || (value == 0 && len(f.sections) == 2)):
			return s, negative
		case i == 1 && (last || value < 0), i == 2:
			return s, negative && (i == 2 || (last && f.sections[0].holds != nil))
		}
	}
	return section{unknown: true}, false
}

// addsWordsTo reports whether the section puts something round a number, such as a sign or brackets, that the other does not.
func (s section) addsWordsTo(other section) bool {
	return strings.Trim(s.before+s.after, other.before+other.after+" ") != ""
}

var (
	currency = regexp.MustCompile(`^\[\$([^\]-]*)`)
	colour   = regexp.MustCompile(`(?i)^\[(black|blue|cyan|green|magenta|red|white|yellow|colou?r ?\d+)\]$`)
	// Programs differ on whether a language without a currency changes the separators and the digits.
	language  = regexp.MustCompile(`^\[\$-`)
	english   = regexp.MustCompile(`(?i)^\[\$-([[:xdigit:]]{1,2}09|en-[a-z]+)\]$`)
	condition = regexp.MustCompile(`^\[([<>=]+) *([^\]]+)\]$`)
)

// words is the text that a token stands for, whatever the number.
func words(token string) string {
	switch rest := token[1:]; {
	case rest == "":
		return token
	case token[0] == '"':
		return strings.TrimSuffix(rest, `"`)
	case token[0] == '\\':
		return rest
	case token[0] == '_' && strings.Contains(" ()-.,:;!'", rest): // a gap as wide as that character
		return " "
	case token[0] == '_':
		return "  "
	case currency.MatchString(token):
		return currency.FindStringSubmatch(token)[1]
	case token[0] == '*', token[0] == '[':
		return ""
	}
	return token
}

func isPlaceholder(token string) bool { return token == "0" || token == "#" || token == "?" }

func isLetter(token string) bool {
	return len(token) == 1 && 'a' <= token[0]|0x20 && token[0]|0x20 <= 'z'
}

func parseSection(tokens []string) section {
	s := section{moment: momentOf(tokens)}
	// s.after holds the words since the last placeholder, and s.thousands the commas.
	for _, token := range tokens {
		switch begun := s.whole != nil || s.point || s.general; {
		case s.fraction && s.after == "" && len(token) == 1 && strings.Contains("0123456789#?", token):
			s.under += token
		case isPlaceholder(token):
			s.place(token, begun)
		case strings.EqualFold(token, "general") && !begun:
			s.before, s.after, s.general = s.after, "", true
		case token == "," && begun && s.after == "":
			s.thousands++
		case token == "." && !begun:
			s.before, s.after, s.point = s.after, "", true
		case token == "." && !s.point && s.after == "":
			s.point = true
		case strings.EqualFold(token, "e+"), strings.EqualFold(token, "e-"):
			s.e = token
		case token == "/" && s.whole != nil && s.after == "" && !s.point && !s.fraction:
			s.beginDenominator()
		case condition.MatchString(token):
			s.holds = conditionOf(condition.FindStringSubmatch(token))
		case language.MatchString(token) && !english.MatchString(token):
			s.unknown = true
		case isLetter(token), strings.EqualFold(token, "general"), token[0] == '[' && !colour.MatchString(token) && !currency.MatchString(token):
			s.unknown = true
		default:
			if s.after += words(token); token == "%" {
				s.percents++
			}
		}
	}
	s.unknown = s.unknown || (s.fraction && s.under == "") || (s.e != "" && s.exponent == "") || s.percents > 1
	return s
}

// place adds a placeholder to the part that the section has got to.
func (s *section) place(token string, begun bool) {
	switch {
	case !begun:
		s.before, s.whole = s.after, []string{token}
	case s.general, s.fraction, s.after != "" && (s.point || s.e != ""):
		s.unknown = true
	case s.e != "":
		s.exponent += token
	case s.point:
		s.decimals += token
	case s.after != "":
		s.whole = append(s.whole, `"`+s.after+`"`, token)
	default:
		s.whole, s.grouped = append(s.whole, token), s.grouped || s.thousands > 0
		s.thousands = 0
	}
	s.after = ""
}

// beginDenominator takes the latest placeholders for a numerator.
func (s *section) beginDenominator() {
	for s.fraction = true; len(s.whole) > 0; {
		last := s.whole[len(s.whole)-1]
		if s.whole = s.whole[:len(s.whole)-1]; !isPlaceholder(last) {
			s.gap = words(last)
			return
		}
		s.over = last + s.over
	}
}

func conditionOf(parts []string) func(float64) bool {
	operator := parts[1]
	bound, _ := strconv.ParseFloat(strings.TrimSpace(parts[2]), 64) // a spreadsheet takes no other text
	return func(value float64) bool {
		return (value < bound && strings.Contains(operator, "<")) || (value == bound && strings.Contains(operator, "=")) || (value > bound && strings.Contains(operator, ">"))
	}
}
