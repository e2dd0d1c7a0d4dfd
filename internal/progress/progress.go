// Package progress is what is known of a task after a crash: its [Cursor], and a [Record] of every action.
//
// "Was this sent?" and "what may be done again?" are questions put to [Records].
// A [Log] keeps both in the journal, so the JSON tags here never change without a migration.
package progress

import (
	"cmp"
	"encoding/json"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/ui"
)

// Progress is how far a task has come. Its maps and slices are replaced, never changed in place.
type Progress struct {
	// Cursor is the next step to do.
	Cursor Cursor `json:"cursor,omitempty"`
	// Taken counts the steps that were done, listed or not.
	Taken int       `json:"taken"`
	Route Route     `json:"route,omitzero"`
	Usage api.Usage `json:"usage"`
	// Tab is the current tab, in a browser that outlives the service.
	Tab  string `json:"tab,omitempty"`
	Desk Desk   `json:"desk,omitzero"`
	// Astray means that the page is a new one, not yet brought to the task's place.
	Astray bool `json:"astray,omitempty"`
	// Cleared means that the caller has given leave for the first irreversible action.
	Cleared bool `json:"cleared,omitempty"`
	// Revision counts the times that the caller has replaced steps.
	Revision int `json:"revision,omitempty"`
	// Memory is the strategy's own.
	Memory json.RawMessage `json:"memory,omitempty"`
	// Repairs is what a replay has found under other names.
	Repairs []api.Mend `json:"repairs,omitempty"`
	// Aliases has, for words that named no control exactly, the control that a step took them for.
	Aliases map[string]contract.Target `json:"aliases,omitempty"`
	// Lessons are kept for later tasks, should this one complete.
	Lessons []Lesson `json:"lessons,omitempty"`
	Looping Looping  `json:"looping,omitzero"`
	// Notes are the latest of all its runs, and Unlisted counts the earlier ones.
	Notes    []Note `json:"notes,omitempty"`
	Unlisted int    `json:"unlisted,omitempty"`
	// Errors counts those of its pages.
	Errors ui.ErrorCount `json:"errors,omitzero"`

	// The rest is about the step under way, or the stop that it came to.
	Reason    api.Reason                 `json:"reason,omitempty"`
	Asked     string                     `json:"asked,omitempty"` // the effect that needs confirming
	Confirmed []string                   `json:"confirmed,omitempty"`
	Offers    map[string]Offer           `json:"offers,omitempty"` // by ref
	Picked    map[string]contract.Target `json:"picked,omitempty"` // by label and slot
	Origin    string                     `json:"origin,omitempty"` // that was out of scope
	// Question is what a repair of the stop would be remembered under, if anything.
	Question string `json:"question,omitempty"`
	// Missing has the same for each step, by its index, whose target named nothing on that page.
	Missing map[int]string `json:"missing,omitempty"`
	// PagerIdle means that the stop is over a `next` that brought nothing.
	PagerIdle bool `json:"pager_idle,omitempty"`
	// Silent means that the step's action had caused no write by the time of the stop.
	Silent bool `json:"silent,omitempty"`
}

// Started reports whether the task has been on a page.
func (p Progress) Started() bool { return len(p.Cursor) > 0 }

// Done is the index of the next listed step. Outside a loop, those before it are finished.
func (p Progress) Done() int { return p.Cursor.Index() }

// A Note is something that the caller should hear of, and how often it happened again.
type Note struct {
	Text  string `json:"text"`
	Again int    `json:"again,omitempty"`
}

// A Route is how to get back to where the task is, should its page be lost,
// without repeating anything: open URL, and do the Redo steps again.
type Route struct {
	// URL is empty for the contract's start. At is where it then led.
	URL string `json:"url,omitempty"`
	At  string `json:"at,omitempty"`
	// Redo lists steps that only set a state, and Spent those with an effect, by index.
	Redo  []int `json:"redo,omitempty"`
	Spent []int `json:"spent,omitempty"`
	// Stuck means that the page has a state that only a repeat could bring back.
	Stuck bool `json:"stuck,omitempty"`
	// Wrote means that a step in Redo caused a writing request.
	Wrote bool `json:"wrote,omitempty"`
}

// Safe reports whether following the route repeats nothing.
func (r Route) Safe() bool { return !r.Stuck && !r.Wrote }

// Desk is where a task is on the desktop.
type Desk struct {
	// On is set while the task is there, and not in the browser.
	On    bool   `json:"on,omitempty"`
	Place string `json:"place,omitempty"`
	// Programs lists those that it has been allowed into, the latest last.
	Programs []string `json:"programs,omitempty"`
}

// An Offer is a candidate that the caller may pick.
type Offer struct {
	// Slot is the step's label, and the part of it that a pick would fill: target, in, to, or an option.
	Slot   string          `json:"slot"`
	Target contract.Target `json:"target"`
	// Lasting is the target to remember the pick by, if it may be.
	Lasting *contract.Target `json:"lasting,omitempty"`
}

// A Lesson is a repair that the task was given, or has Recalled from an earlier one, for the listed step with that index.
type Lesson struct {
	Question string `json:"question"`
	Answer
	Step     int  `json:"step"`
	Recalled bool `json:"recalled,omitempty"`
}

// An Answer is what is learned of a target: the steps that reveal its control, and what that is really called.
type Answer struct {
	Before  []contract.Step  `json:"before,omitempty"`
	Control *contract.Target `json:"control,omitempty"`
}

// StartLabel names the navigation to the contract's start.
const StartLabel = "start"

// A Move is one step that a strategy proposes, before inputs are substituted.
type Move struct {
	Step   contract.Step `json:"step"`
	Cursor Cursor        `json:"cursor,omitempty"`
	// Label names it in results: an id, or a number.
	Label any `json:"label"`
	// Listed means that it is the contract's next step.
	Listed bool `json:"listed,omitempty"`
	// Late means that it was put in doubt only after later steps had acted.
	Late bool `json:"late,omitempty"`
	// Loose means that the caller did not name its control.
	Loose bool `json:"loose,omitempty"`
	// Unsure means that a model chose its control, and did not say how surely.
	Unsure bool `json:"unsure,omitempty"`
	// Reveal means that it is a move of errand's own, which may only show something.
	Reveal bool `json:"reveal,omitempty"`
	// Decision is what the strategy that chose the control wants back with the move.
	Decision json.RawMessage `json:"decision,omitempty"`
	// Signalled is the effect that the chosen control is likely to have.
	Signalled contract.Effect `json:"signalled,omitempty"`
}

// ListedMove is the move for one of a contract's steps.
func ListedMove(steps []contract.Step, index int) Move {
	return Move{Step: steps[index], Cursor: Listed(index), Label: contract.LabelOf(steps, index), Listed: true}
}

// AsListed is a chosen step as a contract would list it.
func (m Move) AsListed() *contract.Step {
	m.Step.Effect = cmp.Or(m.Signalled, m.Step.Effect)
	return &m.Step
}

// IsStart tells the way to the contract's start from a listed step that has the same word as its id.
func (m Move) IsStart() bool { return m.Label == StartLabel && !m.Listed }
