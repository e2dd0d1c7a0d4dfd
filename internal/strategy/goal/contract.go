package goal

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/plan"
)

// Contract returns a completed task's contract, with the actions that reached each goal in its place.
func Contract(timeline api.Timeline) (*contract.Contract, error) {
	if status := timeline.Result.Status; status != api.Completed {
		return nil, fmt.Errorf("the task's status is %s, and only a completed task shows steps that work; resume it first", status)
	}
	c := timeline.Contract
	listed, next := c.Steps, 0
	c.Steps, c.Key = nil, "" // with the key, a repeat would be refused
	pursued := 0
	for _, event := range timeline.Events {
		switch {
		case event.Did != nil && next < len(listed) && listed[next].Op.IsHead(): // a block stays as it was written
		case event.Did != nil:
			c.Steps = append(c.Steps, withInputs(*event.Did, c.Inputs))
			pursued++
		case event.Kind != api.EventDone && event.Kind != api.EventSkipped:
		case next < len(listed) && event.Step == fmt.Sprint(contract.LabelOf(listed, next)):
			switch step := listed[next]; {
			case step.Op != contract.Achieve:
				c.Steps = append(c.Steps, listed[next:contract.Past(listed, next)]...)
			case event.Kind == api.EventSkipped:
			case pursued > 0:
				c.Steps[len(c.Steps)-1].ID, c.Steps[len(c.Steps)-1].Expect = step.ID, step.Expect
			default:
				c.Steps = append(c.Steps, contract.Step{Op: contract.Wait, ID: step.ID, Until: step.Expect})
			}
			next, pursued = contract.Past(listed, next), 0
		}
	}
	if len(c.Steps) == 0 {
		c.Steps = []contract.Step{{Op: contract.Wait, Until: c.Success}}
	}
	if bytes.Contains(contract.Format(&c), []byte("{{"+plan.Braces+"}}")) {
		c.Inputs = map[string]contract.Input{plan.Braces: {Value: "{{"}}
		maps.Copy(c.Inputs, timeline.Contract.Inputs)
	}
	return &c, nil
}

// withInputs writes {{name}} wherever a step names an input's text, so that another input leads to another control.
func withInputs(step contract.Step, inputs map[string]contract.Input) contract.Step {
	var template func(t *contract.Target, named bool) *contract.Target
	template = func(t *contract.Target, named bool) *contract.Target {
		if t == nil {
			return nil
		}
		copied := *t
		if copied.Within = template(t.Within, true); named {
			copied.Text, copied.Name = templated(t.Text, inputs), templated(t.Name, inputs)
		}
		return &copied
	}
	// A field is named by its label, whatever is entered in it.
	step.Target, step.In = template(step.Target, len(step.Values) == 0), template(step.In, false)
	if step.Op == contract.Select && len(step.Values) == 1 {
		step.Values = []string{templated(step.Values[0], inputs)}
	}
	return step
}

// shortestPart keeps an input such as "1" from being found in every name.
const shortestPart = 3

func templated(text string, inputs map[string]contract.Input) string {
	names := slices.Sorted(maps.Keys(inputs))
	slices.SortStableFunc(names, func(a, b string) int { return len(inputs[b].Value) - len(inputs[a].Value) })
	for _, name := range names {
		value := inputs[name].Value
		before, after, found := strings.Cut(text, value)
		switch {
		case value == "" || strings.Contains(text, "{{"):
		case match.Same(text, value):
			return "{{" + name + "}}"
		case found && len(value) >= shortestPart && match.HasWords(text, value):
			return templated(before, inputs) + "{{" + name + "}}" + templated(after, inputs)
		}
	}
	return text
}
