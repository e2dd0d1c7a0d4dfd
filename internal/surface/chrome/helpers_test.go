package chrome_test

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/surface/chrome"
	"github.com/errand-gui/errand/internal/testkit"
	"github.com/errand-gui/errand/internal/ui"
)

func launch(t *testing.T, path string) *chrome.Browser {
	t.Helper()
	browser, err := chrome.Launch(t.Context(), chrome.Options{Path: path, Env: os.Environ(), Scratch: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(browser.Close)
	return browser
}

// A visit is a session on a site, of which only the first origin is in scope.
type visit struct {
	*chrome.Session
	t    *testing.T
	ctx  context.Context
	site *testkit.Site
}

func open(t *testing.T, browser *chrome.Browser, pages map[string]string) *visit {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 40*time.Second)
	t.Cleanup(cancel)
	session, err := browser.Open(ctx)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { session.Close(false) })
	v := &visit{session, t, ctx, testkit.NewSite(t, pages)}
	v.allow(v.site.URL)
	return v
}

func (v *visit) must(err error) {
	v.t.Helper()
	if err != nil {
		v.t.Fatal(err)
	}
}

func (v *visit) allow(origins ...string) {
	v.must(v.Guard(v.ctx, func(url string) bool {
		return slices.ContainsFunc(origins, func(origin string) bool { return strings.HasPrefix(url, origin) })
	}, false))
}

func (v *visit) goTo(url string) {
	v.BeginStep(nil, nil)
	v.must(v.Navigate(v.ctx, contract.Goto, url))
}

func (v *visit) until(what string, q ui.Query, holds func(*ui.Snapshot) bool) *ui.Snapshot {
	v.t.Helper()
	for {
		snap, err := v.Observe(v.ctx, q)
		if err == nil && !snap.Busy.Loading && holds(snap) {
			return snap
		}
		if v.ctx.Err() != nil {
			v.t.Fatalf("gave up waiting for %s: %v\n%+v", what, err, v.Wire(0))
		}
		v.Wait(v.ctx)
	}
}

// do acts, as a step of its own, on the control with that name once it is enabled.
func (v *visit) do(name string, action ui.Action) {
	v.t.Helper()
	v.until(name, ui.Query{Names: []string{name}}, func(snap *ui.Snapshot) bool {
		at := slices.IndexFunc(snap.Nodes, func(n *ui.Node) bool { return n.Control && n.Name == name && !n.Disabled })
		if at < 0 {
			return false
		}
		v.BeginStep(nil, nil)
		action.Node = snap.Nodes[at]
		prepared, err := v.Prepare(v.ctx, action)
		if err == nil {
			_, err = prepared.Send(v.ctx)
		}
		return !errors.As(err, new(*ui.NotReady))
	})
}

func (v *visit) click(name string) { v.do(name, ui.Action{Kind: ui.Click}) }

// ended waits for a write to that path which has had its answer.
func (v *visit) ended(path string) (found ui.Write) {
	v.t.Helper()
	v.until("a write to "+path, ui.Query{}, func(snap *ui.Snapshot) bool {
		for _, w := range v.Wire(0) {
			if strings.Contains(w.URL, path) && !w.Pending {
				found = w
			}
		}
		return found.ID > 0 && !snap.Busy.Requests
	})
	return found
}
