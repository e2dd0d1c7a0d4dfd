package goal

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/outline"
	"github.com/errand-gui/errand/internal/ui"
)

// A focus is what a closer look adds to the page before a model is shown it.
type focus struct {
	text outline.Text
	// rows gives, for each row or card that the goal names, the text in it that does.
	rows map[ui.ID][]string
}

// rareWords lists the words of the goal and its inputs that only a few lines of the page have. They name a record.
func (p *situation) rareWords() (rare []string) {
	const mostLines, mostWords = 3, 12
	lines := strings.Split(match.Fold(strings.ReplaceAll(p.page.Text, "\n", " \x00 ")), "\x00")
	for _, word := range strings.FieldsFunc(p.wanted(), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N, unicode.M) }) {
		folded := match.Fold(word)
		if len(rare) == mostWords || slices.Contains(rare, word) || (len(word) < 3 && !strings.ContainsFunc(word, unicode.IsDigit)) {
			continue
		}
		if count := len(only(lines, func(line string) bool { return strings.Contains(line, folded) && match.HasWords(line, word) })); count > 0 && count <= mostLines {
			rare = append(rare, word)
		}
	}
	return rare
}

func isRow(n *ui.Node) bool { return n.Role == "row" || n.Role == "listitem" || n.Role == "article" }

// closeIn reads the page's text, finds the rows that the goal names, and adds their controls if the page had too many to list.
func (p *situation) closeIn(ctx context.Context) error {
	rare := p.rareWords()
	v, err := p.task.Screen().Glance(ctx, ui.Query{Controls: true, Lines: true, Texts: rare})
	if p.focus = (focus{rows: map[ui.ID][]string{}}); err != nil || v.Busy.Loading || v.Document != p.page.Document {
		return err
	}
	p.focus.text = outline.TextOf(v.Snapshot)
	var rows []ui.ID
	for _, n := range v.Nodes {
		row := n.Closest(isRow)
		if row == nil && n.Parent != nil {
			row = n.Parent.Closest(func(up *ui.Node) bool { return up.Repeats })
		}
		if row != nil && n.Passage != "" && slices.ContainsFunc(rare, func(word string) bool { return mentions(n.Passage, word) }) {
			p.focus.rows[row.ID], rows = append(p.focus.rows[row.ID], n.Passage), append(rows, row.ID)
		}
	}
	if p.page.Omitted == 0 || len(rows) == 0 {
		return nil
	}
	if v, err = p.task.Screen().Glance(ctx, ui.Query{Controls: true, Inside: rows}); err == nil && !v.Busy.Loading && v.Document == p.page.Document {
		wider := p.task.PageOf(v.Snapshot)
		p.page.Snapshot, p.page.Controls = wider.Snapshot, wider.Controls
	}
	return err
}

// namedBy returns the text by which the goal names a control's row, if it does.
func (f focus) namedBy(n *ui.Node) []string {
	if row := n.Closest(func(up *ui.Node) bool { return f.rows[up.ID] != nil }); row != nil {
		return f.rows[row.ID]
	}
	return nil
}

// pageText is the alerts, and then as much as fits of what the controls do not already say: what is in front first, and nothing that it covers.
func (p *situation) pageText() string {
	var lines []string
	for _, n := range p.page.Nodes {
		if n.Visible() && n.Alert != "" {
			lines = append(lines, n.Alert)
		}
	}
	text := p.focus.text
	lines = slices.Concat(lines, outline.Prose(text.Front), outline.Prose(only(text.Rest, func(line ui.Line) bool { return !line.Behind && !line.Aside })))
	var kept []string
	room := textTokens
	for _, line := range lines {
		if line = outline.Clip(p.task.Mask(line), 200); slices.Contains(kept, line) {
			continue
		}
		if room -= outline.Tokens(line); room < 0 {
			return strings.Join(append(kept, "…"), "\n")
		}
		kept = append(kept, line)
	}
	return strings.Join(kept, "\n")
}

// unlistedFields names some of the fields that a request does not offer, and says how to get at them.
func (p *situation) unlistedFields(table []entry) (hints []string) {
	const most = 8
	for _, n := range outline.Controls(p.page.Snapshot) {
		if n.Field == "" || n.Title() == "" || slices.ContainsFunc(table, func(e entry) bool { return e.node == n }) {
			continue
		}
		how := "more"
		if n.Behind {
			// What a dialog covers is not its own; what has only slid under its edge is.
			if !slices.ContainsFunc(p.page.Controls, func(other *ui.Node) bool { return n.Layer > 0 || (n.Form != 0 && other.Form == n.Form) }) {
				continue
			}
			how = "scroll_down"
		}
		if hint := outline.Clip(p.task.Mask(n.Title()), 30) + " (" + how + ")"; len(hints) < most && !slices.Contains(hints, hint) {
			hints = append(hints, hint)
		}
	}
	return hints
}
