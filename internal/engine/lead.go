package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/ui"
)

// A Guide is a strategy that knows more of a step's controls than their targets say.
type Guide interface {
	// Lead returns nil if the ladder is all there is.
	Lead(scene *Scene, sought Sought) *Lead
}

// Sought is one control that a step needs.
type Sought struct {
	Move Move
	// Index is the step's place among those listed, and Key what names the control in it: target, in or to.
	Index int
	Key   string
	// Spec has the inputs filled in.
	Spec match.Spec
}

// A Lead is another way to a control. It only finds; the loop permits, guards and acts as ever.
type Lead struct {
	// Query is what Find needs to see, besides the target.
	Query ui.Query
	Find  func(*ui.Snapshot) Finding
	// Alone puts Find in the ladder's place. Otherwise it comes between rungs 3 and 4.
	Alone bool
	// Only and Whole narrow the ladder, as in match.Spec.
	Only  func(*ui.Node) bool
	Whole bool
	// Renamed, if set, reports whether a control that was not found by its name calls for a repair.
	Renamed func(*ui.Node) bool
}

// A Finding is what a lead makes of one look.
type Finding struct {
	// Nodes is empty, or one sure match, or rivals. Anchors is as in match.Match.
	Nodes   []*ui.Node
	Anchors map[*ui.Node]*ui.Node
	// How completes "found by…"; Why says what is missing.
	How, Why string
	// Named is the part of the control's words that the recording vouches for.
	Named string
	// Final means that waiting will not bring what is missing.
	Final bool
}

// guided gives a new quest its lead. A caller's own pick needs none.
func (r *run) guided(q *quest) *quest {
	guide, ok := r.stage.Strategy.(Guide)
	if _, picked := r.progress.Picked[r.slotKey(q.slot)]; !ok || picked || r.aside != nil || r.move.Chosen != nil {
		return q
	}
	if q.lead = guide.Lead(&Scene{task: r.Task}, Sought{Move: r.move, Index: r.index, Key: q.slot, Spec: q.Spec}); q.lead != nil {
		q.Only, q.Whole = q.lead.Only, q.lead.Whole
	}
	return q
}

// follow takes one look for a lead.
func (r *run) follow(ctx context.Context, q *quest) (view, Finding, error) {
	query, more := r.queryFor(q), q.lead.Query
	query.Near, query.Controls, query.Pixels = "", true, query.Pixels || more.Pixels
	query.Names, query.CSS, query.IDs = append(query.Names, more.Names...), append(query.CSS, more.CSS...), append(query.IDs, more.IDs...)
	v, err := r.look(ctx, query)
	if err != nil || !v.quiet {
		return v, Finding{}, err
	}
	return v, q.lead.Find(v.Snapshot), nil
}

func (r *run) led(q *quest, v view, finding Finding) found {
	f := r.resolved(q, v, finding.Nodes, match.Match{Anchors: finding.Anchors})
	f.loose, f.named, f.byPlace = true, finding.Named, true
	if check := "found by " + finding.How; !slices.Contains(r.checks, check) {
		r.passed("%s", check)
	}
	return f
}

// askLead is for a settled page on which rungs 1 to 3 found nothing.
func (r *run) askLead(ctx context.Context, q *quest) (found, error) {
	if q.lead == nil || q.lead.Find == nil {
		return found{}, nil
	}
	v, finding, err := r.follow(ctx, q)
	if err != nil || len(finding.Nodes) != 1 || !v.settled {
		return found{}, err
	}
	return r.led(q, v, finding), nil
}

// findLed stands in for the ladder.
func (r *run) findLed(ctx context.Context, q *quest) (found, error) {
	for {
		v, finding, err := r.follow(ctx, q)
		switch sweeper, scrolls := r.surface.(ui.Sweeper); {
		case err != nil:
			return found{}, err
		case len(finding.Nodes) == 1:
			return r.led(q, v, finding), nil
		case len(finding.Nodes) > 1 && v.settled:
			return found{}, r.rivals(q, v, finding.Nodes)
		case finding.Final && v.settled:
			return found{}, notLed(q, finding)
		case v.settled && q.lead.Query.Pixels && scrolls && !q.swept: // pixels show only what is in view
			calling, cancel := r.bounded(ctx)
			more, err := sweeper.Sweep(calling, !q.sweeping)
			if cancel(); err != nil {
				return found{}, err
			}
			if q.sweeping, q.swept = more, !more; time.Now().Before(r.deadline) {
				continue
			}
		}
		switch err := r.wait(ctx); {
		case !errors.Is(err, errTimeout) && err != nil:
			return found{}, err
		case err != nil && v.Busy.Loading:
			return found{}, r.stillLoading(ctx)
		case err != nil:
			return found{}, notLed(q, finding)
		}
	}
}

func notLed(q *quest, finding Finding) error {
	why := cmp.Or(finding.Why, "the page did not come to rest")
	return &halt{reason: api.TargetNotFound, quest: q, message: fmt.Sprintf("%s was not found: %s; resume with --pick REF, or with --steps", q.Target, why)}
}

// rivals offers the controls that lie under tied pixels, as only those can be picked.
func (r *run) rivals(q *quest, v view, nodes []*ui.Node) error {
	controls := slices.Clone(nodes)
	for i, n := range controls {
		controls[i] = beneath(v, n, q.Use)
	}
	if !slices.ContainsFunc(controls, func(n *ui.Node) bool { return n.Seen }) {
		return r.tied(q, controls)
	}
	return &halt{reason: api.AmbiguousTarget, message: fmt.Sprintf("%s is to be seen in %d places; resume with --steps that narrow it with within or nth", q.Target, len(nodes))}
}

// noteRepair remembers a better target for a listed step whose control goes by another name now.
func (r *run) noteRepair(q *quest, v view, n *ui.Node, rung int) {
	if q.lead == nil || q.lead.Renamed == nil || rung == 1 || rung == 2 || !r.move.Listed || !q.lead.Renamed(n) {
		return
	}
	written := map[string]*contract.Target{slotTarget: r.move.Step.Target, slotIn: r.move.Step.In, slotTo: r.move.Step.To}[q.slot]
	for _, t := range match.Proposals(n) {
		if t.Within != nil {
			continue
		}
		if q.Target.Within != nil {
			t.Name, t.Text, t.Within = t.Name+t.Text, "", q.Target.Within
		}
		nodes := match.BreakTies(match.Find(v.Snapshot, match.Spec{Target: t, Use: q.Use}).Nodes, q.Use, nil)
		if len(nodes) != 1 || nodes[0] != n || r.secrets.In(t.String()) || Literal(t.Text+t.Name+t.ID) != t.Text+t.Name+t.ID {
			continue
		}
		t.Within = written.Within
		repair := api.Mend{Step: r.index + 1, Key: q.slot, From: *written, To: t}
		r.update(func(p *Progress) {
			p.Repairs = append(slices.DeleteFunc(slices.Clone(p.Repairs), func(old api.Mend) bool { return old.Step == repair.Step && old.Key == repair.Key }), repair)
		})
		return
	}
}

// Skip passes over the next listed step, and says why in the timeline.
func (s *Scene) Skip(ctx context.Context, why string) error {
	steps, done := s.Steps()
	r := s.task.newRun(Move{Step: steps[done], Label: LabelOf(steps, done), Listed: true})
	r.passed("%s", why)
	return r.complete(ctx, false)
}

// Survey observes the settled page, as Look does, for a query of the strategy's own.
func (s *Scene) Survey(ctx context.Context, q ui.Query) (*Sight, error) {
	q.Controls = true
	v, err := s.task.newRun(Move{}).await(ctx, q, func(v view) bool { return v.settled })
	if err != nil && !errors.Is(err, errTimeout) {
		return nil, err
	}
	return s.task.sight(v), s.task.mayGoOn(ctx)
}

// Expand fills a step's inputs in, or asks the caller for one.
func (s *Scene) Expand(step contract.Step) (contract.Step, error) {
	step, err := step.Expand(s.task.lookup)
	return step, s.task.needed(err)
}

// UseOf says what an operation wants its controls for.
func UseOf(op contract.Op) match.Use { return useOf(op) }
