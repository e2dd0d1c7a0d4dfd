package report

import (
	"fmt"
	"html"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/choice"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/testkit"
)

func write(t *testing.T, timeline api.Timeline) string {
	t.Helper()
	var page strings.Builder
	if err := Write(&page, timeline); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

var tag = regexp.MustCompile(`<[^>]*>`)

// section is the text of one of the page's sections.
func section(page, id string) string {
	_, rest, _ := strings.Cut(page, `<section id="`+id+`">`)
	body, _, _ := strings.Cut(rest, "</section>")
	return strings.Join(strings.Fields(html.UnescapeString(tag.ReplaceAllString(body, " "))), " ")
}

func wantIn(t *testing.T, text string, want ...string) {
	t.Helper()
	for _, part := range want {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from %q", part, text)
		}
	}
}

func TestTimeline(t *testing.T) {
	created := time.Date(2027, 1, 5, 9, 0, 0, 0, time.UTC)
	page := write(t, api.Timeline{Created: created, Events: []api.Event{
		{Kind: api.EventStart},
		{Kind: api.EventIntent, Step: "1", Text: "click"},
		{Kind: api.EventDone, Step: "1", Text: `click "save"`, Found: "button 'Save'", Rung: 2, Checks: []string{`text "Saved"`}, MS: 40, At: created.Add(1500 * time.Millisecond)},
		{Kind: api.EventIntent, Step: "2", Text: "click", Found: "button 'Pay'"},
		{Kind: api.EventStop, Step: "2", Reason: api.OutcomeUnknown, Text: "no answer"},
		{Kind: api.EventStart},
	}})
	timeline := section(page, "timeline")
	wantIn(t, timeline, `1.5 s step 1 click "save" → button 'Save' rung 2, normalised text "Saved" 40 ms`,
		"sending 2 click → button 'Pay'", "stopped 2 outcome_unknown no answer", "resumed")
	if strings.Contains(timeline, "sending 1") {
		t.Errorf("a verified step is shown as open: %s", timeline)
	}
	wantIn(t, section(page, "models"), "no model was called")
}

func TestModelUseStandsApartFromFailures(t *testing.T) {
	call := choice.Call{Model: "small-1", InputTokens: 300, OutputTokens: 4, CostUSD: 0.0002, Latency: 120 * time.Millisecond}
	page := write(t, api.Timeline{
		Result: api.Result{Status: api.Escalated, Reason: api.TargetNotFound, Message: "nothing is called Zebra", Usage: api.Usage{ModelCalls: 4}},
		Events: []api.Event{
			{Kind: api.EventModel, Text: "log out", Calls: []choice.Call{call, call, {Model: "small-1", Error: "HTTP 429"}}},
			{Kind: api.EventDecision, Text: "open the menu", Detail: map[string]any{"answer": 3}},
			{Kind: api.EventText, Text: "Subject", Calls: []choice.Call{call}},
		},
	})
	wantIn(t, section(page, "models"), "small-1 choice 3 (1 failed) 600 8 240 ms $0.0004", "small-1 text 1 300 4 120 ms $0.0002", "HTTP 429", `"answer": 3`)
	wantIn(t, section(page, "stop"), "target_not_found", "nothing is called Zebra")
	if others := section(page, "stop") + section(page, "timeline"); strings.Contains(others, "small-1") || strings.Contains(others, "open the menu") {
		t.Errorf("model use is among the steps: %s", others)
	}
}

const hostile = `"'></title></style></pre><img src=/leak onerror=alert(1)><script>document.title="owned"</script><a href=javascript:alert(1)>x</a>`

func hostileTimeline() api.Timeline {
	const h = hostile
	event := api.Event{
		Step: h, Text: h, Found: h, Rung: 1, Checks: []string{h}, Reason: h, Picture: []byte(h),
		Calls: []choice.Call{{Model: h, Warning: h, Error: h}}, Detail: map[string]any{h: h},
	}
	timeline := api.Timeline{
		Contract: contract.Contract{Goal: h, Start: h},
		Result: api.Result{
			Status: h, TaskID: h, Reason: h, Message: h, Step: h, Notes: []string{h},
			Outputs:    map[string]any{h: h, "list": []any{h}, "table": []any{map[string]any{h: h}, map[string]any{"other": h}}},
			Candidates: []api.Candidate{{Ref: h, Role: h, Name: h, Context: h, Target: contract.Target{Text: h}}},
			Page:       &api.Page{URL: "javascript:" + h, Title: h, Alerts: []string{h}, Controls: []string{h}, Unread: []string{h}},
		},
	}
	for _, event.Kind = range []api.EventKind{api.EventIntent, api.EventIntent, api.EventDone, api.EventDecision, api.EventPicture, h} {
		timeline.Events = append(timeline.Events, event)
	}
	return timeline
}

func TestPageTextStaysText(t *testing.T) {
	page := write(t, hostileTimeline())
	for _, markup := range []string{"<script", "<img src=/", "<a "} {
		if strings.Contains(page, markup) {
			t.Errorf("the page has %s", markup)
		}
	}

	site := testkit.NewSite(t, nil)
	site.Handle("/leak", func(http.ResponseWriter, *http.Request) { site.Record("leak") })
	site.Handle("/report", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, page) })
	// The policy is the second defence, for markup that got through after all.
	site.Handle("/breached", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, strings.Replace(page, "<header>", "<header>"+hostile, 1))
	})
	got := testkit.NewHome(t).Run(t, site.Expand(`
goal: Read the report
start: $URL/breached
steps:
  - wait: {title: errand}
  - goto: /report
  - {read: {css: h1}, as: goal}
success:
  - absent: {css: a}
  - title: errand
`)).Want(t, "")
	if got.Outputs["goal"] != hostile || len(got.Notes) != 1 || !regexp.MustCompile("blocked by csp|Content Security Policy").MatchString(got.Notes[0]) {
		t.Errorf("Chromium shows %q, with the notes %q", got.Outputs["goal"], got.Notes)
	}
	site.Want(t)
}
