package desktop

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/ui"
)

// entry is what a Witness knows of the fields that are being filled.
//
// A field's value is read from the program. Keys are followed only because a
// dialog may close before the last of them can be read, and a password never can.
type entry struct {
	// focus is the field that keys go to; it is nil from a Tab until the next read.
	focus *item
	// movedAt is when the focus may last have moved, and keyedAt when the last key came.
	movedAt, keyedAt time.Time
	// waiting is the keys whose field is not known yet, and strayed is set if some never found one.
	waiting []contract.Key
	strayed bool
	// values holds what was last told of each field that was touched since the last action.
	values map[ui.ID]string
	told   ui.ID
}

// lag is how long a program is given to take in an input.
const lag = 60 * time.Millisecond

// moveTo notes a click or a key on an item. Whatever changes after one on a button is the program's doing.
func (w *Witness) moveTo(it *item, at time.Time) {
	w.strayed = w.strayed || len(w.waiting) > 0
	w.focus, w.movedAt, w.waiting, w.told = nil, at, nil, 0
	if it != nil && it.Field == "" {
		w.values, w.strayed = nil, false
	} else if it != nil && it.Field != ui.ToggleField {
		w.touch(it)
	}
}

func (w *Witness) touch(it *item) {
	if w.values == nil {
		w.values = map[ui.ID]string{}
	}
	if _, known := w.values[it.id]; !known {
		w.values[it.id] = it.node.State()
	}
	w.focus = it
}

func (v *view) focused() *item {
	for _, it := range slices.Backward(v.items) {
		if it.node.Focused && !it.hidden {
			return cmp.Or(it.closest(func(up *item) bool { return up.Field == ui.SelectField }), it)
		}
	}
	return nil
}

func isPrinted(key contract.Key) bool {
	return utf8.RuneCountInString(key.Name) == 1 && !key.Control && !key.Alt && !key.Meta
}

// edits reports whether all that a key does shows in a field's value.
func edits(key contract.Key, it *item) bool {
	switch {
	case it == nil || it.Field == "" || key.Alt || key.Meta || key.Name == "Escape" || (len(key.Name) > 1 && key.Name[0] == 'F'):
		return false
	case key.Name == "Enter":
		return !key.Control && (it.Multiline || it.Field == ui.SelectField)
	case it.Field == ui.ToggleField:
		return strings.HasPrefix(key.Name, "Arrow")
	}
	return !key.Control || len(key.Name) > 1 || strings.Contains("acvxyz", strings.ToLower(key.Name))
}

func (w *Witness) key(t Touch) {
	v, key := w.before, t.Key
	// A key may have closed its window by the time it is heard; a letter is never worth that doubt.
	if !v.has(t.Window) && (!w.inFocus || isPrinted(key)) {
		return
	}
	w.keyedAt = t.At
	sure := v.readAt.After(w.movedAt.Add(lag))
	it := cmp.Or(w.focus, v.focused(), v.front)
	switch {
	case it == nil:
	case key.Name == "Tab" && !key.Control && !it.Multiline:
		w.moveTo(nil, t.At)
	case w.focus == nil && !sure && len(it.closest(func(up *item) bool { return up.parent == nil }).kids) > 0 && (isPrinted(key) || key.Name == "Backspace"):
		w.waiting = append(w.waiting, key)
	case edits(key, it):
		w.touch(it)
		w.follow(key, t.At)
	case isPrinted(key) && key.Name != " " && len(it.kids)+len(it.text) > 0:
		// What a letter selects in a list is no step, and it may be a password typed in the wrong place.
	default:
		w.tell(v, it, ui.Gesture{Kind: ui.Keyed, At: t.At, Key: key})
		w.focus, w.movedAt, w.values, w.strayed, w.told = nil, t.At, nil, false, 0
	}
}

// follow guesses what a key makes of a text, until the next read says.
func (w *Witness) follow(key contract.Key, at time.Time) {
	it := w.focus
	value := []rune(w.values[it.id])
	switch {
	case it.Field != ui.TextField:
		return
	case isPrinted(key):
		value = append(value, []rune(key.Name)...)
	case key.Name == "Backspace":
		value = value[:max(0, len(value)-1)]
	default:
		return
	}
	w.edited(it, string(value), at)
}

func (w *Witness) edited(it *item, value string, at time.Time) {
	g := ui.Gesture{Kind: ui.Edited, At: at, Node: it.id, Values: []string{value}, Secret: it.Password}
	if w.values[it.id] = value; w.told == it.id {
		w.gestures = append(w.gestures, g)
	} else if now := w.before.byID[it.id]; now != nil {
		w.tell(w.before, now, g)
		w.told = it.id
	}
}

// readFields tells what the fields that were touched hold at the latest read.
func (w *Witness) readFields(old *view) {
	v := w.before
	if it := v.focused(); w.focus == nil && it != nil && len(w.waiting) > 0 && v.readAt.After(w.movedAt.Add(lag)) {
		waiting := w.waiting
		if w.waiting = nil; old.byID[it.id] != nil && edits(waiting[0], it) {
			w.touch(old.byID[it.id])
			for _, key := range waiting {
				w.follow(key, w.keyedAt)
			}
		} else if waiting[0].Name == " " {
			w.tell(old, cmp.Or(old.byID[it.id], old.front), ui.Gesture{Kind: ui.Keyed, At: w.keyedAt, Key: waiting[0]})
		}
	}
	if !v.readAt.After(w.keyedAt.Add(lag)) && !w.strayed {
		w.noteChange() // so that it is read again
		return
	}
	for _, it := range v.items {
		was, now := old.byID[it.id], it.node.State()
		if it.Field == "" || it.hidden || was == nil {
			continue
		}
		arrowed := it.Checked == "true" && was.Checked != "true" && it.node.Focused && w.focus != nil && w.focus.Field == ui.ToggleField
		if _, touched := w.values[it.id]; !touched && (w.strayed || arrowed) && was.node.State() != now {
			focus := w.focus
			w.touch(was)
			w.focus = focus
		}
		told, touched := w.values[it.id]
		if it.Password && (it.Unreadable || utf8.RuneCountInString(told) == utf8.RuneCountInString(now)) {
			continue
		} else if it.Password {
			// It is unlike any other secret, and as long as the field's.
			now = string([]rune(strings.Repeat(fmt.Sprintf("•%d", it.id), len(now)))[:utf8.RuneCountInString(now)])
		}
		if touched && told != now && (it.Field != ui.ToggleField || arrowed) {
			w.edited(it, now, time.Now())
		}
	}
}
