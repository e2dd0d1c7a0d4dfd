package goal

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/choice"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/outline"
	"github.com/errand-gui/errand/internal/plan"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/strategy"
	"github.com/errand-gui/errand/internal/strategy/goal/turns"
	"github.com/errand-gui/errand/internal/ui"
)

// describe is an input as a model may see it.
func describe(input strategy.Input) string {
	text := "'" + outline.Clip(input.Value, 80) + "'"
	if input.Secret {
		text = "a secret"
	} else if input.Pending {
		text = "given when needed"
	}
	if input.Purpose != "" {
		text += " (" + outline.Clip(input.Purpose, 80) + ")"
	}
	return text
}

// spaced turns first_name and firstName into words.
func spaced(name string) string {
	var b strings.Builder
	var last rune
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(last) {
			b.WriteByte(' ')
		}
		b.WriteRune(r)
		last = r
	}
	return strings.Join(strings.FieldsFunc(strings.ToLower(b.String()), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N, unicode.M) }), " ")
}

func namesOf(n *ui.Node) []string { return slices.Concat([]string{n.Name}, n.Labels, n.Captions) }

// callsIt reports whether an input's name or purpose is just what a field is called.
func callsIt(input strategy.Input, n *ui.Node) bool {
	squeezed := func(text string) string { return strings.ReplaceAll(spaced(text), " ", "") }
	return slices.ContainsFunc(namesOf(n), func(name string) bool {
		name = squeezed(name)
		return name != "" && (name == squeezed(input.Name) || name == squeezed(input.Purpose))
	})
}

// hintsAt reports whether an input's name is among the words of a field's, or is its key.
func hintsAt(input strategy.Input, n *ui.Node) bool {
	return slices.ContainsFunc(namesOf(n), func(name string) bool { return mentions(name, spaced(input.Name)) }) ||
		slices.ContainsFunc(n.Keys, func(key string) bool { return spaced(key) == spaced(input.Name) })
}

// mayEnter keeps a page from talking a model into putting a secret where others can read it.
func mayEnter(input strategy.Input, n *ui.Node) bool {
	return !input.Secret || n.Password || callsIt(input, n) || (n.Field == ui.TextField && hintsAt(input, n))
}

// enter is the decision to give an input to a control.
func (p *pursuit) enter(op contract.Op, n *ui.Node, input strategy.Input) decision {
	d := p.act(contract.Step{Op: op, Values: []string{"{{" + input.Name + "}}"}}, n, "with input "+input.Name)
	d.input = input.Name
	return d
}

func (p *pursuit) enterText(op contract.Op, n *ui.Node, text string) decision {
	return p.act(contract.Step{Op: op, Values: []string{plan.Literal(text)}}, n, "with '"+outline.Clip(p.task.Mask(text), 60)+"'")
}

// complete gives a decided action its argument.
func (p *pursuit) complete(ctx context.Context, d decision, picked offer) (decision, error) {
	switch d.step.Op {
	case contract.Press:
		d.step.Arg = "Enter"
	case contract.Download:
		d.step.Path = plan.Literal(strings.TrimSuffix(p.task.Contract().Scope.Write[0], "/")) + "/"
	case contract.Select:
		return p.option(ctx, d.node, picked.label)
	case contract.Fill, contract.Upload:
		return p.value(ctx, d.step.Op, d.node)
	}
	return d, nil
}

// followUp asks one more question about a control, and returns the index of the answer, or -1.
func (p *pursuit) followUp(ctx context.Context, n *ui.Node, q choice.Question) (int, error) {
	s := p.state()
	s.Controls = choice.Options{{ID: "field", Description: p.writer().Line(n) + p.row(n)}}
	o, err := p.poll(ctx, choice.Request{State: s, Questions: []choice.Question{q}})
	if err != nil {
		return -1, err
	}
	at, answer := p.Rule.Decide(o.read(q).Probabilities), choice.None
	if at >= 0 {
		answer = fmt.Sprint(q.Options[at].Description)
	}
	return at, p.close(o, fmt.Sprintf("%s for %s: %s", q.ID, p.writer().Name(n), answer))
}

// option chooses from a list, all of which is asked about if label is empty.
func (p *pursuit) option(ctx context.Context, n *ui.Node, label string) (decision, error) {
	if label == "" {
		labels := p.choosable(n)
		q := choice.Question{ID: "option", Instructions: "Which option of `controls.field` does `goal` call for?"}
		for i, each := range labels {
			q.Options = append(q.Options, choice.Option{ID: "o" + strconv.Itoa(i+1), Description: outline.Clip(each, 60)})
		}
		at, err := p.followUp(ctx, n, q)
		if at < 0 || err != nil {
			return decision{end: turns.Idled, what: "no option of " + p.writer().Name(n) + " fits"}, err
		}
		label = labels[at]
	}
	if at := slices.IndexFunc(p.inputs, func(in strategy.Input) bool { return in.Value == label }); at >= 0 {
		return p.enter(contract.Select, n, p.inputs[at]), nil
	}
	return p.enterText(contract.Select, n, label), nil
}

// value finds a field's text: an input by its name, an input by the chooser, or the helper's.
func (p *pursuit) value(ctx context.Context, op contract.Op, n *ui.Node) (decision, error) {
	if named := only(p.inputs, func(in strategy.Input) bool { return callsIt(in, n) }); len(named) == 1 {
		return p.enter(op, n, named[0]), nil
	}
	if inputs := only(p.inputs, func(in strategy.Input) bool { return mayEnter(in, n) }); len(inputs) > 0 {
		q := choice.Question{ID: "input", Instructions: "Which input belongs in `controls.field`?", NoneMeans: "none of them is meant for this field"}
		for i, input := range inputs {
			q.Options = append(q.Options, choice.Option{ID: "i" + strconv.Itoa(i+1), Description: input.Name + ": " + describe(input)})
		}
		if at, err := p.followUp(ctx, n, q); err != nil {
			return decision{}, err
		} else if at >= 0 {
			return p.enter(op, n, inputs[at]), nil
		}
	}
	name := cmp.Or(strings.ReplaceAll(spaced(outline.Clip(p.task.Mask(n.Title()), 40)), " ", "_"), "text")
	if outline.Private(n) {
		return decision{}, stop.New(api.InputNeeded,
			"%s needs a secret that no input gives; run the contract again with `%s: {env: VARIABLE}` under inputs", p.writer().Name(n), name)
	}
	if p.Text != nil && op == contract.Fill {
		if text, err := p.write(ctx, n); text != "" || err != nil {
			return p.enterText(op, n, text), err
		}
	}
	return decision{}, stop.New(api.InputNeeded, "%s needs a value that no input gives", p.writer().Name(n)).Resume(stop.Input(name))
}

// write asks the text helper. It returns "" if that declines.
func (p *pursuit) write(ctx context.Context, n *ui.Node) (string, error) {
	s := p.state()
	request := choice.TextRequest{
		Goal: s.Goal, Current: outline.Clip(p.task.Mask(n.Value), 500), PageTitle: s.Page.Title, PageText: s.Page.Text, Recent: s.Recent,
		Field: choice.Control{Role: outline.Role(n), Name: outline.Clip(p.task.Mask(n.Title()), 120), Context: outline.Clip(p.task.Mask(n.Context), 80)},
	}
	key := turns.Steady(fmt.Sprint(request))
	if p.written.request == key {
		return p.written.text, nil
	}
	if err := p.task.MayAsk(); err != nil {
		return "", err
	}
	text, err := p.Text.Write(ctx, request)
	said := strconv.Quote(text.Value)
	// Text that was copied from where a secret was masked is not what the page says.
	if err != nil || text.Declined || strings.Contains(p.task.Mask(text.Value), policy.Masked) {
		text.Value, said = "", "none"
	}
	event := api.Event{Kind: api.EventText, Text: fmt.Sprintf("text for %s: %s", p.writer().Name(n), said), Calls: text.Calls, Detail: record{Requests: text.Sent}}
	if err = cmp.Or(p.task.Record(event), err); err == nil {
		p.written.request, p.written.text = key, text.Value
	}
	return text.Value, err
}

// only returns the items that pass a test.
func only[T any](items []T, test func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !test(item) })
}
