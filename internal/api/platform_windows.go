package api

import (
	"context"
	"crypto/rand"
	"net"
	"os/exec"
	"strings"
	"syscall"
	"unsafe"

	"github.com/Microsoft/go-winio"
	"golang.org/x/sys/windows"
)

const pipes = `\\.\pipe\`

// Listen opens a named pipe that only the user can open. A socket cannot be reached from the children of packaged apps.
func Listen(string) (_ net.Listener, address string, _ error) {
	user, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil {
		return nil, "", err
	}
	address = pipes + "errand-" + rand.Text()
	const buffer = 64 << 10
	listener, err := winio.ListenPipe(address, &winio.PipeConfig{
		SecurityDescriptor: "D:P(A;;GA;;;" + user.User.Sid.String() + ")", InputBufferSize: buffer, OutputBufferSize: buffer,
	})
	if err == nil {
		// The listener keeps an instance that it never serves. Windows lets nobody connect to that; Wine does, so this takes it for good.
		_, _ = windows.CreateFile(windows.StringToUTF16Ptr(address), windows.GENERIC_READ|windows.GENERIC_WRITE, 0, nil, windows.OPEN_EXISTING, 0, 0)
	}
	return listener, address, err
}

// Unreachable is false, as nothing cleans a pipe away.
func Unreachable(string) bool { return false }

func dial(ctx context.Context, address string) (net.Conn, error) {
	if !strings.HasPrefix(address, pipes) { // an older service, which is to be replaced
		return new(net.Dialer).DialContext(ctx, "unix", address)
	}
	return winio.DialPipeContext(ctx, address)
}

// detach lets the service outlive its caller's console, process group and job. Done is called once it has started.
func detach(cmd *exec.Cmd) (done func()) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP}
	var job windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	err := windows.QueryInformationJobObject(0, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&job)), uint32(unsafe.Sizeof(job)), nil)
	limits := job.BasicLimitInformation.LimitFlags
	if err == nil && limits&windows.JOB_OBJECT_LIMIT_BREAKAWAY_OK != 0 {
		cmd.SysProcAttr.CreationFlags |= windows.CREATE_BREAKAWAY_FROM_JOB
	} else if parent := ancestorOutsideJobs(); parent != 0 {
		// A process is in the jobs of whichever is named as its parent.
		cmd.SysProcAttr.ParentProcess = syscall.Handle(parent)
		return func() { _ = windows.CloseHandle(parent) }
	}
	return func() {}
}

var isProcessInJob = windows.NewLazySystemDLL("kernel32.dll").NewProc("IsProcessInJob")

func inJob(process windows.Handle) bool {
	var in int32
	ok, _, _ := isProcessInJob.Call(uintptr(process), 0, uintptr(unsafe.Pointer(&in)))
	return ok == 0 || in != 0
}

// ancestorOutsideJobs opens the nearest one that is in no job, and has this process's rights. It returns 0 if there is none, or no need.
func ancestorOutsideJobs() windows.Handle {
	if !inJob(windows.CurrentProcess()) {
		return 0
	}
	snapshot, err := windows.CreateToolhelp32Snapshot(windows.TH32CS_SNAPPROCESS, 0)
	if err != nil {
		return 0
	}
	defer windows.Close(snapshot)
	parents, entry := map[uint32]uint32{}, windows.ProcessEntry32{Size: uint32(unsafe.Sizeof(windows.ProcessEntry32{}))}
	for err := windows.Process32First(snapshot, &entry); err == nil; err = windows.Process32Next(snapshot, &entry) {
		parents[entry.ProcessID] = entry.ParentProcessID
	}
	pid := windows.GetCurrentProcessId()
	for range len(parents) { // ids are used again, so the chain may be a circle
		pid = parents[pid]
		process, err := windows.OpenProcess(windows.PROCESS_CREATE_PROCESS|windows.PROCESS_DUP_HANDLE|windows.PROCESS_QUERY_INFORMATION, false, pid)
		if err != nil {
			break
		}
		if !inJob(process) && hasOurRights(process) {
			return process
		}
		_ = windows.CloseHandle(process)
	}
	return 0
}

// hasOurRights keeps the service, which gets its named parent's token, from having more or other rights than its caller.
func hasOurRights(process windows.Handle) bool {
	var theirs windows.Token
	if windows.OpenProcessToken(process, windows.TOKEN_QUERY, &theirs) != nil {
		return false
	}
	defer theirs.Close()
	ours := windows.GetCurrentProcessToken()
	we, errOurs := ours.GetTokenUser()
	they, errTheirs := theirs.GetTokenUser()
	restricted, _ := ours.IsRestricted() // that cannot be asked everywhere
	return errOurs == nil && errTheirs == nil && we.User.Sid.Equals(they.User.Sid) && ours.IsElevated() == theirs.IsElevated() && !restricted
}
