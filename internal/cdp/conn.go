// Package cdp is the wire to a browser: the DevTools protocol, with flat sessions.
//
// Commands go out in the order in which [Conn.Send] is called, without waiting
// for replies, and events arrive in the order in which the browser sent them.
package cdp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
)

// ErrClosed means that the browser is gone.
var ErrClosed = errors.New("the browser closed its connection")

// A Transport carries whole messages.
type Transport interface {
	Read() ([]byte, error)
	Write(message []byte) error
	Close() error
}

// Params are a command's parameters.
type Params = map[string]any

// A Handler gets a session's events on the goroutine that reads the wire, so
// it may send commands, but must never wait for a reply.
type Handler func(method string, params json.RawMessage)

// An Error is the browser's refusal of a command.
type Error struct {
	Method  string `json:"-"`
	Message string `json:"message"`
}

func (e *Error) Error() string { return e.Method + ": " + e.Message }

// A Conn is one connection to a browser.
type Conn struct {
	transport Transport
	closed    chan struct{}

	mu       sync.Mutex
	lastID   int64
	calls    map[int64]*Call
	handlers map[string]Handler
	outbox   [][]byte
	posted   chan struct{}
}

// A Call is a command that was sent.
type Call struct {
	// Done is closed when the reply has come, or never will.
	Done chan struct{}

	session, method string
	result          json.RawMessage
	err             error
}

// New starts reading and writing the transport.
func New(transport Transport) *Conn {
	c := &Conn{
		transport: transport,
		closed:    make(chan struct{}),
		calls:     map[int64]*Call{},
		handlers:  map[string]Handler{},
		posted:    make(chan struct{}, 1),
	}
	go c.read()
	go c.write()
	return c
}

// Closed is closed when the connection has ended.
func (c *Conn) Closed() <-chan struct{} { return c.closed }

// Close ends the connection.
func (c *Conn) Close() { _ = c.transport.Close() }

// Handle sends a session's events to the handler. The browser's own session is "".
func (c *Conn) Handle(session string, handler Handler) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.handlers[session] = handler
}

// Forget drops a session that has ended, and fails its calls, which get no reply.
func (c *Conn) Forget(session string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.handlers, session)
	for id, call := range c.calls {
		if call.session == session {
			delete(c.calls, id)
			call.finish(nil, &Error{Method: call.method, Message: "the page was closed"})
		}
	}
}

// Send queues a command, and never blocks.
func (c *Conn) Send(session, method string, params Params) *Call {
	call := &Call{Done: make(chan struct{}), session: session, method: method}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.calls == nil {
		call.finish(nil, ErrClosed)
		return call
	}
	c.lastID++
	message, err := json.Marshal(struct {
		ID      int64  `json:"id"`
		Session string `json:"sessionId,omitempty"`
		Method  string `json:"method"`
		Params  Params `json:"params,omitempty"`
	}{c.lastID, session, method, params})
	if err != nil {
		call.finish(nil, err)
		return call
	}
	c.calls[c.lastID] = call
	c.outbox = append(c.outbox, message)
	select {
	case c.posted <- struct{}{}:
	default:
	}
	return call
}

// Do sends a command and waits for its reply. The result may be nil.
func (c *Conn) Do(ctx context.Context, session, method string, params Params, result any) error {
	return c.Send(session, method, params).Wait(ctx, result)
}

// Wait waits for the reply, and decodes it into result unless that is nil.
func (call *Call) Wait(ctx context.Context, result any) error {
	select {
	case <-call.Done:
		return call.Decode(result)
	case <-ctx.Done():
		return fmt.Errorf("%s: %w", call.method, ctx.Err())
	}
}

// Decode reads the reply of a call that is done.
func (call *Call) Decode(result any) error {
	if call.err != nil || result == nil {
		return call.err
	}
	return json.Unmarshal(call.result, result)
}

func (call *Call) finish(result json.RawMessage, err error) {
	call.result, call.err = result, err
	close(call.Done)
}

func (c *Conn) write() {
	for {
		select {
		case <-c.posted:
		case <-c.closed:
			return
		}
		c.mu.Lock()
		messages := c.outbox
		c.outbox = nil
		c.mu.Unlock()
		for _, message := range messages {
			if c.transport.Write(message) != nil {
				c.Close()
				return
			}
		}
	}
}

func (c *Conn) read() {
	for {
		data, err := c.transport.Read()
		if err != nil {
			break
		}
		c.deliver(data)
	}
	c.Close()
	c.mu.Lock()
	defer c.mu.Unlock()
	close(c.closed)
	for _, call := range c.calls {
		call.finish(nil, ErrClosed)
	}
	c.calls = nil
}

func (c *Conn) deliver(data []byte) {
	var message struct {
		ID      int64           `json:"id"`
		Session string          `json:"sessionId"`
		Method  string          `json:"method"`
		Params  json.RawMessage `json:"params"`
		Result  json.RawMessage `json:"result"`
		Error   *Error          `json:"error"`
	}
	if json.Unmarshal(data, &message) != nil {
		return
	}
	c.mu.Lock()
	call, handler := c.calls[message.ID], c.handlers[message.Session]
	delete(c.calls, message.ID)
	c.mu.Unlock()
	switch {
	case call != nil && message.Error != nil:
		message.Error.Method = call.method
		call.finish(nil, message.Error)
	case call != nil:
		call.finish(message.Result, nil)
	case message.Method != "" && handler != nil:
		handler(message.Method, message.Params)
	}
}
