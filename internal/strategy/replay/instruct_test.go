package replay_test

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/errand-gui/errand/internal/choice"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/contract/parse"
	"github.com/errand-gui/errand/internal/strategy/replay"
)

const task = `
goal: Pay a member
start: http://club.test/
scope: {effects: [none, local, submit, pay]}
inputs: {sum: "10", pin: {value: hush-4711, secret: true}}
steps:
  - goto: /members
  - click: {name: Open, within: Bob}
  - {fill: Sum, value: "{{sum}}"}
  - {fill: PIN, value: "{{pin}}"}
  - check: Receipt
  - {click: Confirm, effect: pay, expect: {text: Paid Bob}}
success: {absent: Bob}
`

// scripted answers with the steps that it is given, after a change.
type scripted func(*choice.Rewrite)

func (s scripted) Rewrite(_ context.Context, request choice.RewriteRequest) (choice.Rewrite, error) {
	if strings.Contains(fmt.Sprint(request), "hush") {
		panic("the model was sent a secret")
	}
	answer := choice.Rewrite{Steps: slices.Clone(request.Steps)}
	s(&answer)
	return answer, nil
}

func instruct(t *testing.T, change scripted) (old, rewritten *contract.Contract, err error) {
	if old, err = parse.Contract("task.yaml", []byte(task)); err != nil {
		t.Fatal(err)
	}
	rewritten, err = replay.Instruct(t.Context(), change, old, "use hush-4711", strings.NewReplacer("hush-4711", "[secret]").Replace)
	return old, rewritten, err
}

func TestConditionsFollowTheRow(t *testing.T) {
	old, c, err := instruct(t, func(r *choice.Rewrite) { r.Steps[1].Row, r.Steps[4].Op = "Carol", "uncheck" })
	if err != nil {
		t.Fatal(err)
	}
	want := strings.NewReplacer("Bob", "Carol", "check:", "uncheck:").Replace(string(contract.Format(old)))
	if got := string(contract.Format(c)); got != want || !reflect.DeepEqual(c.Scope, old.Scope) || old.Success[0].Absent.Text != "Bob" {
		t.Errorf("got\n%s", got)
	}
}

func TestRewritesThatAreRefused(t *testing.T) {
	add := func(line choice.StepLine) scripted {
		return func(r *choice.Rewrite) { r.Steps = append(r.Steps, line) }
	}
	for want, change := range map[string]scripted{
		"changes the address":      func(r *choice.Rewrite) { r.Steps[0].Value = "http://other.test/" },
		"takes the row":            func(r *choice.Rewrite) { r.Steps[1].Row = "" },
		`clicks "Delete"`:          func(r *choice.Rewrite) { r.Steps[1].Control = "Delete" },
		"turns fill into":          func(r *choice.Rewrite) { r.Steps[2].Op = "upload" },
		"where a secret goes":      func(r *choice.Rewrite) { r.Steps[3].Control = "Comment" },
		"to another control":       func(r *choice.Rewrite) { r.Steps[5].Control = "Confirm all" },
		"repeats a step":           func(r *choice.Rewrite) { r.Steps = append(r.Steps, r.Steps[5]) },
		"is secret or is no input": func(r *choice.Rewrite) { r.Inputs = []choice.NamedValue{{Name: "pin", Value: "1"}} },
		"it has no steps":          func(r *choice.Rewrite) { r.Steps = nil },
		"it declined":              func(r *choice.Rewrite) { r.Refusal = "there is no such step" },
		`clicks "confirm"`:         add(choice.StepLine{Op: "click", Control: "confirm"}),
		"uses a secret":            add(choice.StepLine{Op: "fill", Control: "Comment", Value: "{{pin}}"}),
		"adds the operation":       add(choice.StepLine{Op: "screenshot", Value: "x.png"}),
		"nobody":                   add(choice.StepLine{Op: "fill", Control: "Comment", Value: "{{nobody}}"}),
	} {
		if _, _, err := instruct(t, change); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
