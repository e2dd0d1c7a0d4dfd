package record

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/evidence"
)

// Save writes the contract at a path, and its evidence beside it.
func (r *Recording) Save(path string) error {
	if err := replaceFile(evidence.PathFor(path), r.Evidence.Encode()); err != nil {
		return err
	}
	return replaceFile(path, contract.Format(r.Contract))
}

// replaceFile leaves either the old file or the whole new one. A new file is private, as it holds a page's words.
func replaceFile(path string, data []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	draft, err := os.CreateTemp(filepath.Dir(path), ".errand-*")
	if err == nil {
		defer os.Remove(draft.Name())
		if old, missing := os.Stat(path); missing == nil {
			_ = draft.Chmod(old.Mode().Perm()) // it stays private otherwise
		}
		_, err = draft.Write(data)
		if err = errors.Join(err, draft.Sync(), draft.Close()); err == nil {
			err = os.Rename(draft.Name(), path)
		}
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}
