package lesson

import (
	"reflect"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/plan"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/progress"
	"github.com/errand-gui/errand/internal/ui"
)

const mostMoves = 4

// Teach notes what a repair teaches, before it is applied, and drops the lessons that it casts doubt on.
func Teach(p *plan.Plan, now *progress.Progress, repair api.Repair) {
	done, lessons := now.Done(), slices.Clone(now.Lessons)
	drop := func(doubtful func(progress.Lesson) bool) { lessons = slices.DeleteFunc(lessons, doubtful) }
	before, controls, plain := takeApart(p, *now, repair)
	if !plain || len(repair.Success) > 0 || repair.Outcome == api.OutcomeNotDone ||
		(len(before) > 0 && now.Question == "") || slices.ContainsFunc(before, func(step contract.Step) bool { return !onlyReveals(p, step) }) {
		// The task may complete in spite of what came before.
		drop(func(l progress.Lesson) bool { return !proved(p, *now, l) })
		now.Lessons = lessons
		return
	}
	if len(before) > 0 {
		l := progress.Lesson{Question: now.Question, Step: done + len(before)}
		if at := slices.IndexFunc(lessons, func(l progress.Lesson) bool { return l.Step == done && l.Before != nil }); at >= 0 {
			l.Question, l.Before = lessons[at].Question, slices.Clip(lessons[at].Before) // the first steps were not enough
		}
		for _, step := range before {
			l.Before = append(l.Before, contract.Step{Op: step.Op, Target: step.Target})
		}
		if drop(func(l progress.Lesson) bool { return l.Step >= done }); len(l.Before) <= mostMoves {
			lessons = append(lessons, l)
		}
	}
	if repair.Pick != "" || repair.Steps != nil {
		drop(func(l progress.Lesson) bool {
			return l.Step > done+len(before) || (l.Control != nil && (l.Question == now.Question || l.Step >= done))
		})
	}
	for _, l := range controls {
		l.Step += len(before)
		lessons = append(lessons, l)
	}
	now.Lessons = lessons
}

// takeApart returns the steps that a repair puts first, and the controls that it names for targets that were missing.
// Plain is false if its steps do anything else than those that they replace.
func takeApart(p *plan.Plan, now progress.Progress, repair api.Repair) (before []contract.Step, controls []progress.Lesson, plain bool) {
	done, steps := now.Done(), p.Contract.Steps
	learn := func(question string, control *contract.Target, index int) {
		if question != "" && control != nil {
			controls = append(controls, progress.Lesson{Question: question, Answer: progress.Answer{Control: control}, Step: index})
		}
	}
	if repair.Steps == nil {
		learn(now.Question, now.Offers[repair.Pick].Lasting, done)
		return repair.Before, controls, true
	}
	old, given := steps[min(done, len(steps)):], slices.Concat(repair.Before, repair.Steps)
	if !repair.Rest {
		old = old[:min(1, len(old))]
	}
	first := len(given) - len(old)
	// Two steps for one, under other names, may each do a part of it.
	if now.Question == "" || len(old) == 0 || first < 0 || (first > len(repair.Before) && !reflect.DeepEqual(given[first].Target, old[0].Target)) {
		return nil, nil, false
	}
	for i, was := range old {
		step := given[first+i]
		if step.Op != was.Op || step.Arg != was.Arg || !slices.Equal(step.Values, was.Values) || step.Effect != was.Effect ||
			len(step.If) != len(was.If) || (step.Target == nil) != (was.Target == nil) {
			return nil, nil, false
		}
		if was.Target != nil {
			learn(now.Missing[done+i], renamed(p, *was.Target, *step.Target), done+i)
		}
	}
	return given[:first], controls, true
}

// renamed returns what a target that was given in place of another calls its control, if that is all that it changes.
func renamed(p *plan.Plan, was, now contract.Target) *contract.Target {
	samePlace := reflect.DeepEqual(was.Within, now.Within)
	was.Within, now.Within = nil, nil
	words := contract.Target{Text: now.Text, Role: now.Role, Name: now.Name, ID: now.ID}
	if !samePlace || now == was || now != words || now.Text+now.Name+now.ID == "" || HoldsValue(was) || HoldsValue(now) || p.Secrets.In(now.String()) {
		return nil
	}
	return &contract.Target{Role: now.Role, Name: now.Text + now.Name, ID: now.ID}
}

// onlyReveals reports whether a step, by its words, does nothing but show something, and would mean the same in another task.
func onlyReveals(p *plan.Plan, step contract.Step) bool {
	if (step.Op != contract.Click && step.Op != contract.Hover) || step.Effect.BeyondLocal() || step.Dialog != nil || len(step.If) > 0 {
		return false
	}
	t := *step.Target
	return t.Ref == "" && t.Nth == 0 && t.See == "" && t.Describe == "" && !HoldsValue(t) && !p.Secrets.In(t.String()) && len(policy.Signalled(t.Text+t.Name)) == 0
}

// HoldsValue reports whether a target, as it was written, takes some of its words from an input.
func HoldsValue(t contract.Target) bool { return strings.Contains(t.String(), "{{") }

// MayStandFor reports whether a node may be taken unasked for a target that names nothing on the page.
func MayStandFor(n *ui.Node, spec match.Spec) bool {
	t := spec.Target
	switch record := n.Closest(func(up *ui.Node) bool { return up.Role == "row" && up.Repeats }); {
	case spec.Use == match.Choosing, slices.Contains([]string{"option", "radio", "menuitemradio"}, n.Role), t.Nth > 0:
		return false
	case !n.Control && !n.Reacts && n.Field == "" && n.Role != "table" && n.Role != "grid":
		return false // a text is known by its value
	case record != nil && t.Within == nil && (n.Field == "" || n.Field == ui.ToggleField):
		return false
	}
	return spec.Admits(n, t.Text+t.Name+t.Describe)
}

// Lasting is the target by which a picked node would be found again, within the step's own `within`. It is nil unless that finds the node alone.
func Lasting(snap *ui.Snapshot, n *ui.Node, spec match.Spec) *contract.Target {
	lasting := contract.Target{Role: match.RoleOf(n), Name: n.Title()}
	if lasting.Name == "" && len(n.Keys) > 0 {
		lasting = contract.Target{ID: n.Keys[0]}
	}
	if lasting.Name+lasting.ID == "" || Control(snap, lasting, spec) != n {
		return nil
	}
	return &lasting
}

// Sought is what to look for in place of a target.
func Sought(learned contract.Target, spec match.Spec) match.Spec {
	learned.Within = spec.Target.Within
	spec.Target, spec.Strict = learned, true
	return spec
}

// Control returns the one node that a learned target finds in place of the one that was sought, or nil.
func Control(snap *ui.Snapshot, learned contract.Target, spec match.Spec) *ui.Node {
	instead := Sought(learned, spec)
	if nodes := match.Untie(match.Find(snap, instead).Nodes, instead, nil); len(nodes) == 1 && MayStandFor(nodes[0], spec) {
		return nodes[0]
	}
	return nil
}
