// Package outline describes a page in few words, for a model that cannot see it.
package outline

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/errand-gui/errand/internal/lexicon"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/ui"
)

// Tokens estimates what a text costs a model, by o200k. It errs on the high side.
func Tokens(text string) int {
	// After each of a to z, the letters that often follow it in a word. Any other
	// pair tends to start a new token, which is what makes ids and hashes dear.
	follows := [26]string{
		"bcdgilmnprstuvy", "aeilorux", "aehiklortu", "adeiorsu", "acdefglmnpqrstvwx", "aefilort", "aehior", "aeiot", "acdefglmnorstv", "e", "eis", "adeilostuy", "abeimops",
		"acdegikostu", "cdflmnoprstuvwx", "aeloprtu", "u", "acdegimnorstuy", "aceihopstu", "aehiorstuy", "bcdeglmnprst", "aei", "aehio", "t", "ops", "e",
	}
	small := func(r rune) bool { return r >= 'a' && r <= 'z' }
	tenths, run := 0, 0
	var last rune
	for _, r := range text {
		digit, mark := unicode.IsDigit(r), unicode.IsPunct(r) || unicode.IsSymbol(r)
		if run++; digit != unicode.IsDigit(last) || unicode.IsLetter(r) != unicode.IsLetter(last) || last == ' ' {
			run = 0
		}
		before := unicode.ToLower(last)
		switch {
		case r == ' ':
		case r >= 0x3000 && r < 0xD800, r >= 0xFF00 && r <= 0xFFFF: // Chinese, Japanese, Korean
			tenths += 11
		case r >= 0x1E00 && r < 0x1F00: // Vietnamese
			tenths += 3
		case r >= 0x2010 && r <= 0x2027, r == '€':
			tenths += 10
		case r >= 0x0E80: // rarer scripts and symbols go byte by byte
			tenths += 8 * utf8.RuneLen(r)
		case unicode.Is(unicode.Cyrillic, r):
			tenths += 4
		case r >= utf8.RuneSelf && !unicode.Is(unicode.Latin, r) && !mark:
			tenths += 5
		case r >= utf8.RuneSelf:
			tenths += 9
		case digit && run == 0 && last == ' ':
			tenths += 20
		case digit && run%3 == 0:
			tenths += 10
		case digit:
		case mark && run > 0 && strings.ContainsRune(`":,{}[]/`, r):
			tenths += min(run-1, 3) * 2
		case mark && run > 0:
			tenths += 6
		case mark && strings.ContainsRune("_/.-", r):
			tenths += 7
		case run == 0 || !unicode.IsLetter(r) || (!small(r) && small(last)):
			tenths += 10
		case small(before) && strings.ContainsRune(follows[before-'a'], unicode.ToLower(r)):
			if !small(r) || run > 6 {
				tenths += 3
			}
		default:
			tenths += 7
		}
		last = r
	}
	return (tenths+tenths/25)/10 + 1
}

// Clip shortens a text to about that many characters.
func Clip(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return strings.TrimSpace(string(runes[:most-1])) + "…"
	}
	return text
}

// Role is a node's role, or what stands for one. A target may name it.
func Role(n *ui.Node) string { return match.RoleOf(n) }

// A Writer turns nodes into lines.
type Writer struct {
	// Mask takes secrets out of a text, before it is shortened.
	Mask func(string) string
}

func (w Writer) quote(text string, most int) string {
	if w.Mask != nil {
		text = w.Mask(text)
	}
	return "'" + Clip(strings.Join(strings.Fields(text), " "), most) + "'"
}

// Name is a node's role and name; an unnamed one is given by its id, if it has one.
func (w Writer) Name(n *ui.Node) string {
	if title := n.Title(); title != "" {
		return Role(n) + " " + w.quote(title, 60)
	}
	if n.Icon != "" {
		return Role(n) + " " + w.quote(n.Icon, 20)
	}
	if len(n.Keys) > 0 {
		return Role(n) + " id=" + w.quote(n.Keys[0], 40)
	}
	return Role(n)
}

// Private reports whether a field's value is kept from models: it is a password's, or is named like a key or a token.
func Private(n *ui.Node) bool {
	return n.Password || (n.Field != "" && n.Field != ui.ToggleField && slices.ContainsFunc(append([]string{n.Title()}, n.Captions...), func(name string) bool {
		return lexicon.Secret.Ends(lexicon.Bare(name))
	}))
}

// Line is a node's name and state.
func (w Writer) Line(n *ui.Node) string {
	line := w.Name(n)
	if len(n.Captions) > 0 && n.Captions[0] != n.Title() {
		line += " by " + w.quote(n.Captions[0], 40)
	}
	if value := cmp.Or(n.Value, n.Shown); Private(n) && value != "" {
		line += " filled"
	} else if value != "" && n.Field != ui.ToggleField {
		line += " =" + w.quote(value, 40)
	}
	for _, state := range []struct {
		holds bool
		word  string
	}{{n.Checked == "true", "checked"}, {n.Checked == "mixed", "mixed"}, {n.Selected, "selected"}, {n.Expanded, "open"}, {n.Disabled, "disabled"}} {
		if state.holds {
			line += " " + state.word
		}
	}
	if n.Invalid != "" {
		line += " invalid: " + w.quote(n.Invalid, 80)
	}
	return line
}

// Controls lists a snapshot's visible controls, each once.
func Controls(snap *ui.Snapshot) (controls []*ui.Node) {
	links := map[string]bool{}
	for _, n := range snap.Nodes {
		inner := n.Parent.Closest(func(up *ui.Node) bool { return up.Control || up.Reacts }) != nil
		if !n.Visible() || n.LabelFor != 0 || n.Fragment || (!n.Control && (!n.Reacts || inner)) {
			continue
		}
		if link := n.Href + "\n" + n.Title(); n.Href == "" || !links[link] {
			links[link] = true
			controls = append(controls, n)
		}
	}
	return controls
}

// Weight is how much a control is likely to matter; higher comes first.
func Weight(n *ui.Node) (weight int) {
	for _, factor := range []struct {
		holds  bool
		points int
	}{
		{!n.Behind, 40}, {n.Layer > 0, 20}, {n.Invalid != "", 15}, {n.Field != "", 8}, {n.Role == "button", 6}, {n.InView, 5}, {n.Title() != "", 2},
		{n.Closest(func(up *ui.Node) bool { return up.Role == "contentinfo" }) == nil, 7},
	} {
		if factor.holds {
			weight += factor.points
		}
	}
	return weight
}

// Page outlines a snapshot within a budget of tokens, and says what it left out.
// With find, only controls that have those words, or stand by them, are listed.
func (w Writer) Page(snap *ui.Snapshot, budget int, find string) (lines []string, leftOut string) {
	controls := Controls(snap)
	namesakes := map[string]int{}
	for _, n := range controls {
		namesakes[n.Title()]++
	}
	refs := match.Refs(snap)
	text, weight := map[*ui.Node]string{}, map[*ui.Node]int{}
	seen := map[string]int{}
	for _, n := range controls {
		if find != "" && !match.Contains(n.Title()+" "+n.Context+" "+strings.Join(n.Captions, " "), find) {
			continue
		}
		text[n] = refs[n] + " " + w.Line(n) + w.Options(n)
		if n.Context != "" && (namesakes[n.Title()] > 1 || n.Title() == "") {
			text[n] += " in " + w.quote(n.Context, 40)
		}
		// The tenth button of one name says less than the first of another.
		weight[n] = Weight(n) - 4*min(seen[n.Title()], 5)
		seen[n.Title()]++
	}
	for _, n := range snap.Nodes {
		switch {
		case !n.Visible() || text[n] != "" || find != "":
		case n.Alert != "":
			text[n], weight[n] = "alert "+w.quote(n.Alert, 160), 100
		case n.Role == "heading" && n.Title() != "":
			text[n], weight[n] = strings.Repeat("#", min(n.Level, 6))+" "+w.quote(n.Title(), 80), Weight(n)+8-n.Level
		case n.Role == "table" || n.Role == "grid" || strings.HasSuffix(n.Role, "dialog"):
			text[n], weight[n] = refs[n]+" "+w.Name(n), Weight(n)+8
		}
	}

	nodes := slices.DeleteFunc(slices.Clone(snap.Nodes), func(n *ui.Node) bool { return text[n] == "" })
	ranked := slices.Clone(nodes)
	slices.SortStableFunc(ranked, func(a, b *ui.Node) int { return weight[b] - weight[a] })
	dropped := map[string]int{}
	budget -= 60 + Tokens(Clip(snap.URL, 200)+Clip(snap.Title, 100)) // room to say what was left out
	for _, n := range ranked {
		if budget -= Tokens(text[n]) + 1; budget < 0 {
			dropped[Role(n)]++
			delete(text, n)
		}
	}
	lines = []string{}
	for _, n := range nodes {
		if text[n] != "" {
			lines = append(lines, text[n])
		}
	}
	return lines, leftOutText(dropped, snap)
}

// Options lists the first entries of a native list, to follow its Line.
func (w Writer) Options(n *ui.Node) string {
	const shown = 6
	var labels []string
	for _, option := range n.Options[:min(len(n.Options), shown)] {
		labels = append(labels, w.quote(option.Label, 24))
	}
	if len(n.Options) > shown {
		labels = append(labels, fmt.Sprintf("+%d", len(n.Options)-shown))
	}
	if labels == nil {
		return ""
	}
	return " [" + strings.Join(labels, " ") + "]"
}

func leftOutText(dropped map[string]int, snap *ui.Snapshot) string {
	var parts []string
	for role, count := range dropped {
		parts = append(parts, fmt.Sprintf("%d %s", count, role))
	}
	slices.Sort(parts)
	if snap.Omitted > 0 {
		parts = append(parts, fmt.Sprintf("%d more further down", snap.Omitted))
	}
	text := strings.Join(parts, ", ")
	if text != "" {
		text += " (raise tokens, or narrow with find)"
	}
	if len(snap.Unread) > 0 {
		text = strings.TrimPrefix(text+"; frames out of scope: "+strings.Join(snap.Unread[:min(3, len(snap.Unread))], " "), "; ")
	}
	return text
}
