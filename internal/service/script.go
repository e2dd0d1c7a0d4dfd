package service

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/machine"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/script"
	"github.com/errand-gui/errand/internal/surface/chrome"
)

const (
	// scriptGrace is how long a page has to answer a try made just before a call's deadline.
	scriptGrace = 2 * time.Second
	// A waiting call tries again when the page changes, but no sooner than scriptPace and no later than scriptTick.
	scriptPace, scriptTick = 10 * time.Millisecond, 100 * time.Millisecond
)

// scripts answers the calls of the REPL's browser API.
type scripts struct{ *parts }

func (s scripts) call(ctx context.Context, request api.ScriptCall) (json.RawMessage, error) {
	ctx, end, err := s.life.begin(ctx)
	if err != nil {
		return nil, err
	}
	defer end()
	if request.Script.Task == "" && request.Script.Op != api.ScriptPlaces {
		if err := contract.CheckSession(request.Session); err != nil {
			return nil, err
		}
	}

	var value any
	switch request.Script.Op {
	case api.ScriptHold:
		s.holdSession(ctx, request.Session)
	case api.ScriptMask:
		value, err = s.maskForScript(request)
	case api.ScriptSave:
		err = s.saveForScript(ctx, request.Session)
	case api.ScriptPlaces:
		var limits policy.Cap
		limits, err = s.capFor(request.Caller)
		value = s.places(limits)
	case api.ScriptVisibility:
		value, err = s.visibility(ctx, request)
	default:
		return s.tryUntilDone(ctx, request)
	}
	if err != nil || value == nil {
		return nil, err
	}
	return json.Marshal(value)
}

// tryUntilDone has the page only during each try, so that a script's other calls get in between.
func (s scripts) tryUntilDone(ctx context.Context, request api.ScriptCall) (json.RawMessage, error) {
	limit := time.Duration(request.Script.TimeoutMS) * time.Millisecond
	var deadline time.Time
	for {
		var value json.RawMessage
		err := s.onStage(ctx, request, func(stage script.Stage, _ *named) (err error) {
			if deadline.IsZero() { // starting a browser takes none of the call's time
				deadline = time.Now().Add(limit)
			}
			trying, cancel := context.WithTimeout(ctx, max(time.Until(deadline), machine.Stretch(scriptGrace)))
			defer cancel()
			value, err = script.Attempt(trying, stage, request.Script)
			return err
		})
		waiting, again := errors.AsType[*script.NotYet](err)
		switch {
		case !again:
			return value, err
		case !time.Now().Before(deadline):
			return nil, fmt.Errorf("%s%s", api.ScriptTimeout, waiting.Why)
		}
		time.Sleep(scriptPace)
		select {
		case <-waiting.Changed:
		case <-time.After(min(scriptTick, time.Until(deadline))):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// onStage runs work with the page that a call names, and with its session if it is in one.
func (s scripts) onStage(ctx context.Context, request api.ScriptCall, work func(script.Stage, *named) error) (err error) {
	defer func() { // a fault in one script's call must not take the tasks down
		if fault := recover(); fault != nil {
			err = fmt.Errorf("a fault in errand itself: %v", fault)
		}
	}()
	limits, err := s.capFor(request.Caller)
	if err != nil {
		return err
	}
	stage, name, options := script.Stage{Cap: limits}, request.Session, api.Options{}
	if id := request.Script.Task; id != "" {
		j, _ := s.jobs.find(id)
		if j == nil {
			return fmt.Errorf("task %s has no page any more: it has ended, or there is no such task; browser.user.openTabs() lists those that have one", id)
		}
		if err := s.mayReach(j, limits); err != nil {
			return err
		}
		if name, options = j.task.Plan().Contract.Session, j.task.Plan().Options; name == "" {
			return s.onOwnPage(ctx, id, stage, work)
		}
	}

	waiting, cancel := context.WithTimeout(ctx, max(time.Duration(request.Script.TimeoutMS)*time.Millisecond, launchTime))
	defer cancel()
	n, err := s.sessions.take(waiting, name, options, limits)
	if errors.As(err, new(*policy.Denial)) {
		return err
	} else if err != nil {
		return fmt.Errorf("a task is using the session %s; wait for it, or pause it", name)
	}
	defer s.sessions.release(n)
	if request.Script.Task == "" {
		err = s.showForScript(ctx, n, request.Caller, false)
	} else if n.owner != request.Script.Task || n.page == nil {
		err = fmt.Errorf("the session %s no longer shows the page of task %s", name, request.Script.Task)
	}
	if err != nil {
		return err
	}
	stage.Page, stage.Secrets = n.page, &n.secrets
	if j, _ := s.jobs.find(n.owner); j != nil {
		j, err := s.borrow(waiting, n.owner)
		if err != nil {
			return err
		}
		defer s.jobs.release(j)
		if !j.task.Snapshot().Status.Final() {
			stage.Task = j.task
		}
	}
	return work(stage, n)
}

// onOwnPage is onStage for a task that is in no session.
func (s scripts) onOwnPage(ctx context.Context, id string, stage script.Stage, work func(script.Stage, *named) error) error {
	j, err := s.borrow(ctx, id)
	if err != nil {
		return err
	}
	defer s.jobs.release(j)
	if j.page == nil {
		return fmt.Errorf("task %s has no page that a script can use", id)
	}
	stage.Page, stage.Secrets, stage.Task = j.page, j.task.Secrets(), j.task
	return work(stage, nil)
}

// borrow takes the lease on a stopped task. It does not wait for one that runs, which may itself wait for the script's session.
func (s scripts) borrow(ctx context.Context, id string) (*job, error) {
	running := fmt.Errorf("task %s is running; wait for it, or pause it", id)
	if _, r := s.jobs.find(id); r != nil && r.task.Snapshot().Status == api.Running {
		return nil, running
	}
	j, r, err := s.jobs.take(ctx, id)
	if r != nil {
		return nil, running
	}
	return j, err
}

// showForScript gives a session a page, if it has none, or with headed one in a window.
func (s scripts) showForScript(ctx context.Context, n *named, caller api.Caller, headed bool) error {
	if n.page != nil && n.page.Alive() && !headed {
		return nil
	}
	r, err := s.browsers.recipeFor(api.Options{Headed: headed}, caller)
	if err != nil {
		return err
	}
	return n.show(ctx, headed, func(ctx context.Context) (*chrome.Session, error) { return s.browsers.open(ctx, r) })
}

func (s scripts) maskForScript(request api.ScriptCall) (string, error) {
	var text string
	if err := json.Unmarshal(request.Script.Args, &text); err != nil {
		return "", err
	}
	secrets := s.sessions.secretsOf(request.Session)
	if j, _ := s.jobs.find(request.Script.Task); j != nil {
		secrets = j.task.Secrets()
	}
	return secrets.Mask(text), nil
}
