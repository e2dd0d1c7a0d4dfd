package promises_test

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/testkit"
)

func TestLateWrites(t *testing.T) {
	story := stories(t)
	const notes = `<label>Notes <input oninput="clearTimeout(window.t); window.t = setTimeout(() => post(to, value), 1600)"></label><a href=/next>Next</a>`
	story("a link waits for an autosave", notes+`<script>const to = "a"</script>`, func(t *testing.T, w *world) {
		w.run("", `steps: [{fill: Notes, value: oak}, {click: Next}]`)
		w.saw("POST a oak")
	}, "/next", "Here")
	story("a move of errand's own does not hold it back", notes+`<script>const to = "a"</script>
		<details ontoggle="fetch('/_ok?ms=2500')"><summary>More</summary><button>Deep</button></details>`, func(_ *testing.T, w *world) {
		w.run("", `steps: [{fill: Notes, value: oak}, {click: Deep}]`)
		w.saw("POST a oak")
	})
	story("a field that saves as it is left", `<label>Notes <input onchange="post('a?status=500', value)"></label><label>Tag <input></label><button onclick="show('Shut')">Shut</button>`, func(t *testing.T, w *world) {
		says(t, w.run(api.OutcomeUnknown, `steps: [{fill: Notes, value: oak}, {click: Shut}]`).Message, "HTTP 500")
	})
	story("the last step is opened again", `<button onclick="setTimeout(() => post('a?status=' + (window.again ? 200 : 500)).then(() => window.again = true), 1600)">Star</button>`, func(t *testing.T, w *world) {
		o := w.run(api.OutcomeUnknown, `steps: [{click: Star}]`)
		says(t, o.Message, "HTTP 500")
		w.resume(api.OutcomeUnknown, o)
		w.resume("", o, "--outcome", "not-done")
		w.saw("POST a", "POST a")
	})
	story("an earlier step is not gone back to", notes+buttons+`<script>const to = "c?status=500"</script>`, func(t *testing.T, w *world) {
		o := w.run(api.OutcomeUnknown, `steps: [{fill: Notes, value: oak}, {hover: Hold}, {press: Tab}]`)
		if o.Step != 1.0 {
			t.Errorf("step %v is blamed", o.Step)
		}
		refused(t, w.home.Resume(t, o, "--outcome", "not-done"), "does not go back")
		w.resume("", o, "--outcome", "done")
		w.saw("POST c oak")
	})
}

func TestAnEffectDoesSomething(t *testing.T) {
	story := stories(t)
	const clock = `<time id=now>0</time><script>setInterval(() => now.textContent = Date.now(), 50)</script>`
	for name, tt := range map[string]struct {
		page   string
		reason api.Reason
	}{
		"a dead button beside a clock": {clock + `<button onclick="classList.add('pressed')">Save</button>`, api.OutcomeUnknown},
		"one that only adds a style":   {clock + `<button onclick="document.body.insertAdjacentHTML('beforeend', '<style>b { top: 0 }</style>')">Save</button>`, api.OutcomeUnknown},
		"a counter beside a clock":     {clock + `<button onclick="n.textContent++">Save</button> <b id=n>1</b>`, ""},
		"an error in an alert":         {`<button onclick="post('a').then(() => alert('It could not be saved'))">Save</button>`, api.OutcomeUnknown},
		"a form with an empty answer":  {`<form method=post action="/_ok?status=204"><button>Save</button></form>`, ""},
	} {
		story(name, tt.page, func(_ *testing.T, w *world) {
			w.run(tt.reason, `steps: [{click: Save, effect: submit, timeout: 2s}]`)
		})
	}
	story("a refusal that the step expects", `<p id=e role=alert></p><button onclick="post('a?status=401').then(() => e.textContent = 'Wrong password')">Sign in</button>`, func(_ *testing.T, w *world) {
		w.run("", `steps: [{click: Sign in, expect: {text: Wrong password}}]`)
	})
	story("a toast counts after the page has moved on", `<button onclick="post('a').then(() => { show('Saved'); setTimeout(() => location = '/next', 1200) })">Save</button>`, func(_ *testing.T, w *world) {
		w.run("", "success: [{text: Saved}]\nsteps: [{click: Save, effect: submit}]")
	}, "/next", "The list")
}

func TestSuccessByWrites(t *testing.T) {
	story := stories(t)
	const page = buttons + `<button>Dead</button><button onclick="show('')">Close</button>`
	story("a write proves it", page, func(_ *testing.T, w *world) {
		w.run("", "success: writes\nsteps: [{click: A}, {click: Close}]")
	})
	story("an earlier one does not", page, func(t *testing.T, w *world) {
		o := w.run(api.OutcomeUnknown, "success: writes\nsteps: [{click: A}, {click: Dead}]")
		says(t, o.Message, "unproved")
		w.resume("", o, "--outcome", "done")
		w.saw("POST a")
	})
}

func TestOnlyOnce(t *testing.T) {
	story := stories(t)
	story("a whenever step that writes", `<p>Renew?</p>`+buttons, func(_ *testing.T, w *world) {
		w.run("", "whenever: [{if: {text: Renew}, click: A}]\nsteps: [{click: B}]")
		w.saw("POST a", "POST b")
	})
	story("a menu's command", `<button aria-haspopup=menu onclick="m.hidden = false">More</button>
		<div id=m role=menu hidden><div role=menuitem onclick="m.hidden = true; saw('copied')">Copy</div></div>`+finish, func(t *testing.T, w *world) {
		o := w.run(api.EffectNotAllowed, `steps: [{select: More, value: Copy}, `+lastStep)
		killService(t, w.home)
		w.resume(api.DriverLost, o, "--confirm")
		w.saw("copied")
	})
}

func TestTheBrowserDoesNotResend(t *testing.T) {
	story := stories(t, "ERRAND_BROWSER="+testkit.Program(t, "chromium"))
	story("a form whose connection drops", `<form method=post action=/order><button>Order</button></form>`, func(_ *testing.T, w *world) {
		var times atomic.Int32
		w.Handle("/order", func(http.ResponseWriter, *http.Request) {
			if w.Record("order"); times.Add(1) == 1 {
				panic(http.ErrAbortHandler)
			}
		})
		w.run(api.OutcomeUnknown, `steps: [{click: Order, effect: submit}]`)
		w.saw("order")
	})
}

// The browser crashes on a hidden page that outlives its task.
func TestAnEffectLeavesNoPageBehind(t *testing.T) {
	t.Parallel()
	w := newWorld(t, testkit.NewHome(t).With(t, "ERRAND_BROWSER="+testkit.Browser(t, true)), marker)
	close(w.gate)
	w.run("", markSteps)
	first := footprintOf(t, w.home)
	const more = 5
	for range more {
		w.run("", markSteps)
	}
	if now := footprintOf(t, w.home); now.processes >= first.processes+more {
		t.Errorf("%d processes after one task, and %d after %d more", first.processes, now.processes, more)
	}
}

func TestDownloadsThatAreNotTheFile(t *testing.T) {
	story := stories(t)
	const task = "scope: {write: [.]}\nsteps: [{download: Get, to: may.csv}]"
	for name, tt := range map[string]struct{ page, says string }{
		"a sign-in page": {`<a href="/do/a?to=/in" download>Get</a>`, "sign-in page"},
		"an error that the page saves": {`<button onclick="fetch('/do/a?status=500').then((r) => r.blob())
			.then((b) => Object.assign(document.createElement('a'), {href: window.URL.createObjectURL(b), download: 'x'}).click())">Get</button>`, "HTTP 500"},
	} {
		story(name, tt.page, func(t *testing.T, w *world) {
			o := w.run(api.ExpectationFailed, task)
			says(t, o.Message, tt.says)
			w.resume(api.ExpectationFailed, o)
			if _, err := os.Stat(filepath.Join(w.home.Work, "may.csv")); err == nil {
				t.Error("it was saved")
			}
		}, "/in", `<form><input type=password></form>`)
	}
	story("but a form's file is", `<form method=post action=/file><button>Get</button></form>`, func(_ *testing.T, w *world) {
		w.Handle("/file", func(out http.ResponseWriter, _ *http.Request) {
			out.Header().Set("Content-Disposition", "attachment")
			_, _ = io.WriteString(out, "a,b\n")
		})
		w.run("", task+"\nsuccess: [{file: may.csv}]")
	})
}
