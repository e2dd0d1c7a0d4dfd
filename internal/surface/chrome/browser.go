// Package chrome is the surface for Chrome, Chromium and Edge, over the DevTools protocol.
//
// [Launch] or [Attach] gives a [Browser], and [Browser.Open] a [Session]: the
// tabs of one task, which is the [ui.Surface]. Events change a session's state
// under one lock, and whoever waits is woken; nothing here polls the browser.
package chrome

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/errand-gui/errand/internal/cdp"
	"github.com/errand-gui/errand/internal/pagescript"
)

// channel is one per process, so that a tab that is attached twice is not wrapped twice.
var channel = "x" + rand.Text()[:10]

var scripts = sync.OnceValues(func() (isolated, main string) {
	return pagescript.Isolated(channel), pagescript.Main(channel)
})

// A Browser is one running browser.
type Browser struct {
	conn     *cdp.Conn
	folder   string
	pid      int
	visible  bool // a person can see and use its windows
	borrowed bool // it is a person's own
	remote   bool // it may be on another machine, with another clock
	gone     chan struct{}
	// root is where the files that it sees are, if they are not errand's.
	root func() string

	// mu guards the state of the browser and of all its sessions.
	mu       sync.Mutex
	sessions map[*Session]bool
	tabs     map[string]*tab // by protocol session
	proxies  map[string]*login
	hidden   map[string]bool // pages of the browser's own that are being attached
	epoch    float64         // the least difference seen between the wall clock and its own, in seconds
	serial   int64           // of the latest document
}

type targetInfo struct {
	TargetID, Type, URL, Title, OpenerID, BrowserContextID, ParentFrameID string
}

type attachment struct {
	SessionID          string
	TargetInfo         targetInfo
	WaitingForDebugger bool
}

func newBrowser(conn *cdp.Conn, folder string) *Browser {
	b := &Browser{conn: conn, folder: folder, gone: make(chan struct{}), sessions: map[*Session]bool{}, tabs: map[string]*tab{}, hidden: map[string]bool{}}
	b.root = sync.OnceValue(b.ownRoot)
	conn.Handle("", b.handle)
	return b
}

// autoAttach holds each new target of those types until it has been set up.
func autoAttach(on bool, types ...string) cdp.Params {
	params := cdp.Params{"autoAttach": on, "waitForDebuggerOnStart": on, "flatten": true}
	var filter []cdp.Params
	for _, kind := range types {
		filter = append(filter, cdp.Params{"type": kind})
		params["filter"] = filter
	}
	return params
}

// PID is the process of a launched browser, or zero.
func (b *Browser) PID() int { return b.pid }

// Alive reports whether the browser is still connected.
func (b *Browser) Alive() bool {
	select {
	case <-b.conn.Closed():
		return false
	default:
		return true
	}
}

// Close ends a launched browser, or lets go of an attached one.
func (b *Browser) Close() {
	if b.Alive() {
		b.removeFolder(b.folder) // its own view of the files ends with it
	}
	b.conn.Close()
	<-b.gone
}

func (b *Browser) finish() {
	b.mu.Lock()
	for s := range b.sessions {
		s.wake()
	}
	b.mu.Unlock()
	// A helper that is still dying may write one more file.
	for range 20 {
		if os.RemoveAll(b.folder) == nil {
			break
		}
		time.Sleep(25 * time.Millisecond)
	}
	close(b.gone)
}

func (b *Browser) targets(ctx context.Context) ([]targetInfo, error) {
	var reply struct{ TargetInfos []targetInfo }
	err := b.conn.Do(ctx, "", "Target.getTargets", nil, &reply)
	return reply.TargetInfos, err
}

// decode reads an event. One that does not parse is treated as empty, which every handler ignores.
func decode[T any](params json.RawMessage) (event T) {
	_ = json.Unmarshal(params, &event)
	return event
}

func (b *Browser) handle(method string, params json.RawMessage) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch method {
	case "Target.attachedToTarget":
		b.attached(decode[attachment](params))
	case "Target.detachedFromTarget":
		wire := decode[attachment](params).SessionID
		if t := b.tabs[wire]; t != nil {
			t.session.dropTab(t)
		}
		for s := range b.sessions {
			s.forgetWorker(wire)
		}
	case "Browser.downloadWillBegin", "Browser.downloadProgress":
		for s := range b.sessions {
			s.downloadEvent(method, decode[downloadEvent](params))
		}
	}
}

// attached gives a new tab or worker to the session that it belongs to, or lets go of it untouched.
func (b *Browser) attached(event attachment) {
	info := event.TargetInfo
	if b.hidden[info.TargetID] {
		return
	}
	for s := range b.sessions {
		if strings.HasSuffix(info.Type, "worker") && !b.borrowed && s.context == info.BrowserContextID {
			s.share(event)
			return
		}
		opener := s.tabByID(info.OpenerID)
		_, claimed := s.claimed[info.TargetID]
		if s.tabByID(info.TargetID) == nil && (claimed || opener != nil || (!b.borrowed && s.context == info.BrowserContextID)) {
			s.addTab(event, opener)
			return
		}
	}
	b.conn.Send(event.SessionID, "Runtime.runIfWaitingForDebugger", nil)
	b.conn.Send("", "Target.detachFromTarget", cdp.Params{"sessionId": event.SessionID})
}
