package progress

import (
	"cmp"
	"slices"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/plan"
)

// A Class says what an action may have done, and so whether it may be sent again.
type Class string

// The classes. A write that is seen raises any to Commit.
const (
	Reveal Class = "reveal" // errand's own move, which only shows something and is not the step's action
	Set    Class = "set"    // it brings about a state, and may be sent again
	Commit Class = "commit" // it is never sent again, unless the caller says that it was not done
)

// A Purpose says on whose behalf a step is done.
type Purpose string

// The purposes. Only an attempt for the task's own course can be left open.
const (
	Course    Purpose = ""
	Reacting  Purpose = "whenever"
	Restoring Purpose = "restore" // it brings back a page or a field that was lost
)

// A Sender is who is behind an action, if not errand.
type Sender string

// The senders.
const (
	ByScript Sender = "script"
	ByCaller Sender = "caller"
)

// An Outcome is what became of an action. It is empty while that is not known.
type Outcome string

// The outcomes.
const (
	Unsent    Outcome = "unsent"    // it was held back after all
	Done      Outcome = "done"      // its step was verified, or vouched for
	Withdrawn Outcome = "withdrawn" // it may be taken as not done
	Abandoned Outcome = "abandoned" // the caller went another way, without saying
)

// A Record is one action. It is in the journal before the action is sent, and holds no secret.
type Record struct {
	// N is its place in the list, from 1, and Attempt the N of the first action of the same try at a step.
	N       int     `json:"n"`
	Attempt int     `json:"attempt"`
	Cursor  Cursor  `json:"cursor,omitempty"`
	For     Purpose `json:"for,omitempty"`
	By      Sender  `json:"by,omitempty"`
	Class   Class   `json:"class"`
	What    string  `json:"what,omitempty"`
	// Control is the role and name of what it was sent to.
	Control string `json:"control,omitempty"`
	// Effect is the declared one, or the one that a loosely named control signalled.
	Effect contract.Effect `json:"effect,omitempty"`

	// Move, Before and Load are on an attempt's first record. Before is hashes of the evidence
	// by which its expect already held, and Load the navigation that was the latest.
	Move   *Move    `json:"move,omitempty"`
	Before []string `json:"before,omitempty"`
	Load   int64    `json:"load,omitempty"`

	// Reached means that the input was seen to arrive.
	Reached bool `json:"reached,omitempty"`
	// Blind means that the page went on for a time with nobody watching its requests.
	Blind bool `json:"blind,omitempty"`
	// Writes describes the writing requests that followed, and Failure one that failed, which no later look can make up for.
	Writes  []string `json:"writes,omitempty"`
	Failure string   `json:"failure,omitempty"`
	// Script is what scripts have done to the page, up to this action. Examined is set once that has been found to be none of the task's steps.
	Script   *Scripted `json:"script,omitempty"`
	Examined bool      `json:"examined,omitempty"`
	Outcome  Outcome   `json:"outcome,omitempty"`

	// A record with Items or Output is no action, but what a loop has learned or read.
	Items  []Item       `json:"items,omitempty"`
	Output *plan.Change `json:"output,omitempty"`
}

// Scripted is what a script has done to the page of a stopped task. Steps are counted from the one that stopped.
type Scripted struct {
	// Alone means that the task itself had sent nothing for that step.
	Alone bool `json:"alone,omitempty"`
	// Held lists the steps whose proof held before the script acted, and so proves nothing.
	Held []int `json:"held,omitempty"`
	// Used is one more than the last step whose own control the script used.
	Used int `json:"used,omitempty"`
	// Clicked means that it used some control.
	Clicked bool `json:"clicked,omitempty"`
	// Untold means that it did something whose reach is not known: code, raw input, Enter.
	Untold bool `json:"untold,omitempty"`
}

// An Attempt is one try at one step: its records, taken together.
type Attempt struct {
	// ID and Last are the N of its first and last records.
	ID, Last int
	Move     Move
	For      Purpose
	// Committed means that it may not be sent again.
	Committed bool
	Control   string
	Effect    contract.Effect
	Before    []string
	Load      int64
	Reached   bool
	Blind     bool
	Wrote     bool
	Failure   string
	Script    *Scripted
	Outcome   Outcome
}

// Unresolved reports whether there is an attempt, and it may not be repeated.
func (a *Attempt) Unresolved() bool { return a != nil && a.Committed }

func (a *Attempt) add(r Record) {
	if r.N == r.Attempt {
		*a = Attempt{ID: r.N, For: r.For, Before: r.Before, Load: r.Load, Control: r.Control}
	}
	if r.Move != nil {
		a.Move = *r.Move
	}
	if r.By == "" || r.N == r.Attempt {
		a.Reached, a.Effect = r.Reached, r.Effect
	}
	if a.Script = cmp.Or(r.Script, a.Script); r.Examined {
		a.Script = nil
	}
	a.Last, a.Outcome, a.Failure = r.N, r.Outcome, cmp.Or(a.Failure, r.Failure)
	a.Committed, a.Blind, a.Wrote = a.Committed || r.Class == Commit, a.Blind || r.Blind, a.Wrote || len(r.Writes) > 0
}

// Records is all of a task's actions, in order.
type Records []Record

// counts reports whether the action is one of a step's own, and may have gone out.
func (r Record) counts() bool { return r.Attempt != 0 && r.Outcome != Unsent }

// Attempt returns the one with that id, or nil.
func (rs Records) Attempt(id int) *Attempt {
	if id == 0 || !rs[id-1].counts() {
		return nil
	}
	var a Attempt
	for _, r := range rs[id-1:] {
		if r.Attempt == id && r.counts() {
			a.add(r)
		}
	}
	return &a
}

// Attempts returns them all.
func (rs Records) Attempts() (all []Attempt) {
	at := map[int]int{}
	for _, r := range rs {
		if !r.counts() {
			continue
		}
		if r.N == r.Attempt {
			at[r.N], all = len(all), append(all, Attempt{})
		}
		all[at[r.Attempt]].add(r)
	}
	return all
}

// Open returns the step whose action may have been sent and whose outcome has not been seen, or nil.
func (rs Records) Open() *Attempt { return rs.Latest("") }

// Latest returns the last attempt of the task's course, if it has that outcome.
func (rs Records) Latest(outcome Outcome) *Attempt {
	for _, r := range slices.Backward(rs) {
		if r.For != Course || !r.counts() {
			continue
		}
		if r.Outcome != outcome {
			break
		}
		return rs.Attempt(r.Attempt)
	}
	return nil
}

// Times counts the attempts at a cursor, and reports whether each was seen to end well.
func (rs Records) Times(cursor Cursor) (times int, finished bool) {
	finished = true
	for _, r := range rs {
		if r.N == r.Attempt && r.counts() && slices.Equal(r.Cursor, cursor) {
			times, finished = times+1, finished && r.Outcome == Done
		}
	}
	return times, finished
}
