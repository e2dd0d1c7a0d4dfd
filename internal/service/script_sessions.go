package service

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/script"
	"github.com/errand-gui/errand/internal/surface/chrome"
)

// holdSession keeps the service from retiring under a REPL, and then closes the REPL's private session.
func (s scripts) holdSession(ctx context.Context, name string) {
	<-ctx.Done()
	if api.IsPrivateSession(name) && !s.life.over() {
		s.dropSession(name)
	}
}

// dropSession closes a private session, once no stopped task needs its page.
func (s scripts) dropSession(name string) {
	n, err := s.sessions.take(s.life.ctx, name, api.Options{}, housekeeping(name))
	if err != nil {
		return
	}
	defer s.sessions.release(n)
	if j, _ := s.jobs.find(n.owner); j != nil && !j.task.Snapshot().Status.Final() {
		time.AfterFunc(time.Minute, func() { s.dropSession(name) })
		return
	}
	s.sessions.drop(name)
	n.close()
}

func (s scripts) saveForScript(ctx context.Context, name string) error {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	if n, err := s.sessions.take(ctx, name, api.Options{}, housekeeping(name)); err == nil { // a task that has the session saves it itself
		defer s.sessions.release(n)
		return n.save(ctx, chrome.OpenPages)
	}
	return nil
}

// housekeeping is the cap under which a script's session is saved or closed, which shows it nothing.
func housekeeping(name string) policy.Cap {
	return policy.Cap{Agent: true, Config: policy.Config{Sessions: []string{name}}}
}

// A place is somewhere that a script can work.
type place struct {
	Session string `json:"session,omitempty"`
	Task    string `json:"task,omitempty"`
	Goal    string `json:"goal,omitempty"`
	URL     string `json:"url,omitempty"`
	Title   string `json:"title,omitempty"`
	// Used is when it was last used.
	Used time.Time `json:"used"`
}

// places lists the named sessions that are open and the stopped tasks, the latest first.
func (s scripts) places(limits policy.Cap) []place {
	list := []place{}
	for key, used := range s.sessions.lastUsed() {
		if name, browser, _ := strings.Cut(key, " "); browser == "" && !api.IsPrivateSession(name) && s.sessions.check(name, api.Options{}, limits) == nil {
			list = append(list, place{Session: name, Used: used.UTC()})
		}
	}
	for _, j := range s.jobs.kept() {
		if page := j.task.Snapshot().Page; page != nil && s.mayReach(j.job, limits) == nil {
			list = append(list, place{Task: j.task.ID, Goal: j.task.Goal(), URL: page.URL, Title: page.Title, Used: j.since.UTC()})
		}
	}
	slices.SortFunc(list, func(a, b place) int { return b.Used.Compare(a.Used) })
	return list
}

// A window says whether a session is in one, or why it cannot be.
type window struct {
	Shown  bool   `json:"shown"`
	Cannot string `json:"cannot,omitempty"`
}

// visibility shows or hides a session's window. A session without one is moved to a browser that has windows.
func (s scripts) visibility(ctx context.Context, request api.ScriptCall) (w window, err error) {
	var wish struct{ Shown *bool }
	if request.Script.Args != nil {
		if err := json.Unmarshal(request.Script.Args, &wish); err != nil {
			return w, err
		}
	}
	ctx, cancel := context.WithTimeout(ctx, launchTime)
	defer cancel()
	err = s.onStage(ctx, request, func(stage script.Stage, n *named) error {
		w.Shown = stage.Page.Browser().Visible()
		_, noWindows := chrome.FindVisible(request.Caller.Getenv)
		switch {
		case wish.Shown == nil || (!w.Shown && !*wish.Shown):
			return nil
		case w.Shown:
			return script.ShowWindow(ctx, stage, *wish.Shown)
		case noWindows != nil:
			w.Cannot = noWindows.Error()
			return nil //nolint:nilerr // the script is told, and goes on
		case stage.Task != nil:
			return errors.New("a stopped task's page cannot be moved to a window; run the task with headed")
		}
		w.Shown = true
		return script.Move(ctx, stage, func() (*chrome.Session, error) {
			if err := n.page.Save(ctx, n.state, chrome.EveryOrigin); err != nil {
				return nil, err
			}
			err := s.showForScript(ctx, n, request.Caller, true)
			return n.page, err
		})
	})
	return w, err
}
