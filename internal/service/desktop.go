package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/engine"
	"github.com/errand-gui/errand/internal/outline"
	"github.com/errand-gui/errand/internal/surface/chrome"
	"github.com/errand-gui/errand/internal/surface/desktop"
	"github.com/errand-gui/errand/internal/ui"
)

// CheckDesktop says why no desktop task can run for a caller, or else how many windows there are.
func CheckDesktop(ctx context.Context, caller api.Caller) (windows int, err error) {
	session, err := (&desktop.Desks{Connect: connectDesktop}).Open(ctx, caller.Env)
	if err != nil {
		return 0, err
	}
	defer session.Close()
	listed, err := session.Windows(ctx)
	return len(listed), err
}

// taskSetting is settingFor, for a task that may need the desktop, and no browser.
func (s *Service) taskSetting(task *engine.Task, options api.Options, caller api.Caller) (setting, error) {
	set, err := s.settingFor(options, caller)
	if task.OnDesktop() && set.recipe.start == nil {
		missing := err // it matters only if the task goes to a page
		set.recipe.start = func(context.Context) (*chrome.Browser, error) { return nil, missing }
		set.models, err = s.modelsFor(options, caller)
	}
	set.env = caller.Env
	return set, err
}

// reachDesktop refuses, before anything is done, a task that will need a desktop and has none.
func (s *Service) reachDesktop(ctx context.Context, c *contract.Contract, caller api.Caller) (*desktop.Session, error) {
	if !slices.ContainsFunc(c.Places(), func(p contract.Place) bool { return p.OnDesktop() }) {
		return nil, nil
	}
	return s.desks.Open(ctx, caller.Env)
}

func closeUnused(desk *desktop.Session) {
	if desk != nil {
		desk.Close()
	}
}

// deskOpener returns the job's way to the desktop.
func (s *Service) deskOpener(j *job, env []string) engine.OpenDesk {
	return func(ctx context.Context, place string) (_ ui.Desk, kind engine.Page, err error) {
		if j.desk != nil && !j.desk.Alive() {
			j.closeDesk()
		}
		if j.desk == nil {
			if j.desk, err = s.desks.Open(ctx, env); err != nil {
				return nil, engine.Lost, err
			}
			if kind = engine.Revived; !j.desk.Revive(ctx, place) {
				kind = engine.Lost
				j.desk.Vacate()
			}
		}
		return j.desk, kind, j.desk.Begin(ctx)
	}
}

// restDesk lets other tasks, and the person, have the desktop.
func (j *job) restDesk() {
	if j.desk != nil {
		j.desk.Rest()
	}
}

func (j *job) closeDesk() {
	if j.desk != nil {
		j.desk.Close()
		j.desk = nil
	}
}

// emergencyStop is Ctrl+Alt+F12. Its first key has already paused the task on the
// desktop, which `stop` alone would leave for its caller to resume.
func (s *Service) emergencyStop() {
	s.mu.Lock()
	var ids []string
	for id := range s.jobs {
		ids = append(ids, id)
	}
	for _, j := range s.jobs {
		if j.turn != nil {
			j.turn.cancel(engine.ErrCancelled)
		}
	}
	s.mu.Unlock()
	ctx, cancel := context.WithTimeout(s.ctx, 10*time.Second)
	defer cancel()
	for _, id := range ids {
		_, _ = s.interrupt(ctx, api.Request{Call: api.CallCancel, TaskID: id}) // the service ends either way
	}
	s.beginClosing()
}

// visitDesktop opens a session that only looks, and lists the windows that the user's cap allows.
func (s *Service) visitDesktop(ctx context.Context, caller api.Caller) (*desktop.Session, []ui.Window, error) {
	limits, err := s.capFor(caller)
	if err != nil {
		return nil, nil, err
	}
	session, err := s.desks.Open(ctx, caller.Env)
	if err != nil {
		return nil, nil, err
	}
	windows, err := session.Windows(ctx)
	if err != nil {
		session.Close()
		return nil, nil, err
	}
	return session, slices.DeleteFunc(windows, func(w ui.Window) bool { return limits.CheckProgram(w.Program, false) != nil }), nil
}

func (s *Service) windows(ctx context.Context, request api.Request) (api.Reply, error) {
	session, windows, err := s.visitDesktop(ctx, request.Caller)
	if err != nil {
		return api.Reply{}, err
	}
	session.Close()
	for i := range windows {
		windows[i].Title = s.maskSecrets(windows[i].Title)
	}
	return api.Reply{Windows: windows}, nil
}

// maskSecrets hides those of every task in memory, as any of them may have typed one into a window.
func (s *Service) maskSecrets(text string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, j := range s.jobs {
		text = j.task.Secrets().Mask(text)
	}
	return text
}

func (s *Service) observeWindow(ctx context.Context, request api.Request) (api.Reply, error) {
	if request.URL != "" || request.Session != "" {
		return api.Reply{}, errors.New("give a window to observe, or a page, and not both")
	}
	ctx, cancel := context.WithTimeout(ctx, loadTime)
	defer cancel()
	session, windows, err := s.visitDesktop(ctx, request.Caller)
	if err != nil {
		return api.Reply{}, err
	}
	defer session.Close()
	fits := engine.WindowsCalled(windows, contract.Place{Window: request.Window})
	if len(fits) == 0 {
		return api.Reply{}, fmt.Errorf("no window has %q in its title; there are %s", request.Window, s.maskSecrets(engine.WindowList(windows)))
	} else if len(fits) > 1 {
		return api.Reply{}, fmt.Errorf("%q fits %d windows: %s; give more of the title", request.Window, len(fits), s.maskSecrets(engine.WindowList(fits)))
	}
	err = session.Enter(ctx, fits[0])
	if refusal := (*ui.NotReady)(nil); errors.As(err, &refusal) {
		return api.Reply{}, errors.New(refusal.Why)
	}
	var snap *ui.Snapshot
	for ; err == nil; session.Wait(ctx) {
		if snap, err = session.Observe(ctx, ui.Query{Controls: true}); err != nil || !snap.Busy.Own() {
			break
		}
	}
	if err != nil {
		return api.Reply{}, err
	}
	page := &api.Outline{URL: snap.URL, Title: outline.Clip(s.maskSecrets(snap.Title), 100)}
	page.Lines, page.LeftOut = outline.Writer{Mask: s.maskSecrets}.Page(snap, cmp.Or(request.Tokens, defaultOutlineTokens), request.Find)
	for _, note := range session.Notes() {
		page.LeftOut = cmp.Or(page.LeftOut, note)
	}
	return api.Reply{Outline: page}, nil
}
