package replay_test

import (
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
)

// A standIn is a scripted chat server in a model's place.
type standIn struct {
	env []string

	mu    sync.Mutex
	heard []string
}

func newStandIn(t *testing.T, answer func(user string) any) *standIn {
	s := &standIn{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body := must(io.ReadAll(r.Body))
		var request struct{ Messages []struct{ Content string } }
		_ = json.Unmarshal(body, &request)
		user := request.Messages[len(request.Messages)-1].Content
		s.mu.Lock()
		defer s.mu.Unlock()
		s.heard = append(s.heard, user)
		_ = json.NewEncoder(w).Encode(map[string]any{"choices": []any{map[string]any{"message": map[string]string{"content": string(must(json.Marshal(answer(user))))}}}})
	}))
	t.Cleanup(server.Close)
	s.env = []string{"ERRAND_OPENAI_BASE_URL=" + server.URL + "/v1", "ERRAND_OPENAI_MODEL=stand-in"}
	return s
}

func (s *standIn) all() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return strings.Join(s.heard, "\n")
}

// An ask is what a model-led strategy sends.
type ask struct {
	State struct {
		Recording struct {
			Next string `json:"next_step"`
		}
	}
	Questions map[string]struct{ Options map[string]string }
}

func chooser(t *testing.T, choose func(ask) map[string]string) *standIn {
	return newStandIn(t, func(user string) any {
		var a ask
		_ = json.Unmarshal([]byte(user), &a)
		return choose(a)
	})
}

// option returns the first option of a question that has one of the names, or "none".
func (a ask) option(question string, names ...string) string {
	options := a.Questions[question].Options
	for _, id := range slices.Sorted(maps.Keys(options)) {
		if slices.ContainsFunc(names, func(name string) bool { return strings.Contains(options[id], "'"+name+"'") }) {
			return id
		}
	}
	return "none"
}

var controlName = regexp.MustCompile(`^\w+ (?:\{name: |")([\w ]+)`)

// sensible takes the control with the step's name, or with the name that the club gives it when renamed.
func sensible(a ask) map[string]string {
	name := controlName.FindStringSubmatch(a.State.Recording.Next)[1]
	renamed := map[string]string{"Edit": "Modify", "Nickname": "Known as", "Plan": "Membership", "Newsletter": "Monthly letter", "Save": "Apply"}
	return map[string]string{"next": "step", "target": a.option("target", name, renamed[name])}
}

// reckless takes the first control that it is offered.
func reckless(ask) map[string]string { return map[string]string{"next": "step", "target": "c0"} }
