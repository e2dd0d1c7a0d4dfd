package result

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/outline"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/ui"
)

// Outline describes the task's page as it is now, within a budget of tokens. It sends nothing, and shows no secret.
// The limits are those of the caller who looks, who may not be the one who began the task.
func (t Task) Outline(ctx context.Context, limits policy.Cap, tokens int, find string) (api.Outline, error) {
	q := ui.Query{Controls: true, Lines: true}
	if find != "" {
		q.Names = []string{find}
	}
	snap, err := t.Driver.Observe(ctx, q)
	if err != nil {
		return api.Outline{}, errors.New(t.Plan.Secrets.Mask(err.Error()))
	}
	if snap.Busy.Loading {
		return api.Outline{}, errors.New("the task's page is still loading; look again in a moment")
	}
	if desk := t.Log.Progress().Desk; desk.On && len(desk.Programs) > 0 {
		err = limits.CheckProgram(desk.Programs[len(desk.Programs)-1], false)
	} else if strings.HasPrefix(snap.URL, "http") {
		err = limits.CheckOrigin(policy.Origin(snap.URL))
	}
	if err != nil {
		return api.Outline{}, errors.New(t.Plan.Secrets.Mask(err.Error()))
	}
	for _, n := range snap.Nodes {
		n.Password = n.Password || slices.Contains(t.Driver.Page.SecretFields, n.ID) // a field may have reshaped its secret
	}
	page := api.Outline{URL: t.clip(snap.URL, 200), Title: t.clip(snap.Title, 100)}
	// What it says matters as much as its controls, to word a condition by.
	text, room := outline.TextOf(snap), tokens/3
	lines := slices.DeleteFunc(slices.Concat(text.Front, text.Rest), func(line ui.Line) bool { return line.Aside || line.Behind })
	var said []string
	for _, line := range outline.Prose(lines) {
		if line = "text '" + t.clip(line, 160) + "'"; strings.Contains(strings.ToLower(line), strings.ToLower(find)) {
			if room -= outline.Tokens(line) + 1; room < 0 {
				said = append(said, "text … (raise tokens, or narrow with find)")
				break
			}
			said = append(said, line)
		}
	}
	page.Lines, page.LeftOut = t.Driver.Writer().Page(snap, tokens-outline.Tokens(strings.Join(said, "\n")), find)
	page.Lines = append(page.Lines, said...)
	return page, nil
}
