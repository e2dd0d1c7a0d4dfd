package lesson

import (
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
	reveals := now.Question != "" && !slices.ContainsFunc(repair.Before, func(step contract.Step) bool { return !onlyReveals(p, step) })
	switch {
	case repair.Steps != nil, len(repair.Success) > 0, repair.Outcome == api.OutcomeNotDone, len(repair.Before) > 0 && !reveals:
		// The task may complete in spite of what came before.
		drop(func(l progress.Lesson) bool { return !proved(p, *now, l) })
	case repair.Pick != "":
		drop(func(l progress.Lesson) bool { return l.Step > done || (l.Question == now.Question && l.Control != nil) })
		if control := now.Offers[repair.Pick].Lasting; control != nil && now.Question != "" {
			lessons = append(lessons, progress.Lesson{Question: now.Question, Answer: progress.Answer{Control: control}, Step: done})
		}
	case len(repair.Before) > 0:
		l := progress.Lesson{Question: now.Question, Step: done + len(repair.Before)}
		if at := slices.IndexFunc(lessons, func(l progress.Lesson) bool { return l.Step == done && l.Before != nil }); at >= 0 {
			l.Question, l.Before = lessons[at].Question, slices.Clip(lessons[at].Before) // the first steps were not enough
		}
		for _, step := range repair.Before {
			l.Before = append(l.Before, contract.Step{Op: step.Op, Target: step.Target})
		}
		if drop(func(l progress.Lesson) bool { return l.Step >= done }); len(l.Before) <= mostMoves {
			lessons = append(lessons, l)
		}
	}
	now.Lessons = lessons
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
