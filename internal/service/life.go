package service

import (
	"context"
	"errors"
	"sync"
)

var errClosing = errors.New("the service is stopping; try again")

// life is the time until the service begins to close, and the work that must end before it does.
type life struct {
	ctx    context.Context
	cancel context.CancelCauseFunc
	mu     sync.Mutex
	work   sync.WaitGroup
}

func newLife() *life {
	l := &life{}
	l.ctx, l.cancel = context.WithCancelCause(context.Background())
	return l
}

// begin counts a piece of work until end is called. Its context ends with the service too.
func (l *life) begin(ctx context.Context) (_ context.Context, end func(), err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.over() {
		return nil, nil, errClosing
	}
	l.work.Add(1)
	ctx, cancel := context.WithCancelCause(ctx)
	unlink := context.AfterFunc(l.ctx, func() { cancel(errClosing) })
	return ctx, func() {
		unlink()
		cancel(nil)
		l.work.Done()
	}, nil
}

func (l *life) over() bool { return l.ctx.Err() != nil }

func (l *life) close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.cancel(errClosing)
}
