package match

import (
	"testing"

	"github.com/errand-gui/errand/internal/ui"
)

func TestACellKeepsItsFormula(t *testing.T) {
	for _, tt := range []struct {
		formula, wanted string
		keeps           bool
	}{
		{"=A1+A2", "=a1 + a2", true}, {"=A1+A2", "=A1+A22", false}, {"=A1+A22", "=A1+A2", false}, {"=A1+A2", "42", true}, {"=A1+A2", "43", false},
		{"=SUM(A1…", "=SUM(A1:A2)", false}, {"=SUM(A1:A2)", "=SUM(A1:A3)", false}, {"", "=A1+A2", false},
		{`=IF(A1,"a b",2)`, `=if(a1; "a b"; 2)`, true}, {`="a b"`, `="ab"`, false}, {`="a;"`, `="A,"`, false},
	} {
		if got := Keeps(&ui.Node{Field: ui.TextField, Formula: tt.formula}, "42", tt.wanted); got != tt.keeps {
			t.Errorf("%q keeps %q: %t", tt.formula, tt.wanted, got)
		}
	}
}

func TestGained(t *testing.T) {
	for _, tt := range []struct {
		before, typed, now string
		gained             bool
	}{
		{"ad", "bc", "abcd", true}, {"", `"it's" -- ok`, "“It’s” – ok", true}, {"old", "new", "new", true},
		{"abc", "b", "abc", false}, {"", "abc", "ab", false},
	} {
		if got := Gained(&ui.Node{Field: ui.TextField, Value: tt.now}, tt.before, tt.typed); got != tt.gained {
			t.Errorf("%+v: %t", tt, got)
		}
	}
}
