package temporal

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"go.temporal.io/api/common/v1"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/converter"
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
	c, err := connect(ctx, &queue, slog.DiscardHandler)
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
	job.Key = job.SharedKey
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
	run, ours, err := r.start(ctx, job)
	if err != nil {
		return ledger.Outcome{}, r.lost(err)
	}
	if err := hold(ledger.Outcome{Status: ledger.Sending, Workflow: job.Key}); err != nil {
		return ledger.Outcome{}, err
	}
	o, err := r.follow(ctx, run)
	if !ours && (o.Status == ledger.Completed || o.Status == ledger.Unknown) {
		o.SentFrom = "another ledger"
		if about, err := r.client.DescribeWorkflowExecution(ctx, run.GetID(), run.GetRunID()); err == nil {
			o.SentAt = about.WorkflowExecutionInfo.StartTime.AsTime().Truncate(time.Second)
		}
	}
	return o, err
}

// start begins a row's workflow, unless one of its name is running, or has ended after it was claimed. Ours is false then.
//
// Temporal's own policies cannot tell a workflow that sent nothing from one that was terminated or timed out.
func (r *Runner) start(ctx context.Context, job lane.Job) (run client.WorkflowRun, ours bool, err error) {
	options := client.StartWorkflowOptions{
		ID: job.Key, TaskQueue: r.queue.Name, WorkflowTaskTimeout: decisionTime,
		WorkflowIDReusePolicy: enums.WORKFLOW_ID_REUSE_POLICY_REJECT_DUPLICATE, WorkflowExecutionErrorWhenAlreadyStarted: true,
	}
	for {
		run, err = r.client.ExecuteWorkflow(ctx, options, rowWorkflow, assignment{Run: r.run, Order: r.order, Job: job})
		taken, ok := errors.AsType[*serviceerror.WorkflowExecutionAlreadyStarted](err)
		if !ok {
			return run, true, err
		}
		run = r.client.GetWorkflow(ctx, job.Key, taken.RunId)
		past, err := r.read(ctx, run)
		if err != nil || !past.sentNothing() || options.WorkflowIDReusePolicy != enums.WORKFLOW_ID_REUSE_POLICY_REJECT_DUPLICATE {
			return run, false, err
		}
		options.WorkflowIDReusePolicy = enums.WORKFLOW_ID_REUSE_POLICY_ALLOW_DUPLICATE_FAILED_ONLY
	}
}

// A history is what a workflow's events say of its row.
type history struct {
	claim *claim
	// unsent is set if the workflow itself said so, and cut if it was ended from outside.
	unsent, cut bool
}

func (h history) sentNothing() bool { return h.unsent || (h.cut && h.claim == nil) }

func (r *Runner) read(ctx context.Context, run client.WorkflowRun) (h history, err error) {
	for events := r.client.GetWorkflowHistory(ctx, run.GetID(), run.GetRunID(), false, enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT); events.HasNext(); {
		event, err := events.Next()
		if err != nil {
			return h, err
		}
		switch event.GetEventType() {
		case enums.EVENT_TYPE_WORKFLOW_EXECUTION_UPDATE_ACCEPTED:
			h.claim = &claim{}
			arguments := event.GetWorkflowExecutionUpdateAcceptedEventAttributes().GetAcceptedRequest().GetInput().GetArgs()
			_ = converter.GetDefaultDataConverter().FromPayloads(arguments, h.claim) // it is claimed, by whomever
		case enums.EVENT_TYPE_WORKFLOW_EXECUTION_FAILED:
			h.unsent = event.GetWorkflowExecutionFailedEventAttributes().GetFailure().GetApplicationFailureInfo().GetType() == unsentFailure
		case enums.EVENT_TYPE_WORKFLOW_EXECUTION_TERMINATED, enums.EVENT_TYPE_WORKFLOW_EXECUTION_TIMED_OUT, enums.EVENT_TYPE_WORKFLOW_EXECUTION_CANCELED:
			h.cut = true
		}
	}
	return h, nil
}

// follow lets a row's workflow begin, if it has not, and waits for its end.
func (r *Runner) follow(ctx context.Context, run client.WorkflowRun) (ledger.Outcome, error) {
	var end ending
	var missing *serviceerror.NotFound
	err := r.client.SignalWorkflow(ctx, run.GetID(), "", recordedSignal, nil)
	if err == nil || errors.As(err, &missing) { // one that has ended takes no signal
		err = r.await(ctx, run, &end)
	}
	if errors.Is(err, errNoWorker) {
		// Once it has ended, no worker that comes back can claim it.
		if err = r.client.TerminateWorkflow(ctx, run.GetID(), run.GetRunID(), err.Error()); err == nil || errors.As(err, &missing) {
			err = run.Get(ctx, &end)
		}
		end.Fatal = fmt.Sprintf("no worker of the queue %q has answered for %v; start one, and the same command goes on", r.queue.Name, silenceTime)
	}
	var unsent *sdk.ApplicationError
	switch {
	case errors.As(err, &unsent) && unsent.Type() == unsentFailure && unsent.Details(&end) == nil, err == nil:
	case errors.As(err, &missing):
		end.Outcome = end.Interrupted("it was handed to Temporal, and the server at " + r.queue.Address + " no longer has its workflow")
	case errors.As(err, new(*sdk.WorkflowExecutionError)):
		past, err := r.read(ctx, run)
		switch {
		case err != nil:
			return ledger.Outcome{}, r.lost(err)
		case past.claim == nil:
			end.Outcome = failed(workerLost, "its workflow was ended before any worker had sent it").Outcome
		default:
			end.Outcome = lostAfter(*past.claim)
		}
	default:
		return ledger.Outcome{}, r.lost(err)
	}
	if end.Workflow = run.GetID(); end.Fatal != "" {
		return end.Outcome, errors.New(end.Fatal)
	}
	return end.Outcome, nil
}

var errNoWorker = errors.New("no worker answers")

// await waits for a workflow's result while some worker answers for it. The server lists a dead one for minutes.
func (r *Runner) await(ctx context.Context, run client.WorkflowRun, result any) error {
	waiting, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	go func() {
		for heard := time.Now(); time.Since(heard) < silenceTime; {
			select {
			case <-time.After(decisionTime):
			case <-waiting.Done():
				return
			}
			asking, done := context.WithTimeout(waiting, heartbeatTime)
			if _, err := r.client.QueryWorkflow(asking, run.GetID(), run.GetRunID(), client.QueryTypeStackTrace); err == nil {
				heard = time.Now()
			}
			done()
		}
		stop(errNoWorker)
	}()
	err := run.Get(waiting, result)
	if cause := context.Cause(waiting); err != nil && errors.Is(cause, errNoWorker) {
		return cause
	}
	return err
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
	if err != nil || r.await(ctx, run, &found) != nil || found.Status != ledger.Completed {
		return earlier
	}
	found.Workflow, found.Worker = earlier.Workflow, earlier.Worker
	return found
}

// Forget deletes every run of a row's workflow.
func (r *Runner) Forget(ctx context.Context, workflow string) error {
	listed, err := r.client.ListWorkflow(ctx, &workflowservice.ListWorkflowExecutionsRequest{Query: fmt.Sprintf("WorkflowId = %q", workflow)})
	runs := []*common.WorkflowExecution{{WorkflowId: workflow}} // the list may lag behind the latest
	for _, each := range listed.GetExecutions() {
		runs = append(runs, each.Execution)
	}
	for _, run := range runs {
		_, failed := r.client.WorkflowService().DeleteWorkflowExecution(ctx, &workflowservice.DeleteWorkflowExecutionRequest{Namespace: r.queue.Namespace, WorkflowExecution: run})
		if !errors.As(failed, new(*serviceerror.NotFound)) {
			err = cmp.Or(err, failed)
		}
	}
	if err != nil {
		return fmt.Errorf("the history of the workflow %s holds a password, and could not be deleted (%w); the same command tries again", workflow, err)
	}
	return nil
}

func (r *Runner) lost(err error) error {
	return fmt.Errorf("the Temporal server at %s did not take or answer for a row (%w); the same command goes on once it does", r.queue.Address, err)
}
