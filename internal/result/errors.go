package result

import (
	"fmt"

	"github.com/errand-gui/errand/internal/outline"
)

// errorTokens is the errors' share of a stop, which leaves room to repair it from.
const errorTokens = 180

// recentErrors lists the first of a stop's errors, and counts the rest.
func (t Task) recentErrors() []string {
	lines, _ := t.Driver.Errors.Recent()
	room := errorTokens
	for i, line := range lines {
		if room -= outline.Tokens(line) + 2; room < 0 && i > 0 {
			return append(lines[:i], fmt.Sprintf("%d more are in the report", len(lines)-i))
		}
	}
	return lines
}

// errorNote counts the page's errors that the result does not list, or is empty.
func (t Task) errorNote(stopped bool) string {
	all, earlier := t.Log.Progress().Errors, ""
	if stopped {
		_, listed := t.Driver.Errors.Recent()
		all.Count, earlier = all.Count-listed, "earlier "
	}
	switch first := t.clip(all.First, 140); {
	case all.Count <= 0:
		return ""
	case all.Count == 1:
		return fmt.Sprintf("1 %spage error: %s", earlier, first)
	default:
		return fmt.Sprintf("%d %spage errors are in the report; the first: %s", all.Count, earlier, first)
	}
}
