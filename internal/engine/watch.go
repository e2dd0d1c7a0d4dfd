package engine

import (
	"context"
	"fmt"
	"slices"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/progress"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/ui"
)

// mostReactions is how often one `whenever` step may be done.
const mostReactions = 3

// A watch applies the contract's `stop`, `pause` and `whenever` at each of a step's looks, as far as their inputs are known.
type watch struct {
	step *step
	// halts and reactions are those of the look under way.
	halts     []halt
	reactions []reaction
}

// A halt is a `stop` or `pause` condition, and its stop.
type halt struct {
	when []contract.Condition
	stop *stop.Stop
}

// A reaction is a `whenever` step, and that with its inputs substituted.
type reaction struct {
	move progress.Move
	spec contract.Step
}

// Ask implements drive.Watch.
func (w *watch) Ask(q *ui.Query) {
	p := w.step.Plan
	w.halts, w.reactions = nil, nil
	for i, each := range slices.Concat(p.Contract.Stop, p.Contract.Pause) {
		when, err := p.Conditions([]contract.Condition{each})
		if err != nil {
			continue
		}
		h := halt{when, stop.New(api.PauseCondition, "the pause condition %s holds", when[0]).Resume(stop.Again.For("once it no longer does"))}
		if i < len(p.Contract.Stop) {
			h.stop = stop.New(api.StopCondition, "the stop condition %s holds", when[0]).After("cancel the task, or").Resume(stop.Steps)
		}
		w.halts = append(w.halts, h)
		match.AskAll(q, when)
	}
	for i, each := range p.Contract.Whenever {
		spec, err := p.Step(each)
		if err != nil || w.step.For == progress.Reacting || !w.mayRun(progress.Whenever(i)) {
			continue
		}
		w.reactions = append(w.reactions, reaction{progress.Move{Step: each, Cursor: progress.Whenever(i), Label: fmt.Sprintf("whenever %d", i+1)}, spec})
		if match.AskAll(q, spec.If); spec.Target != nil {
			match.Ask(q, *spec.Target)
		}
	}
}

// mayRun reports whether a `whenever` step may be done. One that has an effect, or was not seen to end well, is never done again.
func (w *watch) mayRun(cursor progress.Cursor) (may bool) {
	round := 0 // each of a loop's has its own count
	for _, f := range w.step.Log.Progress().Looping.Frames {
		round = max(round, f.From)
	}
	w.step.Log.Ask(func(records progress.Records) {
		_, finished := records.Times(cursor)
		times, _ := records[round:].Times(cursor)
		may = finished && times < mostReactions && !slices.ContainsFunc(records, func(r progress.Record) bool {
			return slices.Equal(r.Cursor, cursor) && r.Outcome != progress.Unsent && (r.Effect.BeyondLocal() || len(r.Writes) > 0)
		})
	})
	return may
}

// Check implements drive.Watch.
func (w *watch) Check(ctx context.Context, v *drive.View) (bool, error) {
	for _, h := range w.halts {
		if verdict := w.step.Check(*v, h.when); verdict.Holds && (v.Settled || !verdict.Negative) {
			return false, h.stop
		} else if verdict.Holds {
			v.Quiet = false // nothing is done until it is known whether the absence lasts
		} else if verdict.Undecided && !verdict.Missing {
			if v.Quiet = false; v.Settled {
				return false, stop.New(api.ExpectationFailed, "it is not known whether to stop: %s", verdict.Why).Resume(stop.LookAgain)
			}
		}
	}
	for _, each := range w.reactions {
		if v.Quiet && w.due(*v, each.spec) && !w.step.Driver.Page.Deeds.MayHaveWritten(each.move.Cursor, *v) {
			return true, w.react(ctx, each)
		}
	}
	return false, nil
}

// due reports whether a `whenever` step's condition holds, and its control is there to be used.
func (w *watch) due(v drive.View, spec contract.Step) bool {
	s := w.step
	if !s.Holds(v, spec.If) {
		return false
	}
	return spec.Target == nil || slices.ContainsFunc(match.Find(v.Snapshot, match.Spec{Target: *spec.Target, Use: match.UseOf(spec.Op)}).Nodes,
		func(n *ui.Node) bool { return !n.Behind })
}

func (w *watch) react(ctx context.Context, r reaction) error {
	s := w.step.run.beginAs(r.move, r.spec, progress.Reacting)
	if err := s.perform(ctx); err != nil {
		return s.blame(err)
	}
	// A banner that is fading out must not be clicked a second time.
	s.Restart()
	_, err := s.Await(ctx, drive.QueryFor(r.spec.If), "its condition to pass", func(v drive.View) bool { return v.Settled || (v.Quiet && !s.Check(v, r.spec.If).Holds) })
	if err = drive.InTime(err); err != nil {
		return err
	}
	if s.Attempt() == nil { // it counts all the same
		s.Log.Add(progress.Record{Cursor: r.move.Cursor, For: progress.Reacting, Class: progress.Set, What: "nothing", Move: &r.move, Outcome: progress.Done})
	}
	s.close(nil)
	return s.report(api.EventDone)
}
