package result

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/cope"
	"github.com/errand-gui/errand/internal/lesson"
	"github.com/errand-gui/errand/internal/lexicon"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/outline"
	"github.com/errand-gui/errand/internal/resolve"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/ui"
)

const mostTied, mostNearest = 6, 4

// sought is the target that a stop is about, or nil. For a control that is out of reach, it is that of the step, if that has yet to act.
func (t Task) sought(s *stop.Stop) *stop.Sought {
	step, listed := t.stopped(s)
	if s.Sought != nil || s.Reason != api.NotActionable || s.Near == nil || !listed || step.Target == nil || step.To != nil || t.Log.Open() != nil {
		return s.Sought
	}
	return &stop.Sought{Spec: match.Spec{Target: *step.Target, Use: match.UseOf(step.Op)}, Slot: resolve.SlotTarget}
}

func wordsOf(t contract.Target) string { return cmp.Or(t.Text, t.Name, t.Describe) }

// askAround adds to a query what might be offered for a target.
func askAround(q *ui.Query, sought *stop.Sought) {
	q.IDs, q.Hints = append(q.IDs, sought.Also...), cope.MeansMenu(wordsOf(sought.Target))
	for _, n := range sought.Rivals[:min(len(sought.Rivals), mostTied)] {
		q.IDs = append(q.IDs, n.ID)
	}
	match.Ask(q, sought.Target)
}

// offer lists the nodes that the caller may pick from.
func offer(snap *ui.Snapshot, s *stop.Stop, sought *stop.Sought) []*ui.Node {
	if len(sought.Rivals) > 0 {
		rivals := slices.DeleteFunc(again(snap, sought.Rivals[:min(len(sought.Rivals), mostTied)]), func(n *ui.Node) bool { return n == nil })
		if len(rivals) < 2 { // the page has drawn them anew
			rivals = match.Untie(match.Find(snap, sought.Spec).Nodes, sought.Spec, nil)
		}
		return rivals[:min(len(rivals), mostTied)]
	}
	nodes := nearest(snap, sought)
	if nodes = nodes[:min(len(nodes), mostNearest)]; s.Reason != api.NotActionable {
		return nodes
	}
	// Its look-alikes that can be used, and then the control itself.
	nodes = slices.DeleteFunc(nodes, func(n *ui.Node) bool {
		return n.ID == s.Near.ID || n.Disabled || n.Behind || match.Likeness(n.Title(), s.Near.Title()) < 0.5
	})
	return slices.DeleteFunc(append(nodes, again(snap, []*ui.Node{s.Near})...), func(n *ui.Node) bool { return n == nil })
}

// again returns each node as a later snapshot has it, or nil if it no longer shows.
func again(snap *ui.Snapshot, nodes []*ui.Node) []*ui.Node {
	now := make([]*ui.Node, len(nodes))
	for i, old := range nodes {
		if n := snap.Node(old.ID); n != nil && n.Visible() {
			now[i] = n
		}
	}
	return now
}

// nearest lists what might have been meant by a target that matched nothing, the likeliest first.
func nearest(snap *ui.Snapshot, q *stop.Sought) []*ui.Node {
	nodes := outline.Controls(snap)
	if q.Use == match.Anything {
		nodes = slices.DeleteFunc(slices.Clone(snap.Nodes), func(n *ui.Node) bool { return !n.Visible() || (n.Title() == "" && n.Field == "" && !isTable(n)) })
	}
	nodes = slices.DeleteFunc(nodes, func(n *ui.Node) bool {
		return !match.Able(n, q.Use) || (q.Use == match.Choosing && q.Only != nil && !isEntry(n, q))
	})
	score := map[*ui.Node]float64{}
	for _, n := range nodes {
		score[n] = match.Likeness(cmp.Or(n.Title(), n.Icon), wordsOf(q.Target)) + float64(outline.Weight(n))/200 + 2*q.Likely[n.ID]
		if within := q.Target.Within; within != nil {
			score[n] += match.Likeness(n.Context, within.Text) / 2
		}
		if n.Role == q.Target.Role || (q.Use == match.Selecting && n.Field != "" && n.Field != ui.TextField) {
			score[n] += 0.2
		}
		if menu := n.Hints.Opens == ui.Menu || cope.MeansMenu(cmp.Or(n.Title(), n.Icon)); menu && q.Use == match.Clicking && cope.MeansMenu(wordsOf(q.Target)) {
			score[n] += 0.5
		}
		if q.Use == match.Clicking && lexicon.Storing.Begins(wordsOf(q.Target)) && (n.Submits || lexicon.Storing.Begins(n.Title())) {
			score[n] += 0.4
		}
		if slices.Contains(q.Taken, n.ID) {
			score[n] -= 0.2
		}
	}
	slices.SortStableFunc(nodes, func(a, b *ui.Node) int { return cmp.Compare(score[b], score[a]) })
	return nodes
}

func isTable(n *ui.Node) bool { return n.Role == "table" || n.Role == "grid" || n.Role == "treegrid" }

func isEntry(n *ui.Node, q *stop.Sought) bool {
	return q.Only(n) && (n.Layer == 2 || n.Role == "option" || (n.Field == ui.ToggleField && q.Also == nil))
}

// candidates gives each node of the page a target that finds it alone, which takes a look of its own to be sure of.
func (t Task) candidates(ctx context.Context, page *ui.Snapshot, nodes []*ui.Node, spec match.Spec) (candidates []api.Candidate) {
	if len(nodes) == 0 {
		return nil
	}
	var q ui.Query
	match.Ask(&q, spec.Target)
	for _, n := range nodes {
		q.IDs = append(q.IDs, n.ID)
		q.Controls, q.Details = q.Controls || n.Title() == "", q.Details || !n.Control
		for _, proposal := range match.Proposals(n) {
			match.Ask(&q, proposal)
		}
	}
	slices.Sort(q.Names)
	slices.Sort(q.Texts)
	q.Names, q.Texts = slices.Compact(q.Names), slices.Compact(q.Texts)
	snap, now := page, nodes
	if closer, err := t.Driver.ObserveItem(ctx, q); err == nil && !slices.Contains(again(closer, nodes), nil) {
		snap, now = closer, again(closer, nodes)
	}
	refs, contexts := match.Refs(snap), t.contexts(page, nodes, now)
	for i, n := range now {
		target := match.Unique(snap, n, spec.Use, refs[n])
		if nth := slices.Index(match.Find(snap, spec).Nodes, n) + 1; target.Ref != "" && nth > 0 && spec.Target.Nth == 0 && spec.Target.Ref == "" {
			counted := spec
			counted.Target.Name, counted.Target.Text, counted.Target.Nth = cmp.Or(spec.Target.Name, spec.Target.Text), "", nth
			if match.NthInFront(snap, counted) == nil {
				target = counted.Target
			}
		}
		if t.Plan.Secrets.In(target.String()) {
			target = contract.Target{Ref: refs[n]}
		}
		candidates = append(candidates, api.Candidate{Ref: refs[n], Role: outline.Role(n), Target: target, Name: t.clip(n.Title(), 80), Context: contexts[i]})
	}
	return candidates
}

// addLessons says what a repair could teach. Offered are the nodes of the candidates.
func (t Task) addLessons(d *Digest, s *stop.Stop, snap *ui.Snapshot, sought *stop.Sought, offered []*ui.Node) {
	step, listed := t.stopped(s)
	missing := s.Reason == api.TargetNotFound || s.Reason == api.ModelUnavailable
	if !listed || (!missing && (s.Reason != api.NotActionable || s.Near == nil || s.Near.Disabled)) {
		return
	}
	slot := func(step contract.Step) *contract.Target {
		return map[string]*contract.Target{resolve.SlotTarget: step.Target, resolve.SlotIn: step.In, resolve.SlotTo: step.To}[sought.Slot]
	}
	if slot(step) == nil {
		return
	}
	spec, written := sought.Spec, *slot(t.Plan.Contract.Steps[t.Log.Progress().Done()])
	spec.Target, written.Within = *slot(step), nil
	d.Question, d.lasting = lesson.Question(t.Plan, snap.URL, step.Op, sought.Slot, spec.Target), map[string]*contract.Target{}
	if missing && sought.Slot == resolve.SlotTarget {
		d.Missing[t.Log.Progress().Done()] = d.Question
	}
	for i, n := range offered {
		if lasting := lesson.Lasting(snap, n, spec); missing && lasting != nil && !lesson.HoldsValue(written) && !t.Plan.Secrets.In(lasting.String()) {
			d.lasting[d.candidates[i].Ref] = lasting
		}
	}
}

// contexts gives each node the words of its row or section, and as much more as tells it from the others. Detailed are the same nodes, with their text.
func (t Task) contexts(page *ui.Snapshot, nodes, detailed []*ui.Node) []string {
	parts := make([][]string, len(nodes))
	add := func(i int, text string) {
		if text = t.clip(text, 60); text != "" && !slices.Contains(parts[i], text) {
			parts[i] = append(parts[i], text)
		}
	}
	for i, n := range nodes {
		if add(i, n.Context); isTable(n) || (n.Title() == "" && !n.Control) {
			add(i, contentOf(detailed[i]))
		}
		if n.Title() == "" && n.Icon != "" {
			add(i, n.Icon+" icon")
		}
		if n.Disabled {
			add(i, "disabled")
		} else if n.Behind {
			add(i, "covered")
		}
	}
	for _, sign := range []func(i int) string{
		func(i int) string { return headingOver(page, nodes[i]) },
		func(i int) string { return regionOf(nodes[i]) },
		func(i int) string { return contentOf(detailed[i]) },
		func(i int) string { return pathOf(nodes[i].Href) },
		func(i int) string { return strings.Join(nodes[i].Captions, " ") },
		func(i int) string { return strings.Join(nodes[i].Keys[:min(1, len(nodes[i].Keys))], "") },
		func(i int) string {
			return fmt.Sprintf("number %d, at x=%.0f y=%.0f", i+1, nodes[i].Box[0], nodes[i].Box[1])
		},
	} {
		said, signs := make([]string, len(nodes)), make([]string, len(nodes))
		for i, n := range nodes {
			said[i], signs[i] = fmt.Sprint(outline.Role(n), t.clip(n.Title(), 80), parts[i]), t.clip(sign(i), 60)
		}
		for i := range nodes {
			for other := range nodes {
				if said[other] == said[i] && signs[other] != signs[i] {
					add(i, signs[i])
				}
			}
		}
	}
	contexts := make([]string, len(nodes))
	for i := range nodes {
		contexts[i] = strings.Join(parts[i], "; ")
	}
	return contexts
}

func contentOf(n *ui.Node) string {
	if n.Detail == nil || n.Control || n.Field != "" {
		return ""
	}
	return n.Detail.Text
}

func headingOver(snap *ui.Snapshot, n *ui.Node) string {
	for _, before := range slices.Backward(snap.Nodes[:n.Order]) {
		if before.Role == "heading" && before.Visible() && before.Layer == n.Layer {
			return before.Title()
		}
	}
	return ""
}

var regions = []string{"dialog", "alertdialog", "menu", "toolbar", "tablist", "form", "search", "table", "navigation", "banner", "contentinfo", "complementary", "main"}

func regionOf(n *ui.Node) string {
	if region := n.Parent.Closest(func(up *ui.Node) bool { return slices.Contains(regions, up.Role) }); region != nil {
		return "in the " + region.Role
	}
	return ""
}

// pathOf is an address without its origin.
func pathOf(address string) string {
	if parts := strings.SplitN(address, "/", 4); len(parts) == 4 && parts[1] == "" {
		return "/" + parts[3]
	}
	return address
}
