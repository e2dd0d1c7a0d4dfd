//go:build !windows

package pixels

import "os/exec"

func withoutConsole(*exec.Cmd) {}
