package loop

import (
	"context"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/operation"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/ui"
)

// unmarked returns a selector for the entries of a list that has no roles, for a step that names it by one and finds nothing.
// A pager beside it shows that this is the list that is meant, and so do links to the page's own records. Without either, the selector is empty.
func unmarked(ctx context.Context, s operation.Step) (string, error) {
	selector, entries, err := boxes(ctx, s)
	if len(entries) == 0 {
		return "", err
	}
	here, which := s.Driver.Page.URL, "that link to the page's records"
	if slices.ContainsFunc(entries, func(n *ui.Node) bool {
		return !slices.ContainsFunc(n.Item.Links, func(link string) bool { return isRecordOf(here, link) })
	}) {
		p := &pager{step: s, content: entries}
		next, err := p.find(ctx, false)
		if which = "beside the pager"; next == nil || !p.isBeside(next.Node) {
			return "", err
		}
	}
	s.Note(fmt.Sprintf("step %s: nothing has the role %s, so took the entries %s, %s", s.Label(), s.Spec.Target.Role, which, contract.Target{CSS: selector}))
	return selector, nil
}

// namesAnyList reports whether a step's target says no more than "the list", or "its items".
func namesAnyList(s operation.Step) bool {
	target := *s.Spec.Target
	return s.Driver.Can.Desk == nil && target == (contract.Target{Role: target.Role}) && slices.Contains([]string{"list", "table", "listitem", "row", "article"}, target.Role)
}

// boxes returns the page's largest run of boxes that are built alike and have no role, if the step may mean them.
func boxes(ctx context.Context, s operation.Step) (selector string, entries []*ui.Node, err error) {
	if !namesAnyList(s) {
		return "", nil, nil
	}
	body, err := matchesOfCSS(ctx, s, "body")
	if err != nil || len(body) == 0 || body[0].Item.Entries == "" {
		return "", nil, err
	}
	entries, err = matchesOfCSS(ctx, s, body[0].Item.Entries)
	return body[0].Item.Entries, entries, err
}

// isRecordOf reports whether a link is to a numbered page right under a list's, as /issues/7 is to /issues.
func isRecordOf(list, link string) bool {
	a, errA := url.Parse(list)
	b, errB := url.Parse(link)
	if errA != nil || errB != nil || a.Host != b.Host {
		return false
	}
	id, under := strings.CutPrefix(b.Path, strings.TrimSuffix(a.Path, "/")+"/")
	_, err := strconv.ParseUint(strings.TrimSuffix(id, "/"), 10, 64)
	return under && err == nil
}

// refuseUnmarked keeps a list that has no roles from passing for an empty one.
func refuseUnmarked(ctx context.Context, s operation.Step) error {
	selector, entries, err := boxes(ctx, s)
	if err != nil || !namesAnyList(s) {
		return err
	}
	refuse := func(n *ui.Node, has string) error {
		return stop.New(api.TargetNotFound, "nothing matches %s, though the page has %s", s.Spec.Target, has).At(n).Of(stop.PagerIdle).
			Resume(stop.Steps, stop.Skip.For("if the list is empty"))
	}
	// Records stand one under the other, and each has a link or an id. A page's filters and figures seldom do both.
	if len(entries) > 0 && !slices.ContainsFunc(entries, func(n *ui.Node) bool {
		return n.Box[0] != entries[0].Box[0] || len(n.Item.Links)+len(n.Item.Marks) == 0 || n.Item.Text == ""
	}) {
		return refuse(entries[0], fmt.Sprintf("%d of %s", len(entries), contract.Target{CSS: selector}))
	}
	v, err := s.Glance(ctx, ui.Query{Roles: []string{"link"}})
	if err != nil {
		return err
	}
	for _, n := range v.Nodes {
		if n.Visible() && isRecordOf(v.URL, n.Href) && !inFurniture(n) && n.Title() != path.Base(n.Href) { // a pager's link says just its number
			return refuse(n, "a record, "+s.Writer().Name(n))
		}
	}
	return nil
}

func matchesOfCSS(ctx context.Context, s operation.Step, selector string) ([]*ui.Node, error) {
	v, err := s.Glance(ctx, ui.Query{CSS: []string{selector}, Items: []ui.Sort{{CSS: []string{selector}}}})
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slices.Clone(v.Nodes), func(n *ui.Node) bool { return n.Item == nil || !slices.Contains(n.Selectors, selector) }), nil
}
