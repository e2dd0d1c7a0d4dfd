package desktop

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/errand-gui/errand/internal/ui"
)

const (
	// restTime of silence after an action means that what it set going has ended.
	restTime = 25 * time.Millisecond
	// settleTime of silence means that the program has nothing more to show.
	settleTime = 300 * time.Millisecond
	// shelfLife is how long a tree is trusted without an event, as not every change has one.
	shelfLife = 400 * time.Millisecond
	// describeTime is how long a new window may take to describe itself.
	describeTime = 2500 * time.Millisecond
	// dialogTime is how long one that a control has promised may take to come.
	dialogTime = 5 * time.Second
	// searchTick is how often the windows are listed while one is waited for.
	searchTick = 20 * time.Millisecond
)

// Observe implements ui.Surface.
func (s *Session) Observe(ctx context.Context, q ui.Query) (*ui.Snapshot, error) {
	if s.takenOver() {
		return nil, ui.ErrTakeover
	}
	if len(q.CSS) > 0 {
		return nil, &ui.BadQuery{Why: "`css` finds nothing in a desktop program; name the control, or give its role or id"}
	}
	_, unfolds := s.app.(Unfolder)
	s.unfolding = q.Hints && unfolds
	newCells := s.wantCells(q.Names)
	v, err := s.look(ctx, s.view != nil && ((newCells && s.view.hasSheet()) || (s.unfolding && !s.view.unfolded)))
	s.unfolding = false
	if err != nil {
		return nil, err
	}
	snap := s.snapshot(v, q)
	changedAt := time.Unix(0, s.changedAt.Load())
	silence := min(time.Since(changedAt), time.Since(s.actedAt))
	// What changed since the tree was read has yet to be seen.
	unseen := changedAt.After(v.readAt)
	snap.Busy.Other = silence < settleTime || unseen || s.awaitsDialog(v)
	snap.Busy.Timers = v.undescribed || ((silence < restTime || unseen) && time.Since(s.actedAt) < settleTime)
	return snap, nil
}

// awaitsDialog keeps a loose match from being taken in the old window, while "Save As…" has yet to show its own.
func (m *memory) awaitsDialog(v *view) bool {
	if m.promised != nil && (time.Since(m.actedAt) > dialogTime || len(v.windows) == 0 || slices.ContainsFunc(v.items, func(it *item) bool {
		was := m.promised.byID[it.id]
		return !it.hidden && (it.node.Control || it.parent == nil) && (was == nil || was.hidden) && it.layer < 2
	})) {
		m.promised = nil
	}
	return m.promised != nil
}

// Wait implements ui.Surface.
func (s *Session) Wait(ctx context.Context) {
	if s.view == nil || s.view.undescribed {
		sleep(ctx, searchTick)
		return
	}
	for {
		changedAt := time.Unix(0, s.changedAt.Load())
		latest := later(changedAt, s.actedAt)
		// The next look that can say something new: after a burst of events, or when a silence is long enough.
		next := s.view.expires
		if changedAt.After(s.view.readAt) || s.lookedAt.Before(latest.Add(restTime)) {
			next = earlier(latest.Add(restTime), s.lookedAt.Add(4*restTime))
		} else if s.lookedAt.Before(latest.Add(settleTime)) {
			next = latest.Add(settleTime)
		}
		timer := time.NewTimer(time.Until(next))
		select {
		case <-s.changed:
			timer.Stop()
			continue
		case <-timer.C:
		case <-ctx.Done():
			timer.Stop()
		}
		return
	}
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

func earlier(a, b time.Time) time.Time {
	if a.Before(b) {
		return a
	}
	return b
}

func sleep(ctx context.Context, d time.Duration) {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-timer.C:
	case <-ctx.Done():
	}
}

// look returns the task's windows, from the last read if nothing has changed since.
func (s *Session) look(ctx context.Context, afresh bool) (*view, error) {
	if s.app == nil {
		if s.ended {
			return s.arrange(nil, nil, time.Now()), nil
		}
		return nil, &ui.Lost{Why: "the task is in no window"}
	}
	windows, err := s.ownWindows()
	if err != nil {
		return nil, err
	}
	began := time.Now()
	s.lookedAt = began
	if !s.place.Process.running() {
		windows = nil // its id may be another's by now
	}
	v := s.view
	if v != nil && !slices.Equal(v.windows, windows) {
		s.noteChange()
		began = time.Now()
	}
	if v != nil && !afresh && !v.undescribed && v.readAt.After(later(time.Unix(0, s.changedAt.Load()), s.actedAt)) && began.Before(v.expires) {
		return v, nil
	}
	var trees []*Element
	if len(windows) > 0 {
		trees, err = s.readTrees(ctx, windows)
		if s.reads, s.readTime = s.reads+1, s.readTime+time.Since(began); errors.Is(ctx.Err(), context.DeadlineExceeded) {
			return nil, &ui.Lost{Why: s.name() + " has stopped answering"}
		} else if ctx.Err() != nil {
			return nil, ctx.Err()
		} else if err != nil && !errors.Is(err, ErrGone) {
			return nil, &ui.Lost{Why: fmt.Sprintf("%s cannot be read (%v)", s.name(), err)}
		}
	} else if err := s.judgeEnd(); err != nil {
		return nil, err
	}
	s.view = s.arrange(windows, trees, began)
	s.view.unfolded = s.unfolding
	return s.view, nil
}

func (s *Session) readTrees(ctx context.Context, windows []Window) ([]*Element, error) {
	read := s.app.Read
	if s.unfolding {
		read = s.app.(Unfolder).ReadFolded
	}
	trees, err := read(ctx, windows)
	if err == nil {
		err = s.addCells(ctx, trees)
	}
	return trees, err
}

// judgeEnd decides whether a program with no window shows an empty screen, on
// which whatever should be absent is, or has been lost.
func (s *Session) judgeEnd() error {
	state := s.launch.exit()
	if s.launch != nil && s.launch.pid != s.place.Process.PID {
		state = nil
	}
	switch {
	case state != nil && crashed(state):
		s.ended = false
		return &ui.Lost{Why: fmt.Sprintf("%s has crashed (%s)", s.name(), state)}
	case s.place.Process.replaced():
		return &ui.Lost{Why: s.name() + " has turned into another program"}
	case s.actedAt.IsZero() && !s.place.Process.running():
		return &ui.Lost{Why: s.name() + " has ended"}
	case state != nil && !state.Success():
		s.note("%s has ended (%s)", s.name(), state)
		s.launch = nil
	case !s.ended:
		s.note("%s has closed its window", s.name())
	}
	s.ended = true
	return nil
}

// Vacate stands for a program that ended while nobody watched: the surface shows an empty screen.
func (s *Session) Vacate() { s.ended = true }
