package loop

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/loop/roster"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/progress"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/ui"
)

const (
	// lateList is how long a settled page may take to show its first item, and lateGrowth more once it is scrolled to its end.
	lateList   = time.Second
	lateGrowth = 600 * time.Millisecond
)

// A walk goes through a list, to the next item that is due.
type walk struct{ *list }

// next returns that item, in view, or nil when there is none left.
func (w walk) next(ctx context.Context) (*roster.Item, *ui.Item, error) {
	w.beyond = false
	whole, err := w.enter(ctx)
	for seen := map[string]bool{}; err == nil; {
		f := w.frame()
		if item, shown := w.due(); item != nil {
			w.change(func(f *progress.Frame) { f.At = w.way().stored(w.view.URL) })
			return item, shown, nil
		}
		// A list that has not moved has nothing that it did not have when it was counted.
		if f.Counted && !f.Shifted && !f.Unchecked && !w.beyond && !w.mayHideItems() {
			return nil, nil, ending(w).conclude(ctx, true)
		}
		var more bool
		switch more, err = w.onward(ctx, seen); {
		case more || err != nil:
		case !whole && ((f.Shifted && !f.Counted) || w.mayHideItems()):
			whole, err = true, w.rewind(ctx)
			clear(seen)
		case w.beyond:
			return nil, nil, spent(w.mostPages(), "pages", "the list goes on")
		default:
			return nil, nil, ending(w).conclude(ctx, len(seen) > 0)
		}
	}
	return nil, nil, err
}

// onward is forward, but goes through a list's pages twice: an item passes unseen if one on an earlier page leaves between two of them.
func (w walk) onward(ctx context.Context, seen map[string]bool) (more bool, err error) {
	more, err = w.forward(ctx, seen)
	f := w.frame()
	if more || err != nil || !f.Unchecked || !f.Counted || w.beyond {
		return more, err
	}
	if !w.checking {
		more, err = w.way().back(ctx, f.Overlaps, w.printer(ctx), w.isShown, func() error { return w.restore(ctx, f.Home.URL) })
	}
	if why := stop.In(err); why != nil && why.Kind == stop.PagerIdle && f.Ended {
		err = nil
	}
	if w.checking = more; more && err == nil {
		clear(seen)
		return true, w.fromTop(ctx)
	}
	w.change(func(f *progress.Frame) { f.Unchecked, f.Checked = err != nil, err == nil })
	return false, err
}

// enter gets the list into view, and reports whether that is at its beginning.
func (w walk) enter(ctx context.Context) (atFirst bool, err error) {
	switch f := w.frame(); {
	case f.At == "":
		err = w.open(ctx)
	case f.Counting:
		w.checking = false
		if err = w.retake(ctx); err == nil {
			err = w.rewind(ctx)
		}
	default:
		return false, w.comeBack(ctx)
	}
	if err == nil && w.frame().Counting {
		err = w.count(ctx)
	}
	return true, err
}

// open takes the first look at a list.
func (w walk) open(ctx context.Context) error {
	if err := w.way().returnToFirst(ctx, w.printer(ctx)); err != nil {
		return err
	}
	began := time.Now()
	v, err := w.look(ctx, func(v view) bool { return v.Settled && (len(v.nodes) > 0 || time.Since(began) > lateList) })
	if err == nil && !v.matched {
		var entries string
		if entries, err = unmarked(ctx, w.step); entries != "" {
			w.change(func(f *progress.Frame) { f.Entries = entries })
			w.step.Spec.Target = &contract.Target{CSS: entries}
			v, err = w.look(ctx, settled)
		}
	}
	if err == nil && !v.matched {
		err = w.refuseMisnamed(ctx)
	}
	if err == nil {
		err = refuseStrays(*w.step.Spec.Target, v.nodes)
	}
	if err == nil && len(v.nodes) > 0 && v.nodes[0].Item.Windowed {
		v, err = w.scroll(ctx, v, "top")
	}
	if err != nil {
		return err
	}
	w.way().arrive(ctx, v.View)
	w.document = v.Document
	found, err := w.identify(v, roster.Turned)
	if err != nil {
		return err
	}
	acts := slices.ContainsFunc(w.body(), func(s contract.Step) bool {
		return s.Effect.BeyondLocal() || s.Op == contract.Download || (s.Op != contract.Wait && !s.Op.Steers() && !s.Op.Yields())
	})
	w.change(func(f *progress.Frame) { f.At, f.Counting = w.way().stored(v.URL), acts })
	return w.admit(v, found, roster.Turned)
}

// refuseMisnamed tells an empty list from one whose items the step has misnamed.
func (w walk) refuseMisnamed(ctx context.Context) error {
	target := *w.step.Spec.Target
	roles := []string{"row", "listitem", "article", "option", "treeitem"}
	q, first := ui.Query{Roles: roles}, contract.Step{}
	if body := w.body(); len(body) > 0 && body[0].Target != nil && !contract.HasPlaceholder(body[0].Target.String()) {
		first = body[0]
		match.Ask(&q, *first.Target)
	}
	v, err := w.step.Glance(ctx, q)
	if err != nil {
		return err
	}
	for _, role := range roles {
		if others, _ := matchesOf(v.Snapshot, contract.Target{Role: role}, nil); len(others) > 1 && target == (contract.Target{Role: target.Role}) {
			return stop.New(api.TargetNotFound, "nothing matches %s, though the page has %d of {role: %s}", target, len(others), role).At(others[0]).Resume(stop.Steps, stop.Before)
		}
	}
	if first.Target != nil {
		found := match.Find(v.Snapshot, match.Spec{Target: *first.Target, Use: match.UseOf(first.Op), Strict: true}).Nodes
		if found = slices.DeleteFunc(found, inFurniture); len(found) > 1 {
			return stop.New(api.TargetNotFound, "nothing matches %s, though the page has %d of %s, which can be the items themselves", target, len(found), first.Target).
				At(found[0]).Resume(stop.Steps, stop.Before)
		}
	}
	if next, err := (&pager{step: w.step}).find(ctx, false); next != nil {
		return stop.New(api.TargetNotFound, "nothing matches %s, though the page has a list that goes on", target).At(next.Node).Resume(stop.Steps, stop.Before)
	} else if err != nil {
		return err
	}
	if !w.frame().Ended {
		if err := refuseUnmarked(ctx, w.step); err != nil {
			return err
		}
	}
	w.loops.log.Note(fmt.Sprintf("step %s: nothing on the page matches %s", w.step.Label(), target))
	return nil
}

// count goes through the list before anything is done to it, while it stands still. What the items are, which
// traits tell them apart and how many there are is then known. A list with no way back is learned as it is worked through.
func (w walk) count(ctx context.Context) error {
	for seen := map[string]bool{}; ; {
		more, err := w.onward(ctx, seen)
		if err != nil {
			return err
		}
		if !more {
			break
		}
	}
	f := w.frame()
	if first := w.roster.FirstDue(); first != nil && (f.Home.Turned || !slices.Contains(w.items, first)) {
		if err := w.rewind(ctx); err != nil {
			return err
		}
	}
	w.change(func(f *progress.Frame) { f.Counting = false })
	return nil
}

// forward brings the next part of the list into view, and reports whether there was one. Seen has the prints of this walk's views.
func (w walk) forward(ctx context.Context, seen map[string]bool) (more bool, err error) {
	if len(w.view.nodes) > 0 {
		seen[w.view.print()] = true
	}
	f, before := w.frame(), w.view
	// Beyond the last item that was found, nothing can be one that has changed.
	fresh := !f.Counted && w.roster.Len() > 0 && slices.Contains(w.items, w.roster.Item(w.roster.Len()))
	how := map[bool]roster.How{true: roster.Extended, false: roster.Again}[fresh]
	var last *ui.Item
	if len(before.nodes) > 0 {
		last = before.nodes[len(before.nodes)-1].Item
	}
	if w.beyond {
		return false, nil
	}
	if last != nil && last.Windowed && last.Below {
		v, err := w.scroll(ctx, before, "down")
		if err != nil || v.print() != before.print() || (len(v.nodes) > 0 && v.nodes[0].Item.Offset != last.Offset) {
			return true, w.takeUnless(err, v, how)
		}
	}
	p := &pager{step: w.step, content: w.view.nodes}
	control, err := p.find(ctx, f.Pages <= 1 && f.Rounds == 0 && !f.Counted)
	switch {
	case err != nil:
		return false, err
	case control != nil && fresh && f.Pages >= w.mostPages():
		w.beyond = true
		return false, nil
	case control != nil && f.Counting && !f.Home.Turned && !w.way().canReturn(ctx, control):
		return false, nil
	case control != nil:
		return w.turn(ctx, p, how, seen)
	case last != nil && last.Below && !last.Windowed:
		v, err := w.scroll(ctx, before, "bottom")
		if err != nil || len(v.nodes) > len(before.nodes) {
			return true, w.takeUnless(err, v, how)
		}
	}
	w.change(func(f *progress.Frame) { f.Counted = f.Counted || !f.Shifted })
	return false, nil
}

func (w walk) takeUnless(err error, v view, how roster.How) error {
	if err != nil {
		return err
	}
	return w.take(v, how)
}

// turn follows `next`. A pager that leads round to a page that has been seen is at its end.
func (w walk) turn(ctx context.Context, p *pager, how roster.How, seen map[string]bool) (more bool, err error) {
	before, v := w.view, view{}
	err = p.turn(ctx, func() (bool, error) {
		// Another page may be built otherwise. Until the loop has changed something, there is no message on it to take for an item.
		if v, err = w.look(ctx, settled); err == nil && (len(v.nodes) == 0 || (w.frame().Rounds == 0 && v.print() != before.print())) {
			v.nodes, _ = matchesOf(v.Snapshot, *w.step.Spec.Target, nil)
		}
		return v.print() != before.print() && (len(v.nodes) > 0 || p.overdue()), err
	})
	if err == nil && p.circular {
		if ended, err := w.endsAtItself(ctx, p, v); ended || err != nil {
			return false, err
		}
	}
	if err == nil && len(v.nodes) == 0 {
		if err = p.refuseUnloaded(); err != nil {
			w.way().turned(v.Document == before.Document)
			w.away = true // so that this page is not taken for the list, emptied
		}
	}
	if idle := stop.In(err); idle != nil && idle.Kind == stop.PagerIdle && w.frame().Ended {
		w.change(func(f *progress.Frame) { f.Counted = f.Counted || !f.Shifted })
		return false, nil
	} else if err != nil {
		return false, err
	}
	if len(v.nodes) == 0 && !v.matched && v.Title != before.Title {
		return false, stop.New(api.NavigationFailed, "`next` led to a page without the list").Resume(stop.Again.For("to go back to it"), stop.Before)
	}
	w.change(func(f *progress.Frame) { f.Unchecked = !f.Checked && (f.Counting || !f.Wrote || f.Unchecked) })
	grown := len(v.nodes) > len(before.nodes) && len(before.nodes) > 0 && mostlyKept(before.nodes, v.nodes)
	if !grown {
		w.way().turned(v.Document == before.Document)
	}
	if !grown && how == roster.Extended {
		how = roster.Turned
	}
	if w.document == before.Document {
		w.document = v.Document
	}
	if seen[v.print()] {
		w.change(func(f *progress.Frame) { f.Counted = f.Counted || !f.Shifted })
		return false, w.take(v, roster.Again)
	}
	seen[v.print()] = len(v.nodes) == 0
	last := w.items
	if err = w.take(v, how); err == nil && !grown && !w.frame().Wrote {
		w.countRepeats(last)
	}
	return true, err
}

// countRepeats takes note of items that this walk has met on an earlier page. Where a site sorts ties anew for each page, as many others are on none.
func (w walk) countRepeats(last []*roster.Item) {
	// A walk that does not go on from the page that the last turn brought is a new one.
	if !slices.ContainsFunc(last, func(item *roster.Item) bool { return item != nil && item == w.reached }) {
		w.met, w.repeats = map[*roster.Item]bool{}, 0
	}
	for _, item := range last {
		w.met[item] = true
	}
	overlaps := false
	for i, item := range w.items {
		at := slices.Index(last, item)
		switch {
		case item == nil || !w.met[item] || w.roster.HasNamesake(item):
		case at > 0 && i > 0 && slices.Equal(last[at:], w.items[i:]): // it ends every page
		case at >= 0 && (slices.Equal(last[:at+1], w.items[:i+1]) || (at >= i && len(last)-at+i <= len(w.items) && slices.Equal(last[at-i:], w.items[:len(last)-at+i]))):
			overlaps = true
		default:
			w.repeats++
		}
	}
	for _, item := range w.items {
		if !w.met[item] {
			w.met[item], w.reached = true, item
		}
	}
	w.change(func(f *progress.Frame) {
		if f.Overlaps = f.Overlaps || overlaps; w.repeats > 0 {
			f.Places = max(f.Places, len(w.met)+w.repeats)
		}
	})
}

// mayHideItems reports whether only a walk through the whole list can tell that nothing is left to do.
func (w walk) mayHideItems() bool {
	f := w.frame()
	return w.roster.Left() > 0 || w.roster.Unsettled() || w.roster.Len() < f.Places || (f.Overlaps && f.Wrote)
}

// endsAtItself reports whether a pager that links to its own page has brought no other.
func (w walk) endsAtItself(ctx context.Context, p *pager, v view) (bool, error) {
	found, err := w.identify(v, roster.Again)
	if err != nil {
		return false, err
	}
	home := w.frame().Home
	unknown, _ := found.New()
	lost := p.reloaded && w.way().livesInPage()
	if !lost && (unknown > 0 || !slices.Equal(found.Items, w.items)) && (unknown == len(v.nodes) || !p.reloaded) {
		return false, nil
	}
	w.change(func(f *progress.Frame) { f.Counted = f.Counted || !f.Shifted })
	if !lost {
		return true, w.admit(v, found, roster.Again)
	}
	if err := w.restore(ctx, home.URL); err != nil {
		return true, err
	}
	return true, w.retake(ctx)
}

// mostlyKept reports whether more than half of some items are in their places still. A few may have changed, as times do.
func mostlyKept(before, now []*ui.Node) bool {
	same := 0
	for i, n := range before {
		if item := now[i].Item; n.ID == now[i].ID || (n.Item.Text == item.Text && slices.Equal(n.Item.Cells, item.Cells) && slices.Equal(n.Item.Links, item.Links)) {
			same++
		}
	}
	return 2*same > len(before)
}

// scroll moves what holds the list, and returns the view after that.
func (w walk) scroll(ctx context.Context, before view, where string) (view, error) {
	if len(before.nodes) == 0 {
		return before, nil
	}
	now, err := w.look(ctx, func(view) bool { return true })
	if err != nil || len(now.nodes) == 0 {
		return now, err
	}
	holder := drive.Found{Node: now.nodes[len(now.nodes)/2], View: now.View}
	if _, err := w.step.Reveal(ctx, holder, ui.Action{Kind: ui.Scroll, Text: where}, drive.AllowWrites); err != nil {
		return now, err
	}
	began := time.Now()
	return w.look(ctx, func(v view) bool {
		return v.Settled && (where != "bottom" || len(v.nodes) > len(before.nodes) || time.Since(began) > lateGrowth)
	})
}

func (w walk) printer(ctx context.Context) func() (string, error) {
	return func() (string, error) {
		v, err := w.look(ctx, settled)
		return v.print(), err
	}
}

// rewind goes back to the list's beginning.
func (w walk) rewind(ctx context.Context) (err error) {
	switch f := w.frame(); {
	case f.Home.Turned:
		var turned bool
		if turned, err = w.way().turnBack(ctx, w.printer(ctx)); err == nil && !turned {
			err = w.restore(ctx, f.Home.URL)
		}
	case len(w.view.nodes) == 0 && w.roster.Len() > 0:
		err = w.restore(ctx, f.Home.URL)
	}
	if err != nil {
		return err
	}
	return w.fromTop(ctx)
}

// fromTop takes in the list's first page, which the loop has gone back to.
func (w walk) fromTop(ctx context.Context) error {
	w.reached = nil
	v, err := w.look(ctx, settled)
	if err == nil && len(v.nodes) > 0 && v.nodes[0].Item.Windowed {
		v, err = w.scroll(ctx, v, "top")
	}
	return w.takeUnless(err, v, roster.Again)
}

// comeBack finds the list again, wherever an item's steps have left the page.
func (w walk) comeBack(ctx context.Context) error {
	var v view
	var found *roster.Finding
	there := func() (_ bool, err error) {
		if v, err = w.look(ctx, func(v view) bool { return len(v.nodes) > 0 || v.Settled }); err == nil {
			found, err = w.identify(v, roster.Again)
		}
		return err == nil && w.isList(v, found), err
	}
	f := w.frame()
	back, err := there()
	if f.Vouched && err == nil {
		w.change(func(f *progress.Frame) { f.Vouched = false })
		if unknown, _ := found.New(); unknown < len(v.nodes) {
			back, w.away, w.document = true, false, v.Document
		}
	}
	if !back && err == nil && !w.isEmptied(v) {
		back, err = w.way().retrace(ctx, f.At, f.Tab, there)
	}
	if err != nil {
		return err
	}
	if w.away {
		w.document = 0
	}
	restorable := f.Home.URL != "" && !f.Home.Stuck
	if _, wanted := found.New(); (back || w.isEmptied(v)) && (wanted == 0 || !restorable || !w.mayHaveLostFilter(v)) {
		err := w.admit(v, found, roster.Again)
		// A site that goes back to its first page has lost the loop's place, and one that loads anew its filter.
		lostPlace := !f.Home.InPlace && w.way().stored(v.URL) != f.At && w.roster.Left() > 0
		lostFilter := w.mayHaveLostFilter(v) && (w.roster.Left() > 0 || w.frame().Shifted)
		if err != nil || !restorable || (!lostPlace && !lostFilter) || slices.ContainsFunc(w.items, roster.Ready) {
			return err
		}
	}
	if err := w.restore(ctx, f.At); err != nil {
		return err
	}
	return w.retake(ctx)
}

// isEmptied reports whether a view without items is of the list, all of whose items there have left it.
func (w walk) isEmptied(v view) bool {
	f, here := w.frame(), w.way().stored(v.URL)
	if len(v.nodes) > 0 || w.away {
		return false
	}
	return (here == f.At || samePage(here, f.Home.URL)) && (v.matched || (w.roster.Left() == 0 && f.Counted))
}

// seek brings one item into view, and reports whether the list still has it.
func (w walk) seek(ctx context.Context, item *roster.Item) (bool, error) {
	err := w.retake(ctx)
	for whole, seen := false, map[string]bool{}; err == nil && !slices.Contains(w.items, item); {
		var more bool
		if more, err = w.forward(ctx, seen); err == nil && !more && whole {
			return false, nil
		} else if err == nil && !more {
			whole, err = true, w.rewind(ctx)
			clear(seen)
		}
	}
	// Its steps are still to come.
	w.roster.Begin(item, item.Typed)
	w.record(item)
	return err == nil, err
}
