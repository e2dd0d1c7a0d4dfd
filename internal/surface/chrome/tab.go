package chrome

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/errand-gui/errand/internal/cdp"
	"github.com/errand-gui/errand/internal/pagescript"
	"github.com/errand-gui/errand/internal/ui"
)

// world is the name of the isolated world; binding and scripts are tied to it.
var world = "errand-" + channel

type tab struct {
	session *Session
	id      string // the target's, and its main frame's
	wire    string // its protocol session
	helpers []string
	opener  *tab
	frames  map[string]*frame
	load    ui.Load
	console []LogLine
	script  tabScript
	// loadBy is until when a look would only delay the new document's load.
	loadBy time.Time

	ready  bool   // its scripts are in place
	given  bool   // a person's own
	edited bool   // holds entries that were not submitted
	blank  bool   // a popup that has shown nothing yet
	broken string // why it cannot be used
}

type frame struct {
	id, parent, url string
	wire            string
	doc             *document
	// asked is when the page asked to navigate; loader is set once the browser has begun.
	asked       time.Time
	askedByUser bool
	loader      string
	ownerKnown  *document // the document that was told which element shows this frame
}

// A document is one page load in one frame, reached through its isolated world.
type document struct {
	tab     *tab
	frame   *frame
	wire    string
	context int64
	serial  int64
	// searched is set once the browser was asked for closed shadow roots.
	searched bool
	// extended is set once it was sent the calls for scripts.
	extended bool
}

// askGrace is how long a navigation that a page asked for may take to begin.
const askGrace = time.Second

func (f *frame) navigating() bool { return f.loader != "" || time.Since(f.asked) < askGrace }

func (t *tab) main() *frame { return t.frame(t.id) }

func (t *tab) frame(id string) *frame {
	if t.frames[id] == nil {
		t.frames[id] = &frame{id: id, wire: t.wire}
	}
	return t.frames[id]
}

func (s *Session) tabByID(id string) *tab {
	for _, t := range s.tabs {
		if t.id == id {
			return t
		}
	}
	return nil
}

func (s *Session) addTab(event attachment, opener *tab) {
	info := event.TargetInfo
	t := &tab{session: s, id: info.TargetID, wire: event.SessionID, opener: opener, frames: map[string]*frame{}, given: s.claimed[info.TargetID]}
	delete(s.claimed, t.id)
	s.tabs = append(s.tabs, t)
	s.browser.tabs[t.wire] = t
	if t.given {
		t.main().url, t.load.URL = info.URL, info.URL
	}
	if opener != nil {
		if opener == s.current {
			s.current = t
		}
		if t.blank = s.popup.url != "" && s.popup.url != "about:blank"; t.blank {
			t.main().asked = time.Now()
		}
		s.popup, s.lastPopup = popup{}, t.id
	}
	t.setUp(t.wire, "page")
	s.wake()
}

// setUp readies a tab, or a frame or worker that has a process of its own, and lets it run.
func (t *tab) setUp(wire, kind string) {
	s := t.session
	send := func(method string, params cdp.Params) { s.conn.Send(wire, method, params) }
	s.conn.Handle(wire, func(method string, params json.RawMessage) {
		s.locked(func() { t.handle(wire, method, params) })
	})
	send("Network.enable", cdp.Params{"maxTotalBufferSize": 0, "maxResourceBufferSize": 0, "maxPostDataSize": 1})
	if kind != "worker" {
		isolated, main := scripts()
		send("Fetch.enable", cdp.Params{"patterns": []cdp.Params{{"resourceType": "Document"}, {"resourceType": "XHR"}, {"resourceType": "Fetch"}}})
		send("Page.enable", nil)
		send("Runtime.enable", nil)
		send("Runtime.addBinding", cdp.Params{"name": pagescript.Binding, "executionContextName": world})
		send("Page.addScriptToEvaluateOnNewDocument", cdp.Params{"source": isolated, "worldName": world, "runImmediately": true})
		send("Page.addScriptToEvaluateOnNewDocument", cdp.Params{"source": main, "runImmediately": true})
		send("Target.setAutoAttach", autoAttach(true, "iframe", "worker"))
		if !s.browser.visible {
			send("Page.setInterceptFileChooserDialog", cdp.Params{"enabled": true})
		}
	}
	if kind == "page" {
		send("Inspector.enable", nil)
		send("Page.setPrerenderingAllowed", cdp.Params{"isAllowed": false})
		if s.width > 0 {
			send("Emulation.setDeviceMetricsOverride", s.metrics())
		}
		send("Emulation.setFocusEmulationEnabled", cdp.Params{"enabled": true})
	}
	send("Runtime.runIfWaitingForDebugger", nil)
	if kind != "worker" {
		go t.catchUp(wire, s.conn.Send(wire, "Page.getFrameTree", nil))
	}
}

// catchUp records the frames that were there before events were switched on.
func (t *tab) catchUp(wire string, call *cdp.Call) {
	<-call.Done
	var reply struct{ FrameTree frameTree }
	err := call.Decode(&reply)
	t.session.locked(func() {
		if root := reply.FrameTree.Frame; err == nil {
			t.learnFrames(reply.FrameTree)
			if f := t.frame(root.ID); f.loader == root.LoaderID || (t.blank && f.loader == "" && strings.HasPrefix(root.URL, "http")) {
				t.committed(wire, root)
			}
		}
		t.ready = t.ready || wire == t.wire
		t.session.wake()
	})
}

func (s *Session) metrics() cdp.Params {
	return cdp.Params{"width": s.width, "height": s.height, "deviceScaleFactor": 1, "mobile": false}
}

// dropTab forgets a tab that has closed. Its opener, or else the latest tab, takes its place.
func (s *Session) dropTab(t *tab) {
	s.tabs = slices.DeleteFunc(s.tabs, func(other *tab) bool { return other == t })
	delete(s.browser.tabs, t.wire)
	for _, wire := range append(t.helpers, t.wire) {
		s.conn.Forget(wire)
	}
	s.abandon(func(r *request) bool { return r.tab == t })
	if s.dialog != nil && s.dialog.tab == t {
		s.dialog = nil
	}
	if s.current == t {
		s.current = nil
		if slices.Contains(s.tabs, t.opener) {
			s.current = t.opener
		} else if len(s.tabs) > 0 {
			s.current = s.tabs[len(s.tabs)-1]
		}
	}
	s.wake()
}

func (s *Session) newTab(ctx context.Context) error {
	params := cdp.Params{"url": "about:blank"}
	if s.context != "" {
		params["browserContextId"] = s.context
	}
	if s.browser.visible && s.context != "" && s.Place() == "" {
		params["newWindow"], params["width"], params["height"] = true, 1296, 860
	}
	var reply struct{ TargetID string }
	if err := s.conn.Do(ctx, "", "Target.createTarget", params, &reply); err != nil {
		return err
	}
	return s.adopt(ctx, reply.TargetID, false)
}

// adopt makes a tab the current one, once it is attached.
func (s *Session) adopt(ctx context.Context, id string, given bool) error {
	if s.browser.borrowed {
		s.locked(func() { s.claimed[id] = given })
		if err := s.conn.Do(ctx, "", "Target.attachToTarget", cdp.Params{"targetId": id, "flatten": true}, nil); err != nil {
			return err
		}
	}
	var t *tab
	err := s.until(ctx, func() bool {
		if t = s.tabByID(id); t != nil {
			if t.opener == nil && t != s.current {
				t.opener = s.current
			}
			s.current = t
		}
		return t != nil && t.ready
	})
	if err != nil || !given {
		return err
	}
	return s.do(ctx, "Page.bringToFront", nil, nil)
}

type frameInfo struct {
	ID, ParentID, LoaderID, URL, URLFragment, UnreachableURL string
}

type frameTree struct {
	Frame       frameInfo
	ChildFrames []frameTree
}

func (t *tab) learnFrames(tree frameTree) {
	if f := t.frame(tree.Frame.ID); f.url == "" && tree.Frame.URL != ":" {
		f.parent, f.url = cmp.Or(tree.Frame.ParentID, f.parent), tree.Frame.URL+tree.Frame.URLFragment
	}
	for _, child := range tree.ChildFrames {
		t.learnFrames(child)
	}
}

// Tabs implements ui.Navigator.
func (s *Session) Tabs(ctx context.Context) ([]ui.Tab, error) {
	targets, err := s.browser.targets(ctx)
	var tabs []ui.Tab
	s.locked(func() {
		for _, t := range s.tabs {
			if at := slices.IndexFunc(targets, func(info targetInfo) bool { return info.TargetID == t.id }); at >= 0 {
				tabs = append(tabs, ui.Tab{ID: t.id, URL: targets[at].URL, Title: strings.TrimSpace(targets[at].Title), Current: t == s.current})
			}
		}
	})
	return tabs, err
}

// SwitchTab implements ui.Navigator.
func (s *Session) SwitchTab(ctx context.Context, id string) error {
	var t *tab
	s.locked(func() {
		if t = s.tabByID(id); t != nil {
			s.current = t
		}
	})
	if t == nil {
		return &ui.NotReady{Why: "closed", Stale: true}
	}
	return s.do(ctx, "Page.bringToFront", nil, nil)
}

// Resize implements ui.Navigator.
func (s *Session) Resize(ctx context.Context, width, height int) error {
	s.locked(func() { s.width, s.height = width, height })
	if err := s.do(ctx, "Emulation.setDeviceMetricsOverride", s.metrics(), nil); err != nil {
		return err
	}
	var size struct{ Width, Height int }
	for range 30 {
		if err := s.callTop(ctx, "nextFrame", nil, nil); err != nil {
			return err
		}
		if err := s.callTop(ctx, "size", nil, &size); err != nil || (size.Width == width && size.Height == height) {
			return err
		}
	}
	return &ui.NotReady{Why: "not taking that size"}
}
