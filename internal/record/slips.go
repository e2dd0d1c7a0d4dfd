package record

import (
	"slices"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/evidence"
	"github.com/errand-gui/errand/internal/lexicon"
	"github.com/errand-gui/errand/internal/ui"
)

// dropSlips leaves out what the person took back before anything was sent.
func (r *draftContract) dropSlips() {
	var kept []*draft
	for _, d := range r.drafts {
		kept = append(kept, d)
		switch last := len(kept) - 1; {
		case d.undone():
			kept = kept[:last]
		case last > 0 && d.replacesFile(kept[last-1]):
			d.input, d.step.Values, kept[last-1].input.value = kept[last-1].input, kept[last-1].step.Values, d.input.value
			kept = slices.Delete(kept, last-1, last)
		default:
			kept = kept[:len(kept)-detour(kept)]
		}
	}
	r.drafts = kept
}

// undone reports whether a field is back at what it held before the person touched it. Text that was typed anew is meant as an input.
func (d *draft) undone() bool {
	if d.was == nil || len(d.writes) > 0 || d.step.Dialog != nil || d.node.Seen {
		return false
	}
	switch d.step.Op {
	case contract.Check, contract.Uncheck:
		return d.corrected && (*d.was == "true") == (d.step.Op == contract.Check) && *d.was != "mixed" && d.node.Role != "radio"
	case contract.Select, contract.Fill:
		return d.input != nil && d.input.value == *d.was && (*d.was == "" || d.node.Field == ui.SelectField)
	}
	return false
}

func (d *draft) replacesFile(old *draft) bool {
	return d.step.Op == contract.Upload && old.step.Op == contract.Upload && d.input != nil && old.input != nil && len(old.writes) == 0 &&
		d.node.ID == old.node.ID && d.node.Field == ui.FileField && d.node.Visible() && !d.node.Multiple && old.after != nil && stateIn(old.after, old.node) != ""
}

// detour is how many of the last steps lead somewhere, send nothing, and come back to the same screen.
func detour(steps []*draft) int {
	last := steps[len(steps)-1]
	named := func(class lexicon.Class) bool { return last.step.Op == contract.Click && class.Is(last.node.Title()) }
	dismissed := last.step.Dialog != nil && !last.step.Dialog.Accept
	// What was set on the way is sure to be lost only by Cancel: a Close may keep it, unseen.
	discards := named(lexicon.WayOut) && !named(lexicon.Closing) && !named(lexicon.PagingBack)
	if !dismissed && !named(lexicon.WayOut) && last.step.Op != contract.Back && (last.step.Op != contract.Press || last.step.Arg != "Escape") {
		return 0
	}
	for i, d := range slices.Backward(steps) {
		switch {
		case len(d.writes) > 0 || d.before == nil || last.after == nil || (d.node != nil && d.node.Seen):
			return 0
		case d.onDesktop() && !discards:
			return 0 // a program's writes are not seen, and Close may only put away the news of one
		case d == last && !dismissed, d.sets() && discards:
		case d.step.Op == contract.Click && (d == last || d.step.Dialog == nil) && sameScreen(d.before, last.after):
			return len(steps) - i
		default:
			return 0
		}
	}
	return 0
}

// sameScreen reports whether two looks have the same address, words and controls.
func sameScreen(a, b *look) bool {
	same := func(text string) string { return text }
	return a.URL == b.URL && slices.Equal(allLines(a), allLines(b)) && slices.Equal(evidence.ScreenOf(a.Snapshot, same).Controls, evidence.ScreenOf(b.Snapshot, same).Controls)
}

// sameChoice reports whether setting one control undoes the setting of another: they are one, or radio buttons of one group.
func sameChoice(a, b *ui.Node) bool {
	if a.ID == b.ID || a.Role != "radio" || b.Role != "radio" {
		return a.ID == b.ID
	}
	group := func(n *ui.Node) ui.ID {
		if up := n.Closest(func(up *ui.Node) bool { return up.Role == "radiogroup" }); up != nil {
			return up.ID
		}
		return 0
	}
	// The last key of a field is its `name`.
	return group(a) != 0 && group(a) == group(b) || len(a.Keys) > 0 && len(b.Keys) > 0 && a.Keys[len(a.Keys)-1] == b.Keys[len(b.Keys)-1] && a.Form == b.Form && a.Context == b.Context
}
