package chrome_test

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/errand-gui/errand/internal/testkit"
	"github.com/errand-gui/errand/internal/ui"
)

func TestServiceWorkerOutOfScope(t *testing.T) {
	browser := launch(t, testkit.Browser(t, false))
	for _, action := range []string{"$OTHER/take", "/pass"} {
		for _, stopped := range []bool{false, true} {
			t.Run(fmt.Sprint(action, " stopped ", stopped), func(t *testing.T) {
				v := open(t, browser, map[string]string{
					"/": `<button id=go disabled>Ready</button><script>navigator.serviceWorker.register("/worker.js");
						navigator.serviceWorker.oncontrollerchange = () => go.disabled = false</script>`,
					"/worker.js": `onactivate = (e) => e.waitUntil(clients.claim()); onfetch = (e) => e.respondWith(e.request.url.endsWith("/form")
						? new Response('<form method=post action="` + action + `"><button>Send</button></form>', {headers: {"content-type": "text/html"}}) : fetch(e.request))`,
				})
				v.site.Handle("/take", func(_ http.ResponseWriter, r *http.Request) { v.site.Record(r.Method) })
				v.site.Handle("/pass", http.RedirectHandler(v.site.Other+"/take", http.StatusTemporaryRedirect).ServeHTTP)
				v.allow(v.site.URL, v.site.Other)
				for _, origin := range []string{v.site.Other, v.site.URL} {
					v.goTo(origin)
					v.click("Ready")
				}
				if stopped {
					v.must(v.StopWorkers(v.ctx))
				}
				v.allow(v.site.URL)
				v.goTo(v.site.URL + "/form") // only its own worker has this page
				v.click("Send")
				for {
					if _, err := v.Observe(v.ctx, ui.Query{}); errors.As(err, new(*ui.OutOfScope)) {
						break
					}
					v.must(v.ctx.Err())
					v.Wait(v.ctx)
				}
				v.site.Want(t)
				v.must(v.Guard(v.ctx, func(string) bool { return true }, true))
				v.until("the released form", ui.Query{}, func(*ui.Snapshot) bool { return len(v.site.Saw()) > 0 })
				v.site.Want(t, "POST")
			})
		}
	}
}

func TestPDFHoldsNoFrameOutOfScope(t *testing.T) {
	browser := launch(t, testkit.Browser(t, false))
	export := func(page string) ([]byte, error) {
		v := open(t, browser, map[string]string{"/": page, "/inner": `<a href="https://private.example/">Private</a><script>saw("loaded")</script>`})
		v.goTo(v.site.URL)
		v.until("the frame", ui.Query{}, func(s *ui.Snapshot) bool { return len(v.site.Saw()) > 0 && !s.Busy.Any() })
		return v.Export(v.ctx, "pdf")
	}
	if _, err := export(`<iframe src="$OTHER/inner"></iframe>`); !errors.As(err, new(*ui.Rejected)) {
		t.Errorf("a frame on show gave %v", err)
	}
	for origin, held := range map[string]bool{"$URL": true, "$OTHER": false} {
		pdf, err := export(`<style>@media screen { iframe { display: none } }</style><iframe src="` + origin + `/inner"></iframe>`)
		if err != nil || bytes.Contains(pdf, []byte("private.example")) != held {
			t.Errorf("a frame of %s that only print shows: want held %t, got error %v", origin, held, err)
		}
	}
}

func TestBrowserWithAPrivateTemporaryFolder(t *testing.T) {
	private := fmt.Sprintf(`mount -t tmpfs none %q`, os.TempDir())
	if said, err := exec.Command("unshare", "-rm", "sh", "-c", private).CombinedOutput(); err != nil {
		t.Skipf("no private folder can be made here: %v %s", err, said)
	}
	folder := t.TempDir()
	wrapper, note := filepath.Join(folder, "confined"), filepath.Join(folder, "note.txt")
	script := fmt.Sprintf("#!/bin/sh\nunshare -rm sh -c '%s && exec \"$0\" --no-sandbox \"$@\"' %q \"$@\"\n", private, testkit.Browser(t, false))
	if err := errors.Join(os.WriteFile(wrapper, []byte(script), 0o700), os.WriteFile(note, []byte("up"), 0o600)); err != nil {
		t.Fatal(err)
	}
	v := open(t, launch(t, wrapper), map[string]string{"/down.txt": "down", "/": `<a href=/down.txt download>Get</a>
		<input type=file aria-label=File onchange="files[0].text().then((text) => saw(files[0].name, text))">`})
	v.goTo(v.site.URL)
	v.do("File", ui.Action{Kind: ui.Attach, Files: []string{note}})
	v.until("the upload", ui.Query{}, func(*ui.Snapshot) bool { return len(v.site.Saw()) > 0 })
	v.site.Want(t, "note.txt up")

	release, err := v.AwaitDownload(v.ctx)
	v.must(err)
	defer release()
	v.click("Get")
	v.until("the download", ui.Query{}, func(*ui.Snapshot) bool { return v.Download() != nil && v.Download().Done })
	if data, err := os.ReadFile(v.Download().Path); string(data) != "down" {
		t.Errorf("got %q, %v", data, err)
	}
}
