package atomicfile

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func TestAFailedWriteLeavesTheOldFileAndNoDraft(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "file")
	if err := Write(path, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	full := errors.New("the disk is full")
	err := Stream(path, 0o600, func(draft *os.File) error {
		_, _ = draft.WriteString("half")
		return full
	})
	data, _ := os.ReadFile(path)
	entries, _ := os.ReadDir(dir)
	if !errors.Is(err, full) || string(data) != "old" || len(entries) != 1 {
		t.Errorf("got %v, the content %q and %d files", err, data, len(entries))
	}
}

func TestALinkAndAModeAreKept(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("links need a privilege there, and files have no modes")
	}
	path, link := filepath.Join(t.TempDir(), "file"), filepath.Join(t.TempDir(), "link")
	if err := errors.Join(Write(path, []byte("old"), 0o640), os.Symlink(path, link), Write(link, []byte("new"), 0o600)); err != nil {
		t.Fatal(err)
	}
	data, _ := os.ReadFile(path)
	info, _ := os.Stat(path)
	if string(data) != "new" || info.Mode().Perm() != 0o640 {
		t.Errorf("the file holds %q with the mode %v", data, info.Mode())
	}
}
