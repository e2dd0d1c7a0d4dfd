package replay

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/evidence"
	"github.com/errand-gui/errand/internal/lexicon"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/outline"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/strategy"
	"github.com/errand-gui/errand/internal/strategy/goal/turns"
	"github.com/errand-gui/errand/internal/ui"
)

// wanted is one control of one step, and all that is known of it.
type wanted struct {
	*Strategy
	task   *turns.Task
	sought strategy.Sought
	spec   match.Spec
	// control is nil for a step without evidence.
	control *evidence.Control
	// data is set if its name comes from an input, and grave if its step has an effect.
	data, grave bool
	// query is what its evidence is compared with.
	query ui.Query
}

// want returns nil for anything but a listed step's own control.
func (s *Strategy) want(task *turns.Task, sought strategy.Sought) *wanted {
	written := evidence.Targets(&sought.Move.Step)[sought.Slot]
	if !sought.Move.Listed || written == nil || *written == nil {
		return nil
	}
	w := &wanted{Strategy: s, task: task, sought: sought, spec: sought.Spec, data: strings.Contains(wordsOf(**written), "{{"), grave: sought.Move.Step.Effect.BeyondLocal()}
	if step := s.evidenceOf(task, sought.Move.Cursor.Index()); step != nil {
		if w.control = step.Controls[sought.Slot]; !step.Screen.OnDesktop() {
			w.query = evidence.Query()
		}
	}
	w.spec.Whole = w.control != nil && w.control.WholeRow && w.spec.Target.Within != nil && w.spec.Target.Within.Text != ""
	return w
}

func wordsOf(t contract.Target) string { return cmp.Or(t.Text, t.Name, t.See) }

func (w *wanted) words() string { return wordsOf(w.spec.Target) }

// named reports whether a node goes by the very words of the target.
func (w *wanted) named(n *ui.Node) bool {
	same := func(text string) bool { return text != "" && match.Same(text, w.words()) }
	return same(n.Name) || slices.ContainsFunc(n.Labels, same) || slices.ContainsFunc(n.Captions, same)
}

// admits reports whether a node may be the control at all. One with other words
// must be a renaming: not another control, its other state, or another record.
func (w *wanted) admits(n *ui.Node) bool {
	switch {
	case w.words() == "" || w.named(n):
		return true
	case w.data:
		return (n.Role == "option" || n.Layer == 2) && match.HasWords(n.Title(), w.words()) // a suggestion says more than was typed
	case w.control != nil && match.Same(n.Title(), w.control.Name):
		return true
	case w.knows(n.Title()) && n.Field != ui.PickerField, w.contradicts(n.Title()):
		return false
	case w.control != nil && w.control.Href != "" && !n.Seen:
		return w.sameAddress(n)
	}
	return w.spec.Target.Within != nil || !w.oneOfMany(n) || w.sameKey(n)
}

// knows reports whether the recording saw a control of that name, at any time.
func (s *Strategy) knows(name string) bool {
	if s.known == nil && s.file != nil {
		s.known = map[string]bool{}
		for _, step := range append(slices.Clip(s.file.Steps), evidence.Step{Screen: s.file.End}) {
			for _, brief := range step.Screen.Controls {
				s.known[match.Fold(brief.Name)] = true
			}
		}
	}
	return s.known[match.Fold(name)]
}

func (w *wanted) contradicts(name string) bool {
	now, then := lexicon.Read(name), lexicon.Read(w.words())
	graver := slices.ContainsFunc(policy.Signalled(name), func(effect contract.Effect) bool {
		return effect != contract.Submit && !slices.Contains(policy.Signalled(w.words()), effect)
	})
	return now.Opposes(then) || now.Negates(then) || now.Renumbers(then) || now.Outdoes(then) || (graver && w.spec.Use == match.Clicking)
}

// leastList is how many controls of one kind make a list, in which a name is data.
const leastList = 3

// oneOfMany reports whether another name in the node's place would mean another record.
func (w *wanted) oneOfMany(n *ui.Node) bool {
	if n.Field != "" && n.Field != ui.ToggleField {
		return false
	}
	item := n.Closest(func(up *ui.Node) bool {
		return slices.Contains([]string{"row", "listitem", "article", "treeitem", "option", "radio"}, up.Role)
	})
	if c := w.control; c != nil && !n.Seen && (c.Of >= leastList || !match.Same(c.Context, n.Context)) {
		return true
	}
	return item != nil || (n.Seen && !n.Control)
}

// counted is an id that may stand for a position, such as row-2.
var counted = regexp.MustCompile(`\d`)

func (w *wanted) sameKey(n *ui.Node) bool {
	return w.control != nil && slices.ContainsFunc(n.Keys, func(key string) bool {
		return key != "" && !counted.MatchString(key) && slices.Contains(w.control.Keys, key)
	})
}

func (w *wanted) sameAddress(n *ui.Node) bool {
	address, _, _ := strings.Cut(n.Href, "?")
	// The evidence has no query string, which may be what tells two records apart.
	return address != "" && address == w.control.Href && address == n.Href
}

// candidates lists the controls that can take the step, are in its row, and are admitted.
func (w *wanted) candidates(snap *ui.Snapshot) match.Match {
	controls := outline.Controls(snap)
	spec := match.Spec{Target: contract.Target{Within: w.spec.Target.Within}, Use: w.spec.Use, Whole: w.spec.Whole, Pixels: w.spec.Pixels}
	spec.Only = func(n *ui.Node) bool {
		return !n.Behind && (n.Seen || w.named(n) || slices.Contains(controls, n)) && match.Able(n, spec.Use) && w.admits(n)
	}
	return match.Find(snap, spec)
}

// vouched is the control's words as the contract has them, which the loop need not ask about again.
func (w *wanted) vouched() string {
	if w.words() == "" && w.control != nil {
		return w.control.Name
	}
	return w.words()
}
