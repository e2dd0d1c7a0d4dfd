package parse

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/contract/source"
)

func TestScalarsKeepTheirSpelling(t *testing.T) {
	same := []string{
		"007", "1.10", "no", "Off", "TRUE", "2027-01-05", "14:30", "0x1F", "0o17", "1e3", "1_000", "+47", "-0", ".5",
		".inf", ".NaN", "null", "~", "123456789012345678901234567890", "C#", "a, b", "https://a.example/?q=1#top",
		"a\u2028b\u0085c",
	}
	cases := map[string]string{
		`""`:                       "",
		`' it''s '`:                " it's ",
		`"a\tb\u00e9\\users"`:      "a\tbé\\users",
		`'C:\Users\ada'`:           `C:\Users\ada`,
		"!!str 12":                 "12",
		"a # a comment":            "a",
		"\ta\t# a comment":         "a",
		"{{a}} and {{ a }}":        "{{a}} and {{ a }}",
		"'{{ .Title }}'":           "{{ .Title }}",
		">\n      a\n      b":      "a b\n",
		"|\n      ```\n      a\tb": "```\na\tb\n",
	}
	for _, text := range same {
		cases[text] = text
	}
	for written, want := range cases {
		c := mustParse(t, step("fill: Field", "value: "+written)+"inputs: {a: b}\n")
		if got := c.Steps[0].Values; !slices.Equal(got, []string{want}) {
			t.Errorf("value: %s reads as %q, want %q", written, got, want)
		}
	}
}

func TestColonsInBrackets(t *testing.T) {
	c := mustParse(t, head+`scope: {origins: [http://127.0.0.1:3000, localhost:80]}
steps: [{select: Time, value: [9:30, a:b]}, {click: {"css":"li:hover", "nth":2}}]`)
	got := fmt.Sprint(c.Scope.Origins, c.Steps[0].Values, c.Steps[1].Target.CSS, c.Steps[1].Target.Nth)
	if want := "[http://127.0.0.1:3000 localhost:80] [9:30 a:b]li:hover2"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAVersionLine(t *testing.T) { mustParse(t, "# for editors\n%YAML 1.2\n---\n"+head) }

func TestJSONReadsAsEncodingJSONDoes(t *testing.T) {
	for _, written := range []string{
		`"\ud83d\ude00"`, `"\ud83d"`, `"a\/b"`, `"\u0000\b\f"`, "\"\u2028\u0085\u007f\ufeff\"", `"# a: [b"`, `"  "`, `"null"`,
	} {
		var want string
		if err := json.Unmarshal([]byte(written), &want); err != nil {
			t.Fatal(err)
		}
		c := mustParse(t, "{\n\t\"goal\"\n:\"g\",\"success\":{\"text\":\"a\"},\n\t\"inputs\":\t{\"a\":"+written+"}}")
		if got := c.Inputs["a"].Value; got != want {
			t.Errorf("%s reads as %q, want %q", written, got, want)
		}
	}
}

func encode16(text string, order binary.AppendByteOrder) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for _, path := range samples {
		clean := string(readFile(t, path))
		crlf := strings.ReplaceAll(clean, "\n", "\r\n")
		want := mustParse(t, clean)
		for name, text := range map[string]string{
			"BOM":                    "\ufeff" + clean,
			"CRLF":                   crlf,
			"CR":                     strings.ReplaceAll(clean, "\n", "\r"),
			"no final newline":       strings.TrimSpace(clean),
			"UTF-16LE":               encode16("\ufeff"+crlf, binary.LittleEndian),
			"UTF-16BE":               encode16("\ufeff"+clean, binary.BigEndian),
			"UTF-16LE without a BOM": encode16(clean, binary.LittleEndian),
			"UTF-16BE without a BOM": encode16(clean, binary.BigEndian),
			"fence":                  "```yaml\n" + clean + "```",
			"everything":             encode16("\ufeff\r\n~~~~\r\n"+crlf+"~~~~\r\n\r\n", binary.LittleEndian),
		} {
			if got, err := Contract(path, []byte(text)); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("%s with %s reads differently: %v", path, name, err)
			}
		}
	}
}

func manySteps(n int) string {
	return head + "steps:\n" + strings.Repeat("- fill: {name: Town, within: Home}\n  value: Ely\n  expect: {text: Saved}\n", n)
}

// nested is a contract of so many levels, in YAML and JSON alike.
func nested(levels int) string {
	return `{"goal": "g", "success": ` + strings.Repeat(`{"not": `, levels-2) + `{"text": "a"}` + strings.Repeat("}", levels-1)
}

func TestLimits(t *testing.T) {
	indented := func(levels int) string {
		text := "goal: g\nsuccess:\n"
		for i := 1; i < levels-1; i++ {
			text += strings.Repeat(" ", i) + "not:\n"
		}
		return text + strings.Repeat(" ", levels) + "text: a\n"
	}
	for _, text := range []string{manySteps(contract.MaxSteps), nested(contract.MaxDepth), "# YAML\n" + nested(contract.MaxDepth), indented(contract.MaxDepth)} {
		mustParse(t, text)
	}
	bomb, chain, keys := "a0: &a0 [x]\n", "a0: &a0 [x]\n", ""
	for i := range 40 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 9))
		chain += fmt.Sprintf("a%d: &a%[1]d [*a%d]\n", i+1, i)
	}
	for i := range source.MaxKeys + 1 {
		keys += fmt.Sprintf("k%d: v\n", i)
	}
	const many = 40_000
	for _, tt := range []struct{ name, text, want string }{
		{"size", head + "#" + strings.Repeat(" ", contract.MaxBytes), "over 1 MiB"},
		{"steps", manySteps(contract.MaxSteps + 1), "more than 1000 steps"},
		{"JSON levels", nested(contract.MaxDepth + 1), "32 levels"},
		{"YAML levels", indented(contract.MaxDepth + 1), "32 levels"},
		{"brackets", strings.Repeat("[", many), "32 levels"},
		{"dashes", strings.Repeat("- ", many), "32 levels"},
		{"levels by alias", chain, "32 levels"},
		{"alias explosion", bomb, "aliases"},
		{"text by alias", "a: &a " + strings.Repeat("x", many) + "\nb: [" + strings.Repeat("*a, ", 200) + "]", "aliases"},
		{"keys", keys, "2000 keys"},
		{"long key", strings.Repeat("k", many) + ":\n" + strings.Repeat("- a\n", 100), "unknown key"},
		{"empty items", strings.Repeat("-\n", many), "expected a contract"},
		{"empty keys", "[" + strings.Repeat("{a,b},", many) + "]", "too many values"},
		{"tabs", `a: "` + strings.Repeat("\ta", many) + `"`, "unknown key"},
		{"blank lines", "a: |\n b" + strings.Repeat("\n", many), "unknown key"},
		{"angles", "a: " + strings.Repeat("<", many), "unknown key"},
		{"mistakes", head + "steps:\n" + strings.Repeat("- clik: a\n", 500), "more mistakes"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			start := time.Now()
			got := problems(t, tt.text)
			if !strings.Contains(got.Error(), tt.want) || len(got) > source.MaxProblems+1 {
				t.Errorf("got %d problems, %.200s; want %q", len(got), got, tt.want)
			}
			if took := time.Since(start); took > 10*time.Second {
				t.Errorf("took %v", took)
			}
		})
	}
}

func BenchmarkParse1000Steps(b *testing.B) {
	text := manySteps(contract.MaxSteps)
	for b.Loop() {
		mustParse(b, text)
	}
}

func TestLiterals(t *testing.T) {
	text := `goal: g
start: https://a.example/
scope: {actions: [click]}
steps:
  - goto: /b
  - goto: "/{{given}}"
  - upload: File
    value:
      - c.txt
      - outside.txt
  - {download: File, to: d/}
  - screenshot: e.png
success: {not: {file: f.txt}}
`
	var seen []string
	opt := Options{Given: []string{"given"}, Literal: func(c *contract.Contract, use contract.Use, text string) string {
		seen = append(seen, fmt.Sprintf("%d %s", use, text))
		if text == "outside.txt" && len(c.Steps) == 5 {
			return "100% out of scope"
		}
		return ""
	}}
	_, err := With("task.yaml", []byte(text), opt)
	if want := "task.yaml:10: steps[3].value[2]: 100% out of scope"; err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
	want := []string{"1 https://a.example/", "2 /b", "3 c.txt", "3 outside.txt", "4 d/", "4 e.png", "5 f.txt"}
	if !slices.Equal(seen, want) {
		t.Errorf("saw %q, want %q", seen, want)
	}
	seen, opt.Given = nil, nil
	if _, err := With("task.yaml", []byte(text), opt); err == nil || seen != nil {
		t.Errorf("without the input: error %v, and Literal saw %q", err, seen)
	}
}

func TestParseSteps(t *testing.T) {
	for _, tt := range []struct {
		name, text string
		known      []string
		want       string
	}{
		{"list", "- click: a\n- back", nil, `[click "a" back]`},
		{"map", "steps: [{click: a}]", nil, `[click "a"]`},
		{"one step", `{"click": "a"}`, nil, `[click "a"]`},
		{"no steps", "[]", nil, `[]`},
		{"any name", "click: '{{a}}'", nil, `[click "{{a}}"]`},
		{"known name", "click: '{{a}}'", []string{"a"}, `[click "{{a}}"]`},
		{"own read", "[{read: b, as: a}, {click: '{{a}}'}]", []string{}, `[read "b" as a click "{{a}}"]`},
		{"unknown name", "- click: '{{a}}'", []string{}, "fix.yaml:1: steps[1].click: `{{a}}` is neither"},
		{"wider scope", "steps: []\nscope: {effects: [pay]}", nil, "fix.yaml:2: scope: unknown key `scope`; the task keeps its contract"},
		{"empty file", "", nil, "fix.yaml: the file is empty"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			steps, err := Steps("fix.yaml", []byte(tt.text), tt.known)
			got := fmt.Sprint(steps)
			if err != nil {
				got = err.Error()
			}
			if !strings.HasPrefix(got, tt.want) {
				t.Errorf("got %s, want %s", got, tt.want)
			}
		})
	}
}

func FuzzParse(f *testing.F) {
	for _, path := range samples {
		f.Add(readFile(f, path))
	}
	for _, tt := range mistakes {
		f.Add([]byte(tt.text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		_, _ = Steps("f", data, []string{})
		c, err := Contract("f", data)
		if err != nil {
			ps, ok := err.(contract.Problems) //nolint:errorlint // the very type is promised
			if !ok || len(ps) == 0 || strings.Count(ps.Error(), "\n") != len(ps)-1 {
				t.Fatalf("want one line for each problem, got %q", err)
			}
			return
		}
		checkRoundTrips(t, c)
	})
}
