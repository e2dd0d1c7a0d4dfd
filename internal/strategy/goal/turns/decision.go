package turns

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/plan"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/progress"
	"github.com/errand-gui/errand/internal/resolve"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/strategy"
	"github.com/errand-gui/errand/internal/ui"
)

// A decision ties a move to the control that was decided on, so that its target cannot drift to another.
type decision struct {
	Node     ui.ID  `json:"node,omitempty"`
	Document int64  `json:"document"`
	Print    string `json:"print,omitempty"`
	// Twins is set if another control had the same print, so that only the node itself will do.
	Twins   bool    `json:"twins,omitempty"`
	Turn    Turn    `json:"turn"`
	Sending sending `json:"sending"`
}

// decisionOf returns nil for a move that was not decided on.
func decisionOf(move progress.Move) (d *decision) {
	_ = json.Unmarshal(move.Decision, &d) // it is empty, or Propose wrote it
	return d
}

// reachTime is how long a chosen control may stay covered. The page had settled when it was chosen.
const reachTime = 2 * time.Second

var errStale = stop.New(api.TargetNotFound, "the chosen control is no longer there").Resume(stop.LookAgain)

// Identity stands for a control and its row, from one look to the next.
func (t *Task) Identity(n *ui.Node) string {
	return hash(n.Role, Steady(t.Mask(n.Title())), Steady(t.Mask(n.Context)))
}

// print is what must not change between a decision and its action. A price on a button that pays is part of it.
func (t *Task) print(n *ui.Node) string {
	if slices.Contains(policy.EffectsOf(n), contract.Pay) {
		return hash(t.Identity(n), t.Mask(n.Title()))
	}
	return hash(t.Identity(n), t.Mask(n.Href), n.Checked, n.Expanded)
}

// fresh returns the chosen control, or the only one like it that a redraw has put in its place.
func (t *Task) fresh(snap *ui.Snapshot, d *decision) *ui.Node {
	same := func(n *ui.Node) bool {
		return n != nil && n.Visible() && !n.Behind && !n.Disabled && t.print(n) == d.Print
	}
	if snap.Busy.Loading || snap.Document != d.Document {
		return nil
	}
	if n := snap.Node(d.Node); same(n) {
		return n
	}
	if like := slices.DeleteFunc(t.PageOf(snap).Controls, func(n *ui.Node) bool { return !same(n) }); len(like) == 1 && !d.Twins {
		return like[0]
	}
	return nil
}

// Propose makes a move of a decision about a control of the page, or about the
// page itself if n is nil. If the decision has gone stale, it counts that and returns nil.
func (t *Task) Propose(ctx context.Context, page *strategy.Page, step contract.Step, n *ui.Node, turn Turn) (*progress.Move, error) {
	turn.Surface = page.Surface
	d, screen, q := &decision{Document: page.Document, Turn: turn}, t.Screen(), ui.Query{}
	if n != nil {
		d.Node, d.Print, d.Sending = n.ID, t.print(n), t.sending(page, step.Op, n)
		d.Twins = slices.ContainsFunc(page.Controls, func(other *ui.Node) bool { return other != n && t.print(other) == d.Print })
		d.Turn.Control = t.Identity(n)
		if step.Effect == "" || len(policy.EffectsOf(n)) > 0 {
			step.Effect = t.declared(page, step.Op, n)
		}
		q.Controls, q.IDs = true, []ui.ID{n.ID}
		for _, target := range slices.Concat(lasting(n), match.Proposals(n)) {
			match.Ask(&q, target)
		}
	}
	v, err := screen.Look(ctx, q)
	if err != nil {
		return nil, err
	}
	stale := v.Busy.Loading || v.Document != page.Document
	if n != nil {
		n = t.fresh(v.Snapshot, d)
		stale = n == nil
	}
	if stale {
		d.Turn.End = Stale
		return nil, t.drop(d.Turn)
	}
	d.Turn.Restless = screen.Text(ctx) != page.Text
	switch {
	case n == nil:
	case step.Op == contract.Press:
		d.Node, step.In = n.ID, t.targetOf(v.Snapshot, n, match.Anything)
	default:
		d.Node, step.Target = n.ID, t.targetOf(v.Snapshot, n, match.UseOf(step.Op))
	}
	return &progress.Move{
		Step: step, Cursor: t.Progress().Cursor.Into("goal", t.memory.Count), Label: t.label(),
		Loose: true, Decision: plan.Encode(d), Signalled: d.Sending.Effect,
	}, nil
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
func (t *Task) targetOf(snap *ui.Snapshot, n *ui.Node, use match.Use) *contract.Target {
	ref := match.Refs(snap)[n]
	target := match.Unique(snap, n, use, ref)
	for _, each := range lasting(n) {
		if nodes := match.Find(snap, match.Spec{Target: each, Use: use}).Nodes; len(nodes) == 1 && nodes[0] == n {
			target = each
			break
		}
	}
	if t.Secret(target.String()) {
		return &contract.Target{Ref: ref}
	}
	target.Text, target.Name, target.ID = plan.Literal(target.Text), plan.Literal(target.Name), plan.Literal(target.ID)
	if target.Within != nil {
		target.Within = &contract.Target{Text: plan.Literal(target.Within.Text)}
	}
	return &target
}

// Guide finds the control that a move was decided on, in the ladder's place. One that is gone is not waited for.
func Guide(task *strategy.Task, sought strategy.Sought) *resolve.Guide {
	d := decisionOf(sought.Move)
	if d == nil || !sought.Fresh || (sought.Slot != resolve.SlotTarget && sought.Slot != resolve.SlotIn) {
		return nil
	}
	t := &Task{Task: task}
	return &resolve.Guide{Alone: true, UntilSent: true, Query: ui.Query{IDs: []ui.ID{d.Node}}, Find: func(snap *ui.Snapshot) resolve.Finding {
		n := t.fresh(snap, d)
		if n == nil {
			return resolve.Finding{Err: errStale}
		}
		patience := reachTime
		if text := n.Title() + " " + n.Context; Steady(text) != text {
			patience *= 5 // each tick of a price holds the action back, and a busy machine needs many tries
		}
		return resolve.Finding{Nodes: []*ui.Node{n}, Patience: patience}
	}}
}
