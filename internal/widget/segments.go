package widget

import (
	"context"
	"strings"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/ui"
)

// segmentLayouts is in the order of entry: how many days a month has depends on what comes before.
var segmentLayouts = []struct{ unit, layout string }{
	{"year", "2006"}, {"month", "01"}, {"day", "02"}, {"hour", "15"}, {"minute", "04"}, {"second", "05"}, {"period", "pm"},
}

// setSegments enters an ISO date or time into a group that has a box for each unit.
func setSegments(ctx context.Context, f *field) error {
	group, text := f.first.Node, strings.Join(f.step.Values, " ")
	segments := group.Segments
	moment, ok := momentFor(segments, text)
	if !ok {
		return f.rejected(group, group.Value)
	}
	if !match.Keeps(group, group.Value, text) {
		for _, each := range segmentLayouts {
			layout := each.layout
			if each.unit == "hour" && segments["period"] != 0 {
				layout = "03"
			}
			if id := segments[each.unit]; id != 0 {
				if err := f.fillSegment(ctx, id, strings.TrimSuffix(moment.Format(layout), "m")); err != nil {
					return err
				}
			}
		}
	}
	n, err := f.reread(ctx, f.search, f.first)
	switch {
	case err != nil:
		return err
	case n == nil:
		return f.rejected(group, "")
	case !match.Keeps(n, n.Value, text):
		return f.rejected(n, n.Value)
	}
	f.Passed("the boxes hold the value")
	f.remember(n)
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
func (f *field) fillSegment(ctx context.Context, id ui.ID, text string) error {
	for text != "" {
		taken := 0
		_, _, err := f.Act(ctx, func() (drive.Found, ui.Action, error) {
			v, err := f.Rest(ctx, ui.Query{IDs: []ui.ID{id}})
			if err != nil {
				return drive.Found{}, ui.Action{}, err
			}
			box := drive.Found{Node: v.Node(id), View: v}
			switch {
			case box.Node == nil:
				return box, ui.Action{}, stop.New(api.ValueRejected, "a box of the date went away as it was filled").Resume(stop.Again.For("to try again"))
			case box.Node.Field != ui.TextField:
				taken = 1
				return box, ui.Action{Kind: ui.Press, Key: contract.Key{Name: text[:1]}}, nil
			}
			if taken = len(text); box.Node.Value == text {
				err = drive.ErrAlready
			}
			return box, ui.Action{Kind: ui.Insert, Text: text}, err
		})
		if failed(err) {
			return err
		}
		f.Restart()
		text = text[taken:]
	}
	return nil
}
