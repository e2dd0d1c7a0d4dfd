package drive

import (
	"context"
	"errors"
	"time"
)

const (
	longestSettle = 3 * time.Second
	// answerTime is how long a page has to answer a call that is made just before a deadline.
	answerTime = 1500 * time.Millisecond
)

// ErrTimeout ends a wait. The error that wraps it says what was waited for.
var ErrTimeout = errors.New("the time was up")

// TimedOut reports whether a wait ended because its time was up.
func TimedOut(err error) bool { return errors.Is(err, ErrTimeout) }

// InTime is for a wait whose last look will do.
func InTime(err error) error {
	if TimedOut(err) {
		return nil
	}
	return err
}

// A Timer is the time that a step has for its present phase: finding, acting or verifying.
type Timer struct {
	limit           time.Duration
	began, deadline time.Time
	waits           int
	allotted        bool
}

// Restart gives the step its time afresh, for its next phase.
func (t *Timer) Restart() {
	*t = Timer{limit: t.limit, began: time.Now(), deadline: time.Now().Add(t.limit)}
}

// Extend adds time that was not the page's, such as a model's.
func (t *Timer) Extend(more time.Duration) { t.deadline = t.deadline.Add(more) }

// EndIn gives the phase just so much more time.
func (t *Timer) EndIn(left time.Duration) { t.deadline = time.Now().Add(left) }

// Allot is EndIn, the first time that it is called in a phase.
func (t *Timer) Allot(left time.Duration) {
	if !t.allotted {
		t.allotted = true
		t.EndIn(left)
	}
}

// Left is the time until the phase ends, or since it has.
func (t *Timer) Left() time.Duration { return time.Until(t.deadline) }

// Limit is the time for each phase.
func (t *Timer) Limit() time.Duration { return t.limit }

// bounded gives a call to the surface until the deadline, after which the page counts as hung.
func (t *Timer) bounded(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(ctx, max(t.Left(), answerTime))
}
