package service

import (
	"context"
	"strings"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/engine"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/surface/chrome"
)

// namedTab takes the tab of browser.tab. An id may be another program's, so
// failing that it takes the only tab at the start, or else opens a new one.
func namedTab(ctx context.Context, browser *chrome.Browser, c contract.Contract) (*chrome.Session, drive.Continuity, error) {
	page, err := browser.Claim(ctx, func(id, _, _ string) bool { return id == c.Browser.Tab })
	if err == nil || c.Start == "" {
		return page, drive.Kept, err
	}
	if page, err = browser.Claim(ctx, func(_, url, _ string) bool { return url == c.Start }); err == nil {
		return page, drive.Kept, nil
	}
	page, err = browser.Open(ctx)
	return page, drive.Lost, err
}

// pageFor opens a new page, or in a person's browser takes the tab that the task had or is given.
func (b *browsers) pageFor(ctx context.Context, task *engine.Task, r recipe) (*chrome.Session, drive.Continuity, error) {
	plan := task.Plan()
	given := plan.Options.Tab != "" || plan.Contract.Browser.Tab != "" || (plan.Contract.Start == "" && plan.Contract.Desktop == nil)
	if plan.Options.CDP == "" || (!given && task.Tab() == "") {
		page, err := b.open(ctx, r)
		return page, drive.Lost, err
	}
	browser, err := b.get(ctx, r)
	if err != nil {
		return nil, drive.Lost, err
	}
	ctx, cancel := context.WithTimeout(ctx, launchTime)
	defer cancel()
	if task.Started() {
		if page, err := browser.Claim(ctx, func(id, _, _ string) bool { return id == task.Tab() }); err == nil && !task.PageBroken() {
			return page, drive.Revived, nil
		} else if err == nil {
			page.Close(true)
		}
		page, err := browser.Open(ctx)
		return page, drive.Lost, err
	}
	if plan.Options.Tab == "" && plan.Contract.Browser.Tab != "" {
		return namedTab(ctx, browser, plan.Contract)
	}
	page, err := browser.Claim(ctx, tabFitting(plan.Options.Tab, plan.Contract.Scope.Origins))
	return page, drive.Kept, err
}

func tabFitting(text string, origins []string) func(id, url, title string) bool {
	return func(id, url, title string) bool {
		if text != "" {
			return id == text || strings.Contains(url, text) || match.Contains(title, text)
		}
		return strings.HasPrefix(url, "http") && (origins == nil || policy.Covered(origins, url))
	}
}
