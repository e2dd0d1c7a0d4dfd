// Package replay_test records with real input and replays with the built
// errand. Applications say what happened; models are a stand-in server.
package replay_test

import (
	"os"
	"strings"
	"testing"

	"github.com/errand-gui/errand/internal/testkit"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func read(path string) string { return string(must(os.ReadFile(path))) }

func says(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in:\n%s", part, text)
		}
	}
}

func refused(t *testing.T, o testkit.Outcome, parts ...string) {
	t.Helper()
	if o.Exit != 2 {
		t.Errorf("want a refusal, got exit %d\n%s%s", o.Exit, o.Stdout, o.Stderr)
	}
	says(t, o.Stderr, parts...)
}

// A recording is the text of its two files.
type recording struct{ contract, evidence string }

func (r recording) with(pairs ...string) recording {
	replacer := strings.NewReplacer(pairs...)
	return recording{replacer.Replace(r.contract), replacer.Replace(r.evidence)}
}

// replay writes the recording into the home's working folder, and replays it.
func (r recording) replay(t *testing.T, home *testkit.Home, args ...string) testkit.Outcome {
	t.Helper()
	home.Write(t, "task.yaml", r.contract)
	if r.evidence != "" {
		home.Write(t, "task.evidence.json", r.evidence)
	}
	return home.Errand(t, append([]string{"replay", "task.yaml", "--json"}, args...)...)
}
