package chrome

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/cdp"
	"github.com/errand-gui/errand/internal/pagescript"
	"github.com/errand-gui/errand/internal/ui"
)

// workers watches the workers of a session's pages, and keeps service workers inside the fence.
type workers struct {
	session *Session
	// running has each worker by its wire.
	running map[string]targetInfo
	// handed is the last step whose action sent a worker a message.
	handed int
}

const serviceWorker = "service_worker"

// networkOptions have the browser keep short answers for a moment, and no more.
var networkOptions = cdp.Params{"maxTotalBufferSize": 8 * longestBody, "maxResourceBufferSize": longestBody, "maxPostDataSize": longestBody}

// pausedKinds are the requests that wait for the fence.
var pausedKinds = []cdp.Params{{"resourceType": "Document"}, {"resourceType": "XHR"}, {"resourceType": "Fetch"}, {"resourceType": "Ping"}}

// share readies a service worker or a shared one, which belongs to no one tab, and lets it run.
func (ws *workers) share(event attachment) {
	s, wire := ws.session, event.SessionID
	ws.running[wire] = event.TargetInfo
	s.conn.Handle(wire, func(method string, params json.RawMessage) {
		s.locked(func() {
			switch domain, name, _ := strings.Cut(method, "."); {
			case domain == "Network":
				s.networkEvent(nil, wire, name, params)
			case method == "Fetch.authRequired":
				s.answerChallenge(wire, decode[challenge](params))
			case domain == "Fetch":
				s.dataPaused(wire, decode[pausedRequest](params))
			case name == "targetCrashed": // it has stopped, as an idle one does
				s.abandon(func(r *request) bool { return r.tab == nil && r.loader == wire })
			case name == "targetReloadedAfterCrash":
				ws.release(wire)
			}
		})
	})
	s.conn.Send(wire, "Network.enable", networkOptions)
	s.conn.Send(wire, "Fetch.enable", s.pausedRequests(event.TargetInfo.Type))
	ws.release(wire)
}

func (ws *workers) release(wire string) {
	ws.fenceWorker(wire)
	ws.session.conn.Send(wire, "Runtime.runIfWaitingForDebugger", nil)
}

// fenceWorker has a service worker that is out of scope leave navigations to the network, where the fence stops them.
func (ws *workers) fenceWorker(wire string) {
	s, info := ws.session, ws.running[wire]
	if info.Type == serviceWorker && !s.browser.borrowed {
		outside := s.allows != nil && !s.allows(info.URL)
		s.conn.Send(wire, "Runtime.evaluate", cdp.Params{"expression": fmt.Sprintf("(%s)(%q, %t)", pagescript.WorkerFence, channel, outside)})
	}
}

// fenceWorkers follows a change of the scope.
func (ws *workers) fenceWorkers() {
	for wire := range ws.running {
		ws.fenceWorker(wire)
	}
}

// bypassWorkers is the fence in a person's own browser, whose other tabs need their service workers as they are:
// a tab skips them all, unless its page has one of its own.
func (ws *workers) bypassWorkers(t *tab, bypass bool) {
	if ws.session.browser.borrowed {
		ws.setBypass(t, bypass)
	}
}

func (ws *workers) setBypass(t *tab, bypass bool) {
	ws.session.conn.Send(t.wire, "Network.setBypassServiceWorker", cdp.Params{"bypass": bypass})
}

func (ws *workers) hasOwnWorker(t *tab) bool {
	return slices.ContainsFunc(t.helpers, func(wire string) bool {
		return ws.running[wire].Type == serviceWorker && originOf(ws.running[wire].URL) == originOf(t.main().url)
	})
}

func (ws *workers) forgetWorker(wire string) {
	s := ws.session
	delete(ws.running, wire)
	delete(s.announced, wire)
	s.conn.Forget(wire)
	s.abandon(func(r *request) bool { return r.tab == nil && r.loader == wire })
}

// worksAlone reports whether a request is a worker's, and neither a message nor a request of the step led to it.
func (ws *workers) worksAlone(wire string, r *request) bool {
	s := ws.session
	info, isWorker := ws.running[wire]
	if r.tab == nil {
		r.loader = wire
	}
	if !isWorker {
		return false
	}
	if info.Type != serviceWorker {
		return writing(r.method) && ws.handed != s.step
	}
	// It may pass on a page's request as it is, or send another in its place.
	alone := ws.handed != s.step
	for _, w := range slices.Backward(s.writes) {
		if w.URL == r.url && !w.relayed && (w.Pending || w.Source != ui.FromAction) {
			return w.Source != ui.FromAction
		}
		alone = alone && w.Step != s.step
	}
	return alone
}
