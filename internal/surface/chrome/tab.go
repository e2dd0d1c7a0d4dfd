package chrome

import (
	"cmp"
	"encoding/json"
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
	// listens is set once its document has opened a socket or an event source, or is due to be replaced.
	listens bool

	ready  bool   // its scripts are in place
	given  bool   // a person's own
	edited bool   // holds entries that were not submitted
	blank  bool   // a popup that has shown nothing yet
	judged bool   // errand decides on the certificates that it doubts
	broken string // why it cannot be used
}

type frame struct {
	id, parent, url string
	wire            string
	doc             *document
	realm           int64 // the context of the page's own scripts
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

// setUp readies a tab, or a frame or worker that has a process of its own, and lets it run.
func (t *tab) setUp(wire, kind string) {
	s := t.session
	send := func(method string, params cdp.Params) { s.conn.Send(wire, method, params) }
	s.conn.Handle(wire, func(method string, params json.RawMessage) {
		s.locked(func() { t.handle(wire, method, params) })
	})
	send("Network.enable", networkOptions)
	if kind != "worker" {
		isolated, main := scripts()
		send("Fetch.enable", s.pausedRequests(kind))
		send("Page.enable", nil)
		send("Runtime.enable", nil)
		send("Log.enable", nil)
		send("Runtime.addBinding", cdp.Params{"name": pagescript.Binding, "executionContextName": world})
		send("Page.addScriptToEvaluateOnNewDocument", cdp.Params{"source": isolated, "worldName": world, "runImmediately": true})
		send("Page.addScriptToEvaluateOnNewDocument", cdp.Params{"source": main, "runImmediately": true})
		helpers := []string{"iframe", "worker"}
		if s.browser.borrowed && kind == "page" { // a browser of errand's own attaches them all
			helpers = append(helpers, serviceWorker)
		}
		send("Target.setAutoAttach", autoAttach(true, helpers...))
		if !s.browser.visible {
			send("Page.setInterceptFileChooserDialog", cdp.Params{"enabled": true})
		}
		s.sendSettings(wire, kind, ui.Settings{})
	} else {
		send("Runtime.enable", nil) // for its errors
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
