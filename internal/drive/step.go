package drive

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"strings"
	"sync/atomic"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/outline"
	"github.com/errand-gui/errand/internal/progress"
	"github.com/errand-gui/errand/internal/ui"
)

// A Step is one try at one step: its time, its permissions and its actions.
type Step struct {
	Screen
	Report
	Permits
	// Move is the step as it was proposed, and Spec has its inputs substituted.
	Move progress.Move
	Spec contract.Step
	For  progress.Purpose
	// Effect is the declared one, or the one that a loosely named control signalled.
	Effect contract.Effect
	// Before, if set, is called before the step's first action. If it touches the page, the control is found again.
	Before func(ctx context.Context, in Intent) (touched bool, err error)
	// Obstructed, if set, is called when a control that the step is to begin with is out of reach. If it moves, the control is found again.
	Obstructed func(ctx context.Context, n *ui.Node) (moved bool, err error)

	// beforeOwnWrite is asked about a write that one of errand's own moves causes.
	beforeOwnWrite ui.WriteHook
	// attempt is read by the surface when it sees a write.
	attempt atomic.Int64
	// lookOnly is set when the step was sent before, and may not be again.
	lookOnly bool
	// deed is what it has sent, and opener the role of the first control that it used.
	deed   *Deed
	opener string
}

// A Report is what the timeline says of a step.
type Report struct {
	// Found is the control that the target resolved to, and Rung how.
	Found  string
	Rung   int
	Checks []string
}

// Passed adds a check that the step has passed.
func (r *Report) Passed(format string, args ...any) {
	r.Checks = append(r.Checks, fmt.Sprintf(format, args...))
}

// Begin starts a step. Spec is the move's step, with its inputs substituted as far as they are known.
func (d *Driver) Begin(move progress.Move, spec contract.Step, purpose progress.Purpose) *Step {
	s := &Step{Screen: Screen{driver: d, Timer: Timer{limit: spec.Limit(), patient: spec.Timeout != 0 || spec.Op == contract.Wait || spec.Op == contract.Download}}, Move: move, Spec: spec, For: purpose, Effect: spec.Effect}
	s.step = s
	s.Restart()
	return s
}

// Resume takes up an attempt that has acted. The step can then only look, until Retry.
func (s *Step) Resume(a *progress.Attempt) {
	s.attempt.Store(int64(a.ID))
	s.Effect, s.sent, s.lookOnly = a.Effect, true, a.Committed
	s.deed = s.driver.Page.Deeds.of(a)
}

// Retry lets a resumed step start over. With lookOnly it may find that there is nothing to do, but cannot act.
func (s *Step) Retry(lookOnly bool) {
	s.lookOnly = s.lookOnly || lookOnly
	s.sent = s.lookOnly
}

// LookOnly reports whether the step was sent before, and may not be again.
func (s *Step) LookOnly() bool { return s.lookOnly }

// Sent reports whether the step has acted.
func (s *Step) Sent() bool { return s.sent }

// Attempt is the step's records, or nil if it has none.
func (s *Step) Attempt() *progress.Attempt { return s.driver.log.Attempt(int(s.attempt.Load())) }

// Label names the step in the timeline.
func (s *Step) Label() string { return fmt.Sprint(s.Move.Label) }

// Writer describes nodes without their secrets.
func (s *Screen) Writer() outline.Writer { return s.driver.Writer() }

// Writes lists the step's own writes.
func (s *Step) Writes() []ui.Write { return s.driver.Page.Deeds.writes(s.deed) }

// Deed is what the step has sent on this page, or nil.
func (s *Step) Deed() *Deed { return s.deed }

// Note tells the caller of something that is no reason to stop.
func (s *Screen) Note(text string) { s.driver.log.NoteOfStep(text) }

// Secret reports whether a text holds a secret.
func (s *Screen) Secret(text string) bool { return s.driver.plan.Secrets.In(text) }

// Hide makes a text a secret from now on.
func (s *Screen) Hide(text string) { s.driver.plan.Secrets.Add(text) }

// AskExpect adds the step's expect to a query, to know whether it held before the action.
func (s *Step) AskExpect(q *ui.Query) {
	if !s.sent {
		match.AskAll(q, s.Spec.Expect)
		s.driver.AskChange(q, s.Spec, s.Effect)
	}
}

// Ready is the look before an action that has no target.
func (s *Step) Ready(ctx context.Context) (View, error) {
	q := ui.Query{Focus: s.Spec.Op == contract.Press}
	s.AskExpect(&q)
	return s.Rest(ctx, q)
}

// Evidence is hashes of what makes the step's expect hold, if it does.
func (s *Step) Evidence(v View) (hashes []string) {
	if v.Snapshot == nil || len(s.Spec.Expect) == 0 {
		return nil
	}
	for _, fact := range s.Check(v, s.Spec.Expect).Evidence {
		if strings.Contains(fact, " "+ui.Ambient+" ") {
			hashes = append(hashes, ui.Ambient)
			continue
		}
		sum := sha256.Sum256([]byte(s.driver.plan.Secrets.Mask(fact)))
		hashes = append(hashes, fmt.Sprintf("%x", sum[:5]))
	}
	return hashes
}

// class is that of the step's own actions.
func (s *Step) class() progress.Class {
	if s.Spec.Op.Once() || s.Effect.BeyondLocal() || s.Spec.Append || s.Spec.Dialog != nil {
		return progress.Commit
	}
	return progress.Set
}

// runsCommand reports whether an action of a `select` chooses a menu's command, and not a value.
func (s *Step) runsCommand(action ui.Action) bool {
	if s.Spec.Op != contract.Select || action.Kind != ui.Click || action.Node == nil {
		return false
	}
	entry := cmp.Or(action.Node.Closest(func(up *ui.Node) bool { return up.Control }), action.Node)
	if !s.sent {
		s.opener = entry.Role
	}
	switch entry.Role {
	case "menuitem":
		return s.sent || entry.Layer == 2
	case "link", "button":
		return s.sent && entry.Layer == 2
	}
	return s.sent && s.opener == "button" && !entry.Control
}
