package script

import (
	"strings"

	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/ui"
)

// permit applies the cap's effects. A script declares none, so they are judged by the control.
func (c *call) permit(a ui.Action, control *ui.Node) error {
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
	for _, effect := range policy.LikelyEffects(control, enter && control.OneLine && control.Form != 0, nil) {
		if err := c.Cap.CheckEffect(effect); err != nil {
			return err
		}
	}
	return nil
}
