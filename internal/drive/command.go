package drive

import (
	"context"
	"errors"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/progress"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/ui"
)

// A Command is an action of a browser's window, and not of a control.
type Command func(ctx context.Context, nav ui.Navigator) error

// Navigate is goto, new_tab, back, forward, reload or close_tab.
func Navigate(op contract.Op, url string) Command {
	return func(ctx context.Context, nav ui.Navigator) error { return nav.Navigate(ctx, op, url) }
}

// Resize sets the page's size.
func Resize(width, height int) Command {
	return func(ctx context.Context, nav ui.Navigator) error { return nav.Resize(ctx, width, height) }
}

// SwitchTab makes a tab the current one.
func SwitchTab(id string) Command {
	return func(ctx context.Context, nav ui.Navigator) error { return nav.SwitchTab(ctx, id) }
}

// Unable is the stop for an operation that the surface cannot do.
func Unable(op contract.Op) error {
	return stop.New(api.NotActionable, "%s cannot be done on this kind of window", op).Resume(stop.Steps)
}

// Command sends one as the step's action, through the same policy and journal as any other.
func (s *Step) Command(ctx context.Context, before View, command Command) error {
	nav := s.driver.navigator
	if nav == nil {
		return Unable(s.Spec.Op)
	}
	if err := s.AllowStep(nil, s.Spec.String()); err != nil {
		return err
	}
	occasion := Leaving
	if s.Spec.Op == contract.Viewport || s.Spec.Op == contract.SwitchTab || s.Spec.Op == contract.NewTab {
		occasion = Acting
	}
	if _, err := s.reviewFirst(ctx, before, occasion); err != nil {
		return err
	}
	s.watchWrites(s.class())
	err := s.send(ctx, outgoing{class: s.class(), what: string(s.Spec.Op), before: before, send: func(ctx context.Context) (bool, error) { return true, command(ctx, nav) }})
	if held, ok := errors.AsType[*ui.NotReady](err); ok {
		return stop.New(api.NavigationFailed, "%s", held.Why).Resume(stop.Steps)
	}
	return err
}

// Launch starts a program, as the step's action.
func (s *Step) Launch(ctx context.Context, desk ui.Desk, command ui.Command) error {
	return s.send(ctx, outgoing{class: progress.Commit, what: "launch", send: func(ctx context.Context) (bool, error) { return true, desk.Launch(ctx, command) }})
}

// Sweep scrolls lazy and virtual lists one step on, and reports whether there is more to see. One record stands for a whole sweep.
func (s *Step) Sweep(ctx context.Context, restart bool) (more bool, err error) {
	sweeper := s.driver.sweeper
	if sweeper == nil {
		return false, nil
	}
	scroll := func(ctx context.Context) (bool, error) {
		ctx, cancel := s.bounded(ctx)
		defer cancel()
		more, err = sweeper.Sweep(ctx, restart)
		return true, err
	}
	if restart {
		err = s.send(ctx, outgoing{class: progress.Reveal, what: "sweep", send: scroll})
	} else {
		_, err = scroll(ctx)
	}
	return more, err
}
