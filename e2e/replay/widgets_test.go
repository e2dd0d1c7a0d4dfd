//go:build linux

package replay_test

import (
	"strings"
	"testing"
	"time"

	"github.com/errand-gui/errand/internal/testkit"
)

// chooses gives the browser's file chooser a path, again and again until the page has the file.
func (p *person) chooses(path, had string) {
	p.t.Helper()
	var window string
	eventually(p.t, "the file chooser opens", func() bool {
		window = p.windowNamed("Open File")
		return window != ""
	})
	eventually(p.t, "the file chooser closes", func() bool {
		// It may close at any moment, and xdotool then fails.
		_, _ = p.xdotool("mousemove", "--window", window, "400", "300", "windowfocus", window, "sleep", "0.3", "key", "ctrl+l", "ctrl+a", "type", "--delay", "5", path)
		_, _ = p.xdotool("sleep", "0.4", "key", "alt+o", "sleep", "0.6")
		return p.windowNamed("Open File") == ""
	})
	p.sees(had, nil)
}

func (p *person) windowNamed(name string) string {
	found, _ := p.xdotool("search", "--onlyvisible", "--name", name) // it fails if there is none
	window, _, _ := strings.Cut(found, "\n")
	return window
}

func depot(t *testing.T) *testkit.Site {
	return testkit.NewSite(t, map[string]string{"/": read("testdata/depot.html")})
}

func TestRecordingWidgets(t *testing.T) {
	site, home := depot(t), testkit.NewHome(t)
	p := newDesk(t).record(t, site.URL+"/")
	p.click("[value=Apples]", "")
	p.click("[value=Apples]", "")
	p.click("#crates a", "")
	p.click("dialog button", "")
	p.click("[value=Pears]", "")
	p.do("key", "Tab", "Tab", "Tab", "Tab", "Tab", "Tab")
	p.types("Ur")
	p.click("#carrier", "")
	p.click("[role=option]", "Cart")
	p.click("#day", "")
	p.click("#onward", "")
	p.click("#days :nth-child(3)", "")
	p.click("[type=file]", "")
	p.chooses(home.Write(t, "bill.txt", "first"), `count.textContent == "1"`)
	p.click("#ship", "")
	eventually(t, "the dialog is answered", func() bool {
		time.Sleep(2 * moment)
		done := len(site.Saw()) == 1
		if !done {
			p.do("key", "Return")
		}
		return done
	})
	p.reads("will be shipped")
	made := p.finish()
	site.Want(t, "Pears|Urgent|Cart|03/02/2031|first")
	says(t, made.contract, `day: "2031-02-03"`, "row: Pears", "file: bill.txt", `steps:
  - check: {role: checkbox, within: "{{row}}"}
  - select: Priority
    value: "{{priority}}"
  - select: Carrier
    value: "{{carrier}}"
  - fill: Day
    value: "{{day}}"
  - upload: {id: papers}
    value: "{{file}}"
  - click: Ship
`, `{text: "{{row}} will be shipped"}`)

	again := depot(t)
	home.Write(t, "other.txt", "second")
	made.with(site.URL, again.URL).replay(t, home, "--input", "row=Plums", "--input", "priority=Usual", "--input", "carrier=Van", "--input", "day=2031-04-05", "--input", "file=other.txt").Want(t, "")
	again.Want(t, "Plums|Usual|Van|05/04/2031|second")
}
