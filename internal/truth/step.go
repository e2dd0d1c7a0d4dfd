package truth

import (
	"fmt"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/match"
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

	// SeesWrites is set if the surface shows requests at all.
	SeesWrites bool
	Writes     []ui.Write
	Load       ui.Load

	// Loading, Quiet and Settled describe the last look.
	Loading, Quiet, Settled bool
	// Expected is set once its expect has been seen. Until then, Missing says what is not there.
	Expected bool
	Missing  string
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
	// Failure is a write that failed. It belongs in the step's record, as no later look can make up for it.
	Failure string
}

func unknown(format string, args ...any) Verdict {
	return Verdict{Finding: Unknown, Stop: stop.Unknown(format, args...)}
}

func (s Step) blind() bool { return s.Attempt != nil && s.Attempt.Blind }

// strict reports whether the step's writes matter: for an effect, and for the transfers of an upload.
func (s Step) strict() bool {
	return s.Attempt != nil && (s.Effect.BeyondLocal() || s.Spec.Op == contract.Upload)
}

// NeedsLook reports whether the page has to be looked at for a verdict.
func (s Step) NeedsLook() bool {
	return len(s.Spec.Expect) > 0 || s.strict() || s.Load.Pending || s.loadFailure() != ""
}

// Expectation judges the step's expect on one look. Evidence is hashes of what makes it hold. For an effect, old evidence proves nothing.
func (s Step) Expectation(verdict match.Verdict, evidence []string) (seen bool, missing string) {
	switch a := s.Attempt; {
	case !verdict.Holds:
		return false, verdict.Why
	case verdict.Negative && !s.Settled:
		return false, "the page did not settle"
	case a == nil || len(a.Before) == 0 || (!s.Effect.BeyondLocal() && a.Reached && !a.Blind):
	case a.Blind || !slices.ContainsFunc(evidence, func(hash string) bool { return !slices.Contains(a.Before, hash) }):
		return false, "its expect already held before, and nothing new shows it"
	}
	return true, ""
}

// Judge says what became of the step.
func (s Step) Judge() Verdict {
	if !s.NeedsLook() {
		return s.arrived()
	}
	waiting := ""
	if s.strict() {
		failure := s.Attempt.Failure
		for _, w := range s.Writes {
			if failure == "" {
				failure = Failure(w)
			}
			if w.Pending {
				waiting = Request(w)
			}
		}
		if failure != "" {
			v := unknown("it was sent, and its request %s, whatever the page says", failure)
			v.Failure = failure
			return v
		}
	}
	switch failure := s.loadFailure(); {
	case s.Loading:
	case failure == "" || (len(s.Spec.Expect) > 0 && s.Load.Failure == "" && (s.Expected || !s.Settled)):
		if s.Expected && (!s.strict() || (s.Quiet && waiting == "")) {
			return s.arrived()
		}
	case s.Effect.BeyondLocal():
		return unknown("it was sent, and then %s", failure)
	default:
		return Verdict{Finding: Refuted, Stop: stop.New(api.NavigationFailed, "%s", failure).Resume(stop.Steps.For("that go another way"))}
	}
	if s.TimeUp {
		return s.late(waiting)
	}
	return Verdict{Finding: Wait}
}

// arrived ends a step against which nothing speaks, if something also speaks for it.
func (s Step) arrived() Verdict {
	a, v := s.Attempt, Verdict{Finding: Proved}
	switch {
	case a == nil:
		return v
	case len(s.Spec.Expect) == 0 && a.Committed && !s.Spec.Op.SetsState() && (!a.Reached || (a.Blind && s.Effect.BeyondLocal())):
		return unknown("the input was sent but not seen to arrive, and the step has no expect to tell by")
	case s.SeesWrites && a.Blind && s.Effect.BeyondLocal():
		return unknown("nothing on the page speaks against it, but errand was not there to see its requests answered")
	}
	if a.Reached && s.Spec.Op.Once() && a.Control != "" {
		v.Checks = append(v.Checks, "the input reached the control")
	}
	if len(s.Writes) > 0 && s.Effect.BeyondLocal() {
		last := s.Writes[len(s.Writes)-1]
		v.Checks = append(v.Checks, fmt.Sprintf("the server answered %s with HTTP %d", Request(last), last.Status))
	}
	return v
}

// late is for a step whose time is up.
func (s Step) late(waiting string) Verdict {
	switch a, limit := s.Attempt, s.Spec.Limit(); {
	case waiting != "":
		return unknown("it was sent, but its request %s has no answer after %s", waiting, limit)
	case s.Loading && !s.Effect.BeyondLocal():
		return Verdict{Finding: NotLoaded}
	case s.Loading:
		return unknown("it was sent, but the next page has not loaded after %s", limit)
	case s.Expected:
		return s.arrived()
	case !s.Effect.BeyondLocal() && (!a.Unresolved() || (a.Reached && !a.Blind)):
		return Verdict{Finding: Refuted, Stop: stop.New(api.ExpectationFailed, "the step was done, but %s%s", s.Missing, AndFailure(s.Writes)).
			Resume(stop.LookAgain, stop.Done.For("to go on"), stop.Steps)}
	}
	return unknown("it was sent, but %s", s.Missing)
}

// loadFailure describes a navigation since the action that went wrong, or is empty.
func (s Step) loadFailure() string {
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

// Request names a write by its method and path.
func Request(w ui.Write) string {
	address, _, _ := strings.Cut(w.URL, "?")
	if _, rest, ok := strings.Cut(address, "://"); ok && strings.Contains(rest, "/") {
		address = rest[strings.Index(rest, "/"):]
	}
	return w.Method + " " + address
}

// Failure describes a write that went wrong, or is empty.
func Failure(w ui.Write) string {
	switch {
	case w.Status >= 400:
		return fmt.Sprintf("%s was answered with HTTP %d", Request(w), w.Status)
	case !w.Pending && w.Status == 0:
		return fmt.Sprintf("%s got no answer (%s)", Request(w), w.Failure)
	}
	return ""
}

// FirstFailure describes the first of some writes that went wrong, or is empty.
func FirstFailure(writes []ui.Write) string {
	for _, w := range writes {
		if failure := Failure(w); failure != "" {
			return failure
		}
	}
	return ""
}

// AndFailure is FirstFailure as a clause that ends a sentence.
func AndFailure(writes []ui.Write) string {
	if failure := FirstFailure(writes); failure != "" {
		return ", and " + failure
	}
	return ""
}

// Answered reports whether every write has been answered, and none has failed.
func Answered(writes []ui.Write) bool {
	return !slices.ContainsFunc(writes, func(w ui.Write) bool { return w.Pending || Failure(w) != "" })
}
