//go:build linux

package promises_test

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/testkit"
)

func TestTheServiceNeverWedges(t *testing.T) {
	story := stories(t)
	const b = `steps: [{click: B, expect: {text: Did b}}]`
	story("its temporary folder is cleaned out", buttons, func(t *testing.T, w *world) {
		o := w.run(api.EffectNotAllowed, `steps: [{click: A, effect: pay, expect: {text: Did a}}]`)
		pid := w.home.Service(t).PID
		socket, _ := os.ReadFile(api.AddressFile(w.home.Dir))
		eventually(t, "it is gone", func() bool { return os.RemoveAll(filepath.Dir(string(socket))) == nil })
		if now := w.home.Service(t); now == nil || now.PID != pid {
			t.Fatalf("the service is now %+v, and was %d", now, pid)
		}
		w.resume("", o, "--confirm")
		w.run("", b)
		w.saw("POST a", "POST b")
	})
	story("its home is deleted", buttons, func(t *testing.T, w *world) {
		w.home.Errand(t, "status")
		old := w.home.Service(t).PID
		if err := os.RemoveAll(w.home.Dir); err != nil {
			t.Fatal(err)
		}
		w.home.Errand(t, "status")
		if left := survivors(old); len(left) > 0 {
			t.Fatalf("the old service is still there: %v", left)
		}
		w.run("", b)
	})
	story("a page keeps trying pop-ups", buttons+`<script>open("/do/c"); setInterval(() => open("/do/c"), 20)</script>`, func(t *testing.T, w *world) {
		w.run("", `steps: [{click: A, expect: {text: Did a}}, {click: B, expect: {text: Did b}}]`)
		w.saw("POST a", "POST b")
	})
	story("an earlier task left a form half filled", `<label>Note <input></label><script>onbeforeunload = e => e.preventDefault()</script>`, func(t *testing.T, w *world) {
		for range 2 {
			w.run("", "session: desk\nsteps: [{click: Note}, {fill: Note, value: a}]")
		}
	})
	story("a proxy wants a password", "", func(t *testing.T, w *world) {
		proxy := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Proxy-Authorization") != "Basic "+base64.StdEncoding.EncodeToString([]byte("ada:p@ss")) {
				out.Header().Set("Proxy-Authenticate", `Basic realm="office"`)
				out.WriteHeader(http.StatusProxyAuthRequired)
			}
			fmt.Fprint(out, "<p>Through the proxy")
		}))
		defer proxy.Close()
		w.home = w.home.With(t, "all_proxy=", "ALL_PROXY=", "no_proxy=", "NO_PROXY=", "http_proxy="+strings.Replace(proxy.URL, "//", "//ada:p%40ss@", 1))
		w.run("", "start: http://shop.test/\nsteps: [{wait: {text: Through the proxy}}]")
	})
	story("a value is too large", `<label>Note <input oninput="saw('typed')"></label>`, func(t *testing.T, w *world) {
		w.run(api.ValueRejected, "inputs: {a: "+strings.Repeat("x", 600_000)+"}\nsteps: [{fill: Note, value: '{{a}}{{a}}'}]")
		w.saw()
	})
}

func TestTheOldestStoppedTasksLoseTheirPages(t *testing.T) {
	// Each page holds 250 MB, which it never touches.
	w := newWorld(t, testkit.NewHome(t), buttons+`<script>saw("load"); window.held = new ArrayBuffer(250 << 20)</script>`)
	var stopped []testkit.Outcome
	for range 3 {
		stopped = append(stopped, w.run(api.EffectNotAllowed, `steps: [{click: A, effect: pay, expect: {text: Did a}}]`))
	}
	w.home.Errand(t, "report", stopped[2].TaskID) // it waits until that one has been tidied up after
	for _, o := range slices.Backward(stopped) {
		w.resume("", o, "--confirm")
	}
	w.saw("load", "load", "load", "POST a", "POST a", "load", "POST a")
}

func TestWhateverGoesIntoAPasswordFieldIsASecret(t *testing.T) {
	story := stories(t)
	const page = `<label>Password <input type=password></label><label>Word <input type=password onchange="saw(value)"></label><p id=said></p>` +
		`<label>API key <input value="ak-5081"></label><button onclick="said.textContent = 'Wrong: ' + [...document.querySelectorAll('[type=password]')].map(f => f.value)">Go</button>`
	for name, text := range map[string]string{
		"spelt out":   "steps: [{fill: Password, value: quince-71}, {fill: Word, value: zq83}",
		"from inputs": "inputs: {a: quince-71, b: zq83}\nsteps: [{fill: Password, value: '{{a}}'}, {fill: Word, value: '{{b}}'}",
	} {
		story(name, page, func(t *testing.T, w *world) {
			o := w.run(api.TargetNotFound, text+", {click: Go}, {read: {id: said}, as: said}, {click: Missing, timeout: 100ms}]")
			w.saw("zq83")
			kept := o.Stdout + o.Stderr + w.home.Errand(t, "report", o.TaskID, "-o", "-").Stdout
			files, _ := filepath.Glob(filepath.Join(w.home.Dir, "journal*"))
			for _, file := range files {
				data, _ := os.ReadFile(file)
				kept += string(data)
			}
			says(t, o.Stdout, "Wrong: [secret],[secret]", "API key")
			for _, secret := range []string{"quince-71", `"zq83`, ",zq83", "ak-5081"} {
				if strings.Contains(kept, secret) {
					t.Errorf("%s was shown or stored", secret)
				}
			}
		})
	}
}
