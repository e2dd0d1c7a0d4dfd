package service

import (
	"context"
	"sync"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/engine"
)

// A run takes a task from a call to its next stop. Callers may watch it, pause it and cancel it.
type run struct {
	task   *engine.Task
	cancel context.CancelCauseFunc
	inLane bool
	// result is set before ended is closed.
	result api.Result
	ended  chan struct{}

	mu       sync.Mutex
	watchers map[chan api.Event]bool
	stopping bool
}

// goesOn reports whether the task runs, and has not been asked to stop.
func (r *run) goesOn() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return !r.stopping && r.task.Snapshot().Status == api.Running
}

func (r *run) pause(reason api.Reason) {
	r.mu.Lock()
	defer r.mu.Unlock()
	select {
	case <-r.ended: // the task may be on its next run
	default:
		r.stopping = true
		r.task.Pause(reason)
	}
}

func (r *run) abort() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.stopping = true
	r.cancel(engine.ErrCancelled)
}

func (r *run) end(result api.Result) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.result, r.stopping = result, true
	close(r.ended)
}

func (r *run) broadcast(event api.Event) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for watcher := range r.watchers {
		select {
		case watcher <- event:
		default: // a caller that does not read must not hold the task up
		}
	}
}

// A watcher is one caller of a run.
type watcher struct {
	run    *run
	events chan api.Event
}

func (r *run) watch() watcher {
	r.mu.Lock()
	defer r.mu.Unlock()
	w := watcher{r, make(chan api.Event, 512)}
	r.watchers[w.events] = true
	return w
}

// follow passes the run's events on until it ends.
func (w watcher) follow(ctx context.Context, tell api.Tell) (api.Result, error) {
	tell(api.Progress{TaskID: w.run.task.ID})
	for {
		select {
		case event := <-w.events:
			tell(api.Progress{Event: &event})
		case <-w.run.ended:
			for len(w.events) > 0 {
				tell(api.Progress{Event: new(<-w.events)})
			}
			return w.run.result, nil
		case <-ctx.Done():
			w.leave()
			return api.Result{}, ctx.Err()
		}
	}
}

// leave pauses the task if this was its last caller. A row that has begun to
// send goes on, as a pause would leave its outcome unknown.
func (w watcher) leave() {
	r := w.run
	seenThrough := r.inLane && r.task.Cleared()
	r.mu.Lock()
	defer r.mu.Unlock()
	if delete(r.watchers, w.events); len(r.watchers) == 0 && !r.stopping && !seenThrough {
		r.stopping = true
		r.task.Pause(api.CallerGone)
	}
}
