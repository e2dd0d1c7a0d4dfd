package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/machine"
	"github.com/errand-gui/errand/internal/outline"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/surface/chrome"
	"github.com/errand-gui/errand/internal/ui"
)

const (
	defaultOutlineTokens = 1000
	loadTime             = 20 * time.Second
	settleTime           = 3 * time.Second
	loginSaveEvery       = 500 * time.Millisecond
)

// A visit is a look at a page outside any task.
type visit struct {
	page    *chrome.Session
	session *named
	scope   policy.Scope
	leave   func()
}

// visits answers the calls that look at a page or a window outside any task.
type visits struct{ *parts }

// begin opens the request's session, or a private page.
func (s visits) begin(ctx context.Context, request api.Look) (v visit, err error) {
	limits, err := s.capFor(request.Caller)
	if err == nil {
		err = s.checkReach(&request.Options, request.Session, limits)
	}
	var r recipe
	if err == nil {
		r, err = s.browsers.recipeFor(request.Options, request.Caller)
	}
	if err != nil {
		return v, err
	}
	v.scope = policy.Scope{Dir: request.Caller.Folder, Cap: limits}
	open := func(ctx context.Context) (*chrome.Session, error) {
		if request.Options.CDP == "" || (request.URL != "" && request.Options.Tab == "") {
			return s.browsers.open(ctx, r)
		}
		browser, err := s.browsers.get(ctx, r)
		if err != nil {
			return nil, err
		}
		return browser.Claim(ctx, tabFitting(request.Options.Tab, nil))
	}
	if request.Session == "" {
		v.page, err = open(ctx)
		v.leave = func() { v.page.Close(false) }
		return v, err
	}
	if v.session, err = s.sessions.take(ctx, request.Session, request.Options, limits); err != nil {
		return v, err
	}
	v.leave = func() { s.sessions.release(v.session) }
	if err = v.session.show(ctx, request.Options.Headed, open); err != nil {
		v.leave()
		return v, err
	}
	v.page = v.session.page
	return v, nil
}

// check is a visit's scope: nothing is entered or clicked, so only the user's cap binds it.
func (v visit) check(address string) error {
	scope := v.scope
	scope.Origins, scope.Read = policy.DefaultOrigins(address), []string{"/"}
	return scope.CheckURL(address)
}

func (v visit) navigate(ctx context.Context, address string, allows func(string) bool) error {
	address, err := policy.Resolve(v.page.Load().URL, address)
	if err == nil {
		err = v.check(address)
	}
	if err != nil {
		return err
	}
	if v.session != nil {
		if v.session.owner = ""; !v.session.borrowed {
			v.page.HandOver()
		}
	}
	v.page.BeginStep(nil, nil)
	return errors.Join(v.page.Guard(ctx, allows, false), v.page.Navigate(ctx, contract.Goto, address))
}

func (s visits) observe(ctx context.Context, request api.Look) (api.Outline, error) {
	if request.Task != "" {
		return s.observeTask(ctx, request)
	}
	if request.Window != "" {
		return s.observeWindow(ctx, request)
	}
	if request.URL == "" && request.Session == "" && request.Options.CDP == "" && request.Options.Tab == "" {
		return api.Outline{}, errors.New("give an address to observe, a session that has a page, a stopped task, or a window")
	}
	ctx, cancel := context.WithTimeout(ctx, launchTime)
	defer cancel()
	ctx, end, err := s.life.begin(ctx)
	if err != nil {
		return api.Outline{}, err
	}
	defer end()
	v, err := s.begin(ctx, request)
	if err != nil {
		return api.Outline{}, err
	}
	defer v.leave()
	allows := func(address string) bool { return v.check(address) == nil }
	if request.URL != "" {
		err = v.navigate(ctx, request.URL, allows)
	} else if v.session == nil || v.session.owner == "" {
		err = v.page.Guard(ctx, allows, false)
	}
	var snap *ui.Snapshot
	if err == nil {
		snap, err = settledPage(ctx, v.page, request.Find)
	}
	if err == nil {
		err = v.check(snap.URL)
	}
	if outside := (*ui.OutOfScope)(nil); errors.As(err, &outside) {
		err = cmp.Or(v.check(outside.URL), err)
	}
	secrets := &policy.Secrets{}
	if v.session != nil {
		secrets = &v.session.secrets
	}
	mask := secrets.Mask
	if err != nil {
		return api.Outline{}, errors.New(mask(err.Error()))
	}
	page := api.Outline{URL: outline.Clip(mask(snap.URL), 200), Title: outline.Clip(mask(snap.Title), 100)}
	if load := v.page.Load(); load.Failure != "" {
		return api.Outline{}, fmt.Errorf("%s did not load (%s); check the address, and that its server is running", cmp.Or(request.URL, page.URL), load.Failure)
	} else if load.Status >= 400 {
		page.Title = strings.TrimSpace(fmt.Sprintf("HTTP %d %s", load.Status, page.Title))
	}
	page.Lines, page.LeftOut = outline.Writer{Mask: mask}.Page(snap, cmp.Or(request.Tokens, defaultOutlineTokens), request.Find)
	page.Picture = pictureFor(ctx, request, drive.Photographer{Surface: v.page, Secrets: secrets})
	return page, nil
}

// pictureFor takes one if the look asks for it. The outline is of use without it.
func pictureFor(ctx context.Context, request api.Look, photographer drive.Photographer) (picture []byte) {
	if request.Picture {
		ctx, cancel := context.WithTimeout(ctx, loadTime)
		defer cancel()
		picture, _ = photographer.Window(ctx, "png")
	}
	return picture
}

func settledPage(ctx context.Context, page *chrome.Session, find string) (*ui.Snapshot, error) {
	ctx, cancel := context.WithTimeout(ctx, machine.Stretch(loadTime))
	defer cancel()
	for loaded := time.Now(); ; page.Wait(ctx) {
		snap, err := page.Observe(ctx, ui.Query{})
		switch {
		case ctx.Err() != nil:
			return nil, fmt.Errorf("the page did not load within %s", loadTime)
		case err != nil:
			return nil, err
		case snap.Busy.Loading:
			loaded = time.Now()
		case !snap.Busy.Any() || time.Since(loaded) > settleTime:
			q := ui.Query{Controls: true}
			if find != "" {
				q.Names = []string{find}
			}
			if snap, err = page.Observe(ctx, q); err != nil || !snap.Busy.Loading {
				return snap, err
			}
		}
	}
}

// loginSaved waits until a sign-in's session has been saved.
func (s visits) loginSaved(ctx context.Context, request api.Look) (api.None, error) {
	n, err := s.sessions.take(ctx, request.Session, api.Options{}, policy.Cap{})
	if err != nil {
		return api.None{}, err
	}
	defer s.sessions.release(n)
	return api.None{}, n.failure
}

// login shows a session's window until the person closes it or the caller hangs up.
func (s visits) login(ctx context.Context, request api.Look, tell api.Tell) (api.None, error) {
	ctx, end, err := s.life.begin(ctx)
	if err != nil {
		return api.None{}, err
	}
	defer end()
	request.Options = api.Options{Headed: true}
	v, err := s.begin(ctx, request)
	if err != nil {
		return api.None{}, err
	}
	defer v.leave()
	defer v.session.close()
	v.session.agents.Store(false)
	v.session.signedIn = time.Now()
	if err := v.navigate(ctx, request.URL, nil); err != nil {
		return api.None{}, err
	}
	tell(api.Progress{Event: &api.Event{Kind: api.EventStart}})
	for ctx.Err() == nil && v.page.Alive() {
		// No event tells of a new cookie, and a browser that is quit takes its own with it.
		moment, cancel := context.WithTimeout(ctx, loginSaveEvery)
		for moment.Err() == nil && v.page.Alive() {
			v.page.LeaveToPerson(moment)
		}
		cancel()
		_ = v.session.save(ctx, chrome.OpenPages) // a failure that lasts is reported below
	}
	v.session.failure = v.session.save(ctx, chrome.EveryOrigin)
	return api.None{}, v.session.failure
}
