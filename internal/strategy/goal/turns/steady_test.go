package turns_test

import (
	"testing"

	"github.com/errand-gui/errand/internal/strategy/goal/turns"
)

func TestSteady(t *testing.T) {
	for _, tt := range []struct {
		before, after string
		same          bool
	}{
		{"May 3 $120", "May 3 $1,310.50", true},
		{"May 3 $120", "May 4 $120", false},
		{"LX 318 CHF 99", "LX 318 CHF 1'020", true},
		{"LX 318 CHF 99", "LX 324 CHF 99", false},
		{"ab 19,90 €", "ab 21 €", true},
		{"Ends in 0:14:59", "Ends in 0:14:58", true},
		{"Leaves 14:30", "Leaves 15:30", false},
		{"INV 1041", "INV 1042", false},
	} {
		if same := turns.Steady(tt.before) == turns.Steady(tt.after); same != tt.same {
			t.Errorf("%q and %q: same is %t, want %t", tt.before, tt.after, same, tt.same)
		}
	}
}
