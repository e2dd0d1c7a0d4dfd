package widget

import (
	"context"
	"slices"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/resolve"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/ui"
)

// setDrawnList is for a list that is only pixels: open it, click the option, and read it again.
func setDrawnList(ctx context.Context, f *field) error {
	if len(f.step.Values) != 1 {
		return stop.New(api.ValueRejected, "a list that is only drawn takes exactly one option").Resume(stop.Steps.For("that click each"))
	}
	list, value := f.first, f.step.Values[0]
	if !match.Same(list.Node.Passage, value) {
		if _, err := f.click(ctx, f.search, nil); err != nil {
			return err
		}
		f.Restart()
		option := f.resolver.Search(resolve.SlotOption(0), contract.Target{See: value}, match.Clicking)
		option.Only = func(n *ui.Node) bool { return list.View.Node(n.ID) == nil }
		if _, err := f.click(ctx, option, nil); err != nil {
			return err
		}
		f.Restart()
	}
	_, err := f.Await(ctx, ui.Query{Pixels: true, Texts: []string{value}}, "the list to show the option", func(v drive.View) bool {
		return slices.ContainsFunc(v.Nodes, func(n *ui.Node) bool {
			return n.Seen && list.Node.Box.Holds(n.Box.Centre()) && match.Contains(n.Passage, value)
		})
	})
	if drive.TimedOut(err) {
		return stop.New(api.ValueRejected, "%q was clicked, and the list does not show it", value).Resume(stop.Steps)
	}
	f.Passed("the list shows %q", value)
	return err
}
