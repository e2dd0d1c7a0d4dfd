package parse

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/errand-gui/errand/internal/contract"
)

func checkRoundTrips(t interface{ Fatalf(string, ...any) }, c *contract.Contract) {
	text := contract.Format(c)
	if got, err := Contract("formatted", text); err != nil || !reflect.DeepEqual(got, c) {
		t.Fatalf("does not read back (%v):\n%s", err, text)
	}
	stored, err := json.Marshal(c)
	var got *contract.Contract
	if err == nil {
		err = json.Unmarshal(stored, &got)
	}
	if err != nil || !reflect.DeepEqual(got, c) {
		t.Fatalf("does not read back (%v):\n%s", err, stored)
	}
}

func TestFormatIsReadable(t *testing.T) {
	const text = `version: 1
goal: Rename the folder
start: https://files.example:8443/home
inputs:
  pin: "007"
steps:
  - click: {name: Edit, within: Old maps}
  - fill: Name
    value: "{{pin}}: new"
    timeout: 2s
success:
  - {text: "no"}
`
	if got := string(contract.Format(mustParse(t, text))); got != text {
		t.Errorf("got:\n%s\nwant:\n%s", got, text)
	}
}

func TestFormatReadsBack(t *testing.T) {
	for _, path := range samples {
		checkRoundTrips(t, mustParse(t, string(readFile(t, path))))
	}
	contracts := rapid.Custom(func(t *rapid.T) *contract.Contract { return draw{t}.contract() })
	for seed := range 300 {
		checkRoundTrips(t, contracts.Example(seed))
	}
}

// draw makes valid contracts out of awkward texts.
type draw struct{ t *rapid.T }

func pick[T any](d draw, among ...T) T { return rapid.SampledFrom(among).Draw(d.t, "pick") }

func (d draw) flag() bool { return pick(d, false, true) }

func some[T any](d draw, least int, one func() T) (list []T) {
	for range rapid.IntRange(least, 3).Draw(d.t, "length") {
		list = append(list, one())
	}
	return list
}

func maybe[T any](d draw, one func() T) (v T) {
	if d.flag() {
		return one()
	}
	return v
}

func (d draw) text() string {
	return strings.Join(some(d, 0, func() string {
		if pick(d, 0, 1, 2) == 0 {
			return strings.ReplaceAll(rapid.StringN(0, 4, -1).Draw(d.t, "text"), "{", "[")
		}
		return pick(d, "a", " ", "Save", "007", "1.10", "no", "null", "true", "~", ": ", " #", "- ", "---", "\n", "\r\n", "\t",
			`"`, "'", `\`, `\x`, ",", "]", "}", "*", "&", "<<", "```", "{{in}}", "é", "😀", "\ufdd0", "\u2028", "http://a:1/")
	}), "")
}

func (d draw) words() string {
	if text := d.text(); !contract.Blank(text) {
		return text
	}
	return "x"
}

func (d draw) path() string { return pick(d, "a.pdf", `C:\Users\a b.md`, "{{in}}/#1.html") }

func (d draw) target() *contract.Target {
	if d.flag() {
		return &contract.Target{Text: d.words()}
	}
	return &contract.Target{
		Role: maybe(d, func() string { return pick(d, contract.Roles...) }), Name: d.words(), Describe: maybe(d, d.words),
		ID: maybe(d, d.words), CSS: maybe(d, d.words), Ref: maybe(d, d.words), Nth: pick(d, 0, 1, 9), Within: maybe(d, d.target),
	}
}

func (d draw) condition() contract.Condition {
	return pick(d,
		func() contract.Condition { return contract.Condition{Text: new(d.words()), In: maybe(d, d.target)} },
		func() contract.Condition { return contract.Condition{URL: new(d.words()), Title: new(d.words())} },
		func() contract.Condition { return contract.Condition{Exists: d.target(), Absent: maybe(d, d.target)} },
		func() contract.Condition { return contract.Condition{Value: new(d.text()), In: d.target()} },
		func() contract.Condition {
			return contract.Condition{Checked: new(d.flag()), Count: new(pick(d, 0, 3)), In: d.target()}
		},
		func() contract.Condition { return contract.Condition{File: new(d.path())} },
		func() contract.Condition { return contract.Condition{Not: new(d.condition())} },
		func() contract.Condition { return contract.Condition{Any: some(d, 1, d.condition)} },
	)()
}

func (d draw) step() contract.Step {
	s := contract.Step{
		Op: pick(d, contract.Ops...), Expect: some(d, 0, d.condition), If: some(d, 0, d.condition),
		Effect:  maybe(d, func() contract.Effect { return pick(d, contract.Effects...) }),
		Timeout: pick(d, 0, time.Microsecond, 1500*time.Millisecond, time.Hour),
		Dialog:  pick(d, nil, &contract.Dialog{}, &contract.Dialog{Accept: true}, &contract.Dialog{Accept: true, Text: new(d.text())}),
	}
	switch opSpecs[s.Op].arg {
	case targetArg:
		s.Target = d.target()
	case urlArg:
		s.Arg = pick(d, "/a?b=1#c", "https://a.example", "{{in}}/b", "about:blank")
	case placeArg:
		s.Place = pick(d, &contract.Place{URL: "https://example.com/a"}, &contract.Place{Launch: []string{"gedit", "", "a b", "007"}}, &contract.Place{Window: "Notes: 1", Process: 7})
	case textArg:
		s.Arg = d.words()
	case keyArg:
		s.Arg, s.In = pick(d, "Enter", " ", "Control++", "#", "1"), maybe(d, d.target)
	case scrollArg:
		s.Arg, s.In = pick(d, directions...), maybe(d, d.target)
	case conditionArg:
		s.Until = some(d, 1, d.condition)
	case pathArg:
		s.Arg = d.path()
	case sizeArg:
		s.Arg = "800x600"
	}
	switch s.Op {
	case contract.Fill, contract.Type:
		s.Values, s.Append = []string{d.text()}, s.Op == contract.Fill && d.flag()
	case contract.Select:
		s.Values = some(d, 0, d.text)
	case contract.Upload:
		s.Values = some(d, 1, d.path)
	case contract.Drag:
		s.To = d.target()
	case contract.Download:
		s.Path = d.path()
	case contract.Read:
		s.As, s.All = pick(d, "total", "null", "1"), d.flag()
	case contract.Achieve:
		s.Expect = some(d, 1, d.condition)
	}
	return s
}

func (d draw) contract() *contract.Contract {
	c := &contract.Contract{
		Version: contract.Version, Goal: d.words(), Start: pick(d, "", "http://[::1]:80/", "{{in}}"),
		Session: pick(d, "", "no", "1.0"), Key: pick(d, "", "null", "a: b"),
		Scope: contract.Scope{
			Origins: pick(d, nil, []string{}, []string{"*.a.example", "http://[::1]:80"}),
			Actions: some(d, 0, func() contract.Op { return pick(d, contract.Ops...) }), Effects: pick(d, nil, []contract.Effect{}, contract.Effects),
			Read: pick(d, nil, []string{".", "~"}), Write: pick(d, nil, []string{}), Programs: pick(d, nil, []string{"a b"}),
		},
		Inputs: map[string]contract.Input{"in": pick(d, contract.Input{Value: d.text()}, contract.Input{Value: d.text(), Secret: true},
			contract.Input{Env: "NULL", Secret: true}, contract.Input{Pending: true, Purpose: d.text()})},
		Steps: some(d, 0, d.step), Whenever: some(d, 0, d.step),
		Success: some(d, 1, d.condition), Stop: some(d, 0, d.condition),
		Budget: contract.Budget{Seconds: pick(d, nil, new(1)), Steps: pick(d, nil, new(0)), ModelCalls: pick(d, nil, new(7))},
	}
	for i := range c.Steps {
		c.Steps[i].ID = maybe(d, func() string { return fmt.Sprint(d.words(), i) })
	}
	if c.Start == "" {
		c.Desktop = pick(d, nil, &contract.Place{Launch: []string{"gedit"}}, &contract.Place{Window: "{{in}}"})
	}
	for i := range c.Whenever {
		if c.Whenever[i].Op == contract.SwitchTo {
			c.Whenever[i] = contract.Step{Op: contract.CloseWindow}
		}
		c.Whenever[i].If = some(d, 1, d.condition)
	}
	return c
}

func TestOneLiners(t *testing.T) {
	for written, want := range map[string]string{
		"click: Sign In":                            `click "Sign In"`,
		"{fill: Title, value: private}":             `fill "Title"`,
		"click: {name: Edit, within: dave}":         `click {name: Edit, within: dave}`,
		`click: "two\nlines"`:                       `click "two\nlines"`,
		"goto: /a?b=1":                              `goto /a?b=1`,
		"{press: Enter, in: Search}":                `press Enter in "Search"`,
		"{drag: Card, to: Done}":                    `drag "Card" to "Done"`,
		"{read: Total, as: sum}":                    `read "Total" as sum`,
		"back: true":                                `back`,
		"wait: {text: Saved}":                       `wait text "Saved"`,
		"wait: {count: 2, in: {role: row}, url: a}": `wait count 2 in {role: row} and url "a"`,
		"wait: {not: {url: a, title: b}}":           `wait not (url "a" and title "b")`,
		"wait: {any: [{exists: a}, {absent: b}]}":   `wait (exists "a" or absent "b")`,
	} {
		if got := mustParse(t, step(written)).Steps[0].String(); got != want {
			t.Errorf("%s is described as %s, want %s", written, got, want)
		}
	}
}
