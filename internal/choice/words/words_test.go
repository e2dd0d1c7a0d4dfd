package words

import (
	"slices"
	"strings"
	"testing"

	"github.com/errand-gui/errand/internal/choice"
)

func TestPicker(t *testing.T) {
	for _, tt := range []struct {
		name, words string
		among       string // buttons, as "Name" or "Name @ Context"
		index       int
	}{
		{"synonym", "log out", "Sign in|Sign out", 1},
		{"case, width and marks", "ＬＯＧ-ＯＵＴ", "Help|Sign out…", 1},
		{"another language", "preferences", "ヘルプ|設定", 1},
		{"word by word", "remove the picture", "Edit photo|Delete photo", 1},
		{"verb last", "edit profile", "Profil bearbeiten", 0},
		{"the kind of control", "the logout button", "Sign out", 0},
		{"the closer reading", "copy link", "Copy|Copy URL", 1},
		{"name and context", "remove wool socks", "Delete @ Shoes|Delete @ Wool socks", 1},
		{"twins", "remove", "Delete @ Shoes|Delete @ Wool socks", -1},
		{"two synonyms", "erase", "Delete|Remove", -1},
		{"the opposite", "log out", "Sign in", -1},
		{"a name that says more", "remove", "Delete account", -1},
		{"a request that says more", "do not log out", "Sign out", -1},
		{"a negated name", "speichern", "Don't save", -1},
		{"deactivating is not deleting", "deactivate account", "Delete account", -1},
		{"order matters", "sort Z to A", "Sort A to Z", -1},
		{"a letter is no article", "plan", "Plan A", -1},
		{"not a plural", "create", "News", -1},
		{"no words", "the", "My|", -1},
	} {
		t.Run(tt.name, func(t *testing.T) {
			want := choice.Want{Op: "click", Words: tt.words}
			for entry := range strings.SplitSeq(tt.among, "|") {
				name, context, _ := strings.Cut(entry, " @ ")
				want.Among = append(want.Among, choice.Control{Role: "button", Name: name, Context: context})
			}
			pick, err := Picker{}.Pick(t.Context(), want)
			if err != nil || pick.Index != tt.index || pick.By != Name || len(pick.Calls) != 0 || len(pick.Probabilities) != len(want.Among)+1 {
				t.Errorf("got %+v, %v; want %d", pick, err, tt.index)
			}
		})
	}
}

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
