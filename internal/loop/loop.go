// Package loop decides which step comes next at the head and the end of a block, and goes through a list's pages.
//
// The promise is that each item is begun at most once, and that none is left out unsaid. An item's
// identity, from package roster, is in the journal before the first of its steps. The steps themselves
// are the engine's; all that this package sends only reveals: a page turned, a list scrolled, the way back to it.
//
// Read each.go for an item's life, and walk.go for how the next one is found.
package loop

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/operation"
	"github.com/errand-gui/errand/internal/plan"
	"github.com/errand-gui/errand/internal/progress"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/ui"
)

// A Host is the engine, as far as a loop may use it.
type Host interface {
	// Aside begins a step that is not of the task's course. If an input is missing, it also returns the stop that asks for it.
	Aside(move progress.Move) (operation.Step, error)
	// Redo does such a step, and verifies it.
	Redo(ctx context.Context, move progress.Move) error
}

// Loops are those of one task. All that they need after a crash is in its log.
type Loops struct {
	// Host is that of the run under way.
	Host Host

	plan   *plan.Plan
	log    *progress.Log
	driver *drive.Driver
	// running has each for_each that is under way, by its frame's ID.
	running map[int]*each
}

// New returns the loops of a task.
func New(p *plan.Plan, log *progress.Log, driver *drive.Driver) *Loops {
	return &Loops{plan: p, log: log, driver: driver, running: map[int]*each{}}
}

func (l *Loops) steps() []contract.Step { return l.plan.Contract.Steps }

// Due reports whether the next step is the head or the end of a block.
func (l *Loops) Due() bool {
	at := l.log.Progress().Done()
	return at < len(l.steps()) && l.steps()[at].Op.Steers()
}

// Steer moves the cursor on from such a step: into its block, round again, or past it. Applies judges a head's `if`.
func (l *Loops) Steer(ctx context.Context, applies func() (bool, error)) (err error) {
	defer l.Focus()
	now := l.log.Progress()
	at, label := now.Done(), contract.LabelOf(l.steps(), now.Done())
	if l.steps()[at].Op == contract.End {
		return stop.Blame(l.endRound(ctx, at), label)
	}
	if now.Looping.Frame(at) == nil {
		if holds, err := applies(); err != nil {
			return stop.Blame(err, label)
		} else if !holds {
			return l.leave(at, api.EventSkipped)
		}
	}
	switch l.steps()[at].Op {
	case contract.ForEach:
		err = l.each(at).next(ctx)
	case contract.Repeat:
		err = l.repeat(ctx, at)
	default:
		l.goTo(at + 1)
	}
	return stop.Blame(err, label)
}

// Focus has the looks and the {{names}} of the steps to come be about the item that they are for.
func (l *Loops) Focus() { l.focusBefore(l.log.Progress().Done()) }

// focusBefore is Focus for the loops that hold the step at an index.
func (l *Loops) focusBefore(index int) {
	l.driver.Lenses, l.plan.Item = nil, nil
	for _, f := range l.log.Progress().Looping.Frames {
		if f.Item == 0 || f.Head >= index {
			continue
		}
		e := l.each(f.Head)
		if l.plan.Item = e.item(); !e.overValues() {
			l.driver.Lenses = append(l.driver.Lenses, lens{e.list})
		}
	}
}

func (l *Loops) goTo(index int) {
	l.log.Update(func(p *progress.Progress) { p.Cursor = progress.Listed(index) })
}

// frame returns that of a head, which it begins if need be.
func (l *Loops) frame(head int) (f progress.Frame) {
	l.log.Update(func(p *progress.Progress) {
		if begun := p.Looping.Frame(head); begun != nil {
			f = *begun
			return
		}
		p.Looping.Begun++
		f = progress.Frame{ID: p.Looping.Begun, Head: head, BeganMS: p.Usage.MS}
		p.Looping.Put(f)
	})
	return f
}

// leave goes past a block.
func (l *Loops) leave(head int, kind api.EventKind, checks ...string) error {
	event := api.Event{Kind: kind, Step: l.label(head), Text: l.steps()[head].String(), Checks: checks}
	l.log.Update(func(p *progress.Progress) {
		if f := p.Looping.Frame(head); f != nil {
			event.MS = p.Usage.MS - f.BeganMS
			delete(l.running, f.ID)
		}
		p.Cursor = progress.Listed(contract.Past(l.steps(), head))
		if p.Looping.EndFrom(head); len(p.Looping.Frames) == 0 {
			p.Picked, p.Confirmed = nil, nil
		}
	})
	return l.log.Write(event)
}

func (l *Loops) label(index int) string { return fmt.Sprint(contract.LabelOf(l.steps(), index)) }

// aside begins the head's own step, by which a loop looks and reveals.
func (l *Loops) aside(head int) (operation.Step, error) {
	move := progress.ListedMove(l.steps(), head)
	if target := move.Step.Target; target != nil {
		if _, isList := l.plan.Outputs[target.ListName()].([]any); isList {
			move.Step.Target = nil // it names no control, and may be long or empty
		}
	}
	if f := l.log.Progress().Looping.Frame(head); f != nil && f.Entries != "" {
		move.Step.Target = &contract.Target{CSS: plan.Literal(f.Entries)}
	}
	return l.Host.Aside(move)
}

func (l *Loops) repeat(ctx context.Context, head int) error {
	f := l.frame(head)
	s, err := l.aside(head)
	if err != nil {
		return err
	}
	v, err := s.Settle(ctx, drive.QueryFor(s.Spec.Until))
	if err != nil {
		return err
	}
	switch verdict, most := s.Check(v, s.Spec.Until), cmp.Or(s.Spec.Max, contract.DefaultMax); {
	case verdict.Holds:
		return l.leave(head, api.EventDone, fmt.Sprintf("%d round(s)", f.Rounds))
	case verdict.Undecided && !verdict.Missing:
		return stop.New(api.ExpectationFailed, "its `until` is neither true nor false: %s", verdict.Why).Resume(stop.LookAgain, stop.Steps)
	case f.Rounds >= most:
		return spent(most, "rounds", verdict.Why)
	}
	f.From = l.log.Count()
	l.log.Update(func(p *progress.Progress) { p.Looping.Put(f) })
	l.goTo(head + 1)
	return nil
}

// spent is the stop for a step that has reached its `max`.
func spent(most int, units, yet string) error {
	return stop.New(api.BudgetSpent, "its `max` of %d %s is reached, and %s", most, units, yet).Resume(api.Remedy{With: api.ArgBudget, Key: "max", Value: "N"})
}

// endRound is at the end of a block.
func (l *Loops) endRound(ctx context.Context, end int) error {
	heads := contract.Around(l.steps(), end)
	if len(heads) == 0 {
		l.goTo(end + 1)
		return nil
	}
	head := heads[len(heads)-1]
	switch l.steps()[head].Op {
	case contract.Include:
		return l.leave(head, api.EventDone)
	case contract.ForEach:
		return l.each(head).finish(ctx)
	}
	if err := l.awaitWrites(ctx, head); err != nil {
		return err
	}
	f := l.frame(head)
	f.Rounds++
	l.closeRound(f)
	return nil
}

// awaitWrites holds a round open until its writes stand, so that what refutes one is put down to it.
func (l *Loops) awaitWrites(ctx context.Context, head int) error {
	s, _ := l.aside(head) // it needs no input
	review := s.Review(drive.Leaving)
	return s.Poll(ctx, "the round's writes", func() (drive.Next, error) {
		s.Restart() // the review has its own time
		v, err := s.Rest(ctx, ui.Query{})
		if err != nil {
			return drive.End, err
		}
		if waiting, err := review.At(v); err != nil || !waiting {
			return drive.End, err
		}
		return drive.Wait, nil
	})
}

// closeRound goes back to the head. From then on, no step of the round can be gone back to.
func (l *Loops) closeRound(f progress.Frame) {
	l.driver.Page.Deeds.Seal()
	l.log.Earn()
	l.log.Update(func(p *progress.Progress) {
		p.Looping.EndFrom(f.Head + 1)
		p.Looping.Put(f)
		// A goal that one of the steps pursues is a new one in the next round.
		p.Cursor, p.Revision = progress.Listed(f.Head), p.Revision+1
	})
}

// innermost returns the for_each that the task is in or at, or nil.
func (l *Loops) innermost() *each {
	if f := l.log.Progress().Each(l.steps()); f != nil && f.At != "" {
		return l.each(f.Head)
	}
	return nil
}

// Approach brings the item back into view for a step that needs it, if an earlier one has led to another page of the list.
func (l *Loops) Approach(ctx context.Context, s operation.Step) error {
	e := l.innermost()
	if e == nil || !e.list.elsewhere || e.frame().Item == 0 || s.Spec.Target == nil {
		return nil
	}
	var q ui.Query
	match.Ask(&q, *s.Spec.Target)
	v, err := s.Settle(ctx, q)
	if err != nil || !e.list.elsewhere || len(match.Find(v.Snapshot, match.Spec{Target: *s.Spec.Target, Use: match.UseOf(s.Spec.Op)}).Nodes) > 0 {
		return err
	}
	defer s.Restart()
	defer l.Focus()
	l.focusBefore(e.head())
	if e.list.step, err = l.aside(e.head()); err == nil {
		_, err = walk{e.list}.seek(ctx, e.roster.Item(e.frame().Item)) // if it is gone, the step says what it misses
	}
	return err
}

// Reopen takes a new page to where the item under way began. It reports whether the task is in a loop, and whether the item is there.
func (l *Loops) Reopen(ctx context.Context) (looping, arrived bool, err error) {
	e := l.innermost()
	if e == nil {
		return false, false, nil
	}
	defer l.Focus()
	l.focusBefore(e.head())
	arrived, err = e.reopen(ctx)
	return true, arrived, err
}

// Regain goes on after the page was lost, if that repeats nothing: between two items, or from the first step of one that has changed nothing.
func (l *Loops) Regain(ctx context.Context) (regained bool, err error) {
	e, at := l.innermost(), l.log.Progress().Done()
	if e == nil {
		// A new page may have gone back to before an earlier round.
		l.log.Update(func(p *progress.Progress) {
			p.Route.Stuck = p.Route.Stuck || (len(p.Route.Spent) > 0 && slices.ContainsFunc(p.Looping.Frames, func(f progress.Frame) bool { return f.Rounds > 0 && f.Head < at }))
		})
		return false, nil
	}
	defer l.Focus()
	f := e.frame()
	if finished := f.Item == 0 || at == contract.Past(l.steps(), f.Head)-1; !finished && e.hasChanged() {
		// A file that is saved stays so, and leaves the page as it was.
		if !slices.ContainsFunc(e.since(), func(r progress.Record) bool { return r.Move != nil && r.Move.Step.Op != contract.Download }) {
			l.log.Update(func(p *progress.Progress) { p.Route.Stuck = false })
		}
		return false, nil
	} else if !finished {
		e.release()
	}
	l.focusBefore(f.Head)
	return true, e.list.restore(ctx, f.At)
}
