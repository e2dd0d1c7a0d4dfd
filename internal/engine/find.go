package engine

import (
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

// The slots of a step that a caller's pick can fill.
const (
	slotTarget = "target"
	slotIn     = "in"
	slotTo     = "to"
)

// A quest is one target to resolve.
type quest struct {
	match.Spec
	slot string
	// also are nodes that Spec.Only needs to see.
	also []ui.ID
	// all takes every match, and settle waits for the settled page even on rungs 1 and 2.
	all, settle bool
	// instead, if set, is tried on the settled page when nothing matches.
	instead func(view) *ui.Node
	lead    *Lead

	// What has been tried so far; it lasts while an action is tried again.
	swept, sweeping bool
	sweptAt         time.Time
	meaning         meaning
}

// found is a resolved target, and the look at which it was found.
type found struct {
	node, anchor *ui.Node
	nodes        []*ui.Node
	view         view
	// loose means that the caller did not name it exactly.
	loose, byPlace bool
	// named is the part of its words that the caller did name exactly.
	named string
}

func (r *run) quest(slot string, target *contract.Target, use match.Use) *quest {
	q := &quest{Spec: match.Spec{Target: *target, Use: use}, slot: slot}
	if picked, ok := r.progress.Picked[r.slotKey(slot)]; ok {
		q.Target = picked
	}
	return r.guided(q)
}

func (r *run) slotKey(slot string) string { return r.label() + " " + slot }

// ownQuest is the quest for the step's own target.
func (r *run) ownQuest() *quest { return r.quest(slotTarget, r.step.Target, useOf(r.step.Op)) }

func (r *run) queryFor(q *quest) ui.Query {
	query := ui.Query{IDs: slices.Clone(q.also)}
	match.Ask(&query, q.Target)
	if within := q.Target.Within; within != nil && within.Text != "" && q.Target.Name != "" && !q.all {
		query.Near = within.Text
	}
	r.askExpect(&query)
	return query
}

// find climbs the ladder until the target resolves, or the step's time is up.
func (r *run) find(ctx context.Context, q *quest) (found, error) {
	if r.seeksChosen(q) {
		return r.findChosen(ctx, q)
	}
	if q.lead != nil && q.lead.Alone {
		return r.findLed(ctx, q)
	}
	query := r.queryFor(q)
	for {
		if q.meaning.chosen != nil && !slices.Contains(query.IDs, q.meaning.chosen.ID) {
			query.IDs = append(query.IDs, q.meaning.chosen.ID)
		}
		v, err := r.look(ctx, query)
		if err != nil {
			return found{}, err
		}
		m := match.Find(v.Snapshot, q.Spec)
		nodes := m.Nodes
		if !q.all {
			nodes = match.Untie(nodes, q.Spec, v.Node(r.page.form.last))
		}
		last := r.page.form.last
		if (v.Partial && len(nodes) != 1) || (len(nodes) > 1 && !q.all && last != 0 && !slices.Contains(query.IDs, last)) {
			query.Near, query.IDs = "", append(query.IDs, last)
			continue
		}
		// In the midst of a sweep, the page has settled once, and only what the scrolling loads is waited for.
		settled := v.settled
		if q.sweeping {
			settled = !v.Busy.Own() || (!v.Busy.Loading && time.Since(q.sweptAt) > longestSettle/2)
		}
		sure := m.Rung <= 2 && !m.Plain && !q.settle
		switch {
		case !v.quiet || (!settled && (!sure || (len(nodes) != 1 && !q.all))):
		case len(nodes) == 1 || (q.all && len(nodes) > 0):
			return r.resolved(q, v, nodes, m), nil
		case len(nodes) > 1 && !nodes[0].Behind:
			return found{}, r.rivals(q, v, nodes)
		case len(nodes) == 0:
			f, again, err := r.search(ctx, q, v)
			if err != nil || f.node != nil {
				return f, err
			}
			if again && time.Now().Before(r.deadline) {
				continue
			}
		}
		if err := r.wait(ctx); errors.Is(err, errTimeout) {
			return r.giveUp(ctx, q, v, nodes, m)
		} else if err != nil {
			return found{}, err
		}
	}
}

// search is for a settled page on which rungs 1 to 3 found nothing: scroll, then ask for the meaning.
func (r *run) search(ctx context.Context, q *quest, v view) (f found, again bool, err error) {
	if q.instead != nil {
		if n := q.instead(v); n != nil {
			return r.resolved(q, v, []*ui.Node{n}, match.Match{Rung: 2}), false, nil
		}
	}
	if sweeper, ok := r.surface.(ui.Sweeper); ok && !q.swept && q.Target.Describe == "" {
		calling, cancel := r.bounded(ctx)
		defer cancel()
		more, err := sweeper.Sweep(calling, !q.sweeping)
		q.sweeping, q.swept, q.sweptAt = more, !more, time.Now()
		return found{}, true, err
	}
	if n := q.meaning.current(v); n != nil {
		return r.resolved(q, v, []*ui.Node{n}, match.Match{Rung: 4}), false, nil
	}
	if f, err := r.askLead(ctx, q); err != nil || f.node != nil {
		return f, false, err
	}
	again, err = r.askMeaning(ctx, q)
	return found{}, again, err
}

func (r *run) resolved(q *quest, v view, nodes []*ui.Node, m match.Match) found {
	n, t := nodes[0], q.Target
	r.noteRepair(q, v, n, m.Rung)
	if n.Seen && q.Use != match.Anything {
		n = beneath(v, n, q.Use)
	}
	if q.slot == slotTarget || r.found == "" {
		r.found, r.rung = r.writer().Name(n), m.Rung
		if n.Context != "" && (t.Within != nil || t.Nth > 0 || t.Ref != "") {
			r.found += " in " + fmt.Sprintf("%q", n.Context)
		}
	}
	var named string
	if m.Part {
		named = t.Text + t.Name
	}
	return found{
		named: named, node: n, nodes: nodes, view: v, anchor: m.Anchors[nodes[0]],
		loose:   m.Rung > 2 || m.Part,
		byPlace: t.Nth > 0 || t.Ref != "" || t.Within != nil || q.meaning.twins,
	}
}

func (r *run) tied(q *quest, nodes []*ui.Node) error {
	return &halt{
		reason: api.AmbiguousTarget, quest: q, candidates: nodes,
		message: fmt.Sprintf("%s matches %d controls; resume with --pick REF, or narrow it with within", q.Target, len(nodes)),
	}
}

// giveUp is for a step whose time for finding is up.
func (r *run) giveUp(ctx context.Context, q *quest, v view, nodes []*ui.Node, m match.Match) (found, error) {
	switch {
	case v.Busy.Loading:
		return found{}, r.stillLoading(ctx)
	case len(nodes) > 0 && nodes[0].Behind:
		return found{}, r.unreachable(found{node: nodes[0]}, "covered by a modal dialog")
	case len(nodes) > 1 && !q.all:
		return found{}, r.rivals(q, v, nodes)
	case len(nodes) > 0 && m.Rung <= 2 && v.quiet:
		return r.resolved(q, v, nodes, m), nil
	case q.meaning.failure != nil:
		return found{}, &halt{reason: api.ModelUnavailable, quest: q, message: fmt.Sprintf("no control is named %s, and choosing by meaning failed: %v", q.Target, q.meaning.failure)}
	}
	return found{}, &halt{reason: api.TargetNotFound, quest: q, message: r.missing(q, v)}
}

// missing says why nothing matched, as far as that can be told.
func (r *run) missing(q *quest, v view) string {
	what := map[match.Use]string{match.Filling: "field", match.Selecting: "list", match.Checking: "checkbox", match.Choosing: "option", match.Anything: "element"}[q.Use]
	if what == "" {
		what = "control"
	}
	message, way := fmt.Sprintf("no visible %s matches %s", what, q.Target), "; resume with --pick REF, or with --steps"
	loose := q.Target
	loose.Role, loose.Nth, loose.Within = "", 0, nil
	if loose == (contract.Target{}) {
		return message + way
	}
	others := match.Find(v.Snapshot, match.Spec{Target: loose, Strict: true}).Nodes
	switch {
	case len(others) > 0 && q.Target.Within != nil:
		return fmt.Sprintf("%s, though %d elsewhere do", message, len(others)) + way
	case len(others) > 0 && q.Use != match.Choosing:
		return fmt.Sprintf("%s, though there is a %s", message, r.writer().Name(others[0])) + way
	case slices.ContainsFunc(v.Nodes, func(n *ui.Node) bool { return n.Hidden && n.Control && match.Same(n.Name, loose.Text+loose.Name) }):
		return message + ", though a hidden one does; resume with --steps that first open or hover over what holds it"
	case len(v.Unread) > 0:
		return fmt.Sprintf("%s, but a frame from %s is out of scope and was not read; resume with --allow-origin if it is there, or with --pick REF or --steps", message, v.Unread[0])
	}
	return message + way
}
