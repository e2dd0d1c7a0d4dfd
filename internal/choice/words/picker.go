package words

import (
	"context"
	"slices"

	"github.com/errand-gui/errand/internal/choice"
)

// Name is what [choice.Pick.By] holds when the vocabulary decided.
const Name = "vocabulary"

// Picker picks the one control whose whole name says the request in other
// words: "Sign out" for "log out". It needs no model and records no call.
type Picker struct{}

// Pick implements [choice.Picker].
func (Picker) Pick(_ context.Context, want choice.Want) (choice.Pick, error) {
	request := Read(want.Words)
	bare := request.terms
	for start := 1; start < len(request.words); start++ {
		if n, _ := lists().kinds.prefix(request.words[start:]); start+n == len(request.words) {
			bare = terms(request.words[:start])
			break
		}
	}

	// The closer reading wins: "copy link" is "Copy URL" before it is "Copy".
	var whole, withoutKind, withContext []int
	for i, c := range want.Among {
		name := Read(c.Name)
		if !want.Allows(c) || len(name.terms) == 0 || name.Opposes(request) {
			continue
		}
		switch {
		case sameTerms(request.terms, name.terms):
			whole = append(whole, i)
		case sameTerms(bare, name.terms):
			withoutKind = append(withoutKind, i)
		case !name.Negates(request) && namesBoth(request.terms, name.terms, terms(split(c.Context))):
			withContext = append(withContext, i)
		}
	}

	pick := want.Abstain(Name)
	for _, matches := range [][]int{whole, withoutKind, withContext} {
		if len(matches) == 0 {
			continue
		}
		pick.Probabilities[len(want.Among)] = 0
		for _, i := range matches {
			pick.Probabilities[i] = 1 / float64(len(matches))
		}
		if len(matches) == 1 {
			pick.Index = matches[0]
		}
		break
	}
	return pick, nil
}

// sameTerms lets a verb and its object swap, as they do between languages, but
// nothing longer: "English to German" is not "German to English".
func sameTerms(a, b []term) bool {
	return slices.EqualFunc(a, b, term.same) ||
		len(a) == 2 && len(b) == 2 && a[0].same(b[1]) && a[1].same(b[0])
}

// namesBoth reports whether the request is the name and then words of the
// context: "remove wool socks" for "Delete" beside "Wool socks".
func namesBoth(request, name, context []term) bool {
	if len(request) <= len(name) || !sameTerms(request[:len(name)], name) {
		return false
	}
	return !slices.ContainsFunc(request[len(name):], func(t term) bool { return !slices.ContainsFunc(context, t.same) })
}
