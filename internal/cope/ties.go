package cope

import (
	"slices"

	"github.com/errand-gui/errand/internal/lexicon"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/ui"
)

// A Tie is the rivals for one target that the ladder's own rules could not tell apart, in document order.
type Tie struct {
	Rivals []*ui.Node
	// Words are the target's, and Goal the task's.
	Words, Goal string
	Use         match.Use
	// Filled is the field that was set last, or nil.
	Filled *ui.Node
}

// Untie returns the rival that a person would take without asking, and why, or nil.
func Untie(snap *ui.Snapshot, t Tie) (*ui.Node, string) {
	if t.Use == match.Anything {
		return t.tableOfData(), "the others only lay out a page"
	}
	// Between deleting one record and whatever the page's own Delete does, looks decide nothing.
	grave := len(policy.Signalled(t.Words)) > 0 && slices.ContainsFunc(t.Rivals, inItem)
	for _, rule := range []struct {
		why   string
		keeps func(*ui.Node) bool
	}{
		{"it is in front", func(n *ui.Node) bool { return !t.coveredByRival(snap, n) }},
		{"it shows those words", func(n *ui.Node) bool { return !grave && !n.Hints.Wordless && (!inItem(n) || !t.inRows()) }},
		{"it is a real control", func(n *ui.Node) bool {
			return !grave && n.Closest(isControl) != nil && (!inRow(n) || !t.inRows())
		}},
		{"the other is only a breadcrumb", func(n *ui.Node) bool { return !lexicon.Has(n.Context, "breadcrumb") }},
		{"the other only ticks its row", func(n *ui.Node) bool { return !t.ticksLinkedRow(n) }},
		{"its row says just that", func(n *ui.Node) bool { return n.Field == ui.ToggleField && t.rowIs(n) }},
	} {
		if kept := only(t.Rivals, rule.keeps); len(kept) == 1 {
			return kept[0], rule.why
		} else if len(kept) > 0 {
			t.Rivals = kept
		}
	}
	if t.twins(snap) {
		return t.nextAfterFilled(), "its twins do the same"
	}
	if n := t.firstBlank(); n != nil {
		return n, "it is in the first blank row"
	}
	return t.linkOfGoal(), "the goal names its section"
}

// tableOfData is the one table with column headers among some that have none, and hold a form's fields.
func (t Tie) tableOfData() *ui.Node {
	n := sole(only(t.Rivals, func(n *ui.Node) bool { return n.Hints.Headed }))
	if n == nil || !all(t.Rivals, func(other *ui.Node) bool { return other == n || (other.Role == "table" && other.Fields > 0) }) {
		return nil
	}
	return n
}

func isControl(n *ui.Node) bool { return n.Control }

// inRows reports whether the rivals belong to different records, between which nothing about a control's looks can decide.
func (t Tie) inRows() bool { return len(only(t.Rivals, inItem)) > 1 }

func (t Tie) coveredByRival(snap *ui.Snapshot, n *ui.Node) bool {
	cover := snap.Node(n.Hints.Cover)
	return cover != nil && slices.ContainsFunc(t.Rivals, cover.Contains)
}

// ticksLinkedRow is for a click on a record's name, which means its link, and not the checkbox that is called after it.
func (t Tie) ticksLinkedRow(n *ui.Node) bool {
	return t.Use == match.Clicking && n.Field == ui.ToggleField && (inItem(n) || under(n, "listitem") != nil) &&
		slices.ContainsFunc(t.Rivals, func(other *ui.Node) bool { return other.Href != "" })
}

func (t Tie) rowIs(n *ui.Node) bool {
	return match.Same(n.Context, t.Words) || slices.ContainsFunc(n.Captions, func(caption string) bool { return match.Same(caption, t.Words) })
}

// twins reports whether the rivals are one control of one form, repeated above and below its table.
func (t Tie) twins(snap *ui.Snapshot) bool {
	first, last := t.Rivals[0], t.Rivals[len(t.Rivals)-1]
	alike := all(t.Rivals, func(n *ui.Node) bool {
		return n.Form != 0 && n.Form == first.Form && under(n, "row", "listitem", "article") == nil && n.Context == first.Context && n.Role == first.Role && n.Title() == first.Title() && slices.Equal(labels(n), labels(first))
	})
	table := slices.ContainsFunc(snap.Nodes[first.End:max(first.End, last.Order)], func(n *ui.Node) bool {
		return (n.Role == "table" || n.Role == "grid") && n.Visible() && !n.Contains(last)
	})
	// Two buttons that send the same form with the same value are one, wherever they stand.
	sameSending := all(t.Rivals, func(n *ui.Node) bool { return n.Submits && n.Hints.Sends == first.Hints.Sends && !inItem(n) })
	return alike && (sameSending || (table && len(t.Rivals) == 2 && (first.Field == "" || first.Field == ui.SelectField)))
}

func labels(n *ui.Node) (all []string) {
	for _, option := range n.Options {
		all = append(all, option.Label)
	}
	return all
}

// nextAfterFilled is the twin that goes with the field that was set last.
func (t Tie) nextAfterFilled() *ui.Node {
	if at := slices.IndexFunc(t.Rivals, func(n *ui.Node) bool { return t.Filled != nil && n.Field == "" && n.Order > t.Filled.Order }); at >= 0 {
		return t.Rivals[at]
	}
	return t.Rivals[0]
}

// firstBlank is for the same field in rows that are there to be filled: the row that is being filled, or else the first that says nothing.
func (t Tie) firstBlank() *ui.Node {
	rowOf := func(n *ui.Node) *ui.Node {
		return n.Closest(func(up *ui.Node) bool { return len(only(t.Rivals, up.Parent.Contains)) > 1 })
	}
	built := func(n *ui.Node) bool {
		return n.Editable() && n.Form == t.Rivals[0].Form && rowOf(n).Repeats && rowOf(n).Shape == rowOf(t.Rivals[0]).Shape
	}
	blank := only(t.Rivals, func(n *ui.Node) bool { return n.Value == "" })
	if len(blank) == 0 || !all(t.Rivals, built) {
		return nil
	}
	if n := sole(only(blank, func(n *ui.Node) bool { return t.Filled != nil && rowOf(n).Contains(t.Filled) })); n != nil {
		return n
	}
	// Rows that differ in their words are records, or sections such as two addresses.
	if len(blank) > 1 && all(blank, func(n *ui.Node) bool { return !n.Typed && n.Context == blank[0].Context }) {
		return blank[0]
	}
	return nil
}

// linkOfGoal is for harmless links of one name under different headings, of which the goal names one.
func (t Tie) linkOfGoal() *ui.Node {
	if !all(t.Rivals, func(n *ui.Node) bool { return n.Href != "" && n.Context != "" && len(policy.EffectsOf(n)) == 0 }) || len(t.Rivals) > 3 {
		return nil
	}
	goal := lexicon.Split(t.Goal)
	return sole(only(t.Rivals, func(n *ui.Node) bool {
		_, named := lexicon.Find(goal, lexicon.Split(n.Context), true)
		return named
	}))
}
