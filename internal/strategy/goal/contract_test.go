package goal_test

import (
	"strings"
	"testing"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/strategy/goal"
)

func TestAnExportNamesInputsAndKeepsEveryAction(t *testing.T) {
	click := func(target contract.Target) *contract.Step {
		return &contract.Step{Op: contract.Click, Target: &target}
	}
	c, err := goal.Contract(api.Timeline{
		Result: api.Result{Status: api.Completed},
		Contract: contract.Contract{
			Inputs: map[string]contract.Input{"who": {Value: "Ada Byron"}}, Success: []contract.Condition{{Text: new("Sent")}},
			Steps: []contract.Step{*click(contract.Target{Text: "Finish"})}, // given on a resume
		},
		Events: []api.Event{
			{Kind: api.EventDone, Step: "1", Did: click(contract.Target{Text: "Open Ada Byron"})},
			{Kind: api.EventNote, Did: click(contract.Target{Name: "Remind", Within: &contract.Target{Text: "Ada Byron"}})},
			{Kind: api.EventDone, Step: "1"},
		},
	})
	if err != nil || len(c.Steps) != 3 {
		t.Fatalf("got %v, %v", c, err)
	}
	if got := strings.Join([]string{c.Steps[0].Target.Text, c.Steps[1].Target.Within.Text, c.Steps[2].Target.Text}, "|"); got != "Open {{who}}|{{who}}|Finish" {
		t.Errorf("the targets are %s", got)
	}
}
