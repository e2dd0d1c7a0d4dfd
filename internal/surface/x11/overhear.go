package x11

import (
	"image"
	"io"
	"strconv"
	"time"
	"unicode"

	"github.com/jezek/xgb/xproto"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/surface/desktop"
)

const (
	keysymCapsLock, keysymLeftTab, keysymPadEnter xproto.Keysym = 0xffe5, 0xfe20, 0xff8d
	keysymPad0, keysymSuper                       xproto.Keysym = 0xffb0, 0xffeb
)

// Overhear implements desktop.Overhearer.
func (s *Screen) Overhear(hear func(desktop.Touch)) (io.Closer, error) {
	var pointer image.Point
	held := map[xproto.Keysym]bool{}
	if state, err := xproto.QueryPointer(s.conn, s.root).Reply(); err == nil && state != nil {
		pointer, held[keysymCapsLock] = image.Pt(int(state.RootX), int(state.RootY)), state.Mask&xproto.ModMaskLock != 0
	}
	return s.Listen(func(in Input) {
		touch := desktop.Touch{At: time.Now(), Point: pointer}
		switch in.Kind {
		case xproto.MotionNotify:
			pointer = in.At
		case xproto.ButtonPress, xproto.ButtonRelease:
			if button, ok := map[byte]desktop.Button{1: desktop.Left, 3: desktop.Right}[in.Detail]; ok {
				touch.Button, touch.Up, touch.Window = button, in.Kind == xproto.ButtonRelease, s.WindowAt(pointer)
				hear(touch)
			}
		default:
			layout, _ := s.Keymap() // without one, no key has a name
			if layout.width == 0 {
				return
			}
			if touch.Key = keyOf(layout, in, held); touch.Key.Name != "" {
				if touch.Window = s.Focused(); touch.Window == 0 { // the focus follows the pointer
					touch.Window = s.WindowAt(pointer)
				}
				hear(touch)
			}
		}
	})
}

// keyOf names a key that went down, and keeps track of the modifiers.
func keyOf(layout Keymap, in Input, held map[xproto.Keysym]bool) contract.Key {
	code, down := xproto.Keycode(in.Detail), in.Kind == xproto.KeyPress
	keysym := layout.Keysym(code, 0)
	either := func(left xproto.Keysym) bool { return held[left] || held[left+1] }
	switch {
	case keysym == keysymCapsLock:
		held[keysym] = held[keysym] != down
		return contract.Key{}
	case keysym >= keysymShift && keysym <= keysymSuper+1:
		held[keysym] = down
		return contract.Key{}
	case !down:
		return contract.Key{}
	}
	key := contract.Key{Shift: either(keysymShift), Control: either(keysymControl), Alt: either(keysymAlt), Meta: either(keysymSuper)}
	upper := layout.Keysym(code, 1)
	if upper != 0 && (key.Shift || (upper >= keysymPad0 && upper <= keysymPad0+9)) {
		keysym = upper
	}
	if key.Name = nameOf(keysym); held[keysymCapsLock] && keysym <= unicode.MaxLatin1 && !key.Shift && !key.Control {
		key.Name = string(unicode.ToUpper(rune(keysym)))
	}
	return key
}

func nameOf(keysym xproto.Keysym) string {
	switch {
	case keysym == keysymLeftTab:
		return "Tab"
	case keysym == keysymPadEnter:
		return "Enter"
	case keysym >= ' ' && keysym <= unicode.MaxLatin1, keysym&^0xffffff == keysymUnicode:
		return string(rune(keysym & 0xffffff))
	case keysym >= keysymPad0 && keysym <= keysymPad0+9:
		return strconv.Itoa(int(keysym - keysymPad0))
	case keysym >= keysymF1 && keysym < keysymF1+12:
		return "F" + strconv.Itoa(int(keysym-keysymF1)+1)
	}
	for name, known := range namedKeysyms {
		if known == keysym {
			return name
		}
	}
	return ""
}
