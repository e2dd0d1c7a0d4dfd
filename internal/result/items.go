package result

import (
	"fmt"
	"slices"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/stop"
)

// mostSkippedInStop leaves a stop's budget to what it is about.
const mostSkippedInStop = 3

// items says how far the task's loops have come, or is nil if it has begun none.
func (t Task) items(stopped bool) *api.Items {
	now := t.Log.Progress()
	looping, each := now.Looping, now.Each(t.Plan.Contract.Steps)
	if each == nil && looping.Done+len(looping.Skipped) == 0 {
		return nil
	}
	items, unnamed := &api.Items{Done: looping.Done, Skipped: looping.Skipped}, looping.Unnamed
	if stopped && len(items.Skipped) > mostSkippedInStop {
		items.Skipped, unnamed = items.Skipped[:mostSkippedInStop], unnamed+len(items.Skipped)-mostSkippedInStop
	}
	if unnamed > 0 {
		items.Skipped = append(slices.Clip(items.Skipped), fmt.Sprintf("%d more are in the report", unnamed))
	}
	if each != nil {
		items.Left = each.Left
	}
	if current := looping.Current(); current != nil {
		items.At, items.Left = current.Name, items.Left+1
	}
	return items
}

// inLoop has a stop's advice name the item, and offer to leave it out.
func (t Task) inLoop(advice *api.Advice, reason api.Reason) {
	now := t.Log.Progress()
	current, each := now.Looping.Current(), now.Each(t.Plan.Contract.Steps)
	if current == nil {
		if each != nil {
			advice.Cause = fmt.Sprintf("with %d item(s) done, %s", each.Rounds, advice.Cause)
		}
		return
	}
	advice.Cause = fmt.Sprintf("at the item %q, with %d done, %s", current.Name, current.Rounds, advice.Cause)
	// Steps that go on from this page would be those of every later item too.
	if reason == api.DriverLost {
		advice.Remedies = slices.DeleteFunc(advice.Remedies, func(r api.Remedy) bool { return r.And == api.ArgRest })
	}
	offered := slices.ContainsFunc(advice.Remedies, func(r api.Remedy) bool { return r.With == api.ArgSkip })
	if status := reason.Status(); !offered && status != api.Paused && !status.Final() && reason != api.BudgetSpent && reason != api.EffectNotAllowed {
		advice.Remedies = append(advice.Remedies, stop.Skip.For("to leave the item out"))
	}
}
