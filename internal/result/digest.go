package result

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/outline"
	"github.com/errand-gui/errand/internal/plan"
	"github.com/errand-gui/errand/internal/progress"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/ui"
)

const (
	// resultTokens keeps a stop under 700 tokens in any front door's wording, outputs aside. Of those, its notes may have noteTokens.
	resultTokens = 680
	noteTokens   = 220
	mostControls = 30
	mostOptions  = 50
)

// A Digest is enough of the page to repair a stop from. Each list has first what is likeliest to matter.
type Digest struct {
	// Question is what a repair would be learned under, and lasting, by ref, what a pick would be learned as.
	Question string
	lasting  map[string]*contract.Target
	// Missing has the question of each step, by its index, whose target names nothing on the page.
	Missing map[int]string

	candidates []api.Candidate
	slot       string
	options    []string
	ahead      []api.Miss
	writes     []string

	front                    string
	alerts, changed, nearest []string
	errors                   []string
	// controls begins with those in front, which inFront counts.
	controls []string
	inFront  int
	unread   []string
}

// Digest looks at the page for what a stop is about.
func (t Task) Digest(ctx context.Context, s *stop.Stop) (d Digest) {
	d.writes, d.Missing = t.writes(), map[int]string{}
	sought, later := t.sought(s), t.later(s)
	q := ui.Query{Controls: true, Lines: true}
	if s.Near != nil {
		q.IDs = append(q.IDs, s.Near.ID)
	}
	if sought != nil {
		askAround(&q, sought)
	}
	for _, step := range later {
		match.Ask(&q, step.Target)
	}
	lost := t.lostPath(s)
	askLinks(&q, lost)
	snap, err := t.Driver.ObserveItem(ctx, q)
	if err != nil || snap.Busy.Loading {
		return d
	}
	t.Driver.Page.URL, t.Driver.Page.Title, d.unread = snap.URL, snap.Title, snap.Unread[:min(2, len(snap.Unread))]

	var offered []*ui.Node
	switch {
	case s.Options != nil:
		t.addOptions(&d, s.Options)
	case sought != nil:
		offered = offer(snap, s, sought)
		d.slot, d.candidates = sought.Slot, t.candidates(ctx, snap, offered, sought.Spec)
		t.addLessons(&d, s, snap, sought, offered)
		t.addEntries(&d, snap, sought)
	}
	text := outline.TextOf(snap)
	t.addAhead(&d, snap, later)
	t.addLikeLinks(&d, snap, lost)
	t.addText(&d, s, snap, text)
	t.addControls(&d, nearby(snap, text, s, t.Driver.Page.Form.Last), offered, text)
	return d
}

func (t Task) addControls(d *Digest, nodes, offered []*ui.Node, text outline.Text) {
	w := t.Driver.Writer()
	for _, n := range nodes {
		line := w.Line(n)
		if slices.Contains(t.Driver.Page.SecretFields, n.ID) {
			line = w.Name(n) + " filled"
		} else if len(d.ahead) > 0 {
			line += w.Options(n)
		}
		if slices.ContainsFunc(offered, func(o *ui.Node) bool { return o.ID == n.ID }) || slices.Contains(d.controls, line) || len(d.controls) == mostControls {
			continue
		}
		if d.controls = append(d.controls, line); text.InFront(n) {
			d.inFront++
		}
	}
}

func inRole(n *ui.Node, roles ...string) bool {
	return n.Closest(func(up *ui.Node) bool { return slices.Contains(roles, up.Role) }) != nil
}

// nearby orders the controls that can be used: those in front, then the content by how close it stands to the trouble, then the navigation.
func nearby(snap *ui.Snapshot, text outline.Text, s *stop.Stop, filled ui.ID) []*ui.Node {
	centre := snap.Node(filled)
	if s.Near != nil {
		centre = cmp.Or(snap.Node(s.Near.ID), centre)
	}
	// Only a click that found nothing may have been meant for the navigation.
	lost := s.Reason == api.TargetNotFound && (s.Sought == nil || s.Sought.Use == match.Clicking)
	all, frills := outline.Controls(snap), 0
	score := map[*ui.Node]float64{}
	for _, n := range all {
		if score[n] = float64(outline.Weight(n)); centre != nil {
			score[n] -= min(16, math.Hypot(n.Box[0]-centre.Box[0], n.Box[1]-centre.Box[1])/40)
		}
		if text.InFront(n) {
			score[n] += 200
		} else if isFrill(n) && !lost {
			score[n] -= 100
		}
	}
	slices.SortStableFunc(all, func(a, b *ui.Node) int { return cmp.Compare(score[b], score[a]) })
	return slices.DeleteFunc(all, func(n *ui.Node) bool {
		if score[n] < 0 {
			frills++
		}
		return n.Behind || (score[n] < 0 && frills > 4)
	})
}

// isFrill reports whether a control is a link or the like of the page's frame. A form has headers and footers too.
func isFrill(n *ui.Node) bool {
	return inRole(n, "navigation") || (inRole(n, "banner", "contentinfo") && !inRole(n, "main", "article", "form"))
}

// addTo adds as much of the digest as the result has room for: first a little of each kind, then more.
func (d Digest) addTo(result *api.Result) {
	page := result.Page
	if page == nil {
		return
	}
	fits := func() bool {
		bare := *result
		bare.Outputs, bare.Advice = nil, nil
		return outline.Tokens(string(plan.Encode(bare))) <= resultTokens
	}
	page.Unread = d.unread
	result.Candidates = slices.Clone(d.candidates[:min(2, len(d.candidates))]) // a pick needs them, whatever they cost
	for page.Front = d.front; !fits() && len([]rune(page.Front)) > 40; {
		page.Front = outline.Clip(page.Front, len([]rune(page.Front))*3/4)
	}
	if len(d.options) > len(d.candidates) {
		grow(&page.Options, d.options, mostOptions, fits)
	} else {
		grow(&result.Candidates, d.candidates, len(d.options), fits)
	}
	grow(&page.Controls, d.controls, min(d.inFront, 6), fits)
	grow(&page.Errors, d.errors, 2, fits)
	grow(&page.Alerts, d.alerts, 2, fits)
	grow(&result.Writes, d.writes, 2, fits)
	grow(&page.Nearest, d.nearest, 2, fits)
	grow(&result.Ahead, d.ahead, 6, fits)
	grow(&page.Changed, d.changed, 2, fits)
	grow(&page.Controls, d.controls, 2+len(d.ahead), fits)
	grow(&result.Candidates, d.candidates, mostTied, fits)
	grow(&page.Errors, d.errors, len(d.errors), fits)
	grow(&page.Alerts, d.alerts, 6, fits)
	grow(&result.Writes, d.writes, 6, fits)
	grow(&page.Controls, d.controls, max(d.inFront, 10), fits)
	grow(&page.Nearest, d.nearest, 4, fits)
	grow(&page.Changed, d.changed, 5, fits)
	grow(&page.Controls, d.controls, mostControls, fits)
}

// grow lengthens a list, which is the beginning of all, to at most so many entries.
func grow[T any](list *[]T, all []T, most int, fits func() bool) {
	for len(*list) < min(most, len(all)) {
		if *list = append(*list, all[len(*list)]); !fits() {
			*list = (*list)[:len(*list)-1]
			return
		}
	}
}

// Offers is what the caller may pick, of the candidates that a result shows.
func (d Digest) Offers(result api.Result) map[string]progress.Offer {
	offers := map[string]progress.Offer{}
	for _, c := range result.Candidates {
		offers[c.Ref] = progress.Offer{Slot: fmt.Sprintf("%v %s", result.Step, d.slot), Target: c.Target, Lasting: d.lasting[c.Ref]}
	}
	return offers
}
