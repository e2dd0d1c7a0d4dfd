//go:build linux

package promises_test

import (
	"bufio"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/testkit"
)

// shown tells the site once a person can see the page.
const shown = `<script>requestAnimationFrame(() => requestAnimationFrame(() => saw("shown")))</script>`

// secondFactor waits for a person to press a key, or click anywhere.
const secondFactor = `<body style="height: 95vh"><script>onpointerdown = onkeydown = () => show("Passed")</script>` + buttons + shown

const afterPassing = `steps: [{wait: {text: Passed}, timeout: 60s}, {click: A, effect: submit, expect: {text: Did a}}]`

// insist repeats a person's input until it has had its effect: a new window takes none at first.
func insist(t *testing.T, input func(), worked func() bool) {
	t.Helper()
	var next time.Time
	eventually(t, "the input has its effect", func() bool {
		if !worked() && time.Now().After(next) {
			input()
			next = time.Now().Add(6 * time.Second)
		}
		return worked()
	})
}

func (w *world) sees(record string) func() bool {
	return func() bool { return slices.Contains(w.Saw(), record) }
}

func (w *world) stopped() bool { return w.latest().Status != api.Running }

func TestAWindow(t *testing.T) {
	d := newDesk(t)
	story := stories(t, d.env...)
	for name, input := range map[string]func(*testing.T){
		"a click": d.click,
		"a key":   func(t *testing.T) { d.do(t, "mousemove", "500", "400", "key", "x") },
	} {
		story(name+" takes over", secondFactor, func(t *testing.T, w *world) {
			caller := w.start(afterPassing, "--headed")
			w.await("shown")
			insist(t, func() { input(t) }, w.stopped)
			o := caller.Outcome().Want(t, api.UserTakeover)
			w.saw("shown")
			w.resume("", o)
			w.saw("shown", "POST a")
		})
	}
	for name, page := range map[string]string{
		"link":    `<a href="$OTHER/do/b">Go</a>`,
		"timer":   `<button onclick="setTimeout(() => location = '$OTHER/do/b', 100)">Go</button>`,
		"refresh": `<button onclick="document.head.insertAdjacentHTML('beforeend', '<meta http-equiv=refresh content=0;url=$OTHER/do/b>')">Go</button>`,
		"form":    `<form method=post action="$OTHER/do/b"><button>Go</button></form>`,
		"popup":   `<button onclick="const w = window.open('/do/a'); setTimeout(() => w.location = '$OTHER/do/b', 300)">Go</button>`,
		"frame":   `<iframe srcdoc="<a target=_top href='$OTHER/do/b'>Go</a>"></iframe>`,
	} {
		story("a page's "+name+" is not taken for a person", page, func(t *testing.T, w *world) {
			o := w.run(api.OutOfScope, `steps: [{click: Go, expect: {text: Did b}}]`, "--headed")
			if saw := strings.Join(w.Saw(), ","); strings.Contains(saw, " b") {
				t.Errorf("the site saw %s", saw)
			}
			w.home.Errand(t, "cancel", o.TaskID)
		})
	}
	story("errand's own input is not taken for a person's", `<form method=post action=/do/a><label>Name <input name=n></label><label>Code <input name=c type=password></label>
		<label>Size <select name=s><option>S<option>L</select></label><label><input type=checkbox name=t>Tick</label></form><script>onkeydown = (e) => { if (e.key == "Enter") document.forms[0].submit() }</script>`, func(t *testing.T, w *world) {
		w.run("", `steps: [{reload: true}, {fill: Name, value: Ann}, {type: Code, value: "12"}, {select: Size, value: L}, {check: Tick},
			{press: Enter, in: Name, effect: submit, expect: {text: Did a}}, {back: true}, {new_tab: /do/b}]`, "--headed")
		w.saw("POST a n=Ann&c=12&s=L&t=on", "GET b")
	})

	for _, end := range []string{"enter", "close", "quit"} {
		story("login, ended by "+end, account+shown, func(t *testing.T, w *world) {
			serveCookies(w)
			login := w.home.Command("login", w.URL, "--session", end)
			keys, said := must(login.StdinPipe()), bufio.NewReader(must(login.StdoutPipe()))
			login.Stderr = login.Stdout
			launch(t, login)
			says(t, must(said.ReadString('\n')), "Sign in")
			w.await("shown")
			insist(t, func() { d.click(t) }, w.sees("signed in"))
			switch end {
			case "enter":
				must(io.WriteString(keys, "\n"))
			case "close":
				d.do(t, "key", "ctrl+w")
			case "quit":
				eventually(t, "the sign-in is on disk", func() bool {
					saved, _ := os.ReadFile(filepath.Join(w.home.Dir, "sessions", "quit.json"))
					return strings.Contains(string(saved), `"partitioned"`) && strings.Contains(string(saved), `"database"`)
				})
				for _, pid := range w.home.Service(t).Browsers {
					_ = syscall.Kill(pid, syscall.SIGTERM)
				}
				eventually(t, "the browsers have quit", func() bool { return len(w.home.Service(t).Browsers) == 0 })
			}
			says(t, string(must(io.ReadAll(said))), "Saved")
			w.wantFound(signedIn, "session: "+end)
		})
	}
	story("without a display", buttons, func(t *testing.T, w *world) {
		w.home = w.home.With(t, "DISPLAY=")
		refused(t, w.start(`steps: [{click: A}]`, "--headed").Outcome(), "needs a display")
		refused(t, w.home.Errand(t, "login", w.URL, "--session", "work"), "needs a display")
	})
	story("the browser asks nothing of its maker", buttons, func(t *testing.T, w *world) {
		w.home = w.home.With(t, "ERRAND_BROWSER="+testkit.Browser(t, true))
		// A name that cannot exist shows that the proxy is in use, with a window and without.
		w.run(api.NavigationFailed, "start: http://errand.invalid/\nsteps: [{click: A}]")
		w.run(api.NavigationFailed, "start: http://errand.invalid/\nsteps: [{click: A}]", "--headed")
		requests := d.requests()
		if others := slices.DeleteFunc(slices.Clone(requests), func(r string) bool { return strings.Contains(r, "errand.invalid") }); len(others) > 0 || len(requests) < 2 {
			t.Errorf("the proxy saw %q", requests)
		}
	})

	// A new tab, and what is typed in the address bar, may call on the search engine; so these come last.
	story("a person may leave the scope, and the task may not", secondFactor, func(t *testing.T, w *world) {
		caller := w.start(`steps: [{wait: {text: Back}, timeout: 60s}, {click: Away, expect: {text: Did b}}]`, "--headed")
		w.await("shown")
		insist(t, func() { d.goTo(t, w.Other+"/provider") }, w.sees("provider"))
		o := caller.Outcome().Want(t, api.UserTakeover)
		says(t, w.resume(api.OutOfScope, o).Message, w.Other)
		insist(t, func() { d.click(t) }, w.sees("back"))
		w.resume(api.OutOfScope, o, "--rest", w.steps(`[{click: Away, expect: {text: Did b}}]`))
		if slices.Contains(w.Saw(), "GET b") {
			t.Error("the fence stayed open after the takeover")
		}
		w.home.Errand(t, "cancel", o.TaskID)
	}, "/provider", `<body style="height: 95vh" onclick="location = '$URL/back'"><script>saw("provider")</script>`,
		"/back", `Back <a href="$OTHER/do/b">Away</a><script>saw("back")</script>`)
	story("a person's new tab is not stopped, and does not become the task's", secondFactor, func(t *testing.T, w *world) {
		caller := w.start(afterPassing, "--headed")
		w.await("shown")
		insist(t, func() { d.click(t) }, w.stopped)
		o := caller.Outcome().Want(t, api.UserTakeover)
		d.do(t, "key", "ctrl+t")
		insist(t, func() { d.goTo(t, w.Other+"/do/b") }, w.sees("GET b"))
		w.resume("", o)
		w.await("POST a")
	})
}
