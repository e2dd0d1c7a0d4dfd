// Package words picks a control by the lexicon's synonyms, without a model.
package words

import (
	"context"

	"github.com/errand-gui/errand/internal/choice"
	"github.com/errand-gui/errand/internal/lexicon"
)

// Name is what [choice.Pick.By] holds when the vocabulary decided.
const Name = "vocabulary"

// Picker picks the one control whose whole name says the request in other
// words: "Sign out" for "log out". It needs no model and records no call.
type Picker struct{}

// Pick implements [choice.Picker].
func (Picker) Pick(_ context.Context, want choice.Want) (choice.Pick, error) {
	request := lexicon.Read(want.Words)
	bare := request.WithoutKind()

	// The closer reading wins: "copy link" is "Copy URL" before it is "Copy".
	var whole, withoutKind, withContext []int
	for i, c := range want.Among {
		name := lexicon.Read(c.Name)
		if !want.Allows(c) || name.Opposes(request) {
			continue
		}
		switch {
		case name.Means(request):
			whole = append(whole, i)
		case name.Means(bare):
			withoutKind = append(withoutKind, i)
		case !name.Negates(request) && request.Names(name, lexicon.Read(c.Context)):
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
