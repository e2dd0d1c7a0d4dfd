package script

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/ui"
)

type tabInfo struct {
	ID       string `json:"id"`
	Title    string `json:"title"`
	URL      string `json:"url"`
	Selected bool   `json:"selected"`
}

func (c tabbing) tabs(ctx context.Context, _ none) (any, error) {
	tabs, err := c.tab.List(ctx)
	list := []tabInfo{}
	for _, t := range tabs {
		if strings.HasPrefix(t.URL, "http") && c.checkURL(t.URL) != nil {
			t.Title, t.URL = "", policy.Origin(t.URL)
		}
		list = append(list, tabInfo{t.ID, t.Title, t.URL, t.Current})
	}
	return list, err
}

func (c tabbing) newTab(ctx context.Context, _ none) (any, error) { return c.tab.NewTab(ctx, "") }

func (c tabbing) selectTab(context.Context, none) (any, error) {
	c.tab.Select()
	return nil, nil
}

func (c tabbing) closeTab(ctx context.Context, _ none) (any, error) {
	if err := c.begin(ctx, ui.Action{Kind: aside}); err != nil {
		return nil, err
	}
	return nil, c.tab.CloseTab(ctx)
}

type move struct {
	Op  contract.Op
	URL string
}

// navigate starts a navigation, and returns the serial of the load before it, or nothing if there is nowhere to go.
func (c tabbing) navigate(ctx context.Context, to move) (_ any, err error) {
	before := c.tab.Load()
	switch to.Op {
	case contract.Goto:
		base := ""
		if strings.HasPrefix(to.URL, "/") {
			base = before.URL
		}
		// A data: page is the script's own text. Only code could take it anywhere, so it needs what code needs.
		if !strings.HasPrefix(to.URL, "data:") || c.bounded() {
			if to.URL, err = policy.Resolve(base, to.URL); err == nil {
				err = c.checkURL(to.URL)
			}
		}
		c.tab.Select()
	case contract.Back, contract.Forward, contract.Reload:
	default:
		err = fmt.Errorf("%q is not a way to navigate", to.Op)
	}
	if err == nil {
		err = c.begin(ctx, ui.Action{Kind: aside})
	}
	if err != nil {
		return nil, err
	}
	err = c.tab.Navigate(ctx, to.Op, to.URL)
	if nowhere, ok := errors.AsType[*ui.NotReady](err); ok && to.Op == contract.Reload {
		return nil, errors.New(nowhere.Why)
	} else if ok {
		return nil, nil
	}
	return before.Serial, err
}

type loadWish struct {
	// After, if set, is the serial of a load that does not count.
	After *int64
	State string
}

// load succeeds once the tab's page has reached a state.
func (c tabbing) load(ctx context.Context, wish loadWish) (any, error) {
	load := c.tab.Load()
	if c.tab.Dialog() != nil { // the page goes no further until it is answered
		return map[string]any{"serial": load.Serial, "url": load.URL, "held": true}, nil //nolint:nilerr // here the dialog is an answer
	}
	if wish.After != nil && load.Serial <= *wish.After {
		return nil, notYet("no new page has arrived")
	}
	ready, err := c.tab.Readiness(ctx)
	if errors.As(err, new(*ui.NotReady)) {
		return nil, notYet("the page is still on its way")
	} else if err != nil {
		return nil, err
	}
	reached, known := map[string]bool{"commit": true, "domcontentloaded": ready.Parsed, "load": ready.Loaded, "networkidle": ready.Idle}[wish.State]
	switch {
	case !known:
		return nil, fmt.Errorf("%q is not a state; use load, domcontentloaded, networkidle or commit", wish.State)
	case !reached:
		return nil, notYet("the page has not reached %s", wish.State)
	}
	return map[string]any{"serial": ready.Serial, "url": ready.URL, "title": ready.Title, "failure": ready.Failure}, nil
}

type size struct{ Width, Height int }

func (c tabbing) viewport(ctx context.Context, to size) (any, error) {
	if _, _, err := contract.ParseViewport(fmt.Sprintf("%dx%d", to.Width, to.Height)); err != nil {
		return nil, fmt.Errorf("width and height: %w", err)
	}
	return nil, c.tab.SetViewport(ctx, to.Width, to.Height)
}

func (c tabbing) dialog(context.Context, none) (any, error) {
	if open := c.tab.Dialog(); open != nil {
		return map[string]string{"type": open.Kind, "message": open.Text}, nil //nolint:nilerr // here the dialog is the answer
	}
	return nil, nil
}

type dialogAnswer struct {
	Accept bool
	Text   *string
}

func (c tabbing) answer(ctx context.Context, answer dialogAnswer) (any, error) {
	if c.tab.Dialog() == nil {
		return nil, errors.New("the dialog is no longer open")
	}
	if err := c.begin(ctx, ui.Action{}); err != nil {
		return nil, err
	}
	err := c.tab.Answer(ctx, contract.Dialog{Accept: answer.Accept, Text: answer.Text})
	if errors.As(err, new(*ui.DialogOpen)) { // the next one
		return nil, nil
	}
	return nil, err
}

type logLine struct {
	Level     string `json:"level"`
	Message   string `json:"message"`
	Timestamp string `json:"timestamp"`
	URL       string `json:"url,omitempty"`
}

func (c tabbing) logs(ctx context.Context, _ none) (any, error) {
	// The page's answer comes after whatever it has logged so far.
	if err := c.tab.Call(ctx, "size", nil, nil); errors.As(err, new(*ui.OutOfScope)) {
		return nil, err
	}
	levels := map[string]string{"debug": "debug", "info": "info", "warning": "warn", "error": "error", "assert": "error", "exception": "error"}
	lines := []logLine{}
	for _, line := range c.tab.Logs() {
		level, ok := levels[line.Kind]
		if !ok {
			level = "log"
		}
		lines = append(lines, logLine{level, line.Text, line.At.UTC().Format("2006-01-02T15:04:05.000Z"), line.URL})
	}
	return lines, nil
}

func (c tabbing) clipboard(ctx context.Context, args map[string]any) (items any, err error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
	defer cancel()
	err = c.tab.Clipboard(ctx, args, &items)
	return items, err
}
