package engine

import (
	"context"
	"reflect"
	"slices"
	"time"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/ui"
)

// stillFresh is how old a look may be and yet stand for the present. Any look is about that old when it is acted on.
const stillFresh = 10 * time.Millisecond

// A forelook is a look that verified one step, and also asked for what the next will need.
type forelook struct {
	by    *run
	query ui.Query
	snap  *ui.Snapshot
	at    time.Time
}

// snapshot asks the surface, unless the last step's last look has the answer.
func (r *run) snapshot(ctx context.Context, q ui.Query) (*ui.Snapshot, error) {
	ahead := r.page.ahead
	r.page.ahead = forelook{}
	if ahead.by != r && !r.sent && ahead.at.After(r.page.activeAt) && time.Since(ahead.at) < stillFresh && answers(ahead.query, q) {
		return ahead.snap, nil
	}
	asked := r.askAhead(&q)
	snap, err := r.glance(ctx, q)
	if asked && err == nil && !snap.Busy.Own() && !snap.Partial {
		r.page.ahead = forelook{by: r, query: q, snap: snap, at: time.Now()}
	}
	return snap, err
}

// askAhead adds the next listed step's words to a look that is likely to be this step's last.
func (r *run) askAhead(q *ui.Query) bool {
	steps, next := r.plan.Contract.Steps, r.progress.Done
	if r.move.Listed {
		next++
	}
	if !r.sent || r.waits > 3 || r.nested || r.aside != nil || r.step.Op == contract.Select || next >= len(steps) || (!r.move.Listed && !r.move.isStart()) {
		return false
	}
	step, err := steps[next].Expand(r.lookup)
	if err != nil || (step.Target != nil && step.Target.Within != nil) {
		return false
	}
	var more ui.Query
	if match.AskAll(&more, step.Expect); step.Target != nil {
		match.Ask(&more, *step.Target)
	}
	q.Names, q.Texts = slices.Concat(q.Names, more.Names), slices.Concat(q.Texts, more.Texts)
	// This step's own field is about to become one of the form's.
	q.Values = slices.Concat(q.Values, q.IDs)
	return true
}

// answers reports whether a look for one query also answers another.
func answers(asked, q ui.Query) bool {
	covered := subset(q.Names, asked.Names) && subset(q.Texts, asked.Texts) && subset(q.Values, asked.Values)
	q.Names, q.Texts, q.Values = nil, nil, nil
	return covered && reflect.ValueOf(q).IsZero()
}

func subset[T comparable](some, all []T) bool {
	return !slices.ContainsFunc(some, func(each T) bool { return !slices.Contains(all, each) })
}
