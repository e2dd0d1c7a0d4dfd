package install

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// apply backs up the user's files and makes the changes in order. If one
// fails, it undoes the earlier ones.
func (p *plan) apply(backupDir, label string) error {
	var files []*file
	for _, c := range p.changes {
		if !slices.Contains(files, c.file) {
			files = append(files, c.file)
		}
	}
	if err := p.backUp(backupDir, label); err != nil {
		return refusal(fmt.Errorf("cannot write a backup in %s (%w); mend that and run this again", backupDir, err))
	}
	var made []string
	for i, f := range files {
		dir := filepath.Dir(f.target)
		for range missingFolders(dir) {
			made, dir = append(made, dir), filepath.Dir(dir)
		}
		if err := f.commit(); err != nil {
			err = fmt.Errorf("cannot change %s (%w); run this again once that is mended", f.path, err)
			undoErr := undo(files[:i])
			removeEmpty(made)
			if undoErr != nil {
				return fmt.Errorf("%w\nEarlier changes could not be undone, so restore them from %s: %w", err, backupDir, undoErr)
			}
			return refusal(err)
		}
	}
	removeEmpty(p.prune)
	return nil
}

func (p *plan) backUp(backupDir, label string) error {
	dir := ""
	for _, c := range p.changes {
		f := c.file
		if f.info == nil || f.backup != "" || c.part == partManifest || c.part == partSkill {
			continue // nothing of the user's is in it
		}
		if dir == "" {
			if err := os.MkdirAll(backupDir, 0o700); err != nil {
				return err
			}
			var err error
			if dir, err = os.MkdirTemp(backupDir, label+time.Now().UTC().Format("-20060102T150405Z-")); err != nil {
				return err
			}
		}
		f.backup = filepath.Join(dir, filepath.Base(f.path))
		if err := writeAtomically(f.backup, f.before, nil, nil); err != nil {
			return err
		}
	}
	return nil
}

func (f *file) commit() error {
	// A running host rewrites its settings often; its change must not be lost.
	unchanged := func() error {
		now, err := os.ReadFile(f.target)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if (err == nil) != (f.info != nil) || string(now) != f.before {
			return errors.New("another program, perhaps the host, changed it meanwhile")
		}
		return nil
	}
	if !f.exists {
		if err := unchanged(); err != nil {
			return err
		}
		return os.Remove(f.target)
	}
	if err := os.MkdirAll(filepath.Dir(f.target), 0o700); err != nil {
		return err
	}
	return writeAtomically(f.target, f.bom+f.text, f.info, unchanged)
}

func undo(files []*file) error {
	var errs []error
	for _, f := range slices.Backward(files) {
		if f.info == nil {
			errs = append(errs, os.Remove(f.target))
		} else {
			errs = append(errs, writeAtomically(f.target, f.before, f.info, nil))
		}
	}
	return errors.Join(errs...)
}

// writeAtomically replaces path, with the mode and owner of like, or else
// privately. It calls lastCheck, if any, just before the file is replaced.
func writeAtomically(path, text string, like fs.FileInfo, lastCheck func() error) error {
	dir := filepath.Dir(path)
	tmp, err := os.CreateTemp(dir, ".errand-*")
	if err != nil {
		return err
	}
	defer os.Remove(tmp.Name())
	_, err = tmp.WriteString(text)
	if like != nil {
		keepOwner(tmp, like)
		err = errors.Join(err, tmp.Chmod(like.Mode().Perm()))
	}
	if err := errors.Join(err, tmp.Sync(), tmp.Close()); err != nil {
		return err
	}
	if lastCheck != nil {
		if err := lastCheck(); err != nil {
			return err
		}
	}
	if err := os.Rename(tmp.Name(), path); err != nil {
		return err
	}
	if d, err := os.Open(dir); err == nil {
		_ = d.Sync() // not every system can sync a folder
		d.Close()
	}
	return nil
}

// removeEmpty deletes those of dirs that are empty folders, deepest first.
func removeEmpty(dirs []string) {
	slices.SortFunc(dirs, func(a, b string) int { return len(b) - len(a) })
	for _, dir := range dirs {
		if info, err := os.Lstat(dir); err == nil && info.IsDir() {
			os.Remove(dir)
		}
	}
}
