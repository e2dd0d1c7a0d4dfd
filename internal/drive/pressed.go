package drive

import (
	"context"
	"slices"

	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/ui"
)

// allowKey applies the user's cap to the button that a key presses without being aimed at it.
func (p *Permits) allowKey(ctx context.Context, action ui.Action) error {
	d, n := p.step.driver, action.Node
	enter := action.Key.Name == "Enter" && !action.NoSubmit
	if d.plan.Scope.Cap.Effects == nil || action.Kind != ui.Press || (!enter && action.Key.Name != " ") {
		return nil
	}
	if n == nil {
		snap, err := d.Observe(ctx, ui.Query{Focus: true})
		if err != nil {
			return err
		}
		at := slices.IndexFunc(snap.Nodes, func(n *ui.Node) bool { return n.Focused && n.Role != "iframe" })
		if at < 0 {
			return nil
		}
		n = snap.Nodes[at]
	}
	if enter && policy.SubmitsOnEnter(n) {
		snap, err := d.Observe(ctx, policy.SubmitButtons)
		if err != nil {
			return err
		}
		n = policy.SetOff(n, true, snap.Nodes)
	}
	for _, effect := range policy.EffectsOf(n) {
		if err := d.plan.Scope.Cap.CheckEffect(effect); err != nil {
			return err
		}
	}
	return nil
}
