//go:build linux

package promises_test

import (
	"bufio"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/errand-gui/errand/internal/testkit"
)

// A desk is a screen with a real mouse and keyboard, and a proxy that notes and refuses whatever would leave the machine.
type desk struct {
	env   []string
	proxy string

	mu      sync.Mutex
	outside []string
}

// launch starts a program that ends, with its helpers, when the test does.
func launch(t *testing.T, cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGKILL}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM)
		_ = cmd.Wait()
		survivors(cmd.Process.Pid)
	})
}

func newDesk(t *testing.T) *desk {
	testkit.Browser(t, true)
	testkit.Program(t, "xdotool")
	screen := exec.Command(testkit.Program(t, "Xvfb"), "-displayfd", "1", "-screen", "0", "1320x900x24", "-nolisten", "tcp", "-noreset")
	said := must(screen.StdoutPipe())
	launch(t, screen)
	d := &desk{}
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.outside = append(d.outside, r.Method+" "+r.RequestURI)
		w.WriteHeader(http.StatusForbidden)
	}))
	t.Cleanup(proxy.Close)
	d.proxy = proxy.URL
	d.env = []string{
		"DISPLAY=:" + strings.TrimSpace(must(bufio.NewReader(said).ReadString('\n'))), "WAYLAND_DISPLAY=", "XDG_CURRENT_DESKTOP=",
		"ERRAND_BROWSER=" + testkit.Browser(t, true),
		"http_proxy=" + d.proxy, "https_proxy=" + d.proxy, "all_proxy=" + d.proxy, "no_proxy=127.0.0.1,localhost",
		"HOME=" + t.TempDir(), "XDG_CONFIG_HOME=" + t.TempDir(),
	}
	return d
}

func (d *desk) requests() []string {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Clone(d.outside)
}

// do is a person's input, in xdotool's words.
func (d *desk) do(t *testing.T, words ...string) {
	t.Helper()
	cmd := exec.Command("xdotool", words...)
	cmd.Env = d.env
	if said, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("xdotool %v: %v: %s", words, err, said)
	}
}

func (d *desk) click(t *testing.T) { d.do(t, "mousemove", "500", "400", "click", "1") }

// goTo types an address into the browser's own bar.
func (d *desk) goTo(t *testing.T, address string) {
	d.do(t, "mousemove", "500", "400", "key", "ctrl+l", "sleep", "0.5", "type", "--delay", "4", address+"\n")
}
