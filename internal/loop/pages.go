package loop

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"reflect"
	"slices"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/loop/roster"
	"github.com/errand-gui/errand/internal/operation"
	"github.com/errand-gui/errand/internal/plan"
	"github.com/errand-gui/errand/internal/progress"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/table"
)

// A reading is a read with `next`, under way.
type reading struct {
	progress.Reading
	loops *Loops
	step  operation.Step
	// page is what the screen shows.
	page operation.Content
	// all is the rows so far. With second, they are only to check an earlier pass by, and stay out of the journal.
	all    []any
	second bool
	// cut means that such a pass has ended at `max`.
	cut bool
}

// ReadPages reads a list over all of its pages. Each is in the journal as it comes, so that a task which stops goes on from there.
func (l *Loops) ReadPages(ctx context.Context, s operation.Step) error {
	r := &reading{loops: l, step: s}
	err := operation.CheckRows(s)
	if err == nil {
		err = r.begin(ctx)
	}
	if err == nil && !r.Ended {
		err = r.turnAll(ctx, 0)
	}
	if err == nil && r.Pages > 1 {
		err = r.confirm(ctx)
	}
	if err != nil {
		return err
	}
	return r.end()
}

// turnAll reads on to the list's end, or to a last page if that is not 0.
func (r *reading) turnAll(ctx context.Context, last int) error {
	s := r.step
	for more := true; more && r.Pages != last; {
		p := &pager{step: s, content: r.page.Nodes}
		switch control, err := p.find(ctx, r.Pages == 1 && !r.second); {
		case err != nil || control == nil:
			return err
		case r.Pages >= cmp.Or(s.Spec.Max, contract.DefaultMax) && (r.second || !p.circular):
			return r.atMax()
		}
		document := s.Driver.Page.Document
		err := p.turn(ctx, func() (bool, error) {
			print, err := r.look(ctx)
			return print != r.Last && (len(r.rows()) > 0 || p.overdue()), err
		})
		if err == nil && len(r.rows()) == 0 {
			err = p.refuseUnloaded()
		}
		switch {
		case err != nil:
			return err
		case p.reloaded && r.way().livesInPage():
			_, err = r.way().open(ctx, r.Home.URL)
			return err
		case p.circular && isSamePage(r.before(), r.rows(), p.reloaded):
			return nil
		case r.Pages >= cmp.Or(s.Spec.Max, contract.DefaultMax):
			return r.atMax()
		}
		if more, err = r.take(s.Driver.Page.Document == document); err != nil {
			return err
		}
	}
	return nil
}

// atMax is the stop for a list that goes on. What it has grown by since the first pass need not be read.
func (r *reading) atMax() error {
	if r.cut = r.second; r.cut {
		return nil
	}
	return r.spent()
}

func (r *reading) spent() error {
	return spent(r.Pages, "pages", "the list goes on")
}

// mostPasses is how often a list that keeps changing is read.
const mostPasses = 5

// confirm reads the list again, since a row passes unseen if one on an earlier page leaves between two pages.
// If that may have happened, the new pass takes the old one's place, and is confirmed in its turn.
func (r *reading) confirm(ctx context.Context) error {
	var earlier []any
	for range mostPasses - 1 {
		again := &reading{loops: r.loops, step: r.step, second: true, Reading: progress.Reading{Into: r.Into, Home: r.Home, Entries: r.Entries, Ended: r.Ended}}
		back, err := r.way().back(ctx, r.Moved, func() (string, error) { return again.look(ctx) }, r.isShown, func() error {
			_, err := r.way().open(ctx, r.Home.URL)
			return err
		})
		if why := stop.In(err); why != nil && why.Kind == stop.PagerIdle && r.Ended {
			return nil
		} else if back {
			err = again.readAgain(ctx, map[bool]int{true: r.Pages}[r.Ended])
		}
		if !back || err != nil {
			return err
		}
		switch d := compare(r.all, again.all, earlier); {
		case (d.unlike || 2*len(again.all) < len(r.all)) && r.Ended:
			return nil
		case d.unlike || 2*len(again.all) < len(r.all):
			return stop.New(api.ExpectationFailed, "the list had other rows when it was read again, so some may have been missed").Of(stop.PagerIdle).
				Resume(stop.Again.For("to read it anew"), stop.Skip.For("to take it as it was first read"))
		case d.isWhole(r.Moved) && !r.Ended && repeatsRecords(r.all):
			return stop.New(api.ExpectationFailed, "the pages repeat some rows of the list, so others may be on none of them, unless it is sorted by a column without ties").Of(stop.PagerIdle).
				Resume(stop.Skip.For("if the list does have them twice"))
		case d.isWhole(r.Moved):
			return nil
		case again.cut:
			return again.spent()
		}
		r.step.Note(fmt.Sprintf("step %s: the list changed while it was read, so it was read anew", r.step.Label()))
		earlier, r.all, r.page, r.Reading = r.all, again.all, again.page, again.Reading
		r.loops.log.Keep(plan.Change{Name: r.Into, Value: r.all, Columns: r.loops.plan.Columns[r.Into]})
		if err := r.journal(fmt.Sprintf("read anew: %d row(s)", len(r.all))); err != nil {
			return err
		}
	}
	return stop.New(api.ExpectationFailed, "the list changed each of the %d times that it was read, so rows may have been missed", mostPasses).Resume(stop.Again.For("to try again"), stop.Steps)
}

// isShown reports whether the page has the read's target, with rows that it has had.
func (r *reading) isShown(ctx context.Context) (bool, error) {
	if !r.way().shows(ctx, r.step.Spec.Target) {
		return false, nil
	}
	page, err := operation.Gather(ctx, r.step)
	rows := operation.Entries(page.Value)
	d := compare(r.all, rows, nil)
	return !d.unlike && 2*d.gained < len(rows), err
}

// readAgain is a second pass, from the first page.
func (r *reading) readAgain(ctx context.Context, last int) (err error) {
	if r.First, err = r.look(ctx); err == nil {
		err = r.add(r.rows())
	}
	if err == nil {
		err = r.turnAll(ctx, last)
	}
	if idle := stop.In(err); idle != nil && idle.Kind == stop.PagerIdle && r.Ended {
		return nil
	}
	return err
}

// before is the rows of the last page that was taken.
func (r *reading) before() []any { return r.all[max(0, len(r.all)-r.Rows):] }

func (r *reading) way() way {
	return way{loops: r.loops, step: r.step, home: r.Home, keep: func(home progress.Home, _ string) { r.Home = home }}
}

func (r *reading) rows() []any { return operation.Entries(r.page.Value) }

func printOf(rows []any) string { return fmt.Sprintf("%.8x", sha256.Sum256(plan.Encode(rows))) }

// look reads the page, and returns its print.
func (r *reading) look(ctx context.Context) (_ string, err error) {
	if r.step.Restart(); r.Entries != "" {
		r.step.Spec.Target, r.step.Spec.All = &contract.Target{CSS: r.Entries}, true
	}
	r.page, err = operation.Gather(ctx, r.step)
	return printOf(r.rows()), err
}

// begin takes the first page in. A read that has stopped goes on if the screen still shows its last page, and else starts over.
func (r *reading) begin(ctx context.Context) error {
	name, print := cmp.Or(r.step.Spec.As, plan.Unnamed), func() (string, error) { return r.look(ctx) }
	if was := r.loops.log.Progress().Looping.Reading; was != nil && was.Into == name {
		r.all = slices.Clip(operation.Entries(r.loops.plan.Outputs[name]))
		if r.Reading = *was; r.Ended {
			return nil
		}
		if now, err := print(); err == nil && now == r.Last {
			return nil
		}
		turned, err := r.way().turnBack(ctx, print)
		if err == nil && !turned {
			_, err = r.way().open(ctx, r.Home.URL)
		}
		if err != nil {
			return err
		}
	} else if err := r.way().returnToFirst(ctx, print); err != nil {
		return err
	}
	var err error
	if r.Entries == "" && !r.way().shows(ctx, r.step.Spec.Target) {
		if r.Entries, err = unmarked(ctx, r.step); err != nil {
			return err
		}
	}
	first, err := print()
	if err != nil {
		return err
	}
	r.Reading, r.all = progress.Reading{Into: name, First: first, Entries: r.Entries}, nil
	r.way().arrive(ctx, r.page.View)
	r.way().leave()
	r.loops.log.Keep(plan.Change{Name: name, Value: []any{}, Columns: r.page.Columns})
	return r.add(r.rows())
}

// take adds what a turn has brought: a new page, or the end of one that has grown. It reports whether there may be more.
func (r *reading) take(inPlace bool) (more bool, err error) {
	before, rows, p := r.before(), r.rows(), r.loops.plan
	if known := p.Columns[r.Into]; len(known) > 0 && !slices.ContainsFunc(r.page.Columns, func(column string) bool { return slices.Contains(known, column) }) {
		return false, stop.New(api.NavigationFailed, "`next` led to a page whose table has other columns").Resume(stop.Again.For("to start over"), stop.Steps)
	}
	if hasGrown(before, rows) {
		return true, r.add(rows[len(before):])
	}
	if r.way().turned(inPlace); printOf(rows) == r.First {
		return false, nil // the pager leads round
	}
	most := r.Pinned
	if r.Pages == 1 {
		most = len(r.all)
	}
	for r.Pinned = 0; r.Pinned < most && len(rows) > 1 && isNamed(rows[0]) && reflect.DeepEqual(rows[0], r.all[r.Pinned]); r.Pinned++ {
		rows = rows[1:]
		r.loops.log.NoteOnce(fmt.Sprintf("step %s: a row that heads each page was kept once", r.step.Label()))
	}
	if shared := overlap(before, rows); shared > 0 && isNamed(rows[0]) {
		r.step.Note(fmt.Sprintf("step %s: the list moved while it was read; a row that came again was kept once", r.step.Label()))
		rows, r.Moved = rows[shared:], true
	} else if len(r.page.Columns) > 1 && len(rows) > 0 && len(r.all) > 0 && (shared > 0 || reflect.DeepEqual(rows[0], r.all[0])) {
		r.loops.log.NoteOnce(fmt.Sprintf("step %s: a page began with a row that an earlier one had; it has no record's number, so both were kept", r.step.Label()))
	}
	return true, r.add(rows)
}

// hasGrown reports whether most of the rows before are still in their places, with more after them. A few may have changed, as times do.
func hasGrown(before, rows []any) bool {
	same := 0
	for i := 0; i < len(before) && len(rows) > len(before); i++ {
		if reflect.DeepEqual(before[i], rows[i]) {
			same++
		}
	}
	return 2*same > len(before)
}

// overlap is how many rows that end one page begin the next.
func overlap(before, rows []any) int {
	for n := min(len(before), len(rows)); n > 0; n-- {
		if reflect.DeepEqual(before[len(before)-n:], rows[:n]) {
			return n
		}
	}
	return 0
}

// isNamed reports whether a row has a record's number, so that the same row again is the same record.
func isNamed(row any) bool {
	cells, _ := row.(map[string]any)
	for header, cell := range cells {
		if roster.Names(header, table.Text(cell)) {
			return true
		}
	}
	return false
}

func (r *reading) add(rows []any) error {
	log := r.loops.log
	r.Pages, r.Last, r.Rows, r.all = r.Pages+1, printOf(r.rows()), len(r.rows()), append(r.all, rows...)
	log.Earn()
	// A pager that posts has changed nothing.
	if log.Update(func(p *progress.Progress) { p.Route.Wrote = false }); r.second {
		return nil
	}
	log.Keep(plan.Change{Name: r.Into, Value: rows, More: true, Columns: r.page.Columns})
	return r.journal(fmt.Sprintf("page %d: %d row(s)", r.Pages, len(rows)))
}

func (r *reading) journal(text string) error {
	r.loops.log.Update(func(p *progress.Progress) { p.Looping.Reading = new(r.Reading) })
	return r.loops.log.Write(api.Event{Kind: api.EventItem, Step: r.step.Label(), Text: text})
}

func (r *reading) end() error {
	r.step.Passed("%d page(s)", r.Pages)
	if err := operation.SaveRows(r.step, r.Into); err != nil {
		return err
	}
	r.way().leave()
	r.loops.log.Update(func(p *progress.Progress) { p.Looping.Reading = nil })
	return nil
}
