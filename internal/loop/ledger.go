package loop

import (
	"fmt"
	"slices"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/loop/roster"
	"github.com/errand-gui/errand/internal/outline"
	"github.com/errand-gui/errand/internal/progress"
	"github.com/errand-gui/errand/internal/stop"
)

// mostNamed is how many of the items that were left out a result names. The report has them all.
const mostNamed = 50

// A ledger keeps one loop's frame and roster in step with the journal.
type ledger struct {
	loops  *Loops
	id     int
	roster *roster.Roster
}

func openLedger(l *Loops, f progress.Frame) *ledger {
	var recorded []roster.Item
	if f.At != "" {
		l.log.Ask(func(records progress.Records) {
			for _, r := range records {
				if len(r.Items) > 0 && r.Items[0].Loop == f.ID {
					recorded = append(recorded, r.Items...)
				}
			}
		})
	}
	return &ledger{loops: l, id: f.ID, roster: roster.New(f.Slots, recorded)}
}

func (b *ledger) frame() progress.Frame {
	frames := b.loops.log.Progress().Looping.Frames
	return frames[slices.IndexFunc(frames, func(f progress.Frame) bool { return f.ID == b.id })]
}

// head is the index of the loop's step, which a repair may move.
func (b *ledger) head() int { return b.frame().Head }

func (b *ledger) body() []contract.Step { return contract.Body(b.loops.steps(), b.head()) }

func (b *ledger) change(change func(f *progress.Frame)) {
	f := b.frame()
	change(&f)
	f.Left, f.Slots = b.roster.Left(), b.roster.Slots
	b.loops.log.Update(func(p *progress.Progress) { p.Looping.Put(f) })
}

// record has the next entry of the journal hold the items as they now are.
func (b *ledger) record(items ...*roster.Item) {
	var r progress.Record
	for _, item := range items {
		item.Loop = b.id
		r.Items = append(r.Items, *item)
	}
	if len(items) > 0 {
		b.loops.log.Add(r)
	}
}

func nameOf(item *roster.Item) string { return outline.Clip(item.Text, 60) }

func (b *ledger) markDone(item *roster.Item) api.Event {
	b.roster.Mark(item, progress.ItemDone)
	b.record(item)
	b.change(func(f *progress.Frame) { f.Rounds++ })
	b.loops.log.Update(func(p *progress.Progress) { p.Looping.Done++ })
	f, of := b.frame(), ""
	if f.Counted {
		of = fmt.Sprintf(" of %d", f.Rounds+f.Left)
	}
	return api.Event{Text: fmt.Sprintf("%d%s done: %s", f.Rounds, of, nameOf(item))}
}

// leaveOut gives an item up, and has the result say so.
func (b *ledger) leaveOut(item *roster.Item, why string) api.Event {
	b.roster.Mark(item, progress.ItemSkipped)
	b.record(item)
	b.change(func(*progress.Frame) {})
	text := fmt.Sprintf("%s (%s)", nameOf(item), why)
	b.loops.log.Update(func(p *progress.Progress) {
		if looping := &p.Looping; len(looping.Skipped) < mostNamed {
			looping.Skipped = append(slices.Clip(looping.Skipped), text)
		} else {
			looping.Unnamed++
		}
	})
	return api.Event{Text: "left out: " + text}
}

// write journals what has become of some items, once all that goes with it has been changed.
func (b *ledger) write(events []api.Event) error {
	for _, event := range events {
		event.Kind, event.Step = api.EventItem, b.loops.label(b.head())
		if err := b.loops.log.Write(event); err != nil {
			return err
		}
	}
	return nil
}

// suspect stops the loop over the items that may be finished ones, if there are any.
func (b *ledger) suspect() error {
	items := slices.DeleteFunc(b.roster.AllDue(), roster.Ready)
	if len(items) == 0 {
		return nil
	}
	b.change(func(f *progress.Frame) { f.Suspected = true })
	return b.doubt(items, stop.New(api.AmbiguousTarget, "%d item(s), such as %q, may be new, or what has become of the list and its finished items; nothing on the page tells", len(items), nameOf(items[0])).
		After("check whether they are still to be done, then").Resume(stop.NotDone.For("to do them, and any that come later")))
}

// clearDoubts ends the last stop over items. Those that the caller says were not done may be begun.
func (b *ledger) clearDoubts() {
	if f := b.frame(); f.Cleared {
		b.roster.Slots.Trusted = true
		for _, n := range f.Doubted {
			b.roster.Item(n).Doubtful = false
			b.record(b.roster.Item(n))
		}
	}
	b.change(func(f *progress.Frame) { f.Doubted, f.Suspected, f.Cleared = nil, false, false })
}

// doubt stops the loop over some items, those of which that are due the caller may then leave out.
func (b *ledger) doubt(items []*roster.Item, why *stop.Stop) error {
	b.change(func(f *progress.Frame) {
		for _, item := range items {
			if roster.Due(item) {
				f.Doubted = append(f.Doubted, item.N)
			}
		}
	})
	why.Remedies = append(why.Remedies, stop.Skip.For(fmt.Sprintf("to leave %d out", len(b.frame().Doubted))), stop.Steps)
	return why
}
