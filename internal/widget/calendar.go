package widget

import (
	"cmp"
	"context"
	"errors"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/lexicon"
	"github.com/errand-gui/errand/internal/ui"
	"github.com/errand-gui/errand/internal/value"
)

// mostPages is how often a calendar is paged for one date.
const mostPages = 150

var errNoCalendar = errors.New("no calendar is open")

// pickDay pages the open calendar to a date, and clicks it.
func (f picker) pickDay(ctx context.Context, date time.Time) error {
	for pages, before := 0, math.MaxInt; ; pages++ {
		c, err := f.calendar(ctx)
		// Some close when their year or month takes the focus.
		if err == nil && c == nil && pages == 1 {
			if _, err = f.click(ctx, f.search, nil); err == nil {
				c, err = f.calendar(ctx)
			}
		}
		if err != nil || c == nil {
			return cmp.Or(err, errNoCalendar)
		}
		if at := slices.IndexFunc(c.days, func(d day) bool { return d.own && d.date.Format(time.DateOnly) == date.Format(time.DateOnly) }); at >= 0 {
			if c.days[at].node.Disabled {
				return f.refuse(f.first.Node, "the calendar of %s does not offer %s", date.Format(time.DateOnly)).Resume(anotherValue...)
			}
			return f.use(ctx, c.view, c.days[at].node, ui.Action{Kind: ui.Click})
		}
		months := (date.Year()-c.month.Year())*12 + int(date.Month()-c.month.Month())
		n, action := c.toward(date, months, pages == 0)
		// Setting the year may overshoot; after that each page must come nearer.
		if n == nil || pages >= mostPages || (pages > 1 && abs(months) >= before) {
			return f.refuse(f.first.Node, "the calendar of %s cannot be paged from %s to %s", c.month.Format("January 2006"), date.Format("January 2006")).Resume(anotherValue...)
		}
		if err := f.use(ctx, c.view, n, action); err != nil {
			return err
		}
		before = abs(months)
	}
}

func abs(n int) int { return max(n, -n) }

// A calendar is an open one, as it shows now.
type calendar struct {
	view drive.View
	// whole has the days and their pagers, and panel also what goes with them, such as a clock and OK.
	whole, panel *ui.Node
	days         []day
	// month is the first that it shows.
	month time.Time
}

// A day is own unless it only fills a week of another month.
type day struct {
	node   *ui.Node
	number int
	date   time.Time
	own    bool
}

// lookAtPicker looks at the page's controls, the elements of some roles, and all that reacts in the field's popup.
func (f picker) lookAtPicker(ctx context.Context, roles ...string) (drive.View, error) {
	f.Restart()
	v, err := f.Settle(ctx, ui.Query{Controls: true, Roles: roles, IDs: []ui.ID{f.first.Node.ID, f.popup}, Inside: []ui.ID{f.popup}})
	if err != nil {
		return v, err
	}
	// A popup is told of only while its field has the focus.
	if n := v.Node(f.first.Node.ID); n != nil && n.Popup != 0 && n.Popup != f.popup {
		f.popup = n.Popup
		return f.Glance(ctx, ui.Query{Controls: true, Roles: roles, IDs: []ui.ID{n.ID, f.popup}, Inside: []ui.ID{f.popup}})
	}
	return v, nil
}

// calendar returns the open one, or nil.
func (f picker) calendar(ctx context.Context) (*calendar, error) {
	v, err := f.lookAtPicker(ctx, "gridcell")
	if err != nil {
		return nil, err
	}
	c := findCalendar(v, v.Node(f.first.Node.ID))
	if c == nil {
		return nil, nil
	}
	told, err := f.Glance(ctx, ui.Query{IDs: []ui.ID{c.whole.ID}, Details: true})
	if err != nil {
		return nil, err
	}
	var heading string
	for _, n := range v.Nodes[c.whole.Order:c.whole.End] {
		heading += " " + n.Value
	}
	if n := told.Node(c.whole.ID); n != nil && n.Detail != nil {
		heading += " " + n.Detail.Text
	}
	if !c.date(heading) {
		return nil, nil
	}
	return c, nil
}

const shortestMonth = 28

// findCalendar finds the run of a month's numbers that is nearest to the field, and the box that has it with its buttons.
func findCalendar(v drive.View, field *ui.Node) *calendar {
	var days []day
	for _, n := range v.Nodes {
		number := dayNumber(n)
		if last := len(days) - 1; number > 0 && last >= 0 && days[last].node.Contains(n) {
			days[last].node = n // a cell and its button are one day
		} else if number > 0 {
			days = append(days, day{node: n, number: number})
		}
	}
	var best *calendar
	for i, first := range days {
		if first.number != 1 || i+shortestMonth > len(days) || (best != nil && best.whole.Contains(first.node)) {
			continue
		}
		month := first.node.Closest(func(up *ui.Node) bool { return up.Contains(days[i+shortestMonth-1].node) })
		pagers := func(box *ui.Node) int {
			return len(slices.DeleteFunc(slices.Clone(v.Nodes[box.Order:box.End]), func(n *ui.Node) bool { return !isPager(n, first.node) }))
		}
		panel := panelAround(month, field)
		// At the end of what it offers, a calendar may have only one pager.
		whole := cmp.Or(month.Closest(func(up *ui.Node) bool { return panel.Contains(up) && pagers(up) > 1 }), panel)
		if pagers(whole) == 0 {
			whole = month.Closest(func(up *ui.Node) bool { return pagers(up) > 1 })
		}
		// Of two months side by side, each may have the pagers of its own side.
		if next := slices.IndexFunc(days, func(d day) bool { return whole != nil && d.node.Order >= whole.End && d.number == shortestMonth }); next >= 0 && panel.Contains(days[next].node) && days[next].node.Parent.Shape == days[i+shortestMonth-1].node.Parent.Shape {
			whole = whole.Closest(func(up *ui.Node) bool { return up.Contains(days[next].node) })
		}
		if whole != nil && (best == nil || field == nil || distance(first.node, field) < distance(best.days[0].node, field)) {
			best = &calendar{view: v, whole: whole, panel: panelAround(whole, field), days: slices.DeleteFunc(slices.Clone(days), func(d day) bool { return !whole.Contains(d.node) })}
		}
	}
	return best
}

// longestPanel is how many characters a picker shows at most: two months, and columns of hours, minutes and seconds for each.
const longestPanel = 1500

// panelAround returns the whole of the picker that a node is part of.
func panelAround(n, field *ui.Node) *ui.Node {
	for field != nil && n.Role != "dialog" && n.Parent != nil && n.Parent.Size <= longestPanel && !n.Parent.Contains(field) {
		n = n.Parent
	}
	return n
}

// shows reports whether a date is in its first month.
func (c *calendar) shows(date time.Time) bool {
	return c.month.Year() == date.Year() && c.month.Month() == date.Month()
}

func distance(a, b *ui.Node) float64 { return math.Hypot(a.Box[0]-b.Box[0], a.Box[1]-b.Box[1]) }

func namesOf(n *ui.Node) []string { return append([]string{n.Name}, n.Labels...) }

func dayNumber(n *ui.Node) int {
	for _, text := range namesOf(n) {
		if number, _ := strconv.Atoi(text); number >= 1 && number <= 31 && n.Visible() && !n.Behind && !n.Editable() && n.Role != "option" || number > 0 && number <= 31 && n.Visible() && len(value.Moments(n.Name)) > 0 {
			return number
		}
	}
	return 0
}

// isPager reports whether a node is a button above a calendar's days that names a direction, or nothing.
func isPager(n, firstDay *ui.Node) bool {
	wordless := !strings.ContainsFunc(n.Title(), lexicon.InWord) && n.Box[2] < 3*firstDay.Box[2]
	return n.Visible() && (n.Control || n.Reacts) && n.Field == "" && (direction(n) != 0 || (wordless && n.Box[1] < firstDay.Box[1]))
}

// direction is 1 for a button that says that it pages on, and -1 for one that pages back.
func direction(n *ui.Node) int {
	switch name := strings.Join(namesOf(n), " "); {
	case lexicon.PagingBack.In(name) || strings.ContainsAny(name, "‹«<←◀"):
		return -1
	case lexicon.PagingOn.In(name) || strings.ContainsAny(name, "›»>→▶"):
		return 1
	}
	return 0
}

var year = regexp.MustCompile(`(?:^|\D)((?:19|20)\d\d)(?:\D|$)`)

// date gives each day its date: counting on from the first month, which a day's own label or else the heading names.
func (c *calendar) date(heading string) bool {
	start := slices.IndexFunc(c.days, func(d day) bool { return d.number == 1 })
	// A day after the twelfth cannot be taken for a month.
	for _, text := range namesOf(c.days[start+14].node) {
		if moments := value.Moments(text); len(moments) == 1 && moments[0].Day() == 15 {
			c.month = moments[0].AddDate(0, 0, -14)
		}
	}
	if c.month.IsZero() {
		if month, at := value.MonthIn(heading), year.FindStringSubmatch(heading); month != 0 && at != nil {
			number, _ := strconv.Atoi(at[1]) // it is digits
			c.month = time.Date(number, month, 1, 0, 0, 0, 0, time.UTC)
		}
	}
	month := c.month
	for i := start; i < len(c.days); i++ {
		length := month.AddDate(0, 1, -1).Day()
		if c.days[i].number != 1 || i+length > len(c.days) || c.days[i+length-1].number != length {
			continue
		}
		for d := range length {
			c.days[i+d].date, c.days[i+d].own = month.AddDate(0, 0, d), true
		}
		month = month.AddDate(0, 1, 0)
	}
	return !c.month.IsZero()
}

// toward returns the action that brings a date nearer, which is so many months away.
func (c *calendar) toward(date time.Time, months int, first bool) (*ui.Node, ui.Action) {
	inner, wanted := c.view.Nodes[c.whole.Order:c.whole.End], strconv.Itoa(date.Year())
	for _, n := range inner {
		if at := slices.IndexFunc(n.Options, func(o ui.Option) bool { return o.Label == wanted }); first && abs(months) > 12 && at >= 0 && n.Visible() {
			return n, ui.Action{Kind: ui.Choose, Options: []int{at}}
		} else if first && abs(months) > 12 && n.Editable() && n.Visible() && n.Value == strconv.Itoa(c.month.Year()) {
			return n, ui.Action{Kind: ui.Keys, Text: wanted}
		}
	}
	way, middle := cmp.Compare(months, 0), (c.days[0].node.Box.Centre()[0]+c.days[len(c.days)-1].node.Box.Centre()[0])/2
	// Wordless arrows point away from the middle. Of two on one side, the outer pages by years.
	pagers := slices.DeleteFunc(slices.Clone(inner), func(n *ui.Node) bool {
		return !isPager(n, c.days[0].node) || n.Disabled || cmp.Or(direction(n), cmp.Compare(n.Box.Centre()[0], middle)) != way
	})
	slices.SortStableFunc(pagers, func(a, b *ui.Node) int { return way * cmp.Compare(a.Box[0], b.Box[0]) })
	if named := slices.DeleteFunc(slices.Clone(pagers), func(n *ui.Node) bool { return direction(n) == 0 }); len(named) > 0 {
		pagers = named
	}
	switch {
	case len(pagers) == 0:
		return nil, ui.Action{}
	case abs(months) >= 12:
		return pagers[len(pagers)-1], ui.Action{Kind: ui.Click}
	}
	return pagers[0], ui.Action{Kind: ui.Click}
}
