package drive

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/progress"
	"github.com/errand-gui/errand/internal/ui"
)

// A WriteRule says what becomes of a write that one of errand's own moves causes.
type WriteRule bool

// The rules.
const (
	HoldWrites  WriteRule = true
	AllowWrites WriteRule = false
)

var errHeld = errors.New("errand's own move may not write")

// Reveal makes a move of errand's own, which only shows or closes something, and waits until the page has come to rest.
// It reports whether the move reached the page. It is not the step's action, and takes none of the step's time.
func (s *Step) Reveal(ctx context.Context, f Found, action ui.Action, rule WriteRule) (moved bool, err error) {
	if s.sent { // its writes could not be told from those of the step
		return false, nil
	}
	left := s.Left()
	defer func() { s.EndIn(max(left, afterMove)) }()
	s.EndIn(s.limit)
	// A field may save itself as it loses the focus, and that must not be held back.
	if last := f.View.Node(s.Form().Last); rule == HoldWrites && last != nil && last.Focused && action.Kind != ui.Hover {
		if _, err := s.Reveal(ctx, Found{Node: last, View: f.View}, ui.Action{Kind: ui.Blur}, AllowWrites); err != nil {
			return false, err
		}
	}
	var holding, held atomic.Bool
	holding.Store(bool(rule))
	defer holding.Store(false)
	record := s.writeRecorder()
	s.beforeOwnWrite = func(holdable bool) error {
		if holdable && holding.Load() {
			held.Store(true)
			return errHeld
		}
		return record(holdable)
	}
	for range triesOfMove {
		if _, err = s.Do(ctx, Intent{Found: f, Action: action, Reveal: true}); !isStale(err) {
			break
		}
	}
	if errors.As(err, new(*ui.NotReady)) || errors.Is(err, ui.ErrUnseen) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	if _, err = s.Settle(ctx, ui.Query{}); held.Load() {
		s.Note(fmt.Sprintf("step %s: held back a write that errand's own %s would have caused", s.Label(), action.Kind))
	}
	return true, err
}

// Retreat goes back from where a move of errand's own has led, if the surface can. It is such a move too, but the page may fetch what it needs.
func (s *Step) Retreat(ctx context.Context) error {
	nav := s.driver.navigator
	if nav == nil {
		return nil
	}
	left := s.Left()
	defer func() { s.EndIn(max(left, afterMove)) }()
	s.EndIn(s.limit)
	s.beforeOwnWrite = nil
	s.watchWrites(progress.Reveal)
	err := s.send(ctx, outgoing{class: progress.Reveal, what: string(contract.Back), send: func(ctx context.Context) (bool, error) {
		return true, nav.Navigate(ctx, contract.Back, "")
	}})
	if err == nil || errors.As(err, new(*ui.NotReady)) {
		_, err = s.Settle(ctx, ui.Query{})
	}
	return err
}

const (
	// afterMove is the least time that a step has for using what a move has shown.
	afterMove = 2 * time.Second
	// triesOfMove allows for a control that is still sliding into place.
	triesOfMove = 4
)

func isStale(err error) bool {
	held, ok := errors.AsType[*ui.NotReady](err)
	return ok && held.Stale
}
