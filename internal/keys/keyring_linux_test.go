package keys

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/godbus/dbus/v5"
	"github.com/zalando/go-keyring"
)

const secretsName = "org.freedesktop.secrets"

// start runs a daemon until the test ends.
func start(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	if cmd.Err != nil && os.Getenv("CI") == "" {
		t.Skipf("%v; scripts/test installs it", cmd.Err)
	}
	must(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// startBus gives the test a session bus of its own, which starts no services.
func startBus(t *testing.T) *dbus.Conn {
	dir := t.TempDir()
	config := filepath.Join(dir, "bus.conf")
	must(t, os.WriteFile(config, []byte(`<busconfig><type>session</type><listen>unix:path=`+dir+`/bus</listen>
		<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`), 0o600))
	cmd := exec.Command("dbus-daemon", "--nofork", "--print-address", "--config-file", config)
	out, err := cmd.StdoutPipe()
	must(t, err)
	start(t, cmd)
	address, err := bufio.NewReader(out).ReadString('\n')
	must(t, err)
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", strings.TrimSpace(address))
	// The library shares this connection, so closing it parts the tests.
	conn, err := dbus.SessionBus()
	must(t, err)
	t.Cleanup(func() { conn.Close() })
	return conn
}

// startKeyring runs GNOME Keyring, unlocked, on an empty home folder.
func startKeyring(t *testing.T) {
	conn := startBus(t)
	home := t.TempDir()
	cmd := exec.Command("gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets")
	cmd.Env = []string{"HOME=" + home, "XDG_RUNTIME_DIR=" + home, "DBUS_SESSION_BUS_ADDRESS=" + os.Getenv("DBUS_SESSION_BUS_ADDRESS")}
	cmd.Stdin = strings.NewReader("password")
	start(t, cmd)
	login := conn.Object(secretsName, "/org/freedesktop/secrets/collection/login")
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		locked, err := login.GetProperty("org.freedesktop.Secret.Collection.Locked")
		if err == nil && locked.Value() == false {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("the keyring did not start: %v", err)
		}
	}
}

func TestRealKeyring(t *testing.T) {
	startKeyring(t)
	dir := filepath.Join(t.TempDir(), "keys")
	must(t, New(dir).Set("B_KEY", "old"))
	must(t, New(dir).Set("B_KEY", " nëw\r\n"))
	must(t, New(dir).Set("A_KEY", "other"))

	s := New(dir)
	if value, source := s.Lookup("B_KEY", noEnv); value != "nëw" || source != FromKeyring {
		t.Errorf("found %q in %q, want the newer key in the keyring", value, source)
	}
	if value, source := s.Lookup("B_KEY", func(string) string { return "mine" }); value != "mine" || source != FromEnvironment {
		t.Errorf("found %q in %q, want the environment to win", value, source)
	}
	if names := s.Names(); !slices.Equal(names, []string{"A_KEY", "B_KEY"}) {
		t.Errorf("names are %v", names)
	}
	if data, err := os.ReadFile(s.marker("B_KEY")); err != nil || len(data) > 0 {
		t.Errorf("the marker holds %q (%v), want nothing", data, err)
	}

	must(t, s.Delete("B_KEY"))
	if _, err := keyring.Get(service, "B_KEY"); !errors.Is(err, keyring.ErrNotFound) {
		t.Errorf("after Delete the keyring says %v", err)
	}

	// The user deletes the other key in the keyring's own program.
	must(t, keyring.Delete(service, "A_KEY"))
	_, err := s.Get("A_KEY")
	wantError(t, err, "store it again")
	must(t, s.Delete("A_KEY"))
	if names := s.Names(); names != nil {
		t.Errorf("names are still %v", names)
	}
}

func TestBusWithoutKeyring(t *testing.T) {
	startBus(t)
	s := New(t.TempDir())
	wantError(t, s.Set("A_KEY", "x"), "GNOME Keyring", "set A_KEY in the environment")
	if names := s.Names(); names != nil {
		t.Errorf("marked %v as stored", names)
	}
}

func TestNoBusIsLaunched(t *testing.T) {
	for _, name := range []string{"bus", "dbus-session"} {
		if _, err := os.Stat(fmt.Sprintf("/run/user/%d/%s", os.Getuid(), name)); err == nil {
			t.Skip("this user's own session bus would be found")
		}
	}
	bin := t.TempDir()
	must(t, os.WriteFile(filepath.Join(bin, "dbus-launch"), []byte("#!/bin/sh\n: >\"$0.ran\"\n"), 0o700))
	t.Setenv("PATH", bin)
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "")
	s := New(t.TempDir())
	must(t, os.WriteFile(s.marker("A_KEY"), nil, 0o600))

	wantError(t, s.Set("A_KEY", "x"), "no D-Bus session", "set A_KEY in the environment")
	wantError(t, s.Delete("A_KEY"), "no D-Bus session")
	if value, source := s.Lookup("A_KEY", noEnv); value != "" || source != "" {
		t.Errorf("found %q in %q", value, source)
	}
	if !slices.Equal(s.Names(), []string{"A_KEY"}) {
		t.Error("a key that could not be deleted was forgotten")
	}
	if _, err := os.Stat(filepath.Join(bin, "dbus-launch.ran")); err == nil {
		t.Error("dbus-launch was run")
	}
}

func TestSilentKeyringIsAskedOnce(t *testing.T) {
	conn := startBus(t)
	asked, release := make(chan struct{}, 8), make(chan struct{})
	defer close(release)
	must(t, conn.ExportMethodTable(map[string]any{"Get": func(_, _ string) (dbus.Variant, *dbus.Error) {
		asked <- struct{}{}
		<-release
		return dbus.Variant{}, dbus.MakeFailedError(errors.New("locked"))
	}}, "/org/freedesktop/secrets", "org.freedesktop.DBus.Properties"))
	_, err := conn.RequestName(secretsName, 0)
	must(t, err)

	s := New(t.TempDir())
	s.readWait = time.Millisecond
	must(t, os.WriteFile(s.marker("A_KEY"), nil, 0o600))
	_, err = s.Get("A_KEY")
	wantError(t, err, "does not answer", "set A_KEY in the environment")
	<-asked

	s.readWait = time.Minute
	_, err = s.Get("A_KEY")
	wantError(t, err, "does not answer")
	if len(asked) > 0 {
		t.Error("the keyring was asked again while its first answer was overdue")
	}
}
