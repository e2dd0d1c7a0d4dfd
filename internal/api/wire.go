package api

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
)

// A Call is one thing that can be asked of the service, with the arguments A and the answer R.
//
// On a connection the service greets, and the client sends one object: the call's name, the
// caller and the arguments' fields. Any number of [Progress] objects follow, and then the
// answer or a refusal. Closing the connection before that means that the caller is gone.
// Builds of different ages meet during an upgrade, so a field keeps its name and meaning.
type Call[A, R any] struct {
	name string
	// answer is the key under which the answer comes.
	answer string
	reach  reach
}

// reach says which service a call is content with.
type reach int

const (
	upToDate    reach = iota // one as new as the client, started if need be
	anyAge                   // an older one too, while that is at work
	onlyRunning              // whichever runs; none is started
)

// None is the arguments, or the answer, of a call that has none.
type None struct{}

// Progress is what the service tells of a call before it answers.
type Progress struct {
	// TaskID comes as soon as a task exists, before it acts.
	TaskID string `json:"task_id,omitempty"`
	Event  *Event `json:"event,omitempty"`
	// Lane names a lane that has opened.
	Lane string `json:"lane,omitempty"`
	// Question is for a browser that the caller lends.
	Question *HostQuestion `json:"question,omitempty"`
}

type message struct {
	Progress
	Last    bool   `json:"last,omitempty"`
	Refusal string `json:"refusal,omitempty"`
	NoLane  bool   `json:"no_lane,omitempty"`
}

// A Refusal is a call that was not carried out: nothing ran.
type Refusal struct{ Message string }

func (r *Refusal) Error() string { return r.Message }

// ErrUnanswered is a service that ended under a call.
var ErrUnanswered = errors.New("the service ended before it answered")

// Do makes the call, and never sends it twice. A *Refusal means that nothing was done. Cancelling ctx hangs up.
func (call Call[A, R]) Do(ctx context.Context, c *Client, args A) (R, error) {
	return call.Watch(ctx, c, args, nil)
}

// Watch is Do, and gives the call's progress to watch.
func (call Call[A, R]) Watch(ctx context.Context, c *Client, args A, watch func(Progress)) (answer R, err error) {
	var fields map[string]json.RawMessage
	data, err := json.Marshal(args)
	if err == nil {
		err = json.Unmarshal(data, &fields)
	}
	if err != nil {
		return answer, err
	}
	fields["call"], _ = json.Marshal(call.name) // texts
	fields["caller"], _ = json.Marshal(c.Caller)

	conn, replies, err := c.connect(ctx, call.reach)
	if err != nil {
		return answer, err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	for err = json.NewEncoder(conn).Encode(fields); err == nil; {
		var raw json.RawMessage
		var m message
		if err = replies.Decode(&raw); err == nil {
			err = json.Unmarshal(raw, &m)
		}
		switch {
		case err != nil:
		case m.NoLane:
			return answer, ErrNoLane
		case m.Refusal != "":
			return answer, &Refusal{m.Refusal}
		case m.Last:
			if endsService(call.name) {
				_, _ = io.Copy(io.Discard, conn) // ends when the service has exited
			}
			var last map[string]json.RawMessage
			if err = json.Unmarshal(raw, &last); last[call.answer] != nil {
				err = json.Unmarshal(last[call.answer], &answer)
			}
			word(&answer, c.Caller.Wording())
			return answer, err
		case watch != nil:
			watch(m.Progress)
		}
	}
	if ctx.Err() != nil {
		return answer, ctx.Err()
	}
	return answer, fmt.Errorf("%w (%w); `errand status` shows whether anything was started", ErrUnanswered, err)
}

func endsService(name string) bool { return name == "stop" || name == "retire" }

// Tell sends progress to a caller. It is safe for concurrent use.
type Tell func(Progress)

// Routes is the service's end of the calls.
type Routes map[string]func(ctx context.Context, request []byte, tell Tell) (last map[string]any, err error)

// Route has the call answered by a function. Its ctx ends when the caller hangs up.
func (call Call[A, R]) Route(routes Routes, answer func(context.Context, A) (R, error)) {
	call.RouteWatched(routes, func(ctx context.Context, args A, _ Tell) (R, error) { return answer(ctx, args) })
}

// RouteWatched is Route, for a call that has progress.
func (call Call[A, R]) RouteWatched(routes Routes, answer func(context.Context, A, Tell) (R, error)) {
	routes[call.name] = func(ctx context.Context, request []byte, tell Tell) (map[string]any, error) {
		var args A
		if err := json.Unmarshal(request, &args); err != nil {
			return nil, err
		}
		value, err := answer(ctx, args, tell)
		last := map[string]any{"last": true, call.answer: value}
		if raw, isRaw := any(value).(json.RawMessage); isRaw && raw == nil {
			delete(last, call.answer) // to a script, no value is not null
		}
		return last, err
	}
}

// Serve greets a connection, answers its one call, and closes it.
func (routes Routes) Serve(conn io.ReadWriteCloser, greeting Greeting) {
	defer conn.Close()
	var sending sync.Mutex
	send := func(value any) {
		sending.Lock()
		defer sending.Unlock()
		_ = json.NewEncoder(conn).Encode(value) // the caller may be gone, and the journal has the result
	}
	send(greeting)
	var request json.RawMessage
	var head struct{ Call string }
	if json.NewDecoder(conn).Decode(&request) != nil || json.Unmarshal(request, &head) != nil {
		return
	}
	ctx, hangUp := context.WithCancel(context.Background())
	defer hangUp()
	go func() {
		_, _ = io.Copy(io.Discard, conn)
		hangUp()
	}()
	route := routes[head.Call]
	if route == nil {
		send(message{Last: true, Refusal: fmt.Sprintf("this service does not know the call %q; run `errand stop`, and try again", head.Call)})
		return
	}
	last, err := route(ctx, request, func(p Progress) { send(p) })
	if err != nil {
		send(message{Last: true, Refusal: err.Error(), NoLane: errors.Is(err, ErrNoLane)})
		return
	}
	if send(last); endsService(head.Call) {
		<-ctx.Done() // its client waits for this process to end
	}
}
