package loop

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/lexicon"
	"github.com/errand-gui/errand/internal/loop/roster"
	"github.com/errand-gui/errand/internal/operation"
	"github.com/errand-gui/errand/internal/progress"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/ui"
)

// mostItems bounds a list that scrolls without end.
const mostItems = 50_000

// A list is the one on the screen that a for_each goes through.
type list struct {
	*ledger
	// step is the head's, by which the list is looked at.
	step operation.Step
	// view is the last that the roster has taken in, and items what it made of its nodes.
	view  view
	items []*roster.Item
	// holders are the elements that hold them.
	holders []ui.ID
	// away is set if a step of the item was somewhere else than on the list.
	away bool
	// elsewhere is set if the last look showed the list without the item, as when a site goes back to its first page.
	elsewhere bool
	// strangers are the controls outside the item that its first action must not be taken to.
	strangers map[ui.ID]bool
	// document is the last in which the list was known to show what the caller's steps made it show.
	document int64
	// beyond is set once there have been more items than `max` lets in.
	beyond bool
	// checking is set during the second walk through its pages.
	checking bool
	// met has the items of one walk's pages, the last of which is reached. Repeats counts those that came again.
	met     map[*roster.Item]bool
	reached *roster.Item
	repeats int
}

// A view is one look at a list.
type view struct {
	drive.View
	nodes []*ui.Node
	// matched means that something matches the target, if only a header.
	matched bool
}

// print is equal for two views that show the same.
func (v view) print() string {
	var b strings.Builder
	for _, n := range v.nodes {
		fmt.Fprintln(&b, n.Item.Text, n.Item.Cells, n.Item.Pieces, n.Item.Links)
	}
	return b.String()
}

func (l *list) way() way {
	return way{loops: l.loops, step: l.step, home: l.frame().Home, keep: func(home progress.Home, tab string) {
		l.change(func(f *progress.Frame) { f.Home, f.Tab = home, cmp.Or(tab, f.Tab) })
	}}
}

// look waits, for at most the step's time, until a view passes the test and the list has drawn what it is going to.
func (l *list) look(ctx context.Context, until func(view) bool) (v view, err error) {
	q := drive.QueryFor(l.step.Spec.Where)
	askItems(&q, *l.step.Spec.Target)
	l.step.Restart()
	kinds := l.frame().Kinds
	_, err = l.step.Await(ctx, q, "the list", func(seen drive.View) bool {
		v = view{View: seen}
		v.nodes, v.matched = matchesOf(seen.Snapshot, *l.step.Spec.Target, kinds)
		patient := l.step.Left() > l.step.Limit()*3/4
		arriving := seen.Busy.OwnData || (patient && (seen.Busy.Fetching || (len(v.nodes) > 0 && v.nodes[0].Item.Lagging)))
		return seen.Quiet && !arriving && until(v)
	})
	return v, drive.InTime(err)
}

func settled(v view) bool { return v.Settled }

// inHolder reports whether a node is where the list's items were last seen.
func (l *list) inHolder(n *ui.Node) bool { return slices.Contains(l.holders, n.ParentID) }

func (l *list) identify(v view, how roster.How) (*roster.Finding, error) {
	sights := make([]roster.Sight, len(v.nodes))
	for i, n := range v.nodes {
		var err error
		if sights[i], err = l.sightOf(v.Snapshot, n, n.Item, true); err != nil {
			return nil, err
		}
	}
	return l.roster.Identify(sights, how, l.frame().Wrote), nil
}

// isList reports whether a view that an item's steps have led to is of the list, and not of another that has some of its items.
func (l *list) isList(v view, found *roster.Finding) bool {
	f, here := l.frame(), l.way().stored(v.URL)
	unknown, _ := found.New()
	switch {
	case len(v.nodes) == 0 || v.nodes[0].Behind:
		return false
	case here == f.At || here == f.Home.URL:
		return unknown < len(v.nodes) || slices.ContainsFunc(v.nodes, l.inHolder) || !l.away
	}
	return unknown == 0 && samePage(here, f.Home.URL)
}

// samePage reports whether an address has another's path, and all of its parameters.
func samePage(address, as string) bool {
	a, errA := url.Parse(address)
	b, errB := url.Parse(as)
	if errA != nil || errB != nil || a.Path != b.Path || a.Fragment != b.Fragment {
		return false
	}
	for name, values := range b.Query() {
		if !slices.Equal(values, a.Query()[name]) {
			return false
		}
	}
	return true
}

// mayHaveLostFilter reports whether the list was shaped by steps whose doing the page may since have forgotten.
func (l *list) mayHaveLostFilter(v view) bool {
	home := l.frame().Home
	return (home.Stuck || len(home.Redo) > 0) && v.Document != l.document
}

// take has the roster take a view in.
func (l *list) take(v view, how roster.How) error {
	found, err := l.identify(v, how)
	if err != nil {
		return err
	}
	return l.admit(v, found, how)
}

func (l *list) admit(v view, found *roster.Finding, how roster.How) error {
	f, open := l.frame(), true
	unfiltered := how == roster.Again && l.mayHaveLostFilter(v)
	unknown, wanted := found.New()
	scrolled := how == roster.Extended && len(v.nodes) > 0 && v.nodes[0].Item.Windowed
	switch {
	case unknown == 0:
	case how == roster.Again && l.mayHaveLostFilter(v) && !f.Counted:
		return stop.New(api.NavigationFailed, "the list has come back with other items, and the steps that led to it may not be repeated").Resume(stop.Before.For("steps that bring it back as it was"))
	case (f.Pages >= l.mostPages() && !scrolled) || l.roster.Len() >= mostItems:
		open, l.beyond = false, l.beyond || wanted > 0 || how != roster.Again
	}
	l.roster.Whole = f.Counted
	l.roster.Deletes = slices.ContainsFunc(l.body(), func(s contract.Step) bool { return s.Effect == contract.Delete })
	l.roster.Clears = slices.ContainsFunc(l.body(), func(s contract.Step) bool {
		return s.Op == contract.Click && s.Target != nil && lexicon.Clearing.Begins(s.Target.Text+s.Target.Name)
	})
	known := l.roster.Len()
	news := l.roster.Admit(found, open)
	for _, item := range news.Changed {
		item.Doubtful = item.Doubtful || (unfiltered && item.N > known)
	}
	l.record(news.Changed...)
	l.view, l.items, l.holders = v, found.Items, nil
	l.change(func(f *progress.Frame) {
		if f.Shifted = f.Shifted || news.Shifted; open && unknown > 0 && !scrolled && (how != roster.Again || wanted > 0) {
			f.Pages++
		}
		for _, n := range v.nodes {
			if !slices.Contains(f.Kinds, n.Item.Kind) {
				f.Kinds = append(slices.Clip(f.Kinds), n.Item.Kind)
			}
			if !l.inHolder(n) {
				l.holders = append(l.holders, n.ParentID)
			}
		}
	})
	if open && unknown > 0 {
		l.loops.log.Earn()
	}
	var events []api.Event
	for _, item := range news.Lapsed {
		events = append(events, l.leaveOut(item, "`where` no longer held"))
	}
	for _, item := range news.Copies {
		events = append(events, l.leaveOut(item, "the loop seems to have made it"))
	}
	return l.write(events)
}

// mostPages is how many views may bring new items. Without `next`, the step's `max` counts items.
func (l *list) mostPages() int {
	if spec := l.step.Spec; spec.Next != nil {
		return cmp.Or(spec.Max, contract.DefaultMax)
	}
	return max(l.step.Spec.Max, contract.DefaultMax)
}

// due returns the first item in view that is still to be done, or nil.
func (l *list) due() (*roster.Item, *ui.Item) {
	if at := slices.IndexFunc(l.items, roster.Ready); at >= 0 {
		return l.items[at], l.view.nodes[at].Item
	}
	return nil, nil
}

// restore loads the list anew: its page at that address if it still has one, or else its first.
func (l *list) restore(ctx context.Context, address string) (err error) {
	if l.step, err = l.loops.aside(l.head()); err != nil {
		return err
	}
	whole, err := l.way().open(ctx, address)
	if l.away, l.document = false, 0; whole {
		l.document = l.loops.driver.Page.Document
	}
	return err
}

// isShown reports whether the page has items, most of which are the list's.
func (l *list) isShown(ctx context.Context) (bool, error) {
	v, err := l.look(ctx, settled)
	if err != nil {
		return false, err
	}
	found, err := l.identify(v, roster.Again)
	if err != nil {
		return false, err
	}
	unknown, _ := found.New()
	return 2*unknown < len(v.nodes), nil
}

// retake takes in the view that the loop itself has just gone back to.
func (l *list) retake(ctx context.Context) error {
	v, err := l.look(ctx, settled)
	if err != nil {
		return err
	}
	return l.take(v, roster.Again)
}
