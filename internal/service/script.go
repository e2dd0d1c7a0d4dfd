package service

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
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

// script answers one call of the REPL's browser API.
func (s *Service) script(ctx context.Context, request api.Request) (api.Reply, error) {
	if request.Script == nil {
		return api.Reply{}, errors.New("the call has no operation")
	}
	s.mu.Lock()
	err := s.begin()
	s.mu.Unlock()
	if err != nil {
		return api.Reply{}, err
	}
	defer s.work.Done()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.ctx, cancel)()
	if request.Script.Task == "" && request.Script.Op != api.ScriptPlaces {
		if err := contract.CheckSession(request.Session); err != nil {
			return api.Reply{}, err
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
		value = s.places()
	case api.ScriptVisibility:
		value, err = s.visibility(ctx, request)
	default:
		raw, err := s.tryUntilDone(ctx, request)
		return api.Reply{Value: raw}, err
	}
	if err != nil || value == nil {
		return api.Reply{}, err
	}
	raw, err := json.Marshal(value)
	return api.Reply{Value: raw}, err
}

// tryUntilDone has the page only during each try, so that a script's other calls get in between.
func (s *Service) tryUntilDone(ctx context.Context, request api.Request) (json.RawMessage, error) {
	limit := time.Duration(request.Script.TimeoutMS) * time.Millisecond
	var deadline time.Time
	for {
		var value json.RawMessage
		err := s.onStage(ctx, request, func(stage script.Stage, _ *named) (err error) {
			if deadline.IsZero() { // starting a browser takes none of the call's time
				deadline = time.Now().Add(limit)
			}
			trying, cancel := context.WithTimeout(ctx, max(time.Until(deadline), scriptGrace))
			defer cancel()
			value, err = script.Attempt(trying, stage, *request.Script)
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
func (s *Service) onStage(ctx context.Context, request api.Request, work func(script.Stage, *named) error) (err error) {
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
		s.mu.Lock()
		j := s.jobs[id]
		s.mu.Unlock()
		if j == nil {
			return fmt.Errorf("task %s has no page any more: it has ended, or there is no such task; browser.user.openTabs() lists those that have one", id)
		}
		if name, options = j.task.Plan().Contract.Session, j.task.Plan().Options; name == "" {
			return s.onOwnPage(ctx, id, stage, work)
		}
	}

	waiting, cancel := context.WithTimeout(ctx, max(time.Duration(request.Script.TimeoutMS)*time.Millisecond, launchTime))
	defer cancel()
	n, err := s.take(waiting, name, options)
	if err != nil {
		return fmt.Errorf("a task is using the session %s; wait for it, or pause it", name)
	}
	defer s.release(n)
	if request.Script.Task == "" {
		err = s.showForScript(ctx, n, request.Caller, false)
	} else if n.owner != request.Script.Task || n.page == nil {
		err = fmt.Errorf("the session %s no longer shows the page of task %s", name, request.Script.Task)
	}
	if err != nil {
		return err
	}
	stage.Page, stage.Secrets = n.page, &n.secrets
	if j, resumed := s.borrow(n.owner); resumed {
		return fmt.Errorf("task %s is running; wait for it, or pause it", n.owner)
	} else if j != nil {
		defer s.rest(j)
		stage.Task = j.task
	}
	return work(stage, n)
}

// onOwnPage is onStage for a task that is in no session.
func (s *Service) onOwnPage(ctx context.Context, id string, stage script.Stage, work func(script.Stage, *named) error) error {
	j, err := s.settled(ctx, id)
	if err != nil {
		return err
	}
	page, isPage := any(j.page).(*chrome.Session)
	switch {
	case j.turn != nil:
		err = fmt.Errorf("task %s is running; wait for it, or pause it", id)
	case s.jobs[id] != j || !isPage || page == nil:
		err = fmt.Errorf("task %s has no page that a script can use", id)
	default:
		j.lend()
	}
	s.mu.Unlock()
	if err != nil {
		return err
	}
	defer s.rest(j)
	stage.Page, stage.Secrets, stage.Task = page, j.task.Secrets(), j.task
	return work(stage, nil)
}

// borrow takes the turn of a stopped task whose session's turn the caller has. It returns nil for any other task.
func (s *Service) borrow(id string) (_ *job, resumed bool) {
	for {
		s.mu.Lock()
		j := s.jobs[id]
		if j == nil || j.task.Snapshot().Status.Final() || j.task.Snapshot().Status == api.Running {
			s.mu.Unlock()
			return nil, j != nil && !j.task.Snapshot().Status.Final()
		}
		t := j.turn
		if t == nil {
			j.lend()
			s.mu.Unlock()
			return j, false
		}
		s.mu.Unlock()
		<-t.tidied // it has given up the session, so it is about to rest
	}
}

// lend gives a stopped job a turn in which it does not run. The lock must be held; rest ends the turn.
func (j *job) lend() {
	j.turn = newTurn()
	j.turn.result = j.task.Snapshot()
	close(j.turn.ended)
}

// showForScript gives a session a page, if it has none, or with headed one in a window.
func (s *Service) showForScript(ctx context.Context, n *named, caller api.Caller, headed bool) error {
	if n.page != nil && n.page.Alive() && !headed {
		return nil
	}
	r, err := s.browsers.recipeFor(api.Options{Headed: headed}, caller)
	if err != nil {
		return err
	}
	return n.show(ctx, headed, func(ctx context.Context) (*chrome.Session, error) { return s.browsers.open(ctx, r) })
}

func (s *Service) maskForScript(request api.Request) (string, error) {
	var text string
	if err := json.Unmarshal(request.Script.Args, &text); err != nil {
		return "", err
	}
	secrets := &policy.Secrets{}
	s.mu.Lock()
	if j := s.jobs[request.Script.Task]; j != nil {
		secrets = j.task.Secrets()
	} else if n := s.sessions[sessionKey(request.Session, api.Options{})]; n != nil {
		secrets = &n.secrets
	}
	s.mu.Unlock()
	return secrets.Mask(text), nil
}
