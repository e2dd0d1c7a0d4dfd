package result

import (
	"fmt"
	"slices"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/cope"
	"github.com/errand-gui/errand/internal/lesson"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/resolve"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/ui"
)

// stopped returns the listed step that a stop is about, with its inputs filled in.
func (t Task) stopped(s *stop.Stop) (step contract.Step, listed bool) {
	steps, done := t.Plan.Contract.Steps, t.Log.Progress().Done()
	if done >= len(steps) || !t.Log.Progress().Started() || fmt.Sprint(t.stepOf(s)) != fmt.Sprint(contract.LabelOf(steps, done)) {
		return step, false
	}
	step, err := t.Plan.Step(steps[done])
	return step, err == nil
}

// A coming step is one that is meant for the page as it is now.
type coming struct {
	match.Spec
	index int
	step  contract.Step
}

// staysOnPage reports whether the step after this one meets the same controls.
func staysOnPage(step contract.Step) bool {
	return (step.Op.SetsField() || step.Op == contract.Upload || step.Op == contract.Read || step.Op == contract.Scroll) && len(step.Expect) == 0
}

// later lists the steps after the one that stopped, as far as the first that may lead elsewhere.
func (t Task) later(s *stop.Stop) (later []coming) {
	stopped, listed := t.stopped(s)
	// After a click that went out, the page is the next step's.
	if !listed || (!staysOnPage(stopped) && s.Reason != api.ExpectationFailed) {
		return nil
	}
	steps := t.Plan.Contract.Steps
	for i := t.Log.Progress().Done() + 1; i < len(steps); i++ {
		step, err := t.Plan.Step(steps[i])
		if err == nil && step.Target != nil && len(step.If) == 0 && !step.All && step.Target.See == "" && step.Target.Describe == "" && !step.Target.Focused {
			later = append(later, coming{match.Spec{Target: *step.Target, Use: match.UseOf(step.Op)}, i, step})
		}
		if !staysOnPage(steps[i]) {
			break
		}
	}
	return later
}

// addAhead lists the steps for which the rules find no one control, or no option.
func (t Task) addAhead(d *Digest, snap *ui.Snapshot, later []coming) {
	for _, c := range later {
		nodes := match.Untie(match.Find(snap, c.Spec).Nodes, c.Spec, snap.Node(t.Driver.Page.Form.Last))
		miss := api.Miss{Step: contract.LabelOf(t.Plan.Contract.Steps, c.index), Target: c.Target, Matches: len(nodes)}
		if len(nodes) == 1 {
			if miss.Lacks = t.clip(lacking(nodes[0], c.step.Values), 60); miss.Lacks == "" {
				continue
			}
		}
		folded := slices.ContainsFunc(snap.Nodes, func(n *ui.Node) bool {
			return n.Hidden && n.Control && (match.Same(n.Name, wordsOf(c.Target)) || (n.Field != "" && cope.HasAllWords(n.Name, wordsOf(c.Target))))
		})
		if (len(nodes) == 0 && folded) || t.Plan.Secrets.In(c.Target.String()) {
			continue
		}
		if d.ahead = append(d.ahead, miss); len(nodes) == 0 {
			d.Missing[c.index] = lesson.Question(t.Plan, snap.URL, c.step.Op, resolve.SlotTarget, c.Target)
		}
	}
}
