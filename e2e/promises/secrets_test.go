package promises_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"html"
	"image"
	"image/png"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/testkit"
)

// Every encoding changes the middle of the secret, and leaves its two ends to be searched for.
const secret = `Zq7marker "p&ß/<w+%\ Xk4marker`

func wantNoSecret(t *testing.T, where, text string) {
	t.Helper()
	for _, end := range []string{"zq7marker", "xk4marker"} {
		if at := strings.Index(strings.ToLower(text), end); at >= 0 {
			t.Errorf("%s has the secret: %q", where, text[max(0, at-80):min(len(text), at+80)])
		}
	}
}

func wantNoSecretIn(t *testing.T, folder string) {
	t.Helper()
	_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, _ error) error {
		if entry.Type().IsRegular() {
			data, _ := os.ReadFile(path)
			wantNoSecret(t, path, string(data))
		}
		return nil
	})
}

// gossip repeats what is typed in every place and form that a page can.
const gossip = `<label>Token <input id=token></label><button onclick="tell(token.value)">Tell</button><div id=out></div>
<button onclick="confirm(token.value)">Ask</button><script>
function tell(v) {
	saw(v);
	const forms = [v, encodeURIComponent(v), JSON.stringify(v), String(new URLSearchParams({v})), v.toUpperCase()];
	for (const form of forms) {
		out.append(Object.assign(document.createElement("p"), {textContent: "Echo " + form, title: form}));
		out.append(Object.assign(document.createElement("button"), {textContent: "Use " + form}));
		console.log(form);
	}
	out.append(Object.assign(document.createElement("a"), {href: "/x?" + forms[1], textContent: "Link"}));
	out.append(Object.assign(document.createElement("p"), {role: "alert", textContent: "x".repeat(140) + " " + v}));
	document.title = localStorage.plain = v;
	localStorage.nested = JSON.stringify({v});
	localStorage.harmless = "kept";
	document.cookie = "c=" + forms[1];
	const opening = indexedDB.open("db");
	opening.onupgradeneeded = () => opening.result.createObjectStore("s").put({v}, 1);
	history.pushState(0, "", "/?" + forms[3]);
	alert(v);
}</script>`

const tell = "inputs: {token: {env: TOKEN}}\nscope: {write: [out]}\nsteps: [{fill: Token, value: '{{token}}'}, {click: Tell, expect: {text: 'Echo {{token}}'}}, "

func TestSecrets(t *testing.T) {
	story := stories(t, "TOKEN="+secret)
	check := func(t *testing.T, w *world, outcomes ...testkit.Outcome) {
		t.Helper()
		id := outcomes[0].TaskID
		for _, o := range append(outcomes, w.home.Errand(t, "report", id, "-o", "-"), w.home.Errand(t, "status", id), w.home.Errand(t, "status", "--json")) {
			wantNoSecret(t, "what was printed", o.Stdout+o.Stderr)
		}
		wantNoSecretIn(t, w.home.Dir)
	}
	story("outputs, exports, logs and the session's file", gossip, func(t *testing.T, w *world) {
		o := w.run("", "session: work\n"+tell+"{read: {id: out}, as: echo}, {read: Token, as: field}, {export: out/p.md}, {export: out/p.html}, {logs: out/log.txt}]")
		w.saw(secret)
		says(t, o.Stdout, "Echo [secret]")
		check(t, w, o, w.home.Errand(t, "observe", "--session", "work"), w.run("", "#nostart\nsession: work\nsteps: [{read: {id: out}, as: echo}]"))
		wantNoSecretIn(t, filepath.Join(w.home.Work, "out"))
		says(t, string(must(os.ReadFile(filepath.Join(w.home.Dir, "sessions", "work.json")))), "kept")
	})
	story("escalations", gossip, func(t *testing.T, w *world) {
		o := w.run(api.AmbiguousTarget, tell+"{click: Use, timeout: 2s}]")
		check(t, w, o,
			w.resume(api.TargetNotFound, o, w.steps(`[{click: "No {{token}}", timeout: 1s}]`)),
			w.resume(api.NotActionable, o, w.steps(`[{export: out/p.pdf}]`)),
			w.resume(api.DialogOpen, o, w.steps(`[{click: Ask}]`)),
			w.resume(api.NavigationFailed, o, "--dialog", "dismiss", w.steps(`[{click: Link}, {wait: {text: Zebra}, timeout: 1s}]`)))
	})
	story("one that the contract spells out", gossip, func(t *testing.T, w *world) {
		text := "inputs: {token: {value: '" + secret + "', secret: true}}\nsteps: [{fill: Token, value: '" + secret + "'}, {click: Tell, effect: pay}]"
		o := w.run(api.EffectNotAllowed, text)
		check(t, w, o, w.resume("", o, "--confirm"))
		w.saw(secret)
	})
	story("an address that is one", buttons, func(t *testing.T, w *world) {
		w.home = w.home.With(t, "SITE="+w.Other)
		o := w.run(api.EffectNotAllowed, "inputs: {site: {env: SITE}}\nstart: '{{site}}/'\nsteps: [{click: A, effect: pay, expect: {text: Did a}}]")
		w.home.Errand(t, "stop")
		if bytes.Contains(must(os.ReadFile(filepath.Join(w.home.Dir, "journal.db"))), []byte(w.Other)) {
			t.Error("the journal has the address")
		}
		w.resume("", o, "--confirm")
		w.saw("POST a")
	})
	story("a model is not told", gossip, func(t *testing.T, w *world) {
		w.Handle("/model/chat/completions", func(out http.ResponseWriter, r *http.Request) {
			wantNoSecret(t, "the question", string(must(io.ReadAll(r.Body))))
			w.Record("asked")
			http.Error(out, "no", http.StatusBadRequest)
		})
		w.home = w.home.With(t, "ERRAND_OPENAI_BASE_URL="+w.URL+"/model", "ERRAND_OPENAI_API_KEY=test", "ERRAND_OPENAI_MODEL=test")
		check(t, w, w.run(api.ModelUnavailable, tell+"{click: 'whichever employs {{token}}', timeout: 2s}]", "--chooser", "openai"))
		w.await("asked")
	})
}

// In these pages only what shows the secret is red, and only the rest is blue.
func TestScreenshots(t *testing.T) {
	story := stories(t, "TOKEN="+secret)
	for name, script := range map[string]string{
		"text":           `out.textContent = "It is " + v`,
		"encoded text":   `for (const form of [encodeURIComponent(v), JSON.stringify(v), new URLSearchParams({v}), encodeURI(v)]) out.appendChild(document.createElement("p")).textContent = form`,
		"split text":     `for (const part of [v.slice(0, 5), v.slice(5)]) out.appendChild(document.createElement("b")).textContent = part`,
		"overflowing":    `out.style.cssText = "width: 20px; height: 10px; white-space: nowrap"; out.textContent = v`,
		"text and child": `out.append(v, document.createElement("br")); out.appendChild(document.createElement("b")).textContent = v`,
		"controls":       `out.innerHTML = "<textarea></textarea><input><input type=button><select><option></select>"; const [a, b, c, d] = out.children; a.value = b.placeholder = c.value = d[0].text = v`,
		"a shadow root":  `out.attachShadow({mode: "closed"}).textContent = v`,
		"a frame":        `out.innerHTML = "<iframe style='border: 20px solid white; padding: 20px'></iframe>"; const b = out.firstChild.contentDocument.body; b.style.color = "red"; b.textContent = v`,
		"another site":   `out.innerHTML = "<iframe></iframe>"; out.firstChild.src = "$OTHER/echo#" + encodeURIComponent(v)`,
		"far down":       `out.style.marginTop = "3000px"; out.textContent = v; kept.style.cssText = "position: fixed; top: 0; color: blue"; out.scrollIntoView()`,
	} {
		page := `<style>#out, #out *, input, ::placeholder { color: red; font: bold 20px sans-serif }</style><h1 id=kept style="color: blue">Kept</h1>
			<label>Token <input id=token></label><button onclick="tell(token.value)">Tell</button><div id=out></div><script>function tell(v) { ` + script + ` }</script>`
		story(name, page, func(t *testing.T, w *world) {
			const task = "scope: {write: [.]}\nsteps: [{fill: Token, value: '{{token}}'}, {click: Tell}, {screenshot: %s.png}]\ninputs: {token: %s}"
			o := w.run("", fmt.Sprintf(task, "masked", "{env: TOKEN}"))
			pictures := [][]byte{must(os.ReadFile(filepath.Join(w.home.Work, "masked.png")))}
			for _, found := range regexp.MustCompile(`image/png;base64,([^"]+)`).FindAllStringSubmatch(w.home.Errand(t, "report", o.TaskID, "-o", "-").Stdout, -1) {
				pictures = append(pictures, must(base64.StdEncoding.DecodeString(html.UnescapeString(found[1]))))
			}
			if len(pictures) < 2 {
				t.Error("the report has no picture")
			}
			for _, picture := range pictures {
				if red, blue := colours(must(png.Decode(bytes.NewReader(picture)))); red > 0 || blue == 0 {
					t.Errorf("a picture has %d pixels of the secret, and %d of the rest", red, blue)
				}
			}
			if name == "text" {
				w.run("", fmt.Sprintf(task, "plain", "public"))
				if red, _ := colours(must(png.Decode(bytes.NewReader(must(os.ReadFile(filepath.Join(w.home.Work, "plain.png"))))))); red == 0 {
					t.Error("text that is no secret does not show either")
				}
			}
		}, "/echo", `<body style="color: red"><script>document.body.append(decodeURIComponent(location.hash))</script>`)
	}
}

func colours(picture image.Image) (red, blue int) {
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			switch r, g, b, _ := picture.At(x, y).RGBA(); {
			case g > 0x2000:
			case r > 0xf000 && b < 0x2000:
				red++
			case b > 0xf000 && r < 0x2000:
				blue++
			}
		}
	}
	return red, blue
}
