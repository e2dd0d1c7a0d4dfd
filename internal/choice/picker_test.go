package choice

import (
	"context"
	"errors"
	"testing"
)

func TestPicker(t *testing.T) {
	among := []Control{
		{"button", "Save", ""}, {"button", "Edit", "Dana"}, {"button", "Edit", "Omar"},
		{"button", "More", ""}, {"link", " more", ""}, {"textbox", "Title", ""},
	}
	type likes = map[string]float64
	for _, tt := range []struct {
		name, op string
		model    fan
		index    int
		err      error
	}{
		{"sure", "click", fan{likes: likes{"c0": 50}}, 0, nil},
		{"told apart by context", "click", fan{likes: likes{"c2": 50}}, 2, nil},
		{"below the threshold", "click", fan{likes: likes{"c0": 3, "c1": 1, "c2": 1, "c5": 1}}, -1, nil},
		{"within the margin", "click", fan{likes: likes{"c1": 55, "c2": 44}}, -1, nil},
		{"none", "click", fan{}, -1, nil},
		{"sure of one twin", "click", fan{likes: likes{"c3": 1000}}, -1, nil},
		{"only fitting roles are offered", "fill", fan{likes: likes{"c0": 1000, "c5": 50}}, 5, nil},
		{"invalid", "click", fan{likes: likes{"c0": 50}, garbles: "control"}, -1, ErrInvalidAnswer},
		{"failed", "click", fan{takes: 1}, -1, ErrTooLarge},
	} {
		t.Run(tt.name, func(t *testing.T) {
			pick, err := NewPicker(&tt.model, Rule{Threshold: 0.45, Margin: 0.2}).Pick(t.Context(), Want{Op: tt.op, Words: "it", Among: among})
			if !errors.Is(err, tt.err) || pick.Index != tt.index || pick.By != "fan" || len(pick.Calls) != 1 || len(pick.Probabilities) != len(among)+1 {
				t.Errorf("got %+v, %v", pick, err)
			}
		})
	}
}

func TestPickerAsksNothingWithoutCandidates(t *testing.T) {
	model := &fan{}
	pick, err := NewPicker(model, Rule{}).Pick(t.Context(), Want{Op: "fill", Among: []Control{{Role: "button", Name: "Save"}}})
	if err != nil || pick.Index != -1 || len(model.requests) != 0 {
		t.Errorf("got %+v, %v", pick, err)
	}
}

func TestATieNeverWins(t *testing.T) {
	if got := (Rule{}).Decide([]float64{0.5, 0.5, 0}); got != -1 {
		t.Errorf("chose %d", got)
	}
}

type fixed struct {
	index int
	err   error
}

func (f fixed) Pick(context.Context, Want) (Pick, error) {
	return Pick{Index: f.index, Calls: []Call{{}}}, f.err
}

func TestChain(t *testing.T) {
	down := &Unavailable{Model: "jev"}
	for _, tt := range []struct {
		name         string
		chain        Chain
		index, calls int
		err          error
	}{
		{"stops at the first pick", Chain{fixed{-1, nil}, fixed{1, nil}, fixed{0, nil}}, 1, 2, nil},
		{"goes past a failure", Chain{fixed{0, down}, fixed{1, nil}}, 1, 2, nil},
		{"tells of the failure if none picks", Chain{fixed{0, down}, fixed{-1, nil}}, -1, 2, down},
	} {
		pick, err := tt.chain.Pick(t.Context(), Want{Among: make([]Control, 2)})
		if pick.Index != tt.index || len(pick.Calls) != tt.calls || !errors.Is(err, tt.err) {
			t.Errorf("%s: got %+v, %v", tt.name, pick, err)
		}
	}
}
