// Package resume decides how a task that has stopped may go on: do again, look, or ask.
//
// It is pure. It is given records and what is known of the page, and the engine carries out its answer.
package resume

import (
	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/progress"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/ui"
)

// An Open is a step that was under way when the task stopped, on a page that is still there.
type Open struct {
	Attempt *progress.Attempt
	// Reason is why the task stopped, and Vouched is set if the caller says that the step was done.
	Reason  api.Reason
	Vouched bool
	Load    ui.Load
	// LeftPage is set if what held the step up has, once allowed, led to another page.
	LeftPage bool
}

// An Answer is what to do with an open step.
type Answer int

// The answers.
const (
	Accept    Answer = iota // take it as done
	Verify                  // look for its outcome
	Retry                   // do it again
	Reexamine               // go through it again, which may find it done, but cannot act
	Ask                     // stop
)

// MayHaveWritten reports whether an operation may have written while nobody watched, and so cannot be repeated after that.
func MayHaveWritten(op contract.Op) bool { return match.UseOf(op) != match.Anything }

// MayLeavePage reports whether LeftPage is worth finding out.
func (o Open) MayLeavePage() bool {
	return !o.Vouched && !o.Attempt.Blind && o.Attempt.Move.Step.Op.SetsState() && (o.Reason == api.OutOfScope || o.Reason == api.DialogOpen)
}

// unmoved reports whether a navigation may never have begun.
func (o Open) unmoved() bool {
	switch a := o.Attempt; {
	case !a.Move.Step.Op.Navigates():
		return false
	case a.Blind:
		return !a.Reached
	}
	return !o.Load.Pending && o.Load.Serial <= o.Attempt.Load
}

// Decide never answers Retry for what may not be repeated. The stop goes with Ask, and with a Reexamine that would have to act.
func (o Open) Decide() (Answer, *stop.Stop) {
	a, op := o.Attempt, o.Attempt.Move.Step.Op
	switch {
	case o.Vouched:
		return Accept, nil
	case a.Failure != "":
		return Verify, nil
	case o.LeftPage: // its control went with the page
		return Verify, nil
	case o.unmoved() && (a.Committed || (a.Blind && op != contract.Goto)):
		return Reexamine, nil // only an address can be asked for again without knowing where the tab has got to
	case o.unmoved(), op.SetsState() && !a.Committed:
		return Retry, nil
	case op.SetsField() && o.Reason == api.ValueRejected:
		return Reexamine, stop.New(o.Reason, "the control still does not hold the value, and the step may not be repeated").Resume(stop.NotDone, stop.AnyInput, stop.Steps)
	case op.SetsField():
		return Reexamine, nil
	case op == contract.Upload && o.Reason == api.ValueRejected:
		return Ask, stop.New(o.Reason, "the page was not given the files").Resume(stop.NotDone, stop.Steps)
	}
	return Verify, nil
}
