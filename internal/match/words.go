package match

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

type word struct {
	text string
	// joint is what stands between it and the word before.
	joint string
}

func wordsOf(text string) []word {
	var words []word
	joint, open := "", false
	for _, r := range Fold(text) {
		switch {
		case !inWord(r):
			joint, open = joint+string(r), false
		case open && !standsAlone(r), unicode.IsMark(r) && joint == "" && len(words) > 0:
			words[len(words)-1].text += string(r)
		default:
			words = append(words, word{string(r), joint})
			joint, open = "", !standsAlone(r)
		}
	}
	return words
}

// splits reports whether a match may begin at words[i], or end before it: v1.1 is not part of v1.1.2.
func splits(words []word, i int, atHyphens bool) bool {
	if i == 0 || i == len(words) {
		return true
	}
	switch words[i].joint {
	case ".", "_", "'":
		return false
	case ",":
		return !hasDigit(words[i].text) || !hasDigit(words[i-1].text)
	case "-":
		return atHyphens && !hasDigit(words[i].text) && !hasDigit(words[i-1].text)
	}
	return true
}

func hasDigit(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }

func sameOrPlural(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	if a == b || utf8.RuneCountInString(a) < 3 || hasDigit(a) || a == "new" {
		return a == b
	}
	sibilant := strings.ContainsAny(a[len(a)-1:], "sxzho")
	return b == a+"s" || (sibilant && b == a+"es") || (strings.HasSuffix(a, "y") && b == a[:len(a)-1]+"ies")
}

// A span is where some words were found among others.
type span struct{ start, end int }

// findRun finds the wanted words side by side. Loosely, plurals count, and so do the parts of a hyphenated word.
func findRun(words, wanted []word, loosely bool) (span, bool) {
	var joined string
	for _, w := range wanted {
		joined += w.text
	}
	for start := range words {
		if len(wanted) == 0 || !splits(words, start, loosely) {
			continue
		}
		end := start + len(wanted)
		if end <= len(words) && splits(words, end, loosely) && slices.EqualFunc(words[start:end], wanted, func(a, b word) bool {
			return a.text == b.text || (loosely && sameOrPlural(a.text, b.text))
		}) {
			return span{start, end}, true
		}
		// "login" is "log in", and "email" is "e-mail"; but "1 2" is not "12".
		rest := joined
		for end = start; end < len(words) && rest != "" && !hasDigit(joined) && strings.HasPrefix(rest, words[end].text); end++ {
			rest = rest[len(words[end].text):]
		}
		if rest == "" && splits(words, end, loosely) {
			return span{start, end}, true
		}
	}
	return span{}, false
}

// findSpread finds the wanted words in order with a word or two among them: "Add user" in "Add a new user".
func findSpread(words, wanted []word) (span, bool) {
	if len(wanted) < 2 || slices.ContainsFunc(wanted, func(w word) bool { return hasDigit(w.text) }) {
		return span{}, false
	}
	for start := range words {
		next, end := 0, start
		for ; end < len(words) && next < len(wanted) && end-start < len(wanted)+2; end++ {
			if sameOrPlural(words[end].text, wanted[next].text) && splits(words, end, true) && splits(words, end+1, true) {
				next++
			} else if next == 0 {
				break
			}
		}
		if next == len(wanted) {
			return span{start, end}, true
		}
	}
	return span{}, false
}

var (
	negations = strings.Fields("not t dont never no without non nicht nie kein keine keinen ohne sin nunca ne pas sans não sem senza không đừng chưa 不 别 勿 未 非 无 無")
	// For a checkbox these turn the meaning round, too.
	inversions = strings.Fields("disable block hide mute stop skip off exclude deactivate")
)

// negated reports whether the name says the opposite of the words found in it.
func negated(words, wanted []word, found span, toggle bool) bool {
	start := found.start
	for start > 0 && !strings.ContainsAny(words[start].joint, ",;.!?:(、。") {
		start--
	}
	for i := start; i < found.end; i++ {
		text := words[i].text
		negation := slices.Contains(negations, text) && (text != "t" || words[i].joint == "'")
		if (negation || (toggle && slices.Contains(inversions, text))) && !slices.ContainsFunc(wanted, func(w word) bool { return w.text == text }) {
			return true
		}
	}
	var after string
	for _, w := range words[found.end:min(len(words), found.end+5)] {
		after += w.text
	}
	return slices.ContainsFunc([]string{"しない", "しません", "せず", "ない", "nicht"}, func(ending string) bool { return strings.HasPrefix(after, ending) })
}

// HasWords reports whether the text has the words whole, side by side.
func HasWords(text, words string) bool {
	_, ok := findRun(wordsOf(text), wordsOf(words), false)
	return ok
}

// A Fit is how well a name fits the caller's words; lower is better, and zero is not at all.
type Fit int

// The fits, best first.
const (
	Exact   Fit = iota + 1 // rung 1
	Folded                 // rung 2
	Caption                // rung 2, by the words beside a field
	Words                  // rung 3
	Spread                 // rung 3, with other words between
)

// Rung is the ladder's rung for the fit.
func (f Fit) Rung() int { return [...]int{0, 1, 2, 2, 3, 3}[f] }

func fitOf(name, wanted string, toggle bool) Fit {
	switch {
	case name == "":
		return 0
	case name == strings.TrimSpace(wanted):
		return Exact
	case Same(name, wanted):
		return Folded
	}
	words, want := wordsOf(name), wordsOf(wanted)
	fit := Words
	found, ok := findRun(words, want, true)
	if !ok {
		fit = Spread
		found, ok = findSpread(words, want)
	}
	_, nameIcons := bare(name)
	_, wantedIcons := bare(wanted)
	if !ok || negated(words, want, found, toggle) || (wantedIcons != "" && nameIcons != "" && !strings.Contains(nameIcons, wantedIcons)) {
		return 0
	}
	return fit
}

// better returns the better of two fits.
func better(a, b Fit) Fit {
	if a == 0 || (b != 0 && b < a) {
		return b
	}
	return a
}

// Among returns the labels that fit best, by index.
func Among(labels []string, wanted string) (found []int, best Fit) {
	for i, label := range labels {
		switch fit := fitOf(label, wanted, false); {
		case fit == 0:
		case fit == best:
			found = append(found, i)
		case better(best, fit) == fit:
			found, best = []int{i}, fit
		}
	}
	return found, best
}
