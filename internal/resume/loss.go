package resume

import (
	"cmp"
	"slices"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/progress"
	"github.com/errand-gui/errand/internal/stop"
)

// A Loss is a task whose page or program is gone.
type Loss struct {
	Progress progress.Progress
	Steps    []contract.Step
	// NewSteps is set if the caller has just given steps, and Vouched if it says that the open one was done.
	NewSteps, Vouched bool
}

func (l Loss) rest() []contract.Step { return l.Steps[l.Progress.Done():] }

// OnlySuccessLeft reports whether every step is done.
func (l Loss) OnlySuccessLeft() bool {
	return !l.NewSteps && l.Progress.Done() > 0 && len(l.rest()) == 0
}

// Hopeless returns the stop for a task that no new page can help.
func (l Loss) Hopeless() *stop.Stop {
	if !l.OnlySuccessLeft() || l.Progress.Reason != api.SuccessNotMet {
		return nil
	}
	return stop.New(api.SuccessNotMet, "the success conditions did not hold, and that page has since been lost; a new one may only look right").
		Resume(stop.Steps.For("that lead to where the outcome shows")).WithoutDigest()
}

// A Return is how a new page is brought to the task's place.
type Return int

// The returns.
const (
	AsItIs      Return = iota // the next steps need nothing of the old page
	Redo                      // the route's steps are done again
	RedoIfShown               // the same, but only if the page shows the last effect: the next steps might repeat it
)

// WayBack decides, once the route's address has been opened. Arrived says that it led where it did before; if not, it led to url.
func (l Loss) WayBack(arrived bool, url string) (Return, *stop.Stop) {
	rest, safe := l.rest(), l.Progress.Route.Safe()
	switch {
	case l.NewSteps && (!safe || !arrived):
	case len(rest) > 0 && rest[0].Op == contract.Goto && len(rest[0].If) == 0 && arrived:
	case len(rest) == 0 && len(l.Steps) > 0 && arrived && !safe:
	case !arrived:
		return AsItIs, l.Cannot("its address now leads to " + url + ", so a sign-in may have gone with it")
	case !safe:
		return AsItIs, l.Cannot("getting back to it would repeat a step that may not be repeated")
	case !l.NewSteps && l.mightRepeat():
		return RedoIfShown, nil
	default:
		return Redo, nil
	}
	return AsItIs, nil
}

// Cannot is the stop for a page that cannot be brought back.
func (l Loss) Cannot(why string) *stop.Stop {
	return stop.New(api.DriverLost, "the page was lost, and %s; the first %d steps are done, and nothing else was sent", why, l.Progress.Done()).
		Resume(stop.Rest.For("to go on from the page as it is now"))
}

// EndNeedsProof reports whether the new page must show the success conditions: more must speak for the task than what such a page lacks.
func (l Loss) EndNeedsProof() bool {
	route := l.Progress.Route
	return l.OnlySuccessLeft() && !l.Vouched && len(l.Steps[len(l.Steps)-1].Expect) == 0 && (route.URL != "" || !route.Safe() || len(route.Spent) > 0)
}

// Moves reports whether the route leads on to a later page than the one at its address.
func (l Loss) Moves() bool {
	return slices.ContainsFunc(l.Progress.Route.Redo, func(index int) bool { return match.UseOf(l.Steps[index].Op) == match.Anything })
}

// mightRepeat reports whether a step still to come names a control that was
// used for an effect, on a page that may have gone back to before it: a wizard's Next.
func (l Loss) mightRepeat() bool {
	rest := l.rest()
	if end := slices.IndexFunc(rest, func(s contract.Step) bool { return s.Op == contract.Goto }); end >= 0 {
		rest = rest[:end]
	}
	return slices.ContainsFunc(l.Progress.Route.Spent, func(index int) bool {
		return slices.ContainsFunc(rest, func(s contract.Step) bool {
			return s.Op == contract.Achieve || (s.Op.Once() && mayBeSame(s, l.Steps[index]))
		})
	})
}

// mayBeSame reports whether two steps could set off one control: by like words, or by a key, which names none.
func mayBeSame(a, b contract.Step) bool {
	if a.Target == nil || b.Target == nil {
		return true
	}
	first, second := cmp.Or(a.Target.Text, a.Target.Name), cmp.Or(b.Target.Text, b.Target.Name)
	return first == "" || second == "" || match.Same(first, second) || match.HasWords(first, second) || match.HasWords(second, first)
}

// WithoutProgram decides for a task whose program has ended, which is never launched again unasked.
// On an empty screen everything is absent, so more than that must speak for the task: successShows is asked if need be.
func (l Loss) WithoutProgram(successShows func() bool) *stop.Stop {
	switch rest := l.rest(); {
	case !l.Progress.Started(), len(rest) > 0 && rest[0].Op == contract.SwitchTo:
	case len(rest) == 0 && len(l.Steps) > 0 && l.Progress.Reason != api.SuccessNotMet && (l.Vouched || len(l.Steps[len(l.Steps)-1].Expect) > 0):
	case len(rest) == 0 && successShows():
	default:
		return stop.New(api.DriverLost, "the program has ended; the first %d steps are done, and nothing else was sent", l.Progress.Done()).
			Resume(stop.Rest.For("that begin with switch_to")).WithoutDigest()
	}
	return nil
}
