package service

import (
	"context"
	"os"
	"sync"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/surface/chrome"
)

// browsers keeps one browser warm for each way of launching or attaching to one.
type browsers struct {
	mu      sync.Mutex
	scratch string
	slots   map[string]*slot
	closed  bool
}

type slot struct {
	turn    sync.Mutex // held while its browser starts, or its spare is made
	browser *chrome.Browser
	// spare is a private context made ahead of time.
	spare *chrome.Session
}

func newBrowsers(scratch string) *browsers {
	return &browsers{scratch: scratch, slots: map[string]*slot{}}
}

func (b *browsers) folder() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.scratch
}

// move is for a scratch folder that has gone, with the profiles in it. The browsers keep their pages, and get no new ones.
func (b *browsers) move(scratch string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	slots := map[string]*slot{}
	for key, s := range b.slots {
		slots[b.scratch+" "+key] = s
	}
	b.scratch, b.slots = scratch, slots
}

// A recipe is how to get the browser that a call asks for.
type recipe struct {
	key   string
	start func(ctx context.Context) (*chrome.Browser, error)
}

// launchTime allows for a machine that is busy with other work.
const launchTime = 2 * time.Minute

// recipeFor checks that such a browser can be had, without starting it.
func (b *browsers) recipeFor(options api.Options, caller api.Caller) (recipe, error) {
	if options.CDP != "" {
		return recipe{"cdp " + options.CDP, func(ctx context.Context) (*chrome.Browser, error) {
			return chrome.Attach(ctx, options.CDP, caller.Getenv, b.folder())
		}}, nil
	}
	path, err := chrome.Find(caller.Getenv, false)
	if options.Headed {
		path, err = chrome.FindVisible(caller.Getenv)
	}
	if err != nil {
		return recipe{}, err
	}
	key := path
	variables := []string{"http_proxy", "https_proxy", "all_proxy", "no_proxy", "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "TZ"}
	if options.Headed {
		key, variables = key+" headed", append(variables, "DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY")
	}
	for _, name := range variables {
		key += " " + caller.Getenv(name)
	}
	return recipe{key, func(ctx context.Context) (*chrome.Browser, error) {
		ctx, cancel := context.WithTimeout(ctx, launchTime)
		defer cancel()
		return chrome.Launch(ctx, chrome.Options{Path: path, Headed: options.Headed, Env: api.Ambient(caller.Env), Scratch: b.folder()})
	}}, nil
}

// with runs work on the recipe's browser, starting one if none is alive.
func (b *browsers) with(ctx context.Context, r recipe, work func(*slot)) error {
	b.mu.Lock()
	if b.slots[r.key] == nil {
		b.slots[r.key] = &slot{}
	}
	s := b.slots[r.key]
	b.mu.Unlock()

	s.turn.Lock()
	defer s.turn.Unlock()
	if s.browser == nil || !s.browser.Alive() {
		started, err := r.start(ctx)
		if err != nil {
			return err
		}
		b.mu.Lock()
		s.browser, s.spare = started, nil
		closed := b.closed
		b.mu.Unlock()
		if closed {
			started.Close()
			return errClosing
		}
	}
	work(s)
	return nil
}

func (b *browsers) get(ctx context.Context, r recipe) (browser *chrome.Browser, err error) {
	err = b.with(ctx, r, func(s *slot) { browser = s.browser })
	return browser, err
}

// open returns a new session, which nothing has used.
func (b *browsers) open(ctx context.Context, r recipe) (*chrome.Session, error) {
	ctx, cancel := context.WithTimeout(ctx, launchTime)
	defer cancel()
	for retried := false; ; retried = true {
		var browser *chrome.Browser
		var page *chrome.Session
		if err := b.with(ctx, r, func(s *slot) { browser, page, s.spare = s.browser, s.spare, nil }); err != nil {
			return nil, err
		}
		if page != nil && page.Alive() {
			return page, nil
		} else if page != nil {
			page.Close(false)
		}
		// A browser that died a moment ago is only now found out.
		if page, err := browser.Open(ctx); err == nil || browser.Alive() || retried {
			return page, err
		}
	}
}

// prepare makes a session for the next task, if the browser is still there.
func (b *browsers) prepare(ctx context.Context, r recipe) {
	ctx, cancel := context.WithTimeout(ctx, launchTime)
	defer cancel()
	r.start = func(context.Context) (*chrome.Browser, error) { return nil, errClosing }
	_ = b.with(ctx, r, func(s *slot) { // without a spare, the next task makes its own
		if s.spare != nil {
			return
		}
		if s.spare, _ = s.browser.Open(ctx); s.spare != nil {
			s.spare.ExpectWrites()
		}
	})
}

func (b *browsers) all() (running []*chrome.Browser) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, s := range b.slots {
		if s.browser != nil {
			running = append(running, s.browser)
		}
	}
	return running
}

func (b *browsers) pids() []int {
	pids := []int{}
	for _, browser := range b.all() {
		if browser.Alive() && browser.PID() != 0 {
			pids = append(pids, browser.PID())
		}
	}
	return pids
}

func (b *browsers) close() {
	b.mu.Lock()
	b.closed = true
	b.mu.Unlock()
	for _, browser := range b.all() {
		browser.Close()
	}
	_ = os.RemoveAll(b.folder())
}
