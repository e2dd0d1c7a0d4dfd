package parse

import (
	"errors"
	"strings"
	"testing"

	"github.com/errand-gui/errand/internal/contract"
)

const head = "goal: g\nsuccess: {text: Done}\n"

// step is a contract whose only step starts on line 4.
func step(lines ...string) string {
	return head + "steps:\n  - " + strings.Join(lines, "\n    ") + "\n"
}

func problems(t *testing.T, text string) contract.Problems {
	t.Helper()
	c, err := Contract("task.yaml", []byte(text))
	var ps contract.Problems
	if !errors.As(err, &ps) || c != nil {
		t.Fatalf("got error %v, want Problems and no contract", err)
	}
	return ps
}

// Each mistake gives one problem, which starts with want.
var mistakes = []struct {
	name, text, want string
	inSchema         bool // the schema rejects it too
}{
	{"empty file", "# nothing\n", "task.yaml: the file is empty", false},
	{"a list", "- click: Save\n", "1: expected a contract", true},
	{"no goal", "success: {text: a}\n", "1: goal: `goal` is missing", true},
	{"no success", "goal: g\n", "1: success: `success` is missing", true},
	{"misspelt success", "goal: g\nsuccss: {text: a}\n", "2: succss: unknown key `succss`; did you mean `success`?", true},
	{"empty success", "goal: g\nsuccess: []\n", "2: success: the list is empty", true},
	{"success in prose", "goal: g\nsuccess: it worked\n", "2: success: expected a condition, such as {text: Saved}", true},
	{"newer version", head + "version: 2\nfuture: x\n", "3: version: this errand reads contracts up to version 1; upgrade", true},
	{"duplicate key", head + "goal: h\n", "3: goal: `goal` is given twice, first on line 1", false},
	{"duplicate JSON key", "{\"goal\": \"g\",\n\"goal\": \"h\", \"success\": {\"text\": \"a\"}}", "2: goal: `goal` is given twice", false},
	{"second document", head + "---\n" + head, "4: a second YAML document", false},
	{"scope key at the top", head + "origins: [a.example]\n", "3: origins: unknown key `origins`; it goes under `scope`", true},
	{"shell line", head + "start: {launch: gedit notes.txt}\n", "3: start.launch: `launch` takes a list, never a shell line", false},
	{"two places", head + "start: {launch: [gedit], window: Notes}\n", "3: start: give exactly one of `url`, `launch` and `window`", true},
	{"start without scheme", head + "start: shop.example/cart\n", "3: start: the URL has no scheme", false},
	{"start at a port", head + "start: localhost:3000\n", "3: start: the URL has no scheme", false},
	{"start without host", head + "start: http:///a\n", "3: start: the URL's host or port is not valid", false},
	{"script URL", step("goto: javascript:alert(1)"), "4: steps[1].goto: errand does not open URLs of this scheme", false},
	{"session as a path", head + "session: ../work\n", "3: session: a session's name becomes a file name", true},
	{"session as a device", head + "session: NUL\n", "3: session: a session's name becomes a file name, and Windows", false},
	{"origin with a path", head + "scope: {origins: [https://a.example/app]}\n", "3: scope.origins[1]: an origin has no path; write `https://a.example`", true},
	{"origin with a bad port", head + "scope: {origins: [a.example:70000]}\n", "3: scope.origins[1]: `a.example:70000` is not an origin", false},
	{"origin with an inner star", head + "scope: {origins: [a.*.example]}\n", "3: scope.origins[1]: `a.*.example` is not an origin", true},
	{"every origin", head + "scope: {origins: ['*']}\n", "3: scope.origins[1]: `*` alone is not allowed", true},
	{"origin from an input", head + "inputs: {a: b}\nscope: {origins: '{{a}}'}\n", "4: scope.origins: {{name}} is not substituted here", false},
	{"unknown action", head + "scope: {actions: [navigate]}\n", "3: scope.actions[1]: unknown operation `navigate`; did you mean `goto`?", true},
	{"negative budget", head + "budget: {steps: -1}\n", "3: budget.steps: expected a whole number from 0", true},
	{"value and env", head + "inputs: {a: {value: b, env: C}}\n", "3: inputs.a: both `value` and `env`", true},
	{"env with a dollar", head + "inputs: {a: {env: $HOME}}\n", "3: inputs.a.env: expected the name of an environment variable", true},
	{"input as a list", head + "inputs: {a: [b]}\n", "3: inputs.a: expected text, or a map", true},

	{"misspelt operation", step("clik: Save"), "4: steps[1].clik: unknown key `clik`; did you mean `click`?", true},
	{"like no key", step("click_button: Save"), "4: steps[1].click_button: unknown key `click_button`; the nearest are click, ", true},
	{"whole page of a click", step("click: Save", "full_page: true"), "5: steps[1].full_page: `full_page` does not go with `click`; remove it, or use screenshot", true},
	{"language in words", head + "browser: {locale: German}\n", "3: browser.locale: unknown language `German`; write its tag", false},
	{"city for a zone", head + "browser: {timezone: Tokyo}\n", "3: browser.timezone: unknown time zone `Tokyo`", false},
	{"unknown device", head + "browser: {device: Pixel 3}\n", "3: browser.device: unknown device `Pixel 3`; the nearest are Pixel 5, Pixel 7 or Pixel 8", false},
	{"the browser's own header", head + "browser: {headers: {Host: a.example}}\n", "3: browser.headers.Host: the browser sets Host itself", false},
	{"two headers in one", head + `browser: {headers: {X-A: "1\r\nX-B: 2"}}`, "3: browser.headers.X-A: the value of the header X-A has a line break", false},
	{"camel case", step("doubleClick: Save"), "4: steps[1].doubleClick: unknown key `doubleClick`; did you mean `double_click`?", true},
	{"another tool's word", step("fill: Name", "text: Ada"), "5: steps[1].text: unknown key `text`; did you mean `value`?", true},
	{"two operations", step("click: Edit", "fill: Name", "value: Ada"), "5: steps[1].fill: a step has one operation, and this has `click` and `fill`", true},
	{"no operation", step("expect: {text: a}"), "4: steps[1]: the step has no operation; to check something, use `wait`", true},
	{"value on click", step("click: Save", "value: a"), "5: steps[1].value: `value` does not go with `click`; remove it, or use fill, type, select or upload", true},
	{"in on click", step("click: Edit", "in: Ada"), "5: steps[1].in: `in` does not go with `click`; narrow the target with `within`", true},
	{"fill without value", step("fill: Name"), "4: steps[1]: `fill` needs `value`", true},
	{"fill with nothing", step("fill: Name", "value:"), `5: steps[1].value: no value; write text, or "" to clear`, true},
	{"fill with a list", step("fill: Name", "value: [a, b]"), "5: steps[1].value: expected text", true},
	{"value inside the target", step("fill: {name: Town, value: Ely}"), "4: steps[1].fill.value: unknown key `value`; it goes beside the operation", true},
	{"read without as", step("read: Total"), "4: steps[1]: `read` needs `as`", true},
	{"read over an input", step("read: Total", "as: a") + "inputs: {a: b}\n", "5: steps[1].as: `a` is already an input", false},
	{"achieve without expect", step("achieve: Pay"), "4: steps[1]: `achieve` needs `expect`", true},
	{"drag without to", step("drag: Card"), "4: steps[1]: `drag` needs `to`", true},
	{"back false", step("back: false"), "4: steps[1].back: expected true", true},
	{"wait for a time", step("wait: 2s"), "4: steps[1].wait: `wait` takes a condition, not a time", true},
	{"misspelt key", step("press: Entre"), `4: steps[1].press: unknown key "Entre"; did you mean "Enter"?`, false},
	{"text for press", step("press: hello world"), `4: steps[1].press: unknown key "hello world"; press takes one key`, false},
	{"bad viewport", step("viewport: wide"), "4: steps[1].viewport: expected a size", true},
	{"export format", step("export: page.docx"), "4: steps[1].export: the path's ending picks the format", false},
	{"screenshot true", step("screenshot: true"), "4: steps[1].screenshot: expected a file's path", true},
	{"path with an escape", step(`screenshot: "out\new.png"`), "4: steps[1].screenshot: the path holds a control character", false},
	{"unknown effect", step("click: a", "effect: sumbit"), "5: steps[1].effect: unknown effect `sumbit`; did you mean `submit`?", true},
	{"unknown dialog", step("click: a", "dialog: ok"), "5: steps[1].dialog: expected accept, dismiss or {accept: text}", true},
	{"milliseconds", step("click: a", "timeout: 5000"), "5: steps[1].timeout: a bare number counts seconds", true},
	{"zero timeout", step("click: a", "timeout: 0"), "5: steps[1].timeout: expected a time above zero", true},
	{"duplicate id", step("click: a", "id: x") + "  - {click: b, id: x}\n", "6: steps[2].id: the step on line 5 has the id `x` too", false},
	{"whenever without if", head + "whenever: [{click: OK}]\n", "3: whenever[1]: a `whenever` step needs `if`", true},

	{"empty target", step(`click: " "`), "4: steps[1].click: the text is empty", true},
	{"target of only within", step("click: {within: Ada}"), "4: steps[1].click: the target would match anything", true},
	{"selector as a comment", step("click: #save"), "4: steps[1].click: no value; write a target", true},
	{"misspelt role", step("click: {role: buton}"), "4: steps[1].click.role: unknown role `buton`; did you mean `button`?", true},
	{"nth from zero", step("click: {name: a, nth: 0}"), "4: steps[1].click.nth: expected a whole number from 1", true},
	{"comma in braces", step("wait: {text: Hello, Ada}"), "4: steps[1].wait.Ada: unknown key `Ada`; within { }, put text that holds a comma in quotes", true},
	{"no space after a colon", step("wait: {text:Hello}"), "4: steps[1].wait.text:Hello: unknown key `text:Hello`; put a space after the colon", false},
	{"empty text", step(`wait: {text: ""}`), "4: steps[1].wait.text: every page contains the empty text", true},
	{"empty condition", step("wait: {}"), "4: steps[1].wait: the condition is empty", true},
	{"empty any", step("wait: {any: []}"), "4: steps[1].wait.any: the list is empty", true},
	{"value without in", step("wait: {value: a}"), "4: steps[1].wait.value: `value` needs `in`", true},
	{"checked without in", step("wait: {checked: true}"), "4: steps[1].wait.checked: `checked` needs `in`", true},
	{"count without in", step("wait: {count: 2}"), "4: steps[1].wait.count: `count` needs `in`", true},
	{"in alone", step("wait: {in: Basket}"), "4: steps[1].wait.in: `in` goes with text, value, checked or count", true},
	{"absent true", step("wait: {absent: true}"), "4: steps[1].wait.absent: `absent` takes the target itself", true},
	{"not of two", step("wait: {not: [{text: a}, {text: b}]}"), "4: steps[1].wait.not: `not` takes one condition", true},

	{"unknown name", step("click: '{{who}}'"), "4: steps[1].click: `{{who}}` is neither an input nor an earlier read; declare it", false},
	{"misspelt name", step("click: {{titel}}") + "inputs: {title: a}\n", "4: steps[1].click: `{{titel}}` is neither an input nor an earlier read; did you mean `{{title}}`?", false},
	{"read too late", step("click: '{{a}}'") + "  - {read: b, as: a}\n", "4: steps[1].click: `{{a}}` is neither an input nor an earlier read; it is read too late", false},
	{"read in stop", step("read: b", "as: a") + "stop: {text: '{{a}}'}\n", "6: stop.text: `{{a}}` is neither", false},

	{"tab for indentation", head + "steps:\n\t- click: a\n", "4: not valid YAML: the line is indented with a tab", false},
	{"tab in text", step("click: a\tb"), "4: there is a tab inside unquoted text", false},
	{"colon in text", step("click: Note: done"), "4: not valid YAML: a value holds a colon", false},
	{"hash in text", step("fill: Title", "value: Fixes #12"), "5: YAML reads from # on as a comment", false},
	{"at sign", step("click: @ada"), "4: not valid YAML: a value starts with a sign", false},
	{"no space before a brace", step("{click:{name: a}}"), "4: not valid YAML: put a space after the colon", false},
	{"lone dash", step("{fill: a, value: -}"), "4: not valid YAML: a value starts with a sign", false},
	{"escapes in a pair", step(`click: "\ud83d\ude00"`), "4: not valid YAML: YAML has no escapes in pairs", false},
	{"control character", step("click: a\x1bb"), "4: not valid YAML: the text holds a control character", false},
	{"tag of no name", step("click: ! a"), "4: YAML reads a leading ! as a tag", false},
	{"open quote", step(`click: "Save`), "4: not valid YAML: a quote is never closed", false},
	{"open brace", step("click: {name: Save"), "4: not valid YAML: a bracket is not closed", false},
	{"Windows path", step("upload: a", `value: "C:\Users\ada\a.txt"`), "5: not valid YAML: in double quotes a backslash starts an escape", false},
	{"star", head + "scope:\n  origins: [*.example.com]\n", "4: YAML reads a leading * as an alias", false},
	{"alias of itself", head + "stop: &a {not: *a}\n", "3: YAML reads a leading * as an alias", false},
	{"JSON without a comma", "{\n\"goal\": \"g\"\n\"success\": {\"text\": \"a\"}\n}", "3: not valid JSON: look for a missing comma", false},
	{"JSON with a comment", "{\n\t// why\n\t\"goal\": \"g\"\n}", "2: not valid JSON: JSON has no comments", false},
	{"no-break space", "goal:\u00a0g\nsuccess: {text: a}\n", "1: not valid YAML: a no-break space", false},
	{"JSON cut short", "{\n\"goal\": \"g\",", "2: not valid JSON: the file ends too early", false},
	{"line behind a fence", "\n```yaml\n" + step("clik: a") + "```\n", "6: steps[1].clik:", false},
	{"open fence", "```yaml\n" + head, "1: the Markdown fence is never closed", false},
	{"text after a fence", "```\n" + head + "```\n\nstop: {text: a}\n", "6: there is text after the closing Markdown fence", false},
	{"Windows-1252", head + "key: caf\xe9\n", "3: the text is not UTF-8", false},
}

func TestMistakes(t *testing.T) {
	for _, tt := range mistakes {
		t.Run(tt.name, func(t *testing.T) {
			ps := problems(t, tt.text)
			want := "task.yaml:" + strings.TrimPrefix(tt.want, "task.yaml:")
			if len(ps) != 1 || !strings.HasPrefix(ps.Error(), want) {
				t.Errorf("got:\n%v\nwant one problem that starts:\n%s", ps, want)
			}
		})
	}
}

func TestAllMistakesAtOnceInOrder(t *testing.T) {
	got := problems(t, `success: {txt: a}
goal: g
steps:
  - click: a
  - clik: b
  - read: c
session: a/b
`)
	want := []contract.Problem{{Line: 1, Key: "success.txt"}, {Line: 5, Key: "steps[2].clik"}, {Line: 6, Key: "steps[3]"}, {Line: 7, Key: "session"}}
	if len(got) != len(want) || strings.Count(got.Error(), "\n") != len(want)-1 {
		t.Fatalf("got:\n%v", got)
	}
	for i, p := range got {
		if p.Line != want[i].Line || p.Key != want[i].Key {
			t.Errorf("problem %d is %v, want line %d and key %s", i, p, want[i].Line, want[i].Key)
		}
	}
}

func TestMessagesKeepSecrets(t *testing.T) {
	const declared = "inputs: {pw: {value: &pw hunter2, secret: true}}\n"
	for _, text := range []string{
		"inputs: {pw: {value: [hunter2], secret: true}}",
		"inputs: {pw: {value: abc,hunter2, secret: true}}",
		"inputs: {pw: {value: *hunter2, secret: true}}",
		"inputs: {pw: {value: !hunter2 a, secret: true}}",
		"inputs: {pw: {value: @hunter2, secret: true}}",
		"inputs: {pw: {value: \"hunter2, secret: true}}",
		"inputs: {pw: {value:hunter2, secret: true}}",
		"inputs: {pw: {value: hunter2, env: PW}}",
		"inputs: {pw: {secret: hunter2}}",
		"inputs: {pw: {env: hunter2!}}",
		"inputs: {pw:hunter2}",
		"inputs:\n  pw:\n    value: hunter2: a\n    secret: true",
		declared + "steps: [{press: *pw}]",
		declared + "steps: [{click: {role: *pw}}]",
		declared + "steps: [{click: a, effect: *pw}]",
		declared + "steps: [{hunter2: a}]",
		declared + "steps: [{click: a, effect: " + strings.Repeat("a", 55) + "hunter2}]",
		declared + "scope: {origins: ['https://ada:hunter2@a.example', 'https://a.example/hunter2']}",
	} {
		if got := problems(t, head+text+"\n").Error(); strings.Contains(got, "hunt") {
			t.Errorf("%s\nshows the secret: %s", text, got)
		}
	}
}
