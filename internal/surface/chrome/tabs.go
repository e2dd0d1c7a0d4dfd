package chrome

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/errand-gui/errand/internal/cdp"
	"github.com/errand-gui/errand/internal/ui"
)

// A tabSet opens, finds and drops a session's tabs.
type tabSet struct {
	session       *Session
	tabs          []*tab
	current       *tab
	claimed       map[string]bool // tabs on their way in; true for one that a person gave
	width, height int
	popup         popup
	lastPopup     string // it may have closed by the time its download is announced
}

// A popup is a tab that a page has asked for, and that has not been attached yet.
type popup struct {
	asked time.Time
	url   string
}

func (ts *tabSet) tabByID(id string) *tab {
	for _, t := range ts.tabs {
		if t.id == id {
			return t
		}
	}
	return nil
}

func (ts *tabSet) addTab(event attachment, opener *tab) {
	s := ts.session
	info := event.TargetInfo
	t := &tab{session: s, id: info.TargetID, wire: event.SessionID, opener: opener, frames: map[string]*frame{}, given: ts.claimed[info.TargetID]}
	delete(ts.claimed, t.id)
	ts.tabs = append(ts.tabs, t)
	s.browser.tabs[t.wire] = t
	if t.given {
		t.main().url, t.load.URL = info.URL, info.URL
	}
	if opener != nil {
		if opener == ts.current {
			ts.current = t
		}
		if t.blank = ts.popup.url != "" && ts.popup.url != "about:blank"; t.blank {
			t.main().asked = time.Now()
		}
		ts.popup, ts.lastPopup = popup{}, t.id
	}
	t.setUp(t.wire, "page")
	s.wake()
}

func (ts *tabSet) metrics() cdp.Params {
	return cdp.Params{
		"width": ts.width, "height": ts.height, "screenWidth": ts.width, "screenHeight": ts.height,
		"deviceScaleFactor": max(1, ts.session.settings.Device.Scale), "mobile": ts.session.mobile(),
	}
}

// dropTab forgets a tab that has closed. Its opener, or else the latest tab, takes its place.
func (ts *tabSet) dropTab(t *tab) {
	s := ts.session
	ts.tabs = slices.DeleteFunc(ts.tabs, func(other *tab) bool { return other == t })
	delete(s.browser.tabs, t.wire)
	for _, wire := range append(t.helpers, t.wire) {
		s.forgetWorker(wire)
	}
	s.abandon(func(r *request) bool { return r.tab == t })
	if s.dialog != nil && s.dialog.tab == t {
		s.dialog = nil
	}
	if ts.current == t {
		ts.current = nil
		if slices.Contains(ts.tabs, t.opener) {
			ts.current = t.opener
		} else if len(ts.tabs) > 0 {
			ts.current = ts.tabs[len(ts.tabs)-1]
		}
	}
	s.wake()
}

func (ts *tabSet) newTab(ctx context.Context) error {
	s := ts.session
	params := cdp.Params{"url": "about:blank"}
	if s.context != "" {
		params["browserContextId"] = s.context
	}
	if s.browser.visible && s.context != "" && ts.Place() == "" {
		params["newWindow"], params["width"], params["height"] = true, 1296, 860
	}
	var reply struct{ TargetID string }
	if err := s.conn.Do(ctx, "", "Target.createTarget", params, &reply); err != nil {
		return err
	}
	return ts.adopt(ctx, reply.TargetID, false)
}

// adopt makes a tab the current one, once it is attached.
func (ts *tabSet) adopt(ctx context.Context, id string, given bool) error {
	s := ts.session
	if s.browser.borrowed {
		s.locked(func() { ts.claimed[id] = given })
		if err := s.conn.Do(ctx, "", "Target.attachToTarget", cdp.Params{"targetId": id, "flatten": true}, nil); err != nil {
			return err
		}
	}
	var t *tab
	err := s.until(ctx, func() bool {
		if t = ts.tabByID(id); t != nil {
			if t.opener == nil && t != ts.current {
				t.opener = ts.current
			}
			ts.current = t
		}
		return t != nil && t.ready
	})
	if err != nil || !given {
		return err
	}
	return s.do(ctx, "Page.bringToFront", nil, nil)
}

// Tabs implements ui.Navigator.
func (ts *tabSet) Tabs(ctx context.Context) ([]ui.Tab, error) {
	targets, err := ts.session.browser.targets(ctx)
	var tabs []ui.Tab
	ts.session.locked(func() {
		for _, t := range ts.tabs {
			if at := slices.IndexFunc(targets, func(info targetInfo) bool { return info.TargetID == t.id }); at >= 0 {
				tabs = append(tabs, ui.Tab{ID: t.id, URL: targets[at].URL, Title: strings.TrimSpace(targets[at].Title), Current: t == ts.current})
			}
		}
	})
	return tabs, err
}

// SwitchTab implements ui.Navigator.
func (ts *tabSet) SwitchTab(ctx context.Context, id string) error {
	var t *tab
	ts.session.locked(func() {
		if t = ts.tabByID(id); t != nil {
			ts.current = t
		}
	})
	if t == nil {
		return &ui.NotReady{Why: "closed", Stale: true}
	}
	return ts.session.do(ctx, "Page.bringToFront", nil, nil)
}

// Resize implements ui.Navigator.
func (ts *tabSet) Resize(ctx context.Context, width, height int) error {
	s := ts.session
	var mobile bool // a phone lays a page out as wide as that asks
	s.locked(func() { ts.width, ts.height, mobile = width, height, s.mobile() })
	if err := s.do(ctx, "Emulation.setDeviceMetricsOverride", ts.metrics(), nil); err != nil {
		return err
	}
	var size struct{ Width, Height int }
	for range 30 {
		if err := s.callTop(ctx, "nextFrame", nil, nil); err != nil {
			return err
		}
		if err := s.callTop(ctx, "size", nil, &size); err != nil || mobile || (size.Width == width && size.Height == height) {
			return err
		}
	}
	return &ui.NotReady{Why: "not taking that size"}
}

func (ts *tabSet) hasFrame(id string) bool {
	for _, t := range ts.tabs {
		if t.frames[id] != nil {
			return true
		}
	}
	return id == ts.lastPopup
}

// Place names the current tab, so that Claim can find it again.
func (ts *tabSet) Place() (id string) {
	ts.session.locked(func() {
		if ts.current != nil {
			id = ts.current.id
		}
	})
	return id
}
