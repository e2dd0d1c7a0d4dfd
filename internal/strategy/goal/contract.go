package goal

import (
	"bytes"
	"fmt"
	"maps"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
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
		case event.Kind != api.EventDone && event.Kind != api.EventSkipped:
		case event.Did != nil && (next == len(listed) || event.Step != fmt.Sprint(contract.LabelOf(listed, next))):
			c.Steps = append(c.Steps, *event.Did)
			pursued++
		case next < len(listed) && event.Step == fmt.Sprint(contract.LabelOf(listed, next)):
			switch step := listed[next]; {
			case step.Op != contract.Achieve:
				c.Steps = append(c.Steps, step)
			case event.Kind == api.EventSkipped:
			case pursued > 0:
				c.Steps[len(c.Steps)-1].ID, c.Steps[len(c.Steps)-1].Expect = step.ID, step.Expect
			default:
				c.Steps = append(c.Steps, contract.Step{Op: contract.Wait, ID: step.ID, Until: step.Expect})
			}
			next, pursued = next+1, 0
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
