package service

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/engine"
	"github.com/errand-gui/errand/internal/journal"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/surface/chrome"
	"github.com/errand-gui/errand/internal/surface/desktop"
)

const (
	// keepTime is how long a stopped task's page, and a named session's tabs, are kept.
	keepTime = 30 * time.Minute
	// mostKept bounds the stopped tasks in memory.
	mostKept = 100
	// mostPageBytes bounds the memory of their pages.
	mostPageBytes = 640 << 20
)

// A job is a task in memory: one that runs, or whose page and secrets are kept.
type job struct {
	task  *engine.Task
	lease lease

	// These belong to whoever has the lease. The page is the task's own, and nil in a session or a lane.
	page    *chrome.Session
	desk    *desktop.Session
	setting setting
	// keep is set while the job is worth more than the journal's record of it.
	keep bool
	// weight is about the memory that its page took when it stopped. Anyone may read it.
	weight atomic.Int64

	// The rest is guarded by jobs.mu.
	run *run // from its start until it has been tidied up after
	// begun is closed, and replaced, when a run starts.
	begun   chan struct{}
	stopped time.Time
	expiry  *time.Timer
}

func newJob(task *engine.Task) *job {
	return &job{task: task, lease: newLease(), begun: make(chan struct{})}
}

// jobs has one job for each task that is in use or kept.
type jobs struct {
	home    string
	journal *journal.Journal

	mu   sync.Mutex
	byID map[string]*job
	// secrets has a digest of the secret inputs of each task with a key that this service began. The journal has none.
	secrets map[string][32]byte
}

// admit records a new task, and returns its job with the lease taken. If its key already stands for a task, it returns that one's id.
func (js *jobs) admit(row journal.Task, task *engine.Task) (_ *job, first string, _ error) {
	js.mu.Lock()
	defer js.mu.Unlock()
	if row.Key != "" {
		secrets, known := js.secrets[row.Key]
		switch first, err := js.journal.TaskByKey(row.Key); {
		case err == nil && (first.Digest != row.Digest || (known && secrets != task.SecretsDigest())):
			return nil, "", fmt.Errorf("the key %q was used by task %s, with another contract or other inputs; choose another key, or see `errand status %s`", row.Key, first.ID, first.ID)
		case err == nil:
			return nil, first.ID, nil
		case !errors.Is(err, journal.ErrNoTask):
			return nil, "", err
		}
		if js.secrets == nil {
			js.secrets = map[string][32]byte{}
		}
		js.secrets[row.Key] = task.SecretsDigest()
	}
	if err := js.journal.Create(row); err != nil {
		return nil, "", err
	}
	j := newJob(task)
	j.lease.takeIfFree()
	js.byID[task.ID] = j
	return j, "", nil
}

// find returns the job in memory, or nil, and its run if it has one.
func (js *jobs) find(id string) (*job, *run) {
	js.mu.Lock()
	defer js.mu.Unlock()
	if j := js.byID[id]; j != nil {
		return j, j.run
	}
	return nil, nil
}

// peek returns a task to ask about, whoever is using it.
func (js *jobs) peek(id string) (*engine.Task, error) {
	js.mu.Lock()
	defer js.mu.Unlock()
	if j := js.byID[id]; j != nil {
		return j.task, nil
	}
	return js.load(id)
}

func (js *jobs) load(id string) (*engine.Task, error) {
	row, err := js.journal.Task(id)
	if errors.Is(err, journal.ErrNoTask) {
		return nil, fmt.Errorf("there is no task %q in %s; `errand status` lists them", id, js.home)
	} else if err != nil {
		return nil, err
	}
	return engine.Load(row, js.journal)
}

// take waits for the lease on a task that has stopped or is about to. For one that runs on, it returns the run instead.
func (js *jobs) take(ctx context.Context, id string) (*job, *run, error) {
	for {
		j, r, begun, taken, err := js.tryToTake(id)
		switch {
		case err != nil || taken:
			return j, nil, err
		case r != nil && r.goesOn():
			return nil, r, nil
		}
		select {
		case j.lease <- struct{}{}:
			if current, _ := js.find(id); current == j {
				return j, nil, nil
			}
			j.lease.release() // it was forgotten meanwhile
		case <-begun:
		case <-ctx.Done():
			return nil, nil, ctx.Err()
		}
	}
}

func (js *jobs) tryToTake(id string) (_ *job, _ *run, begun <-chan struct{}, taken bool, _ error) {
	js.mu.Lock()
	defer js.mu.Unlock()
	j := js.byID[id]
	if j == nil {
		task, err := js.load(id)
		if err != nil {
			return nil, nil, nil, false, err
		}
		j = newJob(task)
		js.byID[id] = j
	}
	return j, j.run, j.begun, j.lease.takeIfFree(), nil
}

// lend passes the lease on a job to a run.
func (js *jobs) lend(j *job, r *run) {
	js.mu.Lock()
	defer js.mu.Unlock()
	close(j.begun)
	j.run, j.begun = r, make(chan struct{})
}

// release gives the lease up. The job is kept for a while if it can go on; otherwise only the journal has it.
func (js *jobs) release(j *job) {
	keep := j.keep && !j.task.Snapshot().Status.Final()
	if !keep {
		j.closeDesk()
		j.closePage()
	}
	js.mu.Lock()
	if j.expiry != nil {
		j.expiry.Stop()
	}
	if j.run, j.stopped = nil, time.Now(); keep {
		j.expiry = time.AfterFunc(keepTime, func() { js.forget(j) })
	} else if js.byID[j.task.ID] == j {
		delete(js.byID, j.task.ID)
	}
	j.lease.release()
	js.mu.Unlock()
	if keep {
		js.trim()
	}
}

// trim closes the pages of the tasks that stopped longest ago, until the rest fit. Such a task goes on in a new page.
func (js *jobs) trim() {
	var total int64
	for i, j := range js.kept() {
		weight := j.weight.Load()
		if total += weight; i >= mostKept {
			js.forget(j.job)
		} else if i > 0 && weight > 0 && total > mostPageBytes && j.lease.takeIfFree() {
			j.closePage()
			j.lease.release()
		}
	}
}

// forget lets go of a stopped task's page and secrets, unless it is in use.
func (js *jobs) forget(j *job) {
	if j.lease.takeIfFree() {
		j.keep = false
		js.release(j)
	}
}

func (j *job) closePage() {
	if j.page != nil {
		j.page.Close(j.task.Unresolved())
		j.page = nil
		j.weight.Store(0)
	}
}

func (js *jobs) all() []*job {
	js.mu.Lock()
	defer js.mu.Unlock()
	return slices.Collect(maps.Values(js.byID))
}

// A keptJob has stopped, and can go on.
type keptJob struct {
	*job
	since time.Time
}

// kept lists them, the latest first.
func (js *jobs) kept() (list []keptJob) {
	js.mu.Lock()
	defer js.mu.Unlock()
	for _, j := range js.byID {
		switch status := j.task.Snapshot().Status; {
		case status == api.Running || status.Final():
		case j.run != nil: // it is still being tidied up after
			list = append(list, keptJob{j, time.Now()})
		case !j.stopped.IsZero():
			list = append(list, keptJob{j, j.stopped})
		}
	}
	slices.SortFunc(list, func(a, b keptJob) int { return b.since.Compare(a.since) })
	return list
}

// mask hides the secrets of every task in memory, as any of them may have typed one into a window.
func (js *jobs) mask(text string) string {
	for _, j := range js.all() {
		text = j.task.Secrets().Mask(text)
	}
	return text
}

// allSecrets are those that mask hides.
func (js *jobs) allSecrets() *policy.Secrets {
	all := &policy.Secrets{}
	for _, j := range js.all() {
		all.Include(j.task.Secrets())
	}
	return all
}
