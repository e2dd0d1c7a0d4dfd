package goal

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/choice/words"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/engine"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/ui"
)

// abstain stops where rules would have to guess.
func abstain(format string, args ...any) error {
	return engine.Stop(api.ModelUnavailable, "no model that reads goals is set up, so errand can only fill inputs into a form and submit it, but "+
		fmt.Sprintf(format, args...)+"; set one up (`errand key set`, or ERRAND_OPENAI_BASE_URL and ERRAND_OPENAI_MODEL) and resume, or resume with --steps")
}

// byRules decides without a chooser: it enters each input, and then submits their form, once.
func (p *pursuit) byRules(ctx context.Context) (decision, error) {
	if slices.ContainsFunc(p.scene.Turns(), func(turn engine.Turn) bool { return turn.End == engine.Acted && turn.Input == "" }) {
		return decision{end: engine.Claimed}, nil
	}
	var open []engine.Input
	var filled []*ui.Node
	free := only(p.sight.Controls, func(n *ui.Node) bool { return n.Field != "" && n.Field != ui.FileField && !n.Disabled })
	for _, input := range p.inputs {
		if control, entered := p.scene.Entered(input.Name, p.sight); entered {
			holds := func(n *ui.Node) bool { return n == control }
			filled, free = append(filled, only(free, holds)...), slices.DeleteFunc(free, holds)
		} else if !p.usedElsewhere(input) {
			open = append(open, input)
		}
	}
	var d decision
	var err error
	if len(open) > 0 {
		d, err = p.place(ctx, open, free, filled)
	} else {
		d, err = p.submit(ctx, filled)
	}
	if err != nil {
		return d, err
	}
	return d, p.scene.Record(api.Event{Kind: api.EventDecision, Text: d.what + ", by rule"})
}

// usedElsewhere reports whether an input serves the start or another step, and not this goal.
func (p *pursuit) usedElsewhere(input engine.Input) (used bool) {
	if mentions(spaced(p.step.Arg), spaced(input.Name)) && p.step.Op == contract.Achieve {
		return false
	}
	note := func(name string) (string, bool) {
		used = used || name == input.Name
		return name, true
	}
	_, _ = contract.Expand(p.scene.Contract().Start, note) // note knows every name
	steps, done := p.scene.Steps()
	for i, step := range steps {
		if step.Expect = nil; i != done {
			_, _ = step.Expand(note)
			used = used || step.As == input.Name || (step.Op == contract.Achieve && mentions(spaced(step.Arg), spaced(input.Name)))
		}
	}
	return used
}

func truth(text string) (on, known bool) {
	on = slices.Contains([]string{"true", "yes", "on"}, strings.ToLower(text))
	return on, on || slices.Contains([]string{"false", "no", "off"}, strings.ToLower(text))
}

// fits reports whether a field could take an input at all.
func fits(input engine.Input, n *ui.Node) bool {
	if n.Field == ui.ToggleField {
		_, known := truth(input.Value)
		return known && n.Role != "radio"
	}
	return mayEnter(input, n)
}

// place finds a field for one input: the surest way first, for all inputs, so that a looser one cannot take another's field.
func (p *pursuit) place(ctx context.Context, open []engine.Input, free, filled []*ui.Node) (decision, error) {
	if len(filled) > 0 && filled[0].Form != 0 {
		free = only(free, func(n *ui.Node) bool { return n.Form == filled[0].Form })
	}
	for _, rule := range []func(engine.Input, *ui.Node) bool{
		func(in engine.Input, n *ui.Node) bool { return fits(in, n) && callsIt(in, n) },
		func(in engine.Input, n *ui.Node) bool {
			return n.Role == "radio" && in.Value != "" && match.Same(n.Title(), in.Value)
		},
		func(in engine.Input, n *ui.Node) bool { return fits(in, n) && hintsAt(in, n) },
	} {
		for _, input := range open {
			nodes := only(free, func(n *ui.Node) bool { return rule(input, n) })
			if len(nodes) == 1 && len(only(open, func(other engine.Input) bool { return rule(other, nodes[0]) })) == 1 {
				return p.set(input, nodes[0]), nil
			}
		}
	}
	input := open[0]
	free = only(free, func(n *ui.Node) bool { return fits(input, n) && n.Title() != "" })
	// Fields that its name fits equally well are a tie, which meaning may not break.
	if len(only(free, func(n *ui.Node) bool { return hintsAt(input, n) })) == 0 {
		wanted := cmp.Or(input.Purpose, spaced(input.Name))
		n, err := p.scene.Pick(ctx, "set", wanted, free)
		if n == nil && err == nil && !input.Secret {
			n, err = p.likest(ctx, wanted, free)
		}
		if err != nil {
			return decision{}, err
		}
		if n != nil {
			return p.set(input, n), nil
		}
	}
	return decision{}, abstain("no one field is clearly for the input %s (name it after the field's label)", input.Name)
}

// likest returns the field whose name is much more like the words than any other's.
func (p *pursuit) likest(ctx context.Context, wanted string, fields []*ui.Node) (*ui.Node, error) {
	const leastCosine, leastLead = 0.6, 0.25
	if p.Similarity == nil || len(fields) == 0 {
		return nil, nil
	}
	if err := p.scene.MayAsk(); err != nil {
		return nil, err
	}
	names := make([]string, len(fields))
	for i, n := range fields {
		names[i] = p.scene.Mask(n.Title())
	}
	cosines, calls, err := p.Similarity(ctx, []string{wanted}, names)
	event := api.Event{Kind: api.EventModel, Text: fmt.Sprintf("the likeness of %q to %d fields", wanted, len(fields)), Calls: calls, Detail: map[string]any{"fields": names, "cosines": cosines}}
	if err = cmp.Or(p.scene.Record(event), err); err != nil {
		return nil, err
	}
	best := slices.Index(cosines[0], slices.Max(cosines[0]))
	want, name := words.Read(wanted), words.Read(names[best])
	if cosines[0][best] < leastCosine || want.Opposes(name) || want.Negates(name) || want.Renumbers(name) ||
		len(only(cosines[0], func(c float64) bool { return c > cosines[0][best]-leastLead })) > 1 {
		return nil, nil
	}
	return fields[best], nil
}

// set is the decision that gives an input to a field, in the way that its kind takes.
func (p *pursuit) set(input engine.Input, n *ui.Node) decision {
	switch {
	case n.Field == ui.ToggleField:
		op := contract.Uncheck
		if on, _ := truth(input.Value); on || n.Role == "radio" {
			op = contract.Check
		}
		d := p.act(contract.Step{Op: op}, n, "for input "+input.Name)
		d.input = input.Name
		return d
	case match.Able(n, match.Filling) && n.Role != "combobox":
		return p.enter(contract.Fill, n, input)
	}
	return p.enter(contract.Select, n, input)
}

// submit finds the button of the form that was filled.
func (p *pursuit) submit(ctx context.Context, filled []*ui.Node) (decision, error) {
	goal := p.words(p.step.Arg)
	if len(filled) == 0 {
		return decision{}, abstain("this goal has no inputs to fill in")
	}
	if words.Read(goal).Negates(words.Read("submit")) {
		return decision{}, abstain("the goal forbids something, which may be submitting")
	}
	form := filled[len(filled)-1].Form
	buttons := only(p.sight.Controls, func(n *ui.Node) bool {
		return n.Field == "" && n.Href == "" && n.Form == form && !n.Disabled && !p.scene.Spent(p.sight, contract.Click, n)
	})
	submits := only(buttons, func(n *ui.Node) bool { return n.Submits })
	if len(submits) > 0 {
		buttons = submits
	}
	if named := only(buttons, func(n *ui.Node) bool { return mentions(goal, n.Title()) }); len(submits) != 1 && len(named) == 1 {
		submits = named
	}
	if len(submits) != 1 {
		n, err := p.scene.Pick(ctx, contract.Click, "submit", buttons)
		if n == nil || err != nil {
			return decision{}, cmp.Or(err, abstain("no one button clearly submits this form (name it in the goal)"))
		}
		submits = []*ui.Node{n}
	}
	return p.act(contract.Step{Op: contract.Click, Effect: contract.Submit}, submits[0], ""), nil
}
