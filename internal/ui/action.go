package ui

import (
	"errors"
	"fmt"

	"github.com/errand-gui/errand/internal/contract"
)

// A Kind is one primitive that a surface can carry out.
type Kind string

// The kinds of action.
const (
	Click       Kind = "click"
	DoubleClick Kind = "double_click"
	RightClick  Kind = "right_click"
	Hover       Kind = "hover"
	Drag        Kind = "drag"   // to To
	Insert      Kind = "insert" // Text, all at once
	Keys        Kind = "keys"   // Text, key by key
	Paste       Kind = "paste"  // Text, without touching the clipboard
	Assign      Kind = "assign" // Text, as the whole value
	Choose      Kind = "choose" // Options, of a native list
	Press       Kind = "press"  // Key, Repeat times; in Node if there is one
	Blur        Kind = "blur"   // takes the focus from Node, and gives it to To if that takes it
	Attach      Kind = "attach" // Files, to a file field or to the chooser that Node opens
	Reveal      Kind = "reveal" // scrolls Node into view
	Scroll      Kind = "scroll" // Text is up, down, top or bottom; in Node if there is one
)

// An Action is one thing to do to one node.
type Action struct {
	Kind Kind
	Node *Node
	// Anchor is the text by which Node was chosen; it must be unchanged too.
	Anchor *Node
	// ByPlace says that Node was chosen by its place, so its row must be unchanged.
	ByPlace bool

	To      *Node
	Text    string
	Append  bool
	Options []int
	Key     contract.Key
	Repeat  int
	Files   []string
	// AtCaret puts Keys where the caret is, and replaces only what is selected. There need be no Node.
	AtCaret bool
	// NoSubmit keeps a key from sending a form. A surface that cannot do that does not press it.
	NoSubmit bool
	// By is how many pixels a Scroll up or down goes; zero means most of a screen.
	By int
}

// A Receipt is what a surface saw of an action as it arrived.
type Receipt struct {
	// Reached is set once the input was seen to reach its control, even if an error followed.
	Reached bool
	// Held is what the fields that took the text held afterwards, in order.
	Held []string
	// Fields are those fields.
	Fields []ID
}

// NotReady means that nothing reached the application, so the action may be
// tried again after another look.
type NotReady struct {
	// Why completes "the control is…": "covered by the dialog “Cookies”".
	Why string
	// Stale means that the control changed, and can be looked for again at once.
	Stale bool
}

func (e *NotReady) Error() string { return "the control is " + e.Why }

// Rejected means that the control got the input, and does not take such a value.
type Rejected struct{ Why string }

func (e *Rejected) Error() string { return e.Why }

// Lost means that the surface is gone or does not answer.
type Lost struct{ Why string }

func (e *Lost) Error() string { return e.Why }

// OutOfScope means that the surface stopped a request, or is somewhere it may not be.
type OutOfScope struct {
	URL string
	// Reached is set by a surface that could not stop the request.
	Reached bool
}

func (e *OutOfScope) Error() string { return e.URL + " is out of scope" }

// DialogOpen means that a dialog waits for an answer, and nothing else can be done.
type DialogOpen struct{ Kind, Text string }

func (e *DialogOpen) Error() string { return fmt.Sprintf("a %s dialog is open: %q", e.Kind, e.Text) }

// BadQuery means that the query itself is at fault, such as a malformed selector.
type BadQuery struct{ Why string }

func (e *BadQuery) Error() string { return e.Why }

var (
	// ErrUnseen means that input was sent and nobody saw where it went.
	ErrUnseen = errors.New("the input was sent, but not seen to arrive")
	// ErrAway means that the surface is out of reach until the task is resumed.
	ErrAway = errors.New("the browser is out of reach")
	// ErrTakeover means that a person is using the surface.
	ErrTakeover = errors.New("a person is using the window")
)
