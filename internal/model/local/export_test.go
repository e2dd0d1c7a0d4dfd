package local

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/errand-gui/errand/internal/choice"
	"github.com/errand-gui/errand/internal/choice/labelled"
)

// Forget drops the remembered vectors, and keeps the model loaded.
func (m *Model) Forget() { m.recent, m.older = nil, nil }

// Fit returns the weights in use, and those under which the items' answers
// are likeliest. Each item also appears on a few smaller screens, which may
// lack its answer, as real pages may have only two fields.
func (m *Model) Fit(ctx context.Context, items []labelled.Item) (inUse, fitted []float64, err error) {
	type example struct {
		candidates []candidate
		answer     int
	}
	var examples []example
	random := rand.New(rand.NewPCG(1, 2))
	for _, item := range items {
		for _, keep := range []float64{1, 1, 0.6, 0.3} {
			want, answer := choice.Want{Op: item.Want.Op, Words: item.Want.Words}, -1
			for i, c := range item.Want.Among {
				// An item with no answer may have two that fit, so it stays whole.
				if random.Float64() < keep || item.Answer < 0 {
					if i == item.Answer {
						answer = len(want.Among)
					}
					want.Among = append(want.Among, c)
				}
			}
			candidates, _, err := Picker{Model: m}.weigh(ctx, want)
			if err != nil {
				return nil, nil, err
			}
			// No weight can help an answer that is barred.
			if len(candidates) > 0 && !slices.ContainsFunc(candidates, func(c candidate) bool { return c.index == answer && c.barred }) {
				examples = append(examples, example{candidates, answer})
			}
		}
	}

	// Newton's method, one weight at a time; the ridge keeps a rare clue finite.
	const ridge = 0.1
	var w evidence
	for range 150 {
		for clue := range w {
			slope, curve := ridge*w[clue], ridge
			for _, e := range examples {
				var mean, square, right, rightMean float64
				for i, share := range shares(e.candidates, w) {
					c := e.candidates[i]
					x := c.evidence[clue]
					mean, square = mean+share*x, square+share*x*x
					if c.index == e.answer || e.answer < 0 && (c.barred || i == len(e.candidates)-1) {
						right, rightMean = right+share, rightMean+share*x
					}
				}
				slope += mean - rightMean/right
				curve += square - mean*mean
			}
			w[clue] -= math.Max(-1, math.Min(1, slope/curve))
		}
	}
	return weights[:], w[:], nil
}
