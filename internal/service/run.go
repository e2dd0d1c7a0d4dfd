package service

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/engine"
	"github.com/errand-gui/errand/internal/journal"
	"github.com/errand-gui/errand/internal/model"
	"github.com/errand-gui/errand/internal/policy"
)

// capFor reads the user's config anew for each call, so that an edit needs no restart.
func (s *Service) capFor(caller api.Caller) (policy.Cap, error) {
	limits, err := caller.Cap(s.home)
	for _, variable := range model.Variables() {
		if variable.Key {
			limits.Keys = append(limits.Keys, variable.Name)
		}
	}
	return limits, err
}

// checkOptions applies the cap to where a task may run, and fills in the user's browser.
func checkOptions(options *api.Options, session string, limits policy.Cap) error {
	if options.Tab != "" && options.CDP == "" {
		options.CDP = "auto"
	}
	if options.CDP == "auto" && limits.CDP != "" {
		options.CDP = limits.CDP
	}
	if limits.Agent && options.CDP != "" && options.CDP != "auto" && options.CDP != limits.CDP {
		return limits.Deny("attaching to "+options.CDP, fmt.Sprintf("cdp: %q", options.CDP))
	}
	if session != "" {
		return contract.CheckSession(session)
	}
	return nil
}

func (s *Service) run(ctx context.Context, request api.Request, send func(api.Reply)) (api.Reply, error) {
	c := request.Contract
	if c == nil || len(c.Success) == 0 {
		return api.Reply{}, errors.New("the call has no contract")
	}
	if c.Browser.Attach && request.Options.CDP == "" {
		request.Options.CDP = "auto"
	}
	limits, err := s.capFor(request.Caller)
	if err == nil {
		err = checkOptions(&request.Options, c.Session, limits)
	}
	if err != nil {
		return api.Reply{}, err
	}
	if request.Options.Link != "" {
		request.Options.CDP = api.HostBrowser
	}
	if c.Start == "" && c.Desktop == nil && c.Session == "" && request.Options.CDP == "" && c.Scope.Origins == nil {
		return api.Reply{}, errors.New("the contract has no page to begin on; give it a start, or a session that has one")
	}
	task, err := engine.New(newID(), request, limits, s.journal)
	if err != nil {
		return api.Reply{}, err
	}
	set, err := s.taskSetting(task, request.Options, request.Caller)
	if err != nil {
		return api.Reply{}, err
	}
	desk, err := s.reachDesktop(ctx, c, request.Caller)
	if err != nil {
		return api.Reply{}, err
	}
	defer func() { closeUnused(desk) }()
	row := journal.Task{ID: task.ID, Key: c.Key, Plan: task.Stored()}
	if c.Key != "" {
		row.Digest = task.Digest()
	}

	s.mu.Lock()
	j, err := s.admit(row, task)
	if err != nil {
		s.mu.Unlock()
		return api.Reply{}, err
	}
	if j.task == task {
		j.desk, desk = desk, nil
		s.start(j, set)
	}
	return s.follow(ctx, j, j.turn, send)
}

// admit records a new task, or returns the one that its key already stands for. The lock must be held.
func (s *Service) admit(row journal.Task, task *engine.Task) (*job, error) {
	if row.Key != "" {
		switch first, err := s.journal.TaskByKey(row.Key); {
		case err == nil && first.Digest != row.Digest:
			return nil, fmt.Errorf("the key %q was used by task %s, with another contract or other inputs; choose another key, or see `errand status %s`", row.Key, first.ID, first.ID)
		case err == nil:
			return s.jobOf(first.ID)
		case !errors.Is(err, journal.ErrNoTask):
			return nil, err
		}
	}
	if err := s.begin(); err != nil {
		return nil, err
	}
	if err := s.journal.Create(row); err != nil {
		s.work.Done()
		return nil, err
	}
	return &job{task: task}, nil
}

// newID is short, as a model reads and writes it.
func newID() string {
	sum := sha256.Sum256([]byte(rand.Text()))
	return fmt.Sprintf("t%x", sum[:5])
}

// jobOf returns the job in memory, or one made from the journal. The lock must be held.
func (s *Service) jobOf(id string) (*job, error) {
	if j := s.jobs[id]; j != nil {
		return j, nil
	}
	row, err := s.journal.Task(id)
	if errors.Is(err, journal.ErrNoTask) {
		return nil, fmt.Errorf("there is no task %q in %s; `errand status` lists them", id, s.home)
	} else if err != nil {
		return nil, err
	}
	task, err := engine.Load(row, s.journal)
	return &job{task: task}, err
}

// follow passes a turn's events on until it ends. When its last caller goes
// away, the task pauses. It is called with the lock held, and releases it.
func (s *Service) follow(ctx context.Context, j *job, t *turn, send func(api.Reply)) (api.Reply, error) {
	if t == nil {
		s.mu.Unlock()
		result := j.task.Snapshot()
		return api.Reply{Result: &result}, nil
	}
	events := make(chan api.Event, 512)
	t.watchers[events] = true
	s.mu.Unlock()
	send(api.Reply{TaskID: j.task.ID})
	for {
		select {
		case event := <-events:
			send(api.Reply{Event: &event})
		case <-t.ended:
			for len(events) > 0 {
				event := <-events
				send(api.Reply{Event: &event})
			}
			result := t.result
			return api.Reply{Result: &result}, nil
		case <-ctx.Done():
			s.mu.Lock()
			defer s.mu.Unlock()
			if delete(t.watchers, events); len(t.watchers) == 0 && j.turn == t && !t.pausing && !j.seenThrough() {
				t.pausing = true
				j.task.Pause(api.CallerGone)
			}
			return api.Reply{}, ctx.Err()
		}
	}
}

// settled returns a task's job once it is not between a stop and its tidying,
// nor about to pause. It returns with the lock held, unless it fails.
func (s *Service) settled(ctx context.Context, id string) (*job, error) {
	for {
		s.mu.Lock()
		j, err := s.jobOf(id)
		if err != nil {
			s.mu.Unlock()
			return nil, err
		}
		t := j.turn
		if t == nil || (!t.pausing && j.task.Snapshot().Status == api.Running) {
			return j, nil
		}
		s.mu.Unlock()
		select {
		case <-t.tidied:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (s *Service) resume(ctx context.Context, request api.Request, send func(api.Reply)) (api.Reply, error) {
	limits, err := s.capFor(request.Caller)
	if err != nil {
		return api.Reply{}, err
	}
	for {
		j, err := s.settled(ctx, request.TaskID)
		if err != nil {
			return api.Reply{}, err
		}
		// Only one caller's repair is applied; another that finds the task running waits for it.
		joined := j.turn != nil
		if !joined {
			if err := s.amend(j, request, limits); err != nil {
				s.mu.Unlock()
				return api.Reply{}, err
			}
		}
		reply, err := s.follow(ctx, j, j.turn, send)
		if err == nil && joined && reply.Result.Reason == api.CallerGone {
			continue
		}
		if err == nil && joined && !request.Repair.Plain() {
			reply.Result.Notes = append([]string{"the task was already running, so this call's repair was not applied"}, reply.Result.Notes...)
		}
		return reply, err
	}
}

// amend applies a repair, and starts the job if it can go on. The lock must be held.
func (s *Service) amend(j *job, request api.Request, limits policy.Cap) error {
	if j.task.Snapshot().Status.Final() {
		return nil
	}
	options := j.task.Plan().Options
	if options.Lane != "" && request.Options.Lane == "" {
		return errRowOfBatch
	}
	if options.CDP == api.HostBrowser && request.Options.Link == "" {
		return errHosted
	}
	options.Lane, options.Link = request.Options.Lane, request.Options.Link
	if request.Options.Chooser != "" {
		options.Chooser = request.Options.Chooser
	}
	set, err := s.taskSetting(j.task, options, request.Caller)
	// A page that is kept needs no browser to be found, and no display.
	if err != nil && (j.page == nil || !j.page.Alive() || request.Options.Chooser != "") {
		return err
	} else if err != nil {
		set = j.setting
	}
	if err := s.begin(); err != nil {
		return err
	}
	run, err := j.task.Amend(request, limits)
	if err != nil || !run {
		s.work.Done()
		return err
	}
	s.start(j, set)
	return nil
}

// interrupt is pause and cancel.
func (s *Service) interrupt(ctx context.Context, request api.Request) (api.Reply, error) {
	s.mu.Lock()
	if j := s.jobs[request.TaskID]; j != nil && j.turn != nil {
		if j.turn.pausing = true; request.Call == api.CallCancel {
			j.turn.cancel(engine.ErrCancelled)
		} else {
			j.task.Pause(api.Requested)
		}
	}
	s.mu.Unlock()
	j, err := s.settled(ctx, request.TaskID)
	if err != nil {
		return api.Reply{}, err
	}
	if j.turn != nil { // another caller has resumed it meanwhile
		s.mu.Unlock()
		return s.interrupt(ctx, request)
	}
	defer s.mu.Unlock()
	result := j.task.Snapshot()
	if request.Call == api.CallCancel && !result.Status.Final() {
		result = j.task.Cancel()
		s.forget(j)
	}
	return api.Reply{Result: &result}, nil
}

const mostListed = 50

func (s *Service) status(id string) (api.Reply, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if id != "" {
		j, err := s.jobOf(id)
		if err != nil {
			return api.Reply{}, err
		}
		result := j.task.Snapshot()
		return api.Reply{Result: &result}, nil
	}
	rows, err := s.journal.Latest(mostListed)
	if err != nil {
		return api.Reply{}, err
	}
	reply := api.Reply{Results: []api.Result{}}
	for _, row := range rows {
		j, err := s.jobOf(row.ID)
		if err != nil {
			return api.Reply{}, err
		}
		reply.Results = append(reply.Results, j.task.Snapshot())
		reply.Goals = append(reply.Goals, j.task.Goal())
	}
	return reply, nil
}

func (s *Service) timeline(ctx context.Context, id string) (api.Reply, error) {
	j, err := s.settled(ctx, id)
	if err != nil {
		return api.Reply{}, err
	}
	s.mu.Unlock()
	row, err := s.journal.Task(id)
	if err != nil {
		return api.Reply{}, err
	}
	entries, err := s.journal.Entries(id)
	var plan engine.Plan
	if err == nil {
		err = json.Unmarshal(row.Plan, &plan)
	}
	timeline := &api.Timeline{Contract: plan.Contract, Created: row.Created, Result: j.task.Snapshot()}
	for _, entry := range entries {
		event := api.Event{}
		err = errors.Join(err, json.Unmarshal(entry.Event, &event))
		event.At, event.Picture = entry.At, entry.Picture
		timeline.Events = append(timeline.Events, event)
	}
	return api.Reply{Timeline: timeline}, err
}

func labelText(label any) string {
	if label == nil {
		return ""
	}
	return strings.TrimSpace(fmt.Sprint(label))
}
