package x11

import (
	"errors"
	"fmt"
	"image"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/jezek/xgb/xproto"
	"github.com/jezek/xgb/xtest"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/surface/desktop"
)

const (
	keysymShift, keysymControl, keysymAlt xproto.Keysym = 0xffe1, 0xffe3, 0xffe9
	keysymF1, keysymUnicode               xproto.Keysym = 0xffbe, 0x1000000
)

var namedKeysyms = map[string]xproto.Keysym{
	"Enter": 0xff0d, "Tab": 0xff09, "Escape": 0xff1b, "Backspace": 0xff08, "Delete": 0xffff, "Insert": 0xff63, "Home": 0xff50, "End": 0xff57,
	"PageUp": 0xff55, "PageDown": 0xff56, "ArrowLeft": 0xff51, "ArrowUp": 0xff52, "ArrowRight": 0xff53, "ArrowDown": 0xff54, "ContextMenu": 0xff67, "Space": ' ',
}

func keysymOf(name string) xproto.Keysym {
	if known, ok := namedKeysyms[name]; ok {
		return known
	}
	if n, err := strconv.Atoi(strings.TrimPrefix(name, "F")); err == nil && len(name) > 1 {
		return keysymF1 + xproto.Keysym(n-1)
	}
	r, _ := utf8.DecodeRuneInString(name)
	if r <= unicode.MaxLatin1 {
		return xproto.Keysym(r)
	}
	return keysymUnicode | xproto.Keysym(r)
}

// A Keymap is what each key of the keyboard gives.
type Keymap struct {
	first   xproto.Keycode
	width   int
	keysyms []xproto.Keysym
}

// Keymap reads the keyboard's layout as it now is.
func (s *Screen) Keymap() (Keymap, error) {
	reply, err := xproto.GetKeyboardMapping(s.conn, s.setup.MinKeycode, byte(s.setup.MaxKeycode-s.setup.MinKeycode+1)).Reply()
	if err != nil || reply == nil || reply.KeysymsPerKeycode == 0 {
		return Keymap{}, errors.Join(err, errors.New("the keyboard's layout cannot be read"))
	}
	return Keymap{s.setup.MinKeycode, int(reply.KeysymsPerKeycode), reply.Keysyms}, nil
}

// Keysym is what a key gives: alone at level 0, with Shift at level 1.
func (m Keymap) Keysym(code xproto.Keycode, level int) xproto.Keysym {
	if at := int(code-m.first)*m.width + level; code >= m.first && level < m.width && at < len(m.keysyms) {
		return m.keysyms[at]
	}
	return 0
}

// find returns the key that gives a keysym, or zero.
func (m Keymap) find(keysym xproto.Keysym) (code xproto.Keycode, shifted bool) {
	for level := range min(2, m.width) {
		for at := level; at < len(m.keysyms); at += m.width {
			if m.keysyms[at] == keysym {
				return m.first + xproto.Keycode(at/m.width), level == 1
			}
		}
	}
	return 0, false
}

// spare returns a key that gives nothing, or zero.
func (m Keymap) spare() xproto.Keycode {
	for at := len(m.keysyms) - m.width; at > 0; at -= m.width {
		if !slices.ContainsFunc(m.keysyms[at:at+m.width], func(k xproto.Keysym) bool { return k != 0 }) {
			return m.first + xproto.Keycode(at/m.width)
		}
	}
	return 0
}

// Key implements desktop.Screen. Flush must follow it.
func (s *Screen) Key(key contract.Key) error {
	layout, err := s.Keymap()
	if err != nil {
		return err
	}
	state, err := xproto.QueryPointer(s.conn, s.root).Reply()
	if err != nil || state == nil {
		return errors.Join(err, errors.New("the keyboard's state cannot be read"))
	}
	keysym := keysymOf(key.Name)
	code, shifted := layout.find(keysym)
	r, size := utf8.DecodeRuneInString(key.Name)
	character, plain := size == len(key.Name), !key.Control && !key.Alt
	const groupBits = 3 << 13
	// A character that the layout in use lacks is put on a spare key for a moment.
	if code == 0 || (character && plain && state.Mask&groupBits != 0) {
		if code, shifted = layout.spare(), false; code == 0 {
			return fmt.Errorf("the keyboard has no key for %q", key.Name)
		}
		if err := xproto.ChangeKeyboardMappingChecked(s.conn, 1, code, 2, []xproto.Keysym{keysym, keysym}).Check(); err != nil {
			return err
		}
		s.borrowed = append(s.borrowed, code)
	} else if character && plain && unicode.IsLetter(r) && state.Mask&xproto.ModMaskLock != 0 {
		shifted = !shifted
	}
	var codes []xproto.Keycode
	for _, modifier := range []struct {
		held   bool
		keysym xproto.Keysym
	}{{key.Control, keysymControl}, {key.Alt, keysymAlt}, {key.Shift || shifted, keysymShift}} {
		if held, _ := layout.find(modifier.keysym); modifier.held {
			codes = append(codes, held)
		}
	}
	codes = append(codes, code)
	for _, code := range codes {
		err = errors.Join(err, s.fake(xproto.KeyPress, byte(code), image.Point{}))
	}
	for _, code := range slices.Backward(codes) {
		err = errors.Join(err, s.fake(xproto.KeyRelease, byte(code), image.Point{}))
	}
	return err
}

func (s *Screen) returnKeys() {
	for _, code := range s.borrowed {
		_ = xproto.ChangeKeyboardMappingChecked(s.conn, 1, code, 2, []xproto.Keysym{0, 0}).Check() // a key that no keyboard has keeps a meaning
	}
	s.borrowed = nil
}

// fake sends one event, having noted it so that it is not taken for a person's.
func (s *Screen) fake(kind, detail byte, at image.Point) error {
	s.mu.Lock()
	switch kind {
	case xproto.MotionNotify:
		s.moves = append(s.moves[max(0, len(s.moves)-32):], at)
	case xproto.KeyPress, xproto.ButtonPress:
		s.own = append(s.own[max(0, len(s.own)-1024):], Input{Kind: kind, Detail: detail})
	}
	s.mu.Unlock()
	return xtest.FakeInputChecked(s.conn, kind, detail, 0, s.root, int16(at.X), int16(at.Y), 0).Check()
}

// Move implements desktop.Screen.
func (s *Screen) Move(to image.Point) error { return s.fake(xproto.MotionNotify, 0, to) }

// Button implements desktop.Screen.
func (s *Screen) Button(b desktop.Button, down bool) error {
	kind, logical := byte(xproto.ButtonRelease), map[desktop.Button]byte{desktop.Left: 1, desktop.Right: 3}[b]
	if down {
		kind = xproto.ButtonPress
	}
	return s.fake(kind, logical, image.Point{})
}

// Wheel implements desktop.Screen.
func (s *Screen) Wheel(notches int) (err error) {
	button := byte(5)
	if notches < 0 {
		button, notches = 4, -notches
	}
	for range notches {
		err = errors.Join(err, s.fake(xproto.ButtonPress, button, image.Point{}), s.fake(xproto.ButtonRelease, button, image.Point{}))
	}
	return err
}
