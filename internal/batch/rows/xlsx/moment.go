package xlsx

import (
	"fmt"
	"math"
	"regexp"
	"strings"
	"time"
)

// A moment is the parts of a date and time that a format shows. They are written in ISO form, which is what fill takes.
type moment struct {
	date, clock, seconds, elapsed bool
	// decimals counts those of a second.
	decimals int
}

func (m moment) any() bool { return m.date || m.clock || m.elapsed }

var elapsedTime = regexp.MustCompile(`^\[(h+|m+|s+)\]$`)

func momentOf(tokens []string) (m moment) {
	var letters string
	for _, token := range tokens {
		switch token = strings.ToLower(token); {
		case elapsedTime.MatchString(token):
			m.elapsed, letters = true, letters+token[1:2]
		case isLetter(token) && strings.Contains("ymdhsebg", token):
			letters += token
		case token == "0" && strings.HasSuffix(letters, "s"):
			m.decimals = min(m.decimals+1, 3)
		case isPlaceholder(token), token == "general": // the letters are a unit that lacks its quotes
			return moment{}
		}
	}
	if !strings.ContainsAny(letters, "ymdhs") { // those of an era alone are a word, such as BOOLEAN
		return moment{}
	}
	m.seconds = strings.Contains(letters, "s")
	m.clock = m.seconds || strings.Contains(letters, "h")
	m.date = strings.ContainsAny(letters, "ydebg") || (!m.clock && !m.elapsed && letters != "")
	return m
}

// show spells a count of days.
func (m moment) show(days float64, from1904 bool) Cell {
	const day, lastDay = 24 * 60 * 60, 2958465
	if days < 0 || days >= lastDay+1 {
		return Cell{Fault: "is formatted as a date or time, and is not one; change its format"}
	}
	unit := int64(math.Pow10(m.decimals))
	ticks := int64(math.Round(days * day * float64(unit)))
	seconds := ticks / unit
	clock := func(seconds int64) string {
		text := fmt.Sprintf("%02d:%02d", seconds/3600, seconds/60%60)
		if m.seconds {
			text += fmt.Sprintf(":%02d", seconds%60)
		}
		if ticks%unit != 0 {
			text += fmt.Sprintf(".%0*d", m.decimals, ticks%unit)
		}
		return text
	}
	epoch := time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC)
	switch {
	case m.elapsed:
		return Cell{Text: clock(seconds)}
	case !m.date:
		return Cell{Text: clock(seconds % day)}
	case from1904:
		epoch = time.Date(1904, time.January, 1, 0, 0, 0, 0, time.UTC)
	case days < 1:
		return Cell{Fault: "is formatted as a date, and holds no day; change its format"}
	case days < 60: // Excel counts a 29 February 1900
		epoch = epoch.AddDate(0, 0, 1)
	}
	text := epoch.AddDate(0, 0, int(seconds/day)).Format(time.DateOnly)
	if m.clock {
		text += "T" + clock(seconds%day)
	}
	return Cell{Text: text}
}
