//go:build unix

package api

import (
	"os/exec"
	"syscall"
)

// detach lets the service outlive its caller's terminal and process group.
func detach(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }
