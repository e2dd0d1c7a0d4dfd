package api

import (
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// detach lets the service outlive its caller's console and process group.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP}
}
