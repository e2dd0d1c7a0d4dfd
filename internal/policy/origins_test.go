package policy

import (
	"net/url"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/errand-gui/errand/internal/contract"
)

var coverage = []struct {
	pattern, address string
	want             bool
}{
	{"https://example.com", "https://EXAMPLE.com:443/a?b#c", true},
	{"https://example.com", "https://example.com./", true},
	{"https://example.com", "blob:https://example.com/1234", true},
	{"https://example.com", "https://ann:pw@example.com/%zz", true},
	{"https://example.com", "http://example.com", false},
	{"https://example.com", "https://example.com:8443", false},
	{"https://example.com", "https://www.example.com", false},
	{"https://example.com", "https://example.com.other.test", false},
	{"https://example.com", "https://example.com@other.test/", false},
	{"https://example.com", `https://other.test\@example.com/`, false},
	{"https://example.com", "https://other.test#@example.com", false},
	{"https://example.com", "https://other.test/?https://example.com", false},
	{"https://example.com", "view-source:https://example.com", false},
	{"example.com", "http://example.com", true},
	{"example.com", "https://example.com", true},
	{"example.com", "ftp://example.com", false},
	{"example.com:443", "https://example.com", true},
	{"example.com:443", "http://example.com", false},
	{"*.example.com", "https://a.b.example.com", true},
	{"*.example.com", "https://example.com", false},
	{"*.example.com", "https://badexample.com", false},
	{"*example.com", "https://badexample.com", false},
	{"*.", "https://example.com", false},
	{"*", "https://example.com", true},
	{"https://*.example.com:8443", "https://a.example.com:8443", true},
	{"wildcard-.example.com", "https://a.example.com", false},
	{"bücher.example", "https://xn--bcher-kva.example", true},
	{"http://[::1]:3000", "http://[::1]:3000/", true},
	{"localhost:3000", "http://127.0.0.1:3000", false},
}

func TestCovered(t *testing.T) {
	for _, tt := range coverage {
		if got := Covered([]string{tt.pattern}, tt.address); got != tt.want {
			t.Errorf("%s covers %s: %t, want %t", tt.pattern, tt.address, got, tt.want)
		}
	}
}

func TestDefaultOrigins(t *testing.T) {
	for address, want := range map[string]string{
		"http://example.com/a":    "http://example.com https://example.com http://www.example.com https://www.example.com",
		"https://www.example.com": "https://www.example.com https://example.com",
		"http://127.0.0.1:3000":   "http://127.0.0.1:3000 https://127.0.0.1:3000",
		"https://[::1]/":          "https://[::1]",
		"https://intranet":        "https://intranet",
		"file:///tmp/a.html":      "",
		"about:blank":             "",
	} {
		if got := DefaultOrigins(address); got == nil || !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("%s gives %#v, want %s", address, got, want)
		}
	}
}

func TestResolve(t *testing.T) {
	for _, tt := range [][3]string{
		{"", "example.com/a", "https://example.com/a"},
		{"about:blank", "localhost:3000", "http://localhost:3000"},
		{"", " 127.0.0.1:8080/a ", "http://127.0.0.1:8080/a"},
		{"https://example.com/a/b", "c?d", "https://example.com/a/c?d"},
		{"https://example.com/a/b", `\\other.test/`, "https://other.test/"},
		{"https://example.com/", "/100%", "https://example.com/100%25"},
		{"", "/relative", ""},
		{"https://example.com/", "ht\ttps://other.test", ""},
	} {
		if got, err := Resolve(tt[0], tt[1]); got != tt[2] || (err != nil) != (tt[2] == "") {
			t.Errorf("%q from %q gives %q, %v; want %q", tt[1], tt[0], got, err, tt[2])
		}
	}
}

func TestOnlyTheHostDecides(t *testing.T) {
	host := rapid.StringMatching(`[a-c]{1,2}(\.[a-c]{1,2}){1,2}`)
	rapid.Check(t, func(t *rapid.T) {
		allowed, actual := host.Draw(t, "allowed"), host.Draw(t, "actual")
		user := rapid.SampledFrom([]string{"", allowed + "@", "a:" + allowed + "@"}).Draw(t, "user")
		rest := rapid.SampledFrom([]string{"/", "?", "#", `\`}).Draw(t, "mark") + rapid.String().Draw(t, "rest") + "@" + allowed
		address := "https://" + user + actual + rest
		if got := Covered([]string{allowed}, address); got != (actual == allowed) {
			t.Errorf("%s covers %s: %t", allowed, address, got)
		}
		if got := Covered([]string{"*." + allowed}, address); got != strings.HasSuffix(actual, "."+allowed) {
			t.Errorf("*.%s covers %s: %t", allowed, address, got)
		}
		if !Covered(DefaultOrigins(address), address) {
			t.Errorf("%s is out of its own default scope", address)
		}
	})
}

// FuzzScope holds what the scope lets a goto reach against net/url's reading of it.
func FuzzScope(f *testing.F) {
	for _, tt := range coverage {
		f.Add(tt.address)
	}
	scope := Scope{Scope: contract.Scope{Origins: []string{"https://example.com"}}}
	f.Fuzz(func(t *testing.T, text string) {
		_ = CheckOrigin(text)
		address, err := Resolve("https://example.com/page", text)
		if err != nil || !scope.Allows(address) || address == "about:blank" || strings.HasPrefix(address, "blob:") {
			return
		}
		u, err := url.Parse(address)
		if err != nil || u.Scheme != "https" || !Covered(scope.Origins, "https://"+u.Host) {
			t.Errorf("%q is allowed, as %q", text, address)
		}
	})
}
