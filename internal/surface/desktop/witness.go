package desktop

import (
	"context"
	"errors"
	"image"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/ui"
)

// A Touch is a key going down, or else a button going down or up.
type Touch struct {
	At  time.Time
	Key contract.Key
	// Point is on the screen, and Window is the one that the input went to.
	Point  image.Point
	Window uint64
	Button Button
	Up     bool
}

// An Overhearer is a Screen that can tell all input, in order, on a goroutine of its own.
type Overhearer interface {
	Overhear(hear func(Touch)) (io.Closer, error)
}

// A Witness is a session that tells what a person does in its program. Input to other programs is dropped.
//
// A program hears of input before errand can look, so each touch is judged by the last read that ended before it.
type Witness struct {
	*Session

	mu      sync.Mutex
	touches []Touch

	// before is the latest read that no waiting touch came before, and fresh the one after it, with the time that it ended.
	before, fresh *view
	freshAt       time.Time
	// inFocus is set if the program had the keyboard at that read.
	inFocus, freshFocus bool
	goneAt              time.Time

	gestures []ui.Gesture
	press    Touch
	pressed  *item
	entry
}

// Witness returns the session as a ui.Witness.
func (s *Session) Witness() *Witness { return &Witness{Session: s} }

// Watch implements ui.Witness.
func (w *Witness) Watch(ctx context.Context) error {
	screen, ok := w.desk.Platform.(Overhearer)
	if !ok {
		return errors.New("recording a program works only on Linux, under X11; write the contract from `errand observe --window`")
	}
	tap, err := screen.Overhear(func(t Touch) {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.touches = append(w.touches, t)
		w.noteChange()
	})
	if err == nil {
		context.AfterFunc(ctx, func() { tap.Close() })
	}
	return err
}

// windowless is how long a program may be between two windows.
const windowless = 1500 * time.Millisecond

// Alive reports whether the program has a window, or had one a moment ago.
func (w *Witness) Alive() bool { return !w.goneAt.IsZero() && time.Since(w.goneAt) < windowless }

// Observe implements ui.Surface. A program that has closed shows an empty screen for a moment, and is then lost.
func (w *Witness) Observe(ctx context.Context, q ui.Query) (*ui.Snapshot, error) {
	if q.CSS = nil; w.actedAt.IsZero() {
		w.actedAt = time.Now() // so that the person may end the program
	}
	snap, err := w.Session.Observe(ctx, q)
	if err != nil {
		w.goneAt = time.Time{}
		return nil, err
	}
	if len(w.view.windows) > 0 {
		w.goneAt = time.Time{}
	} else if w.goneAt.IsZero() {
		w.goneAt = time.Now()
	} else if !w.Alive() {
		return nil, &ui.Lost{Why: w.name() + " has closed its window"}
	}
	if w.view != w.before {
		w.fresh, w.freshAt, w.freshFocus = w.view, time.Now(), w.view.has(w.desk.Focused())
	}
	return snap, nil
}

func (v *view) has(window uint64) bool {
	return slices.ContainsFunc(v.windows, func(w Window) bool { return w.Handle == window })
}

// Lines implements ui.Witness.
func (w *Witness) Lines(context.Context) (ui.Lines, error) { return ui.Lines{"": w.view.lines()}, nil }

func (v *view) lines() (lines []string) {
	for _, it := range v.items {
		if text := it.ownText(); text != "" {
			lines = append(lines, text)
		}
	}
	return lines
}

// Gestures implements ui.Witness.
func (w *Witness) Gestures() (gestures []ui.Gesture) {
	w.mu.Lock()
	touches := w.touches
	w.touches = nil
	w.mu.Unlock()
	for _, t := range touches {
		if t.At.After(w.freshAt) {
			w.catchUp()
		}
		switch {
		case w.before == nil:
		case t.Key.Name != "":
			w.key(t)
		case t.Up:
			w.release(t)
		default:
			w.push(t)
		}
	}
	w.catchUp()
	gestures, w.gestures = w.gestures, nil
	return gestures
}

// catchUp takes the fresh read for the present.
func (w *Witness) catchUp() {
	if w.fresh == nil {
		return
	}
	old := w.before
	if w.before, w.inFocus, w.fresh = w.fresh, w.freshFocus, nil; old != nil {
		w.readFields(old)
	}
}

// tell adds a gesture on an item of a view.
func (w *Witness) tell(v *view, it *item, g ui.Gesture) {
	g.Node, g.Text = it.id, v.lines()
	if row := it.parent.closest(func(up *item) bool { return isRow(up) || strings.HasPrefix(up.Key, "line ") }); row != nil {
		for _, kid := range row.kids {
			if kid.holds(it) {
				g.Leads = len(g.Row) == 0 && it.text != ""
			} else if kid.text != "" && kid.Role != "button" {
				g.Row = append(g.Row, kid.text)
			}
		}
	}
	texts := slices.DeleteFunc(append(slices.Clone(g.Row), it.node.Context), func(text string) bool { return text == "" })
	g.Screen = w.snapshot(v, ui.Query{Texts: texts})
	w.gestures = append(w.gestures, g)
}

// itemAt returns the control at a touch, or else the innermost item there.
func (v *view) itemAt(t Touch) (hit *item) {
	for _, it := range v.items {
		if !it.hidden && it.window.Handle == t.Window && t.Point.In(it.onScreen()) && (hit == nil || it.layer > hit.layer || hit.holds(it) || (it.layer == hit.layer && !hit.node.Control)) {
			hit = it
		}
	}
	for _, test := range []func(*item) bool{
		func(up *item) bool { return up.Field == ui.SelectField },
		func(up *item) bool { return up.node.Control || up.node.Reacts },
	} {
		if owner := hit.closest(test); owner != nil {
			return owner
		}
	}
	return hit
}

const (
	doubleClickTime = 400 * time.Millisecond
	dragPixels      = 16
)

func near(a, b image.Point) bool {
	return a.In(image.Rectangle{Min: b, Max: b}.Inset(-dragPixels))
}

func (w *Witness) pointer(t Touch, it *item, g ui.Gesture) {
	at := t.Point.Sub(w.before.frame.Min)
	g.At, g.Point = t.At, [2]float64{float64(at.X), float64(at.Y)}
	g.Drawn = len(it.kids) == 0 && it.text == "" && !it.node.Control && !it.node.Reacts
	w.tell(w.before, it, g)
}

func (w *Witness) push(t Touch) {
	it, earlier := w.before.itemAt(t), w.press
	listOpen := w.focus != nil && w.focus.Field == ui.SelectField && slices.ContainsFunc(w.before.windows, func(w Window) bool { return w.Popup })
	if it != nil && (listOpen || (len(it.kids) > 0 && !it.node.Control && !it.node.Reacts)) {
		it = nil
	}
	if w.pressed, w.press = it, t; it == nil {
		w.movedAt = t.At // perhaps an option of an open list, which the list's value tells
		return
	}
	w.moveTo(it, t.At)
	op := contract.Click
	if t.Button == Right {
		op = contract.RightClick
	}
	w.pointer(t, it, ui.Gesture{Kind: ui.Pressed, Op: op})
	if op == contract.Click && t.At.Sub(earlier.At) < doubleClickTime && near(t.Point, earlier.Point) && it.Role != "button" {
		w.gestures = append(w.gestures, ui.Gesture{Kind: ui.Pressed, Op: contract.DoubleClick, At: t.At})
	}
}

func (w *Witness) release(t Touch) {
	from := w.pressed
	if w.pressed = nil; from == nil {
		return
	}
	if it := w.before.itemAt(t); it != nil && !near(t.Point, w.press.Point) && it.layer == 2 && from.layer < 2 {
		w.pointer(t, it, ui.Gesture{Kind: ui.Pressed, Op: contract.Click}) // a menu that was held open
	} else if it != nil && !near(t.Point, w.press.Point) {
		w.pointer(t, it, ui.Gesture{Kind: ui.Dropped})
	}
	w.gestures = append(w.gestures, ui.Gesture{Kind: ui.Released, At: t.At})
}
