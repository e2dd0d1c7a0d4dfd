// Package resolve turns a target into a control.
//
// [Resolver.Find] looks until the ladder's rules find one. On a settled page
// where they do not, it asks each of its further sources in order. It never acts, beyond revealing.
package resolve

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/cope"
	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/outline"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/ui"
)

// Screen is what resolving needs of a [drive.Step].
type Screen interface {
	Look(ctx context.Context, q ui.Query) (drive.View, error)
	Glance(ctx context.Context, q ui.Query) (drive.View, error)
	Poll(ctx context.Context, why string, try func() (drive.Next, error)) error
	Sweep(ctx context.Context, restart bool) (more bool, err error)
	Reveal(ctx context.Context, f drive.Found, action ui.Action, rule drive.WriteRule) (moved bool, err error)
	Retreat(ctx context.Context) error
	Note(text string)
	AskExpect(q *ui.Query)
	Extend(more time.Duration)
	Allot(left time.Duration)
	Sent() bool
	Label() string
	Meant(written contract.Target, n *ui.Node)
	Form() *drive.Form
	Writer() outline.Writer
	StillLoading(ctx context.Context) error
	Unreachable(n *ui.Node, why string) error
}

// The slots of a step that a caller's pick can fill.
const (
	SlotTarget = "target"
	SlotIn     = "in"
	SlotTo     = "to"
)

// SlotOption is the slot of one of a step's values, by its index.
func SlotOption(i int) string { return fmt.Sprint("value ", i+1) }

// A Resolver finds the controls of one step.
type Resolver struct {
	Screen Screen
	Report *drive.Report
	Op     contract.Op
	// Picked holds the caller's picks, by label and slot.
	Picked map[string]contract.Target
	// Guide, if set, returns a strategy's own way to a slot's control, or nil.
	Guide   func(slot string, spec match.Spec) *Guide
	Meaning *Meaning
	// Coping is nil for a step that is taken to the letter.
	Coping  *Coping
	Learned Learned

	told     []string
	closings []closing
}

// A Search is one target to resolve. It lasts while an action is tried again.
type Search struct {
	stop.Sought
	// All takes every match, and Settle waits for the settled page even on rungs 1 and 2.
	All, Settle bool
	// Instead, if set, is tried on the settled page when nothing matches.
	Instead func(drive.View) *ui.Node

	// Value is what is to be entered, if anything.
	Value string

	written         contract.Target
	guide           *Guide
	swept, sweeping bool
	// unscrollable counts the sweeps that found nothing to scroll.
	unscrollable int
	sweptAt      time.Time
	meant        meant

	// placed is set once the search has been kept to one form, or need not be.
	placed bool
	// signed is the field that a sign spoke for, in the way that how says, and untied the rival that a rule chose.
	signed, untied ui.ID
	how            string
	// missedAt is when the settled page was first without the control.
	missedAt time.Time
	// grace is how long the page must have been settled, since calmAt, before a control of another role is taken.
	grace  time.Duration
	calmAt time.Time
	// opened is known to hold the control if sureOf is set. Home is the tab to go back to if no other has it.
	opened  opened
	sureOf  bool
	descent descent
	home    *ui.Node
	// strayed is set once a move has led off the page.
	strayed bool
}

// Pick returns the caller's pick for a slot of this step, if there is one.
func (r *Resolver) Pick(slot string) (contract.Target, bool) {
	target, ok := r.Picked[r.Screen.Label()+" "+slot]
	return target, ok
}

// Search begins the search for one of the step's targets. A caller's own pick takes its place, and needs no guide.
func (r *Resolver) Search(slot string, target contract.Target, use match.Use) *Search {
	s := &Search{Sought: stop.Sought{Spec: match.Spec{Target: target, Use: use}, Slot: slot}, written: target}
	if picked, ok := r.Pick(slot); ok {
		s.Target = picked
	} else if r.Guide != nil {
		if s.guide = r.Guide(slot, s.Spec); s.guide != nil {
			s.Only, s.Whole = s.guide.Only, s.guide.Whole
		}
	}
	// A click in a text box has no effect, though the heading over it may have the words.
	if r.copes(s) && use == match.Clicking && s.Target.Text != "" &&
		(r.Coping.Step.Effect.BeyondLocal() || (r.Coping.AfterField && cope.SendsForm(s.Target.Text))) {
		s.Only = func(n *ui.Node) bool { return !n.Editable() || n.ReadOnly }
	}
	return s
}

func (r *Resolver) queryFor(s *Search) ui.Query {
	query := ui.Query{IDs: slices.Clone(s.Also)}
	match.Ask(&query, s.Target)
	if within := s.Target.Within; within != nil && within.Text != "" && s.Target.Name != "" && !s.All {
		query.Near = within.Text
	}
	r.Screen.AskExpect(&query)
	return query
}

// A finder is one way of looking for a target: the ladder, or a guide in its place.
type finder interface {
	// try takes one look. It ends the wait with a control or an error.
	try(ctx context.Context) (drive.Found, drive.Next, error)
	// giveUp is for when the time is up.
	giveUp(ctx context.Context) (drive.Found, error)
}

// Find looks until the target resolves, or the step's time is up.
func (r *Resolver) Find(ctx context.Context, s *Search) (f drive.Found, err error) {
	var way finder = &ladder{Resolver: r, search: s, query: r.queryFor(s)}
	if g := s.guide; g != nil && g.Alone && (!g.UntilSent || !r.Screen.Sent()) {
		way = &guided{Resolver: r, search: s}
	}
	err = r.Screen.Poll(ctx, s.Target.String(), func() (next drive.Next, err error) {
		f, next, err = way.try(ctx)
		return next, err
	})
	if drive.TimedOut(err) {
		return way.giveUp(ctx)
	}
	return f, err
}

// found reports a resolved target.
func (r *Resolver) found(s *Search, v drive.View, m match.Match) drive.Found {
	n, t := m.Nodes[0], s.Target
	if g := s.guide; g != nil && g.Found != nil {
		g.Found(v.Snapshot, n, m.Rung)
	}
	if s.Use != match.Anything {
		n = beneath(v, n, s.Use)
	}
	if (s.Slot == SlotTarget || s.Slot == SlotIn) && !s.All && !n.Seen {
		r.Screen.Meant(s.written, n)
	}
	if s.Slot == SlotTarget || r.Report.Found == "" {
		r.Report.Found, r.Report.Rung = r.Screen.Writer().Name(n), m.Rung
		if n.Context != "" && (t.Within != nil || t.Nth > 0 || t.Ref != "") {
			r.Report.Found += fmt.Sprintf(" in %q", n.Context)
		}
	}
	if s.opened.control != nil {
		r.tell("%s", s.opened.said)
	}
	if m.Rung > 2 && r.Coping != nil && s.Use != match.Choosing {
		r.tell("took %s for %s%s", r.describe(n), t, strings.TrimSuffix(", by "+s.how, ", by "))
	}
	f := drive.Found{
		Node: n, Nodes: m.Nodes, View: v, Anchor: m.Anchors[m.Nodes[0]],
		Loose:   m.Rung > 2 || m.Part,
		Unsure:  m.Rung == 4 && s.meant.unsure,
		ByPlace: t.Nth > 0 || t.Ref != "" || t.Within != nil || s.meant.twins,
	}
	if m.Part {
		f.Named = t.Text + t.Name
	}
	return f
}

// beneath returns the real control under some pixels, which can be guarded and read back, or else the node itself.
func beneath(v drive.View, n *ui.Node, use match.Use) *ui.Node {
	if !n.Seen {
		return n
	}
	if control := match.At(v.Snapshot, n.Box.Centre(), use); control != nil {
		return control
	}
	return n
}

// mostEmptySweeps keeps a page that polls from being swept after each answer.
const mostEmptySweeps = 2

// sweep scrolls one step on, unless that has been done to the end. It reports whether it did.
func (r *Resolver) sweep(ctx context.Context, s *Search) (bool, error) {
	// A page that had nothing to scroll may have fetched its list since.
	if s.swept && (s.unscrollable == 0 || s.unscrollable > mostEmptySweeps || !s.calmAt.After(s.sweptAt)) {
		return false, nil
	}
	more, err := r.Screen.Sweep(ctx, !s.sweeping)
	if more {
		s.unscrollable = 0
	} else if !s.sweeping {
		s.unscrollable++
	}
	s.sweeping, s.swept, s.sweptAt = more, !more, time.Now()
	return true, err
}
