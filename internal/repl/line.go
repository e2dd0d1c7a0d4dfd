package repl

import (
	"context"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// A line has tool calls run one at a time, in the order of their arrival.
// The SDK starts a goroutine for each, so the next is not read until the last has its place.
type line struct {
	sdk.Transport
	sdk.Connection

	mu sync.Mutex
	// placed is closed when the call that was read last has its place, or was refused.
	placed chan struct{}
	latest jsonrpc.ID
	// ahead is closed when every call that has a place is over.
	ahead chan struct{}
}

func (l *line) Connect(ctx context.Context) (_ sdk.Connection, err error) {
	l.Connection, err = l.Transport.Connect(ctx)
	return l, err
}

func (l *line) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := l.Connection.Read(ctx)
	request, ok := message.(*jsonrpc.Request)
	if !ok || request.Method != "tools/call" || !request.IsCall() {
		return message, err
	}
	l.mu.Lock()
	placed := l.placed
	l.mu.Unlock()
	if placed != nil {
		select {
		case <-placed:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.placed, l.latest = make(chan struct{}), request.ID
	return message, nil
}

func (l *line) Write(ctx context.Context, message jsonrpc.Message) error {
	l.mu.Lock()
	if response, ok := message.(*jsonrpc.Response); ok && response.ID == l.latest {
		l.admitNext()
	}
	l.mu.Unlock()
	return l.Connection.Write(ctx, message)
}

func (l *line) admitNext() {
	if l.placed != nil {
		close(l.placed)
		l.placed = nil
	}
}

func (l *line) oneAtATime(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		if method != "tools/call" {
			return next(ctx, method, request)
		}
		over := make(chan struct{})
		defer close(over)
		l.mu.Lock()
		ahead := l.ahead
		l.ahead = over
		l.admitNext()
		l.mu.Unlock()
		if ahead != nil {
			<-ahead
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		return next(ctx, method, request)
	}
}
