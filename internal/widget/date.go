package widget

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/ui"
	"github.com/errand-gui/errand/internal/value"
)

// A picker is a field with its calendar or its clock.
type picker struct{ *field }

// momentsIn returns the one date or time of a value, or the two of a range. A date that can be read in two ways is none.
func momentsIn(text string) (all []value.Moment) {
	for _, part := range value.Ends(text) {
		moments := value.Moments(part)
		if len(moments) != 1 {
			return nil
		}
		all = append(all, moments[0])
	}
	return all
}

func isDated(text string) bool {
	moments := momentsIn(text)
	return len(moments) > 0 && !slices.ContainsFunc(moments, func(m value.Moment) bool { return !m.HasDate })
}

func takesOnlyPicks(f *field) bool {
	n := f.first.Node
	if len(f.step.Values) != 1 {
		return false
	}
	closed := n.Field == ui.TextField && (n.ReadOnly || n.Keyless)
	if isDated(f.step.Values[0]) {
		return closed || (n.Field == ui.PickerField && n.Role != "combobox")
	}
	return closed && len(momentsIn(f.step.Values[0])) == 1
}

// setByPicker is for a field that takes no typing: it opens the picker, pages to the month, clicks the day and sets the clock.
func setByPicker(ctx context.Context, f *field) error {
	n := f.first.Node
	if _, err := f.click(ctx, f.search, nil); err != nil {
		return err
	}
	switch err := (picker{f}).pick(ctx); {
	case !errors.Is(err, errNoCalendar) && !errors.Is(err, errNoClock):
		return err
	case n.Keyless && !n.ReadOnly:
		return setText(ctx, f)
	case n.Role == "combobox" || n.Field == ui.PickerField:
		return setList(ctx, f) // its options are dates or times
	}
	return f.refuse(n, "%s is read-only, and shows no calendar or clock that can be read")
}

// pick gives the value by the picker that is open.
func (f picker) pick(ctx context.Context) error {
	moments := momentsIn(f.step.Values[0])
	for _, moment := range moments {
		if moment.HasDate {
			if err := f.pickDay(ctx, moment.Time); err != nil {
				return err
			}
		}
		// Without a clock, the read-back tells whether the time is the one wanted.
		if moment.HasTime && len(moments) == 1 {
			if err := f.pickTime(ctx, moment.Time); err != nil && (!moment.HasDate || !errors.Is(err, errNoClock)) {
				return err
			}
		}
	}
	if err := f.closePicker(ctx); err != nil {
		return err
	}
	return f.picked(ctx)
}

// closePicker presses OK, of which a clock inside a calendar has its own, or else puts a popup away. Escape may close a dialog too, so it comes last.
func (f picker) closePicker(ctx context.Context) error {
	ways := []ui.Action{{Kind: ui.Blur}, press("Escape")}
	var confirmed []ui.ID
	for len(ways) > 0 {
		v, panel, err := f.panel(ctx)
		if err != nil || panel == nil {
			return err
		}
		floats := v.Node(f.popup) != nil || (panel.Parent != nil && panel.Parent.Role == "document") || slices.ContainsFunc(v.Nodes[panel.Order:panel.End], func(n *ui.Node) bool { return n.Layer == 2 })
		if button := confirming(v, panel); button != nil && !slices.Contains(confirmed, button.ID) && len(confirmed) < 2 {
			confirmed = append(confirmed, button.ID)
			err = f.use(ctx, v, button, ui.Action{Kind: ui.Click})
		} else if n := v.Node(f.first.Node.ID); n == nil || !floats {
			return nil
		} else {
			if ways[0].Kind == ui.Press && n.Field != ui.TextField {
				n = nil // it may take no focus
			}
			_, err = f.Do(ctx, drive.Intent{Found: drive.Found{Node: n, View: v}, Action: ways[0]})
			ways = ways[1:]
		}
		if _, held := errors.AsType[*ui.NotReady](err); err != nil && !held {
			return err
		}
	}
	return nil
}

// picked sees that the field shows the value. A range may have its end in the next box.
func (f picker) picked(ctx context.Context) error {
	n, err := f.reread(ctx, f.search, f.first)
	if err != nil || n == nil {
		return cmp.Or(err, f.rejected(f.first.Node, ""))
	}
	held, wanted := value.Ends(n.State()), value.Ends(f.step.Values[0])
	if len(held) < len(wanted) {
		v, err := f.Glance(ctx, ui.Query{IDs: []ui.ID{n.ID}, Roles: []string{n.Role}})
		if err != nil {
			return err
		}
		if start := v.Node(n.ID); start != nil {
			after := v.Nodes[start.End:]
			if at := slices.IndexFunc(after, func(other *ui.Node) bool { return other.Visible() && other.Field == n.Field }); at >= 0 {
				held = append(held, after[at].State())
			}
		}
	}
	shown := strings.Join(held, " to ")
	if !slices.EqualFunc(held, wanted, func(held, wanted string) bool { return match.Keeps(n, held, wanted) }) {
		return f.rejected(n, shown)
	}
	f.Passed("the picker gave %q", shown)
	f.remember(n)
	return nil
}

// mayOpenCalendar reports whether a date goes into a page's plain box that does not say in what form it takes one.
func mayOpenCalendar(f *field) bool {
	n := f.first.Node
	onPage := strings.HasPrefix(n.Address, "http") || strings.HasPrefix(n.Address, "file")
	if !onPage || n.Seen || n.Field != ui.TextField || !n.OneLine || n.Password || len(n.Options) > 0 || len(f.step.Values) != 1 {
		return false
	}
	text := f.step.Values[0]
	return isDated(text) && f.step.Op != contract.Type && !f.step.Append && !f.LookOnly() && !f.step.Effect.BeyondLocal() && textFor(n, text) == text
}

// setDate asks the field's calendar, if it has one, whether a typed date was understood: a box keeps any text.
func setDate(ctx context.Context, f *field) error {
	c, err := (picker{f}).openCalendar(ctx)
	if err != nil {
		return err
	} else if c == nil {
		return setText(ctx, f)
	}
	moments := momentsIn(f.step.Values[0])
	switch first := moments[0]; {
	case match.Keeps(f.first.Node, f.first.Node.Value, f.step.Values[0]) && len(moments) == 1 && c.shows(first.Time):
		return (picker{f}).picked(ctx) // a click on the chosen day may take it back
	case c.shows(first.Time) && first.HasTime:
		return setText(ctx, f)
	case len(moments) == 1 && !c.shows(first.Time):
		if understood, err := (picker{f}).typeDate(ctx, first); understood || err != nil {
			return err
		}
	}
	if err := (picker{f}).pick(ctx); !errors.Is(err, errNoCalendar) {
		return err
	}
	return f.refuse(f.first.Node, "the calendar of %s does not follow the typed date, and closed before the day was picked")
}

// openCalendar clicks the field, and returns the calendar that then hangs from it, or nil.
func (f picker) openCalendar(ctx context.Context) (*calendar, error) {
	f.Restart()
	found, err := f.click(ctx, f.search, func(n *ui.Node) error { return alreadyIf(n.Popup != 0) })
	if failed(err) {
		return nil, err
	}
	f.first = found
	return f.ownCalendar(ctx)
}

func (f picker) ownCalendar(ctx context.Context) (*calendar, error) {
	n, err := f.reread(ctx, f.search, f.first)
	if err != nil || n == nil || (n.Popup == 0 && !n.Expanded) {
		return nil, err
	}
	return f.calendar(ctx)
}

// dateLayouts are the usual forms of a date.
var dateLayouts = []string{time.DateOnly, "01/02/2006", "02/01/2006", "02.01.2006", "02-01-2006"}

// typeDate tries the forms of a date until the calendar turns to its month. It leaves the calendar open if none does.
func (f picker) typeDate(ctx context.Context, date value.Moment) (understood bool, err error) {
	given := f.step.Values[0]
	forms := []string{given}
	for _, layout := range dateLayouts {
		if date.HasTime {
			layout += " 15:04"
		}
		if form := date.Format(layout); form != given && date.Second() == 0 && !f.Secret(given) {
			forms = append(forms, form)
		}
	}
	followed := func(c *calendar, err error) (bool, error) {
		if err != nil || c == nil || !c.shows(date.Time) {
			return false, err
		}
		n := c.view.Node(f.first.Node.ID)
		if n == nil || !match.Keeps(n, n.Value, given) {
			return false, nil
		}
		f.Passed("the field holds %q, and its calendar shows that month", n.Value)
		f.remember(n)
		return true, nil
	}
	for _, form := range forms {
		if err := f.use(ctx, f.first.View, f.first.Node, ui.Action{Kind: ui.Keys, Text: form}); err != nil {
			return false, err
		}
		if understood, err = followed(f.ownCalendar(ctx)); understood || err != nil {
			return understood, err
		}
		if len(f.Writes()) > 0 {
			break // each try would be sent
		}
	}
	// Some read the text only as the field is left.
	for _, action := range []ui.Action{{Kind: ui.Insert, Text: given}, {Kind: ui.Blur}} {
		if err := f.use(ctx, f.first.View, f.first.Node, action); err != nil {
			return false, err
		}
	}
	if _, err := f.reread(ctx, f.search, f.first); err != nil {
		return false, err
	}
	return followed(f.openCalendar(ctx))
}
