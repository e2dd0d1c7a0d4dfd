package mcp

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/errand-gui/errand/internal/api"
)

// A flight is a run or a resume whose end the agent has not been told. It keeps
// its connection open between calls, since hanging up pauses the task.
type flight struct {
	hangUp context.CancelFunc
	// news holds progress for whichever call waits; what does not fit is dropped.
	news chan string
	// id is set before accepted is closed, and result and err before landed is.
	accepted, landed chan struct{}
	id               string
	result           api.Result
	err              error
}

// tasks is what flights need of the service.
type tasks interface {
	Follow(context.Context, api.Work, func(api.Progress)) (api.Result, error)
	Status(ctx context.Context, id string) (api.Result, error)
}

// flights follows tasks for longer than a host lets one call last.
type flights struct {
	// life ends with the server, not with a call.
	life  context.Context
	tasks tasks

	mu     sync.Mutex
	byTask map[string]*flight
}

func newFlights(life context.Context, tasks tasks) *flights {
	return &flights{life: life, tasks: tasks, byTask: map[string]*flight{}}
}

func isPoll(request api.Work) bool {
	resume, ok := request.(api.Resume)
	return ok && resume.Repair.Plain() && len(resume.Inputs) == 0
}

func closed(c chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

// follow sends a run or a resume, and returns its result, or after wait the
// task as it stands. Cancelling ctx pauses the task.
func (fs *flights) follow(ctx context.Context, request api.Work, wait time.Duration, tell func(string)) (api.Result, error) {
	f, err := fs.board(request)
	if err != nil {
		return api.Result{}, err
	}
	timer := time.NewTimer(wait)
	defer timer.Stop()
	var due chan struct{}
	for {
		select {
		case message := <-f.news:
			tell(message)
		case <-timer.C:
			due = f.accepted // until then there is no id to give, and a refusal may come
		case <-due:
			if due = nil; closed(f.landed) {
				continue
			}
			result, err := fs.tasks.Status(ctx, f.id)
			if err == nil && result.Status == api.Running {
				result.Message = "call resume_task with only task_id to wait"
				return result, nil
			}
			if err != nil && ctx.Err() == nil {
				return result, fmt.Errorf("task %s was started, so do not run it again: %w", f.id, err)
			}
			// It is stopping, or has not yet left its last stop.
			timer.Reset(recheck)
		case <-f.landed:
			fs.forget(f)
			if errors.Is(f.err, context.Canceled) && closed(f.accepted) {
				return fs.tasks.Status(ctx, f.id) // another call hung up
			}
			return f.result, f.err
		case <-ctx.Done():
			if !closed(f.landed) {
				f.hangUp()
				<-f.landed
				fs.forget(f)
			}
			return api.Result{}, ctx.Err()
		}
	}
}

const recheck = 100 * time.Millisecond

// board returns the flight to wait on. A poll joins the task's own, even one
// that has landed: sending it on would resume a stop that the agent never saw.
func (fs *flights) board(request api.Work) (*flight, error) {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	switch f := fs.byTask[request.Task()]; {
	case f == nil:
	case isPoll(request):
		return f, nil
	case !closed(f.landed):
		return nil, fmt.Errorf("task %s is still running, so there is nothing to repair; wait with only task_id", request.Task())
	}
	ctx, hangUp := context.WithCancel(fs.life)
	f := &flight{hangUp: hangUp, news: make(chan string, 16), accepted: make(chan struct{}), landed: make(chan struct{})}
	if request.Task() != "" {
		fs.byTask[request.Task()] = f
	}
	if isPoll(request) {
		f.id = request.Task()
		close(f.accepted)
	}
	go fs.fly(ctx, f, request)
	return f, nil
}

func (fs *flights) fly(ctx context.Context, f *flight, request api.Work) {
	defer close(f.landed)
	defer f.hangUp()
	watch := func(reply api.Progress) {
		if !closed(f.accepted) {
			if f.id = request.Task(); f.id == "" {
				f.id = reply.TaskID
				fs.mu.Lock()
				fs.byTask[f.id] = f
				fs.mu.Unlock()
			}
			close(f.accepted)
			f.announce("task " + f.id)
		}
		if event := reply.Event; event != nil && event.Kind == api.EventStep {
			f.announce(event.Step + ": " + event.Text)
		}
	}
	f.result, f.err = fs.tasks.Follow(ctx, request, watch)
}

func (f *flight) announce(message string) {
	select {
	case f.news <- message:
	default:
	}
}

func (fs *flights) forget(f *flight) {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	for id, other := range fs.byTask {
		if other == f {
			delete(fs.byTask, id)
		}
	}
}

// told notes that the agent has seen the task's stop by another way, so that its next resume is meant.
func (fs *flights) told(id string) {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	delete(fs.byTask, id)
}

// has reports whether a task's next stop is still to be delivered.
func (fs *flights) has(id string) bool {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	return fs.byTask[id] != nil
}
