package engine

import (
	"sync"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/cope"
	"github.com/errand-gui/errand/internal/progress"
	"github.com/errand-gui/errand/internal/resolve"
)

// longestRun is more steps than one form has fields, as a rule.
const longestRun = 30

// coping is nil for a step that is to be taken to the letter, or whose control a strategy has chosen.
func (s *step) coping() *resolve.Coping {
	scope, steps, at := s.Plan.Scope, s.Plan.Contract.Steps, s.Move.Cursor.Index()
	if s.For == progress.Reacting || s.Move.Loose || len(s.Move.Cursor) != 1 || scope.ConfirmRisky {
		return nil
	}
	listed := func(index int) *contract.Step {
		if index < 0 || index >= len(steps) || steps[index].Target == nil {
			return nil
		}
		step, _ := s.Plan.Step(steps[index]) // one that lacks an input matches nothing
		return &step
	}
	sets := func(step *contract.Step) bool {
		return step != nil && (step.Op.SetsField() || step.Op == contract.Upload)
	}
	return &resolve.Coping{
		Step: s.Spec, Goal: s.run.goal, MayMove: scope.CheckAction(contract.Click) == nil,
		AfterField: sets(listed(at-1)) && !steps[at-1].Effect.BeyondLocal(),
		Next:       func() *contract.Step { return listed(at + 1) },
		Run: sync.OnceValue(func() (run cope.Run) {
			if !sets(&s.Spec) {
				return run
			}
			first := at
			for first > at-longestRun/2 && sets(listed(first-1)) && !steps[first-1].Effect.BeyondLocal() {
				first--
			}
			for i := first; i < first+longestRun && listed(i) != nil; i++ {
				step := listed(i)
				if sets(step) || step.Op == contract.Click {
					run.Steps = append(run.Steps, *step)
				}
				if !sets(step) {
					break
				}
			}
			run.At = at - first
			return run
		}),
	}
}
