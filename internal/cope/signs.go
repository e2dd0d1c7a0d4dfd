package cope

import (
	"regexp"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/lexicon"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/outline"
	"github.com/errand-gui/errand/internal/ui"
)

// A Run is the steps that fill one form and send it, with their inputs substituted.
type Run struct {
	Steps []contract.Step
	// At is the index of the one under way.
	At int
}

// Ask adds what is needed to place the run.
func (r Run) Ask(q *ui.Query) {
	for _, step := range r.Steps {
		match.Ask(q, *step.Target)
	}
}

func matches(snap *ui.Snapshot, step contract.Step, test func(*ui.Node) bool) []*ui.Node {
	return match.Find(snap, match.Spec{Target: *step.Target, Use: match.UseOf(step.Op), Only: test}).Nodes
}

// Form returns the one form that has controls for more of the run's steps than any other, or zero.
func (r Run) Form(snap *ui.Snapshot) (best ui.ID) {
	counts := map[ui.ID]int{}
	for _, step := range r.Steps {
		for _, form := range match.Forms(snap, match.Spec{Target: *step.Target, Use: match.UseOf(step.Op)}) {
			counts[form]++
		}
	}
	most := 0
	for form, count := range counts {
		if count > most {
			best, most = form, count
		} else if count == most {
			best = 0
		}
	}
	return best
}

// A leftover is a step whose words name no field, and the fields that no step has.
type leftover struct {
	Run
	snap   *ui.Snapshot
	words  string
	fields []*ui.Node
	// begun is set if those fields are all of the run's own form.
	begun bool
}

// BySign returns the one field that no other step of the run names, and for which something other than its name speaks. The text completes "by…".
func BySign(snap *ui.Snapshot, spec match.Spec, run Run) (*ui.Node, string) {
	l := leftover{Run: run, snap: snap, words: Words(spec.Target)}
	var claimed []*ui.Node
	for i, step := range run.Steps {
		if i != run.At && step.Op.SetsField() {
			claimed = append(claimed, matches(snap, step, nil)...)
		}
	}
	open := spec
	open.Target.Text, open.Target.Name, open.Target.Nth = "", "", 0
	open.Only = func(n *ui.Node) bool {
		return n.Field != "" && usable(n) && !slices.Contains(claimed, n) && (spec.Only == nil || spec.Only(n))
	}
	l.fields = only(match.Find(snap, open).Nodes, func(n *ui.Node) bool { return !slices.Contains(spec.Taken, n.ID) })
	if form := run.Form(snap); form != 0 && len(run.Steps) > 1 {
		l.fields, l.begun = only(l.fields, func(n *ui.Node) bool { return n.Form == form }), true
	}
	if n := l.password(); n != nil {
		return n, "its type"
	}
	for _, sign := range []struct {
		how   string
		holds func(*ui.Node) bool
	}{
		{"its words", l.hasWords}, {"its type", l.hasType}, {"its name in the markup", l.hasKey}, {"the button beside it", l.hasButton}, {"the key beside it", l.hasKeyBox},
		{"its options", l.hasOption}, {"being the only search box", l.searches}, {"being the only file input", l.takesFile},
		{"its words and its name in the markup", l.sharesWords}, {"the words before it", l.hasIntroduction}, {"being the only editor", l.isMainEditor},
	} {
		if fitting := only(l.fields, sign.holds); len(fitting) > 0 {
			if n := sole(fitting); n != nil && !n.Password && spec.Admits(n, l.words) {
				return n, sign.how
			}
			return nil, ""
		}
	}
	return nil, ""
}

// password takes the password boxes in order, if there are just as many left as steps that ask for one.
func (l leftover) password() *ui.Node {
	asks := func(step contract.Step) bool {
		words := Words(*step.Target)
		return match.UseOf(step.Op) == match.Filling && lexicon.Password.In(words) && len(matches(l.snap, step, nil)) == 0
	}
	boxes, steps := only(l.fields, func(n *ui.Node) bool { return n.Password }), l.Steps[l.At:]
	if !asks(steps[0]) || len(boxes) != len(slices.DeleteFunc(slices.Clone(steps), func(step contract.Step) bool { return !asks(step) })) {
		return nil
	}
	return boxes[0]
}

func (l leftover) hasWords(n *ui.Node) bool {
	return slices.ContainsFunc(append([]string{n.Title()}, n.Labels...), func(label string) bool { return HasAllWords(label, l.words) })
}

// HasAllWords reports whether a field's name has all of several words, in any order.
func HasAllWords(name, wanted string) bool {
	words := lexicon.Split(wanted)
	return len(words) > 1 && !lexicon.Read(name).Negates(lexicon.Read(wanted)) && !slices.ContainsFunc(words, func(word lexicon.Word) bool {
		_, has := lexicon.Find(lexicon.Split(name), []lexicon.Word{word}, true)
		return !has
	})
}

func (l leftover) means(text string) bool {
	return lexicon.Read(text).Means(lexicon.Read(l.words).WithoutKind()) || strings.ReplaceAll(match.Fold(l.words), " ", "") == strings.ReplaceAll(text, " ", "")
}

func (l leftover) hasType(n *ui.Node) bool {
	return n.Type != "" && l.means(strings.ReplaceAll(n.Type, "-", " "))
}

var (
	humps    = regexp.MustCompile(`([a-z])([A-Z])`)
	keyParts = regexp.MustCompile(`[a-z]+`)
	// markup is what a field's id or name has besides its meaning.
	markup = []string{"input", "field", "text", "txt", "box", "form", "id", "select", "ctl", "data", "edit"}
)

func keyWords(key string) []string {
	return slices.DeleteFunc(keyParts.FindAllString(strings.ToLower(humps.ReplaceAllString(key, "$1 $2")), -1), func(word string) bool { return slices.Contains(markup, word) })
}

// hasKey goes by a field's id or name. For one without a label the key's end is enough. For one with a label,
// which the step did not use, all of the key must agree, and no other field's may be about the same.
func (l leftover) hasKey(n *ui.Node) bool {
	akin := func(other *ui.Node) bool {
		return other != n && slices.ContainsFunc(keyWords(strings.Join(other.Keys, " ")), func(word string) bool { return lexicon.Has(l.words, word) })
	}
	return slices.ContainsFunc(n.Keys, func(key string) bool {
		words := keyWords(key)
		if n.Name == "" {
			return l.means(strings.Join(words, " ")) || l.means(strings.Join(words[max(0, len(words)-len(lexicon.Split(l.words))):], " "))
		}
		return l.means(strings.Join(words, " ")) && !slices.ContainsFunc(l.fields, akin) && !l.labelsGainsay(n)
	})
}

// labelsGainsay reports whether what the page shows speaks against a field's markup: another field's label
// is part of the step's words, as User is of Username, or its own label means what another step asks for.
func (l leftover) labelsGainsay(n *ui.Node) bool {
	closer := func(other *ui.Node) bool {
		label := lexicon.Split(other.Title())
		return other != n && len(label) == 1 && len(label[0].Text) >= shortestStem && strings.Contains(match.Fold(l.words), label[0].Text)
	}
	wants := func(step contract.Step) bool {
		words := Words(*step.Target)
		return step.Op.SetsField() && words != l.words && lexicon.Read(n.Title()).Means(lexicon.Read(words))
	}
	return slices.ContainsFunc(l.fields, closer) || slices.ContainsFunc(l.Steps, wants)
}

// shortestStem is how many letters a label needs for its being part of a word to be no accident.
const shortestStem = 4

func (l leftover) hasButton(n *ui.Node) bool {
	return n.Editable() && n.Name == "" && match.Same(n.Hints.Beside, l.words)
}

// hasKeyBox is for rows of a key and a value: the box after the one that holds the words, or the last of them.
func (l leftover) hasKeyBox(n *ui.Node) bool {
	words := lexicon.Split(l.words)
	return n.Editable() && n.Name == "" && n.Typed && n.Value != n.Context &&
		(match.Same(n.Context, l.words) || (len(words) == 2 && words[1].Joint == "." && match.Same(n.Context, words[1].Text)))
}

// hasOption is for a list that offers the step's value, and either shows the step's words as its choice or is the only such in the run's form.
func (l leftover) hasOption(n *ui.Node) bool {
	values := l.Steps[l.At].Values
	offers := len(values) == 1 && slices.ContainsFunc(n.Options, func(o ui.Option) bool { return match.Same(o.Label, values[0]) })
	return offers && (match.Same(n.Value, l.words) || (l.begun && telling(values[0])))
}

// telling reports whether a value is one that a list about something else would hardly offer.
func telling(value string) bool {
	return !lexicon.HasDigit(value) && !lexicon.Only(value, lexicon.Yes, lexicon.No, lexicon.AnyAnswer)
}

// OnlyList is hasOption for a list that draws its options only once it is open. It returns the one list of the run's form,
// if no step names it and it takes no text, so that the step can only choose its value there, or stop.
func OnlyList(snap *ui.Snapshot, spec match.Spec, run Run) *ui.Node {
	if len(run.Steps) < 2 {
		return nil
	}
	step, form := run.Steps[run.At], run.Form(snap)
	if step.Op != contract.Select || len(step.Values) != 1 || !telling(step.Values[0]) || form == 0 {
		return nil
	}
	n := sole(only(snap.Nodes, func(n *ui.Node) bool {
		return n.Form == form && n.Visible() && slices.Contains([]ui.FieldKind{ui.PickerField, ui.SelectField, ui.GroupField}, n.Field)
	}))
	names := func(step contract.Step) bool { return slices.Contains(matches(snap, step, nil), n) }
	if n == nil || n.Field != ui.PickerField || n.Role != "combobox" || n.Editable() || n.Multiple || !usable(n) || slices.ContainsFunc(run.Steps, names) ||
		slices.Contains(spec.Taken, n.ID) || (spec.Only != nil && !spec.Only(n)) || spec.Target.Within != nil || spec.Target.Nth > 0 || !spec.Admits(n, Words(spec.Target)) {
		return nil
	}
	return n
}

// takesFile is for words, or an input, that do not say which file is meant.
func (l leftover) takesFile(n *ui.Node) bool {
	return n.Field == ui.FileField && (n.Title() == "" || lexicon.Only(l.words, lexicon.AnyFile, lexicon.ControlKind) || lexicon.Only(n.Title(), lexicon.AnyFile))
}

// searches is for words such as "Search runs", and the search box of the page's own content.
func (l leftover) searches(n *ui.Node) bool {
	box := n.Role == "searchbox" || under(n, "search") != nil || lexicon.Searching.Begins(n.Hints.Beside) || lexicon.Searching.Begins(n.Title()) ||
		slices.ContainsFunc(n.Keys, func(key string) bool { return slices.ContainsFunc(keyWords(key), lexicon.Searching.Is) })
	// One that says what it searches, and says something else, is another.
	other := lexicon.Searching.Begins(n.Title()) && len(lexicon.Split(l.words)) > 1 && !lexicon.Only(n.Title(), lexicon.Searching, lexicon.ControlKind)
	return n.Editable() && lexicon.Searching.Begins(l.words) && box && !other && (lexicon.Searching.Is(l.words) || under(n, "banner", "navigation") == nil)
}

// roomy reports whether a field takes more than a line of text.
func roomy(n *ui.Node) bool {
	return n.Editable() && !n.OneLine && !n.ReadOnly && usable(n) && n.Role != "combobox"
}

// hasIntroduction is for a nameless text area, when the first sentence of its row or section has the words.
func (l leftover) hasIntroduction(n *ui.Node) bool {
	first, _, _ := strings.Cut(n.Context, ". ")
	return roomy(n) && n.Title() == "" && !n.Typed && match.IsSentence(first) && lexicon.Has(first, l.words) && !lexicon.Read(first).Negates(lexicon.Read(l.words))
}

// sharesWords is for words of which a field's name has some, and its name in the markup is the rest: Add participant, and name.
func (l leftover) sharesWords(n *ui.Node) bool {
	return n.Title() != "" && slices.ContainsFunc(n.Keys, func(key string) bool {
		rest := strings.Join(keyWords(key), " ")
		return rest != "" && lexicon.Has(l.words, rest) && !HasAllWords(rest, l.words) && HasAllWords(n.Title()+" "+rest, l.words)
	})
}

// isMainEditor is for words such as "Content", and the one text area or editor in reach, if nothing calls it something else.
func (l leftover) isMainEditor(n *ui.Node) bool {
	generic := func(text string) bool {
		return lexicon.Only(text, lexicon.Content, lexicon.Editing, lexicon.ControlKind)
	}
	if !lexicon.Content.In(l.words) || !generic(l.words) || !roomy(n) {
		return false
	}
	unnamed := generic(n.Title()) || (match.IsSentence(n.Title()) && (n.Name == "" || lexicon.Content.In(n.Name)))
	said := n.Title() + " " + strings.Join(keyWords(strings.Join(n.Keys, " ")), " ")
	return unnamed && !lexicon.Remark.In(said) && !slices.ContainsFunc(l.fields, func(other *ui.Node) bool {
		return other != n && roomy(other) && (other.Name == "" || area(other) >= area(n))
	})
}

func area(n *ui.Node) float64 { return n.Box[2] * n.Box[3] }

// ByIcon returns the one nameless control that depicts a target's words.
func ByIcon(snap *ui.Snapshot, spec match.Spec) *ui.Node {
	words, controls := Words(spec.Target), outline.Controls(snap)
	depicts := func(n *ui.Node) bool {
		if MeansMenu(words) && spec.Target.Within != nil {
			return opensMenu(n)
		}
		// One record's icon is not the page's, but to open the wrong menu does no harm.
		placed := spec.Target.Within != nil || !inItem(n) || (MeansMenu(words) && !inRow(n))
		return n.Icon != "" && placed && lexicon.Read(n.Icon).Means(lexicon.Read(words).WithoutKind())
	}
	open := match.Spec{Target: contract.Target{Role: spec.Target.Role, Within: spec.Target.Within}, Use: spec.Use, Only: func(n *ui.Node) bool {
		return usable(n) && slices.Contains(controls, n) && depicts(n) && (spec.Only == nil || spec.Only(n))
	}}
	return sole(match.Find(snap, open).Nodes)
}
