package chrome

import (
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"github.com/errand-gui/errand/internal/cdp"
	"github.com/errand-gui/errand/internal/ui"
)

// A Session is the tabs of one task or named session. One goroutine uses it at a time.
// Its own methods lock, wait and call; each of its parts does one job.
type Session struct {
	browser *Browser
	conn    *cdp.Conn
	context string // empty in a person's own browser

	// The rest is guarded by browser.mu.
	changed chan struct{} // closed, and replaced, on every change
	notes   []string
	script  *scriptState

	tabSet
	navigator
	observer
	reader
	hands
	gate
	traffic
	ledger
	sockets
	connections
	workers
	dialogs
	files
	storage
	recorder
	faults
	emulation
	certificates
}

func newSession(b *Browser, folder string) *Session {
	s := &Session{browser: b, conn: b.conn, changed: make(chan struct{})}
	s.tabSet = tabSet{session: s, claimed: map[string]bool{}}
	s.navigator = navigator{session: s}
	s.observer = observer{session: s}
	s.reader = reader{session: s}
	s.hands = hands{session: s}
	s.gate = gate{session: s}
	s.traffic = traffic{session: s, requests: map[string]*request{}}
	s.ledger = ledger{session: s, paused: map[string]*write{}, sources: map[string]bool{}}
	s.sockets = sockets{session: s, open: map[string]*socket{}, announced: map[string]int{}}
	s.connections = connections{session: s}
	s.workers = workers{session: s, running: map[string]targetInfo{}}
	s.dialogs = dialogs{session: s}
	s.files = files{session: s, folder: folder}
	s.storage = storage{session: s, visited: map[string]bool{}}
	s.recorder = recorder{session: s}
	s.faults = faults{session: s}
	s.emulation = emulation{session: s}
	s.certificates = certificates{session: s, noted: map[string]bool{}}
	return s
}

// Open makes a session with one blank tab, in a private context; in a person's
// own browser, it is a new tab among theirs.
func (b *Browser) Open(ctx context.Context) (*Session, error) {
	return b.open(ctx, func(s *Session) error { return s.newTab(ctx) })
}

// Claim makes a session of the one tab of a person's own browser that fits.
func (b *Browser) Claim(ctx context.Context, fits func(id, url, title string) bool) (*Session, error) {
	return b.open(ctx, func(s *Session) error { return s.claim(ctx, fits) })
}

func (b *Browser) open(ctx context.Context, firstTab func(*Session) error) (*Session, error) {
	folder, err := os.MkdirTemp(b.folder, "downloads-")
	if err != nil {
		return nil, err
	}
	s := newSession(b, folder)
	if b.borrowed {
		// Only this catches a popup before its first request leaves.
		err = b.conn.Do(ctx, "", "Target.setAutoAttach", autoAttach(true, "page"), nil)
	} else {
		var reply struct{ BrowserContextID string }
		err = b.conn.Do(ctx, "", "Target.createBrowserContext", nil, &reply)
		s.context, s.width, s.height = reply.BrowserContextID, 1280, 720
		b.conn.Send("", "Browser.setDownloadBehavior", s.downloadBehavior(true))
	}
	if err == nil {
		s.locked(func() { b.sessions[s] = true })
		err = firstTab(s)
	}
	if err != nil {
		s.Close(false)
		return nil, err
	}
	return s, nil
}

// Close ends the session. In a person's own browser it closes only the tabs
// that it opened, and keeps those that were edited, or all of them with keep.
func (s *Session) Close(keep bool) {
	s.closePage(true)
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Second)
	defer cancel()
	b := s.browser
	var calls []*cdp.Call
	s.locked(func() {
		delete(b.sessions, s)
		for _, t := range slices.Clone(s.tabs) {
			switch {
			case !b.borrowed:
			case !t.blank && (keep || t.given || t.edited || s.person || s.dialog != nil):
				calls = append(calls, s.conn.Send("", "Target.detachFromTarget", cdp.Params{"sessionId": t.wire}))
			default:
				calls = append(calls, s.conn.Send("", "Target.closeTarget", cdp.Params{"targetId": t.id}))
			}
			s.dropTab(t)
		}
		for wire := range s.running {
			s.forgetWorker(wire)
		}
		if s.context != "" {
			calls = append(calls, s.conn.Send("", "Target.disposeBrowserContext", cdp.Params{"browserContextId": s.context}))
		} else if b.borrowed && len(b.sessions) == 0 {
			calls = append(calls, s.conn.Send("", "Target.setAutoAttach", autoAttach(false)))
		}
	})
	for _, call := range calls {
		_ = call.Wait(ctx, nil) // it may be gone already
	}
	b.removeFolder(s.folder)
}

// Alive reports whether the session still has a tab that can be used.
func (s *Session) Alive() (alive bool) {
	s.locked(func() { alive = s.lost() == nil })
	return alive
}

// Browser returns the browser that the session is in.
func (s *Session) Browser() *Browser { return s.browser }

func (s *Session) locked(f func()) {
	s.browser.mu.Lock()
	defer s.browser.mu.Unlock()
	f()
}

func (s *Session) wake() {
	close(s.changed)
	s.changed = make(chan struct{})
}

func (s *Session) lost() error {
	switch {
	case !s.browser.Alive():
		return &ui.Lost{Why: "the browser has closed"}
	case s.current == nil:
		return &ui.Lost{Why: "the last tab was closed"}
	case s.current.broken != "":
		return &ui.Lost{Why: s.current.broken}
	}
	return nil
}

// trouble is why nothing can be done at present, if there is a reason.
func (s *Session) trouble() error {
	if s.stopped != nil {
		return &ui.OutOfScope{URL: s.stopped.URL}
	}
	if err := s.lost(); err != nil {
		return err
	}
	if s.dialog != nil {
		return &ui.DialogOpen{Kind: s.dialog.Type, Text: s.dialog.Message}
	}
	return nil
}

// errMoved means that the document a call was meant for is being replaced.
var errMoved = errors.New("the page is navigating")

// await blocks until the call is done, or until check, which runs under the
// lock on every change, returns an error. A nil call waits for check alone.
func (s *Session) await(ctx context.Context, call *cdp.Call, result any, check func() error) error {
	var done chan struct{}
	if call != nil {
		done = call.Done
	}
	for {
		var changed chan struct{}
		var err error
		s.locked(func() { changed, err = s.changed, check() })
		select {
		case <-done:
		default:
			if err != nil {
				return err
			}
		}
		select {
		case <-done:
			if err = call.Decode(result); errors.Is(err, cdp.ErrClosed) {
				return &ui.Lost{Why: "the browser has closed"}
			}
			return err
		case <-changed:
		case <-ctx.Done():
			return s.unanswered(ctx, call != nil)
		}
	}
}

// unanswered turns a call's deadline into the verdict that the page hangs.
func (s *Session) unanswered(ctx context.Context, called bool) error {
	if called && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return &ui.Lost{Why: "the page has stopped answering"}
	}
	return ctx.Err()
}

var errReady = errors.New("ready")

// until blocks until the test, which runs under the lock, passes.
func (s *Session) until(ctx context.Context, test func() bool) error {
	err := s.await(ctx, nil, nil, func() error {
		switch {
		case test():
			return errReady
		case !s.browser.Alive():
			return s.lost()
		}
		return nil
	})
	if errors.Is(err, errReady) {
		return nil
	}
	return err
}

// do sends a command to the current tab and waits for it, unless there is trouble.
func (s *Session) do(ctx context.Context, method string, params cdp.Params, result any) error {
	var call *cdp.Call
	var err error
	s.locked(func() {
		if err = s.lost(); err == nil {
			call = s.conn.Send(s.current.wire, method, params)
		}
	})
	if err != nil {
		return err
	}
	return s.await(ctx, call, result, s.trouble)
}

// Notes implements ui.Traffic.
func (s *Session) Notes() (notes []string) {
	s.locked(func() { notes, s.notes = s.notes, nil })
	return notes
}

func (s *Session) note(text string) {
	if len(s.notes) < 20 {
		s.notes = append(s.notes, text)
	}
}

// settleFor gives an event that is on its way a moment to arrive.
func (s *Session) settleFor(ctx context.Context, limit time.Duration, test func() bool) bool {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	return s.until(ctx, test) == nil
}

// mayWork is trouble, and also what only keeps errand from starting something new.
func (s *Session) mayWork() error {
	if err := s.trouble(); err != nil {
		return err
	}
	if s.person && s.witness == nil {
		return ui.ErrTakeover
	}
	return nil
}
