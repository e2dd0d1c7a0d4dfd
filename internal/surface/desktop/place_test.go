package desktop

import (
	"encoding/json"
	"testing"
)

func TestStoredPlacesStayReadable(t *testing.T) {
	for _, sample := range []string{
		`{"version":1,"process":{"pid":412,"started":90210,"executable":"/usr/bin/python3.11","program":"/opt/ledger.py"},"others":[6291459]}`,
		`{"version":1,"process":{"pid":0,"started":0,"executable":"","program":""},"launch":{"pid":413,"path":"/usr/bin/zenity","before":[6291459]}}`,
	} {
		var s Session
		if err := json.Unmarshal([]byte(sample), &s.place); err != nil || s.place.Version != placeVersion || s.Place() != sample {
			t.Errorf("%s came back as %s, %v", sample, s.Place(), err)
		}
	}
}

func TestPlaceOfAnotherProcessIsNotRevived(t *testing.T) {
	// Process 1 exists, and did not start then.
	if new(Session).Revive(t.Context(), `{"version":1,"process":{"pid":1,"started":987654321987,"executable":"/usr/bin/zenity"}}`) {
		t.Error("it was revived")
	}
}
