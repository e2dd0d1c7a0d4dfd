package chrome

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/errand-gui/errand/internal/cdp"
	"github.com/errand-gui/errand/internal/ui"
)

// tick is how often a wait looks again unprompted: style alone can change a
// page, and no event tells of it.
const tick = 150 * time.Millisecond

// An observer looks at the current tab.
type observer struct {
	session  *Session
	observed chan struct{} // what Session.changed was when the last Observe began
	idle     bool          // the last wait saw no change
}

// A view is one document's answer to a query.
type view struct {
	URL, Title, Language   string
	Nodes                  []*ui.Node
	Values                 map[ui.ID]string
	Omitted                int
	Partial                bool
	Loading, Timers, Other bool
	Idle                   int
	BadSelector            string
	Signs                  ui.Signs
}

// A new document has this long to be parsed, and then to load, before it is looked at anyway.
const (
	parseGrace = 2 * time.Second
	loadGrace  = 500 * time.Millisecond
)

// letLoad holds a look back, as it would have a half-made page laid out and indexed in vain.
func (o *observer) letLoad(ctx context.Context) {
	s := o.session
	if deadline, ok := ctx.Deadline(); ok {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Until(deadline)/3) // the rest is for the look
		defer cancel()
	}
	var by time.Time
	due := func() time.Time {
		if s.trouble() != nil || s.loading() {
			return time.Time{}
		}
		return s.current.loadBy
	}
	for s.locked(func() { by = due() }); time.Now().Before(by) && ctx.Err() == nil; s.locked(func() { by = due() }) {
		s.settleFor(ctx, time.Until(by), func() bool { return !due().Equal(by) })
	}
}

// Observe implements ui.Surface.
func (o *observer) Observe(ctx context.Context, q ui.Query) (*ui.Snapshot, error) {
	s := o.session
	o.letLoad(ctx)
	snap := &ui.Snapshot{Values: map[ui.ID]string{}}
	var doc *document
	var err error
	s.locked(func() {
		o.observed = s.changed
		if err = s.mayWork(); err != nil {
			return
		}
		top := s.current.main()
		snap.URL, snap.Busy.Loading = top.url, s.loading()
		if !snap.Busy.Loading && !s.current.inScope(top) {
			err = &ui.OutOfScope{URL: top.url}
		}
		doc = top.doc
		// Taken before the look as well as after, so that an answer which arrives during it is not missed.
		snap.Busy.Requests, snap.Busy.Other = s.outstanding()
		s.noteData(&snap.Busy)
	})
	if err == nil && !snap.Busy.Loading {
		err = errMoved
		if doc != nil {
			snap.Document = doc.serial
			err = o.observeDocument(ctx, doc, nil, q, snap)
		}
	}
	o.idle = false
	s.locked(func() {
		if err != nil {
			return
		}
		if err = s.trouble(); err == nil {
			snap.Signs.Notices = append(snap.Signs.Notices, s.alerts...)
			own, other := s.outstanding()
			s.noteData(&snap.Busy)
			snap.Busy.Requests, snap.Busy.Other = snap.Busy.Requests || own, snap.Busy.Other || other
			if snap.Busy.Any() || o.mayHearFromOutside() {
				snap.Busy.Idle = 0
			}
			if s.loading() || (doc != nil && doc.tab != s.current) {
				err = errMoved
			}
		}
	})
	if errors.Is(err, errMoved) {
		snap, err = &ui.Snapshot{URL: snap.URL, Busy: ui.Activity{Loading: true}}, nil
	}
	snap.Link()
	return snap, err
}

// mayHearFromOutside reports whether a server, a worker, another frame or tab, or a person may yet change the page.
func (o *observer) mayHearFromOutside() bool {
	s := o.session
	for _, worker := range s.running {
		if worker.Type != serviceWorker || s.handed == s.step {
			return true
		}
	}
	return s.current.listens || len(s.requests) > 0 || len(s.tabs) > 1 || len(s.current.frames) > 1 || s.browser.visible || s.browser.borrowed
}

// observeDocument adds a document's nodes to the snapshot, under the node that shows it.
func (o *observer) observeDocument(ctx context.Context, doc *document, owner *ui.Node, q ui.Query, snap *ui.Snapshot) error {
	if !doc.searched && (o.idle || q.Controls || doc.tab.given) {
		if err := doc.findClosedRoots(ctx); err != nil {
			return err
		}
	}
	if err := o.nameFrames(ctx, doc); err != nil {
		return err
	}
	var v view
	if err := doc.call(ctx, "observe", q, &v); err != nil {
		return err
	}
	if v.BadSelector != "" {
		return &ui.BadQuery{Why: fmt.Sprintf("%q is not a CSS selector", v.BadSelector)}
	}
	if owner == nil {
		snap.Title, snap.Signs, snap.Busy.Idle = v.Title, v.Signs, time.Duration(v.Idle)*time.Millisecond
		if v.URL != "chrome-error://chromewebdata/" {
			snap.URL = v.URL
		}
		snap.Busy.Requests = snap.Busy.Requests || v.Loading
	} else if len(v.Nodes) > 0 {
		v.Nodes[0].ParentID = owner.ID
		snap.Signs.Add(v.Signs)
	}
	snap.Omitted += v.Omitted
	snap.Partial = snap.Partial || v.Partial
	snap.Busy.Timers = snap.Busy.Timers || v.Timers
	snap.Busy.Other = snap.Busy.Other || v.Other || v.Loading
	maps.Copy(snap.Values, v.Values)

	if owner != nil && !strings.HasPrefix(v.URL, "http") {
		v.URL = owner.Address
	}
	for _, n := range v.Nodes {
		n.Address, n.Language = v.URL, v.Language
		if owner != nil {
			n.Box[0], n.Box[1] = n.Box[0]+owner.Box[0], n.Box[1]+owner.Box[1]
			n.Behind, n.Layer, n.InView = n.Behind || owner.Behind, max(n.Layer, owner.Layer), n.InView && owner.InView
		}
		snap.Nodes = append(snap.Nodes, n)
		if n.Frame != "" {
			if err := o.observeFrame(ctx, doc.tab, n, q, snap); err != nil {
				return err
			}
		}
	}
	return nil
}

func (o *observer) observeFrame(ctx context.Context, t *tab, owner *ui.Node, q ui.Query, snap *ui.Snapshot) error {
	var doc *document
	o.session.locked(func() {
		f := t.frames[owner.Frame]
		switch {
		case f == nil:
		case !t.inScope(f):
			owner.Foreign = true
			if origin := originOf(f.url); origin != "" && !slices.Contains(snap.Unread, origin) {
				snap.Unread = append(snap.Unread, origin)
			}
		case f.navigating():
			snap.Busy.Other = true
			snap.Busy.Requests = snap.Busy.Requests || f.askedByUser
		case f.doc == nil:
			// A frame that never ran a script has no world until one is asked for.
			o.session.conn.Send(f.wire, "Page.createIsolatedWorld", cdp.Params{"frameId": f.id, "worldName": world})
		default:
			doc = f.doc
		}
	})
	if doc == nil {
		return nil
	}
	err := o.observeDocument(ctx, doc, owner, q, snap)
	if errors.Is(err, errMoved) {
		snap.Busy.Other = true
		return nil
	}
	return err
}

// nameFrames tells a document which of its elements shows which frame; only the browser knows.
func (o *observer) nameFrames(ctx context.Context, doc *document) error {
	s := o.session
	owners := map[*frame]*cdp.Call{}
	s.locked(func() {
		for _, f := range doc.tab.frames {
			if f.parent == doc.frame.id && f.ownerKnown != doc {
				f.ownerKnown = doc
				owners[f] = s.conn.Send(doc.wire, "DOM.getFrameOwner", cdp.Params{"frameId": f.id})
			}
		}
	})
	for f, call := range owners {
		var owner struct{ BackendNodeID int64 }
		err := s.await(ctx, call, &owner, doc.interrupted)
		if err == nil {
			err = doc.hand(ctx, owner.BackendNodeID, "errandNameFrame", f.id)
		}
		if err != nil && !refused(err) {
			s.locked(func() {
				for f := range owners {
					f.ownerKnown = nil
				}
			})
			return err
		}
	}
	return nil
}

type domNode struct {
	BackendNodeID         int64
	ShadowRootType        string
	Children, ShadowRoots []domNode
}

// findClosedRoots asks the browser for the closed shadow roots that the page
// script did not see being made: declared in HTML, or there before it was. That
// reads the whole document, so it is done once, and only when a look was in vain.
func (d *document) findClosedRoots(ctx context.Context) error {
	s := d.tab.session
	d.searched = true
	var handle struct{ Result remoteObject }
	var described struct{ Node domNode }
	err := s.await(ctx, s.conn.Send(d.wire, "Runtime.evaluate", cdp.Params{"expression": "document", "contextId": d.context}), &handle, d.interrupted)
	if err == nil {
		object := handle.Result.ObjectID
		err = s.await(ctx, s.conn.Send(d.wire, "DOM.describeNode", cdp.Params{"objectId": object, "depth": -1, "pierce": true}), &described, d.interrupted)
	}
	var visit func(domNode)
	visit = func(n domNode) {
		if err == nil && n.ShadowRootType == "closed" {
			err = d.hand(ctx, n.BackendNodeID, "errandAdopt", "")
		}
		for _, inner := range slices.Concat(n.ShadowRoots, n.Children) {
			visit(inner)
		}
	}
	visit(described.Node)
	if refused(err) {
		return nil
	}
	return err
}

// Sweep implements ui.Sweeper.
func (o *observer) Sweep(ctx context.Context, restart bool) (bool, error) {
	s := o.session
	if restart {
		s.input.unswept, s.input.sweeping = nil, nil
		s.locked(func() {
			// What the scrolling fetches is to be waited for, like an action's own requests.
			if s.fresh = "-"; s.current == nil {
				return
			}
			for _, f := range s.current.framesInScope() {
				if f.doc != nil {
					s.input.unswept = append(s.input.unswept, f.doc)
				}
			}
		})
		slices.SortFunc(s.input.unswept, func(a, b *document) int { return int(a.serial - b.serial) })
	}
	for len(s.input.unswept) > 0 {
		doc, more := s.input.unswept[0], false
		err := doc.call(ctx, "sweep", cdp.Params{"restart": s.input.sweeping != doc}, &more)
		if s.input.sweeping = doc; more || ignoreMove(err) != nil {
			return more, err
		}
		s.input.unswept = s.input.unswept[1:]
	}
	return false, nil
}

// Wait implements ui.Surface.
func (o *observer) Wait(ctx context.Context) {
	timer := time.NewTimer(tick)
	defer timer.Stop()
	select {
	case <-o.observed:
	case <-timer.C:
		o.idle = true
	case <-ctx.Done():
	}
}
