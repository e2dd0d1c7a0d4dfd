// Package atomicfile replaces a file so that, whatever dies, it holds either
// the old content or the whole of the new.
//
// A file that is there keeps its mode and owner, and a link stays a link. A new
// file gets the mode that the caller gives. The folder must exist.
package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Drafts is the pattern of the names under which files are written. A killed process leaves one behind.
const Drafts = ".errand-*"

// Write replaces the file at path with data.
func Write(path string, data []byte, mode fs.FileMode) error {
	return Stream(path, mode, func(draft *os.File) error {
		_, err := draft.Write(data)
		return err
	})
}

// Stream replaces the file at path with what write puts in the draft. If write fails, the file is left as it was.
func Stream(path string, mode fs.FileMode, write func(draft *os.File) error) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	draft, err := os.CreateTemp(filepath.Dir(path), Drafts)
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	if old, err := os.Stat(path); err == nil {
		mode = old.Mode().Perm()
		keepOwner(draft, old)
	}
	_ = draft.Chmod(mode) // some file systems have no modes; the draft is private until then
	if err := errors.Join(write(draft), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	if err := os.Rename(draft.Name(), path); err != nil {
		return err
	}
	if folder, err := os.Open(filepath.Dir(path)); err == nil {
		_ = folder.Sync() // not every system can sync a folder
		folder.Close()
	}
	return nil
}
