package record

import (
	"testing"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/ui"
)

func TestClosingAProgramsDialogTakesNothingBack(t *testing.T) {
	for _, tt := range []struct {
		address, button string
		dropped         int
	}{{"app://mail", "Close", 0}, {"app://mail", "Cancel", 2}, {"https://mail.test/", "Close", 2}} {
		seen := &look{Snapshot: &ui.Snapshot{URL: tt.address}}
		click := func(name string) *draft {
			return &draft{step: contract.Step{Op: contract.Click}, node: &ui.Node{Name: name}, before: seen, after: seen}
		}
		if got := detour([]*draft{click("Send"), click(tt.button)}); got != tt.dropped {
			t.Errorf("%+v: %d steps are dropped", tt, got)
		}
	}
}
