package service

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/engine"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/model"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/surface/chrome"
	"github.com/errand-gui/errand/internal/surface/desktop"
	"github.com/errand-gui/errand/internal/ui"
)

// mostKept bounds the pages of stopped tasks, each of which holds a browser process.
const mostKept = 100

// A job is a task in memory: one that runs, or whose page and secrets are kept.
type job struct {
	task *engine.Task
	// page is its own, unless it is in a named session.
	page    *chrome.Session
	desk    *desktop.Session
	setting setting

	// The rest is guarded by Service.mu.
	turn    *turn // nil unless the task runs, or is being tidied up after or looked at
	expiry  *time.Timer
	stopped time.Time
}

// A turn is one run of a task, from a call to the next stop.
type turn struct {
	// result is set before ended is closed; tidied is closed when the task can be used again.
	result        api.Result
	ended, tidied chan struct{}
	cancel        context.CancelCauseFunc
	watchers      map[chan api.Event]bool
	pausing       bool
}

func newTurn() *turn {
	return &turn{ended: make(chan struct{}), tidied: make(chan struct{}), watchers: map[chan api.Event]bool{}, cancel: func(error) {}}
}

// A setting is what a call brings to a run.
type setting struct {
	recipe recipe
	models *model.Models
	// env leads to the caller's desktop.
	env    []string
	lane   *lane
	link   string
	pixels func(ui.Surface) (engine.Pixels, error)
}

// settingFor checks, before anything is changed, that a run can have its browser and its models.
func (s *Service) settingFor(options api.Options, caller api.Caller) (set setting, err error) {
	set.lane, set.link, set.pixels = s.laneOf(options.Lane), options.Link, pixelsFor(caller)
	if set.recipe, err = s.browsers.recipeFor(options, caller); err != nil {
		return set, err
	}
	set.models, err = s.modelsFor(options, caller)
	return set, err
}

func (s *Service) modelsFor(options api.Options, caller api.Caller) (*model.Models, error) {
	return s.models.Open(options.Chooser, func(name string) string {
		value, _ := s.keys.Lookup(name, caller.Getenv)
		return value
	})
}

// start runs the job on a goroutine of its own. The lock must be held, and s.begin have succeeded.
func (s *Service) start(j *job, set setting) {
	if j.expiry != nil {
		j.expiry.Stop()
	}
	ctx, cancel := context.WithCancelCause(s.ctx)
	t := newTurn()
	t.cancel, j.turn, j.setting, s.jobs[j.task.ID] = cancel, t, set, j
	j.task.Begin()
	clear := set.lane.enter(ctx, j.task, t)
	go func() {
		defer s.work.Done()
		defer cancel(nil)
		var session *named
		t.result = j.task.Run(ctx, engine.Stage{
			Open: func(ctx context.Context) (_ ui.Surface, _ engine.Page, err error) {
				j.restDesk()
				if plan := j.task.Plan(); plan.Contract.Session != "" && session == nil {
					if session, err = s.take(ctx, plan.Contract.Session, plan.Options); err != nil {
						return nil, 0, err
					}
				}
				return s.surfaceFor(ctx, j, session, set.recipe)
			},
			Desk:     s.deskOpener(j, set.env),
			Strategy: strategyFor(j.task, set.models),
			Pixels:   set.pixels,
			Picker:   set.models.Picker,
			Models:   len(set.models.Configured) > 0,
			Clear:    clear,
			Show:     func(event api.Event) { s.broadcast(t, event) },
			Milestone: func(ctx context.Context) {
				if session != nil {
					_ = session.save(ctx, chrome.Cookies) // it is saved again, in full, when the task stops
				}
			},
		})
		if session != nil {
			_ = session.save(ctx, min(session.depthAfter(j.task), chrome.OpenPages)) // tidy reports a failure
		}
		close(t.ended)
		s.tidy(j, t, session, set.recipe)
	}()
}

func (s *Service) broadcast(t *turn, event api.Event) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for watcher := range t.watchers {
		select {
		case watcher <- event:
		default: // a caller that does not read must not hold the task up
		}
	}
}

// surfaceFor returns the job's page, and how it relates to the one that the task last had.
func (s *Service) surfaceFor(ctx context.Context, j *job, session *named, r recipe) (ui.Surface, engine.Page, error) {
	if j.task.Plan().Options.CDP == api.HostBrowser {
		return s.hostedPage(ctx, j.task, j.setting.link)
	}
	if l := j.setting.lane; l != nil {
		return s.lanePage(ctx, l, j.task, r)
	}
	kind := engine.Lost
	open := func(ctx context.Context) (page *chrome.Session, err error) {
		page, kind, err = s.openPage(ctx, j.task, r)
		return page, err
	}
	// A page that stopped answering is still there, and of no use.
	broken := j.task.PageBroken()
	if session == nil {
		if j.page != nil && j.page.Alive() && !broken {
			return j.page, engine.Kept, nil
		}
		if j.page != nil {
			j.page.Close(j.task.Unresolved())
		}
		var err error
		if j.page, err = open(ctx); err != nil {
			return nil, kind, err
		}
		return j.page, kind, nil
	}
	if err := session.show(ctx, j.task.Plan().Options.Headed, open); err != nil {
		return nil, kind, err
	}
	if session.owner == j.task.ID {
		kind = engine.Kept
	}
	session.owner = j.task.ID
	session.secrets.Include(j.task.Secrets())
	j.task.Secrets().Include(&session.secrets)
	return session.page, kind, nil
}

// openPage opens a new page, or in a person's browser takes the tab that the task had or is given.
func (s *Service) openPage(ctx context.Context, task *engine.Task, r recipe) (*chrome.Session, engine.Page, error) {
	plan := task.Plan()
	given := plan.Options.Tab != "" || plan.Contract.Browser.Tab != "" || (plan.Contract.Start == "" && plan.Contract.Desktop == nil)
	if plan.Options.CDP == "" || (!given && task.Tab() == "") {
		page, err := s.browsers.open(ctx, r)
		return page, engine.Lost, err
	}
	browser, err := s.browsers.get(ctx, r)
	if err != nil {
		return nil, engine.Lost, err
	}
	ctx, cancel := context.WithTimeout(ctx, launchTime)
	defer cancel()
	if task.Started() {
		if page, err := browser.Claim(ctx, func(id, _, _ string) bool { return id == task.Tab() }); err == nil && !task.PageBroken() {
			return page, engine.Revived, nil
		} else if err == nil {
			page.Close(true)
		}
		page, err := browser.Open(ctx)
		return page, engine.Lost, err
	}
	if plan.Options.Tab == "" && plan.Contract.Browser.Tab != "" {
		return namedTab(ctx, browser, plan.Contract)
	}
	page, err := browser.Claim(ctx, tabFitting(plan.Options.Tab, plan.Contract.Scope.Origins))
	return page, engine.Kept, err
}

func tabFitting(text string, origins []string) func(id, url, title string) bool {
	return func(id, url, title string) bool {
		if text != "" {
			return id == text || strings.Contains(url, text) || match.Contains(title, text)
		}
		return strings.HasPrefix(url, "http") && (origins == nil || policy.Covered(origins, url))
	}
}

// tidy does what need not keep the caller waiting: the picture, the session's file, closing the page.
func (s *Service) tidy(j *job, t *turn, session *named, r recipe) {
	if j.setting.lane != nil {
		s.tidyLane(j, t)
		return
	}
	result := t.result
	if s.ctx.Err() == nil && !j.task.PageBroken() {
		j.task.Photograph(s.ctx, labelText(result.Step))
	}
	if session != nil {
		if err := session.save(s.ctx, session.depthAfter(j.task)); err != nil {
			j.task.Note("the session was not saved in full: " + err.Error())
		}
		if j.task.PageBroken() {
			session.close()
		} else if result.Status.Final() {
			session.giveBack(s.ctx)
		}
		s.release(session)
	}
	if j.page != nil && (result.Status.Final() || j.task.PageBroken()) {
		j.page.Close(j.task.Unresolved())
		j.page = nil
	}
	if j.restDesk(); result.Status.Final() {
		j.closeDesk()
	}
	s.rest(j)
	if options := j.task.Plan().Options; !options.Headed && options.CDP == "" && session == nil && s.ctx.Err() == nil {
		s.browsers.prepare(s.ctx, r)
	}
}

// rest ends the job's turn, and keeps the job for a while if it can go on.
func (s *Service) rest(j *job) {
	s.mu.Lock()
	defer s.mu.Unlock()
	close(j.turn.tidied)
	j.turn, j.stopped = nil, time.Now()
	s.idle.Reset(idleTime)
	if j.expiry != nil {
		j.expiry.Stop()
	}
	if j.task.Snapshot().Status.Final() {
		delete(s.jobs, j.task.ID)
		return
	}
	j.expiry = time.AfterFunc(keepTime, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if time.Since(j.stopped) >= keepTime {
			s.forget(j)
		}
	})
	var kept []*job
	for _, other := range s.jobs {
		if other.turn == nil {
			kept = append(kept, other)
		}
	}
	if len(kept) > mostKept {
		s.forget(slices.MinFunc(kept, func(a, b *job) int { return a.stopped.Compare(b.stopped) }))
	}
}

// forget lets go of a stopped task's page and secrets; the journal still has it. The lock must be held.
func (s *Service) forget(j *job) {
	if j.turn != nil || s.jobs[j.task.ID] != j {
		return
	}
	delete(s.jobs, j.task.ID)
	if j.expiry != nil {
		j.expiry.Stop()
	}
	j.closeDesk()
	if j.page != nil {
		go j.page.Close(j.task.Unresolved())
	}
}
