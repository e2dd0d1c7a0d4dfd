package cope

import "testing"

func TestBothStore(t *testing.T) {
	for _, tt := range []struct {
		name, words string
		same        bool
	}{
		{"Apply changes", "Save", true},
		{"Submit", "Create user", true},
		{"Update profile", "Submit", true},
		{"Submit for approval", "Save", false},
		{"Submit application", "Save", false},
		{"Submit", "Save draft", false},
		{"Save as template", "Submit", false},
		{"Add another", "Save", false},
		{"Update", "Create", false},
		{"Create team", "Add user", false},
		{"Next", "Save", false},
	} {
		if same := bothStore(tt.name, tt.words); same != tt.same {
			t.Errorf("%q for %q: %t, want %t", tt.name, tt.words, same, tt.same)
		}
	}
}

func TestStrayed(t *testing.T) {
	for _, tt := range []struct {
		from, to string
		strayed  bool
	}{
		{"/runs/7", "/runs/7/files", false},
		{"/#/runs/7/notes?page=2", "/#/runs/7/files", false},
		{"/runs#tab1", "/runs#tab2", false},
		{"/settings/2fa", "/settings/mail", false},
		{"/#/runs/7", "/#/runs", true},
		{"/runs/7", "/runs/8", true},
	} {
		if strayed := Strayed("http://a.test"+tt.from, "http://a.test"+tt.to); strayed != tt.strayed {
			t.Errorf("from %s to %s: %t, want %t", tt.from, tt.to, strayed, tt.strayed)
		}
	}
}
