package labelled

import (
	"fmt"

	"github.com/errand-gui/errand/internal/choice"
)

const (
	// Bar is the precision that a picker must reach on choices it has not seen.
	Bar = 0.97
	// A proposal allows half the errors that the bar does, and then adds a
	// cushion, as the next set of choices will differ. Both ends are in hundredths.
	aim     = (1 + Bar) / 2
	cushion = 5
	lowest  = 50
)

// A Score counts picks.
type Score struct {
	Answerable int `json:"answerable"`
	Picks      int `json:"picks"`
	Right      int `json:"right"`
	// OnNull counts picks where nothing should have been picked.
	OnNull int `json:"picks_on_null"`
	// Precision is right picks over picks, and Coverage right picks over items
	// that have an answer. Either is 0 when it would divide by 0.
	Precision float64 `json:"precision"`
	Coverage  float64 `json:"coverage"`
}

func (s Score) String() string {
	return fmt.Sprintf("precision %.3f (%d/%d), coverage %.3f (%d/%d), %d picks on null items",
		s.Precision, s.Right, s.Picks, s.Coverage, s.Right, s.Answerable, s.OnNull)
}

func (s *Score) add(item Item, picked int) {
	if item.Answer >= 0 {
		s.Answerable++
	}
	if picked >= 0 {
		s.Picks++
		if picked == item.Answer {
			s.Right++
		} else if item.Answer < 0 {
			s.OnNull++
		}
	}
	s.Precision = float64(s.Right) / float64(max(s.Picks, 1))
	s.Coverage = float64(s.Right) / float64(max(s.Answerable, 1))
}

// A Report is how one picker did.
type Report struct {
	// Current is the score under the rule now in use.
	Current Score `json:"current"`
	// Proposed is the threshold that all the items suggest, or 0 if none is precise enough.
	Proposed float64 `json:"proposed_threshold"`
	// CrossValidated scores each screen under the threshold that the other
	// screens suggest: what to expect from following the proposal.
	CrossValidated Score `json:"cross_validated"`
}

// Measure scores a picker's probabilities, one list for each item.
// Only the threshold is varied; the margin stays the rule's.
func Measure(items []Item, probabilities [][]float64, rule choice.Rule) Report {
	// picks[t][i] is what is picked for item i at a threshold of t hundredths.
	var picks [101][]int
	for t := lowest; t < len(picks); t++ {
		for _, p := range probabilities {
			picks[t] = append(picks[t], choice.Rule{Threshold: float64(t) / 100, Margin: rule.Margin}.Decide(p))
		}
	}
	propose := func(without int) int {
		for t := lowest; t < len(picks); t++ {
			var score Score
			for i, item := range items {
				if item.Screen != without {
					score.add(item, picks[t][i])
				}
			}
			if score.Precision >= aim {
				return min(t+cushion, 100)
			}
		}
		return 0
	}

	report := Report{Proposed: float64(propose(-1)) / 100}
	heldOut := map[int]int{}
	for i, item := range items {
		report.Current.add(item, rule.Decide(probabilities[i]))
		t, ok := heldOut[item.Screen]
		if !ok {
			t = propose(item.Screen)
			heldOut[item.Screen] = t
		}
		picked := -1
		if t > 0 {
			picked = picks[t][i]
		}
		report.CrossValidated.add(item, picked)
	}
	return report
}
