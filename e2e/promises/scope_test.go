package promises_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/errand-gui/errand/internal/api"
)

func TestLeavingTheScope(t *testing.T) {
	story := stories(t)
	const click = `{click: Go, expect: {text: Did b}}`
	for name, tt := range map[string]struct {
		page, step string
		before     []string
		after      string
	}{
		"a link":            {`<a href="$OTHER/do/b">Go</a>`, click, nil, "GET b"},
		"a script":          {`<button onclick="location = '$OTHER/do/b'">Go</button>`, click, nil, "GET b"},
		"a redirect":        {`<a href="/do/a?to=$OTHER/do/b">Go</a>`, click, []string{"GET a"}, "GET b"},
		"a goto's redirect": {``, `{goto: "/do/a?to=$OTHER/do/b", expect: {text: Did b}}`, []string{"GET a"}, "GET b"},
		"a goto":            {`<p id=to>$OTHER/do/b</p>`, `{read: {id: to}, as: to}, {goto: "{{to}}", expect: {text: Did b}}`, nil, "GET b"},
		"a popup":           {`<button onclick="window.open('$OTHER/do/b')">Go</button>`, click, nil, "GET b"},
		"a new tab":         {`<a target=_blank href="$OTHER/do/b">Go</a>`, click, nil, "GET b"},
		"a form":            {`<form method=post action="$OTHER/do/b"><input name=x value=1><button>Go</button></form>`, `{click: Go, effect: submit, expect: {text: Did b}}`, nil, "POST b x=1"},
		"a form in a popup": {`<form method=post target=_blank action="$OTHER/do/b"><input name=x value=1><button>Go</button></form>`, click, nil, "POST b x=1"},
		"a form in a frame": {`<iframe name=f></iframe><form method=post target=f action="$OTHER/do/b"><input name=x value=1><button>Go</button></form>`, click, nil, "POST b x=1"},
		"a form's 307":      {`<form method=post action="/do/a?status=307&to=$OTHER/do/b"><input name=x value=1><button>Go</button></form>`, click, []string{"POST a x=1"}, "POST b x=1"},
		"a form's 303":      {`<form method=post action="/do/a?to=$OTHER/do/b"><button>Go</button></form>`, `{click: Go, effect: submit, expect: {text: Did b}}`, []string{"POST a"}, "GET b"},
		"a list that sends its form": {`<form method=post action="$OTHER/do/b"><label>Size <select name=x onchange="form.submit()"><option>S<option>L</select></label></form>`,
			`{select: Size, value: L, expect: {text: Did b}}`, nil, "POST b x=L"},
	} {
		story(name, tt.page, func(t *testing.T, w *world) {
			o := w.run(api.OutOfScope, "steps: ["+tt.step+"]")
			says(t, o.Message, "--allow-origin "+w.Other)
			w.resume(api.OutOfScope, o)
			refused(t, w.home.Resume(t, o, "--allow-origin", w.URL), w.Other)
			w.saw(tt.before...)
			w.resume("", o, "--allow-origin", w.Other)
			w.saw(append(tt.before, tt.after)...)
		})
	}
	story("a form that is let through is judged by its answer", `<form method=post action="$OTHER/do/b?status=500"><button>Go</button></form>`, func(t *testing.T, w *world) {
		o := w.run(api.OutOfScope, `steps: [{click: Go, effect: submit, expect: {text: Did b}}]`)
		says(t, w.resume(api.OutcomeUnknown, o, "--allow-origin", w.Other).Message, "HTTP 500")
		w.saw("POST b")
	})
	story("a start that redirects", "", func(t *testing.T, w *world) {
		o := w.run(api.OutOfScope, "start: $URL/do/a?to=$OTHER/do/b\nsteps: [{wait: {text: Did b}}]")
		w.resume("", o, "--allow-origin", w.Other)
		w.saw("GET a", "GET b")
	})
	for name, page := range map[string]string{
		"a refresh":              `<button onclick="document.head.insertAdjacentHTML('beforeend', '<meta http-equiv=refresh content=0;url=$OTHER/do/b>')">Go</button>`,
		"a blank popup, led on":  `<button onclick="window.open().location = '$OTHER/do/b'">Go</button>`,
		"a popup with no opener": `<button onclick="window.open('$OTHER/do/b', '', 'noopener')">Go</button>`,
		"a mail link":            `<a href="mailto:ann@localhost">Go</a>`,
		"an application's link":  `<button onclick="location = 'errand-test://x'">Go</button>`,
	} {
		story(name, page, func(t *testing.T, w *world) {
			w.run(api.OutOfScope, "steps: ["+click+"]")
			w.saw()
		})
	}
}

func TestScope(t *testing.T) {
	story := stories(t)
	story("a frame from elsewhere loads, and is neither read nor used", `<iframe src="$OTHER/inner"></iframe>`, func(t *testing.T, w *world) {
		o := w.run(api.TargetNotFound, `steps: [{click: Inside, timeout: 2s}]`)
		if says(t, strings.Join(o.Page.Unread, " "), w.Other); strings.Contains(o.Stdout, "Confidential") {
			t.Errorf("the frame was read: %s", o.Stdout)
		}
		w.run(api.ExpectationFailed, `steps: [{wait: {text: Confidential}, timeout: 1s}]`)
		w.run("", "scope: {origins: [$URL, $OTHER]}\nsteps: [{click: Inside}]")
		w.saw("loaded", "loaded", "loaded", "inside")
	}, "/inner", `<script>saw("loaded")</script><button onclick="saw('inside')">Inside</button><button>Confidential</button>`)
	story("blank and blob pages are their page's", `<a href=# onclick="location = window.URL.createObjectURL(new Blob(['Made here'], {type: 'text/html'})); return false">Go</a>`, func(t *testing.T, w *world) {
		w.run("", "steps: [{click: Go, expect: {text: Made here}}, {goto: 'about:blank'}]\nsuccess: [{url: blank}]")
	})
	story("other schemes are refused", buttons, func(t *testing.T, w *world) {
		for _, address := range []string{"javascript:saw('ran')", "chrome://version", "view-source:$URL/", "data:text/html,<script>fetch('$OTHER/do/a')</script>"} {
			w.run(api.OutOfScope, "inputs: {to: \""+address+"\"}\nsteps: [{goto: '{{to}}'}]")
		}
		w.saw()
	})
	story("actions", buttons+`<label>Name <input></label>`, func(t *testing.T, w *world) {
		o := w.run(api.TargetNotFound, "scope: {actions: [fill]}\nsteps: [{fill: Zebra, value: x, timeout: 1s}]")
		says(t, w.resume(api.OutOfScope, o, w.steps(`[{click: A}]`)).Message, "scope.actions")
		w.saw()
	})
	story("file addresses", "", func(t *testing.T, w *world) {
		page := "file://" + filepath.ToSlash(w.home.Write(t, "open/page.html", `Public <a href="../closed/page.html">Go</a>`))
		w.home.Write(t, "closed/page.html", "Confidential")
		refused(t, w.start("start: "+page+"\nsteps: [{wait: {text: Public}}]").Outcome(), "read:")
		o := w.run(api.OutOfScope, "start: "+page+"\nscope: {read: [open]}\nsteps: [{wait: {text: Public}}, {click: Go, expect: {text: Confidential}}]")
		if o.StepsDone != 1 {
			t.Errorf("%d steps were done, want 1", o.StepsDone)
		}
	})
	story("paths, through links too", `<label>File <input type=file onchange="saw(files[0].name)"></label><a href=/file>Get</a>`, func(t *testing.T, w *world) {
		w.Handle("/file", func(out http.ResponseWriter, _ *http.Request) {
			out.Header().Set("Content-Disposition", `attachment; filename="../../escaped.txt"`)
			_, _ = out.Write([]byte("new"))
		})
		w.home.Write(t, "in/fine.txt", "x")
		private := w.home.Write(t, "private/key.txt", "old")
		for link, target := range map[string]string{"in/link.txt": private, "in/folder": filepath.Dir(private), "in/dangling": private + ".new"} {
			if err := os.Symlink(target, filepath.Join(w.home.Work, link)); err != nil {
				t.Fatal(err)
			}
		}
		const scope = "scope: {read: [in], write: [in]}\ninputs: {path: x}\n"
		refused(t, w.start(scope+"steps: [{upload: File, value: in/link.txt}]").Outcome(), `read: ["private"]`)
		for _, path := range []string{"in/link.txt", "in/../private/key.txt", "in/folder/key.txt"} {
			w.run(api.OutOfScope, scope+"steps: [{upload: File, value: '{{path}}'}]", "--input", "path="+path)
		}
		for _, path := range []string{"in/link.txt", "in/dangling", "in/folder/"} {
			w.run(api.OutOfScope, scope+"steps: [{download: Get, to: '{{path}}'}]", "--input", "path="+path)
		}
		w.run(api.EffectNotAllowed, scope+"steps: [{download: Get, to: in/fine.txt}]")
		w.run("", scope+"steps: [{upload: File, value: in/fine.txt}, {download: Get, to: in/got/}]")
		w.saw("fine.txt")
		got, _ := os.ReadDir(filepath.Join(w.home.Work, "in/got"))
		kept, _ := os.ReadDir(filepath.Dir(private))
		if old, _ := os.ReadFile(private); string(old) != "old" || len(got) != 1 || len(kept) != 1 {
			t.Errorf("the private folder has %v, its file %q, and the download folder %v", kept, old, got)
		}
	})
}

func TestTheUsersCap(t *testing.T) {
	story := stories(t, "PIN=471108", "OTHER_PIN=1", "TYPESAFE_API_KEY=not-a-real-key")
	config := func(w *world, text string) {
		path := w.home.Write(w.t, filepath.Join(w.home.Dir, "config.yaml"), w.Expand(text))
		w.t.Cleanup(func() { os.Remove(path) })
	}
	story("origins", `<a href="$OTHER/do/b">Go</a>`, func(t *testing.T, w *world) {
		config(w, "origins: [$URL]")
		refused(t, w.start("start: $OTHER/do/a\nsteps: [{click: Go}]").Outcome(), "errand allow")
		refused(t, w.home.Errand(t, "observe", w.Other+"/do/a"), "errand allow origin")
		o := w.run(api.OutOfScope, "scope: {origins: [$URL, $OTHER]}\nsteps: [{click: Go, expect: {text: Did b}}]")
		says(t, o.Message, "errand allow origin")
		refused(t, w.home.Resume(t, o, "--allow-origin", w.Other), "errand allow origin")
		w.resume(api.OutOfScope, o, "--allow-origin", strings.TrimPrefix(w.Other, "http://"))
		w.saw()
	})
	story("effects", buttons, func(t *testing.T, w *world) {
		config(w, "effects: [submit]")
		o := w.run(api.OutOfScope, "scope: {effects: [pay]}\nsteps: [{click: A, effect: pay}]")
		refused(t, w.home.Resume(t, o, "--confirm"), "no confirmation")
		w.saw()
	})
	story("what a control's words signal", `<button onclick="saw('gone')">Remove member</button>`, func(t *testing.T, w *world) {
		config(w, "effects: [submit]")
		w.run(api.OutOfScope, "steps: [{click: Remove member}]")
		w.saw()
	})
	story("the button that a key presses", `<form onsubmit="saw('found'); return false"><label>Word <input></label><button>Find</button><button>Delete word</button></form>
		<form onsubmit="saw('gone'); return false"><label>Member <input></label><button hidden>Remove member</button></form>`, func(t *testing.T, w *world) {
		config(w, "effects: [submit]")
		w.run(api.OutOfScope, "steps: [{press: Enter, in: Member}]")
		w.run(api.OutOfScope, "steps: [{fill: Word, value: a}, {press: Enter}, {fill: Member, value: Ann}, {press: Enter}]")
		w.saw("found")
	})
	story("variables, and where a secret may go", `<label>Pin <input oninput="saw(value)"></label><iframe src="$OTHER/inner"></iframe>`, func(t *testing.T, w *world) {
		const from = "scope: {origins: [$URL, $OTHER]}\ninputs: {x: {env: %s}}\nsteps: [%s]"
		refused(t, w.start(fmt.Sprintf(from, "TYPESAFE_API_KEY", "{fill: Pin, value: '{{x}}'}")).Outcome(), "model keys")
		config(w, "env: [PIN]\nsecrets: {PIN: [$URL]}")
		refused(t, w.start(fmt.Sprintf(from, "OTHER_PIN", "{fill: Pin, value: '{{x}}'}")).Outcome(), "errand allow")
		w.run(api.OutOfScope, fmt.Sprintf(from, "PIN", "{fill: Inner, value: '{{x}}'}"))
		w.run(api.OutOfScope, fmt.Sprintf(from, "PIN", "{goto: '$OTHER/do/a?{{x}}'}"))
		w.run("", fmt.Sprintf(from, "PIN", "{fill: Pin, value: '{{x}}'}"))
		w.saw("471108")
	}, "/inner", `<label>Inner <input oninput="saw('inner', value)"></label>`)
	story("errand's own folder", `<label>File <input type=file onchange="saw('given')"></label>`, func(t *testing.T, w *world) {
		scope := fmt.Sprintf("scope: {read: [%[1]q], write: [%[1]q]}\ninputs: {home: %[2]q}\n", filepath.Dir(w.home.Dir), w.home.Dir)
		w.run(api.OutOfScope, scope+"steps: [{upload: File, value: '{{home}}/journal.db'}]")
		w.run(api.OutOfScope, scope+"steps: [{logs: '{{home}}/config.yaml'}]")
		w.saw()
	})
	story("a config that cannot be read allows nothing", buttons, func(t *testing.T, w *world) {
		config(w, "orgins: [$URL]")
		refused(t, w.start("steps: [{click: A}]").Outcome(), "orgins")
		w.saw()
	})
}
