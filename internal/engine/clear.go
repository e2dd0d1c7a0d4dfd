package engine

import (
	"context"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/ui"
)

// Cleared reports whether Stage.Clear has let the task do something irreversible.
func (t *Task) Cleared() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.progress.Cleared
}

// clear asks for leave before the first thing that cannot be taken back. The
// synced record that follows has it on disk. It may be called on any goroutine, without the lock.
func (t *Task) clear(ask func() error) error {
	if ask == nil || t.Cleared() {
		return nil
	}
	if err := ask(); err != nil {
		return &halt{reason: api.CallerGone, mute: true, message: err.Error()}
	}
	t.update(func(p *Progress) { p.Cleared = true })
	return nil
}

// onlyOnce reports whether the step's actions may never be repeated.
func (r *run) onlyOnce() bool {
	return operationOf(r.step.Op).once || r.effect.BeyondLocal() || r.step.Append || r.step.Dialog != nil
}

// freshFor is how long a prepared action may wait for leave. Its guard lapses, and the page moves on.
const freshFor = time.Second

// clearPrepared gets the leave that commit would ask for. If that takes long, the action is dropped, to be prepared anew.
func (r *run) clearPrepared(ctx context.Context, prepared ui.Prepared) error {
	if r.stage.Clear == nil || r.lookOnly || !r.onlyOnce() || r.clearsOnWrite() || r.mayGoOn(ctx) != nil {
		return nil
	}
	began := time.Now()
	err := r.clear(r.stage.Clear)
	took := time.Since(began)
	if r.deadline = r.deadline.Add(took); err == nil && took < freshFor {
		return nil
	}
	dropping, cancel := r.bounded(ctx)
	defer cancel()
	prepared.Drop(dropping)
	return cmpErr(err, &ui.NotReady{Why: "changing", Stale: true})
}

// clearsOnWrite reports whether the step says that it changes nothing, and so
// needs leave only if it turns out to write. Without a view of requests that cannot be known.
func (r *run) clearsOnWrite() bool {
	_, watched := r.surface.(ui.Traffic)
	return r.stage.Clear != nil && watched && r.effect == contract.None && r.step.Dialog == nil && (r.aside == nil || r.progress.Pending == nil)
}

// StartAddress is the contract's start with its inputs filled in, or empty if one is missing.
func (t *Task) StartAddress() string {
	start, _ := contract.Expand(t.plan.Contract.Start, t.lookup) // the run reports what is missing
	return start
}
