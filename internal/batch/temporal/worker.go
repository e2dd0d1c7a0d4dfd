package temporal

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"sync"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/batch"
	"github.com/errand-gui/errand/internal/batch/lane"
	"github.com/errand-gui/errand/internal/batch/ledger"
)

const (
	// idleTime is how long a run's contexts are kept after its last row.
	idleTime = 10 * time.Minute
	// drainTime is how long a worker that is told to stop waits for its rows.
	drainTime = 5 * time.Minute
	// mostOutput keeps a row's result well within the 2 MB that Temporal allows a payload.
	mostOutput = 512 << 10
	// mostIdle bounds the runs whose contexts are kept.
	mostIdle = 4
)

// A rowWorker has the activities.
type rowWorker struct {
	temporal client.Client
	service  *api.Client
	name     string
	log      *slog.Logger
	// private makes a row's key into one from which the journal's reader cannot guess its values.
	private func(any) string

	mu    sync.Mutex
	pools map[string]*runPool
}

// A runPool is the contexts of one run of a batch.
type runPool struct {
	*lane.Pool
	users int
	used  time.Time
}

// Work runs the queue's rows, so many at once, until ctx ends and those under way have.
//
// Whoever can reach the queue writes the contracts, so they are bound as an agent's are.
func Work(ctx context.Context, service api.Client, queue batch.Queue, parallel int) error {
	c, err := connect(ctx, &queue, slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelWarn}))
	if err != nil {
		return err
	}
	defer c.Close()
	host, _ := os.Hostname() // the home tells workers apart too
	service.Caller.Agent = true
	w := &rowWorker{temporal: c, service: &service, name: host + "-" + ledger.FileStem(service.Home)[:6], log: slog.Default(), pools: map[string]*runPool{}}
	defer w.closeIdle(0)
	keys, err := ledger.Open(service.Home)
	if err != nil {
		return err
	}
	w.private = keys.SecretDigest
	_ = keys.Close() // nothing was written

	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	options := worker.Options{
		Identity: w.name, MaxConcurrentActivityExecutionSize: parallel, WorkerStopTimeout: drainTime,
		MaxHeartbeatThrottleInterval: heartbeatGap, OnFatalError: fail, DisableWorkflowWorker: true,
	}
	// The workflows have a worker of their own, as the rows under way at a stop still need them for their claims.
	rows := worker.New(c, queue.Name, worker.Options{Identity: w.name, LocalActivityWorkerOnly: true, OnFatalError: fail})
	rows.RegisterWorkflowWithOptions(runRow, workflow.RegisterOptions{Name: rowWorkflow})
	rows.RegisterWorkflowWithOptions(lookAtRow, workflow.RegisterOptions{Name: lookWorkflow})
	running, own := worker.New(c, queue.Name, options), worker.New(c, ownQueue(queue.Name, w.name), options)
	running.RegisterActivityWithOptions(w.run, activity.RegisterOptions{Name: rowActivity})
	own.RegisterActivityWithOptions(w.find, activity.RegisterOptions{Name: lookActivity})
	for _, each := range []worker.Worker{rows, own, running} {
		if err := each.Start(); err != nil {
			return fmt.Errorf("the Temporal server at %s does not take this worker (%w); check --namespace", queue.Address, err)
		}
		defer each.Stop()
	}
	w.log.Info("taking rows", "worker", w.name, "queue", queue.Name, "parallel", parallel)
	for ctx.Err() == nil {
		select {
		case <-time.After(time.Minute):
			w.closeIdle(idleTime)
		case <-ctx.Done():
		}
	}
	if err := context.Cause(ctx); !errors.Is(err, context.Canceled) {
		return err
	}
	w.log.Info("stopping after the rows under way")
	return nil
}

// run is the activity of a row. Its error gives the row to another worker, unless it was claimed.
func (w *rowWorker) run(ctx context.Context, a assignment) (ending, error) {
	ctx, done := context.WithCancel(ctx)
	defer done()
	go beat(ctx)
	pool := w.take(a)
	defer w.release(pool)
	a.Job.Key = "errand-row-" + w.private(a.Job.Key)
	var unclaimed error
	o, err := pool.Do(ctx, a.Job, func(sending ledger.Outcome) error {
		unclaimed = w.claim(ctx, claim{Turn: a.Turn, Worker: w.name, TaskID: sending.TaskID})
		return unclaimed
	})
	end := ending{Outcome: w.signed(o)}
	switch {
	case err == nil:
	case ctx.Err() != nil || errors.Is(err, unclaimed):
		return ending{}, err
	default:
		end.Fatal = fmt.Sprintf("on the worker %s, %v", w.name, err)
	}
	w.log.Info("row", "line", a.Job.Line, "status", o.Status, "task", o.TaskID)
	return end, nil
}

func beat(ctx context.Context) {
	for {
		select {
		case <-time.After(heartbeatGap):
			activity.RecordHeartbeat(ctx)
		case <-ctx.Done():
			return
		}
	}
}

// claim returns once the server has the claim in the workflow's history.
func (w *rowWorker) claim(ctx context.Context, c claim) error {
	row := activity.GetInfo(ctx).WorkflowExecution
	update, err := w.temporal.UpdateWorkflow(ctx, client.UpdateWorkflowOptions{
		WorkflowID: row.ID, RunID: row.RunID, UpdateName: claimUpdate, Args: []any{c}, WaitForStage: client.WorkflowUpdateStageCompleted,
	})
	if err != nil {
		return err
	}
	return update.Get(ctx, nil)
}

// find is the activity that answers for one of this worker's tasks.
func (w *rowWorker) find(ctx context.Context, taskID string) (ledger.Outcome, error) {
	reply, err := api.CallRow.Do(ctx, w.service, api.Task{ID: taskID})
	if err != nil || reply.Result.Status != api.Completed {
		return ledger.Outcome{}, err
	}
	return w.signed(ledger.Outcome{Status: ledger.Completed, TaskID: taskID, Outputs: reply.Result.Outputs, MS: reply.Result.Usage.MS}), nil
}

// signed is an outcome as the history may hold it.
func (w *rowWorker) signed(o ledger.Outcome) ledger.Outcome {
	if data, _ := json.Marshal(o.Outputs); len(data) > mostOutput { // they came from JSON
		o.Outputs, o.Message = nil, fmt.Sprintf("its outputs are too large for Temporal; `errand status %s` on %s prints them. %s", o.TaskID, w.name, o.Message)
	}
	o.Worker = w.name
	return o
}

func (w *rowWorker) take(a assignment) *runPool {
	w.mu.Lock()
	pool := w.pools[a.Run]
	if pool == nil {
		if a.Order.Task.Dir = w.service.Caller.Folder; a.Order.Setup != nil {
			a.Order.Setup.Dir = w.service.Caller.Folder
		}
		pool = &runPool{Pool: lane.NewPool(w.service, a.Order)}
		w.pools[a.Run] = pool
	}
	pool.users++
	crowded := len(w.pools) > mostIdle
	w.mu.Unlock()
	if crowded {
		w.closeIdle(time.Second)
	}
	return pool
}

func (w *rowWorker) release(pool *runPool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	pool.users, pool.used = pool.users-1, time.Now()
}

func (w *rowWorker) closeIdle(least time.Duration) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for run, pool := range w.pools {
		if pool.users == 0 && time.Since(pool.used) >= least {
			pool.Close()
			delete(w.pools, run)
		}
	}
}
