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
}

// ReadPages reads a list over all of its pages. Each is in the journal as it comes, so that a task which stops goes on from there.
func (l *Loops) ReadPages(ctx context.Context, s operation.Step) error {
	r := &reading{loops: l, step: s}
	if err := cmp.Or(operation.CheckRows(s), r.begin(ctx)); err != nil {
		return err
	}
	for !r.Ended {
		p := &pager{step: s, content: r.page.Nodes}
		switch control, err := p.find(ctx, r.Pages == 1); {
		case err != nil:
			return err
		case control == nil:
			return r.end()
		case r.Pages >= cmp.Or(s.Spec.Max, contract.DefaultMax):
			return spent(r.Pages, "pages", "the list goes on")
		}
		document := s.Driver.Page.Document
		err := p.turn(ctx, func() (bool, error) {
			print, err := r.look(ctx)
			return print != r.Last && (len(r.rows()) > 0 || p.overdue()), err
		})
		if err == nil && len(r.rows()) == 0 {
			err = p.refuseUnloaded()
		}
		if err == nil {
			err = r.take(s.Driver.Page.Document == document)
		}
		if err != nil {
			return err
		}
	}
	return r.end()
}

func (r *reading) way() way {
	return way{loops: r.loops, step: r.step, home: r.Home, keep: func(home progress.Home, _ string) { r.Home = home }}
}

func (r *reading) rows() []any { return operation.Entries(r.page.Value) }

func printOf(rows []any) string { return fmt.Sprintf("%.8x", sha256.Sum256(plan.Encode(rows))) }

// look reads the page, and returns its print.
func (r *reading) look(ctx context.Context) (_ string, err error) {
	r.step.Restart()
	r.page, err = operation.Gather(ctx, r.step)
	return printOf(r.rows()), err
}

// begin takes the first page in. A read that has stopped goes on if the screen still shows its last page, and else starts over.
func (r *reading) begin(ctx context.Context) error {
	name, print := cmp.Or(r.step.Spec.As, plan.Unnamed), func() (string, error) { return r.look(ctx) }
	if was := r.loops.log.Progress().Looping.Reading; was != nil && was.Into == name {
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
	first, err := print()
	if err != nil {
		return err
	}
	r.Reading = progress.Reading{Into: name, First: first}
	r.way().arrive(r.page.View)
	r.way().leave()
	r.loops.log.Keep(plan.Change{Name: name, Value: []any{}, Columns: r.page.Columns})
	return r.add(r.rows())
}

// take adds what a turn has brought: a new page, or the end of one that has grown.
func (r *reading) take(inPlace bool) error {
	rows, p := r.rows(), r.loops.plan
	all, _ := p.Outputs[r.Into].([]any)
	before := all[max(0, len(all)-r.Rows):]
	if known := p.Columns[r.Into]; len(known) > 0 && !slices.ContainsFunc(r.page.Columns, func(column string) bool { return slices.Contains(known, column) }) {
		return stop.New(api.NavigationFailed, "`next` led to a page whose table has other columns").Resume(stop.Again.For("to start over"), stop.Steps)
	}
	if hasGrown(before, rows) {
		return r.add(rows[len(before):])
	}
	if r.way().turned(inPlace); printOf(rows) == r.First {
		r.Ended = true // the pager leads round
		return nil
	}
	if shared := overlap(before, rows); shared > 0 && isNamed(rows[0]) {
		r.step.Note(fmt.Sprintf("step %s: the list moved while it was read; a row that came again was kept once", r.step.Label()))
		rows = rows[shared:]
	} else if shared > 0 && len(r.page.Columns) > 1 {
		r.step.Note(fmt.Sprintf("step %s: a page began with the row that ended the last, and both were kept", r.step.Label()))
	}
	return r.add(rows)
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
	r.Pages, r.Last, r.Rows = r.Pages+1, printOf(r.rows()), len(r.rows())
	log.Keep(plan.Change{Name: r.Into, Value: rows, More: true, Columns: r.page.Columns})
	log.Earn()
	// A pager that posts has changed nothing.
	log.Update(func(p *progress.Progress) { p.Looping.Reading, p.Route.Wrote = new(r.Reading), false })
	return log.Write(api.Event{Kind: api.EventItem, Step: r.step.Label(), Text: fmt.Sprintf("page %d: %d row(s)", r.Pages, len(rows))})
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
