package contract

import (
	"errors"
	"fmt"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/errand-gui/errand/internal/suggest"
)

// A Key is one key press.
type Key struct {
	// Name is a DOM key name, such as Enter, or one character. With a modifier,
	// a letter is upper case just if Shift is held.
	Name                      string
	Control, Alt, Shift, Meta bool
}

var keyNames = strings.Fields(`Enter Tab Escape Backspace Delete Insert Home End PageUp PageDown
	ArrowUp ArrowDown ArrowLeft ArrowRight ContextMenu Space F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12`)

var keyAliases = suggest.Synonyms(map[string]string{
	"Enter": "return numpadenter", "Escape": "esc", "Delete": "del", "Insert": "ins", "Backspace": "bksp",
	"PageUp": "pgup", "PageDown": "pgdn pgdown", "ContextMenu": "menu apps", " ": "space spacebar",
	"ArrowUp": "up uparrow", "ArrowDown": "down downarrow", "ArrowLeft": "left leftarrow", "ArrowRight": "right rightarrow",
	"+": "plus", "-": "minus", "=": "equal", ",": "comma", ".": "period", "/": "slash", `\`: "backslash",
})

var keyCode = regexp.MustCompile(`^(?:key([a-z])|digit([0-9]))$`)

// ParseKey reads a key with its modifiers, such as Enter or Control+A.
func ParseKey(s string) (Key, error) {
	var k Key
	rest := s
	for {
		i := strings.IndexAny(rest, "+-")
		if i <= 0 || i == len(rest)-1 || !k.hold(suggest.Squash(rest[:i])) {
			break
		}
		rest = rest[i+1:]
	}
	modified := k != Key{}
	if rest != " " {
		rest = strings.TrimSpace(rest)
	}
	word := suggest.Squash(rest)
	if m := keyCode.FindStringSubmatch(word); m != nil {
		rest = m[1] + m[2]
	}
	if c, size := utf8.DecodeRuneInString(rest); size == len(rest) && c != utf8.RuneError && unicode.IsGraphic(c) {
		if k.Shift {
			c = unicode.ToUpper(c)
		} else if modified {
			c = unicode.ToLower(c)
		}
		k.Name = string(c)
		return k, nil
	}
	if k.Name = keyAliases[word]; k.Name != "" {
		return k, nil
	}
	for _, name := range keyNames {
		if strings.EqualFold(name, word) {
			k.Name = name
			return k, nil
		}
	}
	if k.hold(strings.TrimSuffix(word, "+")) {
		return Key{}, errors.New("a modifier needs a key after it, as in Control+A")
	}
	if near := suggest.Nearest(rest, keyNames); near != "" {
		return Key{}, fmt.Errorf("unknown key %s; did you mean %q?", quote(s), near)
	}
	return Key{}, fmt.Errorf("unknown key %s; press takes one key, such as Enter, Tab, ArrowDown, F2 or Control+A, and `type` takes text", quote(s))
}

// hold sets the modifier that a word names, if it names one.
func (k *Key) hold(word string) bool {
	switch word {
	case "control", "ctrl", "ctl":
		k.Control = true
	case "alt", "option", "opt":
		k.Alt = true
	case "shift":
		k.Shift = true
	case "meta", "cmd", "command", "super", "win", "windows":
		k.Meta = true
	case "controlormeta", "cmdorctrl", "commandorcontrol", "mod":
		if runtime.GOOS == "darwin" {
			k.Meta = true
		} else {
			k.Control = true
		}
	default:
		return false
	}
	return true
}

const maxViewport = 10000

var viewportSize = regexp.MustCompile(`^\s*(\d{1,5})\s*[xX×]\s*(\d{1,5})\s*$`)

// ParseViewport reads a size such as 1280x720.
func ParseViewport(s string) (w, h int, err error) {
	if m := viewportSize.FindStringSubmatch(s); m != nil {
		w, _ = strconv.Atoi(m[1])
		h, _ = strconv.Atoi(m[2])
	}
	if min(w, h) < 1 || max(w, h) > maxViewport {
		return 0, 0, fmt.Errorf("expected a size such as 1280x720, from 1 to %d pixels each way", maxViewport)
	}
	return w, h, nil
}
