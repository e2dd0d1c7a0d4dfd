package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/script"
)

// observeTask outlines the page or the window that a stopped task is in.
func (s visits) observeTask(ctx context.Context, request api.Look) (page api.Outline, err error) {
	if request.URL != "" || request.Session != "" || request.Window != "" || request.Options != (api.Options{}) {
		return page, errors.New("give a task to observe, or another page or window, and not both")
	}
	ctx, cancel := context.WithTimeout(ctx, loadTime)
	defer cancel()
	limits, err := s.capFor(request.Caller)
	if err != nil {
		return page, err
	}
	gone := fmt.Errorf("task %s has no page any more: it has ended, or stopped long ago, or there is no such task", request.Task)
	j, _ := s.jobs.find(request.Task)
	if j == nil || j.task.Snapshot().Status.Final() {
		return page, gone
	}
	if err := s.mayReach(j, limits); err != nil {
		return page, err
	}
	look := func() (err error) {
		if page, err = j.task.Outline(ctx, limits, cmp.Or(request.Tokens, defaultOutlineTokens), request.Find); err == nil {
			page.Picture = pictureFor(ctx, request, j.task.Photographer())
		}
		return err
	}
	if !j.task.OnDesktop() {
		call := api.ScriptCall{Caller: request.Caller}
		call.Script.Task = request.Task
		err = scripts(s).onStage(ctx, call, func(script.Stage, *named) error { return look() })
		return page, err
	}
	if j, err = scripts(s).borrow(ctx, request.Task); err != nil {
		return page, err
	}
	defer s.jobs.release(j)
	if j.desk == nil || !j.desk.Alive() {
		return page, gone
	}
	err = look()
	return page, err
}
