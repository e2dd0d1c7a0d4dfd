package operation

import (
	"io"
	"os"
	"path/filepath"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/atomicfile"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/stop"
)

// destination checks where a file is to go. Replacing one takes the overwrite effect, unless it is errand's own picture.
func destination(s Step, path string) (string, error) {
	resolved, err := s.Plan.Scope.WritePath(path)
	if err != nil {
		return "", err
	}
	info, _ := os.Lstat(resolved) // any other trouble comes again when it is written
	switch {
	case info == nil:
	case !info.Mode().IsRegular():
		return "", stop.New(api.ValueRejected, "%s is a folder, or no ordinary file", path).Resume(stop.Steps.For("that name a file"))
	case s.Spec.Op == contract.Screenshot && isOwnPicture(resolved, info.Size()):
	case s.Spec.Effect != contract.Overwrite:
		err = s.AllowEffect(contract.Overwrite, path+" exists, so writing it")
		if asking := stop.In(err); asking != nil {
			asking.Kind = stop.Overwrite
		}
	}
	return resolved, err
}

// save writes a file whole or not at all.
func save(s Step, path string, content io.Reader) error {
	resolved, err := destination(s, path)
	if err != nil {
		return err
	}
	if err = os.MkdirAll(filepath.Dir(resolved), 0o755); err == nil {
		err = atomicfile.Stream(resolved, 0o644, func(draft *os.File) error {
			_, err := io.Copy(draft, content)
			return err
		})
	}
	if err != nil {
		return stop.New(api.ValueRejected, "%s cannot be written (%v)", path, err).After("mend that and").Resume(stop.Again)
	}
	s.Passed("%s is written", path)
	return nil
}
