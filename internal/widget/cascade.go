package widget

import (
	"cmp"
	"context"
	"regexp"
	"slices"

	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/resolve"
	"github.com/errand-gui/errand/internal/ui"
)

var levelMark = regexp.MustCompile(`\s+[/>›»→]\s+`)

// path returns the levels of a cascade or a tree that the step's value leads through, or nil if the list is not one.
func (l *list) path(ctx context.Context) ([]string, error) {
	values := l.step.Values
	path := values
	if len(values) == 1 {
		path = levelMark.Split(values[0], -1)
	}
	if len(path) < 2 || l.exactOptions() {
		return nil, nil
	}
	v, err := l.reveal(ctx, ui.Query{Names: slices.Concat(path, values)})
	if err != nil {
		return nil, err
	}
	l.justOpened = true
	listed := func(label string) []*ui.Node { return match.Find(v.Snapshot, l.entry(0, label).Spec).Nodes }
	drawn := func(now drive.View) bool {
		v = now
		return len(listed(path[0]))+len(listed(values[0])) > 0
	}
	// A list may be drawn a moment after its page seemed to have come to rest.
	if !drawn(v) {
		l.EndIn(slowAnswer)
		q := ui.Query{Names: slices.Concat(path, values), IDs: append([]ui.ID{l.control.Node.ID}, l.control.Node.Owns...)}
		if v, err = l.Await(ctx, q, "its options", drawn); drive.InTime(err) != nil {
			return nil, err
		}
	}
	first := listed(path[0])
	branches := slices.ContainsFunc(first, func(n *ui.Node) bool { return n.Closest(func(up *ui.Node) bool { return up.Branches }) != nil })
	if len(first) == 0 || len(listed(values[len(values)-1])) > 0 && (len(values) == 1 || l.control.Node.Multiple || !branches) || (len(values) > 1 && !branches) {
		return nil, nil
	}
	return path, nil
}

func (l *list) entry(i int, label string) *resolve.Search {
	s := l.optionSearch(i, label)
	s.Only, s.Also = l.isOption, append([]ui.ID{l.control.Node.ID}, l.control.Node.Owns...)
	return s
}

// walk opens each level in turn, and takes the last.
func (l *list) walk(ctx context.Context, path []string) error {
	var parent drive.Found
	for i, label := range path {
		s := l.entry(i, label)
		if above := parent.Node; above != nil {
			// What a level holds stands to its right or below it, and may have its name.
			s.Only = func(n *ui.Node) bool {
				return l.isOption(n) && n.ID != above.ID && (n.Box[0] > above.Box[0]+1 || n.Box[1] > above.Box[1] || parent.View.Node(n.ID) == nil)
			}
		}
		l.Restart()
		found, err := l.find(ctx, s)
		if err != nil {
			return err
		}
		item := found.Node.Closest(func(up *ui.Node) bool { return up.Role == "treeitem" })
		if item != nil && i < len(path)-1 {
			err = l.unfold(ctx, item)
		} else {
			_, err = l.click(ctx, s, nil)
		}
		if parent = found; err != nil {
			return err
		}
	}
	v, err := l.refresh(ctx, ui.Query{IDs: []ui.ID{parent.Node.ID}})
	if err != nil {
		return err
	}
	l.noteBox(parent.Node)
	return l.committed(v, parent.Node, path[len(path)-1])
}

// unfold opens an item of a tree by the wordless switch that it begins with, as a click on its words would choose it.
func (l *list) unfold(ctx context.Context, item *ui.Node) error {
	if item.Expanded {
		return nil
	}
	v, err := l.Glance(ctx, ui.Query{IDs: []ui.ID{item.ID}, Twisties: []ui.ID{item.ID}})
	if err != nil || v.Node(item.ID) == nil {
		return cmp.Or(err, l.gone())
	}
	item = v.Node(item.ID)
	if inner := v.Nodes[item.Order+1 : item.End]; len(inner) > 0 {
		return l.use(ctx, v, inner[len(inner)-1], ui.Action{Kind: ui.Click})
	}
	return l.use(ctx, v, item, press("ArrowRight"))
}
