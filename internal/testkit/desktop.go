package testkit

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// A Desktop is an X server and a session bus of a test's own. Its programs end with it.
type Desktop struct {
	// Env is the variables that lead to it, and give its programs an empty home.
	Env []string
}

// NewDesktop starts one, with no window manager.
func NewDesktop(t testing.TB) *Desktop {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("it needs Xvfb and AT-SPI")
	}
	// A socket's path must be short.
	home, err := os.MkdirTemp("/tmp", "desk")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(home) })
	d := &Desktop{Env: []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + home, "XDG_RUNTIME_DIR=" + home, "XDG_CONFIG_HOME=" + home + "/config", "XDG_DATA_HOME=" + home + "/data",
		"XAUTHORITY=", "WAYLAND_DISPLAY=", "AT_SPI_BUS_ADDRESS=", "GSETTINGS_BACKEND=memory", "GIO_USE_VFS=local", "GTK_USE_PORTAL=0", "LC_ALL=C.UTF-8",
	}}
	t.Cleanup(func() { endProcessesWith(t, "XDG_RUNTIME_DIR="+home) })
	d.Env = append(d.Env, "DISPLAY=:"+d.firstLine(t, "Xvfb", "-displayfd", "1", "-screen", "0", "1600x1000x24", "-nolisten", "tcp", "-noreset"))
	d.Env = append(d.Env, "DBUS_SESSION_BUS_ADDRESS="+d.firstLine(t, "dbus-daemon", "--session", "--nofork", "--print-address", "--address=unix:dir="+home))
	return d
}

// Command is a program on this desktop, not yet started.
func (d *Desktop) Command(t testing.TB, name string, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.Command(Program(t, name), args...)
	cmd.Env = d.Env
	return cmd
}

// Start starts a program, whose standard output goes to the file that it returns.
func (d *Desktop) Start(t testing.TB, name string, args ...string) (cmd *exec.Cmd, output string) {
	t.Helper()
	file, err := os.Create(filepath.Join(t.TempDir(), "output"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	cmd = d.Command(t, name, args...)
	cmd.Stdout = file
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	go cmd.Wait() //nolint:errcheck // its output tells
	return cmd, file.Name()
}

func (d *Desktop) firstLine(t testing.TB, name string, args ...string) string {
	t.Helper()
	cmd := d.Command(t, name, args...)
	said, writer, err := os.Pipe()
	if cmd.Stdout = writer; errors.Join(err, cmd.Start(), writer.Close()) != nil {
		t.Fatalf("%s did not start", name)
	}
	go cmd.Wait() //nolint:errcheck // the test ends it
	t.Cleanup(func() { said.Close() })
	line, err := bufio.NewReader(said).ReadString('\n')
	if err != nil {
		t.Fatalf("%s ended at once", name)
	}
	return strings.TrimSpace(line)
}

// endProcessesWith ends what was started on one desktop: errand leaves programs running, and the bus starts more.
func endProcessesWith(t testing.TB, variable string) {
	for end := time.Now().Add(10 * time.Second); ; time.Sleep(20 * time.Millisecond) {
		left := 0
		entries, _ := os.ReadDir("/proc")
		for _, entry := range entries {
			pid, _ := strconv.Atoi(entry.Name())
			environ, _ := os.ReadFile(fmt.Sprintf("/proc/%d/environ", pid))
			if process, err := os.FindProcess(pid); err == nil && bytes.Contains(environ, []byte(variable+"\x00")) {
				if left++; time.Until(end) > 8*time.Second {
					_ = process.Signal(syscall.SIGTERM) // Xvfb then removes its socket
				} else {
					_ = process.Kill()
				}
			}
		}
		if left == 0 {
			return
		} else if time.Now().After(end) {
			t.Errorf("%d programs of the test's desktop would not end", left)
			return
		}
	}
}
