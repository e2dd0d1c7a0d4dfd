package chrome

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

func passPipes(cmd *exec.Cmd, in, out *os.File) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
	for _, file := range []*os.File{in, out} {
		if err := windows.SetHandleInformation(windows.Handle(file.Fd()), windows.HANDLE_FLAG_INHERIT, windows.HANDLE_FLAG_INHERIT); err != nil {
			return err
		}
		cmd.SysProcAttr.AdditionalInheritedHandles = append(cmd.SysProcAttr.AdditionalInheritedHandles, syscall.Handle(file.Fd()))
	}
	// Under an administrator, Chrome and Edge would start themselves anew, without the pipes.
	cmd.Args = append(cmd.Args, "--do-not-de-elevate", "--edge-skip-compat-layer-relaunch")
	cmd.Args = append(cmd.Args, fmt.Sprintf("--remote-debugging-io-pipes=%d,%d", in.Fd(), out.Fd()))
	return nil
}

// killTree ends the browser; its helpers leave when it does.
func killTree(p *os.Process) { _ = p.Kill() }
