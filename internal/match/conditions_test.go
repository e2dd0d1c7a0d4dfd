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
