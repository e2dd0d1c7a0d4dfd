package repl

import (
	"bufio"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"github.com/errand-gui/errand/internal/testkit"
)

func needX(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux has displays that come and go")
	}
}

// startDisplay starts an X server on a free number.
func startDisplay(t *testing.T) string {
	needX(t)
	cmd := exec.Command(testkit.Program(t, "Xvfb"), "-displayfd", "1", "-screen", "0", "1400x900x24", "-nolisten", "tcp")
	said, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = cmd.Process.Signal(os.Interrupt)
		_ = cmd.Wait()
	})
	number, err := bufio.NewReader(said).ReadString('\n')
	if err != nil {
		t.Fatal(err)
	}
	return ":" + strings.TrimSpace(number)
}
