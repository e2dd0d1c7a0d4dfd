package conformance

import (
	"bytes"
	"image/png"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/ui"
)

var capabilities = []check{
	{"Camera: the picture holds the boxes", is[ui.Camera], func(d *desk) {
		d.click("Ring") // which brings it into view
		box := d.find("Ring", match.Clicking).Box
		data, scale, err := d.Surface.(ui.Camera).Capture(d.ctx())
		d.must(err)
		picture, err := png.Decode(bytes.NewReader(data))
		d.must(err)
		shades := map[uint32]bool{}
		for x := int(box[0] * scale); x < int((box[0]+box[2])*scale); x++ {
			red, _, _, _ := picture.At(x, int((box[1]+box[3]/2)*scale)).RGBA()
			shades[red] = true
		}
		if size := picture.Bounds().Max; len(shades) < 2 || int((box[0]+box[2])*scale) > size.X || int((box[1]+box[3])*scale) > size.Y {
			d.Fatalf("a picture of %v has %d shades in the box %v, at scale %v", size, len(shades), box, scale)
		}
	}},
	{"Sweeper: a sweep ends", is[ui.Sweeper], func(d *desk) {
		for turn, more := 0, true; more; turn++ {
			var err error
			if more, err = d.Surface.(ui.Sweeper).Sweep(d.ctx(), turn == 0); err != nil || turn > 100 {
				d.Fatalf("turn %d: %v", turn, err)
			}
			d.look(ui.Query{})
		}
	}},
	{"Traffic: a write is recorded before it leaves", onWeb[ui.Traffic], func(d *desk) {
		traffic := d.Surface.(ui.Traffic)
		var asked atomic.Bool
		traffic.BeginStep(nil, func(bool) error { asked.Store(true); return nil })
		d.click("Post")
		d.until("the answer", ui.Query{}, func(*ui.Snapshot) bool { w := traffic.Wire(traffic.Step()); return len(w) > 0 && !w[0].Pending })
		if w := traffic.Wire(traffic.Step()); len(w) != 1 || w[0].Method != http.MethodPost || w[0].Status != http.StatusCreated || !asked.Load() {
			d.Errorf("the writes are %+v, and asked is %t", w, asked.Load())
		}
		if traffic.BeginStep(nil, nil); len(traffic.Wire(traffic.Step())) > 0 {
			d.Error("a new step has the last one's writes")
		}
	}},
	{"Dialogs: an unannounced one waits for its answer", onWeb[ui.Dialogs], func(d *desk) {
		_, _ = d.attempt("Confirm", match.Clicking, ui.Action{Kind: ui.Click}) // it may already report the dialog
		var open *ui.DialogOpen
		if d.meets(&open); open.Text != "Sure?" {
			d.Errorf("the dialog is %+v", open)
		}
		d.must(d.Surface.(ui.Dialogs).Answer(d.ctx(), contract.Dialog{Accept: true}))
		d.told("confirm true")
	}},
	{"Downloads: the file arrives whole", onWeb[ui.Downloads], func(d *desk) {
		downloads := d.Surface.(ui.Downloads)
		release, err := downloads.AwaitDownload(d.ctx())
		d.must(err)
		defer release()
		d.click("Fetch")
		d.until("the file", ui.Query{}, func(*ui.Snapshot) bool { file := downloads.Download(); return file != nil && file.Done })
		if data, err := os.ReadFile(downloads.Download().Path); err != nil || string(data) != "a note" {
			d.Fatalf("the file holds %q, %v", data, err)
		}
	}},
	{"Exporter: the page as text", is[ui.Exporter], func(d *desk) {
		if data, err := d.Surface.(ui.Exporter).Export(d.ctx(), "md"); err != nil || !bytes.Contains(data, []byte("Bolts")) {
			d.Fatalf("exported %q, %v", data, err)
		}
	}},
	{"Navigator: a load is a new document, and back returns", onWeb[ui.Navigator], func(d *desk) {
		nav := d.Surface.(ui.Navigator)
		before, serial := d.look(ui.Query{}), nav.Load().Serial
		d.click("Next")
		if after, load := d.titled("Next"), nav.Load(); after.Document == before.Document || load.Serial <= serial || !strings.HasSuffix(load.URL, "/next") {
			d.Errorf("document %d after %d, and the load %+v", after.Document, before.Document, load)
		}
		d.navigate(contract.Back, "", "Desk")
	}},
	{"Navigator: tabs open and close", onWeb[ui.Navigator], func(d *desk) {
		d.navigate(contract.NewTab, d.Site.URL+"/next", "Next")
		tabs, err := d.Surface.(ui.Navigator).Tabs(d.ctx())
		if err != nil || len(tabs) != 2 || !slices.ContainsFunc(tabs, func(t ui.Tab) bool { return t.Current && strings.HasSuffix(t.URL, "/next") }) {
			d.Errorf("the tabs are %+v, %v", tabs, err)
		}
		d.navigate(contract.CloseTab, "", "Desk")
	}},
	{"Fence: a link out of scope is stopped before its request", onWeb[ui.Fence], func(d *desk) {
		_, _ = d.attempt("Away", match.Clicking, ui.Action{Kind: ui.Click}) // it may already report the stop
		var outside *ui.OutOfScope
		if d.meets(&outside); outside.URL != d.Site.Other+"/away" || len(d.news()) > 0 {
			d.Fatalf("stopped on the way to %s, and the site saw %q", outside.URL, d.news())
		}
	}},
}
