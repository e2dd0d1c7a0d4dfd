package chrome

import (
	"runtime"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/errand-gui/errand/internal/cdp"
	"github.com/errand-gui/errand/internal/contract"
)

// keyCodes are the legacy codes of the named keys, which many pages still go by.
var keyCodes = map[string]int{
	"Backspace": 8, "Tab": 9, "Enter": 13, "Shift": 16, "Control": 17, "Alt": 18, "Escape": 27, "PageUp": 33, "PageDown": 34,
	"End": 35, "Home": 36, "ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40, "Insert": 45, "Delete": 46,
	"Meta": 91, "ContextMenu": 93,
}

// punctuation is the US layout: a key's plain and shifted character, its name and its code.
var punctuation = []struct {
	chars, code string
	keyCode     int
}{
	{" ", "Space", 32}, {";:", "Semicolon", 186}, {"=+", "Equal", 187}, {",<", "Comma", 188}, {"-_", "Minus", 189},
	{".>", "Period", 190}, {"/?", "Slash", 191}, {"`~", "Backquote", 192}, {"[{", "BracketLeft", 219},
	{`\|`, "Backslash", 220}, {"]}", "BracketRight", 221}, {`'"`, "Quote", 222},
}

// physicalKey finds the key that gives a name or character. One that is not on the layout has no code.
func physicalKey(name string) (code string, keyCode int, shifted bool) {
	if known, ok := keyCodes[name]; ok {
		return name, known, false
	}
	if n, err := strconv.Atoi(strings.TrimPrefix(name, "F")); err == nil && len(name) > 1 {
		return name, 111 + n, false
	}
	r, _ := utf8.DecodeRuneInString(name)
	if r < unicode.MaxASCII && unicode.IsLetter(r) {
		return "Key" + strings.ToUpper(name), int(unicode.ToUpper(r)), unicode.IsUpper(r)
	}
	if at := strings.Index("0123456789)!@#$%^&*(", name); at >= 0 {
		return "Digit" + strconv.Itoa(at%10), '0' + at%10, at >= 10
	}
	for _, key := range punctuation {
		if at := strings.Index(key.chars, name); at >= 0 {
			return key.code, key.keyCode, at == 1
		}
	}
	return "", 0, false
}

// On macOS the system, not the page, turns keys into edits. These are its commands, by the key with Meta, Alt or Control.
var (
	metaEdits = map[string]string{
		"a": "selectAll", "c": "copy", "v": "paste", "x": "cut", "z": "undo", "Backspace": "deleteToBeginningOfLine",
		"ArrowUp": "moveToBeginningOfDocument", "ArrowDown": "moveToEndOfDocument", "ArrowLeft": "moveToLeftEndOfLine", "ArrowRight": "moveToRightEndOfLine",
	}
	altEdits = map[string]string{
		"Backspace": "deleteWordBackward", "Delete": "deleteWordForward",
		"ArrowUp": "moveToBeginningOfParagraph", "ArrowDown": "moveToEndOfParagraph", "ArrowLeft": "moveWordLeft", "ArrowRight": "moveWordRight",
	}
	// A contract that was written elsewhere means these as it does there.
	controlEdits = map[string]string{
		"a": "selectAll", "c": "copy", "v": "paste", "x": "cut", "z": "undo", "Home": "moveToBeginningOfDocument", "End": "moveToEndOfDocument",
	}
)

// macEdit returns the command that a key stands for on macOS, if any.
func macEdit(key contract.Key) string {
	name := key.Name
	if len(name) == 1 {
		name = strings.ToLower(name)
	}
	edits := map[[3]bool]map[string]string{{true, false, false}: metaEdits, {false, true, false}: altEdits, {false, false, true}: controlEdits}
	switch edit := edits[[3]bool{key.Meta, key.Alt, key.Control}][name]; {
	case !key.Shift:
		return edit
	case edit == "undo":
		return "redo"
	case strings.HasPrefix(edit, "move"):
		return edit + "AndModifySelection"
	}
	return ""
}

// shortcut is a key with the platform's command modifier.
func shortcut(name string) contract.Key {
	return contract.Key{Name: name, Control: runtime.GOOS != "darwin", Meta: runtime.GOOS == "darwin"}
}

// keystroke is the events of one key press: modifiers down, the key, and all up again.
func keystroke(key contract.Key) []command {
	name := key.Name
	if key.Shift && utf8.RuneCountInString(name) == 1 {
		name = strings.ToUpper(name)
	}
	code, keyCode, shifted := physicalKey(name)
	event := func(kind, name, code string, keyCode, modifiers int) command {
		return command{"Input.dispatchKeyEvent", cdp.Params{"type": kind, "key": name, "code": code, "windowsVirtualKeyCode": keyCode, "modifiers": modifiers}}
	}
	var down, up []command
	modifiers := 0
	for bit, held := range []bool{key.Alt, key.Control, key.Meta, key.Shift} {
		if modifier := []string{"Alt", "Control", "Meta", "Shift"}[bit]; held {
			up = append([]command{event("keyUp", modifier, modifier+"Left", keyCodes[modifier], modifiers)}, up...)
			modifiers |= 1 << bit
			down = append(down, event("rawKeyDown", modifier, modifier+"Left", keyCodes[modifier], modifiers))
		}
	}
	if shifted {
		modifiers |= 8
	}
	press := event("rawKeyDown", name, code, keyCode, modifiers)
	switch {
	case key.Control || key.Meta || key.Alt:
		if edit := macEdit(key); edit != "" && runtime.GOOS == "darwin" {
			press.params["commands"] = []string{edit}
		}
	case name == "Enter":
		press.params["type"], press.params["text"] = "keyDown", "\r"
	case utf8.RuneCountInString(name) == 1:
		press.params["type"], press.params["text"] = "keyDown", name
	}
	return append(append(down, press, event("keyUp", name, code, keyCode, modifiers)), up...)
}
