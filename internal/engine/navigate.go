package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/ui"
)

// startLabel names the navigation to the contract's start.
const startLabel = "start"

// isStart tells that navigation from a listed step that has the same word as its id.
func (m Move) isStart() bool { return m.Label == startLabel && !m.Listed }

// unmoved reports whether a pending navigation may never have begun.
func (r *run) unmoved() bool {
	switch r.step.Op {
	case contract.Goto, contract.NewTab, contract.Back, contract.Forward, contract.Reload:
		if r.blind {
			return !r.pending.Reached
		}
		load := r.load()
		return !load.Pending && load.Serial <= r.pending.Load
	}
	return false
}

// moveBy does an action that has no control, through the same policy and journal as any other.
func (r *run) moveBy(ctx context.Context, before view, do func(context.Context, ui.Navigator) error) error {
	nav, ok := r.surface.(ui.Navigator)
	if !ok {
		return r.lacks()
	}
	if err := r.allowStep(nil, r.step.String()); err != nil {
		return err
	}
	r.open()
	err := r.commit(ctx, before, string(r.step.Op), func(ctx context.Context) (bool, error) { return true, do(ctx, nav) })
	var notReady *ui.NotReady
	if errors.As(err, &notReady) {
		return &halt{reason: api.NavigationFailed, message: notReady.Why + "; resume with --steps"}
	}
	return err
}

func (r *run) navigate(ctx context.Context) (err error) {
	var before view
	if !r.move.isStart() && !r.nested {
		if before, err = r.ready(ctx); err != nil {
			return err
		}
	}
	address := r.step.Arg
	if r.step.Op == contract.Goto || r.step.Op == contract.NewTab {
		base := r.page.url
		if r.move.isStart() && !strings.HasPrefix(address, "/") {
			base = ""
		}
		if address, err = policy.Resolve(base, address); err != nil {
			return &halt{reason: api.NavigationFailed, message: err.Error() + "; resume with --steps"}
		}
		if !r.scope.Allows(address) {
			return &ui.OutOfScope{URL: address}
		}
		if err := r.allowSecrets(r.step.Arg, address); err != nil {
			return err
		}
	}
	return r.moveBy(ctx, before, func(ctx context.Context, nav ui.Navigator) error { return nav.Navigate(ctx, r.step.Op, address) })
}

func (r *run) resize(ctx context.Context) error {
	width, height, err := contract.ParseViewport(r.step.Arg)
	if err != nil {
		return badArgument(err)
	}
	before, err := r.ready(ctx)
	if err != nil {
		return err
	}
	r.passed("the window is %dx%d", width, height)
	return r.moveBy(ctx, before, func(ctx context.Context, nav ui.Navigator) error { return nav.Resize(ctx, width, height) })
}

func (r *run) switchTab(ctx context.Context) error {
	nav, ok := r.surface.(ui.Navigator)
	if !ok {
		return r.lacks()
	}
	for {
		before, err := r.ready(ctx)
		if err != nil {
			return err
		}
		tabs, err := nav.Tabs(ctx)
		if err != nil {
			return err
		}
		fits := tabsCalled(tabs, r.step.Arg)
		if len(fits) == 1 {
			r.found = fmt.Sprintf("tab %q", fits[0].Title)
			return r.moveBy(ctx, before, func(ctx context.Context, nav ui.Navigator) error { return nav.SwitchTab(ctx, fits[0].ID) })
		}
		if len(fits) > 1 {
			return &halt{reason: api.AmbiguousTarget, message: fmt.Sprintf("%q fits %d tabs: %s; resume with --steps that say more", r.step.Arg, len(fits), tabList(fits))}
		}
		if err := r.wait(ctx); errors.Is(err, errTimeout) {
			return &halt{reason: api.TargetNotFound, message: fmt.Sprintf("no tab has %q in its title or address; there are %s; resume with --steps", r.step.Arg, tabList(tabs))}
		} else if err != nil {
			return err
		}
	}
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
