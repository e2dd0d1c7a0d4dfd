package service

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/engine"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/surface/desktop"
	"github.com/errand-gui/errand/internal/ui"
)

// witnessProgram enters the window that a recording starts in, after launching its program if need be.
func (s *Service) witnessProgram(ctx context.Context, request api.Request) (_ ui.Witness, leave func(), err error) {
	s.mu.Lock()
	err = s.begin()
	s.mu.Unlock()
	if err != nil {
		return nil, nil, err
	}
	session, windows, err := s.visitDesktop(ctx, request.Caller)
	if err != nil {
		s.work.Done()
		return nil, nil, err
	}
	leave = func() { session.Close(); s.work.Done() }
	place := request.Contract.Desktop
	fits := engine.WindowsCalled(windows, *place)
	switch {
	case place.Launch != nil:
		fits, err = s.launchFor(ctx, session, request)
	case len(fits) == 0:
		err = fmt.Errorf("no window has %q in its title; there are %s", place.Window, s.maskSecrets(engine.WindowList(windows)))
	case len(fits) > 1:
		err = fmt.Errorf("%q fits %d windows: %s; give more of the title", place.Window, len(fits), s.maskSecrets(engine.WindowList(fits)))
	}
	if err == nil {
		err = session.Enter(ctx, fits[0])
	}
	if refusal := (*ui.NotReady)(nil); errors.As(err, &refusal) {
		err = errors.New(refusal.Why)
	}
	if err != nil {
		leave()
		return nil, nil, err
	}
	return session.Witness(), leave, nil
}

// launchFor starts a program as a replay will: from the contract's folder.
func (s *Service) launchFor(ctx context.Context, session *desktop.Session, request api.Request) ([]ui.Window, error) {
	argv, dir := request.Contract.Desktop.Launch, filepath.Dir(request.Record.Path)
	limits, err := s.capFor(request.Caller)
	if err != nil {
		return nil, err
	}
	path, err := policy.FindProgram(argv[0], dir, limits.Path)
	if err == nil {
		err = limits.CheckProgram(path, true)
	}
	if err == nil {
		err = session.Launch(ctx, ui.Command{Path: path, Args: argv, Dir: dir, Withheld: limits.Keys})
	}
	ctx, cancel := context.WithTimeout(ctx, launchTime)
	defer cancel()
	for ; err == nil && ctx.Err() == nil; session.Wait(ctx) {
		var window *ui.Window
		if window, err = session.Launched(ctx); window != nil {
			return []ui.Window{*window}, err
		}
	}
	if err == nil {
		err = fmt.Errorf("%s showed no new window within %s; if it used one that was open, record that with --window", argv[0], launchTime)
	}
	return nil, err
}
