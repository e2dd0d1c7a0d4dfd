package model

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/errand-gui/errand/internal/choice"
	"github.com/errand-gui/errand/internal/model/jev"
	"github.com/errand-gui/errand/internal/model/local"
	"github.com/errand-gui/errand/internal/model/openai"
	"github.com/errand-gui/errand/internal/model/remote"
)

var (
	jevSettings    = remote.Settings{Name: "jev", URL: "TYPESAFE_BASE_URL", Key: "TYPESAFE_API_KEY", Model: "TYPESAFE_DEFAULT_MODEL"}
	openaiSettings = remote.Settings{Name: "openai", URL: "ERRAND_OPENAI_BASE_URL", Key: "ERRAND_OPENAI_API_KEY", Model: "ERRAND_OPENAI_MODEL", Omit: "ERRAND_OPENAI_OMIT"}
	commonSettings = remote.Settings{Name: "openai", URL: "OPENAI_BASE_URL", Key: "OPENAI_API_KEY", Model: "OPENAI_MODEL", Omit: openaiSettings.Omit}
	textSettings   = remote.Settings{Name: "text", URL: "TEXT_MODEL_BASE_URL", Key: "TEXT_MODEL_API_KEY", Model: "TEXT_MODEL", Omit: "TEXT_MODEL_OMIT"}
)

const (
	marginVariable = "ERRAND_CHOOSER_MARGIN"
	defaultMargin  = 0.2
	// remoteThreshold is a cautious guess; Calibrate measures a better one.
	remoteThreshold = 0.8
)

func thresholdVariable(name string) string { return "ERRAND_" + strings.ToUpper(name) + "_THRESHOLD" }

// A Variable is an environment variable that [Cache.Open] reads.
type Variable struct {
	Name string
	// Key marks a secret, which no task may read and nothing may store.
	Key bool
}

// Variables lists what a client must pass on to the service with each task.
func Variables() []Variable {
	var all []Variable
	for _, s := range []remote.Settings{jevSettings, openaiSettings, commonSettings, textSettings} {
		all = append(all, Variable{Name: s.URL}, Variable{Name: s.Model}, Variable{Name: s.Key, Key: true})
	}
	for _, name := range []string{"local", "jev", "openai"} {
		all = append(all, Variable{Name: thresholdVariable(name)})
	}
	return append(all, Variable{Name: marginVariable}, Variable{Name: openaiSettings.Omit}, Variable{Name: textSettings.Omit})
}

type environment func(string) string

func (e environment) get(name string) string { return strings.TrimSpace(e(name)) }

func (e environment) rule(name string) (choice.Rule, error) {
	rule := choice.Rule{Threshold: remoteThreshold, Margin: defaultMargin}
	if name == "local" {
		rule.Threshold = local.DefaultThreshold
	}
	if err := e.fraction(thresholdVariable(name), &rule.Threshold); err != nil {
		return rule, err
	}
	err := e.fraction(marginVariable, &rule.Margin)
	return rule, err
}

func (e environment) fraction(name string, into *float64) error {
	text := e.get(name)
	if text == "" {
		return nil
	}
	if value, err := strconv.ParseFloat(text, 64); err == nil && value >= 0 && value <= 1 {
		*into = value
		return nil
	}
	return fmt.Errorf("%s is %q; it must be a number from 0 to 1", name, text)
}

// A server is a model behind a URL, as the environment describes it.
type server struct {
	settings              remote.Settings
	url, key, model, omit string
}

func (e environment) server(s remote.Settings) server {
	found := server{settings: s, url: e.get(s.URL), key: e.get(s.Key), model: e.get(s.Model)}
	if s.Omit != "" {
		found.omit = e.get(s.Omit)
	}
	return found
}

func (e environment) jev() server {
	s := e.server(jevSettings)
	s.url = cmp.Or(s.url, jev.DefaultBaseURL)
	return s
}

// openai reads the variables that other tools share only when asked for by
// name, and never sends one set's key to the other's URL.
func (e environment) openai(byName bool) server {
	own, common := e.server(openaiSettings), e.server(commonSettings)
	if !byName {
		return own
	}
	own.model = cmp.Or(own.model, common.model)
	if own.url != "" || common.url == "" && common.key == "" {
		return own
	}
	common.url, common.model = cmp.Or(common.url, "https://api.openai.com/v1"), own.model
	return common
}

func (s server) loopback() bool {
	_, loopback, _ := remote.ParseBase(s.url)
	return loopback
}

// problem says why the server cannot be asked, if it cannot.
func (s server) problem(needsKey bool) *choice.Unavailable {
	unset := func(variable, fix string) *choice.Unavailable {
		return &choice.Unavailable{Model: s.settings.Name, Cause: variable + " is not set", Fix: "set it to " + fix}
	}
	_, _, err := remote.ParseBase(s.url)
	switch {
	case s.url == "":
		return unset(s.settings.URL, "the API's base, such as http://localhost:11434/v1")
	case err != nil:
		return &choice.Unavailable{Model: s.settings.Name, Cause: s.settings.URL + " " + err.Error(), Fix: "correct it"}
	case s.model == "" && s.settings != jevSettings:
		return unset(s.settings.Model, "a model that the server has")
	case slices.ContainsFunc(openai.Omitted(s.omit), func(name string) bool { return !slices.Contains(openai.Optional, name) }):
		return &choice.Unavailable{Model: s.settings.Name, Cause: s.settings.Omit + " has an unknown name", Fix: "list only " + strings.Join(openai.Optional, ", ")}
	case needsKey && s.key == "":
		return unset(s.settings.Key, "the service's key, or to any text if the server needs none")
	}
	return nil
}
