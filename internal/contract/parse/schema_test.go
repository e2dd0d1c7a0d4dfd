package parse

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"go.yaml.in/yaml/v4"

	"github.com/errand-gui/errand/internal/contract"
)

func TestSchema(t *testing.T) {
	var schema jsonschema.Schema
	if err := json.Unmarshal(Schema(), &schema); err != nil {
		t.Fatal(err)
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	validate := func(text []byte) error {
		var v any
		err := yaml.Unmarshal(text, &v)
		if err == nil { // as JSON, in which a date is text
			text, _ = json.Marshal(v)
			err = json.Unmarshal(text, &v)
		}
		if err != nil {
			t.Fatalf("%v\nin:\n%s", err, text)
		}
		return resolved.Validate(v)
	}

	if err := validate(readFile(t, samples[0])); err != nil {
		t.Errorf("rejects %s: %v", samples[0], err)
	}
	for _, path := range samples {
		if err := validate(contract.Format(mustParse(t, string(readFile(t, path))))); err != nil {
			t.Errorf("rejects %s, formatted: %v", path, err)
		}
	}
	for _, tt := range mistakes {
		if tt.inSchema && validate([]byte(tt.text)) == nil {
			t.Errorf("accepts the mistake %q", tt.name)
		}
	}
	for _, s := range shapes {
		for _, key := range s.Keys {
			if !bytes.Contains(Schema(), []byte(`"`+key+`": {`)) {
				t.Errorf("lacks the key %s", key)
			}
		}
	}
}
