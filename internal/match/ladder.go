// Package match decides which element a target means, and whether a condition holds.
//
// It works on snapshots alone, so every surface gets the same answers. [Ask]
// says what to observe, [Find] climbs rungs 1 to 3, [BreakTies] applies the tie
// rules, and [Check] judges conditions.
package match

import (
	"slices"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/ui"
)

// A Use is what a target is wanted for, which decides what can match.
type Use int

// The uses.
const (
	Anything Use = iota
	Clicking
	Filling
	Selecting
	Checking
	Uploading
	Choosing // an entry of an open list
)

// A Spec is a target and what it is for.
type Spec struct {
	Target contract.Target
	Use    Use
	// Strict stops at rung 2.
	Strict bool
	// Pixels looks among the nodes that were seen, as `see` does; Whole takes only a whole text for `within`.
	Pixels, Whole bool
	// Secret says that a secret is to be entered, and Taken lists the fields that steps with other
	// targets have set. Both bind only what was not named exactly.
	Secret bool
	Taken  []ui.ID
	// Hidden looks among the nodes that cannot be seen.
	Hidden bool
	// Reading says that one value is wanted, for which the words may be the caption.
	Reading bool
	// Only, if set, must pass too.
	Only func(*ui.Node) bool
}

// A Match is what the first rung that found anything found, before ties are broken.
type Match struct {
	Nodes []*ui.Node
	Rung  int
	// Plain is set for text that shows no sign of reacting; Part, for only a part of a control's words.
	Plain, Part bool
	// Anchors gives, for a node found within something, the text that placed it.
	Anchors map[*ui.Node]*ui.Node
}

// kindred lists the roles that a caller who cannot see the page may mean by one.
var kindred = map[string][]string{
	"textbox": {"searchbox", "combobox", "spinbutton"}, "searchbox": {"textbox", "combobox"}, "combobox": {"listbox"},
	"table": {"grid", "treegrid"}, "grid": {"table", "treegrid"}, "dialog": {"alertdialog"}, "checkbox": {"switch", "menuitemcheckbox"},
	"switch": {"checkbox"}, "cell": {"gridcell", "rowheader"}, "gridcell": {"cell"}, "menuitem": {"menuitemcheckbox", "menuitemradio"},
}

// Ask adds to a query what is needed to find the target.
func Ask(q *ui.Query, t contract.Target) {
	switch words := wordsIn(t); {
	case words != "":
		q.Names = append(q.Names, words)
		if meansPassword(words) {
			q.Roles = append(q.Roles, "textbox") // one that has no name is known by its type
		}
	case t.Focused:
		q.Focus = true
	case t.ID == "" && t.CSS == "" && t.Role != "" && t.Role != fileRole && t.Role != clickableRole:
		q.Roles = append(append(q.Roles, t.Role), kindred[t.Role]...)
	case t.ID == "" && t.CSS == "":
		q.Controls = true
	}
	q.Pixels = q.Pixels || t.See != ""
	if t.ID != "" {
		q.Keys = append(q.Keys, t.ID)
	}
	if t.CSS != "" {
		q.CSS = append(q.CSS, t.CSS)
	}
	if t.Within != nil {
		Ask(q, *t.Within)
		if words := wordsIn(*t.Within); words != "" {
			q.Texts = append(q.Texts, words)
		}
	}
}

func wordsIn(t contract.Target) string {
	for _, words := range []string{t.Text, t.Name, t.Describe, t.See} {
		if words != "" {
			return words
		}
	}
	return ""
}

// Able reports whether a node can be put to a use.
func Able(n *ui.Node, use Use) bool {
	switch use {
	case Filling:
		return n.Editable() || n.Field == ui.SetField || n.Field == ui.StepField || n.Field == ui.SegmentedField
	case Selecting:
		return isList(n) || n.Field == ui.TextField || n.Field == ui.SegmentedField || n.Reacts || (n.Field == "" && (n.Role == "button" || n.Role == "menuitem"))
	case Checking:
		return n.Field == ui.ToggleField
	case Uploading:
		return n.Field == ui.FileField || n.Reacts || (n.Control && n.Field == "") || (n.Field == ui.PickerField && n.Role == "button")
	case Choosing:
		return !n.Editable() && (n.Control || n.Reacts)
	case Clicking:
		return n.Control || n.Reacts
	}
	return true
}

func isList(n *ui.Node) bool {
	return n.Field == ui.SelectField || n.Field == ui.PickerField || n.Field == ui.GroupField || n.Role == "combobox"
}

// A standing is how directly a node is what was asked for.
type standing int

const (
	unfit   standing = iota
	control          // it can take the operation
	inner            // text inside something that can
	plain            // text that may have a listener somewhere above it
	wrapper          // it holds the one field that can
	opener           // it is no list, but may open one
)

func (s Spec) standing(n *ui.Node) standing {
	t := s.Target
	pointed := s.Use == Anything || s.Use == Clicking || s.Use == Choosing || s.Use == Uploading
	if pointed && (t.Role != "" || t.ID != "" || t.CSS != "" || t.Ref != "") {
		return control
	}
	owner := n.Closest(func(up *ui.Node) bool { return up.Control })
	switch {
	case s.Use == Anything && (n.Control || n.Field != "" || (n.Name != "" && !slices.Contains(namedByContent, n.Role))):
		return control
	case s.Use == Anything:
		return plain
	case n.Fragment && (owner != nil || n.Reacts || s.Use == Choosing):
		return unfit
	case s.Use == Selecting && Able(n, s.Use) && !isList(n) && n.Field == "" && (n.Control || owner == nil):
		return opener
	case Able(n, s.Use) && (n.Control || n.Field != "" || owner == nil):
		return control
	case owner != nil && Able(owner, s.Use) && owner.Field != ui.GroupField && (pointed || s.Use == Checking):
		return inner
	case !pointed && n.Fields <= 1:
		return wrapper
	case pointed && n.Field == "" && n.Frame == "" && n.Closest(isHeading) == nil:
		return plain
	}
	return unfit
}

var namedByContent = []string{"heading", "cell", "gridcell", "row", "columnheader", "rowheader", "tooltip"}

func isHeading(n *ui.Node) bool { return n.Role == "heading" }

// keysHold checks the keys of a map that are not words.
func (s Spec) keysHold(n *ui.Node, refs map[*ui.Node]string) bool {
	t := s.Target
	return (t.Role == "" || t.Role == n.Role || t.Role == RoleOf(n) || (!t.Exact && slices.Contains(kindred[t.Role], n.Role))) &&
		(t.Frame == "" || t.Frame == n.Address) &&
		(t.ID == "" || slices.Contains(n.Keys, t.ID)) &&
		(t.CSS == "" || slices.Contains(n.Selectors, t.CSS)) &&
		(!t.Focused || n.Focused) &&
		(t.Ref == "" || refs[n] == t.Ref) &&
		n.Seen == (t.See != "" || s.Pixels) &&
		(s.Only == nil || s.Only(n))
}

// fit also reports whether the words are only a piece of what the node shows.
func (s Spec) fit(n *ui.Node) (fit Fit, piece bool) {
	words := wordsIn(s.Target)
	if words == "" || (s.Target.Exact && Identical(NameOf(n), words)) {
		return Exact, false
	} else if s.Target.Exact {
		return 0, false
	}
	fit = s.fitOfName(n, n.Name)
	// A part of its label cannot undo what its whole name denies.
	if fit == 0 && denies(n.Name, words) {
		return 0, false
	}
	for _, label := range n.Labels {
		by := s.fitOfName(n, label)
		if by != 0 && better(fit, by) != fit && (label != n.Piece || s.admitsPiece(n)) {
			fit, piece = by, label == n.Piece
		}
	}
	// A list without a name is called by what it shows.
	if s.Use == Selecting && n.Field == ui.SelectField && n.Name == "" && Same(n.Value, words) {
		fit = better(fit, Caption)
	}
	if s.Hidden {
		fit = better(fit, s.fitOfName(n, n.Hints.Words))
	}
	for _, caption := range n.Captions {
		// A sentence over a field that has a name is as likely to be about the field before it.
		if by := s.fitOfName(n, caption); by != 0 && (by <= Caption || n.Name == "" || !IsSentence(caption)) {
			fit = better(fit, max(by, Caption))
		}
	}
	if s.Reading && Captioned(n, s.Target) && Same(n.Detail.Caption, words) {
		fit = better(fit, Caption)
	}
	if fit == 0 && n.Password && n.Title() == "" && meansPassword(words) {
		fit = Words
	}
	if fit > Caption && (s.Strict || s.Target.Text == "") {
		return 0, false
	}
	return fit, piece
}

// fitOfName is how well one of a node's names fits.
func (s Spec) fitOfName(n *ui.Node, name string) Fit {
	words := wordsIn(s.Target)
	if s.takesAsOption(n) {
		return optionFit(name, words)
	}
	fit := fitOf(name, words, s.Use == Checking)
	if fit >= Words && !s.admitsWords(n, name) {
		return 0
	}
	return fit
}

type candidate struct {
	node     *ui.Node
	fit      Fit
	standing standing
	// piece is set when the words are not all that the control shows.
	piece bool
}

// rank orders the ladder: controls on rungs 1 and 2, then text on those rungs, then rung 3.
func (c candidate) rank() int {
	if c.fit <= Caption {
		return int(c.standing)*10 + int(c.fit)
	}
	return 100 + int(c.fit)*10 + int(c.standing)
}

// Find climbs rungs 1 to 3.
func Find(snap *ui.Snapshot, s Spec) Match {
	found := s.candidates(snap)
	var anchors map[*ui.Node]*ui.Node
	if s.Target.Within != nil {
		found, anchors = placed(snap, found, *s.Target.Within)
		found = slices.DeleteFunc(found, func(c candidate) bool {
			return (s.Whole && !WholeText(anchors[c.node], s.Target.Within.Text)) || s.onAnotherLine(c.node, anchors[c.node])
		})
	}
	found = s.preferItem(snap, found)
	slices.SortStableFunc(found, func(a, b candidate) int { return a.rank() - b.rank() })
	// A kindred role only stands in for the one that was asked for.
	if role := s.Target.Role; role != "" && slices.ContainsFunc(found, func(c candidate) bool { return c.node.Role == role && c.rank() == found[0].rank() && !c.node.Behind }) {
		found = slices.DeleteFunc(found, func(c candidate) bool { return c.node.Role != role })
	}
	for end := 0; end < len(found); {
		best := found[end]
		for end < len(found) && found[end].rank() == best.rank() {
			end++
		}
		// Later ranks are reached only when nth asks for more than there were.
		var nodes []*ui.Node
		for _, c := range found[:end] {
			nodes = append(nodes, c.node)
		}
		nodes = s.merge(nodes)
		if nth := s.Target.Nth; nth > len(nodes) {
			if end < len(found) && found[end].standing != best.standing {
				break
			}
			continue
		} else if nth > 0 {
			nodes = nodes[nth-1 : nth]
		}
		return Match{Nodes: nodes, Rung: best.fit.Rung(), Plain: best.standing == plain, Part: best.standing == inner || best.piece, Anchors: anchors}
	}
	return Match{}
}

// Forms lists those that have a control for the target, on any rung.
func Forms(snap *ui.Snapshot, s Spec) (forms []ui.ID) {
	for _, c := range s.candidates(snap) {
		if form := c.node.Form; c.standing != plain && !c.node.Behind && !slices.Contains(forms, form) {
			forms = append(forms, form)
		}
	}
	return forms
}

func (s Spec) candidates(snap *ui.Snapshot) (found []candidate) {
	var refs map[*ui.Node]string
	if s.Target.Ref != "" {
		refs = Refs(snap)
	}
	for _, n := range snap.Nodes {
		// A file field takes its files unseen, when it is singled out by id or selector.
		unseen := s.Use == Uploading && n.Field == ui.FileField && (s.Target.ID != "" || s.Target.CSS != "")
		if (n.Visible() == s.Hidden && !unseen) || !n.Described || !s.keysHold(n, refs) {
			continue
		}
		c := candidate{node: n, standing: s.standing(n)}
		if c.standing == unfit {
			continue
		}
		if c.fit, c.piece = s.fit(n); c.fit != 0 && s.resolve(snap, &c) {
			found = append(found, c)
		}
	}
	return found
}

// resolve moves a candidate from a label, an inner text or a wrapper to the control that it stands for.
func (s Spec) resolve(snap *ui.Snapshot, c *candidate) bool {
	n := c.node
	if label := n.Closest(func(up *ui.Node) bool { return up.Control || up.LabelFor != 0 }); label != nil && !label.Control && wordsIn(s.Target) != "" {
		if field := snap.Node(label.LabelFor); field != nil && field.Visible() && s.Target.Role == "" && s.Target.CSS == "" && s.Target.ID == "" {
			c.node, c.standing = field, inner
			return Able(field, s.Use) && !n.Fragment && c.fit <= Caption && !denies(field.Name, wordsIn(s.Target))
		}
	}
	switch c.standing {
	case inner:
		owner := n.Closest(func(up *ui.Node) bool { return up.Control })
		if s.Use == Checking || s.Use == Choosing {
			c.node = owner
		}
		c.piece = true
		return c.fit <= Caption && !denies(owner.Name, wordsIn(s.Target)) && s.admitsPiece(owner)
	case wrapper:
		inside := slices.DeleteFunc(slices.Clone(snap.Nodes[n.Order+1:n.End]), func(in *ui.Node) bool {
			return !in.Visible() || in.Field == "" || !Able(in, s.Use) || (n.Frame != "" && in.Field != ui.RichField)
		})
		if len(inside) != 1 || (n.Name == "" && n.Frame == "" && wordsIn(s.Target) != "") {
			return false
		}
		c.node = inside[0]
		// A row's text holds its field's hints too, and their words are not its name.
		hinted := slices.Contains(namedByContent, n.Role) && IsSentence(n.Name) && c.node.Title() != ""
		return c.fit <= Caption || (!hinted && !slices.Contains(s.Taken, c.node.ID))
	case plain:
		return c.fit <= Caption || s.Use == Anything || s.Use == Choosing
	}
	return true
}

// merge puts nodes in document order, and makes nested matches of words one.
func (s Spec) merge(nodes []*ui.Node) []*ui.Node {
	slices.SortFunc(nodes, func(a, b *ui.Node) int { return a.Order - b.Order })
	nodes = slices.Compact(nodes)
	if wordsIn(s.Target) == "" || s.Target.Exact {
		return nodes
	}
	var merged []*ui.Node
	for i, n := range nodes {
		holder := len(merged) > 0 && merged[len(merged)-1].Contains(n)
		holds := i+1 < len(nodes) && n.Contains(nodes[i+1])
		// What is read, or chosen from, is the named whole rather than its title.
		whole := (s.Use == Anything && n.Name != "" && !slices.Contains(namedByContent, n.Role) && !holdsControl(n, nodes[i+1:])) ||
			(s.Use == Selecting && n.Field == ui.GroupField)
		if !holder && (!holds || whole) {
			merged = append(merged, n)
		}
	}
	return merged
}

func holdsControl(n *ui.Node, later []*ui.Node) bool {
	for _, in := range later {
		if !n.Contains(in) {
			break
		}
		if in.Field != "" {
			return true
		}
	}
	return false
}
