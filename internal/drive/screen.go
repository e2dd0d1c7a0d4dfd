package drive

import (
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/ui"
)

// A View is one look at the page.
type View struct {
	*ui.Snapshot
	// Quiet: what the last action set going has ended. Settled: everything has.
	// Both also come true once they have been waited for long enough.
	Quiet, Settled bool
	// At is when the look began.
	At time.Time
}

// Again returns a node as it is now, or the one that has taken its place.
func (v View) Again(id ui.ID, spec match.Spec) *ui.Node {
	if n := v.Node(id); n != nil && n.Described {
		return n
	}
	if nodes := match.Untie(match.Find(v.Snapshot, spec).Nodes, spec, nil); len(nodes) == 1 {
		return nodes[0]
	}
	return nil
}

// A Watch is what applies at every look: the `stop`, `pause` and `whenever` of a contract.
type Watch interface {
	Ask(q *ui.Query)
	// Check may stop the task, hold the view back from being quiet, or act, and then the page is looked at again.
	Check(ctx context.Context, v *View) (acted bool, err error)
}

// A Screen looks and waits, in one step's time.
type Screen struct {
	Timer
	// Watch and Next may be nil. Next adds the next step's words to a look, and reports whether it did.
	Watch Watch
	Next  func(q *ui.Query) bool

	driver *Driver
	// sent is set once the step has acted; from then on a pause waits for its end.
	sent     bool
	lookTime time.Duration
	// working is set if the latest look found the page loading, or waiting for a request of its own.
	working bool
}

// SeeThrough keeps a pause from ending the screen's waits.
func (s *Screen) SeeThrough() { s.sent = true }

// Glance looks once, and keeps the task's memory of the page up to date.
func (s *Screen) Glance(ctx context.Context, q ui.Query) (View, error) {
	ctx, cancel := s.bounded(ctx)
	defer cancel()
	page := &s.driver.Page
	q.Values = page.Form.ids()
	s.askAliases(&q)
	began := time.Now()
	snap, err := s.snapshot(ctx, q)
	if err != nil {
		return View{}, err
	}
	s.lookTime, s.working = time.Since(began), snap.Busy.Loading || snap.Busy.Requests || snap.Busy.OwnData
	s.noteIdle(snap.Busy.Idle)
	snap.Errors = s.driver.Errors.gather()
	if q.Tabs {
		tabs, err := s.driver.Tabs(ctx)
		if snap.Tabs = len(tabs); err != nil {
			return View{}, err
		}
	}
	if snap.Busy.Loading {
		page.activeAt = time.Now()
		return View{Snapshot: snap, At: began}, nil
	}
	if snap.Document != page.Document {
		page.Document, page.Form, page.SecretFields = snap.Document, Form{}, nil
	}
	page.URL, page.Title = snap.URL, snap.Title
	limit := min(longestSettle, s.limit/2)
	overdue := time.Since(page.activeAt) >= limit
	v := View{Snapshot: snap, At: began, Quiet: !snap.Busy.Own() || overdue, Settled: !snap.Busy.Any() || (overdue && time.Since(s.began) >= limit)}
	page.Form.compare(v)
	return v, nil
}

// Look is Glance, under the watch.
func (s *Screen) Look(ctx context.Context, q ui.Query) (View, error) {
	if s.Watch == nil {
		return s.Glance(ctx, q)
	}
	for {
		asked := q
		asked.Names, asked.Texts = slices.Clip(q.Names), slices.Clip(q.Texts)
		s.Watch.Ask(&asked)
		v, err := s.Glance(ctx, asked)
		if err != nil || v.Busy.Loading {
			return v, err
		}
		began := time.Now()
		if acted, err := s.Watch.Check(ctx, &v); err != nil || !acted {
			return v, err
		}
		s.Extend(time.Since(began))
	}
}

// Next is what a wait does after one try.
type Next int

// The ways on.
const (
	End   Next = iota
	Wait       // until something may have changed
	Again      // at once, unless the time is up
)

// Poll is the one wait loop. It tries until try ends it or fails, or the phase's time is up, which is [ErrTimeout].
// The time is up early on a page that has nothing under way.
func (s *Screen) Poll(ctx context.Context, why string, try func() (Next, error)) error {
	return s.PollOn(ctx, nil, why, try)
}

// PollOn is Poll for the changes of another surface than the task's.
func (s *Screen) PollOn(ctx context.Context, other ui.Surface, why string, try func() (Next, error)) error {
	for {
		next, err := try()
		if err != nil || next == End {
			return err
		}
		if next == Again && s.Left() > 0 {
			continue
		}
		if err = ctx.Err(); err == nil && !s.sent {
			err = s.driver.Means.MayGoOn(ctx)
		}
		if err != nil {
			return err
		}
		if s.Left() <= 0 && (s.working || s.driver.Page.Deeds.awaitAnswer()) {
			s.allowForLoad()
		}
		if s.Left() <= 0 || (other == nil && s.hopeless()) {
			return fmt.Errorf("%w while waiting for %s", ErrTimeout, why)
		}
		if s.wait(ctx, other); ctx.Err() != nil {
			return ctx.Err()
		}
	}
}

// wait returns when the surface may have changed, or at the deadline.
func (s *Screen) wait(ctx context.Context, surface ui.Surface) {
	if surface == nil {
		surface = s.driver.surface
	}
	ctx, cancel := context.WithDeadline(ctx, s.deadline)
	defer cancel()
	// A page that never stops changing is left most of its time.
	if s.waits++; s.waits > 8 {
		select {
		case <-time.After(min(5*time.Millisecond+2*s.lookTime, 300*time.Millisecond)):
		case <-ctx.Done():
		}
	}
	surface.Wait(ctx)
}

// Await looks until the test passes. With ErrTimeout it returns the last view.
func (s *Screen) Await(ctx context.Context, q ui.Query, why string, until func(View) bool) (v View, err error) {
	err = s.Poll(ctx, why, func() (Next, error) {
		if v, err = s.Look(ctx, q); err != nil || (!v.Busy.Loading && until(v)) {
			return End, err
		}
		return Wait, nil
	})
	if TimedOut(err) && v.Busy.Loading {
		err = s.StillLoading(ctx)
	}
	return v, err
}

// Rest waits until what the last action set going has ended, or the time is up.
func (s *Screen) Rest(ctx context.Context, q ui.Query) (View, error) {
	v, err := s.Await(ctx, q, "the last action's effects", func(v View) bool { return v.Quiet })
	return v, InTime(err)
}

// Settle waits until nothing is under way, or the time is up.
func (s *Screen) Settle(ctx context.Context, q ui.Query) (View, error) {
	v, err := s.Await(ctx, q, "the page to settle", func(v View) bool { return v.Settled })
	return v, InTime(err)
}

// StillLoading gives up on a page that has not arrived in time.
func (s *Screen) StillLoading(ctx context.Context) error {
	// The answer to something that must not be repeated is worth waiting for, should the task be resumed.
	if nav := s.driver.navigator; nav != nil && !s.driver.log.Open().Unresolved() {
		ctx, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		nav.StopLoading(ctx)
	}
	return stop.New(api.NavigationFailed, "the page did not load within %s, as the server gave no answer", s.limit).Resume(stop.LookAgain)
}

// Read returns a node's content, as ui.Surface.Read does.
func (s *Screen) Read(ctx context.Context, n *ui.Node) (any, error) {
	ctx, cancel := s.bounded(ctx)
	defer cancel()
	return s.driver.surface.Read(ctx, n)
}

// Text is the top document as Markdown, without secrets. It is empty when it cannot be had; the next look meets whatever kept it back.
func (s *Screen) Text(ctx context.Context) string {
	exporter := s.driver.Can.Exporter
	if exporter == nil {
		return ""
	}
	ctx, cancel := s.bounded(ctx)
	defer cancel()
	text, _ := exporter.Export(ctx, "md")
	return s.driver.plan.Secrets.Mask(string(text))
}

// Check judges conditions on a view.
func (s *Screen) Check(v View, conditions []contract.Condition) match.Verdict {
	conditions = match.WithAliases(v.Snapshot, conditions, s.driver.log.Progress().Aliases)
	return match.Check(v.Snapshot, conditions, func(path string) bool {
		s.Persist()
		resolved, err := s.driver.plan.Scope.StatPath(path)
		if err != nil {
			return false
		}
		info, err := os.Stat(resolved)
		return err == nil && info.Mode().IsRegular() && info.Size() > 0
	})
}

// Holds reports whether the conditions hold, and the page is settled if that matters.
func (s *Screen) Holds(v View, conditions []contract.Condition) bool {
	verdict := s.Check(v, conditions)
	return verdict.Holds && (v.Settled || !verdict.Negative)
}

// QueryFor is what to look at to judge some conditions.
func QueryFor(conditions ...[]contract.Condition) (q ui.Query) {
	for _, each := range conditions {
		match.AskAll(&q, each)
	}
	return q
}
