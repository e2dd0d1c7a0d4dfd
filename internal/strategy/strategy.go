// Package strategy is what the engine asks for the next step, and what it may know of a task.
//
// A [Strategy] only proposes. The engine resolves, permits, guards and acts.
package strategy

import (
	"context"

	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/progress"
	"github.com/errand-gui/errand/internal/resolve"
)

// A Strategy answers "what next?".
type Strategy interface {
	// Next returns nil when it is time to look for the success conditions.
	Next(ctx context.Context, task *Task) (*progress.Move, error)
	// Guide returns the strategy's own way to a control, or nil if the ladder is all there is.
	Guide(task *Task, sought Sought) *resolve.Guide
	// Done is told of a move that has been verified, before that is journalled.
	Done(task *Task, move progress.Move)
	// Failed is told of a move that stopped with nothing sent that may not be sent again, or on an error page with nothing written. If it returns nil, the task goes on.
	Failed(task *Task, move progress.Move, err error) error
}

// Sought is one control that a step needs.
type Sought struct {
	Move progress.Move
	// Slot is what names the control in the step: target, in or to. Spec has the inputs filled in.
	Slot string
	Spec match.Spec
	// Fresh is set unless the step has acted before, or is done again to restore something.
	Fresh bool
}

// Steps is the strategy that does a contract's steps in order.
type Steps struct{}

// Next implements Strategy.
func (Steps) Next(_ context.Context, task *Task) (*progress.Move, error) {
	steps, done := task.Steps()
	if done == len(steps) {
		return nil, nil
	}
	return new(progress.ListedMove(steps, done)), nil
}

// Guide implements Strategy.
func (Steps) Guide(*Task, Sought) *resolve.Guide { return nil }

// Done implements Strategy.
func (Steps) Done(*Task, progress.Move) {}

// Failed implements Strategy.
func (Steps) Failed(_ *Task, _ progress.Move, err error) error { return err }
