package truth_test

import (
	"testing"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/truth"
	"github.com/errand-gui/errand/internal/ui"
)

func TestEnterMeansAChangeButInASearchBox(t *testing.T) {
	enter := ui.Action{Kind: ui.Press, Key: contract.Key{Name: "Enter"}}
	for name, want := range map[string]bool{
		"Search orders": false, "Quick search…": false, "Filter": false, "搜索订单": false,
		"Title": true, "How did you find us?": true, "Go-live date": true,
	} {
		if got := truth.Means(enter, &ui.Node{Role: "textbox", Name: name}); got != want {
			t.Errorf("Enter in %q means a change: %t", name, got)
		}
	}
}
