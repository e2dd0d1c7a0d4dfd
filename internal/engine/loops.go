package engine

import (
	"context"
	"time"

	"github.com/errand-gui/errand/internal/operation"
	"github.com/errand-gui/errand/internal/progress"
)

// steer has package loop deal with the head or the end of a block.
func (r *run) steer(ctx context.Context) error {
	return r.loops.Steer(ctx, func() (bool, error) {
		s, _ := r.begin(progress.ListedMove(r.plan.Contract.Steps, r.log.Progress().Done()), progress.Course) // its `if` asks for its own inputs
		return s.applies(ctx)
	})
}

// Aside implements loop.Host.
func (r *run) Aside(move progress.Move) (operation.Step, error) {
	s, missing := r.begin(move, progress.Restoring)
	return s.Step, missing
}

// Redo implements loop.Host.
func (r *run) Redo(ctx context.Context, move progress.Move) error {
	s, err := r.begin(move, progress.Restoring)
	if err == nil && !move.IsStart() {
		_, err = s.Ready(ctx)
	}
	if err == nil {
		err = s.perform(ctx)
	}
	if err == nil {
		s.close(nil)
	}
	return err
}

// renewCodes waits, if need be, for a one-time code that has never been entered.
func (s *step) renewCodes(ctx context.Context) error {
	for before := s.Plan.CodesTaken; !s.LookOnly(); {
		wait, err := s.Plan.RenewCodes(s.Move.Step.Values, s.run.lessons.Memory, time.Now())
		if err != nil || (wait == 0 && s.Plan.CodesTaken == before) {
			return err
		}
		if wait == 0 {
			spec, err := s.Plan.Step(s.Move.Step)
			s.Spec.Values = spec.Values
			s.Restart()
			return err
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}
