package drive

import (
	"slices"
	"time"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/progress"
	"github.com/errand-gui/errand/internal/truth"
	"github.com/errand-gui/errand/internal/ui"
)

// mostDeeds is how many are kept. A timer that an older one set has long since run.
const mostDeeds = 200

// A Deed is what one step has sent on a page. It is kept after the step, whose writes may come late.
type Deed struct {
	truth.Deed
	facts   truth.Step
	move    progress.Move
	purpose progress.Purpose
	attempt int
	// latest is the last write that its facts know of.
	latest int
	// done means that its step was verified; vouched, that the caller answers for it; wrote, that the journal knows of a write.
	done, vouched, wrote bool
	// movesOn means that it only went elsewhere, or closed something.
	movesOn bool
}

// Accept takes the deed as done, on the writes that its facts know of. It may be nil.
func (d *Deed) Accept() {
	if d != nil {
		d.done, d.Judged = true, d.latest
		d.facts.Account.Doubt, d.facts.Account.Waiting = "", ""
	}
}

// SetAside has the writes of a deed that no step verifies, such as leaving a field, judged later. It may be nil.
func (d *Deed) SetAside() {
	if d != nil && !d.done {
		d.done, d.Aside = true, true
	}
}

// Vouch takes the caller's word for the deed, whatever is seen of it later. It may be nil.
func (d *Deed) Vouch() {
	if d != nil {
		d.vouched = true
	}
}

// opened reports whether the deed had nothing to send, and led to another address, whose fields a later deed's write has stored.
func (d *Deed) opened(later []*Deed) bool {
	if !d.Meant || d.facts.Effect.BeyondLocal() || len(d.Values) > 0 || d.facts.Before.URL == "" {
		return false
	}
	later = slices.DeleteFunc(slices.Clone(later), func(each *Deed) bool { return each.Aside })
	moved := len(later) > 0 && later[0].Edit && later[0].facts.Before.URL != "" && later[0].facts.Before.URL != d.facts.Before.URL
	return moved && slices.ContainsFunc(later, func(each *Deed) bool { return !each.Edit && each.facts.Account.Carried })
}

// Deeds are those on one page, in order.
type Deeds struct {
	driver *Driver
	list   []*Deed
	// traced is the last write that was put down to the fields that caused it.
	traced int
}

func (ds *Deeds) add(d *Deed) *Deed {
	ds.list = append(ds.list[max(0, len(ds.list)-mostDeeds+1):], d)
	return d
}

// did notes an action that has gone out.
func (ds *Deeds) did(s *Step, out outgoing) {
	deed, aside := s.deed, out.class == progress.Reveal && !s.sent
	switch {
	case aside && out.control == nil:
		return // a sweep
	case deed == nil || aside:
		deed = ds.add(ds.begin(s, out, aside))
	}
	if deed.At = time.Now(); !aside {
		s.deed, deed.attempt, deed.done = deed, int(s.attempt.Load()), false
		deed.Meant = deed.Meant || s.Effect.BeyondLocal() || s.Spec.Op == contract.Upload || (!deed.Edit && out.meansChange())
	}
	deed.note(ds.driver.traffic)
}

func (d *Deed) note(traffic ui.Traffic) {
	if traffic != nil && !slices.Contains(d.Steps, traffic.Step()) {
		d.Steps = append(d.Steps, traffic.Step())
	}
}

func (ds *Deeds) begin(s *Step, out outgoing, aside bool) *Deed {
	deed := &Deed{move: s.Move, purpose: s.For, done: aside}
	deed.Document, deed.Aside, deed.Edit = ds.driver.Page.Document, aside, s.Spec.Op.SetsField() || aside
	if deed.Values = s.Spec.Values; aside || !deed.Edit {
		deed.Values = ds.entered()
	}
	if v := out.before; v.Snapshot != nil && !v.Busy.Loading && !aside {
		deed.facts.Before = truth.Before{Signs: v.Signs, URL: v.URL, Document: v.Document, Success: s.successHeld(v)}
	}
	if deed.movesOn = truth.MovesOn(s.Spec.Op, out.control); out.control != nil {
		deed.facts.Before.Control = out.control.Title()
	}
	return deed
}

// entered lists the values that were put in fields since a write last took some.
func (ds *Deeds) entered() (values []string) {
	for _, d := range slices.Backward(ds.list) {
		if !d.Edit && (d.facts.Account.Carried || d.Document != ds.driver.Page.Document) {
			break
		}
		if d.Edit && !d.Aside {
			values = append(values, d.Values...)
		}
	}
	return values
}

// byScript notes that a script acts. What follows is no longer the last step's doing.
func (ds *Deeds) byScript() {
	if last := ds.latest(); ds.driver.traffic != nil && (last == nil || !slices.Contains(last.Steps, ds.driver.traffic.Step())) {
		ds.add(&Deed{Deed: truth.Deed{At: time.Now(), Document: ds.driver.Page.Document, Meant: true}}).note(ds.driver.traffic)
	}
}

// latest is the last that was not a move of errand's own, or nil.
func (ds *Deeds) latest() *Deed {
	for _, d := range slices.Backward(ds.list) {
		if !d.Aside {
			return d
		}
	}
	return nil
}

// of returns the deed of an attempt that is taken up again, or nil if its page is gone.
func (ds *Deeds) of(a *progress.Attempt) *Deed {
	for _, d := range slices.Backward(ds.list) {
		if d.attempt == a.ID || (d == ds.latest() && !d.done) {
			d.At = time.Now() // it may go on from a dialog
			return d
		}
	}
	return nil
}

// LatestWrites lists those of whatever acted last.
func (ds *Deeds) LatestWrites() []ui.Write { return ds.writes(ds.latest()) }

func (ds *Deeds) awaitAnswer() bool {
	return slices.ContainsFunc(ds.LatestWrites(), func(w ui.Write) bool { return w.Pending && w.Channel != ui.BySocket })
}

func (ds *Deeds) writes(d *Deed) []ui.Write {
	if d == nil || len(d.Steps) == 0 {
		return nil
	}
	return d.Own(ds.driver.traffic.Wire(d.Steps[0]))
}

// Silent reports whether an attempt was watched on this page, and has been seen to write nothing. It may be nil.
func (ds *Deeds) Silent(a *progress.Attempt) bool {
	at := slices.IndexFunc(ds.list, func(d *Deed) bool { return a != nil && d.attempt == a.ID })
	return at >= 0 && len(ds.list[at].Steps) > 0 && len(ds.writes(ds.list[at])) == 0
}

// MayHaveWritten reports whether the step at a cursor has written, is meant to, or may be about to.
func (ds *Deeds) MayHaveWritten(cursor progress.Cursor, v View) bool {
	return slices.ContainsFunc(ds.list, func(d *Deed) bool {
		return slices.Equal(d.move.Cursor, cursor) && !d.Aside && (d.Meant || len(ds.writes(d)) > 0 || ds.wire(v).Deferred(d.Deed, false))
	})
}

// Debouncing reports whether the page may be yet to react to the fields that were set last.
func (ds *Deeds) Debouncing(v View) bool {
	for _, d := range slices.Backward(ds.list) {
		if !d.Edit {
			break
		}
		if !d.Aside && len(v.Signs.Timers) > 0 && ds.wire(v).Debouncing(d.Deed) {
			return true
		}
	}
	return false
}

// wire is the writes as they stand, with what a look says of the page's work. The look may be empty.
func (ds *Deeds) wire(v View) truth.Wire {
	wire := truth.Wire{Looked: v.At, Now: time.Now()}
	if v.Snapshot != nil {
		wire.Timers, wire.Document, wire.Busy = v.Signs.Timers, v.Document, v.Busy.Own()
	}
	if traffic := ds.driver.traffic; traffic != nil {
		wire.Writes = traffic.Wire(0)
		ds.trace(wire.Writes)
	}
	return wire
}

// trace has the journal know of a field whose write left after its step, so that it is not set again on a new page.
func (ds *Deeds) trace(writes []ui.Write) {
	for _, w := range writes {
		if w.ID <= ds.traced {
			continue
		}
		ds.traced = w.ID
		for _, d := range ds.list {
			if d.Edit && d.done && !d.Aside && !d.wrote && d.Document == ds.driver.Page.Document && d.Concerns(w) && d.Sent(w) {
				d.wrote = ds.driver.log.Wrote(d.attempt, d.label()) == nil // the next intent finds a failing journal
			}
		}
	}
}

// account brings a deed's facts up to date with the wire.
func (ds *Deeds) account(d *Deed, wire truth.Wire) {
	d.facts.Deed, d.facts.Account = d.Deed, wire.Account(d.Deed)
	if len(wire.Writes) > 0 {
		d.latest = wire.Writes[len(wire.Writes)-1].ID
	}
}

// AskChange adds to a query what it takes to tell whether a step did anything, if nothing else would.
func (d *Driver) AskChange(q *ui.Query, spec contract.Step, effect contract.Effect) {
	if truth.NeedsChange(spec, effect) {
		q.Gist = true
		match.AskAll(q, d.success())
	}
}

func (d *Driver) success() []contract.Condition {
	conditions, _ := d.plan.Conditions(d.plan.Contract.Success) // a missing input is asked for at the end
	return conditions
}
