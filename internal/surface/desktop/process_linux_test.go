package desktop

import (
	"os/exec"
	"path/filepath"
	"testing"
)

func TestAGuardedProgramIsNotTakenForAnother(t *testing.T) {
	path, _ := exec.LookPath("cat")
	file, _ := filepath.EvalSymlinks(path)
	for command, want := range map[string]string{"cat": file, path: file, "./cat": "cat", "sh": "cat", "/bin/sh": "cat", "cat: a title of its own": "cat"} {
		cmd := &exec.Cmd{Path: path, Args: []string{command}}
		in, _ := cmd.StdinPipe()
		out, _ := cmd.StdoutPipe()
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		// Its command line is there once it answers.
		_, _ = in.Write([]byte{0})
		_, _ = out.Read([]byte{0})
		name, _ := stat(cmd.Process.Pid)
		if got, err := guardedProgram(cmd.Process.Pid, name); err != nil || got != want {
			t.Errorf("started as %q, it is %q, %v; want %q", command, got, err, want)
		}
		in.Close()
		_ = cmd.Wait()
	}
}
