package truth

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/errand-gui/errand/internal/ui"
)

// A Deed is what one step sent, as the wire's judge needs to know it.
type Deed struct {
	// Steps are the surface's numbers for it, and At is when its last action ended.
	Steps []int
	At    time.Time
	// Meant means that it is to change something: by its declared effect, or by its control's words.
	Meant bool
	// Edit means that it only sets a field.
	Edit bool
	// Aside means that it was a move of errand's own, such as leaving a field.
	Aside bool
	// Opened means that it only led to a form, which has since been saved: "Add user" does not itself add one.
	Opened bool
	// Values are what it entered; or else what was entered for it to send.
	Values []string
	// Document is the one that it acted in.
	Document int64
	// Judged is the latest write that an earlier verdict has dealt with.
	Judged int
}

func (d Deed) caused(w ui.Write) bool { return slices.Contains(d.Steps, w.Step) }

// Own returns the deed's own writes that could have changed anything.
func (d Deed) Own(writes []ui.Write) []ui.Write {
	return slices.DeleteFunc(slices.Clone(writes), func(w ui.Write) bool { return !d.caused(w) || (w.Foreign && weigh(w, d.Values) < doubtful) })
}

// Sent reports whether a write is the deed's, or holds what it entered.
func (d Deed) Sent(w ui.Write) bool {
	return len(d.Own([]ui.Write{w})) > 0 || (d.mayHaveQueued(w) && weigh(w, d.Values) == principal && carriesAny(w, d.Values))
}

// Concerns reports whether a write that no verdict has dealt with may be the deed's.
func (d Deed) Concerns(w ui.Write) bool {
	return w.ID > d.Judged && (d.caused(w) || d.mayHaveQueued(w))
}

// mayHaveQueued reports whether a write could hold the deed's work, though a timer from before it sent it.
func (d Deed) mayHaveQueued(w ui.Write) bool {
	older := w.Source == ui.FromBackground || (w.Source == ui.FromAction && len(d.Steps) > 0 && w.Step < d.Steps[0])
	return older && (d.Edit || (d.Meant && !isDraft(w))) && len(d.Steps) > 0 && w.During >= d.Steps[0] && w.Began.Sub(d.At) < remembered
}

// A Wire is a task's writes, and the work that its page has put off, at one moment.
type Wire struct {
	Writes   []ui.Write
	Timers   []ui.Timer
	Document int64
	// Busy means that requests or short timers of the last action are under way.
	Busy bool
	// Looked is when the look began that the timers are from.
	Looked, Now time.Time
}

// An Account is what the wire says of one deed.
type Account struct {
	// Wrote means that it caused a write that matters.
	Wrote bool
	// Taken is the last such write that succeeded. Carried means that one of them held a value just entered.
	Taken   *ui.Write
	Carried bool
	// Waiting names a write whose answer, or the page's reaction to that, is still to come. Retried means that one has failed first.
	Waiting string
	Retried bool
	// Since is when that write left.
	Since time.Time
	// Queued means that a write which may be its own has succeeded.
	Queued bool
	// Failure describes one that failed, and that nothing mends or excuses. Refused means that the server blamed the request.
	Failure string
	Refused bool
	// Doubt describes an error in an answer whose status was good.
	Doubt string
	// Form is the last form that it sent.
	Form *ui.Write
}

// An entry is one write, weighed for one deed.
type entry struct {
	ui.Write
	weight  weight
	values  []string
	failure string
	refusal refusal
	// suspected means that nothing but its time ties it to the deed.
	suspected bool
}

func (e entry) succeeded() bool {
	return (!e.Pending || e.Channel == ui.BySocket) && e.failure == "" && e.refusal.text == ""
}

func entryOf(w ui.Write, d Deed) entry {
	return entry{Write: w, weight: weigh(w, d.Values), values: carried(w, d.Values), failure: failureOf(w), refusal: refusalOf(w)}
}

// entries lists a deed's writes. Unless its own have done its work, they include what a queue sent for it.
func (wire Wire) entries(d Deed) (own []entry) {
	for _, w := range wire.Writes {
		if d.caused(w) {
			own = append(own, entryOf(w, d))
		}
	}
	wrote := slices.ContainsFunc(own, func(e entry) bool { return e.weight == principal && (e.succeeded() || e.Pending) })
	if wrote && slices.ContainsFunc(own, func(e entry) bool { return len(e.values) > 0 && e.weight == principal && !e.Cancelled }) {
		return own
	}
	for _, w := range wire.Writes {
		if !d.mayHaveQueued(w) {
			continue
		}
		e := entryOf(w, d)
		e.values = telling(e.values)
		if e.suspected = len(e.values) == 0; e.weight >= doubtful && (!e.suspected || (d.Meant && !wrote && !w.Foreign && wire.isNovel(w, d))) {
			own = append(own, e)
		}
	}
	return own
}

// isNovel reports whether the page did not send much the same before the deed, as it would when polling.
func (wire Wire) isNovel(w ui.Write, d Deed) bool {
	return !slices.ContainsFunc(wire.Writes, func(old ui.Write) bool {
		return old.During < d.Steps[0] && old.Source != ui.FromAction && sameEndpoint(old, w) && withoutDigits(old.Body) == withoutDigits(w.Body)
	})
}

// Account judges a deed's writes.
func (wire Wire) Account(d Deed) (a Account) {
	own := wire.entries(d)
	for _, e := range own {
		if e.Channel == ui.ByForm {
			a.Form = &e.Write
		}
		if e.succeeded() && !e.suspected && e.counts(d) {
			a.Wrote, a.Taken, a.Carried = true, &e.Write, a.Carried || len(e.values) > 0
		}
		a.Queued = a.Queued || (e.succeeded() && !d.caused(e.Write))
		if e.ID > d.Judged && !e.excused(d, own) && !wire.redundant(e, d) && (!d.Edit || !wire.overtaken(e)) {
			wire.enter(&a, e, d, own)
		}
	}
	return a
}

// enter adds a write that matters to the account.
func (wire Wire) enter(a *Account, e entry, d Deed, own []entry) {
	erred := Request(e.Write) + " was answered with the error " + quoted(e.refusal.text)
	flatly := e.refusal.flat && d.Meant && e.Channel != ui.BySocket && !slices.ContainsFunc(own, e.isRivalledBy)
	a.Retried = a.Retried || e.failure != ""
	switch {
	case e.Pending && e.Channel == ui.BySocket && (!d.Meant || wire.Now.Sub(e.Began) > replyPatience):
		return
	case e.Pending || (e.failure == "" && !wire.shows(e)):
		a.Waiting, a.Since = Request(e.Write), e.Began
	case e.succeeded() || wire.mended(e, d):
		return
	case e.failure == "" && !flatly:
		a.Doubt = cmp.Or(a.Doubt, erred)
	case wire.mayRetry(e, d) || wire.mayBeOutweighed(e, d):
		a.Waiting, a.Since = Request(e.Write), e.Began
	case a.Failure == "":
		a.Failure, a.Refused = cmp.Or(e.failure, erred), e.Status >= http.StatusOK && e.Status < http.StatusInternalServerError && !e.Resent
	}
	a.Wrote = true
}

// shows reports whether the last look can show what the page made of a write's answer.
func (wire Wire) shows(e entry) bool {
	// The surface awaits a page's prompt reaction to its own request. It has no sign of any other.
	awaited := (e.Channel == ui.ByFetch || e.Channel == ui.ByForm) && e.Step == e.During && e.Ended.Sub(e.Began) < promptAnswer && e.refusal.text == "" &&
		!slices.ContainsFunc(wire.Timers, func(t ui.Timer) bool { return t.Worker })
	return e.Channel == ui.ByBeacon || (awaited && !wire.Looked.Before(e.Ended)) || wire.Looked.Sub(e.Ended) > handOverTime
}

// overtaken reports whether another write of an action's has succeeded, and sent all that this one did.
func (wire Wire) overtaken(e entry) bool {
	return slices.ContainsFunc(wire.Writes, func(w ui.Write) bool {
		later := entryOf(w, Deed{Values: e.values})
		return (w.ID > e.ID || e.Source != ui.FromAction) && w.Source == ui.FromAction && later.weight == principal && later.succeeded() && len(later.values) == len(e.values)
	})
}

// redundant reports whether a write is a draft, or a copy for a stranger, of values that the application itself has taken.
func (wire Wire) redundant(e entry, d Deed) bool {
	copied := isDraft(e.Write) || (e.Foreign && e.Method == http.MethodPost && e.Channel != ui.ByForm)
	return copied && len(e.values) > 0 && !e.succeeded() && slices.ContainsFunc(wire.Writes, func(w ui.Write) bool {
		if w.Foreign || w.During < d.Steps[0] || (isDraft(w) && (e.Foreign || w.ID < e.ID)) {
			return false
		}
		other := entryOf(w, Deed{Values: e.values})
		return other.weight == principal && other.succeeded() && len(other.values) == len(e.values)
	})
}

// counts reports whether the write's success speaks for the deed.
func (e entry) counts(d Deed) bool {
	return e.weight == principal || (!e.Foreign && (e.weight == doubtful || (d.Meant && len(e.values) > 0 && d.Edit)))
}

func (e entry) isRivalledBy(other entry) bool {
	return other.succeeded() && other.weight >= e.weight && !sameEndpoint(e.Write, other.Write)
}

// excused reports whether the deed stands, whatever becomes of this write.
func (e entry) excused(d Deed, own []entry) bool {
	outweighed := slices.ContainsFunc(own, func(other entry) bool {
		// What goes to a stranger may be the report of this very failure.
		return other.weight > e.weight && !other.suspected && (e.Foreign || !other.Foreign || (other.weight == principal && len(other.values) > 0))
	})
	superseded := slices.ContainsFunc(own, func(other entry) bool {
		return other.ID > e.ID && other.weight == principal && (other.Channel == ui.ByForm || sameEndpoint(e.Write, other.Write))
	})
	// A page that a form has left may tidy up as it goes, as by dropping its draft.
	parting := len(e.values) == 0 && slices.ContainsFunc(own, func(other entry) bool {
		return other.ID < e.ID && other.Channel == ui.ByForm && len(other.values) > 0 && other.succeeded()
	})
	switch {
	case outweighed:
		return true
	case e.Cancelled && e.Status == 0:
		// A beacon outlives its page; so, as a rule, does what goes to a stranger at such a moment.
		return superseded || parting || e.Channel == ui.ByBeacon || e.weight < principal || e.suspected || (!d.Meant && (d.Edit || len(e.values) == 0))
	case e.weight == incidental:
		return !d.Meant || e.Foreign || e.suspected
	case e.weight == tracking:
		return !d.Meant
	}
	return e.Foreign && !d.Meant && len(e.values) == 0 && e.weight < principal && unreachable(e.Failure)
}

// unreachable reports whether a request never left the machine or its network, as to a tracker that is blocked.
func unreachable(failure string) bool {
	return slices.ContainsFunc(wordList("NAME_ BLOCKED_BY_CLIENT DISCONNECTED UNREACHABLE TUNNEL PROXY"), func(cause string) bool { return strings.Contains(failure, cause) })
}

// lackedToken reports whether the request may come again with one.
func (e entry) lackedToken() bool {
	return slices.Contains([]int{http.StatusUnauthorized, http.StatusForbidden, 419}, e.Status)
}

// mended reports whether the same was sent again, and has succeeded or is under way.
func (wire Wire) mended(e entry, d Deed) bool {
	return !e.Resent && slices.ContainsFunc(wire.Writes, func(w ui.Write) bool {
		if w.ID <= e.ID || w.Began.Before(e.Ended) || !sameEndpoint(w, e.Write) || (w.Source == ui.FromAction && !d.caused(w) && !d.Edit) {
			return false
		}
		again := entryOf(w, d)
		same := sameBody(w, e.Write) || (len(e.values) > 0 && slices.Equal(again.values, e.values)) || (e.lackedToken() && d.caused(w))
		return same && (again.succeeded() || (w.Pending && d.caused(w)))
	})
}

// mayBeOutweighed reports whether a write is no more than a tracker's, and the deed's real one may be yet to leave.
func (wire Wire) mayBeOutweighed(e entry, d Deed) bool {
	return (e.weight < doubtful || (e.Foreign && e.weight < principal)) && d.Meant && (wire.Now.Sub(d.At) < longestFlush || wire.Deferred(d, true))
}

// mayRetry reports whether the page is still at work on something that may send the write again.
func (wire Wire) mayRetry(e entry, d Deed) bool {
	last := e.Ended
	for _, w := range wire.Writes {
		if w.ID > e.ID && sameEndpoint(w, e.Write) {
			if w.Pending {
				return w.Channel != ui.BySocket && wire.Now.Sub(e.Ended) < longestDebounce
			}
			last = w.Ended
		}
	}
	if e.Resent || e.Channel == ui.ByForm || wire.Now.Sub(last) > retryPatience || wire.Now.Sub(e.Ended) > longestDebounce {
		return false
	}
	unseen := (e.lackedToken() || !d.caused(e.Write)) && wire.Now.Sub(e.Ended) < unseenRetry
	return unseen || wire.Busy || wire.Now.Sub(last) < handOverTime || slices.ContainsFunc(wire.Timers, func(t ui.Timer) bool {
		return (t.Worker || (t.Answered && t.Since >= d.Steps[0])) && delay(t) <= retryPatience
	})
}

func delay(t ui.Timer) time.Duration { return time.Duration(t.DelayMS) * time.Millisecond }

// Deferred reports whether a deed's write may be yet to leave. With last, nothing was done after it.
func (wire Wire) Deferred(d Deed, last bool) bool {
	if len(d.Steps) == 0 {
		return false
	}
	age, queues := wire.Now.Sub(d.At), wire.Document == d.Document && ((d.Meant && !d.Opened) || (d.Edit && last))
	longest := longestFlush
	if d.Meant || d.Edit {
		longest = longestDebounce
	}
	outstanding := (last && d.Meant && wire.Document == d.Document && age < handOverTime) || slices.ContainsFunc(wire.Timers, func(t ui.Timer) bool {
		switch {
		case slices.Contains(d.Steps, t.Step):
			return !t.Answered && (!t.Worker || queues) && delay(t) <= longest && age < longest+timerSlack
		case t.Step > 0 && d.Edit:
			// One debounce may serve several fields.
			return !t.Answered && !t.Worker && t.Since < d.Steps[0] && delay(t) <= longest && age < delay(t)+timerSlack
		}
		return queues && !t.Worker && t.Since < d.Steps[0] && delay(t) <= longestFlush && age < delay(t)+timerSlack
	})
	return outstanding && !wire.delivered(d)
}

// Debouncing reports whether a timer that setting a field began may yet change what the page shows.
func (wire Wire) Debouncing(d Deed) bool { return wire.timing(d, longestFlush) }

// Autosaving reports whether such a timer may yet send the field's value.
func (wire Wire) Autosaving(d Deed) bool {
	return wire.timing(d, longestDebounce) && !wire.delivered(d)
}

func (wire Wire) timing(d Deed, longest time.Duration) bool {
	return d.Edit && slices.ContainsFunc(wire.Timers, func(t ui.Timer) bool {
		return slices.Contains(d.Steps, t.Step) && !t.Answered && !t.Worker && delay(t) <= longest && wire.Now.Sub(d.At) < delay(t)+timerSlack
	})
}

// delivered reports whether what a deed was to send has gone: by a write of its own, or for a field, by any that holds its value.
func (wire Wire) delivered(d Deed) bool {
	return slices.ContainsFunc(wire.Writes, func(w ui.Write) bool {
		if w.During < d.Steps[0] || weigh(w, d.Values) < doubtful || (w.Foreign && (weigh(w, d.Values) < principal || !carriesAny(w, d.Values))) {
			return false
		}
		if d.Edit && len(d.Values) > 0 {
			return carriesAny(w, d.Values)
		}
		return d.caused(w) || (d.Edit && w.Source == ui.FromAction) || (d.mayHaveQueued(w) && carriesAny(w, d.Values))
	})
}
