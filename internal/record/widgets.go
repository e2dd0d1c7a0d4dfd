package record

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/lexicon"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/ui"
	"github.com/errand-gui/errand/internal/value"
)

// An episode is the steps by which a person gave one field its value: opening it, working its popup, and closing that.
type episode struct {
	steps []*draft
	// field is as the first step met it.
	field *ui.Node
	// earlier is what episodes before this one chose in it.
	earlier []string
}

// joinWidgets makes one fill or select of each episode, so that a replay can give another value.
func (r *Recorder) joinWidgets() {
	rest, chosen := r.drafts, map[ui.ID][]string{}
	r.drafts = nil
	for len(rest) > 0 {
		taken := 0
		for _, field := range fieldsAt(rest[0]) {
			e := episode{steps: runOf(rest, field), field: field, earlier: chosen[field.ID]}
			if op, values := e.outcome(); len(values) > 0 && !r.private(strings.Join(values, " ")) && r.join(e, op, values) {
				taken, chosen[field.ID] = len(e.steps), values
				break
			}
		}
		if taken == 0 {
			r.drafts, taken = append(r.drafts, rest[0]), 1
		}
		rest = rest[taken:]
	}
}

func (r *Recorder) join(e episode, op contract.Op, values []string) bool {
	first, last := e.steps[0], e.steps[len(e.steps)-1]
	d := &draft{at: last.at, node: e.field, before: first.before, after: last.after, revealed: first.revealed, input: first.input, step: contract.Step{Op: op}}
	for _, each := range e.steps {
		d.alerts, d.writes = append(d.alerts, each.alerts...), append(d.writes, each.writes...)
	}
	// A menu whose words stay as they are is called by them, and not by what happens to stand before it.
	if e.field.Field == ui.PickerField && e.field.Value != "" && stateIn(last.after, e.field) == e.field.Value {
		e.field.Captions = nil
	}
	if !r.aim(d, d, "target", first.gesture, match.UseOf(op)) {
		return false
	}
	if old := first.controls["target"]; old != nil && first.node == e.field {
		d.controls["target"].Crop = old.Crop
	} else {
		d.controls["target"].Crop = nil // the latest picture is of another screen
	}
	r.replace(d)
	r.set(d, ui.Gesture{At: last.at, Values: values})
	return true
}

// nearness is how far, in pixels, what opens a field may be from it.
const nearness = 40

// fieldsAt lists the fields that a step may have begun to set, those with a label first.
func fieldsAt(d *draft) (fields []*ui.Node) {
	if d.node == nil || d.node.Seen || !slices.Contains([]contract.Op{contract.Click, contract.Fill, contract.Drag}, d.step.Op) {
		return nil
	}
	for _, n := range d.before.Nodes {
		sliding := n.Role == "slider"
		if !n.Visible() || n.Behind || n.Password || (!sliding && n.Field != ui.TextField && n.Field != ui.PickerField && n.Field != ui.SegmentedField) {
			continue
		}
		around := ui.Box{n.Box[0] - nearness, n.Box[1], n.Box[2] + 2*nearness, n.Box[3]}
		onTrack := sliding && math.Abs(n.Box.Centre()[1]-d.gesture.Point[1]) < nearness/2
		if n == d.node || (d.step.Op != contract.Fill && (around.Overlap(d.node.Box) > 0 || onTrack)) {
			fields = append(fields, n)
		}
	}
	rank := func(n *ui.Node) int {
		return slices.Index([]bool{n.Name != "" && !match.Same(n.Name, n.Value), len(n.Captions) > 0, true}, true)
	}
	slices.SortStableFunc(fields, func(a, b *ui.Node) int { return rank(a) - rank(b) })
	return fields
}

func stateIn(seen *look, field *ui.Node) string {
	if n := seen.Node(field.ID); n != nil && n.Visible() {
		return cmp.Or(n.Shown, n.Value)
	}
	return ""
}

// runOf returns the first steps, up to the last that changes the field by its popup, and the one that then closes it.
func runOf(steps []*draft, field *ui.Node) []*draft {
	first, end, entry := steps[0], 1, 0
	if field.Role == "slider" || len(first.writes) > 0 && first.step.Op != contract.Fill {
		return steps[:1]
	}
	for i := 1; i < len(steps); i++ {
		d := steps[i]
		if d.node == nil || d.after == nil || d.after.Document != first.before.Document || d.step.Dialog != nil || d.node.Seen {
			break
		}
		keyed := d.step.Op == contract.Press && (strings.HasPrefix(d.step.Arg, "Arrow") || d.step.Arg == "Backspace" || d.step.Arg == "Enter" && (d.node.Expanded || d.node.Popup != 0 || d.node.Layer == 2))
		popped := d.step.Op != contract.Press && (isEntry(d.node) || !shows(first.before, d.node))
		if !keyed && !popped && (d.node.ID != field.ID || d.step.Op != contract.Fill) {
			break
		}
		if stateIn(d.after, field) != stateIn(steps[i-1].after, field) || keyed && d.step.Arg == "Enter" || isEntry(d.node) && entry == 0 && d.step.Op == contract.Click {
			end = i + 1
		}
		if isEntry(d.node) {
			entry = i
		}
		// What comes after a list that has closed is another matter, though the choice may have brought it.
		if d.node.Role == "option" && !slices.ContainsFunc(d.after.Nodes, func(n *ui.Node) bool { return n.Visible() && isEntry(n) }) {
			break
		}
	}
	if end > 1 && end < len(steps) && closesPopup(steps[end], first, steps[end-1]) {
		end++
	}
	return steps[:end]
}

// isEntry reports whether a node is one of a list's choices.
func isEntry(n *ui.Node) bool {
	return n.Role == "option" || (n.Layer == 2 && !n.Editable() && (n.Control || n.Reacts)) || n.Role == "treeitem"
}

// closesPopup reports whether a step does no more than put away the popup that the step before it used.
func closesPopup(d, opener, previous *draft) bool {
	if d.node == nil || d.after == nil || d.after.Document != d.before.Document || (previous.step.Op != contract.Press && !shows(d.before, previous.node)) {
		return false
	}
	if d.step.Op == contract.Press {
		return d.step.Arg == "Escape" && (menuOpen(d.before) || previous.step.Op != contract.Press)
	}
	n := d.node
	confirms := !shows(opener.before, n) && lexicon.Confirming.Is(n.Title()) && !n.Submits
	return d.step.Op == contract.Click && (confirms || n.ID == opener.node.ID || n.Editable() || (!n.Control && !n.Reacts)) && !shows(d.after, previous.node)
}

// outcome is the step that does what the episode did, or no values if there is none.
func (e episode) outcome() (contract.Op, []string) {
	first, after := e.steps[0], e.steps[len(e.steps)-1].after
	if after == nil {
		return "", nil
	}
	now := stateIn(after, e.field)
	switch changed := now != "" && now != cmp.Or(e.field.Shown, e.field.Value); {
	case e.field.Role == "slider":
		if changed && first.step.Op != contract.Fill && (first.node == e.field || !first.node.Control) {
			return contract.Fill, []string{now}
		}
	case len(e.steps) == 1:
	case changed && e.date(after) != "":
		if e.field.Field == ui.PickerField {
			return contract.Select, []string{e.date(after)}
		}
		return contract.Fill, []string{e.date(after)}
	case first.node.Control && first.node.Field == "" && first.node.Title() != "" && !changed, e.field.Field == ui.SegmentedField:
	default:
		return contract.Select, e.choices(after)
	}
	return "", nil
}

// date is what a calendar or a clock gave the field, in ISO form, or "".
func (e episode) date(after *look) string {
	first, n := e.steps[0], after.Node(e.field.ID)
	var clicked []int
	for _, d := range e.steps[1:] {
		for _, text := range append([]string{d.node.Name}, d.node.Labels...) {
			if number, err := strconv.Atoi(text); err == nil && d.step.Op == contract.Click {
				clicked = append(clicked, number)
			}
		}
	}
	// A field that takes no typing may open only by the button beside it, which a fill would not know.
	if len(clicked) == 0 || n == nil || (n.ReadOnly && first.node != e.field && first.node.Control) {
		return ""
	}
	ends := value.Ends(n.State())
	next := slices.IndexFunc(after.Nodes[n.End:], func(other *ui.Node) bool { return other.Visible() && other.Field == n.Field })
	if end := after.Nodes[min(n.End+max(next, 0), len(after.Nodes)-1)]; len(ends) == 1 && next >= 0 && shows(first.before, end) && stateIn(first.before, end) != end.State() && len(clicked) > 1 {
		ends = append(ends, end.State())
	}
	for i, text := range ends {
		// The day that was clicked tells 3/4 from 4/3.
		moments := value.Moments(text)
		if len(moments) > 1 {
			moments = slices.DeleteFunc(moments, func(m value.Moment) bool { return !slices.Contains(clicked, m.Day()) })
		}
		if len(moments) != 1 {
			return ""
		}
		var layout []string
		if moments[0].HasDate {
			layout = append(layout, time.DateOnly)
		}
		if moments[0].HasTime && moments[0].Second() != 0 {
			layout = append(layout, time.TimeOnly)
		} else if moments[0].HasTime {
			layout = append(layout, "15:04")
		}
		ends[i] = moments[0].Format(strings.Join(layout, " "))
	}
	return strings.Join(ends, " to ")
}

// choices returns the options that the list has in the end, or none if words cannot tell them.
func (e episode) choices(after *look) []string {
	var picked []*ui.Node
	labels := slices.Clone(e.earlier)
	for _, d := range e.steps[1:] {
		if n := d.node; (d.step.Op == contract.Click || d.step.Op == contract.Check) && n.Title() != "" && (isEntry(n) || !shows(e.steps[0].before, n)) && !lexicon.Confirming.Is(n.Title()) && !n.Editable() {
			picked, labels = append(picked, n), append(labels, n.Title())
		}
		for _, n := range d.before.Nodes {
			if n.Visible() && n.Role == "option" {
				labels = append(labels, n.Title())
			}
		}
	}
	now, was := e.less(stateIn(after, e.field)), e.less(e.field.Shown)
	chosen, rest := tile(now, labels)
	switch {
	case len(picked) > 1 && picked[0].Branches && !e.field.Multiple && match.HasWords(now, picked[len(picked)-1].Title()):
		return []string{pathOfLevels(picked)}
	case len(picked) == 0 && !slices.ContainsFunc(e.steps, func(d *draft) bool { return d.step.Arg == "Enter" }):
	case len(chosen) > 0 && (was == "" || !match.HasWords(rest, was)):
		if len(chosen) > 1 && !e.field.Multiple && len(picked) == 1 && was == "" && e.earlier == nil {
			return []string{picked[0].Title()}
		}
		return chosen
	case len(picked) != 1 || len(chosen) > 0:
	case now != was && match.HasWords(picked[0].Title(), now), e.showsBeside(after, picked[0]):
		return []string{picked[0].Title()}
	}
	return nil
}

// less is what a list shows without its own label, which may stand inside it.
func (e episode) less(shown string) string {
	if name := e.field.Name; name != "" && name != e.field.Value {
		shown = strings.Replace(shown, name, "", 1)
	}
	return strings.TrimSpace(shown)
}

// showsBeside reports whether a menu has put its entry's words on the page, as one does that is a list and gives no command.
func (e episode) showsBeside(after *look, entry *ui.Node) bool {
	says := func(seen *look) bool {
		return slices.ContainsFunc(allLines(seen), func(line string) bool { return match.Same(line, entry.Title()) })
	}
	before := e.steps[0].before
	return e.field == e.steps[0].node && e.field.Field == ui.PickerField && !e.field.Multiple && e.earlier == nil && before.URL == after.URL && !shows(after, entry) && !says(before) && says(after) &&
		len(policy.Signalled(entry.Title())) == 0 && !slices.ContainsFunc(after.Nodes, func(n *ui.Node) bool { return n.Visible() && n.Layer > 0 && !shows(before, n) })
}

// tile returns the labels that a text is made of, in its order, and what is left of it.
func tile(text string, labels []string) (found []string, rest string) {
	rest = text
	for _, label := range slices.SortedStableFunc(slices.Values(labels), func(a, b string) int { return len(b) - len(a) }) {
		if label != "" && match.HasWords(rest, label) && strings.Contains(rest, label) && !slices.Contains(found, label) {
			found, rest = append(found, label), strings.Replace(rest, label, "|", 1)
		}
	}
	slices.SortStableFunc(found, func(a, b string) int { return strings.Index(text, a) - strings.Index(text, b) })
	return found, rest
}

// pathOfLevels joins the levels of a cascade. Of the entries of one column, the last counts.
func pathOfLevels(picked []*ui.Node) string {
	var levels []*ui.Node
	for _, n := range picked {
		levels = append(slices.DeleteFunc(levels, func(old *ui.Node) bool {
			return old.ID == n.ID || (old.Box[0] >= n.Box[0] && n.Role != "treeitem")
		}), n)
	}
	var labels []string
	for _, n := range levels {
		labels = append(labels, n.Title())
	}
	return strings.Join(labels, " / ")
}
