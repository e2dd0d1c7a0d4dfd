package install

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/errand-gui/errand/internal/atomicfile"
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
		if err := atomicfile.Write(f.backup, []byte(f.before), 0o600); err != nil {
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
	return atomicfile.Stream(f.target, 0o600, func(draft *os.File) error {
		_, err := draft.WriteString(f.bom + f.text)
		return errors.Join(err, draft.Sync(), unchanged()) // the slow part first, so that the check is the last thing
	})
}

func undo(files []*file) error {
	var errs []error
	for _, f := range slices.Backward(files) {
		if f.info == nil {
			errs = append(errs, os.Remove(f.target))
		} else {
			errs = append(errs, atomicfile.Write(f.target, []byte(f.before), f.info.Mode().Perm()))
		}
	}
	return errors.Join(errs...)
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
