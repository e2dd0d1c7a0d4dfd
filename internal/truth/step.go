package truth

import (
	"fmt"
	"slices"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/progress"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/ui"
)

// A Step is all that is known of one step after its action.
type Step struct {
	// Spec has its inputs substituted. Effect is the declared one, or the one that its control signalled.
	Spec   contract.Step
	Effect contract.Effect
	// Attempt is its records, or nil if it had nothing to send.
	Attempt *progress.Attempt

	// Success is the task's success conditions, and NextFills is set if the next step enters text.
	Success   []contract.Condition
	NextFills bool

	// SeesWrites is set if the surface shows requests at all. Deferred means that the step's write may be yet to leave.
	SeesWrites bool
	Deed       Deed
	Account    Account
	Deferred   bool
	Load       ui.Load

	Before Before
	Seen   Seen
	// Loading, Quiet and Settled describe the last look.
	Loading, Quiet, Settled bool
	// TimeUp means that there will be no other look.
	TimeUp bool
}

// A Finding is what the witnesses come to.
type Finding int

// The findings.
const (
	Wait    Finding = iota // it is too early to say
	Proved                 // something speaks for the step, and nothing against it
	Refuted                // it did not do what it was to do
	Unknown                // it may have taken effect
	// NotLoaded is a step without an effect whose next page has not come in time.
	NotLoaded
)

// A Verdict is a finding, with its stop or the checks that were passed.
type Verdict struct {
	Finding Finding
	Stop    *stop.Stop
	Checks  []string
	// Failure is what spoke against the step. It belongs in the step's record, as no later look can make up for it.
	Failure string
}

func unknown(format string, args ...any) Verdict {
	return Verdict{Finding: Unknown, Stop: stop.Unknown(format, args...)}
}

func (s *Step) blind() bool { return s.Attempt != nil && s.Attempt.Blind }

// strict reports whether the step gets the checks of an effect: if it declares one, uploads, or has written.
func (s *Step) strict() bool {
	return s.Attempt != nil && (s.Effect.BeyondLocal() || s.Spec.Op == contract.Upload || s.Account.Wrote || s.Attempt.Failure != "")
}

// NeedsLook reports whether the page has to be looked at for a verdict.
func (s *Step) NeedsLook() bool {
	return len(s.Spec.Expect) > 0 || s.strict() || s.Load.Pending || s.loadFailure() != ""
}

func refuted(failure string) Verdict {
	v := unknown("it was sent, but %s", failure)
	v.Failure = failure
	return v
}

// against describes what refutes a strict step, or is empty. A page that is still at work may yet put things right, or explain them.
func (s *Step) against() string {
	a, atRest := s.Account, s.TimeUp || (s.Quiet && !s.Loading && s.Account.Waiting == "")
	switch {
	case s.Attempt.Failure != "":
		return s.Attempt.Failure
	case a.Failure != "" && (!a.Refused || (atRest && !s.foreseen())):
		return "its request " + a.Failure + ", whatever the page says"
	case atRest:
		return s.onScreen()
	}
	return ""
}

// Judge says what became of the step.
func (s *Step) Judge() Verdict {
	if !s.NeedsLook() {
		return s.arrived()
	}
	strict := s.strict()
	if strict {
		if failure := s.against(); failure != "" {
			return refuted(failure)
		}
	}
	switch failure := s.loadFailure(); {
	case s.Loading:
	case failure == "" || (len(s.Spec.Expect) > 0 && s.Load.Failure == "" && (s.expected() || !s.Settled)):
		unfinished := !s.Quiet || s.Account.Waiting != "" || (s.Deferred && s.Effect.BeyondLocal())
		if s.expected() && (!strict || (!unfinished && s.didSomething())) {
			return s.arrived()
		}
	case s.Effect.BeyondLocal():
		return unknown("it was sent, and then %s", failure)
	case strict && !s.Quiet && !s.TimeUp:
	default:
		stopped := stop.New(api.NavigationFailed, "%s", failure).Resume(stop.Steps.For("that go another way"))
		if s.Load.Status >= 400 {
			stopped = stopped.Of(stop.ErrorPage)
		}
		return Verdict{Finding: Refuted, Stop: stopped}
	}
	if s.TimeUp {
		return s.late()
	}
	return Verdict{Finding: Wait}
}

func (s *Step) didSomething() bool {
	return !NeedsChange(s.Spec, s.Effect) || s.Account.Taken != nil || s.Seen.Changed
}

// Review judges a step again after it was taken as done, as its writes may come late. Latest means that nothing has
// been done since, so that the screen still speaks of it; and leaving, that the page is about to be left or closed.
func (s *Step) Review(latest, leaving bool) Verdict {
	a := s.Account
	switch {
	case a.Failure != "" && (!a.Refused || !s.foreseen()):
		return refuted("its request " + a.Failure + ", whatever the page says")
	case a.Waiting != "" && s.TimeUp:
		return unknown("it was sent, but its request %s has no answer", a.Waiting)
	case a.Waiting != "" || (leaving && s.Deferred):
		return Verdict{Finding: Wait}
	case a.Doubt != "" && a.Taken == nil && (s.Deed.Meant || s.Deed.Edit) && !s.foreseen():
		return refuted("its request " + a.Doubt)
	}
	unsent := slices.ContainsFunc(s.Seen.Notices, func(n ui.Notice) bool { return n.Unsent })
	if latest && (a.Wrote || (s.Deed.Meant && !s.Seen.Left && (leaving || unsent))) {
		if failure := s.onScreen(); failure != "" {
			return refuted(failure)
		}
	}
	return Verdict{Finding: Proved}
}

// arrived ends a step against which nothing speaks, if something also speaks for it.
func (s *Step) arrived() Verdict {
	a, v := s.Attempt, Verdict{Finding: Proved}
	for _, condition := range s.Spec.Expect {
		v.Checks = append(v.Checks, condition.String())
	}
	switch {
	case a == nil:
		return v
	case contract.OnlyErrors(s.Spec.Expect) && a.Committed && !s.Spec.Op.SetsState() && (!a.Reached || (a.Blind && s.Effect.BeyondLocal())):
		return unknown("the input was sent but not seen to arrive, and the step has no expect to tell by")
	case s.SeesWrites && a.Blind && s.Effect.BeyondLocal():
		return unknown("nothing on the page speaks against it, but errand was not there to see its requests answered")
	}
	if a.Reached && s.Spec.Op.Once() && a.Control != "" {
		v.Checks = append(v.Checks, "the input reached the control")
	}
	if w := s.Account.Taken; w != nil && w.Status != 0 {
		v.Checks = append(v.Checks, fmt.Sprintf("the server answered %s with HTTP %d", Request(*w), w.Status))
	}
	return v
}

// late is for a step whose time is up.
func (s *Step) late() Verdict {
	switch a, limit := s.Attempt, s.Spec.Limit(); {
	case s.Account.Waiting != "":
		return unknown("it was sent, but its request %s has no answer after %s", s.Account.Waiting, limit)
	case s.Loading && !s.Effect.BeyondLocal():
		return Verdict{Finding: NotLoaded}
	case s.Loading:
		return unknown("it was sent, but the next page has not loaded after %s", limit)
	case s.expected() && !s.didSomething() && a != nil:
		return unknown("it was sent, but nothing shows that it did anything: no write succeeded, and the page did not change")
	case s.expected():
		return s.arrived()
	case !s.Effect.BeyondLocal() && (!s.Account.Wrote || (s.Account.Taken != nil && !s.Seen.Holds)) && (!a.Unresolved() || (a.Reached && !a.Blind)):
		return Verdict{Finding: Refuted, Stop: stop.New(api.ExpectationFailed, "the step was done, but %s", s.Seen.Missing).
			Resume(stop.LookAgain, stop.Done.For("to go on"), stop.Steps)}
	}
	return unknown("it was sent, but %s", s.Seen.Missing)
}

// loadFailure describes a navigation since the action that went wrong, or is empty.
func (s *Step) loadFailure() string {
	switch load := s.Load; {
	case s.Attempt == nil || s.blind() || load.Pending || load.Serial <= s.Attempt.Load || s.Spec.Op == contract.Download:
	case load.Failure == "net::ERR_ABORTED":
		return "the address gave no page to show (a download, an empty answer, or a refusal to leave)"
	case load.Failure != "":
		return fmt.Sprintf("%s did not load: %s", load.URL, load.Failure)
	case load.Status >= 400:
		return fmt.Sprintf("%s answered with HTTP %d", load.URL, load.Status)
	}
	return ""
}

// Interrupted says what a stop means for the attempt that it cut short. With withdraw, that may be taken as not sent.
func Interrupted(s *stop.Stop, a *progress.Attempt) (withdraw bool) {
	lost := s.Reason == api.DriverLost || s.Reason == api.InternalError
	switch {
	case a == nil:
	case s.Reason == api.NavigationFailed && !a.Committed && (a.Move.Step.Op == contract.Goto || a.Move.Step.Op == contract.Reload):
		return true // asking for a page again repeats nothing
	case lost && a.Committed && !a.Reached, (lost || s.Reason == api.NavigationFailed) && a.Effect.BeyondLocal():
		s.Reason, s.Advice = api.OutcomeUnknown, api.Advice{Cause: "it was sent, and then " + s.Cause, Remedies: LookOrSay}
	}
	return false
}

// LookOrSay are the remedies for an action whose outcome errand has not yet looked for.
var LookOrSay = []api.Remedy{stop.Again.For("to look for the outcome"), stop.Done, stop.NotDone}
