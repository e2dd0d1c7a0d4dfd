//go:build !linux && !windows

package desktop

import (
	"errors"
	"os"
	"syscall"
)

// No Platform exists for these systems, so nothing here is reached.

func inspect(int) (Process, error) { return Process{}, errors.ErrUnsupported }

func descends(pid, launched int) bool { return pid == launched }

func detached() *syscall.SysProcAttr { return nil }

func checkLaunch(string) error { return errors.ErrUnsupported }

func crashed(state *os.ProcessState) bool { return !state.Exited() }

func namelessFile() *os.File { return nil }
