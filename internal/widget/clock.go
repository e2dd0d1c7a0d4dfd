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
func (f picker) panel(ctx context.Context) (drive.View, *ui.Node, error) {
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
	// steppers are the buttons above and below each unit, which count it up and down.
	steppers [][2]*ui.Node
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
	var buttons []*ui.Node
	for _, n := range v.Nodes[panel.Order:panel.End] {
		_, numbered := numberOf(n)
		switch {
		case !n.Visible() || n.Field == ui.GroupField:
		case halfOf(n) != "":
			c.halves = append(c.halves, n)
		case timeOf(n) != nil:
			c.times = append(c.times, n)
		case n.Role == "button" && !numbered && n.Order > after && n.Box[2] < 2*n.Box[3]:
			above := slices.IndexFunc(buttons, func(up *ui.Node) bool { return math.Abs(up.Box[0]-n.Box[0]) < 4 && up.Box[1] < n.Box[1] })
			if buttons = append(buttons, n); above >= 0 {
				c.steppers = append(c.steppers, [2]*ui.Node{buttons[above], n})
			}
		case numbered && n.Field != "" && n.Order > after:
			c.boxes = append(c.boxes, n)
		case numbered && n.Field == "" && n.Role != "gridcell":
			if last := len(columns) - 1; last < 0 || math.Abs(columns[last][0].Box.Centre()[0]-n.Box.Centre()[0]) > 4 {
				columns = append(columns, nil)
			}
			columns[len(columns)-1] = append(columns[len(columns)-1], n)
		}
	}
	columns = slices.DeleteFunc(columns, func(column []*ui.Node) bool { return len(column) < 2 }) // a week's days stand side by side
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

// pickTime sets the clock of the open picker: each unit and then the half of the day, or the time whole.
func (f picker) pickTime(ctx context.Context, wanted time.Time) error {
	wholeTime := wanted.Format(time.TimeOnly)
	for unit, unfolded := 0, false; unit <= 3; {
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
		whole := slices.IndexFunc(c.times, func(n *ui.Node) bool { return n.Editable() || timeOf(n).Format(time.TimeOnly) == wholeTime })
		switch parted := len(c.boxes) > 1 || len(c.columns) > 1; {
		case parted && unit == 3:
			return f.setHalf(ctx, v, c.halves, wanted.Format("PM"))
		case parted:
			err = f.setUnit(ctx, v, c, unit, unitsOf(wanted)[unit])
			unit++
		case len(c.steppers) > 1:
			return f.stepTo(ctx, c.steppers, wanted)
		case whole < 0 || unfolded:
			return errNoClock
		case c.times[whole].ReadOnly: // it opens a clock of its own
			err, unfolded = f.use(ctx, v, c.times[whole], ui.Action{Kind: ui.Click}), true
		default:
			return f.setPart(ctx, v, c.times[whole], strings.TrimSuffix(wholeTime, ":00"))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func unitsOf(t time.Time) []int { return []int{t.Hour(), t.Minute(), t.Second()} }

// stepTo counts each unit up or down, for as long as that brings what the field shows nearer.
func (f picker) stepTo(ctx context.Context, steppers [][2]*ui.Node, wanted time.Time) error {
	for unit, buttons := range steppers[:min(len(steppers), 3)] {
		for before := math.MaxInt; ; {
			f.Restart()
			v, err := f.Rest(ctx, ui.Query{IDs: []ui.ID{f.first.Node.ID, buttons[0].ID, buttons[1].ID}})
			if err != nil || v.Node(f.first.Node.ID) == nil {
				return err
			}
			// An empty field shows a time once any button is pressed.
			gap := 100
			if held := value.Moments(v.Node(f.first.Node.ID).State()); len(held) > 0 {
				gap = unitsOf(wanted)[unit] - unitsOf(held[0].Time)[unit]
			}
			button := v.Node(buttons[max(0, -cmp.Compare(gap, 0))].ID)
			if gap == 0 || abs(gap) >= before || button == nil {
				break
			}
			if err := f.use(ctx, v, button, ui.Action{Kind: ui.Click}); err != nil {
				return err
			}
			before = abs(gap)
		}
	}
	return nil
}

// setUnit sets the hour, the minute or the second, if the clock has it.
func (f picker) setUnit(ctx context.Context, v drive.View, c clock, unit, number int) error {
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
func (f picker) setHalf(ctx context.Context, v drive.View, halves []*ui.Node, half string) error {
	at := slices.IndexFunc(halves, func(n *ui.Node) bool { return halfOf(n) == half })
	both := slices.ContainsFunc(halves, func(n *ui.Node) bool { return halfOf(n) != half })
	if !both {
		return nil
	}
	return f.setPart(ctx, v, halves[max(at, 0)], half)
}

// setPart gives a part of a clock a text, or clicks it if it takes none. The field's own read-back is the check.
func (f picker) setPart(ctx context.Context, v drive.View, n *ui.Node, text string) error {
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
