package loop

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/lexicon"
	"github.com/errand-gui/errand/internal/loop/roster"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/progress"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/ui"
)

// askItems adds to a query the matches of a target, with what a loop needs to know of each.
func askItems(q *ui.Query, target contract.Target) {
	match.Ask(q, target)
	var own ui.Query
	target.Within = nil
	match.Ask(&own, target)
	q.Items = append(q.Items, ui.Sort{Roles: own.Roles, CSS: own.CSS})
}

// matchesOf returns the items that a target names, in the screen's order, and whether anything matches at all.
// Once the list's kinds are known, nothing of another kind is an item.
func matchesOf(snap *ui.Snapshot, target contract.Target, kinds []string) (items []*ui.Node, matched bool) {
	// A dialog's rows must not take the place of the list behind it.
	found := match.Find(snap, match.Spec{Target: target, Only: func(n *ui.Node) bool {
		if n.Item == nil {
			n.Item = itemOfTree(snap, n)
		}
		// An outer loop's item is none of an inner one's.
		if snap.Item != nil && (n == snap.Item || n.Contains(snap.Item)) {
			return false
		}
		matched = matched || !inFurniture(n)
		return !n.Item.Frame && (kinds == nil || slices.Contains(kinds, n.Item.Kind))
	}}).Nodes
	if kinds == nil {
		found = prefer(found, func(n *ui.Node) bool { return !n.Behind })
	}
	if target.Role != "" && target.Within == nil {
		found = slices.DeleteFunc(found, inFurniture)
	}
	for _, n := range found {
		if len(items) == 0 || !items[len(items)-1].Contains(n) {
			items = append(items, n)
		}
	}
	if len(items) > 1 && !slices.ContainsFunc(items, func(n *ui.Node) bool { return n.Box[0] != items[0].Box[0] || n.Box[3] == 0 }) {
		slices.SortStableFunc(items, func(a, b *ui.Node) int { return cmp.Compare(a.Box[1], b.Box[1]) })
	}
	if last := len(items) - 1; last >= 0 && target.Text == "" && bringsMore(items[last]) && (last == 0 || !bringsMore(items[0])) {
		items = items[:last]
	}
	return items, matched
}

// refuseStrays is for words that name what the items are, as `issue` does, and so find only a tab and a "New issue".
func refuseStrays(target contract.Target, found []*ui.Node) error {
	kinds := map[string]bool{}
	for _, n := range found {
		words := strings.Fields(n.Title())
		listed := n.Closest(func(up *ui.Node) bool {
			return up.Repeats || slices.Contains([]string{"row", "listitem", "article"}, up.Role)
		}) != nil && !inFurniture(n)
		if listed || kinds[n.Item.Kind] || match.Same(strings.Join(words[:min(len(words), len(strings.Fields(target.Text)))], " "), target.Text) {
			return nil
		}
		kinds[n.Item.Kind] = true
	}
	if target.Text == "" || len(found) == 0 {
		return nil
	}
	return stop.New(api.AmbiguousTarget, "%s is only in the words of %d thing(s) that make no list; name the items by their role, or by words that each has", target, len(found)).At(found[0]).Resume(stop.Steps)
}

// bringsMore reports whether all that an entry says is "Load more", or the like.
func bringsMore(n *ui.Node) bool {
	return !n.Control && lexicon.LaterPage.Is(n.Item.Text) && lexicon.MoreItems.In(n.Item.Text)
}

// inFurniture reports whether a node is part of what a site puts round every page's content.
func inFurniture(n *ui.Node) bool {
	return (n.Item != nil && n.Item.Pager) || n.Closest(func(up *ui.Node) bool {
		return slices.Contains([]string{"navigation", "banner", "contentinfo", "menu", "menubar"}, up.Role)
	}) != nil
}

// prefer keeps the nodes that pass, unless none does.
func prefer(nodes []*ui.Node, test func(*ui.Node) bool) []*ui.Node {
	if !slices.ContainsFunc(nodes, test) {
		return nodes
	}
	return slices.DeleteFunc(nodes, func(n *ui.Node) bool { return !test(n) })
}

// itemOfTree describes an item on a surface that gives its whole tree and no more, as the desktop does. Whether it can scroll is found by trying.
func itemOfTree(snap *ui.Snapshot, n *ui.Node) *ui.Item {
	item := &ui.Item{Kind: n.Role, Windowed: true, Below: true}
	var headers, texts []string
	if grid := n.Closest(func(up *ui.Node) bool { return up.Role == "table" }); grid != nil && n.Role == "row" {
		for _, in := range snap.Nodes[grid.Order:n.Order] {
			if in.Role == "columnheader" && in.Visible() {
				headers = append(headers, in.Name)
			} else if in.Role == "cell" {
				break
			}
		}
		item.Kind += strings.Join(headers, " ")
	}
	for i := n.Order; i < n.End; i++ {
		in := snap.Nodes[i]
		text, isCell := cmp.Or(in.Value, in.Title()), in.Parent == n && n.Role == "row"
		switch item.Frame = item.Frame || in.Role == "columnheader"; {
		case !in.Visible() || (in == n && n.End > n.Order+1) || (!isCell && (text == "" || in.Password || (in != n && in.Role == "button"))):
			continue
		case isCell && len(item.Cells) < len(headers) && headers[len(item.Cells)] != "":
			item.Cells = append(item.Cells, ui.Fact{Name: headers[len(item.Cells)], Text: text})
		case isCell:
			item.Cells = append(item.Cells, ui.Fact{Name: strconv.Itoa(len(item.Cells) + 1), Text: text})
		default:
			item.Pieces = append(item.Pieces, ui.Fact{Name: strconv.Itoa(len(item.Pieces)), Text: text})
		}
		texts, i = append(texts, text), in.End-1
	}
	item.Text = cmp.Or(strings.Join(strings.Fields(strings.Join(texts, " ")), " "), n.Title())
	return item
}

// sightOf describes an item to the roster. With judge, it tests `where` in it.
func (l *list) sightOf(snap *ui.Snapshot, n *ui.Node, item *ui.Item, judge bool) (roster.Sight, error) {
	sight := roster.SightOf(item, l.loops.plan.Secrets.Mask)
	if !judge || len(l.step.Spec.Where) == 0 {
		return sight, nil
	}
	// A column's header names the item's cell under it.
	var cells []*ui.Node
	for i, cell := range item.Cells {
		cells = append(cells, &ui.Node{
			ID: math.MaxInt64 - ui.ID(i), ParentID: n.ID, Described: true, Role: "cell", Name: cell.Name, Labels: []string{cell.Text}, Language: n.Language,
			Passage: cell.Text, Detail: &ui.Detail{Text: cell.Text, Caption: cell.Name, Value: cell.Text},
		})
	}
	verdict := l.step.Check(drive.View{Snapshot: snap.Part(n, cells...)}, l.step.Spec.Where)
	if sight.Wanted = verdict.Holds; verdict.Undecided {
		return sight, stop.New(api.ExpectationFailed, "its `where` is neither true nor false of %q: %s", sight.Text, verdict.Why).Resume(stop.Steps)
	}
	return sight, nil
}

// A lens keeps a step's looks to the item under way: the list's other items are taken out of them.
type lens struct{ list *list }

func (ln lens) target() contract.Target {
	l := ln.list.loops
	head := l.steps()[ln.list.head()]
	if ln.list.step.Step != nil {
		return *ln.list.step.Spec.Target
	}
	if entries := ln.list.frame().Entries; entries != "" {
		return contract.Target{CSS: entries}
	}
	spec, _ := l.plan.Step(contract.Step{Target: head.Target}) // one that lacks an input matches nothing
	return *spec.Target
}

// Ask implements drive.Lens.
func (ln lens) Ask(q *ui.Query) { askItems(q, ln.target()) }

// Narrow implements drive.Lens.
func (ln lens) Narrow(snap *ui.Snapshot) {
	l, f := ln.list, ln.list.frame()
	nodes, _ := matchesOf(snap, ln.target(), f.Kinds)
	sights := make([]roster.Sight, len(nodes))
	for i, n := range nodes {
		sights[i], _ = l.sightOf(snap, n, n.Item, false) // only `where` can fail
	}
	found := l.roster.Identify(sights, roster.Again, true)
	// The item's own page may have rows that are built alike, and are no items.
	if unknown, _ := found.New(); unknown == len(nodes) && !slices.ContainsFunc(nodes, l.inHolder) {
		l.elsewhere = false
		// A list that an action has just emptied is still the list.
		beginning := l.loops.log.Open() == nil && !l.loops.Due()
		l.away = l.away || beginning || len(nodes) > 0
		return
	}
	var others []*ui.Node
	var own *ui.Node
	for i, n := range nodes {
		if item := found.Items[i]; item != nil && item.N == f.Item {
			own = n
		} else {
			others = append(others, n)
		}
	}
	// Pinned columns make several pieces of one row.
	for _, n := range snap.Nodes {
		if n.Role == "row" && n.Row != 0 && n.Item != nil && n.Item.Frame && slices.ContainsFunc(others, func(other *ui.Node) bool { return match.InItem(other, n) }) {
			others = append(others, n)
		}
	}
	snap.Drop(others)
	snap.Item, l.elsewhere = own, own == nil
	if own != nil {
		snap.Drop(l.namesakes(snap))
	}
}

// namesakes returns the page's own controls that match a click which is to be the item's first action.
// Nothing has yet told the page which item is meant, so the Trash in its toolbar is not the one that the item keeps folded away.
func (l *list) namesakes(snap *ui.Snapshot) []*ui.Node {
	steps, at, from := l.loops.steps(), l.loops.log.Progress().Done(), l.frame().From
	if own := l.loops.log.Progress().Each(steps); at >= len(steps) || own == nil || own.ID != l.id || !l.isForItem(steps[at], snap) {
		return nil
	}
	var acted, moved bool
	l.loops.log.Ask(func(records progress.Records) {
		for _, r := range records[from:] {
			sent := r.What != "" && r.Outcome != progress.Unsent
			acted, moved = acted || (sent && r.For == progress.Course && r.Class != progress.Reveal), moved || sent
		}
	})
	if acted {
		return nil
	}
	if l.strangers == nil {
		l.strangers = map[ui.ID]bool{}
	}
	// What errand's own moves have brought up since, as the item's menu, may be drawn anywhere.
	var found []*ui.Node
	isStranger := func(n *ui.Node) bool {
		return !match.InItem(snap.Item, n) && !n.Contains(snap.Item) && (!moved || l.strangers[n.ID]) && !slices.Contains(found, n)
	}
	spec := match.Spec{Target: *steps[at].Target, Use: match.Clicking, Only: isStranger}
	for spec.Target.Nth = 0; ; { // each round finds those of one rung
		more := slices.DeleteFunc(match.Find(snap, spec).Nodes, func(n *ui.Node) bool { return !isStranger(n) })
		if len(more) == 0 {
			return found
		}
		for _, n := range more {
			l.strangers[n.ID], found = true, append(found, n)
		}
	}
}

// isForItem reports whether a click that names its control in the same words for every item can only mean the item's own:
// it has an effect, it is all that the loop does, or the item hides a control with those words.
func (l *list) isForItem(s contract.Step, snap *ui.Snapshot) bool {
	t := s.Target
	if s.Op != contract.Click || t == nil || t.Within != nil || t.Text+t.Name == "" || contract.HasPlaceholder(t.String()) {
		return false
	}
	words := t.Text + t.Name
	hidden := slices.ContainsFunc(snap.Nodes[snap.Item.Order:snap.Item.End], func(n *ui.Node) bool { return n.Hidden && n.Control && match.HasWords(n.Name, words) })
	// A step with an `if` may be for a banner.
	return s.Effect.BeyondLocal() || hidden || (len(s.If) == 0 && (len(l.body()) == 1 || len(policy.Signalled(words)) > 0))
}
