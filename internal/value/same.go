// Package value reads numbers, dates and times as people write them, and
// decides whether a field that rewrote a text has kept its meaning.
//
// When a text can be read in two ways that matter, the answer is no, or undecided.
package value

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/errand-gui/errand/internal/lexicon"
)

// Same reports whether what a field made of a text means the same. Language is that of its page, or empty.
func Same(held, wanted, language string) bool {
	held, wanted = lexicon.Fold(held), lexicon.Fold(wanted)
	switch {
	case held == wanted:
		return true
	case held == "" || wanted == "":
		return false
	case !lexicon.HasDigit(wanted):
		return sameWords(held, wanted)
	case SameNumber(held, wanted, language), sameMoment(held, wanted):
		return true
	}
	if a, isAmount := readAmount(held, language); isAmount && (!a.mayBeCode() || a.readings[0].Sign() < 0) {
		return false // 1234 must not become 12.34
	}
	return samePhone(held, wanted) || sameCode(held, wanted)
}

// sameWords allows added signs and a scheme, but not the loss of a space, a point or an @.
func sameWords(held, wanted string) bool {
	if _, rest, ok := strings.Cut(held, "://"); ok && !strings.Contains(wanted, "://") {
		held = rest
	}
	rest := held
	for _, r := range wanted {
		var found bool
		if _, rest, found = strings.Cut(rest, string(r)); !found {
			return false
		}
	}
	return bare(held) == bare(wanted)
}

// bare keeps only letters and digits.
func bare(text string) string {
	return strings.Map(func(r rune) rune {
		if lexicon.InWord(r) {
			return r
		}
		return -1
	}, text)
}

const (
	// shortestCode is how many characters a phone, card or account number has at least. Its spaces and dashes mean nothing.
	shortestCode = 7
	codeSigns    = " -()"
)

var digitRun = regexp.MustCompile(`\d+`)

// sameCode allows a mask's punctuation around digits, as long as numbers that were apart are not regrouped.
func sameCode(held, wanted string) bool {
	if strings.HasPrefix(held, "-") != strings.HasPrefix(wanted, "-") {
		return false
	}
	groups, wantedGroups := digitRun.FindAllString(held, -1), digitRun.FindAllString(wanted, -1)
	unspaced := func(text string) string {
		return strings.Map(func(r rune) rune {
			if strings.ContainsRune(codeSigns, r) {
				return -1
			}
			return r
		}, text)
	}
	switch {
	case slices.Equal(groups, wantedGroups):
	case len(bare(wanted)) >= shortestCode && len(Moments(wanted)) == 0 && !strings.ContainsAny(unspaced(wanted), ".,/:"):
	case bare(wanted) == wanted && len(wanted) > 2: // 1227 may become 12/27, but 34 is not 3/4
	default:
		return false
	}
	return sameWords(held, unspaced(wanted)) || (len(groups) > 2 && bare(held) == bare(wanted) && !strings.ContainsFunc(wanted, unicode.IsLetter))
}

var phone = regexp.MustCompile(`^\+?[\d ().-]+$`)

// samePhone allows a country's code in front of a national number.
func samePhone(held, wanted string) bool {
	code, ok := strings.CutSuffix(bare(held), strings.TrimPrefix(bare(wanted), "0"))
	return ok && len(code) <= 3 && len(bare(wanted)) > shortestCode && phone.MatchString(held) && phone.MatchString(wanted) &&
		strings.HasPrefix(held, "+") && !strings.HasPrefix(wanted, "+")
}
