package repl

import (
	"embed"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"time"
)

//go:embed manual/*
var manual embed.FS

// The most that scripts may wait for at once. Each wait holds memory, and each call a connection.
const (
	mostTimers = 10_000
	mostCalls  = 256
)

// host is all that a script can ask of this process.
func (l *loop) host(op string, raw json.RawMessage) (any, error) {
	var args struct {
		ID, Serial int
		Text, Base string
		Failed     bool
		MS         float64
		Bytes      []byte
		Meta       map[string]any
		Call       string
		Args       json.RawMessage
	}
	if err := json.Unmarshal(raw, &args); err != nil {
		return nil, err
	}
	switch op {
	case "write":
		l.out.written = add(l.out.written, args.Text)
	case "log":
		l.out.logged = add(l.out.logged, args.Text+"\n")
	case "image":
		return nil, l.out.addImage(args.Bytes)
	case "meta":
		l.out.meta = args.Meta
	case "finish":
		l.finish(args.Serial, args.Text, args.Failed)
	case "setTimer":
		if len(l.era.timers) >= mostTimers {
			return nil, fmt.Errorf("more than %d timers are waiting", mostTimers)
		}
		l.era.setTimer(args.ID, time.Duration(args.MS*float64(time.Millisecond)))
	case "clearTimer":
		l.era.timers = slices.DeleteFunc(l.era.timers, func(t timer) bool { return t.id == args.ID })
	case "call":
		return nil, l.begin(args.ID, args.Call, args.Args)
	case "surroundings":
		home, _ := os.UserHomeDir() // it may have none
		return map[string]string{"cwd": l.bridge.client.Caller.Folder, "homeDir": home, "tmpDir": os.TempDir(), "session": l.bridge.session}, nil
	case "manual":
		text, err := manual.ReadFile("manual/" + args.Text)
		return string(text), err
	case "encode":
		return []byte(args.Text), nil
	case "decode":
		return string(args.Bytes), nil
	case "url":
		return parseURL(args.Text, args.Base)
	case "memo":
		return l.bridge.memo(args.Args), nil
	default:
		return nil, fmt.Errorf("the host has no operation %q", op)
	}
	return nil, nil
}

// begin makes a call to the service, whose answer comes back through the loop.
func (l *loop) begin(id int, call string, args json.RawMessage) error {
	from := l.era
	if from.ctx.Err() != nil {
		return nil //nolint:nilerr // a stopped script gets no answer, as it could catch an error and go on
	}
	if from.waiting >= mostCalls {
		return fmt.Errorf("more than %d browser calls are waiting; await some first", mostCalls)
	}
	from.waiting++
	go func() {
		value, err := l.bridge.call(from.ctx, call, args)
		a := answer{ID: id, Value: value, from: from}
		if err != nil {
			a.Error = err.Error()
		}
		select {
		case l.answers <- a:
		case <-from.ctx.Done():
		}
	}()
	return nil
}
