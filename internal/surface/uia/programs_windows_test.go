package uia_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/contract/parse"
	"github.com/errand-gui/errand/internal/service"
	"github.com/errand-gui/errand/internal/surface/conformance"
	"github.com/errand-gui/errand/internal/surface/desktop"
	"github.com/errand-gui/errand/internal/surface/uia"
	"github.com/errand-gui/errand/internal/surface/win32"
	w "github.com/errand-gui/errand/internal/surface/winapi"
	"github.com/errand-gui/errand/internal/ui"
)

// The tests' own binary stands for errand's where that shows the sample window.
func TestMain(m *testing.M) {
	if len(os.Args) == 4 && os.Args[2] == service.SampleCommand {
		if err := service.ShowSample(os.Args[3]); err != nil {
			panic(err)
		}
		return
	}
	if len(os.Args) == 3 && os.Args[1] == asProgram {
		standIn(os.Args[2])
		return
	}
	m.Run()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// tempDir is t.TempDir, which fails a test under Wine 8, as that lacks Go's way of removing a tree.
func tempDir(t *testing.T) string {
	dir, err := os.MkdirTemp("", "errand-")
	must(t, err)
	t.Cleanup(func() { _ = exec.Command("cmd", "/c", "rmdir", "/s", "/q", dir).Run() })
	return dir
}

func eventually(t *testing.T, what string, test func() bool) {
	t.Helper()
	for end := time.Now().Add(time.Minute); !test(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(end) {
			t.Fatalf("waited in vain for %s", what)
		}
	}
}

func open(t *testing.T, connect func(context.Context, func(string) string, desktop.Watcher) (desktop.Platform, error)) *desktop.Session {
	session, err := (&desktop.Desks{Connect: connect}).Open(t.Context(), os.Environ())
	must(t, err)
	t.Cleanup(session.Close)
	return session
}

// showSample starts the sample window, enters it, and returns what it has told so far.
func showSample(t *testing.T, session *desktop.Session) (told func() []string) {
	self, err := os.Executable()
	must(t, err)
	file := filepath.Join(tempDir(t), "told")
	cmd := exec.Command(self, "verify", service.SampleCommand, file)
	must(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	must(t, session.Begin(t.Context()))
	eventually(t, "the window", func() bool {
		windows, _ := session.Windows(t.Context())
		at := slices.IndexFunc(windows, func(w ui.Window) bool { return w.PID == cmd.Process.Pid })
		return at >= 0 && session.Enter(t.Context(), windows[at]) == nil
	})
	return func() []string {
		data, _ := os.ReadFile(file)
		lines := strings.Split(string(data), "\n")
		return lines[:len(lines)-1]
	}
}

func run(t *testing.T, session *desktop.Session, dir, text string, want api.Reason) api.Result {
	t.Helper()
	c, err := parse.Contract("task.yaml", []byte(text))
	must(t, err)
	result, err := service.RunOnDesktop(t.Context(), session, api.Run{Contract: c, Dir: dir}, nil)
	if err != nil || result.Reason != want {
		t.Fatalf("%v: %+v %+v", err, result, result.Page)
	}
	return result
}

func TestConformance(t *testing.T) {
	means := map[string]func(context.Context, func(string) string, desktop.Watcher) (desktop.Platform, error){"Win32 messages": uia.ConnectTo(nil)}
	if os.Getenv("WINEPREFIX") == "" {
		means["UI Automation"] = uia.Connect
	}
	for name, connect := range means {
		t.Run(name, func(t *testing.T) {
			session := open(t, connect)
			conformance.Run(t, conformance.Subject{Surface: session, Saw: showSample(t, session), Lacks: []ui.Kind{ui.Attach}})
			if session.Means() != name {
				t.Errorf("it went through %s", session.Means())
			}
		})
	}
}

func TestNotepad(t *testing.T) {
	if os.Getenv("WINEPREFIX") == "" {
		t.Skip("it is written for Wine's Notepad")
	}
	session, dir := open(t, uia.Connect), tempDir(t)
	note := filepath.Join(dir, "a note.txt")
	run(t, session, dir, fmt.Sprintf(`
goal: Write a note and save it
start: {launch: [notepad]}
scope: {read: [.]}
steps:
  - {type: {role: textbox}, value: "Dear Ada,\nthe bolts came."}
  - {fill: {role: textbox}, value: " All 12.", append: true}
  - press: Control+s
  - {fill: File name, value: %q}
  - {click: Save, effect: submit, expect: {title: a note}, timeout: 60s}
  - close_window: true
success: [{file: a note.txt}, {absent: {role: textbox}}]`, note), "")
	if data, err := os.ReadFile(note); err != nil || string(data) != "Dear Ada,\r\nthe bolts came. All 12." {
		t.Errorf("the file holds %q, %v", data, err)
	}
}

func TestSelfTest(t *testing.T) {
	if check := service.VerifyDesktop(t.Context(), api.Caller{Env: os.Environ()}, nil); !check.OK {
		t.Errorf("%+v", check)
	}
}

// Input that lacks errand's mark stands for a person's.
func TestPersonIsToldFromErrand(t *testing.T) {
	var touches, stops atomic.Int32
	screen, err := win32.Connect(desktop.Watcher{Person: func() { touches.Add(1) }, Stop: func() { stops.Add(1) }})
	must(t, err)
	defer screen.Close()
	showSample(t, open(t, uia.Connect))
	must(t, screen.Key(contract.Key{Name: "F12", Control: true, Alt: true}))
	keys := []uintptr{w.VK_LCONTROL, w.VK_LMENU, w.VK_F12}
	for _, flags := range []uintptr{0, w.KEYEVENTF_KEYUP} {
		for _, key := range keys {
			w.User32.Call("keybd_event", key, 0, flags, 0)
		}
	}
	eventually(t, "the stop", func() bool { return stops.Load() > 0 })
	if touches.Load() != int32(len(keys)) || stops.Load() != 1 {
		t.Errorf("%d touches and %d stops", touches.Load(), stops.Load())
	}
}
