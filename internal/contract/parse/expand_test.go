package parse

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/errand-gui/errand/internal/contract"
)

func lookupIn(m map[string]string) contract.Lookup {
	return func(name string) (string, bool) {
		text, ok := m[name]
		return text, ok
	}
}

func TestExpand(t *testing.T) {
	lookup := lookupIn(map[string]string{"a": "{{b}} $1", "b": "B", "empty": "", "größe": "9"})
	for text, want := range map[string]string{
		"{{a}}":                "{{b}} $1",
		"<{{ b }}{{b}}>":       "<BB>",
		"{{{b}}}":              "{B}",
		"{{empty}}":            "",
		"{{größe}}":            "9",
		"{{ .Title }} {{}} {{": "{{ .Title }} {{}} {{",
	} {
		if got, err := contract.Expand(text, lookup); got != want || err != nil {
			t.Errorf("%s gives %q, %v; want %q", text, got, err, want)
		}
	}
	var missing *contract.MissingInput
	if _, err := contract.Expand("{{b}} {{c}} {{d}}", lookup); !errors.As(err, &missing) || *missing != (contract.MissingInput{Name: "c"}) {
		t.Errorf("got %v, want c to be missing", err)
	}
}

func TestStepExpandReachesEverythingAndCopies(t *testing.T) {
	const written = `
- {drag: {role: @, name: @, describe: @, id: @, css: @, ref: @, within: @}, to: @, dialog: {accept: @}}
- {select: @, value: [@, @], if: {text: @, url: @, title: @, value: @, in: @}}
- {download: @, to: @, expect: {not: {any: [{file: @}, {exists: @, absent: @}]}}}
- {goto: @}
- {scroll: @, in: @}
- {wait: {text: @}}`
	steps := func(text string) []contract.Step {
		steps, err := Steps("", []byte(strings.ReplaceAll(written, "@", text)), nil)
		if err != nil {
			t.Fatal(err)
		}
		return steps
	}
	source, want := steps("{{a}}"), steps("field")
	for i, s := range source {
		if got, err := s.Expand(lookupIn(map[string]string{"a": "field"})); err != nil || !reflect.DeepEqual(got, want[i]) {
			t.Errorf("step %d gives %#v, %v; want %#v", i+1, got, err, want[i])
		}
	}
	if !reflect.DeepEqual(source, steps("{{a}}")) {
		t.Error("Expand changed its step")
	}
}

func TestSubstitutedCSSStaysText(t *testing.T) {
	for _, tt := range []struct{ css, value, want string }{
		{`[title="{{a}}"]`, `x"], body [y="`, `[title="x\"\]\,\ body\ \[y\=\""]`},
		{`#{{a}} b`, "42", `#\34 2 b`},
		{`.{{a}}`, "-a-é\n\\", `.\-a-é\a \\`},
		{`li:nth-child({{a}})`, "12", `li:nth-child(12)`},
		{`li:not({{a}})`, "1), *", `li:not(\31 \)\,\ \*)`},
	} {
		got, err := contract.Step{Op: contract.Click, Target: &contract.Target{CSS: tt.css}}.Expand(lookupIn(map[string]string{"a": tt.value}))
		if err != nil || got.Target.CSS != tt.want {
			t.Errorf("%s with %q gives %v, %v; want %s", tt.css, tt.value, got.Target, err, tt.want)
		}
	}
}

func TestEmptyTextProvesNothing(t *testing.T) {
	lookup := lookupIn(map[string]string{"a": " "})
	var missing *contract.MissingInput
	if _, err := contract.ExpandAll([]contract.Condition{{Text: new("{{a}}")}}, lookup); !errors.As(err, &missing) || !missing.Empty {
		t.Errorf("a condition of only an empty text gives %v", err)
	}
	if _, err := (contract.Step{Op: contract.Click, Target: &contract.Target{Role: "button", Name: "{{a}}"}}).Expand(lookup); err == nil {
		t.Error("a target lost its name")
	}
	if _, err := contract.ExpandAll([]contract.Condition{{Value: new("{{a}}"), In: &contract.Target{Text: "Note {{a}}"}}}, lookup); err != nil {
		t.Errorf("a field's value may be empty, but: %v", err)
	}
}
