package mcp

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/contract/parse"
)

const (
	// defaultWait is below the shortest timeout of any host, 60 seconds.
	defaultWait = 50 * time.Second
	// longestWait is below the timeout that `errand install` sets.
	longestWait = 280 * time.Second
)

// arguments are a call's, still as JSON. Each reader takes one, and notes a
// mistake instead of returning it, so that check can report all at once.
type arguments struct {
	left     map[string]json.RawMessage
	known    []string
	mistakes []error
}

func readArguments(raw json.RawMessage) (*arguments, error) {
	a := &arguments{}
	if len(raw) > 0 && json.Unmarshal(raw, &a.left) != nil {
		return nil, errors.New("the arguments must be an object")
	}
	// Some models fill in every declared argument, with nothing.
	maps.DeleteFunc(a.left, func(_ string, value json.RawMessage) bool { return string(value) == "null" || string(value) == `""` })
	return a, nil
}

func (a *arguments) take(name string) json.RawMessage {
	value := a.left[name]
	delete(a.left, name)
	a.known = append(a.known, name)
	return value
}

func (a *arguments) mistake(format string, values ...any) {
	a.mistakes = append(a.mistakes, fmt.Errorf(format, values...))
}

// check reports the mistakes. An argument that nothing took is one, since a
// misspelt repair would otherwise be a plain resume.
func (a *arguments) check() error {
	if len(a.left) > 0 {
		a.mistake("unknown argument `%s`; this tool takes %s", strings.Join(slices.Sorted(maps.Keys(a.left)), "`, `"), strings.Join(a.known, ", "))
	}
	return errors.Join(a.mistakes...)
}

// scalar is a string's text, or a number or a boolean as it was spelt.
func scalar(raw json.RawMessage) (text string, ok bool) {
	if json.Unmarshal(raw, &text) == nil {
		return text, string(raw) != "null"
	}
	return string(raw), !bytes.ContainsAny(raw, "{[")
}

func (a *arguments) text(name string) string {
	text, ok := scalar(a.take(name))
	if !ok {
		a.mistake("`%s` must be text", name)
		return ""
	}
	return text
}

func (a *arguments) taskID() string {
	id := a.id()
	if id == "" {
		a.mistake("`task_id` is needed; diagnose_task lists the latest tasks")
	}
	return id
}

func (a *arguments) flag(name string) bool {
	text, _ := scalar(a.take(name))
	if text != "" && text != "true" && text != "false" {
		a.mistake("`%s` must be true or false", name)
	}
	return text == "true"
}

func (a *arguments) number(name string, otherwise, most float64) float64 {
	text, _ := scalar(a.take(name))
	if text == "" {
		return otherwise
	}
	if number, err := strconv.ParseFloat(text, 64); err == nil && number >= 0 {
		return min(number, most)
	}
	a.mistake("`%s` must be a number, 0 or more", name)
	return otherwise
}

func (a *arguments) wait() time.Duration {
	return time.Duration(a.number("wait_seconds", defaultWait.Seconds(), longestWait.Seconds()) * float64(time.Second))
}

// document is YAML or JSON, given as text or as the value itself.
func (a *arguments) document(name string) []byte {
	raw := a.take(name)
	var text string
	if json.Unmarshal(raw, &text) == nil {
		return []byte(text)
	}
	return raw
}

// texts is one text, or a list of them.
func (a *arguments) texts(name string) (list []string) {
	raw := a.take(name)
	if text, ok := scalar(raw); ok && text != "" {
		return []string{text}
	}
	if raw != nil && json.Unmarshal(raw, &list) != nil {
		a.mistake("`%s` must be text, or a list of texts", name)
	}
	return list
}

func (a *arguments) inputs(argument string) map[string]string {
	var given map[string]json.RawMessage
	if raw := a.document(argument); raw != nil && json.Unmarshal(raw, &given) != nil {
		a.mistake(`%s must be an object, such as {"title":"Hello"}`, "`"+argument+"`")
	}
	inputs := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		text, ok := scalar(given[name])
		if !ok {
			a.mistake("`%s.%s` must be text; env and secret go in the contract's own `inputs`", argument, name)
		}
		inputs[name] = text
	}
	return inputs
}

func (a *arguments) dialog() *contract.Dialog {
	raw := a.take("dialog")
	var prompt struct{ Accept json.RawMessage }
	if word, _ := scalar(raw); raw == nil {
		return nil
	} else if word == "accept" || word == "dismiss" {
		return &contract.Dialog{Accept: word == "accept"}
	}
	if json.Unmarshal(raw, &prompt) == nil && prompt.Accept != nil {
		if word := string(prompt.Accept); word == "true" || word == "false" {
			return &contract.Dialog{Accept: word == "true"}
		}
		if text, ok := scalar(prompt.Accept); ok {
			return &contract.Dialog{Accept: true, Text: &text}
		}
	}
	a.mistake(`%s must be "accept", "dismiss" or {"accept":"a prompt's answer"}`, "`dialog`")
	return nil
}

func (a *arguments) budget() (budget contract.Budget) {
	raw := a.document("budget")
	if raw == nil {
		return budget
	}
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&budget)
	if err != nil || slices.ContainsFunc([]*int{budget.Seconds, budget.Steps, budget.ModelCalls, budget.Max}, func(n *int) bool { return n != nil && *n < 0 }) {
		a.mistake(`%s takes whole numbers for seconds, steps and model_calls, such as {"seconds":300}`, "`budget`")
	}
	return budget
}

func (a *arguments) steps(name string) []contract.Step {
	data := a.document(name)
	if data == nil {
		return nil
	}
	steps, err := parse.Steps(name, data, nil)
	if err != nil {
		a.mistakes = append(a.mistakes, err)
	}
	return append([]contract.Step{}, steps...) // an empty list drops the step, so it is not nil
}

func (a *arguments) success() []contract.Condition {
	data := a.document("success")
	if data == nil || string(data) == "[]" { // some models fill in every argument
		return nil
	}
	conditions, err := parse.Success("success", data)
	if err != nil {
		a.mistakes = append(a.mistakes, err)
	}
	return conditions
}
