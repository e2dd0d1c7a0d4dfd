package lexicon

import (
	"cmp"
	"embed"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode"
)

//go:embed *.txt
var files embed.FS

// A place is where a wording stands in a list.
type place struct{ line, side int }

// A list maps wordings, as their stems joined by spaces, to their places.
type list struct {
	places  map[string][]place
	longest int
}

type allLists struct {
	synonyms, opposites, harmful, fillers, months list
	classes                                       map[Class]list
	// known has every word of every list but the opposites, which has too many that are also names.
	known map[string]bool
}

var lists = sync.OnceValue(func() *allLists {
	all := &allLists{
		synonyms: readList("synonyms.txt"), opposites: readList("opposites.txt"), harmful: readList("harmful.txt"),
		fillers: readList("fillers.txt"), months: readList("months.txt"), classes: readClasses(), known: map[string]bool{},
	}
	for _, l := range append(slices.Collect(maps.Values(all.classes)), all.synonyms, all.harmful, all.fillers) {
		for wording := range l.places {
			for stem := range strings.FieldsSeq(wording) {
				all.known[stem] = true
			}
		}
	}
	return all
})

// linesOf returns a file's lines, with its comments blank.
func linesOf(name string) []string {
	text, err := files.ReadFile(name)
	if err != nil {
		panic(err) // embedded, so only a misspelt name
	}
	lines := strings.Split(string(text), "\n")
	for i, line := range lines {
		if strings.HasPrefix(line, "#") {
			lines[i] = ""
		}
	}
	return lines
}

func readList(name string) (l list) {
	for line, entry := range linesOf(name) {
		for side, wordings := range strings.Split(entry, "|") {
			l.add(wordings, place{line, side})
		}
	}
	return l
}

// add lists wordings at a place. With the zero place, which no file's entry has, each gets one of its own.
func (l *list) add(wordings string, at place) {
	if l.places == nil {
		l.places = map[string][]place{}
	}
	for wording := range strings.SplitSeq(wordings, ",") {
		if words := stems(wording); len(words) > 0 {
			key := strings.Join(words, " ")
			l.places[key] = append(l.places[key], cmp.Or(at, place{line: len(l.places) + 1}))
			l.longest = max(l.longest, len(words))
		}
	}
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

// stems is [Split] as the lists need it: without apostrophes or an English plural's s, and with signs such as + and € as words.
func stems(text string) (all []string) {
	words, tail := scan(text)
	for _, w := range append(words, Word{Joint: tail}) {
		for _, r := range w.Joint {
			if unicode.In(r, unicode.Sm, unicode.Sc) {
				all = append(all, string(r))
			}
		}
		if w.Joint == "'" && len(all) > 0 {
			all[len(all)-1] += w.Text
		} else if w.Text != "" {
			all = append(all, w.Text)
		}
	}
	for i, word := range all {
		// "News" is not "new", nor "https" "http".
		if len(word) > 3 && !strings.HasSuffix(word, "ss") && word != "news" && word != "https" {
			all[i] = strings.TrimSuffix(word, "s")
		}
	}
	return all
}

// withoutFillers drops the articles that words begin with, unless that is all of them.
func withoutFillers(words []string) []string {
	if n, _ := lists().fillers.prefix(words); n < len(words) {
		return words[n:]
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

// Month returns the number of the month that a word names, or 0.
func Month(word string) int {
	if n, places := lists().months.prefix(stems(word)); n > 0 {
		return places[0].line
	}
	return 0
}
