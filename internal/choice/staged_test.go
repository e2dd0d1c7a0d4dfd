package choice

import (
	"context"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"strconv"
	"testing"
)

// A fan weighs each option by its id. "None" weighs 1, and others 0.01.
type fan struct {
	likes map[string]float64
	// takes is the most options that it takes, if set; it garbles one question.
	takes   int
	garbles string

	seen     map[string]bool
	longest  int
	requests []Request
}

func (f *fan) Ask(_ context.Context, request Request) (Reply, error) {
	f.requests = append(f.requests, request)
	reply := Reply{By: "fan", Claims: map[string]Claim{}, Calls: []Call{{Model: "fan"}}, Sent: []json.RawMessage{nil}}
	if f.seen == nil {
		f.seen = map[string]bool{}
	}
	for _, q := range request.Questions {
		if f.takes > 0 && len(q.Options) > f.takes {
			return reply, ErrTooLarge
		}
		f.longest = max(f.longest, len(q.Options))
		claim, sum := Claim{Choice: None, Probabilities: map[string]float64{None: 1}}, 1.0
		for _, option := range q.Options {
			f.seen[option.ID] = true
			weight := max(f.likes[option.ID], 0.01)
			if claim.Probabilities[option.ID] = weight; weight > claim.Probabilities[claim.Choice] {
				claim.Choice = option.ID
			}
			sum += weight
		}
		for id := range claim.Probabilities {
			claim.Probabilities[id] /= sum
		}
		if q.ID == f.garbles {
			claim.Choice = "rubbish"
		}
		reply.Claims[q.ID] = claim
	}
	return reply, nil
}

func TestStagedFindsTheBestAnywhere(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 200 {
		n, limit := 1+random.IntN(600), smallestGroup+random.IntN(250)
		best := random.IntN(n)
		model := &fan{likes: map[string]float64{"c" + strconv.Itoa(best): 100}}
		if random.IntN(3) == 0 {
			model.takes = smallestGroup + random.IntN(50)
		}
		q := numbered("q", n)
		reply, err := Staged(model, limit).Ask(t.Context(), Request{Questions: []Question{q}})
		if err != nil {
			t.Fatal(err)
		}
		answer, err := reply.Answer(q)
		if err != nil || answer.Index != best || len(model.seen) != n || model.longest > limit {
			t.Fatalf("%d options by %d: chose %d for %d, saw %d, %v", n, limit, answer.Index, best, len(model.seen), err)
		}
		asked := len(model.requests)
		if len(reply.Calls) != asked || len(reply.Sent) != asked || n <= limit && model.takes == 0 && asked != 1 {
			t.Fatalf("%d options by %d: %d requests, %d calls", n, limit, asked, len(reply.Calls))
		}
	}
}

func TestStagedKeepsARivalFromAnotherGroup(t *testing.T) {
	q := numbered("q", 100)
	reply, _ := Staged(&fan{likes: map[string]float64{"c2": 100, "c97": 95}}, 10).Ask(t.Context(), Request{Questions: []Question{q}})
	if answer, err := reply.Answer(q); err != nil || answer.Probabilities[97] < 0.45 {
		t.Errorf("got %+v, %v", answer, err)
	}
}

func TestStagedSurvivesRubbishInAnUnusedQuestion(t *testing.T) {
	operation, target := numbered("operation", 3), numbered("target", 30)
	model := &fan{likes: map[string]float64{"c1": 100}, garbles: "target"}
	reply, err := Staged(model, 10).Ask(t.Context(), Request{Questions: []Question{operation, target}})
	if err != nil {
		t.Fatal(err)
	}
	if answer, err := reply.Answer(operation); err != nil || answer.Index != 1 {
		t.Errorf("the operation is %+v, %v", answer, err)
	}
	if _, err := reply.Answer(target); !errors.Is(err, ErrInvalidAnswer) {
		t.Errorf("the target gave %v", err)
	}
}

func TestStagedGivesUpWhenNothingFits(t *testing.T) {
	reply, err := Staged(&fan{takes: 1}, 50).Ask(t.Context(), Request{Questions: []Question{numbered("q", 50)}})
	if !errors.Is(err, ErrTooLarge) || len(reply.Calls) != 4 {
		t.Errorf("got %v after %d calls", err, len(reply.Calls))
	}
}
