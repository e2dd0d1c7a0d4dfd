//go:build linux

package promises_test

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/testkit"
)

// account signs in, as a whole window's button, by every means that an application has. It tells which of them it finds.
const account = `<title>Account</title><button style="width: 99vw; height: 90vh" onclick="signIn()">Sign in</button><button onclick="signOut()">Sign out</button><script>
const done = (request) => new Promise((resolve) => request.onsuccess = () => resolve(request.result));
async function store() {
	const opening = indexedDB.open("auth");
	opening.onupgradeneeded = () => opening.result.createObjectStore("tokens");
	return (await done(opening)).transaction("tokens", "readwrite").objectStore("tokens");
}
async function signIn() {
	localStorage.token = "local";
	await done((await store()).put("database", "token"));
	await fetch("/cookies?age=3600");
	show("Welcome");
	saw("signed in");
}
async function signOut() {
	localStorage.clear();
	await done((await store()).clear());
	await fetch("/cookies?age=0");
	show("Goodbye");
}
(async () => show("Found: " + [await (await fetch("/cookies")).text(), localStorage.token, await done((await store()).get("token"))].filter(Boolean).join(" ") + "."))();
</script>`

const signedIn = "visit lasting host partitioned local database"

func serveCookies(w *world) {
	w.Handle("/cookies", func(out http.ResponseWriter, r *http.Request) {
		age := r.URL.Query().Get("age")
		out.Header().Set("Cache-Control", "no-store")
		found := ""
		for _, c := range []struct{ name, value, more string }{
			{"a", "visit", map[string]string{"0": "Max-Age=0"}[age]},
			{"b", "lasting", "SameSite=Strict; Max-Age=" + age},
			{"__Host-c", "host", "Secure; Max-Age=" + age},
			{"d", "partitioned", "Secure; SameSite=None; Partitioned; Max-Age=" + age},
		} {
			if age != "" {
				out.Header().Add("Set-Cookie", c.name+"="+c.value+"; Path=/; HttpOnly; "+c.more)
			} else if cookie, err := r.Cookie(c.name); err == nil {
				found += " " + cookie.Value
			}
		}
		_, _ = out.Write([]byte(found[min(1, len(found)):]))
	})
}

// wantFound runs a task with those lines, and checks which sign-ins its page finds.
func (w *world) wantFound(want, lines string, args ...string) {
	w.t.Helper()
	o := w.run("", lines+"\nsteps: [{wait: {text: Found}}, {read: {role: status}, as: found}]", args...)
	if o.Outputs["found"] != "Found: "+want+"." {
		w.t.Fatalf("the page says %q, want %q", o.Outputs["found"], want)
	}
}

func TestSessions(t *testing.T) {
	story := stories(t)
	const signIn = "{wait: {text: Found}}, {click: Sign in, expect: {text: Welcome}}"
	story("a sign-in outlasts the service, and so does a sign-out", account, func(t *testing.T, w *world) {
		serveCookies(w)
		// The first origin is no longer open when the session is saved.
		w.run("", "session: work\nscope: {origins: [$URL, $OTHER]}\nsteps: ["+signIn+", {goto: $OTHER/}, "+signIn+"]")
		w.home.Errand(t, "stop")
		w.wantFound(signedIn, "session: work\nstart: $OTHER/")
		w.wantFound(signedIn, "session: work")
		w.wantFound("", "session: other")
		w.wantFound("", "")
		w.run("", "#nostart\nsession: work\nsteps: [{click: Sign out, expect: {text: Goodbye}}]")
		w.home.Errand(t, "stop")
		w.wantFound("", "session: work")
		w.wantFound(signedIn, "session: work\nstart: $OTHER/")
	})
	story("a sign-in is on disk by the time its task has ended", account, func(t *testing.T, w *world) {
		serveCookies(w)
		w.run("", "session: hasty\nsteps: ["+signIn+"]")
		killService(t, w.home)
		w.wantFound(signedIn, "session: hasty")
	})
	story("tasks take turns", buttons, func(t *testing.T, w *world) {
		first := w.start("session: shared\n" + heldThenB)
		w.await("POST c")
		second := w.start("session: shared\nsteps: [{click: A, expect: {text: Did a}}]")
		eventually(t, "both run", func() bool { return w.home.Service(t).Running == 2 })
		w.gate <- struct{}{}
		for _, caller := range []*testkit.Process{first, second} {
			caller.Outcome().Want(t, "")
		}
		w.saw("POST c", "POST b", "POST a")
	})
	story("a start that a dialog held up is still opened", `<button onclick="confirm('Sure?')">Ask</button>`+finish, func(t *testing.T, w *world) {
		w.run(api.DialogOpen, "session: asking\nsteps: [{click: Ask}]")
		o := w.run(api.DialogOpen, "session: asking\nstart: $URL/next\nsteps: [{click: Finish}]")
		w.resume("", o, "--dialog", "dismiss")
		w.saw("finish next")
	}, "/next", `<input value=next>`+finish)
	story("a file that cannot be read is left as it is", buttons, func(t *testing.T, w *world) {
		for text, words := range map[string]string{`{"version":1,"coo`: "damaged", `{"version":2,"cookies":{}}`: "newer errand"} {
			file := w.home.Write(t, filepath.Join(w.home.Dir, "sessions", "odd.json"), text)
			says(t, w.run(api.DriverLost, "session: odd\nsteps: [{click: A}]").Message, words)
			says(t, string(must(os.ReadFile(file))), text)
		}
		w.saw()
	})
}
