package install

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const (
	partServer   = "MCP server"
	partNote     = "routing note"
	partSkill    = "skill"
	partManifest = "manifest"

	byteOrderMark = "\ufeff"
)

// A plan holds edited files in memory until [plan.apply].
type plan struct {
	files   map[string]*file // by target, as two paths can lead to one file
	changes []change
	prune   []string // folders to delete if empty
	notes   []string
}

type change struct {
	action, part string
	file         *file
}

// A file is one file as it was read and as it will be.
type file struct {
	path   string      // as the user knows it
	target string      // with links followed
	info   fs.FileInfo // nil if there was no file
	before string

	exists    bool
	bom, text string
	backup    string
}

func newPlan() *plan { return &plan{files: map[string]*file{}} }

func (p *plan) open(path string) (*file, error) {
	target := resolve(path)
	if f := p.files[target]; f != nil {
		return f, nil
	}
	f := &file{path: path, target: target}
	info, err := os.Stat(target)
	if errors.Is(err, fs.ErrNotExist) {
		p.files[target] = f
		return f, nil
	}
	if err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file; move it away and run this again", path)
	}
	var data []byte
	if err == nil {
		data, err = os.ReadFile(target)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s (%w); mend that and run this again", path, err)
	}
	f.info, f.exists, f.before = info, true, string(data)
	if strings.HasPrefix(f.before, "\xff\xfe") || strings.HasPrefix(f.before, "\xfe\xff") {
		return nil, fmt.Errorf("%s is in UTF-16; save it as UTF-8 and run this again", path)
	}
	f.text = strings.TrimPrefix(f.before, byteOrderMark)
	f.bom = f.before[:len(f.before)-len(f.text)]
	p.files[target] = f
	return f, nil
}

// write plans for f to hold text.
func (p *plan) write(f *file, text, action, part string) error {
	if f.exists && f.text == text {
		return nil
	}
	f.exists, f.text = true, text
	return p.record(f, action, part)
}

// take plans for f to hold what is left without the part. A file that errand
// created goes when nothing is left.
func (p *plan) take(f *file, left string, created bool, part string) error {
	if !f.exists {
		return nil
	}
	f.exists, f.text = !created || left != "", left
	return p.record(f, "remove", part)
}

func (p *plan) record(f *file, action, part string) error {
	// Renaming over a read-only file would succeed, against its owner's wish.
	if f.info != nil && f.info.Mode().Perm()&0o200 == 0 {
		return fmt.Errorf("%s is read-only; make it writable, or edit it where it is managed (`errand install --print` shows the entry)", f.path)
	}
	p.changes = append(p.changes, change{action, part, f})
	return nil
}

func (p *plan) report() []Change {
	changes := []Change{}
	for _, c := range p.changes {
		changes = append(changes, Change{c.action, c.part, c.file.path, c.file.backup})
	}
	return changes
}

func addOrUpdate(exists bool) string {
	if exists {
		return "update"
	}
	return "add"
}

// resolve follows the links in path, even when what they lead to is missing.
func resolve(path string) string {
	// The bound ends a loop of links, which reading then reports.
	for range 40 {
		if real, err := filepath.EvalSymlinks(path); err == nil {
			return real
		}
		parent := filepath.Dir(path)
		if parent == path {
			break
		}
		if real, err := filepath.EvalSymlinks(parent); err == nil {
			parent = real
		} else if errors.Is(err, fs.ErrNotExist) {
			parent = resolve(parent)
		}
		path = filepath.Join(parent, filepath.Base(path))
		link, err := os.Readlink(path)
		if err != nil {
			break
		}
		if path = link; !filepath.IsAbs(link) {
			path = filepath.Join(parent, link)
		}
	}
	return path
}

// missingFolders counts the folders, from dir upwards, that do not exist.
func missingFolders(dir string) int {
	n := 0
	for ; dir != filepath.Dir(dir); dir, n = filepath.Dir(dir), n+1 {
		if _, err := os.Lstat(dir); !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	return n
}
