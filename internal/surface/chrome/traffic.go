package chrome

import (
	"encoding/json"
	"net/http"
	"slices"
	"time"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/pagescript"
	"github.com/errand-gui/errand/internal/ui"
)

const (
	// A request that has been out this long is taken for a long poll.
	longPoll = 5 * time.Second
	// A response that has sent nothing more for this long is taken for a stream.
	quietStream = 700 * time.Millisecond
)

// traffic is what a session knows of its requests.
type traffic struct {
	session     *Session
	requests    map[string]*request
	step        int
	writes      []*request
	beforeWrite func() error
	// leaving is the last step that may leave the page of an earlier task unasked.
	leaving int
	// uploading is the last step that gave the page files.
	uploading int
	// fresh is the loader of a document that arrived during this step. Its
	// scripts belong to the step; what they then fetch does not.
	fresh string
	// arrivals are the latest requests for top documents.
	arrivals []*request
}

type request struct {
	ui.Write
	tab                 *tab
	kind, frame, loader string
	step                int
	began, heard        time.Time
	redirected          bool
}

type networkEvent struct {
	RequestID, LoaderID, FrameID, Type, ErrorText string
	Canceled                                      bool
	Request                                       struct{ URL, Method string }
	Response, RedirectResponse                    *struct {
		Status   int
		MimeType string
	}
	Initiator struct {
		Stack struct {
			CallFrames []struct{ FunctionName string }
		}
	}
}

func (t *tab) networkEvent(name string, params json.RawMessage) {
	s := t.session
	switch name {
	case "requestWillBeSent", "responseReceived", "dataReceived", "loadingFinished", "loadingFailed":
	case "webSocketFrameSent", "webSocketFrameReceived":
		t.socketEvent(name == "webSocketFrameSent", params)
		return
	default:
		return
	}
	event := decode[networkEvent](params)
	r := s.requests[event.RequestID]
	switch {
	case name == "requestWillBeSent":
		t.requestBegan(event, r)
	case r == nil:
	case name == "dataReceived":
		r.heard = time.Now()
	case name == "responseReceived" && event.Response != nil:
		r.Status, r.Pending, r.heard = event.Response.Status, false, time.Now()
		if event.Response.MimeType == "text/event-stream" {
			delete(s.requests, event.RequestID)
		}
		if slices.Contains(s.writes, r) {
			s.wake()
		}
	default:
		delete(s.requests, event.RequestID)
		if r.Status == 0 {
			r.Failure = event.ErrorText
		}
		r.Pending = false
		// Any other failure is followed by the browser's error page.
		if f := t.frames[r.frame]; f != nil && f.loader == event.RequestID && event.ErrorText == "net::ERR_ABORTED" {
			t.gaveUp(f, event.ErrorText)
		}
		s.wake()
	}
}

// socketEvent takes the first message that an upload sends over a socket for a
// request, as the page may be asking where the file is to go.
func (t *tab) socketEvent(sent bool, params json.RawMessage) {
	s := t.session
	if s.uploading != s.step || s.step == 0 {
		return
	}
	id := decode[networkEvent](params).RequestID
	if r := s.requests[id]; sent && (r == nil || r.step != s.step) {
		s.requests[id] = &request{Write: ui.Write{Pending: true}, tab: t, step: s.step, began: time.Now()}
	} else if !sent && r != nil && r.Pending {
		r.Pending, r.heard = false, time.Now()
	}
}

func (t *tab) requestBegan(event networkEvent, before *request) {
	s := t.session
	switch event.Type {
	case "Ping", "EventSource", "WebSocket", "Media", "Prefetch", "Preflight", "CSPViolationReport", "Manifest", "Other":
		return
	}
	for _, call := range event.Initiator.Stack.CallFrames {
		if call.FunctionName == pagescript.PollingMark {
			return
		}
	}
	r := &request{
		Write: ui.Write{Method: event.Request.Method, URL: event.Request.URL, Pending: true},
		tab:   t, kind: event.Type, frame: event.FrameID, loader: event.LoaderID, step: s.step, began: time.Now(),
	}
	if before != nil && event.RedirectResponse != nil {
		before.Status, before.Pending = event.RedirectResponse.Status, false
		r.step, r.redirected = before.step, true
	}
	if event.LoaderID == "" && event.Type == "Script" {
		return // a worker's own script, whose end is reported elsewhere
	}
	s.requests[event.RequestID] = r
	if r.kind == "Document" && r.frame == t.id {
		s.arrivals = append(s.arrivals[max(0, len(s.arrivals)-8):], r)
	}
	if r.loader == s.fresh && r.kind != "Script" && r.kind != "Stylesheet" {
		r.step = -1
	}
	if r.step == s.step && writing(r.Method) && s.allows != nil && s.allows(r.URL) && len(s.writes) < 1000 {
		s.writes = append(s.writes, r)
	}
}

func writing(method string) bool {
	return method != http.MethodGet && method != http.MethodHead && method != http.MethodOptions
}

// loadOf describes the navigation that the loader has just completed.
func (tr *traffic) loadOf(loader, url string) ui.Load {
	load := ui.Load{Serial: tr.session.loads, URL: url}
	for _, r := range tr.arrivals {
		if r.loader == loader {
			load.Status, load.Failure, load.Posted, load.Redirected = r.Status, r.Failure, writing(r.Method), r.redirected
		}
	}
	return load
}

// abandon gives up the requests of a document that is gone; no event will end them.
func (tr *traffic) abandon(gone func(*request) bool) {
	for id, r := range tr.requests {
		if gone(r) {
			if r.Pending {
				r.Pending, r.Failure = false, "the page was left first"
			}
			delete(tr.requests, id)
		}
	}
}

// outstanding reports whether the current tab awaits requests of the last step, or any others.
func (tr *traffic) outstanding() (own, other bool) {
	for _, r := range tr.requests {
		if r.tab != tr.session.current || time.Since(r.began) > longPoll || (!r.Pending && time.Since(r.heard) > quietStream) {
			continue
		}
		other = true
		own = own || (r.step == tr.step && r.kind != "Image" && r.kind != "Font")
	}
	return own, other
}

// BeginStep implements ui.Traffic.
func (tr *traffic) BeginStep(answer *contract.Dialog, beforeWrite func() error) {
	s := tr.session
	s.locked(func() {
		tr.step++
		tr.beforeWrite = beforeWrite
		tr.writes, tr.fresh, s.answer, s.moving = nil, "-", answer, false
	})
}

// Writes implements ui.Traffic.
func (tr *traffic) Writes() (writes []ui.Write) {
	tr.session.locked(func() {
		for _, r := range tr.writes {
			writes = append(writes, r.Write)
		}
	})
	return writes
}
