package jev

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/errand-gui/errand/internal/choice"
	"github.com/errand-gui/errand/internal/model/remote"
)

func serve(t *testing.T, answer func(body []byte) (int, string)) choice.Chooser {
	return New(configure(t, answer))
}

func configure(t *testing.T, answer func(body []byte) (int, string)) Config {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPost || r.URL.Path != "/proxy/v1/systemone" ||
			r.Header.Get("Authorization") != "Bearer key" || r.Header.Get("Content-Type") != "application/json" {
			t.Errorf("got %s %s with %v", r.Method, r.URL, r.Header)
		}
		body, _ := io.ReadAll(r.Body)
		status, reply := answer(body)
		w.WriteHeader(status)
		_, _ = io.WriteString(w, reply)
	}))
	t.Cleanup(server.Close)
	return Config{Client: remote.NewClient(), BaseURL: server.URL + "/proxy//", Key: "key"}
}

var (
	operation = choice.Question{ID: "operation", Instructions: "What next?", NoneMeans: "nothing", Options: []choice.Option{{ID: "TYPE"}, {ID: "CLICK", Description: "press"}}}
	target    = choice.Question{ID: "click_target", Instructions: map[string]string{"goal": "Q&A"}, NoneMeans: "neither", Options: []choice.Option{{ID: "2"}, {ID: "10"}}}
)

func TestAsk(t *testing.T) {
	const want = `{"model":"jev-1.14.0","state":{},"questions":{` +
		`"operation":{"type":"choice","instructions":"What next?","criteria":{"TYPE":null,"CLICK":"press","none":"nothing"}},` +
		`"click_target":{"type":"choice","instructions":{"goal":"Q&A"},"criteria":{"2":null,"10":null,"none":"neither"}}}}`
	reply, err := serve(t, func(body []byte) (int, string) {
		if string(body) != want {
			t.Errorf("sent %s", body)
		}
		return 200, `{"model":"jev-1.14.0","new":1,"usage":{"input_tokens":1000,"output_tokens":null},"answers":{"click_target":"rubbish",
			"operation":{"type":"choice","choice":"CLICK","confidence":0.9,"probabilities":{"none":0.01,"CLICK":0.95,"TYPE":0.03}}}}`
	}).Ask(t.Context(), choice.Request{Questions: []choice.Question{operation, target}})
	if err != nil {
		t.Fatal(err)
	}
	if answer, err := reply.Answer(operation); err != nil || answer.Index != 1 || answer.Probabilities[1] != 0.95 {
		t.Errorf("the operation is %+v, %v", answer, err)
	}
	if _, err := reply.Answer(target); !errors.Is(err, choice.ErrInvalidAnswer) {
		t.Errorf("the target gave %v", err)
	}
	call := reply.Calls[0]
	if len(reply.Calls) != 1 || string(reply.Sent[0]) != want || call.InputTokens != 1000 || math.Abs(call.CostUSD-0.000042) > 1e-12 || call.Warning != "" {
		t.Errorf("recorded %+v", reply.Calls)
	}
}

func TestInvalidReplies(t *testing.T) {
	for name, answer := range map[string]string{
		"not JSON":            `<html>`,
		"null":                `null`,
		"another type":        `{"type":"noul","choice":"TYPE","probabilities":{"TYPE":1,"CLICK":0,"none":0}}`,
		"confidence above 1":  `{"choice":"TYPE","confidence":1.5,"probabilities":{"TYPE":1,"CLICK":0,"none":0}}`,
		"a null probability":  `{"choice":"TYPE","probabilities":{"TYPE":1,"CLICK":null,"none":0}}`,
		"a text probability":  `{"choice":"TYPE","probabilities":{"TYPE":"1","CLICK":0,"none":0}}`,
		"no probabilities":    `{"choice":"TYPE"}`,
		"a selector as reply": `{"choice":"#buy","probabilities":{"TYPE":1,"CLICK":0,"none":0}}`,
	} {
		reply, err := serve(t, func([]byte) (int, string) { return 200, `{"answers":{"operation":` + answer + `}}` }).
			Ask(t.Context(), choice.Request{Questions: []choice.Question{operation}})
		if err == nil {
			_, err = reply.Answer(operation)
		}
		if !errors.Is(err, choice.ErrInvalidAnswer) || len(reply.Calls) != 1 {
			t.Errorf("%s gave %v after %d calls", name, err, len(reply.Calls))
		}
	}
}

func TestVersionAndCost(t *testing.T) {
	for _, tt := range []struct {
		asked, reply string
		warns        bool
		cost         float64
	}{
		{PinnedModel, `{"model":"jev-1.15.0","usage":{"input_tokens":1000000}}`, true, 0.042},
		{PinnedModel, `{"model":"laya-english","usage":{"input_tokens":1000000}}`, true, 0},
		{PinnedModel, `{}`, true, 0},
		{"jev-latest", `{"model":"jev-1.15.0"}`, false, 0},
		{"typesafe/jev-1.13", `{"model":"typesafe/jev-1.13-20260917","usage":{"input_tokens":5,"cost":0.5}}`, false, 0.5},
	} {
		call := choice.Call{Model: tt.asked}
		if _, err := parse([]byte(tt.reply), &call); err != nil || (call.Warning != "") != tt.warns || math.Abs(call.CostUSD-tt.cost) > 1e-9 {
			t.Errorf("%s gave %+v, %v", tt.reply, call, err)
		}
	}
}

func TestAServerWithoutThePinnedModel(t *testing.T) {
	config := configure(t, func(body []byte) (int, string) {
		if !strings.Contains(string(body), latestModel) {
			return 400, `{"detail":{"error_type":"api_usage_error","message":"Unknown model"}}`
		}
		return 200, `{"model":"jev-2.0.0","answers":{}}`
	})
	request := choice.Request{Questions: []choice.Question{operation}}
	chooser := New(config)
	for _, calls := range []int{2, 1} {
		reply, err := chooser.Ask(t.Context(), request)
		if err != nil || len(reply.Calls) != calls || !strings.Contains(reply.Calls[calls-1].Warning, "jev-2.0.0") {
			t.Errorf("got %+v, %v", reply.Calls, err)
		}
	}
	config.Model = PinnedModel
	reply, err := New(config).Ask(t.Context(), request)
	if _, ok := errors.AsType[*choice.Unavailable](err); !ok || len(reply.Calls) != 1 {
		t.Errorf("a model that the user named gave %+v, %v", reply.Calls, err)
	}
}

func rows(n int) choice.Want {
	want := choice.Want{Op: "click", Words: "the last row"}
	for i := range n {
		want.Among = append(want.Among, choice.Control{Role: "link", Name: fmt.Sprint("Row ", i)})
	}
	return want
}

func TestLimits(t *testing.T) {
	for name, largestBody := range map[string]int{"options": 1 << 20, "tokens": 3000} {
		chooser := serve(t, func(body []byte) (int, string) {
			var request struct {
				Questions map[string]struct{ Criteria map[string]any }
			}
			_ = json.Unmarshal(body, &request)
			criteria := request.Questions["control"].Criteria
			if len(criteria) > maxOptions {
				t.Errorf("sent %d options", len(criteria))
			}
			if len(body) > largestBody {
				return 400, `{"detail":{"error_type":"max_tokens_exceeded"}}`
			}
			chosen, probabilities := choice.None, map[string]int{}
			for id := range criteria {
				if probabilities[id] = 0; id == "c761" {
					chosen = id
				}
			}
			probabilities[chosen] = 1
			answer, _ := json.Marshal(map[string]any{"choice": chosen, "probabilities": probabilities})
			return 200, `{"answers":{"control":` + string(answer) + `}}`
		})
		if pick, err := choice.NewPicker(chooser, choice.Rule{Threshold: 0.8}).Pick(t.Context(), rows(3*254)); err != nil || pick.Index != 761 {
			t.Errorf("too many %s: picked %d, %v", name, pick.Index, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(`{"usage":{"input_tokens":1},"answers":{"operation":{"choice":"TYPE","probabilities":{"TYPE":1,"CLICK":0,"none":0}}}}`))
	f.Fuzz(func(t *testing.T, body []byte) {
		var call choice.Call
		claims, _ := parse(body, &call)
		answer, err := choice.Reply{Claims: claims}.Answer(operation)
		if call.CostUSD < 0 || answer.Index >= len(operation.Options) || err != nil && answer.Index != -1 {
			t.Errorf("got %+v, %+v, %v", answer, call, err)
		}
	})
}

// TestAnotherServer needs a compatible server that takes the key "test-key"
// and answers as another model than the pinned one, as laya-serve does.
func TestAnotherServer(t *testing.T) {
	base := os.Getenv("ERRAND_TEST_JEV_URL")
	if base == "" {
		t.Skip("set ERRAND_TEST_JEV_URL to try a server that is not our stand-in")
	}
	config := Config{Client: remote.NewClient(), BaseURL: base, Key: "test-key"}
	reply, err := New(config).Ask(t.Context(), choice.Request{State: "a page", Questions: []choice.Question{operation, target}})
	if err != nil {
		t.Fatal(err)
	}
	for _, q := range []choice.Question{operation, target} {
		if _, err := reply.Answer(q); err != nil {
			t.Error(err)
		}
	}
	if !strings.Contains(reply.Calls[len(reply.Calls)-1].Warning, PinnedModel) {
		t.Errorf("no warning in %+v", reply.Calls)
	}
	if pick, err := choice.NewPicker(New(config), choice.Rule{}).Pick(t.Context(), rows(2*254)); err != nil || len(pick.Calls) < 3 {
		t.Errorf("narrowing made %d calls, %v", len(pick.Calls), err)
	}
	config.Key = "wrong-key"
	_, err = New(config).Ask(t.Context(), choice.Request{Questions: []choice.Question{operation}})
	if _, ok := errors.AsType[*choice.Unavailable](err); !ok || !strings.Contains(err.Error(), "401") {
		t.Errorf("a wrong key gave %v", err)
	}
}
