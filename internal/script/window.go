package script

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/surface/chrome"
	"github.com/errand-gui/errand/internal/ui"
)

// ShowWindow raises or minimises the window that the page is in.
func ShowWindow(ctx context.Context, stage Stage, shown bool) error {
	c := borrow(stage)
	defer c.tab.Return()
	return c.tab.ShowWindow(ctx, shown)
}

// Move opens the page's tabs again, with their ids and addresses, in the session that reopen makes in its place.
func Move(ctx context.Context, stage Stage, reopen func() (*chrome.Session, error)) error {
	c := borrow(stage)
	tabs, err := c.tab.List(ctx)
	width, height := c.tab.Viewport()
	c.tab.Return()
	if err == nil {
		stage.Page, err = reopen()
	}
	if err != nil {
		return err
	}
	c = borrow(stage)
	defer c.tab.Return()
	err = c.tab.SetViewport(ctx, width, height)
	selected := ""
	for _, t := range tabs {
		if _, opening := c.tab.NewTab(ctx, t.ID); opening != nil {
			return opening
		}
		if !strings.HasPrefix(t.URL, "about:") {
			err = errors.Join(err, c.tab.Navigate(ctx, contract.Goto, t.URL))
			awaitParsing(ctx, c.tab)
		}
		if t.Current {
			selected = t.ID
		}
	}
	if selected != "" {
		err = errors.Join(err, c.tab.Use(selected))
	}
	return err
}

// awaitParsing keeps a script from reading half of a page that it had loaded already. The next call meets any trouble.
func awaitParsing(ctx context.Context, tab *chrome.Loan) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	for ; ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
		if ready, err := tab.Readiness(ctx); (ready.Parsed && !ready.Pending) || (err != nil && !errors.As(err, new(*ui.NotReady))) {
			return
		}
	}
}
