// Package host is the surface of a browser that a coding agent's app provides.
//
// All that it does is a request to the gateway module, which runs in the app's
// REPL and has only that REPL's browser API. There a script may only read, and
// no request can be held back, so the surface promises less than Chrome's: see [Surface.Caveat].
package host

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/ui"
)

// A Link reaches the gateway for one stretch of work.
type Link interface {
	// Ask returns the gateway's answer. Its error is a *Failure if the host gave one.
	Ask(ctx context.Context, request any) (json.RawMessage, error)
	// Over reports whether the stretch has ended, after which nothing more is to be begun.
	Over() bool
}

// A Failure is an error that the host's API threw.
type Failure struct{ Message string }

func (f *Failure) Error() string { return f.Message }

type args = map[string]any

// A Surface is one task's tabs in the host's browser. Only one goroutine uses it at a time.
type Surface struct {
	browser
	mayHaveOpened bool

	allows  func(url string) bool
	origins []string // that allows has passed
	stopped *ui.OutOfScope

	// framesOf has, for the nodes of the latest looks, the frame elements that they are in.
	framesOf           map[ui.ID][]ui.ID
	actedAt, changedAt time.Time
	failures           int

	answer *contract.Dialog
	notes  []string
}

// A browser is the link to the host, its tabs, and the document and the requests of the current one.
type browser struct {
	link Link
	// briefed is set once the link's gateway has the page script.
	briefed bool
	tabs    []*tab
	current *tab
	// known are all the tabs that the host has listed, so that a new one can be told.
	known  map[string]bool
	listed []ui.Tab

	load     ui.Load
	document int64
	traffic
}

type tab struct {
	ID, URL string
	// Watched is set if the host shows the tab's requests.
	Watched bool
	// Own is set for a tab that the task opened.
	Own bool

	cursor     int64
	born       string // tells its document from another
	print      int64
	width      float64
	steering   bool // the latest navigation is the task's own
	travelling bool // and it is back or forward
	followed   bool // it appeared after an action
}

// A Wish says which tab a task begins on. With none, it gets a new one.
type Wish struct {
	// ID names a tab of the session, or of the user.
	ID string `json:"id,omitempty"`
	// Selected takes the tab that is in front.
	Selected bool `json:"selected,omitempty"`
}

// Open takes a tab, or opens one.
func Open(ctx context.Context, link Link, wish Wish) (*Surface, error) {
	s := &Surface{browser: browser{link: link, known: map[string]bool{}}, framesOf: map[ui.ID][]ui.ID{}, allows: func(string) bool { return true }}
	if err := s.take(ctx, wish); err != nil {
		return nil, err
	}
	_, err := s.list(ctx)
	return s, err
}

// Use goes on through another link.
func (s *browser) Use(link Link) { s.link, s.briefed = link, false }

// Place is the id of the current tab.
func (s *browser) Place() string { return s.current.ID }

// Caveat names the promises that are weaker here.
func (s *browser) Caveat() string {
	caveat := "in the host's browser, a redirect or script that leaves the scope is noticed only afterwards"
	if !s.current.Watched {
		caveat += ", and requests are not seen, so only the page shows what a step did"
	}
	return caveat
}

// Close closes the tabs that the task opened, and no others.
func (s *browser) Close(ctx context.Context) {
	for _, t := range s.tabs {
		if t.Own {
			_ = s.ask(ctx, "close", args{"tab": t.ID}, nil) // the user may have closed it
		}
	}
}

func (s *browser) take(ctx context.Context, wish Wish) error {
	t := &tab{}
	if err := s.ask(ctx, "take", args{"wish": wish}, t); err != nil {
		return fmt.Errorf("the host gave no tab: %w", err)
	}
	s.tabs, s.known[t.ID] = append(s.tabs, t), true
	s.turnTo(t)
	return nil
}

func (s *browser) turnTo(t *tab) {
	s.current, s.load.URL, s.requests = t, t.URL, nil
	s.document++
}

// leastTime is what any request gets: the host's own calls are slow, and cannot be taken back.
const leastTime = 15 * time.Second

// ask makes one request, by default about the current tab.
func (s *browser) ask(ctx context.Context, op string, request args, result any) error {
	if request["op"] = op; request["tab"] == nil && s.current != nil {
		request["tab"] = s.current.ID
	}
	deadline, _ := ctx.Deadline()
	asking, cancel := context.WithTimeout(context.WithoutCancel(ctx), max(time.Until(deadline), 0)+leastTime)
	defer cancel()
	raw, err := s.link.Ask(asking, request)
	if errors.Is(err, context.DeadlineExceeded) {
		return &ui.Lost{Why: "the host's browser does not answer"}
	} else if err != nil || result == nil || raw == nil {
		return err
	}
	return json.Unmarshal(raw, result)
}

// Guard implements ui.Fence. A link or a form that leads out of scope is not used;
// any other way out is noticed once it has been taken, and that page is not read.
func (s *Surface) Guard(_ context.Context, allows func(url string) bool, _ bool) error {
	s.allows, s.origins, s.stopped = allows, nil, nil
	return nil
}
