//go:build linux

package promises_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/errand-gui/errand/internal/testkit"
)

// family lists the live processes that descend from those services, each of which leads a session.
func family(services ...int) (pids []int) {
	files, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, file := range files {
		stat, _ := os.ReadFile(file)
		var state string
		var parent, group, session int
		_, err := fmt.Sscan(string(stat[strings.LastIndexByte(string(stat), ')')+1:]), &state, &parent, &group, &session)
		if err == nil && state != "Z" && slices.Contains(services, session) {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(file)))
			pids = append(pids, pid)
		}
	}
	return pids
}

// survivors is family, once dying processes have had their time.
func survivors(services ...int) []int {
	for deadline := time.Now().Add(20 * time.Second); len(family(services...)) > 0 && time.Now().Before(deadline); {
		time.Sleep(20 * time.Millisecond)
	}
	return family(services...)
}

// killService kills the home's service, and waits until its browser has gone too.
func killService(t *testing.T, h *testkit.Home) {
	t.Helper()
	pid := h.Service(t).PID
	if err := syscall.Kill(pid, syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	if left := survivors(pid); len(left) > 0 {
		t.Fatalf("processes %v outlived their service", left)
	}
}
