package match

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/errand-gui/errand/internal/ui"
)

// Holds reports whether what a field holds is the wanted value, allowing for a
// mask's own punctuation, but not for anything that changes its meaning.
func Holds(kind ui.FieldKind, held, wanted string) bool {
	held, wanted = strings.ReplaceAll(held, "\r\n", "\n"), strings.ReplaceAll(wanted, "\r\n", "\n")
	switch {
	case held == wanted:
		return true
	case kind == ui.RichField:
		return slices.Equal(lines(held), lines(wanted))
	case kind == ui.EditorField:
		return false
	case kind == ui.StepField, kind == ui.SetField:
		return sameNumber(held, wanted) || strings.EqualFold(held, strings.Replace(wanted, " ", "T", 1)) || held+":00" == wanted || held == wanted+":00"
	case strings.Contains(wanted, "\n"):
		return strings.TrimSpace(held) == strings.TrimSpace(wanted)
	}
	return masked(held, wanted)
}

// lines are those of rich text, which shows empty lines and runs of spaces in its own way.
func lines(text string) (all []string) {
	for line := range strings.Lines(strings.NewReplacer("\u00a0", " ", "\u200b", "", "\ufeff", "").Replace(text)) {
		if line = strings.TrimRight(line, " \t\n"); line != "" {
			all = append(all, line)
		}
	}
	return all
}

func sameNumber(a, b string) bool {
	x, errA := strconv.ParseFloat(a, 64)
	y, errB := strconv.ParseFloat(b, 64)
	return errA == nil && errB == nil && x == y
}

// amount is a number with a decimal part, perhaps with a currency sign and groups of thousands.
var amount = regexp.MustCompile(`^[^\pL\pN]*(\d+|\d{1,3}(?:[,. ']\d{3})+)[.,](\d{1,2})[^\pL\pN]*$`)

func masked(held, wanted string) bool {
	letters := func(text string) string {
		return strings.Map(func(r rune) rune {
			if inWord(r) {
				return r
			}
			return -1
		}, text)
	}
	if strings.HasPrefix(strings.TrimSpace(held), "-") != strings.HasPrefix(strings.TrimSpace(wanted), "-") {
		return false
	}
	// 1234 must not become 12.34, though 5 may become 5.00. Groups such as 123.456.789-00 are no amount.
	if parts := amount.FindStringSubmatch(held); parts != nil && (strings.Count(held, ".") <= 1 || strings.Contains(held, ",")) {
		number := letters(parts[1]) + "." + parts[2]
		return sameNumber(number, strings.TrimPrefix(strings.TrimSpace(wanted), "-")) || strings.Trim(held, " \u00a0$€£¥%") == wanted
	}
	if letters(held) != letters(wanted) {
		return false
	}
	// It may add punctuation and change separators, but not lose a point or an @.
	rest := held
	for _, r := range wanted {
		if strings.ContainsRune(" -()/", r) && hasDigit(wanted) || r == ' ' && strings.TrimSpace(wanted) == held {
			continue
		}
		at := strings.IndexRune(rest, r)
		if at < 0 {
			return false
		}
		rest = rest[at+len(string(r)):]
	}
	return true
}
