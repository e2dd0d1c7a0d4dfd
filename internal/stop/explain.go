package stop

import (
	"context"
	"errors"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/choice"
	"github.com/errand-gui/errand/internal/journal"
	"github.com/errand-gui/errand/internal/outline"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/ui"
)

// Afresh is the remedy for a page or a program that is out of reach.
var Afresh = Again.For("to find its place again and go on, if that repeats nothing")

// Explain returns a stop of the caller's own for an error. One that errand does not understand is reported as that.
func Explain(err error, scope policy.Scope, mask func(string) string) *Stop {
	s := *classify(err, scope, mask)
	s.Step = StepOf(err)
	return &s
}

// Understood reports whether an error is one that Explain knows the meaning of.
func Understood(err error) bool {
	return classify(err, policy.Scope{}, func(text string) string { return text }).Reason != api.InternalError
}

func classify(err error, scope policy.Scope, mask func(string) string) *Stop {
	var (
		known   *Stop
		fault   *journal.Fault
		denial  *policy.Denial
		outside *ui.OutOfScope
		dialog  *ui.DialogOpen
		lost    *ui.Lost
		query   *ui.BadQuery
		busy    *ui.NotReady
		refusal *ui.Rejected
	)
	switch {
	case errors.As(err, &fault):
		return New(api.JournalFailed, "%s; nothing more was sent", fault).WithoutDigest()
	case errors.As(err, &known):
		return known
	case errors.As(err, &denial):
		return New(api.OutOfScope, "%s", denial).Of(Kind(denial.Key))
	case errors.As(err, &outside):
		return outOfScope(outside, scope)
	case errors.As(err, &dialog):
		return New(api.DialogOpen, "the page asks (%s) %q", dialog.Kind, outline.Clip(mask(dialog.Text), 300)).WithoutDigest().
			Resume(api.Remedy{With: api.ArgDialog, Value: "accept"}, api.Remedy{With: api.ArgDialog, Value: "dismiss"})
	case errors.Is(err, ui.ErrAway):
		return New(api.Requested, "%s", err).Resume(Again.For("to go on")).WithoutDigest()
	case errors.Is(err, ui.ErrTakeover):
		return New(api.UserTakeover, "%s", ui.ErrTakeover).Resume(Again.For("when they have finished")).WithoutDigest()
	case errors.Is(err, ui.ErrUnseen):
		return Unknown("%s", err)
	case errors.As(err, &query):
		return New(api.TargetNotFound, "%s", query).Resume(Steps)
	case errors.As(err, &busy):
		return New(api.NotActionable, "%s", busy).Resume(Again.For("to try again"))
	case errors.As(err, &refusal):
		return New(api.ValueRejected, "%s", refusal).Resume(AnyInput, Steps)
	case errors.As(err, &lost):
		return New(api.DriverLost, "%s", lost).Resume(Afresh).WithoutDigest()
	case errors.Is(err, context.DeadlineExceeded):
		return New(api.DriverLost, "the window gave no answer in time").Resume(LookAgain).WithoutDigest()
	}
	return New(api.InternalError, "errand met an error that it does not understand: %s", err).WithoutDigest().
		Resume(Again.For("to go on, if that repeats nothing"))
}

func outOfScope(outside *ui.OutOfScope, scope policy.Scope) *Stop {
	origin := policy.Origin(outside.URL)
	denial, _ := errors.AsType[*policy.Denial](scope.CheckURL(outside.URL))
	s := New(api.OutOfScope, "the page tried to go to %s, which is out of scope, and was stopped", origin)
	switch final := denial != nil && (denial.Capped || origin == "file://"); {
	case final && outside.Reached:
		s = New(api.OutOfScope, "it went to %s: %s", origin, denial)
	case final:
		s = New(api.OutOfScope, "it was stopped on its way to %s: %s", origin, denial)
	case outside.Reached:
		s = New(api.OutOfScope, "the page went to %s, which is out of scope, and was not read", origin)
		fallthrough
	default:
		s = s.After("if that is wanted,").Resume(api.Remedy{With: api.ArgOrigin, Value: origin})
	}
	s.Origin = origin
	return s.Of(OriginDenied)
}

// OfModel gives a model's failure its reason, and leaves any other error as it is.
func OfModel(err error) error {
	switch {
	case errors.As(err, new(*choice.Unavailable)):
		return New(api.ModelUnavailable, "%s", err)
	case errors.Is(err, choice.ErrInvalidAnswer), errors.Is(err, choice.ErrTooLarge):
		return New(api.ModelUnavailable, "%s, so nothing was done", err).Resume(Again.For("to ask again"), Chooser, Steps)
	}
	return err
}
