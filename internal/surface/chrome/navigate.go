package chrome

import (
	"context"
	"time"

	"github.com/errand-gui/errand/internal/cdp"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/ui"
)

// A navigator takes the current tab to an address.
type navigator struct {
	session *Session
	loads   int64
	// logins has what addresses have carried for HTTP authentication, by origin.
	logins map[string]*login
}

// Navigate implements ui.Navigator.
func (nav *navigator) Navigate(ctx context.Context, op contract.Op, url string) error {
	s := nav.session
	var err error
	s.locked(func() { err, s.moving, url = s.mayWork(), true, nav.takeLogin(url) })
	if err != nil {
		return err
	}
	method, params := "Page.navigate", cdp.Params{"url": url}
	switch op {
	case contract.CloseTab:
		return nav.closeTab(ctx)
	case contract.NewTab:
		err = s.newTab(ctx)
	case contract.Reload:
		method, params = "Page.reload", nil
		err = nav.mayRepeat()
	case contract.Back, contract.Forward:
		method = "Page.navigateToHistoryEntry"
		params, err = nav.historyEntry(ctx, op)
	}
	if err != nil {
		return err
	}
	s.locked(func() {
		if err = s.lost(); err != nil {
			return
		}
		t := s.current
		// A move within the document is the page's own work, and is waited for as such.
		if doc := t.main().doc; doc != nil && t.load.Serial > 0 && t.main().loader == "" {
			doc.send("beginAction", nil)
		}
		nav.navigateFrame(t, t.id, method, params)
	})
	return err
}

// navigateFrame starts a navigation, whose end is told by events, unless the browser refuses it outright.
func (nav *navigator) navigateFrame(t *tab, frame, method string, params cdp.Params) {
	s := nav.session
	f := t.frame(frame)
	// It counts as under way until the browser says otherwise, however long a leave-page dialog takes.
	f.asked = time.Now().Add(time.Hour)
	serial := t.load.Serial
	if nav.session.bypassWorkers(t, false); s.released != nil && writing(s.released.Method) {
		s.setBypass(t, true) // a form is released as a GET, and only the fence makes it a form again
	}
	call := s.conn.Send(t.wire, method, params)
	go func() {
		<-call.Done
		var reply struct{ ErrorText string }
		if err := call.Decode(&reply); err != nil {
			reply.ErrorText = err.Error()
		}
		s.locked(func() {
			if f.asked.After(time.Now()) {
				f.asked = time.Now()
				if reply.ErrorText != "" && t.load.Serial == serial {
					f.asked = time.Time{}
					t.gaveUp(f, reply.ErrorText)
				}
			}
			s.wake()
		})
	}()
}

// mayRepeat refuses to reload the answer to a form, which would send the form again.
func (nav *navigator) mayRepeat() error {
	if nav.Load().Posted {
		return &ui.NotReady{Why: "the page is the answer to a form, and reloading would send that form again; use goto instead"}
	}
	return nil
}

func (nav *navigator) historyEntry(ctx context.Context, op contract.Op) (cdp.Params, error) {
	var history struct {
		CurrentIndex int
		Entries      []struct {
			ID  int
			URL string
		}
	}
	if err := nav.session.do(ctx, "Page.getNavigationHistory", nil, &history); err != nil {
		return nil, err
	}
	at := history.CurrentIndex + 1
	if op == contract.Back {
		at -= 2
	}
	if at < 0 || at >= len(history.Entries) || (at == 0 && history.Entries[0].URL == "about:blank") {
		return nil, &ui.NotReady{Why: "there is no page to go " + string(op) + " to"}
	}
	return cdp.Params{"entryId": history.Entries[at].ID}, nil
}

func (nav *navigator) closeTab(ctx context.Context) error {
	s := nav.session
	var t *tab
	var err error
	s.locked(func() {
		switch t = s.current; {
		case len(s.tabs) == 1:
			err = &ui.NotReady{Why: "this is the task's only tab"}
		case t.given:
			err = &ui.NotReady{Why: "this tab is the user's own"}
		default:
			s.conn.Send(t.wire, "Page.close", nil) // asks the page first, as a person's click would
		}
	})
	if err != nil {
		return err
	}
	waited := s.until(ctx, func() bool {
		err = s.trouble()
		return err != nil || s.tabByID(t.id) == nil
	})
	if waited != nil && ctx.Err() != nil {
		return &ui.NotReady{Why: "the tab did not close"}
	}
	return err
}

// Load implements ui.Navigator.
func (nav *navigator) Load() (load ui.Load) {
	s := nav.session
	s.locked(func() {
		if s.current != nil {
			load = s.current.load
			load.Pending = nav.loading()
		}
	})
	return load
}

// popupGrace is how long a tab that a page asked for may take to appear; the browser may have blocked it.
const popupGrace = 2 * time.Second

func (nav *navigator) loading() bool {
	return nav.session.current.main().navigating() || time.Since(nav.session.popup.asked) < popupGrace
}

// StopLoading implements ui.Navigator.
func (nav *navigator) StopLoading(ctx context.Context) {
	s := nav.session
	_ = s.do(ctx, "Page.stopLoading", nil, nil) // the caller is already reporting a failure
	_ = s.until(ctx, func() bool { return s.current == nil || s.current.main().loader == "" })
}
