// Package desktop is the surface for native programs, as far as it is the same everywhere.
//
// A [Platform] supplies windows, input and a tree of [Element]s. A [Session]
// makes a ui.Desk of that: it turns the tree into nodes, finds captions, checks
// whose window it is before each action, and uses the pointer and the keyboard
// only where the program offers no other way. Start with [Desks.Open].
package desktop

import (
	"context"
	"errors"
	"image"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/ui"
)

// A Platform is a connection to one desktop.
type Platform interface {
	Screen
	// Open gives access to a process. Changed is called, on any goroutine, when its tree may have changed.
	Open(ctx context.Context, pid int, changed func()) (App, error)
	// Environ readies the desktop for a launch, and lists the variables that make the program accessible.
	Environ(program string, env []string) []string
}

// A Watcher hears of input that is not errand's own.
type Watcher struct {
	// Person is called for any such input, and Stop for Ctrl+Alt+F12.
	Person, Stop func()
}

// A Window is a top-level window. Boxes are in the screen's pixels.
type Window struct {
	Handle uint64
	Title  string
	PID    int
	Box    image.Rectangle
	// Dialog: it belongs to another. Popup: it is a menu, a tooltip or the like.
	Dialog, Popup, Minimised bool
	// Modal is set if the window system knows that it is.
	Modal bool
	// Shell: it is the taskbar, a dock or the desktop, and no task's. Framed: the system started its program, and draws its frame.
	Shell, Framed bool
}

// A Button is one of the pointer's.
type Button int

// The buttons.
const (
	Left Button = iota
	Right
)

// A Screen is the window system.
type Screen interface {
	// Windows lists them from back to front.
	Windows() ([]Window, error)
	// WindowAt and Focused return the window that input would go to, or zero.
	WindowAt(image.Point) uint64
	Focused() uint64
	// Raise asks for a window to be brought to the front and given the keyboard.
	Raise(window uint64) error
	AskToClose(window uint64) error

	Move(image.Point) error
	Button(b Button, down bool) error
	// Wheel turns by notches; down is positive.
	Wheel(notches int) error
	Key(contract.Key) error
	// Flush returns once the window's program has taken in the input so far, if that can be told.
	Flush(ctx context.Context, window uint64)

	Capture(image.Rectangle) (image.Image, error)
	Close()
}

// An App is one process, as accessibility shows it.
type App interface {
	// Read returns one tree for each of the windows that it can describe.
	Read(ctx context.Context, windows []Window) ([]*Element, error)
	// Refresh returns an element's Name, Box, Hidden, Disabled and Focused as they now are, or ErrGone.
	Refresh(ctx context.Context, e *Element) (*Element, error)
	// Way returns how to do a deed without the pointer or the keyboard, or nil. It does nothing yet.
	Way(ctx context.Context, e *Element, d Deed) Way
	// Whole returns a table or a list that is Partial, with all its rows.
	Whole(ctx context.Context, e *Element) (*Element, error)
	// Means names what the last Read went through.
	Means() string
	Close()
}

// A Way does a deed. It returns ErrGone or ErrRefused only if the deed had no effect.
type Way func(ctx context.Context) error

var (
	// ErrGone means that an element no longer exists.
	ErrGone = errors.New("the element is gone")
	// ErrRefused means that the program said no.
	ErrRefused = errors.New("the program refused")
)

// A Verb is something that accessibility may be able to do to an element.
type Verb int

// The verbs.
const (
	Press     Verb = iota // what a click does
	Activate              // what a double click does
	Focus                 // gives it the keyboard
	SetText               // Text
	AddText               // Text, at the end
	AddLines              // Text, a line to each of a document's last paragraphs
	SetNumber             // Number
	Choose                // Option, by its index in Options
	Reveal                // scrolls it into view
	ScrollTo              // Number, on the scale of its Scroll
)

// A Deed is a verb and its argument.
type Deed struct {
	Verb   Verb
	Text   string
	Number float64
	Option int
}

// A Range is the bounds of a number.
type Range struct{ Min, Max float64 }

// A Scroll is how far an element is scrolled down, and how far a page takes it.
type Scroll struct {
	Range
	Now, Page float64
}

// An Element is one thing in a window, in the words of ARIA.
type Element struct {
	// Key is unique in its process for as long as the element lives. Ref is the platform's own.
	Key string
	Ref any
	// Role is empty for a box that only lays out, and RoleText for words that stand alone.
	Role string
	Name string
	// Hints are its tooltip, description and placeholder, and ID its automation id.
	Hints []string
	ID    string
	// LabelledBy is the key of its label.
	LabelledBy string
	// Box is empty if it has no place on the screen, as when it is scrolled away.
	Box image.Rectangle

	Field   ui.FieldKind
	Value   string
	Checked string // true, false, mixed, or empty
	Options []ui.Option
	Range   *Range
	Scroll  *Scroll

	Hidden, Disabled, Focused, Selected, Expanded, Multiple bool
	ReadOnly, Multiline, Invalid                            bool
	// Password: its Value is one mark for each character. Unreadable: it has no Value at all.
	Password, Unreadable bool
	// Modal: it keeps input from older windows. Floats: it lies over its own window, as a menu does.
	Modal, Floats bool
	// HasMenu: a click opens one. Folds: it opens and closes a section.
	HasMenu, Folds bool
	// Partial: it is a long table, list or document, of which only a part was read.
	Partial bool
	// Canvas: it says that it draws its content itself.
	Canvas bool
	// Sheet: its cells are had from [Sheets]. Formula is such a cell's, as in ui.Node.
	Sheet   bool
	Formula string

	// Window is set on the root of each tree, and Incomplete there if the window holds more than could be read.
	Window     uint64
	Incomplete bool

	Children []*Element
}

// RoleText is the role of a label.
const RoleText = "text"

// Walk calls visit for the element and, while that returns true, for those inside it.
func (e *Element) Walk(visit func(*Element) bool) {
	if visit(e) {
		for _, child := range e.Children {
			child.Walk(visit)
		}
	}
}
