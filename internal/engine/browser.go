package engine

import (
	"context"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/ui"
)

// size gives a new private page the contract's browser.viewport.
func (t *Task) size(ctx context.Context, page Page) error {
	nav, ok := t.surface.(ui.Navigator)
	viewport := t.plan.Contract.Browser.Viewport
	if !ok || viewport == "" || t.plan.Options.CDP != "" || (t.progress.Started && page != Lost) {
		return nil
	}
	width, height, err := contract.ParseViewport(viewport)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, contract.DefaultTimeout)
	defer cancel()
	return nav.Resize(ctx, width, height)
}

// inPlace reports whether the user's tab already shows the start; loading that again would lose what they entered.
func (t *Task) inPlace(start string) bool {
	return t.plan.Contract.Browser.Tab != "" && t.load().URL == start
}

func (t *Task) countTabs(ctx context.Context) (int, error) {
	nav, ok := t.surface.(ui.Navigator)
	if !ok {
		return 0, nil
	}
	tabs, err := nav.Tabs(ctx)
	return len(tabs), err
}
