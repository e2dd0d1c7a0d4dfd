package chrome

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/cdp"
)

// storage saves and restores what keeps a person signed in.
type storage struct {
	session *Session
	visited map[string]bool // origins since the state was last saved
}

// State is what keeps a person signed in: cookies, and each origin's local
// storage and small databases. Nothing else of a profile is kept.
type State struct {
	Cookies []map[string]any           `json:"cookies"`
	Origins map[string]json.RawMessage `json:"origins"`
}

// A Depth is how much of the state is read anew.
type Depth int

// The depths, quickest first.
const (
	Cookies     Depth = iota
	OpenPages         // and the storage of the origins on show
	EveryOrigin       // and that of those since left, for which a tab is opened
)

// Save brings the state up to date. It reads nothing from a person's own browser.
func (st *storage) Save(ctx context.Context, state *State, depth Depth) error {
	s := st.session
	if s.browser.borrowed {
		return nil
	}
	var jar struct{ Cookies []map[string]any }
	if err := s.conn.Do(ctx, "", "Storage.getCookies", cdp.Params{"browserContextId": s.context}, &jar); err != nil {
		return err
	}
	if state.Cookies = jar.Cookies; depth == Cookies {
		return nil
	}
	if state.Origins == nil {
		state.Origins = map[string]json.RawMessage{}
	}
	open := map[string]*document{}
	var closed []string
	s.locked(func() {
		for _, t := range s.tabs {
			if f := t.main(); f.doc != nil && f.doc.interrupted() == nil && t.load.Failure == "" {
				open[originOf(f.url)], st.visited[originOf(f.url)] = f.doc, true
			}
		}
		for origin, changed := range st.visited {
			if changed && open[origin] == nil && strings.HasPrefix(origin, "http") {
				closed = append(closed, origin)
			}
		}
	})
	save := func(origin string, doc *document) error {
		var stored json.RawMessage
		err := doc.call(ctx, "saveStorage", nil, &stored)
		if err == nil {
			state.Origins[origin] = stored
		}
		return err
	}
	var errs []error
	for origin, doc := range open {
		if strings.HasPrefix(origin, "http") {
			errs = append(errs, save(origin, doc))
		}
	}
	if depth == EveryOrigin {
		errs = append(errs, st.visit(ctx, closed, func(origin string, doc *document) error {
			err := save(origin, doc)
			s.locked(func() { st.visited[origin] = err != nil })
			return err
		}))
	}
	return errors.Join(errs...)
}

// Restore puts saved state into a new session.
func (st *storage) Restore(ctx context.Context, state *State) error {
	s := st.session
	var cookies []map[string]any
	for _, saved := range state.Cookies {
		cookie := maps.Clone(saved)
		if cookie["session"] == true {
			delete(cookie, "expires")
		}
		cookies = append(cookies, cookie)
	}
	if len(cookies) > 0 {
		if err := s.conn.Do(ctx, "", "Storage.setCookies", cdp.Params{"browserContextId": s.context, "cookies": cookies}, nil); err != nil {
			return err
		}
	}
	origins := slices.DeleteFunc(slices.Sorted(maps.Keys(state.Origins)), func(origin string) bool { return string(state.Origins[origin]) == "{}" })
	err := st.visit(ctx, origins, func(origin string, doc *document) error {
		return doc.call(ctx, "restoreStorage", state.Origins[origin], nil)
	})
	s.locked(func() { clear(st.visited) })
	return err
}

// visit shows each origin in a tab of its own, as an empty page that no server is asked for.
func (st *storage) visit(ctx context.Context, origins []string, work func(origin string, doc *document) error) error {
	s := st.session
	if len(origins) == 0 {
		return nil
	}
	var before *tab
	var saved fence
	var open *dialog
	s.locked(func() {
		before, saved, open = s.current, s.fence, s.dialog
		s.fence, s.dialog = fence{allows: saved.allows, moving: true}, nil
	})
	var t *tab
	err := s.newTab(ctx)
	s.locked(func() { t, s.standIn = s.current, err == nil })
	defer s.locked(func() {
		if t != before && t != nil {
			s.conn.Send("", "Target.closeTarget", cdp.Params{"targetId": t.id})
			s.dropTab(t)
		}
		if s.fence, s.dialog = saved, open; slices.Contains(s.tabs, before) {
			s.current = before
		}
	})
	if err == nil {
		err = s.do(ctx, "Network.setBypassServiceWorker", cdp.Params{"bypass": true}, nil)
	}
	for _, origin := range origins {
		if err != nil {
			break
		}
		var doc *document
		s.locked(func() { s.navigateFrame(t, t.id, "Page.navigate", cdp.Params{"url": origin + "/"}) })
		err = s.until(ctx, func() bool {
			doc = t.main().doc
			return doc != nil && !t.main().navigating()
		})
		if err == nil {
			err = work(origin, doc)
		}
	}
	return err
}
