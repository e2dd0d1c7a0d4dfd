package mcp

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/outline"
)

func TestResultsFitAtTheirLongest(t *testing.T) {
	for name, words := range map[string]string{
		"English": "Quarterly invoice for the northern warehouse ",
		"CJK":     "渡邊様の請求書を確認，鳳梨酥禮盒訂單，배송지 추가 ",
		"random":  "dGhpc0lzQVJhbmRvbVNpZ25hdHVyZQ9f86d081884c7d65",
		"icons":   "🧾🛒\ue90a\uf1f8",
	} {
		t.Run(name, func(t *testing.T) {
			long := func(n int) string { return outline.Clip(strings.Repeat(words, n), n) }
			result := api.Result{
				Status: api.Completed, TaskID: "k3x9qv7m2z", StepsDone: 120, StepsTotal: 120, Outputs: map[string]any{"page": long(5000)},
				Page:  &api.Page{URL: "https://example.com/" + long(280), Title: long(100)},
				Notes: []string{long(200), long(200), long(200)},
				Usage: api.Usage{MS: 123456, Actions: 120, ModelCalls: 12, InputTokens: 34567, OutputTokens: 890, CostUSD: 0.00123456789012, Rungs: map[string]int{"1": 90, "2": 9, "3": 9, "4": 12}},
			}
			check := func(budget int) shown {
				got := fit(result)
				if !reflect.DeepEqual(got.Outputs, result.Outputs) {
					t.Error("the outputs were cut")
				}
				if got.Outputs = map[string]any{}; got.Status == api.Completed {
					if !slices.Equal(got.Notes, result.Notes) {
						t.Error("the notes were cut")
					}
					got.Notes = nil
				}
				if n := tokens(t, encode(got)); n > budget {
					t.Errorf("%d tokens, want at most %d: %s", n, budget, encode(got))
				}
				return got
			}
			check(120)

			result.Status, result.Reason, result.Message = api.Escalated, api.AmbiguousTarget, long(670)+"; resume with `pick` REF"
			result.Page.Alerts, result.Page.Controls = slices.Repeat([]string{long(160)}, 3), slices.Repeat([]string{long(60)}, 30)
			result.Page.Front, result.Page.Changed, result.Writes = long(360), slices.Repeat([]string{long(160)}, 5), slices.Repeat([]string{long(220)}, 6)
			result.Candidates = slices.Repeat([]api.Candidate{{Ref: "a12345", Role: "button", Name: long(20), Context: long(20), Target: contract.Target{Ref: "a12345"}}}, 6)
			if got := check(700); len(got.Candidates) < 2 || !strings.HasSuffix(got.Message, "resume with `pick` REF") {
				t.Errorf("the way on was lost: %s", encode(got))
			}
		})
	}
}

func TestNumbersKeepTheirSpelling(t *testing.T) {
	a, err := readArguments(json.RawMessage(`{"inputs":{"id":12345678901234567890,"price":1.10},"steps":[{"fill":"Version","value":2.50}]}`))
	if err != nil {
		t.Fatal(err)
	}
	inputs, steps := a.inputs("inputs"), a.steps("steps")
	if err := a.check(); err != nil {
		t.Fatal(err)
	}
	if inputs["id"] != "12345678901234567890" || inputs["price"] != "1.10" || steps[0].Values[0] != "2.50" {
		t.Errorf("got %v and %v", inputs, steps[0].Values)
	}
}
