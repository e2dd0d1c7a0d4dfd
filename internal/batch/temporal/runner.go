package temporal

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"
	sdk "go.temporal.io/sdk/temporal"

	"github.com/errand-gui/errand/internal/batch"
	"github.com/errand-gui/errand/internal/batch/lane"
	"github.com/errand-gui/errand/internal/batch/ledger"
)

// A Runner hands rows to the workers of a queue. It is safe for concurrent use.
type Runner struct {
	client client.Client
	queue  batch.Queue
	run    string
	order  lane.Order
}

// Dial connects a batch to its queue, which must have a worker.
func Dial(ctx context.Context, queue batch.Queue, order lane.Order) (batch.Runner, error) {
	c, err := connect(ctx, queue, slog.DiscardHandler)
	if err != nil {
		return nil, err
	}
	r := &Runner{client: c, queue: queue, run: rand.Text(), order: order}
	if err := r.awaitWorker(ctx); err != nil {
		c.Close()
		return nil, err
	}
	return r, nil
}

// awaitWorker allows for one that was started a moment ago. Nothing announces it.
func (r *Runner) awaitWorker(ctx context.Context) error {
	for deadline := time.Now().Add(connectTime); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		about, err := r.client.DescribeTaskQueue(ctx, r.queue.Name, enums.TASK_QUEUE_TYPE_ACTIVITY)
		if err != nil {
			return fmt.Errorf("the Temporal server at %s refuses the queue %q (%w); check --namespace", r.queue.Address, r.queue.Name, err)
		} else if len(about.Pollers) > 0 {
			return nil
		}
	}
	return fmt.Errorf("no worker takes rows from the queue %q; start one with `errand-temporal worker --temporal %s --queue %[1]s`", r.queue.Name, r.queue.Address)
}

// Close hangs up. The rows that were handed over go on.
func (r *Runner) Close() { r.client.Close() }

// Do is [lane.Pool.Do] on some worker. Hold is called before the row may begin.
func (r *Runner) Do(ctx context.Context, job lane.Job, hold lane.Hold) (ledger.Outcome, error) {
	switch earlier := job.Earlier; {
	case !job.MaybeSent():
	case earlier.Workflow == "":
		return earlier, nil // only a run without --temporal can learn more
	case earlier.Status == ledger.Unknown:
		return r.lookAgain(ctx, earlier), nil
	default:
		// What kept that run's workers from their rows may have been mended since.
		if o, err := r.follow(ctx, r.client.GetWorkflow(ctx, earlier.Workflow, "")); o.Status != ledger.Failed {
			return o, err
		}
	}
	run, err := r.client.ExecuteWorkflow(ctx, client.StartWorkflowOptions{
		ID: job.Key, TaskQueue: r.queue.Name, WorkflowTaskTimeout: decisionTime,
		WorkflowIDReusePolicy: enums.WORKFLOW_ID_REUSE_POLICY_ALLOW_DUPLICATE_FAILED_ONLY,
	}, rowWorkflow, assignment{Run: r.run, Order: r.order, Job: job})
	if err != nil {
		return ledger.Outcome{}, r.lost(err)
	}
	if err := hold(ledger.Outcome{Status: ledger.Sending, Workflow: job.Key}); err != nil {
		return ledger.Outcome{}, err
	}
	return r.follow(ctx, run)
}

// follow lets a row's workflow begin, if it has not, and waits for its end.
func (r *Runner) follow(ctx context.Context, run client.WorkflowRun) (ledger.Outcome, error) {
	var end ending
	var missing *serviceerror.NotFound
	err := r.client.SignalWorkflow(ctx, run.GetID(), "", recordedSignal, nil)
	if err == nil || errors.As(err, &missing) { // one that has ended takes no signal
		err = run.Get(ctx, &end)
	}
	var unsent *sdk.ApplicationError
	switch {
	case errors.As(err, &unsent) && unsent.Type() == unsentFailure && unsent.Details(&end) == nil, err == nil:
	case errors.As(err, &missing):
		end.Outcome = end.Interrupted("it was handed to Temporal, and the server at " + r.queue.Address + " no longer has its workflow")
	case errors.As(err, new(*sdk.WorkflowExecutionError)):
		end.Outcome = end.Interrupted("its workflow was ended from outside the batch")
	default:
		return ledger.Outcome{}, r.lost(err)
	}
	if end.Workflow = run.GetID(); end.Fatal != "" {
		return end.Outcome, errors.New(end.Fatal)
	}
	return end.Outcome, nil
}

// lookAgain asks the worker that sent a row, in case it is back: its service may have seen the row through.
func (r *Runner) lookAgain(ctx context.Context, earlier ledger.Outcome) ledger.Outcome {
	if earlier.Reason != workerLost || earlier.Worker == "" {
		return earlier
	}
	var found ledger.Outcome
	run, err := r.client.ExecuteWorkflow(ctx, client.StartWorkflowOptions{
		ID: earlier.Workflow + "-look", TaskQueue: r.queue.Name, WorkflowExecutionTimeout: 2 * time.Minute,
	}, lookWorkflow, question{ownQueue(r.queue.Name, earlier.Worker), earlier.TaskID})
	if err != nil || run.Get(ctx, &found) != nil || found.Status != ledger.Completed {
		return earlier
	}
	found.Workflow, found.Worker = earlier.Workflow, earlier.Worker
	return found
}

func (r *Runner) lost(err error) error {
	return fmt.Errorf("the Temporal server at %s did not take or answer for a row (%w); the same command goes on once it does", r.queue.Address, err)
}
