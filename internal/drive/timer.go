package drive

import (
	"context"
	"errors"
	"time"

	"github.com/errand-gui/errand/internal/machine"
)

const (
	longestSettle = 3 * time.Second
	// AnswerTime is how long a page may answer nothing before it counts as lost. A step's deadline is not a hang.
	AnswerTime = 30 * time.Second
	// slowAnswer is the least wait for an answer that is given back to the step: the page was busy, and did not use it.
	slowAnswer  = time.Second
	mostStretch = time.Minute
	// idleGrace is how long a page with nothing under way is still waited for, as some work cannot be seen.
	idleGrace = 2 * time.Second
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
	forgiven        time.Duration
	waits           int
	allotted        bool
	// stretched is the time that the phase was given for a busy machine.
	stretched time.Duration
	// patient is set if the caller has said how long to wait. idleSince is when the page was first seen to have nothing due in this phase.
	patient   bool
	idleSince time.Time
}

// Restart gives the step its time afresh, for its next phase.
func (t *Timer) Restart() {
	*t = Timer{limit: t.limit, patient: t.patient, began: time.Now(), deadline: time.Now().Add(t.limit)}
}

// Extend adds time that was not the page's, such as a model's. Nor does it count as time that the page stood still.
func (t *Timer) Extend(more time.Duration) {
	if t.deadline = t.deadline.Add(more); !t.idleSince.IsZero() {
		t.idleSince = t.idleSince.Add(more)
	}
}

// EndIn gives the phase just so much more time.
func (t *Timer) EndIn(left time.Duration) {
	t.deadline, t.idleSince = time.Now().Add(left), time.Time{}
}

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

// allowForLoad gives a phase whose time is up, and whose page is still at work, what a busy machine has taken from it.
func (t *Timer) allowForLoad() {
	more := min(machine.Stretch(t.limit)-t.limit, mostStretch) - t.stretched
	if more > 0 {
		t.deadline, t.stretched = t.deadline.Add(more), t.stretched+more
	}
}

// Persist has the step use all its time, as what it waits for may come from outside the page.
func (t *Timer) Persist() { t.patient = true }

// noteIdle takes in for how long a look found nothing due.
func (t *Timer) noteIdle(idle time.Duration) {
	if t.patient || idle == 0 || idle < t.Left() {
		t.idleSince = time.Time{}
	} else if t.idleSince.IsZero() {
		t.idleSince = time.Now()
	}
}

// hopeless reports whether waiting on could bring nothing.
func (t *Timer) hopeless() bool {
	idle := time.Since(t.idleSince)
	return !t.patient && !t.idleSince.IsZero() && idle > idleGrace && idle > machine.Stretch(idleGrace)
}

// bounded is for one call to the surface. The function ends it.
func (t *Timer) bounded(ctx context.Context) (context.Context, func()) {
	began := time.Now()
	ctx, cancel := context.WithTimeout(ctx, max(t.Left(), AnswerTime))
	return ctx, func() {
		// A page that is always slow must not keep its step alive for ever.
		if took := time.Since(began); took > slowAnswer && t.forgiven < AnswerTime {
			t.deadline, t.forgiven = t.deadline.Add(took), t.forgiven+took
		}
		cancel()
	}
}
