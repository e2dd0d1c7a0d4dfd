package chrome

import (
	"context"
	"encoding/base64"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/errand-gui/errand/internal/cdp"
	"github.com/errand-gui/errand/internal/ui"
)

// A gate keeps a session inside its fence.
type gate struct {
	session *Session
	fence
}

// fence is a session's scope, and what has run into it.
type fence struct {
	allows func(url string) bool
	// stopped is the request that was kept from leaving; released is one on its way again.
	stopped, released *stoppedRequest
	// person is set once someone has used the window; the fence is then theirs to cross.
	person bool
	// scripted is set while the fence is a script's, and not a task's.
	scripted bool
	// moving is set while a navigation is errand's own.
	moving bool
	// reloading is set while that navigation is a reload.
	reloading bool
	// standIn answers every document request with an empty page, to reach an origin's storage.
	standIn bool
}

type stoppedRequest struct {
	sentRequest

	tab   *tab
	frame string
}

type pausedRequest struct {
	pausedAnswer

	RequestID, NetworkID, FrameID, ResourceType string
	Request                                     stoppedRequest
}

// Guard implements ui.Fence.
func (g *gate) Guard(_ context.Context, allows func(url string) bool, release bool) error {
	s := g.session
	s.locked(func() {
		r := g.stopped
		for _, t := range s.tabs {
			t.edited = t.edited || g.person
		}
		g.allows, g.stopped, g.person, g.scripted = allows, nil, false, false
		s.fenceWorkers()
		if r == nil || !release || !slices.Contains(s.tabs, r.tab) {
			return
		}
		if !allows(r.URL) { // the user's cap may forbid what the caller has allowed
			g.stopped = r
			return
		}
		g.released, s.current, g.moving = r, r.tab, true
		s.navigateFrame(r.tab, r.frame, "Page.navigate", cdp.Params{"url": r.URL, "frameId": r.frame, "referrer": r.Headers["Referer"]})
	})
	return nil
}

// requestPaused decides on every request for a document or for data, before it leaves.
func (t *tab) requestPaused(wire string, event pausedRequest) {
	s, r := t.session, event.Request
	if event.answered() {
		s.answerPaused(wire, event)
		return
	}
	r.URL = undetoured(r.URL)
	reply := cdp.Params{"requestId": event.RequestID}
	if s.beforeRequest(t, r.URL); event.ResourceType == "Document" {
		s.addHeaders(reply, r.sentRequest)
	}
	switch {
	case s.reloading && event.ResourceType == "Document" && event.FrameID == t.id && writing(r.Method):
		// How a given tab came by its page is known only now.
		s.note("the page is the answer to a form, and reloading would have sent that form again; use goto instead")
		reply["errorReason"] = "Aborted"
		s.conn.Send(wire, "Fetch.failRequest", reply)
	case event.ResourceType != "Document":
		s.dataPaused(wire, event)
	case s.allows != nil && writing(r.Method) && s.allows(r.URL) && (s.released == nil || s.released.URL != r.URL):
		s.continueWrite(wire, event.NetworkID, reply)
	case s.standIn && t == s.current:
		reply["responseCode"], reply["body"] = 200, ""
		reply["responseHeaders"] = []cdp.Params{{"name": "Content-Type", "value": "text/html"}}
		s.conn.Send(wire, "Fetch.fulfillRequest", reply)
	case s.released != nil && s.released.URL == r.URL:
		// The browser reports the request as the GET that it began as.
		if again := s.requests[event.NetworkID]; again != nil && writing(s.released.Method) {
			again.method = s.released.Method
			again.write = s.writeBegan(again, networkEvent{Request: s.released.sentRequest}, ui.FromAction)
		}
		restored := s.released.restore(reply)
		if writing(s.released.Method) {
			s.addHeaders(reply, s.released.sentRequest)
		}
		switch {
		case !restored:
			reply["errorReason"] = "Aborted"
			s.conn.Send(wire, "Fetch.failRequest", reply)
			s.note("the form's files could not be sent again, so nothing went to " + originOf(r.URL))
		case writing(s.released.Method):
			s.continueWrite(wire, event.NetworkID, reply)
		default:
			s.conn.Send(wire, "Fetch.continueRequest", reply)
		}
		s.released = nil
		s.setBypass(t, false)
	case s.person || s.allows == nil || s.allows(r.URL) || t.isPagesOwnFrame(event):
		s.conn.Send(wire, "Fetch.continueRequest", reply)
	default:
		r.tab, r.frame = t, event.FrameID
		if s.stopped == nil {
			s.stopped = &r
		}
		reply["errorReason"] = "Aborted" // leaves the page as it is
		s.conn.Send(wire, "Fetch.failRequest", reply)
		s.wake()
	}
}

// dataPaused lets a request for data go to any host. A write may first have to be journalled.
func (g *gate) dataPaused(wire string, event pausedRequest) {
	if event.answered() {
		g.answerPaused(wire, event)
		return
	}
	s, reply := g.session, cdp.Params{"requestId": event.RequestID}
	s.addHeaders(reply, event.Request.sentRequest)
	if writing(event.Request.Method) && event.ResourceType != "CSPViolationReport" {
		if w := s.writePaused(event); w.Source == ui.FromAction || !w.Foreign {
			g.continueWrite(wire, event.NetworkID, reply)
			return
		}
	}
	s.conn.Send(wire, "Fetch.continueRequest", reply)
}

// continueWrite lets a writing request go once the journal has it, and not otherwise.
func (g *gate) continueWrite(wire, id string, reply cdp.Params) {
	s := g.session
	record, renew := s.beforeWrite, s.renewal()
	if record == nil && renew == nil {
		s.conn.Send(wire, "Fetch.continueRequest", reply)
		return
	}
	go func() {
		if record != nil && record(g.causedNow(id)) != nil {
			s.conn.Send(wire, "Fetch.failRequest", cdp.Params{"requestId": reply["requestId"], "errorReason": "Aborted"})
			return
		}
		if renew != nil {
			renew()
		}
		s.conn.Send(wire, "Fetch.continueRequest", reply)
	}()
}

// reportGrace is how long the page's report of a request may lag behind the request.
const reportGrace = 250 * time.Millisecond

// causedNow reports whether a write is the present step's, and not the late one of an earlier step or of a queue.
func (g *gate) causedNow(id string) (now bool) {
	s := g.session
	s.settleFor(context.Background(), reportGrace, func() bool {
		r := s.requests[id]
		now = r != nil && r.step == s.step
		return r != nil
	})
	return now
}

// isPagesOwnFrame tells a frame that a page loads from one that a link or form in scope sends elsewhere.
func (t *tab) isPagesOwnFrame(event pausedRequest) bool {
	if event.FrameID == t.id {
		return false
	}
	if writing(event.Request.Method) {
		from := event.Request.Headers["Origin"]
		return from != "" && from != "null" && !t.session.allows(from)
	}
	f := t.frames[event.FrameID]
	return f == nil || !f.askedByUser || !t.inScope(f)
}

// restore makes a new request into the one that was stopped.
func (r *stoppedRequest) restore(params cdp.Params) bool {
	if !writing(r.Method) {
		return true
	}
	var body []byte
	for _, entry := range r.PostDataEntries {
		if entry.Bytes == nil {
			return false
		}
		body = append(body, entry.Bytes...)
	}
	var headers []cdp.Params
	for name, value := range r.Headers {
		headers = append(headers, cdp.Params{"name": name, "value": value})
	}
	params["method"], params["postData"], params["headers"] = r.Method, base64.StdEncoding.EncodeToString(body), headers
	return len(body) > 0 || !r.HasPostData
}

// refuseScheme blocks the task when a page heads for an address that makes no
// request to stop, such as mailto:.
func (g *gate) refuseScheme(t *tab, address string) bool {
	scheme, _, _ := strings.Cut(address, ":")
	switch scheme {
	case "", "http", "https", "about", "blob", "data", "javascript":
		return false
	}
	if g.person || g.allows == nil || g.allows(address) {
		return false
	}
	if g.stopped == nil {
		g.stopped = &stoppedRequest{sentRequest: sentRequest{URL: address}, tab: t, frame: t.id}
	}
	return true
}

// noticeAddressBar takes a navigation that neither the page nor errand asked for as a person's.
func (g *gate) noticeAddressBar(t *tab, event pageEvent) {
	g.reloading = g.moving && !g.person && event.NavigationType == "reload" && t.load.Serial == 0
	if g.session.browser.visible && !t.blank && t.main().asked.IsZero() && t.main().loader == "" &&
		event.NavigationType == "differentDocument" && (t.load.Serial > 0 || t.given) {
		g.person = true
	}
}

// inScope reports whether a frame may be read and acted in. One without an
// origin of its own has that of its page.
func (t *tab) inScope(f *frame) bool {
	allows := t.session.allows
	if parent := t.frames[f.parent]; f.id != t.id && (parent == nil || !t.inScope(parent)) {
		return false
	}
	scheme, _, _ := strings.Cut(f.url, ":")
	switch scheme {
	case "", "about", "data", "blob", "javascript":
		return true
	}
	return allows == nil || allows(f.url)
}

func (t *tab) framesInScope() (frames []*frame) {
	for _, f := range t.frames {
		if t.inScope(f) {
			frames = append(frames, f)
		}
	}
	return frames
}

func originOf(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" {
		return ""
	}
	return u.Scheme + "://" + u.Host
}

// LeaveToPerson hands the window over, dialogs included, and returns when something has changed in it.
func (g *gate) LeaveToPerson(ctx context.Context) {
	s := g.session
	var changed chan struct{}
	s.locked(func() { g.person, changed = true, s.changed })
	select {
	case <-changed:
	case <-s.conn.Closed():
	case <-ctx.Done():
	}
}
