package engine

import (
	"context"

	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/operation"
	"github.com/errand-gui/errand/internal/progress"
	"github.com/errand-gui/errand/internal/truth"
)

// verify looks, without acting, until package truth has a verdict on the step.
func (s *step) verify(ctx context.Context) error {
	s.Restart()
	if err := operation.Conclude(ctx, s.Step); err != nil {
		return err
	}
	s.Restart()
	facts := truth.Step{Spec: s.Spec, Effect: s.Effect, SeesWrites: s.Driver.SeesWrites(), Expected: len(s.Spec.Expect) == 0}
	gather := func() { facts.Attempt, facts.Writes, facts.Load = s.Attempt(), s.Writes(), s.Driver.Load() }
	if gather(); !facts.NeedsLook() {
		return s.conclude(ctx, facts.Judge())
	}

	success := s.watchedSuccess()
	q := drive.QueryFor(s.Spec.Expect, success)
	var verdict truth.Verdict
	err := s.Poll(ctx, "its outcome", func() (drive.Next, error) {
		v, err := s.Look(ctx, q)
		if err != nil {
			return drive.End, err
		}
		if facts.Loading && !v.Busy.Loading && len(s.Spec.Expect) > 0 && match.UseOf(s.Spec.Op) == match.Anything {
			s.Restart() // the load had its own time
		}
		facts.Loading, facts.Quiet, facts.Settled = v.Busy.Loading, v.Quiet, v.Settled
		s.watchToast(v, success)
		if gather(); !facts.Expected && !facts.Loading {
			s.lookForExpect(v, &facts)
		}
		if verdict = facts.Judge(); verdict.Finding == truth.Wait {
			return drive.Wait, nil
		}
		return drive.End, nil
	})
	if facts.TimeUp = drive.TimedOut(err); facts.TimeUp {
		verdict = facts.Judge()
	} else if err != nil {
		return err
	}
	return s.conclude(ctx, verdict)
}

func (s *step) lookForExpect(v drive.View, facts *truth.Step) {
	held := s.Check(v, s.Spec.Expect)
	if a := facts.Attempt; !held.Holds && a != nil && len(a.Before) > 0 && !a.Blind {
		// Whatever shows it next on this page is new; on another page it may be the old state.
		s.Log.Change(a.ID, func(r *progress.Record) { r.Before = []string{"gone"} })
	}
	if facts.Expected, facts.Missing = facts.Expectation(held, s.Evidence(v)); facts.Expected {
		for _, condition := range s.Spec.Expect {
			s.Passed("%s", condition)
		}
	}
}

func (s *step) conclude(ctx context.Context, verdict truth.Verdict) error {
	if verdict.Failure != "" {
		s.Log.Change(s.Attempt().ID, func(r *progress.Record) { r.Failure = s.Plan.Secrets.Mask(verdict.Failure) })
	}
	switch verdict.Finding {
	case truth.Proved:
		s.Checks = append(s.Checks, verdict.Checks...)
		return nil
	case truth.NotLoaded:
		return s.StillLoading(ctx)
	}
	return verdict.Stop
}
