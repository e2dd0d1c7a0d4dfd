package script

import (
	"context"
	"strings"

	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/ui"
)

// permit applies the cap's effects. A script declares none, so they are judged by the control.
func (c *call) permit(ctx context.Context, a ui.Action, control *ui.Node) error {
	if c.Cap.Effects == nil {
		return nil
	}
	enter := a.Kind == ui.Press && a.Key.Name == "Enter"
	space := (a.Kind == ui.Press && a.Key.Name == " ") || (a.Kind == ui.Keys && strings.Contains(a.Text, " "))
	if a.Kind != ui.Click && a.Kind != ui.DoubleClick && a.Kind != ui.Drag && !enter && !space {
		return nil
	}
	if !control.Control && !control.Reacts && control.Field == "" {
		return nil
	}
	buttons := &ui.Snapshot{}
	if enter = enter && policy.SubmitsOnEnter(control); enter {
		var err error
		if buttons, err = c.tab.Observe(ctx, policy.SubmitButtons); err != nil {
			return err
		}
	}
	for _, effect := range policy.LikelyEffects(control, enter, buttons.Nodes) {
		if err := c.Cap.CheckEffect(effect); err != nil {
			return err
		}
	}
	return nil
}
