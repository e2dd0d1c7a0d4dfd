package parse

import (
	"errors"
	"strings"
	"testing"

	"github.com/errand-gui/errand/internal/contract"
)

var delegateSamples = []string{"web", "window", "goal"}

func delegateSample(t testing.TB, name string) string {
	return string(readFile(t, "testdata/delegate/"+name+".json"))
}

func TestDelegateConverts(t *testing.T) {
	for _, name := range delegateSamples {
		t.Run(name, func(t *testing.T) {
			c := mustParse(t, delegateSample(t, name))
			if got := string(contract.Format(c)); got != string(readFile(t, "testdata/delegate/"+name+".yaml")) {
				t.Errorf("it converts to\n%s", got)
			}
			checkRoundTrips(t, c)
		})
	}
}

func TestDelegateRefusals(t *testing.T) {
	const lacks = " has no counterpart in errand yet"
	for _, tt := range []struct{ sample, old, changed, want string }{
		{"web", `"targets": {}`, `"targets": {"side": {}}`, "no window, or goes with a browser," + lacks},
		{"web", `"op": "click"`, `"op": "clipboard_read"`, "`clipboard_read`" + lacks},
		{"web", `"op": "click"`, `"op": "click", "surface": "side"`, "there is no surface `side`"},
		{"web", `"op": "click"`, `"op": "click", "planned_guard": "00"`, "`planned_guard`" + lacks},
		{"web", `"semantic": true`, `"control_id": "c4"`, "`control_id`" + lacks},
		{"web", `"scroll_y": 90`, `"scroll_x": 90`, "sideways"},
		{"web", `"kind": "tab_count"`, `"kind": "changed"`, "`changed`" + lacks},
		{"web", `"driver": "browser"`, `"driver": "unsupported"`, "`driver: unsupported`" + lacks},
		{"web", `"op": "click"`, `"op": "hover"`, "add it to scope.actions"},
		{"web", `"seconds": 45`, `"seconds": "45"`, "budget.seconds: expected a whole number"},
		{"web", `"language"`, `"languaje"`, "did you mean `language`?"},
		{"web", `"step_id": "book"`, `"step_id": "pay"`, "no step has the id"},
		{"web", `"input_ref": "enter"`, `"input_ref": "entr"`, "did you mean `enter`?"},
		{"web", `"value": "Enter"`, `"value": "F5"`, "not a key"},
		{"web", `"id": "more"`, `"id": "who"`, "steps[3].id"},
		{"web", `"equals": "/bookings"`, `"equals": "/a/../b"`, "dot segments"},
		{"web", `https://garden.example/book", "hwnd"`, `https://a:quince-71@garden.example/", "hwnd"`, "credentials"},
		{"window", `"c:\\tools\\trays.exe", `, ``, "`executable` is out of scope"},
		{"window", `"role": "Text"`, `"role": "Label"`, "unknown control type"},
		{"window", `"kind": "exists"`, `"kind": "url", "equals": "hwnd:5310"`, "`url` in a window" + lacks},
		{"window", `"op": "fill"`, `"op": "key"`, "does not work in a `windows` target"},
		{"goal", `"public_ui"`, `"allowlist"`, "goal mode needs"},
		{"goal", `{"value": "quince"}`, `{"value": "quince", "sensitive": true}`, "not sensitive"},
		{"goal", `, "key"]`, `]`, "needs `key`"},
	} {
		text := delegateSample(t, tt.sample)
		if !strings.Contains(text, tt.old) {
			t.Fatalf("%s has no %s", tt.sample, tt.old)
		}
		_, err := Contract("task.json", []byte(strings.Replace(text, tt.old, tt.changed, 1)))
		if err == nil || !strings.Contains(err.Error(), tt.want) || strings.Contains(err.Error(), "quince-71") {
			t.Errorf("with %s: got %v, want %q", tt.changed, err, tt.want)
		}
	}
}

func TestDelegateAuthorizationMustBeTheOnlyOne(t *testing.T) {
	text := delegateSample(t, "web")
	_, grant, _ := strings.Cut(text, `"authorizations": [`)
	grant, _, _ = strings.Cut(grant, "]")
	for name, changed := range map[string]string{"twice": grant + "," + grant, "another effect": strings.Replace(grant, "submit", "send", 1)} {
		steps := mustParse(t, strings.Replace(text, grant, changed, 1)).Steps
		if allow := steps[len(steps)-1].Allow; allow != nil {
			t.Errorf("%s: the step is allowed %v", name, allow)
		}
	}
}

// FuzzDelegate puts a text in place of one of a sample's strings, which reaches further than changing bytes at random.
func FuzzDelegate(f *testing.F) {
	for i := range 400 {
		f.Add(uint8(i), uint16(i*7), []string{`""`, `" "`, `null`, `"{{who}}"`, `7`, `{}`, `[]`, `true`, `"a\nb"`, `"/"`, `"{{"`}[i%11])
	}
	var samples [][]string
	for _, name := range delegateSamples {
		samples = append(samples, strings.Split(delegateSample(f, name), `"`))
	}
	f.Fuzz(func(t *testing.T, sample uint8, place uint16, text string) {
		parts := samples[int(sample)%len(samples)]
		at := int(place)%(len(parts)/2)*2 + 1
		c, err := Contract("f", []byte(strings.Join(parts[:at], `"`)+text+strings.Join(parts[at+1:], `"`)))
		if problems := (contract.Problems{}); err != nil && (!errors.As(err, &problems) || strings.Count(err.Error(), "\n") != len(problems)-1) {
			t.Fatalf("want one line for each problem, got %q", err)
		} else if err == nil {
			checkRoundTrips(t, c)
		}
	})
}

func TestDelegateSurfaces(t *testing.T) {
	window := func(title string) string {
		return `{"driver": "windows", "hwnd": 1, "process_id": 7, "executable": "/bin/` + title + `", "window_title": "` + title + `"}`
	}
	shows := func(surface string) string {
		return `{"kind": "exists", "surface": "` + surface + `", "target": {"role": "Button", "name": "Done"}}`
	}
	click := func(surface string) string {
		return `{"id": "` + surface + `", "intent": "Go", "op": "click", "surface": "` + surface + `", "target": {"role": "Button", "name": "Go"}, "after": [` + shows(surface) + `]}`
	}
	c := mustParse(t, `{"goal": "g", "target": `+window("a")+`, "targets": {"side": `+window("b")+`}, "scope": {"actions": ["click"], "programs": ["/bin/a", "/bin/b"]},
		"steps": [`+click("main")+`, `+click("side")+`], "success": [`+shows("main")+`, `+shows("side")+`]}`)
	var ops []string
	for _, step := range c.Steps {
		if ops = append(ops, string(step.Op)); step.Place != nil {
			ops = append(ops, step.Place.Window)
		}
	}
	if got := strings.Join(ops, " "); got != "click switch_to b click switch_to a wait switch_to b" || len(c.Success) != 1 || len(c.Scope.Programs) != 2 || c.Desktop.Window != "a" {
		t.Errorf("got %s, in\n%s", got, contract.Format(c))
	}
	checkRoundTrips(t, c)
}
