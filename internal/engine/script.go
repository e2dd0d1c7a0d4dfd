package engine

import (
	"context"
	"fmt"
	"slices"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/progress"
	"github.com/errand-gui/errand/internal/resume"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/truth"
	"github.com/errand-gui/errand/internal/ui"
)

// BeforeScript records, before it happens, what a script is about to do to the
// page of the task, which is not running. An empty action is one of unknown reach.
func (t *Task) BeforeScript(ctx context.Context, a ui.Action) error {
	now, open := t.log.Progress(), t.log.Open()
	ahead := resume.StepsAhead(t.plan, now.Cursor)
	if !t.driver.HasSurface() || !now.Started() || len(ahead) == 0 {
		return nil
	}
	next := ahead[0]
	record := progress.Record{Cursor: now.Cursor, Class: progress.Set, What: string(a.Kind)}
	did, label, first := progress.Scripted{Alone: open == nil}, next.Move.Label, open == nil || open.Script == nil
	if open == nil {
		record.Move, record.Effect, record.Load = &next.Move, next.Step.Effect, t.driver.Load().Serial
	} else if record.Attempt, label = open.ID, open.Move.Label; !first {
		did = *open.Script
	}
	did, activates := resume.WithAction(did, a)
	if first || activates {
		s, q := t.driver.Begin(next.Move, next.Step, progress.Restoring), ahead.Query()
		if a.Node != nil {
			q.IDs = append(q.IDs, a.Node.ID)
		}
		v, err := s.Glance(ctx, q)
		blind := err != nil || v.Busy.Loading
		for i, step := range ahead {
			if first && (blind || s.Check(v, step.Proof).Holds) {
				did.Held = append(did.Held, i)
			}
			if activates && !blind && step.Uses(v.Snapshot, a.Node) {
				did.Used = max(did.Used, i+1)
			}
		}
		if did.Untold = did.Untold || blind; open == nil && !blind {
			record.Before = s.Evidence(v)
		}
	}
	if record.Script = &did; did.Alone && did.Used > 0 {
		record.Class = progress.Commit
	}
	// What a script enters is meant, and is not to be set back before the next submit.
	form := &t.driver.Page.Form
	form.Fields = slices.DeleteFunc(form.Fields, func(f *drive.Field) bool { return a.Kind == "" || (a.Node != nil && f.ID == a.Node.ID) })

	intent := api.Event{Step: fmt.Sprint(label), Text: "a script acts: " + string(a.Kind)}
	if a.Kind == "" {
		intent.Text = "a script runs code or sends raw input"
	} else if a.Node != nil {
		intent.Found = t.driver.Writer().Name(a.Node)
	}
	return t.driver.BeforeScript(record, intent, first && !open.Unresolved())
}

// afterScript looks, without acting, for what scripts have done of the steps
// ahead. It reports whether that settles the open step.
func (r *run) afterScript(ctx context.Context, blind bool) (settled bool, err error) {
	open, ahead := r.log.Open(), resume.StepsAhead(r.plan, r.log.Progress().Cursor)
	s := r.beginAs(open.Move, open.Move.Step, progress.Restoring)
	v, err := s.Settle(ctx, ahead.Query())
	if err != nil {
		return true, s.blame(err)
	}
	writes := r.driver.Page.Deeds.LatestWrites()
	credit := resume.Scripts{
		Attempt: open, Ahead: ahead, Wrote: blind || len(writes) > 0, Answered: truth.Answered(writes),
		Holds: func(proof []contract.Condition) bool { return s.Check(v, proof).Holds },
	}.Credit()
	switch {
	case credit.Own:
		return false, nil
	case credit.Steps > 0:
		return true, r.credit(ctx, ahead[:credit.Steps], credit.Shown, blind)
	case credit.Doubt:
		return true, s.blame(stop.Unknown("a script has acted on the page, and may have done %s or a later step, whose outcome is not to be seen%s", ahead[0].Step, truth.AndFailure(writes)))
	case open.Script.Alone:
		r.log.CloseOpen(progress.Withdrawn)
		return true, nil
	}
	r.log.Change(open.Last, func(record *progress.Record) { record.Examined = true })
	return false, nil
}

// credit records steps as done by a script. Unless the last has shown its proof, it is verified like an action of the task's own.
func (r *run) credit(ctx context.Context, done resume.Ahead, shown, blind bool) error {
	was := r.log.Open()
	r.log.Close(was.ID, progress.Abandoned, nil)
	for i, step := range done {
		last := i == len(done)-1
		record := progress.Record{Cursor: step.Move.Cursor, By: progress.ByScript, Class: progress.Commit, Move: &step.Move, Reached: true, Effect: step.Step.Effect, Load: was.Load}
		if i == 0 {
			record.Before = was.Before
		} else if last && slices.Contains(was.Script.Held, i) && len(step.Step.Expect) > 0 {
			record.Before, blind = []string{"held"}, true
		}
		r.log.Add(record)
		s, _ := r.resumed(blind) // a step that lacks an input needs none now
		if last && !shown {
			if err := s.verify(ctx); err != nil {
				return s.blame(err)
			}
		}
		if s.Passed("a script took its place"); last && shown {
			for _, condition := range step.Proof {
				s.Passed("%s", condition)
			}
		}
		if err := s.complete(ctx, true); err != nil {
			return err
		}
	}
	r.log.Note(fmt.Sprintf("a script had done %d step(s), which were not done again", len(done)))
	return nil
}
