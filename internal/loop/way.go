package loop

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/lexicon"
	"github.com/errand-gui/errand/internal/loop/roster"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/operation"
	"github.com/errand-gui/errand/internal/plan"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/progress"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/ui"
)

// mostBack is how many pages, tabs or layers deep an item's steps may have gone.
const mostBack = 5

// unloadable stands for an address that cannot be kept without its secret.
const unloadable = "?"

// A way is how to get back to a list.
type way struct {
	loops *Loops
	step  operation.Step
	home  progress.Home
	// keep stores what has been learned of it. An empty tab is the same as before.
	keep func(home progress.Home, tab string)
}

// stored is an address as the journal may hold it, and a goto expands it.
func (w way) stored(address string) string {
	p := w.loops.plan
	if address = plan.WithReferences(p, plan.Literal(address)); p.Secrets.In(address) {
		return unloadable
	}
	return cmp.Or(address, unloadable)
}

// arrive takes the page as it is for the list's first: its address, and the steps that have acted on it since it was loaded.
func (w way) arrive(ctx context.Context, v drive.View) {
	l, load, home := w.loops, w.loops.driver.Load(), progress.Home{URL: w.stored(v.URL)}
	if load.Posted || home.URL == unloadable || !l.driver.Navigates() {
		home.URL = ""
	}
	steps, here := l.steps(), l.log.Progress().Done()
	l.log.Ask(func(records progress.Records) {
		for _, r := range slices.Backward(records) {
			if r.Move == nil || r.For != progress.Course || r.Outcome == progress.Unsent {
				continue
			}
			a, at := records.Attempt(r.N), r.Move.Cursor.Index()
			if a.Load != load.Serial || a.Blind || at > here || r.Move.Step.Op.Navigates() {
				break
			}
			// What an earlier loop did to its items did not shape the list.
			ofEarlierLoop := slices.ContainsFunc(contract.Around(steps, at), func(head int) bool {
				return steps[head].Op == contract.ForEach && contract.Past(steps, head) <= here
			})
			switch {
			case ofEarlierLoop || r.Move.Step.Op == contract.Download:
			case a.Wrote || a.Effect.BeyondLocal() || !r.Move.Listed || a.Outcome != progress.Done || len(policy.Signalled(a.Control)) > 0:
				home.Stuck = true
			default:
				home.Redo = slices.Insert(home.Redo, 0, at)
			}
		}
	})
	if home.Stuck {
		home.Redo = nil
	}
	if w.home = home; w.isShaped() {
		home.Print = w.rowsPrint(ctx)
	}
	if home.Stuck || home.URL == "" {
		home.Fetches = w.fetches(ctx)
	}
	tab, _ := w.currentTab(ctx)
	w.keep(home, tab)
}

// fetches counts the page's requests for data. It is -1 if that is not known.
func (w way) fetches(ctx context.Context) int {
	if w.step.Driver.Can.Desk != nil {
		return 0
	}
	if body, _ := matchesOfCSS(ctx, w.step, "body"); len(body) > 0 { // whatever kept it back, the next look meets
		return body[0].Item.Fetches
	}
	return -1
}

// rowsPrint is equal for two looks at a page whose rows are the same, whatever step they are for.
func (w way) rowsPrint(ctx context.Context) string {
	roles := []string{"row", "listitem", "article"}
	w.step.Restart()
	v, err := w.step.Settle(ctx, ui.Query{Roles: roles, Items: []ui.Sort{{Roles: roles}}, Controls: true})
	if err != nil {
		return "" // whatever kept it back, the next look meets
	}
	var rows, controls []any
	for _, n := range v.Nodes {
		if n.Item != nil && n.Visible() && !inFurniture(n) {
			rows = append(rows, roster.Ageless(n.Item.Text))
		} else if n.Control && n.Visible() {
			controls = append(controls, n.Title())
		}
	}
	if rows == nil {
		return printOf(controls)
	}
	return printOf(rows)
}

func (w way) turned(inPlace bool) {
	w.home.Turned, w.home.InPlace = true, inPlace
	w.keep(w.home, "")
}

// leave gives the task the list's page for its route, and notes that this may not be the first.
func (w way) leave() {
	count, here := w.loops.log.Count(), w.loops.driver.Page.URL
	stuck := w.home.Stuck || w.home.URL == "" || w.stored(here) != here
	w.loops.log.Update(func(p *progress.Progress) {
		if p.Looping.Left, p.Looping.Until = nil, count; w.home.Turned {
			p.Looping.Left = &w.home
		}
		if p.Route = (progress.Route{Stuck: true}); w.stored(here) == here && w.home.URL != "" {
			p.Route = progress.Route{URL: here, At: here, Redo: w.home.Redo, Stuck: stuck}
		}
	})
}

// returnToFirst goes back to the first page of a list that the step before has left on its last.
func (w way) returnToFirst(ctx context.Context, print func() (string, error)) error {
	log := w.loops.log
	left, acted := log.Progress().Looping, false
	log.Ask(func(records progress.Records) {
		acted = slices.ContainsFunc(records[left.Until:], func(r progress.Record) bool {
			return r.Move != nil && r.For == progress.Course && r.Move.Step.Op != contract.Download
		})
	})
	if left.Left == nil || acted {
		return nil
	}
	w.home = *left.Left
	turned, err := w.turnBack(ctx, print)
	if err == nil && !turned {
		var whole bool
		if whole, err = w.open(ctx, w.home.URL); err == nil && !whole && w.rowsPrint(ctx) != w.home.Print {
			err = stop.New(api.NavigationFailed, "the list's first page has come back with other rows, and the steps that led to it may not be repeated").
				Resume(stop.Before.For("steps that bring it back as it was"))
		}
	}
	if err == nil {
		w.home.Turned = false
		w.leave() // so that a page which is lost from here on comes back as the first
	}
	return err
}

// navigate is a move of the loop's own, which scope.actions does not bind any more than the way to the start.
func (w way) navigate(ctx context.Context, op contract.Op, address string) error {
	return w.loops.Host.Redo(ctx, progress.Move{Step: contract.Step{Op: op, Arg: address, Timeout: w.step.Spec.Timeout}, Label: progress.StartLabel})
}

// open loads the list at an address, or else at its first page. Whole means that it is then as the caller's steps had made it.
func (w way) open(ctx context.Context, address string) (whole bool, err error) {
	if w.home.URL == "" {
		return false, stop.New(api.NavigationFailed, "errand finds no way back to the list, which has no address that may be loaded again").
			Resume(stop.Before.For("steps that lead back to it"))
	}
	if address == unloadable || len(w.home.Redo) > 0 {
		address = w.home.URL
	}
	clicked, whole, err := w.replay(ctx, address)
	// A click may switch a filter that the site has kept. A second load and click switch it back, and else change nothing.
	if err == nil && clicked {
		_, whole, err = w.replay(ctx, address)
	}
	return err == nil && whole && !w.home.Stuck, err
}

// replay loads an address, and does the steps that shaped the list. It reports whether that took a click, and whether it did them all.
func (w way) replay(ctx context.Context, address string) (clicked, whole bool, err error) {
	// The last page goes when its items do.
	if err = w.load(ctx, address); address != w.home.URL && stop.In(err) != nil && stop.In(err).Reason == api.NavigationFailed {
		err = w.load(ctx, w.home.URL)
	}
	whole = true
	for i := 0; i < len(w.home.Redo) && err == nil; i++ {
		move := progress.ListedMove(w.loops.steps(), w.home.Redo[i])
		move.Listed, move.Step.Expect = false, nil
		// A banner that was closed does not come again.
		needless := w.shows(ctx, w.step.Spec.Target) && move.Step.Target != nil && !contract.HasPlaceholder(move.Step.Target.String()) && !w.shows(ctx, move.Step.Target)
		if needless {
			move.Step.Timeout = lateList
		}
		if err = w.loops.Host.Redo(ctx, move); needless && stop.In(err) != nil && stop.In(err).Reason == api.TargetNotFound {
			whole, err = false, nil
		} else if move.Step.Op == contract.Click {
			clicked = true
		}
	}
	return clicked, whole, err
}

// shows reports whether something on the settled page matches a target.
func (w way) shows(ctx context.Context, target *contract.Target) bool {
	if target == nil {
		return false
	}
	var q ui.Query
	match.Ask(&q, *target)
	w.step.Restart()
	v, err := w.step.Settle(ctx, q) // whatever kept it back, the next look meets
	return err == nil && len(match.Find(v.Snapshot, match.Spec{Target: *target}).Nodes) > 0
}

func (w way) load(ctx context.Context, address string) error {
	op, page := contract.Goto, &w.loops.driver.Page
	// To ask for the address that it has, fragment and all, loads nothing.
	if w.stored(page.URL) == address && strings.Contains(address, "#") && page.Document != 0 {
		op = contract.Reload
	}
	if err := w.navigate(ctx, op, address); err != nil {
		return err
	}
	w.step.Restart()
	v, err := w.step.Settle(ctx, ui.Query{})
	if err == nil && !samePage(w.stored(v.URL), strings.SplitN(address, "?", 2)[0]) && !samePage(w.stored(v.URL), address) && !samePage(w.stored(v.URL), w.home.URL) {
		err = stop.New(api.NavigationFailed, "the list's address now leads to %s, so a sign-in may have ended", v.URL).Resume(stop.Before.For("steps that lead back to it"))
	}
	return err
}

// canReturn reports whether there will be a way back from the page that a control leads to.
func (w way) canReturn(ctx context.Context, next *drive.Found) bool {
	if (w.home.URL != "" && (!w.home.Stuck || next.Node.Href != "")) || lexicon.MoreItems.In(next.Node.Title()) {
		return true
	}
	earlier, _ := w.previous(ctx) // whatever kept it back, the next look meets
	return earlier != nil
}

// isShaped reports whether steps have had a part in what the list's first page shows.
func (w way) isShaped() bool { return w.home.Stuck || len(w.home.Redo) > 0 }

// livesInPage reports whether the list's address is not all that it takes to show it as it is.
func (w way) livesInPage() bool { return w.home.InPlace || w.isShaped() || w.home.URL == "" }

// back goes to the first page for a second look at the list, by the pager or else by reopen, and reports whether it did.
// With no way that loses nothing, it stops if the rows have been seen to move, and else says that they may have.
func (w way) back(ctx context.Context, moved bool, print func() (string, error), isShown func(context.Context) (bool, error), reopen func() error) (bool, error) {
	turned, err := w.turnBack(ctx, print)
	if turned || err != nil {
		return err == nil, err
	}
	loadable := w.home.URL != ""
	if loadable && w.home.Stuck && (w.home.InPlace || !w.home.Turned) {
		loadable, err = w.inOtherTab(ctx, isShown)
	}
	switch {
	case err != nil:
		return false, err
	case loadable:
		err = reopen()
		return err == nil, err
	case (w.home.InPlace || !w.home.Turned) && w.home.Fetches >= 0 && w.fetches(ctx) == w.home.Fetches:
		return false, nil // the page had all of its rows from the start
	case !moved:
		w.noteUnchecked()
		return false, nil
	}
	return false, stop.New(api.ExpectationFailed, "the list moved while its pages were turned, and has no way back to its first, so a row may have slipped between two").Of(stop.PagerIdle).
		Resume(stop.Skip.For("to take it as it was seen"))
}

func (w way) noteUnchecked() {
	w.loops.log.NoteOnce(fmt.Sprintf("step %s: the list has no way back to its first page, so was gone through once; if others deleted from it meanwhile, a row may have passed unseen", w.step.Label()))
}

// inOtherTab puts a question to the list's address while its page, which may hold a sign-in or a filter, stays as it is.
func (w way) inOtherTab(ctx context.Context, question func(context.Context) (bool, error)) (bool, error) {
	tab, _ := w.currentTab(ctx)
	answer, err := false, w.navigate(ctx, contract.NewTab, w.home.URL)
	if err == nil {
		answer, err = question(ctx)
	}
	return answer && err == nil, w.closeTabs(ctx, tab) // whatever has failed there says no
}

// previous returns the pager's control for the page before, or nil. One whose partner is not the step's `next` belongs to a carousel or a calendar.
func (w way) previous(ctx context.Context) (*drive.Found, error) {
	return w.control(ctx, func(n *ui.Node, v drive.View) bool {
		if !lexicon.EarlierPage.Is(wordsOf(n.Title())) && !slices.Contains([]string{"‹", "<", "←"}, n.Title()) {
			return false
		}
		inLine := func(other *ui.Node) bool {
			return other.Visible() && other.Box[1] < n.Box[1]+n.Box[3] && n.Box[1] < other.Box[1]+other.Box[3]
		}
		if next := w.step.Spec.Next; next != nil && slices.ContainsFunc((&pager{step: w.step}).matches(v, match.Spec{Target: *next, Use: match.Clicking}).Nodes, inLine) {
			return true
		}
		return !slices.ContainsFunc(v.Nodes, func(other *ui.Node) bool {
			return other.Control && turnsOn(other.Title()) && !other.Disabled && inLine(other)
		})
	})
}

// control returns the last control on the page that passes a test, or nil.
func (w way) control(ctx context.Context, test func(*ui.Node, drive.View) bool) (*drive.Found, error) {
	q := ui.Query{Controls: true, Names: []string{"prev"}}
	if next := w.step.Spec.Next; next != nil {
		match.Ask(&q, *next)
	}
	w.step.Restart()
	v, err := w.step.Settle(ctx, q)
	if err != nil {
		return nil, err
	}
	for _, n := range slices.Backward(v.Nodes) {
		if n.Visible() && (n.Control || n.Reacts) && n.Field == "" && !n.Behind && test(n, v) {
			return &drive.Found{Node: n, View: v}, nil
		}
	}
	return nil, nil
}

// turnBack goes to the first page by the pager, where loading it anew might lose something, and reports whether it did.
func (w way) turnBack(ctx context.Context, print func() (string, error)) (bool, error) {
	if !w.home.InPlace && w.home.URL != "" {
		return false, nil
	}
	for seen := map[string]bool{}; ; {
		now, err := print()
		if err != nil {
			return false, err
		}
		earlier, err := w.previous(ctx)
		switch {
		case err != nil || (earlier == nil && len(seen) == 0):
			return false, err
		case earlier == nil || earlier.Node.Disabled || seen[now]:
			return true, nil
		}
		seen[now] = true
		if moved, err := w.step.Reveal(ctx, *earlier, click, drive.AllowWrites); err != nil || !moved {
			return len(seen) > 1, err
		}
	}
}

func (w way) currentTab(ctx context.Context) (id string, all []ui.Tab) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	all, _ = w.loops.driver.Tabs(ctx) // whatever kept them back, the next look meets
	if at := slices.IndexFunc(all, func(t ui.Tab) bool { return t.Current }); at >= 0 {
		id = all[at].ID
	}
	return id, all
}

// closeTabs closes those that an item's steps have opened in front of the list's.
func (w way) closeTabs(ctx context.Context, home string) error {
	for range mostBack {
		current, all := w.currentTab(ctx)
		at := slices.IndexFunc(all, func(t ui.Tab) bool { return t.ID == home })
		if at < 0 || !slices.ContainsFunc(all[at+1:], func(t ui.Tab) bool { return t.ID == current }) {
			break
		}
		if err := w.navigate(ctx, contract.CloseTab, ""); err != nil {
			return err
		}
	}
	return nil
}

// retrace undoes an item's way from the list without loading it anew, until there says that it is back. It reports whether it is.
func (w way) retrace(ctx context.Context, address, tab string, there func() (bool, error)) (back bool, err error) {
	driver := w.loops.driver
	if current, _ := w.currentTab(ctx); current != tab {
		if err = w.closeTabs(ctx, tab); err == nil {
			back, err = there()
		}
	}
	// Within one document, the history keeps what a new load would lose.
	inHistory := w.home.URL == "" || (driver.Load().Status == 0 && !driver.Load().Posted)
	for tries := 0; tries < mostBack && inHistory && driver.Navigates() && !back && err == nil && w.stored(driver.Page.URL) != address; tries++ {
		document := driver.Page.Document
		if w.navigate(ctx, contract.Back, "") != nil {
			return false, ctx.Err() // the list is loaded anew instead
		}
		back, err = there()
		inHistory = w.home.URL == "" || driver.Page.Document == document
	}
	for tries := 0; tries < 3 && !back && err == nil && (w.stored(driver.Page.URL) == address || w.home.URL == ""); tries++ {
		var moved bool
		if moved, err = w.closeLayer(ctx, tries > 0); moved && err == nil {
			back, err = there()
		} else if tries > 0 {
			break
		}
	}
	return back, err
}

// closeLayer leaves the dialog or the view that is in the list's place: by Escape, or else by a control that only closes or goes back.
func (w way) closeLayer(ctx context.Context, byControl bool) (moved bool, err error) {
	if !byControl {
		layer, err := w.control(ctx, func(n *ui.Node, _ drive.View) bool { return n.Layer > 0 })
		if layer == nil {
			return false, err
		}
		return w.step.Reveal(ctx, drive.Found{View: layer.View}, ui.Action{Kind: ui.Press, Key: contract.Key{Name: "Escape"}}, drive.HoldWrites)
	}
	out, err := w.control(ctx, func(n *ui.Node, _ drive.View) bool {
		name := n.Title()
		closes := n.Layer > 0 && (lexicon.Closing.Is(name) || name == "×" || name == "✕")
		return !n.Disabled && !n.Submits && (closes || lexicon.ToList.Is(name) || (lexicon.Toward.Begins(name) && len(policy.Signalled(name)) == 0))
	})
	if out == nil {
		return false, err
	}
	return w.step.Reveal(ctx, *out, click, drive.HoldWrites)
}
