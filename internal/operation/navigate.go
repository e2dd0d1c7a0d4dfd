package operation

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/progress"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/ui"
)

func navigate(ctx context.Context, s Step) (err error) {
	var before drive.View
	if !s.Move.IsStart() && s.For != progress.Restoring {
		if before, err = s.Ready(ctx); err != nil {
			return err
		}
	}
	address := s.Spec.Arg
	if s.Spec.Op == contract.Goto || s.Spec.Op == contract.NewTab {
		base := s.Driver.Page.URL
		if s.Move.IsStart() && !strings.HasPrefix(address, "/") {
			base = ""
		}
		if address, err = allowedAddress(s, base, address); err != nil {
			return err
		}
	}
	return s.Command(ctx, before, drive.Navigate(s.Spec.Op, address))
}

// allowedAddress resolves an address, and checks that the task, and any secret in it, may go there.
func allowedAddress(s Step, base, written string) (string, error) {
	address, err := policy.Resolve(base, written)
	if err != nil {
		return "", stop.New(api.NavigationFailed, "%s", err).Resume(stop.Steps)
	}
	if !s.Plan.Scope.Allows(address) {
		return "", &ui.OutOfScope{URL: address}
	}
	return address, s.Plan.AllowSecrets(written, address)
}

func resize(ctx context.Context, s Step) error {
	width, height, err := contract.ParseViewport(s.Spec.Arg)
	if err != nil {
		return badArgument(err)
	}
	before, err := s.Ready(ctx)
	if err != nil {
		return err
	}
	s.Passed("the window is %dx%d", width, height)
	return s.Command(ctx, before, drive.Resize(width, height))
}

func switchTab(ctx context.Context, s Step) error {
	if !s.Driver.Navigates() {
		return drive.Unable(s.Spec.Op)
	}
	var (
		before     drive.View
		tabs, fits []ui.Tab
	)
	err := s.Poll(ctx, "the tab", func() (_ drive.Next, err error) {
		if before, err = s.Ready(ctx); err == nil {
			tabs, err = s.Driver.Tabs(ctx)
		}
		if fits = tabsCalled(tabs, s.Spec.Arg); len(fits) > 0 {
			return drive.End, err
		}
		return drive.Wait, err
	})
	switch {
	case drive.TimedOut(err):
		return stop.New(api.TargetNotFound, "no tab has %q in its title or address; there are %s", s.Spec.Arg, tabList(tabs)).Resume(stop.Steps)
	case err != nil:
		return err
	case len(fits) > 1:
		return stop.New(api.AmbiguousTarget, "%q fits %d tabs: %s", s.Spec.Arg, len(fits), tabList(fits)).Resume(stop.Steps.For("that say more"))
	}
	s.Found = fmt.Sprintf("tab %q", fits[0].Title)
	return s.Command(ctx, before, drive.SwitchTab(fits[0].ID))
}

// tabsCalled prefers a whole title or address to a part of one.
func tabsCalled(tabs []ui.Tab, text string) []ui.Tab {
	for _, fits := range []func(ui.Tab) bool{
		func(t ui.Tab) bool { return match.Same(t.Title, text) || t.URL == text },
		func(t ui.Tab) bool { return match.Contains(t.Title, text) || strings.Contains(t.URL, text) },
	} {
		if found := slices.DeleteFunc(slices.Clone(tabs), func(t ui.Tab) bool { return !fits(t) }); len(found) > 0 {
			return found
		}
	}
	return nil
}

func tabList(tabs []ui.Tab) string {
	var names []string
	for _, t := range tabs[:min(len(tabs), 6)] {
		names = append(names, fmt.Sprintf("%q at %s", t.Title, t.URL))
	}
	return strings.Join(names, ", ")
}
