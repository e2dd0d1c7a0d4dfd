package widget

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/lexicon"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/resolve"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/truth"
	"github.com/errand-gui/errand/internal/ui"
)

func setToggle(ctx context.Context, f *field) error {
	if f.wants(match.Checking) {
		return f.setChecked(ctx, f.search, f.step.Op == contract.Check)
	}
	answer := strings.Join(f.step.Values, " ")
	if !lexicon.Yes.Is(answer) && !lexicon.No.Is(answer) {
		if f.first.Node.Role == "button" || f.step.Op == contract.Select && (surroundings{f}).radio() == nil {
			return setList(ctx, f) // it is pressed while its list is open
		}
		return f.refuse(f.first.Node, "%s is on or off, and takes yes or no").Resume(anotherValue...)
	}
	return f.setChecked(ctx, f.search, lexicon.Yes.Is(answer))
}

// answerIn is the option by which a list says yes or no.
func answerIn(list *ui.Node, yes bool) string {
	class, answer := lexicon.No, "No"
	if yes {
		class, answer = lexicon.Yes, "Yes"
	}
	if at := slices.IndexFunc(labelsOf(list), class.Is); at >= 0 {
		return list.Options[at].Label
	}
	return answer
}

// setRadio is for radio buttons that only the words near them make a group.
func setRadio(ctx context.Context, f *field) error {
	radio := (surroundings{f}).radio()
	if radio == nil {
		return setList(ctx, f)
	}
	return f.setChecked(ctx, f.resolver.Search(resolve.SlotOption(0), *radio, match.Checking), true)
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
			f.Passed("checked is %s", wanted)
			f.remember(n)
			return nil
		case found.Node.Checked != "mixed" && n.Checked != "mixed", n.Checked == found.Node.Checked:
			return f.refuse(n, "%s was clicked, and checked is still %s%s", n.Checked, truth.AndFailure(f.Writes()))
		case clicks > 2: // from or through "mixed", it takes one more click
			return f.rejected(n, n.Checked)
		}
	}
}
