package widget

import (
	"context"
	"strconv"
	"strings"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/resolve"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/truth"
	"github.com/errand-gui/errand/internal/ui"
)

func setToggle(ctx context.Context, f *field) error {
	return f.setChecked(ctx, f.search, f.step.Op == contract.Check)
}

// setRadio is for radio buttons that only the words near them make a group.
func setRadio(ctx context.Context, f *field) error {
	radio := f.radio()
	if radio == nil {
		return setList(ctx, f)
	}
	return f.setChecked(ctx, f.resolver.Search(optionSlot(0), *radio, match.Checking), true)
}

func (f *field) setChecked(ctx context.Context, s *resolve.Search, on bool) error {
	wanted := strconv.FormatBool(on)
	for clicks := 1; ; clicks++ {
		found, err := f.click(ctx, s, func(n *ui.Node) error {
			if n.Checked != wanted && !on && strings.HasSuffix(n.Role, "radio") {
				return f.refuse(n, "%s cannot be unchecked").Resume(stop.Steps.For("that check another"))
			}
			return alreadyIf(n.Checked == wanted)
		})
		n := found.Node
		if err == nil {
			n, err = f.rereadChanged(ctx, s, found)
		}
		switch {
		case failed(err):
			return err
		case n == nil || (n.Hidden && n.Checked != wanted && n.Role != "checkbox" && n.Role != "radio"):
			// A ticked task leaves its list, and a menu closes.
			f.Passed("the click reached the control, which then went away")
			return nil
		case n.Checked == wanted:
			if f.Passed("checked is %s", wanted); f.step.Op != contract.Select {
				f.Remember(s.Spec, n)
			}
			return nil
		case found.Node.Checked != "mixed" && n.Checked != "mixed", n.Checked == found.Node.Checked:
			return f.refuse(n, "%s was clicked, and checked is still %s%s", n.Checked, truth.AndFailure(f.Writes()))
		case clicks > 2: // from or through "mixed", it takes one more click
			return f.rejected(n, n.Checked)
		}
	}
}
