package keys

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"
)

func noEnv(string) string { return "" }

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got error %v, want one that says %q", err, part)
		}
	}
}

// closedStore fails any call that gets as far as the keyring.
func closedStore(t *testing.T) *Store {
	s := New(filepath.Join(t.TempDir(), "keys"))
	s.overdue.Add(1)
	return s
}

func TestBadInputIsRefusedWithoutRepeatingIt(t *testing.T) {
	for _, tt := range []struct{ name, key, value, want string }{
		{"key given as the name", "sk-hunter2", "x", "such as TYPESAFE_API_KEY"},
		{"name and key together", "A_KEY=hunter2", "x", "such as TYPESAFE_API_KEY"},
		{"path as the name", "../A_KEY", "hunter2", "such as TYPESAFE_API_KEY"},
		{"blank key", "A_KEY", " \n", "empty"},
		{"two lines", "A_KEY", "hunter2\nmore", "line break"},
		{"too long", "A_KEY", strings.Repeat("hunter2", 400), "in the environment instead"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			s := closedStore(t)
			err := s.Set(tt.key, tt.value)
			wantError(t, err, tt.want)
			if err != nil && strings.Contains(err.Error(), "hunter2") {
				t.Errorf("the error repeats the key: %v", err)
			}
			if names := s.Names(); names != nil {
				t.Errorf("stored %v", names)
			}
		})
	}
}

func TestKeyringIsNotAskedForAKeyNeverStored(t *testing.T) {
	s := closedStore(t)
	if _, err := s.Get("A_KEY"); !errors.Is(err, ErrNotStored) {
		t.Errorf("Get: %v, want ErrNotStored", err)
	}
	if err := s.Delete("A_KEY"); !errors.Is(err, ErrNotStored) {
		t.Errorf("Delete: %v, want ErrNotStored", err)
	}
	if value, source := s.Lookup("A_KEY", noEnv); value != "" || source != "" {
		t.Errorf("Lookup found %q in %q", value, source)
	}
}
