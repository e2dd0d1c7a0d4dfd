package chrome_test

import (
	"io"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/errand-gui/errand/internal/testkit"
	"github.com/errand-gui/errand/internal/ui"
)

func TestWritesByEveryChannel(t *testing.T) {
	browser := launch(t, testkit.Browser(t, false))
	const post = `fetch("/w", {method: "POST", body: "oak"})`
	for _, tt := range []struct {
		name, setUp, click string
		channel            ui.Channel
		foreign            bool
	}{
		{"form", "ready()", "document.forms[0].submit()", ui.ByForm, false},
		{"fetch", "ready()", post, ui.ByFetch, false},
		{"XHR", "ready()", `const x = new XMLHttpRequest(); x.open("PUT", "/w"); x.send("oak")`, ui.ByFetch, false},
		{"beacon", "ready()", `navigator.sendBeacon("/w", "oak")`, ui.ByBeacon, false},
		{"another host", "ready()", strings.Replace(post, "/w", "$OTHER/w", 1), ui.ByFetch, true},
		{"worker", `const w = new Worker("/worker.js"); ready()`, "w.postMessage(1)", ui.ByFetch, false},
		{"shared worker", `const w = new SharedWorker("/worker.js"); w.port.onmessage = ready`, "w.port.postMessage(1)", ui.ByFetch, false},
		{"service worker", `navigator.serviceWorker.register("/worker.js"); navigator.serviceWorker.oncontrollerchange = ready`,
			"navigator.serviceWorker.controller.postMessage(1)", ui.ByFetch, false},
	} {
		t.Run(tt.name, func(t *testing.T) {
			v := open(t, browser, map[string]string{
				"/": `<form method=post action=/w><input name=wood value=oak></form><button id=go disabled>Go</button>
					<script>const ready = () => go.disabled = false; ` + tt.setUp + `; go.onclick = () => {` + tt.click + `}</script>`,
				"/worker.js": `const send = () => ` + post + `.then((r) => r.text()); onmessage = send; self.onactivate = (e) => e.waitUntil(clients.claim());
					self.onconnect = ({ports: [port]}) => { port.onmessage = send; port.postMessage(1) }`,
			})
			v.site.Handle("/w", func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Access-Control-Allow-Origin", "*")
				http.Error(w, "no", http.StatusConflict)
			})
			v.goTo(v.site.URL)
			v.click("Go")
			w := v.ended("/w")
			if w.Channel != tt.channel || w.Foreign != tt.foreign || w.Status != http.StatusConflict || w.Step != v.Step() || !strings.Contains(w.Body, "oak") {
				t.Errorf("saw %+v in step %d", w, v.Step())
			}
		})
	}
}

func TestWhatIsKnownOfAWrite(t *testing.T) {
	browser := launch(t, testkit.Browser(t, false))
	story := func(name, page string, tell func(*testing.T, *visit)) {
		t.Run(name, func(t *testing.T) {
			v := open(t, browser, map[string]string{"/": page + `<script>const post = (to, how) => fetch(to, {method: "POST", ...how})</script>`, "/in": "<input type=password>"})
			v.goTo(v.site.URL)
			tell(t, v)
		})
	}
	story("a late write is its own step's, and polling is nobody's", `<button onclick="setTimeout(() => post('/_ok?late'), 1600)">A</button><button>B</button>
		<script>setInterval(() => post("/_ok?poll"), 100)</script>`, func(t *testing.T, v *visit) {
		v.click("A")
		first := v.Step()
		v.click("B")
		v.until("its timer", ui.Query{}, func(s *ui.Snapshot) bool {
			return len(v.Wire(0)) > 10 || slices.ContainsFunc(s.Signs.Timers, func(timer ui.Timer) bool { return timer.Step == first && timer.DelayMS == 1600 })
		})
		if late, poll := v.ended("late"), v.ended("poll"); late.Step != first || poll.Source != ui.FromBackground {
			t.Errorf("saw %+v and %+v; A was step %d", late, poll, first)
		}
	})
	story("the answer", `<button onclick="post('/w')">A</button>`, func(t *testing.T, v *visit) {
		v.site.Handle("/w", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			_, _ = io.WriteString(w, `{"ok":false}`)
		})
		v.click("A")
		if w := v.ended("/w"); !slices.Equal(w.Answers, []string{`{"ok":false}`}) {
			t.Errorf("saw %+v", w)
		}
	})
	story("a redirect", `<button onclick="post('/w')">A</button>`, func(t *testing.T, v *visit) {
		v.site.Handle("/w", http.RedirectHandler("/in", http.StatusFound).ServeHTTP)
		v.click("A")
		if w := v.ended("/w"); w.Status != http.StatusFound || w.Landed != v.site.URL+"/in" || !strings.Contains(strings.Join(w.Answers, ""), "password") {
			t.Errorf("saw %+v", w)
		}
	})
	story("given up", `<button onclick="post('/_ok?ms=9000', {signal: AbortSignal.timeout(50)})">A</button>`, func(t *testing.T, v *visit) {
		v.click("A")
		if w := v.ended("/_ok"); !w.Cancelled || w.Status != 0 {
			t.Errorf("saw %+v", w)
		}
	})
	story("sent again by the browser", `<link rel=icon href="data:,"><button onclick="post('/w')">A</button>`, func(t *testing.T, v *visit) {
		var times atomic.Int32
		v.site.Handle("/w", func(http.ResponseWriter, *http.Request) {
			if times.Add(1) == 1 {
				time.Sleep(time.Second)
				panic(http.ErrAbortHandler)
			}
		})
		v.click("A")
		if w := v.ended("/w"); times.Load() > 1 && !w.Resent {
			t.Errorf("the server got it %d times: %+v", times.Load(), w)
		} else if times.Load() == 1 && w.Failure == "" {
			t.Errorf("it got no answer: %+v", w)
		}
	})
	story("a socket's message and its reply", `<button id=go disabled onclick="ws.send('oak')">A</button>
		<script>const ws = new WebSocket("/_echo"); ws.onopen = () => go.disabled = false</script>`, func(t *testing.T, v *visit) {
		v.click("A")
		if w := v.ended("/_echo"); w.Channel != ui.BySocket || w.Step != v.Step() || w.Body != "oak" || !slices.Equal(w.Answers, []string{"oak"}) {
			t.Errorf("saw %+v", w)
		}
	})
}

func TestSigns(t *testing.T) {
	browser := launch(t, testkit.Browser(t, false))
	for _, tt := range []struct {
		name, html string
		want       []ui.Notice
	}{
		{"an alert", `<p role=alert>Look</p>`, []ui.Notice{{Text: "Look", Alert: true}}},
		{"marked by a class", `<p class=formError>Look</p>`, []ui.Notice{{Text: "Look", Bad: true}}},
		{"marked by its colour", `<p role=status style="color: #b00">Look</p>`, []ui.Notice{{Text: "Look", Bad: true}}},
		{"a success", `<p role=alert class="alert success">Look</p>`, []ui.Notice{{Text: "Look", Alert: true, Good: true}}},
		{"an invalid field", `<input aria-label=Age aria-invalid=true value=x>`, []ui.Notice{{Text: "invalid", Field: "Age", Bad: true}}},
		{"what is no notice", `<p class=error hidden>A</p><button class=danger>B</button><table><tr><td class=error>C</table><p class="invalid:red no-error">D</p>`, nil},
	} {
		t.Run(tt.name, func(t *testing.T) {
			v := open(t, browser, map[string]string{"/": `<button onclick="out.append(later.content)">Go</button><div id=out></div><template id=later>` + tt.html + `</template>`})
			v.goTo(v.site.URL)
			v.click("Go")
			if got := v.until("the change", ui.Query{}, func(s *ui.Snapshot) bool { return s.Signs.Changes.Restyled }).Signs.Notices; !slices.Equal(got, tt.want) {
				t.Errorf("got %+v, want %+v", got, tt.want)
			}
		})
	}
}
