package batch

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/errand-gui/errand/internal/batch/lane"
	"github.com/errand-gui/errand/internal/batch/ledger"
)

// A Runner does rows, here or on other machines. Its methods are those of a [lane.Pool].
type Runner interface {
	Do(ctx context.Context, job lane.Job, hold lane.Hold) (ledger.Outcome, error)
	Close()
}

// A Historian is a runner that leaves rows' values in a history, where no password may stay.
type Historian interface {
	// Forget deletes a row's workflow.
	Forget(ctx context.Context, workflow string) error
}

// A Queue is where a batch meets its workers: a task queue on a Temporal server.
type Queue struct{ Address, Namespace, Name string }

// Pace says how a batch goes through its rows.
type Pace struct {
	Parallel int
	// Gap is the least time between the starts of two rows.
	Gap time.Duration
	// StopAfter is how many rows in succession may end badly; zero allows any number.
	StopAfter int
	// Drain, once closed, lets the rows under way end, and starts no more.
	Drain <-chan struct{}
	// Ended is told of each row that ends, one at a time.
	Ended func(line int, o ledger.Outcome)
}

// ParseRate returns the gap between rows for a rate such as 2/s, 30/m or 500/h. The empty rate has none.
func ParseRate(rate string) (time.Duration, error) {
	if rate == "" {
		return 0, nil
	}
	number, unit, _ := strings.Cut(rate, "/")
	count, err := strconv.ParseFloat(number, 64)
	span := map[string]time.Duration{
		"": time.Second, "s": time.Second, "sec": time.Second, "second": time.Second,
		"m": time.Minute, "min": time.Minute, "minute": time.Minute, "h": time.Hour, "hour": time.Hour,
	}[unit]
	if err == nil && span != 0 && count >= 0.001 {
		return time.Duration(float64(span) / count), nil
	}
	return 0, fmt.Errorf("--rate is a number of rows a second, minute or hour, such as 2/s, 30/m or 500/h, not %q", rate)
}

// ErrInterrupted is why a run that was drained or cancelled ended early.
var ErrInterrupted = errors.New("it was interrupted")

// Run does the rows that are left. The error says why it ended early.
func (b *Batch) Run(ctx context.Context, runner Runner, pace Pace) error {
	if err := b.ledger.Begin(); err != nil {
		return err
	}
	passwords, err := b.ledger.Passwords()
	if err != nil {
		return err
	}
	historian, _ := runner.(Historian)
	r := &run{Batch: b, Pace: pace, runner: runner, historian: historian}
	r.feeding, r.stop = context.WithCancelCause(ctx)
	defer r.stop(nil)
	var working sync.WaitGroup
	slots := make(chan struct{}, pace.Parallel)
	var due time.Time
	for row, err := range b.ledger.Queue() {
		if err != nil {
			r.stop(err)
		}
		job := lane.Job{Key: row.Key, SharedKey: row.SharedKey, Line: row.Line, Earlier: row.Outcome}
		if !job.MaybeSent() {
			r.refuse(passwords)
		}
		select {
		case slots <- struct{}{}:
		case <-r.feeding.Done():
		}
		if !r.waitUntil(due) {
			break
		}
		if job.Inputs = b.columns.values(row.Cells); row.Outcome.Status != ledger.Unknown {
			due = time.Now().Add(pace.Gap)
		}
		working.Go(func() {
			defer func() { <-slots }()
			r.do(ctx, row, job)
		})
	}
	working.Wait()
	if ctx.Err() != nil {
		return ErrInterrupted
	}
	return errors.Join(context.Cause(r.feeding), r.forgetPasswords(ctx))
}

type run struct {
	*Batch
	Pace
	runner Runner
	// historian is the runner, if it is one.
	historian Historian
	feeding   context.Context
	stop      context.CancelCauseFunc

	mu            sync.Mutex
	ended, streak int
}

// waitUntil reports whether another row may start.
func (r *run) waitUntil(due time.Time) bool {
	select {
	case <-time.After(time.Until(due)):
	case <-r.feeding.Done():
	case <-r.Drain:
	}
	select {
	case <-r.Drain:
		r.stop(ErrInterrupted)
	default:
	}
	return r.feeding.Err() == nil
}

func (r *run) do(ctx context.Context, row ledger.Row, job lane.Job) {
	record := func(o ledger.Outcome) error { return r.ledger.Record(row, o) }
	o, err := r.runner.Do(ctx, job, record)
	if o.Status != "" {
		err = errors.Join(err, record(o))
	}
	if r.refuse(o.Passwords); err != nil {
		r.stop(err)
	}
	if o.Status == "" {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.Ended(row.Line, asShown(o))
	switch r.ended++; {
	case job.MaybeSent(): // it says nothing of how rows go now
	case o.Status == ledger.Completed:
		r.streak = 0
	default:
		if r.streak++; r.streak == r.StopAfter && r.ended < r.Looks+r.Runs {
			r.stop(fmt.Errorf("%s in succession did not complete; mend the cause, or allow more with --stop-after", Count(r.streak, "row")))
		}
	}
}
