package words

import (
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
