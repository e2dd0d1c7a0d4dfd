package engine

import "github.com/errand-gui/errand/internal/contract"

// A Scene is what a strategy may know of a task. Nothing in it acts.
type Scene struct{ task *Task }

// Steps returns the contract's steps, and how many of them are done.
func (s *Scene) Steps() (steps []contract.Step, done int) {
	return s.task.plan.Contract.Steps, s.task.progress.Done
}
