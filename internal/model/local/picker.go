package local

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/choice"
	"github.com/errand-gui/errand/internal/lexicon"
)

// DefaultThreshold is above what calibration proposes, for safety: see docs/models.md.
const DefaultThreshold = 0.7

// A Picker ranks controls by how like the request they are. Likeness alone is too often
// wrong to act on, so it picks only a control that [choice.Want.Backed] lists.
type Picker struct {
	Model *Model
	Rule  choice.Rule
}

// The evidence for a control, or for "none".
const (
	likeness  = iota // cosine with the request
	oddRole          // 1 if its role seldom takes the operation
	backdrop         // for "none": how like the request the other controls are
	noneOfAll        // for "none": 1
	clues
)

type evidence [clues]float64

// weights turn evidence into log odds. They are the maximum-likelihood fit to
// testdata/choices.jsonl, which TestWeightsFitTheLabelledChoices repeats.
var weights = evidence{likeness: 12.7, oddRole: -5.2, backdrop: 9.5, noneOfAll: 3.2}

// setAside is the log odds taken from the wrong half of a pair, so that "Zoom
// out" does not split the vote with "Zoom in" when the request says which.
const setAside = -3

type candidate struct {
	index    int // in Want.Among; its length for "none"
	evidence evidence
	offset   float64
	// A barred control still competes, and "none" gets its share: when the
	// nearest thing on the screen is the opposite, the next nearest is no answer.
	barred bool
}

// Pick implements [choice.Picker].
func (p Picker) Pick(ctx context.Context, want choice.Want) (choice.Pick, error) {
	pick := want.Abstain("local")
	candidates, calls, err := p.weigh(ctx, want)
	if len(candidates) > 0 {
		none := len(want.Among)
		pick.Probabilities[none] = 0
		for i, share := range shares(candidates, weights) {
			if c := candidates[i]; c.barred {
				pick.Probabilities[none] += share
			} else {
				pick.Probabilities[c.index] += share
			}
		}
		pick = p.Rule.Pick(want, pick.Probabilities)
	}
	if !slices.Contains(want.Backed, pick.Index) {
		pick.Index = -1
	}
	pick.By, pick.Calls = "local", calls
	return pick, err
}

// weigh gathers the evidence for each control that could be meant, then for "none".
func (p Picker) weigh(ctx context.Context, want choice.Want) ([]candidate, []choice.Call, error) {
	var candidates []candidate
	var names []lexicon.Phrase
	var texts []string
	for i, c := range want.Among {
		if !want.Allows(c) || strings.TrimSpace(c.Name) == "" {
			continue
		}
		name := lexicon.Bare(clip(c.Name, 120))
		placed := name
		if c.Context != "" {
			placed = clip(c.Context, 60) + ": " + name
		}
		candidates = append(candidates, candidate{index: i})
		names = append(names, lexicon.Read(c.Name))
		texts = append(texts, name, placed)
	}
	if len(candidates) == 0 || strings.TrimSpace(want.Words) == "" {
		return nil, nil, nil
	}
	cosines, calls, err := p.Model.Similarity(ctx, []string{want.Words}, texts)
	if err != nil {
		return nil, calls, err
	}

	request := lexicon.Read(want.Words)
	var sum, best float64
	for i, name := range names {
		c := &candidates[i]
		c.evidence[likeness] = (cosines[0][2*i] + 2*cosines[0][2*i+1]) / 3
		sum, best = sum+c.evidence[likeness], max(best, c.evidence[likeness])
		if isOdd(want.Op, want.Among[c.index].Role) {
			c.evidence[oddRole] = 1
		}
		opposed := name.Opposes(request)
		c.barred = opposed || name.Negates(request) || name.Renumbers(request) || name.Outdoes(request)
		for _, other := range names {
			if !name.Mirrors(other) {
				continue
			}
			if !request.Settles(name, other) {
				c.barred = true
			} else if opposed {
				c.offset = setAside
			}
		}
	}

	// A few imagined controls of ordinary likeness steady the mean of a small screen.
	const imagined, ordinary = 3, 0.1
	none := candidate{index: len(want.Among)}
	none.evidence[backdrop] = (sum - best + imagined*ordinary) / float64(len(names)-1+imagined)
	none.evidence[noneOfAll] = 1
	return append(candidates, none), calls, nil
}

func isOdd(op, role string) bool {
	switch op {
	case "click", "double_click", "right_click", "hover", "download":
		return slices.Contains([]string{"textbox", "searchbox", "combobox", "checkbox", "radio", "switch"}, role)
	case "select", "check", "uncheck":
		return slices.Contains([]string{"button", "link", "menuitem", "textbox"}, role)
	}
	return false
}

// shares is the softmax of the candidates' log odds.
func shares(candidates []candidate, weights evidence) []float64 {
	out := make([]float64, len(candidates))
	sum := 0.0
	for i, c := range candidates {
		odds := c.offset
		for clue, weight := range weights {
			odds += weight * c.evidence[clue]
		}
		out[i] = math.Exp(odds)
		sum += out[i]
	}
	for i := range out {
		out[i] /= sum
	}
	return out
}

// clip keeps the first characters of text; a context may be a whole table row.
func clip(text string, characters int) string {
	for i := range text {
		if characters--; characters < 0 {
			return text[:i]
		}
	}
	return text
}
