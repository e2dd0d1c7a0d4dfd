package chrome

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/publicsuffix"

	"github.com/errand-gui/errand/internal/cdp"
	"github.com/errand-gui/errand/internal/ui"
)

const (
	mostWrites = 500
	mostPaused = 50
	// resendMargin is more than two clocks on a busy machine differ by.
	resendMargin = 150 * time.Millisecond
	// longestBody is how much is kept of what a write sends, and the longest answer that the browser keeps for us.
	longestBody = 64 << 10
)

// A ledger lists the writes of a session, by every channel and to any host.
type ledger struct {
	session *Session
	writes  []*write
	lastID  int
	// paused has, by request, what is known of a write that the page has yet to report.
	paused map[string]*write
	// sources are the origins that have given a page data.
	sources map[string]bool
}

type write struct {
	ui.Write
	// left is when the browser first told of sending it.
	left time.Time
	// challenged means that it was asked for credentials, with which the browser rightly sends it again.
	challenged bool
	// relayed means that it is a service worker's, which may be passing on a page's.
	relayed bool
	// unshown is the status that the network told of.
	unshown int
	// readable is set if its answer is worth asking for, and reading once that has been done.
	readable bool
	reading  *cdp.Call
}

func (l *ledger) add(w ui.Write) *write {
	s := l.session
	l.lastID++
	w.ID, w.During, w.Began = l.lastID, s.step, time.Now()
	if w.Source != ui.FromAction {
		w.Step = 0
	}
	if len(l.writes) >= mostWrites {
		// The oldest that has ended goes, and the background's before any other.
		at := slices.IndexFunc(l.writes[:mostWrites/2], func(old *write) bool { return old.Source != ui.FromAction })
		if at < 0 {
			at = max(0, slices.IndexFunc(l.writes, func(old *write) bool { return !old.Pending }))
		}
		l.writes = slices.Delete(l.writes, at, at+1)
	}
	l.writes = append(l.writes, &write{Write: w})
	return l.writes[len(l.writes)-1]
}

// writeBegan lists a writing request, unless it is a form that the fence is about to stop.
func (l *ledger) writeBegan(r *request, event networkEvent, source ui.Source) *write {
	s := l.session
	channel := cmp.Or(map[string]ui.Channel{"Document": ui.ByForm, "Ping": ui.ByBeacon}[r.kind], ui.ByFetch)
	if s.allows == nil || (channel == ui.ByForm && !s.allows(r.url)) {
		return nil
	}
	if r.tab != nil && channel != ui.ByForm {
		if f := r.tab.frames[r.frame]; f != nil && !r.tab.inScope(f) {
			source = ui.FromLoad
		}
	}
	_, authorised := event.Request.Headers["Authorization"]
	w := l.add(ui.Write{
		Method: r.method, URL: r.url, Pending: true, Channel: channel, Source: source, Step: r.step,
		Foreign: !authorised && l.isForeign(r.url), Body: event.Request.body(),
	})
	if w.relayed = r.tab == nil; !w.relayed {
		// The worker may have told of it first.
		for _, twin := range l.writes {
			if twin.relayed && twin.URL == w.URL && w.Began.Sub(twin.Began) < reportGrace {
				twin.Source, twin.Step = w.Source, w.Step
			}
		}
	}
	if early := l.paused[event.RequestID]; early != nil {
		w.Body, w.left = cmp.Or(w.Body, early.Body), early.left
		delete(l.paused, event.RequestID)
	}
	return w
}

// known returns the write that a request is, or what stands for it until the page reports it, or nil.
func (l *ledger) known(id string) *write {
	if r := l.session.requests[id]; r != nil {
		return r.write
	}
	return l.paused[id]
}

// writePaused takes in a write that waits for the fence. Only here is a Blob's text to be had.
func (l *ledger) writePaused(event pausedRequest) *write {
	w := l.known(event.NetworkID)
	if w == nil {
		if len(l.paused) > mostPaused {
			clear(l.paused)
		}
		w = &write{}
		l.paused[event.NetworkID] = w
	}
	w.Body = cmp.Or(w.Body, event.Request.body())
	return w
}

func (r sentRequest) body() string {
	var body []byte
	for _, entry := range r.PostDataEntries {
		body = append(body, entry.Bytes[:min(len(entry.Bytes), longestBody-len(body))]...)
	}
	return string(body)
}

func (l *ledger) gaveData(address string, status int) {
	if status < http.StatusBadRequest && len(l.sources) < mostWrites {
		l.sources[originOf(address)] = true
	}
}

func (l *ledger) isForeign(address string) bool {
	s := l.session
	if s.allows(address) || l.sources[originOf(address)] {
		return false
	}
	return s.current == nil || siteOf(address) != siteOf(s.current.main().url)
}

func siteOf(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	site, _ := publicsuffix.EffectiveTLDPlusOne(u.Hostname()) // localhost has none
	return cmp.Or(site, u.Hostname())
}

// writeRedirected returns the write that the next request carries on, if it does.
func (l *ledger) writeRedirected(w *write, next *request, answer response) *write {
	if w == nil {
		return nil
	}
	l.noticeResend(w, answer)
	if w.Channel != ui.ByForm && writing(next.method) {
		return w
	}
	w.Status, w.Landed = cmp.Or(w.Status, answer.Status), next.url
	if w.Channel == ui.ByForm {
		w.end("", false)
		return nil
	}
	return w
}

func (l *ledger) writeAnswered(r *request, answer response) {
	w := r.write
	if w.Landed != "" {
		w.LandedStatus = answer.Status
	} else {
		w.Status = answer.Status
		l.noticeResend(w, answer)
	}
	kind := answer.MimeType
	w.readable = w.Channel == ui.ByFetch && (strings.HasSuffix(kind, "json") || kind == "text/plain" || kind == "text/html")
	w.end("", false)
	l.session.wake()
}

// writeEnded asks for the answer's text. The browser gives that before it answers the next look.
func (l *ledger) writeEnded(w *write, wire string, event networkEvent) {
	if w == nil {
		return
	}
	w.end(event.ErrorText, event.Canceled || event.ErrorText == "net::ERR_ABORTED")
	if w.readable && event.ErrorText == "" {
		w.reading = l.session.conn.Send(wire, "Network.getResponseBody", cdp.Params{"requestId": event.RequestID})
	}
}

func (w *write) end(failure string, cancelled bool) {
	if w != nil && w.Pending {
		w.Pending, w.Failure, w.Cancelled, w.Ended = false, failure, cancelled, time.Now()
		w.Status = cmp.Or(w.Status, w.unshown)
	}
}

// heard takes in an answer that the page may never be given: a download, an empty one, or one that it may not read.
func (w *write) heard(status int) {
	if w != nil && (status == http.StatusUnauthorized || status == http.StatusProxyAuthRequired) {
		w.challenged = true
	}
	if w != nil && w.Status == 0 && status >= http.StatusOK && (status < http.StatusMultipleChoices || status >= http.StatusBadRequest) {
		w.unshown = status
	}
}

func (w *write) leftAt(now time.Time) {
	if w != nil && w.left.IsZero() {
		w.left = now
	}
}

// noticeResend compares two times. When a reused connection closes unanswered, the browser sends the request again
// and tells of neither: but it told of the first sending, and the answer's timing is that of the last.
func (l *ledger) noticeResend(w *write, answer response) {
	if w.left.IsZero() || w.challenged || answer.Timing.RequestTime == 0 || l.session.browser.remote {
		return
	}
	sent := time.UnixMicro(int64((l.session.browser.epoch+answer.Timing.RequestTime)*1e6 + answer.Timing.SendStart*1e3))
	w.Resent = w.Resent || sent.Sub(w.left) > resendMargin
	w.left = time.Time{}
}

func (w *write) takeAnswer() {
	if w.reading == nil {
		return
	}
	select {
	case <-w.reading.Done:
		var reply struct {
			Body          string
			Base64Encoded bool
		}
		if w.reading.Decode(&reply) == nil && !reply.Base64Encoded {
			w.Answers = []string{reply.Body}
		}
		w.reading = nil
	default:
	}
}

// followRelay tells a page's write where a service worker was led with it. The page is given only the last answer.
func (l *ledger) followRelay(w *write) {
	if w.relayed || w.Landed != "" || len(w.Answers) == 0 || len(l.session.running) == 0 {
		return
	}
	for _, twin := range l.writes {
		if twin.relayed && twin.Landed != "" && twin.URL == w.URL && w.Began.Sub(twin.Began) < reportGrace && twin.Began.Before(w.Ended) {
			w.Landed, w.LandedStatus = twin.Landed, twin.LandedStatus
		}
	}
}

// Wire implements ui.Traffic.
func (l *ledger) Wire(since int) (writes []ui.Write) {
	l.session.locked(func() {
		for _, w := range l.writes {
			if w.takeAnswer(); w.During >= since {
				l.followRelay(w)
				writes = append(writes, w.Write)
			}
		}
	})
	return writes
}
