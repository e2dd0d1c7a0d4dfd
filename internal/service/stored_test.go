//go:build unix

package service

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/errand-gui/errand/internal/api"
)

func TestFirstUsesOfVersion1(t *testing.T) {
	uses := firstUses{file: filepath.Join(t.TempDir(), "secret-origins.json")}
	for text, want := range map[string]string{
		`{"version": 1, "origins": {"PW": "https://first.test"}}`: "https://first.test", `{"version": 1}`: "https://here.test", `{"version": 2}`: "", `{"vers`: "",
	} {
		if err := os.WriteFile(uses.file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if got, err := uses.of("PW", "https://here.test"); got != want || (err == nil) != (want != "") {
			t.Errorf("%s gives %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestAReplayDoesNotGoOnWithoutItsEvidence(t *testing.T) {
	how := api.Replay{Strategy: "browser", Evidence: filepath.Join(t.TempDir(), "evidence.json")}
	if _, err := evidenceFor(how); err != nil {
		t.Errorf("one that never had any: %v", err)
	}
	how.HadEvidence = true
	if _, err := evidenceFor(how); err == nil || !strings.Contains(err.Error(), "has gone") {
		t.Errorf("once it has gone: %v", err)
	}
	if err := os.WriteFile(how.Evidence, []byte("{"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := evidenceFor(how); err == nil || !strings.Contains(err.Error(), "damaged") {
		t.Errorf("once it is damaged: %v", err)
	}
}
