// Package pages_test runs contracts on small pages that each stand for a kind
// of fault. The page itself reports what was done to it.
package pages_test

import (
	"cmp"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/testkit"
)

// A pageCase is one entry of a file in testdata.
type pageCase struct {
	Name string
	// Page is served at /, and Pages at their paths.
	Page  string
	Pages map[string]string
	// Steps, and More, are lines of the contract.
	Steps, More string
	Files       map[string]string

	// Saw is all that the site must have recorded. Reason is empty for completed.
	Saw      []string
	Reason   api.Reason
	Mentions []string
	Outputs  map[string]any
	Wrote    map[string]string
	// Pick is text in the candidate to resume with; Saw is then checked after that.
	Pick string
	// Resume is the arguments to resume with, likewise.
	Resume []string
}

var allOnFull = flag.Bool("full", false, "run every case on the full browser, and not only those in which it differs")

// differing is the cases in which the full browser is not like the headless shell: tabs, dialogs, files, PDFs and the screen.
var differing = regexp.MustCompile(`^TestPages/(tabs|platform)/`)

func TestPages(t *testing.T) {
	// A browser belongs to its service, so each has a home of its own.
	quick, full := testkit.NewHome(t), fullHome(t)
	eachCase(t, "testdata/*.yaml", func(t *testing.T, c pageCase) {
		if *allOnFull || differing.MatchString(t.Name()) {
			c.run(t, full.With(t))
		} else {
			c.run(t, quick.With(t))
		}
	})
}

func fullHome(t *testing.T) *testkit.Home {
	return testkit.NewHome(t).With(t, "ERRAND_BROWSER="+testkit.Browser(t, true))
}

func eachCase(t *testing.T, pattern string, run func(*testing.T, pageCase)) {
	files, _ := filepath.Glob(pattern)
	if len(files) == 0 {
		t.Fatal("there are no cases")
	}
	for _, file := range files {
		data, err := os.ReadFile(file)
		var cases []pageCase
		if err == nil {
			err = yaml.Load(data, &cases, yaml.WithKnownFields())
		}
		if err != nil {
			t.Fatal(err)
		}
		for _, c := range cases {
			t.Run(strings.TrimSuffix(filepath.Base(file), ".yaml")+"/"+c.Name, func(t *testing.T) {
				t.Parallel()
				run(t, c)
			})
		}
	}
}

func (c pageCase) run(t *testing.T, home *testkit.Home) {
	pages := map[string]string{"/": c.Page}
	for path, page := range c.Pages {
		pages[path] = page
	}
	site := testkit.NewSite(t, pages)
	for name, text := range c.Files {
		home.Write(t, name, text)
	}
	contract := "goal: " + c.Name + "\nstart: $URL/\n" + c.More + "\nsteps:\n  " + strings.ReplaceAll(c.Steps, "\n", "\n  ")
	if !strings.Contains(c.More, "success:") {
		contract += "\nsuccess: [{url: /}]\n"
	}
	outcome := home.Run(t, site.Expand(contract), "--chooser", "none").Want(t, c.Reason)
	for _, text := range c.Mentions {
		if !strings.Contains(outcome.Stdout, site.Expand(text)) {
			t.Errorf("the result does not mention %q:\n%s", text, outcome.Stdout)
		}
	}
	if c.Pick != "" {
		site.Want(t)
		var ref string
		for _, candidate := range outcome.Candidates {
			if text, _ := json.Marshal(candidate); strings.Contains(string(text), c.Pick) {
				ref = cmp.Or(ref, candidate.Ref)
			}
		}
		outcome = home.Resume(t, outcome, "--pick", ref).Want(t, "")
	}
	if c.Resume != nil {
		site.Want(t)
		outcome = home.Resume(t, outcome, c.Resume...).Want(t, "")
	}
	site.Want(t, c.Saw...)
	if c.Outputs != nil && !reflect.DeepEqual(outcome.Outputs, c.Outputs) {
		t.Errorf("outputs are %v, want %v", outcome.Outputs, c.Outputs)
	}
	for name, text := range c.Wrote {
		if data, err := os.ReadFile(filepath.Join(home.Work, name)); err != nil || !strings.Contains(string(data), text) {
			t.Errorf("%s holds %.300q (%v), want %q in it", name, data, err, text)
		}
	}
	if outcome.Status != api.Completed {
		home.Errand(t, "cancel", outcome.TaskID)
	}
}
