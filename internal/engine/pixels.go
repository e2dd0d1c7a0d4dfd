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

// Pixels is a surface's picture, as a second surface.
type Pixels interface {
	// See adds what the picture shows to a snapshot, as nodes with Seen set and ids below zero.
	See(ctx context.Context, q ui.Query, snap *ui.Snapshot) error
	Prepare(ctx context.Context, a ui.Action) (ui.Prepared, error)
	// Reads says why text cannot be read, if it cannot.
	Reads() error
	// LooksLike tests the nodes of the latest look against a crop. It returns nil for one that is of no use.
	LooksLike(crop []byte) func(*ui.Node) bool
	Crop(n *ui.Node) []byte
}

// readingTime bounds one reading of the pixels, which a step's own time does not cover.
const readingTime = time.Minute

// Pixels returns those of the task's surface.
func (s *Scene) Pixels() (Pixels, error) {
	t := s.task
	if t.page.pixels != nil {
		return t.page.pixels, nil
	}
	if t.stage.Pixels == nil {
		return nil, &halt{reason: api.NotActionable, message: "this task cannot look at pixels; resume with --steps"}
	}
	pixels, err := t.stage.Pixels(t.surface)
	if err != nil {
		return nil, &halt{reason: api.NotActionable, message: err.Error() + "; resume with --steps"}
	}
	t.page.pixels = pixels
	return pixels, nil
}

// glance is the surface's Observe, with the pixels too if the query is about them.
func (r *run) glance(ctx context.Context, q ui.Query) (*ui.Snapshot, error) {
	q.Pixels = q.Pixels || slices.ContainsFunc(q.IDs, func(id ui.ID) bool { return id < 0 })
	q.Controls = q.Controls || q.Pixels
	snap, err := r.surface.Observe(ctx, q)
	if err != nil || !q.Pixels || snap.Busy.Loading {
		return snap, err
	}
	pixels, err := (&Scene{task: r.Task}).Pixels()
	if err != nil {
		return nil, err
	}
	if _, guided := r.stage.Strategy.(Guide); pixels.Reads() != nil && !guided {
		return nil, &halt{reason: api.NotActionable, message: pixels.Reads().Error()}
	}
	reading, cancel := context.WithTimeout(context.WithoutCancel(ctx), readingTime)
	defer cancel()
	began := time.Now()
	err = pixels.See(reading, q, snap)
	if took := time.Since(began); took > answerGrace/3 {
		r.deadline = r.deadline.Add(took) // like time spent in a model
	}
	if err == nil {
		err = r.hideMoved(reading, snap)
	}
	if errors.As(err, new(*ui.NotReady)) {
		snap, err = &ui.Snapshot{URL: snap.URL, Busy: ui.Activity{Loading: true}}, nil
	}
	return snap, err
}

// hideMoved keeps a control that moved while the picture was taken from passing for what the picture shows in its old place.
func (r *run) hideMoved(ctx context.Context, snap *ui.Snapshot) error {
	now, err := r.surface.Observe(ctx, ui.Query{Controls: true})
	if err == nil && (now.Busy.Loading || now.Document != snap.Document) {
		err = &ui.NotReady{Why: "in a page that is being replaced"}
	}
	if err != nil {
		return err
	}
	for _, n := range snap.Nodes {
		if same := now.Node(n.ID); n.Control && !n.Seen && (same == nil || same.Box != n.Box) {
			n.Box = ui.Box{}
		}
	}
	return nil
}

// prepare hands an action to the surface that its control came from.
func (r *run) prepare(ctx context.Context, a ui.Action) (ui.Prepared, error) {
	if a.Node != nil && a.Node.Seen {
		return r.page.pixels.Prepare(ctx, a)
	}
	return r.surface.Prepare(ctx, a)
}

// beneath returns the real control under some pixels, which can be guarded and read back, or else the pixels.
func beneath(v view, n *ui.Node, use match.Use) *ui.Node {
	if !n.Seen {
		return n
	}
	if control := match.At(v.Snapshot, n.Box.Centre(), use); control != nil {
		return control
	}
	return n
}

// chooseSeen is select, for a list that is only drawn: open it, click the option, and read it again.
func (r *run) chooseSeen(ctx context.Context, q *quest, list found) error {
	if len(r.step.Values) != 1 {
		return &halt{reason: api.ValueRejected, message: "a list that is only drawn takes exactly one option; resume with --steps that click each"}
	}
	value := r.step.Values[0]
	if !match.Same(list.node.Passage, value) {
		if err := r.actOn(ctx, q, ui.Action{Kind: ui.Click}); err != nil {
			return err
		}
		r.restart()
		option := r.quest(optionSlot(0), &contract.Target{See: value}, match.Clicking)
		option.Only = func(n *ui.Node) bool { return list.view.Node(n.ID) == nil }
		if err := r.actOn(ctx, option, ui.Action{Kind: ui.Click}); err != nil {
			return err
		}
		r.restart()
	}
	_, err := r.await(ctx, ui.Query{Pixels: true, Texts: []string{value}}, func(v view) bool {
		return slices.ContainsFunc(v.Nodes, func(n *ui.Node) bool {
			return n.Seen && list.node.Box.Holds(n.Box.Centre()) && match.Contains(n.Passage, value)
		})
	})
	if errors.Is(err, errTimeout) {
		return &halt{reason: api.ValueRejected, message: fmt.Sprintf("%q was clicked, and the list does not show it; resume with --steps", value)}
	}
	r.passed("the list shows %q", value)
	return err
}
