package drive

import (
	"context"
	"reflect"
	"slices"
	"time"

	"github.com/errand-gui/errand/internal/ui"
)

// stillFresh is how old a look may be and yet stand for the present. Any look is about that old when it is acted on.
const stillFresh = 10 * time.Millisecond

// A lookAhead verified one step, and also asked for what the next will need.
type lookAhead struct {
	by    *Screen
	query ui.Query
	snap  *ui.Snapshot
	at    time.Time
}

// snapshot asks the surface, unless the last step's last look has the answer.
func (s *Screen) snapshot(ctx context.Context, q ui.Query) (*ui.Snapshot, error) {
	page := &s.driver.Page
	ahead := page.ahead
	page.ahead = lookAhead{}
	if ahead.by != s && !s.sent && ahead.at.After(page.activeAt) && time.Since(ahead.at) < stillFresh && answers(ahead.query, q) {
		return ahead.snap, nil
	}
	// Only the first few looks after an action are likely to be the step's last.
	asked := s.sent && s.waits <= 3 && s.Next != nil && s.Next(&q)
	if asked {
		q.Values = slices.Concat(q.Values, q.IDs) // this step's own field is about to become one of the form's
	}
	snap, err := s.observe(ctx, q)
	if asked && err == nil && !snap.Busy.Own() && !snap.Partial {
		page.ahead = lookAhead{by: s, query: q, snap: snap, at: time.Now()}
	}
	return snap, err
}

// answers reports whether a look for one query also answers another.
func answers(asked, q ui.Query) bool {
	covered := subset(q.Names, asked.Names) && subset(q.Texts, asked.Texts) && subset(q.Values, asked.Values) && (asked.Gist || !q.Gist)
	q.Names, q.Texts, q.Values, q.Gist = nil, nil, nil, false
	return covered && reflect.ValueOf(q).IsZero()
}

func subset[T comparable](some, all []T) bool {
	return !slices.ContainsFunc(some, func(each T) bool { return !slices.Contains(all, each) })
}
