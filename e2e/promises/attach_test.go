//go:build linux

package promises_test

import (
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/testkit"
)

// ownChrome is the debugging address of a person's browser, which the test started.
type ownChrome string

func startOwnChrome(t *testing.T, d *desk) ownChrome {
	folder := filepath.Join(api.Caller{Env: d.env}.Getenv("XDG_CONFIG_HOME"), "chromium")
	cmd := exec.Command(testkit.Browser(t, true), "--user-data-dir="+folder, "--remote-debugging-port=0", "--proxy-server="+d.proxy,
		"--no-sandbox", "--no-first-run", "--password-store=basic", "--disable-gpu", "--window-position=0,0", "--window-size=1300,880", "about:blank")
	cmd.Env = append(api.Ambient(os.Environ()), d.env...)
	launch(t, cmd)
	var lines []string
	eventually(t, "the browser listens", func() bool {
		data, _ := os.ReadFile(filepath.Join(folder, "DevToolsActivePort"))
		lines = strings.Fields(string(data))
		return len(lines) == 2
	})
	return ownChrome("http://127.0.0.1:" + lines[0])
}

func (c ownChrome) ask(method, path string, answer any) {
	reply, err := http.DefaultClient.Do(must(http.NewRequest(method, string(c)+path, nil)))
	if err != nil {
		panic(err)
	}
	defer reply.Body.Close()
	_ = json.NewDecoder(reply.Body).Decode(answer) // some answers are plain text
}

type ownTab struct{ ID, Type, URL string }

func (c ownChrome) tabs() (tabs []ownTab) {
	c.ask(http.MethodGet, "/json/list", &tabs)
	return slices.DeleteFunc(tabs, func(tab ownTab) bool { return tab.Type != "page" })
}

func (c ownChrome) open(address string) { c.ask(http.MethodPut, "/json/new?"+address, new(any)) }

// wantTabs waits until the browser has the tab that it began with, and just those of the site.
func (c ownChrome) wantTabs(w *world, paths ...string) {
	w.t.Helper()
	var got []string
	defer func() {
		if w.t.Failed() {
			w.t.Logf("the tabs are %q, want %q", got, paths)
		}
	}()
	eventually(w.t, "the right tabs are open", func() bool {
		got = nil
		for _, tab := range c.tabs() {
			got = append(got, strings.TrimPrefix(tab.URL, w.URL))
		}
		slices.Sort(got)
		return slices.Equal(got, slices.Sorted(slices.Values(append(paths, "about:blank"))))
	})
}

func TestAPersonsOwnChrome(t *testing.T) {
	d := newDesk(t)
	chrome := startOwnChrome(t, d)
	tell := stories(t, d.env...)
	story := func(name, page string, story func(*testing.T, *world), more ...string) {
		tell(name, page, func(t *testing.T, w *world) {
			t.Cleanup(func() {
				for _, tab := range chrome.tabs() {
					if tab.URL != "about:blank" {
						chrome.ask(http.MethodGet, "/json/close/"+tab.ID, new(any))
					}
				}
			})
			story(t, w)
		}, more...)
	}
	const auto = "--cdp=auto"
	story("its sign-ins are used, and not copied", account, func(t *testing.T, w *world) {
		serveCookies(w)
		chrome.open(w.URL + "/theirs")
		w.await("signed in")
		w.wantFound(signedIn, "", "--cdp", string(chrome))
		w.wantFound(signedIn, "session: work", auto)
		w.home.Errand(t, "stop")
		chrome.wantTabs(w, "/theirs")
		if _, err := os.Stat(filepath.Join(w.home.Dir, "sessions")); err == nil {
			t.Error("a session was saved")
		}
	}, "/theirs", account+`<script>signIn()</script>`)
	story("the person's tabs are neither seen nor fenced", buttons, func(t *testing.T, w *world) {
		chrome.open(w.URL + "/theirs")
		w.await("theirs")
		o := w.run(api.TargetNotFound, `steps: [{switch_tab: Private, timeout: 1s}]`, auto)
		if strings.Contains(o.Stdout, "theirs") {
			t.Errorf("their tab is named: %s", o.Stdout)
		}
		chrome.open(w.Other + "/do/b")
		w.await("GET b")
		w.resume("", o, w.steps(`[{click: A, expect: {text: Did a}}]`))
		chrome.wantTabs(w, "/theirs", w.Other+"/do/b")
	}, "/theirs", `<title>Private</title><script>saw("theirs")</script>`)
	story("a clock that ran before errand came proves nothing", `<title>Clock</title><button>Save</button> <time id=now>0</time>
		<script>setInterval(() => now.textContent = Date.now(), 50); saw("ticking")</script>`, func(t *testing.T, w *world) {
		chrome.open(w.URL + "/")
		w.await("ticking")
		o := w.run(api.OutcomeUnknown, "steps: [{click: Save, effect: submit, timeout: 1s}] #nostart", auto, "--tab", "Clock")
		w.home.Errand(t, "cancel", o.TaskID)
	})
	story("its own tabs are fenced, and closed", `<a target=_blank href=/do/a>Open</a> <a target=_blank href="$OTHER/do/b">Away</a>`, func(t *testing.T, w *world) {
		w.run("", `steps: [{click: Open, expect: {text: Did a}}, {new_tab: /}]`, auto)
		chrome.wantTabs(w)
		w.home.Errand(t, "cancel", w.run(api.OutOfScope, `steps: [{click: Away, expect: {text: Did b}}]`, auto).TaskID)
		chrome.wantTabs(w, "/") // its click has no outcome
		w.saw("GET a")
	})
	for _, own := range []string{"", "/worker"} {
		story("a redirect does not reach a service worker out of scope"+own, `<form method=post action=/pass><button>Send</button></form>`, func(t *testing.T, w *world) {
			w.Handle("/pass", http.RedirectHandler(w.Other+"/do/a", http.StatusTemporaryRedirect).ServeHTTP)
			w.run("", "scope: {origins: [$URL, $OTHER]}\nsteps: [{goto: $OTHER/worker}, {wait: {text: Ready}}]", auto)
			if own != "" {
				w.run("", "steps: [{goto: /worker}, {wait: {text: Ready}}]", auto)
			}
			w.home.Errand(t, "cancel", w.run(api.OutOfScope, "steps: [{goto: /pass}]", auto).TaskID)
			o := w.run(api.OutOfScope, "steps: [{click: Send, expect: {text: Did a}}]", auto)
			w.saw()
			w.resume("", o, "--allow-origin", w.Other)
			w.saw("POST a")
		}, "/worker", `<p>Wait</p><script>navigator.serviceWorker.register("/worker.js"); navigator.serviceWorker.oncontrollerchange = () => document.body.append("Ready")</script>`,
			"/worker.js", `onactivate = (e) => e.waitUntil(clients.claim()); onfetch = (e) => e.respondWith(fetch(e.request)) //`)
	}
	story("an edited tab is kept, and one whose outcome is unknown", `<label>Name <input></label>`+buttons, func(t *testing.T, w *world) {
		w.run("", "start: $URL/?edited\nsteps: [{fill: Name, value: Ann}]", auto)
		w.run("", "start: $URL/?sent\nsteps: [{fill: Name, value: Ann}, {click: A, effect: submit}, {goto: /}]", auto)
		o := w.run(api.OutcomeUnknown, "start: $URL/?unknown\nsteps: [{click: A, effect: submit, expect: {text: Thanks}, timeout: 1s}]", auto)
		w.home.Errand(t, "cancel", o.TaskID)
		w.home.Errand(t, "stop")
		chrome.wantTabs(w, "/?edited", "/?unknown")
	})
	story("a given tab is kept, and the person may leave by its address bar", buttons+shown, func(t *testing.T, w *world) {
		chrome.open(w.URL + "/?given")
		w.await("shown")
		w.run("", "#nostart\nsteps: [{click: A, expect: {text: Did a}}]", "--tab", "given")
		caller := w.start("#nostart\nsteps: [{click: B}, {wait: {text: Never}, timeout: 60s}]", "--tab", "given")
		w.await("POST b")
		insist(t, func() { d.goTo(t, w.Other+"/do/c") }, w.sees("GET c"))
		o := caller.Outcome().Want(t, api.UserTakeover)
		w.home.Errand(t, "cancel", o.TaskID)
		chrome.wantTabs(w, w.Other+"/do/c")
	})
	story("a form that the person sent is not sent again by a reload", `<form method=post action=/do/a></form><script>onload = () => document.forms[0].submit()</script>`, func(t *testing.T, w *world) {
		chrome.open(w.URL + "/")
		chrome.wantTabs(w, "/do/a")
		o := w.run(api.NavigationFailed, "#nostart\nsteps: [{wait: {text: Did a}}, {reload: true}]", "--tab", "/do/a")
		w.home.Errand(t, "cancel", o.TaskID)
		w.saw("POST a")
	})
	story("a tab outlives the service, and what it shows then is no proof", `<label>Name <input id=who></label>
		<button onclick="show('Saved'); post('c?hold&status=500')">Save</button>`+finish, func(t *testing.T, w *world) {
		caller := w.start(`steps: [{fill: Name, value: Ann}, {click: Save, effect: submit, expect: {text: Saved}, timeout: 60s}, {click: Finish}]`, auto)
		w.await("POST c")
		killService(t, w.home)
		w.gate <- struct{}{}
		o := caller.Outcome().Want(t, api.OutcomeUnknown)
		w.resume(api.OutcomeUnknown, o)
		w.resume(api.OutcomeUnknown, o)
		w.resume("", o, "--outcome", "done")
		w.saw("POST c", "finish Ann")
	})
	story("no browser", buttons, func(t *testing.T, w *world) {
		w.home.Errand(t, "stop")
		w.home = w.home.With(t, "XDG_CONFIG_HOME="+t.TempDir())
		says(t, w.run(api.DriverLost, `steps: [{click: A}]`, auto).Message, "chrome://inspect")
	})
}
