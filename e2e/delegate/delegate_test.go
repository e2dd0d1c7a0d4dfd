//go:build unix

// Package delegate runs contracts written for jev-gui-delegate through the command line, in real Chromium.
package delegate

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/testkit"
)

type object = map[string]any

func control(role, name string) object { return object{"role": role, "name": name} }

func says(text string) object {
	return object{"kind": "text", "target": object{"role": "status"}, "equals": text}
}

func step(id, op string, target, after object, more ...any) object {
	return with(object{"id": id, "intent": "Do " + id, "op": op, "target": target, "after": []object{after}}, more...)
}

func with(o object, more ...any) object {
	for i := 0; i < len(more); i += 2 {
		o[more[i].(string)] = more[i+1]
	}
	return o
}

func grant(id, effect, name, address string) object {
	return object{"step_id": id, "effect": effect, "target_name": name, "destination": address, "user_instruction": "The user asked for this"}
}

// A scene is one page, and the home whose service works on it.
type scene struct {
	*testing.T
	home *testkit.Home
	site *testkit.Site
}

func newScene(t *testing.T, home *testkit.Home, page string) scene {
	return scene{t, home.With(t), testkit.NewSite(t, map[string]string{"/": page, "/beds/7": "<h1>Bed 7</h1>", "/side": `<button onclick="saw('side'); parent.show('Watered')">Water</button>`})}
}

// contract is proved by its last step's `after`, unless more says otherwise.
func (s scene) contract(steps []object, more ...any) string {
	var actions []any
	var last any
	for _, each := range steps {
		actions, last = append(actions, each["op"]), each["after"]
	}
	text, _ := json.Marshal(with(object{
		"goal": "Tend the garden", "target": object{"driver": "browser", "url": "$URL/"},
		"scope": object{"origins": []string{"$URL"}, "actions": actions}, "steps": steps, "success": last,
	}, more...))
	return s.site.Expand(string(text))
}

// hurried runs what `check --convert` prints, with less patience for what is never to come.
func (s scene) hurried(contract string, args ...string) testkit.Outcome {
	converted := s.home.Errand(s.T, "check", s.home.Write(s.T, "old.json", contract), "--convert")
	if converted.Exit != 0 {
		s.Fatal(converted.Stderr)
	}
	return s.home.Run(s.T, strings.ReplaceAll(converted.Stdout, "    intent:", "    timeout: 3s\n    intent:"), args...)
}

func (s scene) want(o testkit.Outcome, reason api.Reason, code string, saw ...string) testkit.Outcome {
	s.Helper()
	o.Want(s.T, reason)
	if o.Delegated == nil || o.ResumeToken != o.TaskID || (o.EscalationReason == nil) != (code == "") || (code != "" && *o.EscalationReason != code) {
		s.Fatalf("want the code %q in %s", code, o.Stdout)
	}
	s.site.Want(s.T, saw...)
	return o
}

func TestSemantics(t *testing.T) {
	home := testkit.NewHome(t)
	for name, test := range map[string]func(*testing.T, *testkit.Home){
		"a whole form": wholeForm, "exactness": exactness, "authorizations": authorizations, "stop conditions pause": pauses,
		"the label allowlist": allowlist, "official_chrome": officialChrome, "dialogs": dialogs,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, home)
		})
	}
}

func wholeForm(t *testing.T, home *testkit.Home) {
	s := newScene(t, home, `<script>saw("width", innerWidth)</script><form action=/beds/7 onsubmit="saw('sown', plant.value, soil.value, net.checked)">
		<div role=group aria-label=Spare><input aria-label=Plant></div><div role=group aria-label=Bed><input aria-label=Plant name=plant></div>
		<select aria-label=Soil name=soil><option>Clay loam<option>clay<option>Clay</select><input type=checkbox id=net>
		<ul aria-label=Rows style="height:40px;overflow:auto"><li style="height:900px">Row</ul><output>Quince  & pear</output><button>Sow</button></form>`)
	plant, rows, net := with(control("textbox", "Plant"), "group", "Bed"), control("list", "Rows"), object{"role": "checkbox", "automation_id": "net"}
	noBanner := object{"kind": "absent", "target": object{"role": "dialog"}}
	o := s.home.Run(t, s.contract([]object{
		step("banner", "click", control("button", "Got it"), noBanner, "optional_if", noBanner),
		step("note", "copy", object{"role": "status"}, says("Quince & pear"), "output_ref", "plant"),
		step("plant", "fill", plant, object{"kind": "value", "target": plant, "input_ref": "plant"}, "input_ref", "plant"),
		step("soil", "select", control("combobox", "Soil"), object{"kind": "value", "target": control("combobox", "Soil"), "equals": "clay", "comparison": "ne"}, "input_ref", "soil"),
		step("net", "check", net, object{"kind": "checked", "target": net, "equals": true}, "optional_if", object{"kind": "checked", "target": net, "equals": true}),
		step("rows", "scroll", rows, object{"kind": "attribute", "attribute": "scrollTop", "target": rows, "equals": 130}, "browser_options", object{"scroll_y": 130}),
		step("sow", "click", control("button", "Sow"), object{"kind": "url_path", "equals": "/beds/7"}, "effect", "submit"),
	}, "inputs", object{"plant": object{"value": "", "captured": true}, "soil": object{"value": "Clay"}},
		"target", object{"driver": "browser", "url": "$URL/", "viewport_width": 900},
		"authorizations", []object{grant("sow", "submit", "Sow", "$URL/")},
		"success", []object{{"kind": "url_path_prefix", "equals": "/beds"}, {"kind": "url_query", "parameter": "plant", "input_ref": "plant"}, {"kind": "tab_count", "equals": 1}}))
	s.want(o, "", "", "width 900", "sown Quince & pear Clay true")
	if got := strings.Join(o.Completed, " "); got != "banner note plant soil net rows sow" || len(o.Remaining) != 0 || len(o.Verification) != 3 || o.Verification[1].Kind != "url_query" {
		t.Errorf("got %s", o.Stdout)
	}
}

func exactness(t *testing.T, home *testkit.Home) {
	const water = `<button onclick="saw('water'); show('Watered twice')">Water</button>`
	for _, tt := range []struct {
		name, page string
		step       object
		reason     api.Reason
		code       string
		saw        []string
	}{
		{"a name's case", water, step("s", "click", control("button", "water"), says("Watered twice")), api.TargetNotFound, "NO_MATCH", nil},
		{"a kindred role", `<input type=search aria-label=Plant>`, step("s", "click", control("textbox", "Plant"), says("")), api.TargetNotFound, "NO_MATCH", nil},
		{"part of a text", water, step("s", "click", control("button", "Water"), says("Watered")), api.ExpectationFailed, "POSTCONDITION_UNVERIFIED", []string{"water"}},
		{"part of a URL", `<a href=/beds/7?x>Bed</a>`, step("s", "click", control("link", "Bed"), object{"kind": "url", "equals": "$URL/beds/7"}), api.ExpectationFailed, "POSTCONDITION_UNVERIFIED", nil},
		{"links to one address", `<a href=/beds/7>Bed</a> <a href=/beds/7>Bed</a>`, step("s", "click", control("link", "Bed"), says("")), api.AmbiguousTarget, "AMBIGUOUS_EXACT_MATCH", nil},
		{"part of an option", `<select aria-label=Soil onchange="saw(value)"><option>Sand<option>Clay loam</select>`,
			step("s", "select", control("combobox", "Soil"), says(""), "input_ref", "soil"), api.TargetNotFound, "NO_MATCH", nil},
		{"a frame", water + `<iframe src=/side></iframe>`, step("s", "click", with(control("button", "Water"), "frame_url", "$URL/side"), says("Watered")), "", "", []string{"side"}},
	} {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			s := newScene(t, home, tt.page)
			s.want(s.hurried(s.contract([]object{tt.step}, "inputs", object{"soil": object{"value": "Clay"}})), tt.reason, tt.code, tt.saw...)
		})
	}
}

func authorizations(t *testing.T, home *testkit.Home) {
	const page = `<script>function did(what) { saw(what); show("Done"); return false }</script><button onclick="did('sender')">Sender</button>
		<form onsubmit="return did('form')"><input aria-label=Note><button>Go</button></form>`
	for _, tt := range []struct {
		name, op, role, control, effect string
		grants                          []object
		saw                             string
	}{
		{"a risky word", "click", "button", "Sender", "none", nil, "sender"},
		{"a submit button", "click", "button", "Go", "local", nil, "form"},
		{"Enter", "key", "textbox", "Note", "none", nil, "form"},
		{"another address", "click", "button", "Go", "send", []object{grant("s", "send", "Go", "$URL/?draft")}, "form"},
		{"another name", "click", "button", "Go", "send", []object{grant("s", "send", "go", "$URL/")}, "form"},
	} {
		s := newScene(t, home, page)
		t.Log(tt.name)
		steps, inputs := []object{step("s", tt.op, control(tt.role, tt.control), says("Done"), "effect", tt.effect, "input_ref", "key")}, object{"key": object{"value": "Enter"}}
		stop := s.want(s.home.Run(t, s.contract(steps, "inputs", inputs, "authorizations", tt.grants)), api.EffectNotAllowed, "EXPLICIT_TARGET_AUTHORIZATION_REQUIRED")
		s.want(s.home.Resume(t, stop), api.EffectNotAllowed, "EXPLICIT_TARGET_AUTHORIZATION_REQUIRED")
		s.want(s.home.Resume(t, stop, "--confirm"), "", "", tt.saw)
		s.want(s.home.Run(t, s.contract(steps, "inputs", inputs, "authorizations", []object{grant("s", tt.effect, tt.control, "$URL/")})), "", "", tt.saw, tt.saw)
	}
}

func dialogs(t *testing.T, home *testkit.Home) {
	s := newScene(t, home, `<button onclick="const said = String(confirm('Sure?')); saw(said); show(said)">Weed</button>`)
	weed := func(answer, shown string, grants ...object) string {
		return s.contract([]object{
			step("open", "click", control("button", "Weed"), object{"kind": "exists", "target": control("button", "Weed")}),
			step("answer", answer, nil, says(shown), "effect", "local"),
		}, "authorizations", grants)
	}
	s.want(s.home.Run(t, weed("dialog_dismiss", "false")), "", "", "false")
	s.want(s.home.Run(t, weed("dialog_accept", "true")), api.EffectNotAllowed, "EXPLICIT_TARGET_AUTHORIZATION_REQUIRED", "false")
	if o := s.want(s.home.Run(t, weed("dialog_accept", "true", grant("answer", "local", "", "$URL/"))), "", "", "false", "true"); len(o.Completed) != 2 {
		t.Errorf("completed %v", o.Completed)
	}
}

func pauses(t *testing.T, home *testkit.Home) {
	s := newScene(t, home, `<h1 id=frost>Frost</h1><button onclick="saw('water'); show('Watered')">Water</button>
		<script>new EventSource("/weather").onmessage = () => { frost.remove(); saw("thaw") }</script>`)
	thaw, thawed := make(chan struct{}), make(chan string, 4)
	s.site.OnSaw(func(text string) { thawed <- text })
	s.site.Handle("/weather", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		w.(http.Flusher).Flush()
		select {
		case <-thaw:
			fmt.Fprint(w, "retry: 600000\ndata: warm\n\n")
		case <-r.Context().Done():
		}
	})
	stop := s.home.Run(t, s.contract([]object{step("water", "click", control("button", "Water"), says("Watered"))},
		"stop_conditions", []object{{"kind": "exists", "target": control("heading", "Frost")}}))
	s.want(stop, api.PauseCondition, "CONTRACT_STOP_CONDITION")
	s.want(s.home.Resume(t, stop), api.PauseCondition, "CONTRACT_STOP_CONDITION")
	close(thaw)
	<-thawed
	s.want(s.home.Resume(t, stop), "", "", "thaw", "water")
}

// jev stands in for that paid service. It chooses the option that mentions a word, and keeps what it was sent.
func jev(t *testing.T, word string) (env []string, sent func() string) {
	var mu sync.Mutex
	var bodies string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		mu.Lock()
		bodies += string(body)
		mu.Unlock()
		var request struct {
			Questions map[string]struct{ Criteria object }
		}
		_ = json.Unmarshal(body, &request)
		answers := object{}
		for id, question := range request.Questions {
			chosen, probabilities := "none", object{}
			for option, description := range question.Criteria {
				if probabilities[option] = 0; strings.Contains(fmt.Sprint(description), word) {
					chosen = option
				}
			}
			probabilities[chosen] = 1
			answers[id] = object{"type": "choice", "choice": chosen, "confidence": 1, "probabilities": probabilities}
		}
		_ = json.NewEncoder(w).Encode(object{"answers": answers})
	}))
	t.Cleanup(server.Close)
	return []string{"TYPESAFE_BASE_URL=" + server.URL, "TYPESAFE_API_KEY=stand-in"}, func() string {
		mu.Lock()
		defer mu.Unlock()
		return bodies
	}
}

func allowlist(t *testing.T, home *testkit.Home) {
	env, sent := jev(t, "Sprinkle")
	s := newScene(t, home.With(t, env...), `<li>Private plot <button onclick="saw('sprinkle'); show('Wet')">Sprinkle</button><li>Other <button>Dig</button>`)
	run := func(labels ...string) testkit.Outcome {
		return s.hurried(s.contract([]object{step("water", "click", with(control("button", "Water"), "semantic", true), says("Wet"))}, "jev_label_allowlist", labels), "--chooser", "jev")
	}
	stop := s.want(run("Sprinkle"), api.ModelUnavailable, "UNAPPROVED_OBSERVATION_TEXT")
	if sent() != "" || !slices.ContainsFunc(stop.EscalationContext.Candidates, func(c api.DelegatedCandidate) bool { return c.Label == "[withheld]" }) {
		t.Errorf("the model was sent %q, and the result is %s", sent(), stop.Stdout)
	}
	done := s.want(run("Sprinkle", "Dig"), "", "", "sprinkle")
	if !strings.Contains(sent(), "Do water") || strings.Contains(sent(), "Private") || done.Usage.JevRequests != 1 {
		t.Errorf("the model was sent %q, and the result is %s", sent(), done.Stdout)
	}
}

// usersChrome starts a browser as its user would, on one page, and returns its debugging address.
func usersChrome(t *testing.T, page string) string {
	profile, err := os.MkdirTemp("", "chrome-") // it may still be written to as the test ends
	if err != nil {
		t.Fatal(err)
	}
	browser := exec.Command(testkit.Browser(t, false), "--headless", "--no-sandbox", "--disable-background-networking", "--remote-debugging-port=0", "--user-data-dir="+profile, page)
	browser.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // the command may be a script around the browser
	if err := browser.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = syscall.Kill(-browser.Process.Pid, syscall.SIGKILL)
		_ = browser.Wait()
		_ = os.RemoveAll(profile)
	})
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if data, _ := os.ReadFile(filepath.Join(profile, "DevToolsActivePort")); len(strings.Fields(string(data))) == 2 {
			return "http://127.0.0.1:" + strings.Fields(string(data))[0]
		}
	}
	t.Fatal("the browser announced no port")
	return ""
}

func officialChrome(t *testing.T, _ *testkit.Home) {
	s := newScene(t, testkit.NewHome(t), `<script>saw("load", document.cookie || "stranger"); document.cookie = "user"</script>
		<button onclick="saw('water'); show('Watered')">Water</button><form role=search action=/beds/7><input name=q aria-label=Plant><button>Search</button></form>`)
	loaded := make(chan string, 16)
	s.site.OnSaw(func(text string) { loaded <- text })
	s.home.Write(t, filepath.Join(s.home.Dir, "config.yaml"), "cdp: "+usersChrome(t, s.site.URL+"/"))
	<-loaded
	target := object{"driver": "browser", "connection": "official_chrome", "url": "$URL/", "tab_id": "another program's"}
	steps := []object{step("water", "click", control("button", "Water"), says("Watered"))}
	s.want(s.home.Run(t, s.contract(steps, "target", target)), "", "", "load stranger", "water")
	delete(target, "tab_id")
	s.want(s.home.Run(t, s.contract(steps, "target", target)), "", "", "load stranger", "water", "load user", "water")

	search := func(options object) testkit.Outcome {
		return s.home.Run(t, s.contract(nil, "target", target, "mode", "goal", "observation_policy", "public_ui", "goal_options", options,
			"scope", object{"origins": []string{"$URL"}, "actions": []string{"fill", "click", "key"}},
			"inputs", object{"plant": object{"value": "quince"}, "enter": object{"value": "Enter"}},
			"success", []object{{"kind": "url_query", "parameter": "q", "equals": "quince"}}))
	}
	search(object{"input_refs": []string{"plant"}}).Want(t, api.EffectNotAllowed)
	if o := search(object{"input_refs": []string{"plant"}, "search_submit_ref": "enter"}).Want(t, ""); !slices.Equal(o.Completed, []string{"goal_001", "goal_002"}) {
		t.Errorf("got %s", o.Stdout)
	}
}
