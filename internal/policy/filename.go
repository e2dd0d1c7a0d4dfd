package policy

import (
	"path/filepath"
	"strings"
)

// SafeName makes a server's suggestion into one visible file name.
func SafeName(suggested string) string {
	name := strings.Trim(strings.Map(func(r rune) rune {
		if r < ' ' || strings.ContainsRune(`/\:*?"<>|`, r) {
			return '_'
		}
		return r
	}, suggested), ". ")
	if name == "" || !filepath.IsLocal(name) {
		return "download"
	}
	return name
}
