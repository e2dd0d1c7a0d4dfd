package match

import (
	"strings"

	"github.com/errand-gui/errand/internal/lexicon"
)

// negated reports whether the name says the opposite of the words found in it.
func negated(words, wanted []lexicon.Word, found lexicon.Span, toggle bool) bool {
	start := found.Start
	for start > 0 && !strings.ContainsAny(words[start].Joint, ",;.!?:(、。") {
		start--
	}
	clause, asked := lexicon.Join(words[start:found.End]), lexicon.Join(wanted)
	return lexicon.Negation.Adds(clause, asked) || (toggle && lexicon.SwitchingOff.Adds(clause, asked)) ||
		lexicon.LateNegation.Begins(lexicon.Join(words[found.End:]))
}

// denies reports whether a name has the wanted words, negated.
func denies(name, wanted string) bool {
	words, want := lexicon.Split(name), lexicon.Split(wanted)
	found, ok := lexicon.Find(words, want, true)
	return ok && negated(words, want, found, false)
}

// A Fit is how well a name fits the caller's words; lower is better, and zero is not at all.
type Fit int

// The fits, best first.
const (
	Exact   Fit = iota + 1 // rung 1
	Folded                 // rung 2
	Caption                // rung 2, by the words beside a field
	Glossed                // rung 2, an option less its gloss
	Words                  // rung 3
	Spread                 // rung 3, with other words between
)

// Rung is the ladder's rung for the fit.
func (f Fit) Rung() int { return [...]int{0, 1, 2, 2, 2, 3, 3}[f] }

func fitOf(name, wanted string, toggle bool) Fit {
	switch {
	case name == "":
		return 0
	case name == strings.TrimSpace(wanted):
		return Exact
	case Same(name, wanted):
		return Folded
	}
	words, want := lexicon.Split(name), lexicon.Split(wanted)
	fit := Words
	found, ok := lexicon.Find(words, want, true)
	if !ok {
		fit = Spread
		found, ok = lexicon.FindSpread(words, want)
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

// longestCaption is how many words may stand by a field and be its name.
const longestCaption = 5

// IsSentence reports whether the words by a field tell of something, and do not just name it.
func IsSentence(caption string) bool { return len(lexicon.Split(caption)) > longestCaption }
