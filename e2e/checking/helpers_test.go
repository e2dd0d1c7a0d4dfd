// Package checking_test covers what a developer checks an application with: its errors, the browser's settings, and pictures.
package checking_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/testkit"
)

const secret = "wren-4471%o-tangent"

// A world is one site, and a home that it shares with others.
type world struct {
	*testkit.Site
	t    *testing.T
	home *testkit.Home
}

type pages = map[string]string

func stories(t *testing.T) func(name string, site pages, story func(*testing.T, world)) {
	home := testkit.NewHome(t)
	return func(name string, site pages, story func(*testing.T, world)) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			story(t, world{testkit.NewSite(t, site), t, home.With(t, "PASS="+secret)})
		})
	}
}

// run runs a contract, which by default starts at the site's root.
func (w world) run(reason api.Reason, contract string, args ...string) testkit.Outcome {
	w.t.Helper()
	if !strings.Contains(contract, "start:") {
		contract += "\nstart: $URL/"
	}
	o := w.home.Run(w.t, w.Expand("goal: Check it\n"+contract), append(args, "--chooser", "none")...).Want(w.t, reason)
	lacks(w.t, o.Stdout+o.Stderr, secret)
	return o
}

func (w world) read(name string) []byte {
	w.t.Helper()
	data, err := os.ReadFile(filepath.Join(w.home.Work, name))
	if err != nil {
		w.t.Fatal(err)
	}
	return data
}

func (w world) storesNo(text string) {
	w.t.Helper()
	_ = filepath.WalkDir(w.home.Dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && strings.HasPrefix(entry.Name(), "journal.db") {
			if data, _ := os.ReadFile(path); bytes.Contains(data, []byte(text)) {
				w.t.Errorf("%s holds %q", path, text)
			}
		}
		return nil
	})
}

func has(t *testing.T, value any, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if text := fmt.Sprintf("%s", value); !strings.Contains(text, part) {
			t.Errorf("%q is not in %.3000s", part, text)
		}
	}
}

func lacks(t *testing.T, value any, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if text := fmt.Sprintf("%s", value); strings.Contains(text, part) {
			t.Errorf("%q is in %.3000s", part, text)
		}
	}
}
