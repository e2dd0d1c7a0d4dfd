package cope

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/lexicon"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/outline"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/ui"
)

// Opener returns the way to the hidden control that a target names. If there are several, as with one in each row, it returns none.
func Opener(snap *ui.Snapshot, spec match.Spec) (way ui.Hints, hidden *ui.Node) {
	spec.Hidden, spec.Target.Nth = true, 0
	nodes := match.Find(snap, spec).Nodes
	if len(nodes) == 0 && spec.Use != match.Clicking { // only its caption may have the words
		spec.Use = match.Anything
		nodes = match.Find(snap, spec).Nodes
	}
	// An entry of a menu or a list is something to choose, and not the value that its words stand for.
	offer := func(n *ui.Node) bool {
		return spec.Reading && spec.Target.Text != "" && under(n, "menuitem", "menuitemcheckbox", "menuitemradio", "option") != nil
	}
	nodes = only(nodes, func(n *ui.Node) bool { return n.Hints.Opener != 0 && !offer(n) })
	if len(nodes) == 0 || !all(nodes, func(n *ui.Node) bool { return n.Hints.Opener == nodes[0].Hints.Opener }) {
		return way, nil
	}
	return nodes[0].Hints, nodes[0]
}

// Harmless reports whether a click on a control can be taken to do no more than show something, with these fields entered and not yet sent.
func Harmless(n *ui.Node, address string, entered []*ui.Node) bool {
	page := func(address string) string { return strings.SplitN(address, "#", 2)[0] }
	if !usable(n) || (n.Submits && n.Hints.Opens == "") || (n.Href != "" && page(n.Href) != page(address)) || len(policy.EffectsOf(n)) > 0 || lexicon.SendingOff.Is(name(n)) {
		return false
	}
	// Another tab may have a form and a Save of its own, and what was entered would be left behind.
	return !changesView(n) || all(entered, func(field *ui.Node) bool { return field.Form == n.Form })
}

func changesView(n *ui.Node) bool { return n.Role == "tab" || n.Hints.Opens == ui.View }

// MeansMenu reports whether some words name no more than a menu: More actions, Options, ⋮.
func MeansMenu(words string) bool {
	return slices.Contains([]string{"⋮", "⋯", "…", "...", "☰"}, strings.TrimSpace(words)) ||
		(lexicon.Menu.In(words) && lexicon.Only(words, lexicon.Menu, lexicon.ControlKind, lexicon.Opening))
}

func opensMenu(n *ui.Node) bool {
	return n.Hints.Opens == ui.Menu || (n.Field == "" && n.Href == "" && !n.Expanded && n.Role != "tab" && (MeansMenu(name(n)) || namesItsMenu(n)))
}

// namesItsMenu is for an icon called "Open header menu" or "Column options". In words on show, "Save options" would be a deed.
func namesItsMenu(n *ui.Node) bool {
	name := n.Title()
	return n.Hints.Wordless && lexicon.Menu.Ends(name) && !lexicon.Storing.Begins(name) && !lexicon.Commanding.Begins(name) && !lexicon.BackingOut.Begins(name)
}

// A Sought is a control that is not on the page, not even hidden.
type Sought struct {
	match.Spec
	// Acts is set if its step has an effect or sends a form, so that a namesake in another view must not be taken for it.
	Acts bool
	// Entered are the fields that have been set, and not yet sent.
	Entered []*ui.Node
}

// Probes lists what might draw the control once it is opened, the likeliest first. For one in a row, that is the row's own menu.
func Probes(snap *ui.Snapshot, s Sought) []*ui.Node {
	harmless := func(n *ui.Node) bool { return Harmless(n, snap.URL, s.Entered) }
	controls := only(outline.Controls(snap), harmless)
	if menus := only(controls, func(n *ui.Node) bool { return match.InItem(snap.Item, n) && opensMenu(n) }); len(menus) == 1 && s.Use == match.Clicking {
		return menus // a loop's item has its own
	}
	if within := s.Target.Within; within != nil {
		inside := func(test func(*ui.Node) bool) []*ui.Node {
			spec := match.Spec{Target: contract.Target{Within: within}, Use: match.Clicking, Only: func(n *ui.Node) bool { return slices.Contains(controls, n) && test(n) }}
			return match.Find(snap, spec).Nodes
		}
		if menus := inside(opensMenu); len(menus) == 1 && s.Use == match.Clicking {
			return menus
		}
		return only(controls, func(n *ui.Node) bool {
			return n.Hints.Opens != "" && n.Hints.Opens != ui.Menu && match.Same(n.Title(), within.Text)
		})
	}
	// A row's menu, or any that has a twin, is about one record, and the step names none.
	single := only(controls, func(n *ui.Node) bool {
		return !inRow(n) && len(only(controls, func(other *ui.Node) bool { return other.Title() != "" && other.Title() == n.Title() })) <= 1
	})
	var probes []*ui.Node
	if s.Use == match.Clicking {
		probes = only(single, func(n *ui.Node) bool { return opensMenu(n) && !repeated(n, controls) })
	}
	if !s.Acts {
		probes = append(probes, only(single, func(n *ui.Node) bool { return n.Hints.Opens == ui.Section && !slices.Contains(probes, n) })...)
		if len(s.Entered) == 0 || s.Entered[0].Form != 0 {
			probes = append(probes, only(single, func(n *ui.Node) bool { return n.Hints.Opens == ui.Tabbed })...)
		}
		if len(s.Entered) == 0 {
			probes = append(probes, only(single, func(n *ui.Node) bool { return n.Hints.Opens == ui.View && !lexicon.Commanding.In(n.Title()) })...)
		}
	}
	words := Words(s.Target)
	promise := func(n *ui.Node) (points float64) {
		if under(n, "navigation", "banner", "contentinfo") == nil {
			points++
		}
		if n.Layer > 0 || MeansMenu(name(n)) || n.Hints.Opens == ui.View {
			points++
		}
		// A menu leaves the page as it is, which another view does not.
		if opensMenu(n) {
			points += 1.25
		}
		return points + 3*max(0, match.Likeness(n.Title(), words)-0.4)
	}
	slices.SortStableFunc(probes, func(a, b *ui.Node) int { return int(100 * (promise(b) - promise(a))) })
	return probes
}

// recordID is 7, INV-7 or e1f89b78, and not 2fa or oauth2.
var recordID = regexp.MustCompile(`(^|[-_])\d+$|\d.*\d.*\d`)

// Strayed reports whether an address lacks a number or an id that an earlier one had in its path, so that it is no longer that record's page.
func Strayed(from, to string) bool {
	segments := func(address string) []string {
		at, err := url.Parse(address)
		if err != nil {
			return nil
		}
		route, _, _ := strings.Cut(at.Fragment, "?")
		if !strings.Contains(route, "/") {
			route = ""
		}
		return strings.Split(at.Path+"/"+route, "/")
	}
	now := segments(to)
	return slices.ContainsFunc(segments(from), func(segment string) bool { return recordID.MatchString(segment) && !slices.Contains(now, segment) })
}

// repeated reports whether a nameless control has a twin in a box that is built like its own.
func repeated(n *ui.Node, controls []*ui.Node) bool {
	card := func(n *ui.Node) *ui.Node {
		return n.Parent.Closest(func(up *ui.Node) bool { return up.Repeats && up.Size > n.Size })
	}
	return n.Title() == "" && card(n) != nil && slices.ContainsFunc(controls, func(other *ui.Node) bool {
		return other != n && name(other) == name(n) && card(other) != nil && card(other) != card(n) && card(other).Shape == card(n).Shape
	})
}

// Current returns the tab or the choice that is selected beside one that is not, so that it can be gone back to.
func Current(snap *ui.Snapshot, other *ui.Node) *ui.Node {
	chosen := only(snap.Nodes, func(n *ui.Node) bool {
		return n.Visible() && n.Role == other.Role && (n.Selected || n.Checked == "true")
	})
	box := other.Closest(func(up *ui.Node) bool { return slices.ContainsFunc(chosen, up.Contains) })
	if box == nil || !changesView(other) {
		return nil
	}
	return sole(only(chosen, box.Contains))
}

// Revealer returns the button that has a field's own name, and can only be there to show that field: a magnifier for Search.
func Revealer(snap *ui.Snapshot, s Sought) *ui.Node {
	spec := match.Spec{Target: s.Target, Use: match.Clicking, Strict: true, Only: func(n *ui.Node) bool { return n.Control && n.Field == "" && n.Href == "" && !n.Expanded }}
	spec.Target.Role = ""
	n := sole(match.Find(snap, spec).Nodes)
	if n == nil || !usable(n) || n.Submits || len(policy.EffectsOf(n)) > 0 || (n.Hints.Opens == "" && (len(s.Entered) > 0 || !lexicon.Searching.Begins(name(n)))) {
		return nil
	}
	return n
}

// UploadEntry returns the one entry of a menu that says no more than to upload files, or else a folder.
func UploadEntry(menu *ui.Node, entries []*ui.Node, folder bool) *ui.Node {
	return sole(only(entries, func(n *ui.Node) bool {
		words := match.Fold(n.Title())
		rest := strings.TrimSpace(strings.Replace(words, "folder", "", 1))
		// Under "New", a File is one to be created.
		uploads := lexicon.Has(words, "upload") || (lexicon.Has(menu.Title(), "upload") && !lexicon.Has(words, "add"))
		return words != "" && uploads && folder == (rest != words) && (rest == "" || lexicon.Only(rest, lexicon.AnyFile))
	}))
}
