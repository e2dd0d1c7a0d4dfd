package api

import (
	"context"
	"errors"
)

// The calls of a batch.
var (
	// CallLane keeps a lane open until the caller hangs up.
	CallLane = Call[NewLane, None]{"lane", "value", upToDate}
	// CallClear lets the task that waits in a lane send.
	CallClear = Call[Clearance, None]{"clear", "value", onlyRunning}
	// CallRow waits until the task has stopped.
	CallRow = Call[Task, Row]{"row", "row", upToDate}
)

// A NewLane starts with the sign-ins of Session.
type NewLane struct {
	Caller  Caller `json:"caller"`
	Session string `json:"session,omitempty"`
}

// A Clearance names the task that may send.
type Clearance struct {
	Lane   string `json:"lane"`
	TaskID string `json:"task_id"`
}

// A Row is what became of a lane's task.
type Row struct {
	Result Result `json:"result"`
	// Sent means that the task was cleared, and so may have done something irreversible.
	Sent bool `json:"sent,omitempty"`
	// Secret names the inputs that the task keeps secret, which includes those that went into a password field.
	Secret []string `json:"secret,omitempty"`
}

// ErrNoLane means that the lane has ended, and nothing was done.
var ErrNoLane = errors.New("the lane has ended")

// A Lane is a browser context in which tasks run one after another. None of
// them does anything irreversible until the lane's owner has cleared it.
//
// In a lane, a task's key stands for an earlier task only if that one completed or was cleared, whatever its contract.
type Lane struct {
	ID      string
	client  *Client
	hangUp  context.CancelFunc
	ended   chan struct{}
	stopped bool
}

// OpenLane opens a lane, which lasts until it is closed or loses its page. Clear
// is asked once for each task; if it fails, the lane ends and the task sends nothing.
func (c *Client) OpenLane(ctx context.Context, session string, clear func(taskID string) error) (*Lane, error) {
	lasting, hangUp := context.WithCancel(context.WithoutCancel(ctx))
	defer context.AfterFunc(ctx, hangUp)()
	lane, opened := &Lane{client: c, hangUp: hangUp, ended: make(chan struct{})}, make(chan struct{})
	var err error
	go func() {
		defer close(lane.ended)
		defer hangUp()
		_, err = CallLane.Watch(lasting, c, NewLane{Session: session}, func(reply Progress) {
			if reply.Lane != "" {
				lane.ID = reply.Lane
				close(opened)
			} else if clear(reply.TaskID) != nil {
				hangUp()
			} else if _, err := CallClear.Do(lasting, c, Clearance{lane.ID, reply.TaskID}); err != nil {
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

// Follow is [Client.Follow], in the lane.
func (l *Lane) Follow(ctx context.Context, work Work) (Result, error) {
	return l.client.follow(ctx, work, l.ID, nil)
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
