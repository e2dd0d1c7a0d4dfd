package replay_test

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/errand-gui/errand/internal/testkit"
)

// club serves testdata/club.html with some changes.
func club(t *testing.T, changes ...string) *testkit.Site {
	site := testkit.NewSite(t, map[string]string{"/": strings.Replace(read("testdata/club.html"), "$CHANGES", string(must(json.Marshal(append(changes, "")))), 1)})
	site.Handle("/save", func(w http.ResponseWriter, r *http.Request) {
		if slices.Contains(changes, "lying banner") {
			site.Record("refused")
			w.WriteHeader(http.StatusConflict)
			return
		}
		site.Record("save " + r.URL.Query().Get("what"))
	})
	return site
}

// sampleOrigin stands for the site's own in the recording that is kept in testdata.
const sampleOrigin = "http://club.test"

// sample is version 1 of a recording, as TestRecordingTheClub makes it.
func sample(site *testkit.Site) recording {
	return recording{read("testdata/v1/club.yaml"), read("testdata/v1/club.evidence.json")}.with(sampleOrigin, site.URL)
}

var (
	otherInputs = []string{"--input", "nickname=Captain", "--input", "plan=Silver"}
	otherDeeds  = []string{"open Bob", "save Bob|Captain|Silver|true"}
)
