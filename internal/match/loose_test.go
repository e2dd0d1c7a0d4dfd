package match

import (
	"strings"
	"testing"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/ui"
)

// alone draws a page with one control. Its kind is a role, "password", or "row link".
func alone(kind, name string) (*ui.Snapshot, Use) {
	parent, role, inRow := strings.Cut(kind, " ")
	if !inRow {
		parent, role = "main", kind
	}
	n, use := &ui.Node{ID: 3, ParentID: 2, Role: role, Control: true, Described: true, Name: name}, Clicking
	switch role {
	case "textbox", "password":
		n.Role, n.Field, n.Password, use = "textbox", ui.TextField, role == "password", Filling
	case "checkbox":
		n.Field, use = ui.ToggleField, Checking
	}
	snap := &ui.Snapshot{Nodes: []*ui.Node{{ID: 1, Role: "document"}, {ID: 2, ParentID: 1, Role: parent}, n}}
	snap.Link()
	return snap, use
}

func TestWhatALooseMatchMayBe(t *testing.T) {
	for _, tt := range []struct {
		words, kind, name string
		found             bool
	}{
		{"Save", "button", "Save changes", true},
		{"Cancel", "button", "Cancel order", false},
		{"Cancel", "button", "Yes, cancel", false},
		{"Cancel", "button", "Cancel editing", true},
		{"Close", "button", "Close account", false},
		{"Close", "button", "Save and close", false},
		{"Close", "button", "Close this dialog", true},
		{"Close", "textbox", "Close date", true},
		{"Back", "button", "Back up now", false},
		{"Back", "link", "Back to the orders", true},
		{"No", "button", "No, keep it", true},
		{"No", "button", "No, delete it", false},
		{"取消", "button", "取消订单", false},
		{"Delete", "button", "Delete all", false},
		{"Delete", "button", "Delete permanently", false},
		{"Delete", "button", "Delete row", true},
		{"Delete file", "button", "Delete files", false},
		{"Löschen", "button", "Alle löschen", false},
		{"Sign out", "button", "Sign out everywhere", false},
		{"Select", "checkbox", "Select all", false},
		{"Orders", "link", "View all orders", true},
		{"Ann Lee", "link", "Mary Ann Lee", false},
		{"Ann Lee", "link", "Ann Lee-Wong", false},
		{"Ann Lee", "link", "Ann Marie Lee", false},
		{"Ann Lee", "link", "Ann Lee Jr", false},
		{"Ann Lee", "link", "Edit Ann Lee", true},
		{"William", "row link", "Williams", false},
		{"Widget", "link", "Widgets", true},
		{"Add Widget", "button", "Add New Widget", true},
		{"Room 12", "link", "Room 12 A", false},
		{"Room 1", "link", "Room 1/2", false},
		{"Room 12", "link", "Room 12, east wing", true},
		{"bo@x.example", "link", "jim-bo@x.example", false},
		{"bo@x.example", "link", "Bo <bo@x.example>", true},
		{"Admin", "checkbox", "Super Admin", false},
		{"terms", "checkbox", "I accept the terms", true},
		{"Admin", "option", "Admin tools", false},
		{"Password", "textbox", "Password hint", false},
		{"Password", "password", "", true},
	} {
		snap, use := alone(tt.kind, tt.name)
		if got := len(Find(snap, Spec{Target: contract.Target{Text: tt.words}, Use: use}).Nodes) == 1; got != tt.found {
			t.Errorf("%q finds the %s %q: %t", tt.words, tt.kind, tt.name, got)
		}
	}
}

func TestAGuessTakesNoSecretAndNoFieldOfAnotherStep(t *testing.T) {
	for _, tt := range []struct {
		words, kind, name string
		spec              Spec
		found             bool
	}{
		{"Token", "textbox", "Token name", Spec{Secret: true}, false},
		{"Code", "textbox", "Discount code", Spec{Secret: true}, false},
		{"Code", "textbox", "Verification code (required)", Spec{Secret: true}, true},
		{"Username", "textbox", "Username or email", Spec{Secret: true}, true},
		{"Key", "password", "Key to the vault", Spec{Secret: true}, true},
		{"Note", "textbox", "Note", Spec{Secret: true}, true},
		{"Address", "textbox", "Email address", Spec{Taken: []ui.ID{3}}, false},
		{"Address", "textbox", "Address", Spec{Taken: []ui.ID{3}}, true},
	} {
		snap, use := alone(tt.kind, tt.name)
		tt.spec.Target, tt.spec.Use = contract.Target{Text: tt.words}, use
		if got := len(Find(snap, tt.spec).Nodes) == 1; got != tt.found {
			t.Errorf("%q finds the %s %q: %t", tt.words, tt.kind, tt.name, got)
		}
	}
}

func TestWhatAChooserMayPick(t *testing.T) {
	for _, tt := range []struct {
		words, kind, name string
		admitted          bool
	}{
		{"log out", "button", "Sign out", true},
		{"Cancel", "button", "Never mind", true},
		{"close the dialog", "button", "×", true},
		{"Cancel", "button", "Void the order", false},
		{"remove", "button", "Delete everything", false},
		{"subscribe", "button", "Unsubscribe", false},
		{"invoice 12", "link", "Bill 13", false},
		{"invoice 12", "link", "Bill 12", true},
		{"Alice Smyth", "link", "Alice Smith", false},
		{"Active", "option", "Enabled", false},
		{"Password", "textbox", "Login", false},
	} {
		snap, use := alone(tt.kind, tt.name)
		if got := (Spec{Use: use}).Admits(snap.Nodes[2], tt.words); got != tt.admitted {
			t.Errorf("%q may be the %s %q: %t", tt.words, tt.kind, tt.name, got)
		}
	}
}

func TestWhichOptionAValueNames(t *testing.T) {
	for _, tt := range []struct{ value, labels, want string }{
		{"Admin", "Viewer|Super Admin|Admin tools|Admins", ""},
		{"Active", "Inactive|Not active", ""},
		{"iPhone", "iPhone 15", ""},
		{"London", "London, Ontario", ""},
		{"DE", "Germany (DE)", ""},
		{"bob", "bobby (Bobby Tables)|bob (Robert Hale)", "bob (Robert Hale)"},
		{"Pro", "Pro (yearly)|Pro", "Pro"},
		{"Pro", "Pro (yearly)|Pro (monthly)", "Pro (yearly)|Pro (monthly)"},
		{"Pro (yearly)", "Pro (yearly) [3]|Pro (monthly) [2]", "Pro (yearly) [3]"},
		{"Kenya", "🇰🇪 Kenya（12）", "🇰🇪 Kenya（12）"},
		{"Boots", "— Boots", "— Boots"},
		{"Figs", `No results for "Figs"|Create “Figs”`, "Create “Figs”"},
	} {
		labels := strings.Split(tt.labels, "|")
		found, _ := Among(labels, tt.value)
		var got []string
		for _, at := range found {
			got = append(got, labels[at])
		}
		if strings.Join(got, "|") != tt.want {
			t.Errorf("%q among %s: %q", tt.value, tt.labels, got)
		}
	}
}

func TestSays(t *testing.T) {
	for _, tt := range []struct {
		text, part string
		want       bool
	}{
		{"You have unsaved changes", "Saved", false},
		{"Unsaved, then saved.", "Saved", true},
		{"Inactive", "active", false},
		{"Order 120", "Order 12", false},
		{"Total: 12.50", "Total: 12", false},
		{"Total: 12.00.", "total:12", true},
		{"1,250 rows", "250 rows", false},
		{"Order #12", "Order #", true},
		{"変更を保存しました", "保存", true},
		{"to do next", "done", false},
	} {
		if got := Says(tt.text, tt.part); got != tt.want {
			t.Errorf("%q says %q: %t", tt.text, tt.part, got)
		}
	}
}

func TestAffirms(t *testing.T) {
	for text, want := range map[string]bool{
		"Saved":                         true,
		"Not saved":                     false,
		"The draft could not be saved.": false,
		"It hasn’t been saved":          false,
		"Not saved at 9. Saved at 10.":  true,
		"Like it or not, saved":         true,
		"Note saved":                    true,
		"Notes saved":                   true,
		"Noted saved":                   true,
		"Knot saved":                    true,
	} {
		if got := Affirms(text, "saved"); got != want {
			t.Errorf("%q affirms it: %t", text, got)
		}
	}
	if !Affirms("It was not saved", "not saved") {
		t.Error("a denial that is asked for is there")
	}
}
