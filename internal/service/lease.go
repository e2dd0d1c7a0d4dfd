package service

import "context"

// A lease is the right to use a page, which one holder has at a time: a task, a script, a look or a
// sign-in. A session, a lane and a job each have one. Those who wait get it in the order that they came.
type lease chan struct{}

func newLease() lease { return make(lease, 1) }

func (l lease) take(ctx context.Context) error {
	select {
	case l <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (l lease) takeIfFree() bool {
	select {
	case l <- struct{}{}:
		return true
	default:
		return false
	}
}

func (l lease) release() { <-l }
