package mcp

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/outline"
)

// The budgets, in tokens. A task's outputs have one of their own, and the notes of a completed one are not counted.
const (
	completedTokens   = 120
	stoppedTokens     = 700
	timelineTokens    = 700
	outlineTokens     = 1000
	mostOutlineTokens = 8000
	mostMistakes      = 12
	mostLatest        = 10
)

// A shown result is the public one, whose usage may be shortened.
type shown struct {
	api.Result
	Usage    any      `json:"usage"`
	Timeline []string `json:"timeline,omitempty"`
}

type briefUsage struct {
	MS         int64   `json:"ms"`
	Actions    int     `json:"actions"`
	ModelCalls int     `json:"model_calls"`
	CostUSD    float64 `json:"cost_usd,omitempty"`
	*api.DelegatedUsage
}

// encode leaves <, > and & alone, which cost several tokens each when escaped.
func encode(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // it all came from JSON
	return strings.TrimSpace(text.String())
}

// fit brings a result within its budget, giving up first what helps the agent least.
func fit(result api.Result) shown {
	outputs := result.Outputs
	if outputs == nil {
		outputs = map[string]any{}
	}
	s := shown{Result: result, Usage: result.Usage}
	s.OutputsCut = nil
	s.Outputs, s.Notes = nil, slices.Clone(s.Notes)
	page := &api.Page{}
	if s.Page != nil {
		*page = *s.Page
		s.Page = page
	}
	// The lists of steps are the caller's own words, and like outputs are neither cut nor counted.
	delegated := &api.Delegated{}
	if s.Delegated != nil {
		*delegated = *s.Delegated
		s.Delegated, delegated.Completed, delegated.Remaining = delegated, []string{}, []string{}
	}
	budget := stoppedTokens
	if s.Status == api.Completed {
		budget, s.Notes = completedTokens, nil
	}
	over := func() bool {
		// The two lists of candidates are shed together.
		if e := delegated.EscalationContext; e != nil && len(e.Candidates) > len(s.Candidates) {
			delegated.EscalationContext = &api.EscalationContext{StepID: e.StepID, Intent: e.Intent, Fingerprint: e.Fingerprint, Candidates: e.Candidates[:len(s.Candidates)]}
		}
		return outline.Tokens(encode(s)) > budget
	}
	shorten := func(text *string, least int) {
		for length := len([]rune(*text)); length > least && over(); {
			length = max(least, length*3/4)
			*text = outline.Clip(*text, length)
		}
	}

	if u := result.Usage; over() {
		s.Usage = briefUsage{u.MS, u.Actions, u.ModelCalls, u.CostUSD, u.DelegatedUsage}
	}
	if over() {
		delegated.Verification = nil // completed says as much
	}
	if s.Delegated != nil && s.Status == api.Completed && over() {
		s.Page = nil
	}
	shorten(&page.Title, 30)
	shorten(&page.URL, 80)
	shed(&page.Controls, 0, over)
	for i := range s.Notes {
		shorten(&s.Notes[i], 60)
	}
	for len(s.Notes) > 1 && over() {
		s.Notes = s.Notes[1:]
	}
	shed(&page.Errors, 2, over)
	shed(&page.Changed, 1, over)
	shed(&s.Ahead, 1, over)
	shed(&s.Writes, 1, over)
	shed(&page.Nearest, 1, over)
	shorten(&page.Front, 40)
	shed(&page.Alerts, 1, over)
	shed(&s.Candidates, 2, over)
	shed(&page.Options, 0, over)
	shorten(&page.Title, 8)
	shorten(&page.URL, 30)
	for i := range s.Notes {
		shorten(&s.Notes[i], 24)
	}
	shed(&s.Notes, 0, over)
	shed(&page.Changed, 0, over)
	shed(&page.Nearest, 0, over)
	shed(&s.Writes, 0, over)
	shed(&page.Alerts, 0, over)
	shed(&page.Errors, 0, over)
	// A message ends with the way on, so it loses its middle.
	for message := []rune(s.Message); len(message) > 100 && over(); s.Message = string(message) {
		message = slices.Concat(message[:len(message)-90], []rune("…"), message[len(message)-70:])
	}
	shorten(&page.Front, 1)
	shorten(&page.Title, 1)
	if s.Status == api.Completed {
		s.Notes = result.Notes
	}
	if s.Outputs, s.OutputsCut = outputs, result.OutputsCut; s.Delegated != nil {
		delegated.Completed, delegated.Remaining = result.Completed, result.Remaining
	}
	return s
}

func shed[T any](list *[]T, least int, over func() bool) {
	for over() && len(*list) > least {
		*list = (*list)[:len(*list)-1]
	}
}

func refusalText(err error) string {
	lines := strings.Split(err.Error(), "\n")
	if more := len(lines) - mostMistakes; more > 1 {
		lines = append(lines[:mostMistakes], fmt.Sprintf("and %d more", more))
	}
	for i, line := range lines {
		lines[i] = outline.Clip(line, 600)
	}
	return strings.Join(lines, "\n")
}

// diagnosisText is a task's result with the end of its timeline.
func diagnosisText(t api.Timeline) string {
	s := fit(t.Result)
	s.Usage, s.Delegated = t.Result.Usage, t.Result.Delegated
	room := timelineTokens
	for _, event := range slices.Backward(t.Events) {
		if event.Kind == api.EventPicture {
			continue
		}
		line := eventLine(event)
		if room -= outline.Tokens(line) + 1; room < 0 {
			s.Timeline = append(s.Timeline, "… `errand report "+s.TaskID+"` has the rest")
			break
		}
		s.Timeline = append(s.Timeline, line)
	}
	slices.Reverse(s.Timeline)
	return encode(s)
}

func eventLine(e api.Event) string {
	line := strings.TrimSpace(string(e.Kind)+" "+e.Step) + ":"
	if e.Reason != "" {
		return line + " " + string(e.Reason)
	}
	if e.Text != "" {
		line += " " + outline.Clip(e.Text, 120)
	}
	if len(e.Errors) > 0 {
		line += " " + outline.Clip(strings.Join(e.Errors, "; "), 400)
	}
	if e.Found != "" && e.Kind != api.EventIntent {
		line += " -> " + e.Found
	}
	if e.Rung > 0 {
		line += fmt.Sprintf(" (rung %d)", e.Rung)
	}
	if len(e.Checks) > 0 {
		line += " saw " + outline.Clip(strings.Join(e.Checks, "; "), 160)
	}
	return strings.ReplaceAll(line, `"`, "'")
}

// latestText lists tasks by just enough to tell which is which.
func latestText(latest []api.Listed) string {
	type task struct {
		TaskID     string     `json:"task_id"`
		Goal       string     `json:"goal,omitempty"`
		Status     api.Status `json:"status"`
		Reason     api.Reason `json:"reason,omitempty"`
		StepsDone  int        `json:"steps_done"`
		StepsTotal int        `json:"steps_total"`
	}
	tasks := []task{}
	for _, listed := range latest[:min(len(latest), mostLatest)] {
		r := listed.Result
		tasks = append(tasks, task{r.TaskID, outline.Clip(listed.Goal, 80), r.Status, r.Reason, r.StepsDone, r.StepsTotal})
	}
	return encode(map[string]any{"tasks": tasks})
}
