package replay

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/choice"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/evidence"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/outline"
	"github.com/errand-gui/errand/internal/progress"
	"github.com/errand-gui/errand/internal/resolve"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/strategy"
	"github.com/errand-gui/errand/internal/strategy/goal/turns"
	"github.com/errand-gui/errand/internal/ui"
)

// A decision is what a model chose for one listed step.
type decision struct {
	index int
	// picks is by the key that names each control. One that is empty stands for "none".
	picks map[string]pick
	// detours counts what was done on the way to that step.
	detours int
}

type pick struct {
	node     ui.ID
	identity string
}

// The answers to "what next?".
const (
	doStep = "step"
	skip   = "skip"
	detour = "click_first"
	scroll = "scroll_down"
)

const (
	mostDetours = 3
	mostOffered = 80
)

// A turn is one question to the model.
type turn struct {
	*Strategy
	task *turns.Task
	move *progress.Move
	page *strategy.Page
	// offers is the controls that each question lists, by its id.
	offers    map[string][]*ui.Node
	questions []choice.Question
}

// decide asks a model what to do about the next listed step, and to which control.
func (s *Strategy) decide(ctx context.Context, task *turns.Task, move *progress.Move) (*progress.Move, error) {
	_, index := task.Steps()
	if s.decision.index != index {
		s.decision = decision{index: index}
	}
	s.decision.picks = nil
	step, err := task.Expand(move.Step)
	if err != nil {
		return nil, err
	}
	wants, query := map[string]*wanted{}, ui.Query{Pixels: s.name == Segment}
	for key, target := range evidence.Targets(&step) {
		if use := match.UseOf(step.Op); *target != nil && len(step.If) == 0 && step.Op != contract.Read && ((*target).See == "" || s.name == Segment) {
			wants[key] = s.want(task, strategy.Sought{Move: *move, Slot: key, Spec: match.Spec{Target: **target, Use: use}})
			match.Ask(&query, **target)
		}
	}
	if len(wants) == 0 {
		return move, nil
	}
	if s.chooser == nil {
		return nil, stop.New(api.ModelUnavailable, "the %s strategy needs a chooser that reads instructions, and none is set up", s.name).
			After("replay with another strategy, or set up jev or openai and").Resume(stop.Again)
	}
	t := &turn{Strategy: s, task: task, move: move, offers: map[string][]*ui.Node{}}
	if t.page, err = task.Survey(ctx, query); err != nil {
		return nil, err
	}
	t.offer(wants)
	chosen, err := t.ask(ctx)
	if err != nil {
		return nil, err
	}
	return t.act(ctx, chosen, wants)
}

// screen is what the model is shown, and chooses from.
func (t *turn) screen() *ui.Snapshot {
	if t.name == Segment {
		return pixelsOf(t.page.Snapshot)
	}
	return t.page.Snapshot
}

func (t *turn) offer(wants map[string]*wanted) {
	next := choice.Question{ID: "next", Instructions: "What is to be done now, for the recording's `next_step`?", NoneMeans: "the recording cannot be followed on this screen"}
	next.Options = append(next.Options, choice.Option{ID: doStep, Description: "do that step"})
	for _, key := range slices.Sorted(maps.Keys(wants)) {
		w := *wants[key]
		if t.name == Segment {
			w.spec.Pixels, w.spec.Target.Within = true, w.pixelSpec().Target.Within
		}
		t.list(key, "On which control is `next_step` to be done? This is about its `"+key+"`.", w.candidates(t.screen()).Nodes)
	}
	// A step that enters or sends something is never left out on a model's word.
	if step := t.move.Step; (step.Op == contract.Click || step.Op == contract.Hover) && !step.Effect.BeyondLocal() && len(step.Expect) == 0 && t.leadsOn(wants) {
		next.Options = append(next.Options, choice.Option{ID: skip, Description: "leave it out: it only opened something, which is on show already"})
	}
	if t.decision.detours < mostDetours {
		if t.list(detour, "If something must be clicked first, which control?", t.harmless()) {
			next.Options = append(next.Options, choice.Option{ID: detour, Description: "first click something else, which opens its menu or closes what covers it"})
		}
		if t.name == Segment {
			next.Options = append(next.Options, choice.Option{ID: scroll, Description: "scroll down, as its control is not in view"})
		}
	}
	t.questions = append(t.questions, next)
}

// leadsOn reports whether a step is only a way to the next one, and chooses no row or option on the way.
func (t *turn) leadsOn(wants map[string]*wanted) bool {
	steps, done := t.task.Steps()
	w := wants["target"]
	return done+1 < len(steps) && w != nil && !w.data && w.spec.Target.Within == nil && w.control != nil && w.control.Role != "option" && w.control.Field == "" && w.control.Of < leastList
}

// harmless lists the controls that a detour may click: no field, none of a row, and none that sends anything.
func (t *turn) harmless() (nodes []*ui.Node) {
	steps, _ := t.task.Steps()
	controls := outline.Controls(t.screen())
	for _, n := range controls {
		inRow := n.Closest(func(up *ui.Node) bool { return up.Role == "row" || up.Role == "listitem" || up.Role == "article" }) != nil
		twin := slices.ContainsFunc(controls, func(other *ui.Node) bool { return other != n && other.Title() == n.Title() })
		listed := slices.ContainsFunc(steps, func(step contract.Step) bool {
			return step.Target != nil && match.Same(wordsOf(*step.Target), n.Title())
		})
		if n.Seen { // pixels do not tell what submits a form
			n = cmp.Or(match.At(t.page.Snapshot, n.Box.Centre(), match.Clicking), n)
		}
		if !n.Seen && !n.Behind && !n.Disabled && n.Field == "" && n.Title() != "" && !inRow && !twin && !listed && turns.Effect(t.page, contract.Click, n) == "" {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// list adds a question about some controls, if there are any.
func (t *turn) list(id, instructions string, nodes []*ui.Node) bool {
	nodes = slices.Clone(nodes)
	slices.SortStableFunc(nodes, func(a, b *ui.Node) int { return outline.Weight(b) - outline.Weight(a) })
	q := choice.Question{ID: id, Instructions: instructions}
	t.offers[id] = nodes[:min(len(nodes), mostOffered)]
	for i, n := range t.offers[id] {
		q.Options = append(q.Options, choice.Option{ID: "c" + strconv.Itoa(i), Description: t.describe(n)})
	}
	if len(nodes) > 0 {
		t.questions = append(t.questions, q)
	}
	return len(nodes) > 0
}

// ask returns the index of each sure answer, by its question. Only the answers that the first one calls for are read.
func (t *turn) ask(ctx context.Context) (chosen map[string]int, err error) {
	if err := t.task.MayAsk(); err != nil {
		return nil, err
	}
	reply, err := t.chooser.Ask(ctx, choice.Request{State: t.state(), Questions: t.questions})
	chosen, what := map[string]int{}, "none"
	for _, q := range slices.Backward(t.questions) {
		if needed := q.ID == "next" || (what == detour && q.ID == detour) || (what == doStep && q.ID != detour); err != nil || !needed {
			continue
		}
		var answer choice.Answer
		if answer, err = reply.Answer(q); err != nil {
			break
		}
		if at := t.rule.Decide(answer.Probabilities); at >= 0 {
			if chosen[q.ID] = at; q.ID == "next" {
				what = q.Options[at].ID
			}
		}
	}
	event := api.Event{Kind: api.EventDecision, Text: fmt.Sprintf("%s, for %s", what, t.move.Step), Calls: reply.Calls, Detail: map[string]any{"sent": reply.Sent, "claims": reply.Claims}}
	if err := t.task.Record(event); err != nil {
		return nil, err
	}
	return chosen, stop.OfModel(err)
}

// act makes a move of the answers. "None" is the step with no control, at which the loop stops and offers its candidates.
func (t *turn) act(ctx context.Context, chosen map[string]int, wants map[string]*wanted) (*progress.Move, error) {
	next := ""
	if at, ok := chosen["next"]; ok {
		next = t.questions[len(t.questions)-1].Options[at].ID
	}
	node := func(id string) *ui.Node {
		if at, ok := chosen[id]; ok {
			return t.page.Node(t.offers[id][at].ID)
		}
		return nil
	}
	var move *progress.Move
	var err error
	switch n := node(detour); {
	case next == skip:
		err = t.task.Skip(ctx, "the model found it needless")
	case next == scroll:
		t.decision.detours++
		move, err = t.task.Propose(ctx, t.page, contract.Step{Op: contract.Scroll, Arg: "down"}, nil, turns.Turn{What: "scroll down"})
	case n != nil:
		t.decision.detours++
		move, err = t.task.Propose(ctx, t.page, contract.Step{Op: contract.Click}, n, turns.Turn{What: "click " + t.describe(n)})
	default:
		t.decision.picks = map[string]pick{}
		for key := range wants {
			if t.decision.picks[key] = (pick{}); node(key) != nil {
				t.decision.picks[key] = pick{node(key).ID, t.task.Identity(node(key))}
			}
		}
		return t.move, nil
	}
	if move != nil || err != nil {
		return move, err
	}
	return t.Next(ctx, t.task.Task)
}

// picked leads to the control that a model chose, while it is still a candidate and still says the same.
func (w *wanted) picked(p pick, seen bool) *resolve.Guide {
	guide := &resolve.Guide{Alone: true, Found: w.noteRepair}
	if seen {
		guide.Query, guide.Found = w.pixelQuery(), nil
		w.spec.Pixels, w.spec.Target.Within = true, w.pixelSpec().Target.Within
	}
	guide.Find = func(snap *ui.Snapshot) resolve.Finding {
		if p.node == 0 {
			return resolve.Finding{Why: "the model chose no control for it", Final: true}
		}
		screen := snap
		if seen {
			screen = pixelsOf(snap)
		}
		found := w.candidates(screen)
		for _, n := range found.Nodes {
			// A drawn field's words are what it holds, so they change as it is filled.
			if own := snap.Node(n.ID); n.ID == p.node && (w.task.Identity(n) == p.identity || (seen && n.Field != "")) {
				return resolve.Finding{Nodes: []*ui.Node{own}, Anchors: map[*ui.Node]*ui.Node{own: found.Anchors[n]}, How: "a model's choice", Named: w.vouched()}
			}
		}
		return resolve.Finding{Why: "the control that the model chose has changed since", Final: true}
	}
	return guide
}
