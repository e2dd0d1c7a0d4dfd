package service

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/engine"
	"github.com/errand-gui/errand/internal/evidence"
	"github.com/errand-gui/errand/internal/model"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/surface/chrome"
	"github.com/errand-gui/errand/internal/ui"
)

// A runner gives a task its page, its models and its strategy, runs it, and tidies up after it.
type runner struct {
	*parts
	lanes *lanes
	hosts *hosts
}

// A setting is what a call brings to a run.
type setting struct {
	recipe recipe
	models *model.Models
	// env leads to the caller's desktop.
	env      []string
	evidence *evidence.File
	limits   policy.Cap
	lane     *lane
	link     string
	pixels   func(ui.Surface) (drive.Pixels, error)
}

// settingFor checks, before anything is changed, that a run can have its browser, its models and its evidence.
func (s *runner) settingFor(task *engine.Task, options api.Options, caller api.Caller) (set setting, err error) {
	set = setting{env: caller.Env, lane: s.lanes.find(options.Lane), link: options.Link, pixels: pixelsFor(caller)}
	if set.limits, err = s.capFor(caller); err != nil {
		return set, err
	}
	set.limits.Agent = set.limits.Agent || task.Plan().Agent
	if options.Lane != "" && set.lane == nil {
		return set, api.ErrNoLane
	}
	if set.recipe, err = s.browsers.recipeFor(options, caller); err != nil {
		if !task.OnDesktop() {
			return set, err
		}
		missing := err // it matters only if the task goes to a page
		set.recipe.start = func(context.Context) (*chrome.Browser, error) { return nil, missing }
	}
	if set.evidence, err = evidenceFor(options.Replay); err != nil {
		return set, err
	}
	set.models, err = s.modelsFor(options, caller)
	return set, err
}

func (s *parts) modelsFor(options api.Options, caller api.Caller) (*model.Models, error) {
	return s.models.Open(options.Chooser, func(name string) string {
		value, _ := s.keys.Lookup(name, caller.Getenv)
		return value
	})
}

// start runs a job, whose lease the run takes over. It calls end when all is tidy.
func (s *runner) start(j *job, set setting, end func()) watcher {
	ctx, cancel := context.WithCancelCause(s.life.ctx)
	r := &run{task: j.task, cancel: cancel, inLane: set.lane != nil, ended: make(chan struct{}), watchers: map[chan api.Event]bool{}}
	first := r.watch()
	j.setting, j.keep = set, set.lane == nil
	j.task.Begin()
	s.jobs.lend(j, r)
	go func() {
		defer end()
		defer cancel(nil)
		var shared sharedPage
		result := j.task.Run(ctx, engine.Setup{
			Open: func(ctx context.Context) (ui.Surface, drive.Continuity, error) {
				j.restDesk()
				return s.surfaceFor(ctx, j, &shared)
			},
			Desk:     s.deskOpener(j, set.env),
			Strategy: strategyFor(j.task, set),
			Pixels:   set.pixels,
			Picker:   set.models.Picker,
			Models:   len(set.models.Configured) > 0,
			Clear:    set.lane.clearance(ctx, r),
			Show:     r.broadcast,
			Milestone: func(ctx context.Context) {
				if shared.session != nil {
					_ = shared.session.save(ctx, chrome.Cookies) // it is saved again, in full, when the task stops
				}
			},
		})
		if session := shared.session; session != nil {
			_ = session.save(ctx, min(session.depthAfter(j.task), chrome.OpenPages)) // tidy reports a failure
		}
		r.end(result)
		s.tidy(j, result, shared)
	}()
	return first
}

// A sharedPage is the session or the lane whose lease a run has taken, if any.
type sharedPage struct {
	session *named
	lane    *lane
}

// surfaceFor returns the job's page, and how it relates to the one that the task last had.
func (s *runner) surfaceFor(ctx context.Context, j *job, shared *sharedPage) (_ ui.Surface, kind drive.Continuity, err error) {
	plan, set := j.task.Plan(), j.setting
	if plan.Options.CDP == api.HostBrowser {
		return s.hosts.pageFor(ctx, j.task, set.link)
	}
	if set.lane != nil {
		if shared.lane == nil {
			if err := set.lane.lease.take(ctx); err != nil {
				return nil, drive.Lost, err
			}
			shared.lane = set.lane
		}
		return s.lanes.pageFor(ctx, set.lane, j.task, set.recipe)
	}
	kind = drive.Lost
	open := func(ctx context.Context) (page *chrome.Session, err error) {
		page, kind, err = s.browsers.pageFor(ctx, j.task, set.recipe)
		return page, err
	}
	if plan.Contract.Session == "" {
		// A page that stopped answering is still there, and of no use.
		if j.page != nil && j.page.Alive() && !j.task.PageBroken() {
			return j.page, drive.Kept, nil
		}
		j.closePage()
		if j.page, err = open(ctx); err != nil {
			return nil, kind, err
		}
		return j.page, kind, nil
	}
	if shared.session == nil {
		if shared.session, err = s.sessions.take(ctx, plan.Contract.Session, plan.Options, set.limits); err != nil {
			return nil, kind, err
		}
		if !set.limits.Agent {
			shared.session.agents.Store(false)
		}
	}
	session := shared.session
	if err := session.show(ctx, plan.Options.Headed, open); err != nil {
		return nil, kind, err
	}
	if session.owner == j.task.ID {
		kind = drive.Kept
	} else if plan.Contract.Start != "" && !session.borrowed {
		session.page.HandOver()
	}
	if kind != drive.Kept && len(j.task.Secrets().Forms()) > 0 {
		session.signedIn = time.Now()
		_ = session.save(ctx, chrome.Cookies) // a batch may ask before the last save, which reports a failure
	}
	session.owner = j.task.ID
	session.secrets.Include(j.task.Secrets())
	j.task.Secrets().Include(&session.secrets)
	return session.page, kind, nil
}

// tidy does what need not keep the caller waiting: the picture, the session's file, closing the page.
func (s *runner) tidy(j *job, result api.Result, shared sharedPage) {
	ctx, set, options, broken := s.life.ctx, j.setting, j.task.Plan().Options, j.task.PageBroken()
	// Nobody will ask about a row that completed.
	if ctx.Err() == nil && !broken && (set.lane == nil || result.Status != api.Completed) {
		j.task.Photograph(ctx, labelText(result.Step))
	}
	if set.lane != nil && broken {
		set.lane.end()
	}
	if shared.lane != nil {
		shared.lane.lease.release()
	}
	if session := shared.session; session != nil {
		if err := session.save(ctx, session.depthAfter(j.task)); err != nil {
			j.task.Note("the session was not saved in full: " + err.Error())
		}
		if broken {
			session.close()
		} else if result.Status.Final() {
			session.giveBack(ctx)
		}
		s.sessions.release(session)
	}
	if broken {
		j.closePage()
	}
	j.restDesk()
	if j.page != nil && !result.Status.Final() {
		j.weight.Store(j.page.Park(ctx))
	}
	s.jobs.release(j)
	if !options.Headed && options.CDP == "" && shared.session == nil && set.lane == nil && ctx.Err() == nil {
		s.browsers.prepare(ctx, set.recipe)
	}
}

func labelText(label any) string {
	if label == nil {
		return ""
	}
	return strings.TrimSpace(fmt.Sprint(label))
}
