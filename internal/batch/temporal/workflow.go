// Package temporal runs a batch's rows on the workers of a Temporal task queue.
//
// Each row is a workflow of its own, named by its idempotency key, so a history
// has the same few events however long the batch is. The row is one activity.
// Before that does anything irreversible it claims the row in the workflow's
// history, and a claimed row never goes to another worker.
//
// [Dial] gives the batch its [Runner], and [Work] is a worker. Histories outlast
// a release: the names, payloads and order of commands here do not change.
package temporal

import (
	"errors"
	"fmt"
	"time"

	sdk "go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/batch/lane"
	"github.com/errand-gui/errand/internal/batch/ledger"
)

const (
	rowWorkflow, lookWorkflow = "errand.row.v1", "errand.look.v1"
	rowActivity, lookActivity = "errand.run.v1", "errand.find.v1"
	recordedSignal            = "recorded"
	claimUpdate               = "claim"
	// unsentFailure is the type of the error with which a row that sent nothing ends. Only then may its key be used again.
	unsentFailure = "RowNotSent"
)

const (
	// A worker that is silent for heartbeatTime is taken for dead.
	heartbeatTime, heartbeatGap = 10 * time.Second, 2 * time.Second
	// decisionTime is how long a dead worker can hold a workflow up.
	decisionTime = 5 * time.Second
	// silenceTime is how long a batch waits when no worker at all answers.
	silenceTime = 25 * time.Second
	// recordTime is how long a row waits for its batch to record it.
	recordTime = time.Minute
	// rowTime is only a backstop, as a task has its own budget.
	rowTime = 24 * time.Hour
	// lookTime is how long a row's own worker has to answer for it.
	lookTime    = 5 * time.Second
	mostWorkers = 5
)

// The reasons that only a row on Temporal has.
const workerLost, workerFailed = "worker_lost", "worker_failed"

// An assignment is a row, with all that a worker needs to run it.
type assignment struct {
	// Run names one run of a batch, whose rows share a worker's contexts.
	Run   string     `json:"run"`
	Order lane.Order `json:"order"`
	Job   lane.Job   `json:"job"`
	// Turn counts the times that the row was given out.
	Turn int `json:"turn,omitempty"`
}

// A claim says that a worker is about to send a row.
type claim struct {
	Turn   int    `json:"turn"`
	Worker string `json:"worker"`
	TaskID string `json:"task_id"`
}

// An ending is what became of a row.
type ending struct {
	ledger.Outcome
	// Fatal is why no other row could run on that worker either.
	Fatal string `json:"fatal,omitempty"`
}

func failed(reason, message string) ending {
	return ending{Outcome: ledger.Outcome{Status: ledger.Failed, Reason: reason, Message: message}}
}

func lostAfter(c claim) ledger.Outcome {
	return ledger.Outcome{
		Status: ledger.Unknown, Reason: workerLost, TaskID: c.TaskID, Worker: c.Worker,
		Message: fmt.Sprintf("its worker, %s, was lost as it was being sent; if that one comes back, the next run asks it", c.Worker),
	}
}

func runRow(ctx workflow.Context, a assignment) (ending, error) {
	end, err := giveOut(ctx, a)
	if err == nil && end.Status == ledger.Failed {
		return ending{}, sdk.NewNonRetryableApplicationError(end.Message, unsentFailure, nil, end)
	}
	return end, err
}

func giveOut(ctx workflow.Context, a assignment) (end ending, err error) {
	var claimed *claim
	open := 0 // the turn that may claim; a worker that was given up on, and is still alive, has an earlier one
	err = workflow.SetUpdateHandler(ctx, claimUpdate, func(_ workflow.Context, c claim) error {
		if open == 0 || c.Turn != open {
			return errors.New("the row was taken from this worker")
		}
		claimed = &c
		return nil
	})
	if err != nil {
		return end, err
	}
	// The ledger must know of a row before it runs, and learn of it only once it exists.
	if recorded, _ := workflow.GetSignalChannel(ctx, recordedSignal).ReceiveWithTimeout(ctx, recordTime, nil); !recorded {
		return failed(string(api.CallerGone), "its batch went away before it began"), nil
	}
	// Temporal's own retries could not ask whether the row was claimed.
	running := workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		StartToCloseTimeout: rowTime, HeartbeatTimeout: heartbeatTime, RetryPolicy: &sdk.RetryPolicy{MaximumAttempts: 1},
	})
	for a.Turn = 1; a.Turn <= mostWorkers; a.Turn++ {
		open = a.Turn
		err = workflow.ExecuteActivity(running, rowActivity, a).Get(ctx, &end)
		switch open = 0; {
		case err == nil && end.Status != "":
			return end, nil
		case claimed != nil:
			end.Outcome = lostAfter(*claimed)
			return end, nil
		case err == nil:
			end.Outcome = failed(workerFailed, end.Fatal).Outcome
			return end, nil
		case sdk.IsCanceledError(err):
			return failed(string(api.CancelRequested), "its workflow was cancelled"), nil
		}
	}
	return failed(workerLost, fmt.Sprintf("%d workers in turn were lost before they had sent it: %v", mostWorkers, err)), nil
}

// A question asks a worker what its journal knows of a task.
type question struct {
	Queue  string `json:"queue"`
	TaskID string `json:"task_id"`
}

// lookAtRow returns the outcome of a task that completed after all, and else none.
func lookAtRow(ctx workflow.Context, q question) (found ledger.Outcome, _ error) {
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		TaskQueue: q.Queue, ScheduleToStartTimeout: lookTime, StartToCloseTimeout: time.Minute, RetryPolicy: &sdk.RetryPolicy{MaximumAttempts: 1},
	})
	_ = workflow.ExecuteActivity(ctx, lookActivity, q.TaskID).Get(ctx, &found) // a worker that is away knows nothing
	return found, nil
}

// ownQueue is where one worker is asked about its tasks.
func ownQueue(queue, worker string) string { return queue + "@" + worker }
