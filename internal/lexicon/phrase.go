package lexicon

import (
	"slices"
	"strings"
)

// A Phrase is a request or a control's name, read once to be compared often.
type Phrase struct {
	words        []string
	terms        []term
	sides, harms []place
	negative     bool
}

// Read reads a phrase.
func Read(text string) Phrase { return phraseOf(stems(text)) }

func phraseOf(words []string) Phrase {
	has := func(c Class) bool { return len(lists().classes[c].find(words)) > 0 }
	return Phrase{
		words:    words,
		terms:    terms(words),
		sides:    lists().opposites.find(words),
		harms:    lists().harmful.find(words),
		negative: has(Negation) || has(LateNegation) || has(Undoing) || slices.ContainsFunc(words, undoes),
	}
}

// undoes reports a word such as "unpin", but not "under" or "unit".
func undoes(word string) bool {
	rest, ok := strings.CutPrefix(word, "un")
	return ok && len(rest) > 2 && !slices.ContainsFunc(
		[]string{"der", "it", "til", "ique", "ivers", "ion", "ter", "ser"},
		func(start string) bool { return strings.HasPrefix(rest, start) })
}

// Opposes reports whether the two are on different sides of a contrast:
// import and export, pin and unpin.
func (p Phrase) Opposes(other Phrase) bool {
	return slices.ContainsFunc(p.sides, func(s place) bool { return p.against(other, s.line) }) ||
		p.reverses(other) || other.reverses(p)
}

// against reports whether both take a side on a line, and never the same one.
func (p Phrase) against(other Phrase, line int) bool {
	return onLine(other.sides, line) &&
		!slices.ContainsFunc(p.sides, func(s place) bool { return s.line == line && slices.Contains(other.sides, s) })
}

func (p Phrase) reverses(other Phrase) bool {
	for _, word := range p.words {
		for _, prefix := range []string{"un", "dis", "de", "des", "non"} {
			rest, ok := strings.CutPrefix(word, prefix)
			if ok && len(rest) > 2 && slices.Contains(other.words, rest) && !slices.Contains(other.words, word) {
				return true
			}
		}
	}
	return false
}

func onLine(places []place, line int) bool {
	return slices.ContainsFunc(places, func(p place) bool { return p.line == line })
}

// Means reports whether the two say the same, by the vocabulary.
func (p Phrase) Means(other Phrase) bool { return len(p.terms) > 0 && sameTerms(p.terms, other.terms) }

// Within reports whether other says p among other things. A listed wording is not
// taken apart: "postcode" is within "ZIP or postal code", but "address" is not within "Email address".
func (p Phrase) Within(other Phrase) bool {
	for end := len(p.terms); end > 0 && end <= len(other.terms); end++ {
		if slices.EqualFunc(p.terms, other.terms[end-len(p.terms):end], term.same) {
			return true
		}
	}
	return false
}

// Negates reports whether only one of the two is negative: save, don't save.
func (p Phrase) Negates(other Phrase) bool { return p.negative != other.negative }

// Outdoes reports whether p names a harm that the request does not ask for.
func (p Phrase) Outdoes(request Phrase) bool {
	return slices.ContainsFunc(p.harms, func(h place) bool { return !onLine(request.harms, h.line) })
}

// Harmful reports whether p names any harm.
func (p Phrase) Harmful() bool { return len(p.harms) > 0 }

// Mirrors reports whether the two are a pair, such as "Zoom in" and "Zoom out":
// opposed, and either single words or with a word in common.
func (p Phrase) Mirrors(other Phrase) bool {
	alike := len(p.words) == 1 && len(other.words) == 1 ||
		slices.ContainsFunc(p.words, func(w string) bool { return slices.Contains(other.words, w) })
	return alike && p.Opposes(other)
}

// Settles reports whether the request p is opposed to just one of a pair.
// "Turn the picture" does not settle "Rotate left" and "Rotate right".
func (p Phrase) Settles(a, b Phrase) bool { return p.Opposes(a) != p.Opposes(b) }

// Renumbers reports whether both hold numbers, and not the same ones.
// To an embedding, "page 2" is all but "Page 3".
func (p Phrase) Renumbers(other Phrase) bool {
	a, b := p.numbers(), other.numbers()
	return len(a) > 0 && len(b) > 0 && !slices.Equal(a, b)
}

func (p Phrase) numbers() []string {
	return strings.FieldsFunc(strings.Join(p.words, " "), func(r rune) bool { return r < '0' || r > '9' })
}

// Bare drops the article or possessive that a name begins with: "My orders"
// becomes "orders". Otherwise every request with "my" in it looks like that name.
func Bare(name string) string {
	all := stems(name)
	n, _ := lists().fillers.prefix(all)
	if n == 0 || n == len(all) {
		return name
	}
	for i := range name {
		if slices.Equal(stems(name[:i]), all[:n]) && slices.Equal(stems(name[i:]), all[n:]) {
			return strings.TrimSpace(name[i:])
		}
	}
	return name
}

// WithoutKind drops the kind of control that a request ends with: "the logout link".
func (p Phrase) WithoutKind() Phrase {
	if n := ControlKind.suffix(p.words[min(1, len(p.words)):]); n > 0 {
		return phraseOf(p.words[:len(p.words)-n])
	}
	return p
}

// Names reports whether the request p is a name and then words of its context:
// "remove wool socks" for "Delete" beside "Wool socks".
func (p Phrase) Names(name, context Phrase) bool {
	n := len(name.terms)
	if n == 0 || len(p.terms) <= n || !sameTerms(p.terms[:n], name.terms) {
		return false
	}
	return !slices.ContainsFunc(p.terms[n:], func(t term) bool { return !slices.ContainsFunc(context.terms, t.same) })
}

// sameTerms lets a verb and its object swap, as they do between languages, but
// nothing longer: "English to German" is not "German to English".
func sameTerms(a, b []term) bool {
	return slices.EqualFunc(a, b, term.same) ||
		len(a) == 2 && len(b) == 2 && a[0].same(b[1]) && a[1].same(b[0])
}
