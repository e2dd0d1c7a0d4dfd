package result

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/outline"
	"github.com/errand-gui/errand/internal/plan"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/progress"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/ui"
)

const (
	// resultTokens keeps an escalation under 500 tokens, outputs aside.
	resultTokens = 480
	mostTied     = 6
	mostNearest  = 4
)

// A Digest is enough of the page to repair a stop from.
type Digest struct {
	candidates []api.Candidate
	slot       string
	alerts     []string
	controls   []string // the likeliest to matter first
	unread     []string
}

// Digest looks at the page for what a stop is about.
func (t Task) Digest(ctx context.Context, s *stop.Stop) (d Digest) {
	var rivals []*ui.Node
	q, words := ui.Query{Controls: true}, ""
	if s.Sought != nil {
		words = cmp.Or(s.Sought.Target.Text, s.Sought.Target.Name, s.Sought.Target.Describe)
		q.IDs, rivals = slices.Clone(s.Sought.Also), s.Sought.Rivals[:min(len(s.Sought.Rivals), mostTied)]
	}
	for _, n := range append(slices.Clone(rivals), s.Near) {
		if n != nil {
			q.IDs = append(q.IDs, n.ID)
		}
	}
	if s.Sought != nil && words != "" && rivals == nil {
		q.Names = []string{words}
	}
	snap, err := t.Driver.Observe(ctx, q)
	if err != nil || snap.Busy.Loading {
		return d
	}
	t.Driver.Page.URL, t.Driver.Page.Title, d.unread = snap.URL, snap.Title, snap.Unread[:min(2, len(snap.Unread))]

	var offered []*ui.Node
	switch {
	case s.Options != nil:
		d.slot, d.candidates = s.Options.Slot, t.optionCandidates(s.Options)
	case s.Sought != nil:
		if offered = rivals; len(offered) == 0 {
			offered = nearest(snap, s.Sought, words)
		}
		d.slot, d.candidates = s.Sought.Slot, t.candidates(ctx, offered, s.Sought.Use)
	}
	w := t.Driver.Writer()
	for _, n := range snap.Nodes {
		alert := t.clip(n.Alert, 160)
		if alert != "" && n.Visible() && !slices.ContainsFunc(d.alerts, func(other string) bool { return strings.Contains(other, alert) }) && len(d.alerts) < 3 {
			d.alerts = append(d.alerts, alert)
		}
	}
	for _, n := range nearby(snap, s.Near, t.Driver.Page.Form.Last) {
		line := w.Line(n)
		if slices.Contains(t.Driver.Page.SecretFields, n.ID) {
			line = w.Name(n) + " filled"
		}
		if !slices.ContainsFunc(offered, func(o *ui.Node) bool { return o.ID == n.ID }) && !slices.Contains(d.controls, line) && len(d.controls) < 30 {
			d.controls = append(d.controls, line)
		}
	}
	return d
}

// nearest lists what might have been meant by a target that matched nothing.
func nearest(snap *ui.Snapshot, q *stop.Sought, words string) []*ui.Node {
	nodes := outline.Controls(snap)
	if q.Use == match.Anything {
		nodes = slices.DeleteFunc(slices.Clone(snap.Nodes), func(n *ui.Node) bool { return !n.Visible() || (n.Title() == "" && n.Field == "" && n.Role != "table") })
	}
	nodes = slices.DeleteFunc(nodes, func(n *ui.Node) bool {
		return !match.Able(n, q.Use) || (q.Use == match.Choosing && q.Only != nil && !isEntry(n, q))
	})
	score := map[*ui.Node]float64{}
	for _, n := range nodes {
		score[n] = match.Likeness(n.Title(), words) + float64(outline.Weight(n))/200 + 2*q.Likely[n.ID]
		if within := q.Target.Within; within != nil {
			score[n] += match.Likeness(n.Context, within.Text) / 2
		}
		if n.Role == q.Target.Role || (q.Use == match.Selecting && n.Field != "" && n.Field != ui.TextField) {
			score[n] += 0.2
		}
	}
	slices.SortStableFunc(nodes, func(a, b *ui.Node) int { return cmp.Compare(score[b], score[a]) })
	return nodes[:min(len(nodes), mostNearest)]
}

func isEntry(n *ui.Node, q *stop.Sought) bool {
	return q.Only(n) && (n.Layer == 2 || n.Role == "option" || (n.Field == ui.ToggleField && q.Also == nil))
}

// nearby orders the page's controls by how much they matter and how close they stand to the trouble.
func nearby(snap *ui.Snapshot, near *ui.Node, filled ui.ID) []*ui.Node {
	centre := snap.Node(filled)
	if near != nil {
		centre = cmp.Or(snap.Node(near.ID), centre)
	}
	nodes := outline.Controls(snap)
	score := map[*ui.Node]float64{}
	for _, n := range nodes {
		if score[n] = float64(outline.Weight(n)); centre != nil {
			score[n] -= min(16, math.Hypot(n.Box[0]-centre.Box[0], n.Box[1]-centre.Box[1])/40)
		}
	}
	slices.SortStableFunc(nodes, func(a, b *ui.Node) int { return cmp.Compare(score[b], score[a]) })
	return nodes
}

// candidates gives each node a target that finds it alone, which takes a look of its own to be sure of.
func (t Task) candidates(ctx context.Context, nodes []*ui.Node, use match.Use) (candidates []api.Candidate) {
	var q ui.Query
	for _, n := range nodes {
		q.IDs = append(q.IDs, n.ID)
		q.Controls = q.Controls || n.Title() == ""
		for _, proposal := range match.Proposals(n) {
			match.Ask(&q, proposal)
		}
	}
	slices.Sort(q.Names)
	slices.Sort(q.Texts)
	q.Names, q.Texts = slices.Compact(q.Names), slices.Compact(q.Texts)
	snap, err := t.Driver.Observe(ctx, q)
	if err != nil {
		return nil
	}
	refs := match.Refs(snap)
	for _, old := range nodes {
		n := snap.Node(old.ID)
		if n == nil || !n.Visible() {
			continue
		}
		target := match.Unique(snap, n, use, refs[n])
		if t.Plan.Secrets.In(target.String()) {
			target = contract.Target{Ref: refs[n]}
		}
		candidates = append(candidates, api.Candidate{
			Ref: refs[n], Role: outline.Role(n), Target: target,
			Name: t.clip(n.Title(), 80), Context: t.clip(n.Context, 60),
		})
	}
	return candidates
}

func (t Task) optionCandidates(offer *stop.Options) (candidates []api.Candidate) {
	options, among := offer.List.Options, offer.Tied
	if len(among) < 2 {
		among = nil
		for i, option := range options {
			if !option.Disabled && option.Label != "" {
				among = append(among, i)
			}
		}
		slices.SortStableFunc(among, func(a, b int) int {
			return cmp.Compare(match.Likeness(options[b].Label, offer.Wanted), match.Likeness(options[a].Label, offer.Wanted))
		})
	}
	for _, at := range among[:min(len(among), mostTied)] {
		option, text := options[at], options[at].Label
		if slices.ContainsFunc(options, func(other ui.Option) bool { return other.Label == text && other.Value != option.Value }) {
			text = option.Value
		}
		candidates = append(candidates, api.Candidate{
			Ref: match.RefOf(option.Label + "\n" + option.Value), Role: "option", Name: t.clip(option.Label, 80),
			Context: t.clip(cmp.Or(option.Group, offer.List.Title()), 60), Target: contract.Target{Text: t.Plan.Secrets.Mask(text)},
		})
	}
	return candidates
}

// addTo adds as much of the digest as the result has room for.
func (d Digest) addTo(result *api.Result) {
	if result.Page == nil {
		return
	}
	fits := func() bool {
		bare := *result
		bare.Outputs, bare.Advice = nil, nil
		return outline.Tokens(string(plan.Encode(bare))) <= resultTokens
	}
	page := result.Page
	page.Unread = d.unread
	result.Candidates = slices.Clone(d.candidates[:min(2, len(d.candidates))]) // a pick needs them, whatever they cost
	grow(&page.Alerts, d.alerts, fits)
	grow(&page.Controls, d.controls[:min(2, len(d.controls))], fits)
	grow(&result.Candidates, d.candidates[len(result.Candidates):], fits)
	grow(&page.Controls, d.controls[len(page.Controls):], fits)
}

// Offers is what the caller may pick, of the candidates that a result shows.
func (d Digest) Offers(result api.Result) map[string]progress.Offer {
	offers := map[string]progress.Offer{}
	for _, c := range result.Candidates {
		offer := progress.Offer{Slot: fmt.Sprintf("%v %s", result.Step, d.slot), Target: c.Target}
		if !strings.HasSuffix(c.Name, "…") && !strings.Contains(c.Name, policy.Masked) {
			offer.Name = c.Name
		}
		offers[c.Ref] = offer
	}
	return offers
}

func grow[T any](list *[]T, more []T, fits func() bool) {
	for _, item := range more {
		if *list = append(*list, item); !fits() {
			*list = (*list)[:len(*list)-1]
			return
		}
	}
}
