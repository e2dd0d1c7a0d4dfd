package repair

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/plan"
	"github.com/errand-gui/errand/internal/progress"
	"github.com/errand-gui/errand/internal/resolve"
)

// picked returns the listed step that stopped, with the caller's pick written into it. It is nil unless the pick has words or an id to go by.
func (s stopped) picked() *contract.Step {
	steps, done := s.plan.Contract.Steps, s.progress.Done()
	offer, offered := s.progress.Offers[s.Pick]
	if !offered || done >= len(steps) || offer.Target.Nth > 0 || offer.Target.Ref != "" {
		return nil
	}
	step, target := steps[done], literal(&offer.Target)
	slot, listed := strings.CutPrefix(offer.Slot, fmt.Sprint(contract.LabelOf(steps, done), " "))
	field := map[string]**contract.Target{resolve.SlotTarget: &step.Target, resolve.SlotIn: &step.In, resolve.SlotTo: &step.To}[slot]
	switch {
	case !listed:
		return nil
	case field != nil:
		*field = target
	case slot == resolve.SlotOption(0) && len(step.Values) > 0 && target.Text != "":
		step.Values = slices.Concat([]string{target.Text}, step.Values[1:])
	default:
		return nil
	}
	return &step
}

// literal keeps a page's words from being taken for inputs.
func literal(t *contract.Target) *contract.Target {
	if t == nil {
		return nil
	}
	copied := *t
	copied.Text, copied.Name, copied.ID, copied.Within = plan.Literal(t.Text), plan.Literal(t.Name), plan.Literal(t.ID), literal(t.Within)
	return &copied
}

// aliasPick lets a condition that repeats the step's own words mean the picked control, as it does after any pick.
func (s stopped) aliasPick(p *progress.Progress) {
	offer := s.progress.Offers[s.Pick]
	step, err := s.plan.Step(s.plan.Contract.Steps[s.progress.Done()])
	if err != nil || step.Target == nil || !strings.HasSuffix(offer.Slot, " "+resolve.SlotTarget) {
		return
	}
	if words := cmp.Or(step.Target.Text, step.Target.Name); words != "" && !s.plan.Secrets.In(words) {
		aliases := map[string]contract.Target{}
		maps.Copy(aliases, p.Aliases)
		aliases[words] = contract.Target{Name: cmp.Or(offer.Target.Text, offer.Target.Name), ID: offer.Target.ID}
		p.Aliases = aliases
	}
}
