package choice

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
)

// A Reply is what a Chooser got back. Nothing in it is checked until
// [Reply.Answer] is called, so rubbish in an unused answer is harmless.
type Reply struct {
	// By names the chooser: jev or openai.
	By string
	// Claims holds the unchecked answers, by question id.
	Claims map[string]Claim
	// Sent holds each request body as it was sent, for the journal. Keys are never in it.
	Sent  []json.RawMessage
	Calls []Call
}

// A Claim is one answer as the model gave it.
type Claim struct {
	Choice string
	// Probabilities is keyed by option id, "none" included.
	Probabilities map[string]float64
	// Unmeasured is set when the model only named its choice, which then has all the probability.
	Unmeasured bool
	// Flaw says why the answer could not be read, if it could not.
	Flaw string
}

// An Answer is a valid answer to one Question.
type Answer struct {
	// Index is the likeliest of Question.Options, or -1 for "none".
	Index int
	// Probabilities has one entry per option, then one for "none".
	Probabilities []float64
	// Unmeasured answers do not allow an effect that the caller did not name.
	Unmeasured bool
}

// Answer validates the answer to q. Its error wraps [ErrInvalidAnswer].
func (r Reply) Answer(q Question) (Answer, error) {
	invalid := func(format string, args ...any) (Answer, error) {
		return Answer{Index: -1}, fmt.Errorf("%w to %q: %s", ErrInvalidAnswer, q.ID, fmt.Sprintf(format, args...))
	}
	claim, ok := r.Claims[q.ID]
	if !ok {
		return invalid("it is missing")
	}
	if claim.Flaw != "" {
		return invalid("%s", claim.Flaw)
	}
	offered := q.Offered()
	chosen := slices.IndexFunc(offered, func(o Option) bool { return o.ID == claim.Choice })
	if chosen < 0 {
		return invalid("%.40q was not offered", claim.Choice)
	}
	if len(claim.Probabilities) != len(offered) {
		return invalid("it has %d probabilities for %d options", len(claim.Probabilities), len(offered))
	}
	probabilities := make([]float64, len(offered))
	for i, option := range offered {
		p, ok := claim.Probabilities[option.ID]
		if !ok {
			return invalid("%q has no probability", option.ID)
		}
		if math.IsNaN(p) || p < 0 || p > 1 {
			return invalid("%q has probability %v", option.ID, p)
		}
		probabilities[i] = p
	}
	if sum, ok := sumsToOne(probabilities); !ok {
		return invalid("its probabilities sum to %.3f", sum)
	}
	if probabilities[chosen] < slices.Max(probabilities)-epsilon {
		return invalid("%q is not its likeliest option", claim.Choice)
	}
	if claim.Choice == None {
		chosen = -1
	}
	return Answer{Index: chosen, Probabilities: probabilities, Unmeasured: claim.Unmeasured}, nil
}

const epsilon = 1e-6

// sumsToOne allows 0.02 of slack. Figures rounded to two decimals may each be
// off by 0.005, so a long list of those gets more: any of them may have lost
// that much, but only those above zero can have gained it.
func sumsToOne(probabilities []float64) (sum float64, ok bool) {
	const least, most, step = 0.02, 0.25, 0.005
	rounded, positive := true, 0
	for _, p := range probabilities {
		sum += p
		rounded = rounded && math.Abs(p*100-math.Round(p*100)) < epsilon
		if p > 0 {
			positive++
		}
	}
	under, over := least, least
	if rounded {
		under = min(max(least, step*float64(len(probabilities))), most)
		over = min(max(least, step*float64(positive)), most)
	}
	return sum, sum >= 1-under-epsilon && sum <= 1+over+epsilon
}
