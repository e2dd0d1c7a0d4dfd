package labelled

import (
	"strings"
	"testing"

	"github.com/errand-gui/errand/internal/choice"
)

const line = `{"op":"click","want":"x","candidates":[{"role":"button","name":"A"}],"answer":0}`

func TestRead(t *testing.T) {
	items, err := Read(strings.NewReader(strings.Join([]string{
		line, "", strings.Replace(line, `"A"`, `"B"`, 1), strings.Replace(line, ":0", ":null", 1),
	}, "\r\n")))
	if err != nil || len(items) != 3 || items[1].Screen != 1 || items[2].Screen != 0 || items[2].Answer != -1 {
		t.Errorf("got %+v, %v", items, err)
	}
	for _, bad := range []string{"{", "{}", strings.Replace(line, ":0", ":1", 1), strings.Replace(line, `,"answer":0`, "", 1)} {
		if _, err := Read(strings.NewReader(line + "\n" + bad)); err == nil || !strings.HasPrefix(err.Error(), "line 2:") {
			t.Errorf("%s gave %v", bad, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(line)
	f.Fuzz(func(t *testing.T, text string) {
		items, _ := Read(strings.NewReader(text))
		for _, item := range items {
			if item.Answer < -1 || item.Answer >= len(item.Want.Among) {
				t.Errorf("got %+v", item)
			}
		}
	})
}

func TestAScreenNeverSetsItsOwnThreshold(t *testing.T) {
	items := []Item{{Screen: 0}, {Screen: 0, Answer: -1}, {Screen: 1}, {Screen: 1}}
	got := Measure(items, [][]float64{{0.95, 0.05}, {0.7, 0.3}, {0.9, 0.1}, {0.6, 0.4}}, choice.Rule{Threshold: 0.8})
	// Screen 0 is judged at 0.55, blind to its own error; screen 1 at 0.76.
	want := Report{
		Current:        Score{Answerable: 3, Picks: 2, Right: 2, Precision: 1, Coverage: 2.0 / 3},
		Proposed:       0.76,
		CrossValidated: Score{Answerable: 3, Picks: 3, Right: 2, OnNull: 1, Precision: 2.0 / 3, Coverage: 2.0 / 3},
	}
	if got != want {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
}
