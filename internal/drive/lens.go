package drive

import (
	"context"
	"fmt"
	"slices"

	"github.com/errand-gui/errand/internal/ui"
)

// A Lens keeps a task's looks to one item of a list.
type Lens interface {
	Ask(q *ui.Query)
	// Narrow takes the other items out of the snapshot, and sets its Item.
	Narrow(snap *ui.Snapshot)
}

// ObserveItem is Observe through the lenses, so that nothing can be found in another item than the one under way.
func (d *Driver) ObserveItem(ctx context.Context, q ui.Query) (*ui.Snapshot, error) {
	for _, lens := range d.Lenses {
		q.Names, q.Texts, q.Roles, q.Keys, q.CSS, q.Items = slices.Clip(q.Names), slices.Clip(q.Texts), slices.Clip(q.Roles), slices.Clip(q.Keys), slices.Clip(q.CSS), slices.Clip(q.Items)
		lens.Ask(&q)
	}
	snap, err := d.Observe(ctx, q)
	for _, lens := range d.Lenses {
		if err == nil && !snap.Busy.Loading {
			lens.Narrow(snap)
		}
	}
	return snap, err
}

// Seal ends a loop's round: should one of its steps be refuted later, the cursor does not go back to it.
func (ds *Deeds) Seal() {
	for _, d := range ds.list {
		d.move.Listed = false
	}
}

// forEveryItem returns what a confirmation in a loop is kept under, and how many items it is for. Outside one they are empty.
func (p *Permits) forEveryItem(what string) (asked, items string) {
	frames := p.step.driver.log.Progress().Looping
	f := frames.Current()
	switch {
	case f == nil && len(frames.Frames) == 0:
		return "", ""
	case f == nil:
		items = ", in every round,"
	case f.Counted:
		items = fmt.Sprintf(", for each of %d items,", f.Left+1)
	default:
		items = fmt.Sprintf(", for each of %d items or more,", f.Left+1)
	}
	return fmt.Sprintf("step %s %s: %s", p.step.Label(), p.step.Move.Step, what), items
}
