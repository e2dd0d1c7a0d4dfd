// Package pagescript holds the JavaScript that runs in pages.
//
// The isolated script observes and guards; the page cannot see or change it.
// The main script runs among the page's own code, and does only what cannot be
// done from outside: it notices timers, click listeners and closed shadow roots.
// The two talk through DOM events whose names start with a random channel.
package pagescript

import (
	"embed"
	"fmt"
)

//go:embed isolated/*.js main/*.js
var files embed.FS

// WorkerFence is a function for a service worker: (channel, whether it is out of scope).
//
//go:embed worker/fence.js
var WorkerFence string

const (
	// Call is the function that reaches the isolated script: (document serial, method, JSON, step) → JSON.
	Call = `function(serial, method, args, step) { return errandCall(serial, method, args, step); }`
	// Binding is the function through which the isolated script reports.
	Binding = "errandReport"
	// CauseMark is on the stack of a request whose cause is known, followed by its step; or by nothing, for the background.
	CauseMark = "errandCause"
	// IDSpan is how many node ids each document serial covers.
	IDSpan = 100_000_000
)

// Isolated returns the script for the isolated world.
func Isolated(channel string) string { return bundle("isolated", channel) }

// Main returns the script for the page's own world.
func Main(channel string) string { return bundle("main", channel) }

// bundle joins a folder's files in one scope, and calls their start function.
func bundle(folder, channel string) string {
	return fmt.Sprintf("(() => {\"use strict\";\n%sstart(%q);\n})();", joined(files, folder+"/*.js"), channel)
}
