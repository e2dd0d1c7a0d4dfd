package cli_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/errand-gui/errand/internal/testkit"
)

// TestStories runs each script in testdata with a home of its own, and a site at $URL that serves its site folder.
func TestStories(t *testing.T) {
	binary := testkit.Binary(t)
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			pages := map[string]string{}
			files, _ := filepath.Glob(filepath.Join(env.WorkDir, "site", "*"))
			for _, file := range files {
				data, err := os.ReadFile(file)
				if err != nil {
					return err
				}
				pages["/"+filepath.Base(file)] = string(data)
			}
			site := testkit.NewSite(t, pages)
			env.Values["site"] = site
			env.Vars = append(env.Vars, testkit.NewHome(t).Env...)
			env.Vars = append(env.Vars, "URL="+site.URL, "PATH="+filepath.Dir(binary)+string(os.PathListSeparator)+os.Getenv("PATH"))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// capture NAME PATTERN sets a variable to the pattern's first group in the last output.
			"capture": func(ts *testscript.TestScript, _ bool, args []string) {
				found := regexp.MustCompile(args[1]).FindStringSubmatch(ts.ReadFile("stdout"))
				if found == nil {
					ts.Fatalf("the output does not match %s", args[1])
				}
				ts.Setenv(args[0], found[1])
			},
			// saw TEXT… checks all that the site has recorded.
			"saw": func(ts *testscript.TestScript, _ bool, args []string) {
				if saw := ts.Value("site").(*testkit.Site).Saw(); strings.Join(saw, "|") != strings.Join(args, "|") {
					ts.Fatalf("the site saw %q", saw)
				}
			},
		},
	})
}
