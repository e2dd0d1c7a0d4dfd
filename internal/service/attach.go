package service

import (
	"context"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/engine"
	"github.com/errand-gui/errand/internal/surface/chrome"
)

// namedTab takes the tab of browser.tab. An id may be another program's, so
// failing that it takes the only tab at the start, or else opens a new one.
func namedTab(ctx context.Context, browser *chrome.Browser, c contract.Contract) (*chrome.Session, engine.Page, error) {
	page, err := browser.Claim(ctx, func(id, _, _ string) bool { return id == c.Browser.Tab })
	if err == nil || c.Start == "" {
		return page, engine.Kept, err
	}
	if page, err = browser.Claim(ctx, func(_, url, _ string) bool { return url == c.Start }); err == nil {
		return page, engine.Kept, nil
	}
	page, err = browser.Open(ctx)
	return page, engine.Lost, err
}
