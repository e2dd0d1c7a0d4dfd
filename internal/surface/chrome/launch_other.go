//go:build unix && !linux

package chrome

import "syscall"

// dieWithParent has nothing to set here; the browser exits when its pipe closes.
func dieWithParent(*syscall.SysProcAttr) {}
