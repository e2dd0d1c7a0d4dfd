// Package result makes what a caller is told of a task: small, without secrets, and enough to repair a stop from.
package result

import (
	"slices"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/outline"
	"github.com/errand-gui/errand/internal/plan"
	"github.com/errand-gui/errand/internal/progress"
	"github.com/errand-gui/errand/internal/stop"
)

// A Task is what a result is made from.
type Task struct {
	ID     string
	Plan   *plan.Plan
	Log    *progress.Log
	Driver *drive.Driver
}

// Running is the result of a task that has not stopped.
func (t Task) Running() api.Result {
	result := t.bare(&stop.Stop{})
	result.Status = api.Running
	t.addDelegated(&result, nil)
	return result
}

// Of is the result for a stop. One without a reason is a completed task.
func (t Task) Of(s *stop.Stop, d Digest) api.Result {
	result := t.bare(s)
	if s.Reason != "" {
		result.Step, result.Advice = t.stepOf(s), &api.Advice{Cause: t.clip(s.Cause, 600), First: s.First, Remedies: slices.Clone(s.Remedies)}
		for i, remedy := range s.Remedies {
			result.Advice.Remedies[i].Value = t.clip(remedy.Value, 200)
		}
		result.Message = result.Advice.Message(api.Flags)
	}
	d.addTo(&result)
	t.addDelegated(&result, s)
	return result
}

func (t Task) bare(s *stop.Stop) api.Result {
	now := t.Log.Progress()
	result := api.Result{
		Status: s.Reason.Status(), TaskID: t.ID, Reason: s.Reason,
		StepsDone: now.Done(), StepsTotal: len(t.Plan.Contract.Steps), Usage: now.Usage, Repairs: now.Repairs,
	}
	result.Outputs, _ = t.Plan.Secrets.MaskValue(t.Plan.Outputs).(map[string]any)
	if page := t.Driver.Page; page.URL != "" {
		result.Page = &api.Page{URL: t.clip(page.URL, 160), Title: t.clip(page.Title, 100)}
	}
	notes := t.Log.Notes()
	for _, note := range notes[max(0, len(notes)-3):] {
		result.Notes = append(result.Notes, t.clip(note, 200))
	}
	return result
}

func (t Task) stepOf(s *stop.Stop) any {
	steps, done := t.Plan.Contract.Steps, t.Log.Progress().Done()
	switch open := t.Log.Open(); {
	case s.Step != nil:
		return s.Step
	case open != nil:
		return open.Move.Label
	case done < len(steps):
		return contract.LabelOf(steps, done)
	}
	return nil
}

// clip masks first, so that no part of a secret is left.
func (t Task) clip(text string, most int) string {
	return outline.Clip(t.Plan.Secrets.Mask(text), most)
}
