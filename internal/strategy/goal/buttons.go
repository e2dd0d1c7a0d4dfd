package goal

import (
	"cmp"
	"context"
	"slices"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/lexicon"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/strategy"
	"github.com/errand-gui/errand/internal/ui"
)

func leadsOn(n *ui.Node) bool { return lexicon.LeadingOn.Any(lexicon.Phrase.Means, n.Title()) }

func backsOut(n *ui.Node) bool { return lexicon.BackingOut.Any(lexicon.Phrase.Means, n.Title()) }

func sendsOff(n *ui.Node) bool { return lexicon.SendingOff.Any(lexicon.Phrase.Within, n.Title()) }

// buttons lists what can be clicked, is no field, and has not been sent already.
func (p *situation) buttons() []*ui.Node {
	return only(p.page.Controls, func(n *ui.Node) bool {
		return n.Field == "" && !n.Disabled && !p.task.Spent(p.page, contract.Click, n)
	})
}

// buttonsOf lists those of the fields' form, or else of the smallest part of the page that holds the fields and a button.
func (p *situation) buttonsOf(filled []placing) []*ui.Node {
	first := filled[0].node
	buttons := only(inForm(p.buttons(), first.Form), func(n *ui.Node) bool {
		return n.Href == "" && !backsOut(n) && (n.Title() != "" || n.Submits)
	})
	part := first.Closest(func(up *ui.Node) bool {
		return slices.ContainsFunc(buttons, up.Contains) && !slices.ContainsFunc(filled, func(each placing) bool { return !up.Contains(each.node) })
	})
	if first.Form != 0 || part == nil {
		return buttons
	}
	return only(buttons, part.Contains)
}

// named returns the one control whose name is in the goal.
func (p *situation) named(nodes []*ui.Node) *ui.Node {
	goal := p.words(p.step.Arg)
	found := only(nodes, func(n *ui.Node) bool { return mentions(goal, n.Title()) })
	if len(found) == 0 {
		read := lexicon.Read(goal)
		found = only(nodes, func(n *ui.Node) bool { return lexicon.Read(n.Title()).Within(read) })
	}
	// "Save and close" in the goal does not also name "Save".
	longest := only(found, func(n *ui.Node) bool {
		return !slices.ContainsFunc(found, func(other *ui.Node) bool {
			return len(other.Title()) > len(n.Title()) && mentions(other.Title(), n.Title())
		})
	})
	if len(longest) != 1 || backsOut(longest[0]) {
		return nil
	}
	return longest[0]
}

// submit presses the button of the form that was filled.
func (p *pursuit) submit(ctx context.Context, filled []placing) (decision, error) {
	buttons := p.buttonsOf(filled)
	if submits := only(buttons, func(n *ui.Node) bool { return n.Submits }); len(submits) > 0 {
		buttons = submits
	}
	n := p.named(buttons)
	if len(buttons) == 1 && (buttons[0].Submits || sendsOff(buttons[0])) {
		n = buttons[0]
	}
	if field := filled[0].node; len(buttons) == 0 && len(filled) == 1 && field.OneLine && p.allowed(contract.Press) && !p.task.Spent(p.page, contract.Press, field) {
		return p.act(contract.Step{Op: contract.Press, Arg: "Enter"}, field, ""), nil
	}
	if n == nil {
		var err error
		if n, err = p.task.Pick(ctx, strategy.Choice{Op: contract.Click, Words: "submit", Among: buttons, Spec: match.Spec{Use: match.Clicking}}); n == nil || err != nil {
			return decision{}, cmp.Or(err, abstain("no one button clearly submits this form (name it in the goal)"))
		}
	}
	return p.send(n), nil
}

func (p *pursuit) send(n *ui.Node) decision {
	d := p.act(contract.Step{Op: contract.Click, Effect: contract.Submit}, n, "")
	d.onward = leadsOn(n)
	return d
}

// goOn is the click that opens a form, or its next page.
func (p *pursuit) goOn(n *ui.Node) decision {
	d := p.act(contract.Step{Op: contract.Click}, n, "")
	d.onward = true
	return d
}
