package api

import (
	"context"
	"errors"
)

// The calls of a batch.
const (
	// CallLane keeps a lane open until the caller hangs up. Session names the sign-ins that it starts with.
	CallLane Call = "lane"
	// CallClear lets the task that waits in Options.Lane send.
	CallClear Call = "clear"
	// CallRow waits until the task has stopped, and answers with its result and Sent.
	CallRow Call = "row"
)

// A Lane is a browser context in which tasks run one after another. None of
// them does anything irreversible until the lane's owner has cleared it.
//
// A task runs in the lane that its Options.Lane names. There, its key stands
// for an earlier task only if that one completed or was cleared, whatever its contract.
type Lane struct {
	ID      string
	hangUp  context.CancelFunc
	ended   chan struct{}
	stopped bool
}

// OpenLane opens a lane, which lasts until it is closed or loses its page. Clear
// is asked once for each task; if it fails, the lane ends and the task sends nothing.
func (c *Client) OpenLane(ctx context.Context, session string, clear func(taskID string) error) (*Lane, error) {
	lasting, hangUp := context.WithCancel(context.WithoutCancel(ctx))
	defer context.AfterFunc(ctx, hangUp)()
	lane, opened := &Lane{hangUp: hangUp, ended: make(chan struct{})}, make(chan struct{})
	var err error
	go func() {
		defer close(lane.ended)
		defer hangUp()
		_, err = c.Do(lasting, Request{Call: CallLane, Session: session}, func(reply Reply) {
			if reply.Lane != "" {
				lane.ID = reply.Lane
				close(opened)
			} else if clear(reply.TaskID) != nil {
				hangUp()
			} else if _, err := c.Do(lasting, Request{Call: CallClear, TaskID: reply.TaskID, Options: Options{Lane: lane.ID}}, nil); err != nil {
				hangUp()
			}
		})
		lane.stopped = err == nil
	}()
	select {
	case <-opened:
		return lane, nil
	case <-lane.ended:
		return nil, errors.Join(errors.New("the batch has no browser to run in"), err)
	}
}

// Stopped waits for the lane to end, and reports whether a person has stopped the service.
func (l *Lane) Stopped() bool {
	<-l.ended
	return l.stopped
}

// Close ends the lane. A task that runs in it can no longer be cleared.
func (l *Lane) Close() {
	l.hangUp()
	<-l.ended
}
