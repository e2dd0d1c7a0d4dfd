package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/ui"
)

// actOn does one action to what the quest finds, or with no quest, to the page.
func (r *run) actOn(ctx context.Context, q *quest, action ui.Action) error {
	_, _, err := r.act(ctx, func() (f found, _ ui.Action, err error) {
		if q != nil {
			f, err = r.find(ctx, q)
		} else {
			f.view, err = r.ready(ctx)
		}
		return f, action, err
	})
	return err
}

// ready is the look before an action that has no target.
func (r *run) ready(ctx context.Context) (view, error) {
	var q ui.Query
	r.askExpect(&q)
	return r.rest(ctx, q)
}

// point is click, double_click, right_click and hover.
func (r *run) point(ctx context.Context) error {
	q := r.ownQuest()
	if r.step.Op == contract.Hover {
		q.Use = match.Clicking
		q.instead = func(v view) *ui.Node { return v.again(0, match.Spec{Target: q.Target, Strict: true}) }
	}
	return r.actOn(ctx, q, ui.Action{Kind: ui.Kind(r.step.Op)})
}

func (r *run) inQuest() *quest {
	if r.step.In == nil {
		return nil
	}
	return r.quest(slotIn, r.step.In, match.Anything)
}

func (r *run) press(ctx context.Context) error {
	key, err := contract.ParseKey(r.step.Arg)
	if err != nil {
		return badArgument(err)
	}
	return r.actOn(ctx, r.inQuest(), ui.Action{Kind: ui.Press, Key: key})
}

// badArgument is for one that could be checked only once its inputs were known.
func badArgument(err error) error {
	return &halt{reason: api.ValueRejected, message: err.Error() + "; resume with --input or --steps"}
}

func (r *run) scroll(ctx context.Context) error {
	if r.step.Target == nil {
		return r.actOn(ctx, r.inQuest(), ui.Action{Kind: ui.Scroll, Text: r.step.Arg, By: r.step.By})
	}
	q := r.ownQuest()
	if r.step.In != nil && q.Target.Within == nil {
		q.Target.Within = r.step.In
	}
	return r.actOn(ctx, q, ui.Action{Kind: ui.Reveal})
}

func (r *run) drag(ctx context.Context) error {
	from, to := r.ownQuest(), r.quest(slotTo, r.step.To, match.Anything)
	_, _, err := r.act(ctx, func() (found, ui.Action, error) {
		destination, err := r.find(ctx, to)
		if err != nil {
			return found{}, ui.Action{}, err
		}
		f, err := r.find(ctx, from)
		return f, ui.Action{Kind: ui.Drag, To: destination.node}, err
	})
	return err
}

func (r *run) waitUntil(ctx context.Context) error {
	var q ui.Query
	match.AskAll(&q, r.step.Until)
	v, err := r.await(ctx, q, func(v view) bool { return r.holds(v, r.step.Until) })
	if errors.Is(err, errTimeout) {
		why := r.check(v, r.step.Until).Why
		return &halt{reason: api.ExpectationFailed, message: fmt.Sprintf("after %s, %s; resume to wait longer, or with --steps", r.step.Limit(), why)}
	}
	return err
}

// readOut is read. It waits for the settled page, as half a table would be a wrong answer.
func (r *run) readOut(ctx context.Context) error {
	q := r.ownQuest()
	q.all, q.settle = r.step.All, true
	for {
		f, err := r.find(ctx, q)
		if err != nil {
			return err
		}
		values, err := r.readAll(ctx, f.nodes)
		var notReady *ui.NotReady
		if errors.As(err, &notReady) {
			if err = r.wait(ctx); errors.Is(err, errTimeout) {
				return r.unreachable(f, notReady.Why)
			} else if err == nil {
				continue
			}
		}
		if err != nil {
			return err
		}
		r.plan.Outputs[r.step.As], r.read[r.step.As] = values[0], true
		if r.step.All {
			r.plan.Outputs[r.step.As] = values
		}
		return r.journal.Update(r.ID, r.stored(), nil)
	}
}

func (r *run) readAll(ctx context.Context, nodes []*ui.Node) (values []any, err error) {
	for _, n := range nodes {
		calling, cancel := r.bounded(ctx)
		value, err := r.surface.Read(calling, n)
		cancel()
		if err != nil {
			return nil, err
		}
		values = append(values, asOutput(value))
	}
	return values, nil
}

// asOutput gives what was read the shape that it has in JSON.
func asOutput(value any) any {
	items := []any{}
	switch v := value.(type) {
	case []string:
		for _, item := range v {
			items = append(items, item)
		}
	case ui.Table:
		keys := make([]string, len(v.Head))
		for i, header := range v.Head {
			number := strconv.Itoa(i + 1)
			for keys[i] = header; keys[i] == "" || slices.Contains(keys[:i], keys[i]); {
				keys[i] = strings.TrimSpace(keys[i] + " " + number)
			}
		}
		for _, cells := range v.Rows {
			row := map[string]any{}
			for i, cell := range cells {
				row[keys[i]] = cell
			}
			items = append(items, row)
		}
	default:
		return value
	}
	return items
}
