package chrome

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/errand-gui/errand/internal/cdp"
)

// handle applies one event of a tab, or of its frame or worker on that wire.
func (t *tab) handle(wire, method string, params json.RawMessage) {
	s := t.session
	if s.script != nil {
		t.overhear(wire, method, params)
	}
	t.witnessEvent(wire, method, params)
	domain, name, _ := strings.Cut(method, ".")
	switch domain {
	case "Network":
		s.networkEvent(t, wire, name, params)
	case "Page":
		t.pageEvent(wire, name, params)
	case "Runtime":
		t.runtimeEvent(wire, name, params)
	case "Log":
		t.logRefusal(wire, decode[struct{ Entry browserMessage }](params).Entry)
	case "Fetch":
		if name == "authRequired" {
			t.session.answerChallenge(wire, decode[challenge](params))
		} else {
			t.requestPaused(wire, decode[pausedRequest](params))
		}
	case "Security":
		if name == "certificateError" {
			s.certificateFailed(wire, decode[certificateError](params))
		}
	case "Inspector":
		if name == "targetCrashed" && wire == t.wire {
			t.broken = "the page crashed"
			s.wake()
		}
	case "Input":
		s.input.drag = decode[struct{ Data json.RawMessage }](params).Data
		s.wake()
	case "Target":
		t.targetEvent(name, decode[attachment](params))
	}
}

func (t *tab) targetEvent(name string, event attachment) {
	switch name {
	case "attachedToTarget":
		t.helpers = append(t.helpers, event.SessionID)
		if info := event.TargetInfo; info.Type == "iframe" {
			f := t.frame(info.TargetID)
			f.wire = event.SessionID
			if !event.WaitingForDebugger {
				f.parent, f.url = info.ParentFrameID, info.URL
			}
		}
		switch event.TargetInfo.Type {
		case serviceWorker:
			t.session.share(event)
			t.session.bypassWorkers(t, !t.session.hasOwnWorker(t))
		case "worker":
			t.session.running[event.SessionID] = event.TargetInfo
			fallthrough
		default:
			t.setUp(event.SessionID, event.TargetInfo.Type)
		}
	case "detachedFromTarget":
		t.helpers = slices.DeleteFunc(t.helpers, func(wire string) bool { return wire == event.SessionID })
		t.session.forgetWorker(event.SessionID)
		t.dropDocuments(func(d *document) bool { return d.wire == event.SessionID })
	}
}

func (t *tab) dropDocuments(gone func(*document) bool) {
	for _, f := range t.frames {
		if f.doc != nil && gone(f.doc) {
			f.doc = nil
		}
	}
	t.session.wake()
}

func (t *tab) runtimeEvent(wire, name string, params json.RawMessage) {
	s := t.session
	switch name {
	case "executionContextCreated":
		created := decode[struct {
			Context struct {
				ID      int64
				Name    string
				AuxData struct {
					FrameID   string
					IsDefault bool
				}
			}
		}](params).Context
		if created.Name == world {
			f := t.frame(created.AuxData.FrameID)
			s.browser.serial = s.browser.serial%80_000_000 + 1 // node ids must stay exact in JavaScript
			f.wire, f.doc = wire, &document{tab: t, frame: f, wire: wire, context: created.ID, serial: s.browser.serial}
			s.wake()
		} else if created.AuxData.IsDefault {
			f := t.frame(created.AuxData.FrameID)
			f.wire, f.realm = wire, created.ID
		}
	case "executionContextDestroyed":
		id := decode[struct{ ExecutionContextID int64 }](params).ExecutionContextID
		t.dropDocuments(func(d *document) bool { return d.wire == wire && d.context == id })
	case "executionContextsCleared":
		t.dropDocuments(func(d *document) bool { return d.wire == wire })
	case "bindingCalled":
		s.reported(wire, decode[report](json.RawMessage(decode[struct{ Payload string }](params).Payload)))
	case "consoleAPICalled", "exceptionThrown":
		t.log(wire, decode[consoleEvent](params))
	}
}

type pageEvent struct {
	FrameID, ParentFrameID, LoaderID, URL string
	Reason, Disposition, NavigationType   string
	Frame                                 frameInfo
	UserGesture                           bool
}

func (t *tab) pageEvent(wire, name string, params json.RawMessage) {
	s := t.session
	switch name {
	case "javascriptDialogOpening":
		s.dialogOpened(t, wire, decode[dialog](params))
	case "javascriptDialogClosed":
		s.dialog = nil
	case "fileChooserOpened":
		s.chooserOpened(wire, decode[chooser](params))
	case "domContentEventFired", "loadEventFired":
		if wire == t.wire && name == "loadEventFired" {
			t.loadBy = time.Time{}
		} else if wire == t.wire && !t.loadBy.IsZero() {
			t.loadBy = time.Now().Add(loadGrace)
		}
	case "frameScheduledNavigation":
		t.listens = t.listens || strings.HasSuffix(decode[pageEvent](params).Reason, "Refresh")
	case "windowOpen":
		// The browser may block one that no click or key led to, and a page may try for ever.
		event := decode[pageEvent](params)
		if s.popup.url = event.URL; event.UserGesture {
			s.popup.asked = time.Now()
		}
		s.refuseScheme(t, s.popup.url)
	case "frameAttached", "frameDetached", "frameRequestedNavigation", "frameStartedNavigating",
		"frameNavigated", "navigatedWithinDocument", "frameStoppedLoading":
		t.frameEvent(wire, name, decode[pageEvent](params))
	default:
		return
	}
	s.wake()
}

func (t *tab) frameEvent(wire, name string, event pageEvent) {
	s := t.session
	if name == "frameNavigated" {
		if t.committed(wire, event.Frame); event.Frame.ID == t.id {
			t.loadBy = time.Now().Add(parseGrace)
		}
		return
	}
	if t.frames[event.FrameID] == nil && name != "frameAttached" && event.FrameID != t.id {
		return
	}
	f := t.frame(event.FrameID)
	switch name {
	case "frameAttached":
		f.parent, f.wire = event.ParentFrameID, wire
	case "frameDetached":
		if event.Reason != "swap" {
			delete(t.frames, f.id)
			s.abandon(func(r *request) bool { return r.frame == f.id })
		}
	case "frameRequestedNavigation":
		if event.Disposition != "currentTab" || strings.HasPrefix(event.URL, "javascript:") {
			return
		}
		f.askedByUser = event.Reason == "anchorClick" || strings.HasPrefix(event.Reason, "formSubmission")
		if s.allows != nil && f.id == t.id && strings.HasPrefix(event.URL, "http") {
			s.bypassWorkers(t, !s.allows(event.URL) || (originOf(event.URL) == originOf(f.url) && !s.hasOwnWorker(t)))
		}
		if (f.id != t.id && !f.askedByUser) || !s.refuseScheme(t, event.URL) {
			f.asked = time.Now()
		}
	case "frameStartedNavigating":
		if f.id == t.id {
			s.noticeAddressBar(t, event)
		}
		if !strings.Contains(strings.ToLower(event.NavigationType), "samedocument") {
			f.loader, f.asked = event.LoaderID, time.Time{}
		}
	case "navigatedWithinDocument":
		f.url, f.asked = event.URL, time.Time{}
		if f.id == t.id {
			s.loads++
			t.load.Serial, t.load.URL, t.load.Status, t.load.Failure = s.loads, event.URL, 0, ""
		}
	case "frameStoppedLoading":
		t.suspectEnd(f)
	}
}

// suspectEnd gives up a navigation that made no request. That a frame has stopped
// loading may be about the document before, so the request has a moment to appear.
func (t *tab) suspectEnd(f *frame) {
	s, loader := t.session, f.loader
	if loader == "" {
		return
	}
	time.AfterFunc(askGrace/2, func() {
		s.locked(func() {
			if f.loader == loader && s.requests[loader] == nil && s.dialog == nil {
				t.gaveUp(f, "net::ERR_ABORTED")
				s.wake()
			}
		})
	})
}

// committed records that a frame shows a new document.
func (t *tab) committed(wire string, info frameInfo) {
	s, f := t.session, t.frame(info.ID)
	f.parent, f.url, f.wire = info.ParentID, info.URL+info.URLFragment, wire
	if info.UnreachableURL != "" {
		f.url = info.UnreachableURL
	}
	if f.loader == info.LoaderID || !strings.HasPrefix(f.url, "about:") {
		f.asked, f.askedByUser = time.Time{}, false
	}
	if f.loader == info.LoaderID {
		f.loader = ""
	}
	s.abandon(func(r *request) bool {
		return r.tab == t && r.loader != info.LoaderID && r.loader != f.loader && (r.frame == f.id || f.id == t.id)
	})
	if f.id != t.id {
		return
	}
	for id, child := range t.frames {
		if child != f && child.doc == nil {
			delete(t.frames, id)
		}
	}
	s.loads++
	t.load = s.loadOf(info.LoaderID, f.url)
	if info.UnreachableURL != "" && t.load.Failure == "" && t.load.Status < 400 {
		t.load.Failure = "net::ERR_FAILED"
	}
	t.edited, t.listens, t.blank = false, false, t.blank && f.url == "about:blank"
	s.fresh = info.LoaderID
	s.bypassWorkers(t, !s.hasOwnWorker(t))
	s.visited[originOf(f.url)] = true
}

// gaveUp records a navigation that ended without a new document: a download, a 204, a stop.
func (t *tab) gaveUp(f *frame, failure string) {
	s := t.session
	f.loader = ""
	if f.id != t.id {
		return
	}
	s.loads++
	t.load.Serial = s.loads
	if s.moving {
		t.load.Failure = s.whyAborted(failure)
	}
	if t.blank && s.current == t && slices.Contains(s.tabs, t.opener) {
		s.current = t.opener
		if s.stopped == nil {
			s.conn.Send("", "Target.closeTarget", cdp.Params{"targetId": t.id})
		}
	}
}
