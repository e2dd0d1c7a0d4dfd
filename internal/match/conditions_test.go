package match

import (
	"testing"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/ui"
)

func TestAnOpaqueWindowProvesNoAbsence(t *testing.T) {
	gone := contract.Condition{Absent: &contract.Target{Text: "Error"}}
	for _, tt := range []struct {
		condition contract.Condition
		known     bool
	}{
		{gone, false},
		{contract.Condition{Not: &contract.Condition{Text: new("Error")}}, false},
		{contract.Condition{Count: new(0), In: gone.Absent}, false},
		{contract.Condition{Any: []contract.Condition{gone}}, false},
		{contract.Condition{Not: &contract.Condition{Title: new("Error")}}, true},
		{contract.Condition{Not: &contract.Condition{See: new("Error")}}, true},
	} {
		for _, opaque := range []bool{false, true} {
			snap := &ui.Snapshot{Title: "Editor", Opaque: opaque}
			if got := Check(snap, []contract.Condition{tt.condition}, nil).Holds; got != (tt.known || !opaque) {
				t.Errorf("%s holds: %t, in a window that is opaque: %t", tt.condition, got, opaque)
			}
		}
	}
}

func TestALongDocumentProvesNoAbsence(t *testing.T) {
	anywhere := contract.Condition{Text: new("Draft")}
	for _, tt := range []struct {
		negated contract.Condition
		known   bool
	}{
		{anywhere, false},
		{contract.Condition{Any: []contract.Condition{anywhere}}, false},
		{contract.Condition{Text: anywhere.Text, In: &contract.Target{Text: "Letter"}}, false},
		{contract.Condition{Text: anywhere.Text, In: &contract.Target{Role: "status"}}, true},
		{contract.Condition{Title: anywhere.Text}, true},
	} {
		for _, long := range []bool{false, true} {
			snap, _ := alone("textbox", "Letter")
			snap.Nodes[2].Unwalked = long
			if got := Check(snap, []contract.Condition{{Not: &tt.negated}}, nil).Holds; got != (tt.known || !long) {
				t.Errorf("not %s holds: %t, in a document that is long: %t", tt.negated, got, long)
			}
		}
	}
}

func TestWhatWasNotReadProvesNoAbsence(t *testing.T) {
	type target = contract.Target
	for _, tt := range []struct {
		target            target
		inSheet, inCanvas bool
	}{
		{target{Text: "Total"}, true, true},
		{target{Role: "cell", Name: "Total"}, true, true},
		{target{Text: "Total", Within: &target{Text: "March"}}, true, true},
		{target{Text: "OK"}, true, false},
		{target{Role: "cell", Name: "Bolts"}, true, false},
		{target{Role: "button", Name: "Apply"}, false, true},
		{target{Role: "button", Name: "OK"}, false, false},
		{target{Text: "Format Cells"}, false, false},
		{target{Role: "dialog"}, false, false},
		{target{Text: "Total", Within: &target{Role: "dialog"}}, false, false},
		{target{ID: "apply"}, false, false},
	} {
		for _, c := range []contract.Condition{
			{Absent: &tt.target}, {Not: &contract.Condition{Exists: &tt.target}}, {Count: new(0), In: &tt.target}, {Any: []contract.Condition{{Absent: &tt.target}}},
		} {
			for kind, mayBeThere := range map[string]bool{"": false, "sheet": tt.inSheet, "list": tt.inSheet || tt.target.ID != "", "canvas": tt.inCanvas} {
				snap, _ := alone("group", "Pane")
				snap.Met = []ui.Node{{Role: "dialog", Name: "Format Cells"}, {Role: "button", Name: "OK"}, {Role: "cell", Name: "Bolts", Repeats: true}}
				pane := snap.Nodes[2]
				pane.Unwalked, pane.Unlisted, pane.Drawn = kind == "sheet", kind == "list", kind == "canvas"
				if v := Check(snap, []contract.Condition{c}, nil); v.Holds == mayBeThere || v.Undecided != mayBeThere {
					t.Errorf("%s beside a %q: %+v", c, kind, v)
				}
			}
		}
	}
}

func TestAComparisonThatCannotBeMadeIsNeitherTrueNorFalse(t *testing.T) {
	snap, _ := alone("textbox", "Stock")
	snap.Title, snap.Nodes[2].Value = "Shop", "n/a"
	many := contract.Condition{Value: new("5"), Compare: "gt", In: &contract.Target{Text: "Stock"}}
	holds, fails := contract.Condition{Title: new("Shop")}, contract.Condition{Title: new("Bank")}
	for _, tt := range []struct {
		conditions       []contract.Condition
		holds, undecided bool
	}{
		{[]contract.Condition{many}, false, true},
		{[]contract.Condition{{Not: &many}}, false, true},
		{[]contract.Condition{many, holds}, false, true},
		{[]contract.Condition{many, fails}, false, false},
		{[]contract.Condition{{Any: []contract.Condition{many, holds}}}, true, false},
		{[]contract.Condition{{Any: []contract.Condition{many, fails}}}, false, true},
	} {
		if v := Check(snap, tt.conditions, nil); v.Holds != tt.holds || v.Undecided != tt.undecided {
			t.Errorf("%s: %+v", tt.conditions, v)
		}
	}
}
