package encoder_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/errand-gui/errand/internal/model/local/encoder"
	"github.com/errand-gui/errand/internal/model/local/localtest"
)

// ERRAND_TEST_REFERENCE names another output of testdata/reference.py.
func TestAgreesWithPython(t *testing.T) {
	e, err := encoder.Open(localtest.Dir(t))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = e.Close() }()
	lines, err := os.ReadFile(cmp.Or(os.Getenv("ERRAND_TEST_REFERENCE"), "testdata/reference.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	type reference struct {
		Text   string
		IDs    []int
		Vector []float64
	}
	var references []reference
	var texts [][]int
	for line := range bytes.Lines(lines) {
		var r reference
		if err := json.Unmarshal(line, &r); err != nil {
			t.Fatal(err)
		}
		if ids := e.Tokenize(r.Text); !slices.Equal(ids, r.IDs) {
			t.Errorf("%q has ids %v, want %v", r.Text, ids, r.IDs)
		}
		references, texts = append(references, r), append(texts, r.IDs)
	}
	// One batch, so that a text leaking into its neighbour would show.
	vectors, err := e.Encode(texts)
	if err != nil {
		t.Fatal(err)
	}
	worst := 0.0
	for i, r := range references {
		for j, want := range r.Vector {
			worst = max(worst, math.Abs(float64(vectors[i][j])-want))
		}
	}
	t.Logf("%d texts; the largest difference is %.1e", len(texts), worst)
	if len(texts) == 0 || math.IsNaN(worst) || worst > 1e-4 {
		t.Error("the vectors differ")
	}
}
