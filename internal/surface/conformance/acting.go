package conformance

import (
	"slices"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/ui"
)

// writes is the check of one way of putting text into a field.
func writes(kind ui.Kind, text string) check {
	return check{string(kind) + " replaces a field's text, or adds to it", does(kind, ui.Click), func(d *desk) {
		d.do("City", match.Filling, ui.Action{Kind: kind, Text: "old"})
		d.holds("City", match.Filling, "old")
		d.do("City", match.Filling, ui.Action{Kind: kind, Text: text})
		d.holds("City", match.Filling, text)
		d.do("City", match.Filling, ui.Action{Kind: kind, Text: " 2", Append: true})
		d.holds("City", match.Filling, text+" 2")
		if got, err := d.Surface.Read(d.ctx(), d.find("City", match.Filling)); err != nil || got != text+" 2" {
			d.Errorf("read %q, %v", got, err)
		}
		if hasText(d.look(ui.Query{Texts: []string{text}}), text) {
			d.Error("what was typed counts as the screen's text")
		}
		d.reports(atCity, text+" 2")
	}}
}

var acting = []check{
	{"a click arrives once", does(ui.Click), func(d *desk) { d.told() }},
	{"a dropped action sends nothing", does(ui.Click), func(d *desk) {
		prepared, err := d.Surface.Prepare(d.ctx(), ui.Action{Kind: ui.Click, Node: d.find("Report", match.Clicking)})
		d.must(err)
		prepared.Drop(d.ctx())
		d.told()
	}},
	{"a control that has changed is not pressed", does(ui.Click), func(d *desk) {
		old := d.find("Rename", match.Clicking)
		d.click("Rename")
		d.find("Renamed", match.Clicking)
		if !d.refuses(ui.Action{Kind: ui.Click, Node: old}) {
			d.Error("it was refused, but not as stale")
		}
		d.told("rename")
	}},
	{"a disabled control says so, and is not pressed", does(ui.Click), func(d *desk) {
		d.refuses(ui.Action{Kind: ui.Click, Node: d.await("Locked", match.Clicking, func(n *ui.Node) bool { return n.Disabled })})
		d.told()
	}},
	{"a modal dialog keeps clicks from what is behind it", does(ui.Click), func(d *desk) {
		d.click("Ask")
		d.await("Dismiss", match.Clicking, func(n *ui.Node) bool { return n.Layer == 1 && !n.Behind })
		nodes := d.look(ui.Query{Controls: true}).Nodes
		at := slices.IndexFunc(nodes, func(n *ui.Node) bool { return n.Name == "Report" })
		if at < 0 || !nodes[at].Behind {
			d.Fatal("Report is not shown as behind the dialog")
		}
		d.refuses(ui.Action{Kind: ui.Click, Node: nodes[at]})
		d.click("Dismiss")
		d.told("dismiss")
	}},
	writes(ui.Insert, `Zürich "東京" <b>`),
	writes(ui.Keys, "São Paulo, #1!"),
	writes(ui.Paste, "Łódź"),
	{"an empty text clears a field", does(ui.Insert, ui.Click), func(d *desk) {
		d.do("Name", match.Filling, ui.Action{Kind: ui.Insert, Text: "Ada"})
		d.holds("Name", match.Filling, "Ada")
		d.do("Name", match.Filling, ui.Action{Kind: ui.Insert})
		d.holds("Name", match.Filling, "")
		d.reports(atName, "")
	}},
	{"a password is marked, and can be verified", does(ui.Insert, ui.Click), func(d *desk) {
		d.do("Secret", match.Filling, ui.Action{Kind: ui.Insert, Text: "open sesame"})
		d.await("Secret", match.Filling, func(n *ui.Node) bool { return n.Password && n.Value == "open sesame" })
		d.reports(atSecret, "open sesame")
	}},
	{"a click ticks a box", does(ui.Click), func(d *desk) {
		d.holds("Gift wrap", match.Checking, "false")
		d.do("Gift wrap", match.Checking, ui.Action{Kind: ui.Click})
		d.holds("Gift wrap", match.Checking, "true")
		d.reports(atGift, "true")
	}},
	{"an option is chosen by its index", does(ui.Choose, ui.Click), func(d *desk) {
		if options := d.find("Size", match.Selecting).Options; len(options) != 3 || !options[0].Selected || options[2].Label != "Large" {
			d.Fatalf("the options are %+v", options)
		}
		d.do("Size", match.Selecting, ui.Action{Kind: ui.Choose, Options: []int{2}, Text: "Large"})
		d.await("Size", match.Selecting, func(n *ui.Node) bool { return n.Value == "Large" && n.Options[2].Selected && !n.Options[0].Selected })
		d.reports(atSize, "Large")
	}},
	{"a slider is set whole", does(ui.Assign, ui.Click), func(d *desk) {
		d.do("Volume", match.Filling, ui.Action{Kind: ui.Assign, Text: "7"})
		d.holds("Volume", match.Filling, "7")
		d.reports(atVolume, "7")
	}},
	{"a key goes to its field, which keeps the focus", does(ui.Press, ui.Click), func(d *desk) {
		enter := ui.Action{Kind: ui.Press, Key: contract.Key{Name: "Enter"}}
		d.do("Name", match.Filling, enter)
		name := d.await("Name", match.Filling, func(n *ui.Node) bool { return n.Focused })
		if n := d.look(ui.Query{Focus: true}).Node(name.ID); n == nil || !n.Focused {
			d.Errorf("asked for the focus, and got %+v", n)
		}
		_, err := d.try(enter)
		d.must(err)
		d.told("enter", "enter")
	}},
	{"a key is repeated, and takes modifiers", does(ui.Press, ui.Insert), func(d *desk) {
		d.do("Name", match.Filling, ui.Action{Kind: ui.Insert, Text: "abcdef"})
		d.do("Name", match.Filling, ui.Action{Kind: ui.Press, Key: contract.Key{Name: "End"}})
		d.do("Name", match.Filling, ui.Action{Kind: ui.Press, Key: contract.Key{Name: "Backspace"}, Repeat: 2})
		d.holds("Name", match.Filling, "abcd")
		d.do("Name", match.Filling, ui.Action{Kind: ui.Press, Key: contract.Key{Name: "Home", Shift: true}})
		d.do("Name", match.Filling, ui.Action{Kind: ui.Press, Key: contract.Key{Name: "Delete"}})
		d.holds("Name", match.Filling, "")
	}},
	{"a hover arrives", does(ui.Hover), func(d *desk) {
		d.do("Ring", match.Clicking, ui.Action{Kind: ui.Hover})
		d.do("Tile", match.Clicking, ui.Action{Kind: ui.Hover})
		if !d.eventually(func() bool { return slices.Contains(d.Saw()[d.heard:], "hover") }) {
			d.Fatal("the desk felt nothing")
		}
	}},
	{"a double click arrives once", does(ui.DoubleClick, ui.Click), func(d *desk) {
		d.do("Tile", match.Clicking, ui.Action{Kind: ui.DoubleClick})
		d.told("double")
	}},
	{"a right click arrives once", does(ui.RightClick, ui.Click), func(d *desk) {
		d.do("Tile", match.Clicking, ui.Action{Kind: ui.RightClick})
		d.told("right")
	}},
	{"what is scrolled away is visible, and can be revealed", does(ui.Reveal, ui.Scroll, ui.Click), func(d *desk) {
		d.await("Far", match.Clicking, func(n *ui.Node) bool { return !n.InView })
		d.do("Far", match.Clicking, ui.Action{Kind: ui.Reveal})
		far := d.await("Far", match.Clicking, func(n *ui.Node) bool { return n.InView })
		_, err := d.try(ui.Action{Kind: ui.Scroll, Text: "top", Node: far})
		d.must(err)
		d.await("Far", match.Clicking, func(n *ui.Node) bool { return !n.InView })
		d.click("Far")
		d.told("far")
	}},
	{"what is not declared is refused", func(s Subject) bool { return len(s.Lacks) > 0 }, func(d *desk) {
		tile := d.find("Tile", match.Clicking)
		for _, kind := range d.Lacks {
			if receipt, err := d.try(ui.Action{Kind: kind, Node: tile, To: tile}); err == nil || receipt.Reached {
				d.Errorf("%s: reached is %t, and the error %v", kind, receipt.Reached, err)
			}
		}
	}},
}
