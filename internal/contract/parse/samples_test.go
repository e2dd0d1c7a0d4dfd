package parse

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/contract/source"
)

func readFile(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func mustParse(t testing.TB, text string) *contract.Contract {
	t.Helper()
	c, err := Contract("task.yaml", []byte(text))
	if err != nil {
		t.Fatalf("%v\nin:\n%s", err, text)
	}
	return c
}

var samples = []string{"testdata/v1/library.yaml", "testdata/v1/forgiving.yaml", "testdata/v1/goal.json", "testdata/v1/exact.yaml", "testdata/v1/desktop.yaml", "testdata/v1/pixels.yaml", "testdata/v1/browser.yaml", "testdata/v1/loops.yaml", "testdata/v1/focused.yaml"}

// Every release reads what users wrote and what journals stored for version 1.
// If this fails, mend the code and leave the files alone.
func TestVersion1StaysReadable(t *testing.T) {
	for _, path := range samples {
		t.Run(filepath.Base(path), func(t *testing.T) {
			written := mustParse(t, string(readFile(t, path)))
			dec := json.NewDecoder(bytes.NewReader(readFile(t, strings.TrimSuffix(path, filepath.Ext(path))+".stored.json")))
			dec.DisallowUnknownFields()
			var stored *contract.Contract
			if err := dec.Decode(&stored); err != nil {
				t.Fatal(err)
			}
			if !reflect.DeepEqual(written, stored) {
				t.Errorf("the file reads as\n%s\nand its stored form as\n%s", contract.Format(written), contract.Format(stored))
			}
		})
	}
}

func TestSampleUsesEveryKey(t *testing.T) {
	used := map[string]bool{"$schema": true}
	var walk func(*source.Node)
	walk = func(n *source.Node) {
		for _, e := range n.Entries {
			used[e.Key] = true
			walk(e.Value)
		}
		for _, item := range n.Items {
			walk(item)
		}
	}
	for _, path := range samples {
		root, err := source.ReadTree(readFile(t, path))
		if err != nil {
			t.Fatal(err)
		}
		walk(root)
	}
	for _, s := range shapes {
		for _, key := range s.Keys {
			if !used[key] {
				t.Errorf("no sample uses %s", key)
			}
		}
	}
	if len(contract.Ops) != len(opSpecs) {
		t.Errorf("%d operations are listed and %d specified", len(contract.Ops), len(opSpecs))
	}
}

var shapes = []source.Shape{contractShape, scopeShape, inputShape, budgetShape, stepShape, dialogShape, targetShape, conditionShape, browserShape}
