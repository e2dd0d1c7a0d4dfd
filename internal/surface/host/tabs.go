package host

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/ui"
)

var networkError = regexp.MustCompile(`net::ERR_\w+`)

// Navigate implements ui.Navigator. The host's calls return only once the page is there.
func (s *Surface) Navigate(ctx context.Context, op contract.Op, url string) error {
	switch op {
	case contract.CloseTab:
		return s.closeTab(ctx)
	case contract.NewTab:
		if err := s.take(ctx, Wish{}); err != nil {
			return err
		}
		op = contract.Goto
	}
	s.acting()
	s.current.steering, s.load.Pending, s.load.Failure = true, true, ""
	s.current.travelling = op == contract.Back || op == contract.Forward
	request := args{"method": op, "args": []string{}}
	if op == contract.Goto {
		request["args"], s.load.URL = []string{url}, url
	}
	err := s.ask(ctx, "navigate", request, nil)
	if failure, ok := errors.AsType[*Failure](err); ok {
		if s.load.Failure = networkError.FindString(failure.Message); s.load.Failure == "" {
			s.load.Failure = failure.Message
		}
		return nil
	}
	return err
}

// Load implements ui.Navigator, as of the latest look.
func (s *browser) Load() ui.Load { return s.load }

// StopLoading implements ui.Navigator. The host has no way to.
func (s *Surface) StopLoading(context.Context) {}

// Resize implements ui.Navigator. The host would resize the user's tabs too.
func (s *Surface) Resize(context.Context, int, int) error {
	return &ui.NotReady{Why: "the host's browser does not offer a viewport for one task"}
}

func (s *browser) list(ctx context.Context) (fresh []ui.Tab, err error) {
	var all []ui.Tab
	err = s.ask(ctx, "list", args{}, &all)
	for _, each := range all {
		if !s.known[each.ID] {
			s.known[each.ID], fresh = true, append(fresh, each)
		}
	}
	s.listed = all
	return fresh, err
}

// Tabs implements ui.Navigator. The user's other tabs are none of the task's business.
func (s *browser) Tabs(ctx context.Context) (tabs []ui.Tab, err error) {
	_, err = s.list(ctx)
	for _, each := range s.listed {
		if each.Current = each.ID == s.current.ID; s.tabByID(each.ID) != nil {
			tabs = append(tabs, each)
		}
	}
	return tabs, err
}

func (s *browser) tabByID(id string) *tab {
	if at := slices.IndexFunc(s.tabs, func(t *tab) bool { return t.ID == id }); at >= 0 {
		return s.tabs[at]
	}
	return nil
}

// SwitchTab implements ui.Navigator.
func (s *browser) SwitchTab(_ context.Context, id string) error {
	t := s.tabByID(id)
	if t == nil {
		return &ui.NotReady{Why: "the tab is gone"}
	}
	s.turnTo(t)
	return nil
}

func (s *browser) closeTab(ctx context.Context) error {
	if len(s.tabs) == 1 || (!s.current.Own && !s.current.followed) {
		return &ui.NotReady{Why: "this tab is the user's own, or the task's last, so it stays open"}
	}
	if err := s.ask(ctx, "close", args{}, nil); err != nil {
		return err
	}
	if err := s.leave(); !errors.Is(err, errMoved) {
		return err
	}
	return nil
}

// leave goes from a tab that is gone to the one before it.
func (s *browser) leave() error {
	if len(s.tabs) == 1 {
		return &ui.Lost{Why: "the tab was closed"}
	}
	s.tabs = slices.DeleteFunc(s.tabs, func(t *tab) bool { return t == s.current })
	s.turnTo(s.tabs[len(s.tabs)-1])
	return errMoved
}

// openingTime is how long after a click a new tab is taken for its doing.
const openingTime = time.Second

// followOpened turns to a tab, in scope, that the last action opened. The
// host does not say who opened a tab, so it is never closed unasked.
func (s *Surface) followOpened(ctx context.Context) error {
	if !s.mayHaveOpened || s.link.Over() {
		return nil
	}
	s.mayHaveOpened = time.Since(s.actedAt) < openingTime
	fresh, err := s.list(ctx)
	for _, each := range fresh {
		if each.URL == "" || each.URL == "about:blank" {
			delete(s.known, each.ID) // it has yet to say where it is going
		} else if err == nil && s.allows(each.URL) {
			err = s.take(ctx, Wish{ID: each.ID})
			s.current.followed = err == nil
		}
	}
	return err
}

type dialog struct{ Type, Message string }

// meet answers the dialog that the step announced, closes an alert, and reports any other.
func (s *Surface) meet(ctx context.Context, d dialog) error {
	answer := s.answer
	switch {
	case d.Type == "alert":
		s.notes, answer = append(s.notes, "closed an alert: "+strconv.Quote(d.Message)), &contract.Dialog{}
	case answer == nil:
		return &ui.DialogOpen{Kind: d.Type, Text: d.Message}
	default:
		s.answer = nil // one announcement answers one dialog
	}
	return s.Answer(ctx, *answer)
}

// Answer implements ui.Dialogs.
func (s *Surface) Answer(ctx context.Context, answer contract.Dialog) error {
	s.actedAt = time.Now()
	return s.ask(ctx, "answer", args{"accept": answer.Accept, "text": answer.Text}, nil)
}
