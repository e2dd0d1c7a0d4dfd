package match

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Fold ignores case, Unicode form and width, and the kind of quote, dash and space.
func Fold(text string) string {
	if !isASCII(text) {
		text = strings.Map(plainRune, cases.Fold().String(norm.NFKC.String(text)))
	}
	return strings.Join(strings.Fields(strings.ToLower(text)), " ")
}

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

func plainRune(r rune) rune {
	switch {
	case unicode.In(r, unicode.Cf, unicode.Variation_Selector):
		return -1
	case unicode.Is(unicode.Pd, r), r == '−':
		return '-'
	case strings.ContainsRune("‘’ʼ", r):
		return '\''
	case strings.ContainsRune("“”", r):
		return '"'
	}
	return r
}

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
	text, part = Fold(text), Fold(part)
	if strings.Contains(text, part) {
		return true
	}
	// With other spacing it must stand on word boundaries: "to do next" does not say "done".
	for start := range text {
		if end, ok := spacedPrefix(text[start:], part); ok && atBoundary(text, start) && atBoundary(text, start+end) {
			return unspaced(text[start:start+end]) == unspaced(part) || Contains(text[start+end:], part)
		}
	}
	return false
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

func atBoundary(text string, at int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[at:])
	return !inWord(before) || !inWord(after) || standsAlone(before) || standsAlone(after)
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) }

// standsAlone is for scripts without spaces, in which each character has to count as a word.
func standsAlone(r rune) bool {
	return r >= 0x0E00 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer))
}
