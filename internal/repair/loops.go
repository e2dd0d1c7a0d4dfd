package repair

import (
	"fmt"
	"slices"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/progress"
)

// skipped returns the frame of the loop that a skip is for, or nil.
func (s stopped) skipped() *progress.Frame {
	if f := s.progress.Each(s.plan.Contract.Steps); f != nil && (len(f.Doubted) > 0 || s.progress.PagerIdle) {
		return f
	}
	return s.progress.Looping.Current()
}

// cleared returns a loop's frame as it is once the caller has said that the items in doubt were not done, or nil.
func (s stopped) cleared() *progress.Frame {
	f := s.progress.Each(s.plan.Contract.Steps)
	if f == nil || !f.Suspected || s.Outcome != api.OutcomeNotDone || s.open != nil || s.Dialog != nil {
		return nil
	}
	f.Cleared = true
	return f
}

func (s stopped) checkLoops() error {
	switch {
	case s.Skip && (s.HasSteps() || s.Pick != "" || s.Confirm || s.Accept || s.Outcome != ""):
		return fmt.Errorf("%s leaves the item out, so give no other repair of its step with it", s.words.Of(api.ArgSkip))
	case s.Skip && s.skipped() == nil && !s.progress.PagerIdle:
		return fmt.Errorf("the task stopped with %s, and not at an item of a loop that %s could leave out", s.progress.Reason, s.words.Of(api.ArgSkip))
	case s.Budget.Max != nil && s.bounded() < 0:
		return fmt.Errorf("the task stopped with %s, and not in a step that has a `max`", s.progress.Reason)
	}
	return nil
}

// skip has the loop leave its item out, or take the page that it is on for the list's last.
func (s stopped) skip(log *progress.Log) {
	steps, f, why := s.plan.Contract.Steps, s.skipped(), "skipped"
	if s.progress.PagerIdle {
		log.Note("the list was taken to end where errand had stopped")
		log.Update(func(p *progress.Progress) {
			if reading := p.Looping.Reading; reading != nil {
				p.Looping.Reading = new(*reading)
				p.Looping.Reading.Ended = true
			} else if f != nil {
				f.Ended = true
				p.Looping.Put(*f)
			}
		})
		return
	}
	if at := s.progress.Done(); s.open.Unresolved() {
		why = fmt.Sprintf("skipped after step %v was sent", s.open.Move.Label)
	} else if f.Item != 0 {
		why = fmt.Sprintf("skipped at step %v", contract.LabelOf(steps, at))
	}
	log.CloseOpen(progress.Abandoned)
	log.Update(func(p *progress.Progress) {
		f.Skip, p.Looping.Reading = why, nil
		p.Looping.EndFrom(f.Head + 1)
		p.Looping.Put(*f)
		p.Cursor = progress.Listed(contract.Past(steps, f.Head) - 1)
	})
}

// bounded is the index of the step that a new `max` is for, or -1.
func (s stopped) bounded() int {
	steps, at := s.plan.Contract.Steps, s.progress.Done()
	for _, i := range slices.Backward(append(contract.Around(steps, at), at)) {
		if i < len(steps) && (steps[i].Next != nil || steps[i].Op == contract.ForEach || steps[i].Op == contract.Repeat) {
			return i
		}
	}
	return -1
}

// raiseMax sets a new `max`. One that is no higher than the old is taken as that much more.
func (s stopped) raiseMax() {
	steps, at := slices.Clone(s.plan.Contract.Steps), s.bounded()
	old := steps[at].Max
	if old == 0 {
		old = contract.DefaultMax
	}
	if steps[at].Max = *s.Budget.Max; steps[at].Max <= old {
		steps[at].Max += old
	}
	s.plan.Contract.Steps = steps
}

// replaced is the index after the steps that new ones take the place of: the one at from with all that it holds, or with rest, the others of its block too.
func replaced(steps []contract.Step, from int, rest bool) int {
	switch heads := contract.Around(steps, from); {
	case rest && len(heads) == 0:
		return len(steps)
	case rest:
		return contract.Past(steps, heads[len(heads)-1]) - 1
	case from == len(steps) || steps[from].Op == contract.End:
		return from
	}
	return contract.Past(steps, from)
}

// moveFrame keeps a loop's memory of its items when steps are put before its head, or another loop in its place.
func moveFrame(l *progress.Looping, old []contract.Step, from, to int, given []contract.Step, records int) {
	f := l.Frame(from)
	if f == nil {
		return
	}
	l.EndFrom(from)
	if to == from {
		f.Head, f.Vouched = from+len(given), true
		l.Put(*f)
	} else if at := slices.IndexFunc(given, func(step contract.Step) bool { return step.Op == old[from].Op }); at >= 0 && f.Rounds+len(l.Skipped) > 0 {
		f.Head, f.Vouched, f.Counted, f.Shifted, f.Kinds, f.Entries = from+at, true, false, true, nil, ""
		l.Put(*f)
	} else if f.Home.Turned {
		l.Left, l.Until = &f.Home, records
	}
}
