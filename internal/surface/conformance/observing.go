package conformance

import (
	"context"
	"reflect"
	"slices"
	"time"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/ui"
)

var observing = []check{
	{"a snapshot is a linked tree in document order", always, func(d *desk) {
		snap := d.look(ui.Query{Controls: true})
		if snap.Title != "Desk" || snap.URL == "" || len(snap.Nodes) < 10 {
			d.Fatalf("%d nodes, the title %q and the address %q", len(snap.Nodes), snap.Title, snap.URL)
		}
		for i, n := range snap.Nodes {
			if n.ID == 0 || snap.Node(n.ID) != n || n.Order != i || (n.ParentID != 0 && (n.Parent == nil || !n.Parent.Contains(n))) {
				d.Fatalf("node %d is out of place: %+v", i, n)
			}
		}
	}},
	{"controls have their roles and kinds", always, func(d *desk) {
		for _, want := range []struct {
			name, role string
			use        match.Use
			field      ui.FieldKind
		}{
			{"Name", "textbox", match.Filling, ui.TextField},
			{"Gift wrap", "checkbox", match.Checking, ui.ToggleField},
			{"Size", "combobox", match.Selecting, ui.SelectField},
			{"Volume", "slider", match.Filling, ui.SetField},
			{"Ring", "button", match.Clicking, ""},
		} {
			n := d.find(want.name, want.use)
			if n.Role != want.role || n.Field != want.field || !n.Control || n.Disabled || !n.InView || n.Box[2] <= 0 || n.Box[3] <= 0 {
				d.Errorf("%s is %+v", want.name, n)
			}
		}
	}},
	{"an unnamed field has its caption", always, func(d *desk) {
		if city := d.find("City", match.Filling); city.ID == d.find("Name", match.Filling).ID || city.Title() != "City" {
			d.Fatalf("found %+v", city)
		}
	}},
	{"ids last, and can be asked for", always, func(d *desk) {
		gift := d.find("Gift wrap", match.Checking)
		snap := d.look(ui.Query{IDs: []ui.ID{gift.ID}, Values: []ui.ID{gift.ID}})
		if again := snap.Node(gift.ID); again == nil || again.Name != gift.Name || again.Print != gift.Print || snap.Values[gift.ID] != gift.State() {
			d.Fatalf("found %+v, and the values %v", again, snap.Values)
		}
	}},
	{"a hidden control is not visible", always, func(d *desk) {
		snap := d.look(ui.Query{Names: []string{"Unseen"}, Texts: []string{"Unseen"}, Controls: true})
		if found := match.Find(snap, match.Spec{Target: contract.Target{Text: "Unseen"}}).Nodes; len(found) > 0 || hasText(snap, "Unseen") {
			d.Fatalf("found %v", found)
		}
	}},
	{"only what was asked for is a passage", always, func(d *desk) {
		for _, n := range d.shows("Bolts").Nodes {
			if n.Passage != "" && !match.Contains(n.Passage, "Bolts") {
				d.Errorf("the passage %q was not asked for", n.Passage)
			}
		}
	}},
	{"a table is read by rows", always, func(d *desk) {
		got, err := d.Surface.Read(d.ctx(), d.find("Stock", match.Anything))
		if want := (ui.Table{Head: []string{"Item", "Count"}, Rows: [][]string{{"Bolts", "12"}, {"Nuts", "7"}}}); err != nil || !reflect.DeepEqual(got, want) {
			d.Fatalf("read %v, %v", got, err)
		}
	}},
	{"a wait ends with its context", always, func(d *desk) {
		d.look(ui.Query{})
		ctx, cancel := context.WithCancel(d.Context())
		ended := make(chan struct{})
		go func() {
			d.Surface.Wait(ctx)
			close(ended)
		}()
		cancel()
		select {
		case <-ended:
		case <-time.After(patience):
			d.Fatal("it is still waiting")
		}
	}},
	{"a late change is seen", does(ui.Click), func(d *desk) {
		d.click("Later")
		d.shows("Arrived")
	}},
	{"new text is new evidence", does(ui.Click), func(d *desk) {
		text := "Rang"
		evidence := func(snap *ui.Snapshot) []string {
			return match.Check(snap, []contract.Condition{{Text: &text}}, nil).Evidence
		}
		d.told()
		before := evidence(d.shows(text))
		if same := evidence(d.shows(text)); !slices.Equal(before, same) {
			d.Fatalf("the evidence went from %q to %q by itself", before, same)
		}
		d.told()
		d.until("new evidence", ui.Query{Texts: []string{text}}, func(snap *ui.Snapshot) bool { return !slices.Equal(before, evidence(snap)) })
	}},
}
