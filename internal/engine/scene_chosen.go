package engine

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/currency"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/ui"
)

// Chosen ties a move to the control that was decided on, so that its target cannot drift to another.
type Chosen struct {
	Node     ui.ID  `json:"node,omitempty"`
	Document int64  `json:"document"`
	Print    string `json:"print,omitempty"`
	// Twins is set if another control had the same print, so that only the node itself will do.
	Twins   bool    `json:"twins,omitempty"`
	Turn    Turn    `json:"turn"`
	Sending Sending `json:"sending"`

	until time.Time
}

// reachTime is how long a chosen control may stay covered. The page had settled when it was chosen.
const reachTime = 2 * time.Second

var errStale = &halt{reason: api.TargetNotFound, message: "the chosen control is no longer there; resume to look again"}

const amount = `\d(?:[\d.,'’]*\d)?`

// ticking is applied in order, so that the 3 of "May 3 $120" is not taken for a price.
var ticking = []*regexp.Regexp{
	regexp.MustCompile(`(?:\p{Sc}|\b[A-Z]{3})[ \x{a0}]?` + amount + `|\b\d+:\d\d:\d\d\b`),
	regexp.MustCompile(amount + `[ \x{a0}]?(?:\p{Sc}|[A-Z]{3}\b)`),
}

// gap stands for what Steady takes out.
const gap = "\ufffc"

// Steady is a text without its prices and clocks, which change while it goes on meaning the same.
// Other numbers stay: they tell one invoice from the next.
func Steady(text string) string {
	for _, pattern := range ticking {
		text = pattern.ReplaceAllStringFunc(text, func(found string) string {
			code := strings.TrimFunc(found, func(r rune) bool { return r < 'A' || r > 'Z' })
			if _, err := currency.ParseISO(code); code != "" && err != nil {
				return found
			}
			return gap
		})
	}
	return text
}

// Identity stands for a control and its row, from one look to the next.
func (s *Scene) Identity(n *ui.Node) string {
	return hash(n.Role, Steady(s.Mask(n.Title())), Steady(s.Mask(n.Context)))
}

// print is what must not change between a decision and its action. A price on a button that pays is part of it.
func (s *Scene) print(n *ui.Node) string {
	if slices.Contains(signalled(n), contract.Pay) {
		return hash(s.Identity(n), s.Mask(n.Title()))
	}
	return hash(s.Identity(n), s.Mask(n.Href), n.Checked, n.Expanded)
}

// fresh returns the chosen control, or the only one like it that a redraw has put in its place.
func (s *Scene) fresh(v view, c *Chosen) *ui.Node {
	same := func(n *ui.Node) bool {
		return n != nil && n.Visible() && !n.Behind && !n.Disabled && s.print(n) == c.Print
	}
	if v.Busy.Loading || v.Document != c.Document {
		return nil
	}
	if n := v.Node(c.Node); same(n) {
		return n
	}
	if like := slices.DeleteFunc(s.task.sight(v).Controls, func(n *ui.Node) bool { return !same(n) }); len(like) == 1 && !c.Twins {
		return like[0]
	}
	return nil
}

// Propose makes a move of a decision about a control of the sight, or about the
// page if n is nil. If the decision has gone stale, it counts that and returns nil.
func (s *Scene) Propose(ctx context.Context, sight *Sight, step contract.Step, n *ui.Node, turn Turn) (*Move, error) {
	chosen := &Chosen{Document: sight.Document, Turn: turn}
	r, q := s.task.newRun(Move{}), ui.Query{}
	if n != nil {
		chosen.Node, chosen.Print, chosen.Sending = n.ID, s.print(n), s.sending(sight, step.Op, n)
		chosen.Twins = slices.ContainsFunc(sight.Controls, func(other *ui.Node) bool { return other != n && s.print(other) == chosen.Print })
		chosen.Turn.Control = s.Identity(n)
		if step.Effect == "" || len(signalled(n)) > 0 {
			step.Effect = s.declared(sight, step.Op, n)
		}
		q.Controls = true
		for _, target := range slices.Concat(lasting(n), match.Proposals(n)) {
			match.Ask(&q, target)
		}
	}
	v, err := r.look(ctx, q)
	if err != nil {
		return nil, err
	}
	stale := v.Busy.Loading || v.Document != sight.Document
	if n != nil {
		n = s.fresh(v, chosen)
		stale = n == nil
	}
	if stale {
		chosen.Turn.End = Stale
		return nil, s.task.drop(chosen.Turn, s.label())
	}
	chosen.Turn.Restless = r.pageText(ctx) != sight.Text
	switch {
	case n == nil:
	case step.Op == contract.Press:
		chosen.Node, step.In = n.ID, s.targetOf(v, n, match.Anything)
	default:
		chosen.Node, step.Target = n.ID, s.targetOf(v, n, useOf(step.Op))
	}
	return &Move{Step: step, Label: s.label(), Loose: true, Chosen: chosen}, nil
}

// lasting lists targets for a control that leave out the prices in its name and row.
func lasting(n *ui.Node) []contract.Target {
	longest := func(text string) string {
		piece := slices.MaxFunc(strings.Split(Steady(text), gap), func(a, b string) int { return len(a) - len(b) })
		return strings.Trim(piece, " ,·-–—|:()")
	}
	if Steady(n.Title()+" "+n.Context) == n.Title()+" "+n.Context || longest(n.Title()) == "" {
		return nil
	}
	targets := []contract.Target{{Text: longest(n.Title())}}
	if row := longest(n.Context); row != "" {
		targets = append(targets, contract.Target{Name: n.Title(), Within: &contract.Target{Text: row}})
	}
	return targets
}

// targetOf is a target that finds the control alone, in a later run too.
func (s *Scene) targetOf(v view, n *ui.Node, use match.Use) *contract.Target {
	ref := match.Refs(v.Snapshot)[n]
	target := match.Unique(v.Snapshot, n, use, ref)
	for _, each := range lasting(n) {
		if nodes := match.Find(v.Snapshot, match.Spec{Target: each, Use: use}).Nodes; len(nodes) == 1 && nodes[0] == n {
			target = each
			break
		}
	}
	if s.task.secrets.In(target.String()) {
		return &contract.Target{Ref: ref}
	}
	target.Text, target.Name, target.ID = Literal(target.Text), Literal(target.Name), Literal(target.ID)
	if target.Within != nil {
		target.Within = &contract.Target{Text: Literal(target.Within.Text)}
	}
	return &target
}

// seeksChosen reports whether a quest is for a chosen control to which nothing has been sent.
func (r *run) seeksChosen(q *quest) bool {
	return r.move.Chosen != nil && r.pending == nil && !r.nested && (q.slot == slotTarget || q.slot == slotIn)
}

// findChosen stands in for the ladder. A control that is gone is not waited for.
func (r *run) findChosen(ctx context.Context, q *quest) (found, error) {
	chosen, scene, query := r.move.Chosen, &Scene{task: r.Task}, r.queryFor(q)
	query.IDs, query.Near = append(query.IDs, chosen.Node), ""
	for {
		v, err := r.rest(ctx, query)
		if err != nil {
			return found{}, err
		}
		n := scene.fresh(v, chosen)
		// Only a look at every control can tell that a stand-in is the only one.
		if !query.Controls && (n == nil || n.ID != chosen.Node) {
			query.Controls = true
			continue
		}
		if n == nil {
			return found{}, errStale
		}
		reach := reachTime
		if text := n.Title() + " " + n.Context; Steady(text) != text {
			reach *= 5 // each tick of a price holds the action back, and a busy machine needs many tries
		}
		if chosen.until.IsZero() || r.phase.After(chosen.until.Add(-reach)) {
			chosen.until = time.Now().Add(reach)
		}
		r.deadline = chosen.until
		return r.resolved(q, v, []*ui.Node{n}, match.Match{}), nil
	}
}
