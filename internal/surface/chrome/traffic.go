package chrome

import (
	"encoding/json"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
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
	// A read waits out a stream's pauses up to this long.
	pausedStream = 2500 * time.Millisecond
	// A new page may ignore input until its first data has come or its socket is open, which gets this long.
	comingAlive = 1500 * time.Millisecond
)

// traffic knows which requests are under way, and which step each belongs to.
type traffic struct {
	session  *Session
	requests map[string]*request
	step     int
	// told is step, for calls to the page, which are made without the lock.
	told        atomic.Int64
	beforeWrite ui.WriteHook
	// leaving is the last step that may leave the page of an earlier task unasked.
	leaving int
	// uploading is the last step that gave the page files.
	uploading int
	// fresh is the loader of a document that arrived during this step. Its
	// scripts belong to the step; what they then fetch does not.
	fresh string
	// arrivals are the latest requests for top documents.
	arrivals []*request
	// lastRead is the status of the latest answer to this step's own requests for data.
	lastRead int
	// pushedAt is when a socket or an event source last brought a message.
	pushedAt time.Time
}

type request struct {
	method, url, failure string
	status               int
	answered             bool
	// write is the one that it is, or that was redirected to it.
	write               *write
	tab                 *tab
	kind, frame, loader string
	step                int
	began, heard        time.Time
	redirected, streams bool
	// starts means that a new page asked its own server for it by itself.
	starts bool
}

type networkEvent struct {
	RequestID, LoaderID, FrameID, Type, ErrorText string
	BlockedReason                                 string
	CORSErrorStatus                               struct{ CORSError string }
	Canceled                                      bool
	StatusCode                                    int
	Timestamp, WallTime                           float64
	Request                                       sentRequest
	Response, RedirectResponse                    *response
	Initiator                                     struct {
		Stack struct {
			CallFrames []struct{ FunctionName string }
		}
	}
}

type sentRequest struct {
	URL, Method     string
	Headers         map[string]string
	HasPostData     bool
	PostDataEntries []struct{ Bytes []byte }
}

type response struct {
	Status        int
	URL, MimeType string
	Timing        struct{ RequestTime, SendStart float64 }
}

// cause reads the mark that the page script left on the request's stack. Without one, the step is zero.
func (e networkEvent) cause() (step int, background bool) {
	for _, call := range e.Initiator.Stack.CallFrames {
		if number, ok := strings.CutPrefix(call.FunctionName, pagescript.CauseMark); ok {
			step, _ = strconv.Atoi(number) // the background has none
			return step, step == 0
		}
	}
	return 0, false
}

// networkEvent applies one from a tab, its frame or worker; or, without a tab, from a worker that tabs share.
func (tr *traffic) networkEvent(t *tab, wire, name string, params json.RawMessage) {
	s := tr.session
	switch name {
	case "requestWillBeSent", "requestWillBeSentExtraInfo", "responseReceived", "responseReceivedExtraInfo", "dataReceived", "loadingFinished", "loadingFailed":
	default:
		if name == "webSocketFrameReceived" || name == "eventSourceMessageReceived" {
			tr.pushedAt = time.Now()
		}
		if strings.HasPrefix(name, "webSocket") {
			s.socketEvent(t, wire, name, decode[socketEvent](params))
		}
		return
	}
	event := decode[networkEvent](params)
	r := tr.requests[event.RequestID]
	s.noticeFailure(t, name, event, r)
	switch {
	case name == "requestWillBeSent":
		tr.requestBegan(t, wire, event, r)
	case name == "requestWillBeSentExtraInfo":
		s.known(event.RequestID).leftAt(time.Now())
	case name == "responseReceivedExtraInfo":
		s.known(event.RequestID).heard(event.StatusCode)
	case r == nil:
	case name == "dataReceived":
		r.heard = time.Now()
	case name == "responseReceived" && event.Response != nil:
		r.status, r.answered, r.heard = event.Response.Status, true, time.Now()
		r.streams = event.Response.MimeType == "text/event-stream"
		if r.write != nil {
			s.writeAnswered(r, *event.Response)
		} else if r.kind == "XHR" || r.kind == "Fetch" {
			s.gaveData(r.url, r.status)
		}
		if r.step == tr.step && (r.kind == "XHR" || r.kind == "Fetch") {
			tr.lastRead = r.status
		}
	default:
		delete(tr.requests, event.RequestID)
		if !r.answered {
			r.failure = event.ErrorText
		}
		s.writeEnded(r.write, wire, event)
		// Any other failure is followed by the browser's error page.
		if t != nil && event.ErrorText == "net::ERR_ABORTED" {
			if f := t.frames[r.frame]; f != nil && f.loader == event.RequestID {
				t.gaveUp(f, event.ErrorText)
			}
		}
		s.wake()
	}
}

func (tr *traffic) requestBegan(t *tab, wire string, event networkEvent, before *request) {
	s := tr.session
	r := &request{
		method: event.Request.Method, url: undetoured(event.Request.URL),
		tab: t, kind: event.Type, frame: event.FrameID, loader: event.LoaderID, step: tr.step, began: time.Now(),
	}
	if epoch, b := event.WallTime-event.Timestamp, s.browser; event.WallTime > 0 && (b.epoch == 0 || epoch < b.epoch) {
		b.epoch = epoch
	}
	step, background := event.cause()
	source := ui.FromAction
	switch {
	case r.kind == "Preflight" || r.kind == "CSPViolationReport" || !strings.HasPrefix(r.url, "http") && writing(r.method):
		return
	case before != nil && event.RedirectResponse != nil:
		before.status, before.answered = event.RedirectResponse.Status, true
		r.step, r.redirected = before.step, true
		r.write = s.writeRedirected(before.write, r, *event.RedirectResponse)
	case background || (step == 0 && s.worksAlone(wire, r)):
		r.step, source = -1, ui.FromBackground
	case step > 0:
		r.step = tr.stepOf(step)
	case r.loader == tr.fresh && r.kind != "Script" && r.kind != "Stylesheet":
		r.step, source = -1, ui.FromLoad
		r.starts = (r.kind == "XHR" || r.kind == "Fetch") && s.allows != nil && !s.isForeign(r.url)
	}
	// Going back to a form's answer sends nothing.
	if writing(r.method) && r.write == nil && (r.kind != "Document" || !s.moving) {
		r.write = s.writeBegan(r, event, source)
	}
	if t != nil && r.kind == "EventSource" {
		t.listens = true
	}
	switch r.kind {
	case "Ping", "EventSource", "WebSocket", "Media", "Prefetch", "Manifest", "Other":
		background = true
	case "Script":
		background = background || r.loader == "" // a worker's own script, whose end is reported elsewhere
	}
	if background {
		if r.write == nil {
			return
		}
		r.began = time.Time{} // the page does not wait for it
	}
	if tr.requests[event.RequestID] = r; r.write != nil {
		s.wake()
	}
	if t != nil && r.kind == "Document" && r.frame == t.id {
		tr.arrivals = append(tr.arrivals[max(0, len(tr.arrivals)-8):], r)
	}
}

// stepOf is the step that the page's mark stands for. A script's action is prepared before its step begins.
func (tr *traffic) stepOf(mark int) int {
	if mark > 0 && tr.session.scripted {
		return tr.step
	}
	return mark
}

func writing(method string) bool {
	return method != http.MethodGet && method != http.MethodHead && method != http.MethodOptions
}

// loadOf describes the navigation that the loader has just completed.
func (tr *traffic) loadOf(loader, url string) ui.Load {
	load := ui.Load{Serial: tr.session.loads, URL: url}
	for _, r := range tr.arrivals {
		if r.loader == loader {
			load.Status, load.Failure, load.Posted, load.Redirected = r.status, r.failure, writing(r.method), r.redirected
		}
	}
	return load
}

// abandon gives up the requests of a document that is gone; no event will end them.
func (tr *traffic) abandon(gone func(*request) bool) {
	for id, r := range tr.requests {
		if gone(r) {
			if !r.answered {
				r.failure = "the page was left first"
			}
			r.write.end(r.failure, true)
			delete(tr.requests, id)
		}
	}
}

// outstanding reports whether the current tab awaits requests of the last step, or any others.
func (tr *traffic) outstanding() (own, other bool) {
	for _, r := range tr.requests {
		if r.tab != tr.session.current || r.streams || time.Since(r.began) > longPoll || (r.answered && time.Since(r.heard) > quietStream) {
			continue
		}
		other = true
		own = own || (r.step == tr.step && r.kind != "Image" && r.kind != "Font") ||
			(r.starts && r.loader == tr.fresh && time.Since(r.began) < comingAlive)
	}
	return own, other
}

// noteData adds what a read must know of the current tab's requests for data.
func (tr *traffic) noteData(busy *ui.Activity) {
	for _, r := range tr.requests {
		if r.tab != tr.session.current || (r.kind != "XHR" && r.kind != "Fetch") || r.began.IsZero() || (r.answered && time.Since(r.heard) > pausedStream) {
			continue
		}
		overdue := !r.answered && time.Since(r.began) > longPoll
		busy.Fetching, busy.Overdue, busy.OwnData = busy.Fetching || !overdue, busy.Overdue || overdue, busy.OwnData || r.step == tr.step
	}
}

// BeginStep implements ui.Traffic.
func (tr *traffic) BeginStep(answer *contract.Dialog, beforeWrite ui.WriteHook) {
	s := tr.session
	s.locked(func() {
		tr.step++
		tr.told.Store(int64(tr.step))
		tr.beforeWrite, tr.fresh, tr.lastRead = beforeWrite, "-", 0
		s.answer, s.alerts, s.moving = answer, nil, false
	})
}

// Step implements ui.Traffic.
func (tr *traffic) Step() int { return int(tr.told.Load()) }
