// Package lane runs rows on this machine, through the service.
//
// A [Pool] gives each row that runs at once a lane of its own: a browser
// context that was set up once. No row does anything irreversible until its
// Hold has returned, and a row is started again only if it never got that far.
package lane

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/batch/ledger"
	"github.com/errand-gui/errand/internal/contract"
)

// An Order is what all rows of a batch share. Its JSON, like that of Job, is kept in Temporal's history.
type Order struct {
	Task    Task        `json:"task"`
	Setup   *Task       `json:"setup,omitempty"`
	Options api.Options `json:"options,omitzero"`
	// Fresh gives each row a new context.
	Fresh bool `json:"fresh,omitempty"`
}

// A Task is a contract, with the inputs that were given for it.
type Task struct {
	Contract contract.Contract `json:"contract"`
	Inputs   map[string]string `json:"inputs,omitempty"`
	// Dir is where its relative paths start on this machine.
	Dir string `json:"-"`
}

// A Job is one row.
type Job struct {
	Key    string            `json:"key"`
	Line   int               `json:"line"`
	Inputs map[string]string `json:"inputs"`
	// SharedKey takes the place of Key where other ledgers may have the row.
	SharedKey string `json:"-"`
	// Earlier is what an earlier run knew of it.
	Earlier ledger.Outcome `json:"-"`
}

// MaybeSent reports whether an earlier run let the row send.
func (j Job) MaybeSent() bool {
	return j.Earlier.Status == ledger.Sending || j.Earlier.Status == ledger.Unknown
}

// A Hold makes it known for good that a row is about to send. If it fails, the row does not.
type Hold func(ledger.Outcome) error

// mostTries bounds the starts of a row whose browser or service keeps dying before it has sent anything.
const mostTries = 3

// ErrStopped means that a person has ended the batch's tasks.
var ErrStopped = errors.New("errand was stopped, or a row's task was cancelled or paused")

// Do runs a row, or finds out what became of one that may have been sent. An
// error means that no other row could run either; the outcome may still have a status.
func (p *Pool) Do(ctx context.Context, job Job, hold Hold) (ledger.Outcome, error) {
	if job.MaybeSent() {
		if o, err := p.lookAgain(ctx, job); err != nil || o.Status != ledger.Failed {
			return o, err
		}
	}
	request := p.order.Task.request(p.order.Options)
	request.Contract.Key = job.Key
	maps.Copy(request.Inputs, job.Inputs)
	var held atomic.Bool
	for try := 1; ; try++ {
		result, err := p.inLane(ctx, request, func(o ledger.Outcome) error {
			held.Store(true)
			return hold(o)
		})
		if errors.As(err, new(lostError)) && try < mostTries {
			continue // the key stands for the task, if it got anywhere
		} else if err != nil {
			return ledger.Outcome{}, err
		}
		o, err := p.conclude(ctx, job, result, true)
		if o.Status == ledger.Completed {
			o = p.examine(ctx, job, o, held.Load())
		}
		if err != nil || o.Status != ledger.Failed || !cutShort(result) || try == mostTries {
			return o, err
		}
	}
}

// examine asks the service what a completed row's result does not say. Rows that take the same steps need not all be asked about.
func (p *Pool) examine(ctx context.Context, job Job, o ledger.Outcome, held bool) ledger.Outcome {
	c := &p.order.Task.Contract
	alike := len(c.Steps) > 0 && len(c.Whenever) == 0 && !slices.ContainsFunc(c.Steps, func(s contract.Step) bool { return s.If != nil })
	if held && alike && p.examined.Load() {
		return o
	}
	reply, err := api.CallRow.Do(ctx, p.client, api.Task{ID: o.TaskID})
	if err != nil {
		return o // the next row is asked about
	}
	o.Passwords = p.passwords(job, reply)
	p.examined.Store(len(o.Passwords) == 0 && !slices.Contains(slices.Collect(maps.Values(job.Inputs)), ""))
	if reply.Sent && !held {
		o.SentFrom = "another ledger" // the journal had its key
	}
	return o
}

// passwords names the inputs that only the page has shown to be secret.
func (p *Pool) passwords(job Job, reply api.Row) []string {
	return slices.DeleteFunc(slices.Sorted(slices.Values(reply.Secret)), func(name string) bool {
		_, ofRow := job.Inputs[name]
		_, ofAll := p.order.Task.Inputs[name]
		input := p.order.Task.Contract.Inputs[name]
		return input.Secret || (!ofRow && !ofAll && input.Value == "")
	})
}

func (t Task) request(options api.Options) api.Run {
	request := api.Run{Contract: &t.Contract, Dir: t.Dir, Inputs: map[string]string{}, Options: options}
	t.Contract.Key, t.Contract.Session = "", ""
	maps.Copy(request.Inputs, t.Inputs)
	return request
}

// cutShort reports whether a task stopped through no fault of its row.
func cutShort(result api.Result) bool {
	return result.Reason == api.DriverLost || result.Reason == api.CallerGone
}

// lookAgain asks the journal about a row that an earlier run let send.
func (p *Pool) lookAgain(ctx context.Context, job Job) (ledger.Outcome, error) {
	earlier := job.Earlier
	if earlier.Workflow != "" {
		return earlier, nil // only a run with --temporal can learn more
	}
	reply, err := api.CallRow.Do(ctx, p.client, api.Task{ID: earlier.TaskID})
	switch {
	case errors.As(err, new(*api.Refusal)):
		return earlier.Unresolved("the batch was cut short as it was being sent, and the journal no longer has its task"), nil
	case err != nil:
		return earlier, err
	}
	o, err := p.conclude(ctx, job, reply.Result, earlier.Status == ledger.Sending)
	if errors.Is(err, ErrStopped) {
		err = nil // that ended the earlier run
	}
	return o, err
}

// conclude turns a task's result into its row's outcome. With goOn, a task that
// was cut short between steps is resumed, which never repeats what it has sent.
func (p *Pool) conclude(ctx context.Context, job Job, result api.Result, goOn bool) (ledger.Outcome, error) {
	o := ledger.Outcome{Status: ledger.Completed, TaskID: result.TaskID, Outputs: result.Outputs, MS: result.Usage.MS}
	if result.Status == api.Completed {
		return o, nil
	}
	o.Status, o.Reason, o.Message = ledger.Unknown, string(result.Reason), explain(result)
	var stopped error
	if result.Status == api.Cancelled || result.Reason == api.Requested || result.Reason == api.UserTakeover {
		stopped = ErrStopped
	}
	reply, err := api.CallRow.Do(ctx, p.client, api.Task{ID: result.TaskID})
	switch o.Passwords = p.passwords(job, reply); {
	case err != nil && stopped != nil:
		return ledger.Outcome{}, stopped
	case err != nil:
		return ledger.Outcome{}, err
	case !reply.Sent:
		o.Status = ledger.Failed
	case goOn && cutShort(result):
		resumed, err := p.inLane(ctx, api.Resume{TaskID: result.TaskID, Inputs: p.secrets(job, reply)}, nil)
		if err != nil && !errors.As(err, new(lostError)) {
			return ledger.Outcome{}, err
		} else if err == nil {
			return p.conclude(ctx, job, resumed, false)
		}
	}
	return o, stopped
}

// secrets returns the given inputs that the journal does not keep.
func (p *Pool) secrets(job Job, reply api.Row) map[string]string {
	inputs := p.order.Task.request(api.Options{}).Inputs
	maps.Copy(inputs, job.Inputs)
	maps.DeleteFunc(inputs, func(name, _ string) bool { return !slices.Contains(reply.Secret, name) })
	return inputs
}

// explain leaves out how to resume the task, as a row has other ways on.
func explain(result api.Result) string {
	message := result.Why.Cause
	if result.Step != nil {
		message = fmt.Sprintf("step %v: %s", result.Step, message)
	}
	if result.Page != nil && len(result.Page.Alerts) > 0 {
		message += "; the page says: " + strings.Join(result.Page.Alerts, " / ")
	}
	return message
}
