package host

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	_ "image/jpeg" // the host's screenshots
	"image/png"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/ui"
)

// The page's timers cannot be seen, so it counts as busy for a while after an action, and after a change.
const (
	reactionTime = 100 * time.Millisecond
	stillTime    = 400 * time.Millisecond
	pollTime     = 40 * time.Millisecond
)

// A view is one document's answer to a query.
type view struct {
	URL, Title, Language   string
	Nodes                  []*ui.Node
	Values                 map[ui.ID]string
	Omitted                int
	Partial, Foreign       bool
	Loading, Timers, Other bool
	BadSelector            string
	Signs                  ui.Signs
	Frames                 map[ui.ID]view
	// Print changes with the document's content.
	Print int64
}

// Observe implements ui.Surface.
func (s *Surface) Observe(ctx context.Context, q ui.Query) (*ui.Snapshot, error) {
	if s.stopped != nil {
		return nil, s.stopped
	}
	began := time.Now()
	var v view
	err := s.followOpened(ctx)
	if err == nil {
		err = s.call(ctx, "look", nil, q, &v)
	}
	snap := &ui.Snapshot{URL: s.load.URL, Values: map[ui.ID]string{}}
	switch {
	case errors.Is(err, errMoved):
		snap.Busy.Loading = true
		return snap, nil
	case err != nil:
		return nil, err
	case v.BadSelector != "":
		return nil, &ui.BadQuery{Why: fmt.Sprintf("%q is not a CSS selector", v.BadSelector)}
	}
	if v.Print != s.current.print {
		s.current.print, s.changedAt = v.Print, began
	}
	snap.Title, snap.Document = v.Title, s.document
	s.add(snap, v, nil)
	snap.Link()

	unseen := !s.current.Watched && began.Sub(s.actedAt) < stillTime
	own, other := s.outstanding()
	snap.Busy.Requests = v.Loading || own || s.stirred
	snap.Busy.Timers = snap.Busy.Timers || unseen || began.Sub(s.actedAt) < reactionTime
	snap.Busy.Other = snap.Busy.Other || other || began.Sub(s.changedAt) < stillTime || began.Sub(s.actedAt) < stillTime
	return snap, nil
}

// add puts a document's nodes in the snapshot, under the node that shows it.
func (s *Surface) add(snap *ui.Snapshot, v view, owner *ui.Node) {
	snap.Omitted += v.Omitted
	snap.Signs.Add(v.Signs)
	snap.Partial = snap.Partial || v.Partial
	snap.Busy.Timers = snap.Busy.Timers || v.Timers
	snap.Busy.Other = snap.Busy.Other || v.Other || v.Loading
	maps.Copy(snap.Values, v.Values)
	var frames []ui.ID
	if owner != nil && len(v.Nodes) > 0 {
		v.Nodes[0].ParentID, frames = owner.ID, append(slices.Clone(s.framesOf[owner.ID]), owner.ID)
		if !strings.HasPrefix(v.URL, "http") {
			v.URL = owner.Address
		}
	}
	for _, n := range v.Nodes {
		if n.Address, n.Language = v.URL, v.Language; owner != nil {
			s.framesOf[n.ID] = frames
			n.Box[0], n.Box[1] = n.Box[0]+owner.Box[0], n.Box[1]+owner.Box[1]
			n.Behind, n.Layer, n.InView = n.Behind || owner.Behind, max(n.Layer, owner.Layer), n.InView && owner.InView
		}
		snap.Nodes = append(snap.Nodes, n)
		inner, isFrame := v.Frames[n.ID]
		if !isFrame {
			continue
		}
		if n.Frame, n.Foreign = fmt.Sprint(n.ID), inner.Foreign; !inner.Foreign {
			s.add(snap, inner, n)
		} else if origin := policy.Origin(inner.URL); origin != "" && !slices.Contains(snap.Unread, origin) {
			snap.Unread = append(snap.Unread, origin)
		}
	}
}

// Wait implements ui.Surface. The host has no events to wait on.
func (s *Surface) Wait(ctx context.Context) {
	select {
	case <-time.After(pollTime):
	case <-ctx.Done():
	}
}

// Read implements ui.Surface.
func (s *Surface) Read(ctx context.Context, n *ui.Node) (any, error) {
	if n.Field == ui.EditorField {
		return nil, errEditor
	}
	var content struct {
		reach
		Text        string
		Items, Head []string
		Rows        [][]string
	}
	switch err := s.call(ctx, "read", n, args{"id": n.ID}, &content); {
	case err != nil:
		return nil, err
	case content.Rows != nil:
		return ui.Table{Head: content.Head, Rows: content.Rows}, nil
	case content.Items != nil:
		return content.Items, nil
	}
	return content.Text, content.err()
}

// Capture implements ui.Camera.
func (s *Surface) Capture(ctx context.Context) ([]byte, float64, error) {
	var data []byte
	if err := s.ask(ctx, "screenshot", args{}, &data); err != nil {
		return nil, 0, err
	}
	picture, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, 0, fmt.Errorf("the host's screenshot: %w", err)
	}
	var out bytes.Buffer
	err = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, picture)
	return out.Bytes(), float64(picture.Bounds().Dx()) / max(s.current.width, 1), err
}

// Export implements ui.Exporter.
func (s *Surface) Export(ctx context.Context, format string) ([]byte, error) {
	method, offered := map[string]string{"md": "markdown", "html": "html"}[format]
	if !offered {
		return nil, lacks("a page as " + format)
	}
	var page struct{ Text string }
	err := s.call(ctx, method, nil, nil, &page)
	return []byte(page.Text), err
}

// errEditor is for a code editor, whose text goes in and out whole only by the clipboard, which is the user's.
var errEditor = lacks("a code editor's text")

func lacks(what string) error {
	return &ui.NotReady{Why: "in the host's browser, which does not offer " + what}
}
