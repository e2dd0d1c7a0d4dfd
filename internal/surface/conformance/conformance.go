// Package conformance is the one suite that every surface passes. Only tests import it.
//
// A surface is shown the desk, a small application that tells what happened to
// it. [Web] shows it in a browser; another platform builds its own, like this:
//
//	the window      has the title "Desk"
//	Name            a labelled text field; tells "enter" for that key
//	City            a text field with no name, only that caption beside it
//	Secret          a password field
//	Gift wrap       a checkbox, unchecked
//	Size            a native list of Small (chosen), Medium and Large
//	Volume          a slider from 0 to 10, at 2
//	Report          tells "name|city|secret|true or false|size|volume"
//	Ring            tells "ring", and shows the text "Rang 1", "Rang 2"…
//	Rename          tells "rename", and becomes "Renamed"
//	Locked, Unseen  a disabled button, and a hidden one
//	Later           shows the text "Arrived" 300 ms later
//	Ask             opens a modal dialog, whose button Dismiss tells "dismiss" and closes it
//	Tile            a button that tells "double", "right" and "hover"
//	Stock           a table headed Item and Count, with the rows Bolts 12 and Nuts 7
//	Far             a button that takes scrolling to see; tells "far"
//
// A surface declares a capability by implementing its interface of package ui,
// and is then held to it.
package conformance

import (
	_ "embed"
	"net/http"
	"slices"
	"testing"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/testkit"
	"github.com/errand-gui/errand/internal/ui"
)

// A Subject is a surface that shows a desk which nothing has touched.
type Subject struct {
	Surface ui.Surface
	// Saw returns all that the desk has told, in order.
	Saw func() []string
	// Lacks lists the kinds of action that the surface does not declare. It must refuse them.
	Lacks []ui.Kind
	// Site serves the desk, if it is a web page.
	Site *testkit.Site
}

//go:embed desk.html
var deskPage string

// NewSite serves the desk at /, and the pages that it links to.
func NewSite(t testing.TB) *testkit.Site {
	site := testkit.NewSite(t, map[string]string{"/": deskPage, "/next": "<title>Next</title><p>The next page", "/note.txt": "a note"})
	site.Handle("/away", func(w http.ResponseWriter, _ *http.Request) {
		site.Record("away")
		site.Page(w, "<title>Away</title>")
	})
	return site
}

// Web takes a surface that is a ui.Navigator to the desk.
func Web(t *testing.T, surface ui.Surface) Subject {
	t.Helper()
	site := NewSite(t)
	s := Subject{Surface: surface, Saw: site.Saw, Site: site}
	d := &desk{T: t, Subject: s}
	if fence, ok := surface.(ui.Fence); ok {
		d.must(fence.Guard(d.ctx(), d.inScope, false))
	}
	d.navigate(contract.Goto, site.URL+"/", "Desk")
	return s
}

// A check is one thing that a surface must do, if it declares what the check needs.
type check struct {
	name  string
	needs func(Subject) bool
	run   func(*desk)
}

func always(Subject) bool { return true }

func does(kinds ...ui.Kind) func(Subject) bool {
	return func(s Subject) bool {
		return !slices.ContainsFunc(kinds, func(kind ui.Kind) bool { return slices.Contains(s.Lacks, kind) })
	}
}

func is[Capability any](s Subject) bool {
	_, ok := s.Surface.(Capability)
	return ok
}

// onWeb is for a capability that only the web page can exercise.
func onWeb[Capability any](s Subject) bool { return s.Site != nil && is[Capability](s) }

// Run holds the subject to all that it declares, one subtest a check.
func Run(t *testing.T, s Subject) {
	for _, c := range slices.Concat(observing, acting, capabilities) {
		if c.needs(s) {
			t.Run(c.name, func(t *testing.T) { c.run(&desk{T: t, Subject: s, heard: len(s.Saw())}) })
		}
	}
}
