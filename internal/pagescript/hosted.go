package pagescript

import "embed"

//go:embed hosted/*.js
var hostedFiles embed.FS

// Hosted returns a function's source, for a browser that lets scripts only read, and keeps
// nothing of them between calls. It takes a request, and answers as hosted/calls.js says.
//
// The isolated script's readers are set up anew for each document, with that window's own classes.
func Hosted() string {
	return `function (request) { const enter = function (window) { with (window) return ((dispatchEvent) => {"use strict";` + "\n" +
		joined(files, "isolated/*.js") + joined(hostedFiles, "hosted/*.js") +
		"return hostedCalls(window, enter);\n})(() => true); }; return JSON.stringify(enter(window).answer(request)); }"
}
