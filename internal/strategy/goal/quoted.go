package goal

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/lexicon"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/strategy/goal/turns"
	"github.com/errand-gui/errand/internal/ui"
)

// quotation leaves out apostrophes, which stand inside a word or at its end.
var quotation = regexp.MustCompile(`"([^"]+)"|“([^”]+)”|„([^“]+)“|«([^»]+)»|「([^」]+)」|(?:^|\s)['‘]([^'’]+)['’]`)

// quoted lists what the goal puts in quotation marks, other than an input's value. A goal that forbids something may be forbidding just that.
func (p *pursuit) quoted() (phrases []string) {
	goal := p.words(p.step.Arg)
	if lexicon.Read(quotation.ReplaceAllString(goal, " ")).Negates(lexicon.Read("click")) {
		return nil
	}
	for _, groups := range quotation.FindAllStringSubmatch(goal, -1) {
		phrase, value := strings.TrimSpace(strings.Join(groups[1:], "")), false
		for _, input := range p.inputs {
			value = value || match.Same(input.Value, phrase)
		}
		if phrase != "" && !value {
			phrases = append(phrases, phrase)
		}
	}
	return phrases
}

// quotedSoFar counts the quoted phrases that clicks have used up.
func (p *pursuit) quotedSoFar() (count int) {
	for _, turn := range p.task.Turns() {
		if turn.End == turns.Acted {
			count = max(count, turn.Quoted)
		}
	}
	return count
}

// byQuote clicks the control that the next quoted words name, as a step would find it. Of a name that repeats, the phrase beside it gives the row.
// The decision is empty if they name no one control.
func (p *pursuit) byQuote(ctx context.Context, s sheet) (decision, error) {
	all, done := p.quoted(), p.quotedSoFar()
	if done >= len(all) {
		return decision{}, nil
	}
	next := all[done:min(len(all), done+2)]
	v, err := p.task.Screen().Glance(ctx, ui.Query{Names: next, Texts: next})
	if err != nil {
		return decision{}, err
	}
	find := func(target contract.Target) []*ui.Node {
		spec := match.Spec{Target: target, Use: match.Clicking, Strict: true}
		if m := match.Find(v.Snapshot, spec); !m.Plain {
			return match.Untie(m.Nodes, spec, nil)
		}
		return nil
	}
	nodes, used := find(contract.Target{Text: next[0]}), 1
	for i := 0; len(next) == 2 && i < 2 && used == 1; i++ {
		if placed := find(contract.Target{Text: next[i], Within: &contract.Target{Text: next[1-i]}}); len(placed) == 1 && len(find(contract.Target{Text: next[i]})) > 1 {
			nodes, used = placed, 2
		}
	}
	if len(nodes) != 1 {
		return decision{}, nil
	}
	control := nodes[0].Closest(func(up *ui.Node) bool {
		return slices.ContainsFunc(p.page.Controls, func(n *ui.Node) bool { return n.ID == up.ID })
	})
	if control == nil {
		return decision{}, nil
	}
	n := p.page.Node(control.ID)
	// Nothing is sent while inputs are still to be entered.
	if !slices.Contains(p.buttons(), n) || (len(s.open) > 0 && turns.Effect(p.page, contract.Click, n) != "") {
		return decision{}, nil
	}
	d := p.act(contract.Step{Op: contract.Click}, n, "")
	d.quoted = done + used
	d.onward = d.quoted < len(all) || len(s.open) > 0
	return d, nil
}

// passQuoted uses up the quoted words that name a form's own button. If more follow, the goal goes on after it.
func (p *pursuit) passQuoted(d *decision) {
	all, done := p.quoted(), p.quotedSoFar()
	if at := slices.IndexFunc(all[min(done, len(all)):], func(phrase string) bool { return match.Same(d.node.Title(), phrase) }); at >= 0 {
		d.quoted = done + at + 1
		d.onward = d.onward || d.quoted < len(all)
	}
}
