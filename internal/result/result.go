// Package result makes what a caller is told of a task: small, without secrets, and enough to repair a stop from.
package result

import (
	"fmt"
	"maps"
	"slices"
	"strings"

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
		result.Advice.Remedies = append(result.Advice.Remedies, t.furtherRemedies(s, d)...)
		t.inLoop(result.Advice, s.Reason)
		result.Message = result.Advice.Message(api.Flags)
	}
	if s.Reason != "" {
		d.errors = t.recentErrors()
	}
	d.addTo(&result)
	t.addDelegated(&result, s)
	return result
}

// furtherRemedies are those that take knowing the contract, or the page.
func (t Task) furtherRemedies(s *stop.Stop, d Digest) (remedies []api.Remedy) {
	switch open := t.Log.Open(); {
	case s.Reason == api.SuccessNotMet && !s.Unreadable:
		remedies = append(remedies, stop.Success.For("if the work is done and the page words it otherwise"))
	case s.Reason == api.OutcomeUnknown && open != nil && open.Move.Listed && open.Failure == "" && !open.Blind && len(d.nearest)+len(d.changed)+len(d.alerts) > 0:
		remedies = append(remedies, stop.Steps.For("that give the same step another expect, which sends nothing"))
	}
	if len(d.ahead) > 0 && slices.ContainsFunc(s.Remedies, func(r api.Remedy) bool { return r.With == api.ArgSteps }) {
		remedies = append(remedies, stop.Rest.For("to mend those ahead too"))
	}
	return remedies
}

func (t Task) bare(s *stop.Stop) api.Result {
	now, steps := t.Log.Progress(), t.Plan.Contract.Steps
	result := api.Result{
		Status: s.Reason.Status(), TaskID: t.ID, Reason: s.Reason,
		StepsDone: contract.Outermost(steps, now.Done()), StepsTotal: contract.Outermost(steps, len(steps)),
		Items: t.items(s.Reason != ""), Usage: now.Usage, Repairs: now.Repairs,
	}
	result.Outputs, _ = t.Plan.Secrets.MaskValue(t.Plan.Outputs).(map[string]any)
	maps.DeleteFunc(result.Outputs, func(name string, _ any) bool { return strings.HasPrefix(name, plan.Unnamed) })
	if page := t.Driver.Page; page.URL != "" {
		result.Page = &api.Page{URL: t.clip(page.URL, 160), Title: t.clip(page.Title, 100)}
	}
	result.Notes = t.notes(s.Reason != "")
	return result
}

// notes lists the task's notes. In a stop they are shortened to their share of its budget, and only then are the oldest left out.
func (t Task) notes(stopped bool) []string {
	now := t.Log.Progress()
	notes, unlisted := now.Notes, now.Unlisted
	for length := 240; ; {
		var lines []string
		if unlisted > 0 {
			lines = append(lines, fmt.Sprintf("%d earlier notes are in the report", unlisted))
		}
		for _, note := range notes {
			line := t.clip(note.Text, length)
			if note.Again > 0 {
				line += fmt.Sprintf(" (%d times)", note.Again+1)
			}
			lines = append(lines, line)
		}
		if errors := t.errorNote(stopped); errors != "" {
			lines = append(lines, outline.Clip(errors, length))
		}
		switch {
		case !stopped || len(notes) == 0 || outline.Tokens(string(plan.Encode(lines))) <= noteTokens:
			return lines
		case length > 80:
			length -= 40
		default:
			notes, unlisted = notes[1:], unlisted+1
		}
	}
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
