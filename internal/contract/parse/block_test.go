package parse

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/errand-gui/errand/internal/contract"
)

func withFiles(steps string, files map[string]string) (*contract.Contract, error) {
	open := func(path string) (string, []byte, error) {
		text, ok := files[filepath.ToSlash(path)]
		if !ok {
			return "", nil, os.ErrNotExist
		}
		return path, []byte(text), nil
	}
	return With("task.yaml", []byte("goal: G\nsuccess: {text: Done}\ninputs: {user: bob}\nsteps: "+steps), Options{Open: open})
}

var included = map[string]string{
	"parts/in.yaml": `{goal: In, start: "https://shop.test/in", inputs: {user: {pending: true}, pin: {secret: true}}, success: {text: "Hello {{user}}"},
  steps: [{fill: User, value: "{{user}}"}, {fill: PIN, value: "{{pin}}"}, {include: more.yaml}]}`,
	"parts/more.yaml": `{goal: More, steps: [{read: Total, as: total}], success: {text: Total}}`,
	"a.yaml":          `{goal: A, steps: [{include: b.yaml}], success: {text: A}}`,
	"undeclared.yaml": `{goal: C, steps: [{fill: User, value: "{{user}}"}], success: {text: C}}`,
	"b.yaml":          `{goal: B, steps: [{include: a.yaml}], success: {text: B}}`,
	"bad.yaml":        "goal: Bad\nsuccess: {text: B}\nsteps: [{clack: B}]",
}

func TestIncludeTakesAnUndeclaredInputFromOutside(t *testing.T) {
	c, err := withFiles(`[{include: undeclared.yaml}]`, included)
	if err != nil || c.Steps[1].Values[0] != "{{user}}" || len(c.Inputs) != 1 {
		t.Errorf("%+v, %v", c, err)
	}
}

func TestIncludeKeepsItsInputsApart(t *testing.T) {
	c, err := withFiles(`[{include: parts/in.yaml, with: {user: alice, pin: "4711"}}, {fill: To, value: "{{user}} {{total}}"}]`, included)
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for i, step := range c.Steps {
		step, _ := step.Expand(func(name string) (string, bool) { return c.Inputs[name].Value, true })
		lines = append(lines, fmt.Sprint(contract.LabelOf(c.Steps, i), " ", step, step.Values))
	}
	want := `1 include parts/in.yaml []|1.1 fill "User" [alice]|1.2 fill "PIN" [4711]|1.3 include more.yaml []|1.3.1 read "Total" as total []|` +
		`1.3.2 wait text "Total" []|1.3 end []|1.4 wait text "Hello alice" []|1 end []|2 fill "To" [bob ]`
	if got := strings.Join(lines, "|"); got != want || c.Start != "https://shop.test/in" || !c.Inputs["pin"].Secret {
		t.Errorf("from %s, with %v: %s", c.Start, c.Inputs, got)
	}
}

func TestMistakesInBlocks(t *testing.T) {
	for steps, want := range map[string]string{
		`[{include: a.yaml}]`:                            "includes itself",
		`[{include: none.yaml}]`:                         "does not exist",
		`[{include: bad.yaml}]`:                          "bad.yaml:3",
		`[{include: parts/in.yaml, with: {usr: x}}]`:     "did you mean `user`?",
		`[{for_each: Row}]`:                              "needs `steps`",
		`[{for_each: Row, steps: [back], effect: send}]`: "one of the steps inside",
		`[{repeat: 3, until: {text: A}}]`:                "takes the steps",
		`[{click: "{{item.Due date}}"}]`:                 "only the `steps` of a `for_each`",
		`[{for_each: Row, as: all, steps: [{read: A, as: a}]}, {click: "{{a}}"}]`: "neither an input nor an earlier read",
		`[{read: A, as: a, pattern: "(?<=x)y"}]`:                                  "RE2",
		`[{read: A, to: rows.txt}]`:                                               ".csv",
	} {
		if _, err := withFiles(steps, included); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", steps, err, want)
		}
	}
}
