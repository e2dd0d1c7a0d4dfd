package match

import (
	"flag"
	"os"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
	"pgregory.net/rapid"

	"github.com/errand-gui/errand/internal/ui"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	os.Exit(m.Run())
}

func TestRungs(t *testing.T) {
	for _, tt := range []struct {
		name, wanted string
		rung         int
	}{
		{"Save", "Save", 1},
		{"E-mail address *", "e-mail  address", 2},
		{"Ｓａｖｅ…", "save", 2},
		{"\ue001 Settings:", "Settings", 2},
		{"Username or Email Address", "username", 3},
		{"Categories", "category", 3},
		{"Add a new user", "Add user", 3},
		{"Log in now", "login", 3},
		{"変更を保存", "保存", 3},
		{"Don't save", "save", 0},
		{"Nicht speichern", "speichern", 0},
		{"保存しない", "保存", 0},
		{"Unsubscribe", "subscribe", 0},
		{"Release v1.1.2", "v1.1", 0},
		{"Invoice 1 2", "12", 0},
		{"News", "new", 0},
		{"👎 Vote", "👍 Vote", 0},
	} {
		if got := fitOf(tt.name, tt.wanted, false).Rung(); got != tt.rung {
			t.Errorf("%q finds %q on rung %d, want %d", tt.wanted, tt.name, got, tt.rung)
		}
	}
}

var phrase = rapid.StringMatching(`[a-zéü]{3,8}( [a-zéü]{3,8}){0,3}`)

func TestDressingANameKeepsItOnRungTwo(t *testing.T) {
	dressings := []func(string) string{
		strings.ToUpper, norm.NFD.String, width.Widen.String,
		func(name string) string { return strings.ReplaceAll(name, " ", "\u00a0 ") },
		func(name string) string { return name + " *" },
		func(name string) string { return name + "…" },
		func(name string) string { return "\uf007 " + name + ":" },
	}
	rapid.Check(t, func(t *rapid.T) {
		wanted := phrase.Draw(t, "wanted")
		name := wanted
		for _, dress := range rapid.SliceOfN(rapid.SampledFrom(dressings), 1, 3).Draw(t, "dressings") {
			name = dress(name)
		}
		if rung := fitOf(name, wanted, false).Rung(); rung != 1 && rung != 2 {
			t.Fatalf("%q finds %q on rung %d", wanted, name, rung)
		}
	})
}

func TestOneNumberIsNeverAnother(t *testing.T) {
	number := rapid.StringMatching(`[1-9][0-9]{0,2}([.,-][0-9]{1,3})?`)
	rapid.Check(t, func(t *rapid.T) {
		words, a, b := phrase.Draw(t, "words"), number.Draw(t, "a"), number.Draw(t, "b")
		more := rapid.SampledFrom([]string{b, a + "0", a + ".1", "1" + a}).Draw(t, "other")
		if fit := fitOf(words+" "+more, words+" "+a, false); more != a && fit != 0 {
			t.Fatalf("%q finds %q", words+" "+a, words+" "+more)
		}
	})
}

func TestKeeps(t *testing.T) {
	for _, tt := range []struct {
		kind         ui.FieldKind
		held, wanted string
		want         bool
	}{
		{ui.TextField, "(555) 010-2030", "5550102030", true},
		{ui.TextField, "123.456.789-00", "12345678900", true},
		{ui.TextField, "$5.00", "5", true},
		{ui.TextField, "12.34", "1234", false},
		{ui.TextField, "15", "1.5", false},
		{ui.TextField, "5", "-5", false},
		{ui.TextField, "ada.example.com", "ada@example.com", false},
		{ui.TextField, "ADA", "ada", true},
		{ui.TextField, "0123", "01234", false},
		{ui.RichField, "one\u00a0two\n\nthree\n", "one two\nthree", true},
		{ui.EditorField, "if x:\n    y", "if x:\n  y", false},
		{ui.SetField, "2027-01-05T09:30", "2027-01-05 09:30", true},
	} {
		if got := Keeps(&ui.Node{Field: tt.kind}, tt.held, tt.wanted); got != tt.want {
			t.Errorf("a %s field with %q holds %q: %v", tt.kind, tt.held, tt.wanted, got)
		}
	}
}

func FuzzWords(f *testing.F) {
	f.Add("Don't save v1.1, 保存しない", "save")
	f.Add("to do next", "done")
	f.Add("\u0301 \xff…", " ")
	f.Fuzz(func(t *testing.T, name, wanted string) {
		fitOf(name, wanted, true)
		Contains(name, wanted)
		if Same(name, wanted) != Same(wanted, name) {
			t.Fatal("Same is not symmetric")
		}
		if !Contains(name, name) || !Keeps(&ui.Node{Field: ui.TextField}, name, name) {
			t.Fatal("a text does not match itself")
		}
	})
}
