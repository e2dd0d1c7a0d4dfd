// Package words knows how interfaces are worded, without a model: which
// wordings mean the same ([Picker]), and which look alike but must never be
// taken for each other ([Phrase.Opposes], [Phrase.Outdoes]).
//
// The lists are the text files beside this one, and are read on first use.
package words

import (
	"embed"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

//go:embed *.txt
var files embed.FS

// A place is where a wording stands in a list.
type place struct{ line, side int }

// A list maps wordings, as their words joined by spaces, to their places.
type list struct {
	places  map[string][]place
	longest int
}

type lexicon struct{ synonyms, opposites, harmful, negations, fillers, kinds list }

var lists = sync.OnceValue(func() *lexicon {
	return &lexicon{
		synonyms: read("synonyms.txt"), opposites: read("opposites.txt"), harmful: read("harmful.txt"),
		negations: read("negations.txt"), fillers: read("fillers.txt"), kinds: read("kinds.txt"),
	}
})

func read(name string) list {
	text, err := files.ReadFile(name)
	if err != nil {
		panic(err) // embedded, so only a misspelt name
	}
	l := list{places: map[string][]place{}}
	for line, entry := range strings.Split(string(text), "\n") {
		if strings.HasPrefix(entry, "#") {
			continue
		}
		for side, wordings := range strings.Split(entry, "|") {
			for wording := range strings.SplitSeq(wordings, ",") {
				if words := split(wording); len(words) > 0 {
					key := strings.Join(words, " ")
					l.places[key] = append(l.places[key], place{line, side})
					l.longest = max(l.longest, len(words))
				}
			}
		}
	}
	return l
}

// prefix finds the longest listed wording that words begin with.
func (l list) prefix(words []string) (n int, places []place) {
	for n = min(l.longest, len(words)); n > 0; n-- {
		if places, ok := l.places[strings.Join(words[:n], " ")]; ok {
			return n, places
		}
	}
	return 0, nil
}

// find returns the places of the listed wordings among words. On one line, a
// wording inside a longer one does not count: 表示 (show) in 非表示 (hide).
func (l list) find(words []string) []place {
	var found []place
	taken := map[int]int{} // line → where its last wording ended
	for start := range words {
		for end := min(start+l.longest, len(words)); end > start; end-- {
			for _, p := range l.places[strings.Join(words[start:end], " ")] {
				if end > taken[p.line] {
					taken[p.line] = end
					found = append(found, p)
				}
			}
		}
	}
	return found
}

// split cuts text into lower-case words, without an English plural's s.
// In scripts that have no spaces, each character is a word.
func split(text string) []string {
	var spaced strings.Builder
	for _, r := range strings.ToLower(norm.NFKC.String(text)) {
		switch {
		case r == '\'' || r == '’':
		case r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Sm, unicode.Sc):
			spaced.WriteString(" " + string(r) + " ")
		case unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark):
			spaced.WriteRune(r)
		default:
			spaced.WriteByte(' ')
		}
	}
	words := strings.Fields(spaced.String())
	for i, word := range words {
		// "News" is not "new", nor "https" "http".
		if len(word) > 3 && !strings.HasSuffix(word, "ss") && word != "news" && word != "https" {
			words[i] = strings.TrimSuffix(word, "s")
		}
	}
	return words
}

// A term is one unit of meaning: a listed wording, or else a word.
type term struct {
	text     string
	meanings []place
}

func (t term) same(other term) bool {
	return t.text == other.text || slices.ContainsFunc(t.meanings, func(p place) bool { return slices.Contains(other.meanings, p) })
}

func terms(words []string) []term {
	var out []term
	for len(words) > 0 {
		n, meanings := lists().synonyms.prefix(words)
		filler, _ := lists().fillers.prefix(words)
		// A last "a" is a letter, as in "Plan A".
		if filler > n && !slices.Equal(words, []string{"a"}) {
			words = words[filler:]
			continue
		}
		n = max(n, 1)
		out = append(out, term{strings.Join(words[:n], " "), meanings})
		words = words[n:]
	}
	return out
}
