package pages_test

import (
	"flag"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/errand-gui/errand/internal/testkit"
)

var withLibraries = flag.Bool("libraries", false, "set the widgets of real component libraries, which npm installs")

func TestLibraries(t *testing.T) {
	if !*withLibraries {
		t.Skip("it installs component libraries; give -libraries")
	}
	const folder = "testdata/libraries"
	modules := filepath.Join(folder, "node_modules")
	if _, err := os.Stat(modules); err != nil {
		install := exec.Command(testkit.Program(t, "npm"), "install", "--ignore-scripts", "--legacy-peer-deps", "--no-package-lock")
		install.Dir = folder
		if said, err := install.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, said)
		}
	}
	kit, err := os.ReadFile(filepath.Join(folder, "kit.js"))
	if err != nil {
		t.Fatal(err)
	}
	files := http.FileServer(http.Dir(modules))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		files.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	home, located := fullHome(t), strings.NewReplacer("$LIB", server.URL)
	eachCase(t, folder+"/*.yaml", func(t *testing.T, c pageCase) {
		c.Page, c.Pages = located.Replace(c.Page), map[string]string{"/kit.js": located.Replace(string(kit))}
		c.run(t, home.With(t))
	})
}
