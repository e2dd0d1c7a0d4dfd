// Package stop describes why a task cannot go on by itself.
//
// A [Stop] is data: a reason, a cause, remedies and what it was about. No
// flag is spelt here; each front door words the remedies with [api.Advice.Message].
package stop

import (
	"errors"
	"fmt"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/ui"
)

// A Kind tells apart stops that share a reason.
type Kind string

// The kinds.
const (
	OutOfSeconds  Kind = "seconds"
	OutOfSteps    Kind = "steps"
	OriginDenied  Kind = "origins"
	ActionDenied  Kind = "actions"
	ProgramDenied Kind = "programs"
	Overwrite     Kind = "overwrite"
	LabelUnlisted Kind = "labels"
	ErrorPage     Kind = "error page"
	PagerIdle     Kind = "pager"
	SecretNeeded  Kind = "secret"
)

// A Stop is read by a model that cannot see the page.
type Stop struct {
	Reason api.Reason
	Kind   Kind
	api.Advice
	// Step is the label of the step that stopped, if that is known.
	Step any
	// Origin is the one that is out of scope, and Asked what needs confirming.
	Origin, Asked string

	// Near is the control that the page's digest should be about.
	Near *ui.Node
	// Sought is the target that was missing or tied, and Options the option.
	Sought  *Sought
	Options *Options
	// Unreadable is set when the page cannot be asked for a digest.
	Unreadable bool
}

// Sought is a target that found no control, or several.
type Sought struct {
	match.Spec
	// Slot is the part of the step that a pick would fill.
	Slot string
	// Also are nodes that Spec.Only needs to see.
	Also   []ui.ID
	Rivals []*ui.Node
	// Likely is what a chooser made of each candidate, to order them by.
	Likely map[ui.ID]float64
}

// Options is about the options of a native list, which are not nodes.
type Options struct {
	Slot, Wanted string
	List         *ui.Node
	Tied         []int
}

// New returns a stop with its cause.
func New(reason api.Reason, format string, args ...any) *Stop {
	return &Stop{Reason: reason, Advice: api.Advice{Cause: fmt.Sprintf(format, args...)}}
}

// Unknown is the stop for an action that may have taken effect.
func Unknown(format string, args ...any) *Stop {
	return New(api.OutcomeUnknown, format, args...).After("check what happened, then").Resume(Done, NotDone)
}

func (s *Stop) Error() string { return s.Cause }

// Resume sets the remedies, the likeliest first.
func (s *Stop) Resume(remedies ...api.Remedy) *Stop {
	s.Remedies = remedies
	return s
}

// After says what comes before resuming.
func (s *Stop) After(first string) *Stop {
	s.First = first
	return s
}

// At names the control that the stop is about.
func (s *Stop) At(n *ui.Node) *Stop {
	s.Near = n
	return s
}

// Seeking names the target that the stop is about.
func (s *Stop) Seeking(sought *Sought) *Stop {
	s.Sought = sought
	return s
}

// Of sets the kind.
func (s *Stop) Of(kind Kind) *Stop {
	s.Kind = kind
	return s
}

// WithoutDigest keeps the page from being asked.
func (s *Stop) WithoutDigest() *Stop {
	s.Unreadable = true
	return s
}

// In returns the stop that an error holds, or nil.
func In(err error) *Stop {
	s, _ := errors.AsType[*Stop](err)
	return s
}

// The common remedies.
var (
	Again     = api.Remedy{}
	LookAgain = Again.For("to look again")
	Steps     = api.Remedy{With: api.ArgSteps}
	Before    = api.Remedy{With: api.ArgBefore}
	Success   = api.Remedy{With: api.ArgSuccess}
	Rest      = api.Remedy{With: api.ArgSteps, And: api.ArgRest}
	Pick      = api.Remedy{With: api.ArgPick, Value: "REF"}
	Confirm   = api.Remedy{With: api.ArgConfirm}
	Skip      = api.Remedy{With: api.ArgSkip}
	Done      = api.Remedy{With: api.ArgOutcome, Value: api.OutcomeDone}
	NotDone   = api.Remedy{With: api.ArgOutcome, Value: api.OutcomeNotDone}
	AnyInput  = api.Remedy{With: api.ArgInput}
	Chooser   = api.Remedy{With: api.ArgChooser}
)

// Input is the remedy of giving that input.
func Input(name string) api.Remedy { return api.Remedy{With: api.ArgInput, Key: name, Value: "…"} }

// Spent is the stop for one of the budget's limits, named by its key.
func Spent(key string, limit int, units string) *Stop {
	return New(api.BudgetSpent, "the budget of %d %s is spent", limit, units).Of(Kind(key)).Resume(api.Remedy{With: api.ArgBudget, Key: key, Value: "N"})
}

type blamed struct {
	error
	step any
}

func (b *blamed) Unwrap() error { return b.error }

// Blame says which step ran into an error, unless a step inside it already has.
func Blame(err error, step any) error {
	if err == nil || StepOf(err) != nil {
		return err
	}
	return &blamed{err, step}
}

// StepOf returns the label of the step that was blamed, or nil.
func StepOf(err error) any {
	if b, ok := errors.AsType[*blamed](err); ok {
		return b.step
	}
	return nil
}
