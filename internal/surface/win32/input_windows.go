package win32

import (
	"errors"
	"fmt"
	"image"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"
	"unsafe"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/surface/desktop"
	w "github.com/errand-gui/errand/internal/surface/winapi"
)

// ownMark goes with errand's input, so that it is not taken for a person's.
const ownMark = 0x45524e44

// The two shapes of an INPUT, which have one size.
type (
	mouseInput struct {
		kind       uintptr
		x, y, data int32
		flags, _   uint32
		mark       uintptr
	}
	keyInput struct {
		kind      uintptr
		key, unit uint16
		flags, _  uint32
		mark      uintptr
		_         [8]byte
	}
)

func send[Input mouseInput | keyInput](inputs ...Input) error {
	if w.User32.Call("SendInput", uintptr(len(inputs)), uintptr(unsafe.Pointer(&inputs[0])), unsafe.Sizeof(inputs[0])) != uintptr(len(inputs)) {
		return errors.New("the input was refused; the screen may be locked")
	}
	return nil
}

// Move implements desktop.Screen.
func (s *Screen) Move(to image.Point) error {
	// Places are given in 65536ths of all the screens together; this is the middle of the pixel.
	scaled := func(at int, origin, size uintptr) int32 {
		metric := func(index uintptr) int { return int(int32(w.User32.Call("GetSystemMetrics", index))) }
		return int32(((at-metric(origin))<<16 + 1<<15) / max(1, metric(size)))
	}
	return send(mouseInput{
		kind: w.INPUT_MOUSE, flags: w.MOUSEEVENTF_MOVE | w.MOUSEEVENTF_ABSOLUTE | w.MOUSEEVENTF_VIRTUALDESK, mark: ownMark,
		x: scaled(to.X, w.SM_XVIRTUALSCREEN, w.SM_CXVIRTUALSCREEN), y: scaled(to.Y, w.SM_YVIRTUALSCREEN, w.SM_CYVIRTUALSCREEN),
	})
}

// Button implements desktop.Screen.
func (s *Screen) Button(b desktop.Button, down bool) error {
	flags := map[bool]uint32{true: w.MOUSEEVENTF_LEFTDOWN, false: w.MOUSEEVENTF_LEFTUP}
	if swapped := w.User32.Call("GetSystemMetrics", w.SM_SWAPBUTTON) != 0; (b == desktop.Right) != swapped {
		flags = map[bool]uint32{true: w.MOUSEEVENTF_RIGHTDOWN, false: w.MOUSEEVENTF_RIGHTUP}
	}
	return send(mouseInput{kind: w.INPUT_MOUSE, flags: flags[down], mark: ownMark})
}

// Wheel implements desktop.Screen.
func (s *Screen) Wheel(notches int) error {
	return send(mouseInput{kind: w.INPUT_MOUSE, flags: w.MOUSEEVENTF_WHEEL, data: int32(-notches * w.WHEEL_DELTA), mark: ownMark})
}

var (
	plainKeys = map[string]uint16{"Enter": w.VK_RETURN, "Tab": w.VK_TAB, "Escape": w.VK_ESCAPE, "Backspace": w.VK_BACK, "Space": w.VK_SPACE}
	// Without the extended flag these are the number pad's, which Shift turns into digits.
	extendedKeys = map[string]uint16{
		"Delete": w.VK_DELETE, "Insert": w.VK_INSERT, "Home": w.VK_HOME, "End": w.VK_END, "PageUp": w.VK_PRIOR, "PageDown": w.VK_NEXT,
		"ArrowLeft": w.VK_LEFT, "ArrowUp": w.VK_UP, "ArrowRight": w.VK_RIGHT, "ArrowDown": w.VK_DOWN, "ContextMenu": w.VK_APPS,
	}
)

// characterGap is for Windows 11's Notepad, which drops or repeats characters that come faster.
const characterGap = 25 * time.Millisecond

// Key implements desktop.Screen.
func (s *Screen) Key(key contract.Key) error {
	main := keyInput{key: plainKeys[key.Name]}
	number, notNumber := strconv.Atoi(strings.TrimPrefix(key.Name, "F"))
	units := utf16.Encode([]rune(key.Name))
	switch {
	case main.key != 0:
	case extendedKeys[key.Name] != 0:
		main = keyInput{key: extendedKeys[key.Name], flags: w.KEYEVENTF_EXTENDEDKEY}
	case notNumber == nil && len(key.Name) > 1:
		main.key = w.VK_F1 + uint16(number-1)
	case !key.Control && !key.Alt && !key.Shift:
		time.Sleep(characterGap - time.Since(s.typedAt))
		defer func() { s.typedAt = time.Now() }()
		var strokes []keyInput
		for _, unit := range units {
			strokes = append(strokes, stroke(keyInput{unit: unit, flags: w.KEYEVENTF_UNICODE})...)
		}
		return send(strokes...)
	default:
		found := int16(w.User32.Call("VkKeyScanW", uintptr(utf16.Encode([]rune(strings.ToLower(key.Name)))[0])))
		if found < 0 {
			return fmt.Errorf("the keyboard has no key for %q", key.Name)
		}
		main.key, key.Shift = uint16(found&0xff), key.Shift || found&0x100 != 0
	}
	var keys []keyInput
	for code, held := range map[uint16]bool{w.VK_CONTROL: key.Control, w.VK_MENU: key.Alt, w.VK_SHIFT: key.Shift} {
		if held {
			keys = append(keys, keyInput{key: code})
		}
	}
	return send(stroke(append(keys, main)...)...)
}

// stroke presses keys in order, and lets them go in the opposite one.
func stroke(keys ...keyInput) []keyInput {
	for i, key := range keys {
		if keys[i].kind, keys[i].mark = w.INPUT_KEYBOARD, ownMark; key.key != 0 {
			keys[i].unit = uint16(w.User32.Call("MapVirtualKeyW", uintptr(key.key), w.MAPVK_VK_TO_VSC))
		}
	}
	for _, key := range slices.Backward(slices.Clone(keys)) {
		key.flags |= w.KEYEVENTF_KEYUP
		keys = append(keys, key)
	}
	return keys
}
