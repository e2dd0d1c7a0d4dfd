//go:build linux

package promises_test

import (
	"bytes"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/testkit"
)

// lastStep stops a task, to be confirmed once its service has been killed.
const lastStep = `{click: Finish, effect: pay}]`

const finish = `<button onclick="saw('finish', document.querySelector('input')?.value ?? ''); show('Finished')">Finish</button>`

func TestRecovery(t *testing.T) {
	story := stories(t)
	story("fields are set again", `<label>Name <input></label><label><input type=checkbox onchange="saw('tick')">Tick</label>`+finish, func(t *testing.T, w *world) {
		o := w.run(api.EffectNotAllowed, `steps: [{fill: Name, value: Ann}, {check: Tick}, `+lastStep)
		killService(t, w.home)
		w.resume("", o, "--confirm")
		w.saw("tick", "tick", "finish Ann")
	})
	story("a redirect's end is opened again", `<form method=post action="/do/a?to=/next"><button>Next</button></form>`, func(t *testing.T, w *world) {
		o := w.run(api.EffectNotAllowed, `steps: [{click: Next, effect: submit}, `+lastStep)
		killService(t, w.home)
		w.resume("", o, "--confirm")
		w.saw("POST a", "finish ")
	}, "/next", finish)

	for name, tt := range map[string]struct{ page, steps, saw string }{
		"a fill that wrote":         {`<label>Name <input oninput="post('a', value)"></label>`, `{fill: Name, value: Ann}`, "POST a Ann"},
		"a fill that wrote on blur": {`<label>Name <input onchange="post('a', value)"></label><label>City <input></label>`, `{fill: Name, value: Ann}, {fill: City, value: Rome}`, "POST a Ann"},
		"a check that wrote":        {`<label><input type=checkbox onchange="post('a')">Tick</label>`, `{check: Tick}`, "POST a"},
		"a select that wrote":       {`<label>Size <select onchange="post('a', value)"><option>S<option>L</select></label>`, `{select: Size, value: L}`, "POST a L"},
		"a click":                   {`<button onclick="saw('open')">Open</button>`, `{click: Open}`, "open"},
		"a key":                     {`<body onkeydown="saw(event.key)">`, `{press: Enter}`, "Enter"},
		"a link":                    {`<a href=/once>Redeem</a>`, `{click: Redeem}`, "GET once"},
		"a form without a redirect": {`<form method=post action=/once><button>Next</button></form>`, `{click: Next, effect: submit}`, "POST once"},
	} {
		story(name+" is not repeated", tt.page+finish, func(t *testing.T, w *world) {
			w.Handle("/once", func(out http.ResponseWriter, r *http.Request) {
				w.Record(r.Method + " once")
				w.Page(out, finish)
			})
			o := w.run(api.EffectNotAllowed, `steps: [`+tt.steps+`, `+lastStep)
			killService(t, w.home)
			says(t, w.resume(api.DriverLost, o, "--confirm").Message, "steps are done", "--steps")
			w.resume(api.DriverLost, o)
			w.resume("", o, "--rest", w.steps(`[{wait: {text: Finish}}]`))
			w.saw(tt.saw)
		})
	}

	story("new steps lead on from an address that no longer opens", `<a href=/private>Enter</a><p>Welcome</p>`, func(t *testing.T, w *world) {
		var visits atomic.Int32
		w.Handle("/private", func(out http.ResponseWriter, _ *http.Request) {
			if visits.Add(1) > 1 {
				http.Error(out, "Who are you?", http.StatusForbidden)
				return
			}
			w.Page(out, finish)
		})
		o := w.run(api.EffectNotAllowed, `steps: [{goto: /private}, `+lastStep)
		killService(t, w.home)
		w.resume(api.NavigationFailed, o)
		w.resume("", o, "--rest", w.steps(`[{goto: /}, {wait: {text: Welcome}}]`))
		w.saw()
	})
	story("a wizard's Next is not pressed on its first page again", `<h1>Page 1</h1><script>let page = 1</script>
		<button onclick="post('a', page).then(() => document.querySelector('h1').textContent = 'Page ' + ++page)">Next</button>`, func(t *testing.T, w *world) {
		o := w.run(api.EffectNotAllowed, `steps: [{click: Next, effect: submit, expect: {text: Page 2}}, {click: Next, effect: pay, expect: {text: Page 3}}]`)
		killService(t, w.home)
		w.resume(api.DriverLost, o, "--confirm")
		w.saw("POST a 1")
	})
	story("nor is its form sent again by a key", `<form onsubmit="post('a').then(() => show('Page 2')); return false"><label>Name <input></label><button>Next</button></form>`, func(t *testing.T, w *world) {
		o := w.run(api.EffectNotAllowed, `steps: [{click: Next, effect: submit, expect: {text: Page 2}}, {press: Enter, in: Name, effect: pay}]`)
		killService(t, w.home)
		w.resume(api.DriverLost, o, "--confirm")
		w.saw("POST a")
	})
	story("a new page that merely lacks the error is no success", `<button onclick="post('a').then(() => show('Oops'))">Save</button>`, func(t *testing.T, w *world) {
		const task = "success: [{absent: Oops}]\nsteps: [{click: Save, effect: submit}"
		o := w.run(api.SuccessNotMet, task+"]")
		killService(t, w.home)
		w.resume(api.SuccessNotMet, o)
		w.resume(api.SuccessNotMet, o)
		// Here the success conditions were never judged on the lost page.
		o = w.run(api.InputNeeded, "inputs: {word: {pending: true}}\n"+strings.Replace(task, "Oops", "'{{word}}'", 1)+"]")
		killService(t, w.home)
		w.resume(api.DriverLost, o, "--input", "word=Oops")
		w.saw("POST a", "POST a")
	})
	for name, tt := range map[string]struct{ page, steps string }{
		"what held before the action": {`<p id=state>Ready</p><button onclick="state.remove(); post('c?hold')">Send</button>`, ``},
		"a wizard's first page": {`<p id=state>Ready</p><button onclick="state.textContent = 'Page 2'">Next</button><button onclick="post('c?hold')">Send</button>`,
			`{click: Next, effect: submit, expect: {text: Page 2}}, `},
	} {
		story(name+" is not its outcome", tt.page, func(t *testing.T, w *world) {
			o := w.run(api.OutcomeUnknown, "steps: ["+tt.steps+"{click: Send, effect: submit, expect: {text: Ready}, timeout: 2s}]")
			killService(t, w.home)
			w.resume(api.OutcomeUnknown, o)
		})
	}
	story("an action under way is unknown", buttons, func(t *testing.T, w *world) {
		caller := w.start(heldThenB)
		w.await("POST c")
		killService(t, w.home)
		o := caller.Outcome().Want(t, api.OutcomeUnknown)
		w.resume(api.OutcomeUnknown, o)
		w.resume("", o, "--outcome", "done")
		w.saw("POST c", "POST b")
	})
	story("not-done frees only its own step", `<label>Name <input oninput="setTimeout(() => post('a', value), 1700)"></label>
		<script>setInterval(async () => (await fetch("/open")).ok && document.body.append("Open"), 200)</script>`+buttons, func(t *testing.T, w *world) {
		w.OnSaw(func(string) { w.Handle("/open", func(http.ResponseWriter, *http.Request) {}) })
		caller := w.start(`steps: [{fill: Name, value: Ann}, {wait: {text: Open}, timeout: 60s}, {click: Hold, effect: submit, expect: {text: Did c}, timeout: 60s}]`)
		w.await("POST c")
		killService(t, w.home)
		w.gate <- struct{}{}
		w.resume(api.DriverLost, caller.Outcome(), "--outcome", "not-done")
		w.saw("POST a Ann", "POST c")
	})
	story("a secret is asked for again", `<label>Pin <input></label>`+finish, func(t *testing.T, w *world) {
		o := w.run(api.EffectNotAllowed, "inputs: {pin: {value: '471108', secret: true}}\nsteps: [{fill: Pin, value: '{{pin}}'}, "+lastStep)
		killService(t, w.home)
		w.resume(api.InputNeeded, o, "--confirm")
		w.resume("", o, "--input", "pin=471108")
		w.saw("finish 471108")
	})
	story("a lost sign-in is noticed", `<form method=post action=/in><button>Sign in</button></form>`, func(t *testing.T, w *world) {
		w.Handle("/in", func(out http.ResponseWriter, r *http.Request) {
			w.Record("in")
			http.SetCookie(out, &http.Cookie{Name: "user", Value: "ann"})
			http.Redirect(out, r, "/private", http.StatusSeeOther)
		})
		w.Handle("/private", func(out http.ResponseWriter, r *http.Request) {
			if len(r.Cookies()) == 0 {
				http.Redirect(out, r, "/", http.StatusFound)
				return
			}
			w.Page(out, finish)
		})
		o := w.run(api.EffectNotAllowed, `steps: [{click: Sign in}, `+lastStep)
		killService(t, w.home)
		says(t, w.resume(api.DriverLost, o, "--confirm").Message, "sign-in")
		w.saw("in")
	})
}

func TestService(t *testing.T) {
	story := stories(t)
	story("stop cancels what runs, and leaves nothing", buttons, func(t *testing.T, w *world) {
		stopped := w.run(api.EffectNotAllowed, `steps: [{click: A, effect: pay, expect: {text: Did a}}]`)
		caller := w.start(heldThenB)
		w.await("POST c")
		pid := w.home.Service(t).PID
		socket, _ := os.ReadFile(api.AddressFile(w.home.Dir))
		says(t, w.home.Errand(t, "stop").Stdout, "cancelled 1")
		caller.Outcome().Want(t, api.CancelRequested)
		if _, err := os.Stat(filepath.Dir(string(socket))); err == nil || len(survivors(pid)) > 0 {
			t.Errorf("left behind: processes %v, or %s", family(pid), filepath.Dir(string(socket)))
		}
		w.resume("", stopped, "--confirm")
		w.saw("POST c", "POST a")
	})
	story("a newer client replaces an older service once no task runs, and its stopped tasks go on", buttons, func(t *testing.T, w *world) {
		o := w.run(api.EffectNotAllowed, `steps: [{click: A, effect: pay, expect: {text: Did a}}]`)
		old, newer := w.home.Service(t).PID, w.home.Using(rebuilt(t))
		caller := w.start(heldThenB)
		w.await("POST c")
		refused(t, newer.Run(t, w.contract(`steps: [{click: B}]`)), "older errand")
		says(t, newer.Errand(t, "status").Stdout, o.TaskID)
		w.gate <- struct{}{}
		caller.Outcome().Want(t, "")
		newer.Resume(t, o, "--confirm").Want(t, "")
		if w.home.Service(t).PID == old || len(survivors(old)) > 0 {
			t.Errorf("the older service %d is still there", old)
		}
		w.saw("POST c", "POST b", "POST a")
	})
}

// rebuilt is a copy of errand that is younger, and has another build id.
func rebuilt(t *testing.T) string {
	id, err := exec.Command(testkit.Program(t, "go"), "tool", "buildid", testkit.Binary(t)).Output()
	if err != nil {
		t.Fatal(err)
	}
	program, err := os.ReadFile(testkit.Binary(t))
	if err != nil {
		t.Fatal(err)
	}
	id = bytes.TrimSpace(id)
	other := slices.Clone(id)
	slices.Reverse(other)
	path := filepath.Join(t.TempDir(), "errand")
	// A process that another test starts meanwhile would hold the file open for writing.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	if err := os.WriteFile(path, bytes.ReplaceAll(program, id, other), 0o755); err != nil {
		t.Fatal(err)
	}
	return path
}
