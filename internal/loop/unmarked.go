package loop

import (
	"context"
	"fmt"
	"slices"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/operation"
	"github.com/errand-gui/errand/internal/ui"
)

// unmarked returns a selector for the entries of a list that has no roles, for a step that names it by one and finds nothing.
// The step's pager beside it shows that this is the list that is meant. Without that, the selector is empty.
func unmarked(ctx context.Context, s operation.Step) (string, error) {
	target := *s.Spec.Target
	if s.Spec.Next == nil || s.Driver.Can.Desk != nil || target != (contract.Target{Role: target.Role}) ||
		!slices.Contains([]string{"list", "table", "listitem", "row", "article"}, target.Role) {
		return "", nil
	}
	body, err := matchesOfCSS(ctx, s, "body")
	if err != nil || len(body) == 0 || body[0].Item.Entries == "" {
		return "", err
	}
	selector := body[0].Item.Entries
	entries, err := matchesOfCSS(ctx, s, selector)
	if err != nil || len(entries) == 0 {
		return "", err
	}
	p := &pager{step: s, content: entries}
	next, err := p.find(ctx, false)
	if next == nil || !p.isBeside(next.Node) {
		return "", err
	}
	s.Note(fmt.Sprintf("step %s: nothing has the role %s, so took the entries beside the pager, %s", s.Label(), target.Role, contract.Target{CSS: selector}))
	return selector, nil
}

func matchesOfCSS(ctx context.Context, s operation.Step, selector string) ([]*ui.Node, error) {
	v, err := s.Glance(ctx, ui.Query{CSS: []string{selector}, Items: []ui.Sort{{CSS: []string{selector}}}})
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slices.Clone(v.Nodes), func(n *ui.Node) bool { return n.Item == nil || !slices.Contains(n.Selectors, selector) }), nil
}
