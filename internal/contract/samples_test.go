package contract

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

func readFile(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func mustParse(t testing.TB, text string) *Contract {
	t.Helper()
	c, err := Parse("task.yaml", []byte(text))
	if err != nil {
		t.Fatalf("%v\nin:\n%s", err, text)
	}
	return c
}

var samples = []string{"testdata/v1/library.yaml", "testdata/v1/forgiving.yaml", "testdata/v1/goal.json", "testdata/v1/exact.yaml", "testdata/v1/desktop.yaml", "testdata/v1/pixels.yaml"}

// Every release reads what users wrote and what journals stored for version 1.
// If this fails, mend the code and leave the files alone.
func TestVersion1StaysReadable(t *testing.T) {
	for _, path := range samples {
		t.Run(filepath.Base(path), func(t *testing.T) {
			written := mustParse(t, string(readFile(t, path)))
			dec := json.NewDecoder(bytes.NewReader(readFile(t, strings.TrimSuffix(path, filepath.Ext(path))+".stored.json")))
			dec.DisallowUnknownFields()
			var stored *Contract
			if err := dec.Decode(&stored); err != nil {
				t.Fatal(err)
			}
			if !reflect.DeepEqual(written, stored) {
				t.Errorf("the file reads as\n%s\nand its stored form as\n%s", Format(written), Format(stored))
			}
		})
	}
}

func TestSampleUsesEveryKey(t *testing.T) {
	used := map[string]bool{"$schema": true}
	var walk func(*node)
	walk = func(n *node) {
		for _, e := range n.entries {
			used[e.key] = true
			walk(e.value)
		}
		for _, item := range n.items {
			walk(item)
		}
	}
	for _, path := range samples {
		root, err := readTree(readFile(t, path))
		if err != nil {
			t.Fatal(err)
		}
		walk(root)
	}
	for _, s := range shapes {
		for _, key := range s.keys {
			if !used[key] {
				t.Errorf("no sample uses %s", key)
			}
		}
	}
	if len(Ops) != len(opSpecs) {
		t.Errorf("%d operations are listed and %d specified", len(Ops), len(opSpecs))
	}
}

var shapes = []shape{contractShape, scopeShape, inputShape, budgetShape, stepShape, dialogShape, targetShape, conditionShape}
