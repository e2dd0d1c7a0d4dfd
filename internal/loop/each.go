package loop

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/loop/roster"
	"github.com/errand-gui/errand/internal/operation"
	"github.com/errand-gui/errand/internal/outline"
	"github.com/errand-gui/errand/internal/plan"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/progress"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/ui"
)

// An each is one for_each under way.
type each struct {
	*ledger
	list *list
	// shown is the item under way as it was when it began, secrets and all. It is nil after a crash.
	shown *ui.Item
}

// each returns the for_each with that head, which it begins or reads back from the records if need be.
func (l *Loops) each(head int) *each {
	f := l.frame(head)
	if l.running[f.ID] == nil {
		book := openLedger(l, f)
		l.running[f.ID] = &each{ledger: book, list: &list{ledger: book}}
	}
	return l.running[f.ID]
}

// next begins the next item, or ends the loop.
func (e *each) next(ctx context.Context) (err error) {
	e.clearDoubts()
	if e.list.step, err = e.loops.aside(e.head()); err != nil {
		return err
	}
	if name := e.gathered(); name != "" && e.frame().At == "" {
		if err := operation.CheckRows(e.list.step); err != nil {
			return err
		}
		e.loops.log.Keep(plan.Change{Name: name, Value: []any{}})
	}
	var item *roster.Item
	if e.overValues() {
		item, e.shown, err = e.nextValue(ctx)
	} else {
		item, e.shown, err = walk{e.list}.next(ctx)
	}
	if err != nil {
		return err
	}
	if item == nil {
		return e.end()
	}
	if spec := e.list.step.Spec; spec.Next == nil && spec.Max > 0 && e.frame().Rounds >= spec.Max {
		return spent(spec.Max, "items", fmt.Sprintf("%d more are left", e.roster.Left()))
	}
	if err := e.refuseTwins(item); err != nil {
		return err
	}
	return e.begin(item)
}

// gathered names the output that has an object for each item, if there is one.
func (e *each) gathered() string {
	if head := e.loops.steps()[e.head()]; head.Gathers() {
		return cmp.Or(head.As, plan.Unnamed+e.loops.label(e.head()))
	}
	return ""
}

// refuseTwins stops a loop that writes at items that cannot be told apart: before it does any, if it says that it writes.
func (e *each) refuseTwins(next *roster.Item) error {
	f, suspects := e.frame(), []*roster.Item{next}
	if declared := e.declaresEffect(); declared && f.Rounds == 0 {
		suspects = e.roster.AllDue()
	} else if !declared && !f.Wrote && !f.Shifted {
		return nil
	}
	for _, item := range suspects {
		if twins := e.roster.Twins(item); twins != nil {
			return e.doubt(twins, stop.New(api.AmbiguousTarget, "%d items say %q, and no link or id tells them apart, so one might be done twice", len(twins), nameOf(item)))
		}
	}
	return nil
}

func (e *each) declaresEffect() bool {
	return slices.ContainsFunc(e.body(), func(s contract.Step) bool { return s.Effect.BeyondLocal() })
}

// begin has the item in the journal, and then goes to its first step.
func (e *each) begin(item *roster.Item) error {
	l := e.loops
	l.plan.Item = e.shown
	var typed []string
	for _, step := range e.body() {
		if step.As != "" && e.gathered() != "" {
			l.log.Keep(plan.Change{Name: step.As})
		}
		if spec, err := l.plan.Step(step); err == nil && (step.Op == contract.Fill || step.Op == contract.Type) && !contract.Blank(spec.Values[0]) {
			typed = append(typed, outline.Clip(l.plan.Secrets.Mask(spec.Values[0]), 200))
		}
	}
	e.roster.Begin(item, typed)
	e.record(item)
	from, head := l.log.Count(), e.head()
	e.change(func(f *progress.Frame) { f.Item, f.Name, f.From = item.N, nameOf(item), from })
	// The route of an item begins at the item.
	l.log.Update(func(p *progress.Progress) { p.Cursor, p.Route = progress.Listed(head+1), progress.Route{} })
	e.list.away, e.list.elsewhere, e.list.strangers = false, false, nil
	return nil
}

// release makes the item under way one that is still to be done.
func (e *each) release() {
	item, head := e.roster.Item(e.frame().Item), e.head()
	e.roster.Mark(item, "")
	e.record(item)
	e.change(func(f *progress.Frame) { f.Item, f.Name = 0, "" })
	e.loops.log.Update(func(p *progress.Progress) {
		p.Looping.EndFrom(head + 1)
		p.Cursor = progress.Listed(head)
	})
}

// item is what {{item}} stands for. What came back from the journal masked is not what the page showed.
func (e *each) item() *ui.Item {
	if e.shown != nil {
		return e.shown
	}
	recorded, item := e.roster.Item(e.frame().Item), &ui.Item{}
	if !strings.Contains(recorded.Text, policy.Masked) {
		item.Text = recorded.Text
	}
	for _, t := range recorded.Traits {
		if column, ok := strings.CutPrefix(t.Slot, roster.TextSlot); ok && !strings.Contains(t.Value, policy.Masked) {
			item.Cells = append(item.Cells, ui.Fact{Name: column, Text: t.Value})
		}
	}
	return item
}

// since lists the records of the item under way.
func (e *each) since() (records progress.Records) {
	from := e.frame().From
	e.loops.log.Ask(func(all progress.Records) { records = slices.Clone(all[from:]) })
	return slices.DeleteFunc(records, func(r progress.Record) bool {
		return r.Attempt == 0 || r.For != progress.Course || r.Outcome == progress.Unsent || r.Outcome == progress.Withdrawn
	})
}

func (e *each) hasWritten() bool {
	return slices.ContainsFunc(e.since(), func(r progress.Record) bool { return len(r.Writes) > 0 })
}

// hasChanged reports whether the item's steps may have changed anything but what the page shows.
func (e *each) hasChanged() bool {
	return e.loops.log.Progress().Route.Wrote || slices.ContainsFunc(e.since(), func(r progress.Record) bool {
		unwatched := r.Class == progress.Commit && (r.Blind || r.By != "" || r.Outcome != progress.Done || len(policy.Signalled(r.Control)) > 0 || e.loops.driver.Can.Desk != nil)
		return r.Effect.BeyondLocal() || len(r.Writes) > 0 || unwatched || (r.Move != nil && (r.Move.Step.Op == contract.Download || r.Move.Step.Dialog != nil))
	})
}

// finish ends the item under way, as done or as left out, and goes back to the head.
func (e *each) finish(ctx context.Context) (err error) {
	l, f := e.loops, e.frame()
	if f.Skip == "" && f.Item != 0 {
		if err := e.seeThrough(ctx); err != nil {
			return err
		}
	}
	// The next item's fields are others, though the steps name them alike.
	l.driver.Page.Form, e.shown = drive.Form{}, nil
	changed := f.Item != 0 && e.hasChanged()
	e.change(func(f *progress.Frame) {
		f.Item, f.Name, f.Skip, f.Doubted, f.Suspected, f.Wrote = 0, "", "", nil, false, f.Wrote || changed
	})
	l.log.Update(func(p *progress.Progress) { p.Aliases = nil })
	var events []api.Event
	switch {
	case f.Skip != "":
		for _, n := range append(f.Doubted, f.Item) {
			if n != 0 {
				events = append(events, e.leaveOut(e.roster.Item(n), f.Skip))
			}
		}
	case f.Item != 0:
		e.gather()
		events = append(events, e.markDone(e.roster.Item(f.Item)))
	}
	l.closeRound(e.frame())
	return e.write(events)
}

// seeThrough leaves the item's last field, and waits until its writes stand.
func (e *each) seeThrough(ctx context.Context) error {
	s, _ := e.loops.aside(e.head()) // it needs no input
	if field := s.Form().Open; field != nil {
		v, err := s.Rest(ctx, ui.Query{IDs: []ui.ID{field.ID}})
		if s.Form().Open = nil; err == nil && v.Node(field.ID) != nil && v.Node(field.ID).Focused {
			_, err = s.Reveal(ctx, drive.Found{Node: v.Node(field.ID), View: v}, ui.Action{Kind: ui.Blur}, drive.AllowWrites)
		}
		if err != nil {
			return err
		}
	}
	if err := e.loops.awaitWrites(ctx, e.head()); err != nil {
		return err
	}
	// To close that dialog on the way back would call the effect off.
	declared := slices.ContainsFunc(e.since(), func(r progress.Record) bool {
		return r.Effect.BeyondLocal() && r.Move != nil && len(r.Move.Step.Expect) == 0
	})
	if !declared || e.hasWritten() || len(e.since()) > 1 {
		return nil
	}
	if v, err := s.Rest(ctx, ui.Query{}); err != nil || v.Item == nil || !v.Item.Behind {
		return err
	}
	return stop.New(api.ExpectationFailed, "its steps are done, but they wrote nothing, and a dialog is still open").Resume(stop.Before.For("steps that answer it"))
}

// gather adds what the item's steps have read to the loop's output.
func (e *each) gather() {
	l, object := e.loops, map[string]any{}
	if e.gathered() == "" {
		return
	}
	names := (&contract.Contract{Steps: e.body()}).Outputs()
	for _, name := range names {
		if value, read := l.plan.Outputs[name]; read {
			object[name] = value
		}
	}
	l.log.Keep(plan.Change{Name: e.gathered(), Value: []any{object}, More: true, Columns: names})
}

// end writes the loop's file, and goes past it.
func (e *each) end() error {
	l, f, s := e.loops, e.frame(), e.list.step
	if name := e.gathered(); name != "" {
		if err := operation.SaveRows(s, name); err != nil {
			return err
		}
		for _, step := range e.body() {
			if step.As != "" {
				l.log.Keep(plan.Change{Name: step.As})
			}
		}
	}
	if f.Rounds == 0 {
		l.log.Note(fmt.Sprintf("step %s had nothing to do, of %d item(s)", s.Label(), e.roster.Len()))
	}
	if !e.overValues() {
		e.list.way().leave()
	}
	return l.leave(f.Head, api.EventDone, append(s.Checks, fmt.Sprintf("%d item(s)", f.Rounds))...)
}

// reopen takes a new page to the item under way, and reports whether it is there.
func (e *each) reopen(ctx context.Context) (bool, error) {
	f := e.frame()
	if err := e.list.restore(ctx, f.At); err != nil || f.Item == 0 || e.overValues() {
		return err == nil, err
	}
	return walk{e.list}.seek(ctx, e.roster.Item(f.Item))
}
