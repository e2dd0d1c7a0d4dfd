package cope

import (
	"slices"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/lexicon"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/outline"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/ui"
)

// FormButton returns the one button that can send the fields which have just been entered, if a click's words can mean no other.
// The text completes "by…".
func FormButton(snap *ui.Snapshot, click contract.Step, entered []*ui.Node) (*ui.Node, string) {
	words, t := Words(*click.Target), click.Target
	if len(entered) == 0 || t.Within != nil || t.Nth > 0 || (t.Role != "" && t.Role != "button") || onlyHidden(snap, words) {
		return nil, ""
	}
	last := entered[len(entered)-1]
	if last.Form == 0 || last.Searches() || !all(entered, func(field *ui.Node) bool { return field.Form == last.Form }) {
		return nil, ""
	}
	n := sole(only(outline.Controls(snap), func(n *ui.Node) bool {
		return n.Form == last.Form && n.Role == "button" && n.Field == "" && !n.Behind && (n.Submits || n.Order > last.Order) && !standsAside(n)
	}))
	grave := func(effects []contract.Effect) bool {
		return slices.ContainsFunc(effects, func(e contract.Effect) bool { return e != contract.Submit })
	}
	// A heading in other words counts only for a button that says nothing of its own.
	says := func(heading string) bool {
		return match.Same(heading, words) || (signsIn(heading) && signsIn(words) && lexicon.Onward.Is(n.Title()))
	}
	headed := n != nil && (says(n.Context) || slices.ContainsFunc(entered, func(field *ui.Node) bool {
		return says(field.Context) && !field.Typed && field.Order < n.Order
	}))
	switch {
	case n == nil, grave(policy.Signalled(words)), grave(policy.EffectsOf(n)), !(match.Spec{Use: match.Clicking}).Admits(n, words), lexicon.Qualifying.In(n.Title()):
	// A heading such as "Profile" may be a place to go to, and no deed.
	case headed && n.Submits && (click.Effect.BeyondLocal() || lexicon.SendingOff.Begins(words) || signsIn(words)):
		return n, "its form's heading"
	case click.Effect.BeyondLocal() && bothStore(n.Title(), words):
		return n, "being its form's only button"
	}
	return nil, ""
}

// SendsForm reports whether words say no more than to send a form.
func SendsForm(words string) bool { return lexicon.SendingOff.Is(words) || signsIn(words) }

func signsIn(words string) bool { return lexicon.Read(words).Means(lexicon.Read("sign in")) }

// onlyHidden reports whether the page has a control of that name out of sight, which is then the one that is meant.
func onlyHidden(snap *ui.Snapshot, words string) bool {
	return slices.ContainsFunc(snap.Nodes, func(n *ui.Node) bool { return n.Hidden && n.Control && match.Same(n.Name, words) })
}

// standsAside reports whether a form's button is plainly not the one that stores it.
func standsAside(n *ui.Node) bool {
	name := n.Title()
	return n.Hints.Opens != "" || (n.Hints.Wordless && !n.Submits) || lexicon.BackingOut.Is(name) || lexicon.Read(name).Means(lexicon.Read("preview")) ||
		slices.Contains(policy.Signalled(name), contract.Delete)
}

// bothStore reports whether a button's name and a step's words only say to store a form, and at most one of them says what is in it.
func bothStore(name, words string) bool {
	says := func(text string) bool { return lexicon.StoringOne.Begins(text) && !lexicon.Qualifying.In(text) }
	opposed := func(a, b string) bool { return lexicon.Creation.Begins(a) && lexicon.Updating.Begins(b) }
	bareName, bareWords := lexicon.Storing.Is(name), lexicon.Storing.Is(words)
	return ((bareName && (bareWords || says(words))) || (bareWords && says(name))) && !opposed(name, words) && !opposed(words, name)
}

// InPlace finds a control that has a target's name among more words, where its `within` says: Edit is "Edit record".
// A map has no other way to give words and a place.
func InPlace(snap *ui.Snapshot, spec match.Spec) match.Match {
	t := &spec.Target
	if t.Name == "" || t.Within == nil || t.Nth > 0 || spec.Use == match.Anything {
		return match.Match{}
	}
	t.Text, t.Name = t.Name, ""
	m := match.Find(snap, spec)
	m.Nodes = match.Untie(m.Nodes, spec, nil)
	n := sole(m.Nodes)
	if n == nil || m.Plain || m.Anchors[n] == nil {
		return match.Match{}
	}
	// What stands beside a list is not its record's.
	anchor := m.Anchors[n]
	if row := under(anchor, "row", "listitem", "article", "treeitem"); (row != nil && !row.Contains(n)) || (inItem(anchor) && !inItem(n)) {
		return match.Match{}
	}
	return m
}
