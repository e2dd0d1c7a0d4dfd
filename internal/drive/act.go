package drive

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/progress"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/ui"
)

// Found is a resolved target, and the look at which it was found.
type Found struct {
	// Node is the first of Nodes, and Anchor the text that placed it.
	Node, Anchor *ui.Node
	Nodes        []*ui.Node
	View         View
	// Loose means that the caller did not name it exactly, and Named is the part of its words that it did.
	Loose bool
	Named string
	// Unsure means that a model chose it, and did not say how surely.
	Unsure bool
	// ByPlace means that it was chosen by its row or its position.
	ByPlace bool
}

// ErrAlready is returned by a locator that finds nothing left to do.
var ErrAlready = errors.New("already so")

// A Locator looks at the page, and says what to do to which control.
type Locator func() (Found, ui.Action, error)

// Act does one action of the step. It tries again only what is sure not to have been sent.
func (s *Step) Act(ctx context.Context, locate Locator) (f Found, receipt ui.Receipt, err error) {
	var held *ui.NotReady
	stale := 0
	err = s.Poll(ctx, "the control to be ready", func() (Next, error) {
		var action ui.Action
		if f, action, err = locate(); err != nil {
			held, receipt = nil, ui.Receipt{}
			return End, err
		}
		receipt, err = s.Do(ctx, Intent{Found: f, Action: action})
		if held = nil; !errors.As(err, &held) {
			return End, err
		}
		if stale++; held.Stale && stale%4 != 0 {
			return Again, nil
		}
		if !held.Stale && !s.sent && s.Obstructed != nil {
			if moved, err := s.Obstructed(ctx, f.Node); moved || err != nil {
				return Again, err
			}
		}
		return Wait, nil
	})
	if TimedOut(err) && held != nil {
		err = s.Unreachable(f.Node, held.Why)
	}
	return f, receipt, err
}

// Unreachable is the stop for a control that stayed out of reach. Without a node it is about the focus.
func (s *Screen) Unreachable(n *ui.Node, why string) error {
	what := "the keyboard's focus"
	if n != nil {
		what = s.Writer().Name(n)
	}
	stopped := stop.New(api.NotActionable, "%s is %s", what, why).At(n)
	if n != nil && n.Disabled {
		return stopped.Resume(stop.Before.For("steps that complete what it depends on"), stop.Steps)
	}
	return stopped.Resume(stop.Before.For("steps that deal with what is in its way"), stop.Steps, stop.Again.For("to wait longer"))
}

// An Intent is an action on a control, or on the page if it has none.
type Intent struct {
	Found
	Action ui.Action
	// Reveal marks a move of errand's own, which does not count as the step's action.
	Reveal bool
}

var errChanging = &ui.NotReady{Why: "changing", Stale: true}

// Do tries an action once. With *ui.NotReady nothing has reached the application.
func (s *Step) Do(ctx context.Context, in Intent) (receipt ui.Receipt, err error) {
	action, n, page := in.Action, in.Node, &s.driver.Page
	action.Node, action.Anchor, action.ByPlace = n, in.Anchor, in.ByPlace
	// A list may give an item's elements to the next one.
	if n != nil && in.View.Snapshot != nil && in.View.Item != nil && in.View.Node(n.ID) == n && in.View.Item.Contains(n) && action.Kind == ui.Click {
		action.ByPlace, action.Anchor = true, cmp.Or(action.Anchor, in.View.Item)
	}
	class := progress.Reveal
	if !in.Reveal {
		if err := s.allowAction(in.Found, action); err != nil {
			return receipt, err
		}
		if err := s.allowKey(ctx, action); err != nil {
			return receipt, err
		}
		if n != nil && n.Password && action.Text != "" {
			if err := s.hidePassword(); err != nil {
				return receipt, err
			}
		}
		if class = s.class(); s.runsCommand(action) {
			class = progress.Commit
		}
		if waited, err := s.reviewFirst(ctx, in.View, s.occasionOf(action)); err != nil || waited {
			return receipt, cmp.Or(err, error(errChanging))
		}
	}
	disabled := n != nil && n.Disabled && action.Kind != ui.Hover && action.Kind != ui.Reveal && action.Kind != ui.Scroll
	if !in.Reveal && s.Before != nil && !s.sent {
		if touched, err := s.Before(ctx, in); err != nil || touched {
			return receipt, cmp.Or(err, error(errChanging))
		}
	}
	if disabled {
		return receipt, &ui.NotReady{Why: "disabled"}
	}
	s.watchWrites(class)
	prepared, err := s.prepare(ctx, action)
	if err != nil {
		return receipt, err
	}
	unused := true
	if err = s.clearPrepared(ctx, class); err == nil {
		err = s.send(ctx, outgoing{class: class, what: string(action.Kind), action: action, control: n, before: in.View, send: func(ctx context.Context) (reached bool, err error) {
			unused = false
			receipt, err = prepared.Send(ctx)
			return receipt.Reached, err
		}})
	}
	if n != nil && s.Secret(action.Text) {
		page.SecretFields = append(append(page.SecretFields, n.ID), receipt.Fields...)
	}
	if unused {
		dropping, cancel := s.bounded(ctx)
		defer cancel()
		prepared.Drop(dropping)
	}
	return receipt, err
}

// hidePassword makes a secret of the step's value, and takes it out of the journal.
func (s *Step) hidePassword() error {
	written := s.Move.Step.Values
	if len(written) != 1 || len(s.Spec.Values) != 1 || s.Secret(s.Spec.Values[0]) {
		return nil
	}
	s.Move.Step.Values = []string{s.driver.plan.HideValue(written[0])}
	return s.driver.log.Redact()
}

// prepare hands an action to the surface that its control came from.
func (s *Screen) prepare(ctx context.Context, a ui.Action) (ui.Prepared, error) {
	ctx, cancel := s.bounded(ctx)
	defer cancel()
	if a.Node != nil && a.Node.Seen {
		return s.driver.Page.pixels.Prepare(ctx, a)
	}
	return s.driver.surface.Prepare(ctx, a)
}

// freshFor is how long a prepared action may wait for leave. Its guard lapses, and the page moves on.
const freshFor = time.Second

// clearPrepared gets the leave that send would ask for. If that takes long, the action has to be prepared anew.
func (s *Step) clearPrepared(ctx context.Context, class progress.Class) error {
	means := s.driver.Means
	if means.Clear == nil || s.lookOnly || class != progress.Commit || s.clearsOnWrite() {
		return nil
	}
	if means.MayGoOn(ctx) != nil {
		return nil //nolint:nilerr // send asks again, and reports it
	}
	began := time.Now()
	err := s.driver.clear(means.Clear)
	took := time.Since(began)
	if s.Extend(took); err == nil && took >= freshFor {
		return errChanging
	}
	return err
}
