// Package desktop_test runs contracts against real programs under Xvfb, and asks the programs what happened.
package desktop_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/errand-gui/errand/internal/testkit"
)

// A bench is an errand on a desktop of its own.
type bench struct {
	*testkit.Home
	desktop *testkit.Desktop
}

func newBench(t *testing.T) bench {
	t.Helper()
	t.Parallel()
	desktop := testkit.NewDesktop(t)
	home := testkit.NewHome(t)
	home.Env = append(slices.Clone(home.Env), desktop.Env...)
	return bench{home, desktop}
}

// open starts a program, and waits until errand lists its window.
func (b bench) open(t testing.TB, title, program string, args ...string) (pid int, output string) {
	t.Helper()
	cmd, output := b.desktop.Start(t, program, args...)
	eventually(t, "the window "+title, func() bool { return strings.Contains(b.Errand(t, "windows").Stdout, title) })
	return cmd.Process.Pid, output
}

// desk opens the conformance suite's desk, which tells what happens to it.
func (b bench) desk(t testing.TB) (pid int, output string) {
	t.Helper()
	return b.open(t, "Desk", filepath.Join(testkit.Root(), "internal/surface/atspi/testdata/desk.py"))
}

// xdotool is a person's hand.
func (b bench) xdotool(t testing.TB, args ...string) string {
	t.Helper()
	said, err := b.desktop.Command(t, "xdotool", args...).CombinedOutput()
	if err != nil {
		t.Fatalf("xdotool %v: %v\n%s", args, err, said)
	}
	return string(said)
}

// script writes a program into the working folder.
func (b bench) script(t testing.TB, name, text string) string {
	t.Helper()
	path := b.Write(t, name, "#!/bin/sh\n"+text+"\n")
	if err := os.Chmod(path, 0o755); err != nil {
		t.Fatal(err)
	}
	return path
}

func eventually(t testing.TB, what string, test func() bool) {
	t.Helper()
	for end := time.Now().Add(time.Minute); !test(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(end) {
			t.Fatalf("waited in vain for %s", what)
		}
	}
}

func content(path string) string {
	data, _ := os.ReadFile(path)
	return string(data)
}

// wantFile waits for a file to be written, and compares it.
func wantFile(t testing.TB, path, want string) {
	t.Helper()
	eventually(t, path, func() bool { return len(content(path)) >= len(want) })
	if got := content(path); got != want {
		t.Fatalf("%s holds %q, want %q", filepath.Base(path), got, want)
	}
}

func wantIn(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from: %s", part, text)
		}
	}
}
