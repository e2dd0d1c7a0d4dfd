// Package widget sets any kind of field to a value, and sees that it took it.
//
// [Set] finds the step's control and hands it to the first widget that fits.
// A widget goes by what a control is and does, never by who made it.
package widget

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/outline"
	"github.com/errand-gui/errand/internal/resolve"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/truth"
	"github.com/errand-gui/errand/internal/ui"
)

// Screen is what a widget needs of a [drive.Step].
type Screen interface {
	Glance(ctx context.Context, q ui.Query) (drive.View, error)
	Rest(ctx context.Context, q ui.Query) (drive.View, error)
	Settle(ctx context.Context, q ui.Query) (drive.View, error)
	Await(ctx context.Context, q ui.Query, why string, until func(drive.View) bool) (drive.View, error)
	Poll(ctx context.Context, why string, try func() (drive.Next, error)) error
	Read(ctx context.Context, n *ui.Node) (any, error)
	Act(ctx context.Context, locate drive.Locator) (drive.Found, ui.Receipt, error)
	Do(ctx context.Context, in drive.Intent) (ui.Receipt, error)
	LookOnly() bool
	Sent() bool
	Writes() []ui.Write

	Restart()
	EndIn(left time.Duration)
	Left() time.Duration
	Limit() time.Duration

	Form() *drive.Form
	Remember(spec match.Spec, n *ui.Node)
	Passed(format string, args ...any)
	Note(text string)
	Writer() outline.Writer
	Secret(text string) bool
	Hide(text string)
}

// A widget is one kind of field.
type widget struct {
	Fits func(f *field) bool
	Set  func(ctx context.Context, f *field) error
}

func is(kind ui.FieldKind) func(*field) bool {
	return func(f *field) bool { return f.first.Node.Field == kind }
}

// widgets is in the order in which they are asked.
func widgets() []widget {
	return []widget{
		{func(f *field) bool { return f.wants(match.Selecting) && f.first.Node.Seen }, setDrawnList},
		{func(f *field) bool { return isCell(f.first.Node) && f.first.Node.Field == "" }, setCell},
		{func(f *field) bool { return !f.wants(match.Checking) && f.first.Node.Role == "radio" }, setRadio},
		{is(ui.ToggleField), setToggle},
		{is(ui.SelectField), setNativeList},
		{is(ui.SegmentedField), setSegments},
		{is(ui.StepField), setSlider},
		{is(ui.GroupField), setGroup},
		{takesOnlyPicks, setByPicker},
		{mayOpenCalendar, setDate},
		{takesText, setText},
		{func(*field) bool { return true }, setList},
	}
}

// A field is the control of one step, on its way to a value.
type field struct {
	Screen
	step     contract.Step
	resolver *resolve.Resolver
	search   *resolve.Search
	// named is how the step finds it, which is how it is found again to be read back. With passing, it is not.
	named   match.Spec
	passing bool
	// first is the control as it was first found; unused is set until an action has been made of it.
	first  drive.Found
	unused bool
	// popup is the picker that it was last seen to have open.
	popup ui.ID
}

// Set does a fill, type, select, check or uncheck step.
func Set(ctx context.Context, screen Screen, resolver *resolve.Resolver, step contract.Step) (err error) {
	s := resolver.Search(resolve.SlotTarget, *step.Target, match.UseOf(step.Op))
	s.Value = strings.Join(step.Values, " ")
	s.Secret, s.Taken = screen.Secret(s.Value), screen.Form().Taken(s.Target)
	f := &field{Screen: screen, step: step, resolver: resolver, search: s, named: s.Spec, unused: true}
	s.Instead = (surroundings{f}).standIn(ctx)
	if f.first, err = resolver.Find(ctx, s); err != nil {
		return err
	}
	if step.Op == contract.Select {
		if v, unit := (surroundings{f}).unitList(ctx); unit != nil {
			f = f.on(v, unit)
		}
	}
	return f.set(ctx)
}

func (f *field) set(ctx context.Context) error {
	// A box to tick may turn out to be a list of yes and no.
	if f.wants(match.Checking) && f.first.Node.Field != ui.ToggleField {
		f.step.Values = []string{answerIn(f.first.Node, f.step.Op == contract.Check)}
	}
	all := widgets()
	return all[slices.IndexFunc(all, func(w widget) bool { return w.Fits(f) })].Set(ctx, f)
}

func (f *field) wants(use match.Use) bool { return match.UseOf(f.step.Op) == use }

// on returns the field for another control than the one that the step named, which stands for it.
func (f *field) on(v drive.View, n *ui.Node) *field {
	spec := match.Spec{Target: contract.Target{Role: n.Role}, Only: func(other *ui.Node) bool { return other.ID == n.ID }}
	other := *f
	other.search = &resolve.Search{Sought: stop.Sought{Spec: spec, Slot: "field", Also: []ui.ID{n.ID}}}
	other.first, other.unused = drive.Found{Node: n, View: v}, true
	return &other
}

func (f *field) remember(n *ui.Node) {
	if !f.passing {
		f.Remember(f.named, n)
	}
}

// use acts on a node of a look, or on that node as it is when it has changed meanwhile.
func (f *field) use(ctx context.Context, v drive.View, n *ui.Node, action ui.Action) error {
	other := f.on(v, n)
	f.Restart()
	_, _, err := f.Act(ctx, func() (drive.Found, ui.Action, error) {
		found, err := other.find(ctx, other.search)
		return found, action, err
	})
	return err
}

// find resolves a search. The field's own is not looked for a second time before anything has been done.
func (f *field) find(ctx context.Context, s *resolve.Search) (drive.Found, error) {
	if f.unused && s == f.search {
		f.unused = false
		return f.first, nil
	}
	return f.resolver.Find(ctx, s)
}

// click clicks what a search finds, unless done says that there is no need.
func (f *field) click(ctx context.Context, s *resolve.Search, done func(*ui.Node) error) (drive.Found, error) {
	found, _, err := f.Act(ctx, func() (drive.Found, ui.Action, error) {
		found, err := f.find(ctx, s)
		if err == nil && done != nil {
			err = done(found.Node)
		}
		return found, ui.Action{Kind: ui.Click}, err
	})
	return found, err
}

func alreadyIf(so bool) error {
	if so {
		return drive.ErrAlready
	}
	return nil
}

func already(err error) bool { return errors.Is(err, drive.ErrAlready) }

// failed reports whether an error is more than that there was nothing to do.
func failed(err error) bool { return err != nil && !already(err) }

// reread waits for the action to come to rest, and returns the control as it then is, or nil.
func (f *field) reread(ctx context.Context, s *resolve.Search, found drive.Found) (*ui.Node, error) {
	f.Restart()
	v, err := f.Rest(ctx, ui.Query{IDs: []ui.ID{found.Node.ID}})
	if err != nil || v.Document != found.View.Document {
		return nil, err
	}
	if n := v.Node(found.Node.ID); n != nil && n.Described {
		return n, nil
	}
	query := ui.Query{IDs: s.Also}
	match.Ask(&query, s.Target)
	if v, err = f.Glance(ctx, query); err != nil {
		return nil, err
	}
	return v.Again(0, s.Spec), nil
}

// slowAnswer is how long a control has to change, when its page hears from the server by a stream, which no wait follows.
const slowAnswer = 1500 * time.Millisecond

// rereadChanged is reread for a click that should change the control's state.
func (f *field) rereadChanged(ctx context.Context, s *resolve.Search, found drive.Found) (n *ui.Node, err error) {
	end := time.Now().Add(min(slowAnswer, f.Limit()/2))
	err = f.Poll(ctx, "the control to change", func() (drive.Next, error) {
		if n, err = f.reread(ctx, s, found); err != nil || n == nil || n.Hidden || n.Checked != found.Node.Checked || n.Selected != found.Node.Selected {
			return drive.End, err
		}
		f.EndIn(time.Until(end))
		return drive.Wait, nil
	})
	return n, drive.InTime(err)
}

// Content is all that a field holds.
func Content(ctx context.Context, screen Screen, n *ui.Node) (string, error) {
	if n.Field != ui.EditorField && !n.Unwalked {
		return n.Value, nil
	}
	value, err := screen.Read(ctx, n)
	text, _ := value.(string)
	return text, err
}

// refuse is the stop for a control that cannot be set so. The format's first verb is its name.
func (f *field) refuse(n *ui.Node, format string, args ...any) *stop.Stop {
	return stop.New(api.ValueRejected, format, append([]any{f.Writer().Name(n)}, args...)...).At(n).Resume(stop.Steps)
}

var (
	anotherValue = []api.Remedy{stop.AnyInput.For("that gives another value"), stop.Steps}
	acceptIt     = api.Remedy{With: api.ArgAccept, Purpose: "if that will do"}
)

// holding says what a field holds in place of some values.
func holding(screen Screen, n *ui.Node, held string, values []string) string {
	// What a field made of a secret is as good as the secret.
	if n.Password || screen.Secret(strings.Join(values, " ")) {
		screen.Hide(held)
		return fmt.Sprintf("it holds %d characters", len([]rune(held)))
	}
	if n.Role == "gridcell" && strings.HasPrefix(held, "=") && strings.HasSuffix(held, "…") {
		return "only the start of its formula can be read, as the formula bar is hidden or a dialog is open"
	}
	return fmt.Sprintf("it holds %q", outline.Clip(screen.Writer().Mask(held), 80))
}

// rejected is the stop for a field that holds something else than it was given.
func (f *field) rejected(n *ui.Node, held string) error {
	holds, remedies := holding(f, n, held, f.step.Values), anotherValue
	if f.Sent() {
		remedies = append(slices.Clip(remedies), acceptIt)
	}
	hint := map[ui.FieldKind]string{
		ui.SetField:       ", and takes ISO dates and times, or a number on its steps",
		ui.SegmentedField: ", and takes the ISO form of just what it has boxes for, such as 2027-01-31 or 14:30",
	}[n.Field]
	return f.refuse(n, "%s does not take the value: %s%s%s", holds, hint, truth.AndFailure(f.Writes())).Resume(remedies...)
}

// shownOr is what a list shows as chosen, or else its text.
func shownOr(n *ui.Node) string { return cmp.Or(n.Shown, n.Value) }
