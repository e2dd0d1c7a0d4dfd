package engine

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/ui"
)

// segmentLayouts is in the order of entry: how many days a month has depends on what comes before.
var segmentLayouts = []struct{ unit, layout string }{
	{"year", "2006"}, {"month", "01"}, {"day", "02"}, {"hour", "15"}, {"minute", "04"}, {"second", "05"}, {"period", "pm"},
}

// fillSegments enters an ISO date or time into a group that has a box for each unit.
func (r *run) fillSegments(ctx context.Context, q *quest, f found, text string) error {
	segments := f.node.Segments
	moment, ok := momentFor(segments, text)
	if !ok {
		return r.rejected(f.node, f.node.Value)
	}
	if !match.Holds(ui.SetField, f.node.Value, text) {
		for _, each := range segmentLayouts {
			layout := each.layout
			if each.unit == "hour" && segments["period"] != 0 {
				layout = "03"
			}
			if id := segments[each.unit]; id != 0 {
				if err := r.fillSegment(ctx, id, strings.TrimSuffix(moment.Format(layout), "m")); err != nil {
					return err
				}
			}
		}
	}
	n, _, err := r.reread(ctx, q, f)
	switch {
	case err != nil:
		return err
	case n == nil:
		return r.rejected(f.node, "")
	case !match.Holds(ui.SetField, n.Value, text):
		return r.rejected(n, n.Value)
	}
	r.passed("the boxes hold the value")
	r.remember(q.Spec, n)
	return nil
}

// momentFor reads a text that has just the parts that the boxes take.
func momentFor(segments map[string]ui.ID, text string) (time.Time, bool) {
	var parts []string
	if segments["day"] != 0 {
		parts = append(parts, time.DateOnly)
	}
	if segments["hour"] != 0 {
		parts = append(parts, "15:04")
	}
	layout, text := strings.Join(parts, "T"), strings.Replace(text, " ", "T", 1)
	moment, err := time.Parse(layout, text)
	if err != nil && segments["hour"] != 0 {
		moment, err = time.Parse(layout+":05", text)
	}
	return moment, err == nil
}

// fillSegment fills an ordinary box at once, and a drawn one key by key, as it takes nothing else.
func (r *run) fillSegment(ctx context.Context, id ui.ID, text string) error {
	for text != "" {
		taken := 0
		_, _, err := r.act(ctx, func() (found, ui.Action, error) {
			v, err := r.rest(ctx, ui.Query{IDs: []ui.ID{id}})
			if err != nil {
				return found{}, ui.Action{}, err
			}
			f := found{node: v.Node(id), view: v}
			switch {
			case f.node == nil:
				return f, ui.Action{}, &halt{reason: api.ValueRejected, message: "a box of the date went away as it was filled; resume to try again"}
			case f.node.Field != ui.TextField:
				taken = 1
				return f, ui.Action{Kind: ui.Press, Key: contract.Key{Name: text[:1]}}, nil
			}
			if taken = len(text); f.node.Value == text {
				err = errAlready
			}
			return f, ui.Action{Kind: ui.Insert, Text: text}, err
		})
		if err != nil && !errors.Is(err, errAlready) {
			return err
		}
		r.restart()
		text = text[taken:]
	}
	return nil
}
