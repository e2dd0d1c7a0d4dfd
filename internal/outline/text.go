package outline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/ui"
)

// A Text is what a screen says, parted by where it stands.
type Text struct {
	// Front is the lines of the dialog or the menu that is over the rest, if there is one.
	Front, Rest []ui.Line

	// covered is set when a modal keeps the rest from being used.
	covered bool
}

// TextOf reads a snapshot that was asked for its controls and lines. Where a surface gives no lines, its names stand for them.
func TextOf(snap *ui.Snapshot) (t Text) {
	var lines, names []ui.Line
	for _, n := range snap.Nodes {
		frame := n.Closest(func(up *ui.Node) bool { return up.Frame != "" })
		for _, line := range n.Lines {
			if frame != nil { // a frame knows nothing of what lies over it
				line.Behind, line.Layer = line.Behind || frame.Behind, max(line.Layer, frame.Layer)
			}
			lines = append(lines, line)
		}
		if text := cmp.Or(n.Alert, n.Passage, n.Title()); text != "" && n.Visible() {
			names = append(names, ui.Line{Text: text, Prose: !n.Control, Layer: n.Layer, Behind: n.Behind})
		}
	}
	if lines == nil {
		lines = names
	}
	t.covered = slices.ContainsFunc(slices.Concat(lines, names), func(line ui.Line) bool { return line.Behind })
	for _, line := range lines {
		if t.inFront(line.Behind, line.Layer) {
			t.Front = append(t.Front, line)
		} else {
			t.Rest = append(t.Rest, line)
		}
	}
	return t
}

func (t Text) inFront(behind bool, layer int) bool { return !behind && (t.covered || layer > 0) }

// InFront reports whether a node is part of what is in front.
func (t Text) InFront(n *ui.Node) bool { return t.inFront(n.Behind, n.Layer) }

// Prose returns those of the lines that are more than the names of controls, each once.
func Prose(lines []ui.Line) (texts []string) {
	seen := map[string]bool{}
	for _, line := range lines {
		if line.Prose && !seen[line.Text] {
			seen[line.Text], texts = true, append(texts, line.Text)
		}
	}
	return texts
}

// Nearest returns the passages of some texts that are most like the words, the likest first.
func Nearest(texts []string, words string, most int) (nearest []string) {
	const least, around = 0.4, 5
	size, score := len(strings.Fields(words)), map[string]float64{}
	for _, text := range texts {
		all := strings.Fields(text)
		best, at := 0.0, 0
		for i := range max(1, len(all)-size+1) {
			if like := match.Likeness(strings.Join(all[i:min(len(all), i+size)], " "), words); like > best {
				best, at = like, i
			}
		}
		from, to := max(0, at-around), min(len(all), at+size+around)
		passage := strings.Join(all[from:to], " ")
		if from > 0 {
			passage = "…" + passage
		}
		if to < len(all) {
			passage += "…"
		}
		if _, seen := score[passage]; best >= least && !seen {
			score[passage], nearest = best, append(nearest, passage)
		}
	}
	slices.SortStableFunc(nearest, func(a, b string) int { return cmp.Compare(score[b], score[a]) })
	return nearest[:min(len(nearest), most)]
}
