package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/outline"
	"github.com/errand-gui/errand/internal/policy"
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

// reachDesktop refuses, before anything is done, a task that will need a desktop and has none.
func (s *runner) reachDesktop(ctx context.Context, c *contract.Contract, caller api.Caller) (*desktop.Session, error) {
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
func (s *runner) deskOpener(j *job, env []string) drive.OpenDesk {
	return func(ctx context.Context, place string) (_ ui.Desk, kind drive.Continuity, err error) {
		if j.desk != nil && !j.desk.Alive() {
			j.closeDesk()
		}
		if j.desk == nil {
			if j.desk, err = s.desks.Open(ctx, env); err != nil {
				return nil, drive.Lost, err
			}
			if kind = drive.Revived; !j.desk.Revive(ctx, place) {
				kind = drive.Lost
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

// A desktopVisit only looks. Windows are those that the user's cap allows.
type desktopVisit struct {
	*desktop.Session
	limits          policy.Cap
	windows, hidden []ui.Window
}

func (s visits) visitDesktop(ctx context.Context, caller api.Caller) (v desktopVisit, err error) {
	if v.limits, err = s.capFor(caller); err != nil {
		return v, err
	}
	if v.Session, err = s.desks.Open(ctx, caller.Env); err != nil {
		return v, err
	}
	windows, err := v.Windows(ctx)
	if err != nil {
		v.Close()
	}
	for _, w := range windows {
		if v.limits.CheckProgram(w.Program, false) == nil {
			v.windows = append(v.windows, w)
		} else if w.Program != "" {
			v.hidden = append(v.hidden, w)
		}
	}
	return v, err
}

func (s visits) windows(ctx context.Context, request api.Look) ([]ui.Window, error) {
	session, err := s.visitDesktop(ctx, request.Caller)
	if err != nil {
		return nil, err
	}
	session.Close()
	windows := session.windows
	for i := range windows {
		windows[i].Title = s.jobs.mask(windows[i].Title)
	}
	return windows, nil
}

// windowCalled returns the one window that has the text in its title.
func (s visits) windowCalled(text string, v desktopVisit) (ui.Window, error) {
	windows := v.windows
	switch fits := match.Windows(windows, contract.Place{Window: text}); len(fits) {
	case 0:
		if hidden := match.Windows(v.hidden, contract.Place{Window: text}); len(hidden) > 0 {
			return ui.Window{}, v.limits.CheckProgram(hidden[0].Program, false)
		}
		return ui.Window{}, fmt.Errorf("no window has %q in its title; there are %s", text, s.jobs.mask(outline.Windows(windows)))
	case 1:
		return fits[0], nil
	default:
		return ui.Window{}, fmt.Errorf("%q fits %d windows: %s; give more of the title", text, len(fits), s.jobs.mask(outline.Windows(fits)))
	}
}

func (s visits) observeWindow(ctx context.Context, request api.Look) (api.Outline, error) {
	if request.URL != "" || request.Session != "" {
		return api.Outline{}, errors.New("give a window to observe, or a page, and not both")
	}
	ctx, cancel := context.WithTimeout(ctx, loadTime)
	defer cancel()
	session, err := s.visitDesktop(ctx, request.Caller)
	if err != nil {
		return api.Outline{}, err
	}
	defer session.Close()
	window, err := s.windowCalled(request.Window, session)
	if err == nil {
		err = session.Enter(ctx, window)
	}
	if refusal := (*ui.NotReady)(nil); errors.As(err, &refusal) {
		return api.Outline{}, errors.New(refusal.Why)
	}
	var snap *ui.Snapshot
	for ; err == nil; session.Wait(ctx) {
		if snap, err = session.Observe(ctx, ui.Query{Controls: true}); err != nil || !snap.Busy.Own() {
			break
		}
	}
	if err != nil {
		return api.Outline{}, err
	}
	page := api.Outline{URL: snap.URL, Title: outline.Clip(s.jobs.mask(snap.Title), 100)}
	page.Lines, page.LeftOut = outline.Writer{Mask: s.jobs.mask}.Page(snap, cmp.Or(request.Tokens, defaultOutlineTokens), request.Find)
	page.Picture = pictureFor(ctx, request, drive.Photographer{Surface: session, Secrets: s.jobs.allSecrets()})
	for _, note := range session.Notes() {
		page.LeftOut = cmp.Or(page.LeftOut, note)
	}
	return page, nil
}
