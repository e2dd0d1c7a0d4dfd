package lexicon

import (
	"slices"
	"strings"
	"testing"
)

func TestGuards(t *testing.T) {
	for _, tt := range []struct {
		guard         func(Phrase, Phrase) bool
		name, request string
		want          bool
	}{
		{Phrase.Opposes, "Export", "import contacts", true},
		{Phrase.Opposes, "Import or export", "import contacts", false},
		{Phrase.Opposes, "非表示", "表示", true},
		{Phrase.Opposes, "退出登录", "log out", false},
		{Phrase.Opposes, "Unpin", "pin it", true},
		{Phrase.Opposes, "Unpin", "unpin this pin", false},
		{Phrase.Negates, "Don't save", "save", true},
		{Phrase.Negates, "Unsubscribe", "stop these mails", false},
		{Phrase.Negates, "Unit price", "cost", false},
		{Phrase.Outdoes, "Delete account", "pause my account", true},
		{Phrase.Outdoes, "Delete forever", "remove it", true},
		{Phrase.Outdoes, "Löschen", "remove it", false},
		{Phrase.Renumbers, "Page 3", "page 2", true},
		{Phrase.Renumbers, "Page 3", "third page", false},
		{Phrase.Mirrors, "Zoom in", "Zoom out", true},
		{Phrase.Mirrors, "Add guests", "Delete event", false},
	} {
		if got := tt.guard(Read(tt.name), Read(tt.request)); got != tt.want {
			t.Errorf("%q and %q gave %v", tt.name, tt.request, got)
		}
	}
}

func TestBare(t *testing.T) {
	for name, want := range map[string]string{"My orders": "orders", "我的订单": "订单", "Myths": "Myths", "My": "My"} {
		if got := Bare(name); got != want {
			t.Errorf("%q gave %q", name, got)
		}
	}
}

func TestNoWordingIsOnTwoSidesOfALine(t *testing.T) {
	for wording, places := range lists().opposites.places {
		for _, p := range places {
			if slices.ContainsFunc(places, func(q place) bool { return q.line == p.line && q.side != p.side }) {
				t.Errorf("%q, on line %d", wording, p.line+1)
			}
		}
	}
}

func FuzzPhrase(f *testing.F) {
	f.Add("log out", "我的 Unpin\xff")
	f.Fuzz(func(t *testing.T, a, b string) {
		p, q := Read(a), Read(b)
		if p.Opposes(q) != q.Opposes(p) || p.Opposes(p) || p.Outdoes(p) {
			t.Errorf("the guards are lopsided on %q and %q", a, b)
		}
		if len(b) < 200 && !strings.Contains(b, Bare(b)) {
			t.Errorf("%q is bare as %q", b, Bare(b))
		}
	})
}

func TestWithin(t *testing.T) {
	for _, tt := range []struct {
		part, whole string
		within      bool
	}{
		{"postcode", "ZIP / Postal code", true},
		{"phone", "Your telephone number (optional)", true},
		{"address", "Email address", false},
		{"name", "Company name", false},
		{"", "Anything", false},
	} {
		if got := Read(tt.part).Within(Read(tt.whole)); got != tt.within {
			t.Errorf("%q within %q: got %t", tt.part, tt.whole, got)
		}
	}
}

func TestClasses(t *testing.T) {
	for _, tt := range []struct {
		name      string
		got, want bool
	}{
		{"a whole wording", WayOut.Is("No, thanks"), true},
		{"a wording among others", WayOut.Is("Cancel order"), false},
		{"a contraction", Negation.In("Don’t save"), true},
		{"no part of a word", Everything.In("Install"), false},
		{"a script without spaces", Everything.In("全部删除"), true},
		{"an ending", Secret.Ends("Your API keys"), true},
		{"no ending", Secret.Ends("Password hint"), false},
		{"one that both have", Everything.Adds("Delete all now", "delete all"), false},
		{"one more", Everything.Adds("Delete all forever", "delete all"), true},
		{"nothing else", Only("Close this window", WayOut, ScreenPart), true},
		{"something else", Only("Close this account", WayOut, ScreenPart), false},
		{"a synonym", LeadingOn.Any(Phrase.Means, "Weiter"), true},
		{"a known word", Known("Invoices"), true},
		{"a name", Known("Byron"), false},
	} {
		if tt.got != tt.want {
			t.Errorf("%s: got %t", tt.name, tt.got)
		}
	}
}
