package widget

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/ui"
	"github.com/errand-gui/errand/internal/value"
)

var errNoClock = errors.New("no clock is open")

// panel returns the field's open picker, or nil: what goes with its calendar, or else its popup.
func (f *field) panel(ctx context.Context) (drive.View, *ui.Node, error) {
	v, err := f.lookAtPicker(ctx, "gridcell", "listitem")
	if err != nil {
		return v, nil, err
	}
	field := v.Node(f.first.Node.ID)
	if c := findCalendar(v, field); c != nil && isDated(f.step.Values[0]) {
		return v, c.panel, nil
	}
	if popup := v.Node(f.popup); popup != nil && slices.ContainsFunc(v.Nodes[popup.Order:popup.End], (*ui.Node).Visible) {
		return v, popup, nil
	}
	return v, nil, nil
}

// A clock is the part of an open picker that sets the time.
type clock struct {
	// boxes take the hour, the minute and the second; columns list them.
	boxes   []*ui.Node
	columns [][]*ui.Node
	// times are entries such as 14:30, or a box that takes one whole. halves say AM or PM.
	times, halves []*ui.Node
}

// fewestHours is more than a column of a calendar has days.
const fewestHours = 8

func clockIn(v drive.View, panel, field *ui.Node) (c clock) {
	after := panel.Order
	if calendar := findCalendar(v, field); calendar != nil && panel.Contains(calendar.whole) {
		after = calendar.days[0].node.Order // its month and year come before
	}
	var columns [][]*ui.Node
	for _, n := range v.Nodes[panel.Order:panel.End] {
		_, numbered := numberOf(n)
		switch {
		case !n.Visible() || n.Field == ui.GroupField:
		case halfOf(n) != "":
			c.halves = append(c.halves, n)
		case timeOf(n) != nil:
			c.times = append(c.times, n)
		case numbered && n.Field != "" && n.Order > after:
			c.boxes = append(c.boxes, n)
		case numbered && n.Field == "" && n.Role != "gridcell":
			if last := len(columns) - 1; last < 0 || math.Abs(columns[last][0].Box.Centre()[0]-n.Box.Centre()[0]) > 4 {
				columns = append(columns, nil)
			}
			columns[len(columns)-1] = append(columns[len(columns)-1], n)
		}
	}
	if at := slices.IndexFunc(columns, func(column []*ui.Node) bool { return len(column) >= fewestHours }); at >= 0 {
		c.columns = columns[at:]
	}
	return c
}

// saying is what a part of a clock holds, or else what it is called.
func saying(n *ui.Node) []string {
	if n.Field != "" {
		return []string{n.Value}
	}
	return namesOf(n)
}

func numberOf(n *ui.Node) (int, bool) {
	for _, text := range saying(n) {
		if number, err := strconv.Atoi(text); err == nil && len(text) <= 2 {
			return number, true
		}
	}
	return 0, false
}

func timeOf(n *ui.Node) *value.Moment {
	for _, text := range saying(n) {
		if moments := value.Moments(text); len(moments) == 1 && !moments[0].HasDate && (n.Control || n.Reacts) {
			return &moments[0]
		}
	}
	return nil
}

func halfOf(n *ui.Node) string {
	for _, text := range saying(n) {
		if half := strings.ToUpper(strings.ReplaceAll(text, ".", "")); half == "AM" || half == "PM" {
			return half
		}
	}
	return ""
}

// pickTime sets the clock of the open picker: the half of the day, then each unit, or the time whole.
func (f *field) pickTime(ctx context.Context, wanted time.Time) error {
	wholeTime := wanted.Format(time.TimeOnly)
	for unit := 0; unit <= 3; unit++ {
		v, panel, err := f.panel(ctx)
		if err == nil && panel == nil {
			// Some close with each part that is set.
			n := v.Node(f.first.Node.ID)
			if n == nil || match.Keeps(n, n.State(), f.step.Values[0]) {
				return nil
			}
			if err = f.use(ctx, v, n, ui.Action{Kind: ui.Click}); err == nil {
				v, panel, err = f.panel(ctx)
			}
		}
		if err != nil || panel == nil {
			return cmp.Or(err, errNoClock)
		}
		c := clockIn(v, panel, v.Node(f.first.Node.ID))
		if len(c.boxes) < 2 && len(c.columns) < 2 {
			at := slices.IndexFunc(c.times, func(n *ui.Node) bool { return n.Editable() || timeOf(n).Format(time.TimeOnly) == wholeTime })
			if at < 0 {
				return errNoClock
			}
			return f.setPart(ctx, v, c.times[at], strings.TrimSuffix(wholeTime, ":00"))
		}
		if unit == 3 {
			return f.setHalf(ctx, v, c.halves, wanted.Format("PM"))
		}
		if err := f.setUnit(ctx, v, c, unit, []int{wanted.Hour(), wanted.Minute(), wanted.Second()}[unit]); err != nil {
			return err
		}
	}
	return nil
}

// setUnit sets the hour, the minute or the second, if the clock has it.
func (f *field) setUnit(ctx context.Context, v drive.View, c clock, unit, number int) error {
	twelve := unit == 0 && len(c.halves) > 0
	if twelve {
		number = (number+11)%12 + 1
	}
	if len(c.columns) < 2 {
		if unit >= len(c.boxes) {
			return nil
		} else if held, _ := numberOf(c.boxes[unit]); held == number {
			return nil
		}
		return f.setPart(ctx, v, c.boxes[unit], fmt.Sprintf("%02d", number))
	}
	if unit >= len(c.columns) {
		return nil
	}
	for _, n := range c.columns[unit] {
		if listed, _ := numberOf(n); (listed == number || twelve && listed == number%12) && !n.Disabled {
			return f.setPart(ctx, v, n, "")
		}
	}
	return f.refuse(f.first.Node, "the clock of %s does not offer that %s", []string{"hour", "minute", "second"}[unit]).Resume(anotherValue...)
}

// setHalf takes AM or PM from a list of both, or turns a switch that shows the other.
func (f *field) setHalf(ctx context.Context, v drive.View, halves []*ui.Node, half string) error {
	at := slices.IndexFunc(halves, func(n *ui.Node) bool { return halfOf(n) == half })
	both := slices.ContainsFunc(halves, func(n *ui.Node) bool { return halfOf(n) != half })
	if !both {
		return nil
	}
	return f.setPart(ctx, v, halves[max(at, 0)], half)
}

// setPart gives a part of a clock a text, or clicks it if it takes none. The field's own read-back is the check.
func (f *field) setPart(ctx context.Context, v drive.View, n *ui.Node, text string) error {
	bare := func(text string) string { return cmp.Or(strings.TrimLeft(strings.ToUpper(text), "0"), "0") }
	switch n.Field {
	case ui.SelectField:
		at := slices.IndexFunc(labelsOf(n), func(label string) bool { return bare(label) == bare(text) })
		if at < 0 {
			return f.refuse(f.first.Node, "the clock of %s does not offer that time").Resume(anotherValue...)
		}
		return f.use(ctx, v, n, ui.Action{Kind: ui.Choose, Options: []int{at}})
	case ui.SetField:
		return f.use(ctx, v, n, ui.Action{Kind: ui.Assign, Text: text})
	case ui.StepField:
		part := f.on(v, n)
		part.step, part.passing = contract.Step{Op: contract.Fill, Values: []string{text}}, true
		return setSlider(ctx, part)
	case ui.TextField:
		if err := f.use(ctx, v, n, ui.Action{Kind: ui.Insert, Text: text}); err != nil {
			return err
		}
		return f.use(ctx, v, n, ui.Action{Kind: ui.Blur})
	}
	return f.use(ctx, v, n, ui.Action{Kind: ui.Click})
}
