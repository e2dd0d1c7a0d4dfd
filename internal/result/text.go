package result

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/outline"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/truth"
	"github.com/errand-gui/errand/internal/ui"
)

// addText adds what the page says: in front, as a warning, since the last action, and nearest to what was wanted. Each is said once.
func (t Task) addText(d *Digest, s *stop.Stop, snap *ui.Snapshot, text outline.Text) {
	d.front = t.clip(strings.Join(outline.Prose(text.Front), " | "), 360)
	said := []string{d.front}
	add := func(list *[]string, line string) {
		line = t.clip(line, 160)
		if !slices.ContainsFunc(said, func(other string) bool { return strings.Contains(other, strings.TrimSuffix(line, "…")) }) {
			*list, said = append(*list, line), append(said, line)
		}
	}
	for _, n := range snap.Nodes {
		if n.Visible() && n.Invalid != "" && !n.Behind {
			add(&d.alerts, cmp.Or(n.Title(), outline.Role(n))+": "+n.Invalid)
		}
	}
	for _, notice := range snap.Signs.Notices {
		if notice.Field != "" && notice.Unsent {
			add(&d.alerts, notice.Field+": "+notice.Text)
		}
	}
	for _, n := range snap.Nodes {
		if n.Visible() {
			add(&d.alerts, n.Alert)
		}
	}
	var all []string
	for _, line := range slices.Concat(text.Front, text.Rest) {
		all = append(all, t.Plan.Secrets.Mask(line.Text))
	}
	for _, words := range t.wanted(s) {
		if !slices.ContainsFunc(all, func(line string) bool { return match.Says(line, words) }) {
			for _, passage := range outline.Nearest(all, words, 2) {
				d.nearest = append(d.nearest, outline.Clip(passage, 160))
			}
		}
	}
	said = append(said, d.nearest...)
	acted := t.Driver.Page.ActedAt
	fresh := outline.Prose(slices.DeleteFunc(slices.Clone(text.Rest), func(line ui.Line) bool {
		return acted.IsZero() || line.At < acted.UnixMilli() || isLineNumber(line.Text) || line.Aside || line.Behind
	}))
	for _, line := range fresh[:min(len(fresh), 12)] {
		add(&d.changed, line)
	}
}

// isLineNumber is for an editor's margin, which would crowd out what the page says.
func isLineNumber(text string) bool { return len(text) <= 2 && strings.Trim(text, "0123456789") == "" }

// wanted lists the words that the conditions which failed were looking for.
func (t Task) wanted(s *stop.Stop) []string {
	step, _ := t.stopped(s)
	conditions := slices.Concat(step.Expect, step.Until)
	switch s.Reason {
	case api.SuccessNotMet:
		conditions, _ = t.Plan.Conditions(t.Plan.Contract.Success) // they have been judged, so no input is missing
	case api.ExpectationFailed, api.OutcomeUnknown:
	default:
		return nil
	}
	return wordsIn(conditions)
}

func wordsIn(conditions []contract.Condition) (words []string) {
	for _, c := range conditions {
		if c.Text != nil {
			words = append(words, *c.Text)
		}
		for _, target := range []*contract.Target{c.Exists, c.In} {
			if target != nil {
				words = append(words, wordsOf(*target))
			}
		}
		words = append(words, wordsIn(c.Any)...)
	}
	return slices.DeleteFunc(words, func(text string) bool { return text == "" })
}

// writes tells of each write of the last step that acted, those that went wrong first.
func (t Task) writes() []string {
	var bad, good []string
	for _, w := range t.Driver.Page.Deeds.LatestWrites() {
		list, answer := &good, fmt.Sprintf("HTTP %d", w.Status)
		switch {
		case w.Channel == ui.BySocket && w.Failure == "":
			answer = fmt.Sprintf("%d replies", len(w.Answers))
		case w.Pending:
			list, answer = &bad, "no answer yet"
		case w.Status == 0:
			list, answer = &bad, "no answer ("+w.Failure+")"
		case w.Status >= 400:
			list = &bad
			if len(w.Answers) > 0 && !strings.HasPrefix(strings.TrimSpace(w.Answers[0]), "<") { // a page shows itself
				answer += " " + t.clip(strings.ReplaceAll(strings.Join(strings.Fields(t.Plan.Secrets.Mask(w.Answers[0])), " "), `"`, "'"), 140)
			}
		case w.Landed != "":
			address, _, _ := strings.Cut(pathOf(t.Plan.Secrets.Mask(w.Landed)), "?")
			answer += " to " + outline.Clip(address, 60)
		}
		w.URL = t.Plan.Secrets.Mask(w.URL)
		if line := outline.Clip(truth.Request(w), 80) + ": " + strings.TrimSpace(answer); !slices.Contains(*list, line) {
			*list = append(*list, line)
		}
	}
	return append(bad, good...)
}
