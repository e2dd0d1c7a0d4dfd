package drive

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/stop"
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

// Pixels returns those of the surface.
func (d *Driver) Pixels() (Pixels, error) {
	if d.Page.pixels != nil {
		return d.Page.pixels, nil
	}
	if d.Means.Pixels == nil {
		return nil, stop.New(api.NotActionable, "this task cannot look at pixels").Resume(stop.Steps)
	}
	pixels, err := d.Means.Pixels(d.surface)
	if err != nil {
		return nil, stop.New(api.NotActionable, "%s", err).Resume(stop.Steps)
	}
	d.Page.pixels = pixels
	return pixels, nil
}

// observe is the surface's Observe, with the pixels too if the query is about them.
func (s *Screen) observe(ctx context.Context, q ui.Query) (*ui.Snapshot, error) {
	q.Pixels = q.Pixels || slices.ContainsFunc(q.IDs, func(id ui.ID) bool { return id < 0 })
	q.Controls = q.Controls || q.Pixels
	snap, err := s.driver.ObserveItem(ctx, q)
	if err != nil || !q.Pixels || snap.Busy.Loading {
		return snap, err
	}
	pixels, err := s.driver.Pixels()
	if err != nil {
		return nil, err
	}
	if err := pixels.Reads(); err != nil && !s.driver.Means.Crops {
		return nil, stop.New(api.NotActionable, "%s", err)
	}
	reading, cancel := context.WithTimeout(context.WithoutCancel(ctx), readingTime)
	defer cancel()
	if err = pixels.See(reading, q, snap); err == nil {
		err = hideMoved(reading, s.driver.surface, snap)
	}
	if errors.As(err, new(*ui.NotReady)) {
		snap, err = &ui.Snapshot{URL: snap.URL, Busy: ui.Activity{Loading: true}}, nil
	}
	return snap, err
}

// hideMoved keeps a control that moved while the picture was taken from passing for what the picture shows in its old place.
func hideMoved(ctx context.Context, surface ui.Surface, snap *ui.Snapshot) error {
	now, err := surface.Observe(ctx, ui.Query{Controls: true})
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
