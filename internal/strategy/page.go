package strategy

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/outline"
	"github.com/errand-gui/errand/internal/ui"
)

// A Page is one look at the whole page. Only Text and Why are free of secrets.
type Page struct {
	*ui.Snapshot
	// Surface tells one tab or window from the next.
	Surface string
	// Controls are those that no modal is in front of.
	Controls []*ui.Node
	// Text is the top document as Markdown, if the surface can give that.
	Text string
	// Met is set if the conditions hold, and Why says what is missing if not.
	Met bool
	Why string
}

const hinted = "input[list]"

// Hinted reports whether a field's list only offers hints, which the browser draws and nobody need pick from.
func Hinted(n *ui.Node) bool { return slices.Contains(n.Selectors, hinted) }

// Patience is something more to wait for on the settled page, for a time.
type Patience struct {
	Until func(*Page) bool
	For   time.Duration
}

// Look observes the settled page, and judges conditions on it.
func (t *Task) Look(ctx context.Context, conditions []contract.Condition, patience Patience) (*Page, error) {
	conditions, err := t.plan.Conditions(conditions)
	if err = cmp.Or(err, t.driver.Means.MayGoOn(ctx)); err != nil {
		return nil, err
	}
	screen, q := t.Screen(), drive.QueryFor(conditions)
	if q.Controls = true; t.driver.Can.Exporter != nil {
		q.CSS = append(q.CSS, hinted)
	}
	met := func(v drive.View) bool { return screen.Holds(v, conditions) && (v.Quiet || !v.Busy.Requests) }
	var v drive.View
	var end time.Time
	err = screen.Poll(ctx, "more of the page", func() (drive.Next, error) {
		screen.Restart() // a page that begins to load meanwhile has the usual time
		v, err = screen.Await(ctx, q, "the page to settle", func(v drive.View) bool { return v.Settled || met(v) })
		if err != nil || patience.Until == nil || met(v) || patience.Until(t.PageOf(v.Snapshot)) {
			return drive.End, err
		}
		end = cmp.Or(end, time.Now().Add(patience.For))
		screen.EndIn(time.Until(end))
		return drive.Wait, nil
	})
	if err = drive.InTime(err); err != nil {
		return nil, err
	}
	page := t.PageOf(v.Snapshot)
	if page.Met, page.Why = met(v), t.Mask(screen.Check(v, conditions).Why); !page.Met {
		page.Text = screen.Text(ctx)
	}
	return page, t.driver.Means.MayGoOn(ctx)
}

// Survey observes the settled page, as Look does, for a query of the strategy's own.
func (t *Task) Survey(ctx context.Context, q ui.Query) (*Page, error) {
	q.Controls = true
	v, err := t.Screen().Settle(ctx, q)
	if err != nil {
		return nil, err
	}
	return t.PageOf(v.Snapshot), t.driver.Means.MayGoOn(ctx)
}

// PageOf lists the controls of a snapshot.
func (t *Task) PageOf(snap *ui.Snapshot) *Page {
	page, controls := &Page{Snapshot: snap, Surface: t.driver.Page.ID}, outline.Controls(snap)
	for _, n := range snap.Nodes {
		// A field may have reshaped its secret beyond what masking finds.
		n.Password = n.Password || slices.Contains(t.driver.Page.SecretFields, n.ID)
		if !n.Behind && (slices.Contains(controls, n) || (n.Field == ui.GroupField && n.Visible())) {
			page.Controls = append(page.Controls, n)
		}
	}
	return page
}
