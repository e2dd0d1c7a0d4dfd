package policy

import (
	"encoding/json"
	"html"
	"net/url"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func secretsOf(values ...string) *Secrets {
	s := &Secrets{}
	for _, value := range values {
		s.Add(value)
	}
	return s
}

func jsonEscaped(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted[1 : len(quoted)-1])
}

func TestMask(t *testing.T) {
	for _, tt := range []struct{ name, secrets, text, want string }{
		{"plain", "hunter2", "it is hunter2, hunter2", "it is [secret], [secret]"},
		{"in capitals", "straße1", "STRASSE1", "[secret]"},
		{"decomposed", "caf\u00e9!", "cafe\u0301!", "[secret]"},
		{"with a mask's spaces", "4111111111111111", "4111 1111-1111 1111.", "[secret]."},
		{"cut short", "hunter2hunter", "it is hunter2h…", "it is [secret]…"},
		{"cut short by dots", "Heron-Quay-4471", "Added Heron-Q...", "Added [secret]..."},
		{"cut in the middle", "Heron-Quay-4471", "Heron****4471", "[secret]****[secret]"},
		{"cut with no mark", "Heron-Quay-4471", "Key Heron-Quay-4 added", "Key [secret] added"},
		{"the word that it was made from", "password1", "Forgot your password?", "Forgot your password?"},
		{"its domain", "al@example.com", "help@example.com", "help@example.com"},
		{"one inside another", "1234|pin-12345", "pin-12345 1234", "[secret] [secret]"},
		{"one that is in the mark", "hunter2|cret", "hunter2", "[secret]"},
		{"with a line break", "line one\nline two", `line one\r\nline two`, "[secret]"},
		{"an empty one", " ", "a b", "a b"},
		{"something like it", "hunter2", "hunter 2 hunter3", "hunter 2 hunter3"},
	} {
		if got := secretsOf(strings.Split(tt.secrets, "|")...).Mask(tt.text); got != tt.want {
			t.Errorf("%s: got %q, want %q", tt.name, got, tt.want)
		}
	}
}

func TestALongSecret(t *testing.T) {
	key := "-----BEGIN KEY-----\n" + strings.Repeat("Ab3+/cD9eF0gH1iJ2kL4mN5oP6qR7sT8uVwXyZ\n", 80) + "-----END KEY-----"
	s := secretsOf(key)
	for _, form := range []string{key, jsonEscaped(key), url.QueryEscape(key)} {
		if got := s.Mask("<" + form + ">"); !strings.HasPrefix(got, "<"+Masked) || strings.ContainsAny(got, "KEYZ") {
			t.Errorf("got %.80q", got)
		}
	}
}

func TestMaskValue(t *testing.T) {
	s := &Secrets{}
	s.Include(secretsOf("hunter2"))
	got := s.MaskValue([]any{"hunter2", 1.0, map[string]any{"hunter2": []any{"a hunter2"}}})
	if want := []any{Masked, 1.0, map[string]any{Masked: []any{"a " + Masked}}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v", got)
	}
}

var encodings = []func(string) string{func(text string) string { return text }, url.QueryEscape, url.PathEscape, jsonEscaped, html.EscapeString}

// wantMasked puts something between two ends that no encoding changes, and so would show.
func wantMasked(t interface{ Errorf(string, ...any) }, middle string) {
	secret := "Zq7" + middle + "Xk4"
	s := secretsOf(secret)
	forms := s.Forms()
	for _, inner := range encodings {
		for _, outer := range encodings {
			forms = append(forms, outer(inner(secret)))
		}
	}
	for _, form := range forms {
		if got := s.Mask("(" + form + ")"); got != "("+Masked+")" {
			t.Errorf("%q, written %q, gives %q", secret, form, got)
		}
	}
}

func TestASecretIsMaskedUnderAnyTwoEncodings(t *testing.T) {
	letters := rapid.RuneFrom([]rune("ab1 \t\n\"'\\/<>&+%=?#;.*ßé中😀\u00a0\u2028\x01"))
	rapid.Check(t, func(t *rapid.T) {
		middle := rapid.StringOfN(letters, 0, 8, -1).Draw(t, "middle")
		wantMasked(t, middle)
	})
}

func FuzzMask(f *testing.F) {
	for _, middle := range []string{"", `"p&ß/<w+%\ `, "%25", "\x00\b", "[secret]"} {
		f.Add(middle)
	}
	f.Fuzz(func(t *testing.T, middle string) {
		if secretsOf(middle).Mask(middle); !utf8.ValidString(middle) || len(middle) > 100 {
			return
		}
		wantMasked(t, middle)
	})
}
