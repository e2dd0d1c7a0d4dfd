package openai

import (
	"encoding/json"
	"errors"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/errand-gui/errand/internal/choice"
	"github.com/errand-gui/errand/internal/model/remote"
)

func serve(t *testing.T, answer func(body string) (int, string)) *Client {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/v1/chat/completions" || r.Header.Get("Authorization") != "Bearer key" {
			t.Errorf("got %s with %v", r.URL, r.Header)
		}
		body, _ := io.ReadAll(r.Body)
		status, reply := answer(string(body))
		w.WriteHeader(status)
		_, _ = io.WriteString(w, reply)
	}))
	t.Cleanup(server.Close)
	return New(Config{Client: remote.NewClient(), BaseURL: server.URL + "/v1/", Key: "key", Model: "m"})
}

func completionOf(content string, tokens ...token) string {
	type object = map[string]any
	reply, _ := json.Marshal(object{
		"usage":   object{"prompt_tokens": 90, "completion_tokens": 7},
		"choices": []object{{"message": object{"content": content}, "logprobs": object{"content": tokens}}},
	})
	return string(reply)
}

func saying(t *testing.T, content string, tokens ...token) *Client {
	return serve(t, func(string) (int, string) { return 200, completionOf(content, tokens...) })
}

func tok(text string, p float64, others ...token) token {
	return token{text, math.Log(p), append(others, token{Text: text, Logprob: math.Log(p)})}
}

var (
	question = choice.Question{ID: "q", Instructions: "Which?", Options: []choice.Option{{ID: "1"}, {ID: "12"}, {ID: "20"}, {ID: "21"}}}
	request  = choice.Request{State: "a page", Questions: []choice.Question{question}}
)

func TestProbabilities(t *testing.T) {
	for _, tt := range []struct {
		name, content string
		tokens        []token
		want          []float64 // of 1, 12, 20, 21 and none
	}{
		{
			"an id that begins another", `{"q":"1"}`,
			[]token{tok(`{"q":"`, 0.5), tok("1", 0.8, tok("2", 0.1), tok("none", 0.1)), tok(`"}`, 0.75, tok("2", 0.25))},
			[]float64{0.6, 0.2, 0.05, 0.05, 0.1},
		},
		{
			"a token across the opening quote", `{"q":"20"}`,
			[]token{tok(`{"q":`, 1), tok(`"20`, 0.7, tok(`"21`, 0.3)), tok(`"}`, 1)},
			[]float64{0, 0, 0.7, 0.3, 0},
		},
		{
			"what fits no option goes to none", `{"q":"12"}`,
			[]token{tok(`{"q":"`, 1), tok("12", 0.1, tok("Sure", 0.6)), tok(`"}`, 1)},
			[]float64{0, 0.1, 0, 0, 0.9},
		},
		{
			"after a thought, before an end mark", `{"q": 12}`,
			[]token{tok("<think></think>", 1), tok(`{"q":`, 1), tok(" 12", 0.9, tok(" 20", 0.1)), tok("}", 1), tok("<end>", 1)},
			[]float64{0, 0.9, 0.1, 0, 0},
		},
		{"no logprobs, in a code fence", "```json\n{\"q\": \"21\"}\n```", nil, []float64{0, 0, 0, 1, 0}},
	} {
		t.Run(tt.name, func(t *testing.T) {
			reply, err := saying(t, tt.content, tt.tokens...).Ask(t.Context(), request)
			if err != nil {
				t.Fatal(err)
			}
			answer, err := reply.Answer(question)
			if err != nil || !slices.EqualFunc(answer.Probabilities, tt.want, func(a, b float64) bool { return math.Abs(a-b) < 1e-9 }) {
				t.Errorf("got %.3f, %v", answer.Probabilities, err)
			}
			if call := reply.Calls[0]; (call.Warning != "") != (tt.tokens == nil) || call.InputTokens != 90 || call.OutputTokens != 7 {
				t.Errorf("recorded %+v", call)
			}
		})
	}
}

func TestInvalidAnswers(t *testing.T) {
	for _, content := range []string{``, `I pick 12`, `{"q":"3"}`, `{"q":null}`, `{"other":"1"}`, `{"q":"1","q":"12"}`, `{"q":"1"} or 12`, `["1"]`} {
		reply, err := saying(t, content).Ask(t.Context(), request)
		if err == nil {
			_, err = reply.Answer(question)
		}
		if !errors.Is(err, choice.ErrInvalidAnswer) || len(reply.Calls) != 1 {
			t.Errorf("%s gave %v", content, err)
		}
	}
}

func TestAServerThatRefusesLogprobs(t *testing.T) {
	for _, status := range []int{400, 403} {
		client := serve(t, func(body string) (int, string) {
			if strings.Contains(body, "logprobs") {
				return status, `{"error":{"message":"not for this model"}}`
			}
			return 200, completionOf(`{"q":"1"}`)
		})
		for _, calls := range []int{2, 1} {
			if reply, err := client.Ask(t.Context(), request); err != nil || len(reply.Calls) != calls || reply.Calls[calls-1].Warning == "" {
				t.Errorf("%d: got %+v, %v; want %d calls, and a warning", status, reply.Calls, err, calls)
			}
		}
	}
}

func TestOmittedParametersAreNotSent(t *testing.T) {
	client := serve(t, func(body string) (int, string) {
		if strings.Contains(body, "json_schema") || strings.Contains(body, "temperature") || !strings.Contains(body, "json_object") || !strings.Contains(body, "logprobs") {
			t.Errorf("sent %s", body)
		}
		return 200, completionOf(`{"q":"1"}`)
	})
	client.omit = Omitted("json_schema, temperature")
	if _, err := client.Ask(t.Context(), request); err != nil {
		t.Error(err)
	}
}

func TestAServerThatRefusesEverything(t *testing.T) {
	reply, err := serve(t, func(string) (int, string) { return 400, `{"error":"bad temperature"}` }).Ask(t.Context(), request)
	if _, ok := errors.AsType[*choice.Unavailable](err); !ok || len(reply.Calls) != 2 {
		t.Errorf("%d calls, %v", len(reply.Calls), err)
	}
}

var city = choice.TextRequest{Goal: "Find a hotel in Lisbon", Field: choice.Control{Role: "textbox", Name: "City"}}

func TestWrite(t *testing.T) {
	for _, tt := range []struct {
		content, value    string
		declined, invalid bool
	}{
		{content: `{"text":"Lisbon"}`, value: "Lisbon"},
		{content: "<think>{}</think>\n{\"text\":\"Lisbon\"}", value: "Lisbon"},
		{content: `{"text":null}`, declined: true},
		{content: `{"text":" "}`, declined: true},
		{content: `Lisbon`, invalid: true},
		{content: `null`, invalid: true},
		{content: `{"city":"Lisbon"}`, invalid: true},
		{content: `{"text":7}`, invalid: true},
		{content: `{"text":"Lisbon","then":"submit"}`, invalid: true},
		{content: `{"text":"` + strings.Repeat("é", maxText+1) + `"}`, invalid: true},
	} {
		text, err := saying(t, tt.content).Write(t.Context(), city)
		if text.Value != tt.value || text.Declined != tt.declined || errors.Is(err, choice.ErrInvalidAnswer) != tt.invalid {
			t.Errorf("%.40s gave %q, declined %v, %v", tt.content, text.Value, text.Declined, err)
		}
		if len(text.Calls) != 1 || (text.Calls[0].Error != "") != tt.invalid || !strings.Contains(string(text.Sent[0]), city.Goal) {
			t.Errorf("%.40s recorded %+v", tt.content, text.Calls)
		}
	}
}

// Whatever the tokens, an answer that was read at all is a valid one.
func FuzzClaims(f *testing.F) {
	f.Add(`{"q":"|1|2"}`, "20", -0.5)
	f.Add(" ```json\n{\"q\":| 1|}``` ", "", 3.0)
	f.Add(`{"q":"\u00|31"}`, `"`, -1.0)
	f.Fuzz(func(t *testing.T, cut, other string, logprob float64) {
		if math.IsNaN(logprob) {
			return // JSON has none
		}
		c := completion{text: strings.ReplaceAll(cut, "|", ""), calls: make([]choice.Call, 1)}
		for text := range strings.SplitSeq(cut, "|") {
			c.tokens = append(c.tokens, token{text, logprob, []token{{Text: other, Logprob: logprob}}})
		}
		claims, _ := c.claims(request.Questions)
		if claim, ok := claims["q"]; ok && claim.Flaw == "" {
			if _, err := (choice.Reply{Claims: claims}).Answer(question); err != nil {
				t.Error(err)
			}
		}
	})
}

// TestAnotherServer checks the format, and not whether the model is right.
func TestAnotherServer(t *testing.T) {
	base := os.Getenv("ERRAND_TEST_OPENAI_URL")
	if base == "" {
		t.Skip("set ERRAND_TEST_OPENAI_URL (and ERRAND_TEST_OPENAI_MODEL) to try a server that is not our stand-in")
	}
	client := New(Config{Client: remote.NewClient(), BaseURL: base, Model: os.Getenv("ERRAND_TEST_OPENAI_MODEL")})
	questions := []choice.Question{
		{ID: "operation", Instructions: "How do I log out?", Options: []choice.Option{{ID: "click"}, {ID: "type"}}},
		{ID: "target", Instructions: "Which logs out?", Options: []choice.Option{{ID: "c0", Description: "Print"}, {ID: "c1", Description: "Sign out"}}},
	}
	reply, err := client.Ask(t.Context(), choice.Request{State: "an account page", Questions: questions})
	if err != nil {
		t.Fatal(err)
	}
	for _, q := range questions {
		answer, err := reply.Answer(q)
		if t.Logf("%s: %.3f", q.ID, answer.Probabilities); err != nil {
			t.Error(err)
		}
	}
	if call := reply.Calls[len(reply.Calls)-1]; call.Warning != "" || call.InputTokens == 0 {
		t.Errorf("recorded %+v", call)
	}
	text, err := client.Write(t.Context(), city)
	if t.Logf("City: %q", text.Value); err != nil {
		t.Error(err)
	}
}
