package desktop

import (
	"hash/fnv"
	"io"
	"strings"
	"unicode"

	"github.com/errand-gui/errand/internal/ui"
)

// signsOf gathers what the windows tell of an action's outcome.
func signsOf(v *view, withGist bool) (signs ui.Signs) {
	var shown strings.Builder
	for _, it := range v.items {
		n := &it.node
		switch {
		case n.Hidden:
			continue
		case n.Invalid != "":
			signs.Notices = append(signs.Notices, ui.Notice{Text: n.Invalid, Field: n.Title(), Bad: true, Empty: n.State() == ""})
		case n.Alert != "":
			signs.Notices = append(signs.Notices, ui.Notice{Text: n.Alert, Alert: n.Role != "status"})
		}
		if withGist {
			shown.WriteString(n.Role + n.Name + n.State())
			if n.Selected || n.Expanded || n.Disabled {
				shown.WriteByte('*')
			}
			if len(it.kids) == 0 {
				shown.WriteString(it.text)
			}
		}
	}
	if withGist {
		signs.Gist = ui.Gist{All: hashOf(shown.String()), Words: hashOf(strings.Join(strings.FieldsFunc(shown.String(), unicode.IsDigit), ""))}
	}
	return signs
}

func hashOf(text string) uint32 {
	sum := fnv.New32a()
	_, _ = io.WriteString(sum, text) // a hash takes anything
	return sum.Sum32()
}
