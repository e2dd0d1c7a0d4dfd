package service

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/engine"
	"github.com/errand-gui/errand/internal/journal"
	"github.com/errand-gui/errand/internal/plan"
	"github.com/errand-gui/errand/internal/policy"
)

// tasks answers the calls about tasks.
type tasks struct{ runner }

func (s *tasks) run(ctx context.Context, request api.Run, tell api.Tell) (api.Result, error) {
	c := request.Contract
	if c == nil || len(c.Success) == 0 {
		return api.Result{}, errors.New("the call has no contract")
	}
	if err := s.lanes.check(ctx, request.Options.Lane); err != nil {
		return api.Result{}, err
	}
	if request.Options.Lane != "" && c.Key != "" {
		if earlier, stands, err := s.earlierRow(ctx, c.Key); err != nil || stands {
			return earlier, err
		}
	}
	task, set, err := s.newTask(request)
	if err != nil {
		return api.Result{}, err
	}
	desk, err := s.reachDesktop(ctx, c, request.Caller)
	if err != nil {
		return api.Result{}, err
	}
	defer func() { closeUnused(desk) }()
	_, end, err := s.life.begin(ctx)
	if err != nil {
		return api.Result{}, err
	}
	j, first, err := s.jobs.admit(task.Row(), task)
	if j != nil {
		j.desk, desk = desk, nil
		return s.start(j, set, end).follow(ctx, tell)
	}
	if end(); err == nil {
		err = s.mayAsk(first, request.Caller)
	}
	if err != nil {
		return api.Result{}, err
	}
	return s.join(ctx, first, tell)
}

func (s *tasks) newTask(request api.Run) (_ *engine.Task, set setting, _ error) {
	c := request.Contract
	if c.Browser.Attach && request.Options.CDP == "" {
		request.Options.CDP = "auto"
	}
	limits, err := s.capFor(request.Caller)
	if err == nil {
		err = s.checkReach(&request.Options, c.Session, limits)
	}
	if err != nil {
		return nil, set, err
	}
	if request.Options.Link != "" {
		request.Options.CDP = api.HostBrowser
	}
	if c.Start == "" && c.Desktop == nil && c.Session == "" && request.Options.CDP == "" && c.Scope.Origins == nil {
		return nil, set, errors.New("the contract has no page to begin on; give it a start, or a session that has one")
	}
	_, missing := os.Stat(request.Options.Replay.Evidence)
	request.Options.Replay.HadEvidence = missing == nil
	task, err := engine.New(newID(), request, limits, s.journal)
	if err == nil {
		set, err = s.settingFor(task, request.Options, request.Caller)
	}
	return task, set, err
}

// newID is short, as a model reads and writes it.
func newID() string {
	sum := sha256.Sum256([]byte(rand.Text()))
	return fmt.Sprintf("t%x", sum[:5])
}

// join returns a task's result, once it has stopped.
func (s *tasks) join(ctx context.Context, id string, tell api.Tell) (api.Result, error) {
	j, running, err := s.jobs.take(ctx, id)
	switch {
	case err != nil:
		return api.Result{}, err
	case running != nil:
		return running.watch().follow(ctx, tell)
	}
	defer s.jobs.release(j)
	return j.task.Snapshot(), nil
}

func (s *tasks) resume(ctx context.Context, request api.Resume, tell api.Tell) (api.Result, error) {
	limits, err := s.capFor(request.Caller)
	if err == nil {
		err = cmp.Or(s.lanes.check(ctx, request.Options.Lane), s.mayAsk(request.TaskID, request.Caller))
	}
	if err != nil {
		return api.Result{}, err
	}
	for {
		j, running, err := s.jobs.take(ctx, request.TaskID)
		if err != nil {
			return api.Result{}, err
		}
		if running == nil {
			started, err := s.amend(j, request, limits)
			if started != nil {
				return started.follow(ctx, tell)
			}
			defer s.jobs.release(j)
			return j.task.Snapshot(), err
		}
		// Only one caller's repair is applied; another that finds the task running waits for it.
		result, err := running.watch().follow(ctx, tell)
		if err == nil && result.Reason == api.CallerGone {
			continue
		}
		if !request.Repair.Plain() {
			result.Notes = append([]string{"the task was already running, so this call's repair was not applied"}, result.Notes...)
		}
		return result, err
	}
}

// amend applies a repair, and starts the job if it can go on.
func (s *tasks) amend(j *job, request api.Resume, limits policy.Cap) (started *watcher, _ error) {
	if j.task.Snapshot().Status.Final() {
		return nil, nil
	}
	options := j.task.Plan().Options
	if options.Lane != "" && request.Options.Lane == "" {
		return nil, errRowOfBatch
	}
	if options.CDP == api.HostBrowser && request.Options.Link == "" {
		return nil, errHosted
	}
	if options.Lane, options.Link = request.Options.Lane, ""; options.CDP == api.HostBrowser {
		options.Link = request.Options.Link
	}
	if err := s.checkReach(new(options), j.task.Plan().Contract.Session, limits); err != nil {
		return nil, err
	}
	if request.Options.Chooser != "" {
		options.Chooser = request.Options.Chooser
	}
	set, err := s.settingFor(j.task, options, request.Caller)
	// A page that is kept needs no browser to be found, and no display.
	if err != nil && (j.page == nil || !j.page.Alive() || request.Options.Chooser != "") {
		return nil, err
	} else if err != nil {
		set = j.setting
	}
	_, end, err := s.life.begin(context.Background())
	if err != nil {
		return nil, err
	}
	if goOn, err := j.task.Amend(request, limits); err != nil || !goOn {
		end()
		return nil, err
	}
	return new(s.start(j, set, end)), nil
}

func (s *tasks) pause(ctx context.Context, task api.Task) (api.Result, error) {
	j, err := s.halt(ctx, task.ID, func(r *run) { r.pause(api.Requested) })
	if err != nil {
		return api.Result{}, err
	}
	defer s.jobs.release(j)
	return j.task.Snapshot(), nil
}

func (s *tasks) cancel(ctx context.Context, task api.Task) (api.Result, error) {
	if err := s.mayAsk(task.ID, task.Caller); err != nil {
		return api.Result{}, err
	}
	j, err := s.halt(ctx, task.ID, (*run).abort)
	if err != nil {
		return api.Result{}, err
	}
	defer s.jobs.release(j)
	if result := j.task.Snapshot(); result.Status.Final() {
		return result, nil
	}
	return j.task.Cancel(), nil
}

// halt takes the lease on a task. It does something to each run that is in the way, and waits for that run to end.
func (s *tasks) halt(ctx context.Context, id string, do func(*run)) (*job, error) {
	for _, running := s.jobs.find(id); ; {
		if running != nil {
			do(running)
			select {
			case <-running.ended:
			case <-ctx.Done():
				return nil, ctx.Err()
			}
		}
		j, next, err := s.jobs.take(ctx, id)
		if running = next; running == nil {
			return j, err
		}
	}
}

func (s *tasks) status(_ context.Context, named api.Task) (api.Result, error) {
	if err := s.mayAsk(named.ID, named.Caller); err != nil {
		return api.Result{}, err
	}
	task, err := s.jobs.peek(named.ID)
	if err != nil {
		return api.Result{}, err
	}
	return task.Snapshot(), nil
}

func (s *tasks) forget(_ context.Context, request api.Forget) (int64, error) {
	return s.journal.ForgetOrigin(request.Origin)
}

const mostListed = 50

func (s *tasks) latest(_ context.Context, request api.Listing) (list []api.Listed, _ error) {
	rows, err := s.journal.Latest(mostListed)
	for _, row := range rows {
		task, err := s.jobs.peek(row.ID)
		if err != nil {
			return nil, err
		}
		if s.mayAsk(row.ID, request.Caller) == nil {
			list = append(list, api.Listed{Result: task.Snapshot(), Goal: task.Goal()})
		}
	}
	return list, err
}

func (s *tasks) timeline(ctx context.Context, task api.Task) (timeline api.Timeline, _ error) {
	if err := s.mayAsk(task.ID, task.Caller); err != nil {
		return timeline, err
	}
	// A task that has just stopped may still be having its picture taken.
	j, running, err := s.jobs.take(ctx, task.ID)
	switch {
	case err != nil:
		return timeline, err
	case running != nil:
		timeline.Result = running.task.Snapshot()
	default:
		timeline.Result = j.task.Snapshot()
		s.jobs.release(j)
	}
	row, err := s.journal.Task(task.ID)
	if err != nil {
		return timeline, err
	}
	entries, err := s.journal.Entries(task.ID)
	var given plan.Given
	if err == nil {
		err = json.Unmarshal(row.Plan, &given)
	}
	timeline.Contract, timeline.Created = given.Contract, row.Created
	for _, entry := range entries {
		event := api.Event{}
		err = errors.Join(err, json.Unmarshal(entry.Event, &event))
		event.At, event.Picture = entry.At, entry.Picture
		timeline.Events = append(timeline.Events, event)
	}
	return timeline, err
}

// row says what became of a lane's task, once it has stopped.
func (s *tasks) row(ctx context.Context, task api.Task) (api.Row, error) {
	j, err := s.halt(ctx, task.ID, func(*run) {})
	if err != nil {
		return api.Row{}, err
	}
	defer s.jobs.release(j)
	row := api.Row{Result: j.task.Snapshot(), Sent: j.task.Cleared()}
	for name, input := range j.task.Plan().Contract.Inputs {
		if input.Secret {
			row.Secret = append(row.Secret, name)
		}
	}
	return row, nil
}

// earlierRow returns the result of the task that a row's key stands for. If that one has sent nothing, it frees the key.
func (s *tasks) earlierRow(ctx context.Context, key string) (_ api.Result, stands bool, _ error) {
	earlier, err := s.journal.TaskByKey(key)
	if errors.Is(err, journal.ErrNoTask) {
		return api.Result{}, false, nil
	} else if err != nil {
		return api.Result{}, false, err
	}
	row, err := s.row(ctx, api.Task{ID: earlier.ID})
	if err != nil || row.Sent || row.Result.Status == api.Completed {
		return row.Result, true, err
	}
	return api.Result{}, false, s.journal.ReleaseKey(earlier.ID)
}

// cancelAll is Ctrl+Alt+F12. Its first key has already paused the task on the
// desktop, which `stop` alone would leave for its caller to resume.
func (s *tasks) cancelAll() {
	all := s.jobs.all()
	for _, j := range all {
		if _, running := s.jobs.find(j.task.ID); running != nil {
			running.abort()
		}
	}
	ctx, cancel := context.WithTimeout(s.life.ctx, 10*time.Second)
	defer cancel()
	for _, j := range all {
		_, _ = s.cancel(ctx, api.Task{ID: j.task.ID}) // the service ends either way
	}
}
