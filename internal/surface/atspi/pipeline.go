package atspi

import (
	"context"
	"errors"
	"strings"

	"github.com/godbus/dbus/v5"

	"github.com/errand-gui/errand/internal/surface/desktop"
)

// inFlight is how many calls may await their answers. More would fill the socket of a program that hangs, and block.
const inFlight = 128

// A pipeline asks a program many questions without waiting for each answer. An answer may lead to more.
type pipeline struct {
	conn    *dbus.Conn
	name    string
	waiting []question
}

type question struct {
	path   dbus.ObjectPath
	method string
	args   []any
	// then is not called if the object is gone, or does not know the question.
	then func(answer any)
	// always has it called all the same, with nil.
	always bool
	call   *dbus.Call
}

func (a *app) pipeline() *pipeline { return &pipeline{conn: a.conn, name: a.name} }

func qualified(method string) string {
	if strings.HasPrefix(method, "org.") {
		return method
	}
	return prefix + method
}

func (p *pipeline) ask(path dbus.ObjectPath, method string, then func(any), args ...any) {
	p.waiting = append(p.waiting, question{path: path, method: qualified(method), args: args, then: then})
}

// askOr is ask, with nil for an answer if there is none.
func (p *pipeline) askOr(path dbus.ObjectPath, method string, then func(any), args ...any) {
	p.ask(path, method, then, args...)
	p.waiting[len(p.waiting)-1].always = true
}

func (p *pipeline) get(path dbus.ObjectPath, face, property string, then func(any)) {
	p.ask(path, "org.freedesktop.DBus.Properties.Get", func(answer any) { then(as[dbus.Variant](answer).Value()) }, prefix+face, property)
}

// run returns once all is answered, or with desktop.ErrGone if the program is.
func (p *pipeline) run(ctx context.Context) error {
	for sent := 0; len(p.waiting) > 0; sent-- {
		for ; sent < min(len(p.waiting), inFlight); sent++ {
			q := &p.waiting[sent]
			q.call = p.conn.Object(p.name, q.path).Go(q.method, dbus.FlagNoAutoStart, make(chan *dbus.Call, 1), q.args...)
		}
		q := p.waiting[0]
		p.waiting = p.waiting[1:]
		select {
		case <-q.call.Done:
		case <-ctx.Done():
			return ctx.Err()
		}
		if err := q.call.Err; err != nil && programGone(err) {
			return desktop.ErrGone
		} else if err == nil && len(q.call.Body) > 0 {
			q.then(q.call.Body[0])
		} else if q.always {
			q.then(nil)
		}
	}
	return nil
}

func programGone(err error) bool {
	var said dbus.Error
	if !errors.As(err, &said) {
		return true
	}
	return strings.HasSuffix(said.Name, ".ServiceUnknown") || strings.HasSuffix(said.Name, ".NameHasNoOwner") || strings.HasSuffix(said.Name, ".NoReply")
}

// as is zero for an answer of another type, which a program is free to give.
func as[T any](answer any) T {
	value, _ := answer.(T)
	return value
}

// pathOf reads a reference, which is a name on the bus and a path.
func pathOf(answer any) dbus.ObjectPath {
	if parts := as[[]any](answer); len(parts) == 2 && !strings.HasSuffix(string(as[dbus.ObjectPath](parts[1])), "/null") {
		return as[dbus.ObjectPath](parts[1])
	}
	return ""
}
