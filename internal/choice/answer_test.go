package choice

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
)

func numbered(id string, n int) Question {
	q := Question{ID: id}
	for i := range n {
		q.Options = append(q.Options, Option{ID: "c" + strconv.Itoa(i)})
	}
	return q
}

func TestAnswer(t *testing.T) {
	type p = map[string]float64
	const invalid = -2
	for _, tt := range []struct {
		name  string
		claim Claim
		index int
	}{
		{"plain", Claim{Choice: "c1", Probabilities: p{"c0": 0.1, "c1": 0.9, "none": 0}}, 1},
		{"none", Claim{Choice: "none", Probabilities: p{"c0": 0.1, "c1": 0, "none": 0.9}}, -1},
		{"rounded to a sum of 0.99, and tied", Claim{Choice: "c1", Probabilities: p{"c0": 0.33, "c1": 0.33, "none": 0.33}}, 1},
		{"not offered", Claim{Choice: "c2", Probabilities: p{"c0": 0.1, "c1": 0.9, "none": 0}}, invalid},
		{"a missing key", Claim{Choice: "c1", Probabilities: p{"c0": 0.1, "c1": 0.9}}, invalid},
		{"another key", Claim{Choice: "c1", Probabilities: p{"c0": 0.1, "c1": 0.9, "c2": 0}}, invalid},
		{"an extra key", Claim{Choice: "c1", Probabilities: p{"c0": 0.1, "c1": 0.9, "c2": 0, "none": 0}}, invalid},
		{"NaN", Claim{Choice: "c1", Probabilities: p{"c0": math.NaN(), "c1": 1, "none": 0}}, invalid},
		{"negative", Claim{Choice: "c1", Probabilities: p{"c0": -0.1, "c1": 1, "none": 0.1}}, invalid},
		{"too much", Claim{Choice: "c1", Probabilities: p{"c0": 0.13, "c1": 0.9, "none": 0}}, invalid},
		{"too little", Claim{Choice: "c1", Probabilities: p{"c0": 0.05, "c1": 0.9, "none": 0}}, invalid},
		{"not the likeliest", Claim{Choice: "c0", Probabilities: p{"c0": 0.1, "c1": 0.9, "none": 0}}, invalid},
		{"flawed", Claim{Choice: "c1", Probabilities: p{"c0": 0, "c1": 1, "none": 0}, Flaw: "unreadable"}, invalid},
	} {
		t.Run(tt.name, func(t *testing.T) {
			reply := Reply{Claims: map[string]Claim{"q": tt.claim, "unused": {Choice: "rubbish"}}}
			answer, err := reply.Answer(numbered("q", 2))
			if errors.Is(err, ErrInvalidAnswer) != (tt.index == invalid) || answer.Index != max(tt.index, -1) {
				t.Errorf("got %+v, %v", answer, err)
			}
		})
	}
	if _, err := (Reply{}).Answer(numbered("q", 2)); !errors.Is(err, ErrInvalidAnswer) {
		t.Errorf("a missing answer gave %v", err)
	}
}

func TestRoundingAloneNeverVoidsAnAnswer(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		exact := make([]float64, 2+random.IntN(254))
		sum := 0.0
		for i := range exact {
			exact[i] = math.Exp(3 * random.NormFloat64())
			sum += exact[i]
		}
		for i := range exact {
			exact[i] = math.Round(100*exact[i]/sum) / 100
		}
		if sum, ok := sumsToOne(exact); !ok {
			t.Fatalf("refused a sum of %.2f over %d options", sum, len(exact))
		}
	}
	if _, ok := sumsToOne(slices.Concat([]float64{0.9, 0.2}, make([]float64, 200))); ok {
		t.Error("zeros excused a sum of 1.1")
	}
}

func TestOptionsKeepTheirOrder(t *testing.T) {
	q := Question{Options: []Option{{"c2", "Q&A"}, {"c10", nil}}, NoneMeans: "neither"}
	got, err := Encode(q.Offered())
	if want := `{"c2":"Q&A","c10":null,"none":"neither"}`; err != nil || string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestCheck(t *testing.T) {
	for name, questions := range map[string][]Question{
		"no question":       nil,
		"no option":         {numbered("q", 0)},
		"a repeated id":     {numbered("q", 1), numbered("q", 1)},
		"a reserved option": {{ID: "q", Options: []Option{{ID: None}}}},
		"a repeated option": {{ID: "q", Options: []Option{{ID: "a"}, {ID: "a"}}}},
	} {
		if (Request{Questions: questions}).Check() == nil {
			t.Errorf("%s was accepted", name)
		}
	}
}
