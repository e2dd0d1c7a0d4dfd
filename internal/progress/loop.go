package progress

import (
	"slices"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/plan"
)

// Looping is how far a task's loops have come. It stays small however many items there are: those are in the records.
type Looping struct {
	// Frames has the loops that are under way, from the outside in. Begun counts all that there have been.
	Frames []Frame `json:"frames,omitempty"`
	Begun  int     `json:"begun,omitempty"`
	// Done counts the items of them all. Skipped names the first that were left out, and Unnamed counts the rest.
	Done    int      `json:"done,omitempty"`
	Skipped []string `json:"skipped,omitempty"`
	Unnamed int      `json:"unnamed,omitempty"`
	// Reading is the read of many pages that is under way.
	Reading *Reading `json:"reading,omitempty"`
	// Left is the list that the last step to turn pages has left on a later one, until the record with the N Until.
	Left  *Home `json:"left,omitempty"`
	Until int   `json:"until,omitempty"`
	// EarnedMS and EarnedSteps are what was spent by the end of the last round or page. A default budget counts from there.
	EarnedMS    int64 `json:"earned_ms,omitempty"`
	EarnedSteps int   `json:"earned_steps,omitempty"`
}

// A Frame is one loop that is under way.
type Frame struct {
	// ID tells its items from another loop's, and Head is the index of its step.
	ID   int `json:"id"`
	Head int `json:"head"`
	// BeganMS is the task's running time when it began.
	BeganMS int64 `json:"began_ms,omitempty"`
	// Rounds counts those that were done, and Left the items that are known to be still to do.
	Rounds int `json:"rounds,omitempty"`
	Left   int `json:"left,omitempty"`
	// Item is the N of the one under way, and From that of the last record before it, or before a repeat's round.
	Item int    `json:"item,omitempty"`
	Name string `json:"name,omitempty"`
	From int    `json:"from,omitempty"`
	// Doubted lists the items that the loop has stopped over before it began them.
	Doubted []int `json:"doubted,omitempty"`
	// Suspected means that those may be finished ones, and Cleared that the caller has said that they are not.
	Suspected bool `json:"suspected,omitempty"`
	Cleared   bool `json:"cleared,omitempty"`
	// Skip is why the caller has left the item out.
	Skip string `json:"skip,omitempty"`
	// Vouched means that the caller's steps have just led to the list, and Ended that it ends where its pager brings nothing.
	Vouched bool `json:"vouched,omitempty"`
	Ended   bool `json:"ended,omitempty"`

	Home Home `json:"home,omitzero"`
	// At is the address of the page that the last item was on, and Tab the tab.
	At  string `json:"at,omitempty"`
	Tab string `json:"tab,omitempty"`
	// Pages counts the views that brought new items. Counted means that the list has been seen to its end, and Counting that this is being done.
	Pages    int  `json:"pages,omitempty"`
	Counted  bool `json:"counted,omitempty"`
	Counting bool `json:"counting,omitempty"`
	// Unchecked is set from the pager's first use until the list has been gone through a second time, and Checked after that.
	Unchecked bool `json:"unchecked,omitempty"`
	Checked   bool `json:"checked,omitempty"`
	// Places is how many items the pages had room for, if some item was on two of them. Overlaps means that one ended a page and began the next, or headed both.
	Places   int  `json:"places,omitempty"`
	Overlaps bool `json:"overlaps,omitempty"`
	// Wrote is set once an item's steps have changed something, and Shifted once an item has left its place.
	Wrote   bool `json:"wrote,omitempty"`
	Shifted bool `json:"shifted,omitempty"`
	// Entries is the selector that stands for the step's target, in a list without roles.
	Entries string `json:"entries,omitempty"`
	// Kinds are those of the list's items.
	Kinds []string `json:"kinds,omitempty"`
	Slots Slots    `json:"slots,omitzero"`
}

// Slots is what has been learned of the traits of a list's items.
type Slots struct {
	// Unstable ones have been seen to change with an item's place, or by themselves. Ordinal ones count 1, 2, 3, and so may.
	Unstable []string `json:"unstable,omitempty"`
	Ordinal  []string `json:"ordinal,omitempty"`
	// Trusted means that the caller has said that an item which looks new is new.
	Trusted bool `json:"trusted,omitempty"`
}

// A Home is how to get to the first page of a list: open URL, and do the Redo steps again.
type Home struct {
	// URL is empty if it may not be asked for again.
	URL  string `json:"url,omitempty"`
	Redo []int  `json:"redo,omitempty"`
	// Stuck means that a step which may not be repeated has had a part in what the page shows.
	Stuck bool `json:"stuck,omitempty"`
	// Print is a hash of that page's rows, if steps have had such a part.
	Print string `json:"print,omitempty"`
	// Fetches is how many requests for data the page had made by then, if it may not be possible to load it again.
	Fetches int `json:"fetches,omitempty"`
	// Turned means that the list has had other pages in that one's place, and InPlace that no new document came with them.
	Turned  bool `json:"turned,omitempty"`
	InPlace bool `json:"in_place,omitempty"`
}

// A Reading is a read that goes through pages.
type Reading struct {
	Into  string `json:"into"`
	Home  Home   `json:"home"`
	Pages int    `json:"pages"`
	// First and Last are hashes of those pages, and Rows is how many the last had.
	First string `json:"first"`
	Last  string `json:"last"`
	Rows  int    `json:"rows"`
	// Entries is as in a Frame.
	Entries string `json:"entries,omitempty"`
	// Pinned counts the rows that have headed every page.
	Pinned int `json:"pinned,omitempty"`
	// Moved means that a row has come again on the next page.
	Moved bool `json:"moved,omitempty"`
	// Ended means that the caller takes the last for the end of the list.
	Ended bool `json:"ended,omitempty"`
}

// An ItemState is what has become of an item. It is empty until its turn.
type ItemState string

// The states. An item that has one is never begun again.
const (
	ItemBegun   ItemState = "begun"
	ItemDone    ItemState = "done"
	ItemSkipped ItemState = "skipped"
)

// An Item is one of a loop's, as it was last seen. It holds no secret.
type Item struct {
	// Loop is its frame's ID, and N its place among the loop's items, from 1, in the order in which they were found.
	Loop   int       `json:"loop"`
	N      int       `json:"n"`
	Text   string    `json:"text"`
	Traits []Trait   `json:"traits,omitempty"`
	Wanted bool      `json:"wanted,omitempty"`
	State  ItemState `json:"state,omitempty"`
	// Unseen means that it has not been seen since its steps began, and Typed is what they enter.
	Unseen bool     `json:"unseen,omitempty"`
	Typed  []string `json:"typed,omitempty"`
	// Doubtful means that it may be a finished one, changed, or one that the loop is not for.
	Doubtful bool `json:"doubtful,omitempty"`
	// Likened means that it was known again, after its steps, by no link, id or number. Altered has the keys in which it then differed.
	Likened bool     `json:"likened,omitempty"`
	Altered []string `json:"altered,omitempty"`
}

// A Trait is one thing that may tell an item from the others: its value in a slot, such as a column.
type Trait struct {
	Slot  string `json:"s"`
	Value string `json:"v"`
}

// Frame returns that of the loop with this head, or nil.
func (l Looping) Frame(head int) *Frame {
	if at := slices.IndexFunc(l.Frames, func(f Frame) bool { return f.Head == head }); at >= 0 {
		return new(l.Frames[at])
	}
	return nil
}

// Put adds or replaces a frame.
func (l *Looping) Put(f Frame) {
	l.Frames = slices.Clone(l.Frames)
	if at := slices.IndexFunc(l.Frames, func(old Frame) bool { return old.ID == f.ID }); at >= 0 {
		l.Frames[at] = f
	} else {
		l.Frames = append(l.Frames, f)
	}
}

// EndFrom drops the frames whose heads are at an index or after it.
func (l *Looping) EndFrom(head int) {
	l.Frames = slices.DeleteFunc(slices.Clone(l.Frames), func(f Frame) bool { return f.Head >= head })
}

// Current returns the innermost frame that has an item, or nil.
func (l Looping) Current() *Frame {
	for _, f := range slices.Backward(l.Frames) {
		if f.Item != 0 {
			return &f
		}
	}
	return nil
}

// Each returns the frame of the innermost for_each that the task is in or at, or nil.
func (p Progress) Each(steps []contract.Step) *Frame {
	for _, f := range slices.Backward(p.Looping.Frames) {
		if f.Head <= p.Done() && f.Head < len(steps) && steps[f.Head].Op == contract.ForEach {
			return &f
		}
	}
	return nil
}

// Earn gives back to a default budget what has been spent so far.
func (l *Log) Earn() {
	l.Update(func(p *Progress) {
		l.tick()
		p.Looping.EarnedMS, p.Looping.EarnedSteps = p.Usage.MS, p.Taken
	})
}

// Limits is the task's budget. One that the contract does not set grows with each item, round and page.
func (l *Log) Limits() plan.Limits {
	limits, budget, earned := l.plan.Limits(), l.plan.Contract.Budget, l.Progress().Looping
	if budget.Seconds == nil {
		limits.Seconds += int(earned.EarnedMS / 1000)
	}
	if budget.Steps == nil {
		limits.Steps += earned.EarnedSteps
	}
	return limits
}

// Keep changes an output, and has the next entry say how, so that a long one is never written twice.
func (l *Log) Keep(change plan.Change) {
	l.plan.Apply(change, true)
	change.Value = l.plan.Secrets.MaskValue(change.Value)
	l.Add(Record{Output: &change})
}

// itemsNoted is how many of a loop's items have their steps' notes in the result.
const itemsNoted = 2

// NoteOfStep is Note, but keeps a long loop from filling the result with the same note about each item.
func (l *Log) NoteOfStep(text string) {
	now := l.Progress()
	if f := now.Looping.Current(); f == nil || f.Rounds < itemsNoted || indexOfNote(now.Notes, l.kept(text)) >= 0 {
		l.Note(text)
		return
	}
	l.NoteOnce("the notes on later items are in the report")
	_ = l.Write(api.Event{Kind: api.EventNote, Text: text}) // the next intent finds a failing journal
}

// Count is how many records there are.
func (l *Log) Count() (n int) {
	l.Ask(func(rs Records) { n = len(rs) })
	return n
}
