// Package model assembles the models that a task may ask.
//
// The service keeps one [Cache], and calls [Cache.Open] with each task's own
// environment. Opening calls nothing and loads nothing.
package model

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/errand-gui/errand/internal/choice"
	"github.com/errand-gui/errand/internal/choice/words"
	"github.com/errand-gui/errand/internal/model/jev"
	"github.com/errand-gui/errand/internal/model/local"
	"github.com/errand-gui/errand/internal/model/openai"
	"github.com/errand-gui/errand/internal/model/remote"
)

// Names lists what [Cache.Open] takes.
func Names() []string { return []string{"auto", "none", "local", "jev", "openai"} }

// Models are what one task may ask. A nil field is one that it may not, or
// that is not set up. A model that was asked for by name and is not set up is
// not nil: it fails when first needed, with a [*choice.Unavailable].
type Models struct {
	// Picker asks the vocabulary, then each model, cheapest first.
	Picker choice.Picker
	// Chooser answers goal mode's questions, and Rule is what was set for it.
	// The local model cannot read instructions, so it is never the Chooser.
	Chooser choice.Chooser
	Rule    choice.Rule
	Text    choice.TextHelper
	// Local is the encoder, if it is installed and allowed.
	Local *local.Model
	// Configured describes the models, in the order in which they are asked.
	Configured []Description

	pickers map[string]choice.Picker
}

// A Description says how a model is set up. It holds no key.
type Description struct {
	// Name is local, jev, openai or text.
	Name  string `json:"name"`
	Model string `json:"model,omitempty"`
	// Where is a host, or the local model's folder.
	Where string      `json:"where,omitempty"`
	Rule  choice.Rule `json:"rule,omitzero"`
	// Problem says why it cannot be used, and what to do.
	Problem string `json:"problem,omitempty"`
}

// A Cache holds what outlasts a task: connections, and the loaded local model.
// Its zero value is ready, and it is safe for concurrent use.
type Cache struct {
	// Dir is the local model's folder; by default, [local.Dir].
	Dir string

	mu     sync.Mutex
	client *http.Client
	local  *local.Model
	chats  map[server]*openai.Client
}

// Open returns the models that name allows and getenv sets up; "" is auto.
// It fails only for an unknown name or a threshold that is not a probability.
func (c *Cache) Open(name string, getenv func(string) string) (*Models, error) {
	if name == "" {
		name = "auto"
	}
	if !slices.Contains(Names(), name) {
		return nil, fmt.Errorf("there is no chooser %q; use one of %s", name, strings.Join(Names(), ", "))
	}
	m := &Models{pickers: map[string]choice.Picker{}}
	if name == "none" {
		return m, nil
	}
	env := environment(getenv)
	rules := map[string]choice.Rule{}
	for _, model := range []string{"local", "jev", "openai"} {
		var err error
		if rules[model], err = env.rule(model); err != nil {
			return nil, err
		}
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	if c.client == nil {
		c.client, c.chats = remote.NewClient(), map[server]*openai.Client{}
	}
	if name == "auto" || name == "local" {
		c.addLocal(m, rules["local"], name == "local")
	}
	chat := env.openai(name == "openai")
	servers := []server{env.jev(), chat}
	if chat.loopback() {
		slices.Reverse(servers) // it costs nothing
	}
	for _, s := range servers {
		isJev := s.settings == jevSettings
		mentioned := s.key != "" || !isJev && s.url != ""
		if byName := name == s.settings.Name; byName || name == "auto" && mentioned {
			c.addChooser(m, s, rules[s.settings.Name], s.problem(isJev || !byName && !s.loopback()), byName)
		}
	}
	c.addText(m, name, env.server(textSettings), chat)

	chain := choice.Chain{words.Picker{}}
	for _, d := range m.Configured {
		if picker, ok := m.pickers[d.Name]; ok {
			chain = append(chain, picker)
		}
	}
	m.Picker = chain
	return m, nil
}

func (c *Cache) addLocal(m *Models, rule choice.Rule, byName bool) {
	d := Description{Name: "local", Model: local.Name, Where: c.Dir, Rule: rule}
	var problem *choice.Unavailable
	if d.Where == "" {
		var err error
		if d.Where, err = local.Dir(); err != nil {
			problem = &choice.Unavailable{Model: "local", Cause: err.Error(), Fix: "give the user a cache folder"}
		}
	}
	if problem == nil && !local.Installed(d.Where) {
		problem = local.NotInstalled()
	}
	switch {
	case problem == nil:
		if c.local == nil {
			c.local = local.New(d.Where)
		}
		m.Local, m.pickers["local"] = c.local, local.Picker{Model: c.local, Rule: rule}
	case byName:
		d.Problem, m.pickers["local"] = problem.Error(), missing{problem}
	default:
		return
	}
	m.Configured = append(m.Configured, d)
}

// addChooser describes a half set-up server under auto, but does not use it.
func (c *Cache) addChooser(m *Models, s server, rule choice.Rule, problem *choice.Unavailable, byName bool) {
	d := describe(s.settings.Name, s, problem)
	d.Rule = rule
	m.Configured = append(m.Configured, d)
	var chooser choice.Chooser
	switch {
	case problem != nil && !byName:
		return
	case problem != nil:
		chooser = missing{problem}
	case s.settings == jevSettings:
		chooser = jev.New(jev.Config{Client: c.client, BaseURL: s.url, Key: s.key, Model: s.model, Settings: s.settings})
	default:
		chooser = c.chat(s)
	}
	m.pickers[d.Name] = choice.NewPicker(chooser, rule)
	if m.Chooser == nil {
		m.Chooser, m.Rule = chooser, rule
	}
}

// addText prefers the text helper's own server to the chooser's.
func (c *Cache) addText(m *Models, name string, own, chat server) {
	s, needsKey := own, !own.loopback()
	if own.url == "" && own.key == "" && own.model == "" {
		s, needsKey = chat, !chat.loopback() && name != "openai"
	}
	problem := s.problem(needsKey)
	// Under local, nothing leaves the machine. The chooser's server has had its problem told.
	if name == "local" && !s.loopback() || problem != nil && s != own {
		return
	}
	m.Configured = append(m.Configured, describe("text", s, problem))
	if problem == nil {
		m.Text = c.chat(s)
	}
}

func (c *Cache) chat(s server) *openai.Client {
	if c.chats[s] == nil {
		c.chats[s] = openai.New(openai.Config{Client: c.client, BaseURL: s.url, Key: s.key, Model: s.model, Omit: s.omit, Settings: s.settings})
	}
	return c.chats[s]
}

func describe(name string, s server, problem *choice.Unavailable) Description {
	d := Description{Name: name, Model: s.model}
	if s.settings == jevSettings {
		d.Model = cmp.Or(s.model, jev.PinnedModel)
	}
	d.Where, _, _ = remote.ParseBase(s.url)
	if problem != nil {
		d.Problem = problem.Error()
	}
	return d
}

// Close closes idle connections and frees the local model.
func (c *Cache) Close() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.client != nil {
		c.client.CloseIdleConnections()
	}
	if c.local == nil {
		return nil
	}
	return c.local.Close()
}

// missing is a model that was asked for by name and is not set up.
type missing struct{ problem *choice.Unavailable }

func (m missing) Ask(context.Context, choice.Request) (choice.Reply, error) {
	return choice.Reply{By: m.problem.Model}, m.problem
}

func (m missing) Pick(_ context.Context, want choice.Want) (choice.Pick, error) {
	return want.Abstain(m.problem.Model), m.problem
}
