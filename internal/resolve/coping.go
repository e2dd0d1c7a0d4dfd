package resolve

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/cope"
	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/ui"
)

// Coping is what a step needs to get past a page that is not as its caller thought.
type Coping struct {
	Step contract.Step
	Goal string
	// Run lists the steps round this one that fill the same form, and Next returns the one after it, if there is one.
	Run  func() cope.Run
	Next func() *contract.Step
	// AfterField is set if the step before this one set a field, and has no effect.
	AfterField bool
	// MayMove is set if the scope allows the moves that errand makes by itself.
	MayMove bool

	// tried holds the controls that have been opened or closed, so that none is used twice.
	tried     map[ui.ID]bool
	clearedAt time.Time
}

// mostMoves is how many of its own errand makes for one step.
const mostMoves = 12

// ErrNeedless is the answer for a click that could only have opened a menu, which the next step will open by itself.
var ErrNeedless = errors.New("the step is not needed")

// copes reports whether a search may go beyond the target's own words.
func (r *Resolver) copes(s *Search) bool {
	t := s.Target
	return r.Coping != nil && s.guide == nil && s.Use != match.Choosing && slices.Contains([]string{SlotTarget, SlotIn, SlotTo}, s.Slot) &&
		!t.Exact && t.See == "" && t.Ref == "" && t.Describe == ""
}

// surveyEvery spares a page that is only slow from being surveyed at each of its changes.
const surveyEvery = 400 * time.Millisecond

// survey is the look with hints, taken at most once for each try. Its view is empty if it is too soon for another.
func (l *ladder) survey(ctx context.Context) (drive.View, error) {
	if l.surveyed.Snapshot != nil || !l.copes(l.search) || time.Since(l.surveyedAt) < surveyEvery {
		return l.surveyed, nil
	}
	q := l.queryFor(l.search)
	q.Near, q.Controls, q.Hints = "", true, true
	q.Roles, q.IDs = append(q.Roles, "table", "grid"), append(q.IDs, l.taken()...)
	for _, n := range l.match.Nodes {
		q.IDs = append(q.IDs, n.ID)
	}
	l.Coping.Run().Ask(&q)
	v, err := l.Screen.Glance(ctx, q)
	if l.surveyedAt = time.Now(); err == nil && !v.Busy.Loading {
		l.surveyed = v
	}
	return l.surveyed, err
}

// surveying makes a source of one that needs the survey.
func surveying(ask func(l *ladder, ctx context.Context, v drive.View) (drive.Found, bool, error)) source {
	return func(l *ladder, ctx context.Context) (drive.Found, bool, error) {
		v, err := l.survey(ctx)
		if err != nil || v.Snapshot == nil {
			return drive.Found{}, false, err
		}
		return ask(l, ctx, v)
	}
}

// taken lists the fields that steps have set, and not yet sent.
func (r *Resolver) taken() (ids []ui.ID) {
	for _, field := range r.Screen.Form().Fields {
		ids = append(ids, field.ID)
	}
	return ids
}

// guess reports a control that was not found by its own name.
func (l *ladder) guess(v drive.View, n *ui.Node, how string) (drive.Found, bool, error) {
	if n == nil {
		return drive.Found{}, false, nil
	}
	l.search.how = how
	f := l.found(l.search, v, match.Match{Nodes: []*ui.Node{n}, Rung: 3})
	f.Named = cope.Words(l.search.Target)
	return f, false, nil
}

// tell notes a guess or a move for the caller, once.
func (r *Resolver) tell(format string, args ...any) {
	if text := fmt.Sprintf("step %s: ", r.Screen.Label()) + fmt.Sprintf(format, args...); !slices.Contains(r.told, text) {
		r.told = append(r.told, text)
		r.Screen.Note(text)
	}
}

// byName takes a control of another role whose name is exact, once the right one has had time to come, unless the step has an effect.
func (l *ladder) byName(_ context.Context, v drive.View) (drive.Found, bool, error) {
	s := l.search
	if s.Target.Role == "" || s.Target.Name == "" || s.Target.Nth > 0 || s.Use == match.Anything || l.Coping.Step.Effect.BeyondLocal() {
		return drive.Found{}, false, nil
	}
	spec := s.Spec
	spec.Target.Role = ""
	m := match.Find(v.Snapshot, spec)
	// A tab called Publish is not the button that publishes, but may be drawn as one of a bar of them.
	if l.sought(v).Acts {
		m.Nodes = slices.DeleteFunc(m.Nodes, func(n *ui.Node) bool { return s.Target.Role != "tab" || !n.Hints.InBar || n.Submits })
	}
	if len(m.Nodes) == 0 || m.Plain || m.Part {
		return drive.Found{}, false, nil
	}
	if s.grace == 0 {
		s.grace, s.calmAt = lateness, time.Now()
		// A link outlasts the view that is still to be drawn, and would lead away from it.
		if slices.ContainsFunc(m.Nodes, func(n *ui.Node) bool { return n.Href != "" }) {
			s.grace *= 2
		}
		l.Screen.Extend(s.grace)
		return drive.Found{}, true, nil
	}
	s.Only = func(n *ui.Node) bool {
		return slices.ContainsFunc(m.Nodes, func(fit *ui.Node) bool { return fit.ID == n.ID })
	}
	l.tell("no %s is named %q, so took another kind of control", s.Target.Role, s.Target.Name)
	s.Target.Role = ""
	return drive.Found{}, true, nil
}

// bySign finds a field that has another name or none, or a nameless icon.
func (l *ladder) bySign(_ context.Context, v drive.View) (drive.Found, bool, error) {
	s := l.search
	switch {
	case cope.Words(s.Target) == "" || s.Target.ID != "" || s.Target.CSS != "" || s.Slot != SlotTarget || s.Use == match.Anything:
		return drive.Found{}, false, nil
	case s.Use == match.Clicking:
		return l.guess(v, cope.ByIcon(v.Snapshot, s.Spec), "its icon")
	}
	spec := s.Spec
	spec.Taken = slices.Concat(spec.Taken, l.taken())
	if n := v.Node(s.signed); n != nil && n.Visible() { // the step's own field is soon one of those that are taken
		return l.guess(v, n, s.how)
	}
	n, how := cope.BySign(v.Snapshot, spec, l.Coping.Run())
	if n != nil {
		s.signed = n.ID
	}
	return l.guess(v, n, how)
}

// byLikeButton takes a control with other words, once nothing that could be opened has shown one with the target's own.
func (l *ladder) byLikeButton(ctx context.Context, v drive.View) (none drive.Found, again bool, err error) {
	s, c := l.search, l.Coping
	if time.Since(s.missedAt) < lateness {
		return none, false, nil
	}
	if m := cope.InPlace(v.Snapshot, s.Spec); len(m.Nodes) > 0 {
		return l.found(s, v, m), false, nil
	}
	// After any other step, the form may have been sent already.
	if c.Step.Op != contract.Click || !c.AfterField || s.Slot != SlotTarget || s.Target.ID != "" || s.Target.CSS != "" || cope.Words(s.Target) == "" {
		return none, false, nil
	}
	n, how := cope.FormButton(v.Snapshot, c.Step, l.sought(v).Entered)
	if next := c.Next(); n != nil && next != nil {
		spec, q := match.Spec{Target: *next.Target, Use: match.UseOf(next.Op)}, ui.Query{}
		match.Ask(&q, spec.Target)
		// If the next step is about this form too, it is not to be sent yet.
		ahead, err := l.Screen.Glance(ctx, q)
		if err != nil || slices.ContainsFunc(match.Find(ahead.Snapshot, spec).Nodes, func(other *ui.Node) bool { return other.Form == n.Form }) {
			return none, false, err
		}
	}
	return l.guess(v, n, how)
}

// byOnlyList takes a form's one list, once nothing that could be opened has shown one with the target's words.
func (l *ladder) byOnlyList(_ context.Context, v drive.View) (drive.Found, bool, error) {
	s := l.search
	if s.missedAt.IsZero() || time.Since(s.missedAt) < lateness || s.Slot != SlotTarget || s.Target.Text == "" {
		return drive.Found{}, false, nil
	}
	spec := s.Spec
	spec.Taken = slices.Concat(spec.Taken, l.taken())
	n := cope.OnlyList(v.Snapshot, spec, l.Coping.Run())
	if n != nil {
		s.signed = n.ID
	}
	return l.guess(v, n, "being its form's only list")
}

// recount takes `nth` as someone would who sees only a dialog. If the page's own count gives another control in reach, the two are tied.
func (l *ladder) recount() {
	s := l.search
	if !l.copes(s) {
		return
	}
	if n := match.NthInFront(l.view.Snapshot, s.Spec); n != nil {
		l.match.Nodes = append(slices.DeleteFunc(l.match.Nodes, func(counted *ui.Node) bool { return counted.Behind }), n)
		if len(l.match.Nodes) == 1 {
			l.tell("did not count what is behind the dialog for %s", s.Target)
		}
	}
}

// placeRun keeps a search to the form that its run of steps fits best, if it has matches in several.
func (l *ladder) placeRun(ctx context.Context) error {
	s := l.search
	if s.placed || !l.copes(s) || s.Slot != SlotTarget || s.Target.Within != nil || s.Target.Nth > 0 || !l.Coping.Step.Op.SetsField() {
		return nil
	}
	forms := match.Forms(l.view.Snapshot, s.Spec)
	if len(forms) < 2 {
		return nil
	}
	run, q := l.Coping.Run(), ui.Query{}
	if s.placed = true; len(run.Steps) < 2 {
		return nil
	}
	run.Ask(&q)
	v, err := l.Screen.Glance(ctx, q)
	if err != nil {
		return err
	}
	form, only := run.Form(v.Snapshot), s.Only
	if form == 0 || !slices.Contains(forms, form) {
		return nil
	}
	s.Only = func(n *ui.Node) bool { return n.Form == form && (only == nil || only(n)) }
	return nil
}

// untie applies the tie rules that need a closer look.
func (l *ladder) untie(ctx context.Context) (f drive.Found, err error) {
	s := l.search
	l.surveyedAt = time.Time{}
	v, err := l.survey(ctx)
	if err != nil || v.Snapshot == nil || s.Target.Nth > 0 {
		return f, err
	}
	tie := cope.Tie{Words: cope.Words(s.Target), Use: s.Use, Goal: l.Coping.Goal, Filled: v.Node(l.Screen.Form().Last)}
	for _, old := range l.match.Nodes {
		n := v.Node(old.ID)
		if n == nil || !n.Visible() {
			return f, nil
		}
		tie.Rivals = append(tie.Rivals, n)
	}
	n := v.Node(s.untied)
	if !slices.Contains(tie.Rivals, n) { // once its field is filled, a row is no longer the first blank one
		var why string
		if n, why = cope.Untie(v.Snapshot, tie); n == nil {
			return f, nil
		}
		l.tell("of %d matches, took %s, as %s", len(tie.Rivals), l.describe(n), why)
	}
	s.untied = n.ID
	m := l.match
	m.Nodes, m.Anchors = []*ui.Node{n}, map[*ui.Node]*ui.Node{n: m.Anchors[l.view.Node(n.ID)]}
	f = l.found(s, v, m)
	f.ByPlace = true
	return f, nil
}

func (r *Resolver) describe(n *ui.Node) string { return r.Screen.Writer().Name(n) }
