package match

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/errand-gui/errand/internal/lexicon"
)

// Fold ignores case, Unicode form and width, and the kind of quote, dash and space.
func Fold(text string) string { return lexicon.Fold(text) }

// HasWords reports whether the text has the words whole, side by side.
func HasWords(text, words string) bool { return lexicon.Has(text, words) }

func isIcon(r rune) bool {
	return r >= utf8.RuneSelf && (unicode.In(r, unicode.So, unicode.Co, unicode.Sk, unicode.Sm) || strings.ContainsRune("‹›«»•·", r))
}

// bare is a name as rung 2 compares it, and the icons that were taken from it.
func bare(name string) (words, icons string) {
	folded := Fold(name)
	words = strings.Map(func(r rune) rune {
		if !isIcon(r) {
			return r
		}
		if !unicode.Is(unicode.Co, r) {
			icons += string(r)
		}
		return ' '
	}, folded)
	for trimmed := ""; trimmed != words; {
		trimmed = words
		words = strings.TrimLeft(strings.TrimRight(strings.TrimSuffix(words, "..."), " *:"), " *")
		for _, arrow := range []string{"+", ">", "<"} {
			words = strings.TrimSuffix(strings.TrimPrefix(words, arrow+" "), " "+arrow)
		}
	}
	if words == "" {
		return unspaced(folded), ""
	}
	return unspaced(words), icons
}

// unspaced drops spaces, but not one that keeps two numbers apart.
func unspaced(text string) string {
	var b strings.Builder
	var last rune
	for _, word := range strings.Fields(text) {
		if first, _ := utf8.DecodeRuneInString(word); unicode.IsDigit(first) && unicode.IsDigit(last) {
			b.WriteByte(' ')
		}
		b.WriteString(word)
		last, _ = utf8.DecodeLastRuneInString(word)
	}
	return b.String()
}

// Same reports whether two names are equal on rung 2.
func Same(a, b string) bool {
	wordsA, iconsA := bare(a)
	wordsB, iconsB := bare(b)
	// Icons are ignored unless both have one and they differ: 👍 is not 👎.
	return wordsA != "" && wordsA == wordsB && (iconsA == iconsB || iconsA == "" || iconsB == "")
}

// Contains reports whether the text contains the part, ignoring case and spacing.
func Contains(text, part string) bool {
	return strings.Contains(Fold(text), Fold(part)) || Says(text, part)
}

// Says is [Contains] for a part that neither begins nor ends inside a word or a number: "unsaved" does not say "saved".
func Says(text, part string) bool { return says(text, part, func(string) bool { return true }) }

// Affirms is [Says] for a part that no denial leads: "could not be saved" does not affirm "saved".
func Affirms(text, part string) bool {
	return says(text, part, func(before string) bool {
		clause := before[strings.LastIndexAny(before, ".,:;!?()\"")+1:]
		words := strings.Fields(clause)
		return !lexicon.Denial.Ends(strings.Join(words[max(0, len(words)-longestDenial):], " "))
	})
}

// longestDenial is in words.
const longestDenial = 3

func says(text, part string, mayFollow func(before string) bool) bool {
	text, part = Fold(text), Fold(part)
	for start := range text {
		length, ok := spacedPrefix(text[start:], part)
		if end := start + length; ok && mayBegin(text, start) && mayEnd(text, end) && unspaced(text[start:end]) == unspaced(part) && mayFollow(text[:start]) {
			return true
		}
	}
	return part == ""
}

var (
	// numberBegun ends a text that a digit would continue: 1.5, 1,250.
	numberBegun = regexp.MustCompile(`\d[.,]$`)
	numberRest  = regexp.MustCompile(`^[.,]\d`)
	// noCents leaves an amount as it is: 12.00 says 12.
	noCents = regexp.MustCompile(`^[.,]00?($|[^\d.,]|[.,]($|\D))`)
)

func isDigitAt(text string, at int) bool {
	return at >= 0 && at < len(text) && text[at] >= '0' && text[at] <= '9'
}

func mayBegin(text string, at int) bool {
	return lexicon.AtBoundary(text, at) && (!isDigitAt(text, at) || !numberBegun.MatchString(text[max(0, at-2):at]))
}

func mayEnd(text string, at int) bool {
	return lexicon.AtBoundary(text, at) && (!isDigitAt(text, at-1) || !numberRest.MatchString(text[at:]) || noCents.MatchString(text[at:]))
}

// spacedPrefix returns how much of the text spells the part, spaces aside.
func spacedPrefix(text, part string) (end int, ok bool) {
	for i := range len(part) {
		if part[i] == ' ' {
			continue
		}
		if end > 0 && end < len(text) && text[end] == ' ' {
			end++
		}
		if end == len(text) || text[end] != part[i] {
			return 0, false
		}
		end++
	}
	return end, true
}
