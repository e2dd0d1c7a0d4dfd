// Package lexicon knows how interfaces are worded, without a model. It is the
// one place where text is cut into words and where words are listed.
//
// [Fold] and [Split] prepare text, [Has] and [Find] look for whole words, a
// [Class] names words that play one part, and a [Phrase] tells wordings that
// mean the same from those that only look alike. The lists are the text files
// beside this one, and are read on first use.
package lexicon

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Fold ignores case, Unicode form and width, and the kind of quote, dash and space.
func Fold(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		text = strings.Map(plainRune, cases.Fold().String(norm.NFKC.String(text)))
	}
	return strings.Join(strings.Fields(strings.ToLower(text)), " ")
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

// InWord reports whether a character can be part of a word.
func InWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) }

// standsAlone is for scripts without spaces, in which each character has to count as a word.
func standsAlone(r rune) bool {
	return r >= 0x0E00 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

// AtBoundary reports whether a byte offset of the text is outside every word.
func AtBoundary(text string, at int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[at:])
	return !InWord(before) || !InWord(after) || standsAlone(before) || standsAlone(after)
}

// HasDigit reports whether the text has a digit.
func HasDigit(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }

// A Word is one word of a folded text.
type Word struct {
	Text string
	// Joint is what stands between it and the word before.
	Joint string
}

// Split folds a text and cuts it into words.
func Split(text string) []Word {
	words, _ := scan(text)
	return words
}

// scan also returns what follows the last word.
func scan(text string) (words []Word, tail string) {
	open := false
	for _, r := range Fold(text) {
		switch {
		case !InWord(r):
			tail, open = tail+string(r), false
		case open && !standsAlone(r), unicode.IsMark(r) && tail == "" && len(words) > 0:
			words[len(words)-1].Text += string(r)
		default:
			words = append(words, Word{string(r), tail})
			tail, open = "", !standsAlone(r)
		}
	}
	return words, tail
}

// Join puts words together again.
func Join(words []Word) string {
	var b strings.Builder
	for i, w := range words {
		if i > 0 {
			b.WriteString(w.Joint)
		}
		b.WriteString(w.Text)
	}
	return b.String()
}

// splits reports whether a match may begin at words[i], or end before it: v1.1 is not part of v1.1.2.
func splits(words []Word, i int, atHyphens bool) bool {
	if i == 0 || i == len(words) {
		return true
	}
	switch words[i].Joint {
	case ".", "_", "'":
		return false
	case ",", "/", ":":
		return !HasDigit(words[i].Text) || !HasDigit(words[i-1].Text)
	case "-":
		return atHyphens && !HasDigit(words[i].Text) && !HasDigit(words[i-1].Text)
	}
	return true
}

// sameOrPlural reports whether two words are one, or one is the other's English plural.
func sameOrPlural(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	if a == b || utf8.RuneCountInString(a) < 3 || HasDigit(a) || a == "new" {
		return a == b
	}
	sibilant := strings.ContainsAny(a[len(a)-1:], "sxzho")
	return b == a+"s" || (sibilant && b == a+"es") || (strings.HasSuffix(a, "y") && b == a[:len(a)-1]+"ies")
}

// A Span is where some words were found among others.
type Span struct{ Start, End int }

// Find finds the wanted words side by side. Loosely, plurals count, and so do the parts of a hyphenated word.
func Find(words, wanted []Word, loosely bool) (Span, bool) {
	var joined string
	for _, w := range wanted {
		joined += w.Text
	}
	for start := range words {
		if len(wanted) == 0 || !splits(words, start, loosely) {
			continue
		}
		end := start + len(wanted)
		if end <= len(words) && splits(words, end, loosely) && slices.EqualFunc(words[start:end], wanted, func(a, b Word) bool {
			return a.Text == b.Text || (loosely && sameOrPlural(a.Text, b.Text))
		}) {
			return Span{start, end}, true
		}
		// "login" is "log in", and "email" is "e-mail"; but "1 2" is not "12".
		rest := joined
		for end = start; end < len(words) && rest != "" && !HasDigit(joined) && strings.HasPrefix(rest, words[end].Text); end++ {
			rest = rest[len(words[end].Text):]
		}
		if rest == "" && splits(words, end, loosely) {
			return Span{start, end}, true
		}
	}
	return Span{}, false
}

// FindSpread finds the wanted words in order with a word or two among them: "Add user" in "Add a new user".
func FindSpread(words, wanted []Word) (Span, bool) {
	if len(wanted) < 2 || slices.ContainsFunc(wanted, func(w Word) bool { return HasDigit(w.Text) }) {
		return Span{}, false
	}
	for start := range words {
		next, end := 0, start
		for ; end < len(words) && next < len(wanted) && end-start < len(wanted)+2; end++ {
			if sameOrPlural(words[end].Text, wanted[next].Text) && splits(words, end, true) && splits(words, end+1, true) {
				next++
			} else if next == 0 {
				break
			}
		}
		if next == len(wanted) {
			return Span{start, end}, true
		}
	}
	return Span{}, false
}

// Has reports whether the text has the words whole, side by side.
func Has(text, words string) bool {
	_, ok := Find(Split(text), Split(words), false)
	return ok
}
