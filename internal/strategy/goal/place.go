package goal

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/lexicon"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/strategy"
	"github.com/errand-gui/errand/internal/ui"
)

// A placing is an input and its field.
type placing struct {
	input strategy.Input
	node  *ui.Node
}

// A pair is an input's name and a field's.
type pair struct{ input, field string }

func truth(text string) (on, known bool) {
	return lexicon.Yes.Is(text), lexicon.Yes.Is(text) || lexicon.No.Is(text)
}

// fits reports whether a field could take an input at all.
func fits(input strategy.Input, n *ui.Node) bool {
	if n.Field == ui.ToggleField {
		_, known := truth(input.Value)
		// "No newsletter" is not ticked for newsletter: true.
		return known && n.Role != "radio" && !lexicon.Read(n.Title()).Negates(lexicon.Read(cmp.Or(input.Purpose, spaced(input.Name))))
	}
	return mayEnter(input, n) && (!repeats(n.Title()) || repeats(spaced(input.Name)+" "+input.Purpose))
}

// repeats reports whether a name is that of a field that asks for the same again.
func repeats(name string) bool {
	return lexicon.Repetition.In(name) && !mentions(name, "code") && !mentions(name, "number")
}

// longer is what people mean by some short names for inputs.
var longer = map[string]string{"name": "full name", "user": "username", "login": "username"}

// wordings lists the ways in which an input may be called on a page.
func wordings(input strategy.Input) []lexicon.Phrase {
	name := spaced(input.Name)
	all := []string{name, input.Purpose, longer[name]}
	if _, known := truth(input.Value); known {
		for _, verb := range []string{"accept ", "agree to ", "agree ", "subscribe to ", "subscribe ", "receive ", "is ", "has "} {
			if rest, found := strings.CutPrefix(name, verb); found {
				all = append(all, rest)
			}
		}
	}
	phrases := make([]lexicon.Phrase, len(all))
	for i, each := range all {
		phrases[i] = lexicon.Read(each)
	}
	return phrases
}

// worded reports whether one of an input's wordings stands in a relation to one of the texts.
func worded(input strategy.Input, relation func(wording, text lexicon.Phrase) bool, texts ...string) bool {
	all := wordings(input)
	return slices.ContainsFunc(texts, func(text string) bool {
		read := lexicon.Read(text)
		return slices.ContainsFunc(all, func(wording lexicon.Phrase) bool { return relation(wording, read) && !wording.Opposes(read) })
	})
}

func keyed(input strategy.Input, n *ui.Node) bool {
	return slices.ContainsFunc(n.Keys, func(key string) bool { return spaced(key) == spaced(input.Name) })
}

// answers reports whether a radio button or a checkbox is called by an input's value.
func answers(input strategy.Input, n *ui.Node) bool {
	on, known := truth(input.Value)
	said, saysSo := truth(n.Title())
	if known {
		return n.Role == "radio" && saysSo && on == said
	}
	return n.Field == ui.ToggleField && input.Value != "" && match.Same(n.Title(), input.Value)
}

// rulesOfPlace are the ways to tell an input's field, the surest first.
var rulesOfPlace = []func(strategy.Input, *ui.Node) bool{
	func(in strategy.Input, n *ui.Node) bool { return fits(in, n) && callsIt(in, n) },
	func(in strategy.Input, n *ui.Node) bool {
		return fits(in, n) && worded(in, lexicon.Phrase.Means, namesOf(n)...)
	},
	func(in strategy.Input, n *ui.Node) bool {
		_, known := truth(in.Value)
		begins := !known && n.Role == "radio" && mentions(n.Title(), in.Value) && strings.HasPrefix(match.Fold(n.Title()), match.Fold(in.Value)) // "Express (next day)"
		return (answers(in, n) || begins) && (keyed(in, n) || worded(in, lexicon.Phrase.Within, n.Context))
	},
	func(in strategy.Input, n *ui.Node) bool {
		return fits(in, n) && worded(in, lexicon.Phrase.Within, namesOf(n)...)
	},
	func(in strategy.Input, n *ui.Node) bool { return fits(in, n) && keyed(in, n) },
	func(in strategy.Input, n *ui.Node) bool {
		_, known := truth(in.Value) // "Yes" could answer any question
		return !known && answers(in, n)
	},
}

// place gives inputs their fields, in page order. A rule is tried for all inputs before a looser one, which so cannot take another's field.
func place(open []strategy.Input, free []*ui.Node) (placed []placing) {
	for _, rule := range rulesOfPlace {
		for _, input := range open {
			nodes := only(free, func(n *ui.Node) bool { return rule(input, n) })
			if len(nodes) == 1 && len(only(open, func(other strategy.Input) bool { return rule(other, nodes[0]) })) == 1 {
				placed = append(placed, placing{input, nodes[0]})
				open = only(open, func(other strategy.Input) bool { return other.Name != input.Name })
				free = only(free, func(n *ui.Node) bool { return !nodes[0].Contains(n) && !n.Contains(nodes[0]) })
			}
		}
	}
	slices.SortFunc(placed, func(a, b placing) int { return a.node.Order - b.node.Order })
	return placed
}

// inBestForm places the inputs in the form that takes most of them. Of equal forms, it takes the one whose button the goal names.
func (p *pursuit) inBestForm(s *sheet) ([]placing, error) {
	var best [][]placing
	seen := map[ui.ID]bool{}
	for _, n := range s.free {
		if seen[n.Form] {
			continue
		}
		seen[n.Form] = true
		switch placed := place(s.open, inForm(s.free, n.Form)); {
		case len(placed) == 0:
		case len(best) == 0 || len(placed) > len(best[0]):
			best = [][]placing{placed}
		case len(placed) == len(best[0]):
			best = append(best, placed)
		}
	}
	if len(best) > 1 {
		if best = only(best, func(placed []placing) bool { return p.named(p.buttonsOf(placed)) != nil }); len(best) != 1 {
			return nil, abstain("several forms take these inputs (name the right one's button in the goal)")
		}
	}
	return slices.Concat(best...), nil
}

// fill decides on the next input to enter. The decision is empty if none has a field on this page.
func (p *pursuit) fill(ctx context.Context, s *sheet) (decision, error) {
	placed, err := p.inBestForm(s)
	if err != nil {
		return decision{}, err
	}
	if len(placed) > 0 {
		return p.set(placed[0].input, placed[0].node), nil
	}
	for _, input := range s.open {
		n, err := p.byMeaning(ctx, input, s)
		if err != nil {
			return decision{}, err
		}
		if n != nil {
			return p.set(input, n), nil
		}
	}
	for _, first := range s.filled {
		at := slices.IndexFunc(s.free, func(n *ui.Node) bool { return n.Order > first.node.Order })
		if at < 0 {
			continue
		}
		n := s.free[at]
		same := (n.Password && first.node.Password) || hintsAt(first.input, n) || mentions(spaced(n.Title()), spaced(first.node.Title()))
		between := slices.ContainsFunc(s.filled, func(other placing) bool { return first.node.Order < other.node.Order && other.node.Order < n.Order })
		if n.Field == ui.TextField && n.Value == "" && repeats(n.Title()) && same && !between && mayEnter(first.input, n) {
			return p.set(first.input, n), nil
		}
	}
	return decision{}, nil
}

// byMeaning asks the vocabulary and the local model for an input's field.
func (p *pursuit) byMeaning(ctx context.Context, input strategy.Input, s *sheet) (*ui.Node, error) {
	free := only(s.free, func(n *ui.Node) bool { return fits(input, n) && n.Title() != "" && n.Field != ui.FileField })
	// Where its name is on the page and the rules declined, that is a tie, which meaning may not break.
	if slices.ContainsFunc(free, func(n *ui.Node) bool { return hintsAt(input, n) || worded(input, lexicon.Phrase.Within, namesOf(n)...) }) ||
		!slices.ContainsFunc(free, func(n *ui.Node) bool { return !p.compared[pair{input.Name, n.Title()}] }) {
		return nil, nil
	}
	wanted := cmp.Or(input.Purpose, spaced(input.Name))
	spec := match.Spec{Use: match.Filling, Secret: input.Secret}
	for _, each := range s.filled {
		spec.Taken = append(spec.Taken, each.node.ID)
	}
	n, err := p.task.Pick(ctx, strategy.Choice{Op: "set", Words: wanted, Among: free, Spec: spec, Backed: spec.Backed(p.page.Snapshot, free, wanted, input.Value)})
	if n == nil && err == nil {
		if p.compared == nil {
			p.compared = map[pair]bool{}
		}
		for _, field := range free {
			p.compared[pair{input.Name, field.Title()}] = true
		}
	}
	return n, err
}

// set is the decision that gives an input to a field, in the way that its kind takes.
func (p *pursuit) set(input strategy.Input, n *ui.Node) decision {
	switch {
	case n.Field == ui.ToggleField:
		op := contract.Uncheck
		if on, _ := truth(input.Value); on || n.Role == "radio" || answers(input, n) {
			op = contract.Check
		}
		d := p.act(contract.Step{Op: op}, n, "for input "+input.Name)
		d.input = input.Name
		return d
	case n.Field == ui.FileField:
		return p.enter(contract.Upload, n, input)
	case match.Able(n, match.Filling) && (n.Role != "combobox" || strategy.Hinted(n)):
		return p.enter(contract.Fill, n, input)
	}
	return p.enter(contract.Select, n, input)
}
