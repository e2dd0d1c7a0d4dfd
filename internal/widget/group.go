package widget

import (
	"context"
	"slices"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/resolve"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/ui"
)

func (f *field) optionSearch(i int, value string) *resolve.Search {
	target := contract.Target{Text: value}
	if f.exactOptions() {
		target = contract.Target{Name: value, Exact: true}
	}
	return f.resolver.Search(resolve.SlotOption(i), target, match.Choosing)
}

func inside(ids ...ui.ID) func(*ui.Node) bool {
	return func(n *ui.Node) bool {
		return n.Parent.Closest(func(up *ui.Node) bool { return slices.Contains(ids, up.ID) }) != nil
	}
}

func isChosen(n *ui.Node) bool { return n.Selected || n.Checked == "true" }

// setGroup is for radio buttons, checkboxes and list boxes, whose options are on show.
func setGroup(ctx context.Context, f *field) error {
	group := f.first.Node.ID
	var kept []ui.ID
	for i, value := range f.step.Values {
		f.Restart()
		s := f.optionSearch(i, value)
		s.Only = func(n *ui.Node) bool {
			return inside(group)(n) && n.Closest(func(up *ui.Node) bool { return up.Control || up.LabelFor != 0 }) != nil
		}
		id, err := f.setChosen(ctx, s, true)
		if err != nil {
			return err
		}
		kept = append(kept, id)
	}
	if err := f.dropOthers(ctx, []ui.ID{group}, func(n *ui.Node) bool { return slices.Contains(kept, n.ID) }); err != nil {
		return err
	}
	v, err := f.Glance(ctx, ui.Query{IDs: []ui.ID{group}})
	if err == nil && v.Node(group) != nil {
		f.remember(v.Node(group))
	}
	return err
}

// setChosen clicks an option that is on show, unless it is as wanted, and sees that it then is.
func (f *field) setChosen(ctx context.Context, s *resolve.Search, on bool) (ui.ID, error) {
	found, err := f.click(ctx, s, func(n *ui.Node) error { return alreadyIf(isChosen(n) == on) })
	n := found.Node
	if err == nil {
		n, err = f.rereadChanged(ctx, s, found)
	}
	switch {
	case failed(err):
		return 0, err
	case n == nil || n.Hidden:
		return 0, nil
	case isChosen(n) != on:
		return 0, f.refuse(n, "%s was clicked, and did not change")
	}
	f.Passed("%s", f.Writer().Line(n))
	return n.ID, nil
}

// dropOthers takes back the earlier choices in some lists.
func (f *field) dropOthers(ctx context.Context, lists []ui.ID, keep func(*ui.Node) bool) error {
	v, err := f.Rest(ctx, ui.Query{Inside: lists})
	if err != nil {
		return err
	}
	for _, n := range v.Nodes {
		// An option and the checkbox in it are one choice.
		kept := keep(n) || (n.Role == "option" && slices.ContainsFunc(v.Nodes[n.Order:n.End], keep)) ||
			n.Closest(func(up *ui.Node) bool { return up.Role == "option" && keep(up) }) != nil
		if !n.Visible() || !isChosen(n) || !inside(lists...)(n) || kept || n.Disabled || n.Role == "radio" {
			continue
		}
		spec := match.Spec{Target: contract.Target{Name: n.Title(), Role: n.Role}, Use: match.Choosing, Only: inside(lists...)}
		f.Restart()
		if _, err := f.setChosen(ctx, &resolve.Search{Sought: stop.Sought{Spec: spec, Slot: "earlier"}}, false); err != nil {
			return err
		}
	}
	return nil
}
