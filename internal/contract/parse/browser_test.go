package parse

import (
	"maps"
	"reflect"
	"testing"

	"github.com/errand-gui/errand/internal/contract"
)

func TestCredentialsInHeadersAreSecretInputs(t *testing.T) {
	c := mustParse(t, `{goal: g, success: {text: a}, inputs: {key: k-123456, team: north},
		browser: {headers: {Authorization: Bearer abc.def, X-Api-Key: "{{key}}", X-Author: "{{team}}", X-Auth: "on"}}}`)
	inputs := map[string]contract.Input{
		"authorization": {Value: "abc.def", Secret: true, Purpose: "the header Authorization"},
		"key":           {Value: "k-123456", Secret: true},
		"team":          {Value: "north"},
	}
	headers := map[string]string{"Authorization": "Bearer {{authorization}}", "X-Api-Key": "{{key}}", "X-Author": "{{team}}", "X-Auth": "on"}
	if !maps.Equal(c.Inputs, inputs) || !maps.Equal(c.Browser.Headers, headers) {
		t.Errorf("got\n%s", contract.Format(c))
	}
	if again := mustParse(t, string(contract.Format(c))); !reflect.DeepEqual(c, again) {
		t.Errorf("written out, it reads as\n%s", contract.Format(again))
	}
}
