package x11

import (
	"errors"
	"image"
	"io"
	"slices"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/record"
	"github.com/jezek/xgb/xproto"

	"github.com/errand-gui/errand/internal/surface/desktop"
)

// An Input is one event of the keyboard or the pointer, whoever caused it.
type Input struct {
	// Kind is xproto's KeyPress, KeyRelease, ButtonPress, ButtonRelease or MotionNotify, and Detail its key or button.
	Kind, Detail byte
	// At is where the pointer is; only a move is sure to have it.
	At image.Point
}

// Listen passes on all input, in order, on a goroutine of its own, until it is closed.
func (s *Screen) Listen(hear func(Input)) (io.Closer, error) {
	id, err := record.NewContextId(s.conn)
	if err != nil {
		return nil, err
	}
	events := []record.Range{{DeviceEvents: record.Range8{First: xproto.KeyPress, Last: xproto.MotionNotify}}}
	if err := record.CreateContextChecked(s.conn, id, 0, 1, 1, []record.ClientSpec{record.CsAllClients}, events).Check(); err != nil {
		return nil, err
	}
	// One request has replies without end, which the library cannot read; so they get a connection of their own.
	l, err := dial(s.getenv)
	if err != nil {
		return nil, err
	}
	const enableContext = 5
	request := []byte{s.opcode("RECORD"), enableContext, 2, 0, 0, 0, 0, 0}
	xgb.Put32(request[4:], uint32(id))
	if err = l.handshake(); err == nil {
		_, err = l.Write(request)
	}
	if err == nil {
		_, err = l.reply() // which says that recording has begun
	}
	if err = errors.Join(err, l.SetDeadline(noDeadline)); err != nil {
		l.Close()
		return nil, err
	}
	go func() {
		for data, err := l.reply(); err == nil; data, err = l.reply() {
			for ; len(data) >= 32; data = data[32:] {
				hear(Input{Kind: data[0] & 0x7f, Detail: data[1], At: image.Pt(int(int16(xgb.Get16(data[20:]))), int(int16(xgb.Get16(data[22:]))))})
			}
		}
	}()
	return l, nil
}

func (l *link) handshake() error {
	head := make([]byte, 8)
	if _, err := l.Write(nil); err != nil {
		return err
	}
	if _, err := io.ReadFull(l, head); err != nil || head[0] != 1 {
		return errors.Join(err, errors.New("the X server refused a second connection"))
	}
	_, err := io.CopyN(io.Discard, l, 4*int64(xgb.Get16(head[6:])))
	return err
}

// message returns the next reply or event.
func (l *link) message() (head, body []byte, err error) {
	head = make([]byte, 32)
	if _, err := io.ReadFull(l, head); err != nil {
		return nil, nil, err
	}
	switch head[0] {
	case 0:
		err = errors.New("the X server does not let its input be watched")
	case 1, xproto.GeGeneric:
		body = make([]byte, 4*xgb.Get32(head[4:]))
		_, err = io.ReadFull(l, body)
	}
	return head, body, err
}

// reply returns the body of the next reply, passing over events.
func (l *link) reply() ([]byte, error) {
	for {
		if head, body, err := l.message(); err != nil || head[0] == 1 {
			return body, err
		}
	}
}

// jolt is how many pixels a knock on the table may move the pointer.
const jolt = 6

// watch tells a person's input from errand's own.
func (s *Screen) watch(w desktop.Watcher) func(Input) {
	var resting image.Point
	if pointer, err := xproto.QueryPointer(s.conn, s.root).Reply(); err == nil && pointer != nil {
		resting = image.Pt(int(pointer.RootX), int(pointer.RootY))
	}
	return func(in Input) {
		switch {
		case in.Kind == xproto.KeyRelease, in.Kind == xproto.ButtonRelease:
		case s.sent(in):
			if in.Kind == xproto.MotionNotify {
				resting = in.At
			}
		case in.Kind != xproto.MotionNotify:
			w.Person()
		case !in.At.In(image.Rectangle{Min: resting, Max: resting}.Inset(-jolt)):
			resting = in.At
			w.Person()
		}
	}
}

// sent reports whether the input is one that errand sent.
func (s *Screen) sent(in Input) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if in.Kind == xproto.MotionNotify {
		return slices.Contains(s.moves, in.At)
	}
	at := slices.Index(s.own, Input{Kind: in.Kind, Detail: in.Detail})
	if at >= 0 {
		s.own = s.own[at+1:]
	}
	return at >= 0
}
