package record

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/lexicon"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/ui"
)

const longestName = 80

// A naming is the search for the words that single one control out.
type naming struct {
	*draftContract
	snap *ui.Snapshot
	node *ui.Node
	use  match.Use
	g    ui.Gesture
}

// name returns the most readable target that finds the node alone, or nil.
// Row is the record that the target names, if any, and whole is set if its `within` is the whole of a text.
func (r *draftContract) name(snap *ui.Snapshot, n *ui.Node, use match.Use, g ui.Gesture) (target *contract.Target, row string, whole bool) {
	m := naming{r, snap, n, use, g}
	for _, t := range m.proposals() {
		if found := m.find(t); m.alone(found) {
			return &t, m.recordIn(t), t.Within != nil && match.WholeText(found.Anchors[found.Nodes[0]], r.literal(t.Within.Text))
		}
	}
	// Only now by position.
	t := contract.Target{Role: n.Role}
	if names := m.names(); len(names) > 0 {
		t = m.called(names[0], n.Control)
	} else if !n.Control || n.Seen {
		return nil, "", false
	}
	if t.Nth = slices.IndexFunc(m.find(t).Nodes, m.is) + 1; t.Nth == 0 {
		return nil, "", false
	}
	return &t, "", false
}

// recordIn returns the text by which a target names a row or a card among its like, or "". A line of a form is none.
func (m naming) recordIn(t contract.Target) string {
	n := m.node
	if t.Within == nil {
		if name := cmp.Or(t.Text, t.Name); n.Role == "link" && m.g.Leads && n.Closest(isRecord) != nil && name == literal(n.Title()) {
			return n.Title()
		}
		if text := m.rowIn(t.Name); t.Name != "" && strings.Contains(t.Name, literal(text)) {
			return text
		}
		return ""
	}
	at := slices.IndexFunc(m.g.Row, func(text string) bool { return literal(text) == t.Within.Text })
	if t.Within = nil; at < 0 || (n.Field != "" && t.Name != "" && m.alone(m.find(t))) {
		return ""
	}
	return m.g.Row[at]
}

// rowIn returns the text of the node's row that a name repeats, as "Select Ann Lee" does, or "".
func (m naming) rowIn(name string) string {
	if m.node.Seen || (m.node.Field != "" && m.node.Field != ui.ToggleField) || !m.node.Control {
		return ""
	}
	for _, text := range m.rowTexts() {
		if m.weakness(text) < 2 && match.HasWords(name, text) && !match.Same(name, text) {
			return text
		}
	}
	return ""
}

// marksRow reports whether the node is the checkbox by which a row is selected. It has no words of its own.
func (m naming) marksRow() bool {
	n := m.node
	if n.Field != ui.ToggleField || n.Seen || len(m.g.Row) == 0 {
		return false
	}
	return m.rowIn(n.Name) != "" || (n.Name == "" && len(m.g.Row) > 1 && (n.Closest(isRecord) != nil || !strings.ContainsFunc(n.Title(), unicode.IsLetter)))
}

func (m naming) find(t contract.Target) match.Match {
	step, _ := contract.Step{Target: &t}.Expand(m.lookup) // it names only inputs that exist
	if step.Target == nil {
		return match.Match{}
	}
	return match.Find(m.snap, match.Spec{Target: *step.Target, Use: m.use})
}

func (m naming) is(n *ui.Node) bool {
	return n == m.node || m.node.Contains(n) || (n.Contains(m.node) && n.Size == m.node.Size) || (n.Href != "" && n.Href == m.node.Href)
}

func (m naming) alone(found match.Match) bool {
	nodes := match.BreakTies(found.Nodes, m.use, nil)
	return len(nodes) == 1 && m.is(nodes[0])
}

func (m naming) called(name string, withRole bool) contract.Target {
	switch {
	case m.node.Seen:
		return contract.Target{See: name}
	case withRole:
		return contract.Target{Role: m.node.Role, Name: name}
	}
	return contract.Target{Name: name}
}

// generated is an id that a program made up, and will make up otherwise next time.
var generated = regexp.MustCompile(`\d|^[:_«]|^(radix|headlessui|mui|react|ember|ng|mat|cdk)[-_:]`)

func (m naming) proposals() (targets []contract.Target) {
	var bare, placed, unnamed, rowNamed, passing []contract.Target
	anchors := m.anchors()
	names := m.names()
	for _, name := range names {
		if m.rowIn(name) != "" {
			rowNamed = append(rowNamed, m.called(name, false))
			continue
		} else if words := counter.ReplaceAllString(name, ""); (counted.MatchString(name) || words != name && slices.Contains(names, words)) && !m.inRecord() {
			passing = append(passing, m.called(name, false), m.called(name, m.node.Control))
			continue
		}
		if m.node.Seen {
			bare = append(bare, m.called(name, false))
		} else {
			bare = append(bare, contract.Target{Text: name})
		}
		if m.node.Control && !m.node.Seen {
			bare = append(bare, m.called(name, true))
		}
		for _, anchor := range anchors {
			for _, withRole := range []bool{false, m.node.Control} {
				t := m.called(name, withRole)
				t.Within = &anchor
				placed = append(placed, t)
			}
		}
	}
	if m.node.Control && !m.node.Seen {
		for _, anchor := range anchors {
			unnamed = append(unnamed, contract.Target{Role: m.node.Role, Within: &anchor})
		}
	}
	var keyed []contract.Target
	for _, key := range m.node.Keys {
		keyed = append(keyed, contract.Target{ID: literal(key)})
	}
	steady := slices.DeleteFunc(slices.Clone(keyed), func(t contract.Target) bool { return generated.MatchString(t.ID) })
	if m.node.Field == ui.FileField {
		steady = append(steady, contract.Target{Role: "file"})
	}
	switch {
	case m.marksRow():
		return slices.Concat(unnamed, rowNamed, placed, bare, keyed)
	case m.inRecord(): // the only Delete today may be another row's tomorrow
		return slices.Concat(rowNamed, placed, unnamed, bare, keyed)
	}
	return slices.Concat(bare, rowNamed, placed, steady, passing, unnamed, keyed)
}

// counted is a name that tells how many there are just now, as "Selected (0)" does.
var counted = regexp.MustCompile(`\(\d+\)`)

// inRecord reports whether the node acts on the row or card that it stands in.
func (m naming) inRecord() bool {
	n := m.node
	item := n.Parent.Closest(func(up *ui.Node) bool { return up.Role == "row" || up.Role == "listitem" || up.Role == "article" })
	labelled := n.Field != "" && len(m.g.Row) > 0 && match.Same(m.g.Row[0], n.Title())
	return item != nil && item.Size > n.Size && len(m.g.Row) > 0 && !m.g.Leads && !labelled && n.Layer < 2 && (n.Control || n.Reacts)
}

var counter = regexp.MustCompile(`\s*\(?\d+\)?$`)

// names lists what the node may be called, as templates, the likeliest to last first.
func (m naming) names() (names []string) {
	n := m.node
	own := slices.Concat([]string{n.Title(), n.Name}, n.Labels, n.Captions)
	if n.Field == ui.PickerField || n.Seen && n.Field != "" {
		own = slices.Concat(n.Captions, own) // its own words are what it holds
	}
	for _, name := range own {
		if name == "" || len(name) > longestName || m.private(name) {
			continue
		}
		// A count is dropped only where the page itself sets the words apart from it.
		if words := counter.ReplaceAllString(name, ""); words != name && words != "" && n.Closest(isRecord) == nil {
			if slices.ContainsFunc(append([]string{n.Name}, n.Labels...), func(own string) bool { return match.Same(own, words) }) || m.alone(m.find(contract.Target{Name: literal(words)})) {
				names = append(names, literal(words))
			}
		}
		suggested := n.Role == "option" || n.Layer == 2
		if in := m.inputFor(name, suggested); in != nil && !match.Able(n, match.Filling) && n.Field != ui.SelectField {
			names = append(names, in.reference())
		}
		if plain := strings.TrimRight(name, " *:"); plain != "" {
			name = plain
		}
		names = append(names, literal(name))
	}
	return names
}

func isRecord(n *ui.Node) bool { return n.Role == "row" || n.Role == "article" }

// anchors lists what the node may be within.
func (m naming) anchors() (anchors []contract.Target) {
	for i, text := range append(m.rowTexts(), m.node.Context) {
		if text == "" || len(text) > longestName || m.private(text) {
			continue
		}
		if in := m.inputFor(text, false); in != nil && (i == 0 || in == m.lastInput()) {
			anchors = append(anchors, contract.Target{Text: in.reference()})
		}
		anchors = append(anchors, contract.Target{Text: literal(text)})
	}
	for up := m.node.Parent; up != nil; up = up.Parent {
		if up.Name != "" && len(up.Name) <= longestName && !up.Control && up.Role != "row" && up.Role != "cell" {
			anchors = append(anchors, contract.Target{Text: literal(up.Name)})
		}
	}
	return anchors
}

// rowTexts has the best first. A row's number, date or link to edit it says less of which it is than its name.
func (m naming) rowTexts() []string {
	return slices.SortedStableFunc(slices.Values(m.g.Row), func(a, b string) int { return m.weakness(a) - m.weakness(b) })
}

func (m naming) weakness(text string) int {
	switch in := m.lastInput(); {
	case in != nil && match.Same(in.value, text):
		return 0
	case lexicon.RowAction.Is(text):
		return 4
	case timely.MatchString(text):
		return 3
	case !strings.ContainsFunc(text, unicode.IsLetter) && len(text) < 4:
		return 2
	}
	return 1
}
