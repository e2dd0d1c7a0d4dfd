package script

import (
	"context"
	"errors"
	"strings"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/surface/chrome"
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
