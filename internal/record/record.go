// Package record turns what a person does into a contract and its evidence.
//
// [Recorder.Watch] follows a ui.Witness until the person is done. It merges
// gestures into steps as they come (merge.go) and names each control
// (target.go). [Recorder.Finish] then adds effects, and the conditions by which
// a replay is verified (changes.go).
package record

import (
	"maps"
	"slices"
	"time"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/evidence"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/surface/pixels"
	"github.com/errand-gui/errand/internal/ui"
)

// A Recorder makes one recording.
type Recorder struct {
	// OCR reads what is only drawn.
	OCR *pixels.OCR
	// Ready is called once the first screen has been seen, and Show with each new step, without its value.
	Ready func()
	Show  func(step string)

	draftContract
	// first and latest are looks at the window; pictured is the latest that has a picture.
	first, latest, pictured *look
	// resting is the first look at a settled window since the last gesture.
	resting *look
	tabs    tabs
}

// A draftContract is what has been written down so far. It knows nothing of the window.
type draftContract struct {
	drafts  []*draft
	inputs  []*input
	secrets policy.Secrets
	notes   []string
}

// A look is the window at one moment.
type look struct {
	*ui.Snapshot
	lines ui.Lines
	at    time.Time

	png   []byte
	scale float64
}

// A draft is a step that later gestures may still change.
type draft struct {
	step contract.Step
	at   time.Time
	// node is its control in before, the screen that it met; after is the last screen before the next step.
	node          *ui.Node
	before, after *look
	// shownBefore and shownAfter are the same with pictures, for a step on what is only drawn.
	shownBefore, shownAfter *look

	controls map[string]*evidence.Control
	// gesture is the one that began it, and row the record that its target names, if any.
	gesture ui.Gesture
	row     string
	// input has its value, and more has any further ones.
	input *input
	more  []*input
	// was is what its field held at first, if that is known. With corrected, it has taken an earlier step's place.
	was       *string
	corrected bool
	// alerts are those that came and perhaps went again, and writes the addresses that it wrote to.
	alerts, writes []string
	// revealed is set if its control was not on show before the previous step.
	revealed bool
}

func (r *Recorder) drawing() bool { return r.last().node != nil && r.last().node.Seen }

// saw takes a screen as the latest outcome of the last step.
func (r *Recorder) saw(seen *look) {
	if r.latest = seen; r.first == nil {
		r.first = seen
	}
	if r.resting == nil && !seen.Busy.Any() {
		r.resting = seen
	}
	d := r.last()
	d.after = seen
	for _, n := range seen.Nodes {
		if n.Alert != "" && !slices.Contains(d.alerts, n.Alert) {
			d.alerts = append(d.alerts, n.Alert)
		}
	}
}

func (r *Recorder) sawPicture(seen *look) {
	if r.pictured = seen; r.drawing() {
		r.last().shownAfter = seen
	}
}

// last returns the latest draft, or an empty one.
func (r *draftContract) last() *draft {
	if len(r.drafts) == 0 {
		return &draft{}
	}
	return r.drafts[len(r.drafts)-1]
}

// met is the whole window as a gesture met it: its own document, and the others as they were last seen.
func (r *Recorder) met(g ui.Gesture) *look {
	seen := &look{Snapshot: g.Screen, lines: ui.Lines{}, at: g.At}
	old := r.latest
	if old != nil && old.Document == g.Screen.Document {
		maps.Copy(seen.lines, old.lines)
		seen.Snapshot = grafted(old.Snapshot, g.Screen, g.Frame)
	}
	seen.lines[g.Frame] = g.Text
	return seen
}

// grafted puts one document's nodes in place of those that an older snapshot has for it.
func grafted(old, fresh *ui.Snapshot, frame string) *ui.Snapshot {
	whole := &ui.Snapshot{URL: fresh.URL, Title: fresh.Title, Document: fresh.Document}
	add := func(nodes []*ui.Node) {
		for _, n := range nodes {
			whole.Nodes = append(whole.Nodes, new(*n))
		}
	}
	owner := ownerOf(old, frame)
	if frame != "" {
		whole.Title = old.Title
	}
	if owner != nil {
		add(old.Nodes[:owner.Order+1])
	}
	for i, n := range fresh.Nodes {
		add(fresh.Nodes[i : i+1])
		if added := whole.Nodes[len(whole.Nodes)-1]; owner != nil {
			if added.Box[0], added.Box[1] = n.Box[0]+owner.Box[0], n.Box[1]+owner.Box[1]; i == 0 {
				added.ParentID = owner.ID
			}
		}
		if inner := old.Node(n.ID); n.Frame != "" && inner != nil {
			add(old.Nodes[inner.Order+1 : inner.End])
		}
	}
	if owner != nil {
		add(old.Nodes[owner.End:])
	}
	whole.Link()
	return whole
}

// ownerOf returns the node that shows a frame, or nil.
func ownerOf(snap *ui.Snapshot, frame string) *ui.Node {
	if at := slices.IndexFunc(snap.Nodes, func(n *ui.Node) bool { return frame != "" && n.Frame == frame }); at >= 0 {
		return snap.Nodes[at]
	}
	return nil
}

func (r *draftContract) note(text string) {
	if !slices.Contains(r.notes, text) {
		r.notes = append(r.notes, text)
	}
}
