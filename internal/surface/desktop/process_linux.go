package desktop

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// The places in /proc/PID/stat, after the name.
const statState, statParent, statSession, statStarted = 0, 1, 3, 19

func stat(pid int) (name string, fields []string) {
	data, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid)) // one that has ended has no fields
	text := string(data)
	open, shut := strings.IndexByte(text, '('), strings.LastIndexByte(text, ')')
	if fields = strings.Fields(text[shut+1:]); open < 0 || len(fields) <= statStarted {
		return "", nil
	}
	return text[open+1 : shut], fields
}

func inspect(pid int) (Process, error) {
	name, fields := stat(pid)
	if fields == nil || fields[statState] == "Z" {
		return Process{}, errors.New("its process has ended")
	}
	executable, err := os.Readlink(fmt.Sprintf("/proc/%d/exe", pid))
	if err != nil {
		executable, err = guardedProgram(pid, name)
	}
	if err != nil {
		return Process{}, errors.New("its program runs as another user; start it as yourself")
	}
	p := Process{PID: pid, Executable: strings.TrimSuffix(executable, " (deleted)")}
	p.Started, _ = strconv.ParseUint(fields[statStarted], 10, 64)
	p.Program = p.Executable
	if script := scriptOf(pid, name, p.Executable); script != "" {
		p.Program = script
	}
	return p, nil
}

// guardedProgram is for a process of this user's that lets nobody inspect it, as password managers do. Its command line may be
// a launcher's or begin in an unknown folder, and so counts only if it leads to a file of the name that the kernel has. Otherwise that name is all.
func guardedProgram(pid int, name string) (string, error) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if !strings.Contains(string(status), fmt.Sprintf("\nUid:\t%d\t%[1]d\t", os.Getuid())) {
		return "", os.ErrPermission
	}
	line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
	command, _, _ := strings.Cut(string(line), "\x00")
	if !kernelCalls(command, name) {
		return name, nil
	}
	if filepath.IsAbs(command) || !strings.Contains(command, "/") {
		if path, err := exec.LookPath(command); err == nil {
			return filepath.EvalSymlinks(path)
		}
	}
	return filepath.Base(command), nil
}

// kernelCalls reports whether a process that ran this file would have that name, which has up to 15 bytes.
func kernelCalls(path, name string) bool {
	base := filepath.Base(path)
	return base[:min(len(base), 15)] == name
}

// scriptOf returns the file that an interpreter was started for, so that its scripts are not all one program.
func scriptOf(pid int, name, executable string) string {
	data, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
	args := strings.Split(string(data), "\x00")
	interpreter := strings.TrimRight(filepath.Base(executable), "0123456789.")
	known := strings.Contains(" python perl ruby gjs-console wish ", " "+interpreter+" ")
	for _, arg := range args[1:] {
		if strings.HasPrefix(arg, "-") {
			continue
		}
		// The kernel names a process after the script that was run.
		if !known && (!kernelCalls(arg, name) || strings.HasPrefix(filepath.Base(args[0]), name)) {
			break
		}
		if !filepath.IsAbs(arg) {
			arg = fmt.Sprintf("/proc/%d/cwd/%s", pid, arg)
		}
		if path, err := filepath.EvalSymlinks(arg); err == nil && args[1] != "" {
			return path
		}
		break
	}
	return ""
}

// descends reports whether a process is the one that was launched, or was started by it.
func descends(pid, launched int) bool {
	for pid > 1 && pid != launched {
		_, fields := stat(pid)
		if fields == nil {
			return false
		}
		if fields[statSession] == strconv.Itoa(launched) {
			return true
		}
		pid, _ = strconv.Atoi(fields[statParent])
	}
	return pid == launched
}

func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func checkLaunch(string) error { return nil }

// crashed reports whether a process did not end of its own will.
func crashed(state *os.ProcessState) bool { return !state.Exited() }

// namelessFile returns a file that goes when the last process closes it, or nil.
func namelessFile() *os.File {
	file, err := os.CreateTemp("", "errand-")
	if err != nil {
		return nil
	}
	_ = os.Remove(file.Name()) // at worst it stays, private, in the temporary folder
	return file
}
