package desktop_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/errand-gui/errand/internal/testkit"
)

// TestWindowsUnderWine runs the tests of the packages uia and service, built for Windows.
func TestWindowsUnderWine(t *testing.T) {
	t.Parallel()
	if runtime.GOARCH != "amd64" {
		t.Skip("Wine runs the amd64 build")
	}
	screen, folder := testkit.NewDesktop(t), t.TempDir()
	// Setting Wine up takes a while, so its folder is kept.
	prefix := filepath.Join(testkit.Root(), ".tools", "wine")
	// Wine links its folders into the home, which must therefore last as long.
	screen.Env = append(screen.Env, "HOME="+prefix, "XDG_CONFIG_HOME="+prefix, "XDG_DATA_HOME="+prefix, "WINEPREFIX="+prefix, "WINEDEBUG=-all", "WINEDLLOVERRIDES=mscoree=;mshtml=;winemenubuilder.exe=")
	do := func(t *testing.T, cmd *exec.Cmd) string {
		t.Helper()
		// Wine's own services would hold a pipe open.
		output, err := os.CreateTemp(folder, "output")
		must(t, err)
		defer output.Close()
		cmd.Stdout, cmd.Stderr = output, output
		if err := cmd.Run(); err != nil {
			t.Fatalf("%v: %v\n%s", cmd.Args, err, content(output.Name()))
		}
		return content(output.Name())
	}
	build := exec.Command("go", "test", "-c", "-o", folder, "./internal/surface/uia", "./internal/service")
	build.Dir, build.Env = testkit.Root(), append(os.Environ(), "GOOS=windows", "CGO_ENABLED=0")
	do(t, build)
	if random := filepath.Join(prefix, "drive_c/windows/system32/bcryptprimitives.dll"); content(random) == "" {
		must(t, os.MkdirAll(prefix, 0o755))
		do(t, screen.Command(t, "wineboot", "-i"))
		// Go needs one function of this library, which Wine 8 has only under another name.
		if exports := filepath.Join(folder, "random.def"); content(random) == "" {
			must(t, os.WriteFile(exports, []byte("LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"), 0o644))
			do(t, screen.Command(t, "x86_64-w64-mingw32-ld", "--shared", "-e", "0", "-o", random, exports))
		}
	}
	for name, passes := range map[string][]string{
		"service": {"--- PASS: TestTheServiceIsOnAPipe"},
		"uia":     {"--- PASS: TestPatterns", "--- PASS: TestConformance/Win32_messages ", "--- PASS: TestNotepad", "--- PASS: TestSelfTest", "--- PASS: TestAStoreApp"},
	} {
		t.Run(name, func(t *testing.T) {
			said := do(t, screen.Command(t, "wine", filepath.Join(folder, name+".test.exe"), "-test.v", "-test.timeout=6m"))
			t.Log(said)
			wantIn(t, said, passes...)
		})
	}
}
