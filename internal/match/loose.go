package match

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/errand-gui/errand/internal/lexicon"
	"github.com/errand-gui/errand/internal/ui"
)

// This file says what a control that was not named exactly may never be.

// Admits reports whether a node may be taken by its meaning for some words. It binds every chooser, however sure.
func (s Spec) Admits(n *ui.Node, words string) bool {
	name := n.Title()
	if s.takesAsOption(n) || !s.mayFill(n, name, words) || s.onlyEchoes(n, name, words) || (s.acts() && oversteps(name, words)) {
		return false
	}
	if n.Field != ui.ToggleField && lexicon.Read(name).Opposes(lexicon.Read(words)) {
		return false
	}
	// The words may tell of its row, too.
	said := name + " " + n.Context
	lacks := func(word string) bool { return !lexicon.Has(said, word) }
	marks := slices.DeleteFunc(strings.Fields(words), func(word string) bool { return !lexicon.HasDigit(word) && !strings.Contains(word, "@") })
	if slices.ContainsFunc(marks, lacks) && (lexicon.HasDigit(said) || strings.Contains(said, "@")) {
		return false
	}
	another := (slices.ContainsFunc(personIn(words, n), lacks) && len(namesIn(said)) > 0) || outranks(n, name, words)
	return !s.acts() || !another
}

// Backed lists the fields among some candidates for which a sign other than meaning speaks: the words
// or the value name its type, or it is the only one left in a form that other steps have filled.
func (s Spec) Backed(snap *ui.Snapshot, among []*ui.Node, words, value string) (backed []int) {
	for i, n := range among {
		typed := n.Type != "" && (lexicon.Read(n.Type).Within(lexicon.Read(words)) || (n.Type == "email" && strings.Contains(value, "@")))
		begun := n.Form != 0 && slices.ContainsFunc(s.Taken, func(id ui.ID) bool { return snap.Node(id) != nil && snap.Node(id).Form == n.Form })
		last := !slices.ContainsFunc(among, func(other *ui.Node) bool {
			return other != n && other.Form == n.Form && !slices.Contains(s.Taken, other.ID)
		})
		if n.Field != "" && n.Field != ui.ToggleField && !s.acts() && (typed || (begun && last)) {
			backed = append(backed, i)
		}
	}
	return backed
}

// admitsWords reports whether a node may be taken because one of its names has the target's words among others.
func (s Spec) admitsWords(n *ui.Node, name string) bool {
	words := wordsIn(s.Target)
	if !s.mayFill(n, name, words) || s.onlyEchoes(n, name, words) || otherNumber(name, words) || otherAddress(name, words) {
		return false
	}
	return !s.acts() || (!oversteps(name, words) && !otherPerson(n, name, words) && !outranks(n, name, words))
}

// onlyEchoes reports whether a read would get no value from a link or a button, but its own words back: "Copy API key".
// A value is a number, or follows the words.
func (s Spec) onlyEchoes(n *ui.Node, name, words string) bool {
	if !s.Reading || s.Target.Role != "" || lexicon.HasDigit(name) {
		return false
	}
	owner, all := n.Closest(func(up *ui.Node) bool { return up.Control }), lexicon.Split(name)
	at, ok := lexicon.Find(all, lexicon.Split(words), true)
	return ok && at.End == len(all) && owner != nil && owner.Field == "" && slices.Contains([]string{"link", "button", "tab", "menuitem"}, owner.Role) && Same(owner.Name, name)
}

// longestLabel is how many more words than the target's a control may show and still be one label, not a title with its description.
const longestLabel = 3

// admitsPiece reports whether a control may be taken because a piece of it is just the target's words.
func (s Spec) admitsPiece(control *ui.Node) bool {
	words := wordsIn(s.Target)
	if s.takesAsOption(control) {
		return leads(control, words)
	}
	short := len(lexicon.Split(control.Name)) <= len(lexicon.Split(words))+longestLabel
	// Its name may be given apart from what it shows, and then its size tells whether it shows more.
	more := control.Size > utf8.RuneCountInString(unspaced(Fold(words)))
	return !s.acts() || !short || !more || control.Role != "button" || !lexicon.Has(control.Name, words) || !oversteps(control.Name, words) || Same(shownBy(control), words)
}

// shownBy is the text that a control shows. A name may have more, for screen readers alone.
func shownBy(control *ui.Node) string {
	if len(control.Labels) > 0 && control.Labels[0] != control.Piece {
		return control.Labels[0]
	}
	return control.Name
}

func (s Spec) acts() bool { return s.Use == Clicking || s.Use == Checking }

// mayFill keeps a guess from a field that another step set or that is only about the words' thing, and a secret from a field that is not for one.
func (s Spec) mayFill(n *ui.Node, name, words string) bool {
	if _, after := beside(name, words); slices.Contains(s.Taken, n.ID) || (s.Use == Filling && lexicon.Aspect.Is(after)) {
		return false
	}
	if n.Password || (!s.Secret && (s.Use != Filling || !meansPassword(words))) {
		return true
	}
	name = lastGloss.ReplaceAllString(strings.TrimRight(Fold(name), " *:"), "")
	// "Username or email" is as good as the name of either.
	itsName := slices.ContainsFunc(strings.Split(strings.ReplaceAll(name, " or ", "/"), "/"), func(each string) bool {
		return lexicon.Read(each).Means(lexicon.Read(words))
	})
	return itsName || (lexicon.Secret.Ends(name) && lexicon.Has(name, words))
}

func meansPassword(words string) bool { return lexicon.Read(words).Means(lexicon.Read("password")) }

// oversteps reports whether a name makes a deed of a way out, or reaches further than the words.
func oversteps(name, words string) bool {
	if isWayOut(words) && !lexicon.Only(name, lexicon.WayOut, lexicon.ScreenPart) && !leadsAway(name, words) {
		return true
	}
	wanted := lexicon.Read(words)
	if before, after, ok := strings.Cut(" "+Fold(name), " all "); ok && lexicon.Only(before, lexicon.Showing) && lexicon.Has(after, words) && !wanted.Harmful() {
		return false // "View all orders" is the orders
	}
	_, literal := lexicon.Find(lexicon.Split(name), lexicon.Split(words), false)
	_, loose := lexicon.Find(lexicon.Split(name), lexicon.Split(words), true)
	return lexicon.Everything.Adds(name, words) || (wanted.Harmful() && loose && !literal)
}

func isWayOut(text string) bool {
	return lexicon.WayOut.In(text) && lexicon.Only(text, lexicon.WayOut, lexicon.ScreenPart)
}

// leadsAway reports whether a name only says where a way out leads, or why: "Back to the list", "No, keep it".
func leadsAway(name, words string) bool {
	answer, _, explained := strings.Cut(name, ",")
	says := lexicon.Toward.Begins(name) || lexicon.Toward.Ends(name) || lexicon.Toward.In(name) && lexicon.WayOut.Begins(name) ||
		(explained && isWayOut(answer)) || !lexicon.WayOut.In(name) && lexicon.Read(name).Means(lexicon.Read(words))
	return says && !lexicon.Read(name).Harmful()
}

// beside returns the words that a name has directly before and after some others, parted by no more than a space.
func beside(name, words string) (before, after string) {
	all := lexicon.Split(name)
	at, ok := lexicon.Find(all, lexicon.Split(words), true)
	if ok && at.Start > 0 && strings.Trim(all[at.Start].Joint, " -") == "" && all[at.Start].Joint != " - " {
		before = all[at.Start-1].Text
	}
	if ok && at.End < len(all) && strings.Trim(all[at.End].Joint, " -") == "" && all[at.End].Joint != " - " {
		after = all[at.End].Text
	}
	return before, after
}

// otherNumber reports whether a name carries on a number that the words begin or end with: Room 12 A.
func otherNumber(name, words string) bool {
	want := lexicon.Split(words)
	before, after := beside(name, words)
	letter := len(after) == 1 && !lexicon.HasDigit(after)
	return len(want) > 0 && (lexicon.HasDigit(want[0].Text) && lexicon.HasDigit(before) ||
		lexicon.HasDigit(want[len(want)-1].Text) && (letter || lexicon.HasDigit(after)))
}

// otherAddress reports whether a mail address among the words is only part of one in the name.
func otherAddress(name, words string) bool {
	whole := func(text string) []string {
		return strings.FieldsFunc(Fold(text), func(r rune) bool { return strings.ContainsRune(" <>()[],;:\"?", r) })
	}
	return slices.ContainsFunc(whole(words), func(word string) bool { return strings.Contains(word, "@") && !slices.Contains(whole(name), word) })
}

// namesIn lists the capitalised words that the lexicon does not know, folded.
func namesIn(text string) (names []string) {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !lexicon.InWord(r) }) {
		if first, _ := utf8.DecodeRuneInString(word); unicode.IsUpper(first) && strings.ContainsFunc(word, unicode.IsLower) && !lexicon.Known(word) {
			names = append(names, Fold(word))
		}
	}
	return names
}

// personIn returns the words that name a person or a record. One capital proves nothing at the start, except in a table.
func personIn(words string, n *ui.Node) []string {
	names := namesIn(words)
	if len(names) == 1 && strings.HasPrefix(Fold(words), names[0]) && !inRow(n) {
		return nil
	}
	return names
}

func inRow(n *ui.Node) bool {
	return n.Closest(func(up *ui.Node) bool { return up.Role == "row" }) != nil
}

// otherPerson reports whether a name spells the words' person otherwise, or adds to a full name: Mary Ann Lee is not Ann Lee.
func otherPerson(n *ui.Node, name, words string) bool {
	person := personIn(words, n)
	if len(person) == 0 {
		return false
	}
	first, last := strings.Index(Fold(words), person[0]), strings.LastIndex(Fold(words), person[len(person)-1])
	full := Fold(words)[first : last+len(person[len(person)-1])]
	before, after := beside(name, full)
	others := namesIn(name)
	return !lexicon.Has(name, full) || (len(person) > 1 && (slices.Contains(others, before) || slices.Contains(others, after)))
}

// outranks reports whether a name is that of another role, or of a namesake: Super Admin, Al Roy Jr.
func outranks(n *ui.Node, name, words string) bool {
	return (n.Field == ui.ToggleField || inRow(n) || len(personIn(words, n)) > 0) && lexicon.Rank.Adds(name, words)
}
