package value

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/errand-gui/errand/internal/lexicon"
)

// A Moment is a date, a time of day, or both.
type Moment struct {
	time.Time
	HasDate, HasTime bool
}

var (
	clock = regexp.MustCompile(`(?:^|[ t,])(?:at |um )?(\d\d?)(?::(\d\d)(?::(\d\d))? ?(?:([ap])\.? ?m\b\.?|uhr|h\b)?| ?([ap])\.?m\b\.?)`)
	piece = regexp.MustCompile(`\d+|\pL+`)
)

// Moments lists the ways to read a text as a date or a time: two if its day and month could change places, day first.
func Moments(text string) (all []Moment) {
	text = lexicon.Fold(text)
	var since time.Duration
	at := clock.FindStringSubmatch(text)
	if at != nil {
		hour, half := number(at[1]), at[4]+at[5]
		if hour > 23 || number(at[2]) > 59 || number(at[3]) > 59 || (half != "" && hour > 12) {
			return nil
		}
		if half != "" {
			hour = hour%12 + map[string]int{"p": 12}[half]
		}
		since = time.Duration(hour*3600+number(at[2])*60+number(at[3])) * time.Second
		if text = strings.Replace(text, at[0], " ", 1); strings.TrimSpace(text) == "" {
			return []Moment{{Time: time.Time{}.Add(since), HasTime: true}}
		}
	}
	for _, date := range dates(text) {
		all = append(all, Moment{date.Add(since), true, at != nil})
	}
	return all
}

func number(digits string) int {
	n, _ := strconv.Atoi(digits) // none counts as 0
	return n
}

// dates reads three numbers, or two and a month's name. Other words, such as a weekday, are passed over.
func dates(text string) (all []time.Time) {
	var numbers []string
	month := 0
	for _, each := range piece.FindAllString(text, -1) {
		if unicode.IsDigit(rune(each[0])) {
			numbers = append(numbers, each)
		} else if named := lexicon.Month(each); named != 0 {
			month = named // the last, as "mar" is a weekday too
		}
	}
	add := func(year string, month int, day string) {
		y := number(year)
		if len(year) == 2 {
			y += 2000
		}
		date := time.Date(y, time.Month(month), number(day), 0, 0, 0, 0, time.UTC)
		if (len(year) == 2 || len(year) == 4) && len(day) <= 2 && int(date.Month()) == month && date.Day() == number(day) && !slices.Contains(all, date) {
			all = append(all, date)
		}
	}
	switch {
	case month != 0 && len(numbers) == 2 && len(numbers[0]) == 4:
		add(numbers[0], month, numbers[1])
	case month != 0 && len(numbers) == 2:
		add(numbers[1], month, numbers[0])
	case len(numbers) != 3 || len(numbers[1]) > 2:
	case len(numbers[0]) == 4:
		add(numbers[0], number(numbers[1]), numbers[2])
	case len(numbers[0]) <= 2:
		add(numbers[2], number(numbers[1]), numbers[0])
		add(numbers[2], number(numbers[0]), numbers[1])
	}
	return all
}

// otherWord is longer than those that join the parts of a date, such as "de" and "th".
var otherWord = regexp.MustCompile(`\pL{4,}`)

// sameMoment reports whether two texts are one date or time in two forms.
func sameMoment(held, wanted string) bool {
	h, w := Moments(held), Moments(wanted)
	// Words in the caller's text that are no month may matter, as in "due 1/2/2027, urgent".
	if slices.ContainsFunc(otherWord.FindAllString(wanted, -1), func(word string) bool { return lexicon.Month(word) == 0 }) {
		return false
	}
	if len(h) == 2 && len(w) == 2 {
		return h[0] == w[0] // 1/2 is not 2/1
	}
	return slices.ContainsFunc(h, func(m Moment) bool {
		return slices.ContainsFunc(w, func(other Moment) bool { return m.Equal(other.Time) && m.HasDate == other.HasDate })
	})
}

// MonthIn returns the first month that a text names, or 0.
func MonthIn(text string) time.Month {
	if at := numberedMonth.FindStringSubmatch(text); at != nil {
		return time.Month(number(at[1]))
	}
	for _, each := range piece.FindAllString(text, -1) {
		if month := lexicon.Month(each); month != 0 {
			return time.Month(month)
		}
	}
	return 0
}

var (
	numberedMonth = regexp.MustCompile(`\b(1[0-2]|0?[1-9]) ?[月월]`)
	rangeMark     = regexp.MustCompile(`\s+(?:to|bis|[-–—~→])\s+`)
)

// Ends returns the two ends of a range, or a text that is none by itself.
func Ends(text string) []string { return rangeMark.Split(text, 2) }

var dateHint = regexp.MustCompile(`(?i)\b(dd|tt|jj|mm|yyyy|jjjj|aaaa)([-./])(dd|tt|jj|mm)[-./](dd|mm|yyyy|jjjj|aaaa)\b`)

// AsHinted writes an ISO date in the form that a hint such as dd/mm/yyyy asks for. Any other text stays as it is.
func AsHinted(text, hint string) string {
	date, err := time.Parse(time.DateOnly, text)
	form := dateHint.FindString(hint)
	if err != nil || form == "" {
		return text
	}
	return date.Format(strings.NewReplacer("yyyy", "2006", "jjjj", "2006", "aaaa", "2006", "mm", "01", "dd", "02", "tt", "02", "jj", "02").Replace(strings.ToLower(form)))
}
