package evidence_test

import (
	"os"
	"slices"
	"testing"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/contract/parse"
	"github.com/errand-gui/errand/internal/evidence"
)

const sample = "../../e2e/replay/testdata/v1/club.evidence.json"

func TestAlignFollowsEdits(t *testing.T) {
	file, err := evidence.Load(sample)
	if err != nil || file == nil {
		t.Fatal(file, err)
	}
	for steps, want := range map[string][]int{
		`[{click: {name: Edit, within: Carol}}, {click: Save}]`:                   {0, 4},
		`[{reload: true}, {type: Nickname, value: x}, {uncheck: Newsletter}]`:     {-1, 1, 3},
		`[{click: {name: Remove, within: Bob}}, {fill: Plan, value: x}]`:          {-1, -1},
		`[{click: {name: Edit, within: Al}}, {click: {name: Edit, within: Bob}}]`: {-1, 0},
	} {
		parsed, err := parse.Steps("steps", []byte(steps), nil)
		if err != nil {
			t.Fatal(err)
		}
		if !slices.EqualFunc(file.Align(parsed), want, func(got *evidence.Step, at int) bool {
			return (at < 0 && got == nil) || (at >= 0 && got == &file.Steps[at])
		}) {
			t.Errorf("%s is not aligned with %v", steps, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	data, _ := os.ReadFile(sample)
	f.Add(data)
	f.Add([]byte(`{"version": 1, "steps": [{"op": "click", "controls": {"target": null}}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := evidence.Parse(data)
		if err != nil {
			return
		}
		file.Align([]contract.Step{{Op: contract.Click, Target: &contract.Target{Text: "Save"}}})
		if again, err := evidence.Parse(file.Encode()); err != nil || len(again.Steps) != len(file.Steps) {
			t.Errorf("what was read cannot be written and read again: %v", err)
		}
	})
}
