package x11

import (
	"bytes"
	"testing"
)

func authority(family byte, fields ...string) []byte {
	entry := []byte{family, 0}
	for _, field := range fields {
		entry = append(append(entry, 0, byte(len(field))), field...)
	}
	return entry
}

func TestCookieIsThatOfTheDisplay(t *testing.T) {
	file := bytes.Join([][]byte{
		authority(1, "other", "7", cookieKind, "another host"), authority(1, "here", "0", cookieKind, "another display"),
		authority(1, "here", "7", "XDM-AUTHORIZATION-1", "another kind"), authority(1, "here", "7", cookieKind, "wanted"),
	}, nil)
	if got := string(cookieIn(file, "here", "7")); got != "wanted" {
		t.Errorf("found %q", got)
	}
}

func FuzzCookieIn(f *testing.F) {
	f.Add(authority(1, "here", "7", cookieKind, "wanted"))
	f.Add(authority(1, "here", "7", cookieKind, "wanted")[:20])
	f.Fuzz(func(t *testing.T, file []byte) {
		if cookie := cookieIn(file, "here", "7"); !bytes.Contains(file, cookie) {
			t.Errorf("%q is not in the file", cookie)
		}
	})
}
