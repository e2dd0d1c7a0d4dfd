package operation

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/ui"
)

func wait(ctx context.Context, s Step) error {
	until := s.Spec.Until
	v, err := s.Await(ctx, drive.QueryFor(until), "its condition", func(v drive.View) bool { return s.Holds(v, until) })
	if drive.TimedOut(err) {
		return stop.New(api.ExpectationFailed, "after %s, %s", s.Limit(), s.Check(v, until).Why).Resume(stop.Again.For("to wait longer"), stop.Steps)
	}
	return err
}

// read waits for the settled page, as half a table would be a wrong answer.
func read(ctx context.Context, s Step) error {
	search := s.target()
	search.All, search.Settle = s.Spec.All, true
	var (
		f      drive.Found
		values []any
		held   *ui.NotReady
	)
	err := s.Poll(ctx, "the content", func() (_ drive.Next, err error) {
		if f, err = s.Resolver.Find(ctx, search); err == nil {
			values, err = readAll(ctx, s, f.Nodes)
		}
		if errors.As(err, &held) {
			return drive.Wait, nil
		}
		return drive.End, err
	})
	switch {
	case drive.TimedOut(err):
		return s.Unreachable(f.Node, held.Why)
	case err != nil:
		return err
	case s.Spec.All:
		s.Plan.Output(s.Spec.As, values)
	default:
		s.Plan.Output(s.Spec.As, values[0])
	}
	return s.Log.SavePlan()
}

func readAll(ctx context.Context, s Step, nodes []*ui.Node) (values []any, err error) {
	for _, n := range nodes {
		value, err := s.Read(ctx, n)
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
