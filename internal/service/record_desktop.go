package service

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/surface/desktop"
	"github.com/errand-gui/errand/internal/ui"
)

// witnessProgram enters the window that a recording starts in, after launching its program if need be.
func (s *recordings) witnessProgram(ctx context.Context, request api.Recording) (_ ui.Witness, leave func(), err error) {
	session, err := s.visitDesktop(ctx, request.Caller)
	if err != nil {
		return nil, nil, err
	}
	var window ui.Window
	if place := request.Contract.Desktop; place.Launch != nil {
		window, err = s.launchFor(ctx, session.Session, request)
	} else {
		window, err = s.windowCalled(place.Window, session)
	}
	if err == nil {
		err = session.Enter(ctx, window)
	}
	if refusal := (*ui.NotReady)(nil); errors.As(err, &refusal) {
		err = errors.New(refusal.Why)
	}
	if err != nil {
		session.Close()
		return nil, nil, err
	}
	return session.Witness(), session.Close, nil
}

// launchFor starts a program as a replay will: from the contract's folder.
func (s *recordings) launchFor(ctx context.Context, session *desktop.Session, request api.Recording) (ui.Window, error) {
	argv, dir := request.Contract.Desktop.Launch, filepath.Dir(request.Path)
	limits, err := s.capFor(request.Caller)
	if err != nil {
		return ui.Window{}, err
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
			return *window, err
		}
	}
	if err == nil {
		err = fmt.Errorf("%s showed no new window within %s; if it used one that was open, record that with --window", argv[0], launchTime)
	}
	return ui.Window{}, err
}
