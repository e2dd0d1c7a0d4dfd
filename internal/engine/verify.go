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
	facts := s.Facts()
	if s.Gather(facts, drive.View{}); !facts.NeedsLook() {
		return s.conclude(ctx, facts.Judge())
	}

	success := s.watchedSuccess()
	q := drive.QueryFor(s.Spec.Expect, success)
	s.Driver.AskChange(&q, s.Spec, s.Effect)
	var verdict truth.Verdict
	err := s.Poll(ctx, "its outcome", func() (drive.Next, error) {
		v, err := s.Look(ctx, q)
		if err != nil {
			return drive.End, err
		}
		if facts.Loading && !v.Busy.Loading && len(s.Spec.Expect) > 0 && match.UseOf(s.Spec.Op) == match.Anything {
			s.Restart() // the load had its own time
		}
		s.watchToast(v, success)
		if s.Gather(facts, v); !v.Busy.Loading {
			s.lookForExpect(v, facts)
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
	if len(s.Spec.Expect) == 0 {
		return
	}
	held := s.Check(v, s.Spec.Expect)
	if a := facts.Attempt; !held.Holds && a != nil && len(a.Before) > 0 && !a.Blind {
		s.Log.Change(a.ID, func(r *progress.Record) { r.Before = []string{truth.Gone} })
	}
	facts.SeeExpect(held, s.Evidence(v))
}

func (s *step) conclude(ctx context.Context, verdict truth.Verdict) error {
	if verdict.Failure != "" {
		s.Log.Change(s.Attempt().ID, func(r *progress.Record) { r.Failure = s.Plan.Secrets.Mask(verdict.Failure) })
	}
	switch verdict.Finding {
	case truth.Proved:
		s.Checks = append(s.Checks, verdict.Checks...)
		s.Deed().Accept()
		return nil
	case truth.NotLoaded:
		return s.StillLoading(ctx)
	}
	return verdict.Stop
}
