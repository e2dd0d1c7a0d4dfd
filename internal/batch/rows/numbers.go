package rows

import (
	"fmt"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// A numberFormat is as much of a cell's format as changes what its number
// means. Currency signs and thousands separators are left out, and dates and
// times are written in ISO form, which is what fill takes.
type numberFormat struct {
	date, clock, seconds, elapsed bool
	percent                       bool
	// least and most count the decimals; both are zero, and fixed is not set, for General.
	fixed       bool
	least, most int
	// digits is the least number of whole digits, and mask a pattern such as 000-00-0000.
	digits int
	mask   string
}

func builtInFormat(id int) string {
	switch {
	case id >= 14 && id <= 17, id >= 27 && id <= 31, id >= 34 && id <= 36, id >= 50 && id <= 58:
		return "yyyy-mm-dd"
	case id == 18, id == 20, id == 32:
		return "h:mm"
	case id == 19, id == 21, id == 33, id == 45, id == 47:
		return "h:mm:ss"
	}
	return map[int]string{1: "0", 2: "0.00", 3: "0", 4: "0.00", 9: "0%", 10: "0.00%", 22: "yyyy-mm-dd h:mm", 46: "[h]:mm:ss"}[id]
}

var (
	// decoration is literal text, padding, colours and locales.
	decoration = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]]*\]|general|am/pm|a/p`)
	elapsed    = regexp.MustCompile(`\[(h+|m+|s+)\]`)
	condition  = regexp.MustCompile(`\[[^\]]*\]|["\\]`)
	digitMask  = regexp.MustCompile(`^[A-Z]*[-+() ]*0[-0() ]*0$`)
	decimal    = regexp.MustCompile(`([#0,]*0|#[#,]*)(?:\.(0*)([#?]*))?`)
)

func parseFormat(code string) (f numberFormat) {
	lower := strings.ToLower(code)
	bare, _, _ := strings.Cut(decoration.ReplaceAllString(lower, ""), ";")
	f.elapsed, f.seconds = elapsed.MatchString(lower), strings.Contains(bare, "s")
	f.clock = f.seconds || strings.Contains(bare, "h")
	f.date = strings.ContainsAny(bare, "yd") || (!f.clock && !f.elapsed && strings.Contains(bare, "m"))
	f.percent = strings.Contains(bare, "%")
	if mask := condition.ReplaceAllString(code, ""); digitMask.MatchString(mask) {
		f.mask = mask
	}
	if m := decimal.FindStringSubmatch(bare); m != nil && !strings.ContainsAny(bare, "e/") {
		f.fixed, f.digits, f.least, f.most = true, strings.Count(m[1], "0"), len(m[2]), len(m[2])+len(m[3])
	}
	return f
}

// apply spells a stored number, or says why that cannot be done.
func (f numberFormat) apply(stored string, from1904 bool) (text, fault string) {
	value, err := strconv.ParseFloat(stored, 64)
	switch {
	case err != nil || math.IsNaN(value) || math.IsInf(value, 0):
		return stored, ""
	case f.date || f.clock || f.elapsed:
		return f.moment(value, from1904)
	case math.Abs(value) >= 1e15:
		return stored, "is a number of more than 15 digits, of which a spreadsheet keeps only 15; format the column as text, and enter it again"
	}
	// Fifteen digits are all that a spreadsheet shows; the rest is the noise of binary fractions.
	exact, _ := new(big.Rat).SetString(strconv.FormatFloat(value, 'e', 14, 64))
	suffix := ""
	if f.percent {
		exact, suffix = exact.Mul(exact, big.NewRat(100, 1)), "%"
	}
	decimals, _ := exact.FloatPrec()
	if f.fixed {
		decimals = min(max(decimals, f.least), f.most)
	}
	text, negative := strings.CutPrefix(exact.FloatString(decimals), "-")
	whole, _, _ := strings.Cut(text, ".")
	if f.mask != "" && !negative {
		return masked(whole, f.mask), ""
	}
	text = strings.Repeat("0", max(0, f.digits-len(whole))) + text + suffix
	if negative {
		text = "-" + text
	}
	return text, ""
}

// masked puts digits in place of a mask's zeros, from the right. The first zero takes all that are left.
func masked(digits, mask string) string {
	out, first := []byte(mask), strings.IndexByte(mask, '0')
	for i := len(out) - 1; i >= first && digits != ""; i-- {
		if out[i] == '0' {
			out[i], digits = digits[len(digits)-1], digits[:len(digits)-1]
		}
	}
	return string(out[:first]) + digits + string(out[first:])
}

// moment spells a count of days as a date, a time or both.
func (f numberFormat) moment(days float64, from1904 bool) (text, fault string) {
	const day, lastDay = 24 * 60 * 60, 2958465
	if days < 0 || days >= lastDay+1 {
		return "", "is formatted as a date or time, and is not one; change its format"
	}
	seconds := int(math.Round(days * day))
	clock := func(seconds int) string {
		if f.seconds {
			return fmt.Sprintf("%02d:%02d:%02d", seconds/3600, seconds/60%60, seconds%60)
		}
		return fmt.Sprintf("%02d:%02d", seconds/3600, seconds/60%60)
	}
	epoch := time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC)
	switch {
	case f.elapsed:
		return clock(seconds), ""
	case !f.date:
		return clock(seconds % day), ""
	case from1904:
		epoch = time.Date(1904, time.January, 1, 0, 0, 0, 0, time.UTC)
	case days < 60: // Excel counts a 29 February 1900
		epoch = epoch.AddDate(0, 0, 1)
	}
	if text = epoch.AddDate(0, 0, seconds/day).Format(time.DateOnly); f.clock {
		text += "T" + clock(seconds%day)
	}
	return text, ""
}
