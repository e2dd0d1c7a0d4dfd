package chrome

import "syscall"

// dieWithParent leaves a page no moment in which to send anything unrecorded.
// The signal follows the starting thread, which Go ends only when it is locked.
func dieWithParent(attr *syscall.SysProcAttr) { attr.Pdeathsig = syscall.SIGKILL }
