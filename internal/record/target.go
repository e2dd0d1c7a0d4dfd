package record

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/errand-gui/errand/internal/contract"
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
// Whole is set if its `within` is the whole of a text.
func (r *draftContract) name(snap *ui.Snapshot, n *ui.Node, use match.Use, g ui.Gesture) (target *contract.Target, whole bool) {
	m := naming{r, snap, n, use, g}
	for _, t := range m.proposals() {
		if found := m.find(t); m.alone(found) {
			return &t, t.Within != nil && match.WholeText(found.Anchors[found.Nodes[0]], r.literal(t.Within.Text))
		}
	}
	// Only now by position.
	t := contract.Target{Role: n.Role}
	if names := m.names(); len(names) > 0 {
		t = m.called(names[0], n.Control)
	} else if !n.Control || n.Seen {
		return nil, false
	}
	if t.Nth = slices.IndexFunc(m.find(t).Nodes, m.is) + 1; t.Nth == 0 {
		return nil, false
	}
	r.note("no words tell " + t.String() + " from its like, so it is found by its position; check that step")
	return &t, false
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
	var bare, placed, unnamed []contract.Target
	anchors := m.anchors()
	for _, name := range m.names() {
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
	// The only Delete today may be another row's tomorrow.
	if m.inRecord() {
		return slices.Concat(placed, unnamed, bare, keyed)
	}
	return slices.Concat(bare, placed, steady, unnamed, keyed)
}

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
			if found := m.find(contract.Target{Name: literal(words)}); m.alone(found) {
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
	texts := slices.Clone(m.g.Row)
	// A row's number, date or state says less of which it is than its name.
	slices.SortStableFunc(texts, func(a, b string) int { return m.weakness(a) - m.weakness(b) })
	for i, text := range append(texts, m.node.Context) {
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

func (m naming) weakness(text string) int {
	switch in := m.lastInput(); {
	case in != nil && match.Same(in.value, text):
		return 0
	case timely.MatchString(text):
		return 3
	case !strings.ContainsFunc(text, unicode.IsLetter) && len(text) < 4:
		return 2
	}
	return 1
}
