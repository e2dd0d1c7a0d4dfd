package goal

import (
	"slices"
	"strconv"
	"strings"

	"github.com/errand-gui/errand/internal/choice"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/outline"
	"github.com/errand-gui/errand/internal/strategy"
	"github.com/errand-gui/errand/internal/strategy/goal/turns"
	"github.com/errand-gui/errand/internal/ui"
)

// The shares of a request, in tokens.
const controlTokens, textTokens = 1400, 300

// An operation is something that can be done to a control.
type operation struct {
	id, means string
	op        contract.Op
	takes     func(*ui.Node) bool
}

func clickable(n *ui.Node) bool {
	return !slices.Contains([]ui.FieldKind{ui.ToggleField, ui.SelectField, ui.FileField, ui.GroupField, ui.SetField}, n.Field)
}

var operations = []operation{
	{"click", "click a button, link, suggestion or day, or a field to open its list", contract.Click, clickable},
	{"type", "set the text of a field", contract.Fill, func(n *ui.Node) bool { return match.Able(n, match.Filling) && !n.ReadOnly }},
	{"select", "choose an option of a drop-down list", contract.Select, func(n *ui.Node) bool { return n.Field == ui.SelectField }},
	{"check", "turn a checkbox or radio button on", contract.Check, func(n *ui.Node) bool { return n.Field == ui.ToggleField && n.Checked != "true" }},
	{"uncheck", "turn a checkbox off", contract.Uncheck, func(n *ui.Node) bool {
		return n.Field == ui.ToggleField && n.Checked != "false" && n.Role != "radio"
	}},
	{"enter", "press Enter in a filled field", contract.Press, func(n *ui.Node) bool { return n.Field == ui.TextField && n.Value != "" }},
	{"upload", "give a file to a file field", contract.Upload, func(n *ui.Node) bool { return n.Field == ui.FileField }},
	{"download", "save the file behind a link or button", contract.Download, func(n *ui.Node) bool { return n.Field == "" }},
}

// allowed applies scope.actions, which must name the operations that reach beyond the page.
func (p *situation) allowed(op contract.Op) bool {
	scope := p.task.Contract().Scope
	if op == contract.Upload || op == contract.Download || op == contract.Goto {
		return slices.Contains(scope.Actions, op) && (op != contract.Download || len(scope.Write) > 0)
	}
	return p.task.Permits(op)
}

// An entry is one control as a model is shown it.
type entry struct {
	node     *ui.Node
	id, line string
	offers   map[string][]offer // by operation
	weight   int
}

// An offer is one answer to a target question.
type offer struct {
	choice.Option
	node *ui.Node
	// label is the option of a list; it is empty for "one that is not shown".
	label string
}

// wanted is the goal's words and its inputs' values.
func (p *situation) wanted() string {
	wanted := p.words(p.step.Arg)
	for _, input := range p.inputs {
		wanted += " " + input.Value
	}
	return wanted
}

// tables lists the page's controls in as many requests' worth as it takes, the likeliest first.
func (p *situation) tables() (tables [][]entry) {
	wanted := p.wanted()
	var entries []entry
	for _, n := range p.page.Controls {
		if n.Field != ui.GroupField {
			entries = append(entries, p.entry(n, "e"+strconv.Itoa(len(entries)+1), wanted))
		}
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return b.weight - a.weight })
	tables, room := [][]entry{nil}, controlTokens
	for _, e := range entries {
		cost := outline.Tokens(e.id+e.line) + 2
		for _, offers := range e.offers {
			for _, o := range offers {
				cost += outline.Tokens(o.ID+o.Description.(string)) + 2
			}
		}
		if room -= cost; room < 0 && len(tables[len(tables)-1]) > 0 {
			tables, room = append(tables, nil), controlTokens-cost
		}
		tables[len(tables)-1] = append(tables[len(tables)-1], e)
	}
	for _, table := range tables {
		slices.SortFunc(table, func(a, b entry) int { return a.node.Order - b.node.Order })
	}
	return tables
}

func (p *situation) entry(n *ui.Node, id, wanted string) entry {
	e := entry{node: n, id: id, line: p.writer().Line(n) + p.row(n), offers: map[string][]offer{}, weight: p.weight(n, wanted)}
	if p.refused(n) {
		e.line += " (covered)"
		return e
	}
	if slices.ContainsFunc(p.task.Turns(), func(turn turns.Turn) bool { return turn.End == turns.Misled && turn.Control == p.task.Identity(n) }) {
		e.line += " (leads to an error)"
		return e
	}
	name := outline.Clip(p.task.Mask(n.Title()), 32)
	for _, o := range operations {
		switch {
		case n.Disabled || !o.takes(n) || !p.allowed(o.op):
		case p.task.Spent(p.page, o.op, n):
			if o.op == contract.Click {
				e.line += " (already sent)"
			}
		case o.op == contract.Select:
			e.offers[o.id] = p.listOffers(e, name, wanted)
		default:
			e.offers[o.id] = []offer{{Option: choice.Option{ID: id, Description: name}, node: n}}
		}
	}
	return e
}

// weight is how much a control deserves a place in the first request.
func (p *situation) weight(n *ui.Node, wanted string) int {
	weight := outline.Weight(n)
	if mentions(wanted, n.Title()) || mentions(wanted, n.Context) || slices.ContainsFunc(p.inputs, func(in strategy.Input) bool { return mentions(n.Title(), in.Value) }) {
		weight += 10
	}
	weight += 12 * min(len(p.focus.namedBy(n)), 3)
	// A calendar's days must crowd out neither its Done button nor the field that shows what was chosen.
	if n.Repeats || (n.Parent != nil && n.Parent.Repeats && n.Field == "") {
		weight--
	}
	if n.Field != "" {
		past, identity := p.turns(), p.task.Identity(n)
		if slices.ContainsFunc(past[max(0, len(past)-recentTurns):], func(turn turns.Turn) bool { return turn.Control == identity }) {
			weight += 25
		}
	}
	return weight
}

func mentions(text, name string) bool { return name != "" && match.HasWords(text, name) }

// refused reports whether the control could not be reached since the last action.
func (p *situation) refused(n *ui.Node) bool {
	for _, turn := range slices.Backward(p.turns()) {
		if turn.End == turns.Acted || turn.End == turns.Waited {
			break
		}
		if turn.End == turns.Refused && turn.Control == p.task.Identity(n) {
			return true
		}
	}
	return false
}

// row names a control's row, if its own name does not tell it from the others.
func (p *situation) row(n *ui.Node) string {
	title, context := n.Title(), n.Context
	if title != "" && !slices.ContainsFunc(p.page.Controls, func(other *ui.Node) bool { return other != n && other.Title() == title }) {
		return ""
	}
	context = outline.Clip(p.task.Mask(context), 60)
	if named := p.focus.namedBy(n); named != nil && !strings.Contains(n.Context, named[0]) {
		context = strings.TrimPrefix(context+", "+outline.Clip(p.task.Mask(named[0]), 60), ", ")
	}
	if context == "" {
		return ""
	}
	return " in '" + context + "'"
}

// choosable lists the labels of a list's options that could be chosen now.
func (p *situation) choosable(n *ui.Node) (labels []string) {
	for _, o := range n.Options {
		if !o.Disabled && !o.Selected && o.Label != "" && p.task.Mask(o.Label) == o.Label {
			labels = append(labels, o.Label)
		}
	}
	return labels
}

// listOffers offers a short list's options. Of a long one it offers those that are mentioned, and the rest as one.
func (p *situation) listOffers(e entry, name, wanted string) (offers []offer) {
	const short = 12
	labels := p.choosable(e.node)
	for i, label := range labels {
		if len(offers) < short && (len(labels) <= short || mentions(wanted, label)) {
			offers = append(offers, offer{choice.Option{ID: e.id + "." + strconv.Itoa(i+1), Description: name + ": " + outline.Clip(label, 60)}, e.node, label})
		}
	}
	if len(offers) < len(labels) {
		offers = append(offers, offer{Option: choice.Option{ID: e.id, Description: name + ": another option"}, node: e.node})
	}
	return offers
}
