package atspi_test

import (
	"context"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/errand-gui/errand/internal/surface/atspi"
	"github.com/errand-gui/errand/internal/surface/conformance"
	"github.com/errand-gui/errand/internal/surface/desktop"
	"github.com/errand-gui/errand/internal/testkit"
	"github.com/errand-gui/errand/internal/ui"
)

// enter starts a program on a new desktop, and returns a session in its window and the file of its output.
func enter(t testing.TB, program string, args ...string) (*desktop.Session, string) {
	t.Helper()
	screen := testkit.NewDesktop(t)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	session, err := (&desktop.Desks{Connect: atspi.Connect}).Open(ctx, screen.Env)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(session.Close)
	_, output := screen.Start(t, program, args...)
	for err = session.Begin(ctx); err == nil; err = ctx.Err() {
		if windows, _ := session.Windows(ctx); len(windows) > 0 {
			err = session.Enter(ctx, windows[0])
			break
		}
		session.Wait(ctx)
	}
	if err != nil {
		t.Fatal(err)
	}
	return session, output
}

func TestConformance(t *testing.T) {
	session, output := enter(t, "testdata/desk.py")
	conformance.Run(t, conformance.Subject{Surface: session, Lacks: []ui.Kind{ui.Attach}, Saw: func() []string {
		told, _ := os.ReadFile(output)
		lines := strings.Split(string(told), "\n")
		return lines[:len(lines)-1]
	}})
}
