package goal

import (
	"context"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/lexicon"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/strategy"
	"github.com/errand-gui/errand/internal/strategy/goal/turns"
	"github.com/errand-gui/errand/internal/ui"
)

// abstain stops where rules would have to guess.
func abstain(format string, args ...any) error {
	return stop.New(api.ModelUnavailable, "no model that reads goals is set up, so errand can only fill inputs into a form and submit it, but "+format, args...).
		Resume(stop.Again.For("once one is (`errand key set`, or ERRAND_OPENAI_BASE_URL and ERRAND_OPENAI_MODEL)"), stop.Steps)
}

// A sheet is how far the filling of a form has got.
type sheet struct {
	// open are the inputs still to be entered, and free the fields that could take them.
	open []strategy.Input
	free []*ui.Node
	// filled are the fields on this page that hold an input.
	filled []placing
	// clicked is the latest click, if any.
	clicked *turns.Turn
}

// byRules decides without a chooser: it enters each input, and then submits their form, once.
func (p *pursuit) byRules(ctx context.Context) (decision, error) {
	s := p.sheet()
	if s.clicked != nil && !s.clicked.Onward {
		return decision{end: turns.Claimed}, nil
	}
	d, err := p.fill(ctx, &s)
	if err == nil && d.end == "" && len(s.filled) == 0 {
		d, err = p.byQuote(ctx, s)
	}
	if n := p.loneField(s); err == nil && d.end == "" && n != nil {
		d = p.set(s.open[0], n)
	}
	if err == nil && d.end == "" {
		if d, err = p.leave(ctx, s); d.node != nil {
			p.passQuoted(&d)
		}
	}
	if err != nil || d.end != turns.Acted {
		return d, err
	}
	return d, p.task.Record(api.Event{Kind: api.EventDecision, Text: d.what + ", by rule"})
}

func (p *pursuit) sheet() (s sheet) {
	var entered, left []string // left on an earlier page of the form
	for _, turn := range p.task.Turns() {
		if turn.End == turns.Acted && turn.Input != "" {
			entered = append(entered, turn.Input)
		} else if turn.End == turns.Acted {
			s.clicked, left = &turn, entered
		}
	}
	s.free = only(p.page.Controls, func(n *ui.Node) bool {
		return n.Field != "" && !n.Disabled && (n.Field != ui.FileField || p.allowed(contract.Upload))
	})
	for _, input := range p.inputs {
		switch control, entered := p.task.Entered(input.Name, p.page); {
		case slices.Contains(left, input.Name):
		case entered && control != nil:
			s.filled = append(s.filled, placing{input, control})
			s.free = slices.DeleteFunc(s.free, func(n *ui.Node) bool { return control.Contains(n) || n.Contains(control) })
		case !entered && !p.usedElsewhere(input):
			s.open = append(s.open, input)
		}
	}
	if len(s.filled) > 0 {
		s.free = inForm(s.free, s.filled[0].node.Form)
	}
	return s
}

// loneField returns the page's one empty field, if the goal has one value and no button that would lead to another form.
func (p *pursuit) loneField(s sheet) *ui.Node {
	empty := only(s.free, func(n *ui.Node) bool { return n.Editable() && !n.ReadOnly && n.Value == "" })
	if len(s.open) != 1 || len(empty) != 1 || slices.ContainsFunc(p.task.Turns(), func(turn turns.Turn) bool { return turn.Input != "" }) {
		return nil
	}
	input, n := s.open[0], empty[0]
	if opener := p.named(p.buttons()); opener != nil && s.clicked == nil && !slices.Contains(p.buttonsOf([]placing{{input, n}}), opener) {
		return nil
	}
	// Most pages have a search box, whatever else they lack.
	searches := n.Role == "searchbox" || lexicon.Searching.In(n.Title()) || n.Closest(func(up *ui.Node) bool { return up.Role == "search" }) != nil
	if searches && !lexicon.Searching.In(p.step.Arg) {
		return nil
	}
	// The rules have declined an address for "Email address". A field that says what it takes is not for just anything.
	if hintsAt(input, n) || (!slices.Contains([]string{"", "search", "off", "on"}, n.Type) && !n.Password && (n.Type != "email" || !strings.Contains(input.Value, "@"))) {
		return nil
	}
	if input.Secret != n.Password || !fits(input, n) || !(match.Spec{Use: match.Filling}).Admits(n, spaced(input.Name)) {
		return nil
	}
	return n
}

func inForm(nodes []*ui.Node, form ui.ID) []*ui.Node {
	return only(nodes, func(n *ui.Node) bool { return n.Form == form })
}

// leave decides which button to press, once nothing more can be entered on this page.
func (p *pursuit) leave(ctx context.Context, s sheet) (decision, error) {
	forbids := lexicon.Read(p.step.Arg).Negates(lexicon.Read("submit"))
	// An empty field may be the one that an open input was meant for.
	gaps := only(s.free, func(n *ui.Node) bool {
		return slices.ContainsFunc(s.open, func(in strategy.Input) bool {
			listed := slices.ContainsFunc(n.Options, func(o ui.Option) bool { return match.Same(o.Label, in.Value) })
			return listed || answers(in, n) || (fits(in, n) && (n.Value == "" || n.Field == ui.ToggleField))
		})
	})
	switch {
	case len(s.open) == 0 && len(s.filled) == 0 && s.clicked == nil:
		return decision{}, abstain("this goal has no inputs to fill in, and no quoted words that name one control")
	case forbids && len(s.open) == 0:
		return decision{}, abstain("the goal forbids something, which may be submitting")
	case forbids:
	case len(s.filled) == 0 && len(s.open) == 0 && s.clicked.Quoted > 0:
		return decision{}, abstain("the next quoted words name no one control")
	case len(s.filled) == 0 && len(s.open) == 0: // a page that only sums up
		if n := p.named(only(p.buttons(), func(n *ui.Node) bool { return n.Href == "" })); n != nil {
			return p.send(n), nil
		}
		return decision{end: turns.Claimed}, nil
	case len(s.filled) == 0:
		if n := p.named(p.buttons()); n != nil && s.clicked == nil && turns.Effect(p.page, contract.Click, n) == "" {
			return p.goOn(n), nil
		}
	case len(s.open) == 0, len(gaps) == 0 && !slices.ContainsFunc(s.open, p.dueNow):
		return p.submit(ctx, s.filled)
	default:
		next := only(p.buttonsOf(s.filled), leadsOn)
		if len(next) == 1 && (len(gaps) == 0 || (!next[0].Submits && mentions(next[0].Title(), "next"))) {
			return p.goOn(next[0]), nil
		}
	}
	var names []string
	for _, input := range s.open {
		names = append(names, input.Name)
	}
	return decision{}, abstain("no one field is clearly for the input %s (name an input after its field's label, or give the label as its purpose)", strings.Join(names, ", nor for "))
}

// asksFor reports whether the achieve step names an input.
func (p *situation) asksFor(input strategy.Input) bool {
	return p.step.Op == contract.Achieve && mentions(spaced(p.step.Arg), spaced(input.Name))
}

// dueNow reports whether no later goal could be the one that an input is for.
func (p *situation) dueNow(input strategy.Input) bool {
	steps, done := p.task.Steps()
	return p.asksFor(input) || done >= len(steps) || !slices.ContainsFunc(steps[done+1:], func(step contract.Step) bool { return step.Op == contract.Achieve })
}

// usedElsewhere reports whether an input serves the start or another step, and not this goal.
func (p *situation) usedElsewhere(input strategy.Input) (used bool) {
	if p.asksFor(input) {
		return false
	}
	used = p.task.Used(input.Name)
	note := func(name string) (string, bool) {
		used = used || name == input.Name
		return name, true
	}
	_, _ = contract.Expand(p.task.Contract().Start, note) // note knows every name
	steps, done := p.task.Steps()
	for i, step := range steps {
		if step.Expect = nil; i != done {
			_, _ = step.Expand(note)
			used = used || step.As == input.Name || (step.Op == contract.Achieve && mentions(spaced(step.Arg), spaced(input.Name)))
		}
	}
	return used
}
