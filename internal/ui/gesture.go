package ui

import (
	"context"
	"time"

	"github.com/errand-gui/errand/internal/contract"
)

// A GestureKind is one thing that a person did, or that followed from it.
type GestureKind string

// The kinds of gesture.
const (
	Pressed    GestureKind = "press"    // a button of the pointer went down on Node; Op is the kind of click
	Released   GestureKind = "release"  // it came up again
	Dropped    GestureKind = "drop"     // what was pressed was dragged to Node
	Keyed      GestureKind = "key"      // Key, with the focus on Node; not one that only edits a field
	Edited     GestureKind = "edit"     // Node now holds Values
	Went       GestureKind = "go"       // Op, to URL, by the window's own controls
	Opened     GestureKind = "open"     // the page opened Tab
	Closed     GestureKind = "close"    // Tab is gone
	Answered   GestureKind = "answer"   // a dialog was given Answer
	Wrote      GestureKind = "write"    // a writing request went to URL
	Downloaded GestureKind = "download" // a file began to arrive
)

// Lines is the text on show, piece by piece, by Node.Frame; the top document's is under "".
type Lines map[string][]string

// A Gesture is a raw event of a recording.
type Gesture struct {
	Kind GestureKind `json:"kind"`
	At   time.Time   `json:"-"`
	Tab  string      `json:"-"`
	// Screen is the document as the gesture met it, and Frame the frame that shows it, if
	// that is not the top one. It is nil for further edits of one field.
	Screen *Snapshot `json:"-"`
	Frame  string    `json:"-"`
	Text   []string  `json:"text"`

	Node  ID         `json:"node"`
	Point [2]float64 `json:"point"`
	// Drawn means that only pixels tell what is at Point.
	Drawn bool `json:"drawn"`
	// Row is the texts of Node's row or card, and Leads is set if Node's own come first.
	Row   []string `json:"row"`
	Leads bool     `json:"leads"`
	// Hovered is what the pointer passed over on its way, the latest last.
	Hovered []ID `json:"hovered"`

	Op     contract.Op      `json:"op"`
	Key    contract.Key     `json:"key"`
	Values []string         `json:"values"`
	Secret bool             `json:"secret"`
	URL    string           `json:"-"`
	Answer *contract.Dialog `json:"-"`
}

// A Witness is a surface that can tell what a person does with it.
type Witness interface {
	Surface
	// Watch hands the surface to the person, and begins to note their gestures.
	Watch(ctx context.Context) error
	// Gestures returns each gesture once, in order.
	Gestures() []Gesture
	Lines(ctx context.Context) (Lines, error)
}

// RawInput is a pointer that goes by place alone.
type RawInput interface {
	// PrepareAt is Prepare for a pointer's action at the centre of a.Node.Box, whatever is there.
	PrepareAt(ctx context.Context, a Action) (Prepared, error)
}

// Centre is the middle of the box.
func (b Box) Centre() [2]float64 { return [2]float64{b[0] + b[2]/2, b[1] + b[3]/2} }

// Holds reports whether the point is in the box.
func (b Box) Holds(p [2]float64) bool {
	return p[0] >= b[0] && p[0] <= b[0]+b[2] && p[1] >= b[1] && p[1] <= b[1]+b[3]
}

// Overlap is the share of the two boxes' joint area that both cover.
func (b Box) Overlap(other Box) float64 {
	width := min(b[0]+b[2], other[0]+other[2]) - max(b[0], other[0])
	height := min(b[1]+b[3], other[1]+other[3]) - max(b[1], other[1])
	if width <= 0 || height <= 0 {
		return 0
	}
	return width * height / (b[2]*b[3] + other[2]*other[3] - width*height)
}
