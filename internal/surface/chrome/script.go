package chrome

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/errand-gui/errand/internal/cdp"
	"github.com/errand-gui/errand/internal/ui"
)

// scriptState is what a session keeps for the REPL. It is nil until a script uses the session.
type scriptState struct {
	lastNumber int
	front      *tab
	// parked are dialogs of other tabs than the one in use; the session itself holds only one.
	parked []*dialog
}

// tabScript is what a tab keeps for the REPL.
type tabScript struct {
	number      int // its id in scripts; zero until one has seen it
	lastRequest time.Time
	tap         *tap
	// listed are the elements of the last get_visible_dom, whose ids are places in it.
	listed []ui.ID
}

// A Loan is a session in a script's hands, for one call. Its methods never wait
// for the page to become ready: they return *ui.NotReady, and the caller tries again.
type Loan struct {
	*Session
	protocol
	tab *tab
	// Changed is closed when something may have changed since the loan began.
	Changed <-chan struct{}

	before    fence
	home      *tab
	pinned    bool
	hasActed  bool
	selecting bool
}

// Lend starts a loan, under the given fence. A pinned session is a stopped task's: it stays on that task's tab.
func (s *Session) Lend(allows func(url string) bool, pinned bool) *Loan {
	l := &Loan{Session: s, pinned: pinned}
	l.protocol = protocol{l}
	s.locked(func() {
		if s.script == nil {
			s.script = &scriptState{}
			if s.context != "" { // a page's Copy button works in an ordinary browser
				s.conn.Send("", "Browser.setPermission", cdp.Params{"permission": cdp.Params{"name": "clipboard-write"}, "setting": "granted", "browserContextId": s.context})
			}
		}
		if !s.scripted && !pinned {
			s.beforeWrite, s.stopped = nil, nil
		}
		l.before, l.home, l.Changed = s.fence, s.current, s.changed
		if !s.scripted {
			s.stopped = nil // the task's own stop, which it gets back unless the script acts
		}
		s.allows, s.person, s.scripted = allows, false, true
		s.fenceWorkers()
	})
	return l
}

// Return ends the loan. A task's page that was only read is as the task left it.
func (l *Loan) Return() {
	l.locked(func() {
		if l.pinned && !l.hasActed && !l.before.scripted {
			l.fence = l.before
			l.fenceWorkers()
		}
		opened := l.current != l.tab && l.tab == l.home
		if !opened && (l.pinned || !l.selecting) && slices.Contains(l.tabs, l.home) {
			l.current = l.home
		}
		l.holdDialogOf(l.current)
	})
}

// Acting is called before anything that may change a page.
func (l *Loan) Acting() {
	l.locked(func() {
		l.hasActed, l.answer, l.moving, l.fresh = true, nil, false, "-"
		if l.tab != nil && l.script.front != l.tab && len(l.tabs) > 1 {
			l.conn.Send(l.tab.wire, "Page.bringToFront", nil)
		}
		l.script.front = l.tab
	})
}

// AtHome runs f with the session on the tab that it was on when the loan began.
func (l *Loan) AtHome(f func()) {
	l.locked(func() { l.current = l.home })
	defer l.locked(func() { l.current = l.tab })
	f()
}

// Visible reports whether the browser has windows that a person can see.
func (b *Browser) Visible() bool { return b.visible }

// Borrowed reports whether the browser is a person's own.
func (b *Browser) Borrowed() bool { return b.borrowed }

// holdDialogOf makes a tab's dialog, if it has one, the session's.
func (s *Session) holdDialogOf(t *tab) {
	if s.dialog != nil && s.dialog.tab != t {
		s.script.parked, s.dialog = append(s.script.parked, s.dialog), nil
	}
	if at := slices.IndexFunc(s.script.parked, func(d *dialog) bool { return d.tab == t }); at >= 0 && s.dialog == nil {
		s.dialog = s.script.parked[at]
		s.script.parked = slices.Delete(s.script.parked, at, at+1)
	}
}

// isSpare tells the blank tab that a session cannot be without. Scripts do not see it.
func (t *tab) isSpare() bool {
	return t.script.number == 0 && t.opener == nil && !t.given && (t.main().url == "" || t.main().url == "about:blank")
}

func (t *tab) scriptID() string {
	if t.script.number == 0 {
		t.session.script.lastNumber++
		t.script.number = t.session.script.lastNumber
	}
	return strconv.Itoa(t.script.number)
}

// List returns the tabs, with their ids in scripts.
func (l *Loan) List(ctx context.Context) ([]ui.Tab, error) {
	all, err := l.Tabs(ctx)
	tabs := []ui.Tab{}
	l.locked(func() {
		for _, each := range all {
			if t := l.tabByID(each.ID); t != nil && !t.isSpare() {
				each.ID = t.scriptID()
				tabs = append(tabs, each)
			}
		}
	})
	return tabs, err
}

// Use turns the loan to the tab with that id. It reports, once, a request that the fence has stopped.
func (l *Loan) Use(id string) (err error) {
	l.locked(func() {
		at := slices.IndexFunc(l.tabs, func(t *tab) bool { return t.script.number != 0 && t.scriptID() == id })
		if at < 0 {
			err = fmt.Errorf("there is no tab %q; it may have been closed, and tabs.list() shows the open ones", id)
			return
		}
		l.tab, l.current = l.tabs[at], l.tabs[at]
		l.holdDialogOf(l.tab)
	})
	if err != nil {
		return err
	}
	return l.Stopped()
}

// Stopped returns, once, the request that the fence has stopped.
func (l *Loan) Stopped() (err error) {
	l.locked(func() {
		if l.stopped != nil {
			err, l.stopped = &ui.OutOfScope{URL: l.stopped.URL}, nil
		}
	})
	return err
}

// Select makes the tab in use the session's current one.
func (l *Loan) Select() { l.selecting = true }

// NewTab opens and selects a tab. It takes the given id if that is not empty.
func (l *Loan) NewTab(ctx context.Context, wanted string) (id string, err error) {
	var spare *tab
	l.locked(func() {
		if at := slices.IndexFunc(l.tabs, (*tab).isSpare); at >= 0 && !l.pinned {
			spare, l.current = l.tabs[at], l.tabs[at]
		}
	})
	if spare == nil {
		if err := l.newTab(ctx); err != nil {
			return "", err
		}
	}
	l.locked(func() {
		l.tab, l.selecting = l.current, true
		l.tab.script.number, _ = strconv.Atoi(wanted) // zero has it numbered below
		l.script.lastNumber = max(l.script.lastNumber, l.tab.script.number)
		id = l.tab.scriptID()
	})
	return id, nil
}

// CloseTab closes the tab in use, without asking its page.
func (l *Loan) CloseTab(ctx context.Context) (err error) {
	var last bool
	l.locked(func() {
		if last = len(l.tabs) == 1; l.tab.given {
			err = errors.New("this tab is the user's own, so it stays open")
		}
	})
	if err == nil && last {
		err = l.newTab(ctx)
		l.locked(func() { l.current.opener = nil })
	}
	if err == nil {
		err = l.conn.Do(ctx, "", "Target.closeTarget", cdp.Params{"targetId": l.tab.id}, nil)
	}
	if err != nil {
		return err
	}
	return l.until(ctx, func() bool { return l.tabByID(l.tab.id) == nil })
}

// Dialog returns the kind and the text of the tab's open dialog, or nil.
func (l *Loan) Dialog() (open *ui.DialogOpen) {
	l.locked(func() {
		if l.dialog != nil {
			open = &ui.DialogOpen{Kind: l.dialog.Type, Text: l.dialog.Message}
		}
	})
	return open
}

// A Readiness is how far a tab has loaded.
type Readiness struct {
	ui.Load
	Title          string
	Parsed, Loaded bool
	// Idle means loaded, and no request for half a second.
	Idle bool
}

// Readiness reports on the tab's document, once it has one.
func (l *Loan) Readiness(ctx context.Context) (r Readiness, err error) {
	load := l.Load()
	if err = l.Call(ctx, "readiness", nil, &r); err != nil {
		return r, err
	}
	l.locked(func() {
		r.Load, r.Idle = load, r.Loaded && time.Since(l.tab.script.lastRequest) > 500*time.Millisecond
		r.URL = l.tab.main().url
		for _, request := range l.requests {
			r.Idle = r.Idle && (request.tab != l.tab || request.began.IsZero())
		}
	})
	return r, nil
}

// SetViewport gives every tab, now and later, that size.
func (l *Loan) SetViewport(ctx context.Context, width, height int) error {
	var tabs []*tab
	l.locked(func() { tabs, l.width, l.height = slices.Clone(l.tabs), width, height })
	for _, t := range tabs {
		l.locked(func() {
			l.current, l.tab = t, t
			l.holdDialogOf(t)
		})
		// A tab that is loading, or held by a dialog, takes the size when it next draws.
		if err := ignoreMove(l.Resize(ctx, width, height)); err != nil && !errors.As(err, new(*ui.DialogOpen)) {
			return err
		}
	}
	return nil
}

// Viewport is the size of the tabs.
func (l *Loan) Viewport() (width, height int) {
	l.locked(func() { width, height = l.width, l.height })
	return width, height
}

// ShowWindow raises or minimises the window of a browser that has one.
func (l *Loan) ShowWindow(ctx context.Context, shown bool) error {
	var window struct{ WindowID int }
	if err := l.conn.Do(ctx, "", "Browser.getWindowForTarget", cdp.Params{"targetId": l.Place()}, &window); err != nil {
		return err
	}
	state := map[bool]string{true: "normal", false: "minimized"}[shown]
	return l.conn.Do(ctx, "", "Browser.setWindowBounds", cdp.Params{"windowId": window.WindowID, "bounds": cdp.Params{"windowState": state}}, nil)
}

// Logs returns the tab's console, oldest first.
func (l *Loan) Logs() (lines []LogLine) {
	l.locked(func() { lines = slices.Clone(l.tab.console) })
	return lines
}

// Folder is a private folder that lasts as long as the session.
func (l *Loan) Folder() string { return l.folder }
