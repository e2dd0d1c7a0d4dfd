package x11

import (
	"errors"
	"io"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
)

// awaitStop calls stop for Ctrl+Alt+F12, until it is closed. The server keeps that
// key for switching consoles, so only XInput's raw events tell of it, and the library has none.
func (s *Screen) awaitStop(stop func()) (io.Closer, error) {
	l, err := dial(s.getenv)
	if err != nil {
		return nil, err
	}
	const queryVersion, selectEvents, allMasters, rawPress, rawRelease = 47, 46, 1, 13, 14
	input := s.opcode("XInputExtension")
	selection := []byte{input, selectEvents, 5, 0, 0, 0, 0, 0, 1, 0, 0, 0, allMasters, 0, 1, 0, 0, 0, 0, 0}
	xgb.Put32(selection[4:], uint32(s.root))
	xgb.Put32(selection[16:], 1<<rawPress|1<<rawRelease)
	version := []byte{input, queryVersion, 2, 0, 2, 0, 2, 0} // from 2.1 on, raw events come during a grab too
	err = l.handshake()
	// The second answer says that the selection has been made.
	for _, request := range [][]byte{version, append(selection, version...)} {
		if err == nil {
			if _, err = l.Write(request); err == nil {
				_, err = l.reply()
			}
		}
	}
	if err = errors.Join(err, l.SetDeadline(noDeadline)); err != nil {
		l.Close()
		return nil, err
	}
	go func() {
		down := map[byte]bool{}
		for head, _, err := l.message(); err == nil; head, _, err = l.message() {
			if head[0] != xproto.GeGeneric {
				continue
			}
			if key := head[16]; xgb.Get16(head[8:]) == rawRelease {
				delete(down, key)
			} else if down[key] = true; len(down) >= 3 && s.isStop(down) {
				stop()
			}
		}
	}()
	return l, nil
}

// isStop reports whether Control, Alt and F12 are among the keys.
func (s *Screen) isStop(down map[byte]bool) bool {
	layout, _ := s.Keymap() // an empty one has no such keys
	held := map[xproto.Keysym]bool{}
	for code := range down {
		held[layout.Keysym(xproto.Keycode(code), 0)] = true
	}
	// The right-hand key's keysym follows the left's.
	return (held[keysymControl] || held[keysymControl+1]) && (held[keysymAlt] || held[keysymAlt+1]) && held[keysymOf("F12")]
}
