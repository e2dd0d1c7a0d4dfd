package loop

import (
	"context"
	"slices"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/lexicon"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/progress"
	"github.com/errand-gui/errand/internal/resolve"
	"github.com/errand-gui/errand/internal/stop"
)

// An ending decides whether a list that has no item left to do is finished.
type ending struct{ *list }

// conclude lets the loop end, unless something may be left to do.
func (e ending) conclude(ctx context.Context, sawAny bool) error {
	e.record(e.roster.Reconsider()...)
	err := e.suspect()
	if err == nil {
		err = e.refusePart(ctx)
	}
	if err == nil {
		err = e.giveUp(sawAny)
	}
	if f := e.frame(); err == nil && f.Home.Turned && f.Wrote && !f.Checked && !f.Ended {
		e.way().noteUnchecked()
	}
	return err
}

// refusePart keeps the part of a list that is in view from passing for all of it, unless the contract has chosen that part, or turns pages itself.
func (e ending) refusePart(ctx context.Context) error {
	f, spec := e.frame(), e.step.Spec
	partial := func(why *stop.Stop, mend api.Remedy) error {
		return why.Of(stop.PagerIdle).Resume(mend, stop.Skip.For("if these are all that are meant"))
	}
	switch {
	case f.Ended:
		return nil
	case e.roster.Len() < f.Places:
		return partial(stop.New(api.ExpectationFailed, "the pages repeat some items, so %d other(s) may be on none of them", f.Places-e.roster.Len()), stop.Before.For("steps that sort the list by a column without ties"))
	case e.hasLostTicks():
		e.takeBack()
		return stop.New(api.ExpectationFailed, "its steps only ticked boxes and sent nothing, and other pages have been shown since, so the ticks may be lost").Of(stop.PagerIdle).
			Resume(stop.Steps.For("that act on each item itself"), stop.Skip.For("if the site keeps them"))
	case len(e.view.nodes) == 0:
		return nil
	}
	if e.view.nodes[0].Item.Folded && spec.Target.Within == nil && !e.way().isShaped() && len(contract.Around(e.loops.steps(), f.Head)) == 0 {
		return partial(stop.New(api.ExpectationFailed, "the items in view are done, but a group beside theirs is folded away"), stop.Before.For("steps that open it"))
	}
	if spec.Next != nil || e.isTurnedByOthers() {
		return nil
	}
	next, err := (&pager{step: e.step, content: e.view.nodes}).unfollowed(ctx)
	if next == nil {
		return err
	}
	return partial(stop.New(api.ExpectationFailed, "the items in view are done, but %s may lead to more", e.step.Writer().Name(next)), stop.Steps.For("that give the loop a `next`"))
}

// hasLostTicks reports whether the loop has left a page on which it only ticked boxes, as for a bulk action after it.
func (e ending) hasLostTicks() (lost bool) {
	f, now := e.frame(), e.loops.driver.Load().Serial
	if f.Wrote || !f.Home.Turned || slices.ContainsFunc(e.body(), func(s contract.Step) bool {
		return s.Op != contract.Check && s.Op != contract.Uncheck
	}) {
		return false
	}
	// A script that turns pages may keep the ticks or drop them, which matters only to a click after the loop.
	if steps := e.loops.steps(); f.Home.InPlace {
		return f.Rounds > 0 && slices.ContainsFunc(steps[contract.Past(steps, f.Head):], func(s contract.Step) bool { return s.Op == contract.Click })
	}
	e.loops.log.Ask(func(records progress.Records) {
		began := slices.IndexFunc(records, func(r progress.Record) bool { return len(r.Items) > 0 && r.Items[0].Loop == f.ID })
		lost = began >= 0 && slices.ContainsFunc(records[began:], func(r progress.Record) bool {
			return r.Move != nil && r.Move.Listed && r.For == progress.Course && r.Move.Cursor.Index() > f.Head && records.Attempt(r.N).Load != now
		})
	})
	return lost
}

// takeBack makes the finished items due again, so that a loop which takes this one's place does them.
func (e ending) takeBack() {
	for n := 1; n <= e.roster.Len(); n++ {
		if item := e.roster.Item(n); item.State == progress.ItemDone {
			e.roster.Mark(item, "")
			e.record(item)
			e.loops.log.Update(func(p *progress.Progress) { p.Looping.Done-- })
		}
	}
	e.change(func(f *progress.Frame) { f.Rounds = 0 })
}

// isTurnedByOthers reports whether the control that looks like a pager is for a block round the loop, or for a step beside it.
func (e ending) isTurnedByOthers() bool {
	steps, head := e.loops.steps(), e.head()
	from := head
	if around := contract.Around(steps, head); len(around) > 0 {
		from = around[0]
	} else if head > 1 && steps[head-2].Op == contract.End {
		from = head - 1 // a loop for each page
	}
	for i := from; i < len(steps); i++ {
		s := steps[i]
		if (i < head && s.Next != nil && s.Op == contract.ForEach) || (s.Op == contract.Click && s.Target != nil && lexicon.LaterPage.In(s.Target.Text+s.Target.Name)) {
			return true
		}
	}
	return false
}

// giveUp leaves out the items that a whole walk has not met, if it is sure that they have left the list.
func (e ending) giveUp(sawAny bool) error {
	missing := e.roster.AllDue()
	if len(missing) > 0 && (!sawAny || e.mayHaveLostFilter(e.view) || slices.ContainsFunc(missing, e.roster.HasNamesake)) {
		sought := &stop.Sought{Spec: match.Spec{Target: *e.step.Spec.Target}, Slot: resolve.SlotTarget}
		return e.doubt(missing, stop.New(api.TargetNotFound, "%d item(s) that %s had are not to be found, such as %q", len(missing), sought.Target, nameOf(missing[0])).
			Resume(stop.LookAgain, stop.Before.For("steps that bring the list back")))
	}
	var events []api.Event
	for _, item := range missing {
		events = append(events, e.leaveOut(item, "it had left the list"))
	}
	return e.write(events)
}
