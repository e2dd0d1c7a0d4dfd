package pagescript

import (
	"embed"
	"io/fs"
	"strings"
)

//go:embed locator/*.js
var locatorFiles embed.FS

// Locator returns the script that adds the REPL's calls to the isolated script.
// It is sent only to the pages that a script uses, so tasks do not pay for it.
func Locator() string {
	return "errandExtend(function (kit) { with (kit) return (() => {\"use strict\";\n" + joined(locatorFiles, "locator/*.js") + "return locatorCalls();\n})(); })"
}

func joined(from fs.FS, pattern string) string {
	var b strings.Builder
	names, _ := fs.Glob(from, pattern) // the pattern is fixed, and valid
	for _, name := range names {
		source, _ := fs.ReadFile(from, name) // embedded, so it is there
		b.Write(source)
	}
	return b.String()
}
