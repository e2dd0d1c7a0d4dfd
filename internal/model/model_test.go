package model_test

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/errand-gui/errand/internal/choice"
	"github.com/errand-gui/errand/internal/model"
	"github.com/errand-gui/errand/internal/model/local/localtest"
)

type env map[string]string

func newCache(t *testing.T) *model.Cache { return &model.Cache{Dir: t.TempDir()} }

func open(t *testing.T, cache *model.Cache, name string, e env) *model.Models {
	t.Helper()
	t.Cleanup(func() { _ = cache.Close() })
	m, err := cache.Open(name, func(variable string) string {
		if !slices.ContainsFunc(model.Variables(), func(v model.Variable) bool { return v.Name == variable }) {
			t.Errorf("%s is read, but not among Variables", variable)
		}
		return e[variable]
	})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// A standIn gives every request the same reply.
type standIn struct {
	*httptest.Server
	requests      atomic.Int32
	authorization atomic.Value
	peer          atomic.Value
}

func serve(t *testing.T, reply string) *standIn {
	s := &standIn{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.requests.Add(1)
		s.authorization.Store(r.Header.Get("Authorization"))
		s.peer.Store(r.RemoteAddr)
		_, _ = io.WriteString(w, reply)
	}))
	t.Cleanup(s.Close)
	return s
}

const (
	jevPicksSecond  = `{"model":"jev-1.14.0","answers":{"control":{"choice":"c1","probabilities":{"c0":0.05,"c1":0.9,"c2":0,"none":0.05}}}}`
	chatPicksSecond = `{"choices":[{"message":{"content":"{\"control\":\"c1\"}"}}]}`
)

func want(words string) choice.Want {
	return choice.Want{Op: "click", Words: words, Backed: []int{2}, Among: []choice.Control{
		{Role: "link", Name: "Sign out"}, {Role: "button", Name: "Fork"}, {Role: "button", Name: "Monthly payslips"},
	}}
}

// These cases only open: nothing is called.
func TestOpen(t *testing.T) {
	const near, far = "http://127.0.0.1:1/v1", "https://models.invalid/v1"
	for _, tt := range []struct {
		name, chooser string
		env           env
		configured    string // "!" marks a problem
		asks, writes  bool
	}{
		{"nothing set up", "auto", nil, "", false, false},
		{"a URL without its key", "auto", env{"TYPESAFE_BASE_URL": near}, "", false, false},
		{"a blank key", "", env{"TYPESAFE_API_KEY": " "}, "", false, false},
		{"another tool's variables", "auto", env{"OPENAI_API_KEY": "sesame", "OPENAI_BASE_URL": near, "OPENAI_MODEL": "m"}, "", false, false},
		{"the same, by name", "openai", env{"OPENAI_API_KEY": "sesame", "OPENAI_BASE_URL": far, "OPENAI_MODEL": "m"}, "openai text", true, true},
		{"a far server without a key", "auto", env{"ERRAND_OPENAI_BASE_URL": far, "ERRAND_OPENAI_MODEL": "m"}, "openai!", false, false},
		{"that server, by name", "openai", env{"ERRAND_OPENAI_BASE_URL": far, "ERRAND_OPENAI_MODEL": "m"}, "openai text", true, true},
		{"a key without its URL", "openai", env{"ERRAND_OPENAI_API_KEY": "sesame", "ERRAND_OPENAI_MODEL": "m"}, "openai!", true, false},
		{"not a URL", "auto", env{"TYPESAFE_API_KEY": "sesame", "TYPESAFE_BASE_URL": "localhost:80"}, "jev!", false, false},
		{
			"a free server goes first", "auto",
			env{"TYPESAFE_API_KEY": "sesame", "TYPESAFE_BASE_URL": far, "ERRAND_OPENAI_BASE_URL": near, "ERRAND_OPENAI_MODEL": "m"},
			"openai jev text", true, true,
		},
		{
			"a paid one goes last", "auto",
			env{"TYPESAFE_API_KEY": "sesame", "TYPESAFE_BASE_URL": far, "ERRAND_OPENAI_BASE_URL": far, "ERRAND_OPENAI_MODEL": "m", "ERRAND_OPENAI_API_KEY": "sesame"},
			"jev openai text", true, true,
		},
		{"a text helper alone", "auto", env{"TEXT_MODEL_BASE_URL": near, "TEXT_MODEL": "m"}, "text", false, true},
		{"a far text helper without a key", "auto", env{"TEXT_MODEL_BASE_URL": far, "TEXT_MODEL": "m"}, "text!", false, false},
		{
			"local keeps to this machine", "local",
			env{"TYPESAFE_API_KEY": "sesame", "TYPESAFE_BASE_URL": far, "TEXT_MODEL_BASE_URL": far, "TEXT_MODEL": "m", "TEXT_MODEL_API_KEY": "sesame"},
			"local!", false, false,
		},
		{"none", "none", env{"TYPESAFE_API_KEY": "sesame", "TYPESAFE_BASE_URL": far, "TEXT_MODEL_BASE_URL": near, "TEXT_MODEL": "m"}, "", false, false},
	} {
		t.Run(tt.name, func(t *testing.T) {
			m := open(t, newCache(t), tt.chooser, tt.env)
			var names []string
			for _, d := range m.Configured {
				if d.Problem != "" {
					d.Name += "!"
				}
				names = append(names, d.Name)
			}
			if got := strings.Join(names, " "); got != tt.configured || (m.Chooser != nil) != tt.asks || (m.Text != nil) != tt.writes {
				t.Errorf("configured %q, chooser %T, text helper %T", got, m.Chooser, m.Text)
			}
			if (m.Picker == nil) != (tt.chooser == "none") {
				t.Errorf("the picker is %T", m.Picker)
			}
			if text, _ := json.Marshal(m.Configured); strings.Contains(string(text), "sesame") {
				t.Errorf("a key is described: %s", text)
			}
		})
	}
}

func TestOpenRefuses(t *testing.T) {
	for _, tt := range []struct{ chooser, variable, value, message string }{
		{"gpt", "", "", "auto, none, local, jev, openai"},
		{"auto", "ERRAND_LOCAL_THRESHOLD", "85", "ERRAND_LOCAL_THRESHOLD"},
		{"jev", "ERRAND_CHOOSER_MARGIN", "NaN", "ERRAND_CHOOSER_MARGIN"},
	} {
		_, err := newCache(t).Open(tt.chooser, func(name string) string { return env{tt.variable: tt.value}[name] })
		if err == nil || !strings.Contains(err.Error(), tt.message) {
			t.Errorf("%+v: got %v", tt, err)
		}
	}
}

func TestCheapestFirst(t *testing.T) {
	jev := serve(t, jevPicksSecond)
	m := open(t, &model.Cache{Dir: localtest.Dir(t)}, "auto", env{"TYPESAFE_BASE_URL": jev.URL, "TYPESAFE_API_KEY": "k"})
	for calls, tt := range []struct{ words, by string }{
		{"log out", "vocabulary"}, {"my payslip for the month", "local"}, {"branch off my own version", "jev"},
	} {
		pick, err := m.Picker.Pick(t.Context(), want(tt.words))
		if err != nil || pick.Index < 0 || pick.By != tt.by || len(pick.Calls) != calls {
			t.Errorf("%q: got %+v, %v", tt.words, pick, err)
		}
	}
	if n := jev.requests.Load(); n != 1 {
		t.Errorf("jev was asked %d times", n)
	}
}

func TestMissingModelFailsOnlyWhenNeeded(t *testing.T) {
	server := serve(t, jevPicksSecond)
	for chooser, fix := range map[string]string{"local": "errand model pull", "jev": "TYPESAFE_API_KEY", "openai": "ERRAND_OPENAI_BASE_URL"} {
		m := open(t, newCache(t), chooser, env{"TYPESAFE_BASE_URL": server.URL})
		if pick, err := m.Picker.Pick(t.Context(), want("log out")); err != nil || pick.Index != 0 {
			t.Errorf("%s: the vocabulary gave %d, %v", chooser, pick.Index, err)
		}
		_, err := m.Picker.Pick(t.Context(), want("my own version"))
		if _, ok := errors.AsType[*choice.Unavailable](err); !ok || !strings.Contains(err.Error(), fix) {
			t.Errorf("%s: got %v", chooser, err)
		}
	}
	if n := server.requests.Load(); n != 0 {
		t.Errorf("%d requests without a key", n)
	}
}

func TestTasksShareAConnectionButNotSettings(t *testing.T) {
	jev, cache := serve(t, jevPicksSecond), newCache(t)
	peers := map[any]bool{}
	for _, tt := range []struct {
		key, threshold string
		index          int
	}{{"first", "", 1}, {"second", "0.95", -1}} {
		m := open(t, cache, "auto", env{"TYPESAFE_BASE_URL": jev.URL + "/", "TYPESAFE_API_KEY": tt.key, "ERRAND_JEV_THRESHOLD": tt.threshold})
		pick, err := m.Picker.Pick(t.Context(), want("my own version"))
		if err != nil || pick.Index != tt.index || jev.authorization.Load() != "Bearer "+tt.key {
			t.Errorf("%+v: picked %d with %q, %v", tt, pick.Index, jev.authorization.Load(), err)
		}
		peers[jev.peer.Load()] = true
	}
	if len(peers) != 1 {
		t.Errorf("connections: %v", peers)
	}
}

func TestAKeyGoesOnlyToItsOwnURL(t *testing.T) {
	chat := serve(t, chatPicksSecond)
	m := open(t, newCache(t), "openai", env{"ERRAND_OPENAI_BASE_URL": chat.URL, "OPENAI_MODEL": "m", "OPENAI_API_KEY": "sesame"})
	if pick, err := m.Picker.Pick(t.Context(), want("my own version")); err != nil || pick.Index != 1 || chat.authorization.Load() != "" {
		t.Errorf("picked %d with %q, %v", pick.Index, chat.authorization.Load(), err)
	}
}

func TestVerify(t *testing.T) {
	jev, chat, text := serve(t, jevPicksSecond), serve(t, "<html>"), serve(t, `{"choices":[{"message":{"content":"{\"text\":\"Lisbon\"}"}}]}`)
	checks := open(t, newCache(t), "auto", env{
		"TYPESAFE_BASE_URL": jev.URL, "TYPESAFE_API_KEY": "k",
		"ERRAND_OPENAI_BASE_URL": chat.URL, "ERRAND_OPENAI_MODEL": "m",
		"TEXT_MODEL_BASE_URL": text.URL, "TEXT_MODEL": "m",
	}).Verify(t.Context())
	if len(checks) != 3 {
		t.Fatalf("got %+v", checks)
	}
	for i, server := range []*standIn{chat, jev, text} {
		sound := server != chat
		if c := checks[i]; c.OK != sound || c.Right != sound || (c.Problem == "") != sound || len(c.Calls) != 1 || server.requests.Load() != 1 {
			t.Errorf("%d requests gave %+v", server.requests.Load(), c)
		}
	}
}
