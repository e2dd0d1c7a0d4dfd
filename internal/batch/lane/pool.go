package lane

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/batch/ledger"
)

// A Pool runs the rows of one order. It is safe for concurrent use.
type Pool struct {
	client *api.Client
	order  Order

	mu   sync.Mutex
	idle []*lane
	// examined is set once a row that fills every field has been asked about.
	examined atomic.Bool

	// The first setup runs alone, so that a wrong password is tried once.
	proof   sync.Mutex
	proved  bool
	failure error
}

// NewPool makes a pool, which opens lanes as they are needed.
func NewPool(client *api.Client, order Order) *Pool { return &Pool{client: client, order: order} }

// Close closes the lanes that are not in use.
func (p *Pool) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, l := range p.idle {
		l.Close()
	}
	p.idle = nil
}

type lane struct {
	*api.Lane
	// clear answers for the task that runs in it. Between tasks it is nil.
	clear atomic.Pointer[func(taskID string) error]
}

// A lostError is a service or a lane that went away before it answered.
type lostError struct{ error }

var errNoLane = lostError{errors.New("the browser keeps closing; `errand health` checks it")}

// inLane runs or resumes a task in a lane that is set up.
func (p *Pool) inLane(ctx context.Context, request api.Work, hold Hold) (api.Result, error) {
	for {
		l, reused, err := p.take(ctx)
		if err != nil {
			return api.Result{}, err
		}
		result, err := p.run(ctx, l, request, hold)
		if err == nil && !p.order.Fresh {
			p.mu.Lock()
			p.idle = append(p.idle, l)
			p.mu.Unlock()
		} else {
			l.Close()
		}
		if !reused || !errors.Is(err, errNoLane) {
			return result, err
		}
	}
}

func (p *Pool) run(ctx context.Context, l *lane, request api.Work, hold Hold) (api.Result, error) {
	var denial atomic.Pointer[error]
	l.clear.Store(new(func(taskID string) (err error) {
		if hold != nil {
			err = hold(ledger.Outcome{Status: ledger.Sending, TaskID: taskID})
		}
		if err != nil {
			denial.Store(&err)
		}
		return err
	}))
	defer l.clear.Store(nil)
	result, err := l.Follow(ctx, request)
	switch {
	case denial.Load() != nil:
		return api.Result{}, *denial.Load()
	case errors.Is(err, api.ErrNoLane) && l.Stopped():
		return api.Result{}, ErrStopped
	case errors.Is(err, api.ErrNoLane):
		return api.Result{}, errNoLane
	case err != nil:
		return api.Result{}, lostOr(ctx, err)
	}
	return result, nil
}

func lostOr(ctx context.Context, err error) error {
	if ctx.Err() != nil || errors.As(err, new(*api.Refusal)) {
		return err
	}
	return lostError{err}
}

func (p *Pool) take(ctx context.Context) (l *lane, reused bool, err error) {
	p.mu.Lock()
	if reused = len(p.idle) > 0; reused {
		l, p.idle = p.idle[0], p.idle[1:]
	}
	p.mu.Unlock()
	if reused {
		return l, true, nil
	}
	p.proof.Lock()
	if p.proved || p.order.Setup == nil {
		p.proof.Unlock()
		l, err = p.open(ctx)
		return l, false, err
	}
	defer p.proof.Unlock()
	if err = p.failure; err == nil {
		l, err = p.open(ctx)
	}
	if p.proved = err == nil; ctx.Err() == nil && !errors.As(err, new(lostError)) {
		p.failure = err
	}
	return l, false, err
}

func (p *Pool) open(ctx context.Context) (_ *lane, err error) {
	l, setup, session := &lane{}, p.order.Setup, p.order.Task.Contract.Session
	if setup != nil {
		session = cmp.Or(session, setup.Contract.Session)
	}
	l.Lane, err = p.client.OpenLane(ctx, session, func(taskID string) error {
		if clear := l.clear.Load(); clear != nil {
			return (*clear)(taskID)
		}
		return errors.New("no row is running")
	})
	if err != nil {
		return nil, lostOr(ctx, err)
	}
	if setup == nil {
		return l, nil
	}
	result, err := p.run(ctx, l, setup.request(p.order.Options), nil)
	if err == nil && result.Status != api.Completed {
		err = fmt.Errorf("the setup did not complete (%s): %s; `errand report %s` shows its page", result.Reason, explain(result), result.TaskID)
		if cutShort(result) {
			err = lostError{err}
		}
	}
	if err != nil {
		l.Close()
		return nil, err
	}
	return l, nil
}
