package widget

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/lexicon"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/ui"
)

// dropShown takes back earlier choices that the open list does not mark, by clicking the entries that the control still shows.
func (l *list) dropShown(ctx context.Context, before string, labels []string) error {
	for tried := []ui.ID{}; ; {
		v, err := l.refresh(ctx, ui.Query{Inside: []ui.ID{l.box}, Names: strings.Fields(before)})
		if err != nil || l.control.Node == nil {
			return cmp.Or(err, l.gone())
		}
		n := l.control.Node
		left, complete := n.Shown, true
		for _, label := range slices.SortedFunc(slices.Values(labels), func(a, b string) int { return len(b) - len(a) }) {
			complete, left = complete && strings.Contains(left, label), strings.Replace(left, label, " ", 1)
		}
		if complete && !strings.ContainsFunc(left, lexicon.InWord) {
			return nil
		}
		var entry *ui.Node
		for _, each := range v.Nodes {
			title := each.Title()
			if each.Visible() && inside(l.box)(each) && !each.Fragment && title != "" && match.HasWords(left, title) && match.HasWords(before, title) && !slices.Contains(tried, each.ID) &&
				!slices.Contains(labels, title) && (entry == nil || len(title) > len(entry.Title())) {
				entry = each
			}
		}
		if entry == nil || !complete {
			return l.rejected(n, n.Shown)
		}
		if err := l.use(ctx, v, entry, ui.Action{Kind: ui.Click}); err != nil {
			return err
		}
		tried = append(tried, entry.ID)
	}
}
