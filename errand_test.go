package errand_test

import (
	"errors"
	"flag"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/errand-gui/errand"
	"github.com/errand-gui/errand/internal/testkit"
)

// TestMain gives the examples an errand on the PATH, and a home of their own.
func TestMain(m *testing.M) {
	binary, err := testkit.Build()
	if err != nil {
		log.Fatal(err)
	}
	home, err := os.MkdirTemp("", "errand-examples-")
	if err == nil {
		err = errors.Join(os.Setenv("ERRAND_HOME", home), os.Setenv("PATH", filepath.Dir(binary)+string(os.PathListSeparator)+os.Getenv("PATH")))
	}
	if err != nil {
		log.Fatal(err)
	}
	m.Run()
	if err := errors.Join(exec.Command(binary, "stop").Run(), os.RemoveAll(home)); err != nil {
		log.Print(err)
	}
}

func TestThisProgramIsNeverTheService(t *testing.T) {
	own, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", t.TempDir())
	for _, executable := range []string{"", own} {
		if _, err := errand.Status(t.Context(), "t1", &errand.Options{Home: t.TempDir(), Executable: executable}); !errors.Is(err, errand.ErrNotInstalled) {
			t.Errorf("with the executable %q: %v", executable, err)
		}
	}
}

func TestARepairIsChecked(t *testing.T) {
	_, err := errand.Resume(t.Context(), "t1", errand.Repair{Steps: []errand.Step{{Op: errand.Click}}, Success: []errand.Condition{{}}}, nil)
	if err == nil || !strings.Contains(err.Error(), "steps[1].click") || !strings.Contains(err.Error(), "success[1]") {
		t.Errorf("got %v", err)
	}
}

func TestALoopWithoutItsEndIsRefused(t *testing.T) {
	steps := []errand.Step{{Op: errand.ForEach, Target: &errand.Target{Role: "row"}}, {Op: errand.Reload}, {Op: errand.Back}}
	if _, err := errand.Run(t.Context(), &errand.Contract{Steps: steps}, nil); err == nil || !strings.Contains(err.Error(), "errand.Block") {
		t.Errorf("got %v", err)
	}
}

var outside = flag.Bool("outside", false, "also run the examples in another module, which gets the last commit through git")

func TestFromAnotherModule(t *testing.T) {
	if !*outside {
		t.Skip("it adds to Go's module cache; give -outside")
	}
	const module = "github.com/errand-gui/errand"
	examples, err := os.ReadFile("example_test.go")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "example_test.go"), examples, 0o644); err != nil {
		t.Fatal(err)
	}
	run := func(dir string, words ...string) string {
		cmd := exec.Command(words[0], words[1:]...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOPRIVATE="+module, "GIT_CONFIG_COUNT=1",
			"GIT_CONFIG_KEY_0=url.file://"+filepath.ToSlash(testkit.Root())+".insteadOf", "GIT_CONFIG_VALUE_0=https://"+module)
		said, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", words, err, said)
		}
		return strings.TrimSpace(string(said))
	}
	run(dir, "go", "mod", "init", "example.com/guestbook")
	run(dir, "go", "get", module+"@"+run(".", "git", "rev-parse", "HEAD"))
	if said := run(dir, "go", "test", "-vet=off", "-v"); !strings.Contains(said, "PASS: ExampleResume") {
		t.Error(said)
	}
}
