package replay

import (
	"cmp"
	"slices"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/resolve"
	"github.com/errand-gui/errand/internal/ui"
)

// byPixels finds the segment with the control's words, or else with its crop.
func (w *wanted) byPixels() *resolve.Guide {
	return &resolve.Guide{Alone: true, Query: w.pixelQuery(), Find: w.inPixels}
}

// descriptions lists the words by which the control may be seen, the contract's own first.
func (w *wanted) descriptions() []string {
	texts := []string{w.words()}
	if w.control != nil && !w.data {
		texts = slices.Concat(texts, []string{w.control.Name}, w.control.Labels)
	}
	return slices.Compact(slices.DeleteFunc(texts, func(text string) bool { return text == "" }))
}

func (w *wanted) pixelQuery() ui.Query {
	q := ui.Query{Pixels: true, Names: w.descriptions()}
	if row := w.spec.Target.Within; row != nil {
		q.Texts = []string{wordsOf(*row)}
	}
	return q
}

// pixelsOf is a snapshot with nothing in it but what was seen.
func pixelsOf(snap *ui.Snapshot) *ui.Snapshot {
	seen := &ui.Snapshot{URL: snap.URL, Title: snap.Title, Document: snap.Document}
	for _, n := range snap.Nodes {
		if n.Seen {
			seen.Nodes = append(seen.Nodes, new(*n))
		}
	}
	seen.Link()
	return seen
}

// pixelSpec keeps of a target what pixels can tell: its row, as words, and its position.
func (w *wanted) pixelSpec() match.Spec {
	spec := match.Spec{Use: w.spec.Use, Whole: w.spec.Whole, Pixels: true}
	if row := w.spec.Target.Within; row != nil {
		spec.Target.Within = &contract.Target{Text: cmp.Or(wordsOf(*row), row.String())}
	}
	return spec
}

func (w *wanted) inPixels(snap *ui.Snapshot) resolve.Finding {
	pixels, err := w.task.Pixels()
	if err != nil {
		return resolve.Finding{Why: err.Error(), Final: true}
	}
	seen := pixelsOf(snap)
	finding := func(found match.Match, how string) resolve.Finding {
		f := resolve.Finding{Anchors: map[*ui.Node]*ui.Node{}, How: how, Named: w.vouched()}
		for _, n := range found.Nodes {
			f.Nodes, f.Anchors[snap.Node(n.ID)] = append(f.Nodes, snap.Node(n.ID)), found.Anchors[n]
		}
		return f
	}
	if list := w.listIn(snap, seen, pixels.LooksLike); list != nil {
		return finding(match.Match{Nodes: []*ui.Node{list}}, "its caption or its crop in the pixels")
	}
	for _, text := range w.descriptions() {
		spec := w.pixelSpec()
		spec.Target.See, spec.Target.Nth = text, w.spec.Target.Nth
		if found := match.Find(seen, spec); len(found.Nodes) > 0 {
			return finding(found, "its words in the pixels")
		}
	}
	if spec := w.pixelSpec(); len(w.descriptions()) == 0 && w.control.Field != "" && spec.Target.Within != nil && w.spec.Target.Nth == 0 {
		spec.Only = func(n *ui.Node) bool { return n.Field == w.control.Field }
		if found := match.Find(seen, spec); len(found.Nodes) > 0 {
			return finding(found, "its kind and its row in the pixels")
		}
	}
	if w.control != nil && !w.data && w.spec.Target.Nth == 0 {
		spec := w.pixelSpec()
		// A crop of a checkbox or of an empty field is that of any other.
		if alike := pixels.LooksLike(w.control.Crop); alike != nil && w.control.Field == "" {
			// What can be read has had its turn: one changed letter may be another record.
			spec.Use, spec.Only = match.Anything, func(n *ui.Node) bool {
				return alike(snap.Node(n.ID)) && (n.Passage == "" || w.words() == "" || !w.oneOfMany(n))
			}
			if found := match.Find(seen, spec); len(found.Nodes) > 0 {
				return finding(found, "its crop")
			}
		}
	}
	if err := pixels.Reads(); err != nil {
		return resolve.Finding{Why: "no segment looks like its crop, and " + err.Error()}
	}
	return resolve.Finding{Why: "no segment of the window has its words or looks like its crop"}
}

// captionGap is how far, in pixels, a list may be below its caption.
const captionGap = 40

// listIn finds a list that is not in a row. It shows its choice and not its name, and may be drawn like a button or like plain text,
// so it is what follows its caption or looks like its crop. As others look the same, the control beneath must bear that out.
func (w *wanted) listIn(snap, seen *ui.Snapshot, looksLike func([]byte) func(*ui.Node) bool) *ui.Node {
	if w.spec.Use != match.Selecting || w.control == nil || w.spec.Target.Within != nil || w.spec.Target.Nth > 0 {
		return nil
	}
	captions := slices.DeleteFunc(slices.Clone(seen.Nodes), func(n *ui.Node) bool {
		return !slices.ContainsFunc(w.descriptions(), func(text string) bool { return match.Same(n.Passage, text) })
	})
	alike := looksLike(w.control.Crop)
	var found, list *ui.Node
	for _, n := range seen.Nodes {
		follows := slices.ContainsFunc(captions, func(caption *ui.Node) bool {
			below := n.Box[1] - caption.Box[1]
			return below > -n.Box[3] && below < caption.Box[3]+captionGap && n.Box[0]+n.Box[2] > caption.Box[0]
		})
		if !n.Described || (!follows && (alike == nil || !alike(snap.Node(n.ID)))) {
			continue
		}
		beneath := match.At(snap, n.Box.Centre(), match.Selecting)
		if beneath == nil || beneath.Field != w.control.Field || (!w.named(beneath) && !w.sameKey(beneath)) {
			continue
		} else if list != nil && list != beneath {
			return nil
		}
		found, list = n, beneath
	}
	return found
}

// seenToo makes conditions about words hold, or fail, by the pixels as well as by the tree.
func seenToo(conditions []contract.Condition) (both []contract.Condition) {
	for _, c := range conditions {
		switch {
		case c.Text != nil && c.String() == (contract.Condition{Text: c.Text}).String():
			both = append(both, contract.Condition{Any: []contract.Condition{c, {See: c.Text}}})
		case c.Exists != nil && c.Exists.Text != "" && c.String() == (contract.Condition{Exists: c.Exists}).String():
			both = append(both, contract.Condition{Any: []contract.Condition{c, {Exists: &contract.Target{See: c.Exists.Text}}}})
		case c.Absent != nil && wordsOf(*c.Absent) != "":
			// Everything is absent from the tree of a canvas.
			both = append(both, c, contract.Condition{Absent: &contract.Target{See: wordsOf(*c.Absent), Within: plainRow(c.Absent.Within)}})
		case c.Not != nil && c.Not.Text != nil && c.Not.In == nil:
			both = append(both, c, contract.Condition{Not: &contract.Condition{See: c.Not.Text}})
		default:
			both = append(both, c)
		}
	}
	return both
}

func plainRow(row *contract.Target) *contract.Target {
	if row == nil || wordsOf(*row) == "" {
		return nil
	}
	return &contract.Target{Text: wordsOf(*row)}
}
