// Package operation is how each kind of step is done.
//
// [Do] finds the step's controls and acts, through drive. Whether that had
// the outcome which the step expects is for the engine to verify.
package operation

import (
	"context"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/plan"
	"github.com/errand-gui/errand/internal/progress"
	"github.com/errand-gui/errand/internal/resolve"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/ui"
	"github.com/errand-gui/errand/internal/widget"
)

// A Step is one step under way, and what it may use.
type Step struct {
	*drive.Step
	Resolver *resolve.Resolver
	Driver   *drive.Driver
	Plan     *plan.Plan
	Log      *progress.Log
}

// Do acts. An operation that sets a state looks first, so it may be called for a step that was sent before.
func Do(ctx context.Context, s Step) error {
	switch s.Spec.Op {
	case contract.Goto, contract.NewTab, contract.Back, contract.Forward, contract.Reload, contract.CloseTab:
		return navigate(ctx, s)
	case contract.SwitchTab:
		return switchTab(ctx, s)
	case contract.Viewport:
		return resize(ctx, s)
	case contract.SwitchTo:
		return switchTo(ctx, s)
	case contract.CloseWindow:
		return closeWindow(ctx, s)
	case contract.Click, contract.DoubleClick, contract.RightClick, contract.Hover:
		return point(ctx, s)
	case contract.Drag:
		return drag(ctx, s)
	case contract.Press:
		return press(ctx, s)
	case contract.Scroll:
		return scroll(ctx, s)
	case contract.Fill, contract.Type, contract.Select, contract.Check, contract.Uncheck:
		if s.Spec.Target.Focused {
			return typeAtFocus(ctx, s)
		}
		return widget.Set(ctx, s.Step, s.Resolver, s.Spec)
	case contract.Upload:
		return upload(ctx, s)
	case contract.Download:
		return download(ctx, s)
	case contract.Read:
		return read(ctx, s)
	case contract.Wait:
		return wait(ctx, s)
	case contract.Screenshot, contract.Export, contract.Logs:
		return export(ctx, s)
	}
	return nil // achieve is the strategy's work; what is left of it is its expect
}

// Conclude is what an operation has left to do once its action is out. It never acts, so it may be called again after a stop.
func Conclude(ctx context.Context, s Step) error {
	switch s.Spec.Op {
	case contract.SwitchTo:
		return enterLaunched(ctx, s)
	case contract.Download:
		return keepDownload(ctx, s)
	}
	return nil
}

// target begins the search for the step's own target.
func (s Step) target() *resolve.Search {
	search := s.Resolver.Search(resolve.SlotTarget, *s.Spec.Target, match.UseOf(s.Spec.Op))
	search.Reading = s.Spec.Op == contract.Read && !s.Spec.All && s.Spec.Attribute == ""
	return search
}

// in begins the search for the step's `in`, if it has one.
func (s Step) in() *resolve.Search {
	if s.Spec.In == nil {
		return nil
	}
	return s.Resolver.Search(resolve.SlotIn, *s.Spec.In, match.Anything)
}

// actOn does one action to what a search finds, or with no search, to the page.
func (s Step) actOn(ctx context.Context, search *resolve.Search, action ui.Action) error {
	_, _, err := s.Act(ctx, func() (f drive.Found, _ ui.Action, err error) {
		if search != nil {
			f, err = s.Resolver.Find(ctx, search)
		} else {
			f.View, err = s.Ready(ctx)
		}
		return f, action, err
	})
	return err
}

// badArgument is for one that could be checked only once its inputs were known.
func badArgument(err error) error {
	return stop.New(api.ValueRejected, "%s", err).Resume(stop.AnyInput, stop.Steps)
}
