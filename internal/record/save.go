package record

import (
	"fmt"

	"github.com/errand-gui/errand/internal/atomicfile"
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

// replaceFile makes a new file private, as it holds a page's words.
func replaceFile(path string, data []byte) error {
	if err := atomicfile.Write(path, data, 0o600); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}
