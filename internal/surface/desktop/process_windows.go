package desktop

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

const stillActive = 259

func inspect(pid int) (Process, error) {
	handle, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(pid))
	if errors.Is(err, windows.ERROR_ACCESS_DENIED) {
		return Process{}, errors.New("its program runs as another user or as an administrator; start it as yourself")
	} else if err != nil {
		return Process{}, errors.New("its process has ended")
	}
	defer windows.Close(handle)
	var code uint32
	if windows.GetExitCodeProcess(handle, &code) == nil && code != stillActive {
		return Process{}, errors.New("its process has ended")
	}
	var created, ended, kernel, user windows.Filetime
	name := make([]uint16, windows.MAX_LONG_PATH)
	size := uint32(len(name))
	if err := errors.Join(windows.GetProcessTimes(handle, &created, &ended, &kernel, &user), windows.QueryFullProcessImageName(handle, 0, &name[0], &size)); err != nil {
		return Process{}, err
	}
	path := windows.UTF16ToString(name[:size])
	return Process{PID: pid, Started: uint64(created.Nanoseconds()), Executable: path, Program: path}, nil
}

// descends reports whether a process is the one that was launched, or was started by it.
func descends(pid, launched int) bool {
	snapshot, err := windows.CreateToolhelp32Snapshot(windows.TH32CS_SNAPPROCESS, 0)
	if err != nil {
		return pid == launched
	}
	defer windows.Close(snapshot)
	parents := map[int]int{}
	entry := windows.ProcessEntry32{Size: uint32(unsafe.Sizeof(windows.ProcessEntry32{}))}
	for err := windows.Process32First(snapshot, &entry); err == nil; err = windows.Process32Next(snapshot, &entry) {
		parents[int(entry.ProcessID)] = int(entry.ParentProcessID)
	}
	// A parent's id may have been given out again, which can close a circle.
	for range len(parents) {
		if pid == launched || pid == 0 {
			break
		}
		pid = parents[pid]
	}
	return pid == launched
}

func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP}
}

// checkLaunch refuses a batch file, whose arguments the command interpreter would read as a shell line.
func checkLaunch(path string) error {
	if ending := strings.ToLower(filepath.Ext(path)); ending == ".bat" || ending == ".cmd" {
		return fmt.Errorf("%s is a batch file, whose arguments would be read as a shell line; launch the program that it runs", path)
	}
	return nil
}

// crashed reports whether a process ended with one of the system's error codes.
func crashed(state *os.ProcessState) bool { return uint32(state.ExitCode())>>28 == 0xC }

func namelessFile() *os.File { return nil }
