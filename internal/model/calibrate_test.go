package model_test

import (
	"cmp"
	"os"
	"strings"
	"testing"

	"github.com/errand-gui/errand/internal/choice/labelled"
	"github.com/errand-gui/errand/internal/model"
	"github.com/errand-gui/errand/internal/model/local/localtest"
)

// TestLocalPrecision gives the figures in docs/models.md, with -v.
// ERRAND_TEST_CHOICES names another file of labelled choices.
func TestLocalPrecision(t *testing.T) {
	file, err := os.Open(cmp.Or(os.Getenv("ERRAND_TEST_CHOICES"), "local/testdata/choices.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	all, err := open(t, &model.Cache{Dir: localtest.Dir(t)}, "local", nil).Calibrate(t.Context(), file)
	if err != nil {
		t.Fatal(err)
	}
	check := func(name string, r labelled.Report) {
		t.Logf("%s\n\tas shipped: %v\n\tcross-validated: %v\n\tproposed threshold: %v", name, r.Current, r.CrossValidated, r.Proposed)
		if r.Current.Picks > 0 && r.Current.Precision < labelled.Bar {
			t.Errorf("%s is below the bar of %v", name, labelled.Bar)
		}
	}
	check("the vocabulary", all[0].WithVocabulary)
	check("local with the vocabulary", all[1].WithVocabulary)
	check("local alone", all[1].Alone)
}

func TestCalibrateAsksARemoteModelOnceAnItem(t *testing.T) {
	const screen = `"op":"click","candidates":[{"role":"button","name":"Sign out"},{"role":"button","name":"Fork"}]}` + "\n"
	choices := `{"want":"log out","answer":0,` + screen + `{"want":"own copy","answer":1,` + screen + `{"want":"dance","answer":null,` + screen
	jev := serve(t, `{"model":"jev-1.14.0","answers":{"control":{"choice":"c1","probabilities":{"c0":0.05,"c1":0.9,"none":0.05}}}}`)
	m := open(t, newCache(t), "jev", env{"TYPESAFE_BASE_URL": jev.URL, "TYPESAFE_API_KEY": "k"})
	all, err := m.Calibrate(t.Context(), strings.NewReader(choices))
	if err != nil {
		t.Fatal(err)
	}
	got := all[1]
	if jev.requests.Load() != 3 || len(got.Calls) != 3 || got.Variable != "ERRAND_JEV_THRESHOLD" {
		t.Errorf("%d requests for %+v", jev.requests.Load(), got)
	}
	if got.Alone.Current.Right != 1 || got.WithVocabulary.Current.Right != 2 || got.Alone.Current.OnNull != 1 || got.Alone.Proposed != 0 {
		t.Errorf("got %+v", got)
	}
}
